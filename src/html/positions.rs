//! Finer places in the source than a node's span: lines, tags, attributes and characters.
//!
//! Offsets are bytes of [`Html::parsed_source`]. After the first call has indexed the document, none of
//! these walks it.

use std::ops::Range;

use super::Html;
use crate::parse::reparse::{StartTag, TextMap};
use crate::provenance::{ParsedSource, Position, Span, Unit};
use crate::tree::Node;

/// Where one attribute stands in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttributeSpans {
    /// From the name through the value and its closing quote.
    pub whole: Span,
    /// The name.
    pub name: Span,
    /// The value without its quotes, if one is written.
    pub value: Option<Span>,
}

impl Html {
    /// The line and column of a byte offset; `None` past the end or inside a character.
    ///
    /// ```
    /// use coppice_html::source::{Position, Unit};
    /// use coppice_html::Html;
    ///
    /// let page = Html::parse("<p>\r\n𝕏<b>");
    /// assert_eq!(page.position(9, Unit::Utf16), Some(Position { line: 1, column: 2 }));
    /// assert_eq!(page.offset(Position { line: 1, column: 4 }, Unit::Utf8), Some(9));
    /// ```
    pub fn position(&self, offset: usize, unit: Unit) -> Option<Position> {
        self.provenance().parsed()?.source().position(offset, unit)
    }

    /// The byte offset of a line and column; `None` past the last line or inside a character.
    /// A column past the end of its line means that end, as language servers expect.
    pub fn offset(&self, position: Position, unit: Unit) -> Option<usize> {
        self.provenance().parsed()?.source().offset(position, unit)
    }

    /// A byte offset as a count of UTF-16 code units from the start of the source, which is how
    /// JavaScript editors count; `None` past the end or inside a character.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("é𝕏<b>");
    /// assert_eq!((page.utf16_offset(6), page.byte_offset(3)), (Some(3), Some(6)));
    /// assert_eq!(page.byte_offset(2), None); // inside the surrogate pair
    /// ```
    pub fn utf16_offset(&self, offset: usize) -> Option<usize> {
        let source = self.provenance().parsed()?.source();
        source.is_char_boundary(offset).then(|| source.span(offset..offset).utf16().end)
    }

    /// The inverse of [`Html::utf16_offset`].
    pub fn byte_offset(&self, utf16_offset: usize) -> Option<usize> {
        self.provenance().parsed()?.source().byte_offset(utf16_offset, Unit::Utf16)
    }

    /// The span of an element's start tag; `None` if the parser implied the element.
    pub fn start_tag_span(&self, element: &Node) -> Option<Span> {
        let (parsed, tag) = self.start_tag(element)?;
        Some(parsed.source().span(tag.range?))
    }

    /// The span of an element's end tag; `None` if something else ended the element. By the
    /// Standard, `</body>` and `</html>` end nothing.
    pub fn end_tag_span(&self, element: &Node) -> Option<Span> {
        let record = self
            .provenance()
            .record(element)
            .filter(|record| element.is_element() && record.range().is_some())?;
        Some(self.provenance().parsed()?.source().span(record.end_tag()?))
    }

    /// Where the attribute called `name` stands; `None` unless both the element and its source
    /// have it. It costs one reading of the start tag.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<a HREF = '/x'>");
    /// let spans = page.attribute_spans(&page.document().children()[0], "href").unwrap();
    /// assert_eq!((spans.name.bytes(), spans.value.unwrap().bytes()), (3..7, 11..13));
    /// ```
    pub fn attribute_spans(&self, element: &Node, name: &str) -> Option<AttributeSpans> {
        element.attribute(name)?;
        self.all_attribute_spans(element).remove(&name.to_ascii_lowercase())
    }

