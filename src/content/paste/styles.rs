//! The elements that an inline style stands for.

use super::is_space;
use crate::render::conventions::code::PREFORMATTED;
use crate::render::conventions::style::{WhiteSpace, is_monospaced, property};
use crate::syntax::{Tag, TagSet};
use crate::tree::Node;

/// The elements whose style is taken to format their text. Others, such as headings and tables,
/// have theirs for looks.
const STYLED: TagSet =
    TagSet::named(&["a", "b", "em", "font", "i", "p", "span", "strong", "td", "u"]);

/// Elements in which a line feed is left alone: it is kept anyway, or no `br` may stand there.
#[rustfmt::skip]
const UNBROKEN: TagSet = PREFORMATTED.union(TagSet::named(&[
    "math", "script", "select", "svg", "template", "textarea", "title",
]));
const TEXTLESS: TagSet =
    TagSet::named(&["dl", "ol", "table", "tbody", "tfoot", "thead", "tr", "ul"]);

/// How many levels below its element a `white-space` is followed. This bounds the recursion, and
/// how often one text is read.
const MAX_INHERITANCE: usize = 16;

/// The names of the elements to put around the content of `element`, innermost first.
pub(super) fn formats(element: &Node) -> Vec<&'static str> {
    let tag = element.tag();
    if !STYLED.contains(tag) || !element.has_attribute("style") {
        return Vec::new();
    }
    let has = |name, words: &[&str]| {
        let value = property(element, name).unwrap_or_default().to_ascii_lowercase();
        words.iter().any(|word| value.contains(word))
    };
    let is_decorated =
        |line| has("text-decoration", &[line]) || has("text-decoration-line", &[line]);
    let is_inline = !matches!(tag, Tag::P | Tag::Td);
    let formats = [
        ("code", is_inline && is_monospaced(element)),
        ("sub", is_inline && has("vertical-align", &["sub"])),
        ("sup", is_inline && has("vertical-align", &["super"])),
        ("s", is_decorated("line-through")),
        ("em", is_italic(element) == Some(true) && !matches!(tag, Tag::I | Tag::Em)),
        ("strong", is_bold(element) == Some(true) && !matches!(tag, Tag::B | Tag::Strong)),
        ("u", is_decorated("underline") && !matches!(tag, Tag::A | Tag::U)),
    ];
    formats.into_iter().filter_map(|(name, applies)| applies.then_some(name)).collect()
}

/// Whether `element` is a `b` or an `i` whose own style, or that of all its content, takes it back.
/// Google Docs wraps every paste in such a `b`.
pub(super) fn is_undone(element: &Node) -> bool {
    let says = match element.tag() {
        Tag::B | Tag::Strong => is_bold,
        Tag::I | Tag::Em => is_italic,
        _ => return false,
    };
    let mut content = element.children().iter().filter(|child| !is_space(child)).peekable();
    says(element) == Some(false)
        || element.attribute("id").is_some_and(|id| id.starts_with("docs-internal-guid"))
        || (content.peek().is_some() && content.all(|child| says(child) == Some(false)))
}

/// `element` with a `br` for each line feed that `white_space` keeps, or else with a space, so that
/// no style further out makes a `br` of it. `None` if it has no line feed.
pub(super) fn with_line_breaks(element: &Node, white_space: WhiteSpace) -> Option<Node> {
    break_lines(element, white_space, MAX_INHERITANCE)
}

fn break_lines(element: &Node, white_space: WhiteSpace, depth: usize) -> Option<Node> {
    if depth == 0 || element.children().is_empty() || UNBROKEN.contains(element.tag()) {
        return None;
    }
    let (mut children, mut is_changed) = (Vec::new(), false);
    for child in element.children() {
        let has_lines = |text: &&str| text.contains('\n') && !TEXTLESS.contains(element.tag());
        let Some(text) = child.as_text().filter(has_lines) else {
            let broken = break_lines(child, white_space, depth - 1);
            is_changed |= broken.is_some();
            children.push(broken.unwrap_or_else(|| child.clone()));
            continue;
        };
        is_changed = true;
        if white_space == WhiteSpace::Collapsed {
            children.push(Node::text(text.replace('\n', " ")));
            continue;
        }
        for (at, line) in text.split('\n').map(|line| line.trim_end_matches('\r')).enumerate() {
            children.extend((at > 0).then(|| Node::element("br").with_dialect(element.dialect())));
            children.extend((!line.is_empty()).then(|| Node::text(line)));
        }
    }
    is_changed.then(|| element.with_children(children))
}

fn is_bold(element: &Node) -> Option<bool> {
    match &*property(element, "font-weight")?.to_ascii_lowercase() {
        "bold" | "bolder" => Some(true),
        "normal" | "lighter" => Some(false),
        weight => weight.parse::<u32>().ok().map(|weight| weight >= 600),
    }
}

fn is_italic(element: &Node) -> Option<bool> {
    match &*property(element, "font-style")?.to_ascii_lowercase() {
        "italic" | "oblique" => Some(true),
        "normal" => Some(false),
        _ => None,
    }
}
