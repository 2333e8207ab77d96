//! Walks two trees of one shape side by side, skipping all that they share.
//!
//! Edits of attributes leave the shape of a tree as it was. So the place of a node is enough to tell
//! which old node it stands for, and neither write-back nor the span table needs a record of it.

use super::layout::Slot;
use super::{Attributes, Node};

/// Two different nodes in the same place.
#[derive(Clone, Copy)]
pub(crate) struct Counterparts<'a> {
    pub(crate) old: &'a Node,
    pub(crate) new: &'a Node,
    /// Their position in their trees, counting children before their parent.
    pub(crate) ordinal: usize,
}

/// Each node under `new` that is not the very node in its place under `old`, in document order.
pub(crate) fn lockstep<'a>(old: &'a Node, new: &'a Node) -> impl Iterator<Item = Counterparts<'a>> {
    // Each pair waits with the ordinal of the first node below it.
    let mut pending = Vec::from_iter((!Node::ptr_eq(old, new)).then_some((old, new, 0)));
    std::iter::from_fn(move || {
        loop {
            let (old, new, first) = pending.pop()?;
            let (waiting, mut next) = (pending.len(), first);
            let visit = |(old, new): (&'a Node, &'a Node)| {
                pending.extend((!Node::ptr_eq(old, new)).then_some((old, new, next)));
                next += old.expanded_nodes();
            };
            match are_grouped_alike(old.child_slots(), new.child_slots()) {
                true => old.stored_children().zip(new.stored_children()).for_each(visit),
                false => old.children().iter().zip(new.children()).for_each(visit),
            }
            pending[waiting..].reverse();
            if !old.is_group() {
                return Some(Counterparts { old, new, ordinal: next });
            }
        }
    })
}

fn are_grouped_alike(old: &[Slot], new: &[Slot]) -> bool {
    let end = |slot: &Slot| match *slot {
        Slot::Chunk { end, .. } => Some(end),
        _ => None,
    };
    old.iter().map(end).eq(new.iter().map(end))
}

impl Node {
    /// Whether both are elements that differ in nothing but their attributes, with the very same
    /// children.
    pub(crate) fn differs_only_in_attributes(&self, other: &Node) -> bool {
        let addresses = |node| Node::stored_children(node).map(Node::address);
        self.is_element()
            && self.same_name(other)
            && self.dialect() == other.dialect()
            && addresses(self).eq(addresses(other))
    }

    /// The attributes that follow those of `old`, if this is a copy of it that kept them all. It
    /// compares no strings, so it may give `None` where the attributes are merely equal.
    pub(crate) fn attributes_added_to(&self, old: &Node) -> Option<Attributes<'_>> {
        let is_kept = |pair: (&Slot, &Slot)| match pair {
            (Slot::Owned(a), Slot::Owned(b)) => a.is_shared_with(b),
            (
                Slot::Spelled { name_start: a, value_end: x, .. },
                Slot::Spelled { name_start: b, value_end: y, .. },
            ) => (a, x) == (b, y),
            _ => false,
        };
        let (kept, added) = self.attribute_slots().split_at_checked(old.attribute_slots().len())?;
        let buffer = self.shared_text();
        (std::ptr::eq(buffer, old.shared_text())
            && kept.iter().zip(old.attribute_slots()).all(is_kept))
        .then(|| Attributes { slots: added.iter(), buffer })
    }
}
