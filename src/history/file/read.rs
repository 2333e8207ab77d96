//! Reading steps from columns. Each is checked to fit its parent, with no text put together.

use std::ops::Range;
use std::sync::Arc;

use ahash::AHashSet;

use super::bytes::Input;
use super::frame::Columns;
use super::numbering::{BYTES, NODES, Numbered};
use super::trees::TreeReader;
use super::{Result, kind, settings};
use crate::history::blocks::Item;
use crate::history::change::{Key, Patch, SnapshotChange, ranges};
use crate::history::rebuild::is_checkpoint_due;
use crate::history::runs::Run;
use crate::history::snapshot::Snapshot;
use crate::history::step::{Content, HistoryStep};
use crate::history::step_list::CHUNK_LEN;
use crate::history::{History, VersionId};
use crate::provenance::ParsedSource;

const MISFIT: &str = "a step does not fit the one before it";

pub(super) struct Reader<'r, 'a> {
    columns: &'r mut Columns<Input<'a>>,
    ids: &'r mut [Numbered; 2],
    trees: TreeReader,
    labels: AHashSet<Arc<str>>,
    /// These two are as in the [`Writer`](super::write::Writer).
    previous: Option<(VersionId, u64)>,
    cursors: [usize; 2],
}

impl<'r, 'a> Reader<'r, 'a> {
    pub(super) fn new(
        columns: &'r mut Columns<Input<'a>>,
        ids: &'r mut [Numbered; 2],
    ) -> Result<Self> {
        let (trees, labels) = (TreeReader::new(&mut columns.trees)?, AHashSet::new());
        Ok(Reader { columns, ids, trees, labels, previous: None, cursors: [0; 2] })
    }

    /// The next step, whose parents are in `history`.
    pub(super) fn step(&mut self, history: &History) -> Result<Option<HistoryStep>> {
        if self.columns.kinds.is_at_end() {
            return Ok(None);
        }
        let (kind, extras) = (self.columns.kinds.take(1)?[0], &mut self.columns.extras);
        let (gap, back) = match self.previous {
            _ if kind & kind::HAS_LINKS != 0 => (extras.long()?, extras.long()?),
            Some((_, gap)) => (gap, gap),
            None => return Err(extras.fault("the first step has no id")),
        };
        let id = VersionId(self.previous.map_or(0, |(id, _)| id.0).saturating_add(gap));
        let is_in_order = id.0 < VersionId::MOST && (gap > 0 || self.previous.is_none());
        extras.ensure(is_in_order, "the steps are out of order")?;
        self.previous = Some((id, gap));
        let parent = history.earlier(extras, id, back)?.map(|id| &history.steps[id]);

        let mut step = HistoryStep::new(id, parent.map(|parent| parent.id), Content::Checkpoint);
        step.label = match kind & kind::HAS_LABEL {
            0 => parent.and_then(|parent| parent.label.clone()),
            _ => extras.optional_string()?.map(|label| {
                let shared = self.labels.get(label).cloned().unwrap_or_else(|| label.into());
                self.labels.insert(shared.clone());
                shared
            }),
        };
        if kind & kind::HAS_RARE != 0 {
            let (rare, back) = (step.rare_mut(), extras.long()?);
            rare.second_parent = history.earlier(extras, id, back)?;
            (rare.is_unfinished, rare.data) =
                (extras.flag()?, extras.optional_bytes()?.map(Into::into));
        }
        if kind & kind::CONTENT == kind::TREE {
            step.content = self.trees.read(history, &step, self.columns, &mut self.ids[NODES])?;
            return Ok(Some(step));
        }
        step.reading = parent.and_then(|parent| parent.reading.clone());
        let size = parent.filter(|_| step.reading.is_some()).map(|parent| parent.size);
        if kind & kind::HAS_READING != 0 {
            step.reading = Some(Arc::new(settings::read_reading(extras, step.reading.as_deref())?));
        }
        extras.ensure(step.reading.is_some(), "a step has no syntax")?;

        match (kind & kind::CONTENT, size) {
            (kind::KEY, Some(mut size)) => {
                let key = self.key(&mut size).ok_or_else(|| self.columns.text.fault(MISFIT))?;
                (step.content, step.size) = (Content::Key(key), size);
            }
            (kind::CHANGE, Some(mut size)) => {
                (step.content, step.size) = (self.change(&mut size)?, size);
            }
            (kind::WHOLE, _) => step.set_snapshot(Arc::new(self.snapshot()?)),
            _ => return Err(extras.fault(MISFIT)),
        }
        Ok(Some(step))
    }

