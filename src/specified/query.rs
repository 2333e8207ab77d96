//! The data model's traversals and searches.
//!
//! All go in tree order, leave out the root, and reach into the content of templates.

use std::iter::FusedIterator;

use super::{Guard, TreeRef};
use crate::provenance::NodeId;
use crate::syntax::Namespace;
use crate::tree::limits::{Cancellation, StandardError};
use crate::tree::{Attribute, Node, Space, Walk};

/// Gives `visit` each node below the root, with its depth. The root's children have depth 0.
///
/// # Errors
///
/// Like every traversal: at the deadline, or on meeting one node twice.
///
/// ```
/// use coppice_html::standard::{self, Cancellation, ParseOptions};
///
/// let parsed = standard::parse("<p>Hi", &ParseOptions::default())?;
/// let mut depths = Vec::new();
/// standard::walk(&parsed, &Cancellation::default(), |_, depth| depths.push(depth))?;
/// assert_eq!(depths, [0, 1, 1, 2, 3]); // html, head, body, p, the text
/// # Ok::<(), standard::StandardError>(())
/// ```
pub fn walk<'a>(
    tree: impl Into<TreeRef<'a>>,
    cancellation: &Cancellation,
    mut visit: impl FnMut(&'a Node, usize),
) -> Result<(), StandardError> {
    Descendants::new(tree.into(), cancellation)
        .try_for_each(|met| met.map(|(node, depth)| visit(node, depth)))
}

/// [`walk`], for the elements alone.
pub fn walk_elements<'a>(
    tree: impl Into<TreeRef<'a>>,
    cancellation: &Cancellation,
    mut visit: impl FnMut(&'a Node, usize),
) -> Result<(), StandardError> {
    walk(tree, cancellation, |node, depth| {
        if node.is_element() {
            visit(node, depth);
        }
    })
}

/// The node with this id; `None` for the root's. In a parsed tree it looks only at the node's
/// ancestors and their siblings.
///
/// # Errors
///
/// As for [`walk`], or if the id is 0.
pub fn find_by_id<'a>(
    tree: impl Into<TreeRef<'a>>,
    id: NodeId,
    cancellation: &Cancellation,
) -> Result<Option<&'a Node>, StandardError> {
    if id < NodeId::ROOT {
        return Err(StandardError::invalid_value("id", "an id of at least 1"));
    }
    let tree = tree.into();
    let found = tree.subtree(id).map(TreeRef::root);
    if tree.is_trusted() {
        return cancellation.start().check().map(|()| found);
    }
    let is_found = move |node: &Node| found.is_some_and(|found| Node::ptr_eq(node, found));
    find_all(tree, cancellation, is_found).next().transpose()
}

/// The HTML elements called `name`, ASCII case ignored.
///
/// Like the other searches, it is lazy, its time counts from this call, and an error ends it.
///
/// ```
/// use coppice_html::standard::{self, Cancellation, ParseOptions};
///
/// let parsed = standard::parse("<a id=1></a><svg><a id=2>", &ParseOptions::default())?;
/// let links: Vec<_> =
///     standard::find_all_by_tag_name(&parsed, "A", &Cancellation::default()).collect::<Result<_, _>>()?;
/// assert_eq!(links.len(), 1);
/// assert_eq!(standard::get_attribute_value(links[0], "ID"), Some("1"));
/// # Ok::<(), standard::StandardError>(())
/// ```
pub fn find_all_by_tag_name<'a>(
    tree: impl Into<TreeRef<'a>>,
    name: &str,
    cancellation: &Cancellation,
) -> Matches<'a> {
    let name = name.to_owned();
    find_all(tree.into(), cancellation, move |node| {
        node.space() == Space::Html && node.has_name(&name)
    })
}

/// The elements with exactly this namespace and local name.
pub fn find_all_by_tag_name_ns<'a>(
    tree: impl Into<TreeRef<'a>>,
    namespace: Namespace<'a>,
    local_name: &str,
    cancellation: &Cancellation,
) -> Matches<'a> {
    let local_name = local_name.to_owned();
    find_all(tree.into(), cancellation, move |node| {
        node.namespace() == Some(namespace) && node.local_name() == Some(&local_name)
    })
}

/// The elements for which [`get_attribute_value`] gives `value`, or with `None`, gives anything.
pub fn find_all_by_attr<'a>(
    tree: impl Into<TreeRef<'a>>,
    name: &str,
    value: Option<&str>,
    cancellation: &Cancellation,
) -> Matches<'a> {
    let (name, fits) = (name.to_owned(), value_test(value));
    find_all(tree.into(), cancellation, move |node| {
        get_attribute_value(node, &name).is_some_and(&fits)
    })
}

