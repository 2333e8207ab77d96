//! Joining two branches of a history, and taking back one of its steps. Both are three-way merges.

use std::collections::BTreeMap;

use super::{History, VersionId};
use crate::html::Html;
use crate::merge::{Choice, Conflict, MergeError, merge};

impl History {
    /// Merges the version `other` into the current one, as a new step that remembers
    /// [both](History::second_parent) parents. If the current version already descends from
    /// `other`, there is no new step, and its own id is returned.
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
        let id = self.commit(self.with_change(base, other, choose)?);
        self.steps[&id].second_parent = Some(other);
        Ok(id)
    }

    /// Takes back what the step `id` changed, and keeps what later steps did. It adds a step, which
    /// can be undone like any other.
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
        Ok(self.commit(self.with_change(id, before, choose)?))
    }

    /// The current version, with the change from `from` to `to` made in it.
    fn with_change(
        &self,
        from: VersionId,
        to: VersionId,
        choose: impl FnMut(&Conflict) -> Choice,
    ) -> Result<Html, MergeError> {
        let [from, to] = [from, to].map(|id| &self.steps[&id].version);
        merge(from, self.current(), to).resolve(choose).to_version()
    }

    /// The latest version that both the current one and `other` are, or descend from.
    fn last_common_ancestor(&self, other: VersionId) -> Result<VersionId, MergeError> {
        self.get(other).ok_or(MergeError::UnknownVersion(other.0))?;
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
