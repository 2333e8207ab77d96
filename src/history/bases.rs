//! Finding the version that a merge of two branches starts from.
//!
//! Usually that is their one latest common ancestor. But when two copies each merge the other's step,
//! both steps are latest, and neither will do: against just `a`, the text that `b` added looks new on
//! both sides, and comes back if one of them has since deleted it. The base is then those steps merged.
//!
//! ```text
//!   start ── a ── a+b ── ours
//!        ╲     ╳
//!          b ── b+a ── theirs
//! ```

use std::collections::BTreeMap;

use super::{History, VersionId};
use crate::html::Html;
use crate::merge::{Choice, MergeError, merge};

/// How many times over a base is itself merged from bases. That is needed only while the two sides keep
/// settling the same merge in different ways.
const MOST_LEVELS: usize = 8;

/// What a merge starts from.
pub(super) struct Base {
    pub(super) version: Html,
    /// A step that has its text, if one does.
    pub(super) step: Option<VersionId>,
}

/// How the walk back from two sides reached a step.
#[derive(Clone, Copy, Default)]
struct Reached {
    by: [bool; 2],
    /// Whether it is an ancestor of a step that both sides reached.
    is_behind: bool,
}

/// The steps since two sides parted.
pub(super) struct Parting {
    /// The common ancestors that no other descends from, latest first.
    pub(super) common: Vec<VersionId>,
    steps: BTreeMap<VersionId, Reached>,
}

impl History {
    /// Walks back from the steps `ours` and `theirs` until only what they share is left.
    pub(super) fn parting(
        &self,
        ours: &[VersionId],
        theirs: VersionId,
    ) -> Result<Parting, MergeError> {
        self.steps.get(theirs).ok_or(MergeError::UnknownVersion(theirs.0))?;
        let mut pending = BTreeMap::<_, Reached>::new();
        ours.iter().for_each(|id| pending.entry(*id).or_default().by[0] = true);
        pending.entry(theirs).or_default().by[1] = true;
        let mut found = Parting { common: Vec::new(), steps: BTreeMap::new() };
        // A parent is older than its child, so the latest has been reached in every way that it can be.
        while pending.values().any(|it| !it.is_behind)
            && let Some((id, reached)) = pending.pop_last()
        {
            let is_common = reached.by == [true; 2];
            found.common.extend((is_common && !reached.is_behind).then_some(id));
            for parent in [self.parent(id), self.second_parent(id)].into_iter().flatten() {
                let known = pending.entry(parent).or_default();
                known.by = [0, 1].map(|side| known.by[side] || reached.by[side]);
                known.is_behind |= is_common;
            }
            found.steps.insert(id, reached);
        }
        found.steps.append(&mut pending);
        if found.common.is_empty() { Err(MergeError::NoBase) } else { Ok(found) }
    }

    /// The base of a merge of the two sides of `parting`, which is itself needed `level` bases down.
    pub(super) fn base_of(&self, parting: &Parting, level: usize) -> Result<Base, MergeError> {
        let version = |id: VersionId| self.get(id).cloned().ok_or(MergeError::UnknownVersion(id.0));
        let common = &parting.common;
        let step = if common.len() == 1 { Some(common[0]) } else { self.agreed_merge(parting) };
        if let Some(id) = step {
            return Ok(Base { version: version(id)?, step });
        } else if level == MOST_LEVELS {
            return Err(MergeError::NoBase);
        }
        let mut joined = version(common[0])?;
        for (done, &next) in common.iter().enumerate().skip(1) {
            let base = self.base_of(&self.parting(&common[..done], next)?, level + 1)?;
            // Where these conflict, the older text stays. Each side's answer then counts as its change.
            let merged = merge(&base.version, &joined, &version(next)?);
            joined = merged.resolve(|_| Choice::Base).to_version()?;
        }
        Ok(Base { version: joined, step: None })
    }

    /// A step that merges just the common ancestors, if each side has one and they have the same text.
    fn agreed_merge(&self, parting: &Parting) -> Option<VersionId> {
        // For each step that is only merges of shared ones, which of the common ancestors it holds.
        let mut holds = BTreeMap::<VersionId, Vec<bool>>::new();
        let mut merges = [None; 2];
        for (&id, reached) in &parting.steps {
            let own = if reached.by == [true; 2] {
                Some(parting.common.iter().map(|&it| it == id).collect())
            } else {
                let [first, second] =
                    [self.parent(id), self.second_parent(id)].map(|it| holds.get(&it?));
                first
                    .zip(second)
                    .map(|(one, other)| Vec::from_iter(one.iter().zip(other).map(|(a, b)| a | b)))
            };
            if own.as_ref().is_some_and(|own| own.iter().all(|&it| it)) {
                merges[usize::from(reached.by[1])].get_or_insert(id);
            }
            holds.extend(own.map(|own| (id, own)));
        }
        let [ours, theirs] = merges.map(|id| self.get(id?).map(Html::to_source_lossy));
        merges[0].filter(|_| ours.is_some() && ours == theirs)
    }
}
