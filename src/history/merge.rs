//! Joining two branches of a history, and taking back one of its steps.
//!
//! Both make the change between two versions in the current one: by the ids of bytes where those
//! settle it, and otherwise by a three-way merge.

use super::authors::Authors;
use super::bases::Base;
use super::carry::{carry, carry_words, has_markup, share_a_change, with_their_ids};
use super::places::is_in_doubt;
use super::reading::written;
use super::snapshot::Snapshot;
use super::{History, VersionId};
use crate::diff::{ChangeKind, diff};
use crate::html::Html;
use crate::merge::{Choice, Conflict, MergeError, merge};
use crate::parse::reparse;
use crate::provenance::{Provenance, Splice};
use crate::tree::sequence::Ranges;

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
        let parting = self.parting(&[self.current], other)?;
        if parting.common == [other] {
            return Ok(self.current);
        }
        let merged = self.merged(self.base_of(&parting, 0)?, other, false, choose)?;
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
    /// if `id` or its parent is not in the history. Also if fresh parses leave it
    /// [open](MergeError::Unplaced) which text the step changed. Nothing is then changed.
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
        mut choose: impl FnMut(&Conflict) -> Choice,
    ) -> Result<VersionId, MergeError> {
        let parting = self.parting(&[self.current], id)?;
        if parting.common != [id] {
            return Err(MergeError::OtherBranch(id.0));
        }
        let before = self.parent(id).ok_or(MergeError::NoBase)?;
        // Restored markup can clash with later markup that it does not touch, as an attribute can.
        let is_safe = |all: &Vec<Splice>| !all.iter().any(|it| has_markup(it.text.as_bytes()));
        let numbered = self.numbered(id, before);
        let places = numbered.as_ref().and_then(|(all, _)| carry(all.each_ref()));
        let splices = places.and_then(|places| self.splices(places, before)).filter(is_safe);
        let reverted = splices.and_then(|splices| self.spliced(&splices));
        let mut was_chosen = false;
        let choose = |conflict: &Conflict| {
            was_chosen = true;
            choose(conflict)
        };
        let reverted = reverted
            .map_or_else(|| self.merged(self.base_of(&parting, 0)?, before, true, choose), Ok)?;
        if !was_chosen
            && numbered
                .is_some_and(|(all, authors)| is_in_doubt(&authors.doubts, id, all.each_ref()))
        {
            return Err(MergeError::Unplaced(id.0));
        }
        let label = self.label(id).map_or("Take back".into(), |own| format!("Take back: {own}"));
        Ok(self.add_if_changed(&label, None, reverted))
    }

    fn add_if_changed(&mut self, label: &str, other: Option<VersionId>, new: Html) -> VersionId {
        if *self.current() == new && self.current().to_source_lossy() == new.to_source_lossy() {
            return self.current;
        }
        self.add(Some(self.current), other, Some(label), new)
    }

    /// The three-way merge that makes the change from `from` to `to` in the current version. The
    /// text that it takes from `to` has the ids that it has there.
    fn merged(
        &self,
        from: Base,
        to: VersionId,
        is_taking_back: bool,
        choose: impl FnMut(&Conflict) -> Choice,
    ) -> Result<Html, MergeError> {
        let version = |id: VersionId| self.get(id).ok_or(MergeError::UnknownVersion(id.0));
        let (ours, theirs) = (self.current(), version(to)?);
        let merged = merge(&from.version, ours, theirs);
        let (is_clean, merged) =
            (merged.conflicts().is_empty(), merged.resolve(choose).to_version()?);
        let text = merged.to_source_lossy();
        let is_a_side =
            [ours, theirs].iter().any(|side| side.descent().serial == merged.descent().serial);
        if is_a_side && !is_taking_back {
            return Ok(merged);
        }
        let carried =
            from.step.and_then(|from| self.numbered(from, to)).and_then(|(numbered, authors)| {
                let all = numbered.each_ref();
                let places = carry(all).or_else(|| carry_words(all).filter(|_| is_taking_back))?;
                let carried = self.spliced(&self.splices(places, to)?)?;
                // Where words repeat, the comparison of texts may have mistaken one for another.
                let own = carried.to_source_lossy();
                let is_better = || {
                    is_clean
                        && !share_a_change(all)
                        && differ_in_words(&merged, &carried)
                        && ((is_taking_back && !authors.has_compared) || !joins_words(&text, &own))
                };
                (own == text || is_better()).then_some(carried)
            });
        if is_a_side {
            return Ok(carried.unwrap_or(merged));
        }
        let exact = carried.or_else(|| {
            let [ours, theirs, merged] = [written(ours)?, written(theirs)?, written(&merged)?];
            self.spliced(&with_their_ids([ours.parsed()?, theirs.parsed()?, merged.parsed()?]))
        });
        Ok(exact.unwrap_or(merged))
    }

    /// The snapshots of `from`, `to` and the current version, in which the same bytes have one id.
    /// Also their authors, which tell where that may not be so.
    fn numbered(&self, from: VersionId, to: VersionId) -> Option<([Snapshot; 3], Authors)> {
        // A version that is kept as a tree has no source to make splices in.
        self.steps[self.current].reading.as_ref()?;
        let (ids, authors) = ([from, to, self.current], self.authors(&[from, to, self.current]));
        let [from, to, onto] = ids.map(|id| authors.numbered(&*self.text_of(id)?));
        Some(([from?, to?, onto?], authors))
    }

    /// The splices that put ranges of the version `to` in place of ranges of the current one.
    fn splices(&self, places: Vec<Ranges>, to: VersionId) -> Option<Vec<Splice>> {
        let to = self.text_of(to)?;
        places.into_iter().map(|[range, new]| to.splice(range, new)).collect()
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
}

/// Whether two versions have the same elements and attributes.
fn differ_in_words(a: &Html, b: &Html) -> bool {
    diff(a, b).changes().all(|change| match change.kind() {
        ChangeKind::Insert(node) | ChangeKind::Remove(node) => node.is_text(),
        kind => matches!(kind, ChangeKind::Text { .. }),
    })
}

/// Whether `joined` is `text` with some of its words run together, as when each side took out another
/// of two spaces.
fn joins_words(text: &str, joined: &str) -> bool {
    let [all, fewer] = [text, joined].map(str::split_ascii_whitespace);
    fewer.clone().count() < all.clone().count()
        && all.flat_map(str::bytes).eq(fewer.flat_map(str::bytes))
}