    /// Makes later steps that mention the first ids of each pair get the second.
    pub(super) fn identify(&mut self, pairs: [[Vec<Run>; 2]; 2]) {
        self.ids
            .iter_mut()
            .zip(pairs)
            .for_each(|(ids, [read, own])| ids.known_as.fill(&read, &own));
    }

    /// Adds to `history` the next steps, for as long as each just changes the one before. Nearly all
    /// do, and those need none of the lookups that [`Reader::step`] and [`History::attach`] make.
    pub(super) fn plain_steps(&mut self, history: &mut History) -> Result<()> {
        while let Some((id, gap @ 1..)) = self.previous
            && let [kind::KEY | kind::CHANGE, ..] = self.columns.kinds.rest()
            && id == history.newest
            && let Some(steps) = history.steps.last_chunk_with_room()
            && let Some(last) = steps.last().filter(|it| it.reading.is_some() && it.redo.is_none())
            && (VersionId::MOST - id.0) / gap > CHUNK_LEN as u64
        {
            let (mut id, mut size, mut since) = (id, last.size, last.since_checkpoint);
            let (label, reading, first) = (last.label.clone(), last.reading.clone(), steps.len());
            let kinds = self.columns.kinds.rest();
            for &kind in kinds.iter().take(CHUNK_LEN - first) {
                let content = match kind {
                    _ if is_checkpoint_due(since, size[0]) && steps.len() > first => break,
                    kind::KEY => self.key(&mut size).map(Content::Key),
                    kind::CHANGE => self.change(&mut size).ok(),
                    _ => break,
                };
                let Some(content) = content else { return Err(self.columns.text.fault(MISFIT)) };
                let (parent, at) = (id, steps.len() - 1);
                (id, since) = (VersionId(id.0 + gap), since + content.work());
                steps[at].redo = Some(id);
                steps.push(HistoryStep::new(id, Some(parent), content));
                let step = &mut steps[at + 1];
                (step.label, step.reading) = (label.clone(), reading.clone());
                (step.size, step.since_checkpoint) = (size, since);
                history.total_cost += step.cost() as u128;
            }
            let count = steps.len() - first;
            self.columns.kinds.take(count)?;
            history.steps.count_added(count);
            (history.newest, self.previous) = (id, Some((id, gap)));
            history.add_checkpoint_if_due(id, since, size[0]);
        }
        Ok(())
    }

    /// This and the next take the parent's `size`, and leave that of the step.
    #[inline(always)]
    fn key(&mut self, [len, _]: &mut [u32; 2]) -> Option<Key> {
        let (range, text) = self.text_patch()?;
        if range.end > *len as usize || text.len() >= ParsedSource::MAX_BYTES - *len as usize {
            return None;
        }
        *len = *len - range.len() as u32 + text.len() as u32;
        Key::new(range, text, self.ids[BYTES].fresh(text.len()).first)
    }

    fn change(&mut self, size: &mut [u32; 2]) -> Result<Content> {
        let (mut change, [len, nodes]) = (SnapshotChange::default(), *size);
        for _ in 0..self.columns.lengths.number()? {
            let (range, text) = self.text_patch().ok_or_else(|| self.columns.text.fault(MISFIT))?;
            change.text.push(Patch { range, items: text.into() });
        }
        if self.columns.ids.flag()? {
            for patch in &change.text {
                let items = self.ids[BYTES].read(&mut self.columns.ids)?;
                change.bytes.push(Patch { range: patch.range.clone(), items });
            }
        } else {
            change.bytes = self.id_patches(BYTES)?;
        }
        change.nodes = self.id_patches(NODES)?;
        let len =
            len_after(&change.text, len).filter(|&it| len_after(&change.bytes, len) == Some(it));
        let after = len.zip(len_after(&change.nodes, nodes));
        let after = after.filter(|_| change.ids_follow_text() || ids_cover_text(&change));
        *size = after.ok_or_else(|| self.columns.ids.fault(MISFIT))?.into();
        Ok(Content::of(change))
    }

