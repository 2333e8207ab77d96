//! Reading one start or end tag for the lenient parser, its scanners and write-back.
//!
//! A tag is read by the strict grammar if it can be. Otherwise *recovery* finds its `>` and keeps what
//! attributes it can.

use std::ops::Range;

use crate::syntax::{FEW_ATTRIBUTES, Tag, is_html_code_point, is_space, name_bit, scan};

/// Where the parts of one attribute lie.
#[derive(Clone, Debug)]
pub(crate) struct RawAttribute {
    pub(crate) name: Range<usize>,
    /// Without its quotes.
    pub(crate) value: Option<Range<usize>>,
    /// After the value's closing quote, or else the value, or else the name.
    pub(crate) end: usize,
    /// Whether the name and the value are known to mean just what they spell.
    pub(super) verbatim: bool,
}

/// Where the parts of one tag lie. Its attributes are in the [`TagReader`].
#[derive(Clone, Debug)]
pub(crate) struct RawTag {
    pub(crate) tag: Tag,
    pub(crate) name: Range<usize>,
    pub(crate) slashed: bool,
    /// After the `>`.
    pub(crate) end: usize,
}

/// Reads the tags of one source, in order of offset.
#[derive(Default)]
pub(crate) struct TagReader {
    /// Those of the last start tag, without duplicates.
    pub(crate) attributes: Vec<RawAttribute>,
    /// Whether NUL stands for U+FFFD, and so is no control character.
    pub(super) replaces_nul: bool,
    /// Recovery ran off the end once. It would again from any later tag, which it passed outside
    /// quotes, and trying would be quadratic.
    no_tag_ends: bool,
    /// How far malformed tags have had to look to find out what they are. It may be past their ends.
    pub(crate) horizon: usize,
}

const TAG_NAME: u8 = 1;
const ENDS_ATTRIBUTE_NAME: u8 = 2;
/// A byte of an attribute's name that reads as itself.
const PLAIN: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut index = 0;
    while index < classes.len() {
        let byte = index as u8;
        if byte.is_ascii_alphanumeric() || matches!(byte, b':' | b'-') {
            classes[index] |= TAG_NAME;
        }
        if is_space(byte) || matches!(byte, b'=' | b'/' | b'"' | b'\'' | b'<' | b'>') {
            classes[index] |= ENDS_ATTRIBUTE_NAME;
        } else if byte != 0 && !byte.is_ascii_uppercase() {
            classes[index] |= PLAIN;
        }
        index += 1;
    }
    classes
};

#[inline]
fn is(byte: u8, class: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

pub(crate) fn ends_attribute_name(byte: u8) -> bool {
    is(byte, ENDS_ATTRIBUTE_NAME)
}

/// Whether `name` would be read as an attribute's name, and as just what it spells.
#[inline]
pub(crate) fn is_plain_attribute_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| is(byte, PLAIN))
}

/// Whether all of `name` would be read as a tag's name.
pub(crate) fn is_tag_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| is(byte, TAG_NAME))
}

/// The first index from `at` on whose byte fails `test`, or else the length.
#[inline]
pub(super) fn skip(bytes: &[u8], mut at: usize, test: impl Fn(u8) -> bool) -> usize {
    while bytes.get(at).is_some_and(|&byte| test(byte)) {
        at += 1;
    }
    at
}

/// Reads the name that starts at `start`, if one does.
#[inline(always)]
pub(super) fn read_name(bytes: &[u8], start: usize) -> Option<(Tag, Range<usize>)> {
    if !bytes.get(start)?.is_ascii_alphabetic() {
        return None;
    }
    let end = skip(bytes, scan::skip_plain(bytes, start), |byte| is(byte, TAG_NAME));
    let name = &bytes[start..end];
    // Setting bit 5 lowercases a letter, and leaves digits, `:` and `-` as they are.
    let word = match bytes[start..].first_chunk() {
        Some(word) => {
            (u64::from_le_bytes(*word) | 0x2020_2020_2020_2020)
                & u64::MAX >> (64 - 8 * name.len().min(8))
        }
        None => name.iter().rev().fold(0, |word, byte| word << 8 | u64::from(byte | 0x20)),
    };
    Some((Tag::of_word(word, name), start..end))
}

impl TagReader {
    /// A reader for source that has not been normalized.
    pub(crate) fn for_source() -> TagReader {
        TagReader { replaces_nul: true, ..TagReader::default() }
    }

