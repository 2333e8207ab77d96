//! Freeing versions to keep a history within its limits, and the estimate of what each one costs.

use std::num::NonZeroUsize;
use std::sync::Arc;

use ahash::AHashSet;

use super::step::{Content, HistoryStep};
use super::{History, VersionId};
use crate::html::Html;
use crate::tree::occurrence_changes;

/// What a version that is kept as a tree costs besides its nodes, in bytes: for the handle, and in
/// the side tables for each node that came or went.
const HANDLE_BYTES: usize = 512;
const TABLE_BYTES: usize = 96;

impl History {
    /// The most versions that are kept.
    pub fn limit(&self) -> Option<usize> {
        self.limit.map(NonZeroUsize::get)
    }

    /// Keeps at most `limit` versions, now and after each commit, by freeing the oldest. The
    /// current one is always kept, so a limit of 0 means 1. `None` lifts the limit.
    pub fn set_limit(&mut self, limit: impl Into<Option<usize>>) {
        self.limit = limit.into().and_then(|limit| NonZeroUsize::new(limit.max(1)));
        self.keep_limits();
    }

    /// The most that the [costs](History::cost) of all steps may add up to.
    pub fn byte_limit(&self) -> Option<usize> {
        self.byte_limit
    }

    /// Keeps the [costs](History::cost) of all steps within `limit`, now and after each commit. That
    /// is about the memory which the steps hold. The recent versions that stay whole may take as much
    /// again. `None` lifts the limit.
    ///
    /// Abandoned branches go first: those that undo and redo cannot reach. Then the oldest steps to
    /// undo go, and then the farthest to redo. The current version is always kept.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse("<p>a"));
    /// let abandoned = history.commit(history.current().splice_source(4..4, "b".repeat(9000))?);
    /// history.undo();
    /// history.commit(history.current().splice_source(4..4, "c")?);
    ///
    /// history.set_byte_limit(8000);
    /// assert!(!history.contains(abandoned) && history.can_undo());
    /// # Ok::<(), coppice_html::edit::SpliceError>(())
    /// ```
    pub fn set_byte_limit(&mut self, limit: impl Into<Option<usize>>) {
        self.byte_limit = limit.into();
        self.keep_limits();
    }

    /// An estimate of the memory that the step `id` takes, with its label and data, in bytes. A
    /// version with no parent costs only those two. See also [`History::saved_cost`].
    pub fn cost(&self, id: VersionId) -> Option<usize> {
        self.steps.get(id).map(HistoryStep::cost)
    }

    /// Changes a step in a way that may change its cost.
    pub(super) fn update(&mut self, id: VersionId, change: impl FnOnce(&mut HistoryStep)) {
        let step = &mut self.steps[id];
        self.total_cost -= step.cost() as u128;
        change(step);
        self.total_cost += step.cost() as u128;
    }

    pub(super) fn keep_limits(&mut self) {
        while self.version_count() > self.limit().unwrap_or(usize::MAX) {
            let Some(oldest) = self.ids().find(|&id| id != self.current) else { break };
            self.free(oldest);
        }
        if self.is_too_costly() && self.may_have_abandoned {
            self.free_abandoned();
        }
        while self.is_too_costly() {
            // All that is left is one line, along which ids rise.
            let ends = [self.ids().next(), self.ids().next_back()];
            let Some(end) = ends.into_iter().flatten().find(|&end| end != self.current) else {
                break;
            };
            self.free(end);
        }
        self.forget_old_versions();
    }

    fn is_too_costly(&self) -> bool {
        self.byte_limit.is_some_and(|limit| self.total_cost > limit as u128)
    }

    /// Frees whole branches that undo and redo cannot reach, oldest first, while there is need.
    fn free_abandoned(&mut self) {
        let undos = self.steps.line(self.current).map(|step| step.id);
        let redos = std::iter::successors(Some(self.current), |&id| self.steps[id].redo);
        let line: AHashSet<VersionId> = undos.chain(redos).collect();
        let abandoned: Vec<VersionId> = self.ids().filter(|id| !line.contains(id)).collect();
        for first in abandoned {
            if !self.is_too_costly() {
                return;
            }
            let mut branch = Vec::from_iter(self.contains(first).then_some(first));
            for at in 0.. {
                let Some(&id) = branch.get(at) else { break };
                branch.extend(self.children(id));
            }
            branch.into_iter().rev().for_each(|id| self.free(id));
        }
        self.may_have_abandoned = false;
    }

    /// Removes a step other than the current one. Its children are left with no parent, and so each
    /// gets a snapshot in place of its change.
    pub(super) fn free(&mut self, id: VersionId) {
        let Some(step) = self.steps.get(id) else { return };
        let (children, parent) = (step.children().to_vec(), step.parent);
        let adds_none =
            step.change().is_some_and(|it| it.text.iter().all(|it| it.items.is_empty()));
        let removes_none = |&child: &VersionId| {
            self.steps[child]
                .change()
                .is_some_and(|it| it.text.iter().all(|it| it.range.is_empty()))
        };
        let keeps_text = adds_none || children.iter().any(removes_none);
        let mut snapshot = children.first().and_then(|_| self.snapshot(id));
        self.detach(id);
        self.note_freed(id);
        parent.into_iter().for_each(|parent| self.note_touched(parent));
        if !keeps_text {
            self.forget_save();
        }
        self.may_have_abandoned |= parent.is_some() && !children.is_empty();
        for (at, &child) in children.iter().enumerate() {
            // The last child takes the snapshot itself, which is then patched without a copy.
            let snapshot =
                if at + 1 == children.len() { snapshot.take() } else { snapshot.clone() };
            self.update(child, |step| {
                step.parent = None;
                if let (Some(mut snapshot), Content::Key(_) | Content::Change(_)) =
                    (snapshot, &step.content)
                {
                    step.content.apply(Arc::make_mut(&mut snapshot));
                    step.set_snapshot(snapshot);
                }
            });
        }
    }
}

impl HistoryStep {
    #[inline(always)]
    pub(super) fn cost(&self) -> usize {
        let content = match &self.content {
            Content::Key(_) => 0,
            Content::Change(change) => change.heap_bytes(),
            Content::Checkpoint => self.size[0] as usize,
            Content::Tree(_, cost) => *cost,
        };
        let extras = self.label.as_deref().map_or(0, str::len) + self.data().map_or(0, <[u8]>::len);
        self.parent
            .map_or(0, |_| content.saturating_add(size_of::<HistoryStep>()))
            .saturating_add(extras)
    }
}

/// The bytes that the tree of `new` has and that of `old` lacks.
pub(super) fn tree_cost(old: Option<&Html>, new: &Html) -> usize {
    let changes = occurrence_changes(old.map(Html::document), Some(new.document()));
    let added = changes.into_iter().filter(|&(_, count)| count > 0);
    added.fold(HANDLE_BYTES, |sum, (node, _)| sum.saturating_add(node.own_bytes() + TABLE_BYTES))
}
