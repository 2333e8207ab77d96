//! Runs a recipe on a partial page, such as an included header, without giving it a `<body>` tag.
//!
//! The standard parser implies `html`, `head` and `body` around a partial. An edit can leave white
//! space or a `script` first in that `body`, which only an explicit tag would keep there. Read as
//! a fragment, the same source needs none.

use super::{Applied, ApplyError, Recipe};
use crate::Html;
use crate::html::parse::parse_fragment;
use crate::parse::standard::ParseOptions;
use crate::provenance::{FragmentContext, ScriptingMode};
use crate::tree::Node;

impl Recipe {
    /// [`Recipe::apply`], for a page that is to be written back to its file.
    ///
    /// If the source has no `html`, `head` or `body` tag, and the result could be written only by
    /// adding one, the rules run on the source as a fragment instead, provided that they change as
    /// many elements there. The result then has none of those three elements.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Recipe, recipe::Rule};
    ///
    /// let recipe = Recipe::new([Rule::new("hr".parse()?, Edit::remove())]);
    /// let partial = Html::parse_standard("<hr><script></script>")?;
    /// assert_eq!(recipe.apply(&partial)?.html().to_source(), "<body><script></script>");
    /// assert_eq!(recipe.apply_for_source(&partial)?.html().to_source(), "<script></script>");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Recipe::apply`].
    pub fn apply_for_source(&self, page: &Html) -> Result<Applied, ApplyError> {
        let applied = self.apply(page)?;
        let changes =
            |applied: &Applied| applied.counts.iter().map(|it| it.changed).collect::<Vec<_>>();
        let on_fragment = as_fragment(page, &applied.html).and_then(|it| self.apply(&it).ok());
        Ok(match on_fragment {
            // The counts stay those of the page that was given.
            Some(other) if changes(&other) == changes(&applied) => {
                Applied { html: other.html, ..applied }
            }
            _ => applied,
        })
    }
}

/// The source of `page` as a fragment, if it is a partial and `edited` would not be written as one.
fn as_fragment(page: &Html, edited: &Html) -> Option<Html> {
    let mut top = page.document().children().iter().filter(|node| node.as_comment().is_none());
    let root = top.next().filter(|node| page.dialect().is_standard() && node.has_name("html"))?;
    let is_implied = |node: &Node| !node.is_element() || page.start_tag_span(node).is_none();
    if Node::ptr_eq(page.document(), edited.document())
        || !is_implied(root)
        || !root.children().iter().all(is_implied)
    {
        return None;
    }
    let source = page.parsed_source()?;
    // Earlier edits of `page` would be lost.
    if outer_tags(&edited.to_source()) <= outer_tags(&source) || page.to_source() != source {
        return None;
    }
    let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::of(page.dialect()));
    Some(parse_fragment(source, &FragmentContext::html("body"), &options).ok()?.into_html())
}

/// How many tags of `html`, `head` and `body` there are in `source`, as the writer spells them.
fn outer_tags(source: &str) -> usize {
    ["<html>", "<head>", "</head>", "<body>", "</body>"]
        .iter()
        .map(|tag| source.matches(tag).count())
        .sum()
}
