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
pub(crate) fn urls_of(element: Tag, attribute: &str) -> Option<Urls> {
    match &*lowercased(attribute) {
        "xlink:href" => Some(Urls::One),
        "archive" | "codebase" | "data" if !matches!(element, Tag::Object | Tag::Applet) => None,
        "action" if element != Tag::Form => None,
        "classid" | "datasrc" | "icon" | "profile" | "usemap" => None,
        "background" if element == Tag::Other => None,
        name => urls_in(name),
    }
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
            after.split_once(',').unwrap_or((after, ""))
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
        };
        urls.into_iter().map(|url| range_within(value, url)).collect()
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
