//! Which versions are kept whole, and how any other is made again when it is asked for.
//!
//! In order of preference, it is the version that a caller still holds; or a splice of a neighbour
//! that is whole, with which it then shares nodes; or a parse of its snapshot. The snapshot comes
//! from replaying the changes since the last checkpoint, which takes less time than that parse.

use std::collections::VecDeque;
use std::sync::Arc;

use super::change::{node_patches, ranges};
use super::reading::written;
use super::snapshot::Snapshot;
use super::step::{Content, HistoryStep};
use super::{History, VersionId, lock};
use crate::html::{Descent, Html, Kept};
use crate::parse::reparse;
use crate::provenance::{Identity, ParsedSource, Placement, Provenance};

/// How many versions stay whole, and about how many bytes they may take.
const MOST_RECENT: usize = 64;
const MOST_RECENT_BYTES: usize = 32 << 20;
/// About what a version takes for being one, and for each byte of text that it does not share.
const VERSION_BYTES: usize = 2048;
const BYTES_PER_BYTE: usize = 6;

/// A checkpoint is due after this many keys, or in a long text after one key for so many bytes.
const LEAST_KEYS: u32 = 1024;
const BYTES_PER_KEY: u32 = 32;

/// The versions that are whole, oldest first, each with an estimate of its bytes.
pub(super) type Recent = VecDeque<(VersionId, usize)>;

impl History {
    /// A version, without moving to it.
    ///
    /// One that is not recent is made again from its text, at the cost of about one parse. It then
    /// stays in memory until the history next changes, so to visit many, call [`History::version`].
    pub fn get(&self, id: VersionId) -> Option<&Html> {
        let step = self.steps.get(id)?;
        if step.tree().is_none() && step.whole.get().is_none() {
            let (version, unshared) = self.rebuilt(step)?;
            self.keep_whole(id, version, unshared);
        }
        step.tree().or_else(|| step.whole.get().map(|version| &**version))
    }

    /// A clone of [`History::get`], after which the history keeps only its recent versions whole.
    pub fn version(&mut self, id: VersionId) -> Option<Html> {
        let version = self.get(id).cloned();
        self.forget_old_versions();
        version
    }

    /// Makes `version` that of the step `id`. It has about `unshared` bytes of text of its own.
    pub(super) fn keep_whole(&self, id: VersionId, version: Html, unshared: usize) {
        let step = &self.steps[id];
        version.descent().kept.get_or_init(|| Kept {
            root: version.document().clone(),
            provenance: version.provenance().clone(),
            after: step.parent.map_or(0, |parent| self.steps[parent].serial),
            family: self.family,
        });
        if step.tree().is_some() || step.whole.set(Arc::new(version)).is_ok() {
            let mut recent = lock(&self.recent);
            // A run of typing gives one step a version for each key.
            if recent.back().is_some_and(|&(last, _)| last == id) {
                recent.pop_back();
            }
            recent.push_back((
                id,
                unshared.saturating_mul(BYTES_PER_BYTE).saturating_add(VERSION_BYTES),
            ));
        }
    }

    pub(super) fn forget_old_versions(&mut self) {
        let mut recent = std::mem::take(&mut *lock(&self.recent));
        let most = self.byte_limit.unwrap_or(usize::MAX).min(MOST_RECENT_BYTES) as u64;
        let mut bytes: u64 = recent.iter().map(|&(_, bytes)| bytes as u64).sum();
        while recent.len() > MOST_RECENT || (bytes > most && recent.len() > 2) {
            let at = recent.iter().position(|&(id, _)| id != self.current).unwrap_or(0);
            let Some((id, own)) = recent.remove(at) else { break };
            bytes -= own as u64;
            if id != self.current && self.steps.get(id).is_some() {
                let step = &mut self.steps[id];
                let descent = step.whole.take().map(|version| Arc::downgrade(version.descent()));
                if let Some(held) = descent.filter(|descent| descent.strong_count() > 0) {
                    step.rare_mut().held = held;
                }
            }
        }
        recent.shrink_to(2 * MOST_RECENT);
        *lock(&self.recent) = recent;
    }

    /// The snapshot of the step `id`; `None` for a tree.
    pub(super) fn snapshot(&self, id: VersionId) -> Option<Arc<Snapshot>> {
        let mut later: Vec<&Content> = Vec::new();
        for step in self.steps.line(id) {
            if let Some(mut snapshot) = step.checkpoint().cloned() {
                if !later.is_empty() {
                    Content::apply_all(later.into_iter().rev(), Arc::make_mut(&mut snapshot));
                }
                return Some(snapshot);
            }
            step.reading.as_ref()?;
            later.push(&step.content);
        }
        None
    }

