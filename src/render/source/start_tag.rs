//! How the source spells a parsed start tag, by either parser's rules. It is read again when asked for.

use std::ops::Range;

use crate::lenient_parser::TagReader;
use crate::provenance::{Reading, Record};
use crate::standard_parser::start_tag::TagRanges;
use crate::syntax::{ends_name, is_space};
use crate::tree::{Node, Space};

/// Where the parts of a start tag lie.
#[derive(Default)]
pub(crate) struct StartTag {
    /// From `<` through `>`; `None` for an element that the parser implied.
    pub(crate) range: Option<Range<usize>>,
    pub(crate) name: Range<usize>,
    /// One for each attribute of the parsed element. One that was merged in lies in a later tag.
    pub(crate) attributes: Vec<SpelledAttribute>,
    /// Whether the tag is all of the element, as `<path/>` is in SVG.
    pub(crate) is_self_closing: bool,
}

pub(crate) struct SpelledAttribute {
    pub(crate) name: Range<usize>,
    /// Without its quotes.
    pub(crate) value: Option<Range<usize>>,
    pub(crate) end: usize,
}

impl StartTag {
    /// Reads the start tag of the parsed element that has `record` and is named like `element`.
    pub(crate) fn of(reading: &Reading, element: &Node, record: Record) -> StartTag {
        if reading.root().dialect().is_standard() {
            return StartTag::standard(reading, element, record);
        }
        let (source, start) = (reading.source(), record.start as usize);
        let read = |text: &str, is_all| StartTag::lenient(text, start, is_all);
        source.read_start(start..source.len(), read).unwrap_or_default()
    }

    /// Reads `text`, which lies at `start`; `None` if there is no tag, or more text could change it.
    fn lenient(text: &str, start: usize, is_all: bool) -> Option<StartTag> {
        let mut reader = TagReader::for_source();
        let tag = reader.start_tag(text, 0).filter(|_| text.starts_with('<'))?;
        if !is_all && reader.horizon >= text.len() {
            return None;
        }
        let place = |range: Range<usize>| start + range.start..start + range.end;
        let attributes = reader.attributes.into_iter().map(|raw| SpelledAttribute {
            name: place(raw.name),
            value: raw.value.map(place),
            end: start + raw.end,
        });
        Some(StartTag {
            range: Some(place(0..tag.end)),
            name: place(tag.name),
            attributes: attributes.collect(),
            is_self_closing: false,
        })
    }

    fn standard(reading: &Reading, element: &Node, record: Record) -> StartTag {
        let tag = TagRanges::of(reading, element, record);
        let name = tag.range.clone().map_or(0..0, |range| {
            let len =
                reading.source().slice(range.clone()).bytes().position(ends_name).unwrap_or(1);
            range.start + 1..range.start + len
        });
        let attribute = |whole: Range<usize>| {
            let text = reading.source().slice(whole.clone());
            // A name may begin with `=`.
            let name_len = text
                .bytes()
                .skip(1)
                .position(|byte| is_space(byte) || byte == b'=')
                .map_or(text.len(), |at| at + 1);
            let value = text[name_len..].trim_ascii_start().strip_prefix('=').map(|value| {
                let value = value.trim_ascii_start();
                let quote = usize::from(value.len() > 1 && value.starts_with(['"', '\'']));
                whole.end - value.len() + quote..whole.end - quote
            });
            SpelledAttribute { name: whole.start..whole.start + name_len, value, end: whole.end }
        };
        let is_self_closing = tag.self_closing && element.space() != Space::Html;
        StartTag {
            range: tag.range,
            name,
            attributes: tag.attributes.into_iter().map(attribute).collect(),
            is_self_closing,
        }
    }
}
