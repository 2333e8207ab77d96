//! [`Rule`]: one selector and what to do to its matches. `Recipe::apply` runs each in turn.

use std::ops::AddAssign;

use crate::edit::EditError;
use crate::{Edit, Html, Place, Selector};

/// An edit to make to every element that a selector matches.
#[derive(Clone, Debug)]
#[must_use]
pub struct Rule {
    selector: Selector,
    pub(super) edit: Edit,
    /// Where the matches go. An `Edit` names that by a path, which holds in one page only.
    destination: Option<(Place, Selector)>,
    pub(super) name: Option<String>,
    pub(super) line: Option<usize>,
}

/// How many elements a rule found and changed. Counts add up with `+=`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The elements that the selector matched.
    pub matched: usize,
    /// Those of them that the edit did not leave as they were.
    pub changed: usize,
}

impl Rule {
    /// The rule that makes `edit` to each match of `selector`.
    pub fn new(selector: Selector, edit: Edit) -> Rule {
        Rule { selector, edit, destination: None, name: None, line: None }
    }

    /// Also moves the matches, in their order, to a place at the element that `destination` matches.
    /// A page that has something to move is refused unless there is exactly one such element.
    pub fn moving_to(self, place: Place, destination: Selector) -> Rule {
        Rule { destination: Some((place, destination)), ..self }
    }

    /// The selector.
    pub fn selector(&self) -> &Selector {
        &self.selector
    }

    /// The rule's `name` in its file, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The line of its file on which the rule begins, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(super) fn apply(&self, page: &Html) -> Result<(Html, Count), EditError> {
        let Some((place, destination)) = &self.destination else {
            let (html, matched, changed) = page.rewrite_alike(&self.selector, &self.edit)?;
            return Ok((html, Count { matched, changed }));
        };
        let paths: Vec<_> = page.select(&self.selector).map(|found| found.path()).collect();
        let Some(first) = paths.first() else { return Ok((page.clone(), Count::default())) };
        let destinations: Vec<_> = page.select(destination).collect();
        let [only] = &destinations[..] else {
            let count = destinations.len();
            let reason = format!(
                "its destination `{destination}` matches {count} elements, and must match one"
            );
            return Err(EditError::WrongTarget { path: first.clone(), reason });
        };
        let (matched, edit) =
            (paths.len(), self.edit.clone().and(Edit::move_to(*place, only.path())));
        let moved = page.edit_all(paths.into_iter().map(|path| (path, edit.clone())))?;
        Ok(match moved == *page {
            true => (page.clone(), Count { matched, changed: 0 }),
            false => (moved, Count { matched, changed: matched }),
        })
    }
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Count) {
        self.matched += other.matched;
        self.changed += other.changed;
    }
}
