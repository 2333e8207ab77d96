//! Where a parsed element's start tag and attributes lie. None of it is stored: the tag is read again.

use std::ops::Range;

use super::meter::Meter;
use super::notes::Notes;
use super::tokenizer::{Token, Tokenizer};
use crate::limits::Budgets;
use crate::provenance::{Reading, Record};
use crate::syntax::Tag;
use crate::tree::Node;

#[derive(Default)]
pub(crate) struct TagRanges {
    /// From `<` through `>`; `None` for an inferred element.
    pub(crate) range: Option<Range<usize>>,
    /// One for each attribute of the parsed element, from its name through its value and closing
    /// quote. Those that were merged in lie in a later tag. Empty if they have no spans.
    pub(crate) attributes: Vec<Range<usize>>,
    /// Whether it ends in `/>`, and that `/` is not part of an unquoted value.
    pub(crate) self_closing: bool,
}

impl TagRanges {
    /// Those of the parsed element that has `record` and is named like `element`.
    pub(crate) fn of(reading: &Reading, element: &Node, record: Record) -> TagRanges {
        let notes = reading.notes::<Notes>();
        let Some(notes) = notes.filter(|notes| notes.captures_spans && element.is_element()) else {
            return TagRanges::default();
        };
        let read = |text: &str, _| TagRanges::read(text, record.start as usize);
        let own = record.range().and_then(|range| reading.source().read_start(range, read));
        let mut tag = own.unwrap_or_default();
        if matches!(element.html_tag(), Tag::Html | Tag::Body) {
            let merged = notes.merged_attributes().filter(|(to, _)| *to == element.tag());
            tag.attributes.extend(merged.map(|(_, range)| range));
        }
        tag
    }

    /// Reads `text`, which lies at `start`; `None` unless it begins with a whole start tag.
    fn read(text: &str, start: usize) -> Option<TagRanges> {
        let mut tokenizer = Tokenizer::uninspecting(text);
        let lexeme = tokenizer.next(false, &mut Meter::start(&Budgets::default(), None))?;
        let Token::Start(tag) = lexeme.token else { return None };
        let place = |range: Range<usize>| start + range.start..start + range.end;
        lexeme.text.is_empty().then(|| TagRanges {
            range: Some(place(lexeme.span.range())),
            attributes: tokenizer.attributes.iter().map(|own| place(own.span.range())).collect(),
            self_closing: tag.self_closing,
        })
    }
}
