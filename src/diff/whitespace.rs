//! Which white space a browser shows by its default styles and an element's own `style`, for
//! `ignore_whitespace`.
//!
//! A run of white space counts as one space, and none counts at the start or the end of a line.
//! Lines run through inline elements, so each child is told what surrounds it: its [`Context`].

use std::borrow::Cow;

use super::declarations::in_cascade_order;
use super::items::Item;
use crate::syntax::vocabulary::{BLOCK, STANDARD_RAW};
use crate::syntax::{Tag, TagSet};
use crate::tree::Node;

/// Elements whose children are never part of a line of text.
#[rustfmt::skip]
pub(super) const STRUCTURES: TagSet = TagSet::named(&[
    "html", "head", "frameset", "table", "thead", "tbody", "tfoot", "tr", "colgroup", "select",
    "optgroup", "datalist", "picture", "video", "audio", "svg", "g", "defs", "symbol", "math",
]);

/// Elements at whose tags a line ends.
pub(super) const BREAKS: TagSet = BLOCK
    .union(TagSet::named(&["html", "head", "body", "title", "br", "legend", "listing", "option"]));

/// Elements that take no room.
pub(super) const UNSEEN: TagSet =
    TagSet::named(&["base", "link", "meta", "script", "style", "template"]);

/// Other elements that are not shown, or are shown apart from the text around them.
const APART: TagSet = TagSet::named(&["datalist", "dialog", "noembed", "noframes", "rp", "title"]);

/// Elements in which all white space counts.
const VERBATIM: TagSet = STANDARD_RAW.union(TagSet::named(&["pre", "listing", "textarea"]));

/// Elements that stand in a line as a box, whatever they hold.
pub(super) const BOXES: TagSet = STRUCTURES.union(VERBATIM).union(TagSet::named(&[
    "img", "input", "button", "canvas", "embed", "object", "marquee", "meter", "progress",
]));

/// How many nodes of an inline element are read to see what it begins or ends with. If they are all
/// empty it counts as a box. This keeps deeply nested inline elements linear.
const MOST_READ: usize = 64;

/// What surrounds a node, as far as its white space is concerned.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Context {
    /// Whether it is inside an element in which all white space counts.
    verbatim: bool,
    /// Whether it follows a space or starts a line.
    after_space: bool,
    /// Whether nothing but white space follows it on its line.
    at_line_end: bool,
}

impl Context {
    /// The context of a child of `parent`, which is in this context, without regard to siblings.
    pub(super) fn inside(self, parent: &Node) -> Context {
        Context {
            verbatim: Layout::of(parent).verbatim.unwrap_or(self.verbatim),
            ..Context::default()
        }
    }

    pub(super) fn is_verbatim(self) -> bool {
        self.verbatim
    }
}

/// Whether a line of text runs through `node`.
pub(super) fn is_inline(node: &Node) -> bool {
    Layout::of(node).display == Display::Inline
}

/// How an element stands in the text around it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Display {
    /// A line runs through it.
    Inline,
    /// It stands in a line as one piece.
    Box,
    /// A line ends at its tags.
    Break,
}

/// What the name and the `style` of a node say about the white space in and around it.
pub(crate) struct Layout {
    pub(crate) display: Display,
    /// Whether the text on both sides of it reads as if it were not there.
    pub(crate) takes_no_room: bool,
    /// Whether each element in it is a block, as in a table or a flex container.
    pub(crate) is_structure: bool,
    /// Whether all white space in it counts; `None` if that is as in its parent.
    pub(crate) verbatim: Option<bool>,
}

impl Layout {
    /// By the default styles alone.
    pub(crate) fn by_name(node: &Node) -> Layout {
        let tag = node.tag();
        let by_name = match tag {
            _ if BREAKS.contains(tag) || node.as_doctype().is_some() => Display::Break,
            _ if !node.is_element() || BOXES.contains(tag) || UNSEEN.contains(tag) => Display::Box,
            _ => Display::Inline,
        };
        let is = |name, value: &str| {
            node.attribute(name).is_some_and(|it| it.eq_ignore_ascii_case(value))
        };
        let floats = tag == Tag::Table && (is("align", "left") || is("align", "right"));
        let keeps_space = is("contenteditable", "plaintext-only") || is("xml:space", "preserve");
        Layout {
            display: by_name,
            takes_no_room: UNSEEN.union(APART).contains(tag)
                || ["hidden", "popover"].iter().any(|name| node.has_attribute(name))
                || (tag == Tag::Input && is("type", "hidden"))
                || floats,
            is_structure: STRUCTURES.contains(tag),
            verbatim: (VERBATIM.contains(tag) || keeps_space).then_some(true),
        }
    }