/// The elements for which [`get_attribute_value_ns`] gives `value`, or with `None`, gives anything.
pub fn find_all_by_attr_ns<'a>(
    tree: impl Into<TreeRef<'a>>,
    namespace: Option<Namespace<'a>>,
    local_name: &str,
    value: Option<&str>,
    cancellation: &Cancellation,
) -> Matches<'a> {
    let (local_name, fits) = (local_name.to_owned(), value_test(value));
    find_all(tree.into(), cancellation, move |node| {
        get_attribute_value_ns(node, namespace, &local_name).is_some_and(&fits)
    })
}

/// The value of an HTML element's attribute that has no namespace and is called `name`, ASCII case
/// ignored. Any other node has none.
pub fn get_attribute_value<'a>(element: &'a Node, name: &str) -> Option<&'a str> {
    plain_attribute(element, name).filter(|_| element.space() == Space::Html)
}

/// The value of any element's attribute with exactly this namespace and local name.
pub fn get_attribute_value_ns<'a>(
    element: &'a Node,
    namespace: Option<Namespace<'_>>,
    local_name: &str,
) -> Option<&'a str> {
    value_where(element, |own| own.namespace() == namespace && own.local_name() == local_name)
}

/// Whether [`get_attribute_value`] gives anything.
pub fn has_attribute(element: &Node, name: &str) -> bool {
    get_attribute_value(element, name).is_some()
}

/// Whether [`get_attribute_value_ns`] gives anything.
pub fn has_attribute_ns(
    element: &Node,
    namespace: Option<Namespace<'_>>,
    local_name: &str,
) -> bool {
    get_attribute_value_ns(element, namespace, local_name).is_some()
}

/// [`get_attribute_value`], for an element in any namespace.
pub(crate) fn plain_attribute<'a>(element: &'a Node, name: &str) -> Option<&'a str> {
    value_where(element, |own| own.namespace().is_none() && own.name().eq_ignore_ascii_case(name))
}

fn value_where(element: &Node, wanted: impl Fn(&Attribute<'_>) -> bool) -> Option<&str> {
    element.attributes().find(wanted).map(|attribute| attribute.value().unwrap_or_default())
}

fn value_test(wanted: Option<&str>) -> impl Fn(&str) -> bool + use<> {
    let wanted = wanted.map(str::to_owned);
    move |value| wanted.as_ref().is_none_or(|wanted| wanted == value)
}

fn find_all<'a>(
    tree: TreeRef<'a>,
    cancellation: &Cancellation,
    wanted: impl Fn(&Node) -> bool + Send + Sync + 'a,
) -> Matches<'a> {
    Matches { nodes: Descendants::new(tree, cancellation), wanted: Box::new(wanted) }
}

/// A lazy search for elements. An error is its last item.
pub struct Matches<'a> {
    nodes: Descendants<'a>,
    wanted: Box<dyn Fn(&Node) -> bool + Send + Sync + 'a>,
}

impl<'a> Iterator for Matches<'a> {
    type Item = Result<&'a Node, StandardError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut nodes = self.nodes.by_ref().map(|met| met.map(|(node, _)| node));
        nodes.find(|met| met.as_ref().map_or(true, |node| (self.wanted)(node)))
    }
}

impl FusedIterator for Matches<'_> {}

impl std::fmt::Debug for Matches<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Matches").finish_non_exhaustive()
    }
}

/// The nodes below a root, with their depths, as far as a [`Guard`] lets them pass.
struct Descendants<'a> {
    walk: Option<Walk<'a>>,
    guard: Guard<'a>,
}

impl<'a> Descendants<'a> {
    fn new(tree: TreeRef<'a>, cancellation: &Cancellation) -> Self {
        Descendants {
            walk: Some(Walk::uncapped(tree.root())),
            guard: Guard::new(tree, cancellation),
        }
    }
}

impl<'a> Iterator for Descendants<'a> {
    type Item = Result<(&'a Node, usize), StandardError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let walk = self.walk.as_mut()?;
        loop {
            let node = walk.next()?;
            if let Err(error) = self.guard.meet(node) {
                self.walk = None;
                return Some(Err(error));
            }
            if let Some(depth) = walk.depth().checked_sub(1) {
                return Some(Ok((node, depth)));
            }
        }
    }
}
