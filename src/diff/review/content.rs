//! The children of a block as a flat list of words, boxes and inner blocks, for `passage`.
//!
//! Inline elements are not in the list. Each unit knows the elements around it, as its *format*.

use std::ops::Range;

use crate::diff::digest::{Digests, hash};
use crate::diff::whitespace::{BOXES, BREAKS, Context, STRUCTURES, UNSEEN};
use crate::syntax::TagSet;
use crate::syntax::words::split_words;
use crate::tree::{Node, Walk};

/// An element with more levels than this is read as a block. It bounds the recursion here.
const MOST_INLINE_LEVELS: usize = 12;

/// Elements that may hold only certain others, and so neither `ins` nor `del`.
#[rustfmt::skip]
pub(super) const LISTS: TagSet = TagSet::named(&[
    "html", "table", "thead", "tbody", "tfoot", "tr", "colgroup", "ul", "ol", "menu", "dl", "hgroup",
]);

/// Elements whose changes a redline cannot show in place.
const HIDDEN: TagSet = UNSEEN.union(TagSet::named(&["head", "title", "noscript"]));

#[derive(Clone, Copy, PartialEq)]
pub(super) enum UnitKind {
    Word,
    Space,
    /// Something in a line that is compared whole, such as an image or a `select`.
    Box,
    Block,
    /// Something that is not compared: a comment, a script, or what the options ignore.
    Hidden,
}

pub(super) struct Unit<'a> {
    pub(super) kind: UnitKind,
    /// For a word or a space, the text node that it is in.
    pub(super) node: &'a Node,
    /// The bytes of that text.
    pub(super) range: Range<usize>,
    /// Equal for units that are the same but for their format.
    pub(super) key: u64,
    /// The innermost element around it.
    pub(super) format: Option<usize>,
}

/// An inline element, or a block that was only put around others.
pub(super) struct Format<'a> {
    pub(super) node: &'a Node,
    pub(super) parent: Option<usize>,
    pub(super) is_wrapper: bool,
    /// A hash of the names of the inline elements down to this one, and one of their whole tags.
    pub(super) names: u64,
    pub(super) tags: u64,
}

#[derive(Default)]
pub(super) struct Content<'a> {
    pub(super) units: Vec<Unit<'a>>,
    pub(super) formats: Vec<Format<'a>>,
}

impl<'a> Unit<'a> {
    /// Its text, if it is a word or a space.
    pub(super) fn text(&self) -> Option<&'a str> {
        Some(&self.node.as_text()?[self.range.clone()])
    }
}

impl<'a> Content<'a> {
    /// Reads the children of `parent`, and those of each block in it that `is_wrapper`.
    pub(super) fn new(
        parent: &'a Node,
        is_wrapper: &dyn Fn(&Node) -> bool,
        digests: &mut Digests<'a>,
    ) -> Content<'a> {
        let mut content = Content::default();
        content.read(parent, None, is_wrapper, digests);
        content
    }

    /// The formats around a unit, outermost first.
    pub(super) fn chain(&self, unit: usize) -> Vec<usize> {
        let outward = std::iter::successors(self.units[unit].format, |&at| self.formats[at].parent);
        let mut chain: Vec<usize> = outward.collect();
        chain.reverse();
        chain
    }

    /// The inline elements around a unit, outermost first.
    pub(super) fn inline_elements(&self, unit: usize) -> impl Iterator<Item = &'a Node> {
        let formats = self.chain(unit).into_iter().map(|at| &self.formats[at]);
        formats.filter(|format| !format.is_wrapper).map(|format| format.node)
    }

    /// The `names` and `tags` of a unit's format.
    pub(super) fn format_hashes(&self, unit: usize) -> (u64, u64) {
        self.hashes(self.units[unit].format)
    }

    fn hashes(&self, format: Option<usize>) -> (u64, u64) {
        format.map_or((0, 0), |at| (self.formats[at].names, self.formats[at].tags))
    }

    fn read(
        &mut self,
        parent: &'a Node,
        format: Option<usize>,
        is_wrapper: &dyn Fn(&Node) -> bool,
        digests: &mut Digests<'a>,
    ) {
        for node in parent.children().iter() {
            let mut push =
                |kind, range, key| self.units.push(Unit { kind, node, range, key, format });
            if let Some(text) = node.as_text() {
                let mut at = 0;
                for word in split_words(text) {
                    let kind =
                        if word.trim_ascii().is_empty() { UnitKind::Space } else { UnitKind::Word };
                    push(kind, at..at + word.len(), hash(word));
                    at += word.len();
                }
            } else if is_hidden(node) || digests.reader().is_ignored(node) {
                push(UnitKind::Hidden, 0..0, 0);
            } else if is_block(node) && !is_wrapper(node) {
                push(UnitKind::Block, 0..0, 0);
            } else if node.children().is_empty() || is_box(node) {
                push(UnitKind::Box, 0..0, digests.of_node(node, Context::default()).whole);
            } else {
                let (mut names, mut tags) = self.hashes(format);
                let is_wrapping = is_block(node);
                if !is_wrapping {
                    (names, tags) =
                        (hash((names, node.name())), hash((tags, digests.of_tag(node))));
                }
                self.formats.push(Format {
                    node,
                    parent: format,
                    is_wrapper: is_wrapping,
                    names,
                    tags,
                });
                self.read(node, Some(self.formats.len() - 1), is_wrapper, digests);
            }
        }
    }
}

pub(super) fn is_hidden(node: &Node) -> bool {
    node.as_comment().is_some() || node.as_doctype().is_some() || HIDDEN.contains(node.tag())
}

fn is_box(node: &Node) -> bool {
    !is_block_by_name(node) && BOXES.contains(node.tag()) && !node.has_name("button")
}

fn is_block_by_name(node: &Node) -> bool {
    let is_column =
        node.has_name("col") || (LISTS.contains(node.tag()) && STRUCTURES.contains(node.tag()));
    is_column || (BREAKS.contains(node.tag()) && !node.has_name("br"))
}

/// Whether `node` is a block, or an inline element that holds one.
pub(super) fn is_block(node: &Node) -> bool {
    !is_box(node)
        && (node.height() > MOST_INLINE_LEVELS || Walk::uncapped(node).any(is_block_by_name))
}
