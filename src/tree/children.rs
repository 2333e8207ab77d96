//! A view of a node's children that hides how they are stored.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::{Index, Range};

use super::{Node, Slot, chunk};

/// The children of a node, in order.
///
/// This is a view and not a slice, because a wide list is stored in chunks that versions share.
/// `len` takes constant time, and `get` is logarithmic.
#[derive(Clone, Copy)]
pub struct Children<'a>(pub(super) &'a [Slot]);

impl<'a> Children<'a> {
    /// How many children there are.
    #[inline]
    pub fn len(self) -> usize {
        match self.0.last() {
            Some(Slot::Chunk { end, .. }) => *end as usize,
            _ => self.0.len(),
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The child at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<&'a Node> {
        chunk::run_at(self.0, index).first()?.node()
    }

    /// The first child.
    pub fn first(self) -> Option<&'a Node> {
        self.get(0)
    }

    /// The last child.
    pub fn last(self) -> Option<&'a Node> {
        self.get(self.len().checked_sub(1)?)
    }

    /// Iterates over the children, from either end.
    #[inline]
    pub fn iter(self) -> ChildIter<'a> {
        ChildIter { children: self, run: &[], left: 0..self.len() }
    }

    /// Iterates over the children in `range`, which lies within the list.
    #[inline]
    pub(crate) fn range(self, range: Range<usize>) -> ChildIter<'a> {
        ChildIter { children: self, run: &[], left: range }
    }

    /// The children as owned nodes. Each is a pointer copy.
    pub fn to_vec(self) -> Vec<Node> {
        self.iter().cloned().collect()
    }

    /// The index of the first child that is not `before`, found by bisection.
    pub(crate) fn partition_point(self, before: impl Fn(&Node) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if before(&self[middle]) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The first child at `from` or after whose name summary has any of `names`, with its index.
    #[inline]
    pub(crate) fn next_holding(self, from: usize, names: u64) -> Option<(usize, &'a Node)> {
        self.search_from(from).next_holding(names)
    }

    /// Starts a search of the children at `from` and after.
    #[inline]
    pub(crate) fn search_from(self, from: usize) -> ChildSearch<'a> {
        match self.0.first() {
            Some(Slot::Chunk { .. }) => ChildSearch { run: &[], index: from, chunks: self.0 },
            _ => ChildSearch {
                run: self.0.get(from..).unwrap_or_default(),
                index: from,
                chunks: &[],
            },
        }
    }
}

/// A search for the children that may hold an element of some name, which selectors use. It passes
/// over whole chunks whose [`Node::name_summary`] lacks the name.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChildSearch<'a> {
    /// The rest of the lowest row, which starts at `index`.
    run: &'a [Slot],
    index: usize,
    /// All of a wide list, where further rows come from.
    chunks: &'a [Slot],
}

impl<'a> ChildSearch<'a> {
    /// The next child whose name summary has any of `names`, with its index.
    #[inline(always)]
    pub(crate) fn next_holding(&mut self, names: u64) -> Option<(usize, &'a Node)> {
        loop {
            while let Some(child) = self.run.split_off_first().and_then(Slot::node) {
                self.index += 1;
                if child.name_summary() & names != 0 {
                    return Some((self.index - 1, child));
                }
            }
            if self.chunks.is_empty() {
                return None;
            }
            (self.index, self.run) = chunk::run_holding(self.chunks, self.index, names)?;
        }
    }
}

impl Index<usize> for Children<'_> {
    type Output = Node;

    /// # Panics
    ///
    /// If there is no such child.
    fn index(&self, index: usize) -> &Node {
        self.get(index).unwrap_or_else(|| panic!("no child {index} among {}", self.len()))
    }
}

impl<'a> IntoIterator for Children<'a> {
    type Item = &'a Node;
    type IntoIter = ChildIter<'a>;

    #[inline]
    fn into_iter(self) -> ChildIter<'a> {
        self.iter()
    }
}

impl fmt::Debug for Children<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(*self).finish()
    }
}

/// An iterator over [`Children`].
#[derive(Clone)]
pub struct ChildIter<'a> {
    children: Children<'a>,
    /// The next children, as far as they lie side by side.
    run: &'a [Slot],
    left: Range<usize>,
}

impl<'a> Iterator for ChildIter<'a> {
    type Item = &'a Node;

    #[inline]
    fn next(&mut self) -> Option<&'a Node> {
        let index = self.left.next()?;
        if self.run.is_empty() {
            self.run = chunk::run_at(self.children.0, index);
        }
        self.run.split_off_first()?.node()
    }

    fn nth(&mut self, n: usize) -> Option<&'a Node> {
        self.left.start = self.left.start.saturating_add(n).min(self.left.end);
        self.run = self.run.get(n..).unwrap_or_default();
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl DoubleEndedIterator for ChildIter<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.nth_back(0)
    }

    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        self.children.get(self.left.nth_back(n)?)
    }
}

impl ExactSizeIterator for ChildIter<'_> {}
impl FusedIterator for ChildIter<'_> {}

impl fmt::Debug for ChildIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