    /// The spans of the attributes in an element's source, by their names in lower case.
    pub(crate) fn all_attribute_spans(
        &self,
        element: &Node,
    ) -> ahash::AHashMap<String, AttributeSpans> {
        let Some((parsed, tag)) = self.start_tag(element) else { return Default::default() };
        let span = |range| parsed.source().span(range);
        let entries = tag.attributes.into_iter().map(|spelled| {
            let name = parsed
                .source()
                .slice(spelled.name.clone())
                .replace('\0', "\u{FFFD}")
                .to_ascii_lowercase();
            (
                name,
                AttributeSpans {
                    whole: span(spelled.range()),
                    name: span(spelled.name),
                    value: spelled.value.map(span),
                },
            )
        });
        entries.collect()
    }

    /// Where the character at byte `offset` of a text node is spelled in the source, through
    /// references and line ends. `None` if the text is not what its source says, or has no such
    /// character and does not end there. It costs one reading of the text.
    ///
    /// ```
    /// let page = coppice_html::Html::parse("<p>a &amp;\r\nb");
    /// let text = page.walk().last().unwrap();
    /// assert_eq!(page.source_offset(text, "a &\n".len()), Some(12));
    /// assert_eq!(page.text_offset(text, 12), Some("a &\n".len()));
    /// ```
    pub fn source_offset(&self, text: &Node, offset: usize) -> Option<usize> {
        text.as_text()?.is_char_boundary(offset).then_some(())?;
        let mut parts = self.text_maps(text).into_iter().rev();
        let (part, range, map) = parts.find(|(part, ..)| part.start <= offset)?;
        (offset <= part.end).then(|| range.start + map.to_source(offset - part.start))
    }

    /// The inverse of [`Html::source_offset`]. An offset inside a reference or a CRLF gives the
    /// start of what that stands for.
    pub fn text_offset(&self, text: &Node, source_offset: usize) -> Option<usize> {
        let mut parts = self.text_maps(text).into_iter();
        let (part, range, map) =
            parts.find(|(_, range, _)| (range.start..=range.end).contains(&source_offset))?;
        let offset = part.start + map.to_text(source_offset - range.start);
        text.as_text()?.is_char_boundary(offset).then_some(offset)
    }

    /// Each part of `text` that the source spells, with its place there. A text has several parts if
    /// an edit joined them, as sanitizing does when it takes out the element between two texts.
    fn text_maps(&self, text: &Node) -> Vec<(Range<usize>, Range<usize>, TextMap)> {
        if let Some((range, map)) = self.text_map(text) {
            return vec![(0..text.expanded_bytes(), range, map)];
        }
        let (origin, mut end) = (self.provenance().origin(text), 0);
        let parts = origin.iter().flat_map(|origin| origin.parts_of(text));
        let mapped = parts.filter_map(|part| {
            end += part.len;
            let (own, parsed) = (end - part.len..end, self.spanned_source()?);
            let range = parsed.record(part.origin.parsed()?)?.bounds();
            let source = parsed.source().slice(range.clone());
            let map = TextMap::of_text(&source, text.as_text()?.get(own.clone())?, self.dialect())?;
            Some((own, range, map))
        });
        mapped.collect()
    }

    pub(crate) fn text_map(&self, text: &Node) -> Option<(Range<usize>, TextMap)> {
        let record = self.provenance().record(text).filter(|_| text.is_text())?;
        // Text that the standard parser joined has no span, but its pieces lie within these bounds.
        let range = record.bounds();
        let source = self.spanned_source()?.source().slice(range.clone());
        Some((range, TextMap::of_text(&source, text.as_text()?, self.dialect())?))
    }

    pub(crate) fn start_tag(&self, element: &Node) -> Option<(&ParsedSource, StartTag)> {
        let (parsed, record) = (self.provenance().parsed()?, self.provenance().record(element)?);
        element.is_element().then(|| (parsed, StartTag::of_record(parsed, element, record)))
    }

    /// The parsed source that this version descends from, if its nodes have spans.
    pub(super) fn spanned_source(&self) -> Option<&ParsedSource> {
        self.provenance().parsed().filter(|parsed| parsed.has_spans())
    }
}
