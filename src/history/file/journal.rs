//! Saving only what has happened since the last save.
//!
//! A file is a series of writes. The first holds a whole history, and each later one holds the steps
//! that were added, changed or freed since, with the new position.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use super::bytes::Input;
use super::frame::{Columns, Frame};
use super::numbering::{Numbered, Numbering};
use super::read::Reader;
use super::write::Writer;
use super::{MAGIC, Result, header};
use crate::history::{History, VersionId};

/// A file is written afresh once it has grown by its first write's length, and at least this much.
const LEAST_GROWTH: usize = 16 << 10;

/// What to do to a saved history to bring it up to date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileWrite {
    /// Add these bytes at its end. There are none if nothing has changed.
    Append(Vec<u8>),
    /// Put these bytes in place of all of it.
    Replace(Vec<u8>),
}

/// The current and the newest id, the two limits, and whether a run of typing is open.
type Position = (VersionId, VersionId, Option<usize>, Option<usize>, bool);

/// What a saved history holds, and what it lacks.
#[derive(Default)]
pub(in crate::history) struct Journal {
    pub(super) len: usize,
    pub(super) checksum: u64,
    /// Whether the last write went to a file, so that other storage lacks it.
    pub(super) is_of_file: bool,
    first_len: usize,
    ids: [Numbering; 2],
    position: Option<Position>,
    /// The steps to write, each with whether the file has an earlier form of it.
    added: BTreeMap<VersionId, bool>,
    /// The steps whose data or child to redo may not be as the file has them.
    touched: BTreeSet<VersionId>,
    freed: Vec<VersionId>,
}

impl History {
    /// Notes a step that is new or `is_replaced`.
    pub(in crate::history) fn note_added(&mut self, id: VersionId, is_replaced: bool) {
        // A write frees steps after it adds them, so it cannot bring back one that it frees.
        let is_old = id <= self.newest && !is_replaced;
        self.journal().take_if(|journal| is_old && journal.freed.contains(&id));
        if let Some(journal) = self.journal() {
            journal.added.entry(id).or_insert(is_replaced);
        }
    }

    pub(in crate::history) fn note_touched(&mut self, id: VersionId) {
        if let Some(journal) = self.journal() {
            journal.touched.insert(id);
        }
    }

    pub(in crate::history) fn note_freed(&mut self, id: VersionId) {
        if let Some(journal) = self.journal() {
            journal.freed.extend(journal.added.remove(&id).unwrap_or(true).then_some(id));
            journal.touched.remove(&id);
        }
    }

    /// Makes the next save write everything. That is how text which the history has dropped leaves
    /// the file, and it is the way to go on if the bytes of [`History::next_write`] were not stored.
    pub fn forget_save(&mut self) {
        *self.journal() = None;
    }

