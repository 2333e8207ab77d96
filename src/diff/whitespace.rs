//! Which white space a browser shows with its default styles, for `ignore_whitespace`.
//!
//! A run of white space counts as one space, and none counts at the start or the end of a line.
//! Lines run through inline elements, so each child is told what surrounds it: its [`Context`].

use std::borrow::Cow;

use super::items::Item;
use crate::syntax::TagSet;
use crate::syntax::vocabulary::{BLOCK, STANDARD_RAW};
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
        Context { verbatim: self.verbatim || VERBATIM.contains(parent.tag()), ..Context::default() }
    }

    pub(super) fn is_verbatim(self) -> bool {
        self.verbatim
    }
}

/// Whether a line of text runs through `node`.
pub(super) fn is_inline(node: &Node) -> bool {
    const OTHERS: TagSet = BREAKS.union(UNSEEN).union(BOXES);
    node.is_element() && !OTHERS.contains(node.tag())
}

/// Drops the white space that is not shown from `items`, the children of `parent`, and gives each
/// its context. `is_ignored` elements take no room.
pub(super) fn collapse(
    parent: &Node,
    context: Context,
    items: &mut [Item<'_>],
    is_ignored: &dyn Fn(&Node) -> bool,
) {
    let is_structure = STRUCTURES.contains(parent.tag());
    let encloses = !is_inline(parent);
    let edge = |node: &Node, end| match is_structure && node.is_element() {
        true => Some(true),
        false => Edge { end, budget: MOST_READ, is_ignored }.of(node),
    };

    let mut after_space = encloses || context.after_space;
    for item in items.iter_mut() {
        item.context.after_space = after_space;
        let Some(text) = &mut item.text else {
            after_space = edge(item.node, End::Last).unwrap_or(after_space);
            continue;
        };
        let collapsed = text.chars().filter_map(|c| {
            let was_space = std::mem::replace(&mut after_space, c.is_ascii_whitespace());
            if after_space { (!was_space).then_some(' ') } else { Some(c) }
        });
        *text = Cow::Owned(collapsed.collect());
    }

    let mut at_line_end = encloses || context.at_line_end;
    for item in items.iter_mut().rev() {
        item.context.at_line_end = at_line_end;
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
                End::First => (!text.trim_ascii_start().is_empty()).then_some(false),
                End::Last => text.bytes().last().map(|last| last.is_ascii_whitespace()),
            };
        } else if node.as_comment().is_some()
            || UNSEEN.contains(node.tag())
            || (self.is_ignored)(node)
        {
            return None;
        } else if !is_inline(node) || node.has_name("q") {
            return Some(BREAKS.contains(node.tag()) || node.as_doctype().is_some());
        }
        let mut children = node.children().iter();
        match self.end {
            End::First => children.find_map(|child| self.of(child)),
            End::Last => children.rev().find_map(|child| self.of(child)),
        }
    }
}
