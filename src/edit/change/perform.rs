//! Carrying out a plan, from its deepest targets up.
//!
//! Nested elements that are all unwrapped must not each pay for what the others passed up. So an
//! element that takes in an unwrapped one's children, and may be unwrapped in turn, is built
//! [loosely](super::children::NewChildren::finish_loosely). Its text is joined once, in the ancestor that stays.

use std::mem::take;

use super::EditError;
use super::admit::{admit, check_own_markup};
use super::attributes::ByAttribute;
use super::children::{VersionBuilder, content_of};
use super::edit::{Action, Content, Edit, Place};
use super::error::Refusal;
use super::markup::parse_in;
use super::plan::{Outcome, Plan, ROOT};
use crate::Html;
use crate::tree::{Category, Lineage, Node};

type Ask<'f> = &'f mut dyn FnMut(&Node) -> Edit;

impl Plan<'_> {
    /// Makes the new version. `ask` gives the edit for each target that is a match.
    pub(super) fn perform(mut self, mut ask: Option<Ask<'_>>) -> Result<Html, EditError> {
        (0..self.targets.len()).try_for_each(|target| self.check_target(target))?;
        self.check_nesting()?;

        let builder = &mut VersionBuilder::new(self.page.dialect(), self.targets.len());
        for target in self.order()? {
            let node = self
                .with_edited_children(target, builder)
                .map_err(|refusal| refusal.at(self.path(target)))?;
            if let Some(ask) = ask.as_mut().filter(|_| self.targets[target].is_match) {
                let actions = ask(&node).0;
                if actions.iter().any(|action| matches!(action, Action::MoveTo(..))) {
                    let refusal =
                        Refusal::WrongTarget("a rewrite cannot move it, but `edit_all` can");
                    return Err(refusal.at(self.path(target)));
                }
                self.targets[target].actions = actions;
                self.check_target(target)?;
            }
            self.targets[target].outcome =
                self.act(target, node, builder).map_err(|refusal| refusal.at(self.path(target)))?;
        }

        let Outcome::One(root) = take(&mut self.targets[ROOT].outcome) else {
            let refusal = Refusal::WrongTarget("only a document can take the root's place");
            return Err(refusal.at(self.path(ROOT)));
        };
        root.check_limits()?;
        self.check_exposure(&root, &builder.derivations)?;
        Ok(self.page.derive(root, take(&mut builder.derivations)))
    }

    /// A target's node with the outcomes of the targets among its children in their places.
    fn with_edited_children(
        &mut self,
        target: usize,
        builder: &mut VersionBuilder,
    ) -> Result<Node, Refusal> {
        let (node, children) =
            (self.targets[target].node, take(&mut self.targets[target].children));
        let passes_up = |(_, child): (usize, usize)| {
            let child = &self.targets[child];
            child.is_loose || matches!(child.outcome, Outcome::ChildrenOf(_))
        };
        let is_loose = self.may_be_unwrapped(target) && children.iter().any(passes_up);
        self.targets[target].is_loose = is_loose;

        let mut row = None;
        for (index, child) in children.iter() {
            let before = self.inserted(child, Place::Before, node, builder)?;
            let after = self.inserted(child, Place::After, node, builder)?;
            let child = &mut self.targets[child];
            let outcome =
                if child.is_moved { Outcome::default() } else { take(&mut child.outcome) };
            let is_same = matches!(&outcome, Outcome::One(same) if Node::ptr_eq(same, child.node));
            if is_same && before.is_empty() && after.is_empty() {
                continue;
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
        if own.actions.is_empty() && !(own.is_loose && given.is_element()) {
            return Ok(Outcome::One(given));
        }
        let mut node = given.clone();
        if own.is_loose && (!own.is_unwrapped() || own.actions.iter().any(Action::discards_content))
        {
            let all = 0..content_of(own.node).children().len();
            node = builder.splice(own.node, all, content_of(&given).children().iter().cloned())?;
            own.is_loose = false;
            if own.actions.iter().any(|action| matches!(action, Action::Replace(_))) {
                // What replaces it may have been built around it.
                builder.derivations.record(&given, Lineage::From(node.clone()));
            }
        }
        let old_tag = node.tag();
        let node = with_new_tag(node, &own.actions, builder)?;
        let mut node = self.with_new_content(target, node, builder)?;
        if node.tag() != old_tag {
            node = builder.refit(&node)?;
        }
        self.settle_fate(target, node, &given, builder)
    }

    fn with_new_content(
        &mut self,
        target: usize,
        node: Node,
        builder: &mut VersionBuilder,
    ) -> Result<Node, Refusal> {
        let (own, host) = (&self.targets[target], content_of(&node));
        let len = host.children().len();
        match own.actions.iter().find(|action| action.changes_content()) {
            None => Ok(node),
            Some(Action::SetText(text)) => with_text(&node, text, builder),
            Some(_) if !host.is_container() => Err(Refusal::WrongTarget("it cannot have children")),
            Some(Action::SetMarkup(markup)) => {
                let parsed = parse_in(markup, host, own.is_in_form, self.page)?;
                builder.splice(&node, 0..len, self.note_parsed(parsed))
            }
            Some(_) => {
                let start = self.inserted(target, Place::Start, host, builder)?;
                let end = self.inserted(target, Place::End, host, builder)?;
                if start.is_empty() && end.is_empty() {
                    return Ok(node);
                }
                let mut row = builder.children_for(host);
                row.put(0..0, start);
                row.put(len..len, end);
                if self.targets[target].is_loose {
                    // It is about to be unwrapped, so only its content counts.
                    return row.finish_loosely(builder);
                }
                let content = row.finish(builder)?;
                Ok(builder.with_content(&node, content))
            }
        }
    }

    /// What stands where `node` did. `given` is what a handler saw of it.
    fn settle_fate(
        &mut self,
        target: usize,
        node: Node,
        given: &Node,
        builder: &mut VersionBuilder,
    ) -> Result<Outcome, Refusal> {
        let (own, dialect) = (&self.targets[target], builder.dialect);
        Ok(match own.actions.iter().find(|action| action.is_fate()) {
            None | Some(Action::MoveTo(..)) => Outcome::One(node),
            Some(Action::Replace(new))
                if target == ROOT && new.category() == Category::Document =>
            {
                let new = admit(new.with_dialect(dialect), Some(&node), builder)?;
                Outcome::One(builder.derivations.derive(new, &node))
            }
            Some(_) if target == ROOT => Outcome::default(),
            Some(Action::Replace(new)) if Node::ptr_eq(new, given) => Outcome::One(node),
            Some(Action::Replace(new)) if new.category() == Category::Document => {
                Outcome::Many(admit(new.clone(), Some(&node), builder)?.children().to_vec())
            }
            Some(Action::Replace(new)) => {
                builder.derivations.record(new, Lineage::Replaces(node.clone()));
                Outcome::One(admit(new.clone(), Some(&node), builder)?)
            }
            Some(Action::ReplaceMarkup(markup)) => {
                let parent = &self.targets[own.parent];
                let parsed = parse_in(markup, parent.node, parent.is_in_form, self.page)?;
                Outcome::Many(self.note_parsed(parsed))
            }
            Some(Action::Unwrap) if own.node.is_element() => {
                Outcome::ChildrenOf(content_of(&node).clone())
            }
            Some(Action::Unwrap) => {
                return Err(Refusal::WrongTarget("only an element can be unwrapped"));
            }
            Some(Action::Wrap(wrapper)) if wrapper.is_element() => {
                let wrapper = admit(wrapper.clone(), None, builder)?;
                let len = content_of(&wrapper).children().len();
                Outcome::One(builder.splice(&wrapper, len..len, [node])?.with_dialect(dialect))
            }
            Some(Action::Wrap(_)) => {
                return Err(Refusal::WrongTarget("only an element can be a wrapper"));
            }
            Some(_) => Outcome::default(),
        })
    }

    /// The nodes that go to a `place` of `target`, where their parent is `parent`.
    fn inserted(
        &mut self,
        target: usize,
        place: Place,
        parent: &Node,
        builder: &mut VersionBuilder,
    ) -> Result<Vec<Node>, Refusal> {
        let mut nodes = Vec::new();
        let host = match place {
            Place::Start | Place::End => target,
            Place::Before | Place::After => self.targets[target].parent,
        };
        for at in 0..self.targets[target].actions.len() {
            let content = match &self.targets[target].actions[at] {
                Action::Insert(at, content) if *at == place => content,
                _ => continue,
            };
            match content {
                Content::Node(node) => match admit(node.clone(), None, builder)? {
                    all if all.category() == Category::Document => {
                        nodes.extend(all.children().to_vec())
                    }
                    node => nodes.push(node),
                },
                Content::Markup(markup) => {
                    let parsed =
                        parse_in(markup, parent, self.targets[host].is_in_form, self.page)?;
                    nodes.extend(self.note_parsed(parsed));
                }
                &Content::Moved(moved) => {
                    if let Outcome::One(node) = take(&mut self.targets[moved].outcome) {
                        nodes.push(node);
                    }
                }
            }
        }
        Ok(nodes)
    }

    /// The children of `document`, which was parsed from markup.
    fn note_parsed(&mut self, document: Node) -> Vec<Node> {
        let nodes = document.children().to_vec();
        self.parsed.push(document);
        nodes
    }
}

fn with_new_tag(
    node: Node,
    actions: &[Action],
    builder: &mut VersionBuilder,
) -> Result<Node, Refusal> {
    if !actions.iter().any(Action::changes_tag) {
        return Ok(node);
    } else if !node.is_element() {
        return Err(Refusal::WrongTarget("it is not an element"));
    }
    let mut changed = ByAttribute::of(actions).apply(&node)?;
    for action in actions {
        if let Action::Rename(name) = action {
            changed = changed.with_name(name);
        }
    }
    check_own_markup(&changed, builder.dialect)?;
    Ok(builder.derivations.derive(changed, &node))
}

fn with_text(node: &Node, text: &str, builder: &mut VersionBuilder) -> Result<Node, Refusal> {
    let children = content_of(node).children();
    let only_text = children.first().filter(|child| child.is_text() && children.len() == 1);
    let new = match node.category() {
        _ if only_text.unwrap_or(node).as_text().or(node.as_comment()) == Some(text) => {
            return Ok(node.clone());
        }
        Category::Text => Node::text(text),
        Category::Comment => admit(Node::comment(text), None, builder)?,
        Category::Doctype | Category::ProcessingInstruction => {
            return Err(Refusal::WrongTarget("it has no text to set"));
        }
        _ if text.is_empty() && children.is_empty() => return Ok(node.clone()),
        _ => {
            let child = only_text
                .into_iter()
                .fold(Node::text(text), |child, old| builder.derivations.derive(child, old));
            return builder.splice(node, 0..children.len(), [child]);
        }
    };
    Ok(builder.derivations.derive(new, node))
}