    /// Reads the start tag whose `<` is at `start`; `None` if there is none or it never ends.
    #[inline(always)]
    pub(crate) fn start_tag(&mut self, source: &str, start: usize) -> Option<RawTag> {
        let (tag, name) = read_name(source.as_bytes(), start + 1)?;
        // Recovery reads a well-formed tag as the strict grammar does, unless a value holds `<`
        // or is a lone `/`. Only then does it matter whether there are duplicates or control characters.
        if let Some((end, slashed, is_delicate)) = self.well_formed(source.as_bytes(), name.end) {
            let distinct = self.drop_duplicates(source);
            if !is_delicate || (distinct && self.is_printable(&source[start..end])) {
                return Some(RawTag { tag, name, slashed, end });
            }
        }
        let (end, slashed) = self.recover(source, name.end)?;
        Some(RawTag { tag, name, slashed, end })
    }

    /// Reads a malformed tag from the end of its name. Returns its end, and whether it has a final
    /// slash.
    #[cold]
    fn recover(&mut self, source: &str, name_end: usize) -> Option<(usize, bool)> {
        // The strict grammar gave up before any `>` after its last attribute, or in an open quote.
        let strict_end = self.attributes.last().map_or(name_end, |last| last.end);
        self.look_at(scan::find(source.as_bytes(), strict_end, [b'>']));
        let (close, in_quote) = self.find_close(source.as_bytes(), name_end)?;
        let slashed = !in_quote
            && match source.as_bytes()[name_end..close] {
                [b'/'] => true,
                [.., before, b'/'] => is_space(before),
                _ => false,
            };
        self.recover_attributes(&source[..close - usize::from(slashed)], name_end);
        Some((close + 1, slashed))
    }

    /// Reads the start tag whose `<` is at `start` by the strict grammar alone.
    pub(super) fn strict_start_tag(&mut self, source: &str, start: usize) -> Option<RawTag> {
        let (tag, name) = read_name(source.as_bytes(), start + 1)?;
        let (end, slashed, _) = self.well_formed(source.as_bytes(), name.end)?;
        (self.drop_duplicates(source) && self.is_printable(&source[start..end])).then_some(RawTag {
            tag,
            name,
            slashed,
            end,
        })
    }

    /// Reads the end tag whose `</` is at `start`; `None` if there is none or it never ends.
    #[inline(always)]
    pub(super) fn end_tag(&mut self, source: &str, start: usize) -> Option<RawTag> {
        let bytes = source.as_bytes();
        let (tag, name) = read_name(bytes, start + 2)?;
        let close = if bytes.get(name.end) == Some(&b'>') {
            name.end
        } else {
            self.find_close(bytes, name.end)?.0
        };
        Some(RawTag { tag, name, slashed: false, end: close + 1 })
    }

    /// Reads attributes from `at` by the strict grammar, but for duplicates and control characters.
    /// Returns the tag's end, whether it has a final slash, and whether recovery might
    /// read it otherwise.
    #[inline(always)]
    fn well_formed(&mut self, bytes: &[u8], mut at: usize) -> Option<(usize, bool, bool)> {
        self.attributes.clear();
        let mut is_delicate = false;
        loop {
            // Nearly every attribute is one space, a plain name and a plain value in double quotes.
            while bytes.get(at) == Some(&b' ') {
                let name = at + 1..scan::skip_plain(bytes, at + 1);
                if name.is_empty() || bytes.get(name.end..name.end + 2) != Some(b"=\"") {
                    break;
                }
                let start = name.end + 2;
                let close = scan::find(bytes, start, [b'"', b'<', b'&', b'\r', 0]);
                if bytes.get(close) != Some(&b'"') {
                    break;
                }
                at = close + 1;
                let value = Some(start..close);
                self.attributes.push(RawAttribute { name, value, end: at, verbatim: true });
            }
            if bytes.get(at) == Some(&b'>') {
                return Some((at + 1, false, is_delicate));
            }

            let start = skip(bytes, at, is_space);
            match *bytes.get(start)? {
                b'>' => return Some((start + 1, false, is_delicate)),
                b'/' => {
                    return (*bytes.get(start + 1)? == b'>').then_some((
                        start + 2,
                        true,
                        is_delicate,
                    ));
                }
                byte if start == at || ends_attribute_name(byte) => return None,
                _ => {}
            }
            let plain_end = skip(bytes, start, |byte| is(byte, PLAIN));
            at = skip(bytes, plain_end, |byte| !ends_attribute_name(byte));
            let (name, mut value, mut verbatim) = (start..at, None, at == plain_end);

            let equals = skip(bytes, at, is_space);
            if bytes.get(equals) == Some(&b'=') {
                let open = skip(bytes, equals + 1, is_space);
                if let quote @ (b'"' | b'\'') = *bytes.get(open)? {
                    at = scan::find(bytes, open + 1, [quote, b'<', b'&', b'\r', 0]);
                    while bytes.get(at) != Some(&quote) {
                        if at == bytes.len() {
                            self.look_at(at);
                            return None;
                        }
                        is_delicate |= bytes[at] == b'<';
                        verbatim &= bytes[at] == b'<';
                        at = scan::find(bytes, at + 1, [quote, b'<', b'&', b'\r', 0]);
                    }
                    value = Some(open + 1..at);
                    at += 1;
                } else {
                    at = skip(bytes, open, |byte| !is_space(byte) && !b"\"'<>=`".contains(&byte));
                    if at == open {
                        return None;
                    }
                    is_delicate |= &bytes[open..at] == b"/";
                    (value, verbatim) = (Some(open..at), false);
                }
            }
            self.attributes.push(RawAttribute { name, value, end: at, verbatim });
        }
    }

