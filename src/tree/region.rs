//! Narrowing a document to the content of one element, such as `main`. Distilling does this.

use super::{Derivations, Node, Shape, walk_nodes};
use crate::syntax::Tag;

/// A document of the children of the first of `names` that occurs exactly once. If none does,
/// the same document.
pub fn extract_region(
    document: &Node,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> (Node, Derivations) {
    let mut derivations = Derivations::default();
    (region_of(document, names, &mut derivations), derivations)
}

pub(crate) fn region_of(
    document: &Node,
    names: impl IntoIterator<Item = impl AsRef<str>>,
    derivations: &mut Derivations,
) -> Node {
    match names.into_iter().find_map(|name| sole_element(document, name.as_ref())) {
        Some(region) => {
            let root = Node::container(Shape::Document, document.dialect(), region.children());
            derivations.derive(root.with_delimiters(document.delimiters()), region)
        }
        None => document.clone(),
    }
}

fn sole_element<'a>(root: &'a Node, name: &str) -> Option<&'a Node> {
    let tag = Tag::of(name);
    let mut found = None;
    let mut walk = walk_nodes(root);
    while let Some(node) = walk.next() {
        if !node.may_contain(tag) {
            walk.skip_children();
        } else if node.has_name(name) && found.replace(node).is_some() {
            return None;
        }
    }
    found
}
