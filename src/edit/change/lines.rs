//! Reads how a container's children are laid out on lines, for `tidy.rs`.
//!
//! The answers come from the text nodes, so they are right after earlier edits too. The source is
//! asked only at the edge of a container that has no tags, such as an implied `body`, where the
//! parser dropped the white space or put it elsewhere.

use std::borrow::Cow;

use crate::Html;
use crate::syntax::{BLANKS, Tag, leading_blanks};
use crate::tree::{Category, Node};

/// The children of one container.
pub(super) struct Lines<'a> {
    page: &'a Html,
    parent: &'a Node,
    /// Whether no tag is written before the first child.
    is_tagless: bool,
    /// Whether the children are all that a file holds, so that they begin and end a line.
    is_whole_file: bool,
}

impl<'a> Lines<'a> {
    /// `original` is what `parent` is in `page`, before any of its children were edited.
    pub(super) fn new(page: &'a Html, parent: &'a Node, original: &Node) -> Lines<'a> {
        let may_be_implied = matches!(
            original.tag(),
            Tag::Html | Tag::Head | Tag::Body | Tag::Tbody | Tag::Tr | Tag::Colgroup
        );
        let is_implied = may_be_implied
            && page.dialect().is_standard()
            && page.start_tag_span(original).is_none();
        let is_whole_file =
            original.category() == Category::Document && !page.is_noscript_content();
        Lines { page, parent, is_tagless: is_implied || is_whole_file, is_whole_file }
    }

    fn child(&self, index: usize) -> Option<&'a Node> {
        self.parent.children().get(index)
    }

    /// If only blanks stand between the start of a line and the place before child `index`, those.
    pub(super) fn indent_before(&self, index: usize) -> Option<String> {
        let Some(previous) = index.checked_sub(1).and_then(|at| self.child(at)) else {
            return self.indent_in_source(self.child(0)?);
        };
        let text = self.last_text(previous)?;
        let is_first_line = index == 1 && self.is_whole_file && is_blank(text);
        trailing_indent(text).or(is_first_line.then_some(text)).map(Into::into)
    }

    /// Whether only blanks stand between the place before child `index` and the end of its line.
    pub(super) fn ends_line(&self, index: usize) -> bool {
        match self.child(index) {
            Some(next) => next.as_text().is_some_and(starts_with_line_end),
            None => index
                .checked_sub(1)
                .and_then(|at| self.child(at))
                .is_some_and(|last| self.ends_line_in_source(last)),
        }
    }

    /// The indentation of the last line that has content before child `end`, if it begins among
    /// the children.
    pub(super) fn last_indent(&self, end: usize) -> Option<String> {
        (0..end).rev().find_map(|index| match self.child(index)?.as_text() {
            Some(text) => {
                let text = if index + 1 == self.parent.children().len() {
                    text.trim_ascii_end()
                } else {
                    text
                };
                text.rsplit_once('\n').map(|(_, line)| leading_blanks(line).into())
            }
            None => self.indent_before(index),
        })
    }

    /// The text that `node` is, or that it ends with where no end tag follows, as in `<li>a\n  `.
    fn last_text(&self, mut node: &'a Node) -> Option<&'a str> {
        while node.is_element() {
            let is_left_open = (self.page.span(node).is_some() || node.tag() == Tag::Tbody)
                && self.page.end_tag_span(node).is_none();
            node = node.children().iter().next_back().filter(|_| is_left_open)?;
        }
        node.as_text()
    }

    fn indent_in_source(&self, first: &Node) -> Option<String> {
        match self.source_around(first).filter(|_| self.is_tagless) {
            None => self.is_whole_file.then(String::new),
            Some((source, span)) => {
                let before = source[..span.start].trim_start_matches('\u{FEFF}');
                trailing_indent(before).or(is_blank(before).then_some(before)).map(Into::into)
            }
        }
    }

    fn ends_line_in_source(&self, last: &Node) -> bool {
        self.is_tagless
            && self.source_around(last).is_none_or(|(source, span)| {
                starts_with_line_end(&source[span.end..]) || is_blank(&source[span.end..])
            })
    }

    fn source_around(&self, node: &Node) -> Option<(Cow<'a, str>, std::ops::Range<usize>)> {
        let span = self.page.span(node).filter(|_| self.is_tagless)?;
        Some((self.page.parsed_source()?, span.bytes()))
    }
}

/// The blanks that `text` ends with, if a line end comes before them.
pub(super) fn trailing_indent(text: &str) -> Option<&str> {
    let before = text.trim_end_matches(BLANKS);
    before.ends_with('\n').then(|| &text[before.len()..])
}

pub(super) fn starts_with_line_end(text: &str) -> bool {
    text.trim_start_matches(BLANKS).starts_with(['\n', '\r'])
}

/// Whether `text` has only blanks, and so no line end either.
pub(super) fn is_blank(text: &str) -> bool {
    text.trim_start_matches(BLANKS).is_empty()
}
