//! Finds edits of which one would undo or discard another, before `perform.rs` makes any of them.

use std::mem::discriminant;

use super::EditError;
use super::action::Action;
use super::attributes::AttributeEdits;
use super::check::bad_name_in;
use super::error::Refusal;
use super::plan::{Plan, ROOT};
use crate::syntax::Syntax;

/// Checks the actions of one target against each other.
pub(super) fn check_actions(actions: &[Action], syntax: Option<Syntax>) -> Result<(), Refusal> {
    check_names(actions)?;
    // There may be any number of actions, and the first two of each kind stand for them all.
    let mut rivals: Vec<&Action> = Vec::new();
    let kind = |action: &Action| (discriminant(action), action.inserts_sibling());
    for action in actions {
        if rivals.iter().filter(|rival| kind(rival) == kind(action)).count() < 2 {
            if let Some(reason) = rivals.iter().find_map(|rival| clash(rival, action)) {
                return Err(Refusal::Conflict(reason.into()));
            }
            rivals.push(action);
        }
    }
    AttributeEdits::of(actions, syntax).map(drop)
}

/// [`check_actions`], but for the work that a lone action does not need: it conflicts with nothing.
pub(super) fn check_lone_or_several(
    actions: &[Action],
    syntax: Option<Syntax>,
) -> Result<(), Refusal> {
    if actions.len() < 2 { check_names(actions) } else { check_actions(actions, syntax) }
}

fn check_names(actions: &[Action]) -> Result<(), Refusal> {
    actions.iter().find_map(bad_name_in).map_or(Ok(()), |reason| Err(Refusal::Unwritable(reason)))
}

/// Why `a` and `b` cannot both be done to one node, whatever attributes they name.
fn clash(a: &Action, b: &Action) -> Option<&'static str> {
    let discards = |a: &Action, b: &Action| {
        (a.discards_content() && b.changes_content())
            || ((a.discards_node() || matches!(a, Action::Unwrap)) && b.changes_tag())
    };
    // An outer target could not tell such an action's text from text that is still to be replaced.
    let mixes_text = |a: &Action, b: &Action| {
        matches!(a, Action::ReplaceInText(_))
            && matches!(
                b,
                Action::Unwrap | Action::Wrap(..) | Action::WrapMarkup(_) | Action::Insert(..)
            )
    };
    match (a, b) {
        (Action::Remove, Action::Remove) => None,
        _ if a.takes_place() && b.takes_place() => Some("both decide what takes the node's place"),
        _ if discards(a, b) || discards(b, a) => Some("one discards what the other changes"),
        _ if mixes_text(a, b) || mixes_text(b, a) => {
            Some("replacing in text must be a step of its own")
        }
        (Action::Rename(_), Action::Rename(_)) => Some("both rename the element"),
        _ => None,
    }
}

impl Plan<'_> {
    /// [`check_actions`] for a target.
    pub(super) fn check_target(&self, target: usize) -> Result<(), EditError> {
        check_lone_or_several(&self.targets[target].actions, self.page.syntax())
            .map_err(|refusal| refusal.at(self.path(target)))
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
                _ if action.inserts_sibling() => true,
                Action::Remove | Action::Tidy => false,
                _ => !target.is_moved,
            };
            if let Some(outer) = around.filter(|_| target.actions.iter().any(is_lost)) {
                let reason = "the first discards the node that the second changes".into();
                return Err(EditError::Conflict {
                    first: self.path(outer),
                    second: self.path(at),
                    reason,
                });
            }
            let own = target.actions.iter().any(Action::discards_content).then_some(at);
            discarders.push(around.filter(|_| !target.is_moved).or(own));
        }
        Ok(())
    }
}
