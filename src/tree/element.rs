//! Questions about one element, as the plain functions that the lenient toolkit specifies.

use super::{Attribute, AttributeBuf, Node};
use crate::syntax::{URL_ATTRIBUTES, lowercased, resolve_url};

/// [`Node::attribute`] as a function.
pub fn attribute_of<'a>(element: &'a Node, name: &str) -> Option<&'a str> {
    element.attribute(name)
}

/// Whether `node` is an element with no children.
pub fn is_empty_element(node: &Node) -> bool {
    node.is_element() && node.children().is_empty()
}

/// An element's attributes, with names in lower case and each of [`URL_ATTRIBUTES`] resolved
/// against `base`. Nothing is checked for safety.
pub fn resolve_attributes(element: &Node, base: &str) -> Vec<AttributeBuf> {
    let resolve = |attribute: Attribute<'_>| {
        let name = lowercased(attribute.name());
        match attribute.value() {
            Some(url) if URL_ATTRIBUTES.contains(&&*name) => {
                AttributeBuf::new(name, resolve_url(url, base))
            }
            value => AttributeBuf::from_parts(&name, value, attribute.namespace()),
        }
    };
    element.attributes().map(resolve).collect()
}
