//! Joining two branches of a history, and taking back one of its steps.
//!
//! Both make the change between two versions in the current one: by the ids of bytes where those
//! settle it, and otherwise by a three-way merge.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::carry::{carry, has_markup, with_their_ids};
use super::reading::written;
use super::snapshot::Snapshot;
use super::{History, VersionId};
use crate::html::Html;
use crate::merge::{Choice, Conflict, MergeError, merge};
use crate::parse::reparse;
use crate::provenance::{Provenance, Splice};

impl History {
    /// Merges the version `other` into the current one, as a new step that remembers
    /// [both](History::second_parent) parents and has the label `Merge`.
    ///
    /// A merge that would change nothing adds no step, and says so by returning the id that was
    /// current already.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse("<p>hazel in winter"));
    /// let ash = history.commit(Html::parse("<p>ash in winter"));
    /// history.undo();
    /// history.commit(Html::parse("<p>hazel in March"));
    ///
    /// let both = history.merge(ash)?;
    /// assert_eq!(history.current().to_source().unwrap(), "<p>ash in March");
    /// assert_eq!(history.second_parent(both), Some(ash));
    /// # Ok::<(), coppice_html::merge::MergeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are conflicts, which the error holds, or if `other` or the last version that both
    /// descend from is not in the history. Nothing is then changed.
    pub fn merge(&mut self, other: VersionId) -> Result<VersionId, MergeError> {
        self.merge_with(other, |_| Choice::Later)
    }

    /// [`History::merge`], with each conflict settled as `choose` says.
    ///
    /// # Errors
    ///
    /// As for [`History::merge`], if some conflict is left for later.
    pub fn merge_with(
        &mut self,
        other: VersionId,
        choose: impl FnMut(&Conflict) -> Choice,
    ) -> Result<VersionId, MergeError> {
        let base = self.last_common_ancestor(other)?;
        if base == other {
            return Ok(self.current);
        }
        let merged = self.merged(base, other, choose)?;
        Ok(self.add_if_changed("Merge", Some(other), merged))
    }

    /// Takes back what the step `id` changed, and keeps what later steps did. It adds a step with the
    /// label `Take back`, followed by that of `id`, which can be undone like any other.
    ///
    /// If that would change nothing it adds no step, and says so by returning the id that was
    /// current already.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse("<p>hazel in winter"));
    /// let ash = history.commit(Html::parse("<p>ash in winter"));
    /// history.commit(Html::parse("<p>ash in March"));
    ///
    /// history.revert(ash)?;
    /// assert_eq!(history.current().to_source().unwrap(), "<p>hazel in March");
    /// # Ok::<(), coppice_html::merge::MergeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If later steps changed the same thing, if the current version does not descend from `id`, or
    /// if `id` or its parent is not in the history. Nothing is then changed.
    pub fn revert(&mut self, id: VersionId) -> Result<VersionId, MergeError> {
        self.revert_with(id, |_| Choice::Later)
    }

    /// [`History::revert`], with each conflict settled as `choose` says. Ours is the current
    /// version, and theirs is the one from before the step.
    ///
    /// # Errors
    ///
    /// As for [`History::revert`], if some conflict is left for later.
    pub fn revert_with(
        &mut self,
        id: VersionId,
        choose: impl FnMut(&Conflict) -> Choice,
    ) -> Result<VersionId, MergeError> {
        if self.last_common_ancestor(id)? != id {
            return Err(MergeError::OtherBranch(id.0));
        }
        let before = self.parent(id).ok_or(MergeError::NoBase)?;
        // Restored markup can clash with later markup that it does not touch, as an attribute can.
        let is_safe = |all: &Vec<Splice>| !all.iter().any(|it| has_markup(it.text.as_bytes()));
        let splices = self.carried(id, before).filter(is_safe);
        let splices = splices.or_else(|| self.carried_by_first_ids(id, before).filter(is_safe));
        let reverted = splices.and_then(|splices| self.spliced(&splices));
        let reverted = reverted.map_or_else(|| self.merged(id, before, choose), Ok)?;
        let label = self.label(id).map_or("Take back".into(), |own| format!("Take back: {own}"));
        Ok(self.add_if_changed(&label, None, reverted))
    }

