//! Undo and redo over a tree of versions, the file that keeps it, and its exchange between copies.
//!
//! A step holds only its change to the source. The recent versions are kept whole, and any other is
//! made again when it is asked for.

mod authors;
mod bases;
mod blame;
mod blocks;
mod carry;
mod change;
mod commit;
mod error;
mod file;
mod ids;
mod limits;
mod merge;
mod places;
mod reading;
mod rebuild;
mod runs;
mod snapshot;
mod step;
mod step_list;
mod typing;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use error::HistoryError;
pub use file::FileWrite;
pub use ids::VersionId;

use crate::diff::{TextEdit, text_edits};
use crate::html::{Descent, Html};
use file::Journal;
use rebuild::Recent;
use step_list::StepList;

/// Every version of a page, as a tree: committing after an undo starts a branch and loses nothing.
///
/// A step costs about as much as its change to the source. Undo and redo among the recent versions
/// take constant time, and reaching any other version takes about one parse.
///
/// A clone takes constant time. It is a copy, whose later steps get ids of their own.
///
/// ```
/// use coppice_html::{History, Html};
///
/// let mut history = History::new(Html::parse("<p>one"));
/// let two = history.commit(Html::parse("<p>two"));
/// assert_eq!(history.undo().unwrap().to_text(), "one");
///
/// history.commit_as("start again", Html::parse("<p>three"));
/// assert_eq!(history.jump(two).unwrap().to_text(), "two");
/// assert_eq!(history.version_count(), 3);
/// ```
pub struct History {
    steps: StepList,
    /// Its version is always whole.
    current: VersionId,
    /// The greatest id that this history has had.
    newest: VersionId,
    /// What sets the ids that this copy gives out apart from those of others.
    tag: u64,
    /// These two tell a version that was made from a step which is gone from a stranger to this
    /// history. The second is the greatest serial that such a step had.
    family: u64,
    newest_gone: u64,
    limit: Option<NonZeroUsize>,
    byte_limit: Option<usize>,
    /// The sum of the steps' costs.
    total_cost: u128,
    /// False only if undo and redo can reach every version.
    may_have_abandoned: bool,
    /// Whether [`History::commit_merging`] made the current step, and nothing has happened since.
    is_in_run: bool,
    recent: Mutex<Recent>,
    /// What the last save lacks. `None` if the next must write everything.
    journal: Mutex<Option<Box<Journal>>>,
    /// Steps from another copy that came before those that they follow.
    early: Arc<Vec<Arc<[u8]>>>,
    lost_bytes: usize,
}

impl History {
    /// A history that holds only `first`, with no limit.
    pub fn new(first: Html) -> History {
        let mut history = History::empty(0);
        history.family = first.descent().kept.get().map_or(history.family, |kept| kept.family);
        history.put(VersionId(0), None, None, first);
        history
    }

    /// The version that undo and redo start from.
    pub fn current(&self) -> &Html {
        self.get(self.current).expect("the current version is whole")
    }

    /// The id of the current version.
    pub fn current_id(&self) -> VersionId {
        self.current
    }

    /// Whether the current version has one before it.
    pub fn can_undo(&self) -> bool {
        self.parent(self.current).is_some()
    }

    /// Whether the current version has one after it.
    pub fn can_redo(&self) -> bool {
        self.steps[self.current].redo.is_some()
    }

    /// Moves to the version before the current one, if there is one.
    pub fn undo(&mut self) -> Option<&Html> {
        let parent = self.parent(self.current)?;
        if self.steps[parent].redo != Some(self.current) {
            self.steps[parent].redo = Some(self.current);
            self.note_touched(parent);
        }
        self.jump(parent)
    }

    /// Moves to the version after the current one, if there is one. Where there are branches, it
    /// takes the one that was last committed or undone.
    pub fn redo(&mut self) -> Option<&Html> {
        self.jump(self.steps[self.current].redo?)
    }

    /// Moves to any version, on any branch. If it is not in the history, nothing changes.
    pub fn jump(&mut self, id: VersionId) -> Option<&Html> {
        self.get(id)?;
        (self.current, self.is_in_run) = (id, false);
        self.forget_old_versions();
        self.get(id)
    }

    /// Whether the history has the version `id`. Unlike [`History::get`], this builds nothing.
    pub fn contains(&self, id: VersionId) -> bool {
        self.steps.get(id).is_some()
    }

