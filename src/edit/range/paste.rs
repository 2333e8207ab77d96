//! Pasting: markup from a clipboard is first reshaped for the place that it goes to, and then that
//! place is split as far as the markup needs.

use std::borrow::Cow;
use std::ops::Range;

use super::caret::Caret;
use super::tokens::{RangeToken, RangeTokenKind, RangeTokens};
use super::{RangeError, has_block, is_blank, is_inline, is_item, is_list, is_text_block};
use crate::Html;
use crate::edit::change::parse_markup_in;
use crate::render::MarkupRules;
use crate::syntax::{Tag, with_replacements};
use crate::tree::{Node, Space, Walk};

/// The comments that Windows puts around the part of a clipboard's page that was copied.
const FRAGMENT_MARKS: [&str; 2] = ["StartFragment", "EndFragment"];

impl Html {
    /// Puts `markup` in place of `range`, so that it fits.
    ///
    /// - The page that a clipboard puts around it is left out: `html`, `head`, `body` and `meta`.
    /// - Inline markup, or the content of a single `p`, joins the text, in the marks that the range
    ///   begins in.
    /// - For a block, the inline elements and the paragraph or heading around the caret are split.
    ///   No empty half is left.
    /// - Rows, items and lists join the table or the list that the caret is in. Elsewhere rows get a
    ///   table, and items a list.
    ///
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
        let [start, _] = Caret::around(before.range_source(), &range)?;
        let parent = start.parent().node();
        let is_html = !MarkupRules::for_root(before.document()).holds_only_text(parent)
            && (!parent.is_element() || parent.space() == Space::Html);
        let markup = if is_html { without_page(markup) } else { markup.into() };
        let clip = Html::parse(if is_html { &markup } else { "" });
        let clip = Clip { markup: &markup, page: &clip };

        let is_inline =
            clip.only(|it| it.has_name("p")).is_some() || !has_block(clip.page.document());
        let page = before.clone().delete(range.clone(), is_inline && !markup.is_empty())?;
        let mut caret = Caret::at(page.range_source(), page.selection().unwrap_or(range).start)?;
        let markup = clip.fitted(&mut caret);
        let is_in_form = caret.ancestors.iter().any(|(own, _)| own.node().html_tag() == Tag::Form);
        let above = &caret.ancestors[..caret.ancestors.len() - 1];
        let path = above.iter().map(|&(_, index)| index).collect();
        let pasted = parse_markup_in(&markup, caret.parent().node(), is_in_form, &page, path)?;
        if pasted.document.children().is_empty() {
            return Ok(page);
        }
        let mut tokens =
            RangeTokens::around([&caret, &caret], depth_that_fits(&caret, &pasted.document));
        if tokens.list.iter().all(|token| token.depth_change() != 0) {
            // The caret is in an empty paragraph, whose place the markup takes.
            tokens.list.iter_mut().for_each(|token| token.is_removed = true);
        }
        tokens.step_out(|_| true);
        let token = RangeToken::new(
            RangeTokenKind::Pasted(pasted.document),
            tokens.offsets.start,
            markup.into(),
        );
        let after = tokens.split(Some(token));
        tokens.commit_with(&page, pasted.source, after..after)
    }
}

/// Markup to paste, with the tree of just what is written in it.
struct Clip<'a> {
    markup: &'a str,
    page: &'a Html,
}

