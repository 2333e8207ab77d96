//! What a standard reading knows beyond its records.

use std::ops::Range;
use std::sync::OnceLock;

use super::builder::TreeBuilder;
use super::{ParseOptions, read};
use crate::data_model::{DocumentMode, FragmentContext, ScriptingMode};
use crate::limits::{Budget, Budgets, Spent};
use crate::provenance::{ByteRange, Diagnostic, ParseErrors, Reading};
use crate::syntax::Tag;
use crate::tree::Node;

#[derive(Debug)]
pub(crate) struct Notes {
    pub(crate) budgets: Budgets,
    pub(super) spent: Spent,
    pub(crate) captures_spans: bool,
    pub(crate) retains_source: bool,
    pub(crate) context: Option<FragmentContext>,
    pub(crate) document_mode: DocumentMode,
    /// Whether an `<html>` or `<body>` tag may have come when its element existed already.
    pub(crate) repeats_root: bool,
    /// Each attribute that a repeated `<html>` or `<body>` added, in order, with that tag.
    pub(super) merged: Vec<(Tag, ByteRange)>,
    pub(super) errors: ParseErrors,
    /// Whether these notes were loaded from a file, which holds no errors.
    pub(super) is_restored: bool,
    pub(super) diagnostics: OnceLock<Vec<Diagnostic>>,
}

impl Notes {
    /// The notes of a parse that has finished, whose errors they take.
    pub(super) fn take(
        builder: &mut TreeBuilder<'_>,
        context: Option<&FragmentContext>,
        options: &ParseOptions,
    ) -> Notes {
        Notes {
            budgets: options.budgets.for_splices(),
            spent: builder.meter.spent(),
            captures_spans: options.capture_spans,
            retains_source: options.retain_source,
            context: context.cloned(),
            document_mode: builder.document_mode,
            repeats_root: builder.has_repeated_root(),
            merged: builder.merged_attributes(),
            errors: ParseErrors::new(std::mem::take(&mut builder.errors)),
            is_restored: false,
            diagnostics: OnceLock::new(),
        }
    }

    /// The notes of a reading that was loaded. It has no seams, so what only a partial parse
    /// consults is left blank.
    pub(crate) fn restored(
        budgets: Budgets,
        context: Option<FragmentContext>,
        merged: Vec<(Tag, Range<usize>)>,
    ) -> Notes {
        let extent = |range: Range<usize>| ByteRange::new(range.start, range.end);
        Notes {
            budgets,
            spent: Spent::default(),
            captures_spans: true,
            retains_source: true,
            context,
            document_mode: DocumentMode::default(),
            repeats_root: true,
            merged: merged.into_iter().map(|(tag, range)| (tag, extent(range))).collect(),
            errors: ParseErrors::default(),
            is_restored: true,
            diagnostics: OnceLock::new(),
        }
    }

    pub(crate) fn merged_attributes(&self) -> impl ExactSizeIterator<Item = (Tag, Range<usize>)> {
        self.merged.iter().map(|(tag, span)| (*tag, span.range()))
    }
}

/// Whether a reading's nodes have spans, as those of a lenient one always do.
pub(crate) fn has_spans(reading: &Reading) -> bool {
    reading.notes::<Notes>().is_none_or(|notes| notes.captures_spans)
}

/// The parse errors of a reading. A lenient one has none.
pub(crate) fn diagnostics(reading: &Reading) -> &[Diagnostic] {
    let Some(notes) = reading.notes::<Notes>() else { return &[] };
    notes.diagnostics.get_or_init(|| {
        if !notes.is_restored {
            return notes.errors.iter().map(|error| error.describe(reading.source())).collect();
        }
        // The source fitted the budgets once. But the clock may differ now, and decoded text may
        // be longer than its bytes were.
        let options = ParseOptions::default()
            .budgets(notes.budgets.without(Budget::TimeMs).without(Budget::InputBytes))
            .scripting_mode(ScriptingMode::of(reading.root().dialect()));
        let again = read::text(&reading.source().text(), notes.context.as_ref(), &options);
        again.map(|again| diagnostics(&again.reading).to_vec()).unwrap_or_default()
    })
}

/// The tree of `text`, parsed as `reading` was. `None` if it is out of all proportion to the text.
pub(crate) fn reparse(reading: &Reading, text: &str) -> Option<Node> {
    let expansion = Budgets::untrusted().limit(Budget::Expansion)?;
    let options = ParseOptions::default()
        .budgets(Budgets::default().max_expansion(expansion))
        .scripting_mode(ScriptingMode::of(reading.root().dialect()));
    let context = reading.notes::<Notes>().and_then(|notes| notes.context.as_ref());
    Some(read::text(text, context, &options).ok()?.reading.root().clone())
}
