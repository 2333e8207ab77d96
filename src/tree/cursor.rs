//! A node together with the way down to it, which gives it a parent and siblings.

use std::fmt;
use std::iter::successors;
use std::sync::Arc;

use super::{Node, Path};

/// One occurrence of a node in a tree.
///
/// A [`Node`] has no parent, because many trees may share it. A cursor remembers the way that it
/// came. Cloning one and moving it a step are cheap at any depth, and in most pages allocate
/// nothing. Cursors are equal when they are at the same place under the same root.
///
/// ```
/// use coppice_html::{Cursor, Html, Path};
///
/// let page = Html::parse("<ul><li>one<li>two</ul>");
/// let two = page.cursor(&Path::from([0, 1, 0])).unwrap();
/// let names: Vec<_> = two.ancestors().filter_map(|above| above.node().name()).collect();
/// assert_eq!(names, ["li", "ul"]);
///
/// let first = two.parent().unwrap().previous_sibling().unwrap();
/// assert_eq!(first.path(), Path::from([0, 0]));
/// ```
#[derive(Clone)]
pub struct Cursor<'a> {
    node: &'a Node,
    index: usize,
    way: Way<'a>,
}

impl<'a> Cursor<'a> {
    /// A cursor at `root`, which it takes to have no parent.
    pub fn new(root: &'a Node) -> Cursor<'a> {
        Cursor { node: root, index: 0, way: Way::starting_at(root) }
    }

    /// The node here.
    pub fn node(&self) -> &'a Node {
        self.node
    }

    /// How many siblings of any category come before this node; 0 at the root.
    pub fn index(&self) -> usize {
        self.index
    }

    /// How many ancestors this node has; 0 at the root.
    pub fn depth(&self) -> usize {
        self.way.depth
    }

    /// The path from the root to here, in time proportional to the depth.
    pub fn path(&self) -> Path {
        let mut indexes = Vec::with_capacity(self.depth());
        for cursor in self.flights().filter(|cursor| cursor.depth() > 0) {
            indexes.push(cursor.index);
            indexes.extend(cursor.way.steps().iter().rev().map(|&step| usize::from(step)));
        }
        indexes.reverse();
        indexes.into()
    }

    /// The parent; `None` at the root.
    pub fn parent(&self) -> Option<Cursor<'a>> {
        let Way { base, parent, depth, .. } = self.way;
        let node = parent?;
        let Some((&index, steps)) = self.way.steps().split_last() else {
            return Some(self.flights().nth(1).map_or_else(|| Cursor::new(base), Cursor::clone));
        };
        let parent = steps.iter().try_fold(base, |node, &step| node.children().get(step.into()));
        let way = Way { parent, depth: depth - 1, len: self.way.len - 1, ..self.way.clone() };
        Some(way.to(index.into(), node))
    }

    /// The parent, its parent, and so on up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        successors(self.parent(), Cursor::parent)
    }

    /// The child at `index`.
    pub fn child(&self, index: usize) -> Option<Cursor<'a>> {
        let node = self.node.children().get(index)?;
        Some(self.way_in().to(index, node))
    }

    /// The children, of every category.
    pub fn children(
        &self,
    ) -> impl DoubleEndedIterator<Item = Cursor<'a>> + ExactSizeIterator + use<'a> {
        let way = self.way_in();
        self.node
            .children()
            .iter()
            .enumerate()
            .map(move |(index, node)| way.clone().to(index, node))
    }

    /// The node that `path` leads to from here.
    pub fn descend(&self, path: &Path) -> Option<Cursor<'a>> {
        path.indexes().iter().try_fold(self.clone(), |cursor, &index| cursor.child(index))
    }

    /// The sibling just before this node, which may be text or a comment.
    pub fn previous_sibling(&self) -> Option<Cursor<'a>> {
        self.sibling(self.index.checked_sub(1)?)
    }

    /// The sibling just after this node, which may be text or a comment.
    pub fn next_sibling(&self) -> Option<Cursor<'a>> {
        self.sibling(self.index + 1)
    }

    /// The siblings before this node, nearest first.
    pub fn previous_siblings(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        successors(self.previous_sibling(), Cursor::previous_sibling)
    }

    /// The siblings after this node, nearest first.
    pub fn next_siblings(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        successors(self.next_sibling(), Cursor::next_sibling)
    }

    /// The node that the way down starts from.
    pub(crate) fn root(&self) -> &'a Node {
        self.flights().last().unwrap_or(self).way.base
    }

    /// The way to this node's children.
    #[inline]
    pub(crate) fn way_in(&self) -> Way<'a> {
        self.way.through(self.index, self.node)
    }

    /// This cursor, then the one at each landing above it.
    fn flights(&self) -> impl Iterator<Item = &Cursor<'a>> {
        successors(Some(self), |cursor| cursor.way.landing.as_ref().map(|landing| &landing.cursor))
    }

    fn sibling(&self, index: usize) -> Option<Cursor<'a>> {
        Some(self.way.clone().to(index, self.way.parent?.children().get(index)?))
    }
}

