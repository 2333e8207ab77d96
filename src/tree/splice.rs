//! Copying a container with some of its children replaced.
//!
//! Edits, diffs, typing and the `with_` calls all do that through a [`Splicer`]. It shares the
//! children that it keeps, in whole groups where the list is wide, so its cost follows the children
//! that change and is logarithmic in the others.

use std::ops::Range;

use super::join::{Joiner, needs_joining};
use super::layout::Slot;
use super::{Derivations, Node, chunk};

/// A container's new children, put together from left to right.
///
/// [`remove`](Splicer::remove) moves along the old children. What is added goes where the last
/// removal was, or at the start if there has been none.
pub(crate) struct Splicer<'a> {
    parent: &'a Node,
    /// The parent's name and attributes, then the new children so far.
    slots: Vec<Slot>,
    /// How many of the old children have been kept or removed.
    passed: usize,
}

/// The memory of a finished [`Splicer`], which the next can use again.
#[derive(Default)]
pub(crate) struct SplicerMemory(Vec<Slot>);

impl SplicerMemory {
    pub(crate) fn with_capacity(items: usize) -> SplicerMemory {
        SplicerMemory(Vec::with_capacity(items))
    }
}

impl<'a> Splicer<'a> {
    pub(crate) fn new(parent: &'a Node) -> Splicer<'a> {
        Splicer::reusing(parent, &mut SplicerMemory::default())
    }

    #[inline]
    pub(crate) fn reusing(parent: &'a Node, memory: &mut SplicerMemory) -> Splicer<'a> {
        let mut slots = std::mem::take(&mut memory.0);
        slots.reserve(parent.lead_slots().len() + parent.child_slots().len() + 2);
        slots.extend_from_slice(parent.lead_slots());
        Splicer { parent, slots, passed: 0 }
    }

    /// Keeps the old children up to `range`, and leaves out those in it. Ranges must come in order.
    #[inline]
    pub(crate) fn remove(&mut self, range: Range<usize>) {
        self.add_children_of(self.parent, self.passed..range.start);
        self.passed = range.end;
    }

    #[inline]
    pub(crate) fn add(&mut self, nodes: impl IntoIterator<Item = Node>) {
        self.slots.extend(nodes.into_iter().map(Slot::Child));
    }

    /// Adds the children of `other` that are in `range`, without a visit to each.
    #[inline]
    pub(crate) fn add_children_of(&mut self, other: &Node, range: Range<usize>) {
        chunk::copy_range(other.child_slots(), range, &mut self.slots);
    }

    /// Keeps the remaining old children, then joins adjacent text and drops empty text. It does not
    /// look inside the groups that it shares.
    pub(crate) fn join_text(&mut self, derivations: &mut Derivations) {
        self.keep_rest();
        let first_child = self.parent.lead_slots().len();
        if needs_joining(&self.slots[first_child..]) {
            let mut joiner = Joiner::sharing_long_text();
            joiner.load(self.slots.drain(first_child..));
            joiner.join(derivations, |slot| self.slots.push(slot));
        }
    }

    /// Whether the container would have no children if it were finished now.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.slots.len() == self.parent.lead_slots().len()
            && self.passed == self.parent.children().len()
    }

    /// Keeps the remaining old children, and builds the new container.
    pub(crate) fn finish(self) -> Node {
        self.finish_into(&mut SplicerMemory::default())
    }

    /// [`Splicer::finish`], which leaves its memory for [`Splicer::reusing`].
    #[inline]
    pub(crate) fn finish_into(mut self, memory: &mut SplicerMemory) -> Node {
        self.keep_rest();
        let node = Node::assemble(self.parent.label(), &mut self.slots, 0);
        memory.0 = self.slots;
        node
    }

    #[inline]
    fn keep_rest(&mut self) {
        let len = self.parent.children().len();
        self.remove(len..len);
    }
}

impl Node {
    /// This container with `new` in place of the children in `range`. A leaf stays as it is.
    pub(crate) fn splice_children(
        &self,
        range: Range<usize>,
        new: impl IntoIterator<Item = Node>,
    ) -> Node {
        if !self.is_container() {
            return self.clone();
        }
        let mut splicer = Splicer::new(self);
        splicer.remove(range);
        splicer.add(new);
        splicer.finish()
    }
}
