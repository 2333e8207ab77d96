//! [`AddLine`]: a line that a rule adds once to each page that earlier rules have changed, such as the
//! `{% load i18n %}` that their new tags need.

use super::Count;
use super::silence::silenced;
use crate::Html;
use crate::edit::EditError;
use crate::edit::pattern::Spelling;
use crate::provenance::Splice;
use crate::syntax::template::front_matter;
use crate::syntax::{common_ends, content_start};
use crate::tree::Node;

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "recipe"), allow(dead_code))]
pub(super) struct AddLine {
    pub(super) text: String,
    /// The rules of which one must have changed the page, each by how far back it is in the recipe.
    pub(super) causes: Vec<usize>,
}

impl AddLine {
    /// `counts` has what each earlier rule did, to make `page` of the `original`.
    pub(super) fn apply(
        &self,
        [original, page]: [&Html; 2],
        name: &str,
        counts: &[Count],
    ) -> Result<(Html, Count), EditError> {
        let has_changed =
            |&back: &usize| counts.len().checked_sub(back).is_some_and(|at| counts[at].changed > 0);
        let is_silenced =
            || silenced(page, name).first().is_some_and(|it| Node::ptr_eq(it, page.document()));
        if !self.causes.iter().any(has_changed) || is_silenced() {
            return Ok((page.clone(), Count::default()));
        }
        let fresh = page.refresh_spans()?;
        let spelling = Spelling::of(&fresh);
        let source = &*spelling.source;
        let tight = |text: &str| text.split_whitespace().collect::<String>().replace('"', "'");
        let is_off = |node: &&Node| {
            node.as_comment().is_some()
                || node.as_code().is_some_and(|it| {
                    ["{#", "{{--", "{{!", "<%#", "{% comment"]
                        .iter()
                        .any(|opener| it.starts_with(opener))
                })
        };
        let comments =
            fresh.walk().filter(is_off).filter_map(|it| it.as_comment().or(it.as_code()));
        let line = tight(&self.text);
        // A copy that is commented out does not count, unless the line is itself a comment.
        let in_comments: usize = comments
            .map(tight)
            .filter(|it| !line.contains(it))
            .map(|it| it.matches(&line).count())
            .sum();
        // A tag such as `{% load %}` serves only what comes after it.
        let first_change = || common_ends(&original.to_source_lossy(), source).0;
        let reach = if self.text.starts_with("{% load") { first_change() } else { source.len() };
        if tight(source).matches(&line).count() > in_comments
            && tight(&source[..reach]).contains(&line)
        {
            return Ok((page.clone(), Count { matched: 1, changed: 0 }));
        }

        let newline = if source.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) {
            "\r\n"
        } else {
            "\n"
        };
        let text = self.text.replace('\n', newline);
        let headers = fresh.document().children().iter().rev().filter(|node| must_be_first(node));
        let mut headers = headers.filter_map(|node| Some((node, spelling.node(node)?)));
        let header =
            headers.find(|(node, bytes)| node.as_doctype().is_none() || bytes.start <= reach);
        let splice = match header.map(|(_, bytes)| source[..bytes.end].trim_ascii_end().len()) {
            None => {
                let start = content_start(source, true);
                Splice::new(start..start, format!("{text}{newline}"))
            }
            Some(end) => Splice::new(end..end, format!("{newline}{text}")),
        };
        Ok((fresh.respelled(&[splice])?, Count { matched: 1, changed: 1 }))
    }
}

/// Whether `node` is something that no line may be put before.
fn must_be_first(node: &Node) -> bool {
    let is_header = |code: &str| {
        let word = code
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .split(|c: char| !c.is_alphabetic())
            .next();
        front_matter(code).is_some()
            || word.is_some_and(|word| {
                ["extends", "doctype", "xml"].iter().any(|it| it.eq_ignore_ascii_case(word))
            })
            || code.starts_with("<?php")
                && (code.contains("declare(") || code.contains("\nnamespace "))
    };
    node.as_doctype().is_some() || node.as_code().is_some_and(is_header)
}
