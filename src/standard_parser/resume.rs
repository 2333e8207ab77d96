//! Parsing a stretch of a source that has been spliced, from a seam of the parse before.

use std::ops::Range;
use std::sync::OnceLock;

use super::builder::TreeBuilder;
pub(crate) use super::builder::attributes_matter;
use super::faults::Faults;
use super::meter::Meter;
use super::notes::Notes;
use super::tokenizer::{Extent, Tokenizer};
use super::{ParseOptions, ScriptingMode, StandardError};
use crate::provenance::{Record, Window};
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
        ParseOptions::default().capture_spans(true).scripting_mode(ScriptingMode::of(dialect));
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

    let repeats_root = builder.has_repeated_root();
    let mut new = Notes {
        budgets: notes.budgets,
        spent: builder.meter.spent(),
        captures_spans: true,
        retains_source: true,
        context: notes.context.clone(),
        document_mode: builder.document_mode,
        repeats_root,
        merged: builder.merged_attributes(),
        faults: Faults::default(),
        is_restored: false,
        diagnostics: OnceLock::new(),
    };
    let own = Faults::new(std::mem::take(&mut builder.faults));
    if is_everything {
        new.faults = own;
    } else {
        // What the replaced stretch spent is not known, so the totals can only be too high.
        new.spent = new.spent.plus(notes.spent);
        let merged_here = notes.merged.iter().any(|(_, span)| old.contains(&span.range().start));
        if repeats_root
            || merged_here
            || new.document_mode != notes.document_mode
            || !new.spent.is_surely_within(&notes.budgets)
        {
            return Err(Setback::NeedsEverything);
        }
        let moved = |at: u32| {
            if (at as usize) < old.end {
                at
            } else {
                (at as usize - old.end + window.source.end) as u32
            }
        };
        new.merged = notes
            .merged
            .iter()
            .map(|&(tag, span)| (tag, Extent { start: moved(span.start), end: moved(span.end) }))
            .collect();
        new.repeats_root = notes.repeats_root;
        let later = if window.is_last {
            Faults::default()
        } else {
            notes.faults.after(old.end, window.source.end)
        };
        new.faults = notes
            .faults
            .before(old.start)
            .followed_by(own.after(window.lead(), old.start))
            .followed_by(later);
    }
    let (root, records) = builder.freeze(&window.text);
    Ok(Resumed { root, records, notes: new })
}
