//! Finding edits of which one would undo or discard another.

use super::EditError;
use super::edit::{Action, Place};
use super::plan::{Plan, ROOT};

impl Action {
    /// Whether it decides what stands in the node's place.
    fn is_fate(&self) -> bool {
        matches!(
            self,
            Action::Replace(_)
                | Action::Remove
                | Action::Unwrap
                | Action::Wrap(_)
                | Action::MoveTo(..)
        )
    }

    fn discards_node(&self) -> bool {
        matches!(self, Action::Replace(_) | Action::Remove)
    }

    fn discards_content(&self) -> bool {
        self.discards_node() || matches!(self, Action::SetText(_))
    }

    fn changes_tag(&self) -> bool {
        matches!(self, Action::Rename(_) | Action::Attribute(..))
    }

    fn changes_content(&self) -> bool {
        matches!(self, Action::SetText(_) | Action::Insert(Place::Start | Place::End, _))
    }

    /// Why this and `other` cannot both be done to one node.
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
            (Action::Attribute(a, first), Action::Attribute(b, second))
                if a.eq_ignore_ascii_case(b) =>
            {
                let (first, second) = (first.tokens(), second.tokens());
                let overlap = first.is_empty()
                    || second.is_empty()
                    || first.iter().any(|token| second.contains(token));
                overlap.then_some("both change the same attribute or token")
            }
            _ => None,
        }
    }
}

impl Plan<'_> {
    /// Checks the actions of one target against each other.
    pub(super) fn check_target(&self, target: usize) -> Result<(), EditError> {
        // There may be any number of insertions, and the first of each kind stands for them all.
        let actions = &self.targets[target].actions;
        if actions.len() < 2 {
            return Ok(());
        }
        let inside = actions
            .iter()
            .find(|action| matches!(action, Action::Insert(Place::Start | Place::End, _)));
        let rivals: Vec<&Action> = actions
            .iter()
            .filter(|action| !matches!(action, Action::Insert(..)))
            .chain(inside)
            .collect();
        let mut pairs = rivals
            .iter()
            .enumerate()
            .flat_map(|(at, a)| rivals[at + 1..].iter().map(move |b| (a, b)));
        pairs
            .find_map(|(a, b)| a.clashes_with(b))
            .map_or(Ok(()), |reason| Err(self.conflict(target, target, reason)))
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
                _ => !target.is_moved(),
            };
            if let Some(outer) = around.filter(|_| target.actions.iter().any(is_lost)) {
                return Err(self.conflict(
                    outer,
                    at,
                    "the first discards the node that the second changes",
                ));
            }
            let own = target.actions.iter().any(Action::discards_content).then_some(at);
            discarders.push(around.filter(|_| !target.is_moved()).or(own));
        }
        Ok(())
    }

    pub(super) fn conflict(&self, first: usize, second: usize, reason: &'static str) -> EditError {
        EditError::Conflict { first: self.path(first), second: self.path(second), reason }
    }
}