    pub(super) fn journal(&mut self) -> &mut Option<Box<Journal>> {
        self.journal.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// The write that follows those of `journal`, which then counts it as made.
    pub(super) fn write_after(&self, journal: &mut Option<Box<Journal>>) -> Result<FileWrite> {
        let is_short = |own: &Journal| own.len - own.first_len < own.first_len.max(LEAST_GROWTH);
        let (mut own, mut bytes) = match journal.take() {
            Some(own) if is_short(&own) => (own, Vec::new()),
            _ => (Box::default(), header(MAGIC)),
        };
        let is_first = own.len == 0;
        let position = Some(self.position());
        let is_changed = !own.added.is_empty() || !own.touched.is_empty() || !own.freed.is_empty();
        if is_changed || own.position != position {
            self.write_frame(&mut own, &mut bytes)?;
        }
        (own.len, own.position) = (own.len + bytes.len(), position);
        own.first_len = if is_first { own.len } else { own.first_len };
        *journal = Some(own);
        Ok(if is_first { FileWrite::Replace(bytes) } else { FileWrite::Append(bytes) })
    }

    fn position(&self) -> Position {
        (self.current, self.newest, self.limit(), self.byte_limit, self.is_in_run)
    }

    fn write_frame(&self, journal: &mut Journal, out: &mut Vec<u8>) -> Result<()> {
        let (added, mut touched) =
            (std::mem::take(&mut journal.added), std::mem::take(&mut journal.touched));
        let mut writer = Writer::new(self, &mut journal.ids);
        if journal.len == 0 {
            self.steps.iter().try_for_each(|step| writer.step(step, |_| true))?;
            let turns =
                self.steps.iter().filter(|step| step.redo.as_ref() != step.children().last());
            touched.extend(turns.map(|step| step.id));
        } else {
            added.keys().try_for_each(|&id| writer.step(&self.steps[id], |_| true))?;
            // A new step is written with its data.
            touched.retain(|id| !added.contains_key(id) || self.steps[*id].children().len() > 1);
        }

        let head = &mut writer.columns.head;
        head.number(journal.freed.len());
        journal.freed.drain(..).for_each(|id| head.long(id.0));
        head.number(touched.len());
        for step in touched.into_iter().map(|id| &self.steps[id]) {
            head.long(step.id.0);
            head.long(step.redo.map_or(0, |redo| redo.0 - step.id.0));
            head.optional_bytes(step.data());
        }
        head.long(self.current.0);
        head.long(self.newest.0 - self.current.0);
        head.number(self.limit().unwrap_or(0));
        head.flag(self.byte_limit.is_some());
        self.byte_limit.into_iter().for_each(|limit| head.number(limit));
        head.flag(self.is_in_run);
        journal.checksum = writer.finish().frame(journal.checksum, out);
        Ok(())
    }

    /// Reads the writes of a file into this history, which is empty. The first begins at `start`.
    pub(super) fn read_writes(&mut self, bytes: &[u8], start: usize) -> Result<()> {
        let mut journal = Journal { len: start, ..Journal::default() };
        let mut ids = Numbered::for_each_kind();
        while journal.len < bytes.len() || journal.first_len == 0 {
            let frame = match Frame::at(bytes, journal.len, journal.checksum) {
                Ok(frame) => frame,
                Err((_, true)) if journal.first_len > 0 => break,
                Err((error, _)) => return Err(error),
            };
            frame.read(|columns| self.read_frame(columns, &mut ids))?;
            (journal.len, journal.checksum) = (frame.end, frame.checksum);
            journal.first_len = if journal.first_len == 0 { frame.end } else { journal.first_len };
        }
        journal.position = Some(self.position());
        if self.is_in_run {
            self.steps[self.current].rare_mut().is_unfinished = true;
            journal.added.insert(self.current, true);
            journal.touched.extend(self.parent(self.current));
        }
        let is_sound = self.jump(self.current).is_some();
        Input::new(bytes, start, 0).ensure(is_sound, "the current version cannot be parsed")?;
        self.lost_bytes = bytes.len() - journal.len;
        journal.ids = ids.map(Numbered::into_numbering);
        *self.journal() = (self.lost_bytes == 0).then(|| Box::new(journal));
        Ok(())
    }

    fn read_frame(
        &mut self,
        columns: &mut Columns<Input<'_>>,
        ids: &mut [Numbered; 2],
    ) -> Result<()> {
        let fault = columns.head.fault("a step that has children is replaced");
        let mut reader = Reader::new(columns, ids)?;
        while let Some(step) = reader.step(self)? {
            if self.children(step.id).next().is_some() {
                return Err(fault);
            }
            self.attach(step);
            reader.plain_steps(self)?;
        }

        let head = &mut columns.head;
        for _ in 0..head.number()? {
            self.free(VersionId(head.long()?));
        }
        for _ in 0..head.number()? {
            let (id, on) = (VersionId(head.long()?), head.long()?);
            self.load_redo(head, id, (on > 0).then(|| VersionId(id.0.saturating_add(on))))?;
            if let Some(data) = head.optional_bytes()? {
                self.update(id, |step| step.rare_mut().data = Some(data.into()));
            }
        }
        self.current = VersionId(head.long()?);
        head.ensure(self.contains(self.current), "the current step is missing")?;
        let newest = self.current.0.saturating_add(head.long()?);
        head.ensure((self.newest.0..VersionId::MOST).contains(&newest), "the next id is in use")?;
        (self.newest, self.limit) = (VersionId(newest), NonZeroUsize::new(head.number()?));
        self.byte_limit = head.flag()?.then(|| head.number()).transpose()?;
        self.is_in_run = head.flag()?;
        head.ensure(!self.is_in_run || !self.can_redo(), "a run of typing has a step after it")
    }
}
