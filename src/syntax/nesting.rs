//! The lenient parser's implied end tags, as bit masks.
//!
//! Each element whose end tag may be left out has one bit. An open element is *exposed* while none
//! of its barriers is open inside it, and a start tag closes the exposed elements that list it.

use super::Tag;
use super::vocabulary::{IMPLIED_BARRIERS, IMPLIED_CLOSERS};

/// How one tag takes part in implied closes.
#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    /// The tag's own bit, or zero if nothing closes it but its end tag.
    pub(crate) own: u16,
    /// The elements that its start tag closes.
    pub(crate) closes: u16,
    /// The elements that it is a barrier for.
    pub(crate) shields: u16,
}

impl Nesting {
    #[inline]
    pub(crate) fn of(tag: Tag) -> Nesting {
        TABLE[tag as usize]
    }

    /// What is exposed inside this element, given what is exposed where it starts.
    #[inline]
    pub(crate) fn expose(self, outside: u16) -> u16 {
        outside & !self.shields | self.own
    }
}

static TABLE: [Nesting; Tag::COUNT] = {
    let mut table = [Nesting { own: 0, closes: 0, shields: 0 }; Tag::COUNT];
    let mut row = 0;
    while row < IMPLIED_CLOSERS.len() {
        let ((name, closers), (same, barriers)) = (IMPLIED_CLOSERS[row], IMPLIED_BARRIERS[row]);
        assert!(Tag::of(name) as u8 == Tag::of(same) as u8, "the tables list their rows alike");
        table[Tag::of(name) as usize].own = 1 << row;
        let mut at = 0;
        while at < closers.len() {
            table[Tag::of(closers[at]) as usize].closes |= 1 << row;
            at += 1;
        }
        at = 0;
        while at < barriers.len() {
            table[Tag::of(barriers[at]) as usize].shields |= 1 << row;
            at += 1;
        }
        row += 1;
    }
    let other = table[Tag::Other as usize];
    assert!(other.own | other.closes | other.shields == 0, "the tables hold an unlisted name");
    table
};
