//! Finding edits of which one would undo or discard another.

use std::mem::discriminant;

use ahash::AHashSet;

use super::EditError;
use super::attributes::{ByAttribute, Updates};
use super::edit::{Action, Place};
use super::plan::{Plan, ROOT};

impl Action {
    /// Whether it decides what stands in the node's place.
    pub(super) fn is_fate(&self) -> bool {
        matches!(
            self,
            Action::Replace(_)
                | Action::ReplaceMarkup(_)
                | Action::Remove
                | Action::Unwrap
                | Action::Wrap(_)
                | Action::MoveTo(..)
        )
    }

    fn discards_node(&self) -> bool {
        matches!(self, Action::Replace(_) | Action::ReplaceMarkup(_) | Action::Remove)
    }

    pub(super) fn discards_content(&self) -> bool {
        self.discards_node() || matches!(self, Action::SetText(_) | Action::SetMarkup(_))
    }

    pub(super) fn changes_tag(&self) -> bool {
        matches!(self, Action::Rename(_) | Action::Attribute(..))
    }

    pub(super) fn changes_content(&self) -> bool {
        matches!(
            self,
            Action::SetText(_)
                | Action::SetMarkup(_)
                | Action::Insert(Place::Start | Place::End, _)
        )
    }

    /// Why this and `other` cannot both be done to one node, whatever attributes they name.
    fn clashes_with(&self, other: &Action) -> Option<&'static str> {
        let one_way = |a: &Action, b: &Action| {
            (a.discards_content() && b.changes_content())
                || ((a.discards_node() || matches!(a, Action::Unwrap)) && b.changes_tag())
        };
        match (self, other) {
            (Action::Remove, Action::Remove) => None,
            _ if self.is_fate() && other.is_fate() => {
                Some("both decide what takes the node's place")
            }
            _ if one_way(self, other) || one_way(other, self) => {
                Some("one discards what the other changes")
            }
            (Action::Rename(_), Action::Rename(_)) => Some("both rename the element"),
            _ => None,
        }
    }
}

impl Updates<'_> {
    fn clash(&self) -> Option<String> {
        let name = self.name;
        let mut seen = AHashSet::new();
        if self.list.len() < 2 {
            None
        } else if self.list.iter().any(|update| update.tokens().next().is_none()) {
            Some(format!("both change the attribute {name:?}"))
        } else {
            let mut tokens = self.list.iter().flat_map(|update| update.tokens());
            let token = tokens.find(|&token| !seen.insert(token))?;
            Some(format!("both change the token {token:?} of {name:?}"))
        }
    }
}

impl Plan<'_> {
    /// Checks the actions of one target against each other.
    pub(super) fn check_target(&self, target: usize) -> Result<(), EditError> {
        let actions = &self.targets[target].actions;
        if actions.len() < 2 {
            return Ok(());
        }
        // There may be any number of actions, and the first two of each kind stand for them all.
        let mut rivals: Vec<&Action> = Vec::new();
        for action in actions {
            let alike = rivals.iter().filter(|rival| discriminant(**rival) == discriminant(action));
            if alike.count() < 2
                && !matches!(action, Action::Insert(Place::Before | Place::After, _))
            {
                if let Some(reason) = rivals.iter().find_map(|rival| rival.clashes_with(action)) {
                    return Err(self.conflict(target, target, reason));
                }
                rivals.push(action);
            }
        }
        match ByAttribute::of(actions).groups.iter().find_map(Updates::clash) {
            Some(reason) => Err(self.conflict(target, target, &reason)),
            None => Ok(()),
        }
    }

    /// Checks that nothing is changed inside what is discarded. It may be removed or moved out.
    pub(super) fn check_nesting(&self) -> Result<(), EditError> {
        if self.targets.iter().all(|target| target.children.is_empty() || target.actions.is_empty())
        {
            return Ok(());
        }
        // For each target, the outermost one that discards its content.
        let mut discarders: Vec<Option<usize>> = Vec::with_capacity(self.targets.len());
        for (at, target) in self.targets.iter().enumerate() {
            let around = if at == ROOT { None } else { discarders[target.parent] };
            let is_lost = |action: &Action| match action {
                Action::Insert(Place::Before | Place::After, _) => true,
                Action::Remove => false,
                _ => !target.is_moved,
            };
            if let Some(outer) = around.filter(|_| target.actions.iter().any(is_lost)) {
                return Err(self.conflict(
                    outer,
                    at,
                    "the first discards the node that the second changes",
                ));
            }
            let own = target.actions.iter().any(Action::discards_content).then_some(at);
            discarders.push(around.filter(|_| !target.is_moved).or(own));
        }
        Ok(())
    }

    fn conflict(&self, first: usize, second: usize, reason: &str) -> EditError {
        let reason = reason.to_owned();
        EditError::Conflict { first: self.path(first), second: self.path(second), reason }
    }
}
