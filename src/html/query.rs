//! ParsedSource a version.

use super::Html;
use crate::select::{Select, ToSelector};
use crate::tree::{Cursor, Node, NodeStream, Path, Walk, fold_node, walk_nodes};

impl Html {
    /// Walks every node lazily: the root first, parents before children, in document order.
    ///
    /// ```
    /// use coppice_html::{Html, Node};
    ///
    /// let page = Html::parse("<h1>Title</h1><p>A <b>bold</b> word.</p>");
    /// assert_eq!(page.walk().filter_map(Node::name).collect::<Vec<_>>(), ["h1", "p", "b"]);
    /// ```
    pub fn walk(&self) -> Walk<'_> {
        walk_nodes(self.document())
    }

    /// The first node of the [walk](Html::walk) that `predicate` accepts.
    pub fn find(&self, mut predicate: impl FnMut(&Node) -> bool) -> Option<&Node> {
        self.walk().find(|node| predicate(node))
    }

    /// Every node of the [walk](Html::walk) that `predicate` accepts.
    pub fn filter(&self, mut predicate: impl FnMut(&Node) -> bool) -> Vec<&Node> {
        self.walk().filter(|node| predicate(node)).collect()
    }

    /// Accumulates a value over the [walk](Html::walk).
    pub fn reduce<'a, T>(&'a self, initial: T, f: impl FnMut(T, &'a Node) -> T) -> T {
        self.walk().fold(initial, f)
    }

    /// Folds the tree from the leaves up: `f` gets each node with the results of its children.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<ul><li>a<li><b>b</b></ul>");
    /// let levels = page.fold(|_, below: Vec<usize>| 1 + below.into_iter().max().unwrap_or(0));
    /// assert_eq!(levels, 5);
    /// ```
    pub fn fold<'a, T>(&'a self, f: impl FnMut(&'a Node, Vec<T>) -> T) -> T {
        fold_node(self.document(), f)
    }

    /// The root's own children, as an iterator that outlives this handle.
    pub fn stream(&self) -> NodeStream {
        NodeStream::new(self.document().clone())
    }

    /// The elements that `selector` matches, lazily and in document order. Given a
    /// [`Selector`](crate::Selector) this returns the iterator, and given a string, a `Result`.
    ///
    /// It takes time linear in the tree at most, and does not enter a subtree that has no element
    /// of the name it is looking for.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p><a href=/one>1</a> <a>2</a> <a href=/three>3</a>");
    /// let links: Vec<_> = page.select("p > a")?.filter_map(|a| a.node().attribute("href")).collect();
    /// assert_eq!(links, ["/one", "/three"]);
    /// # Ok::<(), coppice_html::select::SelectorError>(())
    /// ```
    pub fn select<S: ToSelector + ?Sized>(&self, selector: &S) -> S::Checked<Select<'_>> {
        Cursor::new(self.document()).select(selector)
    }

    /// A cursor at `path`, from which to reach the node's parent and siblings.
    pub fn cursor(&self, path: &Path) -> Option<Cursor<'_>> {
        Cursor::new(self.document()).descend(path)
    }

    /// The node at `path`.
    pub fn get(&self, path: &Path) -> Option<&Node> {
        self.document().get(path)
    }

    /// The path to the first occurrence of this very node. It may walk the document.
    pub fn path_of(&self, node: &Node) -> Option<Path> {
        self.document().path_of(node)
    }
}
