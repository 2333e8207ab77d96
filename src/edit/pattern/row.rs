//! [`Row`]: the children of one node, read as characters of text and whole other nodes.

use std::ops::Range;

use crate::syntax::vocabulary::{BLOCK, STANDARD_RAW};
use crate::syntax::{TagSet, is_space};
use crate::tree::{Category, Node};

/// The elements in which all white space counts.
pub(super) const VERBATIM: TagSet =
    STANDARD_RAW.union(TagSet::named(&["pre", "listing", "textarea"]));

/// The elements beside which a browser shows no white space.
pub(super) const BREAKS: TagSet =
    BLOCK.union(TagSet::named(&["br", "legend", "option", "optgroup"]));

#[derive(Clone, Copy, Debug)]
pub(super) struct Row<'a> {
    pub(super) parent: &'a Node,
    /// Whether the row is `parent` itself, which is the root of a search.
    pub(super) is_alone: bool,
    /// Whether all white space in it counts.
    pub(super) is_verbatim: bool,
}

/// A place in a row: before the child `index`, or `offset` bytes into its text. It is never at the
/// end of a text, so each place has one spelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point {
    pub(super) index: usize,
    pub(super) offset: usize,
}

impl Point {
    pub(super) fn before(index: usize) -> Point {
        Point { index, offset: 0 }
    }
}

/// Whether all white space in `node` counts.
pub(crate) fn keeps_space(node: &Node) -> bool {
    let is_styled = |style: &str| style.contains("white-space") && style.contains("pre");
    VERBATIM.contains(node.tag())
        || node.attribute("style").is_some_and(is_styled)
        || node.attribute("xml:space") == Some("preserve")
}

impl<'a> Row<'a> {
    pub(super) fn alone(node: &'a Node) -> Row<'a> {
        Row { parent: node, is_alone: true, is_verbatim: false }
    }

    /// The children of `node`, which is in this row.
    pub(super) fn inside(self, node: &'a Node) -> Row<'a> {
        Row { parent: node, is_alone: false, is_verbatim: self.is_verbatim || keeps_space(node) }
    }

    /// [`Row::inside`], which for a `template` is its content.
    pub(super) fn content_of(self, element: &'a Node) -> Row<'a> {
        let (row, first) = (self.inside(element), element.children().first());
        first
            .filter(|it| it.category() == Category::TemplateContent)
            .map_or(row, |it| row.inside(it))
    }

    pub(super) fn get(self, index: usize) -> Option<&'a Node> {
        if self.is_alone {
            (index == 0).then_some(self.parent)
        } else {
            self.parent.children().get(index)
        }
    }

    pub(super) fn end(self) -> Point {
        Point::before(if self.is_alone { 1 } else { self.parent.children().len() })
    }

    /// The rest of the text that `at` is in or before.
    pub(super) fn text_from(self, at: Point) -> Option<&'a str> {
        Some(&self.get(at.index)?.as_text()?[at.offset..])
    }

    /// The place `len` bytes further on in the text at `at`.
    pub(super) fn advance(self, at: Point, len: usize) -> Point {
        match self.text_from(at) {
            Some(text) if len < text.len() => Point { offset: at.offset + len, ..at },
            _ => Point::before(at.index + 1),
        }
    }

    /// The place after one character or one other node.
    pub(super) fn step(self, at: Point) -> Point {
        let next = self.text_from(at).and_then(|text| text.chars().next());
        self.advance(at, next.map_or(0, char::len_utf8))
    }

    pub(super) fn skip_space(self, mut at: Point) -> Point {
        while let Some(text) = self.text_from(at) {
            let rest = text.trim_ascii_start();
            at = self.advance(at, text.len() - rest.len());
            if !rest.is_empty() {
                break;
            }
        }
        at
    }

    /// The place before the white space that ends at `at`.
    pub(super) fn skip_space_back(self, mut at: Point) -> Point {
        while let Some((index, text)) = self.text_before(at) {
            let offset = text.trim_ascii_end().len();
            if offset == text.len() && offset > 0 {
                break;
            }
            at = Point { index, offset };
        }
        at
    }

    /// The text that ends at `at`, with the index of its node.
    pub(super) fn text_before(self, at: Point) -> Option<(usize, &'a str)> {
        match at.offset {
            0 => {
                at.index.checked_sub(1).and_then(|index| Some((index, self.get(index)?.as_text()?)))
            }
            offset => Some((at.index, &self.get(at.index)?.as_text()?[..offset])),
        }
    }

    pub(super) fn follows_space(self, at: Point) -> bool {
        self.text_before(at).and_then(|(_, text)| text.bytes().last()).is_some_and(is_space)
    }

    /// Whether it makes no difference to a pattern that `gap` has white space or none: it is at an
    /// end of the row, beside a block, or between two tags.
    pub(super) fn is_loose(self, gap: Range<Point>) -> bool {
        let start = self.skip_space_back(gap.start);
        let before = if start.offset > 0 { Some(start.index) } else { start.index.checked_sub(1) };
        let Some((before, after)) = before.and_then(|it| self.get(it)).zip(self.get(gap.end.index))
        else {
            return true;
        };
        BREAKS.contains(before.tag())
            || BREAKS.contains(after.tag())
            || !(before.is_text() || after.is_text())
    }

    /// Each node that `range` touches, with the part of its text that is in it.
    pub(super) fn slices(
        self,
        range: Range<Point>,
    ) -> impl Iterator<Item = (&'a Node, Range<usize>)> {
        let last =
            if range.is_empty() { 0 } else { range.end.index + usize::from(range.end.offset > 0) };
        (range.start.index..last).filter_map(move |index| {
            let node = self.get(index)?;
            let start = if index == range.start.index { range.start.offset } else { 0 };
            let all = node.as_text().map_or(0, str::len);
            Some((node, start..if index == range.end.index { range.end.offset } else { all }))
        })
    }
}
