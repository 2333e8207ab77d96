//! Carries out a [`Plan`], from its deepest targets up, and so makes the new version.
//!
//! Each target first gets its edited children, and then its own actions in a fixed order: the tag,
//! the content, and what takes its place.
//!
//! Joining the text that unwrapping leaves side by side would take quadratic time if nested elements
//! were all unwrapped. So an element that takes in an unwrapped one's children, and may be unwrapped
//! in turn, is built *loosely*, without joining. That is done once, in the ancestor that stays.

use std::mem::take;

use super::action::{Action, Content, Strings, Update};
use super::admit::{admit, check_own_markup};
use super::attributes::AttributeEdits;
use super::children::{VersionBuilder, content_of};
use super::error::Refusal;
use super::insert::wrapped;
use super::markup::{parse_in, parse_whole_in};
use super::plan::{Outcome, Plan, ROOT};
use super::slug::{Slugs, is_named_by_code};
use super::template::odd_tags::{altered_expression, odd_attribute};
use super::template::plain_text::node_as_text;
use super::template::{TemplateGuard, logic};
use super::text::{with_replaced_text, with_text};
use super::{Edit, EditError, Replacement};
use crate::Html;
use crate::html::noscript::holds_markup_as_text;
use crate::parse::standard::foreign_names::adjusted_element;
use crate::provenance::Reach;
use crate::render::MarkupRules;
use crate::syntax::{Syntax, Tag, lowercased};
use crate::tree::{Category, Dialect, Lineage, Node, Space};

pub(super) type Handler<'f> = &'f mut dyn FnMut(&Node) -> Edit;

