//! Which step wrote each stretch of a version.

use std::collections::BTreeSet;

use super::blocks::Blocks;
use super::change::{apply, ranges};
use super::reading::written;
use super::runs::{Run, RunMap};
use super::step::{Content, Step};
use super::{History, VersionId};
use crate::provenance::{Source, Span};

impl History {
    /// The [source](crate::Html::to_source) of the version `id` in stretches, each with the step
    /// that wrote it. Text keeps its step when it is moved, merged in or restored. What freed steps
    /// wrote belongs to the oldest that is left. `None` if there is no such version.
    ///
    /// It takes time in proportion to the number of steps.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse("<p>Tea</p>"));
    /// let first = history.current_id();
    /// let pot = history.commit(history.current().splice_source(6..6, "pot")?);
    ///
    /// let blame = history.blame(pot).unwrap().into_iter().map(|(span, step)| (span.bytes(), step));
    /// assert_eq!(blame.collect::<Vec<_>>(), [(0..6, first), (6..9, pot), (9..13, first)]);
    /// # Ok::<(), coppice_html::edit::SpliceError>(())
    /// ```
    pub fn blame(&self, id: VersionId) -> Option<Vec<(Span, VersionId)>> {
        let version = self.get(id)?;
        let Some(provenance) = written(version) else {
            let source = Source::new(version.to_source_lossy().into());
            return Some(Vec::from_iter(
                (source.len() > 0).then(|| (source.span(0..source.len()), id)),
            ));
        };
        let writers = self.writers(id);
        let mut stretches: Vec<(usize, VersionId)> = Vec::new();
        let mut end = 0;
        for (run, number) in
            self.first_ids(id)?.to_vec().into_iter().flat_map(|run| writers.numbers.parts(run))
        {
            // The ids of one run may have been written by several steps in a row.
            let (start, number) = (end, number?);
            end += run.len;
            let first = writers.ends.partition_point(|&(end, _)| end <= number);
            for &(last, step) in &writers.ends[first..] {
                let stop = start + (last - number).min(run.len as u64) as usize;
                stretches.pop_if(|(_, before)| *before == step);
                stretches.push((stop, step));
                if stop == end {
                    break;
                }
            }
        }
        let (source, mut start) = (provenance.parsed()?.source(), 0);
        let span = |(end, step)| (source.span(std::mem::replace(&mut start, end)..end), step);
        Some(stretches.into_iter().map(span).collect())
    }

    /// The step that brought each id, among those that the version `id` descends from.
    fn writers(&self, id: VersionId) -> Writers {
        let (mut pending, mut ancestors) = (BTreeSet::from([id]), Vec::new());
        while let Some(id) = pending.pop_last() {
            pending.extend(self.parent(id).into_iter().chain(self.second_parent(id)));
            ancestors.push(&self.steps[id]);
        }
        let mut writers = Writers::default();
        for step in ancestors.into_iter().rev() {
            let runs = match (&step.content, step.checkpoint()) {
                (Content::Key(key), _) => key.ids().as_slice().into(),
                (Content::Change(change), _) => change.new_ids(),
                (_, checkpoint) => checkpoint.map_or(Vec::new(), |whole| whole.bytes.to_vec()),
            };
            runs.into_iter().for_each(|run| writers.claim(run, step.id));
        }
        writers
    }

    /// For each byte of a version, the id that it had when it came. A step that parses the page
    /// afresh gives all bytes new ids, and has written only those that differ.
    pub(super) fn first_ids(&self, id: VersionId) -> Option<Blocks<Run>> {
        let line: Vec<&Step> = self.steps.line(id).collect();
        let start = line.iter().position(|step| matches!(step.content, Content::Checkpoint))?;
        let mut ids = line[start].checkpoint()?.bytes.clone();
        let mut first = ids.clone();
        for step in line[..start].iter().rev() {
            let change = step.change()?;
            apply(&change.bytes, &mut ids);
            for [old, new] in ranges(&change.text) {
                first.replace(new.start..new.start + old.len(), &ids.slice(new));
            }
        }
        Some(first)
    }
}

/// Ids, numbered in the order that they were written.
#[derive(Default)]
struct Writers {
    numbers: RunMap,
    /// Where the numbers of each step end.
    ends: Vec<(u64, VersionId)>,
}

impl Writers {
    fn claim(&mut self, run: Run, step: VersionId) {
        let parts: Vec<_> = self.numbers.parts(run).filter(|(_, known)| known.is_none()).collect();
        for (part, _) in parts {
            let count = self.ends.last().map_or(0, |&(end, _)| end);
            self.numbers.insert(part.first, part.len as u64, count);
            self.ends.push((count + part.len as u64, step));
        }
    }
}
