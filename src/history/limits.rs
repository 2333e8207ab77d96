//! Freeing versions to keep a history within its limits, and the estimate of what each one costs.

use std::num::NonZeroUsize;

use ahash::AHashSet;

use super::{History, VersionId};
use crate::html::Html;
use crate::tree::occurrence_changes;

/// What a version costs besides its nodes and its text, in bytes: for the step and the handle, in the
/// side tables for each node that came or went, and in the rope for each place where text changed.
const STEP_BYTES: usize = 512;
const TABLE_BYTES: usize = 96;
const SPLICE_BYTES: usize = 2048;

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
    /// is about the memory which the history holds beyond one version. `None` lifts the limit.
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
    /// assert!(history.get(abandoned).is_none() && history.can_undo());
    /// # Ok::<(), coppice_html::edit::SpliceError>(())
    /// ```
    pub fn set_byte_limit(&mut self, limit: impl Into<Option<usize>>) {
        let was_unlimited = self.byte_limit.is_none();
        self.byte_limit = limit.into();
        if was_unlimited {
            self.ids.clone().into_iter().for_each(|id| self.count_cost(id));
        }
        self.keep_limits();
    }

    /// An estimate of the bytes that it takes to keep the version `id` as well as its parent, with
    /// the step's label and data. A version with no parent costs only those. It takes time in
    /// proportion to the step's change.
    pub fn cost(&self, id: VersionId) -> Option<usize> {
        let step = self.steps.get(&id)?;
        let change =
            step.parent.map(|parent| cost_between(&self.steps[&parent].version, &step.version));
        let extras = self.label(id).map_or(0, str::len) + self.data(id).map_or(0, <[u8]>::len);
        Some(change.unwrap_or(0).saturating_add(extras))
    }

    /// Brings the total up to date with the step `id`. Costs are counted only under a limit in bytes.
    pub(super) fn count_cost(&mut self, id: VersionId) {
        let cost = self.byte_limit.and_then(|_| self.cost(id)).unwrap_or(0);
        if cost != self.steps[&id].counted_cost {
            let before = std::mem::replace(&mut self.steps[&id].counted_cost, cost);
            self.total_cost = (self.total_cost - before as u128) + cost as u128;
        }
    }

    pub(super) fn keep_limits(&mut self) {
        while self.version_count() > self.limit().unwrap_or(usize::MAX)
            && let Some(oldest) = self.ids.iter().copied().find(|&id| id != self.current)
        {
            self.free(oldest);
        }
        if self.is_too_costly() && self.may_have_abandoned {
            self.free_abandoned();
        }
        while self.is_too_costly() && self.version_count() > 1 {
            // All that is left is one line, along which ids rise.
            let mut ends = self.ids.front().into_iter().chain(self.ids.back());
            let Some(&end) = ends.find(|&&end| end != self.current) else { break };
            self.free(end);
        }
    }

    fn is_too_costly(&self) -> bool {
        self.byte_limit.is_some_and(|limit| self.total_cost > limit as u128)
    }

    /// Frees whole branches that undo and redo cannot reach, oldest first, while there is need.
    fn free_abandoned(&mut self) {
        let undos = std::iter::successors(Some(self.current), |&id| self.parent(id));
        let redos = std::iter::successors(Some(self.current), |id| self.steps[id].redo);
        let line: AHashSet<VersionId> = undos.chain(redos).collect();
        let abandoned: Vec<VersionId> = self.ids().filter(|id| !line.contains(id)).collect();
        for first in abandoned {
            if !self.is_too_costly() {
                return;
            }
            let mut branch = Vec::from_iter(self.get(first).map(|_| first));
            for at in 0.. {
                let Some(&id) = branch.get(at) else { break };
                branch.extend(self.children(id));
            }
            branch.into_iter().rev().for_each(|id| self.free(id));
        }
        self.may_have_abandoned = false;
    }

    /// Removes a step other than the current one. Its children are left with no parent.
    fn free(&mut self, id: VersionId) {
        let Some(step) = self.steps.remove(&id) else { return };
        self.total_cost -= step.counted_cost as u128;
        let (Ok(position) | Err(position)) = self.ids.binary_search(&id);
        self.ids.remove(position);
        for &child in &step.children {
            self.steps[&child].parent = None;
            self.count_cost(child);
        }
        if let Some(parent) = step.parent {
            let parent = &mut self.steps[&parent];
            let (Ok(position) | Err(position)) = parent.children.binary_search(&id);
            parent.children.remove(position);
            parent.redo =
                parent.redo.filter(|&redo| redo != id).or(parent.children.last().copied());
            self.may_have_abandoned |= !step.children.is_empty();
        }
    }
}

/// Whichever is more: what `new` has that `old` lacks, or the other way round. Which of the two is
/// kept only for the history's sake changes with each undo.
fn cost_between(old: &Html, new: &Html) -> usize {
    let mut sides = [0usize; 2];
    for (node, count) in occurrence_changes(Some(old.document()), Some(new.document())) {
        let side = &mut sides[usize::from(count > 0)];
        *side = side.saturating_add(node.own_bytes() + TABLE_BYTES);
    }
    let text = match [old, new].map(|version| version.provenance().parsed()) {
        [Some(old), Some(new)] if old.is_related_to(new) => {
            let changed = new.changed_ranges(old).into_iter();
            changed.map(|[old, new]| old.len().max(new.len()) + SPLICE_BYTES).sum()
        }
        sources => sources.into_iter().flatten().map(|own| own.source().len()).max().unwrap_or(0),
    };
    sides[0].max(sides[1]).saturating_add(text + STEP_BYTES)
}
