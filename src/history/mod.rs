//! Undo and redo over a tree of versions, and the file that keeps it.

mod error;
mod file;
mod limits;
mod merge;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

pub use error::HistoryError;

use crate::html::Html;
use crate::persistent::{HashMap, Vector};

/// The name of one version in a [`History`]. Later commits have greater ids, and none is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VersionId(pub u64);

impl fmt::Display for VersionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Every version of a page, as a tree: committing after an undo starts a branch and loses nothing.
///
/// Versions share what they have in common, so each costs about as much as its change. Committing,
/// undoing, redoing, jumping and cloning the whole history take constant time.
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
#[derive(Clone)]
pub struct History {
    steps: HashMap<VersionId, Step>,
    /// The keys of `steps`, oldest first.
    ids: Vector<VersionId>,
    current: VersionId,
    next: VersionId,
    limit: Option<NonZeroUsize>,
    byte_limit: Option<usize>,
    /// The sum of the steps' counted costs.
    total_cost: u128,
    /// False only if undo and redo can reach every version.
    may_have_abandoned: bool,
    /// Whether [`History::commit_merging`] made the current step, and nothing has happened since.
    is_in_run: bool,
}

/// One version in a history. Every id that it mentions, but for a second parent, is in the history.
#[derive(Clone)]
struct Step {
    version: Html,
    label: Option<Arc<str>>,
    data: Option<Arc<[u8]>>,
    parent: Option<VersionId>,
    /// The version that was merged into the parent to make this one.
    second_parent: Option<VersionId>,
    /// Oldest first.
    children: Vector<VersionId>,
    /// The child that was last committed or undone. There is one if there are children.
    redo: Option<VersionId>,
    /// Its cost, if the history has a limit in bytes.
    counted_cost: usize,
}

impl History {
    /// A history that holds only `first`, with no limit.
    pub fn new(first: Html) -> History {
        let mut history = History::empty();
        history.push(VersionId(0), None, None, first);
        history
    }

    /// The version that undo and redo start from, and that the next commit follows.
    pub fn current(&self) -> &Html {
        &self.steps[&self.current].version
    }

    /// The id of the current version.
    pub fn current_id(&self) -> VersionId {
        self.current
    }

    /// Adds `version` after the current one, and makes it current.
    pub fn commit(&mut self, version: Html) -> VersionId {
        self.add(None, version)
    }

    /// [`History::commit`], with a label to show in an undo menu.
    pub fn commit_as(&mut self, label: impl AsRef<str>, version: Html) -> VersionId {
        self.add(Some(label.as_ref().into()), version)
    }

    /// Like [`History::commit_as`], but a run of these calls with one label makes one step, which
    /// holds the last of their versions. Any other commit or move ends the run, as does
    /// [`History::end_run`].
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
        if self.is_in_run && self.label(self.current) == Some(label.as_ref()) {
            self.steps[&self.current].version = version;
            self.count_cost(self.current);
            self.keep_limits();
        } else {
            self.commit_as(label, version);
            self.is_in_run = true;
        }
        self.current
    }

    /// Makes the next [`History::commit_merging`] start a step, as after a pause in typing.
    pub fn end_run(&mut self) {
        self.is_in_run = false;
    }

    /// Whether the current version has one before it.
    pub fn can_undo(&self) -> bool {
        self.parent(self.current).is_some()
    }

    /// Whether the current version has one after it.
    pub fn can_redo(&self) -> bool {
        self.steps[&self.current].redo.is_some()
    }

    /// Moves to the version before the current one, if there is one.
    pub fn undo(&mut self) -> Option<&Html> {
        let parent = self.parent(self.current)?;
        self.steps[&parent].redo = Some(self.current);
        self.jump(parent)
    }

    /// Moves to the version after the current one, if there is one. Where there are branches, it
    /// takes the one that was last committed or undone.
    pub fn redo(&mut self) -> Option<&Html> {
        self.jump(self.steps[&self.current].redo?)
    }

    /// Moves to any version, on any branch. If it is not in the history, nothing changes.
    pub fn jump(&mut self, id: VersionId) -> Option<&Html> {
        let step = self.steps.get(&id)?;
        (self.current, self.is_in_run) = (id, false);
        Some(&step.version)
    }

    /// A version, without moving to it.
    pub fn get(&self, id: VersionId) -> Option<&Html> {
        Some(&self.steps.get(&id)?.version)
    }

    /// The label that a version was committed with.
    pub fn label(&self, id: VersionId) -> Option<&str> {
        self.steps.get(&id)?.label.as_deref()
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
        let Some(step) = self.steps.get_mut(&id) else { return false };
        step.data = Some(data.as_ref().into());
        self.count_cost(id);
        self.keep_limits();
        true
    }

    /// What [`History::set_data`] stored with a step.
    pub fn data(&self, id: VersionId) -> Option<&[u8]> {
        self.steps.get(&id)?.data.as_deref()
    }

    /// For a step that merged two versions, the one that was merged into its
    /// [parent](History::parent), unless that has been freed.
    pub fn second_parent(&self, id: VersionId) -> Option<VersionId> {
        self.steps.get(&id)?.second_parent.filter(|second| self.steps.contains_key(second))
    }

    /// The version that `id` was committed after, unless that has been freed.
    pub fn parent(&self, id: VersionId) -> Option<VersionId> {
        self.steps.get(&id)?.parent
    }

    /// The versions that were committed after `id`, oldest first. Each begins a branch.
    pub fn children(&self, id: VersionId) -> impl DoubleEndedIterator<Item = VersionId> {
        self.steps.get(&id).into_iter().flat_map(|step| &step.children).copied()
    }

    /// Every version on every branch, oldest first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = VersionId> + ExactSizeIterator {
        self.ids.iter().copied()
    }

    /// How many versions there are, which is at least one.
    pub fn version_count(&self) -> usize {
        self.ids.len()
    }

    /// A history that is not valid until it has a step.
    fn empty() -> History {
        History {
            steps: HashMap::default(),
            ids: Vector::new(),
            current: VersionId(0),
            next: VersionId(0),
            limit: None,
            byte_limit: None,
            total_cost: 0,
            may_have_abandoned: false,
            is_in_run: false,
        }
    }

    fn add(&mut self, label: Option<Arc<str>>, version: Html) -> VersionId {
        self.push(self.next, Some(self.current), label, version);
        self.count_cost(self.current);
        self.keep_limits();
        self.current
    }

    /// Adds a step that is newer than all the others, and makes it current.
    fn push(
        &mut self,
        id: VersionId,
        parent: Option<VersionId>,
        label: Option<Arc<str>>,
        version: Html,
    ) {
        self.may_have_abandoned |=
            parent.map_or(!self.ids.is_empty(), |parent| self.steps[&parent].redo.is_some());
        if let Some(parent) = parent {
            let parent = &mut self.steps[&parent];
            parent.children.push_back(id);
            parent.redo = Some(id);
        }
        let step = Step {
            version,
            label,
            data: None,
            parent,
            second_parent: None,
            children: Vector::new(),
            redo: None,
            counted_cost: 0,
        };
        self.steps.insert(id, step);
        self.ids.push_back(id);
        (self.current, self.next, self.is_in_run) = (id, VersionId(id.0 + 1), false);
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History")
            .field("current", &self.current)
            .field("version_count", &self.version_count())
            .finish_non_exhaustive()
    }
}
