//! Sorts a plan's targets so that `perform.rs` reaches each after everything that ends up inside it,
//! which with moves is not just its descendants. A move into itself has no such order, and is refused.

use super::EditError;
use super::Place;
use super::action::{Action, Content};
use super::error::Refusal;
use super::plan::{Plan, ROOT};

impl Plan<'_> {
    /// The targets, each after all that ends up inside it.
    pub(super) fn order(&self) -> Result<Vec<usize>, EditError> {
        let moved_to = |target: usize, places: [Place; 2]| {
            self.targets[target].actions.iter().filter_map(move |action| match action {
                Action::Insert(place, Content::Moved(moved)) if places.contains(place) => {
                    Some(*moved)
                }
                _ => None,
            })
        };
        let root_actions = &self.targets[ROOT].actions;
        if root_actions.iter().any(|action| {
            matches!(action, Action::MoveTo(..) | Action::Insert(Place::Before | Place::After, _))
        }) {
            return Err(Refusal::WrongTarget("the root has no siblings and cannot move")
                .at(self.path(ROOT)));
        }
        let mut order = Vec::with_capacity(self.targets.len());
        let mut pending = vec![ROOT];
        while let Some(target) = pending.pop() {
            order.push(target);
            for (_, child) in self.targets[target].children.iter() {
                pending.extend((!self.targets[child].is_moved).then_some(child));
                pending.extend(moved_to(child, [Place::Before, Place::After]));
            }
            pending.extend(moved_to(target, [Place::Start, Place::End]));
        }
        order.reverse();

        if order.len() < self.targets.len() {
            order.sort_unstable();
            let lost = (0..self.targets.len())
                .find(|target| order.binary_search(target).is_err())
                .unwrap_or(ROOT);
            return Err(Refusal::WrongTarget("it would be moved into itself").at(self.path(lost)));
        }
        Ok(order)
    }
}
