//! Joining two blocks, as Backspace does at the start of the second.

use super::caret::Caret;
use super::tokens::{RangeToken, RangeTokens};
use super::{
    RangeError, has_block, is_blank, is_block, is_frame, is_inline, is_list, is_table_part,
    is_text_block, is_unseen,
};
use crate::Html;
use crate::parse::reparse::TextMap;
use crate::provenance::ParsedNode;
use crate::syntax::Tag;
use crate::tree::{Node, Walk};

impl Html {
    /// Joins two neighbouring blocks into one of the first's kind. The caret at `offset` is between
    /// them, at the start of the second as for Backspace, or else at the end of the first.
    ///
    /// Indentation at the seam goes, and a comment between the two stays. An empty first block
    /// just goes, so that a heading after it stays one. Of a `pre`, only the first line is joined.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<h1>one</h1>\n<p>two</p>");
    /// assert_eq!(page.join_blocks(16)?.to_source().unwrap(), "<h1>onetwo</h1>");
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the caret is at no such place, the two are table parts or a list and something else, or
    /// HTML cannot spell the result.
    pub fn join_blocks(&self, offset: usize) -> Result<Html, RangeError> {
        let page = self.refresh_spans()?;
        let caret = Caret::at(page.range_source(), offset)?;
        let found =
            [true, false].into_iter().find_map(|backwards| blocks_around(&caret, backwards));
        let (depth, indexes) = found.ok_or_else(|| {
            RangeError::at(offset, "it is not between two blocks that can be joined")
        })?;
        let children = caret.ancestors[depth].0.node().children();
        let blocks = indexes.map(|index| &children[index]);
        let [first, second] = indexes.map(|index| caret.beside(depth, index));
        let (end_of_first, start_of_second) =
            (edge(first.clone(), true), edge(second.clone(), false));

        if is_empty(blocks[0]) && !is_empty(blocks[1]) {
            let mut tokens = RangeTokens::around([&first, &start_of_second], depth);
            tokens.open_selected(|node| Node::ptr_eq(node, blocks[0]));
            let len = tokens
                .list
                .iter()
                .position(|it| it.node().is_some_and(|own| Node::ptr_eq(own, blocks[1])));
            for token in &mut tokens.list[..len.unwrap_or_default()] {
                token.is_removed =
                    token.depth_change() != 0 || !token.node().is_some_and(is_unseen);
            }
            return tokens.commit_with(&page, None, tokens.selected.end..tokens.selected.end);
        }
        if !can_join(blocks[0], blocks[1]) {
            return Err(RangeError::at(offset, "it is not between two blocks that can be joined"));
        }
        let lines = blocks[1].has_name("pre") && !blocks[0].has_name("pre");
        if let Some(line_end) = lines.then(|| first_line_end(&page, blocks[1])).flatten() {
            let page = page.delete_range(line_end.clone())?;
            let caret = page.selection().unwrap_or(line_end).start;
            return page.split_block(caret)?.join_blocks(second.offset);
        }

        let mut tokens = RangeTokens::around([&end_of_first, &start_of_second], depth);
        tokens.open_selected(|_| false);
        let is_tag = |token: &RangeToken<'_>| {
            token.node().is_some_and(|node| blocks.iter().any(|own| Node::ptr_eq(own, node)))
        };
        let tags = Vec::from_iter(tokens.selected.clone().filter(|&at| is_tag(&tokens.list[at])));
        let [closing, opening] = tags[..] else {
            return Err(RangeError::at(offset, "the tags of the two blocks are misnested"));
        };
        for at in tokens.selected.clone() {
            let token = &mut tokens.list[at];
            // A space at the edge was typed, and a split leaves one there. A line break is layout.
            let is_passed = (at > closing || offset <= token.source.start)
                && (at < opening || token.source.end <= offset);
            let is_layout =
                is_passed || first.parent().source(token.source.clone()).contains(['\n', '\r']);
            token.is_removed = tags.contains(&at) || (token.is_blank() && is_layout);
        }
        tokens.commit_with(&page, None, closing..closing)
    }
}

pub(super) fn can_join(first: &Node, second: &Node) -> bool {
    is_plain(first)
        && is_plain(second)
        && is_list(first) == is_list(second)
        && !(is_text_block(first) && second.children().iter().any(has_block))
}

