//! Showing a place in the source to a reader: its line and column, and the text around it.

use std::fmt;
use std::ops::Range;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::Html;
use crate::provenance::Unit;
use crate::tree::{Node, walk_nodes};

/// How many characters of a long line are shown on each side of a place.
const CONTEXT: usize = 36;

/// A line and a column as editors show them: both from 1, the column in UTF-16 units. `Display`
/// gives `line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl Location {
    /// Where a byte offset of the page's source lies; `None` past the end or inside a character.
    pub fn of(page: &Html, offset: usize) -> Option<Location> {
        let position = page.position(offset, Unit::Utf16)?;
        Some(Location { line: position.line + 1, column: position.column + 1 })
    }

    /// Where `node` begins in the page's source. An element that the parser implied begins with
    /// its first content that was written. `None` if it has none, or was made by an edit.
    pub fn of_node(page: &Html, node: &Node) -> Option<Location> {
        let span = walk_nodes(node).find_map(|inner| page.span(inner))?;
        Location::of(page, span.bytes().start)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// A stretch of one line, which is safe to show on a terminal. `Display` gives two indented lines:
/// the text, and carets under the place that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    text: String,
    /// The terminal columns of the place. They are never empty.
    marked: Range<usize>,
}

impl Excerpt {
    /// The surroundings of the bytes `place` of `source`; `None` if that is no range of it.
    pub fn new(source: &str, place: Range<usize>) -> Option<Excerpt> {
        source.get(place.clone())?;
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
            text.extend(part.chars().map(printable_char));
            text[start..].width()
        };
        let (start, width, _) = (show(before), show(inside), show(after));
        Some(Excerpt { text, marked: start..start + width.max(1) })
    }

    /// The text alone.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (indent, carets) = (" ".repeat(self.marked.start), "^".repeat(self.marked.len()));
        write!(f, "    {}\n    {indent}{carets}", self.text)
    }
}

/// `text` without the control characters that could command a terminal: a tab becomes a space, and
/// any other U+FFFD.
pub fn printable(text: &str) -> String {
    text.chars().map(printable_char).collect()
}

fn printable_char(c: char) -> char {
    match c {
        '\t' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
