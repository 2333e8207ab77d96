//! Keys that follow each other at one caret, gathered so that a replay patches a snapshot once.

use std::ops::Range;

use super::change::Key;
use super::runs::Run;
use super::snapshot::Snapshot;

/// A patch that has yet to be made.
#[derive(Default)]
pub(super) struct Typing {
    range: Range<usize>,
    text: Vec<u8>,
    ids: Vec<Run>,
}

impl Typing {
    /// Adds a key, which is placed in `snapshot` as it will be after this patch.
    #[inline(always)]
    pub(super) fn add(&mut self, key: &Key, snapshot: &mut Snapshot) {
        let range = key.range();
        if range.end != self.range.start + self.text.len() {
            self.flush(snapshot);
            self.range = range;
        } else if !range.is_empty() {
            self.delete_back(range.len());
        }
        // A key is nearly always one byte, which is not worth a call to copy.
        key.text().iter().for_each(|&byte| self.text.push(byte));
        key.ids().into_iter().for_each(|run| run.push_onto(&mut self.ids));
    }

    fn delete_back(&mut self, len: usize) {
        let mut own = len.min(self.text.len());
        self.range.start -= len - own;
        self.text.truncate(self.text.len() - own);
        while let Some(last) = self.ids.last_mut().filter(|_| own > 0) {
            let cut = own.min(last.len);
            (last.len, own) = (last.len - cut, own - cut);
            self.ids.pop_if(|last| last.len == 0);
        }
    }

    pub(super) fn flush(&mut self, snapshot: &mut Snapshot) {
        let range = std::mem::take(&mut self.range);
        if !range.is_empty() || !self.text.is_empty() {
            snapshot.text.replace(range.clone(), &self.text);
            snapshot.bytes.replace(range, &self.ids);
            self.text.clear();
            self.ids.clear();
        }
    }
}
