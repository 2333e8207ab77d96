//! Giving another copy the steps that it lacks.
//!
//! One copy sends a *summary* of the ids that it has, and the other answers with steps. Those name
//! their *bases*: the versions outside the answer that they follow, each with a hash of its text. So
//! a step is never made in any text but its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use twox_hash::XxHash64;

use super::bytes::{Input, Output};
use super::frame::{Columns, Frame};
use super::numbering::{BYTES, NODES, Numbered, Numbering};
use super::read::Reader;
use super::write::Writer;
use super::{Result, header, read_header};
use crate::history::change::{Patch, ranges};
use crate::history::runs::{Run, RunMap};
use crate::history::snapshot::Snapshot;
use crate::history::step::HistoryStep;
use crate::history::{History, HistoryError, VersionId};

const SUMMARY: (&[u8; 8], &str) = (b"COPPICEK", "the summary of a history");
const STEPS: (&[u8; 8], &str) = (b"COPPICES", "steps that a history gave");

/// How many answers may wait for the steps before them. A later summary asks for any that is dropped.
const MOST_EARLY: usize = 4096;

/// How many of its latest steps a summary has a hash for.
const CHECKED_STEPS: usize = 2;

impl History {
    /// Says which steps this history has, for [`History::steps_missing_from`] on a copy. It holds
    /// no text, and takes a few bytes for each stretch of steps that one copy made.
    pub fn summary(&self) -> Vec<u8> {
        // Each stretch of evenly spaced ids: its first, the gap, and its last.
        let mut stretches: Vec<[u64; 3]> = Vec::new();
        for VersionId(id) in self.ids() {
            match stretches.last_mut() {
                Some([first, gap, last]) if first == last || id - *last == *gap => {
                    (*gap, *last) = (id - *last, id);
                }
                _ => stretches.push([id, 1, id]),
            }
        }
        let mut columns = Columns::<Output>::default();
        let (head, mut previous) = (&mut columns.head, 0);
        head.number(stretches.len());
        for [first, gap, last] in stretches {
            let start = first - std::mem::replace(&mut previous, last);
            [start, gap, (last - first) / gap].into_iter().for_each(|number| head.long(number));
        }
        let unfinished = self.steps.iter().filter(|step| step.is_unfinished()).map(|step| step.id);
        let checked =
            self.ids().rev().take(CHECKED_STEPS).chain(unfinished.rev().take(CHECKED_STEPS));
        self.write_hashes(head, &checked.collect());
        message(SUMMARY, &columns)
    }

    /// The steps that this history has and the copy that gave `summary` lacks, as bytes for
    /// [`History::receive`]. It ends any run of typing, since a step that was given cannot change.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut here = History::new(Html::parse("<p>Tea with milk"));
    /// let mut there = History::from_bytes(&here.to_bytes()?)?;
    /// here.commit(here.current().splice_source(3..6, "Coffee")?);
    /// let lemon = there.commit(there.current().splice_source(12..16, "lemon")?);
    ///
    /// let steps = there.steps_missing_from(&here.summary())?;
    /// assert_eq!(here.receive(&steps)?, [lemon]);
    /// here.merge(lemon)?;
    /// assert_eq!(here.current().to_source()?, "<p>Coffee with lemon");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `summary` is not one or is damaged, and as for [`History::to_bytes`].
    pub fn steps_missing_from(&mut self, summary: &[u8]) -> Result<Vec<u8>> {
        let (stretches, hashes) = read_message(SUMMARY, summary)?.read(|columns| {
            Ok((read_stretches(&mut columns.head)?, read_hashes(&mut columns.head)?))
        })?;
        self.end_run();
        let is_listed = |VersionId(id)| {
            let before = &stretches[..stretches.partition_point(|&[first, ..]| first <= id)];
            before.last().is_some_and(|&[first, gap, last]| id <= last && (id - first) % gap == 0)
        };
        // A step that the other has in another form is sent, for that one to take or refuse.
        let differs = |step: &HistoryStep| {
            let hash = hashes.get(&step.id).filter(|_| !step.is_unfinished());
            hash.is_some_and(|&hash| hash != self.hash(step.id))
        };

        // What comes before a step that the other has, it has too, or has freed.
        let (mut missing, mut had) = (BTreeSet::new(), BTreeSet::new());
        for step in self.steps.iter().rev() {
            let is_had = had.remove(&step.id) || is_listed(step.id);
            if is_had {
                had.extend(step.parent.into_iter().chain(self.second_parent(step.id)));
            }
            missing.extend((!is_had || differs(step)).then_some(step.id));
        }
        let mentioned = missing.iter().flat_map(|&id| {
            [self.parent(id), self.second_parent(id), self.source_step(&self.steps[id])]
        });
        let bases = mentioned.flatten().filter(|&id| is_listed(id) && !missing.contains(&id));
        let mut bases: BTreeSet<VersionId> = bases.collect();
        self.add_bases_of_restored_text(&missing, &mut bases, is_listed);

        let mut ids = <[Numbering; 2]>::default();
        for snapshot in bases.iter().filter_map(|&id| self.snapshot(id)) {
            ids[BYTES].assume(&snapshot.bytes.to_vec());
            ids[NODES].assume(&snapshot.nodes.to_vec());
        }
        let mut writer = Writer::new(self, &mut ids);
        self.write_hashes(&mut writer.columns.head, &bases);
        for &id in &missing {
            writer.step(&self.steps[id], |id| missing.contains(&id) || bases.contains(&id))?;
        }
        Ok(message(STEPS, &writer.finish()))
    }

