//! The commonest edit of all: giving each match one attribute, the same for all.
//!
//! Where every name is plain, and none is code in a template, that needs no sorting of changes and no
//! check on the result, and all the matches can share one attribute.

use super::action::{Action, Update};
use super::attributes::AttributeEdits;
use crate::render::MarkupRules;
use crate::syntax::{Syntax, Tag, is_plain_name, is_plain_spelling};
use crate::tree::{AttributeBuf, Dialect, Node, Space};

/// The name and the value, if all that `actions` do is to set one attribute.
pub(super) fn lone_setting(actions: &[Action]) -> Option<(&str, &str)> {
    match actions {
        [Action::Attribute(name, Update::Set(value), _)]
        | [Action::Attribute(name, Update::Set(value), _), Action::Tidy] => Some((name, value)),
        _ => None,
    }
}

/// Remembers the attribute that it added last.
pub(super) struct PlainAttribute {
    last: Option<AttributeBuf>,
    dialect: Dialect,
    syntax: Option<Syntax>,
}

impl PlainAttribute {
    pub(super) fn new(rules: MarkupRules) -> PlainAttribute {
        PlainAttribute { last: None, dialect: rules.dialect(), syntax: rules.syntax() }
    }

    /// The attribute that `actions` give `element`, with the index of the one that it replaces, if any.
    /// `None` unless they are such an edit, and make a difference.
    #[inline]
    pub(super) fn set_by(
        &mut self,
        element: &Node,
        actions: &[Action],
    ) -> Option<(&AttributeBuf, Option<usize>)> {
        let ((name, value), syntax) = (lone_setting(actions)?, self.syntax);
        if self.last.as_ref().is_none_or(|last| (last.name(), last.value()) != (name, Some(value)))
        {
            let has_code =
                |it: Syntax| matches!(it, Syntax::Custom(_)) || it.is_verbatim_value(name, value);
            (is_plain(name, syntax) && !syntax.is_some_and(has_code)).then_some(())?;
            self.last = Some(AttributeBuf::new(name, value));
        }
        let trims = |it: Syntax| {
            let last = element.attributes().next_back().and_then(|last| last.value());
            last.is_some_and(|last| it.trims(last)[1])
        };
        let mut index = None;
        for (at, own) in element.attribute_refs().enumerate() {
            let bytes = own.name_bytes();
            (is_plain_spelling(bytes) && (syntax.is_none() || is_plain(own.get().name(), syntax)))
                .then_some(())?;
            if bytes == name.as_bytes() {
                // In a template the old value may be code.
                (syntax.is_none()
                    && index.replace(at).is_none()
                    && own.get().value() != Some(value))
                .then_some(())?;
            }
        }
        let fits = (element.space(), element.dialect()) == (Space::Html, self.dialect)
            && element.tag() != Tag::Other
            && !element.has_stored_name()
            && !syntax.is_some_and(trims);
        Some((self.last.as_ref().filter(|_| fits)?, index))
    }

    /// `element` after such `actions`, if they add the attribute.
    pub(super) fn add(&mut self, element: &Node, actions: &[Action]) -> Option<Node> {
        let (syntax, (attribute, None)) = (self.syntax, self.set_by(element, actions)?) else {
            return None;
        };
        let new = element.with_last_attribute(attribute);
        let in_general = || AttributeEdits::of(actions, syntax).ok()?.apply(element, element).ok();
        debug_assert_eq!(in_general().as_ref(), Some(&new));
        Some(new)
    }
}

/// Whether the attribute `name` is of the commonest kind, and is no code in `syntax`.
#[inline]
fn is_plain(name: &str, syntax: Option<Syntax>) -> bool {
    is_plain_name(name)
        && syntax.is_none_or(|it| !it.is_directive(name) && (it.language().binding)(name).is_none())
}
