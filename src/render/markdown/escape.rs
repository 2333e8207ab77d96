//! Backslashes, wherever a character could be read as syntax and in few other places.

use super::line::Place;
use crate::syntax::scan;

/// What a stretch of text touches, where that gives its first or last characters a meaning.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    pub(super) starts_line: bool,
    pub(super) before_link: bool,
    pub(super) ends_heading: bool,
}

/// Appends `text`, which has no line breaks, so that it reads back as it is.
#[inline]
pub(super) fn push_text(out: &mut String, text: &str, place: Place, edges: Edges) {
    if text.is_empty() {
        return;
    }
    let first = if edges.starts_line { block_marker(text.as_bytes()) } else { None };
    let last = match edges {
        Edges { before_link: true, .. } => text.strip_suffix('!').map(str::len),
        Edges { ends_heading: true, .. } => closing_hashes(text),
        _ => None,
    };
    let mut copied = 0;
    for at in [first, last].into_iter().flatten() {
        push_inline(out, &text[copied..at], place);
        out.push('\\');
        copied = at;
    }
    push_inline(out, &text[copied..], place);
}

/// Appends a link's destination or title, in which the `delimiters` would end it.
pub(super) fn push_enclosed(out: &mut String, text: &str, place: Place, delimiters: [u8; 2]) {
    let [first, second] = delimiters;
    push_escaped(out, text, place, [first, second, b'\\', b'&', b'<', b'`', b'|', 0]);
}

fn push_inline(out: &mut String, text: &str, place: Place) {
    push_escaped(out, text, place, *b"\\&<`|\0*_[]~");
}

#[inline]
fn push_escaped<const N: usize>(out: &mut String, text: &str, place: Place, special: [u8; N]) {
    let bytes = text.as_bytes();
    let mut copied = 0;
    let mut at = scan::find(bytes, 0, special);
    while at < bytes.len() {
        let rest = &bytes[at + 1..];
        let is_syntax = match bytes[at] {
            b'|' => place == Place::Cell,
            b'&' => is_reference(rest),
            b'<' => rest.first() != Some(&b' '),
            b'_' => {
                let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
                !(is_word(bytes[..at].last()) && is_word(rest.first()))
            }
            _ => true,
        };
        if is_syntax {
            out.push_str(&text[copied..at]);
            copied = at + usize::from(bytes[at] == 0);
            out.push(if bytes[at] == 0 { char::REPLACEMENT_CHARACTER } else { '\\' });
        }
        at = scan::find(bytes, at + 1, special);
    }
    out.push_str(&text[copied..]);
}

/// Whether `rest`, after an `&`, has the form of a character reference.
fn is_reference(rest: &[u8]) -> bool {
    rest.iter().find(|&&byte| byte != b'#' && !byte.is_ascii_alphanumeric()) == Some(&b';')
}

/// The offset of the character that would make `line` a heading, quote, item, rule or table.
fn block_marker(line: &[u8]) -> Option<usize> {
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match line[digits..] {
        [b'.' | b')'] | [b'.' | b')', b' ', ..] if digits > 0 => Some(digits),
        _ if digits > 0 => None,
        [b'>', ..] => Some(0),
        [b'#' | b'+' | b'-' | b'=' | b':' | b'|', ref rest @ ..] => {
            (!rest.first().is_some_and(u8::is_ascii_alphanumeric)).then_some(0)
        }
        _ => None,
    }
}

/// The offset of the `#` signs that would be dropped from the end of a heading.
fn closing_hashes(text: &str) -> Option<usize> {
    let kept = text.trim_end_matches('#');
    (kept.len() < text.len() && (kept.is_empty() || kept.ends_with(' '))).then_some(kept.len())
}
