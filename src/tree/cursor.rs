//! The borrowed [`Cursor`]: a node with the indexes that lead to it, which give it a parent and siblings.
//!
//! Selectors make one for every match, so a cursor must be cheap. The last 32 or fewer indexes are
//! packed into the cursor itself. When an index does not fit, the cursor so far is moved to the heap as
//! an [`Anchor`], which those below it share, and packing starts again from there.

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
    ancestry: Ancestry<'a>,
}

impl<'a> Cursor<'a> {
    /// A cursor at `root`, which it takes to have no parent.
    pub fn new(root: &'a Node) -> Cursor<'a> {
        Cursor { node: root, index: 0, ancestry: Ancestry::starting_at(root) }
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
        self.ancestry.depth
    }

    /// The path from the root to here, in time proportional to the depth.
    pub fn path(&self) -> Path {
        let mut indexes = Vec::with_capacity(self.depth());
        for cursor in self.self_and_anchors().filter(|cursor| cursor.depth() > 0) {
            indexes.push(cursor.index);
            indexes.extend(cursor.ancestry.steps.iter().rev());
        }
        indexes.reverse();
        indexes.into()
    }

    /// The parent; `None` at the root.
    pub fn parent(&self) -> Option<Cursor<'a>> {
        let Ancestry { base, parent, depth, .. } = self.ancestry;
        let node = parent?;
        let Some((index, steps)) = self.ancestry.steps.split_last() else {
            return Some(
                self.self_and_anchors().nth(1).map_or_else(|| Cursor::new(base), Cursor::clone),
            );
        };
        let parent = steps.iter().try_fold(base, |node, step| node.children().get(step));
        Some(
            Ancestry { parent, depth: depth - 1, steps, ..self.ancestry.clone() }
                .cursor_at(index, node),
        )
    }

    /// The parent, its parent, and so on up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        successors(self.parent(), Cursor::parent)
    }

    /// The child at `index`.
    pub fn child(&self, index: usize) -> Option<Cursor<'a>> {
        let node = self.node.children().get(index)?;
        Some(self.ancestry_of_children().cursor_at(index, node))
    }

    /// The children, of every category.
    pub fn children(
        &self,
    ) -> impl DoubleEndedIterator<Item = Cursor<'a>> + ExactSizeIterator + use<'a> {
        let ancestry = self.ancestry_of_children();
        self.node
            .children()
            .iter()
            .enumerate()
            .map(move |(index, node)| ancestry.clone().cursor_at(index, node))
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

    /// The root of the tree that this cursor is in.
    pub(crate) fn root(&self) -> &'a Node {
        self.self_and_anchors().last().unwrap_or(self).ancestry.base
    }

    /// The ancestors of this node's children.
    #[inline]
    pub(crate) fn ancestry_of_children(&self) -> Ancestry<'a> {
        self.ancestry.below(self.index, self.node)
    }

    /// This cursor, then the one at each anchor above it.
    fn self_and_anchors(&self) -> impl Iterator<Item = &Cursor<'a>> {
        successors(Some(self), |cursor| {
            cursor.ancestry.anchor.as_ref().map(|anchor| &anchor.cursor)
        })
    }

    fn sibling(&self, index: usize) -> Option<Cursor<'a>> {
        Some(self.ancestry.clone().cursor_at(index, self.ancestry.parent?.children().get(index)?))
    }
}

/// Up to 32 small indexes, a byte each, the last one lowest. They move by shifts of whole words,
/// since writing one byte of a cursor and then copying it stalls the processor.
#[derive(Clone, Copy, Default)]
struct PackedIndexes {
    words: [u64; 4],
    len: usize,
}

impl PackedIndexes {
    /// `None` if `step` does not fit.
    #[inline]
    fn then(self, step: usize) -> Option<PackedIndexes> {
        let (step, [a, b, c, d]) = (u64::from(u8::try_from(step).ok()?), self.words);
        let words = [a << 8 | step, b << 8 | a >> 56, c << 8 | b >> 56, d << 8 | c >> 56];
        (self.len < size_of_val(&words)).then_some(PackedIndexes { words, len: self.len + 1 })
    }

    fn split_last(self) -> Option<(usize, PackedIndexes)> {
        let [a, b, c, d] = self.words;
        let words = [a >> 8 | b << 56, b >> 8 | c << 56, c >> 8 | d << 56, d >> 8];
        Some((self.iter().next_back()?, PackedIndexes { words, len: self.len - 1 }))
    }

    fn iter(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len).rev().map(move |at| self.words[at / 8].to_le_bytes()[at % 8].into())
    }
}

/// The ancestors that one list of siblings has in common.
#[derive(Clone)]
pub(crate) struct Ancestry<'a> {
    /// `None` for the root, which has no ancestors.
    parent: Option<&'a Node>,
    depth: usize,
    /// The node that `steps` start from: that of `anchor`, or else the root.
    base: &'a Node,
    anchor: Option<Arc<Anchor<'a>>>,
    /// They lead from `base` to `parent`.
    steps: PackedIndexes,
}

/// A cursor on the heap, from which the packed indexes of the cursors below it start.
struct Anchor<'a> {
    cursor: Cursor<'a>,
    /// How many anchors there are down to here.
    number: usize,
    /// The anchor whose number is this one's without its lowest bit. Dropping `cursor` stops
    /// there, so the recursion is logarithmic. A `Drop` that looped would make every cursor hold
    /// its borrow to the end of its scope.
    far_above: Option<Arc<Anchor<'a>>>,
}

impl<'a> Ancestry<'a> {
    fn starting_at(base: &'a Node) -> Ancestry<'a> {
        Ancestry { parent: None, depth: 0, base, anchor: None, steps: PackedIndexes::default() }
    }

    /// The cursor at `node`, which has `index` among these siblings.
    #[inline]
    pub(crate) fn cursor_at(self, index: usize, node: &'a Node) -> Cursor<'a> {
        Cursor { node, index, ancestry: self }
    }

    /// The ancestors of the children of `node`, which has `index` among these siblings.
    #[inline]
    pub(crate) fn below(&self, index: usize, node: &'a Node) -> Ancestry<'a> {
        let (parent, depth) = (Some(node), self.depth + 1);
        // The root is the base, so no step leads to it.
        let steps = if self.parent.is_none() { Some(self.steps) } else { self.steps.then(index) };
        let (base, anchor) = match steps {
            Some(_) => (self.base, self.anchor.clone()),
            None => (node, Some(self.new_anchor(index, node))),
        };
        Ancestry { parent, depth, base, anchor, steps: steps.unwrap_or_default() }
    }

    #[cold]
    fn new_anchor(&self, index: usize, node: &'a Node) -> Arc<Anchor<'a>> {
        let number = self.anchor.as_ref().map_or(1, |anchor| anchor.number + 1);
        let far_above = successors(self.anchor.as_ref(), |anchor| anchor.far_above.as_ref())
            .find(|anchor| anchor.number == number & (number - 1));
        let cursor = self.clone().cursor_at(index, node);
        Arc::new(Anchor { cursor, number, far_above: far_above.cloned() })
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
