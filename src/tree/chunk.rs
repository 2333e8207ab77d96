//! Wide child lists, kept as B-trees so that an edit copies a few short rows and not the list.
//!
//! A *row* is the child slots of one node. A *chunk* is a private node that holds part of a wide list;
//! outside `tree` it is known as a group. It has an address and an extent like any other node, so
//! sizes, name summaries and comparisons by pointer skip a whole chunk at a time. [`Node::assemble`]
//! calls [`pack`] to keep the tree balanced, and the rest of this file finds children in it.

use std::ops::Range;

use super::{MAX_EXPANDED_NODES, Node, Slot};

/// The most children or chunks in one row.
pub(super) const FANOUT: usize = 32;

pub(super) fn level(slot: &Slot) -> u8 {
    match slot {
        Slot::Chunk { level, .. } => *level,
        _ => 0,
    }
}

/// Turns the children and chunks at `from` and after into one short row of one level. A chunk
/// among them is kept as it is, unless it must take in a few loose neighbours.
pub(super) fn pack(slots: &mut Vec<Slot>, from: usize) {
    let mut row = slots.split_off(from);
    loop {
        let lowest = row.iter().map(level).min().unwrap_or(0);
        row = match row.iter().all(|slot| level(slot) == lowest) {
            true if row.len() <= FANOUT => break,
            true => chunks_of(&mut row).collect(),
            false => group(row, lowest),
        };
    }
    while let [Slot::Chunk { node, .. }] = &row[..] {
        row = node.child_slots().to_vec();
    }
    number(&mut row);
    slots.append(&mut row);
}

/// One chunk for some children and chunks.
pub(super) fn gather(mut row: Vec<Slot>) -> Slot {
    pack(&mut row, 0);
    Slot::holding(Node::chunk(row))
}

/// Wraps each run of slots of level `lowest` in chunks.
///
/// A short run takes in the rows beside it. Chunks stay half full, so the tree stays shallow
/// however its children were added.
fn group(mut ahead: Vec<Slot>, lowest: u8) -> Vec<Slot> {
    ahead.reverse();
    let (mut behind, mut run) = (Vec::with_capacity(ahead.len()), Vec::with_capacity(FANOUT));
    loop {
        while let Some(slot) = ahead.pop_if(|slot| level(slot) == lowest) {
            run.push(slot);
        }
        if (1..FANOUT / 2).contains(&run.len()) {
            if let Some(Slot::Chunk { node, level, .. }) = behind.pop() {
                let row = node.child_slots().iter().cloned();
                if level > lowest + 1 {
                    behind.extend(row)
                } else {
                    drop(run.splice(..0, row))
                }
                continue;
            } else if let Some(Slot::Chunk { node, .. }) = ahead.pop() {
                ahead.extend(node.child_slots().iter().rev().cloned());
                continue;
            }
        }
        behind.extend(chunks_of(&mut run));
        match ahead.pop() {
            Some(higher) => behind.push(higher),
            None => return behind,
        }
    }
}

/// As few chunks as will hold `run`, evenly filled.
fn chunks_of(run: &mut Vec<Slot>) -> impl Iterator<Item = Slot> {
    let mut slots = run.drain(..);
    (1..=slots.len().div_ceil(FANOUT)).rev().map(move |chunks_left| {
        let share = slots.len().div_ceil(chunks_left);
        Slot::holding(chunk_of(slots.by_ref().take(share).collect()))
    })
}

/// The chunk that holds `row`, which is short and of one level.
pub(super) fn chunk_of(mut row: Vec<Slot>) -> Node {
    number(&mut row);
    Node::chunk(row)
}

/// Whether children or chunks from a file can be the row of a node or a chunk as they are.
pub(super) fn is_row(nodes: &[Node]) -> bool {
    const MOST_LEVELS: u8 = 32;
    let level = |node: &Node| match node.is_group() {
        true => node.child_slots().first().map_or(0, level) + 1,
        false => 0,
    };
    let len = |node: &Node| if node.is_group() { node.children().len() as u64 } else { 1 };
    nodes.len() <= FANOUT
        && nodes.iter().all(|node| level(node) == level(&nodes[0]) && level(node) < MOST_LEVELS)
        && nodes.iter().map(len).sum::<u64>() <= MAX_EXPANDED_NODES as u64
}

