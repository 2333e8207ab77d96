//! Converting byte offsets of a source to lines and columns or to UTF-16 offsets, and back.

use super::Source;
use crate::tree::Measure;

/// A place in the source as an editor names it. LF, CRLF and a lone CR each end a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// From 0.
    pub line: usize,
    /// From 0, in the [`Unit`] that was asked for.
    pub column: usize,
}

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// Bytes.
    Utf8,
    /// UTF-16 code units, the default of the Language Server Protocol.
    Utf16,
}

impl Unit {
    fn of(self, measure: Measure) -> usize {
        match self {
            Unit::Utf8 => measure.bytes,
            Unit::Utf16 => measure.utf16,
        }
    }
}

impl Source {
    pub(crate) fn position(&self, offset: usize, unit: Unit) -> Option<Position> {
        // The middle of a CRLF has no column of its own.
        let offset = offset - usize::from(offset > 0 && self.has_crlf_at(offset - 1));
        let before = self.is_char_boundary(offset).then(|| self.rope().measure_to(offset))?;
        let line_start = self.rope().measure_to(self.line_start(before.line_ends)?);
        Some(Position { line: before.line_ends, column: unit.of(before) - unit.of(line_start) })
    }

    pub(crate) fn offset(&self, Position { line, column }: Position, unit: Unit) -> Option<usize> {
        let start = self.line_start(line)?;
        let end = self.line_start(line + 1).map_or(self.len(), |next| {
            next - 1 - usize::from(next >= start + 2 && self.has_crlf_at(next - 2))
        });
        let [first, last] = [start, end].map(|offset| unit.of(self.rope().measure_to(offset)));
        self.byte_offset(last.min(first.saturating_add(column)), unit)
    }

    /// The byte offset that lies `target` units into the source; `None` past its end or inside a
    /// character.
    pub(crate) fn byte_offset(&self, target: usize, unit: Unit) -> Option<usize> {
        let (before, leaf) = self.rope().seek(|end| unit.of(end) >= target);
        let mut counted = unit.of(before);
        for (at, c) in leaf.char_indices().chain([(leaf.len(), '\0')]) {
            if counted >= target {
                return (counted == target).then_some(before.bytes + at);
            }
            counted += if unit == Unit::Utf8 { c.len_utf8() } else { c.len_utf16() };
        }
        None
    }

    pub(crate) fn has_crlf_at(&self, offset: usize) -> bool {
        let range = offset..offset.saturating_add(2);
        self.has_boundaries([range.start, range.end]) && self.slice(range) == "\r\n"
    }

    fn line_start(&self, line: usize) -> Option<usize> {
        let (before, leaf) = self.rope().seek(|end| end.line_ends >= line);
        let ends = memchr::memchr2_iter(b'\n', b'\r', leaf.as_bytes())
            .filter(|&at| !leaf[at..].starts_with("\r\n"));
        let start = [0].into_iter().chain(ends.map(|at| at + 1)).nth(line - before.line_ends)?;
        Some(before.bytes + start)
    }
}