    fn add_if_changed(&mut self, label: &str, other: Option<VersionId>, new: Html) -> VersionId {
        if *self.current() == new && self.current().to_source_lossy() == new.to_source_lossy() {
            return self.current;
        }
        self.add(self.current, other, Some(label), new)
    }

    /// The three-way merge that makes the change from `from` to `to` in the current version. The
    /// text that it takes from `to` has the ids that it has there.
    fn merged(
        &self,
        from: VersionId,
        to: VersionId,
        choose: impl FnMut(&Conflict) -> Choice,
    ) -> Result<Html, MergeError> {
        let version = |id: VersionId| self.get(id).ok_or(MergeError::UnknownVersion(id.0));
        let (ours, theirs) = (self.current(), version(to)?);
        let merged = merge(version(from)?, ours, theirs).resolve(choose).to_version()?;
        if [ours, theirs].iter().any(|side| side.descent().serial == merged.descent().serial) {
            return Ok(merged);
        }
        let text = merged.to_source_lossy();
        let if_exact =
            |splices: Vec<Splice>| self.spliced(&splices).filter(|it| it.to_source_lossy() == text);
        // A version that was parsed afresh has new ids for all its bytes, which would credit its step
        // with the text of the steps before it.
        let carried = self.carried(from, to).and_then(if_exact);
        let carried = carried.or_else(|| self.carried_by_first_ids(from, to).and_then(if_exact));
        let exact = carried.or_else(|| {
            let [ours, theirs, merged] = [written(ours)?, written(theirs)?, written(&merged)?];
            self.spliced(&with_their_ids([ours.parsed()?, theirs.parsed()?, merged.parsed()?]))
        });
        Ok(exact.unwrap_or(merged))
    }

    /// The splices of the current version that do what leads from `from` to `to`, if ids settle it.
    fn carried(&self, from: VersionId, to: VersionId) -> Option<Vec<Splice>> {
        carry([&*self.snapshot(from)?, &*self.snapshot(to)?, &*self.snapshot(self.current)?])
    }

    /// [`History::carried`] for a history in which the page was parsed afresh, which renews all ids.
    fn carried_by_first_ids(&self, from: VersionId, to: VersionId) -> Option<Vec<Splice>> {
        let snapshot = |id| {
            Some(Snapshot {
                bytes: self.first_ids(id)?,
                ..Arc::unwrap_or_clone(self.snapshot(id)?)
            })
        };
        carry([&snapshot(from)?, &snapshot(to)?, &snapshot(self.current)?])
    }

    fn spliced(&self, splices: &[Splice]) -> Option<Html> {
        let current = self.current();
        if splices.is_empty() {
            return Some(current.clone());
        }
        let provenance = current.patchable_source().and_then(|_| written(current))?;
        let ends = splices.iter().flat_map(|splice| [splice.range.start, splice.range.end]);
        let old = provenance.parsed().filter(|old| old.source().has_boundaries(ends))?;
        let new = reparse::splice(old, splices).ok()?;
        let root = new.root().clone();
        Some(current.succeed_as_parsed(Provenance::of_parsed(new), root))
    }

    /// The latest version that both the current one and `other` are, or descend from.
    fn last_common_ancestor(&self, other: VersionId) -> Result<VersionId, MergeError> {
        self.steps.get(other).ok_or(MergeError::UnknownVersion(other.0))?;
        // Each version that is still to be visited, and which of the two it was reached from. A
        // parent is older than its child, so the latest has been reached in every way that it can be.
        let mut reached = BTreeMap::from([(self.current, [true, false])]);
        reached.entry(other).or_default()[1] = true;
        while let Some((id, from)) = reached.pop_last() {
            if from == [true, true] {
                return Ok(id);
            }
            for parent in [self.parent(id), self.second_parent(id)].into_iter().flatten() {
                let known = reached.entry(parent).or_default();
                *known = [known[0] || from[0], known[1] || from[1]];
            }
        }
        Err(MergeError::NoBase)
    }
}
