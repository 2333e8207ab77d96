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
pub(super) fn silenced<'a>(page: &'a Html, rule: &str) -> Vec<&'a Node> {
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

/// What has become, in `page`, of the nodes that were [`silenced`] in the `earlier` version. A rule may
/// have put something between them and their comments since.
pub(super) fn still_silenced<'a>(page: &'a Html, earlier: &Html, rule: &str) -> Vec<&'a Node> {
    let (mut pending, mut nodes) = (silenced(earlier, rule), Vec::new());
    while let Some(node) = pending.pop() {
        match page.follow(earlier, node) {
            _ if Node::ptr_eq(node, earlier.document()) => return vec![page.document()],
            Some(heir) => nodes.push(heir.node()),
            None => pending.extend(node.children()),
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
fn names(list: &str, rule: &str) -> bool {
    let is_longer_word =
        list.trim_start_matches('-').starts_with(char::is_alphanumeric) && !list.starts_with("--");
    // A selector that serves as a name may hold signs that would otherwise end the list.
    let is_spelled = |rule: &str| {
        let names = list.split(": ").next().unwrap_or_default();
        names.match_indices(rule).any(|(at, _)| {
            let (before, after) = (names[..at].trim_end(), &names[at + rule.len()..]);
            (before.is_empty() || before.ends_with(','))
                && after.chars().next().is_none_or(|c| c.is_whitespace() || c == ',')
        })
    };
    if list.starts_with(char::is_whitespace) && is_spelled(rule) {
        return true;
    }
    let list = list.split(['#', '}', '{', '%', '?', '*', '~', '>', ':']).next().unwrap_or_default();
    let list = list.split("--").next().unwrap_or_default().trim().trim_end_matches([' ', '-']);
    let is_named = |rule| {
        list.split(',')
            .any(|item| item.trim() == rule || item.split_whitespace().any(|word| word == rule))
    };
    !is_longer_word && (list.is_empty() || is_named(rule))
}
