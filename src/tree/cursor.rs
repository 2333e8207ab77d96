//! A node together with the way down to it, which gives it a parent and siblings.

use std::fmt;
use std::iter::successors;
use std::sync::Arc;

use super::{Node, Path};

/// One occurrence of a node in a tree.
///
/// A [`Node`] has no parent, because many trees may share it. A cursor remembers the way that it
/// came, and shares that with the cursors it was reached from, so cloning one and moving it a step
/// are cheap at any depth. Cursors are equal when they are at the same place under the same root.
///
/// ```
/// use coppice_html::{Cursor, Html, Path};
///
/// let page = Html::parse("<ul><li>one<li>two</ul>");
/// let two = page.cursor(&Path::from([0, 1, 0])).unwrap();
/// let names: Vec<_> = two.ancestors().filter_map(|above| above.node().name()).collect();
/// assert_eq!(names, ["li", "ul"]);
///
/// let first = two.parent().and_then(Cursor::previous_sibling).unwrap();
/// assert_eq!(first.path(), Path::from([0, 0]));
/// ```
#[derive(Clone)]
pub struct Cursor<'a> {
    node: &'a Node,
    index: usize,
    depth: usize,
    parent: Option<Arc<Cursor<'a>>>,
}

impl<'a> Cursor<'a> {
    /// A cursor at `root`, which it takes to have no parent.
    pub fn new(root: &'a Node) -> Cursor<'a> {
        Cursor { node: root, index: 0, depth: 0, parent: None }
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
        self.depth
    }

    /// The path from the root to here, in time proportional to the depth.
    pub fn path(&self) -> Path {
        let mut indexes: Vec<usize> = self.upward().take(self.depth).map(Cursor::index).collect();
        indexes.reverse();
        indexes.into()
    }

    /// The parent; `None` at the root.
    pub fn parent(&self) -> Option<&Cursor<'a>> {
        self.parent.as_deref()
    }

    /// The parent, its parent, and so on up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &Cursor<'a>> {
        self.upward().skip(1)
    }

    /// The child at `index`.
    pub fn child(&self, index: usize) -> Option<Cursor<'a>> {
        let node = self.node.children().get(index)?;
        Some(Cursor::under(Arc::new(self.clone()), index, node))
    }

    /// The children, of every category.
    pub fn children(
        &self,
    ) -> impl DoubleEndedIterator<Item = Cursor<'a>> + ExactSizeIterator + use<'a> {
        let parent = Arc::new(self.clone());
        let children = self.node.children().iter().enumerate();
        children.map(move |(index, node)| Cursor::under(parent.clone(), index, node))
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

    /// The cursor at `node`, which is the child of `parent` at `index`.
    #[inline]
    pub(crate) fn under(parent: Arc<Cursor<'a>>, index: usize, node: &'a Node) -> Cursor<'a> {
        Cursor { node, index, depth: parent.depth + 1, parent: Some(parent) }
    }

    /// This cursor, then its ancestors.
    pub(crate) fn upward(&self) -> impl Iterator<Item = &Cursor<'a>> {
        successors(Some(self), |cursor| cursor.parent())
    }

    fn sibling(&self, index: usize) -> Option<Cursor<'a>> {
        let parent = self.parent.as_ref()?;
        Some(Cursor::under(parent.clone(), index, parent.node.children().get(index)?))
    }
}

impl Drop for Cursor<'_> {
    #[inline]
    fn drop(&mut self) {
        // An ancestor that is shared still belongs to another cursor.
        while let Some(mut parent) = self.parent.take().and_then(Arc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        let place = |cursor: &Cursor<'_>| (cursor.node.address(), cursor.index);
        self.upward().map(place).eq(other.upward().map(place))
    }
}

impl Eq for Cursor<'_> {}

impl fmt::Debug for Cursor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cursor").field("path", &self.path()).field("node", self.node).finish()
    }
}
