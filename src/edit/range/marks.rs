//! Putting an element such as `strong` around a range, and taking one off it.

use std::ops::Range;

use super::caret::Caret;
use super::tokens::{RangeToken, RangeTokens};
use super::wrap_blocks::wrap_blocks;
use super::{RangeError, Wrapper, is_blank, is_block, is_frame, is_inline, is_unseen};
use crate::edit::start_tag::unique_attributes;
use crate::parse::standard::is_formatting;
use crate::render::MarkupRules;
use crate::syntax::Tag;
use crate::tree::{Node, Path, Space, Walk};
use crate::{Edit, Html, Place};

impl Html {
    /// Puts an element around what lies in `range` of this version's [source](Html::to_source).
    ///
    /// An inline element such as `strong` or `a` goes around each stretch of inline content in the
    /// range, so that it crosses no other element. It replaces any of its own kind there, but one that
    /// has other attributes, such as an `id`, stays and takes the wrapper's. A block such as
    /// `blockquote` goes around the whole blocks that the range touches. For a list they become its
    /// items, and for a heading or a `p` they are renamed.
    ///
    /// As in all range edits, an end of the range that is inside a tag or a reference moves inwards,
    /// every other byte is kept, and the result has the spans of its own source and a
    /// [selection](Html::selection).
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
        let Wrapper(wrapper) = wrapper.into();
        self.wrap_kind(range, &wrapper, |node| {
            node.same_name(&wrapper) || node.name() == wrapper.name()
        })
    }

    /// [`Html::wrap_range`], in place of the elements that are of the wrapper's kind.
    fn wrap_kind(
        &self,
        range: Range<usize>,
        wrapper: &Node,
        is_kind: impl Fn(&Node) -> bool,
    ) -> Result<Html, RangeError> {
        let page = self.refresh_spans()?;
        let rules = MarkupRules::for_root(page.document());
        if !wrapper.is_element() || rules.is_void(wrapper) || rules.holds_only_text(wrapper) {
            return Err(RangeError::at(
                range.start,
                "the wrapper is not an element that can hold markup",
            ));
        }
        let [start, end] = Caret::around(page.range_source(), &range)?;
        if start.offset >= end.offset {
            return Ok(page.selecting(range));
        }
        // Whatever would make an ordinary edit refuse this element here also stops this one.
        let inner = start.depth_of(|own| !rules.holds_only_text(own.node()));
        let parent: Path = start.ancestors[..inner].iter().map(|&(_, index)| index).collect();
        page.edit(&parent, Edit::insert(Place::Start, wrapper))?;

        if is_block(wrapper) {
            return wrap_blocks(&page, [&start, &end], wrapper);
        } else if !is_formatting(wrapper) {
            return wrap_inline([&start, &end], wrapper, |_| false)?.commit(&page);
        }
        let with_wrappers = |node: &Node| {
            wrapper.attributes().fold(node.clone(), |node, it| {
                node.with_attribute(it.name(), it.value().unwrap_or_default())
            })
        };
        let is_as_wanted = |node: &Node| is_kind(node) && with_wrappers(node).shallow_eq(node);
        if RangeTokens::around([&start, &end], usize::MAX)
            .ancestors
            .iter()
            .any(|(own, _)| is_as_wanted(own.node()))
        {
            return Ok(page.selecting(range));
        }
        let is_plain = |node: &Node| node.attributes().all(|it| wrapper.has_attribute(it.name()));
        let is_changed = |node: &Node| is_kind(node) && (is_plain(node) || !is_as_wanted(node));
        let page = page.remark(range.clone(), is_changed, |node| {
            (!is_plain(node)).then(|| with_wrappers(node))
        })?;
        let [start, end] = Caret::around(page.range_source(), &page.selection().unwrap_or(range))?;
        wrap_inline([&start, &end], wrapper, is_kind)?.commit(&page)
    }

    /// Whether all the text in `range` is in an element called `name`, or for a caret, whether that is.
    /// `b` and `strong` count as one, and so do `i` and `em`, and `s` and `strike`.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<b>one</b> <strong>two</strong> three");
    /// assert!(page.has_mark(3..22, "b")? && !page.has_mark(3..35, "b")?);
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the range is not in the source.
    pub fn has_mark(&self, range: Range<usize>, name: &str) -> Result<bool, RangeError> {
        let page = self.refresh_spans()?;
        let [start, end] = Caret::around(page.range_source(), &range)?;
        let end = if start.offset < end.offset { &end } else { &start };
        let is_mark = |node: &Node| {
            is_of_family(node, name) && (!node.has_name("a") || node.has_attribute("href"))
        };
        let mut tokens = RangeTokens::around([&start, end], usize::MAX);
        let rules = tokens.rules;
        tokens.open_selected(|node| {
            !is_mark(node) && !is_unseen(node) && !rules.holds_only_text(node)
        });
        let mut open =
            tokens.ancestors.iter().filter(|(own, _)| is_mark(own.node())).count() as isize;
        // Whether there is marked text, and plain text; and then the same for white space.
        let mut found = [[false; 2]; 2];
        for (at, token) in tokens.list[..tokens.selected.end].iter().enumerate() {
            let Some(node) = token.node() else { continue };
            open += token.depth_change() * isize::from(is_mark(node));
            if at >= tokens.selected.start
                && token.depth_change() == 0
                && (node.is_text() || (is_mark(node) && !is_unseen(node)))
            {
                found[usize::from(token.is_blank())][usize::from(open == 0 && !is_mark(node))] =
                    true;
            }
        }
        Ok(found
            .into_iter()
            .find(|kinds| *kinds != [false; 2])
            .map_or(open > 0, |[_, is_plain]| !is_plain))
    }

    /// Takes a mark off `range` if it [has that mark](Html::has_mark), and otherwise puts it on, as a
    /// toolbar's button does. An `id` of a mark that goes stays on a `span`.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<B>one</B> <strong>two</strong>");
    /// let plain = page.toggle_mark(3..22, "strong")?;
    /// assert_eq!((plain.to_source().unwrap(), plain.selection()), ("one two".into(), Some(0..7)));
    /// assert_eq!(plain.toggle_mark(0..7, "strong")?.to_source().unwrap(), "<strong>one two</strong>");
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Html::wrap_range`], and if the mark is a block.
    pub fn toggle_mark(
        &self,
        range: Range<usize>,
        mark: impl Into<Wrapper>,
    ) -> Result<Html, RangeError> {
        let Wrapper(mark) = mark.into();
        let name = mark.name().unwrap_or_default();
        let is_kind = |node: &Node| is_of_family(node, name);
        if is_block(&mark) {
            return Err(RangeError::at(range.start, "a block is not a mark; wrap the range in it"));
        } else if !self.has_mark(range.clone(), name)? {
            return self.wrap_kind(range, &mark, is_kind);
        }
        self.refresh_spans()?.remark(range, is_kind, |node| {
            let mut unique = unique_attributes(node.name()?).iter();
            Some(
                Node::element("span")
                    .with_attribute("id", unique.find_map(|it| node.attribute(it))?),
            )
        })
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
        self.refresh_spans()?.remark(range, |node| node.has_name(name), |_| None)
    }

    /// Cuts the elements that are `chosen` at the ends of `range`, and puts their `replacement`, or
    /// nothing, in place of the parts inside it. This version must have been refreshed.
    fn remark(
        &self,
        range: Range<usize>,
        chosen: impl Fn(&Node) -> bool,
        replacement: impl Fn(&Node) -> Option<Node>,
    ) -> Result<Html, RangeError> {
        let rules = MarkupRules::for_root(self.document());
        let is_mark = |node: &Node| {
            let is_anchor = node.children().is_empty() && is_unseen(node);
            chosen(node)
                && !is_anchor
                && !is_frame(node)
                && !rules.holds_only_text(node)
                && !rules.is_void(node)
        };
        let [start, end] = Caret::around(self.range_source(), &range)?;
        if start.offset >= end.offset {
            return Ok(self.clone().selecting(range));
        }
        let above_marks = |caret: &Caret<'_>| {
            caret
                .ancestors
                .iter()
                .position(|(own, _)| is_mark(own.node()))
                .map_or(usize::MAX, |at| at - 1)
        };
        let mut tokens =
            RangeTokens::around([&start, &end], above_marks(&start).min(above_marks(&end)));
        tokens.select_whole(|_| true);
        tokens.open_selected(|node| Walk::uncapped(node).any(is_mark));
        if tokens.selected.is_empty() {
            return Ok(self.clone().selecting(range));
        }

        // At each end, all from the outermost mark inwards is closed and opened again. Each mark is
        // then either wholly inside the selection or wholly outside it.
        let is_marked =
            |token: &RangeToken<'_>| token.depth_change() > 0 && token.node().is_some_and(is_mark);
        let (selected, offsets) = (tokens.selected.clone(), tokens.offsets.clone());
        let [at_start, at_end] = [selected.start, selected.end].map(|at| {
            Vec::from_iter(tokens.open_before(at).into_iter().skip_while(|own| !is_marked(own)))
        });
        for (at, open, offset) in
            [(selected.end, &at_end, offsets.end), (selected.start, &at_start, offsets.start)]
        {
            let cut = [tokens.closers(open, offset), tokens.openers(open, offset)].concat();
            tokens.list.splice(at..at, cut);
        }
        tokens.selected =
            selected.start + at_start.len()..selected.end + 2 * at_start.len() + at_end.len();
        let mut open = Vec::new();
        for at in tokens.selected.clone() {
            match tokens.list[at].depth_change() {
                0 => {}
                1 => open.push(at),
                _ => {
                    let Some(first) = open.pop().filter(|&it| is_marked(&tokens.list[it])) else {
                        continue;
                    };
                    match tokens.list[first].node().and_then(&replacement) {
                        Some(element) => tokens.retag(first, element),
                        None => {
                            [first, at].into_iter().for_each(|at| tokens.list[at].is_removed = true)
                        }
                    }
                }
            }
        }
        tokens.commit(self)
    }
}

/// The one name for all the elements that look like the one called `name`.
pub(crate) fn mark_family(name: &str) -> &str {
    match name {
        "strong" => "b",
        "em" => "i",
        "strike" => "s",
        _ => name,
    }
}

fn is_of_family(node: &Node, name: &str) -> bool {
    node.name().map(mark_family) == Some(mark_family(&name.to_ascii_lowercase()))
}

/// Wraps each run of whole inline nodes and text in the selection, but not what `is_spared`.
fn wrap_inline<'a>(
    carets: [&Caret<'a>; 2],
    wrapper: &Node,
    is_spared: impl Fn(&Node) -> bool,
) -> Result<RangeTokens<'a>, RangeError> {
    let mut tokens = RangeTokens::around(carets, usize::MAX);
    if tokens.ancestors.iter().any(|(own, _)| is_spared(own.node())) {
        return Ok(tokens);
    }
    let ends_run = |node: &Node| Walk::uncapped(node).any(|own| is_block(own) || is_spared(own));
    tokens.select_whole(is_inline);
    tokens.open_selected(ends_run);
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
        !is_strict
            && !is_spared(parent)
            && parent.space() == Space::Html
            && !rules.holds_only_text(parent)
    };
    let is_tag_of_block =
        |token: Option<&RangeToken<'_>>| token.and_then(RangeToken::node).is_some_and(is_block);

    let is_hidden =
        |token: &RangeToken<'_>| token.node().is_some_and(|own| is_blank(own) || is_unseen(own));

    let (mut runs, mut at) = (Vec::new(), tokens.selected.start);
    let outermost = tokens.ancestors[tokens.ancestors.len() - 1].0.node();
    let mut parents: Vec<bool> = vec![takes_marks(outermost)];
    parents.extend(tokens.open_before(at).iter().map(|own| own.node().is_some_and(takes_marks)));
    while at < tokens.selected.end {
        // Elements that were opened up only to find a caret may be selected whole.
        let whole_end = |at: usize| match tokens.list[at].depth_change() {
            _ if tokens.list[at].node().is_some_and(ends_run) => None,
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
            && (is_space || !tokens.list[at..end].iter().all(is_hidden))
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
    let parent = carets[0].parent().node();
    if runs.is_empty() && !takes_marks(parent) && !is_spared(parent) {
        return Err(RangeError::at(
            carets[0].offset,
            "the element there can hold no inline markup",
        ));
    }
    tokens.wrap(&runs, wrapper);
    Ok(tokens)
}