/// Sets the running count of children in each chunk of a row.
fn number(row: &mut [Slot]) {
    let mut count = 0;
    for slot in row {
        if let Slot::Chunk { end, node, .. } = slot {
            count += node.children().len() as u32;
            *end = count;
        }
    }
}

/// Copies to `out` the slots of `row` for the children in `range`, opening only the chunks that
/// the range cuts.
pub(super) fn copy_range(row: &[Slot], range: Range<usize>, out: &mut Vec<Slot>) {
    if !matches!(row.first(), Some(Slot::Chunk { .. })) {
        return out.extend_from_slice(&row[range]);
    }
    let mut start = 0;
    for slot in row {
        let Slot::Chunk { end, node, .. } = slot else { continue };
        let end = *end as usize;
        let overlap = range.start.max(start)..range.end.min(end);
        if overlap == (start..end) {
            out.push(slot.clone());
        } else if !overlap.is_empty() {
            copy_range(node.child_slots(), overlap.start - start..overlap.end - start, out);
        }
        start = end;
    }
}

/// The children from `index` to the end of the lowest row that holds it.
#[inline]
pub(super) fn run_at(mut row: &[Slot], mut index: usize) -> &[Slot] {
    let end = |slot: &Slot| match slot {
        Slot::Chunk { end, .. } => *end as usize,
        _ => 0,
    };
    while let Some(Slot::Chunk { .. }) = row.first() {
        let at = row.partition_point(|slot| end(slot) <= index);
        let Some(chunk) = row.get(at).and_then(Slot::node) else { return &[] };
        index -= row[..at].last().map_or(0, end);
        row = chunk.child_slots();
    }
    row.get(index..).unwrap_or_default()
}

/// The first lowest row of these chunks whose name summary has any of `names`, cut to the children
/// at `from` and after, with the index that it then starts at.
pub(super) fn run_holding(row: &[Slot], from: usize, names: u64) -> Option<(usize, &[Slot])> {
    let mut start = 0;
    for slot in row {
        let Slot::Chunk { end, node, .. } = slot else { return Some((from, row.get(from..)?)) };
        if from < *end as usize
            && node.name_summary() & names != 0
            && let Some((index, run)) =
                run_holding(node.child_slots(), from.saturating_sub(start), names)
        {
            return Some((start + index, run));
        }
        start = *end as usize;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_stays_shallow_however_it_grows_and_shrinks() {
        let levels = |list: &Node| list.child_slots().first().map_or(0, level);
        let places: [fn(usize) -> usize; 4] = [|len| len, |_| 0, |len| len / 2, |len| len.min(32)];
        for place in places {
            let mut list = Node::element("ul");
            let mut model = Vec::new();
            for len in 0..10_000 {
                let (at, item) = (place(len), Node::element("li"));
                list = list.splice_children(at..at, [item.clone()]);
                model.insert(at, item.address());
            }
            assert!(list.children().iter().map(Node::address).eq(model));
            assert!(levels(&list) <= 3, "{} levels", levels(&list));
            for len in (100..10_000).rev() {
                list = list.splice_children(place(len)..place(len) + 1, []);
            }
            assert_eq!((list.children().len(), levels(&list)), (100, 1));
        }
    }

    #[test]
    fn splices_agree_with_a_vector_and_stay_shallow() {
        let mut state = 1u64;
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        };
        let mut model: Vec<Node> = (0..3000).map(|n| Node::text(n.to_string())).collect();
        let mut list = Node::document(&model);
        for round in 0..3000 {
            let reach = if round % 100 == 0 { 400 } else { 3 };
            let start = below(model.len() + 1);
            let range = start..model.len().min(start + below(reach));
            let new: Vec<Node> = (0..below(reach)).map(|_| Node::text("new")).collect();
            list = list.splice_children(range.clone(), new.clone());
            model.splice(range, new);
            assert_eq!(list.children().len(), model.len());
            assert_eq!(list.expanded_nodes(), model.len() + 1);
            assert!(list.child_slots().iter().all(|slot| level(slot) <= 3));
        }
        assert!(list.children().iter().zip(&model).all(|(a, b)| Node::ptr_eq(a, b)));
        assert!(list.children().iter().rev().eq(model.iter().rev()));
    }
}
