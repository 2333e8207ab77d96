//! Judging and resolving URLs.

use std::borrow::Cow;

use url::Url;

use super::decode_entities;

/// Schemes that no allowlist admits.
pub(crate) const FORBIDDEN_SCHEMES: &[&str] = &["javascript", "data", "vbscript", "file"];

/// How many layers of references and padding a URL may hide under.
pub(crate) const MAX_LAYERS: usize = 8;

/// The URL as it may be kept, or an empty string if it may not.
///
/// References are decoded, and whitespace and controls removed, until nothing changes. What is
/// left must be relative or use one of `schemes`. `javascript:`, `data:`, `vbscript:`, `file:`
/// and `//host` are always refused, as is a value that still changes after eight rounds.
///
/// ```
/// use coppice_html::syntax::{SAFE_URL_SCHEMES, sanitize_url};
///
/// assert_eq!(sanitize_url("java&#115;cript:alert(1)", SAFE_URL_SCHEMES), "");
/// assert_eq!(sanitize_url(" /docs/page", SAFE_URL_SCHEMES), "/docs/page");
/// ```
pub fn sanitize_url(
    value: &str,
    schemes: impl IntoIterator<Item = impl AsRef<str>>,
) -> Cow<'_, str> {
    let listed =
        |scheme: &str| schemes.into_iter().any(|s| s.as_ref().eq_ignore_ascii_case(scheme));
    unmask(value)
        .filter(|url| passes_floor(url) && scheme_of(url).is_none_or(listed))
        .unwrap_or_default()
}

/// Whether [`sanitize_url`] keeps anything of `value`.
pub fn is_safe_url(value: &str, schemes: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
    !sanitize_url(value, schemes).is_empty()
}

/// Resolves `value` against `base` as a browser does, or returns it unchanged if that fails.
///
/// ```
/// use coppice_html::syntax::resolve_url;
///
/// assert_eq!(resolve_url("../a", "https://example.org/docs/page"), "https://example.org/a");
/// ```
pub fn resolve_url(value: &str, base: &str) -> String {
    Url::parse(base).and_then(|base| base.join(value)).map_or_else(|_| value.into(), String::from)
}

/// `value` with every layer of references and padding removed; `None` if there are too many.
pub(crate) fn unmask(value: &str) -> Option<Cow<'_, str>> {
    // No early exit, so that this compiles to vector code.
    let is_graphic = value.bytes().fold(true, |all, byte| all & byte.is_ascii_graphic());
    // A reference needs a `#` or a `;`, which the `&` of a query seldom has beside it.
    let has = |byte: u8| value.as_bytes().contains(&byte);
    if is_graphic && !(has(b'&') && (has(b';') || has(b'#'))) {
        return Some(Cow::Borrowed(value));
    }
    let mut url = Cow::Borrowed(value);
    for _ in 0..=MAX_LAYERS {
        let mut next = decode_entities(&url).into_owned();
        next.retain(|c| c != ' ' && !c.is_control());
        if next == url {
            return Some(url);
        }
        url = Cow::Owned(next);
    }
    None
}

/// `value` as a browser takes it: trimmed, and with the spaces inside it percent-encoded.
pub(crate) fn with_spaces_encoded(value: &str) -> Cow<'_, str> {
    match value.trim_matches(|c| c <= ' ') {
        url if url.contains(' ') => Cow::Owned(url.replace(' ', "%20")),
        url => Cow::Borrowed(url),
    }
}

/// The URL that a browser reads in `value`, written with no space or control; `None` if the floor
/// refuses it. Its references are not decoded again, but it must pass the floor even if they were.
pub(crate) fn as_browser_reads(value: &str) -> Option<Cow<'_, str>> {
    let unmasked = unmask(value).filter(|url| passes_floor(url))?;
    if unmasked == value {
        return Some(unmasked);
    }
    let mut url = String::with_capacity(value.len());
    for c in value.trim_matches(|c| c <= ' ').chars().filter(|c| !matches!(c, '\t' | '\n' | '\r')) {
        match c == ' ' || c.is_control() {
            true => {
                c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| url += &format!("%{byte:02X}"))
            }
            false => url.push(c),
        }
    }
    unmask(&url).is_some_and(|unmasked| passes_floor(&unmasked)).then_some(url.into())
}

/// Whether an unmasked URL avoids the forbidden schemes and the `//host` forms.
pub(crate) fn passes_floor(url: &str) -> bool {
    let forbidden = |scheme: &str| FORBIDDEN_SCHEMES.iter().any(|s| s.eq_ignore_ascii_case(scheme));
    !matches!(url.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..])
        && !scheme_of(url).is_some_and(forbidden)
}

/// The scheme of an unmasked URL, as written; `None` if the URL is relative.
pub(crate) fn scheme_of(url: &str) -> Option<&str> {
    let is_in_scheme =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'.' | b'-');
    let end = url.bytes().position(|byte| !is_in_scheme(byte))?;
    (url.as_bytes()[0].is_ascii_alphabetic() && url.as_bytes()[end] == b':').then(|| &url[..end])
}
