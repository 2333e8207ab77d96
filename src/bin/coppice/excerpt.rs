//! Showing a place in the source to a reader.

use std::ops::Range;

use coppice_html::Html;
use coppice_html::source::Unit;
use unicode_width::UnicodeWidthStr;

/// How many characters of a long line are shown on each side of a place.
const CONTEXT: usize = 36;

/// The line and the column of a byte offset, both from 1.
pub fn locate(page: &Html, offset: usize) -> (usize, usize) {
    let position = page.position(offset, Unit::Utf16).unwrap_or_default();
    (position.line + 1, position.column + 1)
}

/// A stretch of one line, which is safe to show on a terminal.
pub struct Excerpt {
    pub text: String,
    /// The terminal columns of the place that it is about. They are never empty.
    pub marked: Range<usize>,
}

impl Excerpt {
    pub fn new(source: &str, place: Range<usize>) -> Excerpt {
        let is_on_line = |&(_, c): &(usize, char)| c != '\n' && c != '\r';
        let (before, rest) = source.split_at(place.start);
        let first = before.char_indices().rev().take(CONTEXT).take_while(is_on_line).last();
        let last = rest.char_indices().take(CONTEXT).take_while(is_on_line).last();
        let before = before[first.map_or(before.len(), |(at, _)| at)..].trim_ascii_start();
        let rest = &rest[..last.map_or(0, |(at, c)| at + c.len_utf8())];
        let (inside, after) = rest.split_at(place.len().min(rest.len()));

        let mut text = String::with_capacity(before.len() + rest.len());
        let mut show = |part: &str| {
            if part.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
                text.push_str(part);
                return part.len();
            }
            let start = text.len();
            text.extend(part.chars().map(printable));
            text[start..].width()
        };
        let (start, width, _) = (show(before), show(inside), show(after));
        Excerpt { text, marked: start..start + width.max(1) }
    }
}

/// A page's control characters must not reach the terminal.
pub fn printable(c: char) -> char {
    match c {
        '\t' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
