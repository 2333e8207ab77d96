//! Putting an element such as `strong` around a range, and taking one off it.

use std::ops::Range;

use super::caret::Caret;
use super::tokens::{Kind, Token, Tokens};
use super::{
    RangeError, Wrapper, has_block, is_blank, is_block, is_frame, is_inline, is_text_block,
};
use crate::parse::standard::is_formatting;
use crate::provenance::ParsedNode;
use crate::render::MarkupRules;
use crate::syntax::Tag;
use crate::tree::{Node, Path, Space, Walk};
use crate::{Edit, Html, Place};

impl Html {
    /// Puts an element around what lies in `range` of this version's [source](Html::to_source).
    ///
    /// An inline element such as `strong` or `a` goes around each stretch of inline content in the
    /// range, so that it crosses no other element. It replaces any of its own kind there. A block
    /// such as `blockquote` goes around the whole blocks that the range touches.
    ///
    /// As in all range edits, an end of the range that is inside a tag or a reference moves inwards,
    /// every other byte is kept, and the result has the spans of its own source.
    ///
    /// ```
    /// use coppice_html::{Html, Node};
    ///
    /// let page = Html::parse("<p>one two</p><p>three &amp; four</p>");
    /// let bold = page.wrap_range(7..22, "b")?;
    /// assert_eq!(bold.to_source().unwrap(), "<p>one <b>two</b></p><p><b>three</b> &amp; four</p>");
    ///
    /// let link = page.wrap_range(3..6, Node::element("a").with_attribute("href", "/1"))?;
    /// assert!(link.to_source().unwrap().starts_with(r#"<p><a href="/1">one</a> two"#));
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the range is not in the source or holds template code, the element cannot hold markup, or
    /// HTML cannot spell the result.
    pub fn wrap_range(
        &self,
        range: Range<usize>,
        wrapper: impl Into<Wrapper>,
    ) -> Result<Html, RangeError> {
        let (Wrapper(wrapper), page) = (wrapper.into(), self.refresh_spans()?);
        let rules = MarkupRules::for_root(page.document());
        if !wrapper.is_element() || rules.is_void(&wrapper) || rules.holds_only_text(&wrapper) {
            return Err(RangeError::at(
                range.start,
                "the wrapper is not an element that can hold markup",
            ));
        }
        let [start, end] = Caret::around(page.range_source(), &range)?;
        if start.offset >= end.offset {
            return Ok(page);
        }
        // Whatever would make an ordinary edit refuse this element here also stops this one.
        let inner = start.depth_of(|own| !rules.holds_only_text(own.node()));
        let parent: Path = start.ancestors[..inner].iter().map(|&(_, index)| index).collect();
        page.edit(&parent, Edit::insert(Place::Start, &wrapper))?;

        if is_block(&wrapper) {
            return wrap_blocks([&start, &end], &wrapper).commit(&page, None);
        }
        let tokens = Tokens::around([&start, &end], usize::MAX);
        if is_formatting(&wrapper) {
            if tokens.ancestors.iter().any(|(own, _)| own.node().shallow_eq(&wrapper)) {
                return Ok(page);
            }
            let bare = page.unwrap_range(range.clone(), wrapper.name().unwrap_or_default())?;
            if !Node::ptr_eq(bare.document(), page.document()) {
                let range = bare.follow_range(&page, start.offset..end.offset).unwrap_or_default();
                let [start, end] = Caret::around(bare.range_source(), &range)?;
                return wrap_inline([&start, &end], &wrapper)?.commit(&bare, None);
            }
        }
        wrap_inline([&start, &end], &wrapper)?.commit(&page, None)
    }

    /// Takes the elements called `name` off what lies in `range`. One that reaches outside the range
    /// is cut, and stays on the rest. See [`Html::wrap_range`] for what all range edits share.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<B>one two three</B>");
    /// assert_eq!(page.unwrap_range(7..10, "b")?.to_source().unwrap(), "<B>one </B>two<B> three</B>");
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the range is not in the source or holds template code, or HTML cannot spell the result.
    pub fn unwrap_range(&self, range: Range<usize>, name: &str) -> Result<Html, RangeError> {
        let page = self.refresh_spans()?;
        let rules = MarkupRules::for_root(page.document());
        let is_mark = |node: &Node| {
            node.has_name(name)
                && !is_frame(node)
                && !rules.holds_only_text(node)
                && !rules.is_void(node)
        };
        let [start, end] = Caret::around(page.range_source(), &range)?;
        if start.offset >= end.offset {
            return Ok(page);
        }
        let above_marks = |caret: &Caret<'_>| {
            caret
                .ancestors
                .iter()
                .position(|(own, _)| is_mark(own.node()))
                .map_or(usize::MAX, |at| at - 1)
        };
        let mut tokens = Tokens::around([&start, &end], above_marks(&start).min(above_marks(&end)));
        tokens.select_whole(|_| true);
        tokens.open_selected(|node| Walk::uncapped(node).any(is_mark));
        if tokens.selected.is_empty() {
            return Ok(page);
        }

