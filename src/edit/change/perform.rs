//! Carrying out a plan, from its deepest targets up.

use std::mem::take;

use super::EditError;
use super::admit::{admit, check_own_markup};
use super::edit::{Action, Content, Edit, Place};
use super::error::Fault;
use super::markup::parse_in;
use super::plan::{Plan, ROOT};
use super::row::{Row, content_of, with_content};
use crate::Html;
use crate::tree::{Derivations, Lineage, Node, Shape};

type Ask<'f> = &'f mut dyn FnMut(&Node) -> Edit;

impl Plan<'_> {
    /// Makes the new version. `ask` gives the edit for each target that is a match.
    pub(super) fn perform(mut self, mut ask: Option<Ask<'_>>) -> Result<Html, EditError> {
        (0..self.targets.len()).try_for_each(|target| self.check_target(target))?;
        self.check_nesting()?;

        let mut derivations = Derivations::default();
        for target in self.order()? {
            let node = self
                .with_edited_children(target, &mut derivations)
                .map_err(|fault| fault.at(self.path(target)))?;
            if let Some(ask) = ask.as_mut().filter(|_| self.targets[target].is_match) {
                self.targets[target].actions = ask(&node).0;
                self.check_target(target)?;
                if self.targets[target].is_moved() {
                    return Err(Fault::WrongTarget("a rewrite cannot move it, but `apply` can")
                        .at(self.path(target)));
                }
            }
            let result = self
                .act(target, node, &mut derivations)
                .map_err(|fault| fault.at(self.path(target)))?;
            self.targets[target].result = Some(result);
        }

        let root = self.targets[ROOT].result.take().unwrap_or_default().swap_remove(0);
        root.check_limits()?;
        Ok(self.page.derive(root, derivations))
    }

    /// The targets, each after all that ends up inside it.
    fn order(&self) -> Result<Vec<usize>, EditError> {
        let moved_to = |target: usize, places: [Place; 2]| {
            self.targets[target].actions.iter().filter_map(move |action| match action {
                Action::Insert(place, Content::Moved(moved)) if places.contains(place) => {
                    Some(*moved)
                }
                _ => None,
            })
        };
        let root_actions = &self.targets[ROOT].actions;
        if root_actions.iter().any(|action| {
            matches!(action, Action::MoveTo(..) | Action::Insert(Place::Before | Place::After, _))
        }) {
            return Err(
                Fault::WrongTarget("the root has no siblings and cannot move").at(self.path(ROOT))
            );
        }
        let mut order = Vec::with_capacity(self.targets.len());
        let mut pending = vec![ROOT];
        while let Some(target) = pending.pop() {
            order.push(target);
            for &child in self.targets[target].children.values() {
                pending.extend((!self.targets[child].is_moved()).then_some(child));
                pending.extend(moved_to(child, [Place::Before, Place::After]));
            }
            pending.extend(moved_to(target, [Place::Start, Place::End]));
        }
        order.reverse();

        if order.len() < self.targets.len() {
            order.sort_unstable();
            let lost = (0..self.targets.len())
                .find(|target| order.binary_search(target).is_err())
                .unwrap_or(ROOT);
            return Err(Fault::WrongTarget("it would be moved into itself").at(self.path(lost)));
        }
        Ok(order)
    }

    /// A target's node with the results of the targets among its children in their places.
    fn with_edited_children(
        &mut self,
        target: usize,
        derivations: &mut Derivations,
    ) -> Result<Node, Fault> {
        let (node, children) =
            (self.targets[target].node, take(&mut self.targets[target].children));
        if children.is_empty() {
            return Ok(node.clone());
        }
        let mut row = Row::of(node);
        for (index, child) in children {
            let mut nodes = self.inserted(child, Place::Before, node, derivations)?;
            if !self.targets[child].is_moved() {
                let result = self.targets[child].result.take().unwrap_or_default();
                if nodes.is_empty() { nodes = result } else { nodes.extend(result) }
            }
            nodes.extend(self.inserted(child, Place::After, node, derivations)?);
            if !matches!(&nodes[..], [same] if Node::ptr_eq(same, self.targets[child].node)) {
                row.put(index..index + 1, nodes);
            }
        }
        row.finish(self.page, derivations)
    }

    /// What takes the place of a target, whose node is `node` by now.
    fn act(
        &mut self,
        target: usize,
        mut node: Node,
        derivations: &mut Derivations,
    ) -> Result<Vec<Node>, Fault> {
        let actions = &self.targets[target].actions;
        if actions.is_empty() {
            return Ok(vec![node]);
        }
        let (page, dialect) = (self.page, self.page.dialect());
        if actions.iter().any(|action| matches!(action, Action::Rename(_) | Action::Attribute(..)))
        {
            let changed = actions.iter().try_fold(node.clone(), change_tag)?;
            check_own_markup(&changed, dialect)?;
            node = derivations.derive(changed, &node);
        }
        if let Some(text) = actions
            .iter()
            .find_map(|action| if let Action::SetText(text) = action { Some(text) } else { None })
        {
            node = with_text(&node, text, page, derivations)?;
        }

        let host = content_of(&node);
        let [start, end] =
            [Place::Start, Place::End].map(|place| self.inserted(target, place, host, derivations));
        let (start, end) = (start?, end?);
        if !start.is_empty() || !end.is_empty() {
            let (mut row, len) = (Row::of(host), host.children().len());
            row.put(0..0, start);
            row.put(len..len, end);
            node = with_content(&node, row.finish(page, derivations)?, derivations);
        }
        if node.tag() != self.targets[target].node.tag() {
            node = Row::renamed(&node, page, derivations)?;
        }

        let fate = self.targets[target].actions.iter().find(|action| {
            matches!(action, Action::Replace(_) | Action::Remove | Action::Unwrap | Action::Wrap(_))
        });
        match fate {
            None => Ok(vec![node]),
            Some(Action::Replace(new)) if target == ROOT && new.shape() == Shape::Document => {
                let new = admit(new.with_dialect(dialect), Some(&node), dialect, derivations)?;
                Ok(vec![derivations.derive(new, &node)])
            }
            Some(_) if target == ROOT => {
                Err(Fault::WrongTarget("only a document can take the root's place"))
            }
            Some(Action::Replace(new)) if Node::ptr_eq(new, &node) => Ok(vec![node]),
            Some(Action::Replace(new)) => {
                derivations.record(new, Lineage::Replaces(node.clone()));
                Ok(spread(admit(new.clone(), Some(&node), dialect, derivations)?))
            }
            Some(Action::Unwrap) if node.is_element() => Ok(content_of(&node).children().to_vec()),
            Some(Action::Unwrap) => Err(Fault::WrongTarget("only an element can be unwrapped")),
            Some(Action::Wrap(wrapper)) if wrapper.is_element() => {
                let wrapper = admit(wrapper.clone(), None, dialect, derivations)?;
                let (mut row, len) =
                    (Row::of(content_of(&wrapper)), content_of(&wrapper).children().len());
                row.put(len..len, vec![node]);
                let content = row.finish(page, derivations)?;
                Ok(vec![with_content(&wrapper, content, derivations).with_dialect(dialect)])
            }
            Some(Action::Wrap(_)) => Err(Fault::WrongTarget("only an element can be a wrapper")),
            Some(_) => Ok(Vec::new()),
        }
    }

    /// The nodes that go to a `place` of `target`, where their parent is `parent`.
    fn inserted(
        &mut self,
        target: usize,
        place: Place,
        parent: &Node,
        derivations: &mut Derivations,
    ) -> Result<Vec<Node>, Fault> {
        let mut nodes = Vec::new();
        let host = if matches!(place, Place::Start | Place::End) {
            target
        } else {
            self.targets[target].parent
        };
        for at in 0..self.targets[target].actions.len() {
            let content = match &self.targets[target].actions[at] {
                Action::Insert(at, content) if *at == place => content,
                _ => continue,
            };
            nodes.extend(match content {
                _ if !parent.shape().is_container() => {
                    return Err(Fault::WrongTarget("it cannot have children"));
                }
                Content::Node(node) => {
                    spread(admit(node.clone(), None, self.page.dialect(), derivations)?)
                }
                Content::Markup(markup) => {
                    spread(parse_in(markup, parent, self.targets[host].is_in_form, self.page)?)
                }
                &Content::Moved(moved) => self.targets[moved].result.take().unwrap_or_default(),
            });
        }
        Ok(nodes)
    }
}

