//! The range edits that change where blocks begin and end: delete, split, join and paste.

use std::ops::Range;

use super::caret::Caret;
use super::tokens::{Kind, Token, Tokens};
use super::{
    RangeError, has_block, is_blank, is_block, is_frame, is_inline, is_table_part, is_text_block,
};
use crate::Html;
use crate::edit::change::parse_markup_in;
use crate::edit::follow::Side;
use crate::syntax::Tag;
use crate::tree::{Node, Walk};

impl Html {
    /// Removes what lies in `range`, and keeps the tags of the elements that it only partly covers.
    ///
    /// If the range leads from one block into a like one, the two are joined. Table cells are emptied,
    /// unless their whole row goes. See [`Html::wrap_range`] for what all range edits share.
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
        let page = self.refresh_spans()?;
        let [start, end] = Caret::around(page.range_source(), &range)?;
        if start.offset >= end.offset {
            return Ok(page);
        }
        let mut tokens =
            Tokens::around([&start, &end], start.depth_of(|own| !is_inline(own.node())));
        let (rules, selected) = (tokens.rules, tokens.selected.clone());
        let is_mark = |node: &Node| is_inline(node) && !rules.holds_only_text(node);
        tokens.select_whole(is_mark);
        if tokens.selected.is_empty() {
            tokens.selected = selected;
        }
        let is_kept = |node: &Node| is_frame(node) || matches!(node.html_tag(), Tag::Td | Tag::Th);
        tokens.open_selected(is_kept);

