//! Giving a container other children, at a cost that follows those that change.

use std::mem::take;
use std::ops::Range;

use super::admit::{check_children, check_template};
use super::error::Fault;
use crate::render::Syntax;
use crate::syntax::Tag;
use crate::tree::{Derivations, Dialect, Joiner, Node, Shape, Slot, is_ragged};

/// What the rows of one new version have in common.
pub(super) struct Workshop {
    pub(super) dialect: Dialect,
    pub(super) derivations: Derivations,
    /// The room that the last row had, for the next.
    spare: Vec<Slot>,
}

impl Workshop {
    pub(super) fn new(dialect: Dialect, rows: usize) -> Workshop {
        let derivations = Derivations::with_capacity(rows + 1);
        Workshop { dialect, derivations, spare: Vec::with_capacity(48) }
    }

    pub(super) fn row<'a>(&mut self, parent: &'a Node) -> Row<'a> {
        let mut slots = take(&mut self.spare);
        slots.extend_from_slice(parent.lead_slots());
        Row { parent, slots, done: 0, may_be_ragged: false, gains_content: false }
    }

    /// `node` with `new` in place of a `range` of the children of its [`content_of`].
    pub(super) fn splice(
        &mut self,
        node: &Node,
        range: Range<usize>,
        new: impl IntoIterator<Item = Node>,
    ) -> Result<Node, Fault> {
        let mut row = self.row(content_of(node));
        row.put(range, new.into_iter().map(Slot::Child));
        let content = row.finish(self)?;
        Ok(self.with_content(node, content))
    }

    /// `node`, with `content` in place of its [`content_of`].
    pub(super) fn with_content(&mut self, node: &Node, content: Node) -> Node {
        match content.shape() {
            Shape::TemplateContent if node.is_element() => {
                self.derivations.derive(node.with_children([content]), node)
            }
            _ => content,
        }
    }

    /// A renamed element, with its children as an element of its new name holds them.
    pub(super) fn refit(&mut self, element: &Node) -> Result<Node, Fault> {
        let (mut row, len) = (self.row(element), element.children().len());
        match content_of(element) {
            content if content.shape() == Shape::TemplateContent => {
                row.put(0..len, content.child_slots().iter().cloned());
            }
            _ if lacks_content(element, self.dialect) => {
                row.put(0..len, [Slot::Child(content_for(element, self.dialect))]);
            }
            _ => row.put(0..0, []),
        }
        row.finish(self)
    }
}

/// A container's new children, put together from left to right.
pub(super) struct Row<'a> {
    parent: &'a Node,
    slots: Vec<Slot>,
    /// How many of the old children have been copied or replaced.
    done: usize,
    /// Whether text may have come to stand beside text.
    may_be_ragged: bool,
    /// Whether a template's content is among the new children.
    gains_content: bool,
}

impl Row<'_> {
    /// Puts children or chunks in place of the old children in `range`.
    pub(super) fn put(&mut self, range: Range<usize>, new: impl IntoIterator<Item = Slot>) {
        self.parent.copy_children(self.done..range.start, &mut self.slots);
        self.done = range.end;
        let start = self.slots.len();
        self.slots.extend(new);
        self.may_be_ragged |= self.slots.len() == start;
        for node in self.slots[start..].iter().filter_map(Slot::node) {
            self.may_be_ragged |= matches!(node.shape(), Shape::Text | Shape::Chunk);
            self.gains_content |= node.shape() == Shape::TemplateContent;
        }
    }

    /// The new container, which stands for the old, with its text joined.
    pub(super) fn finish(mut self, shop: &mut Workshop) -> Result<Node, Fault> {
        let (parent, lead) = (self.parent, self.parent.lead_slots().len());
        self.copy_rest();
        if self.may_be_ragged && is_ragged(&self.slots[lead..]) {
            let mut joiner = Joiner::default();
            joiner.load(self.slots.drain(lead..));
            joiner.join(&mut shop.derivations, |slot| self.slots.push(slot));
        }
        // The lenient parser gives such an element one text child, even an empty one.
        if self.slots.len() == lead
            && !shop.dialect.is_standard()
            && Syntax::of(shop.dialect).holds_only_text(parent)
        {
            self.slots.push(Slot::Child(Node::text("")));
        }
        let node = self.assemble(shop)?;
        Ok(shop.derivations.derive(node, parent))
    }

    /// The new container as it may be until it is known to stay: its text is not joined, even
    /// inside its chunks, and no record keeps it alive.
    pub(super) fn finish_loosely(mut self, shop: &mut Workshop) -> Result<Node, Fault> {
        self.copy_rest();
        self.assemble(shop)
    }

    fn copy_rest(&mut self) {
        self.parent.copy_children(self.done..self.parent.children().len(), &mut self.slots);
    }

    fn assemble(mut self, shop: &mut Workshop) -> Result<Node, Fault> {
        let node = Node::assemble(self.parent.label(), &mut self.slots, 0);
        shop.spare = self.slots;
        if self.gains_content || (node.html_tag() == Tag::Template && has_content(self.parent)) {
            check_template(&node)?;
        }
        check_children(&node, None, shop.dialect)?;
        Ok(node)
    }
}

/// The node that holds what is inside `node`: itself, or a template's content.
pub(super) fn content_of(node: &Node) -> &Node {
    node.children().first().filter(|first| first.shape() == Shape::TemplateContent).unwrap_or(node)
}

pub(super) fn has_content(node: &Node) -> bool {
    !Node::ptr_eq(content_of(node), node)
}

/// Whether `node` is a template that has yet to be given the content that `dialect` calls for.
pub(super) fn lacks_content(node: &Node, dialect: Dialect) -> bool {
    dialect.is_standard() && node.html_tag() == Tag::Template && !has_content(node)
}

pub(super) fn content_for(template: &Node, dialect: Dialect) -> Node {
    Node::template_content(template.children()).with_dialect(dialect)
}
