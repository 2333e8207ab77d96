//! Finding the place in the tree that an offset of the source stands for.

use std::ops::Range;

use super::{RangeError, holds_lines, is_blank, is_frame, is_shown_inline, is_unseen};
use crate::edit::SpliceError;
use crate::parse::reparse::{StartTag, TextMap, innermost_at};
use crate::provenance::{Flags, ParsedNode, ParsedSource};
use crate::tree::Node;

/// A place between two children, or between two characters of a text.
#[derive(Clone)]
pub(super) struct Caret<'a> {
    /// From the root down, each container with the index of the child that the caret is in or before.
    pub(super) ancestors: Vec<(ParsedNode<'a>, usize)>,
    /// How far into that child's text it is; 0 if it is before the child.
    pub(super) in_text: usize,
    /// Its offset in the source.
    pub(super) offset: usize,
}

impl<'a> Caret<'a> {
    /// The caret at exactly `offset`.
    pub(super) fn at(parsed: &'a ParsedSource, offset: usize) -> Result<Caret<'a>, RangeError> {
        let [before, after] = Caret::around(parsed, &(offset..offset))?;
        match before.offset == after.offset {
            true => Ok(before),
            false => Err(RangeError::at(offset, "it is inside a tag, a comment or a reference")),
        }
    }

    /// The carets at the ends of `range`. An end that is inside a tag, a comment or a reference moves
    /// inwards to leave that out, so the second may come before the first.
    pub(super) fn around(
        parsed: &'a ParsedSource,
        range: &Range<usize>,
    ) -> Result<[Caret<'a>; 2], RangeError> {
        let source = parsed.source();
        SpliceError::check(range, source.len(), |at| source.is_char_boundary(at))?;
        let [start, end] =
            [Caret::near(parsed, range.start, true), Caret::near(parsed, range.end, false)];
        if start.offset < end.offset && start.place().gt(end.place()) {
            let reason = "a browser moves the end of the range to before its start, out of a table";
            return Err(RangeError::at(range.end, reason));
        }
        Ok([start, end])
    }

    /// Numbers that sort carets in the order of the tree.
    fn place(&self) -> impl Iterator<Item = usize> {
        let indexes = self.ancestors.iter().map(|&(_, index)| index);
        indexes.chain((self.in_text > 0).then_some(self.in_text))
    }

    pub(super) fn parent(&self) -> ParsedNode<'a> {
        self.ancestors[self.ancestors.len() - 1].0
    }

    /// The depth of the innermost ancestor that passes `test`, or else that of the root.
    pub(super) fn depth_of(&self, test: impl Fn(ParsedNode<'a>) -> bool) -> usize {
        self.ancestors.iter().rposition(|&(node, _)| test(node)).unwrap_or(0)
    }

    /// Whether it is in a line of text, or where one can begin, and not between blocks.
    pub(super) fn is_in_line(&self) -> bool {
        let (parent, index) = self.ancestors[self.ancestors.len() - 1];
        let (parent, children) = (parent.node(), parent.node().children());
        let shows = |node: &&Node| !is_blank(node) && !is_unseen(node);
        let before = (0..index).rev().filter_map(|at| children.get(at)).find(shows);
        let after = children.range(index..children.len()).find(shows);
        holds_lines(parent)
            && match (before, after) {
                (None, None) => !is_frame(parent),
                _ => before.into_iter().chain(after).any(is_shown_inline),
            }
    }

    /// The caret before the child at `index` of this one's ancestor at `depth`.
    pub(super) fn beside(&self, depth: usize, index: usize) -> Caret<'a> {
        let mut ancestors = self.ancestors[..=depth].to_vec();
        ancestors[depth].1 = index;
        let parent = ancestors[depth].0;
        let offset =
            parent.child(index).map_or(parent.record().content_end, |own| own.record().start);
        Caret { ancestors, in_text: 0, offset: offset as usize }
    }

