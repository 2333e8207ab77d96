//! The standard parser: its trees, spans, diagnostics, budgets, encodings, streams and traces.

mod budgets;
mod conformance;
mod diagnostics;
mod encodings;
mod scale;
mod spans;
mod streams;
mod traces;
mod trees;

use coppice_html::standard::{self, ParseErrorId, ParseOptions, Parsed, ParsedDocument};

fn unlimited() -> ParseOptions {
    ParseOptions::default().budgets(standard::Budgets::default())
}

fn spanned(source: &str) -> ParsedDocument {
    standard::parse(source, &unlimited().capture_spans(true)).unwrap()
}

/// The ids of the errors that the Standard names.
fn named_errors(parsed: &Parsed) -> Vec<&'static str> {
    let ids = parsed.diagnostics().iter().map(|diagnostic| diagnostic.id());
    ids.filter(|&id| id != ParseErrorId::UnexpectedToken).map(ParseErrorId::as_str).collect()
}
