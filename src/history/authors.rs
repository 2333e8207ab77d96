//! Which step wrote each byte, and which bytes are the same though their ids differ.
//!
//! Typing keeps the ids of the bytes around it. A step that parses the page afresh or sanitizes it
//! gives every byte a new id, and yet has written only those that differ. So each byte gets a
//! *number*, in the order of writing, and a renewed id gets the number of the one that it renews.

use std::collections::BTreeSet;
use std::sync::Arc;

use ahash::AHashMap;

use super::blocks::Blocks;
use super::change::{kept_between, ranges};
use super::places::{self, Doubt};
use super::runs::{self, Run, RunMap};
use super::snapshot::Snapshot;
use super::step::{Content, HistoryStep};
use super::{History, VersionId};
use crate::tree::sequence::Ranges;

#[derive(Default)]
pub(super) struct Authors {
    numbers: RunMap,
    /// Where the numbers of each step end.
    ends: Vec<(u64, VersionId)>,
    pub(super) doubts: Vec<Doubt>,
    /// Whether the place of some change was found by comparing texts, so that a space may be misplaced.
    pub(super) has_compared: bool,
}

impl History {
    /// The authors of all that the versions `tips`, and those that they descend from, have.
    pub(super) fn authors(&self, tips: &[VersionId]) -> Authors {
        let (mut pending, mut ancestors) = (BTreeSet::from_iter(tips.iter().copied()), Vec::new());
        while let Some(id) = pending.pop_last() {
            pending.extend(self.parent(id).into_iter().chain(self.second_parent(id)));
            ancestors.push(&self.steps[id]);
        }
        let mut authors = Authors::default();
        // Steps that renew ids tend to follow each other, so the last one's text is kept at hand.
        let mut last: Option<(VersionId, Arc<Snapshot>)> = None;
        for step in ancestors.into_iter().rev() {
            let mut doubtful = Vec::new();
            if let Some(parent) = step.parent.filter(|_| may_renew_ids(step)) {
                let known = last.take().filter(|(id, _)| *id == parent).map(|(_, known)| known);
                let Some(old) = known.or_else(|| self.text_of(parent)) else { continue };
                let changed = step.change().map(|change| {
                    let mut new = Snapshot::clone(&old);
                    change.apply(&mut new);
                    (Arc::new(new), ranges(&change.text).collect::<Vec<_>>())
                });
                let compared = || {
                    let new = self.text_of(step.id)?;
                    let changed = runs::differences([&old.bytes.to_vec(), &new.bytes.to_vec()]);
                    Some((new, changed))
                };
                let Some((new, changed)) = changed.or_else(compared) else { continue };
                // What was typed over is written anew, however like the old it is.
                let is_typed = step.change().is_some_and(|change| change.ids_follow_text());
                let sides = [&*old, &*new];
                let mut changed = if is_typed { changed } else { places::narrowed(sides, changed) };
                if !is_typed {
                    authors.has_compared = true;
                    let stretches =
                        places::settle(sides, &mut changed, &authors.numbers).into_iter();
                    doubtful.extend(stretches.map(|(side, range)| sides[side].bytes.slice(range)));
                }
                authors.renew(sides, &changed, !is_typed);
                last = Some((step.id, new));
            }
            self.ids_brought(step).into_iter().for_each(|run| authors.claim(run, step.id));
            let numbered = doubtful.iter().filter_map(|ids| authors.numbers.numbers(ids));
            authors.doubts.extend(numbered.map(|numbers| Doubt { step: step.id, numbers }));
        }
        authors
    }

    /// The ids that `step` may have and its parent lack.
    pub(super) fn ids_brought(&self, step: &HistoryStep) -> Vec<Run> {
        match &step.content {
            Content::Key(key) => key.ids().as_slice().into(),
            Content::Change(change) => change.new_ids(),
            _ => self.text_of(step.id).map_or(Vec::new(), |whole| whole.bytes.to_vec()),
        }
    }

    /// The snapshot of a step, or for a tree, that of the nearest text to it.
    pub(super) fn text_of(&self, id: VersionId) -> Option<Arc<Snapshot>> {
        let Some(tree) = self.steps[id].tree() else { return self.snapshot(id) };
        Some(Arc::new(Snapshot::of(tree.refreshed().ok()?.provenance.parsed()?)))
    }
}

/// Whether `step` may have kept or moved some text without its ids.
fn may_renew_ids(step: &HistoryStep) -> bool {
    match &step.content {
        Content::Key(_) => false,
        Content::Change(change) => !change.ids_follow_text() || change.text.len() > 1,
        Content::Checkpoint | Content::Tree(..) => true,
    }
}

impl Authors {
    /// `snapshot`, with the number of each byte for its id. `None` if some byte has no number.
    pub(super) fn numbered(&self, snapshot: &Snapshot) -> Option<Snapshot> {
        let numbers = self.numbers.numbers(&snapshot.bytes.to_vec())?;
        Some(Snapshot { bytes: Blocks::new(&numbers), ..snapshot.clone() })
    }

    /// The steps that wrote a run of `numbers`, in order, each with how many of them.
    pub(super) fn of(&self, numbers: Run) -> impl Iterator<Item = (usize, VersionId)> {
        let first = self.ends.partition_point(|&(end, _)| end <= numbers.first);
        self.ends[first..].iter().scan(numbers.first, move |start, &(end, step)| {
            let end = end.min(numbers.end());
            let len = end - std::mem::replace(start, end);
            (len > 0).then_some((len as usize, step))
        })
    }

    /// Numbers the bytes of `new` as those of `old` that they are: any that is put in just as it was
    /// removed elsewhere, and with `all_kept`, those between the `changed` ranges.
    fn renew(&mut self, [old, new]: [&Snapshot; 2], changed: &[Ranges], all_kept: bool) {
        let removals = changed.iter().filter(|[gone, come]| come.is_empty() && !gone.is_empty());
        let mut removed: AHashMap<_, _> =
            removals.map(|[gone, _]| (old.text.slice(gone.clone()), gone.clone())).collect();
        let moved = changed.iter().filter(|[gone, _]| gone.is_empty()).filter_map(|[_, come]| {
            Some([removed.remove(&new.text.slice(come.clone()))?, come.clone()])
        });
        let kept = kept_between(changed, old.text.len()).filter(|_| all_kept);
        for [was, now] in kept.chain(moved) {
            let numbers = self.numbers.numbers(&old.bytes.slice(was)).unwrap_or_default();
            self.numbers.fill(&new.bytes.slice(now), &numbers);
        }
    }

    fn claim(&mut self, run: Run, step: VersionId) {
        for part in self.numbers.unnumbered(run) {
            let count = self.ends.last().map_or(0, |&(end, _)| end);
            self.numbers.insert(part.first, part.len as u64, count);
            self.ends.push((count + part.len as u64, step));
        }
    }
}