    fn near(parsed: &'a ParsedSource, offset: usize, moves_on: bool) -> Caret<'a> {
        // A caret at the end of a text belongs to that text, and one at the end of the source to
        // whatever is still open there.
        let before = innermost_at(parsed, offset.saturating_sub(1));
        let is_open = |own: ParsedNode<'_>| own.record().end_tag().is_none();
        let takes_before = before.node().is_text()
            || (offset == parsed.source().len() && parsed.find(before.node()).is_some_and(is_open));
        let cursor = if takes_before { before } else { innermost_at(parsed, offset) };

        let (mut node, mut ancestors) = (parsed.root_node(), Vec::new());
        for &index in cursor.path().indexes() {
            ancestors.push((node, index));
            node = node.child(index).unwrap_or(node);
        }
        let bounds = node.record().bounds();
        let mut caret = Caret { ancestors, in_text: 0, offset };
        if node.node().is_text() {
            return caret.in_text_of(node, moves_on);
        }
        // The markup of the node that may hold the offset: its two tags, or all of it.
        let start_tag = StartTag::of(node).range.filter(|_| !node.is(Flags::COPY));
        let is_atom = !node.node().is_container() || start_tag.as_ref() == Some(&bounds);
        let opening = if is_atom { Some(bounds.clone()) } else { start_tag };
        match (opening, node.record().end_tag()) {
            (Some(own), _) if offset < own.end && (offset <= own.start || !moves_on) => {
                caret.offset = own.start
            }
            (Some(own), _) if is_atom => caret.pass(own.end),
            (_, Some(own)) if offset > own.start && moves_on => caret.pass(own.end),
            (opening, closing) => {
                caret.offset = offset.max(opening.map_or(0, |own| own.end));
                caret.offset = caret.offset.min(closing.map_or(usize::MAX, |own| own.start));
                caret.enter(node);
            }
        }
        caret
    }

    fn in_text_of(mut self, node: ParsedNode<'a>, moves_on: bool) -> Caret<'a> {
        let (text, bounds) = (node.node().as_text().unwrap_or_default(), node.record().bounds());
        let map =
            TextMap::of_text(&node.source(bounds.clone()), text, node.parsed().root().dialect());
        let Some(map) = map else {
            // The text cannot be cut, so it is taken or left whole.
            let stays = self.offset <= bounds.start || (self.offset < bounds.end && !moves_on);
            if stays {
                self.offset = bounds.start
            } else {
                self.pass(bounds.end)
            }
            return self;
        };
        let inner = self.offset.saturating_sub(bounds.start).min(bounds.len());
        let mut at = map.to_text(inner);
        if moves_on && map.to_source(at) < inner {
            let mut later =
                (at + 1..=text.len()).filter(|&at| text.is_char_boundary(at) && map.can_cut(at));
            at = later.next().unwrap_or(text.len());
        }
        self.offset = bounds.start + map.to_source(at);
        if at == text.len() {
            self.pass(self.offset)
        } else {
            self.in_text = at
        }
        self
    }

    /// Moves past the child that the caret is before, which ends at `end`.
    fn pass(&mut self, end: usize) {
        self.ancestors.last_mut().into_iter().for_each(|(_, index)| *index += 1);
        self.offset = end;
    }

    /// Moves into `container`, and on into any element there that has no tag to hold the offset.
    fn enter(&mut self, container: ParsedNode<'a>) {
        let ends_by = container.parsed().ends_by(self.offset);
        let mut next = Some(container);
        while let Some(container) = next {
            let index = container.node().children().partition_point(&ends_by);
            let is_implied_here = |child: &ParsedNode<'_>| {
                child.node().is_container()
                    && child.is(Flags::INFERRED)
                    && !child.node().has_name("head")
                    && child.record().start as usize <= self.offset
            };
            let open_before = index.checked_sub(1).and_then(|at| Some((at, container.child(at)?)));
            let open_before = open_before.filter(|(_, child)| {
                is_frame(child.node())
                    && child.node().is_element()
                    && !child.node().has_name("head")
                    && child.record().end_tag().is_none()
            });
            let inner = container
                .child(index)
                .filter(is_implied_here)
                .map(|child| (index, child))
                .or(open_before);
            self.ancestors.push((container, inner.map_or(index, |(at, _)| at)));
            next = inner.map(|(_, child)| child);
        }
    }
}
