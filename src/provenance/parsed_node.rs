//! A node of a [`ParsedSource`] together with its record.

use std::borrow::Cow;
use std::ops::Range;

use super::{Flags, Identity, ParsedSource, Placement, Record};
use crate::tree::{Edge, Node, Traverse};

/// A node that is known to be in a parsed tree, and so to have a record.
///
/// There are two ways to get one: look a node up, which can fail, or go down from another. So code
/// that holds one never has to make up a position for a node that has none.
#[derive(Clone, Copy)]
pub(crate) struct ParsedNode<'a> {
    parsed: &'a ParsedSource,
    node: &'a Node,
    placement: Placement,
}

impl ParsedSource {
    pub(crate) fn root_node(&self) -> ParsedNode<'_> {
        ParsedNode::under_root(self, self.root())
    }

    /// `node` with its record; `None` if it is not in this tree.
    pub(crate) fn find<'a>(&'a self, node: &'a Node) -> Option<ParsedNode<'a>> {
        Some(ParsedNode { parsed: self, node, placement: self.placement(node.address())? })
    }

    /// Every node, children before their parent.
    pub(crate) fn post_order(&self) -> impl Iterator<Item = ParsedNode<'_>> {
        let closed = Traverse::uncapped(self.root()).filter(|edge| matches!(edge, Edge::Close(_)));
        closed.map(|edge| ParsedNode::under_root(self, edge.node()))
    }
}

impl<'a> ParsedNode<'a> {
    /// Every way of making a `ParsedSource` gives each node under its root a record, and the loader
    /// of history files refuses a file that does not.
    fn under_root(parsed: &'a ParsedSource, node: &'a Node) -> ParsedNode<'a> {
        parsed.find(node).expect("every node of a parsed tree has a record")
    }

    pub(crate) fn parsed(self) -> &'a ParsedSource {
        self.parsed
    }

    pub(crate) fn node(self) -> &'a Node {
        self.node
    }

    pub(crate) fn record(self) -> Record {
        self.placement.record
    }

    pub(crate) fn identity(self) -> Identity {
        self.placement.identity
    }

    /// Whether any of `flags` is set for this node.
    pub(crate) fn is(self, flags: Flags) -> bool {
        self.record().flags.has(flags)
    }

    /// The text in `range` of this node's source.
    pub(crate) fn source(self, range: Range<usize>) -> Cow<'a, str> {
        self.parsed.source().slice(range)
    }

    pub(crate) fn child(self, index: usize) -> Option<ParsedNode<'a>> {
        Some(ParsedNode::under_root(self.parsed, self.node.children().get(index)?))
    }

    pub(crate) fn last_child(self) -> Option<ParsedNode<'a>> {
        self.child(self.node.children().len().checked_sub(1)?)
    }

    pub(crate) fn children(self) -> impl DoubleEndedIterator<Item = ParsedNode<'a>> {
        self.node.children().iter().map(move |child| ParsedNode::under_root(self.parsed, child))
    }
}
