//! Writing special characters as references, so that text and attribute values stay text.

use super::scan;

/// Escapes `&`, `<` and `>`, and a carriage return, which a parser would read as a line feed.
///
/// ```
/// assert_eq!(coppice_html::syntax::encode_text("a & b < c"), "a &amp; b &lt; c");
/// ```
pub fn encode_text(value: &str) -> String {
    let mut out = String::with_capacity(value.len());
    push_text(&mut out, value);
    out
}

/// Escapes `&`, `"` and a carriage return, for use between double quotes.
pub fn encode_attribute(value: &str) -> String {
    let mut out = String::with_capacity(value.len());
    push_attribute(&mut out, value);
    out
}

#[inline(always)]
pub(crate) fn push_text(out: &mut String, value: &str) {
    push_escaped(out, value, [b'&', b'<', b'>', b'\r']);
}

pub(crate) fn push_attribute(out: &mut String, value: &str) {
    push_escaped(out, value, [b'&', b'"', b'\r']);
}

/// The last byte of U+00A0, which stands for that character among the bytes to escape.
pub(crate) const NO_BREAK_SPACE: u8 = 0xA0;

/// Appends `value`, with each of the `special` bytes written as a character reference.
#[inline(always)]
pub(crate) fn push_escaped<const N: usize>(out: &mut String, value: &str, special: [u8; N]) {
    match scan::find(value.as_bytes(), 0, special) {
        end if end == value.len() => out.push_str(value),
        first => escape_from(first, out, value, special),
    }
}

/// [`push_escaped`] for a `value` whose first special byte is at `at`.
#[inline(never)]
fn escape_from<const N: usize>(mut at: usize, out: &mut String, value: &str, special: [u8; N]) {
    let bytes = value.as_bytes();
    let mut copied = 0;
    while at < bytes.len() {
        let escape = match bytes[at] {
            b'&' => Some((at, "&amp;")),
            b'<' => Some((at, "&lt;")),
            b'>' => Some((at, "&gt;")),
            b'"' => Some((at, "&quot;")),
            b'\'' => Some((at, "&#39;")),
            b'\r' => Some((at, "&#13;")),
            NO_BREAK_SPACE if bytes[at - 1] == 0xC2 => Some((at - 1, "&nbsp;")),
            _ => None,
        };
        if let Some((start, reference)) = escape {
            out.push_str(&value[copied..start]);
            out.push_str(reference);
            copied = at + 1;
        }
        at = scan::find(bytes, at + 1, special);
    }
    out.push_str(&value[copied..]);
}
