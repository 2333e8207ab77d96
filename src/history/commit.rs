//! Turning a version into a step: finding what it was made from, and what it changed there.

use std::sync::Arc;

use super::blocks::Item;
use super::change::{Patch, SnapshotChange};
use super::limits::tree_cost;
use super::reading::{Reading, written};
use super::runs::{Run, RunMap};
use super::snapshot::Snapshot;
use super::step::{Content, HistoryStep};
use super::{History, VersionId, lock};
use crate::html::Html;
use crate::provenance::{ParsedSource, Splice};
use crate::tree::Node;

/// Each version in a series of tree edits is written back with all the edits before it. Past this
/// many splices or bytes, the history goes on from the version with fresh spans, so that each commit
/// costs the same.
const MOST_UNWRITTEN_SPLICES: usize = 8;
const MOST_UNWRITTEN_BYTES: usize = 512;

impl History {
    /// Adds `version` after the one that it was made from, and makes it current. If that is not the
    /// current version, this starts a branch, and the steps in between stay on theirs.
    ///
    /// A version that was not made from any in the history, or that is in it already, goes after the
    /// current one. One that was made from a version which a limit has freed starts a branch with no
    /// parent.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let page = Html::parse("<p>Tea");
    /// let mut history = History::new(page.clone());
    /// let typed = history.commit(page.splice_source(6..6, "pot")?);
    /// let late = history.commit(page.splice_source(3..3, "Iced ")?);
    /// assert_eq!(history.parent(late), history.parent(typed));
    ///
    /// history.merge(typed)?;
    /// assert_eq!(history.current().to_source()?, "<p>Iced Teapot");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn commit(&mut self, version: Html) -> VersionId {
        self.add(self.made_from(&version), None, None, version)
    }

    /// [`History::commit`], with a label to show in an undo menu.
    pub fn commit_as(&mut self, label: impl AsRef<str>, version: Html) -> VersionId {
        self.add(self.made_from(&version), None, Some(label.as_ref()), version)
    }

    /// Like [`History::commit_as`], but a run of these calls with one label makes one step, which
    /// holds the last of their versions. Any other commit or move ends the run, as do
    /// [`History::end_run`] and [giving steps](History::steps_missing_from) to a copy.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse(""));
    /// for text in ["c", "ca", "cat"] {
    ///     history.commit_merging("typing", Html::parse(text));
    /// }
    /// assert_eq!(history.undo().unwrap().to_text(), "");
    /// assert_eq!(history.redo().unwrap().to_text(), "cat");
    /// ```
    pub fn commit_merging(&mut self, label: impl AsRef<str>, version: Html) -> VersionId {
        let (from, label) = (self.made_from(&version), Some(label.as_ref()));
        let step = &self.steps[self.current];
        let goes_on = self.is_in_run && step.label.as_deref() == label;
        if goes_on && (from == Some(step.id) || (from == step.parent && from.is_some())) {
            self.put(step.id, step.parent, label, version);
            self.keep_limits();
        } else {
            self.add(from, None, label, version);
        }
        self.is_in_run = true;
        self.current
    }

    /// Makes the next [`History::commit_merging`] start a step, as after a pause in typing.
    pub fn end_run(&mut self) {
        self.is_in_run = false;
    }

    pub(super) fn add(
        &mut self,
        parent: Option<VersionId>,
        second_parent: Option<VersionId>,
        label: Option<&str>,
        version: Html,
    ) -> VersionId {
        let id = self.newest.next(self.tag);
        self.put(id, parent, label, version);
        if second_parent.is_some() {
            self.steps[id].rare_mut().second_parent = second_parent;
        }
        (self.current, self.is_in_run) = (id, false);
        self.keep_limits();
        id
    }

    /// Makes `version` the step `id`, which is new or has no children.
    pub(super) fn put(
        &mut self,
        id: VersionId,
        parent: Option<VersionId>,
        label: Option<&str>,
        mut version: Html,
    ) {
        let mut step = HistoryStep::new(id, parent, Content::Checkpoint);
        let before = parent.map(|parent| &self.steps[parent]);
        let same_label =
            before.and_then(|step| step.label.clone()).filter(|it| Some(&**it) == label);
        (step.label, step.serial) =
            (same_label.or_else(|| label.map(Arc::from)), version.descent().serial);

        let provenance = written(&version);
        let mut unshared = 0;
        if let Some(parsed) = provenance.as_ref().and_then(|own| own.parsed()) {
            let inherited = before.and_then(|step| step.reading.clone());
            let same = inherited.filter(|reading| reading.fits(&version, parsed));
            step.reading = same.or_else(|| Some(Arc::new(Reading::of(&version, parsed))));
            step.size = [parsed.source().len(), parsed.root().expanded_nodes()].map(|it| it as u32);

            let is_edited = !version.provenance().is_as_parsed();
            let change = parent.and_then(|parent| self.change_from(parent, parsed, is_edited));
            unshared =
                change.as_ref().map_or(parsed.source().len(), |it| Run::width(&it.new_ids()));
            match change {
                Some(change) => step.content = Content::of(change),
                None => step.set_snapshot(Arc::new(Snapshot::of(parsed))),
            }
            let follows_edit = || {
                let whole = before.and_then(|step| step.whole.get());
                whole.is_some_and(|whole| !whole.provenance().is_as_parsed())
            };
            if is_edited
                && follows_edit()
                && version.refreshed().is_ok_and(|own| are_many(&own.splices))
                && let Ok(fresh) = version.refresh_spans()
                && Node::ptr_eq(fresh.document(), version.document())
            {
                version = fresh.with_descent(version.descent().clone());
            }
        } else {
            let cost = tree_cost(parent.and_then(|parent| self.get(parent)), &version);
            step.content = Content::Tree(Arc::new(version.clone()), cost);
        }
        self.attach(step);
        self.keep_whole(id, version, unshared);
    }

    /// Adds a step whose parent is there, in place of any with its id, which has no children.
    pub(super) fn attach(&mut self, mut step: HistoryStep) {
        let id = step.id;
        let old = self.steps.get(id).is_some().then(|| self.detach(id)).flatten();
        if let Some(data) =
            old.as_ref().and_then(HistoryStep::data).filter(|_| step.data().is_none())
        {
            step.rare_mut().data = Some(data.into());
        }
        let mut is_fork = false;
        if let Some(parent) = step.parent {
            self.is_in_run &= parent != self.current;
            let parent = &mut self.steps[parent];
            is_fork = parent.redo.is_some();
            parent.add_child(id);
            if step.reading.is_some() && step.checkpoint().is_none() {
                step.since_checkpoint = parent.since_checkpoint + step.content.work();
            }
        }
        self.may_have_abandoned |= is_fork || (step.parent.is_none() && self.steps.len() > 0);
        self.note_added(id, old.is_some());
        step.parent.filter(|_| is_fork).into_iter().for_each(|fork| self.note_touched(fork));
        if old.is_some_and(|old| !keeps_text(&old, &step)) {
            self.forget_save();
        }
        self.total_cost += step.cost() as u128;
        self.newest = self.newest.max(id);
        let (since, len) = (step.since_checkpoint, step.size[0]);
        self.steps.insert(step);
        self.add_checkpoint_if_due(id, since, len);
    }

    /// Takes a step out of the list, and from among its parent's children.
    pub(super) fn detach(&mut self, id: VersionId) -> Option<HistoryStep> {
        let step = self.steps.remove(id)?;
        self.total_cost -= step.cost() as u128;
        self.newest_gone = self.newest_gone.max(step.serial);
        if let Some(parent) = step.parent {
            self.steps[parent].remove_child(id);
        }
        Some(step)
    }

    /// What leads from the step `id` to `new`; `None` if that step is a tree.
    fn change_from(
        &self,
        id: VersionId,
        new: &ParsedSource,
        is_edited: bool,
    ) -> Option<SnapshotChange> {
        let step = Some(&self.steps[id]).filter(|step| step.reading.is_some())?;
        let provenance = written(self.get(id)?)?;
        let old = provenance.parsed()?;
        let mut change = SnapshotChange::between(old, new, is_edited);
        // The step may have been saved under a parser that made other nodes of its text.
        let count = step.size[1] as usize;
        if old.root().expanded_nodes() != count {
            change.nodes = vec![Patch { range: 0..count, items: Run::list(new.identities()) }];
        }
        Some(change)
    }

    /// The step that `version` is to follow. `None` if that has been freed.
    fn made_from(&self, version: &Html) -> Option<VersionId> {
        let (descent, current) = (version.descent(), &self.steps[self.current]);
        let find = |serial: u64| match serial {
            0 => None,
            _ if serial == current.serial => Some(current),
            _ => self.steps.iter().rfind(|step| step.serial == serial),
        };
        let is_restored = descent.kept.get().is_some() && find(descent.serial).is_some();
        if is_restored || (descent.is_next && descent.committed[0] == current.serial) {
            return Some(current.id);
        }
        // An ancestor may have been committed since `version` was made, and is then recent.
        let recent = lock(&self.recent).clone();
        let recent = recent.iter().filter_map(|&(id, _)| self.steps.get(id)).chain([current]);
        let ancestors = recent.filter(|step| {
            let whole = step.tree().or(step.whole.get().map(|whole| &**whole));
            whole.is_some_and(|whole| descent.comes_from(whole.descent()))
        });
        let late = ancestors.max_by_key(|step| step.serial);
        let found = late.filter(|step| step.serial > descent.committed[0]);
        // A version from the middle of a run is no longer there, but the step before the run is.
        let found = found.or_else(|| descent.committed.into_iter().find_map(find));
        let was_here = descent.family == self.family && descent.committed[0] <= self.newest_gone;
        let is_put_back = descent.kept.get().is_some();
        found.or((!was_here || is_put_back).then_some(current)).map(|step| step.id)
    }
}

fn are_many(splices: &[Splice]) -> bool {
    let bytes = || splices.iter().map(|it| it.range.len() + it.text.len()).sum::<usize>();
    splices.len() > MOST_UNWRITTEN_SPLICES || bytes() > MOST_UNWRITTEN_BYTES
}

/// Whether `new`, which takes the place of `old`, has all the text that `old` added.
fn keeps_text(old: &HistoryStep, new: &HistoryStep) -> bool {
    old.change().zip(new.change()).is_some_and(|(old, new)| {
        let had = old.new_ids();
        RunMap::of_positions(&new.new_ids()).count(&had) == Run::width(&had)
    })
}
