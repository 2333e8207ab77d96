//! Where the parts of a parsed start tag lie in the source, by either parser's rules.
//!
//! None of it is stored: the tag is read again when asked for. Attribute spans, patch plans and
//! write-back all get it from here.

use std::ops::Range;

use crate::parse::lenient::TagReader;
use crate::parse::lenient::template::read_start_tag;
use crate::parse::standard::read;
use crate::provenance::{ParsedNode, ParsedSource, Record};
use crate::syntax::template::CodeFinder;
use crate::syntax::{Syntax, Tag, ends_name, is_space};
use crate::tree::{Node, Space};

/// The layout of a start tag, in offsets of the source.
#[derive(Default)]
pub(crate) struct StartTag {
    /// From `<` through `>`; `None` for an element that has no start tag.
    pub(crate) range: Option<Range<usize>>,
    pub(crate) name: Range<usize>,
    /// One for each attribute of the parsed element, so not for a repeated name. One that a repeated
    /// `<html>` or `<body>` added lies in that later tag.
    pub(crate) attributes: Vec<SpelledAttribute>,
    /// Whether it ends in `/>`, and that `/` is not part of an unquoted value.
    pub(crate) ends_in_slash: bool,
    /// Whether that slash ends the element, as it does for `<path/>` in SVG.
    pub(crate) is_whole_element: bool,
}

#[derive(Clone)]
pub(crate) struct SpelledAttribute {
    pub(crate) name: Range<usize>,
    /// Without its quotes.
    pub(crate) value: Option<Range<usize>>,
    /// After the closing quote.
    pub(crate) end: usize,
}

impl StartTag {
    /// The start tag of `element`. It is blank for any other node, and if there are no spans.
    pub(crate) fn of(element: ParsedNode<'_>) -> StartTag {
        StartTag::of_record(element.parsed(), element.node(), element.record())
    }

    /// [`StartTag::of`] the parsed element that has `record`, and is named like `node`.
    pub(crate) fn of_record(parsed: &ParsedSource, node: &Node, record: Record) -> StartTag {
        if !node.is_element() || !parsed.has_spans() {
            return StartTag::default();
        }
        let own = record.range().and_then(|range| StartTag::at(parsed, range.start));
        let mut tag = own.unwrap_or_default();
        tag.is_whole_element |= tag.ends_in_slash && node.space() != Space::Html;
        if let Some(details) = parsed.details()
            && matches!(node.html_tag(), Tag::Html | Tag::Body)
        {
            let merged = details.merged_attributes.iter().filter(|(to, _)| *to == node.tag());
            tag.attributes.extend(merged.map(|(_, range)| {
                SpelledAttribute::standard(&parsed.source().slice(range.clone()), range.start)
            }));
        }
        tag
    }

    /// The start tag that begins at `start`, if one does.
    pub(crate) fn at(parsed: &ParsedSource, start: usize) -> Option<StartTag> {
        let read = |text: &str, is_all| StartTag::read(parsed, text, start, is_all);
        parsed.source().read_start(start..parsed.source().len(), read)?
    }

    /// Reads the tag at the beginning of `text` as the parser of `parsed` would, if `text` lay at
    /// `start`. The outer `None` means that more text could change the answer.
    pub(crate) fn read(
        parsed: &ParsedSource,
        text: &str,
        start: usize,
        is_all: bool,
    ) -> Option<Option<StartTag>> {
        if !text.starts_with('<') || text.starts_with("</") {
            return Some(None);
        }
        let tag = match parsed.root().dialect().is_standard() {
            true => StartTag::standard(text, start),
            false => StartTag::lenient(text, start, is_all, parsed.root().syntax()),
        };
        (tag.is_some() || is_all).then_some(tag)
    }

    fn lenient(text: &str, start: usize, is_all: bool, syntax: Option<Syntax>) -> Option<StartTag> {
        let mut reader = TagReader::for_source();
        let tag = match syntax {
            Some(syntax) => {
                let finder = &mut CodeFinder::new(syntax, text);
                let tag = read_start_tag(finder, 0, &mut reader.attributes)?;
                (is_all || !finder.needs_more_text(tag.end)).then_some(tag)?
            }
            None => reader.start_tag(text, 0).filter(|_| is_all || reader.horizon < text.len())?,
        };
        let name = &text[tag.name.clone()];
        let may_close = |own: Syntax| own.is_closed_by_slash(tag.tag, name);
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
            ends_in_slash: tag.slashed,
            is_whole_element: tag.slashed && syntax.is_some_and(may_close),
        })
    }

    fn standard(text: &str, start: usize) -> Option<StartTag> {
        let tag = read::start_tag(text)?;
        let name_end = text.bytes().position(ends_name).unwrap_or(1);
        let attribute = |range: Range<usize>| {
            SpelledAttribute::standard(&text[range.clone()], start + range.start)
        };
        Some(StartTag {
            range: Some(start..start + tag.len),
            name: start + 1..start + name_end,
            attributes: tag.attributes.into_iter().map(attribute).collect(),
            ends_in_slash: tag.ends_in_slash,
            is_whole_element: false,
        })
    }
}

impl SpelledAttribute {
    /// From the name through the closing quote.
    pub(crate) fn range(&self) -> Range<usize> {
        self.name.start..self.end
    }

    /// Splits the whole `text` of an attribute, which lies at `start`, by the Standard's rules.
    fn standard(text: &str, start: usize) -> SpelledAttribute {
        let end = start + text.len();
        // A name may begin with `=`.
        let after_first = text.bytes().skip(1).position(|byte| is_space(byte) || byte == b'=');
        let name_len = after_first.map_or(text.len(), |at| at + 1);
        let value = text[name_len..].trim_ascii_start().strip_prefix('=').map(|value| {
            let value = value.trim_ascii_start();
            let quote = usize::from(value.len() > 1 && value.starts_with(['"', '\'']));
            end - value.len() + quote..end - quote
        });
        SpelledAttribute { name: start..start + name_len, value, end }
    }
}