impl Plan<'_> {
    /// Makes the new version. `handler` gives the edit for each target that is a match.
    pub(super) fn perform(&mut self, handler: Option<Handler<'_>>) -> Result<Html, EditError> {
        self.perform_with(
            handler,
            &mut VersionBuilder::new(self.page.document(), self.targets.len()),
        )
    }

    pub(super) fn perform_with(
        &mut self,
        mut handler: Option<Handler<'_>>,
        builder: &mut VersionBuilder,
    ) -> Result<Html, EditError> {
        (0..self.targets.len()).try_for_each(|target| self.check_target(target))?;
        self.check_nesting()?;

        let guard = TemplateGuard::of(self.page);
        guard.iter().try_for_each(TemplateGuard::check_depth)?;

        let mut reach =
            if handler.is_some() { Reach::AttributesOfMatches } else { Reach::Attributes };
        let (checks_tags, mut odd_tag) = (self.page.may_have_unknown_code(), None);
        for target in self.order()? {
            let mut node = self.with_edited_children(target, guard.as_ref(), builder)?;
            if let Some(handler) = handler.as_mut().filter(|_| !self.noscripts.is_empty()) {
                let before = node.address();
                node = self.with_edited_markup(target, node, *handler, builder)?;
                reach = if node.address() == before { reach } else { Reach::Anything };
            }
            let own = &mut self.targets[target];
            if !own.is_match && own.actions.is_empty() && !own.is_loose {
                own.outcome = Outcome::One(node);
                continue;
            }
            if let Some(handler) = handler.as_mut().filter(|_| self.targets[target].is_match) {
                let actions = handler(&node).0;
                if actions.iter().any(|action| matches!(action, Action::MoveTo(..))) {
                    let refusal =
                        Refusal::WrongTarget("a rewrite cannot move it, but `edit_all` can");
                    return Err(refusal.at(self.path(target)));
                }
                self.targets[target].actions = actions;
                self.check_target(target)?;
                self.spare_unnamed_code(target);
            }
            self.keep_strings_text(target, &node).map_err(|it| it.at(self.path(target)))?;
            if !self.targets[target].actions.iter().all(|it| it.changes_only_attributes_of(&node)) {
                reach = Reach::Anything;
            }
            let outcome = self.act(target, node.clone(), builder);
            self.targets[target].outcome = outcome.map_err(|it| it.at(self.path(target)))?;
            self.check_self_closed(target, &node).map_err(|it| it.at(self.path(target)))?;
            let own = &self.targets[target];
            if checks_tags
                && odd_tag.is_none()
                && let Some(reason) = odd_attribute(self.page, own.node)
                && own.differs_from(&node)
            {
                if guard.is_some() && self.page.syntax() != Some(Syntax::Xml) {
                    return Err(Refusal::CutsCode(reason).at(self.path(target)));
                }
                odd_tag = Some(reason);
            }
            // Replacing URLs is a change of attributes, except in a style sheet.
            if node.tag() == Tag::Style
                && !matches!(&own.outcome, Outcome::One(new) if new.children().iter().eq(node.children()))
            {
                reach = Reach::Anything;
            }
            if let Some(changed) = self.changed_matches.as_mut().filter(|_| own.is_match) {
                *changed += usize::from(own.differs_from(&node));
            }
        }

        if let Some(guard) = &guard {
            let root = &self.targets[ROOT];
            guard
                .check_change(root, [&[], &[]], &root.outcome)
                .map_err(|it| it.at(self.path(ROOT)))?;
        }
        let Outcome::One(root) = take(&mut self.targets[ROOT].outcome) else {
            let refusal = Refusal::WrongTarget("only a document can take the root's place");
            return Err(refusal.at(self.path(ROOT)));
        };
        root.check_limits()?;
        guard
            .iter()
            .filter(|it| it.may_affect_code.get())
            .try_for_each(|it| it.check_result(&root))?;
        // Admitting a node joins any texts that the parser left side by side in it.
        if root.expanded_nodes() != self.page.document().expanded_nodes() {
            reach = Reach::Anything;
        }
        self.check_exposure(&root, &builder.derivations)?;
        let markup = self.parsed.drain(..).filter_map(|markup| markup.source).collect();
        let edited = self.page.derive_with(root, take(&mut builder.derivations), markup, reach);
        let replaces_text = self.targets.iter().any(|it| it.text_replacements().next().is_some());
        if checks_tags && replaces_text && guard.is_none() && odd_tag.is_none() {
            odd_tag = altered_expression(self.page.document(), edited.document());
        }
        let odd_tag = odd_tag.filter(|_| !self.page.seems_to_be_template());
        Ok(odd_tag.into_iter().fold(edited, Html::with_unknown_code))
    }

    /// Escapes what would not stay text in the strings given to `target`: code in a template, and
    /// markup in a `noscript`.
    fn keep_strings_text(&mut self, target: usize, node: &Node) -> Result<(), Refusal> {
        if holds_markup_as_text(node, self.page.dialect()) {
            self.targets[target].actions.iter_mut().for_each(Action::escape_new_content);
        }
        let Some(syntax) = self.page.syntax() else { return Ok(()) };
        for action in &mut self.targets[target].actions {
            if let Action::Replace(new, Strings::Text)
            | Action::Wrap(new, Strings::Text)
            | Action::Insert(_, Content::Node(new, Strings::Text)) = action
            {
                *new = node_as_text(new, node, syntax)?;
            }
        }
        Ok(())
    }

    /// A target's node with the outcomes of the targets among its children in their places.
    fn with_edited_children(
        &mut self,
        target: usize,
        guard: Option<&TemplateGuard<'_>>,
        builder: &mut VersionBuilder,
    ) -> Result<Node, EditError> {
        self.remove_emptied_lines(target, builder);
        let (node, children) =
            (self.targets[target].node, take(&mut self.targets[target].children));
        let passes_up = |(_, child): (usize, usize)| {
            let child = &self.targets[child];
            child.is_loose || matches!(child.outcome, Outcome::ChildrenOf(_))
        };
        let is_loose = self.may_be_unwrapped(target) && children.iter().any(passes_up);
        self.targets[target].is_loose = is_loose;

        let mut row = None;
        for (index, id) in children.iter() {
            let (before, after) =
                self.inserted_beside(id, node, builder).map_err(|it| it.at(self.path(target)))?;
            let child = &mut self.targets[id];
            let outcome =
                if child.is_moved { Outcome::default() } else { take(&mut child.outcome) };
            let is_same = matches!(&outcome, Outcome::One(same) if Node::ptr_eq(same, child.node));
            if is_same && before.is_empty() && after.is_empty() {
                continue;
            }
            let child = &self.targets[id];
            if let Some(guard) = guard {
                guard
                    .check_change(child, [&before, &after], &outcome)
                    .map_err(|it| it.at(self.path(id)))?;
            }
            let row = row.get_or_insert_with(|| builder.children_for(node));
            if !before.is_empty() {
                row.put(index..index, before);
            }
            let own = index..index + 1;
            match outcome {
                Outcome::One(node) => row.put(own, [node]),
                Outcome::Many(nodes) => row.put(own, nodes),
                // Joining does not look inside groups, so loose ones are opened for it.
                Outcome::ChildrenOf(inner) if child.is_loose && !is_loose => {
                    row.put(own, inner.children().iter().cloned());
                }
                Outcome::ChildrenOf(inner) => row.put_children_of(own, &inner),
            }
            if !after.is_empty() {
                row.put(index + 1..index + 1, after);
            }
        }
        match row {
            None => Ok(node.clone()),
            Some(row) if is_loose => row.finish_loosely(builder),
            Some(row) => row.finish(builder),
        }
        .map_err(|refusal| refusal.at(self.path(target)))
    }

    /// Whether the children of `target` may be about to take an element's place.
    fn may_be_unwrapped(&self, target: usize) -> bool {
        let mut target = &self.targets[target];
        if target.node.category() == Category::TemplateContent && target.actions.is_empty() {
            target = &self.targets[target.parent];
        }
        target.node.is_element() && (target.is_match || target.is_unwrapped())
    }

    /// What takes the place of a target, whose node is `given` by now.
    fn act(
        &mut self,
        target: usize,
        given: Node,
        builder: &mut VersionBuilder,
    ) -> Result<Outcome, Refusal> {
        let own = &mut self.targets[target];
        let attributes = self.match_attributes.filter(|_| own.is_match);
        if own.actions.is_empty() && attributes.is_none() && !(own.is_loose && given.is_element()) {
            return Ok(Outcome::One(given));
        }
        if attributes.is_none()
            && !own.is_loose
            && let Some(new) = builder.plain_attribute.add(&given, &own.actions)
        {
            return Ok(Outcome::One(builder.derivations.derive(new, &given)));
        }
        let mut node = given.clone();
        if own.is_loose && (!own.is_unwrapped() || own.actions.iter().any(Action::discards_content))
        {
            let all = 0..content_of(own.node).children().len();
            node = builder.splice(own.node, all, content_of(&given).children().iter().cloned())?;
            own.is_loose = false;
            if own.actions.iter().any(|action| matches!(action, Action::Replace(..))) {
                // What replaces it may have been built around it.
                builder.derivations.record(&given, Lineage::From(node.clone()));
            }
        }
        let replacements: Vec<Replacement> = own.text_replacements().cloned().collect();
        let wants_id = own.actions.iter().any(|action| matches!(action, Action::SlugId));
        let old = node.clone();
        let mut node = with_new_tag(node, &own.actions, attributes, builder)?;
        if old.tag() == Tag::Style {
            node = match attributes {
                Some(attributes) => attributes.urls.in_style_sheet(&node, builder)?,
                None => AttributeEdits::of(&own.actions, builder.rules.syntax())?
                    .urls
                    .in_style_sheet(&node, builder)?,
            };
        }
        if node.tag() != old.tag()
            && !builder.rules.holds_only_text(&node)
            && let Some(markup) = unparsed_markup(&old, builder.dialect)
        {
            let parsed = parse_in(&markup, &node, own.is_in_form, self.page)?;
            node = builder.splice(&node, 0..node.children().len(), self.note_parsed(parsed))?;
        }
        node = self.with_new_content(target, node, &replacements, builder)?;
        if node.tag() != old.tag() || (builder.dialect.has_syntax() && node.name() != old.name()) {
            node = builder.refit(&node)?;
        }
        if wants_id && node.attribute("id").is_none_or(str::is_empty) && !is_named_by_code(&node) {
            let slugs = builder.slugs.get_or_insert_with(|| Slugs::of(&builder.page_root));
            let id = slugs.unique_for(&node, builder.dialect);
            node = builder.derivations.derive(node.with_attribute("id", id), &node);
        }
        if !replacements.is_empty() {
            builder.replaced_text.insert(&node, replacements);
        }
        let node = self.with_defaults_placed(target, node, builder);
        let (node, lifted) = logic::lift(node, &self.targets[target].actions, builder);
        logic::with_lifted(self.outcome_of(target, node, &given, builder)?, lifted, builder)
    }

    fn with_new_content(
        &mut self,
        target: usize,
        node: Node,
        replacements: &[Replacement],
        builder: &mut VersionBuilder,
    ) -> Result<Node, Refusal> {
        let (own, host) = (&self.targets[target], content_of(&node));
        let len = host.children().len();
        match own.actions.iter().find(|action| action.changes_content()) {
            None => Ok(node),
            Some(Action::SetText(text, strings)) => with_text(&node, text, *strings, builder),
            Some(Action::ReplaceInText(_)) => with_replaced_text(&node, replacements, builder),
            Some(_) if !host.is_container() => Err(Refusal::WrongTarget("it cannot have children")),
            Some(Action::SetMarkup(markup)) => {
                let parsed = parse_whole_in(markup, host, own.is_in_form, self.page)?;
                builder.splice(&node, 0..len, self.note_parsed(parsed))
            }
            Some(_) => {
                let content = self.with_insertions(target, host, builder)?;
                if self.targets[target].is_loose {
                    // It is about to be unwrapped, so only its content counts.
                    return Ok(content);
                }
                Ok(builder.with_content(&node, content))
            }
        }
    }

    /// What stands where `node` did. `given` is what a handler saw of it.
    fn outcome_of(
        &mut self,
        target: usize,
        node: Node,
        given: &Node,
        builder: &mut VersionBuilder,
    ) -> Result<Outcome, Refusal> {
        let (own, dialect) = (&self.targets[target], builder.dialect);
        Ok(match own.actions.iter().find(|action| action.takes_place()) {
            None | Some(Action::MoveTo(..)) => Outcome::One(node),
            Some(Action::Replace(new, _))
                if target == ROOT && new.category() == Category::Document =>
            {
                let new = admit(new.with_dialect_of(&node), Some(&node), builder)?;
                Outcome::One(builder.derivations.derive(new, &node))
            }
            Some(_) if target == ROOT => Outcome::default(),
            Some(Action::Replace(new, _)) if Node::ptr_eq(new, given) => Outcome::One(node),
            Some(Action::Replace(new, _)) if new.category() == Category::Document => {
                Outcome::Many(admit(new.clone(), Some(&node), builder)?.children().to_vec())
            }
            Some(Action::Replace(new, _)) => {
                builder.derivations.record(new, Lineage::Replaces(node.clone()));
                Outcome::One(admit(new.clone(), Some(&node), builder)?)
            }
            Some(Action::ReplaceMarkup(markup)) => {
                let markup = self.fitted_in_place_of(target, markup).into_owned();
                Outcome::Many(self.parsed_in_place_of(target, &markup)?)
            }
            Some(Action::Unwrap) if own.node.is_element() => {
                match (
                    unparsed_markup(&node, dialect),
                    logic::as_group(&node, builder.rules.syntax()),
                ) {
                    (Some(markup), _) => Outcome::ChildrenOf(Node::document(
                        self.parsed_in_place_of(target, &markup)?,
                    )),
                    (_, Some(group)) => Outcome::One(builder.derivations.derive(group, &node)),
                    _ => Outcome::ChildrenOf(content_of(&node).clone()),
                }
            }
            Some(Action::Unwrap) => {
                return Err(Refusal::WrongTarget("only an element can be unwrapped"));
            }
            Some(Action::Wrap(wrapper, _)) if wrapper.is_element() => {
                let wrapper = admit(wrapper.clone(), None, builder)?;
                let len = content_of(&wrapper).children().len();
                Outcome::One(builder.splice(&wrapper, len..len, [node])?.with_dialect(dialect))
            }
            Some(Action::Wrap(..)) => {
                return Err(Refusal::WrongTarget("only an element can be a wrapper"));
            }
            Some(Action::WrapMarkup(markup)) => {
                let markup = markup.trim_ascii().to_owned();
                Outcome::One(wrapped(node, &self.parsed_in_place_of(target, &markup)?, builder)?)
            }
            Some(_) => Outcome::default(),
        })
    }
}

