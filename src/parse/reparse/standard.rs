//! Resuming the standard parser, which unlike the lenient one also has errors, budgets and a document
//! mode that must come out as they would from a parse of everything.

use super::Window;
use super::parser::{ResumeError, WindowParse};
use crate::parse::standard::{ParseOptions, read};
use crate::provenance::{ParseDetails, ParseErrors};

/// Parses `window` as the parse that left the details `before` would have.
///
/// The details that it returns are right only if the window ends in the state that it did before.
pub(super) fn resume(
    window: &Window<'_, '_>,
    before: &ParseDetails,
    options: &ParseOptions,
) -> Result<WindowParse, ResumeError> {
    let open = window.from.ancestors[1..].iter().map(|ancestor| ancestor.container.node().space());
    let start = window.from.checkpoint.map(|checkpoint| (open.collect(), checkpoint.state));
    let part = match read::part(&window.text, start, window.to.is_last, before, options) {
        Ok(part) => part,
        Err(error) if window.is_whole_source() => return Err(ResumeError::Refused(error)),
        Err(_) => return Err(ResumeError::NeedsEverything),
    };
    if let Some(depth) = part.first_disturbed {
        return Err(ResumeError::DisturbsAncestor(depth));
    }
    let details = match window.is_whole_source() {
        true => part.details,
        false => combine(part.details, before, window).ok_or(ResumeError::NeedsEverything)?,
    };
    Ok(WindowParse { root: part.root, records: part.records, details: Some(details) })
}

/// The details of the whole new source, from the window's `own` and those from `before` the splice.
/// `None` if only a parse of everything can tell them.
fn combine(
    own: ParseDetails,
    before: &ParseDetails,
    window: &Window<'_, '_>,
) -> Option<ParseDetails> {
    let old = window.old_stretch();
    // What the replaced stretch spent is not known, so the totals can only be too high.
    let spent = own.spent.plus(before.spent);
    if own.repeats_root
        || before.merged_attributes.iter().any(|(_, range)| old.contains(&range.start))
        || own.document_mode != before.document_mode
        || !spent.is_surely_within(&before.budgets)
    {
        return None;
    }
    let moved = |at: usize| if at < old.end { at } else { window.moved(at) };
    let merged = before.merged_attributes.iter();
    let merged = merged.map(|(tag, range)| (*tag, moved(range.start)..moved(range.end)));

    let (old_errors, new_errors) = before.all_errors().zip(own.errors.as_ref())?;
    let later = match window.to.is_last {
        true => ParseErrors::default(),
        false => old_errors.after(old.end, window.stretch.end),
    };
    let errors = old_errors
        .before(old.start)
        .followed_by(new_errors.after(window.stretch_start(), old.start))
        .followed_by(later);
    Some(ParseDetails {
        compares_formatting: true,
        spent,
        repeats_root: before.repeats_root,
        merged_attributes: merged.collect(),
        errors: Some(errors),
        ..own
    })
}