        // At each end, all from the outermost mark inwards is closed, and opened again. On the side of
        // the selection the marks are left out.
        let is_marked = |token: &Token<'_>| token.node().is_some_and(is_mark);
        let [(at_start, plain_start), (at_end, plain_end)] =
            [tokens.selected.start, tokens.selected.end].map(|at| {
                let open: Vec<_> =
                    tokens.open_before(at).into_iter().skip_while(|own| !is_marked(own)).collect();
                let plain: Vec<_> = open.iter().filter(|own| !is_marked(own)).cloned().collect();
                (open, plain)
            });
        let (selected, offsets) = (tokens.selected.clone(), tokens.offsets.clone());
        tokens.list[selected.clone()].iter_mut().for_each(|own| own.is_removed = is_marked(own));
        let after = [tokens.closers(&plain_end, offsets.end), tokens.openers(&at_end, offsets.end)];
        let before =
            [tokens.closers(&at_start, offsets.start), tokens.openers(&plain_start, offsets.start)];
        tokens.list.splice(selected.end..selected.end, after.concat());
        tokens.list.splice(selected.start..selected.start, before.concat());
        tokens.selected.end += before.concat().len();
        tokens.commit(&page, None)
    }
}

/// Wraps each run of whole inline nodes and text in the selection.
fn wrap_inline<'a>(carets: [&Caret<'a>; 2], wrapper: &Node) -> Result<Tokens<'a>, RangeError> {
    let mut tokens = Tokens::around(carets, usize::MAX);
    tokens.select_whole(is_inline);
    tokens.open_selected(has_block);
    let rules = tokens.rules;
    let takes_marks = |parent: &Node| {
        use Tag::*;
        let is_strict = matches!(
            parent.html_tag(),
            Html | Head
                | Select
                | Option
                | Optgroup
                | Table
                | Thead
                | Tbody
                | Tfoot
                | Tr
                | Colgroup
        );
        !is_strict && parent.space() == Space::Html && !rules.holds_only_text(parent)
    };
    let is_tag_of_block =
        |token: Option<&Token<'_>>| token.and_then(Token::node).is_some_and(is_block);

    let (mut runs, mut at) = (Vec::new(), tokens.selected.start);
    let outermost = tokens.ancestors[tokens.ancestors.len() - 1].0.node();
    let mut parents: Vec<bool> = vec![takes_marks(outermost)];
    parents.extend(tokens.open_before(at).iter().map(|own| own.node().is_some_and(takes_marks)));
    while at < tokens.selected.end {
        // Elements that were opened up only to find a caret may be selected whole.
        let whole_end = |at: usize| match tokens.list[at].depth_change() {
            _ if tokens.list[at].node().is_some_and(has_block) => None,
            0 => Some(at + 1),
            1 => Some(tokens.closer_of(at) + 1).filter(|&end| end <= tokens.selected.end),
            _ => None,
        };
        let ends = std::iter::successors(Some(at), |&at| {
            (at < tokens.selected.end).then(|| whole_end(at))?
        });
        let end = ends.last().unwrap_or(at);
        let is_space = tokens.list[at..end].iter().all(|own| own.node().is_some_and(is_blank));
        let neighbours = [at.checked_sub(1), Some(end)].map(|at| tokens.list.get(at?));
        if end > at
            && parents.last() == Some(&true)
            && !(is_space && neighbours.into_iter().any(is_tag_of_block))
        {
            runs.push(at..end);
        } else if end == at {
            match tokens.list[at].depth_change() {
                1 => parents.push(tokens.list[at].node().is_some_and(takes_marks)),
                -1 => drop(parents.pop()),
                _ => {}
            }
        }
        at = end.max(at + 1);
    }
    if runs.is_empty() && !takes_marks(carets[0].parent().node()) {
        return Err(RangeError::at(
            carets[0].offset,
            "the element there can hold no inline markup",
        ));
    }
    tokens.wrap(&runs, wrapper);
    Ok(tokens)
}

/// Wraps the children of the nearest container that can hold blocks.
fn wrap_blocks<'a>(carets: [&Caret<'a>; 2], wrapper: &Node) -> Tokens<'a> {
    let holds_blocks = |own: ParsedNode<'_>| {
        use Tag::*;
        let is_strict =
            matches!(own.node().html_tag(), Ul | Ol | Dl | Table | Thead | Tbody | Tfoot | Tr);
        !is_inline(own.node()) && !is_text_block(own.node()) && !is_strict
    };
    let common = Tokens::around(carets, usize::MAX).ancestors;
    let depth = common.iter().rposition(|&(own, _)| holds_blocks(own)).unwrap_or(0);
    let mut tokens = Tokens::around(carets, depth);
    let Range { start, end } = tokens.selected;
    let start = if tokens.open_before(start).is_empty() { start } else { 0 };
    let end = if tokens.open_before(end).is_empty() { end } else { tokens.list.len() };
    tokens.wrap(&Vec::from_iter((start < end).then_some(start..end)), wrapper);
    tokens
}

impl Tokens<'_> {
    /// Puts the tags of `wrapper` around each of the `runs` of tokens, which are in order.
    fn wrap(&mut self, runs: &[Range<usize>], wrapper: &Node) {
        let (old, mut done) = (std::mem::take(&mut self.list), 0);
        for (count, run) in runs.iter().enumerate() {
            // An `id` must stay unique.
            let own = if count == 0 { wrapper.clone() } else { wrapper.without_attribute("id") };
            let (start, end) = (old[run.start].source.start, old[run.end - 1].source.end);
            self.list.extend_from_slice(&old[done..run.start]);
            self.list.push(Token::new(Kind::Open(own.clone(), None), start, self.start_tag(&own)));
            self.list.extend_from_slice(&old[run.clone()]);
            self.list.push(Token::new(Kind::Close(own.clone()), end, self.end_tag(&own, None)));
            done = run.end;
        }
        self.list.extend_from_slice(&old[done..]);
        self.selected.end = self.list.len().min(self.selected.end + 2 * runs.len());
    }
}
