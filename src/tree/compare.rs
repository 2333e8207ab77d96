//! Structural equality and hashing, at any depth.

use std::hash::{Hash, Hasher};

use super::{AttributeRef, Node, Shape, Walk};

impl Node {
    /// Whether two nodes are equal apart from their children.
    pub(crate) fn shallow_eq(&self, other: &Node) -> bool {
        self.shape() == other.shape()
            && match self.shape() {
                Shape::Element => {
                    self.same_name(other)
                        && self
                            .attribute_refs()
                            .map(AttributeRef::stored_parts)
                            .eq(other.attribute_refs().map(AttributeRef::stored_parts))
                }
                Shape::Doctype => self.as_doctype() == other.as_doctype(),
                Shape::ProcessingInstruction => {
                    self.as_processing_instruction() == other.as_processing_instruction()
                }
                _ => self.stored_text() == other.stored_text(),
            }
    }

    /// Whether two nodes are of one category and, if elements, of one name and namespace.
    pub(crate) fn same_name(&self, other: &Node) -> bool {
        (self.shape(), self.tag()) == (other.shape(), other.tag())
            && self.name() == other.name()
            && self.namespace() == other.namespace()
    }

    /// Hashes what [`Node::shallow_eq`] compares.
    pub(crate) fn shallow_hash(&self, state: &mut impl Hasher) {
        self.shape().hash(state);
        match self.shape() {
            Shape::Element => {
                (self.name(), self.namespace(), self.attributes().len()).hash(state);
                self.attributes().for_each(|attribute| attribute.hash(state));
            }
            Shape::Doctype => self.as_doctype().hash(state),
            Shape::ProcessingInstruction => self.as_processing_instruction().hash(state),
            _ => self.own_str().hash(state),
        }
    }
}

/// Compares by structure, and does not look inside a subtree that both sides share.
impl Node {
    /// `None` if the two are equal. Otherwise the pairs of nodes above their first difference.
    pub(crate) fn way_to_difference<'a>(
        &'a self,
        other: &'a Node,
    ) -> Option<impl Iterator<Item = [&'a Node; 2]>> {
        let outline =
            |node: &Node| (node.expanded_nodes(), node.expanded_bytes(), node.children().len());
        let mut pending = Vec::new();
        let (mut a, mut b) = (self, other);
        loop {
            if !Node::ptr_eq(a, b) {
                if outline(a) != outline(b) || !a.shallow_eq(b) {
                    return Some(pending.into_iter().map(|(parents, _)| parents));
                }
                if !a.children().is_empty() {
                    pending.push(([a, b], a.children().iter().zip(b.children())));
                }
            }
            (a, b) = loop {
                match pending.last_mut()?.1.next() {
                    Some(pair) => break pair,
                    None => drop(pending.pop()),
                }
            };
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.way_to_difference(other).is_none()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for node in Walk::uncapped(self) {
            node.shallow_hash(state);
            node.children().len().hash(state);
        }
    }
}
