//! What the tree builder notes about a node, in the flags of its record.

use std::ops::{BitOr, BitOrAssign};

use crate::provenance::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marks(pub(super) u32);

impl Marks {
    pub(crate) const NONE: Marks = Marks(0);
    /// No stretch of the source stands for the node.
    pub(crate) const INFERRED: Marks = Marks(Record::INFERRED);
    /// A formatting element that was reopened or copied. Its span begins at the original's tag.
    pub(crate) const COPY: Marks = Marks(1 << 1);
    /// An element that the adoption agency dropped or replaced. Its span is only its start tag.
    pub(crate) const CUT_SHORT: Marks = Marks(1 << 2);
    /// While this node was open, the stack did not always mirror the final tree: it was moved,
    /// foster-parented, the cause of foster parenting, closed before its descendants, or dropped
    /// from the list of active formatting elements.
    pub(crate) const DISTURBED: Marks = Marks(Record::SEAMLESS);
    /// Either way, the node's span is not the source of just what it holds.
    pub(crate) const MISNESTED: Marks = Marks(Marks::COPY.0 | Marks::CUT_SHORT.0);

    pub(crate) fn of(record: Record) -> Marks {
        Marks(record.flags)
    }

    /// Whether any of `marks` is set.
    #[inline]
    pub(crate) fn has(self, marks: Marks) -> bool {
        self.0 & marks.0 != 0
    }
}

impl BitOr for Marks {
    type Output = Marks;

    #[inline]
    fn bitor(self, other: Marks) -> Marks {
        Marks(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    #[inline]
    fn bitor_assign(&mut self, other: Marks) {
        self.0 |= other.0;
    }
}
