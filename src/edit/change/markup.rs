//! Parsing markup as the content of the node that it is inserted into.

use super::error::Refusal;
use super::template::split_code;
use crate::Html;
use crate::data_model::{FragmentContext, ScriptingMode};
use crate::lenient_parser::parse_document;
use crate::limits::Budgets;
use crate::render::MarkupRules;
use crate::standard_parser::notes::Notes;
use crate::standard_parser::{ParseOptions, read};
use crate::syntax::{Namespace, decode_entities, is_ncname};
use crate::tree::{Category, Node, Space};

/// A document of what `markup` means inside `parent`, a node of `page`.
pub(super) fn parse_in(
    markup: &str,
    parent: &Node,
    is_in_form: bool,
    page: &Html,
) -> Result<Node, Refusal> {
    let rules = MarkupRules::for_root(page.document());
    if let Some(syntax) = rules.syntax() {
        if !rules.holds_only_text(parent) {
            return Ok(Html::parse_with(markup, syntax).document().clone());
        }
        let is_raw = rules.is_raw(parent);
        let decode = |node: Node| match node.as_text() {
            Some(text) if !is_raw => Node::text(decode_entities(text)),
            _ => node,
        };
        return Ok(Node::document(split_code(markup, syntax, is_raw).into_iter().map(decode)));
    } else if !page.dialect().is_standard() {
        return Ok(match rules.holds_only_text(parent) {
            true if rules.is_raw(parent) => Node::document([markup]),
            true => Node::document([&*decode_entities(markup)]),
            false => parse_document(markup),
        });
    }

    let notes = page.provenance().reading().and_then(|reading| reading.notes::<Notes>());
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
        _ => notes
            .and_then(|notes| notes.context.clone())
            .unwrap_or_else(|| FragmentContext::html("body")),
    };
    let context = context
        .document_mode(notes.map(|notes| notes.document_mode).unwrap_or_default())
        .has_form_ancestor(is_in_form);
    let options = ParseOptions::default()
        .budgets(Budgets::untrusted())
        .scripting_mode(ScriptingMode::of(page.dialect()));
    Ok(read::text(markup, Some(&context), &options)
        .map_err(Refusal::Markup)?
        .reading
        .root()
        .clone())
}
