//! The targets of some edits and the ways down to them, as one small tree.

use std::collections::BTreeMap;

use super::EditError;
use super::edit::{Action, Content, Edit};
use crate::Html;
use crate::select::Select;
use crate::syntax::Tag;
use crate::tree::{Node, Path};

/// A node that is edited, or that has an edited descendant.
pub(super) struct Target<'a> {
    pub(super) node: &'a Node,
    /// An earlier target; the root is its own parent.
    pub(super) parent: usize,
    pub(super) index: usize,
    /// The targets among its children, by their index there.
    pub(super) children: BTreeMap<usize, usize>,
    pub(super) actions: Vec<Action>,
    /// Whether its edit is still to be asked for.
    pub(super) is_match: bool,
    pub(super) is_in_form: bool,
    /// What takes its place, once that is worked out.
    pub(super) result: Option<Vec<Node>>,
}

pub(super) struct Plan<'a> {
    pub(super) page: &'a Html,
    pub(super) targets: Vec<Target<'a>>,
}

pub(super) const ROOT: usize = 0;

impl<'a> Plan<'a> {
    pub(super) fn new(page: &'a Html) -> Plan<'a> {
        let mut targets = Vec::with_capacity(16);
        targets.push(Target::new(page.document(), ROOT, 0, false));
        Plan { page, targets }
    }

    pub(super) fn add(&mut self, path: &Path, edit: Edit) -> Result<(), EditError> {
        let target = self.find(path)?;
        for action in edit.0 {
            if let Action::MoveTo(place, destination) = &action {
                let destination = self.find(destination)?;
                self.targets[destination]
                    .actions
                    .push(Action::Insert(*place, Content::Moved(target)));
            }
            self.targets[target].actions.push(action);
        }
        Ok(())
    }

    pub(super) fn add_matches(&mut self, mut matches: Select<'a>) {
        let mut trail = vec![ROOT];
        while let Some((kept, further)) = matches.next_turn() {
            trail.truncate(kept + 1);
            for (index, node) in further {
                trail.push(self.child(trail[trail.len() - 1], index, node));
            }
            self.targets[trail[trail.len() - 1]].is_match = true;
        }
    }

    pub(super) fn path(&self, target: usize) -> Path {
        let upward = std::iter::successors(Some(target), |&at| Some(self.targets[at].parent));
        let mut indexes: Vec<usize> =
            upward.take_while(|&at| at != ROOT).map(|at| self.targets[at].index).collect();
        indexes.reverse();
        indexes.into()
    }

    fn find(&mut self, path: &Path) -> Result<usize, EditError> {
        let step = |parent: usize, &index: &usize| {
            let node = self.targets[parent].node.children().get(index)?;
            Some(self.child(parent, index, node))
        };
        path.indexes().iter().try_fold(ROOT, step).ok_or_else(|| EditError::StalePath(path.clone()))
    }

    fn child(&mut self, parent: usize, index: usize, node: &'a Node) -> usize {
        let (next, is_in_form) = (self.targets.len(), self.targets[parent].is_in_form);
        let child = *self.targets[parent].children.entry(index).or_insert(next);
        if child == next {
            self.targets.push(Target::new(
                node,
                parent,
                index,
                is_in_form || node.html_tag() == Tag::Form,
            ));
        }
        child
    }
}

impl<'a> Target<'a> {
    fn new(node: &'a Node, parent: usize, index: usize, is_in_form: bool) -> Target<'a> {
        let (children, actions) = (BTreeMap::new(), Vec::new());
        Target { node, parent, index, children, actions, is_match: false, is_in_form, result: None }
    }

    pub(super) fn is_moved(&self) -> bool {
        self.actions.iter().any(|action| matches!(action, Action::MoveTo(..)))
    }
}
