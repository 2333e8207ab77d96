//! Where one parsed node lies in its source. Both parsers write a record for every node.

use std::ops::Range;

use super::{Flags, Shifts};

/// A parsed node's place in the source, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) start: u32,
    /// Where an element's own end tag starts; `end` if it has none.
    pub(crate) content_end: u32,
    pub(crate) end: u32,
    pub(crate) flags: Flags,
}

impl Record {
    /// The record of a node with no end tag.
    #[inline]
    pub(crate) fn new(range: Range<usize>) -> Record {
        let (start, end) = (range.start as u32, range.end as u32);
        Record { start, content_end: end, end, flags: Flags::NONE }
    }

    /// The node's span, unless it is [inferred](Flags::INFERRED).
    pub(crate) fn range(self) -> Option<Range<usize>> {
        (!self.flags.has(Flags::INFERRED)).then(|| self.bounds())
    }

    /// From the start to the end. An inferred node has bounds too, though users are given no span.
    pub(crate) fn bounds(self) -> Range<usize> {
        self.start as usize..self.end.max(self.start) as usize
    }

    pub(crate) fn end_tag(self) -> Option<Range<usize>> {
        Some(self.content_end as usize..self.end as usize).filter(|tag| !tag.is_empty())
    }

    pub(crate) fn offsets(self) -> [usize; 3] {
        [self.start, self.content_end, self.end].map(|at| at as usize)
    }

    /// The record of a node that begins as this one does, and ends as `other` does.
    pub(crate) fn ending_as(self, other: Record) -> Record {
        Record { start: self.start, flags: self.flags.ending_as(other.flags), ..other }
    }

    /// This record after some splices. The end moves with the byte before it, and the other two
    /// offsets with the byte after.
    pub(super) fn shifted(self, shifts: &Shifts) -> Record {
        let start = shifts.start(self.start);
        let end = shifts.end(self.end).max(start);
        let content_end =
            if self.content_end == self.end { end } else { shifts.start(self.content_end) };
        Record { start, content_end, end, flags: self.flags }
    }

    /// Whether `shifts` keep all three bytes that the offsets move with. Only then does the record
    /// come to the same place whether or not those shifts are later merged with others.
    pub(super) fn is_anchored(self, shifts: &Shifts) -> bool {
        let anchors = [self.start, self.content_end, self.end.saturating_sub(1)];
        anchors.into_iter().all(|anchor| shifts.follow(anchor as usize).is_some())
    }
}
