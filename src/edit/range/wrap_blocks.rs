//! Wrapping a range in a block. A `blockquote` can go around anything, but a list needs items, and a
//! heading takes the place of a paragraph.

use std::ops::Range;

use super::caret::Caret;
use super::tokens::{RangeToken, RangeTokens};
use super::{
    RangeError, has_block, holds_lines, is_inline, is_item, is_list, is_shown_inline,
    is_table_part, is_text_block,
};
use crate::Html;
use crate::tree::Node;

pub(super) fn wrap_blocks(
    page: &Html,
    carets: [&Caret<'_>; 2],
    wrapper: &Node,
) -> Result<Html, RangeError> {
    let refuse = |reason| Err(RangeError::at(carets[0].offset, reason));
    if is_item(wrapper) || is_table_part(wrapper) || (!holds_lines(wrapper) && !is_list(wrapper)) {
        return refuse("that element cannot hold paragraphs there; for a list, wrap in ul or ol");
    }
    let mut tokens = whole_lines(carets);
    let is_paragraph =
        |node: &Node| is_text_block(node) && !is_item(node) && !node.has_name("summary");
    if is_list(wrapper) || is_text_block(wrapper) {
        // A `pre` under another name would lose its lines, and another block would gain some.
        let keeps_lines = |node: &Node| node.has_name("pre") == wrapper.has_name("pre");
        let is_renamed = |node: &Node| match is_list(wrapper) {
            true => node.has_name("p"),
            false => is_paragraph(node) && keeps_lines(node),
        };
        tokens.open_selected(|node| is_renamed(node) && !node.children().iter().any(has_block));
        let each = if is_list(wrapper) { Node::element("li") } else { wrapper.clone() };
        let (mut runs, mut is_first) = (Vec::new(), true);
        for part in parts(&tokens) {
            let Some(node) = tokens.list[part.start].node().cloned() else { continue };
            if tokens.list[part.start].depth_change() > 0 {
                let renamed = node.with_name(each.name().unwrap_or_default());
                let attributes = each.attributes().filter(|it| it.name() != "id" || is_first);
                let renamed = attributes.fold(renamed, |node, it| {
                    node.with_attribute(it.name(), it.value().unwrap_or_default())
                });
                tokens.retag(part.start, renamed);
                is_first = false;
            } else if has_block(&node) && !is_list(wrapper) {
                return refuse(
                    "the range holds a block that cannot become a heading or a paragraph",
                );
            } else {
                runs.push(part);
            }
        }
        tokens.wrap(&runs, &if is_first { each } else { each.without_attribute("id") });
    }
    if !is_text_block(wrapper) && !tokens.list.is_empty() {
        tokens.wrap(std::slice::from_ref(&(0..tokens.list.len())), wrapper);
    }
    let edited = tokens.commit(page)?;
    let selection = edited.follow_range(page, carets[0].offset..carets[1].offset);
    Ok(selection.into_iter().fold(edited, Html::selecting))
}

/// The children that the carets touch in the nearest container that can hold blocks, with the rest
/// of any line of text that those are part of. All of them are selected.
fn whole_lines<'a>(carets: [&Caret<'a>; 2]) -> RangeTokens<'a> {
    let holds_blocks = |node: &Node| !is_inline(node) && !is_text_block(node) && holds_lines(node);
    let common = RangeTokens::around(carets, usize::MAX).ancestors;
    let depth = common.iter().rposition(|(own, _)| holds_blocks(own.node())).unwrap_or(0);
    let (children, Range { mut start, mut end }) =
        (common[depth].0.node().children(), RangeTokens::around(carets, depth).replaced);
    let is_in_line = |at: usize| children.get(at).is_some_and(|node| !has_block(node));
    if start < end && is_in_line(start) {
        start -= (0..start).rev().take_while(|&at| is_in_line(at)).count();
    }
    if start < end && is_in_line(end - 1) {
        end += (end..children.len()).take_while(|&at| is_in_line(at)).count();
    }
    let shows = |&at: &usize| has_block(&children[at]) || is_shown_inline(&children[at]);
    let first = (start..end).find(shows).unwrap_or(end);
    let ends = [first, (first..end).rfind(shows).map_or(first, |last| last + 1)];
    RangeTokens::around(ends.map(|index| carets[0].beside(depth, index)).each_ref(), depth)
}

/// Each block and each line of bare text among the tokens, which are single children or opened ones.
fn parts(tokens: &RangeTokens<'_>) -> Vec<Range<usize>> {
    let is_block = |token: &RangeToken<'_>| token.node().is_some_and(has_block);
    let (mut parts, mut at) = (Vec::new(), 0);
    while at < tokens.list.len() {
        let rest = &tokens.list[at..];
        let len = rest.iter().take_while(|token| !is_block(token)).count();
        let end = if len == 0 { tokens.closer_of(at) + 1 } else { at + len };
        if len == 0 || rest[..len].iter().any(|token| token.node().is_some_and(is_shown_inline)) {
            parts.push(at..end);
        }
        at = end;
    }
    parts
}
