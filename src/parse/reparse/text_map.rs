//! Where the source spells each character of a parsed text or attribute value.
//!
//! It is worked out when asked for: by `source_offset` and `text_offset`, and by write-back, so that
//! the unchanged words of a changed text keep their references and line ends.

use std::ops::Range;

use crate::parse::lenient::scanners::scan_tag;
use crate::parse::standard;
use crate::syntax::{entities, scan};
use crate::tree::Dialect;

/// How the offsets of a decoded string and of its source correspond.
///
/// It lists the stretches in which the two differ: references, line ends, NULs and dropped tags.
/// Each is a range of the source, then a range of the string.
pub(crate) struct TextMap(Vec<(Range<usize>, Range<usize>)>);

/// What a parser does to a stretch of source, besides normalizing its line ends.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decoding {
    /// Nothing, as in a `script`.
    Raw,
    /// It decodes references, as in a `textarea`.
    References,
    /// It also drops stray tags, and joins the text on either side.
    Content,
    /// It decodes references by the rules for an attribute's value.
    Value,
    /// It decodes references, except in XML's CDATA sections, whose brackets it drops.
    Sections,
}

impl TextMap {
    /// The map of a text node; `None` unless `source` can be read as `text`.
    pub(crate) fn of_text(source: &str, text: &str, dialect: Dialect) -> Option<TextMap> {
        // A node does not know its parent, and so not whether it is raw text. Each way is tried.
        [Decoding::Raw, Decoding::References, Decoding::Content]
            .into_iter()
            .find_map(|decoding| TextMap::new(source, text, dialect, decoding))
    }

    /// `None` unless `source` is read as `text` in this way.
    pub(crate) fn new(
        source: &str,
        text: &str,
        dialect: Dialect,
        decoding: Decoding,
    ) -> Option<TextMap> {
        let bytes = source.as_bytes();
        let (mut stretches, mut meaning) = (Vec::new(), String::new());
        let (mut from, mut to, mut is_in_section) = (0, 0, false);
        loop {
            let at = match is_in_section {
                true => scan::find(bytes, from, [b'\r', 0, b']']),
                false => scan::find(bytes, from, [b'&', b'\r', 0, b'<']),
            };
            text[to..].strip_prefix(&source[from..at])?;
            to += at - from;
            meaning.clear();
            let (len, fixed) = match bytes[at..] {
                [] => return (to == text.len()).then_some(TextMap(stretches)),
                [b'\r', b'\n', ..] => (2, "\n"),
                [b'\r', ..] => (1, "\n"),
                [0, ..] => (1, if text[to..].starts_with('\u{FFFD}') { "\u{FFFD}" } else { "" }),
                [b'&', ..] if decoding != Decoding::Raw && dialect.is_standard() => {
                    let in_value = decoding == Decoding::Value;
                    (standard::push_reference(&mut meaning, &source[at..], in_value), "")
                }
                [b'&', ..] if decoding != Decoding::Raw => {
                    (entities::push_reference(&mut meaning, &source[at..]), "")
                }
                [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'/' | b'!', ..]
                    if decoding == Decoding::Content =>
                {
                    (dropped_markup_end(source, at) - at, "")
                }
                [b']', b']', b'>', ..] => {
                    is_in_section = false;
                    ("]]>".len(), "")
                }
                _ if decoding == Decoding::Sections && source[at..].starts_with("<![CDATA[") => {
                    is_in_section = true;
                    ("<![CDATA[".len(), "")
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
        let before = self.0.partition_point(|(_, text)| text.start <= offset);
        self.0[..before].last().map_or(offset, |(source, text)| translate(offset, text, source))
    }

    /// The offset in the text of the character that is spelled at `offset`.
    pub(crate) fn to_text(&self, offset: usize) -> usize {
        let before = self.0.partition_point(|(source, _)| source.start <= offset);
        self.0[..before].last().map_or(offset, |(source, text)| translate(offset, source, text))
    }

    /// Whether the text can be cut at `offset`. One reference can stand for two characters.
    pub(crate) fn can_cut(&self, offset: usize) -> bool {
        self.to_text(self.to_source(offset)) == offset
    }

    /// The stretches of source that spell nothing.
    pub(crate) fn dropped(&self) -> impl Iterator<Item = &Range<usize>> {
        self.0.iter().filter(|(_, text)| text.is_empty()).map(|(source, _)| source)
    }

    /// The stretches of source that spell `range` of the text, without the dropped markup in it.
    pub(crate) fn spelling(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut start, end) = (self.to_source(range.start), self.to_source(range.end));
        let first = self.0.partition_point(|(source, _)| source.start < start);
        let inside = self.0[first..].iter().take_while(|(source, _)| source.start < end);
        let dropped = inside.filter(|(_, text)| text.is_empty()).map(|(source, _)| source.clone());
        let kept = dropped.chain(std::iter::once(end..end));
        let kept = kept.map(|dropped| std::mem::replace(&mut start, dropped.end)..dropped.start);
        kept.filter(|kept| !kept.is_empty()).collect()
    }
}

/// Where the tag or comment at `start` ends.
fn dropped_markup_end(source: &str, start: usize) -> usize {
    let closer = if source[start..].starts_with("<!--") { "-->" } else { ">" };
    scan_tag(source, start).map(|tag| tag.next).unwrap_or_else(|| {
        source[start..].find(closer).map_or(source.len(), |at| start + at + closer.len())
    })
}

/// Moves an offset that is in or after the stretch `from` to the same place by `to`. One that is
/// inside the stretch goes to its start.
fn translate(offset: usize, from: &Range<usize>, to: &Range<usize>) -> usize {
    if offset < from.end { to.start } else { to.end + (offset - from.end) }
}
