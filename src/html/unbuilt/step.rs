//! [`Step`]: what one rewrite did to a page that has no tree, noted by the drafts that it changed.

use std::sync::{Mutex, OnceLock};

use ahash::AHashMap;

use super::lock;
use super::reshaping::{Replay, Reshaping};
use super::tree::SameShape;
use crate::html::handle::Built;
use crate::parse::drafts::{DraftId, Drafts};
use crate::provenance::{ByteRange, Splice};
use crate::tree::{AttributeBuf, Node};

pub(super) struct Step {
    /// It counts from 1.
    pub(super) number: u8,
    /// For each draft, what this step and the earlier ones have done there.
    marks: Vec<Mark>,
    pub(super) changes: Vec<ChangedElement>,
    /// The attributes that it adds or sets, each with its spelling.
    pub(super) attributes: Vec<(AttributeBuf, String)>,
    /// The new content of each `noscript` in which something changed.
    pub(super) markup: Vec<Splice>,
    /// What came and went after those changes, with the way to make that in a tree.
    pub(super) reshaping: Option<(Reshaping, Replay)>,
    /// The nodes that it [owns](Step::owner) and that someone may have seen.
    pub(super) kept: Mutex<AHashMap<DraftId, Node>>,
    /// The trees after this step, which later versions share. The second is made only if this step or an
    /// earlier one has a reshaping.
    pub(super) same_shape: OnceLock<SameShape>,
    pub(super) built: OnceLock<Built>,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    owner: u8,
    /// The last step that changed the element's own tag, or 0, and the index of that change there.
    changed_in: u8,
    change: u32,
}

pub(super) struct ChangedElement {
    pub(super) element: DraftId,
    pub(super) change: Change,
}

pub(super) enum Change {
    /// It gets one of the step's attributes, which is written at `offset`.
    Adds { attribute: u32, offset: u32 },
    /// One of those takes the place of its attribute at `index`, whose `value` lies there in the source.
    Sets { attribute: u32, index: u32, value: ByteRange },
    /// It gets the tag of this node, which has no children.
    Becomes(Node),
}

impl Step {
    /// A step that has done nothing yet.
    pub(super) fn after(last: Option<&Step>, drafts: &Drafts, candidates: usize) -> Step {
        Step {
            number: last.map_or(1, |last| last.number + 1),
            marks: last
                .map_or_else(|| vec![Mark::default(); drafts.len()], |last| last.marks.clone()),
            changes: Vec::with_capacity(candidates),
            attributes: Vec::new(),
            markup: Vec::new(),
            reshaping: None,
            kept: Mutex::default(),
            same_shape: OnceLock::new(),
            built: OnceLock::new(),
        }
    }

    /// The number of the last step that changed the draft or something in it, or else 0. Its node is the
    /// same from that step on.
    #[inline]
    pub(super) fn owner(&self, id: DraftId) -> usize {
        self.marks[id.index()].owner.into()
    }

    /// The number of the last step that changed the element's own tag, and the index of its change.
    #[inline]
    pub(super) fn latest_change(&self, id: DraftId) -> Option<(usize, usize)> {
        let Mark { changed_in, change, .. } = self.marks[id.index()];
        (changed_in > 0).then_some((changed_in.into(), change as usize))
    }

    /// `element` after the change at `index`.
    pub(super) fn apply(&self, index: usize, element: &Node) -> Node {
        match &self.changes[index].change {
            Change::Adds { attribute, .. } => {
                element.with_last_attribute(&self.attributes[*attribute as usize].0)
            }
            &Change::Sets { attribute, index, .. } => {
                let new = || self.attributes[attribute as usize].0.clone().into();
                let all = element.attribute_refs().zip(0..);
                element.with_stored_attributes(
                    all.map(|(own, at)| if at == index { new() } else { own.to_stored() }),
                )
            }
            Change::Becomes(tag) => tag.with_children_of(element),
        }
    }

    #[inline]
    pub(super) fn change(&mut self, drafts: &Drafts, element: DraftId, change: Change) {
        // It was kept with the changes inside it, and is no longer that node.
        if self.owner(element) == usize::from(self.number) {
            lock(&self.kept).remove(&element);
        }
        let mark = &mut self.marks[element.index()];
        (mark.changed_in, mark.change) = (self.number, self.changes.len() as u32);
        self.changes.push(ChangedElement { element, change });
        self.own(drafts, element);
    }

    /// Makes this step the owner of a draft and its ancestors.
    #[inline]
    pub(super) fn own(&mut self, drafts: &Drafts, id: DraftId) {
        for id in drafts.way_up(id) {
            if std::mem::replace(&mut self.marks[id.index()].owner, self.number) == self.number {
                break;
            }
        }
    }
}
