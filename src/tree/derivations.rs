//! The record of which new node came from which old one.
//!
//! Every rewrite and edit fills one in, and the next version's span table is worked out from it.

use std::fmt;
use std::sync::OnceLock;

use super::{Address, AddressMap, Node};

/// Where a node that an operation returned came from.
#[derive(Clone)]
pub(crate) enum Lineage {
    /// It stands for this one node.
    From(Node),
    /// It was put in this node's place, and stands for it unless it already stood for something.
    Replaces(Node),
    /// It is the text of these nodes, joined.
    Joined(Box<[Node]>),
    /// It stands for no one node, even if it did before.
    Unclear,
}

/// For each node that an operation rebuilt or was handed, the node that it stands for.
///
/// A node that was kept as it is has no entry. The map keeps its nodes alive.
///
/// ```
/// use coppice_html::{Node, tree::rewrite_document};
///
/// let before = Node::document(["old"]);
/// let (after, derivations) =
///     rewrite_document(&before, |node| if node.is_text() { "new".into() } else { node.clone() });
///
/// let source = derivations.source(&after.children()[0]).unwrap();
/// assert!(Node::ptr_eq(source, &before.children()[0]));
/// ```
#[derive(Clone, Default)]
pub struct Derivations {
    /// In the order made. A later entry overrides an earlier one for the same node, and may name
    /// an earlier entry's node as its source.
    log: Vec<(Node, Lineage)>,
    latest: OnceLock<AddressMap<usize>>,
}

impl Derivations {
    /// The one node that `node` stands for. `None` if it has no entry, or has no single source.
    pub fn source(&self, node: &Node) -> Option<&Node> {
        match &self.log[*self.latest().get(&node.address())?].1 {
            Lineage::From(source) => Some(source),
            _ => None,
        }
    }

    /// Whether `node` has an entry, with or without a single source.
    pub fn contains(&self, node: &Node) -> bool {
        self.latest().contains_key(&node.address())
    }

    /// How many nodes have an entry.
    pub fn len(&self) -> usize {
        self.latest().len()
    }

    /// Whether no node has an entry.
    pub fn is_empty(&self) -> bool {
        self.log.is_empty()
    }

    pub(crate) fn with_capacity(entries: usize) -> Derivations {
        Derivations { log: Vec::with_capacity(entries), latest: OnceLock::new() }
    }

    /// Drops the last entry, if it is that of the node at `address` and nothing else holds it.
    pub(crate) fn forget_if_unused(&mut self, address: Address) {
        self.latest.take();
        self.log.pop_if(|(node, _)| node.address() == address && node.is_unique());
    }

    #[inline]
    pub(crate) fn record(&mut self, node: &Node, lineage: Lineage) {
        self.latest.take();
        self.log.push((node.clone(), lineage));
    }

    /// Records that `node` stands for `source`, unless it is that very node, and returns it.
    #[inline]
    pub(crate) fn derive(&mut self, node: Node, source: &Node) -> Node {
        if !Node::ptr_eq(&node, source) {
            self.record(&node, Lineage::From(source.clone()));
        }
        node
    }

    pub(crate) fn log(&self) -> &[(Node, Lineage)] {
        &self.log
    }

    fn latest(&self) -> &AddressMap<usize> {
        self.latest
            .get_or_init(|| self.log.iter().map(|(node, _)| node.address()).zip(0..).collect())
    }
}

impl fmt::Debug for Derivations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Derivations").field("len", &self.len()).finish_non_exhaustive()
    }
}