/// A document stands for its children.
fn spread(node: Node) -> Vec<Node> {
    if node.shape() == Shape::Document { node.children().to_vec() } else { vec![node] }
}

fn change_tag(element: Node, action: &Action) -> Result<Node, Fault> {
    match action {
        Action::Rename(_) | Action::Attribute(..) if !element.is_element() => {
            Err(Fault::WrongTarget("it is not an element"))
        }
        Action::Rename(name) => Ok(element.with_name(name)),
        Action::Attribute(name, update) => {
            match update
                .tokens()
                .into_iter()
                .find(|token| token.is_empty() || token.contains(|c: char| c.is_ascii_whitespace()))
            {
                Some(token) => Err(Fault::Unwritable(format!("{token:?} is not one word"))),
                None => Ok(update.apply(&element, name)),
            }
        }
        _ => Ok(element),
    }
}

fn with_text(
    node: &Node,
    text: &str,
    page: &Html,
    derivations: &mut Derivations,
) -> Result<Node, Fault> {
    let host = content_of(node);
    let only_text =
        host.children().first().filter(|child| child.is_text() && host.children().len() == 1);
    let new = match node.shape() {
        _ if only_text.unwrap_or(node).as_text().or(node.as_comment()) == Some(text) => {
            return Ok(node.clone());
        }
        Shape::Text => Node::text(text),
        Shape::Comment => admit(Node::comment(text), None, page.dialect(), derivations)?,
        Shape::Doctype | Shape::ProcessingInstruction => {
            return Err(Fault::WrongTarget("it has no text to set"));
        }
        _ if text.is_empty() && host.children().is_empty() => return Ok(node.clone()),
        _ => {
            let child = only_text
                .into_iter()
                .fold(Node::text(text), |child, old| derivations.derive(child, old));
            let mut row = Row::of(host);
            row.put(0..host.children().len(), vec![child]);
            return Ok(with_content(node, row.finish(page, derivations)?, derivations));
        }
    };
    Ok(derivations.derive(new, node))
}
