//! What rules with patterns need of this folder: an edit of its own for each match, and the checks on
//! templates for a change that was made in the source.

use super::action::Action;
use super::children::VersionBuilder;
use super::plan::{Plan, ROOT};
use super::template::TemplateGuard;
use super::template::odd_tags::odd_attribute;
use super::{Edit, EditError};
use crate::html::noscript::Surroundings;
use crate::tree::{AddressMap, AddressSet, Node};
use crate::{Cursor, Html, Selector};

impl Html {
    /// [`Html::rewrite`] for the elements whose addresses are in `edits`, which `selector` found if there
    /// is one. No text is replaced in the `spared` nodes. It also returns how many elements changed.
    /// An edit of the root only replaces text. The content of a `noscript` comes with its `surroundings`.
    pub(crate) fn rewrite_each(
        &self,
        selector: Option<&Selector>,
        edits: AddressMap<Edit>,
        spared: AddressSet,
        surroundings: Option<&Surroundings>,
    ) -> Result<(Html, usize), EditError> {
        self.document().check_size()?;
        let any = Selector::parse("*")?;
        let mut plan = match surroundings {
            Some(surroundings) => Plan::in_noscript(self, surroundings, selector),
            None => Plan::in_page(self, selector),
        };
        plan.mark_matches(selector.filter(|_| surroundings.is_none()).unwrap_or(&any));
        for target in &mut plan.targets {
            target.is_match &= edits.contains_key(&target.node.address());
        }
        let whole = edits.get(&self.document().address()).into_iter().flat_map(|edit| &edit.0);
        plan.targets[ROOT].actions.extend(whole.filter(|it| it.replaces_in_text()).cloned());
        let order = plan.order()?.into_iter().map(|at| &plan.targets[at]).filter(|it| it.is_match);
        let mut order = Vec::from_iter(order.map(|it| it.node.address())).into_iter();
        let mut builder = VersionBuilder::new(self.document(), plan.targets.len());
        builder.replaced_text.spared = spared;
        if let Some(surroundings) = surroundings {
            builder.page_root = surroundings.around(self);
        }
        plan.changed_matches = Some(0);
        let mut next_edit =
            |_: &Node| order.next().and_then(|it| edits.get(&it).cloned()).unwrap_or_default();
        let html = plan.perform_with(Some(&mut next_edit), &mut builder)?;
        let changed = plan.changed_matches.unwrap_or_default().max(usize::from(html != *self));
        Ok((html, changed))
    }
}

impl Edit {
    /// Whether it has no action, though it may be [tidy](Edit::tidy).
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().all(|it| matches!(it, Action::Tidy))
    }

    pub(crate) fn wraps(&self) -> bool {
        self.0.iter().any(|it| matches!(it, Action::Wrap(..) | Action::WrapMarkup(_)))
    }

    pub(crate) fn replaces_in_text(&self) -> bool {
        self.0.iter().any(Action::replaces_in_text)
    }

    /// Whether what is in its target is gone afterwards.
    pub(crate) fn discards_content(&self) -> bool {
        self.0.iter().any(Action::discards_content)
    }

    pub(crate) fn inserts_after(&self) -> bool {
        self.0.iter().any(|it| matches!(it, Action::Insert(super::Place::After, _)))
    }

    pub(crate) fn unwraps(&self) -> bool {
        self.0.iter().any(|it| matches!(it, Action::Unwrap))
    }

    /// Whether it changes more than a start tag.
    pub(crate) fn moves_content(&self) -> bool {
        self.0
            .iter()
            .any(|it| it.takes_place() || it.changes_content() || matches!(it, Action::Rename(_)))
    }
}

/// Checks that `new`, in whose source the tags of `elements` were replaced, is as sound a template as
/// `old`. Each element comes with the cursor of its match, and `first` is that of the first match.
pub(in crate::edit) fn check_respelled<'a>(
    old: &Html,
    new: &Html,
    mut elements: impl Iterator<Item = (&'a Cursor<'a>, &'a Node)> + Clone,
    first: &Cursor<'_>,
) -> Result<(), EditError> {
    for (at, element) in elements.clone().filter(|_| old.may_have_unknown_code()) {
        if let Some(reason) = odd_attribute(old, element)
            .filter(|_| old.syntax().is_some() || !old.seems_to_be_template())
        {
            return Err(EditError::CutsCode { path: at.path(), reason });
        }
    }
    let Some((guard, later)) = TemplateGuard::of(old).zip(TemplateGuard::of(new)) else {
        return Ok(());
    };
    guard.check_depth()?;
    later.check_depth()?;
    elements.try_for_each(|(at, element)| {
        guard.check_end_is_known(element).map_err(|it| it.at(at.path()))
    })?;
    // A guard knows a custom block by its closing tag, which only one of the two may have.
    let check = |guard: &TemplateGuard<'_>| {
        guard.check_blocks(old.document(), std::iter::once(new.document()), true)
    };
    check(&guard).or_else(|_| check(&later)).map_err(|it| it.at(first.path()))?;
    guard.check_result(new.document())
}
