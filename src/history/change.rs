//! What one step does to the [`Snapshot`] of its parent, and how that is found from two versions.
//!
//! A change holds what it puts in and not what it removes, so removed text goes with the last
//! version that has it.

use std::ops::Range;

use super::blocks::{Blocks, Item};
use super::runs::{self, Run};
use super::snapshot::Snapshot;
use crate::diff::text_differences;
use crate::provenance::{Identity, ParsedSource};
use crate::syntax::common_ends;
use crate::tree::sequence::{Ranges, common_subsequence, gaps};
use crate::tree::{Address, AddressSet, Node, occurrence_changes};

/// Where text is replaced by much the same text, a common stretch this long is not stored again.
const LEAST_KEPT: usize = 24;

/// New items for one range. In a list of these, the ranges are in order and all in the old sequence.
#[derive(Clone, PartialEq)]
pub(super) struct Patch<T> {
    pub(super) range: Range<usize>,
    pub(super) items: Vec<T>,
}

/// The three parts of a snapshot are patched separately. Ids usually change just where the text
/// does, but a page that was parsed afresh has all new ids for nearly the same text.
#[derive(Clone, Default)]
pub(super) struct SnapshotChange {
    pub(super) text: Vec<Patch<u8>>,
    pub(super) bytes: Vec<Patch<Run>>,
    pub(super) nodes: Vec<Patch<Run>>,
}

/// The usual change, which needs no allocation: a few new bytes in one place, and the same nodes.
#[derive(Clone, Copy)]
pub(super) struct Key {
    first_id: u64,
    start: u32,
    end: u32,
    len: u8,
    text: [u8; 14],
}

impl Key {
    /// `None` if `text` is too long.
    #[inline(always)]
    pub(super) fn new(range: Range<usize>, text: &[u8], first_id: u64) -> Option<Key> {
        let (start, end) = (range.start as u32, range.end as u32);
        let mut key = Key { first_id, start, end, len: text.len() as u8, text: [0; 14] };
        match text {
            [] => {}
            [byte] => key.text[0] = *byte,
            _ => key.text.get_mut(..text.len())?.copy_from_slice(text),
        }
        Some(key)
    }

    #[inline(always)]
    pub(super) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline(always)]
    pub(super) fn text(&self) -> &[u8] {
        &self.text[..self.len.into()]
    }

    #[inline(always)]
    pub(super) fn ids(&self) -> Option<Run> {
        (self.len > 0).then_some(Run { first: self.first_id, len: self.len.into() })
    }

    pub(super) fn apply(&self, snapshot: &mut Snapshot) {
        snapshot.text.replace(self.range(), self.text());
        snapshot.bytes.replace(self.range(), self.ids().as_slice());
    }

    pub(super) fn to_change(self) -> SnapshotChange {
        SnapshotChange {
            text: vec![Patch { range: self.range(), items: self.text().into() }],
            bytes: vec![Patch { range: self.range(), items: self.ids().as_slice().into() }],
            nodes: Vec::new(),
        }
    }
}

impl SnapshotChange {
    /// The change from `old` to `new`, at about the cost of their difference if they are related.
    ///
    /// With `is_written_back`, `new` is the write-back of tree edits. Each write-back gives new ids
    /// to the text of all the edits before it, and that is not counted as a change.
    pub(super) fn between(
        old: &ParsedSource,
        new: &ParsedSource,
        is_written_back: bool,
    ) -> SnapshotChange {
        let sides = [old, new];
        let is_related = old.is_related_to(new);
        let changed = match is_related {
            true => new.changed_ranges(old),
            false => vec![sides.map(|side| 0..side.source().len())],
        };
        let mut change =
            SnapshotChange { nodes: node_patches(old, new), ..SnapshotChange::default() };
        for outer in changed {
            let texts = [0, 1].map(|side| sides[side].source().slice(outer[side].clone()));
            let ids = [0, 1].map(|side| Run::list(sides[side].byte_ids(outer[side].clone())));
            let mut inner = runs::differences([&ids[0], &ids[1]]);
            // Ids can come from a file, so the text has the last word.
            let mut kept = kept_between(&inner, texts[0].len());
            if !kept.all(|[a, b]| texts[0].get(a).is_some_and(|a| Some(a) == texts[1].get(b))) {
                inner = vec![texts.each_ref().map(|text| 0..text.len())];
            }
            let new_ids = Blocks::new(&ids[1]);
            for [a, b] in inner.iter().cloned() {
                let (was, now) = (&texts[0][a.clone()], &texts[1][b.clone()]);
                if was == now && (is_written_back || was.is_empty()) {
                    continue;
                }
                let start = outer[0].start + a.start;
                change.bytes.push(Patch { range: start..start + a.len(), items: new_ids.slice(b) });
                change.text.extend(
                    narrowed([was, now], is_written_back || !is_related).into_iter().map(
                        |[a, b]| Patch {
                            range: start + a.start..start + a.end,
                            items: now[b].into(),
                        },
                    ),
                );
            }
        }
        change
    }

    pub(super) fn as_key(&self) -> Option<Key> {
        let ([text], [bytes], []) = (&self.text[..], &self.bytes[..], &self.nodes[..]) else {
            return None;
        };
        let first_id = bytes.items.first().map_or(0, |run| run.first);
        let is_plain = self.ids_follow_text() && bytes.items.len() <= 1;
        Key::new(text.range.clone(), &text.items, first_id).filter(|_| is_plain)
    }