    /// Adds the steps that a copy [gave](History::steps_missing_from), and returns the ids of those
    /// that are new. The current version stays: [`History::merge`] joins the [heads](History::heads).
    ///
    /// Steps that it has already are passed over. Those that come before the ones that they follow
    /// wait for them, in memory only.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or come from a history that is not a copy of this one. Nothing is
    /// then changed.
    pub fn receive(&mut self, steps: &[u8]) -> Result<Vec<VersionId>> {
        let Some(mut new) = self.take_in(steps)? else {
            let early = Arc::make_mut(&mut self.early);
            early.drain(..early.len().saturating_sub(MOST_EARLY - 1));
            early.push(steps.into());
            return Ok(Vec::new());
        };
        let mut has_grown = !new.is_empty();
        while has_grown {
            let (count, mut early) = (new.len(), std::mem::take(&mut self.early));
            // One that turns out not to fit is dropped, and the next exchange reports the cause.
            Arc::make_mut(&mut early).retain(|steps| {
                self.take_in(steps).is_ok_and(|taken| taken.map(|ids| new.extend(ids)).is_none())
            });
            (self.early, has_grown) = (early, new.len() > count);
        }
        self.keep_limits();
        new.retain(|&id| self.contains(id));
        new.sort_unstable();
        Ok(new)
    }

    /// Adds to `bases` some versions that the other copy `has`, and that hold the text which the
    /// `missing` steps bring back. Without those it would take that text for new, and blame it so.
    fn add_bases_of_restored_text(
        &self,
        missing: &BTreeSet<VersionId>,
        bases: &mut BTreeSet<VersionId>,
        has: impl Fn(VersionId) -> bool,
    ) {
        let brought =
            |step: &HistoryStep| step.tree().map_or_else(|| self.ids_brought(step), |_| vec![]);
        let without = |runs: Vec<Run>, base: VersionId| {
            let held = self.snapshot(base).map_or(Vec::new(), |own| own.bytes.to_vec());
            let held = RunMap::of_positions(&held);
            Vec::from_iter(runs.into_iter().flat_map(|run| held.unnumbered(run)))
        };
        let all = missing.iter().flat_map(|&id| brought(&self.steps[id])).collect();
        let mut lacking = bases.iter().copied().fold(all, without);
        let mut wanted = RunMap::of_positions(&lacking);
        // The last step that wrote some of a passage is likely to have all of it.
        for step in self.steps.iter().rev().filter(|step| !missing.contains(&step.id)) {
            if wanted.count(&brought(step)) > 0 && has(step.id) && bases.insert(step.id) {
                lacking = without(lacking, step.id);
                wanted = RunMap::of_positions(&lacking);
            }
        }
    }

    /// Adds all the steps or none. `None` if a base has not come yet.
    fn take_in(&mut self, steps: &[u8]) -> Result<Option<Vec<VersionId>>> {
        let mut is_early = false;
        // The steps go into a twin first, where each can be read after the one before it.
        let mut twin = self.twin();
        let read = read_message(STEPS, steps)?.read(|columns| {
            let (bases, mut ids) = (read_hashes(&mut columns.head)?, Numbered::for_each_kind());
            is_early = !bases.keys().all(|&id| self.contains(id));
            columns.head.ensure(!is_early, "a base is missing")?;
            for (id, hash) in bases {
                if hash != self.hash(id) {
                    is_early = self.is_replaceable(id);
                    return Err(HistoryError::Diverged { id });
                } else if let Some(snapshot) = self.snapshot(id) {
                    snapshot.bytes.to_vec().into_iter().for_each(|run| ids[BYTES].assume(run));
                    snapshot.nodes.to_vec().into_iter().for_each(|run| ids[NODES].assume(run));
                }
            }
            let (mut reader, mut new) = (Reader::new(columns, &mut ids)?, Vec::new());
            while let Some(step) = reader.step(&twin)? {
                let id = step.id;
                match twin.steps.get(id) {
                    Some(own) if twin.is_same(own, &step) => {
                        reader.identify(twin.ids_in_common(own, &step));
                        continue;
                    }
                    Some(own) if twin.is_replaceable(id) && own.label == step.label => {}
                    Some(_) => return Err(HistoryError::Diverged { id }),
                    None => {}
                }
                twin.attach(step.clone());
                new.push(step);
            }
            twin.get(twin.current).map(|_| new).ok_or(HistoryError::Diverged { id: twin.current })
        });
        if is_early {
            return Ok(None);
        }
        let new = read?;
        drop(twin);
        let ids = new.iter().map(|step| step.id).collect();
        for step in new {
            // What the user last undid stays the step to redo.
            let redo = step.parent.and_then(|id| Some((id, self.steps[id].redo?)));
            let redo = redo.filter(|&(_, redo)| redo != step.id);
            if self.contains(step.id) {
                self.forget_save();
            }
            self.attach(step);
            redo.into_iter().for_each(|(id, redo)| self.steps[id].redo = Some(redo));
        }
        Ok(Some(ids))
    }