    pub(crate) fn of(node: &Node) -> Layout {
        let mut layout = Layout::by_name(node);
        let (tag, by_name) = (node.tag(), layout.display);
        let style = match node.attribute("style") {
            None if layout.verbatim.is_none() => return layout,
            style => in_cascade_order(style.unwrap_or_default()),
        };
        let last = |names: &[&str]| {
            style.iter().rfind(|(name, _)| names.contains(&&**name)).map(|(_, value)| &**value)
        };
        match last(&["white-space", "white-space-collapse"]) {
            None | Some("inherit" | "unset") => {}
            // A script reads all that a `textarea` holds, however it is shown.
            Some("normal" | "nowrap" | "collapse") if VERBATIM.contains(tag) => {}
            Some("normal" | "nowrap" | "collapse") => layout.verbatim = Some(false),
            Some(_) => layout.verbatim = Some(true),
        }
        if let Some(display) = last(&["all", "display"]) {
            let is_laid_out = matches!(display.trim_start_matches("inline-"), "flex" | "grid");
            layout.takes_no_room = display == "none";
            layout.is_structure = is_laid_out || (layout.is_structure && by_name == Display::Box);
            layout.display = match display {
                "none" => by_name,
                "inline" | "contents" | "initial" | "unset" if !BOXES.contains(tag) => {
                    Display::Inline
                }
                "block" | "flow-root" | "list-item" | "flex" | "grid" | "table" => Display::Break,
                _ if display.starts_with("table-") && by_name == Display::Break => by_name,
                _ => Display::Box,
            };
        }
        if last(&["float"]).is_some_and(|side| side != "none")
            || matches!(last(&["position"]), Some("absolute" | "fixed"))
        {
            (layout.display, layout.takes_no_room) = (Display::Box, true);
        } else if layout.verbatim == Some(true) && layout.display == Display::Inline {
            // Its own spaces stay, and so do those beside it.
            layout.display = Display::Box;
        }
        layout
    }
}

/// Drops the white space that is not shown from `items`, the children of `parent`, and gives each
/// its context. `is_ignored` elements take no room.
pub(super) fn collapse(
    parent: &Node,
    context: Context,
    items: &mut [Item<'_>],
    is_ignored: &dyn Fn(&Node) -> bool,
) {
    let Layout { is_structure, display, .. } = Layout::of(parent);
    // What a quotation or a shadow tree puts at its ends stands between its text and the rest.
    let is_framed = has_own_content(parent);
    let encloses = display != Display::Inline;
    let edge = |node: &Node, end| match is_structure && node.is_element() {
        true => Some(true),
        false => Edge { end, budget: MOST_READ, is_ignored }.of(node),
    };

    let mut after_space = !is_framed && (encloses || context.after_space);
    for item in items.iter_mut() {
        item.context.after_space = after_space || is_structure;
        let Some(text) = &mut item.text else {
            after_space = edge(item.node, End::Last).unwrap_or(after_space);
            continue;
        };
        let collapsed = text.chars().filter_map(|c| {
            let was_space = std::mem::replace(&mut after_space, is_space(c));
            if after_space { (!was_space).then_some(' ') } else { Some(c) }
        });
        *text = Cow::Owned(collapsed.collect());
    }

    let mut at_line_end = !is_framed && (encloses || context.at_line_end);
    for item in items.iter_mut().rev() {
        item.context.at_line_end = at_line_end || is_structure;
        let Some(text) = &mut item.text else {
            at_line_end = edge(item.node, End::First).unwrap_or(at_line_end);
            continue;
        };
        if at_line_end && text.ends_with(' ') {
            text.to_mut().pop();
        }
        at_line_end &= text.is_empty();
    }
}

/// White space as CSS has it, which a form feed is not.
fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '\r')
}

/// Whether `element` shows more than its children: quotation marks, or a shadow tree.
fn has_own_content(element: &Node) -> bool {
    let mut first = element.children().iter().take(MOST_READ).filter(|child| child.is_element());
    element.has_name("q") || first.next().is_some_and(|it| it.has_attribute("shadowrootmode"))
}

/// Whether `element` is there for what a style sheet puts in it, as `<i class="fa fa-home"></i>` is.
fn is_icon(element: &Node) -> bool {
    let is_blank = |child: &Node| {
        child.as_comment().is_some()
            || child.as_text().is_some_and(|text| text.chars().all(is_space))
    };
    element.attribute("class").is_some_and(|class| !class.trim_ascii().is_empty())
        && element.children().iter().all(is_blank)
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    First,
    Last,
}

/// A look at one end of a node.
struct Edge<'a> {
    end: End,
    budget: usize,
    is_ignored: &'a dyn Fn(&Node) -> bool,
}

impl Edge<'_> {
    /// Whether a space next to this end of `node` is dropped; `None` if what lies beyond decides.
    /// The budget bounds the recursion.
    fn of(&mut self, node: &Node) -> Option<bool> {
        let Some(budget) = self.budget.checked_sub(1) else { return Some(false) };
        self.budget = budget;
        if let Some(text) = node.as_text() {
            return match self.end {
                End::First => (!text.chars().all(is_space)).then_some(false),
                End::Last => text.chars().next_back().map(is_space),
            };
        }
        let Layout { display, takes_no_room, .. } = Layout::of(node);
        if takes_no_room || node.as_comment().is_some() || (self.is_ignored)(node) {
            return None;
        } else if display != Display::Inline {
            return Some(display == Display::Break);
        } else if has_own_content(node) || is_icon(node) || node.tag() == Tag::Noscript {
            return Some(false);
        }
        let mut children = node.children().iter();
        match self.end {
            End::First => children.find_map(|child| self.of(child)),
            End::Last => children.rev().find_map(|child| self.of(child)),
        }
    }
}
