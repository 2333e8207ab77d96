//! What a standard reading knows beyond its records.

use std::ops::Range;
use std::sync::OnceLock;

use super::faults::Faults;
use super::meter::Spent;
use super::tokenizer::{Extent, Tokenizer};
use super::{Budgets, Diagnostic, DocumentMode, FragmentContext};
use crate::provenance::{Reading, Record};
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
    pub(super) merged: Vec<(Tag, Extent)>,
    pub(super) faults: Faults,
    /// Whether these notes were loaded from a file, which holds no faults.
    pub(super) is_restored: bool,
    pub(super) diagnostics: OnceLock<Vec<Diagnostic>>,
}

impl Notes {
    /// The notes of a reading that was loaded. It has no seams, so what only a partial parse
    /// consults is left blank.
    pub(crate) fn restored(
        budgets: Budgets,
        context: Option<FragmentContext>,
        merged: Vec<(Tag, Range<usize>)>,
    ) -> Notes {
        let extent =
            |range: Range<usize>| Extent { start: range.start as u32, end: range.end as u32 };
        Notes {
            budgets,
            spent: Spent::default(),
            captures_spans: true,
            retains_source: true,
            context,
            document_mode: DocumentMode::default(),
            repeats_root: true,
            merged: merged.into_iter().map(|(tag, range)| (tag, extent(range))).collect(),
            faults: Faults::default(),
            is_restored: true,
            diagnostics: OnceLock::new(),
        }
    }

    pub(crate) fn merged_attributes(&self) -> impl ExactSizeIterator<Item = (Tag, Range<usize>)> {
        self.merged.iter().map(|(tag, span)| (*tag, span.range()))
    }
}

/// The parse errors of a reading. A lenient one has none.
pub(crate) fn diagnostics(reading: &Reading) -> &[Diagnostic] {
    let Some(notes) = reading.notes::<Notes>() else { return &[] };
    notes.diagnostics.get_or_init(|| {
        if !notes.is_restored {
            return notes.faults.iter().map(|fault| fault.describe(reading.source())).collect();
        }
        // The source fitted the budgets once, and only the clock could say otherwise now.
        let options = super::ParseOptions::default()
            .budgets(notes.budgets.max_time_ms(u32::MAX.into()))
            .scripting_mode(super::ScriptingMode::of(reading.root().dialect()));
        let again = super::read::text(&reading.source().text(), notes.context.as_ref(), &options);
        again.map(|again| diagnostics(&again.reading).to_vec()).unwrap_or_default()
    })
}

/// The tree of `text`, parsed as `reading` was. `None` if it is out of all proportion to the text.
pub(crate) fn reparse(reading: &Reading, text: &str) -> Option<Node> {
    let expansion = Budgets::untrusted().limit(super::Budget::Expansion)?;
    let options = super::ParseOptions::default()
        .budgets(Budgets::default().max_expansion(expansion))
        .scripting_mode(super::ScriptingMode::of(reading.root().dialect()));
    let context = reading.notes::<Notes>().and_then(|notes| notes.context.as_ref());
    Some(super::read::text(text, context, &options).ok()?.reading.root().clone())
}

/// Where a start tag and its attributes lie in the source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StartTag {
    /// From `<` through `>`; `None` for an inferred element.
    pub(crate) range: Option<Range<usize>>,
    /// One for each attribute of the parsed element, from its name through its value and closing
    /// quote. Those that were merged in lie in a later tag. Empty if they have no spans.
    pub(crate) attributes: Vec<Range<usize>>,
    /// Whether it ends in `/>`, and that `/` is not part of an unquoted value.
    pub(crate) self_closing: bool,
}

/// Reads again the start tag of the parsed element that has `record` and is named like `element`.
pub(crate) fn start_tag(reading: &Reading, element: &Node, record: Record) -> StartTag {
    let mut tag = StartTag::default();
    let Some(notes) =
        reading.notes::<Notes>().filter(|notes| notes.captures_spans && element.is_element())
    else {
        return tag;
    };
    if let Some(Range { start, end }) = record.range() {
        let source = reading.source();
        // The tag's length is not known, and the element may be far longer.
        for shift in 8.. {
            let stop =
                (start + (1 << shift)..end).find(|&at| source.is_char_boundary(at)).unwrap_or(end);
            if let Some((len, attributes, self_closing)) =
                Tokenizer::start_tag(&source.slice(start..stop))
            {
                tag.range = Some(start..start + len);
                tag.self_closing = self_closing;
                tag.attributes = attributes
                    .iter()
                    .map(|span| start + span.range().start..start + span.range().end)
                    .collect();
            }
            if tag.range.is_some() || stop == end {
                break;
            }
        }
    }
    if matches!(element.html_tag(), Tag::Html | Tag::Body) {
        tag.attributes.extend(
            notes
                .merged
                .iter()
                .filter(|(to, _)| *to == element.tag())
                .map(|(_, span)| span.range()),
        );
    }
    tag
}
