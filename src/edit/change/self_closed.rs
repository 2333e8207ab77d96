//! Refuses an edit that would take in what follows a `/>` which closed nothing.
//!
//! In HTML, `<x-price /> with tax` leaves the element open, so the text is inside it. Its author
//! thinks otherwise, and would lose the text by replacing the element. Templates have their own
//! check, in `template/extent.rs`.

use super::Place;
use super::action::Action;
use super::error::Refusal;
use super::plan::{Plan, ROOT};
use crate::Html;
use crate::provenance::ParseErrorId;
use crate::tree::Node;

impl Html {
    /// The standard parser reports each such `/>`, which is quicker to learn than where a tag lies.
    pub(super) fn may_have_idle_slash(&self) -> bool {
        let errors =
            self.provenance().parsed().and_then(|parsed| parsed.details()?.errors.as_ref());
        errors.is_none_or(|errors| {
            errors
                .iter()
                .any(|it| it.id == ParseErrorId::NonVoidHtmlElementStartTagWithTrailingSolidus)
        })
    }
}

impl Plan<'_> {
    /// Checks the actions of `target`, which have been carried out on the node `given`.
    pub(super) fn check_self_closed(&self, target: usize, given: &Node) -> Result<(), Refusal> {
        let own = &self.targets[target];
        let takes_in_content = |action: &Action| match action {
            Action::Replace(new, _) => !new.same_name(given),
            Action::Insert(place, _) => matches!(place, Place::End | Place::After),
            // Inside another match, the same text would be replaced either way.
            Action::ReplaceInText(_) => !self.is_inside_match(target) && own.differs_from(given),
            Action::Unwrap => false,
            _ => {
                action.takes_place() || action.changes_content() || matches!(action, Action::SlugId)
            }
        };
        let has_content = || own.node.children().iter().any(|child| child.as_text() != Some(""));
        if self.page.syntax().is_some()
            || !self.may_have_idle_slash
            || !own.actions.iter().any(takes_in_content)
        {
            return Ok(());
        }
        if !self.page.start_tag(own.node).is_some_and(|(_, tag)| tag.ends_in_slash)
            || !has_content()
        {
            return Ok(());
        }
        let name = own.node.name().unwrap_or_default();
        Err(Refusal::Unwritable(format!(
            "in HTML the `/>` of <{name} /> closes nothing, so the edit would take in what follows \
             it; give it an end tag, or name the page's syntax"
        )))
    }

    fn is_inside_match(&self, target: usize) -> bool {
        let parent = |&at: &usize| (at != ROOT).then(|| self.targets[at].parent);
        std::iter::successors(parent(&target), parent).any(|at| self.targets[at].is_match)
    }
}
