//! Runs a recipe on a partial page, such as an included header, without giving it a `<body>` tag.
//!
//! The standard parser implies `html`, `head` and `body` around a partial. An edit can leave white
//! space or a `script` first in that `body`, which only an explicit tag would keep there. Read as
//! a fragment, the same source needs none.

use crate::Html;
use crate::parse::standard::ParseOptions;
use crate::provenance::{FragmentContext, ScriptingMode};
use crate::syntax::begins_as_page;
use crate::tree::Node;

/// The source of `page` as a fragment, if it is a partial and `edited` would not be written as one.
pub(super) fn as_fragment(page: &Html, edited: &Html) -> Option<Html> {
    let source = page.parsed_source().filter(|source| !begins_as_page(source))?;
    let mut top = page.document().children().iter().filter(|node| node.as_comment().is_none());
    let root = top.next().filter(|node| page.dialect().is_standard() && node.has_name("html"))?;
    let is_implied = |node: &Node| !node.is_element() || page.start_tag_span(node).is_none();
    if Node::ptr_eq(page.document(), edited.document())
        || page.is_cleaned()
        || !is_implied(root)
        || !root.children().iter().all(is_implied)
    {
        return None;
    }
    // Earlier edits of `page` would be lost.
    if outer_tags(&edited.to_source_lossy()) <= outer_tags(&source)
        || page.to_source_lossy() != source
    {
        return None;
    }
    let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::of(page.dialect()));
    let fragment =
        Html::parse_standard_in(&source, Some(&FragmentContext::html("body")), options).ok()?;
    Some(page.succeed(fragment.provenance().clone(), fragment.document().clone()))
}

/// How many tags of `html`, `head` and `body` there are in `source`, as the writer spells them.
fn outer_tags(source: &str) -> usize {
    ["<html>", "<head>", "</head>", "<body>", "</body>"]
        .iter()
        .map(|tag| source.matches(tag).count())
        .sum()
}