/// `node` with the name and the attributes that `actions` and `attributes` give it.
fn with_new_tag(
    node: Node,
    actions: &[Action],
    attributes: Option<&AttributeEdits<'_>>,
    builder: &mut VersionBuilder,
) -> Result<Node, Refusal> {
    if attributes.is_none() && !actions.iter().any(Action::changes_tag) {
        return Ok(node);
    } else if !node.is_element() {
        return Err(Refusal::WrongTarget("it is not an element"));
    }
    // In a template a new name keeps its case, even on an element that was built by hand.
    let host = builder.dialect.has_syntax().then(|| node.with_dialect(builder.dialect));
    let element = host.as_ref().unwrap_or(&node);
    let mut changed = match (attributes, actions) {
        (Some(attributes), _) => attributes.apply(element, &builder.page_root)?,
        (None, [Action::Attribute(name, Update::Set(value), _)])
            if host.is_none() && node.space() == Space::Html =>
        {
            node.with_attribute(name, value)
        }
        (None, _) => AttributeEdits::of(actions, builder.rules.syntax())?
            .apply(element, &builder.page_root)?,
    };
    for action in actions {
        if let Action::Rename(name) = action {
            changed = match builder.dialect.is_standard() && node.space() != Space::Other {
                true => changed.with_name(
                    adjusted_element(&lowercased(name), node.space()).unwrap_or(&lowercased(name)),
                ),
                false => changed.with_name(name),
            };
        }
    }
    if !Node::ptr_eq(&changed, &node) {
        check_own_markup(&changed, builder.rules)?;
    }
    Ok(builder.derivations.derive(changed, &node))
}

/// The content of a `noscript`, an `iframe` or the like, where the tree holds that markup as text.
fn unparsed_markup(element: &Node, dialect: Dialect) -> Option<String> {
    let holds_markup =
        matches!(element.tag(), Tag::Noscript | Tag::Iframe | Tag::Noembed | Tag::Noframes);
    (holds_markup && MarkupRules::of(dialect).is_raw(element))
        .then(|| element.children().iter().filter_map(Node::as_text).collect())
}
