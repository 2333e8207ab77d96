//! One step of a history. There is one for each key, so the usual step allocates nothing.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock, Weak};

use super::VersionId;
use super::change::{Key, SnapshotChange};
use super::reading::Reading;
use super::snapshot::Snapshot;
use super::typing::Typing;
use crate::html::{Descent, Html};

/// Every id that it mentions, but for a second parent, is in the history.
#[derive(Clone)]
pub(super) struct HistoryStep {
    pub(super) id: VersionId,
    pub(super) parent: Option<VersionId>,
    /// The child that was last committed or undone. There is one if there are children.
    pub(super) redo: Option<VersionId>,
    pub(super) label: Option<Arc<str>>,
    pub(super) content: Content,
    /// `None` for a tree.
    pub(super) reading: Option<Arc<Reading>>,
    /// How many bytes and nodes its snapshot has.
    pub(super) size: [u32; 2],
    /// How many patches lead here from the last checkpoint.
    pub(super) since_checkpoint: u32,
    /// That of the version's [`Descent`].
    pub(super) serial: u64,
    /// The version, while it is recent.
    pub(super) whole: OnceLock<Arc<Html>>,
    rare: Option<Arc<Rare>>,
}

#[derive(Clone)]
pub(super) enum Content {
    /// This and the next change the snapshot of the parent, which has one.
    Key(Key),
    Change(Arc<SnapshotChange>),
    /// The step's checkpoint is all there is.
    Checkpoint,
    /// A version with no text of its own, and the bytes that it adds to its parent.
    Tree(Arc<Html>, usize),
}

/// What few steps have.
#[derive(Clone, Default)]
pub(super) struct Rare {
    pub(super) data: Option<Arc<[u8]>>,
    /// The version that was merged into the parent to make this one.
    pub(super) second_parent: Option<VersionId>,
    /// All the children, oldest first, once there have been two.
    pub(super) branches: Vec<VersionId>,
    pub(super) checkpoint: Option<Arc<Snapshot>>,
    /// The version, if a caller still held it when it ceased to be recent.
    pub(super) held: Weak<Descent>,
    /// Whether it was copied during a run of typing, which the original may have gone on with.
    pub(super) is_unfinished: bool,
}

impl HistoryStep {
    #[inline(always)]
    pub(super) fn new(id: VersionId, parent: Option<VersionId>, content: Content) -> HistoryStep {
        HistoryStep {
            id,
            parent,
            redo: None,
            label: None,
            content,
            reading: None,
            size: [0; 2],
            since_checkpoint: 0,
            serial: Descent::next_serial(),
            whole: OnceLock::new(),
            rare: None,
        }
    }

    pub(super) fn rare(&self) -> Option<&Rare> {
        self.rare.as_deref()
    }

    pub(super) fn rare_mut(&mut self) -> &mut Rare {
        Arc::make_mut(self.rare.get_or_insert_default())
    }

    pub(super) fn data(&self) -> Option<&[u8]> {
        self.rare()?.data.as_deref()
    }

    #[inline(always)]
    pub(super) fn checkpoint(&self) -> Option<&Arc<Snapshot>> {
        self.rare()?.checkpoint.as_ref()
    }

    pub(super) fn is_unfinished(&self) -> bool {
        self.rare().is_some_and(|rare| rare.is_unfinished)
    }

    /// Makes `snapshot` the whole of this step's content.
    pub(super) fn set_snapshot(&mut self, snapshot: Arc<Snapshot>) {
        (self.content, self.size, self.since_checkpoint) =
            (Content::Checkpoint, snapshot.size(), 0);
        self.rare_mut().checkpoint = Some(snapshot);
    }

    pub(super) fn children(&self) -> &[VersionId] {
        let branches = self.rare().map(|rare| &rare.branches[..]).filter(|all| !all.is_empty());
        branches.unwrap_or(self.redo.as_slice())
    }

    /// Adds a child, and makes it the one to redo.
    pub(super) fn add_child(&mut self, child: VersionId) {
        if let Some(other) = self.redo.replace(child) {
            let branches = &mut self.rare_mut().branches;
            branches.extend(branches.is_empty().then_some(other));
            branches.insert(branches.partition_point(|&id| id < child), child);
        }
    }

    pub(super) fn remove_child(&mut self, child: VersionId) {
        let mut newest = None;
        if let Some(Ok(at)) = self.rare().map(|rare| rare.branches.binary_search(&child)) {
            let branches = &mut self.rare_mut().branches;
            branches.remove(at);
            newest = branches.last().copied();
        }
        self.redo = self.redo.filter(|&redo| redo != child).or(newest);
    }

    pub(super) fn tree(&self) -> Option<&Html> {
        if let Content::Tree(version, _) = &self.content { Some(version) } else { None }
    }

    /// What it does to its parent's snapshot, if it is stored so.
    pub(super) fn change(&self) -> Option<Cow<'_, SnapshotChange>> {
        match &self.content {
            Content::Key(key) => Some(Cow::Owned(key.to_change())),
            Content::Change(change) => Some(Cow::Borrowed(change)),
            Content::Checkpoint | Content::Tree(..) => None,
        }
    }
}

impl Content {
    pub(super) fn of(change: SnapshotChange) -> Content {
        change.as_key().map_or_else(|| Content::Change(Arc::new(change)), Content::Key)
    }

    pub(super) fn apply(&self, snapshot: &mut Snapshot) {
        match self {
            Content::Key(key) => key.apply(snapshot),
            Content::Change(change) => change.apply(snapshot),
            Content::Checkpoint | Content::Tree(..) => {}
        }
    }

    /// [`Content::apply`] for many in turn. Keys that are typed or deleted in a row make one patch.
    pub(super) fn apply_all<'a>(all: impl Iterator<Item = &'a Content>, snapshot: &mut Snapshot) {
        let mut typing = Typing::default();
        for content in all {
            match content {
                Content::Key(key) => typing.add(key, snapshot),
                other => {
                    typing.flush(snapshot);
                    other.apply(snapshot);
                }
            }
        }
        typing.flush(snapshot);
    }

    /// How long it takes to apply, in keys.
    #[inline(always)]
    pub(super) fn work(&self) -> u32 {
        match self {
            Content::Key(_) => 1,
            Content::Change(change) => (change.heap_bytes() / 128).min(1 << 24) as u32 + 1,
            Content::Checkpoint | Content::Tree(..) => 0,
        }
    }
}
