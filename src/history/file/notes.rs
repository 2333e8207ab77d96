//! What a standard reading knows beyond its records.
//!
//! Its diagnostics are not among it. They follow from the source, and are found again on demand.

use super::Result;
use super::bytes::{Input, Output};
use super::nodes::{read_attribute, write_attribute};
use crate::data_model::{DocumentMode, FragmentContext};
use crate::limits::{Budget, Budgets};
use crate::provenance::Source;
use crate::standard_parser::notes::Notes;
use crate::syntax::{Namespace, Tag};
use crate::tree::Node;

const MODES: [DocumentMode; 3] =
    [DocumentMode::NoQuirks, DocumentMode::LimitedQuirks, DocumentMode::Quirks];

/// The elements to which a repeated tag adds attributes.
const MERGING: [Tag; 2] = [Tag::Html, Tag::Body];

/// Writes `notes`. A splice changes neither the budgets nor the context, so they can be `inherited`.
pub(super) fn write(out: &mut Output, notes: &Notes, inherited: bool) {
    if !inherited {
        let limits = || {
            Budget::ALL.iter().filter_map(|&budget| Some((budget, notes.budgets.limit(budget)?)))
        };
        out.number(limits().count());
        for (budget, limit) in limits() {
            out.string(budget.as_str());
            out.long(limit);
        }
        out.flag(notes.context.is_some());
        notes.context.iter().for_each(|context| write_context(out, context));
    }
    out.flag(notes.captures_spans);
    out.flag(notes.retains_source);
    out.choice(&MODES, notes.document_mode);
    out.number(notes.merged_attributes().len());
    for (tag, range) in notes.merged_attributes() {
        out.choice(&MERGING, tag);
        out.number(range.start);
        out.number(range.len());
    }
}

pub(super) fn read(
    input: &mut Input<'_>,
    source: &Source,
    inherited: Option<&Notes>,
) -> Result<Notes> {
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
    let mut notes = Notes::restored(budgets, context, merged);
    (notes.captures_spans, notes.retains_source, notes.document_mode) =
        (captures_spans, retains_source, mode);
    Ok(notes)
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
