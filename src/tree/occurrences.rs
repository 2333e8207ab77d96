//! Counting how many more or fewer times each node occurs in one tree than in another.
//!
//! This is how the span table, passes, diffs and the checks on edits learn which nodes a new version
//! added or lost, without a walk of what the two versions share.

use std::collections::BinaryHeap;

use super::groups::trim_shared;
use super::{Address, AddressMap, Node, Slot};

/// How many more times each node or group occurs in `after` than in `before`.
///
/// What the trees share cancels out unvisited, and a node that occurs many times is visited once,
/// so the cost follows the difference. A node may be listed more than once, and its counts then add
/// up. They saturate.
pub(crate) fn occurrence_changes<'a>(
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

    // A local edit leaves one path that differs, and following it needs no hashing.
    while !Node::ptr_eq(old, new) {
        counts.extend([(old, -1), (new, 1)]);
        let (_, removed, added) = trim_shared(old.child_slots(), new.child_slots());
        if let ([removed], [added]) = (removed, added)
            && let (Some(removed), Some(added)) = (removed.node(), added.node())
        {
            (old, new) = (removed, added);
        } else {
            tally.add_row(removed, -1);
            tally.add_row(added, 1);
            break;
        }
    }
    tally.finish(counts)
}

/// The counts of the nodes that have been reached and not yet opened.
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
