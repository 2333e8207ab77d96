//! What `perform.rs` does only for the matches of a selector: it edits those inside a `noscript`, it
//! spares a script that the selector did not ask for, and it tells a default from a value that must win.

use super::EditError;
use super::children::VersionBuilder;
use super::perform::Handler;
use super::plan::{Matching, Plan};
use super::template::placement::as_default;
use super::text::holds_code;
use crate::html::noscript::{NoscriptMatches, holds_markup_as_text};
use crate::syntax::languages::Binding;
use crate::tree::{AttributeBuf, Cursor, Node, Path};

impl Plan<'_> {
    /// The `node` of `target`, with the matches edited that its text holds if it is a `noscript`.
    ///
    /// That text is edited as a page of its own, and written back exactly like any other.
    pub(super) fn with_edited_markup(
        &mut self,
        target: usize,
        node: Node,
        handler: Handler<'_>,
        builder: &mut VersionBuilder,
    ) -> Result<Node, EditError> {
        let Some(noscript) = self.noscripts.remove(&target) else { return Ok(node) };
        let NoscriptMatches { surroundings, content, matches } = &noscript;
        let refuse = |cause| EditError::in_noscript(surroundings.path.clone(), cause);
        let selector = self.matching.as_ref().map(|outer| outer.selector);
        let mut plan = Plan::in_noscript(content, surroundings, selector);
        plan.match_attributes = self.match_attributes;
        plan.changed_matches = self.changed_matches;
        for path in matches {
            let inner = plan.find(path)?;
            plan.targets[inner].is_match = true;
        }
        let mut inner = VersionBuilder::new(content.document(), plan.targets.len());
        (inner.page_root, inner.slugs) = (builder.page_root.clone(), builder.slugs.take());
        let edited =
            plan.perform_with(Some(handler), &mut inner).map_err(|it| refuse(it.to_string()))?;
        (builder.slugs, self.changed_matches) = (inner.slugs, plan.changed_matches);

        let (old, source) = (&node.children()[0], surroundings.source_of(content, &edited));
        let source = source.map_err(refuse)?;
        let is_same = old.as_text() == Some(&source);
        let text =
            if is_same { old.clone() } else { builder.derivations.derive(Node::text(source), old) };
        builder.replaced_text.insert_noscript(&text, edited, inner.replaced_text);
        match is_same {
            true => Ok(node),
            false => {
                builder.splice(&node, 0..1, [text]).map_err(|it| it.at(surroundings.path.clone()))
            }
        }
    }

    /// `node`, the new form of `target`, with each new attribute placed so that a spread overrides it,
    /// if the selector asked for elements that lack it.
    ///
    /// `img:not([alt])` matches `<img {...rest}>`, but does not mean it when the caller gives an `alt`.
    pub(super) fn with_defaults_placed(
        &self,
        target: usize,
        node: Node,
        builder: &mut VersionBuilder,
    ) -> Node {
        let own = &self.targets[target];
        let (Some(syntax), Some(matching), true) =
            (self.page.syntax(), &self.matching, own.is_match)
        else {
            return node;
        };
        let binding = syntax.language().binding;
        if !node.attributes().any(|it| matches!(binding(it.name()), Some(Binding::Spread(_)))) {
            return node;
        }
        let (path, mut all) =
            (self.path(target), Vec::from_iter(node.attributes().map(AttributeBuf::from)));
        for new in node.attributes().filter(|it| it.value().is_some() && it.name() != "class") {
            let root = matching.root.with_changed(&path, |old| old.with_attribute(new.name(), ""));
            let still_matches = |place| matching.selector.matches(&place);
            if !own.node.has_attribute(new.name())
                && !Cursor::new(&root).descend(&path).is_some_and(still_matches)
            {
                as_default(&mut all, new.name(), syntax);
            }
        }
        match node.attributes().eq(all.iter().map(AttributeBuf::as_attribute)) {
            true => node,
            false => builder.derivations.derive(node.with_attributes(all), &node),
        }
    }

    /// Takes any replacing in text out of the actions of `target`, if it is a script or the like that
    /// was matched only as some element.
    ///
    /// Whoever replaces a word in `*`, `body *` or `:not(pre)` does not mean the scripts. The test is
    /// whether a bare element of no known name would match in the same place, so any two selectors
    /// that mean the same give the same answer.
    pub(super) fn spare_unnamed_code(&mut self, target: usize) {
        let (own, dialect) = (&self.targets[target], self.page.dialect());
        let Some(Matching { selector, root, path }) = &self.matching else { return };
        if own.text_replacements().next().is_none()
            || !holds_code(own.node, dialect)
            || holds_markup_as_text(own.node, dialect)
        {
            return;
        }
        let path: Path = [path.indexes(), self.path(target).indexes()].concat().into();
        let bare = |own: &Node| own.with_stored_attributes([]).with_name("any-element");
        let root = root.with_changed(&path, bare);
        if Cursor::new(&root).descend(&path).is_some_and(|place| selector.matches(&place)) {
            self.targets[target].actions.retain(|it| !it.replaces_in_text());
        }
    }
}
