//! The commonest edit of all: giving each match one more attribute, the same for all.
//!
//! Where every name is plain, and none is code in a template, that needs no sorting of changes and no
//! check on the result, and all the matches can share one attribute.

use super::action::{Action, Update};
use super::attributes::AttributeEdits;
use crate::render::MarkupRules;
use crate::syntax::{Syntax, Tag, is_plain_name, is_plain_spelling};
use crate::tree::{AttributeBuf, AttributeRef, Dialect, Node, Space};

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

    /// The attribute that `actions` add to `element`; `None` unless they are such an edit.
    #[inline]
    pub(super) fn added_by(&mut self, element: &Node, actions: &[Action]) -> Option<&AttributeBuf> {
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
        let is_other = |own: AttributeRef<'_>| {
            let bytes = own.name_bytes();
            is_plain_spelling(bytes)
                && bytes != name.as_bytes()
                && (syntax.is_none() || is_plain(own.get().name(), syntax))
        };
        let fits = (element.space(), element.dialect()) == (Space::Html, self.dialect)
            && element.tag() != Tag::Other
            && !element.has_stored_name()
            && element.attribute_refs().all(is_other)
            && !syntax.is_some_and(trims);
        self.last.as_ref().filter(|_| fits)
    }

    /// `element` after such `actions`.
    pub(super) fn add(&mut self, element: &Node, actions: &[Action]) -> Option<Node> {
        let (syntax, new) =
            (self.syntax, element.with_last_attribute(self.added_by(element, actions)?));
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
