//! Changes to a source text, the layer that each adds to a [`ParsedSource`], and how a byte is
//! traced through those layers.

use std::ops::Range;
use std::sync::OnceLock;

use super::layers::{Batch, Merge};
use super::{ByteId, IdRun, Identity, ParsedSource, Record, Shifts};

/// A change to a source: `text` in place of `range`.
#[derive(Clone, Debug)]
pub(crate) struct Splice {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
    /// The ids of those bytes of `text` that have one already, because they were moved from
    /// elsewhere in the source. In order, by their offsets in `text`.
    pub(crate) ids: Vec<IdRun>,
}

impl Splice {
    /// A splice whose text is all new.
    pub(crate) fn new(range: Range<usize>, text: impl Into<String>) -> Splice {
        Splice { range, text: text.into(), ids: Vec::new() }
    }

    /// Adds a change after `splices`, as part of the last one if the two touch.
    pub(crate) fn append(splices: &mut Vec<Splice>, range: Range<usize>, text: &str) {
        match splices.last_mut() {
            _ if range.is_empty() && text.is_empty() => {}
            Some(last) if last.range.end == range.start => {
                last.range.end = range.end;
                last.text.push_str(text);
            }
            _ => splices.push(Splice::new(range, text)),
        }
    }

    /// The length of a text of `len` bytes after `splices`.
    pub(crate) fn len_after(splices: &[Splice], len: usize) -> usize {
        splices.iter().fold(len, |len, splice| len + splice.text.len() - splice.range.len())
    }

    /// Ids for all of the text, which will lie at `start`: those it has, and new ones for the rest.
    fn push_ids(&self, start: usize, out: &mut Vec<IdRun>) {
        let mut done = 0;
        let end = IdRun::new(self.text.len()..self.text.len(), 0);
        for run in self.ids.iter().chain([&end]) {
            let new = start + done..start + run.range().start;
            out.push(IdRun::new(new.clone(), ByteId::reserve(new.len()).0));
            out.push(run.moved_to(new.end));
            done = run.range().end;
        }
    }
}

/// Where a node lies, and which node it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Placement {
    pub(crate) record: Record,
    pub(crate) identity: Identity,
}

impl Placement {
    pub(super) fn shifted(self, shifts: &Shifts) -> Placement {
        Placement { record: self.record.shifted(shifts), ..self }
    }
}

/// The effect of some splices. Its offsets are those of the text after them.
pub(super) struct SpliceLayer {
    pub(super) placements: Batch<Placement>,
    pub(super) shifts: Shifts,
    /// The ids of every byte that the splices put in, in order.
    inserted: Box<[IdRun]>,
    /// The same runs in the order of their ids. Built on first use.
    by_id: OnceLock<Box<[IdRun]>>,
}

impl SpliceLayer {
    pub(super) fn new(splices: &[Splice], shifts: Shifts, placements: Batch<Placement>) -> Self {
        let mut inserted = Vec::new();
        let (mut old_end, mut new_end) = (0, 0);
        for splice in splices {
            let start = new_end + (splice.range.start - old_end);
            splice.push_ids(start, &mut inserted);
            (old_end, new_end) = (splice.range.end, start + splice.text.len());
        }
        let inserted = IdRun::tidied(inserted).into();
        SpliceLayer { placements, shifts, inserted, by_id: OnceLock::new() }
    }

    /// Where these splices put the byte with `id`, if they did.
    fn offset_of(&self, id: u64) -> Option<usize> {
        let runs = self.by_id.get_or_init(|| {
            let mut runs = self.inserted.clone();
            runs.sort_unstable_by_key(|run| run.first);
            runs
        });
        runs[..runs.partition_point(|run| run.first <= id)].last()?.position_of(id)
    }
}

impl Merge for SpliceLayer {
    fn weight(&self) -> usize {
        self.placements.changes().len() + self.shifts.len() + self.inserted.len()
    }

    /// Two at a time, since a record is shifted through every layer above its own.
    fn merges_at(&self, _: bool) -> usize {
        self.weight().div_ceil(2)
    }

    fn then(&self, newer: &SpliceLayer, _: bool) -> SpliceLayer {
        let kept = newer.shifts.kept().flat_map(|(old, new)| {
            let runs = IdRun::within(&self.inserted, old.clone());
            runs.map(move |run| run.moved_to(new + (run.range().start - old.start)))
        });
        let inserted = IdRun::tidied(kept.chain(newer.inserted.iter().copied()).collect());
        SpliceLayer {
            placements: self.placements.then(&newer.placements, |old| old.shifted(&newer.shifts)),
            shifts: self.shifts.then(&newer.shifts),
            inserted: inserted.into(),
            by_id: OnceLock::new(),
        }
    }
}

impl ParsedSource {
    /// The id of the byte at `offset`; `None` at the end of the source or past it.
    pub(crate) fn byte_id(&self, offset: usize) -> Option<ByteId> {
        Some(ByteId(self.byte_ids(offset..offset + 1).first()?.first))
    }

    /// The ids of the bytes in `range`, by their distance from its start.
    pub(crate) fn byte_ids(&self, range: Range<usize>) -> Vec<IdRun> {
        let mut found = Vec::new();
        // What is not yet traced to the layer that put it in: its range under the layers passed so
        // far, and its distance from the start of `range`.
        let mut pending = vec![(range, 0)];
        let mut collect = |runs: &[IdRun], pending: &[(Range<usize>, usize)]| {
            for (range, distance) in pending {
                let relative =
                    |run: IdRun| run.moved_to(distance + run.range().start - range.start);
                found.extend(IdRun::within(runs, range.clone()).map(relative));
            }
        };
        for layer in self.layers.iter() {
            collect(&layer.inserted, &pending);
            let below = pending.into_iter().flat_map(|(range, distance)| {
                let kept = layer.shifts.kept_in_new(range.clone());
                kept.map(move |(old, new)| (old, distance + new - range.start))
            });
            pending = below.collect();
        }
        collect(self.original_byte_ids(), &pending);
        IdRun::tidied(found)
    }

    /// Where the byte with `id` is; `None` if this source does not have it.
    pub(crate) fn offset_of(&self, ByteId(id): ByteId) -> Option<usize> {
        let at_first = self.original_byte_ids().iter().find_map(|run| run.position_of(id));
        let layers: Vec<&SpliceLayer> = self.layers.iter().collect();
        layers.iter().rfold(at_first, |below, layer| {
            // A byte that was moved is removed in one place and put in at another.
            below.and_then(|offset| layer.shifts.follow(offset)).or_else(|| layer.offset_of(id))
        })
    }
}
