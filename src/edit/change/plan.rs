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
    pub(super) children: Branches,
    pub(super) actions: Vec<Action>,
    /// Whether its edit is still to be asked for.
    pub(super) is_match: bool,
    pub(super) is_moved: bool,
    pub(super) is_in_form: bool,
    /// Whether its node was rebuilt with text that is still to be joined.
    pub(super) is_loose: bool,
    pub(super) outcome: Outcome,
}

/// What takes a target's place. The default is nothing.
pub(super) enum Outcome {
    One(Node),
    Many(Vec<Node>),
    /// The children of this container, which was unwrapped.
    ChildrenOf(Node),
}

impl Default for Outcome {
    fn default() -> Outcome {
        Outcome::Many(Vec::new())
    }
}

/// The targets among a target's children, by their index there. Most have one, which takes no
/// allocation.
#[derive(Default)]
pub(super) struct Branches {
    first: Option<(usize, usize)>,
    later: BTreeMap<usize, usize>,
}

impl Branches {
    pub(super) fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    /// Each index with its target, in order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.first.into_iter().chain(self.later.iter().map(|(&index, &target)| (index, target)))
    }

    fn get_or_insert(&mut self, index: usize, new: usize) -> usize {
        match self.first {
            Some((first, target)) if first == index => target,
            Some((first, _)) if first < index => *self.later.entry(index).or_insert(new),
            _ => {
                self.later.extend(self.first.replace((index, new)));
                new
            }
        }
    }
}

pub(super) struct Plan<'a> {
    pub(super) page: &'a Html,
    pub(super) targets: Vec<Target<'a>>,
    /// The documents that markup to insert has been parsed to.
    pub(super) parsed: Vec<Node>,
}

pub(super) const ROOT: usize = 0;

impl<'a> Plan<'a> {
    pub(super) fn new(page: &'a Html) -> Plan<'a> {
        let mut targets = Vec::with_capacity(16);
        targets.push(Target::new(page.document(), ROOT, 0, false));
        Plan { page, targets, parsed: Vec::new() }
    }

    pub(super) fn add(&mut self, path: &Path, edit: Edit) -> Result<(), EditError> {
        let target = self.find(path)?;
        for action in &edit.0 {
            if let Action::MoveTo(place, destination) = action {
                let destination = self.find(destination)?;
                self.targets[destination]
                    .actions
                    .push(Action::Insert(*place, Content::Moved(target)));
                self.targets[target].is_moved = true;
            }
        }
        match &mut self.targets[target].actions {
            actions if actions.is_empty() => *actions = edit.0,
            actions => actions.extend(edit.0),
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
        path.indexes()
            .iter()
            .try_fold(ROOT, step)
            .ok_or_else(|| EditError::StalePath { path: path.clone() })
    }

    fn child(&mut self, parent: usize, index: usize, node: &'a Node) -> usize {
        let (next, is_in_form) = (self.targets.len(), self.targets[parent].is_in_form);
        let child = self.targets[parent].children.get_or_insert(index, next);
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
        Target {
            node,
            parent,
            index,
            children: Branches::default(),
            actions: Vec::new(),
            is_match: false,
            is_moved: false,
            is_in_form,
            is_loose: false,
            outcome: Outcome::default(),
        }
    }

    pub(super) fn is_unwrapped(&self) -> bool {
        self.actions.iter().any(|action| matches!(action, Action::Unwrap))
    }
}
