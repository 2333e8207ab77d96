//! Building a whole tree from the leaves up, with strings that borrow from a source.
//!
//! Both parsers use a [`NodeBuilder`]. The loader of history files, whose nodes are shared and come
//! in any order, uses [`Node::element_from_parts`].

use std::ops::Range;

use super::build::name_parts;
use super::layout::{Label, Shape, Slot};
use super::text::Str;
use super::{Buffer, Dialect, Node, Space, StoredAttribute};
use crate::syntax::{Namespace, Tag};

/// The names, attributes and finished children of all containers that are begun and not finished.
///
/// They wait on one stack, and finishing a container moves its share into its one allocation. For
/// an element, call [`begin`](NodeBuilder::begin), push its name if it needs one, then its
/// attributes, then its children, and finish it.
pub(crate) struct NodeBuilder {
    slots: Vec<Slot>,
}

/// Where an unfinished container begins in a [`NodeBuilder`]. The default is where the first does.
#[derive(Clone, Copy, Default)]
pub(crate) struct ContainerStart(usize);

impl NodeBuilder {
    pub(crate) fn with_capacity(items: usize) -> NodeBuilder {
        NodeBuilder { slots: Vec::with_capacity(items) }
    }

    /// Begins a container inside the innermost unfinished one.
    #[inline(always)]
    pub(crate) fn begin(&self) -> ContainerStart {
        ContainerStart(self.slots.len())
    }

    /// Gives the element just begun a name that neither its tag nor the source spells exactly.
    pub(crate) fn push_name(&mut self, name: &str) {
        self.slots.push(Slot::name(name, None));
    }

    #[inline(always)]
    pub(crate) fn push_attribute(&mut self, attribute: StoredAttribute) {
        self.slots.push(attribute.0);
    }

    /// Pushes [`StoredAttribute::in_source`], and builds it in its place; see `push_child`.
    #[inline(always)]
    pub(crate) fn push_attribute_in_source(
        &mut self,
        source: &str,
        name: Range<usize>,
        value: Range<usize>,
    ) {
        let attribute = std::iter::once((name, value));
        self.push_attributes(
            attribute.map(|(name, value)| StoredAttribute::in_source(source, name, Some(value))),
        );
    }

    #[inline(always)]
    pub(crate) fn push_attributes(&mut self, attributes: impl Iterator<Item = StoredAttribute>) {
        self.slots.extend(attributes.map(|attribute| attribute.0));
    }

    #[inline(always)]
    pub(crate) fn push_child(&mut self, child: Node) {
        // A plain `push` builds the slot on the stack in two writes and copies it in one read,
        // which stalls the processor.
        self.slots.extend(std::iter::once(child).map(Slot::Child));
    }

    /// Finishes the element that begins at `start`.
    ///
    /// `name_in_source` is the text that it borrows from, and the range of its name there. It is
    /// needed if an attribute lies in that text, or if the tag is `Other` and no name was pushed.
    /// The range matters only in the second case.
    #[inline(always)]
    pub(crate) fn finish_element(
        &mut self,
        start: ContainerStart,
        (tag, space): (Tag, Space),
        dialect: Dialect,
        name_in_source: Option<(&Buffer, Range<usize>)>,
    ) -> Node {
        let text = name_in_source.map_or(Str::EMPTY, |(source, name)| Str::slice(source, name));
        Node::assemble(Label::element(tag, space, dialect, text), &mut self.slots, start.0)
    }

    pub(crate) fn finish_document(&mut self, start: ContainerStart, dialect: Dialect) -> Node {
        Node::assemble(Label::new(Shape::Document, dialect, Str::EMPTY), &mut self.slots, start.0)
    }

    pub(crate) fn finish_template_content(
        &mut self,
        start: ContainerStart,
        dialect: Dialect,
    ) -> Node {
        let label = Label::new(Shape::TemplateContent, dialect, Str::EMPTY);
        Node::assemble(label, &mut self.slots, start.0)
    }
}

/// An element's name and namespace, which any number of elements can share.
pub(crate) struct ElementName {
    tag: Tag,
    space: Space,
    slot: Option<Slot>,
}

impl ElementName {
    pub(crate) fn new(namespace: Namespace<'_>, name: &str) -> ElementName {
        let (Label { tag, space, .. }, slot) = name_parts(namespace, name, Dialect::Lenient);
        // The label's text is left free to hold the source that attributes point into.
        let slot = slot.or_else(|| (tag == Tag::Other).then(|| Slot::name(name, None)));
        ElementName { tag, space, slot }
    }
}

impl Node {
    /// A text node that borrows `range` of `source`.
    #[inline(always)]
    pub(crate) fn text_in(source: &Buffer, range: Range<usize>) -> Node {
        Node::leaf(Shape::Text, Str::slice(source, range))
    }

    /// A comment that borrows `range` of `source`.
    pub(crate) fn comment_in(source: &Buffer, range: Range<usize>) -> Node {
        Node::leaf(Shape::Comment, Str::slice(source, range))
    }

    /// A code node that borrows `range` of `source`.
    pub(crate) fn code_in(source: &Buffer, range: Range<usize>) -> Node {
        Node::leaf(Shape::Code, Str::slice(source, range))
    }

    /// An element whose attributes may lie in `source`, and whose children may be groups.
    pub(crate) fn element_from_parts(
        name: &ElementName,
        dialect: Dialect,
        source: Option<&Buffer>,
        attributes: Vec<StoredAttribute>,
        children: Vec<Node>,
    ) -> Node {
        let text = source.map_or(Str::EMPTY, |source| Str::slice(source, 0..0));
        let attributes = attributes.into_iter().map(|attribute| attribute.0);
        let slots = name.slot.clone().into_iter().chain(attributes);
        let label = Label::element(name.tag, name.space, dialect, text);
        Node::from_slots(label, slots.chain(children.into_iter().map(Slot::holding)))
    }

    /// A document, whose children may be groups.
    pub(crate) fn document_from_parts(dialect: Dialect, children: Vec<Node>) -> Node {
        Node::container(Shape::Document, dialect, children)
    }

    /// A template's content, whose children may be groups.
    pub(crate) fn template_content_from_parts(dialect: Dialect, children: Vec<Node>) -> Node {
        Node::container(Shape::TemplateContent, dialect, children)
    }

    /// Where `part`, a slice of one of this node's strings, begins in [`Node::shared_text`].
    pub(crate) fn offset_in_shared_text(&self, part: &str) -> Option<usize> {
        let text = self.shared_text();
        part.as_ptr().addr().checked_sub(text.as_ptr().addr()).filter(|&at| at <= text.len())
    }

    /// All of the text that this node borrows from: a leaf's own text lies in it, and so do an
    /// element's parsed attributes.
    #[inline]
    pub(crate) fn shared_text(&self) -> &str {
        self.head().text.buffer()
    }
}
