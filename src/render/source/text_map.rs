//! Where the source spells each character of a parsed text. It is worked out when asked for.

use std::ops::Range;

use crate::lenient_parser::scan_tag;
use crate::standard_parser;
use crate::syntax::{entities, scan};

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
