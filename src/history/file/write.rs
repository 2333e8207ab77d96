//! Writing steps into columns. `read.rs` is the other direction.

use super::bytes::Output;
use super::frame::Columns;
use super::numbering::{BYTES, NODES, Numbering};
use super::trees::TreeWriter;
use super::{Result, kind, settings};
use crate::history::change::{Patch, SnapshotChange};
use crate::history::runs::Run;
use crate::history::step::{Content, HistoryStep};
use crate::history::{History, VersionId};

pub(super) struct Writer<'a> {
    history: &'a History,
    pub(super) columns: Columns<Output>,
    ids: &'a mut [Numbering; 2],
    trees: TreeWriter<'a>,
    /// The id of the step before, and how far that was from the one before it.
    pub(super) previous: Option<(VersionId, u64)>,
    /// Where the last patch of text ended in its new text, and the last one of nodes began.
    cursors: [usize; 2],
}

impl<'a> Writer<'a> {
    pub(super) fn new(history: &'a History, ids: &'a mut [Numbering; 2]) -> Writer<'a> {
        let (columns, trees) = Default::default();
        Writer { history, columns, ids, trees, previous: None, cursors: [0; 2] }
    }

    /// Writes a step with a greater id than the last. It may mention only those that the reader `has`.
    pub(super) fn step(
        &mut self,
        step: &'a HistoryStep,
        has: impl Fn(VersionId) -> bool,
    ) -> Result<()> {
        let parent = step.parent.filter(|&id| has(id)).map(|id| &self.history.steps[id]);
        let (extras, mut kind) = (&mut self.columns.extras, 0);
        let back = |id: Option<VersionId>| id.map_or(0, |id| step.id.0 - id.0);
        let mut marks = |mark: u8, holds: bool| {
            kind |= if holds { mark } else { 0 };
            holds
        };

        let gap = step.id.0 - self.previous.map_or(0, |(id, _)| id.0);
        let follows = parent.is_some_and(|parent| self.previous == Some((parent.id, gap)));
        if marks(kind::HAS_LINKS, !follows) {
            extras.long(gap);
            extras.long(back(parent.map(|parent| parent.id)));
        }
        self.previous = Some((step.id, gap));
        if marks(kind::HAS_LABEL, step.label.as_ref() != parent.and_then(|it| it.label.as_ref())) {
            extras.optional_string(step.label.as_deref());
        }
        let second_parent = self.history.second_parent(step.id).filter(|&id| has(id));
        let is_rare = second_parent.is_some() || step.data().is_some() || step.is_unfinished();
        if marks(kind::HAS_RARE, is_rare) {
            extras.long(back(second_parent));
            extras.flag(step.is_unfinished());
            extras.optional_bytes(step.data());
        }
        if let Some(reading) = &step.reading {
            let is_inherited = parent.and_then(|it| it.reading.as_ref()).is_some_and(|other| {
                other.parses_as(reading)
                    && other.blank.assumptions() == reading.blank.assumptions()
                    && (other.blank.hands_on_as(&reading.blank)
                        || settings::storage_of(&other.blank)
                            == settings::storage_of(&reading.blank))
            });
            if marks(kind::HAS_READING, !is_inherited) {
                settings::write_reading(extras, reading);
            }
        }

        kind |= match (&step.content, parent) {
            (Content::Tree(..), _) => {
                let source = self.history.source_step(step).filter(|&id| has(id));
                let (columns, ids) = (&mut self.columns, &mut self.ids[NODES]);
                self.trees.write(self.history, step, source, columns, ids)?;
                kind::TREE
            }
            (Content::Key(key), Some(_))
                if key.ids().is_none_or(|it| self.ids[BYTES].is_new(it)) =>
            {
                self.ids[BYTES].assume(key.ids().as_slice());
                self.text_patch(&key.range(), key.text());
                kind::KEY
            }
            (Content::Key(_) | Content::Change(_), Some(_)) => {
                step.change().iter().for_each(|change| self.change(change));
                kind::CHANGE
            }
            _ => {
                if let Some(snapshot) = self.history.snapshot(step.id) {
                    self.columns.lengths.number(snapshot.text.len());
                    self.columns.text.0.extend(snapshot.text.to_vec());
                    self.ids[BYTES].write(&mut self.columns.ids, &snapshot.bytes.to_vec());
                    self.ids[NODES].write(&mut self.columns.ids, &snapshot.nodes.to_vec());
                }
                kind::WHOLE
            }
        };
        self.columns.kinds.0.push(kind);
        Ok(())
    }

    pub(super) fn finish(mut self) -> Columns<Output> {
        self.trees.finish(&mut self.columns.trees);
        self.columns
    }

    fn change(&mut self, change: &SnapshotChange) {
        self.columns.lengths.number(change.text.len());
        change.text.iter().for_each(|patch| self.text_patch(&patch.range, &patch.items));
        self.columns.ids.flag(change.ids_follow_text());
        if change.ids_follow_text() {
            let (ids, out) = (&mut self.ids[BYTES], &mut self.columns.ids);
            change.bytes.iter().for_each(|patch| ids.write(out, &patch.items));
        } else {
            self.id_patches(BYTES, &change.bytes);
        }
        self.id_patches(NODES, &change.nodes);
    }

    /// A patch is placed by its end, which is at the cursor for both typing and backspace.
    fn text_patch(&mut self, range: &std::ops::Range<usize>, text: &[u8]) {
        self.columns.places.step(&mut self.cursors[BYTES], range.end);
        self.cursors[BYTES] = range.start + text.len();
        [range.len(), text.len()].into_iter().for_each(|len| self.columns.lengths.number(len));
        self.columns.text.0.extend_from_slice(text);
    }

    fn id_patches(&mut self, which: usize, patches: &[Patch<Run>]) {
        let out = &mut self.columns.ids;
        out.number(patches.len());
        for patch in patches {
            out.step(&mut self.cursors[which], patch.range.start);
            out.number(patch.range.len());
            self.ids[which].write(out, &patch.items);
        }
    }
}
