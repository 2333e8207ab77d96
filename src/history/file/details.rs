//! The settings and findings of a standard parse, which are stored with its source.
//!
//! Its diagnostics are not among them. They follow from the source, and are found again on demand.

use std::sync::OnceLock;

use super::Result;
use super::bytes::{Input, Output};
use super::nodes::{read_attribute, write_attribute};
use crate::provenance::{DocumentMode, FragmentContext};
use crate::provenance::{ParseDetails, Source};
use crate::syntax::{Namespace, Tag};
use crate::tree::Node;
use crate::tree::limits::{Budget, Budgets, Spent};

const MODES: [DocumentMode; 3] =
    [DocumentMode::NoQuirks, DocumentMode::LimitedQuirks, DocumentMode::Quirks];

/// The elements to which a repeated tag adds attributes.
const MERGING: [Tag; 2] = [Tag::Html, Tag::Body];

/// Writes `details`. A splice changes neither the budgets nor the context, so they can be `inherited`.
pub(super) fn write(out: &mut Output, details: &ParseDetails, inherited: bool) {
    if !inherited {
        let limits = || {
            Budget::ALL.iter().filter_map(|&budget| Some((budget, details.budgets.limit(budget)?)))
        };
        out.number(limits().count());
        for (budget, limit) in limits() {
            out.string(budget.as_str());
            out.long(limit);
        }
        out.flag(details.context.is_some());
        details.context.iter().for_each(|context| write_context(out, context));
    }
    out.flag(details.captures_spans);
    out.flag(details.retains_source);
    out.choice(&MODES, details.document_mode);
    out.number(details.merged_attributes.len());
    for (tag, range) in &details.merged_attributes {
        out.choice(&MERGING, *tag);
        out.number(range.start);
        out.number(range.len());
    }
}

pub(super) fn read(
    input: &mut Input<'_>,
    source: &Source,
    inherited: Option<&ParseDetails>,
) -> Result<ParseDetails> {
    let (budgets, context) = match inherited {
        Some(base) => (base.budgets, base.context.clone()),
        None => (read_budgets(input)?, input.flag()?.then(|| read_context(input)).transpose()?),
    };
    let (captures_spans, retains_source, mode) =
        (input.flag()?, input.flag()?, *input.pick(&MODES)?);
    let merged = input.list(|input, _| {
        let (tag, start) = (*input.pick(&MERGING)?, input.number()?);
        let end = start.saturating_add(input.number()?);
        input.ensure(
            start < end && source.has_boundaries([start, end]),
            "an attribute does not lie in its source",
        )?;
        Ok((tag, start..end))
    })?;
    // A loaded source has no checkpoints, so what only a partial parse consults is left blank.
    Ok(ParseDetails {
        budgets,
        spent: Spent::default(),
        captures_spans,
        retains_source,
        context,
        document_mode: mode,
        repeats_root: true,
        merged_attributes: merged,
        errors: None,
        diagnostics: OnceLock::new(),
    })
}

fn read_budgets(input: &mut Input<'_>) -> Result<Budgets> {
    (0..input.number()?).try_fold(Budgets::default(), |budgets, _| {
        let name = input.string()?;
        let budget = Budget::ALL.iter().find(|budget| budget.as_str() == name);
        Ok(budgets.with(*budget.ok_or_else(|| input.fault("a budget is unknown"))?, input.long()?))
    })
}

fn write_context(out: &mut Output, context: &FragmentContext) {
    let element = context.element();
    out.string(element.namespace().map_or("", Namespace::uri));
    out.string(element.name().unwrap_or_default());
    out.number(element.attributes().len());
    element.attributes().for_each(|attribute| write_attribute(out, attribute));
    out.choice(&MODES, context.document_mode);
    out.flag(context.has_form_ancestor);
}

fn read_context(input: &mut Input<'_>) -> Result<FragmentContext> {
    let element = Node::element_in(Namespace::from_uri(input.string()?), input.string()?);
    let element = element.with_attributes(input.list(|input, _| read_attribute(input))?);
    let context = FragmentContext {
        element,
        document_mode: *input.pick(&MODES)?,
        has_form_ancestor: input.flag()?,
    };
    input.ensure(context.check().is_ok(), "a fragment's context is not valid")?;
    Ok(context)
}
