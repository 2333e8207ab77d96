//! The data model's functions on finished trees: serialization, queries, text, outlines, chunks
//! and patch plans.

mod guards;
mod patch;
mod query;
mod recorded;
mod serialize;
mod text;

use coppice_html::Node;
use coppice_html::standard::{
    self, ConfigurationReason, FragmentContext, ParseOptions, ParsedDocument, ParsedFragment,
    StandardError,
};

fn document(source: &str) -> ParsedDocument {
    let unlimited = ParseOptions::default().budgets(standard::Budgets::default());
    standard::parse(source, &unlimited.capture_spans(true).retain_source(true)).unwrap()
}

fn fragment(source: &str) -> ParsedFragment {
    standard::parse_fragment(source, &FragmentContext::html("div"), &ParseOptions::default())
        .unwrap()
}

/// The first element called `name`, or the first text node that says it.
fn named<'a>(parsed: &'a standard::Parsed, name: &str) -> &'a Node {
    parsed.html().find(|node| node.has_name(name) || node.as_text() == Some(name)).unwrap()
}

/// The path of the part that a call refused.
#[track_caller]
fn refused_part<T: std::fmt::Debug>(result: Result<T, StandardError>) -> String {
    match result {
        Err(StandardError::Configuration {
            option,
            reason: ConfigurationReason::InvalidValue,
            ..
        }) => option,
        other => panic!("expected a refusal, got {other:?}"),
    }
}
