//! Escaping text for Markdown. A character gets a backslash wherever a reader could take it for
//! syntax, and in few other places.

use super::bare_url::find_trigger;
use super::line::LineKind;
use crate::syntax::scan;

/// What a stretch of text touches, where that gives its first or last characters a meaning.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    pub(super) starts_line: bool,
    /// Whether it follows a `]`, which `(` would make a link and `:` a definition.
    pub(super) after_bracket: bool,
    pub(super) before_link: bool,
    pub(super) ends_heading: bool,
    /// Whether markup follows directly that a bare URL would swallow.
    pub(super) before_markup: bool,
}

/// Appends `text`, which has no line breaks, so that it reads back as it is.
#[inline]
pub(super) fn push_text(out: &mut String, text: &str, kind: LineKind, edges: Edges) {
    if text.is_empty() {
        return;
    }
    let first = match edges {
        Edges { starts_line: true, .. } => block_marker(text.as_bytes()),
        Edges { after_bracket: true, .. } => text.starts_with(['(', ':']).then_some(0),
        _ => None,
    };
    let last = match edges {
        Edges { before_link: true, .. } => text.strip_suffix('!').map(str::len),
        Edges { ends_heading: true, .. } => closing_hashes(text),
        _ => None,
    };
    let mut copied = 0;
    for at in [first, last].into_iter().flatten() {
        push_inline(out, &text[copied..at], kind, true);
        out.push('\\');
        copied = at;
    }
    push_inline(out, &text[copied..], kind, edges.before_markup);
}

/// Appends a link's destination or title, in which the `delimiters` would end it.
pub(super) fn push_enclosed(out: &mut String, text: &str, kind: LineKind, delimiters: [u8; 2]) {
    let [first, second] = delimiters;
    push_escaped(out, text, kind, [first, second, b'\\', b'&', b'<', b'`', b'|', 0]);
}

/// The characters that may be syntax anywhere in a line.
const INLINE_SYNTAX: [u8; 11] = *b"\\&<`|\0*_[]~";

#[inline]
fn push_inline(out: &mut String, text: &str, kind: LineKind, before_markup: bool) {
    let (mut copied, mut searched) = (0, 0);
    // The end of the word that is being searched, once it is known that it cannot stay bare.
    let mut escaped_until = 0;
    while let Some(trigger) = find_trigger(text, searched) {
        push_escaped(out, &text[copied..trigger], kind, INLINE_SYNTAX);
        (copied, searched) = (trigger, trigger + 1);
        if trigger >= escaped_until {
            let end = scan::find(text.as_bytes(), trigger, [b' ']);
            if !(before_markup && end == text.len()) && can_stay_bare(&text[trigger..end], kind) {
                out.push_str(&text[trigger..end]);
                (copied, searched) = (end, end);
                continue;
            }
            escaped_until = end;
        }
        out.push('\\');
    }
    push_escaped(out, &text[copied..], kind, INLINE_SYNTAX);
}

/// Whether `url` reads as it is without any backslash. An `_` after a letter cannot open emphasis,
/// and has none to close, since emphasis is written with `*`.
fn can_stay_bare(url: &str, kind: LineKind) -> bool {
    let bytes = url.as_bytes();
    (0..bytes.len()).all(|at| match bytes[at] {
        b'_' => bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric),
        byte => !INLINE_SYNTAX.contains(&byte) || !is_syntax(bytes, at, kind),
    })
}

/// Whether the character at `at`, which may be syntax in some places, is so here.
#[inline]
fn is_syntax(bytes: &[u8], at: usize, kind: LineKind) -> bool {
    let rest = &bytes[at + 1..];
    match bytes[at] {
        b'|' => kind == LineKind::Cell,
        b'&' => is_reference(rest),
        b'<' => rest.first() != Some(&b' '),
        b'_' => {
            let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
            !(is_word(bytes[..at].last()) && is_word(rest.first()))
        }
        _ => true,
    }
}

#[inline]
fn push_escaped<const N: usize>(out: &mut String, text: &str, kind: LineKind, special: [u8; N]) {
    let bytes = text.as_bytes();
    let mut copied = 0;
    let mut at = scan::find(bytes, 0, special);
    while at < bytes.len() {
        if is_syntax(bytes, at, kind) {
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
