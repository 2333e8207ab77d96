//! The parsed tree, whose source is what gets patched.

use std::cell::OnceCell;
use std::ops::Range;

use super::written_children;
use crate::provenance::{Reading, Record};
use crate::standard_parser::marks::Marks;
use crate::tree::{Address, AddressMap, Node};

pub(super) struct OldTree<'a> {
    pub(super) reading: &'a Reading,
    pub(super) source: &'a str,
    /// Built on first use, since only a node that left its place is looked up by address.
    index: OnceCell<AddressMap<Old<'a>>>,
}

/// A node of the parsed tree.
#[derive(Clone, Copy)]
pub(super) struct Old<'a> {
    pub(super) node: &'a Node,
    /// For the content of a template, the template.
    pub(super) parent: &'a Node,
    pub(super) record: Record,
    /// A number that rises in document order, by at most one for each node.
    order: usize,
    /// Whether the source from its start to its end is this node and nothing else.
    pub(super) is_excerpt: bool,
}

/// A child of a parsed container, whose record has not been looked up.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) node: &'a Node,
    parent: &'a Node,
    order: usize,
}

impl<'a> OldTree<'a> {
    pub(super) fn new(reading: &'a Reading, source: &'a str) -> Self {
        OldTree { reading, source, index: OnceCell::new() }
    }

    pub(super) fn root(&self) -> Old<'a> {
        let node = self.reading.root();
        self.at(Place { node, parent: node, order: 0 })
    }

    pub(super) fn at(&self, Place { node, parent, order }: Place<'a>) -> Old<'a> {
        let record = self.reading.record(node.address()).unwrap_or_default();
        let is_excerpt = !Marks::of(record).has(Marks::MISNESTED) && record.start <= record.end;
        Old { node, parent, record, order, is_excerpt }
    }

    pub(super) fn get(&self, address: Address) -> Option<Old<'a>> {
        let index = self.index.get_or_init(|| {
            let mut index = AddressMap::with_capacity(self.reading.root().expanded_nodes());
            let mut pending = vec![self.root()];
            while let Some(old) = pending.pop() {
                index.insert(old.node.address(), old);
                pending.extend(old.children().map(|place| self.at(place)));
            }
            index
        });
        index.get(&address).copied()
    }
}

impl<'a> Old<'a> {
    pub(super) fn children(self) -> impl Iterator<Item = Place<'a>> {
        let mut next = self.order + 1;
        written_children(self.node).map(move |node| {
            let order = next;
            next += node.expanded_nodes();
            Place { node, parent: self.node, order }
        })
    }

    pub(super) fn is_ancestor_of(self, other: Old<'a>) -> bool {
        (self.order + 1..self.order + self.node.expanded_nodes()).contains(&other.order)
    }

    pub(super) fn range(self) -> Range<usize> {
        self.record.start as usize..self.record.end as usize
    }

    pub(super) fn end_tag(self) -> Option<Range<usize>> {
        Some(self.record.content_end as usize..self.record.end as usize)
            .filter(|tag| !tag.is_empty())
    }
}
