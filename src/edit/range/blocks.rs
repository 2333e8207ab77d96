//! Deleting a range, and splitting a block.

use std::ops::Range;

use super::caret::Caret;
use super::join::can_join;
use super::tokens::{RangeToken, RangeTokenKind, RangeTokens};
use super::{
    RangeError, has_block, holds_lines, is_block, is_frame, is_inline, is_table_part, is_unseen,
};
use crate::Html;
use crate::syntax::Tag;
use crate::tree::{Node, Walk};

impl Html {
    /// Removes what lies in `range`, and keeps the tags of the elements that it only partly covers.
    ///
    /// If the range leads from one block into a like one, the two are joined. Table cells are emptied,
    /// unless their whole row goes. What cannot be seen stays, such as a comment or a `style`, unless
    /// the range holds nothing else. See [`Html::wrap_range`] for what all range edits share.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<h1>one two</h1>\n<p>three <i>four</i></p>");
    /// assert_eq!(page.delete_range(7..31)?.to_source().unwrap(), "<h1>one<i>ur</i></h1>");
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the range is not in the source or holds template code, or HTML cannot spell the result.
    pub fn delete_range(&self, range: Range<usize>) -> Result<Html, RangeError> {
        self.refresh_spans()?.delete(range, false)
    }

    /// [`Html::delete_range`] of a refreshed version. If it `keeps_marks`, an inline element around the
    /// range stays even if it is emptied, to hold what is typed next.
    pub(super) fn delete(self, range: Range<usize>, keeps_marks: bool) -> Result<Html, RangeError> {
        let [start, end] = Caret::around(self.range_source(), &range)?;
        if start.offset >= end.offset {
            return Ok(self.selecting(range.start..range.start));
        }
        let mut tokens =
            RangeTokens::around([&start, &end], start.depth_of(|own| !is_inline(own.node())));
        let (rules, selected) = (tokens.rules, tokens.selected.clone());
        tokens.select_whole(|node| is_inline(node) && !rules.holds_only_text(node));
        if tokens.selected.is_empty() {
            tokens.selected = selected;
        } else if keeps_marks {
            tokens.selected.start = selected.start;
        }
        let is_kept = |node: &Node| is_frame(node) || matches!(node.html_tag(), Tag::Td | Tag::Th);
        tokens.open_selected(|node| {
            !is_unseen(node) && (is_kept(node) || Walk::uncapped(node).any(is_unseen))
        });
        let is_hidden = |token: &RangeToken<'_>| {
            token.depth_change() == 0 && token.node().is_some_and(is_unseen)
        };
        let selected = &tokens.list[tokens.selected.clone()];
        let spares = !selected.iter().all(|token| is_hidden(token) || token.is_blank());
        // No paragraph can hold a block, even a hidden one.
        let is_parted = selected.iter().any(|it| is_hidden(it) && it.node().is_some_and(has_block));

        // The end tags whose start tags are before the selection, and the other way round.
        let (mut closed, mut opened, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for at in tokens.selected.clone() {
            match tokens.list[at].depth_change() {
                0 => tokens.list[at].is_removed = !(spares && is_hidden(&tokens.list[at])),
                1 => opened.push(at),
                _ => match opened.pop() {
                    Some(open) if tokens.list[at].node().is_some_and(is_kept) => {
                        cells.extend([open, at])
                    }
                    Some(open) => {
                        // A row takes its cells with it.
                        let inner = std::iter::from_fn(|| cells.pop_if(|cell| *cell > open));
                        inner.chain([open, at]).for_each(|at| tokens.list[at].is_removed = true)
                    }
                    None => closed.push(at),
                },
            }
        }
        let block_at = |at: &usize| tokens.list[*at].node().filter(|own| is_block(own));
        let closed: Vec<usize> =
            closed.into_iter().rev().take_while(|at| block_at(at).is_some()).collect();
        opened = opened.into_iter().take_while(|at| block_at(at).is_some()).collect();
        let mut pairs = closed.iter().filter_map(block_at).zip(opened.iter().filter_map(block_at));
        let joins = |(first, second): (&Node, &Node)| {
            can_join(first, second) && first.has_name("pre") == second.has_name("pre")
        };
        if closed.len() == opened.len() && !is_parted && pairs.all(joins) {
            closed.into_iter().chain(opened).for_each(|at| tokens.list[at].is_removed = true);
        }
        tokens.commit_with(&self, None, tokens.selected.start..tokens.selected.start)
    }

    /// Splits the block that the caret at `offset` is in, as Enter does, along with the inline elements
    /// around the caret. The second half has the same start tag, but no `id`, nor an item's `value`.
    ///
    /// Text that is directly in a cell, a caption, a `summary` or the body gets a `br`, since a second
    /// such element would mean something else.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<P CLASS=a>one <B>two</B></P>");
    /// assert_eq!(page.split_block(20)?.to_source().unwrap(), "<P CLASS=a>one <B>tw</B></P><P CLASS=a><B>o</B></P>");
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the caret is inside a tag or between blocks that nothing can split, or HTML cannot spell the
    /// result.
    pub fn split_block(&self, offset: usize) -> Result<Html, RangeError> {
        let page = self.refresh_spans()?;
        let caret = Caret::at(page.range_source(), offset)?;
        let depth = caret.depth_of(|own| !is_inline(own.node()));
        let block = caret.ancestors[depth].0.node();
        let is_single = is_frame(block)
            || is_table_part(block)
            || matches!(
                block.html_tag(),
                Tag::Figcaption | Tag::Summary | Tag::Legend | Tag::Main | Tag::Form
            );
        let holds_marks = |caret: &Caret<'_>| caret.is_in_line() && holds_lines(block);
        let mut tokens = RangeTokens::around(
            [&caret, &caret],
            if is_single { usize::MAX } else { depth.saturating_sub(1) },
        );
        if tokens.rules.holds_only_text(caret.parent().node())
            || (is_single && !holds_marks(&caret))
        {
            return Err(RangeError::at(offset, "there is no block there that can be split"));
        }
        let line_break = is_single.then(|| {
            let element = Node::element("br");
            let markup = tokens.start_tag(&element);
            RangeToken::new(RangeTokenKind::Pasted(Node::document([element])), offset, markup)
        });
        tokens.step_out(is_inline);
        let after = tokens.split(line_break);
        tokens.commit_with(&page, None, after..after)
    }

    /// The parsed source of a version that `refresh_spans` has given.
    pub(super) fn range_source(&self) -> &crate::provenance::ParsedSource {
        self.provenance().parsed().expect("a refreshed version has a parsed source")
    }
}
