//! Traversals. Each is a loop, visits every occurrence of a shared node, and obeys the depth cap
//! of the node that it starts from.

use std::iter::FusedIterator;
use std::slice;

use super::{Node, Slot};
use crate::syntax::MAX_DEPTH;

/// How many levels below `root` a traversal may go.
pub(crate) fn depth_limit(root: &Node) -> usize {
    if root.dialect().is_standard() { usize::MAX } else { MAX_DEPTH + 1 }
}

/// A step of a [`Traverse`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Edge<'a> {
    Open(&'a Node),
    Close(&'a Node),
}

impl<'a> Edge<'a> {
    #[inline]
    pub(crate) fn node(self) -> &'a Node {
        let (Edge::Open(node) | Edge::Close(node)) = self;
        node
    }
}

/// Opens each node, traverses its children, and closes it. Leaves are opened and closed too.
#[derive(Clone)]
pub(crate) struct Traverse<'a> {
    root: Option<&'a Node>,
    /// The open node, or `None` within a chunk, and its slots still to visit.
    current: Row<'a>,
    /// Slices, since copying an iterator that has just moved stalls the processor.
    above: Vec<(Option<&'a Node>, &'a [Slot])>,
    depth: usize,
    depth_limit: usize,
}

type Row<'a> = (Option<&'a Node>, slice::Iter<'a, Slot>);

impl<'a> Traverse<'a> {
    pub(crate) fn new(root: &'a Node) -> Self {
        Traverse { depth_limit: depth_limit(root), ..Traverse::uncapped(root) }
    }

    pub(crate) fn uncapped(root: &'a Node) -> Self {
        let current = (None, [].iter());
        Traverse { root: Some(root), current, above: Vec::new(), depth: 0, depth_limit: usize::MAX }
    }

    /// Leaves out what remains of the innermost open node's children. Call it right after the
    /// node's `Open`, and its `Close` comes next.
    #[inline]
    pub(crate) fn skip_children(&mut self) {
        self.current.1 = [].iter();
    }

    /// Passes the next node, with no edges, if it is text that lies in the same row as the last.
    #[inline(always)]
    pub(crate) fn next_text(&mut self) -> Option<&'a str> {
        let [Slot::Child(node), rest @ ..] = self.current.1.as_slice() else { return None };
        node.as_text().inspect(|_| self.current.1 = rest.iter())
    }

    /// A separate traversal of the node just opened, which stops at the same cap as this one.
    pub(crate) fn fork(&self, opened: &'a Node) -> Traverse<'a> {
        Traverse { depth_limit: self.depth_limit - (self.depth - 1), ..Traverse::uncapped(opened) }
    }

    /// How many nodes are open.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    #[inline(always)]
    fn open(&mut self, node: &'a Node) -> Edge<'a> {
        let slots = if self.depth < self.depth_limit { node.child_slots() } else { &[] };
        self.enter(Some(node), slots);
        self.depth += 1;
        Edge::Open(node)
    }

    #[inline(always)]
    fn enter(&mut self, node: Option<&'a Node>, slots: &'a [Slot]) {
        self.above.push((self.current.0, self.current.1.as_slice()));
        self.current = (node, slots.iter());
    }
}

impl<'a> Iterator for Traverse<'a> {
    type Item = Edge<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Edge<'a>> {
        loop {
            match self.current.1.next() {
                Some(Slot::Chunk { node, .. }) => self.enter(None, node.child_slots()),
                Some(slot) => return slot.node().map(|node| self.open(node)),
                None => {
                    let Some((above, rest)) = self.above.pop() else {
                        return self.root.take().map(|root| self.open(root));
                    };
                    if let (Some(node), _) =
                        std::mem::replace(&mut self.current, (above, rest.iter()))
                    {
                        self.depth -= 1;
                        return Some(Edge::Close(node));
                    }
                }
            }
        }
    }
}

/// A lazy walk over a node and its descendants, parents first, in document order.
#[derive(Clone)]
pub struct Walk<'a> {
    root: Option<&'a Node>,
    /// The node last returned, until its children have been queued or skipped.
    last: Option<&'a Node>,
    /// Rows of slots still to visit, each with the depth of its nodes.
    rows: Vec<(slice::Iter<'a, Slot>, usize)>,
    depth: usize,
    depth_limit: usize,
}

impl<'a> Walk<'a> {
    pub(crate) fn uncapped(root: &'a Node) -> Self {
        Walk { root: Some(root), last: None, rows: Vec::new(), depth: 0, depth_limit: usize::MAX }
    }

    /// Leaves out the descendants of the node last returned.
    pub fn skip_children(&mut self) {
        self.last = None;
    }

    /// How many ancestors the node last returned has, up to the node that the walk started from.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = &'a Node;

    #[inline]
    fn next(&mut self) -> Option<&'a Node> {
        if let Some(last) = self.last
            && !last.child_slots().is_empty()
            && self.depth < self.depth_limit
        {
            self.rows.push((last.child_slots().iter(), self.depth + 1));
        }
        self.last = loop {
            let Some(&mut (ref mut row, depth)) = self.rows.last_mut() else {
                break self.root.take();
            };
            match row.next() {
                Some(Slot::Chunk { node, .. }) => {
                    self.rows.push((node.child_slots().iter(), depth))
                }
                Some(slot) => {
                    self.depth = depth;
                    break slot.node();
                }
                None => drop(self.rows.pop()),
            }
        };
        self.last
    }
}

impl FusedIterator for Walk<'_> {}

impl std::fmt::Debug for Walk<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Walk").field("depth", &self.depth).finish_non_exhaustive()
    }
}

/// Walks `node` and its descendants. At the lenient cap a node is visited and its children are not.
///
/// ```
/// use coppice_html::{Node, tree::walk_nodes};
///
/// let item = Node::element("li").with_child(Node::element("b").with_child("x"));
/// assert_eq!(walk_nodes(&item).filter_map(Node::name).collect::<Vec<_>>(), ["li", "b"]);
/// ```
pub fn walk_nodes(node: &Node) -> Walk<'_> {
    Walk { depth_limit: depth_limit(node), ..Walk::uncapped(node) }
}

/// Folds `node` from the leaves up: `f` gets each node with the results of its children. At the
/// lenient cap it gets no results.
///
/// ```
/// use coppice_html::{Node, tree::fold_node};
///
/// let item = Node::element("li").with_child("a").with_child(Node::element("b").with_child("c"));
/// let text = fold_node(&item, |node, below: Vec<String>| {
///     node.as_text().map_or_else(|| below.concat(), str::to_owned)
/// });
/// assert_eq!(text, "ac");
/// ```
pub fn fold_node<'a, T>(node: &'a Node, mut f: impl FnMut(&'a Node, Vec<T>) -> T) -> T {
    let mut results = Vec::new();
    let mut starts = Vec::new();
    for edge in Traverse::new(node) {
        match edge {
            Edge::Open(_) => starts.push(results.len()),
            Edge::Close(closed) => match starts.pop() {
                Some(start) if !starts.is_empty() => {
                    let below = results.drain(start..).collect();
                    results.push(f(closed, below));
                }
                _ => break,
            },
        }
    }
    f(node, results)
}