        // The end tags whose start tags are before the selection, and the other way round.
        let (mut closed, mut opened) = (Vec::new(), Vec::new());
        for at in tokens.selected.clone() {
            match tokens.list[at].depth_change() {
                0 => tokens.list[at].is_removed = true,
                1 => opened.push(at),
                _ => match opened.pop() {
                    Some(open) if !tokens.list[at].node().is_some_and(is_kept) => {
                        [open, at].into_iter().for_each(|at| tokens.list[at].is_removed = true)
                    }
                    Some(_) => {}
                    None => closed.push(at),
                },
            }
        }
        let block_at = |at: &usize| tokens.list[*at].node().filter(|own| is_block(own));
        let closed: Vec<usize> =
            closed.into_iter().rev().take_while(|at| block_at(at).is_some()).collect();
        opened = opened.into_iter().take_while(|at| block_at(at).is_some()).collect();
        let mut pairs = closed.iter().filter_map(block_at).zip(opened.iter().filter_map(block_at));
        if closed.len() == opened.len() && pairs.all(|(first, second)| can_join(first, second)) {
            closed.into_iter().chain(opened).for_each(|at| tokens.list[at].is_removed = true);
        }
        tokens.commit(&page, None)
    }

    /// Splits the block that the caret at `offset` is in, as Enter does, along with the inline elements
    /// around the caret. The second half has the same start tag, but no `id`.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<P CLASS=a>one <B>two</B></P>");
    /// assert_eq!(page.split_block(20)?.to_source().unwrap(), "<P CLASS=a>one <B>tw</B></P><P CLASS=a><B>o</B></P>");
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the caret is inside a tag, or directly in the body or a table cell, or HTML cannot spell the
    /// result.
    pub fn split_block(&self, offset: usize) -> Result<Html, RangeError> {
        let page = self.refresh_spans()?;
        let caret = Caret::at(page.range_source(), offset)?;
        let depth = caret.depth_of(|own| !is_inline(own.node()));
        let block = caret.ancestors[depth].0.node();
        let mut tokens = Tokens::around([&caret, &caret], depth.saturating_sub(1));
        if is_frame(block)
            || is_table_part(block)
            || tokens.rules.holds_only_text(caret.parent().node())
        {
            return Err(RangeError::at(offset, "there is no block there that can be split"));
        }
        tokens.step_out(is_inline);
        tokens.split(None);
        tokens.commit(&page, None)
    }

    /// Joins two neighbouring blocks into one of the first's kind. The caret at `offset` is between
    /// them, at the start of the second as for Backspace, or else at the end of the first.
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
        let (depth, [first, second]) = found.ok_or_else(|| {
            RangeError::at(offset, "it is not between two blocks that can be joined")
        })?;
        let ends = [first, second + 1].map(|index| caret.beside(depth, index));
        let mut tokens = Tokens::around(ends.each_ref(), depth);
        let blocks =
            [first, second].map(|index| caret.ancestors[depth].0.node().children().get(index));
        tokens.open_selected(|node| blocks.iter().flatten().any(|own| Node::ptr_eq(own, node)));
        let start = tokens.closer_of(0);
        let end = tokens.list.iter().rposition(|token| token.depth_change() > 0).unwrap_or(start);
        tokens.selected = start..end + 1;
        tokens.list[start..=end].iter_mut().for_each(|token| token.is_removed = true);
        tokens.commit(&page, None)
    }

    /// Puts `markup` in place of `range`, so that it fits.
    ///
    /// Inline markup goes right there. For a block, the inline elements and the paragraph or heading
    /// around the caret are split, and so is a list item for other items. No empty half is left.
    /// The markup keeps its spelling, and is not sanitized.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p>one two</p>");
    /// assert_eq!(page.paste(6..7, "<H2>!</H2>")?.to_source().unwrap(), "<p>one</p><H2>!</H2><p>two</p>");
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::delete_range`], if an empty range is inside a tag, and if the markup is past the
    /// limits for untrusted input.
    pub fn paste(&self, range: Range<usize>, markup: &str) -> Result<Html, RangeError> {
        let before = self.refresh_spans()?;
        let [start, end] = Caret::around(before.range_source(), &range)?;
        let (page, offset) = if start.offset < end.offset {
            let page = before.delete_range(range.clone())?;
            // What is removed may reach out past the tags of an element that it empties.
            let mut earlier = (0..=start.offset).rev();
            let offset = earlier.find_map(|at| page.follow_offset_with(&before, at, Side::Before));
            (page, offset.unwrap_or(0))
        } else {
            (before.clone(), range.start)
        };
        let caret = Caret::at(page.range_source(), offset)?;
        let parse_at = |depth: usize| {
            let is_in_form =
                caret.ancestors[..=depth].iter().any(|(own, _)| own.node().html_tag() == Tag::Form);
            let path = caret.ancestors[..depth].iter().map(|&(_, index)| index).collect();
            parse_markup_in(markup, caret.ancestors[depth].0.node(), is_in_form, &page, path)
        };
        let pasted = parse_at(caret.ancestors.len() - 1)?;
        if pasted.document.children().is_empty() {
            return Ok(page);
        }
        let depth = depth_that_fits(&caret, &pasted.document);
        let mut tokens = Tokens::around([&caret, &caret], depth);
        if tokens.list.iter().all(|token| token.depth_change() != 0) {
            // The caret is in an empty paragraph, whose place the markup takes.
            tokens.list.iter_mut().for_each(|token| token.is_removed = true);
        }
        tokens.step_out(|_| true);
        let offset = tokens.offsets.start;
        tokens.split(Some(Token::new(Kind::Pasted(pasted.document), offset, markup.into())));
        tokens.commit(&page, pasted.source)
    }

    /// The parsed source of a version that `refresh_spans` has given.
    pub(super) fn range_source(&self) -> &crate::provenance::ParsedSource {
        self.provenance().parsed().expect("a refreshed version has a parsed source")
    }
}

/// The depth of the innermost ancestor of `caret` that can hold the children of `pasted`.
fn depth_that_fits(caret: &Caret<'_>, pasted: &Node) -> usize {
    let (has_blocks, has_link) =
        (has_block(pasted), Walk::uncapped(pasted).any(|own| own.html_tag() == Tag::A));
    let is_item = |node: &Node| matches!(node.html_tag(), Tag::Li | Tag::Dt | Tag::Dd);
    let has_items = pasted.children().iter().any(is_item);
    let mut depth =
        caret.depth_of(|own| !has_blocks || !(is_inline(own.node()) || is_text_block(own.node())));
    if has_items && is_item(caret.ancestors[depth].0.node()) {
        depth -= 1;
    }
    // Links do not nest.
    let link =
        caret.ancestors.iter().position(|(own, _)| has_link && own.node().html_tag() == Tag::A);
    link.map_or(depth, |link| depth.min(link - 1))
}

/// Two blocks that the caret is between, or at the start of the second of if `backwards` and else at
/// the end of the first of: the depth of their parent, and their indexes.
fn blocks_around(caret: &Caret<'_>, backwards: bool) -> Option<(usize, [usize; 2])> {
    let innermost = caret.ancestors.len() - 1;
    for (depth, &(parent, index)) in caret.ancestors.iter().enumerate().rev() {
        let children = parent.node().children();
        if depth == innermost && caret.in_text > 0 && !is_blank(&children[index]) {
            return None;
        }
        let cut = index + usize::from(depth < innermost && !backwards);
        let before = (0..cut).rfind(|&at| !is_blank(&children[at]));
        let after = (cut..children.len()).find(|&at| !is_blank(&children[at]));
        match (before, after) {
            (Some(first), Some(second)) => {
                return can_join(&children[first], &children[second])
                    .then_some((depth, [first, second]));
            }
            (None, _) if backwards => {}
            (_, None) if !backwards => {}
            _ => return None,
        }
    }
    None
}

fn can_join(first: &Node, second: &Node) -> bool {
    let is_list = |node: &Node| matches!(node.html_tag(), Tag::Ul | Tag::Ol | Tag::Menu);
    let is_plain = |node: &Node| {
        is_block(node) && !is_frame(node) && !is_table_part(node) && node.html_tag() != Tag::Hr
    };
    is_plain(first)
        && is_plain(second)
        && is_list(first) == is_list(second)
        && !(is_text_block(first) && second.children().iter().any(has_block))
}

impl<'a> Tokens<'a> {
    /// Moves the caret out of the elements that pass `test` and that it is at the very start or end of.
    fn step_out(&mut self, test: impl Fn(&Node) -> bool) {
        let is_tag = |token: &Token<'_>, change| {
            token.depth_change() == change && token.node().is_some_and(&test)
        };
        let at = self.selected.start;
        let back = self.list[..at].iter().rev().take_while(|token| is_tag(token, 1)).count();
        let on = self.list[at..].iter().take_while(|token| is_tag(token, -1)).count();
        let (at, offset) = match (back, on) {
            (0, 0) => return,
            _ if back >= on => (at - back, self.list[at - back].source.start),
            _ => (at + on, self.list[at + on - 1].source.end),
        };
        (self.selected, self.offsets) = (at..at, offset..offset);
    }

    /// Closes all that is open at the caret and opens it again, with `between` in between.
    fn split(&mut self, between: Option<Token<'a>>) {
        let (at, offset) = (self.selected.start, self.offsets.start);
        let open = self.open_before(at);
        let new = self
            .closers(&open, offset)
            .into_iter()
            .chain(between)
            .chain(self.openers(&open, offset));
        self.list.splice(at..at, new.collect::<Vec<_>>());
    }
}
