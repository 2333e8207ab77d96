//! Making real lists of the editors' own.
//!
//! Word writes an item as a paragraph with a level in its style and the bullet or number as text.
//! [`as_item`] turns each into an `li` that carries those as attributes, and the element around
//! them calls [`gather`], which takes the attributes off again as it builds the lists.
//!
//! Quill writes flat lists, whose items have their level in a class and their kind in `data-list`.
//! [`with_quill_items`] gives those the same attributes.

use super::is_space;
use crate::render::conventions::{raw_text, style};
use crate::syntax::{Tag, is_blank, leading_number};
use crate::tree::{Node, walk_nodes};

// No parser gives an attribute a name with a space, so these cannot come from the page.
const LEVEL: &str = "list level";
const MARKER: &str = "list marker";
const LIST: &str = "list id";

/// Word and Quill have nine levels.
const MAX_LEVEL: usize = 9;

/// How many nodes at the start of a paragraph are searched for its marker.
const MARKER_NODES: usize = 24;

const BULLETS: &str = "·•o§Øüvq-–▪■●○◦\u{F0B7}\u{F0A7}";

/// `paragraph`, which was made of `source`, as an item without its marker, if it is one of Word's.
pub(super) fn as_item(source: &Node, paragraph: &Node) -> Option<Node> {
    let list = style::property(source, "mso-list").filter(|list| list.contains("level"));
    let is_classed = source.attribute("class").is_some_and(|class| class.starts_with("MsoList"));
    if source.tag() != Tag::P || (list.is_none() && !is_classed) {
        return None;
    }
    let start = || walk_nodes(source).take(MARKER_NODES);
    let is_marker = |node: &&Node| {
        node.expanded_nodes() < MARKER_NODES
            && style::property(node, "mso-list")
                .is_some_and(|list| list.eq_ignore_ascii_case("ignore"))
    };
    let marker = start()
        .find(is_marker)
        .map(|marker| raw_text(marker).replace(is_blank, ""))
        .or_else(|| {
            let word = start()
                .filter_map(Node::as_text)
                .find_map(|text| text.split(is_blank).find(|word| !word.is_empty()))?;
            let is_bullet = word.chars().count() == 1 && BULLETS.contains(word);
            (is_bullet || (word.len() < 8 && word.ends_with(['.', ')']))).then(|| word.to_owned())
        });
    let marker = marker.or(list.map(|_| String::new()))?;
    let mut words = list.unwrap_or_default().split_ascii_whitespace();
    let (id, level) =
        (words.next().unwrap_or_default(), words.find_map(|word| word.strip_prefix("level")));
    let content = without_marker(paragraph, &mut Some(marker.chars().count()), MARKER_NODES);
    Some(content.with_name("li").with_attributes([
        (LEVEL, level.unwrap_or("1")),
        (MARKER, &marker),
        (LIST, id),
    ]))
}

/// `element` without its first `left` characters that are not blank, and the blanks around them.
/// `left` becomes `None` where the content starts. It recurses at most `depth` levels.
fn without_marker(element: &Node, left: &mut Option<usize>, depth: usize) -> Node {
    let mut children = Vec::new();
    for child in element.children() {
        match (*left, child.as_text()) {
            (Some(mut count), Some(text)) => {
                let rest = text.trim_start_matches(|c| {
                    is_blank(c) || count.checked_sub(1).map(|less| count = less).is_some()
                });
                *left = rest.is_empty().then_some(count);
                children.extend(left.is_none().then(|| Node::text(rest)));
            }
            (Some(_), None) if depth > 0 && !child.children().is_empty() => {
                children.extend(
                    Some(without_marker(child, left, depth - 1))
                        .filter(|rest| !rest.children().is_empty()),
                );
            }
            _ => {
                *left = left.filter(|count| *count > 0);
                children.push(child.clone());
            }
        }
    }
    element.with_children(children)
}

/// `children`, with the items of Quill's lists in place of those lists. Its first version begins a
/// new list at each change of kind, even for a nested item, so neighbouring lists go together.
pub(super) fn with_quill_items(children: Vec<Node>) -> Vec<Node> {
    let is_quills = |list: &Node| {
        let is_marked = |item: &Node| item.has_attribute("data-list") || indent(item).is_some();
        is_list(list)
            && (list.has_attribute("data-checked") || list.children().iter().any(is_marked))
    };
    if !children.iter().any(is_quills) {
        return children;
    }
    let mut flat = Vec::new();
    let may_join = |node: &Node| is_list(node) || is_space(node);
    for run in children.chunk_by(|a, b| may_join(a) && may_join(b)) {
        let is_flattened = run.iter().any(is_quills);
        for node in run {
            match is_flattened && is_list(node) {
                true => flat.extend(node.children().iter().map(|item| quill_item(node, item))),
                false => flat.push(node.clone()),
            }
        }
    }
    flat
}

/// The 2 of the class `ql-indent-2`.
fn indent(item: &Node) -> Option<u8> {
    let mut classes = item.attribute("class")?.split_ascii_whitespace();
    classes.find_map(|class| class.strip_prefix("ql-indent-")?.parse().ok())
}

