//! Which attributes hold URLs, and where in a value each URL stands.
//!
//! The sanitizer judges these URLs, `Edit::replace_url` changes them, and `BaseUrl` resolves them.

use std::ops::Range;

use super::{Tag, lowercased, range_within};

/// How an attribute holds URLs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Urls {
    One,
    /// Separated by whitespace or, for some readers, commas. A URL must pass read either way.
    List,
    /// Image candidates, each a URL with an optional size.
    Candidates,
    /// In the `url()`, `@import` and `image-set()` of CSS.
    Css,
    /// After the delay of a `refresh`, as in `0; url=/new`.
    Refresh,
}

/// How the attribute of this name, in lower case, holds URLs, if it does.
#[inline]
pub(crate) fn urls_in(name: &str) -> Option<Urls> {
    match name {
        "action" | "cite" | "formaction" | "href" | "poster" | "src" => Some(Urls::One),
        // Obsolete or rare, but some browser follows each of them.
        "background" | "classid" | "codebase" | "data" | "datasrc" | "dynsrc" | "icon"
        | "longdesc" | "lowsrc" | "manifest" | "usemap" => Some(Urls::One),
        "archive" | "attributionsrc" | "ping" | "profile" => Some(Urls::List),
        "imagesrcset" | "srcset" => Some(Urls::Candidates),
        _ => None,
    }
}

/// How an attribute of an element holds URLs that lead somewhere. [`urls_in`] suspects a name on
/// any element, as a sanitizer must, but the `icon` of `<x-button icon=home>` is no address.
///
/// A `meta` says in its other attributes what its `content` is, so `attribute_of` gives those.
pub(crate) fn urls_of<'a>(
    element: Tag,
    attribute: &str,
    attribute_of: impl Fn(&str) -> Option<&'a str>,
) -> Option<Urls> {
    match &*lowercased(attribute) {
        "xlink:href" => Some(Urls::One),
        "style" => Some(Urls::Css),
        // Where the common lazy loaders keep what they will put in `src` and `srcset`.
        "data-src"
        | "data-lazy-src"
        | "data-lazy"
        | "data-original"
        | "data-original-src"
        | "data-poster"
        | "data-bg"
        | "data-background"
        | "data-background-image" => Some(Urls::One),
        "data-srcset" | "data-lazy-srcset" | "data-bgset" => Some(Urls::Candidates),
        "content" if element == Tag::Meta => urls_of_meta(attribute_of),
        "archive" | "codebase" | "data" if !matches!(element, Tag::Object | Tag::Applet) => None,
        "action" if element != Tag::Form => None,
        "classid" | "datasrc" | "icon" | "profile" | "usemap" => None,
        "background" if element == Tag::Other => None,
        name => urls_in(name),
    }
}

fn urls_of_meta<'a>(attribute_of: impl Fn(&str) -> Option<&'a str>) -> Option<Urls> {
    if attribute_of("http-equiv").is_some_and(|it| it.eq_ignore_ascii_case("refresh")) {
        return Some(Urls::Refresh);
    }
    let names_url = |key: &str| {
        let key = lowercased(key);
        let last = key.rsplit([':', '-']).next().unwrap_or_default();
        last.ends_with("url")
            || matches!(last, "image" | "audio" | "video" | "player" | "stream" | "src" | "logo")
            || matches!(&*key, "msapplication-tileimage" | "msapplication-config" | "thumbnail")
    };
    let mut keys = ["property", "name", "itemprop"].into_iter().filter_map(attribute_of);
    keys.any(names_url).then_some(Urls::One)
}

