//! What code outside `tree` may know about how a wide list of children is shared.
//!
//! Such a list is stored as *groups*: private nodes that each stand for some consecutive children,
//! and that versions share like any other node. Diffs, passes, provenance and the history file work
//! a group at a time, so that their cost follows a change and not the width of the list. A group is
//! never handed to a user. Its `children()` are the children that it stands for. How groups are
//! sized and nested is the business of `chunk.rs` alone.

use std::ops::Range;

use super::layout::{Shape, Slot};
use super::{Node, chunk};

impl Node {
    /// Whether this is a group, and not a node that a user could see.
    #[inline]
    pub(crate) fn is_group(&self) -> bool {
        self.shape() == Shape::Chunk
    }

    /// What this node points to directly: its children if they are few, and otherwise groups.
    #[inline]
    pub(crate) fn stored_children(&self) -> StoredChildren<'_> {
        StoredChildren(self.child_slots().iter())
    }

    /// Whether `nodes`, read from a file, could have been some node's
    /// [`stored_children`](Node::stored_children).
    pub(crate) fn are_storable_children(nodes: &[Node]) -> bool {
        chunk::is_row(nodes)
    }

    /// The group of `nodes`, which [are storable](Node::are_storable_children).
    pub(crate) fn group(nodes: Vec<Node>) -> Node {
        chunk::chunk_of(nodes.into_iter().map(Slot::holding).collect())
    }
}

/// The iterator of [`Node::stored_children`].
#[derive(Clone)]
pub(crate) struct StoredChildren<'a>(std::slice::Iter<'a, Slot>);

impl<'a> Iterator for StoredChildren<'a> {
    type Item = &'a Node;

    #[inline]
    fn next(&mut self) -> Option<&'a Node> {
        self.0.next()?.node()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for StoredChildren<'_> {}

/// Some consecutive children of one node.
#[derive(Clone, Copy)]
pub(crate) struct ChildRun<'a> {
    slots: &'a [Slot],
    start: usize,
}

impl<'a> ChildRun<'a> {
    /// All the children of `parent`.
    pub(crate) fn of(parent: &'a Node) -> ChildRun<'a> {
        ChildRun { slots: parent.child_slots(), start: 0 }
    }

    /// The children of two nodes, without what the lists begin and end with in common, by pointer.
    /// Both runs start at the same index. A few shared children may remain at either end.
    pub(crate) fn differing(parents: [&'a Node; 2]) -> [ChildRun<'a>; 2] {
        let ([mut a, mut b], mut start) = (parents.map(Node::child_slots), 0);
        loop {
            let (shared, old, new) = trim_shared(a, b);
            start += shared.iter().map(|slot| slot.children().len()).sum::<usize>();
            let ([Slot::Chunk { node: old, .. }], [Slot::Chunk { node: new, .. }]) = (old, new)
            else {
                return [old, new].map(|slots| ChildRun { slots, start });
            };
            (a, b) = (old.child_slots(), new.child_slots());
        }
    }

    /// The index of the first child among its siblings.
    pub(crate) fn start(self) -> usize {
        self.start
    }

    pub(crate) fn is_empty(self) -> bool {
        self.slots.is_empty()
    }

    /// The one child in this run, if it holds just that and no group.
    pub(crate) fn only_child(self) -> Option<&'a Node> {
        match self.slots {
            [Slot::Child(child)] => Some(child),
            _ => None,
        }
    }

    /// Makes an item of each child with the range of its index, except that a group which
    /// `stays_closed` makes one item for all of its children.
    pub(crate) fn items<T>(
        self,
        mut stays_closed: impl FnMut(&Node) -> bool,
        item: impl Fn(Range<usize>, &'a Node) -> T,
    ) -> Vec<T> {
        let mut items = Vec::with_capacity(self.slots.len());
        self.visit(&mut stays_closed, &mut |range, node| items.push(item(range, node)));
        items
    }

    /// The recursion follows the levels of groups, which are logarithmic in the list's width.
    fn visit(
        self,
        stays_closed: &mut impl FnMut(&Node) -> bool,
        f: &mut impl FnMut(Range<usize>, &'a Node),
    ) {
        let mut start = self.start;
        for node in self.slots.iter().filter_map(Slot::node) {
            let end = start + if node.is_group() { node.children().len() } else { 1 };
            if node.is_group() && !stays_closed(node) {
                ChildRun { slots: node.child_slots(), start }.visit(stays_closed, f);
            } else {
                f(start..end, node);
            }
            start = end;
        }
    }
}

/// The slots that two rows begin with in common, by pointer, and then each row without those and
/// without the slots that they end with in common.
pub(super) fn trim_shared<'a>(
    a: &'a [Slot],
    b: &'a [Slot],
) -> (&'a [Slot], &'a [Slot], &'a [Slot]) {
    let same = |(a, b): &(&Slot, &Slot)| a.node().map(Node::address) == b.node().map(Node::address);
    let (shared, a) = a.split_at(a.iter().zip(b).take_while(same).count());
    let b = &b[shared.len()..];
    let end = a.iter().rev().zip(b.iter().rev()).take_while(same).count();
    (shared, &a[..a.len() - end], &b[..b.len() - end])
}