/// The most steps in one flight.
const FLIGHT: usize = 31;

/// The way down to one row of siblings: flights of steps, with a shared landing between each two.
#[derive(Clone)]
pub(crate) struct Way<'a> {
    /// `None` for the root's own row.
    parent: Option<&'a Node>,
    depth: usize,
    /// Where the last flight starts, which is the root unless there is a landing.
    base: &'a Node,
    landing: Option<Arc<Landing<'a>>>,
    /// The first `len` lead from `base` to `parent`.
    steps: [u16; FLIGHT],
    len: u8,
}

struct Landing<'a> {
    cursor: Cursor<'a>,
    /// How many landings there are down to here.
    number: usize,
    /// The landing whose number is this one's without its lowest bit. Dropping `cursor` stops
    /// there, so the recursion is logarithmic. A `Drop` that looped would make every cursor hold
    /// its borrow to the end of its scope.
    far_above: Option<Arc<Landing<'a>>>,
}

impl<'a> Way<'a> {
    fn starting_at(base: &'a Node) -> Way<'a> {
        Way { parent: None, depth: 0, base, landing: None, steps: [0; FLIGHT], len: 0 }
    }

    /// The cursor at `node`, which has `index` in this row.
    #[inline]
    pub(crate) fn to(self, index: usize, node: &'a Node) -> Cursor<'a> {
        Cursor { node, index, way: self }
    }

    /// The way on to the children of `node`, which has `index` in this row.
    #[inline]
    pub(crate) fn through(&self, index: usize, node: &'a Node) -> Way<'a> {
        let mut way = Way { parent: Some(node), depth: self.depth + 1, ..self.clone() };
        match (way.steps.get_mut(usize::from(self.len)), u16::try_from(index)) {
            _ if self.parent.is_none() => {}
            (Some(step), Ok(index)) => (*step, way.len) = (index, self.len + 1),
            _ => (way.base, way.landing, way.len) = (node, Some(self.land(index, node)), 0),
        }
        way
    }

    #[cold]
    fn land(&self, index: usize, node: &'a Node) -> Arc<Landing<'a>> {
        let number = self.landing.as_ref().map_or(1, |landing| landing.number + 1);
        let far_above = successors(self.landing.as_ref(), |landing| landing.far_above.as_ref())
            .find(|landing| landing.number == number & (number - 1));
        let cursor = self.clone().to(index, node);
        Arc::new(Landing { cursor, number, far_above: far_above.cloned() })
    }

    fn steps(&self) -> &[u16] {
        &self.steps[..self.len.into()]
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        Node::ptr_eq(self.node, other.node)
            && Node::ptr_eq(self.root(), other.root())
            && self.path() == other.path()
    }
}

impl Eq for Cursor<'_> {}

impl fmt::Debug for Cursor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cursor").field("path", &self.path()).field("node", self.node).finish()
    }
}