    fn snapshot(&mut self) -> Result<Snapshot> {
        let text = self.columns.text.take(self.columns.lengths.number()?)?;
        let input = &mut self.columns.ids;
        let (bytes, nodes) = (self.ids[BYTES].read(input)?, self.ids[NODES].read(input)?);
        input.ensure(Run::width(&bytes) == text.len(), "some ids are missing")?;
        Ok(Snapshot::new(text, &bytes, &nodes))
    }

    #[inline(always)]
    fn text_patch(&mut self) -> Option<(Range<usize>, &'a [u8])> {
        let Columns { places, lengths, text, .. } = &mut *self.columns;
        let end = places.try_step(&mut self.cursors[BYTES])?;
        let start = end.checked_sub(lengths.try_number()?)?;
        let text = text.try_take(lengths.try_number()?)?;
        self.cursors[BYTES] = start.saturating_add(text.len());
        Some((start..end, text))
    }

    fn id_patches(&mut self, which: usize) -> Result<Vec<Patch<Run>>> {
        self.columns.ids.list(|input, _| {
            let start = input.step(&mut self.cursors[which])?;
            let range = start..start.saturating_add(input.number()?);
            Ok(Patch { range, items: self.ids[which].read(input)? })
        })
    }
}

/// The length of a sequence of `len` after `patches`, if they are in order and lie in it.
fn len_after<T: Item>(patches: &[Patch<T>], len: u32) -> Option<u32> {
    let ends = patches.iter().flat_map(|patch| [patch.range.start, patch.range.end]);
    ends.chain([len as usize]).is_sorted().then_some(())?;
    let after = patches.iter().fold(u64::from(len), |len, patch| {
        len - patch.range.len() as u64 + T::width(&patch.items) as u64
    });
    (after < ParsedSource::MAX_BYTES as u64).then_some(after as u32)
}

/// Whether the text is the same wherever the ids are, as a version that is spliced by them needs.
fn ids_cover_text(change: &SnapshotChange) -> bool {
    let mut text = ranges(&change.text).peekable();
    let covers = ranges(&change.bytes).all(|outer| {
        let mut ends = outer.each_ref().map(|range| range.start);
        let is_inside = |inner: &[Range<usize>; 2]| {
            (0..2).all(|at| outer[at].start <= inner[at].start && inner[at].end <= outer[at].end)
        };
        while let Some(inner) = text.next_if(is_inside) {
            ends = inner.map(|range| range.end);
        }
        outer[0].end - ends[0] == outer[1].end - ends[1]
    });
    covers && text.next().is_none()
}

impl History {
    /// The step whose id is `back` less than `id`, which must be there. `None` if `back` is 0.
    #[inline]
    pub(super) fn earlier(
        &self,
        input: &Input<'_>,
        id: VersionId,
        back: u64,
    ) -> Result<Option<VersionId>> {
        let earlier = id.0.checked_sub(back).map(VersionId).filter(|&id| self.contains(id));
        input.ensure(back == 0 || earlier.is_some(), "a step's parent is missing")?;
        Ok(earlier.filter(|_| back > 0))
    }

    pub(super) fn load_redo(
        &mut self,
        input: &Input<'_>,
        id: VersionId,
        redo: Option<VersionId>,
    ) -> Result<()> {
        let fits =
            redo.map_or(self.children(id).next().is_none(), |it| self.parent(it) == Some(id));
        input.ensure(fits && self.contains(id), "a step does not redo to one of its children")?;
        self.steps[id].redo = redo;
        Ok(())
    }
}
