//! The commonest edit of all: giving each match one more attribute, the same for all.
//!
//! Where every name is plain, and none is code in a template, that needs no sorting of changes and no
//! check on the result, and all the matches can share one attribute.

use super::action::{Action, Update};
use super::attributes::AttributeEdits;
use crate::render::MarkupRules;
use crate::syntax::{Syntax, Tag, is_plain_name};
use crate::tree::{AttributeBuf, Node, Space};

/// The name and the value, if all that `actions` do is to set one attribute.
pub(super) fn lone_setting(actions: &[Action]) -> Option<(&str, &str)> {
    match actions {
        [Action::Attribute(name, Update::Set(value), _)]
        | [Action::Attribute(name, Update::Set(value), _), Action::Tidy] => Some((name, value)),
        _ => None,
    }
}

/// Remembers the attribute that it added last.
#[derive(Default)]
pub(super) struct PlainAttribute(Option<AttributeBuf>);

impl PlainAttribute {
    /// `element` after `actions`; `None` unless they are such an edit.
    pub(super) fn add(
        &mut self,
        element: &Node,
        actions: &[Action],
        rules: MarkupRules,
    ) -> Option<Node> {
        let (name, value) = lone_setting(actions)?;
        let syntax = rules.syntax();
        let is_plain = |name: &str| {
            is_plain_name(name)
                && syntax.is_none_or(|it| {
                    !it.is_directive(name) && (it.language().binding)(name).is_none()
                })
        };
        if self.0.as_ref().is_none_or(|last| (last.name(), last.value()) != (name, Some(value))) {
            let has_code =
                |it: Syntax| matches!(it, Syntax::Custom(_)) || it.is_verbatim_value(name, value);
            (is_plain(name) && !syntax.is_some_and(has_code)).then_some(())?;
            self.0 = Some(AttributeBuf::new(name, value));
        }
        let trims = |it: Syntax| {
            element
                .attributes()
                .next_back()
                .and_then(|last| last.value())
                .is_some_and(|last| it.trims(last)[1])
        };
        let fits = (element.space(), element.dialect()) == (Space::Html, rules.dialect())
            && element.tag() != Tag::Other
            && !element.has_stored_name()
            && element.attributes().all(|own| own.name() != name && is_plain(own.name()))
            && !syntax.is_some_and(trims);
        let new = element.with_last_attribute(self.0.as_ref().filter(|_| fits)?);
        let in_general = || AttributeEdits::of(actions, syntax).ok()?.apply(element, element).ok();
        debug_assert_eq!(in_general().as_ref(), Some(&new));
        Some(new)
    }
}