    /// Whether the step `id` may give way to the form that its run of typing ended in.
    fn is_replaceable(&self, id: VersionId) -> bool {
        self.steps[id].is_unfinished() && self.steps[id].redo.is_none()
    }

    /// Whether `other`, whose parent is in the history, is the same version as `own`.
    fn is_same(&self, own: &HistoryStep, other: &HistoryStep) -> bool {
        if let Some((a, b)) = own.change().zip(other.change())
            && (own.parent, own.size) == (other.parent, other.size)
            && a.text == b.text
        {
            return true;
        }
        own.tree() == other.tree() && self.hash(own.id) == hash(self.snapshot_of(other).as_deref())
    }

    /// The snapshot of a step that is not in the history, though its parent is.
    fn snapshot_of(&self, step: &HistoryStep) -> Option<Arc<Snapshot>> {
        step.checkpoint().cloned().or_else(|| {
            let mut snapshot = step.reading.as_ref().and_then(|_| self.snapshot(step.parent?))?;
            step.content.apply(Arc::make_mut(&mut snapshot));
            Some(snapshot)
        })
    }

    /// For bytes and for nodes, the ids in `read` and those in their places in `own`, the same step.
    fn ids_in_common(&self, own: &HistoryStep, read: &HistoryStep) -> [[Vec<Run>; 2]; 2] {
        let brought =
            |patches: &[Patch<Run>]| patches.iter().flat_map(|it| &it.items).copied().collect();
        if let Some((a, b)) = read.change().zip(own.change())
            && ranges(&a.bytes).eq(ranges(&b.bytes))
            && ranges(&a.nodes).eq(ranges(&b.nodes))
        {
            return [
                [brought(&a.bytes), brought(&b.bytes)],
                [brought(&a.nodes), brought(&b.nodes)],
            ];
        }
        self.snapshot_of(read).zip(self.snapshot(own.id)).map_or_else(Default::default, |(a, b)| {
            [[a.bytes.to_vec(), b.bytes.to_vec()], [a.nodes.to_vec(), b.nodes.to_vec()]]
        })
    }

    fn hash(&self, id: VersionId) -> u64 {
        hash(self.snapshot(id).as_deref())
    }

    fn write_hashes(&self, out: &mut Output, ids: &BTreeSet<VersionId>) {
        out.number(ids.len());
        for &id in ids {
            out.long(id.0);
            out.long(self.hash(id));
        }
    }
}

/// A hash of a version's text and of its number of nodes; 0 for a tree.
fn hash(snapshot: Option<&Snapshot>) -> u64 {
    snapshot.map_or(0, |own| XxHash64::oneshot(own.nodes.len() as u64, &own.text.to_vec()))
}

fn read_hashes(input: &mut Input<'_>) -> Result<BTreeMap<VersionId, u64>> {
    (0..input.number()?).map(|_| Ok((VersionId(input.long()?), input.long()?))).collect()
}

fn read_stretches(input: &mut Input<'_>) -> Result<Vec<[u64; 3]>> {
    input.list(|input, earlier: &[[u64; 3]]| {
        let first = earlier.last().map_or(0, |[.., last]| *last).saturating_add(input.long()?);
        let gap = input.long()?.max(1);
        Ok([first, gap, first.saturating_add(gap.saturating_mul(input.long()?))])
    })
}

fn message((magic, _): (&[u8; 8], &str), columns: &Columns<Output>) -> Vec<u8> {
    let mut bytes = header(magic);
    columns.frame(0, &mut bytes);
    bytes
}

fn read_message<'a>(
    (magic, expected): (&[u8; 8], &'static str),
    bytes: &'a [u8],
) -> Result<Frame<'a>> {
    let (_, start) = read_header(magic, bytes).map_err(|error| match error {
        HistoryError::NotHistory => HistoryError::WrongMessage { expected },
        other => other,
    })?;
    let frame = Frame::at(bytes, start, 0).map_err(|(error, _)| error)?;
    if frame.end == bytes.len() { Ok(frame) } else { Err(HistoryError::Corrupted) }
}
