//! Reads the comments that silence rules: `<!-- coppice-ignore img-alt -->` for the next element, and
//! `{# coppice-ignore-file #}` for the page. With no name after it, a comment silences every rule.

use crate::Html;
use crate::syntax::Tag;
use crate::tree::{Node, Walk};

const KEYWORD: &str = "coppice-ignore";

/// False if `page` is known to have no such comment, not even in a `noscript`.
pub(super) fn may_be_silenced(page: &Html) -> bool {
    let has_keyword = |node: &Node| {
        let text = node.as_comment().or(node.as_code()).or(node.as_text());
        text.is_some_and(|text| text.contains(KEYWORD))
    };
    page.may_have_comment_with(KEYWORD) && Walk::uncapped(page.document()).any(has_keyword)
}

/// The nodes in which the rule called `rule` is silent.
pub(super) fn silenced<'a>(page: &'a Html, rule: Option<&str>) -> Vec<&'a Node> {
    if !may_be_silenced(page) {
        return Vec::new();
    }
    let (mut nodes, mut is_pending) = (Vec::new(), false);
    // A comment does not reach past the end tag of the element that it is in.
    let (mut walk, mut ancestors, mut least_depth) =
        (Walk::uncapped(page.document()), Vec::<&Node>::new(), 0);
    while let Some(node) = walk.next() {
        ancestors.truncate(walk.depth());
        let parent = ancestors.last().copied();
        ancestors.push(node);
        is_pending &= walk.depth() >= least_depth;
        let may_be_implied = || {
            matches!(
                node.tag(),
                Tag::Html | Tag::Head | Tag::Body | Tag::Tbody | Tag::Tr | Tag::Colgroup
            )
        };
        if is_pending && node.is_element() && !(may_be_implied() && page.span(node).is_none()) {
            nodes.push(node);
            is_pending = false;
        }
        let Some(rest) = after_keyword(node) else { continue };
        least_depth =
            if parent.is_some_and(|it| page.end_tag_span(it).is_some()) { walk.depth() } else { 0 };
        match rest.strip_prefix("-file") {
            Some(list) if names(list, rule) => return vec![page.document()],
            Some(_) => {}
            None => is_pending |= names(rest, rule),
        }
    }
    nodes
}

/// What follows the keyword, if `node` is a comment that begins with it.
fn after_keyword(node: &Node) -> Option<&str> {
    let (before, rest) = node.as_comment().or(node.as_code())?.split_once(KEYWORD)?;
    // Each language's opener is punctuation, but for `<?php /*` and `{% comment %}`.
    let mut words = before.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    (words.all(|word| matches!(word, "php" | "comment")) && !before.contains(['"', '\'']))
        .then_some(rest)
}

/// Whether the `list` that follows the keyword has `rule` in it, or is empty. A reason may follow it,
/// after a colon or two hyphens.
fn names(list: &str, rule: Option<&str>) -> bool {
    let is_longer_word =
        list.trim_start_matches('-').starts_with(char::is_alphanumeric) && !list.starts_with("--");
    let list = list.strip_prefix(':').unwrap_or(list);
    let list = list.split(['#', '}', '{', '%', '?', '*', '~', '>', ':']).next().unwrap_or_default();
    let list = list.split("--").next().unwrap_or_default().trim().trim_end_matches([' ', '-']);
    let is_named = |rule| {
        list.split(',')
            .any(|item| item.trim() == rule || item.split_whitespace().any(|word| word == rule))
    };
    !is_longer_word && (list.is_empty() || rule.is_some_and(is_named))
}