    /// Whether the ids of bytes change just where the text does.
    pub(super) fn ids_follow_text(&self) -> bool {
        ranges(&self.text).eq(ranges(&self.bytes))
    }

    pub(super) fn apply(&self, snapshot: &mut Snapshot) {
        apply(&self.text, &mut snapshot.text);
        apply(&self.bytes, &mut snapshot.bytes);
        apply(&self.nodes, &mut snapshot.nodes);
    }

    /// The ids of the bytes that it puts in.
    pub(super) fn new_ids(&self) -> Vec<Run> {
        self.bytes.iter().flat_map(|patch| &patch.items).copied().collect()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        fn of<T>(patches: &[Patch<T>]) -> usize {
            size_of_val(patches) + patches.iter().map(|it| size_of_val(&*it.items)).sum::<usize>()
        }
        size_of::<SnapshotChange>() + of(&self.text) + of(&self.bytes) + of(&self.nodes)
    }
}

pub(super) fn apply<T: Item>(patches: &[Patch<T>], to: &mut Blocks<T>) {
    patches.iter().rev().for_each(|patch| to.replace(patch.range.clone(), &patch.items));
}

/// Where each patch lies in the old sequence and in the new.
pub(super) fn ranges<T: Item>(patches: &[Patch<T>]) -> impl Iterator<Item = Ranges> {
    patches.iter().scan([0, 0], |ends, patch| {
        let start = ends[1] + (patch.range.start - ends[0]);
        *ends = [patch.range.end, start + T::width(&patch.items)];
        Some([patch.range.clone(), start..ends[1]])
    })
}

/// The stretches before, between and after `changed`, where the old side has `len` positions.
pub(super) fn kept_between(changed: &[Ranges], len: usize) -> impl Iterator<Item = Ranges> + use<> {
    let mut kept = Vec::with_capacity(changed.len() + 1);
    let mut ends = [0, 0];
    for [old, new] in changed.iter().chain([&[len..len, 0..0]]) {
        kept.push([ends[0]..old.start, ends[1]..ends[1] + (old.start - ends[0])]);
        ends = [old.end, new.end];
    }
    kept.into_iter()
}

/// Where a text differs from the one that it replaces, if finding out is worthwhile. A short text
/// that was typed over stays one patch, but not one that `is_respelled` with no such intent.
fn narrowed(texts: [&str; 2], is_respelled: bool) -> Vec<Ranges> {
    if texts.iter().any(|text| text.len() < LEAST_KEPT) {
        let (head, tail) = if is_respelled { common_ends(texts[0], texts[1]) } else { (0, 0) };
        return vec![texts.map(|text| head..text.len() - tail)];
    }
    let mut found = text_differences(texts);
    found.dedup_by(|next, last| {
        let is_near = next[0].start - last[0].end < LEAST_KEPT;
        if is_near {
            (last[0].end, last[1].end) = (next[0].end, next[1].end);
        }
        is_near
    });
    found
}

/// A node, or all of a subtree that both versions have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Node(Option<Identity>),
    Shared(Address),
}

/// How the identities of `new`'s nodes differ from those of `old`'s, children before their parent.
pub(super) fn node_patches(old: &ParsedSource, new: &ParsedSource) -> Vec<Patch<Run>> {
    let changed = occurrence_changes(Some(old.root()), Some(new.root()));
    let changed: AddressSet = changed.into_iter().map(|(node, _)| node.address()).collect();
    let [(old_parts, old_nodes), (new_parts, new_nodes)] =
        [old, new].map(|side| parts(side, side.root(), |node| changed.contains(&node.address())));
    if old_parts == new_parts {
        return Vec::new();
    }
    let width = |at: usize| match old_parts[at] {
        Part::Node(_) => 1,
        Part::Shared(_) => old_nodes[at].expanded_nodes(),
    };
    let same = common_subsequence([&old_parts, &new_parts]);
    let (mut patches, mut start) = (Vec::new(), 0);
    for ([gone, come], pair) in gaps([0..old_parts.len(), 0..new_parts.len()], same) {
        let range = start..start + gone.map(width).sum::<usize>();
        start = range.end + pair.map_or(0, |pair| width(pair[0]));
        let mut items = Vec::new();
        for part in come.flat_map(|at| match new_parts[at] {
            Part::Shared(_) => parts(new, new_nodes[at], |_| true).0,
            node => vec![node],
        }) {
            let identity = if let Part::Node(identity) = part { identity } else { None };
            Run { first: identity.unwrap_or_else(Identity::fresh).0, len: 1 }.push_onto(&mut items);
        }
        if !range.is_empty() || !items.is_empty() {
            patches.push(Patch { range, items });
        }
    }
    patches
}

/// The tree under `top`, children before their parent, with only those nodes opened that `opens`.
fn parts<'a>(
    parsed: &ParsedSource,
    top: &'a Node,
    opens: impl Fn(&Node) -> bool,
) -> (Vec<Part>, Vec<&'a Node>) {
    let mut found = (Vec::new(), Vec::new());
    let (mut open, mut next) = (Vec::new(), Some(top));
    loop {
        match next {
            Some(node) if opens(node) => open.push((node, node.stored_children())),
            Some(node) => found.extend([(Part::Shared(node.address()), node)]),
            None => {
                let closed = open.pop().map(|(node, _)| node).filter(|node| !node.is_group());
                found
                    .extend(closed.map(|node| (Part::Node(parsed.identity(node.address())), node)));
            }
        }
        let Some((_, rest)) = open.last_mut() else { return found };
        next = rest.next();
    }
}
