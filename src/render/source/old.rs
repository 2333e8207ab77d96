//! The parsed tree, whose source is what gets patched.

use std::ops::Range;

use crate::provenance::{Reading, Record};
use crate::standard_parser::marks::Marks;
use crate::tree::{Address, AddressMap, Node, Shape, Walk};

/// The parsed tree, indexed once for all attempts.
pub(super) struct OldTree<'a> {
    pub(super) reading: &'a Reading,
    pub(super) source: &'a str,
    nodes: AddressMap<Old<'a>>,
}

/// A node of the parsed tree.
#[derive(Clone, Copy)]
pub(super) struct Old<'a> {
    pub(super) node: &'a Node,
    /// For the content of a template, the template.
    pub(super) parent: &'a Node,
    pub(super) record: Record,
    /// Its place in document order, and that of the first node after its descendants.
    pub(super) order: [usize; 2],
    /// Whether the source from its start to its end is this node and nothing else.
    pub(super) is_excerpt: bool,
}

impl<'a> OldTree<'a> {
    pub(super) fn new(reading: &'a Reading, source: &'a str) -> Self {
        let mut nodes = AddressMap::with_capacity(reading.root().expanded_nodes());
        let mut ancestors: Vec<&Node> = Vec::new();
        let mut walk = Walk::uncapped(reading.root());
        while let Some(node) = walk.next() {
            ancestors.truncate(walk.depth());
            let parent = ancestors.last().copied().unwrap_or(node);
            ancestors.push(if node.shape() == Shape::TemplateContent { parent } else { node });
            let record = reading.record(node.address()).unwrap_or_default();
            let is_excerpt = !Marks::of(record).has(Marks::MISNESTED) && record.start <= record.end;
            let order = [nodes.len(), nodes.len() + node.expanded_nodes()];
            nodes.insert(node.address(), Old { node, parent, record, order, is_excerpt });
        }
        OldTree { reading, source, nodes }
    }

    pub(super) fn get(&self, address: Address) -> Option<Old<'a>> {
        self.nodes.get(&address).copied()
    }
}

impl Old<'_> {
    pub(super) fn range(self) -> Range<usize> {
        self.record.start as usize..self.record.end as usize
    }

    pub(super) fn end_tag(self) -> Option<Range<usize>> {
        Some(self.record.content_end as usize..self.record.end as usize)
            .filter(|tag| !tag.is_empty())
    }
}
