//! The nodes of a version that has no tree, which are built for a rewrite's handler.
//!
//! A node that a caller has seen must be the one in the tree, should that be built later. But few
//! handlers keep their node, and one that is freed at once costs less time and no memory. So it is only *lent*. If
//! anyone still holds a part of it when the next is built, all of it is *kept*, for good.

use std::sync::Arc;

use super::step::{Change, Step};
use super::{Steps, lock};
use crate::parse::drafts::{DraftId, Drafted, Drafts, KeptNodes, Overlay};
use crate::tree::Node;

/// One version of some drafts: that after the `earlier` steps, and then after the `last`.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub(super) earlier: &'a [Arc<Step>],
    pub(super) last: Option<&'a Step>,
}

/// The node for `element` in the version after `steps`.
pub(super) struct Loan {
    pub(super) element: DraftId,
    pub(super) node: Node,
    pub(super) steps: Steps,
}

impl Loan {
    /// Frees the node, or keeps it. One that is still in use is held by its user.
    #[inline]
    pub(super) fn settle(self, Drafted { drafts, kept, .. }: &mut Drafted) {
        if !self.node.is_unique_throughout() {
            Version::after(&self.steps).keep(drafts, kept, self.element, &self.node);
        }
    }
}

impl<'a> Version<'a> {
    pub(super) fn after(steps: &'a [Arc<Step>]) -> Version<'a> {
        let (last, earlier) = steps.split_last().unzip();
        Version { earlier: earlier.unwrap_or_default(), last: last.map(|last| &**last) }
    }

    /// `None` for 0, which is the parse.
    #[inline]
    fn step(self, number: usize) -> Option<&'a Step> {
        self.earlier.get(number.checked_sub(1)?).map(|step| &**step).or(self.last)
    }

    #[inline]
    fn owner(self, id: DraftId) -> Option<&'a Step> {
        self.step(self.last?.owner(id))
    }

    #[inline]
    pub(super) fn latest_change(self, id: DraftId) -> Option<&'a Change> {
        let (number, index) = self.last?.latest_change(id)?;
        Some(&self.step(number)?.changes[index].change)
    }

    /// A parsed `element`, with its tag as it is in this version.
    #[inline]
    pub(super) fn changed(self, id: DraftId, element: Node) -> Node {
        match self.last.and_then(|last| last.latest_change(id)) {
            Some((number, index)) => self.after_change(id, element, number, index),
            None => element,
        }
    }

    fn after_change(self, id: DraftId, element: Node, number: usize, index: usize) -> Node {
        let before = Version::after(&self.earlier[..number - 1]).changed(id, element);
        self.step(number).map_or_else(|| before.clone(), |step| step.apply(index, &before))
    }

    /// Makes `node` that of the draft `id` in this version, and likewise all below it.
    pub(super) fn keep(self, drafts: &Drafts, parsed: &mut KeptNodes, id: DraftId, node: &Node) {
        let is_new = match self.owner(id) {
            Some(step) => lock(&step.kept).insert(id, node.clone()).is_none(),
            None => parsed.keep(drafts, id, node),
        };
        for (id, child) in drafts.children(id).zip(node.children()).take_while(|_| is_new) {
            self.keep(drafts, parsed, id, child);
        }
    }
}

/// A version, with the nodes of its parse that are kept.
impl Overlay for (Version<'_>, &KeptNodes) {
    #[inline(always)]
    fn known(&self, id: DraftId) -> Option<Node> {
        match self.0.owner(id) {
            Some(step) => lock(&step.kept).get(&id).cloned(),
            None => self.1.known(id),
        }
    }

    #[inline(always)]
    fn changed(&self, id: DraftId, element: Node) -> Node {
        self.0.changed(id, element)
    }
}
