//! Pairing each node of a window with the old node that it takes the place of.

use ahash::AHashMap;

use super::TextEdit;
use crate::provenance::Record;
use crate::syntax::Tag;
use crate::tree::{Node, Shape};

/// A kind of node, and its start and its end in the new source. Either may be left open.
type Key = (Shape, Tag, Option<usize>, Option<usize>);

/// The old nodes of the stretch that was parsed again. Each is given out at most once.
pub(super) struct Twins<'a> {
    nodes: Vec<Option<&'a Node>>,
    /// For each key, the first of `nodes` to try. `next` gives the others that have the same key.
    first: AHashMap<Key, u32>,
    next: Vec<[Option<u32>; 3]>,
}

/// The keys of a node, best first: both ends, or either one.
fn keys(node: &Node, start: Option<usize>, end: Option<usize>) -> [Option<Key>; 3] {
    let key = |start, end| (node.shape(), node.tag(), start, end);
    [
        start.and(end).map(|_| key(start, end)),
        start.map(|_| key(start, None)),
        end.map(|_| key(None, end)),
    ]
}

impl<'a> Twins<'a> {
    pub(super) fn new(
        nodes: Vec<&'a Node>,
        record: impl Fn(&Node) -> Record,
        edit: &TextEdit<'_>,
    ) -> Twins<'a> {
        let (mut first, mut next) =
            (AHashMap::with_capacity(3 * nodes.len()), vec![[None; 3]; nodes.len()]);
        for (at, node) in nodes.iter().enumerate().rev() {
            let Record { start, end, .. } = record(node);
            let (start, end) = (start as usize, end as usize);
            let keys = if node.is_text() && (start, end) == (edit.range.start, edit.range.end) {
                keys(node, Some(start), Some(edit.shift(end)))
            } else if start == end {
                keys(node, edit.follow(start), edit.follow(start))
            } else {
                keys(
                    node,
                    edit.follow(start),
                    edit.follow(end.saturating_sub(1)).map(|last| last + 1),
                )
            };
            next[at] = keys.map(|key| first.insert(key?, at as u32));
        }
        Twins { nodes: nodes.into_iter().map(Some).collect(), first, next }
    }

    /// The old node for one that now has `record`.
    pub(super) fn take(&mut self, node: &Node, record: Record) -> Option<&'a Node> {
        let keys = keys(node, Some(record.start as usize), Some(record.end as usize));
        keys.into_iter().enumerate().find_map(|(which, key)| {
            let key = key?;
            loop {
                let at = self.first.remove(&key)? as usize;
                self.first.extend(self.next[at][which].map(|next| (key, next)));
                if let Some(twin) = self.nodes[at].take() {
                    return Some(twin);
                }
            }
        })
    }

    /// The nodes that were never taken.
    pub(super) fn into_rest(self) -> impl Iterator<Item = &'a Node> {
        self.nodes.into_iter().flatten()
    }
}
