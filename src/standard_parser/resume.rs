//! Parsing a stretch of a source that has been spliced, from a seam of the parse before.

use std::ops::Range;

use super::ParseOptions;
use super::builder::TreeBuilder;
pub(crate) use super::builder::attributes_matter;
use super::meter::Meter;
use super::notes::Notes;
use super::tokenizer::Tokenizer;
use crate::data_model::ScriptingMode;
use crate::limits::StandardError;
use crate::provenance::{ByteRange, ParseErrors, Record, Window};
use crate::tree::{Dialect, Node};

/// Why a window cannot be parsed on its own.
pub(crate) enum Setback {
    /// It changes the earlier content of the ancestor at this depth. The root's is 0.
    ReachesInto(usize),
    /// It has effects, or spends budgets, that only a parse of everything can settle.
    NeedsEverything,
    /// It is everything, and is past a limit.
    Refused(StandardError),
}

/// A window's tree, its records in the window's offsets, and the notes of the whole new source.
pub(crate) struct Resumed {
    pub(crate) root: Node,
    pub(crate) records: Vec<Record>,
    pub(crate) notes: Notes,
}

/// Parses `window` as the parse that wrote `notes` would have, in a source that is now `len` long.
/// `old` is the stretch that the window's source takes the place of.
///
/// The notes that it returns are right only if the window ends in the state that `old` ended in.
pub(crate) fn resume(
    notes: &Notes,
    dialect: Dialect,
    window: &Window<'_>,
    old: Range<usize>,
    len: usize,
) -> Result<Resumed, Setback> {
    let is_everything = window.state.is_none() && window.is_last;
    let setback =
        |error| if is_everything { Setback::Refused(error) } else { Setback::NeedsEverything };
    let mut meter = Meter::start(&notes.budgets, None);
    meter.count_input(len);
    meter.reach_decoded(len);
    meter.status().map_err(Setback::Refused)?;

    let options =
        ParseOptions::untrusted().budgets(notes.budgets).scripting_mode(ScriptingMode::of(dialect));
    let mut builder = TreeBuilder::new(Tokenizer::new(&*window.text), &options, meter);
    builder.tokenizer.ended = window.is_last;
    if let Some(context) = &notes.context {
        builder.enter(context);
    }
    let reopened = window.state.map(|state| {
        builder.document_mode = notes.document_mode;
        builder.reopen(&window.ancestors, state)
    });
    builder.run();
    builder.meter.status_now().map_err(setback)?;
    if let Some(depth) = reopened.and_then(|reopened| builder.first_disturbed(&reopened)) {
        return Err(Setback::ReachesInto(depth));
    }

    let mut new = Notes::take(&mut builder, notes.context.as_ref(), &options);
    if !is_everything {
        new = embed(new, notes, window, old).ok_or(Setback::NeedsEverything)?;
    }
    let (root, records) = builder.freeze(&window.text);
    Ok(Resumed { root, records, notes: new })
}

/// The notes of the whole new source, from a window's `own` and those from `before` the splice.
/// `None` if only a parse of everything can tell them.
fn embed(own: Notes, before: &Notes, window: &Window<'_>, old: Range<usize>) -> Option<Notes> {
    // What the replaced stretch spent is not known, so the totals can only be too high.
    let spent = own.spent.plus(before.spent);
    if own.repeats_root
        || before.merged_attributes().any(|(_, range)| old.contains(&range.start))
        || own.document_mode != before.document_mode
        || !spent.is_surely_within(&before.budgets)
    {
        return None;
    }
    let moved = |at: usize| if at < old.end { at } else { at - old.end + window.source.end };
    let merged = before
        .merged_attributes()
        .map(|(tag, range)| (tag, ByteRange::new(moved(range.start), moved(range.end))));
    let later = match window.is_last {
        true => ParseErrors::default(),
        false => before.errors.after(old.end, window.source.end),
    };
    let errors = before
        .errors
        .before(old.start)
        .followed_by(own.errors.after(window.lead(), old.start))
        .followed_by(later);
    Some(Notes {
        spent,
        repeats_root: before.repeats_root,
        merged: merged.collect(),
        errors,
        ..own
    })
}
