//! How the source spells a parsed node. None of this is stored; it is read again when asked for.

use std::ops::Range;

use crate::lenient::{TagReader, scan_tag};
use crate::provenance::{Reading, Record};
use crate::render::ends_name;
use crate::standard_parser::{self, notes};
use crate::syntax::{entities, is_space, scan};
use crate::tree::Node;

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
        // The tag's length is not known, and a spliced source is copied as it is read.
        let mut len = 256;
        let (tag, reader) = loop {
            let end = (start + len..source.len())
                .find(|&at| source.is_char_boundary(at))
                .unwrap_or(source.len());
            let (text, mut reader) = (source.slice(start..end), TagReader::for_source());
            let is_all = end == source.len();
            match reader.start_tag(&text, 0) {
                _ if !text.starts_with('<') => return StartTag::default(),
                Some(tag) if is_all || reader.horizon < text.len() => break (tag, reader),
                None if is_all => return StartTag::default(),
                _ => len *= 4,
            }
        };
        let place = |range: Range<usize>| start + range.start..start + range.end;
        let attributes = reader.attributes.into_iter().map(|raw| SpelledAttribute {
            name: place(raw.name),
            value: raw.value.map(place),
            end: start + raw.end,
        });
        StartTag {
            range: Some(place(0..tag.end)),
            name: place(tag.name),
            attributes: attributes.collect(),
            is_self_closing: false,
        }
    }

    fn standard(reading: &Reading, element: &Node, record: Record) -> StartTag {
        let tag = notes::start_tag(reading, element, record);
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
        let is_self_closing = tag.self_closing && element.space() != crate::tree::Space::Html;
        StartTag {
            range: tag.range,
            name,
            attributes: tag.attributes.into_iter().map(attribute).collect(),
            is_self_closing,
        }
    }
}

/// How the offsets of a text node and of its source correspond.
///
/// It lists the stretches in which the two differ: references, line ends, NULs and dropped tags.
pub(crate) struct TextMap(Vec<(Range<usize>, Range<usize>)>);

impl TextMap {
    /// `None` unless `source` can be read as `text`.
    pub(crate) fn new(source: &str, text: &str, is_standard: bool) -> Option<TextMap> {
        // A node does not know its parent, and so not whether it is raw text. Each way is tried.
        [(false, false), (true, false), (true, true)].into_iter().find_map(
            |(references, drops_tags)| {
                TextMap::align(source, text, is_standard, references, drops_tags)
            },
        )
    }

    fn align(
        source: &str,
        text: &str,
        is_standard: bool,
        references: bool,
        drops_tags: bool,
    ) -> Option<TextMap> {
        let bytes = source.as_bytes();
        let (mut stretches, mut meaning) = (Vec::new(), String::new());
        let (mut from, mut to) = (0, 0);
        loop {
            let at = scan::find(bytes, from, [b'&', b'\r', 0, b'<']);
            text[to..].strip_prefix(&source[from..at])?;
            to += at - from;
            meaning.clear();
            let (len, fixed) = match bytes[at..] {
                [] => return (to == text.len()).then_some(TextMap(stretches)),
                [b'\r', b'\n', ..] => (2, "\n"),
                [b'\r', ..] => (1, "\n"),
                [0, ..] => (1, if text[to..].starts_with('\u{FFFD}') { "\u{FFFD}" } else { "" }),
                [b'&', ..] if references && is_standard => {
                    (standard_parser::push_reference(&mut meaning, &source[at..]), "")
                }
                [b'&', ..] if references => {
                    (entities::push_reference(&mut meaning, &source[at..]), "")
                }
                [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'!', ..] if drops_tags => {
                    let end = scan_tag(source, at).map_or_else(
                        || bytes.len().min(scan::find(bytes, at, [b'>']) + 1),
                        |tag| tag.next,
                    );
                    (end - at, "")
                }
                _ => (1, &source[at..=at]),
            };
            meaning.push_str(fixed);
            text[to..].strip_prefix(&meaning)?;
            if meaning != source[at..at + len] {
                stretches.push((at..at + len, to..to + meaning.len()));
            }
            (from, to) = (at + len, to + meaning.len());
        }
    }

    /// Where the character at `offset` of the text is spelled.
    pub(crate) fn to_source(&self, offset: usize) -> usize {
        translate(self.0.iter().map(|(source, text)| (text, source)), offset)
    }

    /// The offset in the text of the character that is spelled at `offset`.
    pub(crate) fn to_text(&self, offset: usize) -> usize {
        translate(self.0.iter().map(|(source, text)| (source, text)), offset)
    }
}

/// An offset inside a stretch goes to the start of its counterpart.
fn translate<'a>(
    mut stretches: impl DoubleEndedIterator<Item = (&'a Range<usize>, &'a Range<usize>)>,
    offset: usize,
) -> usize {
    match stretches.rfind(|(from, _)| from.start <= offset) {
        Some((from, to)) if offset < from.end => to.start,
        Some((from, to)) => to.end + (offset - from.end),
        None => offset,
    }
}
