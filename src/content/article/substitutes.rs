//! Text for what the sanitizer would remove, but a reader needs: formulas, the boxes of a task
//! list, and icons that are the value of a table cell.

use super::hints::is_for_screen_readers;
use crate::render::conventions::formula::Formula;
use crate::render::conventions::{raw_text, style};
use crate::syntax::{Tag, collapse_space, is_blank};
use crate::tree::{Node, walk_nodes};

/// The most nodes in a cell that is looked at for an icon. A drawing may have a dozen.
const MAX_ICON_NODES: usize = 24;

/// The formula as TeX between dollar signs, in a `span` that the Markdown writer knows it by.
pub(super) fn formula(formula: &Formula) -> Node {
    let class = if formula.is_display { "math math-display" } else { "math math-inline" };
    let text = [formula.delimiter(), &formula.tex, formula.delimiter()].concat();
    Node::element("span").with_attribute("class", class).with_child(text)
}

/// A checkbox as text, in a `span` that the Markdown writer knows it by.
pub(super) fn checkbox(is_checked: bool) -> Node {
    let (state, text) = if is_checked { ("true", "[x]") } else { ("false", "[ ]") };
    Node::element("span")
        .with_attributes([("role", "checkbox"), ("aria-checked", state)])
        .with_child(text)
}

/// If `cell` shows only a labelled icon: the child that holds the label, and the label.
#[inline]
pub(super) fn icon_label(cell: &Node) -> Option<(&Node, String)> {
    if cell.expanded_nodes() > MAX_ICON_NODES || cell.height() < 1 {
        return None;
    }
    let mut found = None;
    for child in cell.children() {
        let mut walk = walk_nodes(child);
        while let Some(node) = walk.next() {
            if node.as_text().is_some_and(|text| !text.chars().all(is_blank)) {
                return None;
            } else if let Some(label) = label(node) {
                found.get_or_insert((child, label));
                walk.skip_children();
            } else if node.tag() == Tag::Img {
                return None;
            } else if node.is_element() && style::is_hidden(node) {
                walk.skip_children();
            }
        }
    }
    found
}

fn label(element: &Node) -> Option<String> {
    let named =
        |names: &[&str]| names.iter().find_map(|name| element.attribute(name)).map(str::to_owned);
    let label = match element.tag() {
        Tag::Title => Some(raw_text(element)),
        Tag::Img if is_icon(element) => named(&["alt", "aria-label", "title"]),
        Tag::Svg => named(&["aria-label", "title"]),
        Tag::I | Tag::Span | Tag::Div | Tag::Other if element.is_element() => {
            let text = raw_text(element);
            let is_glyph = element.attribute("role") == Some("img") || text.chars().all(is_blank);
            let is_spoken = element
                .attribute("class")
                .is_some_and(|list| list.split(' ').any(is_for_screen_readers));
            if is_spoken {
                Some(text)
            } else {
                named(&["aria-label", "title"]).filter(|_| is_glyph)
            }
        }
        _ => None,
    };
    Some(collapse_space(&label?)).filter(|label| !label.is_empty())
}

fn is_icon(image: &Node) -> bool {
    let size =
        ["width", "height"].iter().find_map(|name| image.attribute(name)?.parse::<u32>().ok());
    let words = ["icon", "check", "tick", "cross", "yes", ".svg", "data:"];
    let is_named = |name| {
        image.attribute(name).is_some_and(|value| words.iter().any(|word| value.contains(word)))
    };
    let is_answer = image
        .attribute("alt")
        .is_some_and(|alt| ["yes", "no"].iter().any(|word| alt.eq_ignore_ascii_case(word)));
    size.map_or_else(|| is_named("src") || is_named("class") || is_answer, |size| size <= 32)
}