    /// What the step `id` does to the source of its parent, in order; `None` if it has no parent.
    pub fn edits(&self, id: VersionId) -> Option<Vec<TextEdit>> {
        let parent = self.get(self.parent(id)?)?;
        let (Some(change), Some(provenance)) = (self.steps[id].change(), reading::written(parent))
        else {
            return Some(text_edits(parent, self.get(id)?));
        };
        let source = provenance.parsed()?.source();
        let edit = |patch: &change::Patch<u8>| {
            let text = String::from_utf8(patch.items.clone()).ok()?;
            Some(TextEdit::new(source.span(patch.range.clone()), text))
        };
        change.text.iter().map(edit).collect()
    }

    /// The label that a version was committed with.
    pub fn label(&self, id: VersionId) -> Option<&str> {
        self.steps.get(id)?.label.as_deref()
    }

    /// Stores the application's own `data` with a step, such as the selection and the time, in place
    /// of any that it had. It is saved with the history. False if there is no such step.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse("<p>one"));
    /// history.set_data(history.current_id(), r#"{"caret": 6}"#);
    ///
    /// let loaded = History::from_bytes(&history.to_bytes()?)?;
    /// assert_eq!(loaded.data(loaded.current_id()), Some(&br#"{"caret": 6}"#[..]));
    /// # Ok::<(), coppice_html::history::HistoryError>(())
    /// ```
    pub fn set_data(&mut self, id: VersionId, data: impl AsRef<[u8]>) -> bool {
        if !self.contains(id) {
            return false;
        }
        self.update(id, |step| step.rare_mut().data = Some(data.as_ref().into()));
        self.note_touched(id);
        self.keep_limits();
        true
    }

    /// What [`History::set_data`] stored with a step.
    pub fn data(&self, id: VersionId) -> Option<&[u8]> {
        self.steps.get(id)?.data()
    }

    /// For a step that merged two versions, the one that was merged into its
    /// [parent](History::parent), unless that has been freed.
    pub fn second_parent(&self, id: VersionId) -> Option<VersionId> {
        self.steps.get(id)?.rare()?.second_parent.filter(|&second| self.contains(second))
    }

    /// The version that `id` was committed after, unless that has been freed.
    pub fn parent(&self, id: VersionId) -> Option<VersionId> {
        self.steps.get(id)?.parent
    }

    /// The versions that were committed after `id`, oldest first. Each begins a branch.
    pub fn children(&self, id: VersionId) -> impl DoubleEndedIterator<Item = VersionId> {
        self.steps.get(id).into_iter().flat_map(|step| step.children()).copied()
    }

    /// Every version on every branch, oldest first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = VersionId> + ExactSizeIterator {
        self.steps.iter().map(|step| step.id)
    }

    /// How many versions there are, which is at least one.
    pub fn version_count(&self) -> usize {
        self.steps.len()
    }

    /// The versions that no other was made or merged from, oldest first. Each ends a branch.
    pub fn heads(&self) -> Vec<VersionId> {
        let merged = self.steps.iter().filter_map(|step| step.rare()?.second_parent);
        let merged: ahash::AHashSet<VersionId> = merged.collect();
        let ends = self.steps.iter().filter(|step| step.redo.is_none()).map(|step| step.id);
        ends.filter(|id| !merged.contains(id)).collect()
    }

    /// Adds `seed` to the randomness that sets this copy's later ids apart from those of others.
    /// Call it after loading on `wasm32-unknown-unknown`, which has none. Nothing else needs it.
    pub fn seed_ids(&mut self, seed: u64) {
        self.tag = ids::new_tag(seed);
    }

    /// A history that is not valid until it has a step.
    fn empty(tag: u64) -> History {
        History {
            steps: StepList::default(),
            current: VersionId(0),
            newest: VersionId(0),
            tag,
            family: Descent::next_serial(),
            newest_gone: 0,
            limit: None,
            byte_limit: None,
            total_cost: 0,
            may_have_abandoned: false,
            is_in_run: false,
            recent: Mutex::default(),
            journal: Mutex::default(),
            early: Arc::default(),
            lost_bytes: 0,
        }
    }

    /// This very history, with its tag and its open run, but with no record of a save.
    fn twin(&self) -> History {
        History {
            steps: self.steps.clone(),
            recent: Mutex::new(lock(&self.recent).clone()),
            journal: Mutex::default(),
            early: self.early.clone(),
            ..*self
        }
    }
}

impl Clone for History {
    fn clone(&self) -> History {
        let mut copy = self.twin();
        copy.tag = ids::new_tag(self.tag);
        if std::mem::take(&mut copy.is_in_run) {
            copy.steps[self.current].rare_mut().is_unfinished = true;
        }
        copy
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History")
            .field("current", &self.current)
            .field("version_count", &self.version_count())
            .finish_non_exhaustive()
    }
}
