//! Showing a place in the source to a reader.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// How many characters of a long line are shown on each side of a place.
const CONTEXT: usize = 36;
/// How many bytes lie between two counts of characters.
const STRIDE: usize = 128;

/// Finds lines and columns in logarithmic time, even when the whole page is one line.
pub struct Lines<'a> {
    text: &'a [u8],
    starts: Vec<usize>,
    /// The characters before each multiple of [`STRIDE`].
    counts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', text);
        let starts = ends.filter(|&at| !text[at..].starts_with(b"\r\n")).map(|at| at + 1);
        let counts = text.chunks(STRIDE).scan(0, |total, chunk| {
            *total += characters(chunk);
            Some(*total)
        });
        Lines {
            text,
            starts: [0].into_iter().chain(starts).collect(),
            counts: [0].into_iter().chain(counts).collect(),
        }
    }

    /// The line and the column of a byte offset, from 1 and in characters.
    pub fn locate(&self, offset: usize) -> (usize, usize) {
        let before =
            |at: usize| self.counts[at / STRIDE] + characters(&self.text[at - at % STRIDE..at]);
        let line = self.starts.partition_point(|&start| start <= offset);
        (line, before(offset) - before(self.starts[line - 1]) + 1)
    }
}

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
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
