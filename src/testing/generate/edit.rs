//! Random edits for `Generator::edits`. Each is made before its page is known, so it names its
//! target by a number that fits any page.

use std::ops::Range;

use super::Generator;
use crate::edit::EditError;
use crate::random::SeededRandom;
use crate::testing::shrink::Reducible;
use crate::tree::AttributeBuf;
use crate::{Category, Edit, Html, Node, Path, Place};

/// Text that could join its neighbours in the source into a reference, a tag or a line break.
const AWKWARD_TEXTS: &[&str] = &["", "x", "p;", "b>", "\n", "é<&'"];

/// One edit that fits any page, since it names nodes by number, modulo how many the page has.
///
/// ```
/// use coppice_html::{diff, testing::Generator};
/// use proptest::prelude::*;
///
/// let generator = Generator::default();
/// proptest!(|(page in generator.documents(), steps in generator.edits())| {
///     let edited = steps.iter().fold(page.clone(), |page, step| step.apply(&page).unwrap_or(page));
///     prop_assert_eq!(diff(&page, &edited).apply(&page).unwrap(), edited);
/// });
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EditStep {
    target: usize,
    other: usize,
    action: Action,
}

/// What an [`EditStep`] does to its target. Each is the [`Edit`] of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Removes it.
    Remove,
    /// Puts its children in its place.
    Unwrap,
    /// Puts it in this element.
    Wrap(Node),
    /// Puts this node in its place.
    Replace(Node),
    /// Inserts this node at it.
    Insert(Place, Node),
    /// Inserts the step's [other node](EditStep::other) at it, which then occurs twice.
    Paste(Place),
    /// Moves it to the step's [other node](EditStep::other).
    MoveTo(Place),
    /// Sets this attribute.
    SetAttribute(AttributeBuf),
    /// Removes the attribute of this name.
    RemoveAttribute(String),
    /// Gives it this name.
    Rename(String),
}

impl EditStep {
    /// What the step does.
    pub fn action(&self) -> &Action {
        &self.action
    }

    /// The node of `page` that the step edits. It is the root only if the page is empty.
    pub fn target(&self, page: &Html) -> Path {
        nth_node(page, self.target)
    }

    /// The node of `page` that the step pastes, or moves its target to.
    pub fn other(&self, page: &Html) -> Path {
        nth_node(page, self.other)
    }

    /// The next version. Finding the target takes a walk.
    ///
    /// # Errors
    ///
    /// As for [`Html::edit`]. Many steps do not apply to the node that they meet.
    pub fn apply(&self, page: &Html) -> Result<Html, EditError> {
        let edit = match &self.action {
            Action::Remove => Edit::remove(),
            Action::Unwrap => Edit::unwrap(),
            Action::Wrap(wrapper) => Edit::wrap(wrapper.clone()),
            Action::Replace(node) => Edit::replace(node),
            Action::Insert(place, node) => Edit::insert(*place, node),
            Action::Paste(place) => {
                Edit::insert(*place, page.get(&self.other(page)).unwrap_or(page.document()))
            }
            Action::MoveTo(place) => Edit::move_to(*place, self.other(page)),
            Action::SetAttribute(new) => {
                Edit::set_attribute(new.name(), new.value().unwrap_or_default())
            }
            Action::RemoveAttribute(name) => Edit::remove_attribute(name),
            Action::Rename(name) => Edit::rename(name),
        };
        page.edit(&self.target(page), edit)
    }
}

fn nth_node(page: &Html, number: usize) -> Path {
    let counts =
        |node: &Node| !matches!(node.category(), Category::Document | Category::TemplateContent);
    let wanted = number % page.walk().filter(|node| counts(node)).count().max(1);
    let mut numbers = 0..;
    let is_wanted = |node: &Node| counts(node) && numbers.next() == Some(wanted);
    page.document().find_path(is_wanted, |_| true).unwrap_or_default()
}

impl Generator {
    pub(in crate::testing) fn make_edit(&self, random: &mut SeededRandom) -> EditStep {
        let place = random.pick(&[Place::Before, Place::Start, Place::End, Place::After]);
        let name = random.any_of(&self.vocabulary.elements).map_or("div", String::as_str);
        let (text, attribute) = (random.pick(AWKWARD_TEXTS), self.make_attribute(random));
        let node = match random.one_in(2) {
            true => Node::text(text),
            false => self.clone().size(self.size.min(4)).make_node(random),
        };
        let action = match random.below(12) {
            0 => Action::Remove,
            1 => Action::Unwrap,
            2 => Action::Wrap(Node::element(name)),
            3 => Action::Replace(node),
            4 | 5 => Action::Insert(place, node),
            6 => Action::Paste(place),
            7 => Action::MoveTo(place),
            8 => Action::SetAttribute(attribute),
            9 => Action::SetAttribute(AttributeBuf::new(attribute.name(), text)),
            10 => Action::RemoveAttribute(random.pick(&["class", "href", attribute.name()]).into()),
            _ => Action::Rename(name.into()),
        };
        // Pages may be far larger than the generator's own.
        EditStep { target: random.below(1 << 20), other: random.below(1 << 20), action }
    }
}

/// The grains are those of the node or attribute that the step holds.
impl Reducible for EditStep {
    const GRAINS: usize = Node::GRAINS;

    fn parts(&self, grain: usize) -> usize {
        match &self.action {
            Action::Replace(node) | Action::Insert(_, node) => node.parts(grain),
            Action::SetAttribute(attribute) if grain == 0 => attribute.parts(grain),
            _ => 0,
        }
    }

    fn without(&self, grain: usize, parts: Range<usize>) -> Option<EditStep> {
        let action = match &self.action {
            Action::Replace(node) => Action::Replace(node.without(grain, parts)?),
            Action::Insert(place, node) => Action::Insert(*place, node.without(grain, parts)?),
            Action::SetAttribute(attribute) => {
                Action::SetAttribute(attribute.without(grain, parts)?)
            }
            _ => return None,
        };
        Some(EditStep { action, ..*self })
    }
}