fn quill_item(list: &Node, item: &Node) -> Node {
    if item.tag() != Tag::Li {
        return item.clone();
    }
    let (is_numbered, is_done) = match (item.attribute("data-list"), list.attribute("data-checked"))
    {
        (Some("checked"), _) | (None, Some("true")) => (false, Some(true)),
        (Some("unchecked"), _) | (None, Some("false")) => (false, Some(false)),
        (Some("bullet"), _) => (false, None),
        (Some("ordered"), _) => (true, None),
        _ => (list.tag() == Tag::Ol, None),
    };
    let start = list.attribute("start").filter(|_| indent(item).is_none()).and_then(leading_number);
    let marker = if is_numbered { format!("{}.", start.unwrap_or(1)) } else { String::new() };
    let level = (usize::from(indent(item).unwrap_or(0)) + 1).to_string();
    let own = item.attributes().map(|own| (own.name(), own.value().unwrap_or_default()));
    let own = own.filter(|(name, _)| !matches!(*name, "class" | "data-list"));
    item.with_children(is_done.map(checkbox).iter().chain(item.children()))
        .with_attributes(own.chain([(LEVEL, &*level), (MARKER, &*marker)]))
}

/// The box at the start of a task.
pub(super) fn checkbox(is_done: bool) -> Node {
    let attributes = [("type", "checkbox"), ("disabled", "")].into_iter();
    Node::element("input").with_attributes(attributes.chain(is_done.then_some(("checked", ""))))
}

fn is_list(node: &Node) -> bool {
    matches!(node.tag(), Tag::Ul | Tag::Ol)
}

/// A list whose items are still being gathered.
struct OpenList {
    level: usize,
    /// Word's name for the list.
    id: String,
    element: Node,
    children: Vec<Node>,
}

/// `children`, with each run of the items of [`as_item`] as a list.
pub(super) fn gather(children: Vec<Node>) -> Vec<Node> {
    let (mut gathered, mut open) = (Vec::new(), Vec::<OpenList>::new());
    for child in children {
        let level =
            child.attribute(LEVEL).map(|level| level.parse().unwrap_or(1).clamp(1, MAX_LEVEL));
        if level.is_none() && is_space(&child) && !open.is_empty() {
            continue;
        }
        let (id, marker) = (
            child.attribute(LIST).unwrap_or_default(),
            child.attribute(MARKER).unwrap_or_default(),
        );
        let ends = |list: &mut OpenList| match level {
            Some(level) if level == list.level => {
                list.id != id || (list.element.tag() == Tag::Ol) != is_number(marker)
            }
            level => level < Some(list.level),
        };
        while let Some(list) = open.pop_if(ends) {
            close(list, &mut open, &mut gathered);
        }
        let Some(level) = level else {
            gathered.push(child);
            continue;
        };
        if open.last().is_none_or(|list| list.level < level) {
            let element = list_for(marker).with_dialect(child.dialect());
            open.push(OpenList { level, id: id.to_owned(), element, children: Vec::new() });
        }
        if let Some(list) = open.last_mut() {
            let own = child.attributes().filter(|own| ![LEVEL, MARKER, LIST].contains(&own.name()));
            list.children.push(child.with_attributes(own));
        }
    }
    while let Some(list) = open.pop() {
        close(list, &mut open, &mut gathered);
    }
    gathered
}

fn close(list: OpenList, open: &mut [OpenList], gathered: &mut Vec<Node>) {
    let parent = open.last_mut().map_or(gathered, |outer| &mut outer.children);
    parent.push(list.element.with_children(nest_in_items(list.children)));
}

/// The `children` of a list, with each list among them moved into the item before it.
pub(super) fn nest_in_items(children: Vec<Node>) -> Vec<Node> {
    let mut nested = Vec::new();
    for run in children.chunk_by(|_, next| is_list(next) || is_space(next)) {
        match run {
            [item, rest @ ..] if item.tag() == Tag::Li && rest.iter().any(is_list) => {
                nested.push(item.with_children(
                    item.children().iter().chain(rest.iter().filter(|node| is_list(node))),
                ));
            }
            _ => nested.extend_from_slice(run),
        }
    }
    nested
}

fn is_number(marker: &str) -> bool {
    marker.contains(|c: char| c.is_ascii_digit())
        || (marker.len() > 1 && marker.ends_with(['.', ')']))
}

/// An empty list whose first item shows `marker`.
fn list_for(marker: &str) -> Node {
    if !is_number(marker) {
        return Node::element("ul");
    }
    // The last part of `2.1.` counts at this level.
    let number = marker
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .find(|part| !part.is_empty())
        .unwrap_or("1");
    let (numerals, start) = match number.as_bytes() {
        b"i" => ("i", 1),
        b"I" => ("I", 1),
        &[letter @ b'a'..=b'z'] => ("a", u32::from(letter - b'a') + 1),
        &[letter @ b'A'..=b'Z'] => ("A", u32::from(letter - b'A') + 1),
        _ => ("1", number.parse().unwrap_or(1)),
    };
    let attributes = [("type", numerals.to_owned()), ("start", start.to_string())];
    Node::element("ol").with_attributes(attributes.into_iter().filter(|(_, value)| value != "1"))
}

/// `list`, which was made of the `ol` `source`, with the numerals that its first item's style names.
pub(super) fn with_numerals(source: &Node, list: Node) -> Node {
    let first = source.children().iter().find(|child| child.tag() == Tag::Li);
    match first
        .into_iter()
        .chain([source])
        .find_map(|node| style::property(node, "list-style-type"))
    {
        Some("lower-alpha" | "lower-latin") => list.with_attribute("type", "a"),
        Some("upper-alpha" | "upper-latin") => list.with_attribute("type", "A"),
        Some("lower-roman") => list.with_attribute("type", "i"),
        Some("upper-roman") => list.with_attribute("type", "I"),
        _ => list,
    }
}