    /// Gives the step `id`, which has a text of `len` bytes, a checkpoint if one is due.
    pub(super) fn add_checkpoint_if_due(&mut self, id: VersionId, since: u32, len: u32) {
        if is_checkpoint_due(since, len) {
            let snapshot = self.snapshot(id);
            let step = &mut self.steps[id];
            (step.since_checkpoint, step.rare_mut().checkpoint) = (0, snapshot);
        }
    }

    /// The version of a step that has a text, and about how much of that it shares with no other.
    fn rebuilt(&self, step: &HistoryStep) -> Option<(Html, usize)> {
        let reading = step.reading.as_ref()?;
        let version = |root, provenance, descent| {
            reading.blank.succeed(provenance, root).with_descent(descent)
        };
        if let Some(descent) = step.rare().and_then(|rare| rare.held.upgrade()) {
            let Kept { root, provenance, .. } = descent.kept.get()?;
            return Some((version(root.clone(), provenance.clone(), descent.clone()), 0));
        }
        let snapshot = self.snapshot(step.id)?;
        let mut neighbours = step.parent.into_iter().chain(step.redo);
        let spliced = neighbours.find_map(|id| spliced(&self.steps[id], step, &snapshot));
        let unshared = spliced.as_ref().map_or(snapshot.text.len(), |(_, unshared)| *unshared);
        let parsed = spliced.map(|(parsed, _)| parsed).or_else(|| reading.parse(&snapshot))?;
        let (root, descent) = (parsed.root().clone(), Descent::first(step.serial));
        Some((version(root, Provenance::of_parsed(parsed), descent), unshared))
    }
}

/// Whether a text of `len` bytes is too many keys `since` the last checkpoint.
#[inline(always)]
pub(super) fn is_checkpoint_due(since: u32, len: u32) -> bool {
    since >= LEAST_KEYS.max(len / BYTES_PER_KEY)
}

/// The parse of `step`'s `snapshot`, made from its parent or child if that is whole and is read in
/// the same way. Also how many bytes were spliced in.
fn spliced(
    neighbour: &HistoryStep,
    step: &HistoryStep,
    snapshot: &Snapshot,
) -> Option<(ParsedSource, usize)> {
    let version = neighbour.whole.get().filter(|version| version.patchable_source().is_some())?;
    neighbour.reading.as_ref()?.parses_as(step.reading.as_ref()?).then_some(())?;
    let provenance = written(version)?;
    // A step that parsed the page afresh shared no nodes, and must not seem to have.
    let root = snapshot.nodes.slice(snapshot.nodes.len().checked_sub(1)?..snapshot.nodes.len());
    let old = provenance.parsed().filter(|old| old.root_node().identity().0 == root[0].first)?;
    let is_undo = neighbour.parent == Some(step.id);
    let change = if is_undo { neighbour.change()? } else { step.change()? };
    let splices = ranges(&change.bytes).map(|[before, after]| match is_undo {
        true => snapshot.splice(after, before),
        false => snapshot.splice(before, after),
    });
    let splices = splices.collect::<Option<Vec<_>>>()?;
    let ends = splices.iter().flat_map(|splice| [splice.range.start, splice.range.end]);
    let mut new = match old.source().has_boundaries(ends) {
        false => return None,
        true if splices.is_empty() => old.spliced(&[], old.root().clone(), []),
        true => reparse::splice(old, &splices).ok()?,
    };
    if new.root().expanded_nodes() != snapshot.nodes.len() {
        return None;
    } else if !change.nodes.is_empty() || !node_patches(old, &new).is_empty() {
        // The splice gave new identities to the nodes that it made, which have had others.
        let identities = snapshot.nodes.to_vec().into_iter().flat_map(|run| run.first..run.end());
        let wrong = new.post_order().zip(identities).filter(|(node, id)| node.identity().0 != *id);
        let right = wrong.map(|(node, id)| {
            (
                node.node().address(),
                Some(Placement { record: node.record(), identity: Identity(id) }),
            )
        });
        new = new.spliced(&[], new.root().clone(), right);
    }
    Some((new, splices.iter().map(|splice| splice.text.len()).sum()))
}
