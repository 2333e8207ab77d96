//! Decides which old node each node of a window takes the place of, so that it inherits the identity.
//!
//! The predecessor is an old node of the same kind that now starts and ends where the new one does,
//! or failing that one which starts there, or ends there. An element whose `<` is still in the source
//! is never matched by its end alone: it is the node that starts there, or it is gone.

use std::ops::Range;

use ahash::AHashMap;

use super::Window;
use crate::provenance::{ParsedNode, ParsedSource, Record, Shifts, Splice};
use crate::syntax::{Nesting, Tag, ends_name, lowercased};
use crate::tree::{Category, Node};

/// A kind of node, and its start and its end in the new source. Either may be left open.
type Key = (Category, Tag, Option<usize>, Option<usize>);

/// The old nodes that start in a window. Each is given out at most once.
pub(super) struct Predecessors<'a> {
    nodes: Vec<Option<&'a Node>>,
    /// For each key, the first of `nodes` to try. `next` gives the others that have the same key.
    first: AHashMap<Key, u32>,
    next: Vec<[Option<u32>; 3]>,
}

impl<'a> Predecessors<'a> {
    pub(super) fn new(window: &Window<'_, 'a>) -> Predecessors<'a> {
        let nodes = window.from.nodes_until(window.to);
        let realigned = match window.splices {
            [only] => Some([(aligned(window.old(), only), only.text.len())]),
            _ => None,
        };
        let realigned = realigned.map(|one| Shifts::of_lengths(one, window.old().source().len()));
        let shifts = realigned.as_ref().unwrap_or(&window.shifts);

        let mut first = AHashMap::with_capacity(3 * nodes.len());
        let mut next = vec![[None; 3]; nodes.len()];
        for (at, &old) in nodes.iter().enumerate().rev() {
            next[at] =
                old_keys(old, shifts, window.splices).map(|key| first.insert(key?, at as u32));
        }
        Predecessors { nodes: nodes.iter().map(|old| Some(old.node())).collect(), first, next }
    }

    /// The predecessor of a node that has `record` in the new source.
    pub(super) fn take(&mut self, node: &Node, record: Record) -> Option<&'a Node> {
        let keys = keys(node, Some(record.start as usize), Some(record.end as usize));
        keys.into_iter().enumerate().find_map(|(which, key)| {
            let key = key?;
            loop {
                let at = self.first.remove(&key)? as usize;
                self.first.extend(self.next[at][which].map(|next| (key, next)));
                if let Some(old) = self.nodes[at].take() {
                    return Some(old);
                }
            }
        })
    }

    /// The nodes that were never taken.
    pub(super) fn into_rest(self) -> impl Iterator<Item = &'a Node> {
        self.nodes.into_iter().flatten()
    }
}

/// The keys of a node, best first: both ends, the start, the end.
fn keys(node: &Node, start: Option<usize>, end: Option<usize>) -> [Option<Key>; 3] {
    let key = |start, end| (node.category(), node.tag(), start, end);
    [
        start.and(end).map(|_| key(start, end)),
        start.map(|_| key(start, None)),
        end.map(|_| key(None, end)),
    ]
}

fn old_keys(old: ParsedNode<'_>, shifts: &Shifts, splices: &[Splice]) -> [Option<Key>; 3] {
    let (node, bounds) = (old.node(), old.record().bounds());
    let start = shifts.follow(bounds.start);
    if bounds.is_empty() {
        return keys(node, start, start);
    }
    let end = shifts.follow(bounds.end - 1).map(|last| last + 1);
    let at = splices.partition_point(|splice| splice.range.start < bounds.start);
    if node.is_text() && splices.get(at).is_some_and(|splice| splice.range == bounds) {
        // All of a text was typed over, which makes it the new text.
        let start = shifts.end(bounds.start as u32) as usize;
        return keys(node, Some(start), Some(start + splices[at].text.len()));
    }
    let mut keys = keys(node, start, end);
    if start.is_some() && node.is_element() && old.record().range().is_some() {
        keys[2] = None;
    }
    keys
}

/// How far back [`aligned`] looks.
const LONGEST_SLIDE: usize = 1024;

/// The range of a splice that gives the same text as `splice`, but cuts through fewer elements.
///
/// The shortest way to put `<p>new</p>` before `<p>old</p>` may be to insert `new</p><p>` after the
/// `<p>`, and text diffs do that. Taken literally, the old paragraph would become the new one. So an
/// insertion or a deletion that closes elements and then repeats their start tags is moved back to
/// the first of those.
pub(super) fn aligned(old: &ParsedSource, splice: &Splice) -> Range<usize> {
    let Range { start, end } = splice.range;
    let changed = match (start == end, splice.text.is_empty()) {
        (true, false) => splice.text.as_str().into(),
        (false, true) => old.source().slice(start..end),
        _ => return start..end,
    };
    if !changed.contains('<') {
        return start..end;
    }
    let reach = (changed.len() - 1).min(LONGEST_SLIDE);
    let before =
        old.source().slice(old.source().floor_boundary(start.saturating_sub(reach))..start);
    let (head, repeated) = changed.split_at(changed.len() - common_suffix(&before, &changed));
    let earliest = repeated.rfind("</").map_or(0, |at| at + 1);
    let reopens = |&(at, _): &(usize, &str)| {
        let name = &repeated[at + 1..];
        let name = lowercased(&name[..name.bytes().position(ends_name).unwrap_or(name.len())]);
        let nesting = Nesting::of(Tag::of(&name));
        let closed = &changed[..head.len() + at];
        let has_end_tag = || lowercased(closed).contains(&format!("</{name}"));
        at >= earliest && !closed.is_empty() && (nesting.closes & nesting.own != 0 || has_end_tag())
    };
    let slide = repeated.match_indices('<').find(reopens).map_or(0, |(at, _)| repeated.len() - at);
    start - slide..end - slide
}

fn common_suffix(a: &str, b: &str) -> usize {
    let same = a.chars().rev().zip(b.chars().rev()).take_while(|(a, b)| a == b);
    same.map(|(same, _)| same.len_utf8()).sum()
}
