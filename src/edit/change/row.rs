//! Giving a container other children, at a cost that follows those that change.

use std::ops::Range;

use super::admit::check_children;
use super::error::Fault;
use crate::Html;
use crate::render::Syntax;
use crate::syntax::Tag;
use crate::tree::{Derivations, Node, Shape, Slot, is_ragged, join_row};

/// A container's new children, put together from left to right.
pub(super) struct Row<'a> {
    parent: &'a Node,
    slots: Vec<Slot>,
    /// How many of the old children have been copied or replaced.
    done: usize,
    is_changed: bool,
    /// Whether text may have come to stand beside text.
    may_be_ragged: bool,
}

impl<'a> Row<'a> {
    pub(super) fn of(parent: &'a Node) -> Row<'a> {
        let mut slots =
            Vec::with_capacity(parent.lead_slots().len() + parent.child_slots().len() + 1);
        slots.extend_from_slice(parent.lead_slots());
        Row { parent, slots, done: 0, is_changed: false, may_be_ragged: false }
    }

    pub(super) fn put(&mut self, range: Range<usize>, nodes: Vec<Node>) {
        self.parent.copy_children(self.done..range.start, &mut self.slots);
        self.may_be_ragged |= nodes.is_empty() || nodes.iter().any(Node::is_text);
        self.slots.extend(nodes.into_iter().map(Slot::Child));
        (self.done, self.is_changed) = (range.end, true);
    }

    pub(super) fn finish(
        mut self,
        page: &Html,
        derivations: &mut Derivations,
    ) -> Result<Node, Fault> {
        let (parent, lead) = (self.parent, self.parent.lead_slots().len());
        if !self.is_changed {
            return Ok(parent.clone());
        }
        parent.copy_children(self.done..parent.children().len(), &mut self.slots);
        if self.may_be_ragged && is_ragged(&self.slots[lead..]) {
            let joined = join_row(self.slots.split_off(lead), derivations);
            self.slots.extend(joined);
        }
        // The lenient parser gives such an element one text child, even an empty one.
        if self.slots.len() == lead
            && !page.dialect().is_standard()
            && Syntax::of(page.dialect()).holds_only_text(parent)
        {
            self.slots.push(Slot::Child(Node::text("")));
        }
        let node = Node::assemble(parent.label(), &mut self.slots, 0);
        check_children(&node, None, page.dialect())?;
        Ok(derivations.derive(node, parent))
    }

    /// A renamed element, with its children as an element of its new name holds them.
    pub(super) fn renamed(
        element: &Node,
        page: &Html,
        derivations: &mut Derivations,
    ) -> Result<Node, Fault> {
        let is_template = page.dialect().is_standard() && element.html_tag() == Tag::Template;
        let (mut row, len) = (Row::of(element), element.children().len());
        match content_of(element) {
            content if content.shape() == Shape::TemplateContent => {
                row.put(0..len, content.children().to_vec())
            }
            _ if is_template => row.put(
                0..len,
                vec![Node::template_content(element.children()).with_dialect(page.dialect())],
            ),
            _ => row.put(0..0, Vec::new()),
        }
        row.finish(page, derivations)
    }
}

/// The node that holds what is inside `node`: itself, or a template's content.
pub(super) fn content_of(node: &Node) -> &Node {
    node.children().first().filter(|first| first.shape() == Shape::TemplateContent).unwrap_or(node)
}

/// `node`, with `content` in place of its [`content_of`].
pub(super) fn with_content(node: &Node, content: Node, derivations: &mut Derivations) -> Node {
    match content.shape() {
        Shape::TemplateContent if node.is_element() => {
            derivations.derive(node.with_children([content]), node)
        }
        _ => content,
    }
}
