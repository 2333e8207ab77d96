//! The places where a parse can be taken up again, kept in the flags of records.
//!
//! A seam lies just after a tag or a comment. There the elements that were open are exactly the
//! ancestors of that place in the finished tree, nothing before it was read with a look past it,
//! and the rest of the parser's state fits in a few bits. All that is left of a seam in the tree
//! comes from the source before it, and all that is right of it from the source after it.

use super::Record;

/// A seam's place in the source, and the parser's state there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seam {
    pub(crate) offset: usize,
    /// From 1 to 63. What it means is the parser's business.
    pub(crate) state: u32,
}

const STATE: u32 = 63;
const OPENING_STATE_AT: u32 = 4;
const CLOSING_STATE_AT: u32 = 10;
const TAG_LEN_AT: u32 = 16;
/// The flags that are not of a seam. A history file stores them, so they keep their meanings.
const LASTING_FLAGS: u32 = (1 << OPENING_STATE_AT) - 1;

impl Record {
    /// The seams inside this node are void, because of something that the parser did later.
    pub(crate) const SEAMLESS: u32 = 1 << 3;

    /// The flags for a seam after an element's start tag. A state of 0 means no seam.
    #[inline]
    pub(crate) fn opening_flags(tag_len: usize, state: u32) -> u32 {
        u16::try_from(tag_len)
            .map_or(0, |len| u32::from(len) << TAG_LEN_AT | state << OPENING_STATE_AT)
    }

    /// The flags for a seam at a node's end. A state of 0 means no seam.
    #[inline]
    pub(crate) fn closing_flags(state: u32) -> u32 {
        state << CLOSING_STATE_AT
    }

    /// This record without its seams. They hold a parser's private state, which a later release
    /// could not trust, so the first splice of a restored reading parses all of it.
    pub(crate) fn lasting(self) -> Record {
        Record { flags: self.flags & LASTING_FLAGS, ..self }
    }

    pub(crate) fn opening_seam(self) -> Option<Seam> {
        self.seam(self.start as usize + (self.flags >> TAG_LEN_AT) as usize, OPENING_STATE_AT)
    }

    pub(crate) fn closing_seam(self) -> Option<Seam> {
        self.seam(self.end as usize, CLOSING_STATE_AT)
    }

    pub(crate) fn is_seamless(self) -> bool {
        self.flags & Record::SEAMLESS != 0
    }

    /// The record of a node that begins as this one does, and ends as `other` does.
    pub(crate) fn ending_as(self, other: Record) -> Record {
        const ENDING: u32 = STATE << CLOSING_STATE_AT | Record::SEAMLESS;
        Record { start: self.start, flags: self.flags & !ENDING | other.flags & ENDING, ..other }
    }

    fn seam(self, offset: usize, state_at: u32) -> Option<Seam> {
        Some(Seam { offset, state: self.flags >> state_at & STATE }).filter(|seam| seam.state != 0)
    }
}
