//! A list of children as the comparison sees it, with what is ignored taken out.

use std::borrow::Cow;
use std::ops::Range;

use super::DiffOptions;
use crate::syntax::TagSet;
use crate::syntax::vocabulary::{BLOCK, STANDARD_RAW};
use crate::tree::{Category, Node};

/// One child, a run of text that reads as one, or a group of children that both versions share.
pub(super) struct Item<'a> {
    pub(super) range: Range<usize>,
    /// For a run, its first node.
    pub(super) node: &'a Node,
    /// What counts of a run's text.
    pub(super) text: Option<Cow<'a, str>>,
}

impl<'a> Item<'a> {
    pub(super) fn new(range: Range<usize>, node: &'a Node) -> Item<'a> {
        Item { range, node, text: node.as_text().map(Cow::Borrowed) }
    }

    /// Whether this is whitespace, which is too common to tell where anything else belongs.
    pub(super) fn is_blank(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.trim_ascii_start().is_empty())
    }
}

/// The children of `parent` that count under `options`. Where it is `verbatim`, all space counts.
pub(super) fn loose_items<'a>(
    parent: &'a Node,
    options: &DiffOptions,
    verbatim: bool,
) -> Vec<Item<'a>> {
    let joins = options.ignore_comments || options.ignore_whitespace;
    let mut items: Vec<Item<'_>> = Vec::with_capacity(parent.children().len());
    for (index, child) in parent.children().iter().enumerate() {
        match (items.last_mut(), child.as_text()) {
            (Some(Item { range, text: Some(run), .. }), Some(text)) if joins => {
                run.to_mut().push_str(text);
                range.end = index + 1;
            }
            _ if options.ignore_comments && child.category() == Category::Comment => {}
            _ => items.push(Item::new(index..index + 1, child)),
        }
    }
    if options.ignore_whitespace && !verbatim {
        collapse(parent, &mut items);
    }
    items.retain(|item| !joins || item.text.as_deref() != Some(""));
    items
}

/// Whether all whitespace counts in `element`, and in whatever it holds.
pub(super) fn is_verbatim(element: &Node) -> bool {
    const VERBATIM: TagSet = STANDARD_RAW.union(TagSet::named(&["pre", "listing", "textarea"]));
    VERBATIM.contains(element.tag())
}

/// Elements whose children are never part of a line of text.
#[rustfmt::skip]
const STRUCTURES: TagSet = TagSet::named(&[
    "html", "head", "frameset", "table", "thead", "tbody", "tfoot", "tr", "colgroup", "select",
    "optgroup", "datalist", "picture", "video", "audio", "svg", "g", "defs", "symbol", "math",
]);

/// Elements at whose tags a line ends.
const BREAKS: TagSet = BLOCK
    .union(TagSet::named(&["html", "head", "body", "title", "br", "legend", "listing", "option"]));

/// Elements that take no room.
const UNSEEN: TagSet = TagSet::named(&["base", "link", "meta", "script", "style", "template"]);

/// Makes each run of whitespace one space, and drops those at the start or the end of a line.
fn collapse(parent: &Node, items: &mut [Item<'_>]) {
    let is_structure = STRUCTURES.contains(parent.tag());
    let encloses = is_structure || !parent.is_element() || BREAKS.contains(parent.tag());
    let breaks = |node: &Node| {
        let is_seen = node.is_element() && !UNSEEN.contains(node.tag());
        is_seen.then(|| is_structure || BREAKS.contains(node.tag()))
    };

    let mut after_space = encloses;
    for item in items.iter_mut() {
        let Some(text) = &mut item.text else {
            after_space = breaks(item.node).unwrap_or(after_space);
            continue;
        };
        let collapsed = text.chars().filter_map(|c| {
            let was_space = std::mem::replace(&mut after_space, c.is_ascii_whitespace());
            if after_space { (!was_space).then_some(' ') } else { Some(c) }
        });
        *text = Cow::Owned(collapsed.collect());
    }

    let mut at_end = encloses;
    for item in items.iter_mut().rev() {
        let Some(text) = &mut item.text else {
            at_end = breaks(item.node).unwrap_or(at_end);
            continue;
        };
        if at_end && text.ends_with(' ') {
            text.to_mut().pop();
        }
        at_end &= text.is_empty();
    }
}
