//! Counting which nodes one tree has more or fewer times than another.

use std::collections::BinaryHeap;

use super::{Address, AddressMap, Node, Slot};

/// How many more times each node or chunk occurs in `after` than in `before`.
///
/// What the trees share cancels out unvisited, and a node that occurs many times is visited once,
/// so the cost follows the difference. A node may be listed more than once, and its counts then add
/// up. They saturate.
pub(crate) fn census<'a>(
    before: Option<&'a Node>,
    after: Option<&'a Node>,
) -> Vec<(&'a Node, i64)> {
    let mut counts = Vec::with_capacity(32);
    let mut tally = Tally::default();
    let (Some(mut old), Some(mut new)) = (before, after) else {
        before.into_iter().for_each(|root| tally.add(root, -1));
        after.into_iter().for_each(|root| tally.add(root, 1));
        return tally.finish(counts);
    };

    // A local edit leaves one spine that differs, and following it needs no hashing.
    while !Node::ptr_eq(old, new) {
        counts.extend([(old, -1), (new, 1)]);
        let (gone, come) = trim_shared(old.child_slots(), new.child_slots());
        if let ([gone], [come]) = (gone, come)
            && let (Some(gone), Some(come)) = (gone.node(), come.node())
        {
            (old, new) = (gone, come);
        } else {
            tally.add_row(gone, -1);
            tally.add_row(come, 1);
            break;
        }
    }
    tally.finish(counts)
}

/// Two rows of child slots without the pointers that they begin and end with in common.
pub(crate) fn trim_shared<'a>(a: &'a [Slot], b: &'a [Slot]) -> (&'a [Slot], &'a [Slot]) {
    let same = |(a, b): &(&Slot, &Slot)| a.node().map(Node::address) == b.node().map(Node::address);
    let start = a.iter().zip(b).take_while(same).count();
    let (a, b) = (&a[start..], &b[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(same).count();
    (&a[..a.len() - end], &b[..b.len() - end])
}

#[derive(Default)]
struct Tally<'a> {
    counts: AddressMap<(&'a Node, i64)>,
    /// Largest first, so that a node has heard from all its parents before it is opened.
    queue: BinaryHeap<(usize, usize, Address)>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, node: &'a Node, count: i64) {
        let (_, total) = self.counts.entry(node.address()).or_insert_with(|| {
            if !node.child_slots().is_empty() {
                self.queue.push((node.height(), node.expanded_nodes(), node.address()));
            }
            (node, 0)
        });
        *total = total.saturating_add(count);
    }

    fn add_row(&mut self, row: &'a [Slot], count: i64) {
        row.iter().filter_map(Slot::node).for_each(|node| self.add(node, count));
    }

    fn finish(mut self, mut counts: Vec<(&'a Node, i64)>) -> Vec<(&'a Node, i64)> {
        while let Some((_, _, address)) = self.queue.pop() {
            if let Some((node, count)) =
                self.counts.remove(&address).filter(|(_, count)| *count != 0)
            {
                counts.push((node, count));
                self.add_row(node.child_slots(), count);
            }
        }
        counts.extend(self.counts.into_values().filter(|(_, count)| *count != 0));
        counts
    }
}
