//! [`ApplyError`]: a refusal of one rule on one page, with the place in its source.

use crate::Html;
use crate::edit::EditError;
use crate::html::report::Location;

/// A rule was refused on one page.
#[derive(Clone, Debug, thiserror::Error)]
#[error("rule {}{}: {cause}", .rule + 1, .location.map(|at| format!(", on the element at {at}")).unwrap_or_default())]
pub struct ApplyError {
    rule: usize,
    location: Option<Location>,
    cause: Box<EditError>,
}

impl ApplyError {
    /// `page` is the version that the rule was given, to which the paths in `cause` belong. Earlier
    /// rules made it of the `original`, and may have moved its lines.
    pub(super) fn new(rule: usize, original: &Html, page: &Html, cause: EditError) -> ApplyError {
        let node = cause.path().and_then(|path| page.get(path));
        let location = node.and_then(|node| {
            let unedited =
                original.follow(page, node).and_then(|it| Location::of_node(original, it.node()));
            unedited.or_else(|| Location::of_node(page, node))
        });
        ApplyError { rule, location, cause: Box::new(cause) }
    }

    /// The index of the rule in [`Recipe::rules`](super::Recipe::rules).
    pub fn rule(&self) -> usize {
        self.rule
    }

    /// Where the element that could not be edited stands in the page's source.
    pub fn location(&self) -> Option<Location> {
        self.location
    }

    /// Why the edit was refused.
    pub fn cause(&self) -> &EditError {
        &self.cause
    }
}