impl<'a> Clip<'a> {
    fn nodes(&self) -> impl Iterator<Item = &'a Node> {
        self.page
            .document()
            .children()
            .iter()
            .filter(|it| !is_blank(it) && it.as_comment().is_none())
    }

    /// The source of the content of its one element, if that passes `test`.
    fn only(&self, test: impl Fn(&Node) -> bool) -> Option<&'a str> {
        let only = self.nodes().next().filter(|it| test(it) && self.nodes().nth(1).is_none())?;
        Some(&self.markup[content_of(self.page, only)?])
    }

    /// The markup as it must be at `caret`. For rows, that is moved to the end of its own row.
    fn fitted(&self, caret: &mut Caret<'_>) -> Cow<'a, str> {
        use Tag::*;
        let wrapped = |name: &str, inner: &str| format!("<{name}>{inner}</{name}>");
        let list =
            item_around(caret).map(|depth| caret.ancestors[depth - 1].0).unwrap_or(caret.parent());
        let first = self.nodes().next().map_or(Other, Node::html_tag);
        match first {
            P if caret.is_in_line() => self.only(|_| true).unwrap_or(self.markup).into(),
            Ul | Ol if is_list(list.node()) => {
                self.only(|_| true).map_or(self.markup, str::trim_ascii).into()
            }
            Li if !is_list(list.node()) => wrapped("ul", self.markup).into(),
            Dt | Dd if !list.node().has_name("dl") => wrapped("dl", self.markup).into(),
            Td | Th if caret.parent().node().html_tag() == Tr => self.markup.into(),
            Tr | Td | Th => {
                let rows =
                    if first == Tr { self.markup.into() } else { wrapped("tr", self.markup) };
                let depth = caret
                    .depth_of(|own| matches!(own.node().html_tag(), Table | Thead | Tbody | Tfoot));
                if depth == 0 {
                    return wrapped("table", &rows).into();
                } else if depth + 1 < caret.ancestors.len() {
                    *caret = caret.beside(depth, caret.ancestors[depth].1 + 1);
                }
                rows.into()
            }
            Thead | Tbody | Tfoot | Caption | Colgroup | Col
                if caret.parent().node().html_tag() != Table =>
            {
                wrapped("table", self.markup).into()
            }
            _ => self.markup.into(),
        }
    }
}

fn content_of(page: &Html, element: &Node) -> Option<Range<usize>> {
    let end =
        page.end_tag_span(element).map_or(page.span(element)?.bytes().end, |it| it.bytes().start);
    Some(page.start_tag_span(element)?.bytes().end..end)
}

/// `markup` without the page around it, if it has one.
fn without_page(markup: &str) -> Cow<'_, str> {
    let page = Html::parse(markup);
    let (mut content, mut holder) = (0..markup.len(), page.document());
    for name in ["html", "body"] {
        if let Some(inner) = holder.children().iter().find(|node| node.has_name(name)) {
            (content, holder) = (content_of(&page, inner).unwrap_or(content), inner);
        }
    }
    let is_lead = |node: &&Node| {
        is_blank(node)
            || node.as_doctype().is_some()
            || node.has_name("head")
            || node.has_name("meta")
    };
    let lead = holder.children().iter().take_while(is_lead).filter(|node| !is_blank(node)).last();
    content.start =
        lead.and_then(|node| page.span(node)).map_or(content.start, |it| it.bytes().end);
    let is_mark = |node: &&Node| {
        node.as_comment().is_some_and(|it| FRAGMENT_MARKS.contains(&it.trim_ascii()))
    };
    let marks =
        Vec::from_iter(Walk::uncapped(holder).filter(is_mark).filter_map(|it| page.span(it)));
    if content.len() == markup.len() && marks.is_empty() {
        return markup.into();
    }
    let inner = markup[content.clone()].trim_ascii();
    let start = content.end - markup[content].trim_ascii_start().len();
    let marks = marks
        .iter()
        .filter_map(|it| Some((it.bytes().start.checked_sub(start)?..it.bytes().end - start, "")));
    with_replacements(inner, marks.filter(|(range, _)| range.end <= inner.len())).into()
}

/// The depth of the list item whose own text the caret is in.
fn item_around(caret: &Caret<'_>) -> Option<usize> {
    let depth = caret.depth_of(|own| {
        is_item(own.node()) || !(is_inline(own.node()) || is_text_block(own.node()))
    });
    is_item(caret.ancestors[depth].0.node()).then_some(depth)
}

/// The depth of the innermost ancestor of `caret` that can hold the children of `pasted`.
fn depth_that_fits(caret: &Caret<'_>, pasted: &Node) -> usize {
    let (has_blocks, has_link) =
        (has_block(pasted), Walk::uncapped(pasted).any(|own| own.html_tag() == Tag::A));
    let is_split =
        |node: &Node| is_inline(node) || (is_text_block(node) && !node.has_name("summary"));
    let depth = match item_around(caret).filter(|_| pasted.children().iter().any(is_item)) {
        Some(item) => item - 1,
        None => caret.depth_of(|own| !has_blocks || !is_split(own.node())),
    };
    // Links do not nest.
    let link =
        caret.ancestors.iter().position(|(own, _)| has_link && own.node().html_tag() == Tag::A);
    link.map_or(depth, |link| depth.min(link - 1))
}