/// The URLs in a style sheet or a `style` attribute, without their quotes.
fn urls_in_css(css: &str) -> Vec<&str> {
    let (bytes, mut urls, mut at) = (css.as_bytes(), Vec::new(), 0);
    let follows = |at: usize, word: &str| {
        let before = bytes[..at].trim_ascii_end();
        before
            .len()
            .checked_sub(word.len())
            .is_some_and(|from| before[from..].eq_ignore_ascii_case(word.as_bytes()))
    };
    // The offset of the first `closer` from `at` on that no backslash escapes.
    let end_at = |mut at: usize, closer: u8| {
        while at < bytes.len() && bytes[at] != closer {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        at.min(bytes.len())
    };
    // For each open parenthesis, whether a string directly in it is a URL.
    let mut open = Vec::new();
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'/' if css[at..].starts_with("/*") => {
                at = css[at + 2..].find("*/").map_or(css.len(), |len| at + 2 + len + 1);
            }
            b'"' | b'\'' => {
                let end = end_at(at + 1, byte);
                let is_url = open.last() == Some(&true) || follows(at, "@import");
                urls.extend(is_url.then(|| css[at + 1..end].trim_ascii()));
                at = end;
            }
            b'(' if follows(at, "url")
                && !css[at + 1..].trim_ascii_start().starts_with(['"', '\'']) =>
            {
                let end = end_at(at + 1, b')');
                urls.push(css[at + 1..end].trim_ascii());
                at = end;
            }
            b'(' => open.push(follows(at, "url") || follows(at, "image-set")),
            b')' => drop(open.pop()),
            b'\\' => at += 1,
            _ => {}
        }
        at += 1;
    }
    urls
}

/// The URL in `0; url='/new'`.
fn url_of_refresh(content: &str) -> Option<&str> {
    let rest = content.split_once([';', ','])?.1.trim_ascii();
    let after_key = rest.get(..3).filter(|key| key.eq_ignore_ascii_case("url")).map(|_| &rest[3..]);
    let url = after_key.and_then(|it| it.trim_ascii_start().strip_prefix('=')).unwrap_or(rest);
    Some(url.trim_ascii().trim_matches(['"', '\'']))
}

/// The URLs of a `srcset`, each with its size.
pub(crate) fn candidates(mut rest: &str) -> Vec<(&str, &str)> {
    let mut candidates = Vec::new();
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == ',');
        if rest.is_empty() {
            return candidates;
        }
        let (url, after) = rest.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((rest, ""));
        let size;
        (size, rest) = if url.ends_with(',') {
            ("", after)
        } else {
            // A comma in parentheses, as in `a.png (1, 2)`, ends nothing.
            let mut in_parentheses = false;
            let ends_size = |c| {
                in_parentheses = c == '(' || (in_parentheses && c != ')');
                c == ',' && !in_parentheses
            };
            after.split_once(ends_size).unwrap_or((after, ""))
        };
        candidates.push((url.trim_end_matches(','), size.trim_ascii()));
    }
}

impl Urls {
    /// The byte range of each URL in `value`, without the white space around it.
    pub(crate) fn ranges(self, value: &str) -> Vec<Range<usize>> {
        let urls = match self {
            Urls::One => vec![value.trim_ascii()],
            Urls::List => value.split_ascii_whitespace().collect(),
            Urls::Candidates => candidates(value).into_iter().map(|(url, _)| url).collect(),
            Urls::Css => urls_in_css(value),
            Urls::Refresh => Vec::from_iter(url_of_refresh(value)),
        };
        urls.into_iter().map(|url| range_within(value, url)).collect()
    }

    /// The characters of `url` that would end it in such a value, each with its percent-encoding.
    pub(crate) fn escapes(self, url: &str) -> Vec<(Range<usize>, String)> {
        let ends_it: &[char] = match self {
            Urls::One => &[],
            Urls::Refresh => &['"', '\''],
            Urls::List | Urls::Candidates => &[' '],
            Urls::Css => &[' ', '"', '\'', '(', ')', '\\', '\n'],
        };
        let escape =
            |(at, found): (usize, &str)| (at..at + 1, format!("%{:02X}", found.as_bytes()[0]));
        url.match_indices(ends_it).map(escape).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_listed_url_attribute_is_checked() {
        for name in crate::syntax::URL_ATTRIBUTES {
            assert!(super::urls_in(name) == Some(super::Urls::One), "{name}");
        }
    }
}