    fn look_at(&mut self, offset: usize) {
        self.horizon = self.horizon.max(offset + 1);
    }

    /// Finds the `>` that ends a malformed tag, and says whether it is in an unclosed quote.
    fn find_close(&mut self, bytes: &[u8], mut at: usize) -> Option<(usize, bool)> {
        while !self.no_tag_ends {
            let open = scan::find(bytes, at, [b'>', b'"', b'\'']);
            let close = match bytes.get(open) {
                Some(b'>') => return Some((open, false)),
                Some(&quote) => {
                    at = scan::find(bytes, open + 1, [quote, b'<']) + 1;
                    if bytes.get(at - 1) == Some(&quote) {
                        continue;
                    }
                    self.look_at(at - 1);
                    scan::find(bytes, open + 1, [b'>'])
                }
                None => open,
            };
            if close < bytes.len() {
                return Some((close, true));
            }
            self.look_at(close);
            self.no_tag_ends = true;
        }
        None
    }

    /// Reads what attributes it can from `at` to the end of `area`.
    pub(super) fn recover_attributes(&mut self, area: &str, mut at: usize) {
        let bytes = area.as_bytes();
        self.attributes.clear();
        loop {
            let start = skip(bytes, at, |byte| ends_attribute_name(byte) && byte != b'/');
            at = skip(bytes, start, |byte| !ends_attribute_name(byte));
            if at == start {
                break;
            }
            let (name, mut value) = (start..at, None);
            let equals = skip(bytes, at, is_space);
            if bytes.get(equals) == Some(&b'=') {
                let open = skip(bytes, equals + 1, is_space);
                if let Some(&quote @ (b'"' | b'\'')) = bytes.get(open) {
                    let close = scan::find(bytes, open + 1, [quote]);
                    value = (close < bytes.len()).then_some(open + 1..close);
                    at = bytes.len().min(close + 1);
                } else {
                    at = skip(bytes, open, |byte| !is_space(byte));
                    value = (at > open).then_some(open..at);
                }
            }
            self.attributes.push(RawAttribute { name, value, end: at, verbatim: false });
        }
        self.drop_duplicates(area);
    }

    /// Keeps the first attribute of each name, and says whether that was all of them.
    #[inline(always)]
    fn drop_duplicates(&mut self, source: &str) -> bool {
        let count = self.attributes.len();
        let sketch = |RawAttribute { name, verbatim, .. }: &RawAttribute| {
            let name = &source.as_bytes()[name.clone()];
            if !verbatim && name.contains(&0) { u64::MAX } else { name_bit(name) }
        };
        let add = |seen: u64, bit: u64| (seen & bit == 0).then_some(seen | bit);
        if count < 2 || self.attributes.iter().map(sketch).try_fold(0, add).is_some() {
            return true;
        }
        self.compare_names(source);
        self.attributes.len() == count
    }

    #[cold]
    fn compare_names(&mut self, source: &str) {
        let name = |attribute: &RawAttribute| &source[attribute.name.clone()];
        let repeats = |(at, attribute): (usize, &RawAttribute)| {
            self.attributes[..at]
                .iter()
                .any(|earlier| name(earlier).eq_ignore_ascii_case(name(attribute)))
                || (!attribute.verbatim && name(attribute).contains('\0'))
        };
        if self.attributes.len() > FEW_ATTRIBUTES || self.attributes.iter().enumerate().any(repeats)
        {
            let mut seen = ahash::AHashSet::new();
            let replaces_nul = self.replaces_nul;
            self.attributes.retain(|attribute| {
                seen.insert(super::decode::name(name(attribute), replaces_nul))
            });
        }
    }

    fn is_printable(&self, tag: &str) -> bool {
        tag.chars().all(|c| is_html_code_point(c.into()) || (c == '\0' && self.replaces_nul))
    }
}
