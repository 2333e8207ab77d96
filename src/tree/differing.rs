//! Finding the stretches in which two lists of children differ, without a visit to each child.
//!
//! Write-back uses this so that its cost follows an edit, however wide the list that holds it.

use std::ops::Range;

use super::{AddressMap, Node, longest_increasing};

/// Shared children between two stretches must be at least this many, or the two are taken as one.
/// A caller can then look at the neighbours of each stretch without meeting a child twice.
const FEWEST_BETWEEN: usize = 2;

impl Node {
    /// Index ranges of the children of both nodes, in order. Between and around the ranges, the two
    /// have the very same children. Inside them they may have some too, but not at the ends.
    pub(crate) fn differing_children(parents: [&Node; 2]) -> Vec<[Range<usize>; 2]> {
        let lists = parents.map(Node::children);
        let is_wide = |parent: &Node| parent.stored_children().next().is_some_and(Node::is_group);
        let shared =
            if parents.into_iter().all(is_wide) { shared_groups(parents) } else { Vec::new() };

        let mut stretches = Vec::new();
        let mut starts = [0, 0];
        for (ends, len) in shared.into_iter().chain([(lists.map(|list| list.len()), 0)]) {
            let [a, b] = [0, 1].map(|side| lists[side].range(starts[side]..ends[side]));
            let is_same = |(a, b): &(&Node, &Node)| Node::ptr_eq(a, b);
            let head = a.clone().zip(b.clone()).take_while(is_same).count();
            let tail = a.skip(head).rev().zip(b.skip(head).rev()).take_while(is_same).count();
            let ranges = [0, 1].map(|side| starts[side] + head..ends[side] - tail);
            if !ranges.iter().all(Range::is_empty) {
                stretches.push(ranges);
            }
            starts = ends.map(|end| end + len);
        }
        stretches
    }
}

/// The groups that both nodes have once and in the same order: where each starts, and its length.
fn shared_groups(parents: [&Node; 2]) -> Vec<([usize; 2], usize)> {
    // Each side's groups and children with their indexes, and then with the unshared groups opened.
    let mut rows = parents.map(|parent| opened(&[(0, parent)], |_| true));
    loop {
        let mut found: AddressMap<[Vec<usize>; 2]> = AddressMap::default();
        for (side, row) in rows.iter().enumerate() {
            for &(start, group) in row.iter().filter(|(_, node)| node.is_group()) {
                found.entry(group.address()).or_default()[side].push(start);
            }
        }
        let starts = |node: &Node| match found.get(&node.address())?.each_ref().map(Vec::as_slice) {
            [&[a], &[b]] => Some([a, b]),
            _ => None,
        };
        // One side's group may be inside a larger one of the other's, so the largest are opened first.
        let unshared =
            rows.iter().flatten().filter(|(_, node)| node.is_group() && starts(node).is_none());
        let Some(largest) = unshared.map(|(_, group)| group.children().len()).max() else {
            let groups =
                rows[0].iter().filter_map(|(_, node)| Some((starts(node)?, node.children().len())));
            let groups: Vec<_> = groups.filter(|&(_, len)| len >= FEWEST_BETWEEN).collect();
            let order: Vec<usize> = groups.iter().map(|([_, start], _)| *start).collect();
            return longest_increasing(&order).into_iter().map(|at| groups[at]).collect();
        };
        let opens = |node: &Node| {
            node.is_group() && starts(node).is_none() && 4 * node.children().len() > largest
        };
        rows = rows.each_ref().map(|row| opened(row, opens));
    }
}

/// `row`, with what each node that `opens` points to in the place of that node.
fn opened<'a>(row: &[(usize, &'a Node)], opens: impl Fn(&Node) -> bool) -> Vec<(usize, &'a Node)> {
    let mut out = Vec::with_capacity(row.len());
    for &(mut start, node) in row {
        if !opens(node) {
            out.push((start, node));
            continue;
        }
        for inner in node.stored_children() {
            out.push((start, inner));
            start += if inner.is_group() { inner.children().len() } else { 1 };
        }
    }
    out
}