fn is_plain(node: &Node) -> bool {
    is_block(node) && !is_frame(node) && !is_table_part(node) && node.html_tag() != Tag::Hr
}

fn shows(node: &Node) -> bool {
    !is_blank(node) && !is_unseen(node)
}

/// Whether `block` is a blank line. Editors keep one open with a `br`.
fn is_empty(block: &Node) -> bool {
    let mut shown = block.children().iter().filter(|node| shows(node));
    is_text_block(block)
        && shown.next().is_none_or(|node| node.has_name("br"))
        && shown.next().is_none()
}

/// Two blocks that the caret is between, or at the start of the second of if `backwards` and else at
/// the end of the first of: the depth of their parent, and their indexes.
fn blocks_around(caret: &Caret<'_>, backwards: bool) -> Option<(usize, [usize; 2])> {
    let innermost = caret.ancestors.len() - 1;
    let is_verbatim = caret.ancestors.iter().any(|(own, _)| own.node().has_name("pre"));
    for (depth, &(parent, index)) in caret.ancestors.iter().enumerate().rev() {
        let children = parent.node().children();
        let is_inside = depth < innermost || caret.in_text > 0;
        if depth == innermost && is_inside {
            let (before, after) = children[index].as_text()?.split_at(caret.in_text);
            if is_verbatim || !if backwards { before } else { after }.trim_ascii().is_empty() {
                return None;
            }
        }
        let cut = index + usize::from(is_inside && !backwards);
        let is_blank_line = is_empty(parent.node());
        let counts = |&at: &usize| !is_blank_line && shows(&children[at]);
        let (before, after) = ((0..cut).rfind(counts), (cut..children.len()).find(counts));
        match (before, after) {
            (Some(first), Some(second)) => {
                let [a, b] = [first, second].map(|at| &children[at]);
                return (can_join(a, b) || (is_empty(a) && is_block(b)))
                    .then_some((depth, [first, second]));
            }
            (None, _) if backwards => {}
            (_, None) if !backwards => {}
            _ => return None,
        }
    }
    None
}

/// The caret where the text begins in the block that `caret` is before, or where it ends if `is_end`.
fn edge(mut caret: Caret<'_>, is_end: bool) -> Caret<'_> {
    let child = |caret: &Caret<'_>| caret.ancestors[caret.ancestors.len() - 1].1;
    let mut next = caret.parent().child(child(&caret));
    // White space between blocks is layout, and in a `pre` it is text. Either stays.
    let trims = next.is_some_and(|it| {
        !it.node().has_name("pre") && !it.node().children().iter().any(has_block)
    });
    while let Some(container) = next.take() {
        let (depth, children) = (caret.ancestors.len(), container.node().children());
        caret.ancestors.push((container, 0));
        let mut shown = (0..children.len()).filter(|&at| trims && shows(&children[at]));
        let Some(index) = (if is_end { shown.next_back() } else { shown.next() }) else {
            return caret.beside(depth, if is_end && !trims { children.len() } else { 0 });
        };
        caret = caret.beside(depth, index);
        match container.child(index) {
            Some(own) if is_inline(own.node()) && own.node().children().iter().any(shows) => {
                next = Some(own)
            }
            own => match own.and_then(|own| text_edge(own, is_end)) {
                Some((in_text, offset)) => (caret.in_text, caret.offset) = (in_text, offset),
                None => caret = caret.beside(depth, index + usize::from(is_end)),
            },
        }
    }
    caret
}

/// Where the white space at one end of a text meets the rest: in the text, and in the source.
fn text_edge(node: ParsedNode<'_>, is_end: bool) -> Option<(usize, usize)> {
    let (text, bounds) = (node.node().as_text()?, node.record().bounds());
    let at = if is_end {
        text.trim_ascii_end().len()
    } else {
        text.len() - text.trim_ascii_start().len()
    };
    let map = TextMap::of_text(&node.source(bounds.clone()), text, node.parsed().root().dialect())?;
    (0 < at && at < text.len()).then(|| (at, bounds.start + map.to_source(at)))
}

/// The source of the first line end in `block`.
fn first_line_end(page: &Html, block: &Node) -> Option<std::ops::Range<usize>> {
    Walk::uncapped(block).find_map(|node| {
        let at = node.as_text()?.find('\n')?;
        Some(page.source_offset(node, at)?..page.source_offset(node, at + 1)?)
    })
}
