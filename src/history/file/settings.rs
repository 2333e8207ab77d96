//! How a text is parsed: its syntax, and the settings of the standard parser.

use super::Result;
use super::bytes::{Input, Output};
use super::nodes::{read_attribute, read_document, write_attribute, write_dialect};
use crate::history::reading::{Reading, emptied};
use crate::html::Html;
use crate::provenance::{DocumentMode, FragmentContext, ParseDetails};
use crate::syntax::Namespace;
use crate::tree::Node;
use crate::tree::limits::{Budget, Budgets};

pub(super) const MODES: [DocumentMode; 3] =
    [DocumentMode::NoQuirks, DocumentMode::LimitedQuirks, DocumentMode::Quirks];

pub(super) fn write_reading(out: &mut Output, reading: &Reading) {
    write_dialect(out, reading.blank.document());
    out.flag(reading.skips_mark);
    write_assumptions(out, &reading.blank);
    let Some(settings) = &reading.settings else { return };
    let limits =
        || Budget::ALL.iter().filter_map(|&budget| Some((budget, settings.budgets.limit(budget)?)));
    out.number(limits().count());
    for (budget, limit) in limits() {
        out.string(budget.as_str());
        out.long(limit);
    }
    out.flag(settings.context.is_some());
    settings.context.iter().for_each(|context| write_context(out, context));
    out.flag(settings.captures_spans);
    out.flag(settings.retains_source);
}

/// What a file does not keep, such as the page's encoding, is as in any `earlier` reading.
pub(super) fn read_reading(input: &mut Input<'_>, earlier: Option<&Reading>) -> Result<Reading> {
    let blank = read_document(input, |_| Ok(Vec::new()))?;
    let skips_mark = input.flag()?;
    let blank = match earlier {
        Some(earlier) => emptied(&earlier.blank, blank),
        None => Html::from_document(blank),
    };
    let blank = read_assumptions(input, blank)?;
    let settings = blank.dialect().is_standard().then(|| read_settings(input, None)).transpose()?;
    Ok(Reading { blank, skips_mark, settings })
}

pub(super) fn write_assumptions(out: &mut Output, version: &Html) {
    let (([is_plain_html, is_loaded], doubt), storage) =
        (version.assumptions(), storage_of(version));
    out.number(usize::from(is_plain_html) | (usize::from(storage.is_some()) << 1));
    out.flag(is_loaded);
    out.optional_string(doubt);
    storage.inspect(|storage| out.string(storage));
}

/// The encoding that `version` is saved in, and what settled that, as JSON.
pub(super) fn storage_of(version: &Html) -> Option<String> {
    serde_json::to_string(version.storage()?).ok()
}

pub(super) fn read_assumptions(input: &mut Input<'_>, version: Html) -> Result<Html> {
    let &(is_plain_html, has_storage) =
        input.pick(&[(false, false), (true, false), (false, true), (true, true)])?;
    let version =
        version.with_assumptions([is_plain_html, input.flag()?], input.optional_string()?);
    if !has_storage {
        return Ok(version);
    }
    let storage = serde_json::from_str(input.string()?);
    Ok(version.with_storage(storage.map_err(|_| input.fault("an encoding is not valid"))?))
}

/// An old file leaves out the budgets and the context if they are `inherited`.
pub(super) fn read_settings(
    input: &mut Input<'_>,
    inherited: Option<&ParseDetails>,
) -> Result<ParseDetails> {
    let (budgets, context) = match inherited {
        Some(base) => (base.budgets, base.context.clone()),
        None => (read_budgets(input)?, input.flag()?.then(|| read_context(input)).transpose()?),
    };
    Ok(ParseDetails::blank(budgets, context, [input.flag()?, input.flag()?]))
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
