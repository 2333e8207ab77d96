//! Recognising what HTML has no element for, and sites mark by convention: formulas, the language
//! and line numbers of code, footnotes, lazy images, embedded media and hidden content. Beside them
//! is how a browser numbers items and places cells.
//!
//! The Markdown writer and `Html::article` both ask these questions, so that they agree. Nothing
//! here builds a tree or writes output.

pub(crate) mod base;
pub(crate) mod cells;
pub(crate) mod code;
pub(crate) mod embed;
pub(crate) mod footnotes;
pub(crate) mod formula;
pub(crate) mod image;
mod mathml;
pub(crate) mod numbering;
pub(crate) mod style;

use url::Url;

use crate::syntax::Tag;
use crate::tree::{Node, walk_nodes};

/// `url` resolved against `base`, if that gives an `http` or `https` URL.
pub(crate) fn web_url(url: &str, base: Option<&Url>) -> Option<Url> {
    let url = Url::options().base_url(base).parse(url).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

/// Whether `element` is ticked, if it is a checkbox.
pub(crate) fn checkbox_state(element: &Node) -> Option<bool> {
    let is = |name, value: &str| {
        element.attribute(name).is_some_and(|own| own.eq_ignore_ascii_case(value))
    };
    match element.tag() {
        Tag::Input => is("type", "checkbox").then(|| element.has_attribute("checked")),
        // A larger element has a label in it, which must stay.
        _ => (is("role", "checkbox")
            && element.expanded_nodes() <= 2
            && raw_text(element).len() <= 3)
            .then(|| is("aria-checked", "true")),
    }
}

/// The classes of `element`.
fn classes(element: &Node) -> impl Iterator<Item = &str> {
    element.attribute("class").unwrap_or_default().split_ascii_whitespace()
}

/// All the text below `node`, as it is written.
pub(crate) fn raw_text(node: &Node) -> String {
    walk_nodes(node).filter_map(Node::as_text).collect()
}

/// The first node that passes `test`, at most `depth` levels below `node`. The bound keeps the work
/// linear when a search is made from every element of a deep tree.
fn find_within(node: &Node, depth: usize, test: impl Fn(&Node) -> bool) -> Option<&Node> {
    let mut walk = walk_nodes(node);
    while let Some(node) = walk.next() {
        if test(node) {
            return Some(node);
        } else if walk.depth() == depth {
            walk.skip_children();
        }
    }
    None
}
