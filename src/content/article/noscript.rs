//! Pages that keep their content in `noscript`, as forums drawn by scripts do.

use super::flat_page::FlatPage;
use super::wording;
use crate::Html;
use crate::parse::lenient::parse_document;
use crate::tree::{AddressMap, Node};

/// `page` with a `div` in place of each `noscript` that has more prose than the rest of the page.
/// `None` if there is no such element.
pub(super) fn reveal(page: &Html, flat: &FlatPage<'_>) -> Option<Html> {
    let shown = prose_length(flat);
    if flat.noscripts.iter().map(|node| node.expanded_bytes()).sum::<usize>() <= shown {
        return None;
    }
    let mut hidden = 0;
    let mut revealed = AddressMap::default();
    for &noscript in &flat.noscripts {
        let content = content_of(noscript);
        let length = prose_length(&FlatPage::of(&content));
        if length > 0 {
            hidden += length;
            revealed.insert(noscript.address(), content);
        }
    }
    (hidden > shown).then(|| page.map(|node| revealed.get(&node.address()).unwrap_or(node).clone()))
}

/// What is in `noscript`, in a `div`. A parser with scripting on has left it as text.
pub(super) fn content_of(noscript: &Node) -> Node {
    let children = noscript.children();
    match children.first().and_then(Node::as_text) {
        Some(markup) if children.len() == 1 && noscript.dialect().is_standard() => {
            Node::element("div").with_children(parse_document(markup).children())
        }
        _ => noscript.with_name("div"),
    }
}

fn prose_length(flat: &FlatPage<'_>) -> usize {
    let prose = flat.passages.iter().filter(|passage| passage.is_prose());
    let is_short = prose.clone().nth(8).is_none();
    let own = prose.filter(|p| !(is_short && wording::is_barrier(&flat.text(p.entries.clone()))));
    own.map(|passage| passage.length).sum()
}
