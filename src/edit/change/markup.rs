//! Parsing markup as the content of the node that it is inserted into.

use super::error::{EditError, Refusal};
use super::template::split_code;
use crate::Html;
use crate::diff::lost_in;
use crate::parse::lenient::read_in;
use crate::parse::standard::{ParseOptions, read};
use crate::provenance::ParsedSource;
use crate::provenance::{FragmentContext, ScriptingMode};
use crate::render::MarkupRules;
use crate::syntax::{Namespace, decode_entities, is_ncname};
use crate::tree::{Category, Node, Path, Space};

/// Markup that is ready to insert.
pub(in crate::edit) struct ParsedMarkup {
    pub(in crate::edit) document: Node,
    /// Write-back spells the nodes from this. Markup that is only text, as in a `script`, has none.
    pub(in crate::edit) source: Option<ParsedSource>,
}

impl From<ParsedSource> for ParsedMarkup {
    fn from(parsed: ParsedSource) -> ParsedMarkup {
        ParsedMarkup { document: parsed.root().clone(), source: Some(parsed) }
    }
}

/// [`parse_in`] for a range edit, whose errors are about the node at `path`.
pub(in crate::edit) fn parse_markup_in(
    markup: &str,
    parent: &Node,
    is_in_form: bool,
    page: &Html,
    path: Path,
) -> Result<ParsedMarkup, EditError> {
    parse_in(markup, parent, is_in_form, page).map_err(|refusal| refusal.at(path))
}

/// [`parse_in`], but it refuses markup of which the parser would drop a tag, such as a `td` outside
/// a table.
pub(super) fn parse_whole_in(
    markup: &str,
    parent: &Node,
    is_in_form: bool,
    page: &Html,
) -> Result<ParsedMarkup, Refusal> {
    let parsed = parse_in(markup, parent, is_in_form, page)?;
    let has_errors = |source: &ParsedSource| {
        let errors = source.details().map(|details| details.errors.as_ref());
        errors.is_some_and(|errors| errors.is_none_or(|it| it.iter().next().is_some()))
    };
    if !parsed.source.as_ref().is_some_and(has_errors) {
        return Ok(parsed);
    }
    let again = parse_in(markup, parent, is_in_form, page)?.source.map(Html::from_parsed);
    for lost in again.and_then(|it| lost_in(&it, 0, false)).unwrap_or_default() {
        let reason = match lost.kind {
            "start-tag" => format!("a browser would drop the tag {} in this place", lost.text),
            "unfinished" => format!("the markup breaks off in {}", lost.text),
            _ => continue,
        };
        return Err(Refusal::Unwritable(reason));
    }
    Ok(parsed)
}

/// What `markup` means inside `parent`, a node of `page`.
pub(super) fn parse_in(
    markup: &str,
    parent: &Node,
    is_in_form: bool,
    page: &Html,
) -> Result<ParsedMarkup, Refusal> {
    let rules = MarkupRules::for_root(page.document());
    if !page.dialect().is_standard() {
        if !rules.holds_only_text(parent) {
            return Ok(read_in(markup.into(), rules.syntax(), false).into());
        }
        let is_raw = rules.is_raw(parent);
        let nodes = rules
            .syntax()
            .map_or_else(|| vec![markup.into()], |syntax| split_code(markup, syntax, is_raw));
        let decode = |node: Node| match node.as_text() {
            Some(text) if !is_raw => Node::text(decode_entities(text)),
            _ => node,
        };
        let document = Node::document(nodes.into_iter().map(decode));
        return Ok(ParsedMarkup { document, source: None });
    }

    let details = page.provenance().parsed().and_then(ParsedSource::details);
    let context = match (parent.category(), parent.space()) {
        (Category::TemplateContent, _) => FragmentContext::html("template"),
        (Category::Element, space) => {
            let namespace =
                parent.namespace().filter(|_| space != Space::Other).unwrap_or(Namespace::Html);
            // No rule of the parser mentions a name that a context cannot have.
            let context = FragmentContext::new(
                namespace,
                parent.name().filter(|name| is_ncname(name)).unwrap_or("x"),
            );
            parent
                .attribute("encoding")
                .into_iter()
                .fold(context, |context, value| context.attribute(("encoding", value)))
        }
        _ => details
            .and_then(|details| details.context.clone())
            .unwrap_or_else(|| FragmentContext::html("body")),
    };
    let context = context
        .document_mode(details.map(|details| details.document_mode).unwrap_or_default())
        .has_form_ancestor(is_in_form);
    let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::of(page.dialect()));
    Ok(read::text(markup, Some(&context), &options).map_err(Refusal::Markup)?.parsed.into())
}
