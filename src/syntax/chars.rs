//! Small questions about characters and strings: case, shared ends, and the two kinds of whitespace
//! ([`is_space`] in a tag, [`is_blank`] in prose).

use std::borrow::Cow;
use std::ops::Range;

/// Whether `byte` separates the parts of a tag.
#[inline]
pub(crate) const fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace()
}

/// Whether `c` is whitespace in prose, which is JavaScript's set: Unicode's, with U+FEFF and
/// without U+0085.
#[inline]
pub(crate) fn is_blank(c: char) -> bool {
    c == '\u{FEFF}' || (c.is_whitespace() && c != '\u{85}')
}

/// Whether `code_point` may stand in a tag that is read strictly. Controls other than
/// whitespace, surrogates and noncharacters may not.
pub fn is_html_code_point(code_point: u32) -> bool {
    let noncharacter = (0xFDD0..=0xFDEF).contains(&code_point) || code_point & 0xFFFE == 0xFFFE;
    !noncharacter
        && char::from_u32(code_point).is_some_and(|c| c.is_ascii_whitespace() || !c.is_control())
}

/// Lowercases `A` to `Z` and leaves every other character alone.
pub fn lowercase_ascii(value: &str) -> String {
    value.to_ascii_lowercase()
}

/// [`lowercase_ascii`], without a copy when there is nothing to change.
#[inline]
pub(crate) fn lowercased(value: &str) -> Cow<'_, str> {
    if value.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(value.to_ascii_lowercase())
    } else {
        Cow::Borrowed(value)
    }
}

/// Whether `name` is a small letter and then small letters, digits and hyphens, as nearly every name
/// of an element or an attribute is.
#[inline]
pub(crate) fn is_plain_name(name: &str) -> bool {
    is_plain_spelling(name.as_bytes())
}

/// [`is_plain_name`], for bytes.
#[inline]
pub(crate) fn is_plain_spelling(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_lowercase)
        && name.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// Up to this many attributes, comparing their names is cheaper than hashing them.
pub(crate) const FEW_ATTRIBUTES: usize = 16;

/// One of 64 bits for a name, ASCII case ignored. Names with different bits
/// differ, and most names of one tag get a bit of their own.
#[inline(always)]
pub(crate) fn name_bit(name: &[u8]) -> u64 {
    1 << ((name.len() * 11 + name.last().map_or(0, |last| usize::from(last | 0x20))) % 64)
}

/// Turns each run of whitespace into one space, and removes it from both ends.
///
/// ```
/// assert_eq!(coppice_html::syntax::collapse_space("  a \n\t b  "), "a b");
/// ```
pub fn collapse_space(value: &str) -> String {
    collapse_runs(value.trim_matches(is_blank)).into_owned()
}

/// Turns each run of whitespace into one space, at the ends too.
pub(crate) fn collapse_runs(value: &str) -> Cow<'_, str> {
    let mut collapsed = String::new();
    let mut copied = 0;
    let mut chars = value.char_indices().peekable();
    while let Some((start, first)) = chars.find(|&(_, c)| is_blank(c)) {
        while chars.next_if(|&(_, c)| is_blank(c)).is_some() {}
        let end = chars.peek().map_or(value.len(), |&(at, _)| at);
        if first != ' ' || end > start + 1 {
            collapsed.push_str(&value[copied..start]);
            collapsed.push(' ');
            copied = end;
        }
    }
    if copied == 0 {
        return Cow::Borrowed(value);
    }
    Cow::Owned(collapsed + &value[copied..])
}

/// How many bytes of whole characters two texts begin with in common, and how many of the rest they
/// end with.
pub(crate) fn common_ends(a: &str, b: &str) -> (usize, usize) {
    let same = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
    let head: usize = a.chars().zip(b.chars()).map_while(same).sum();
    (head, a[head..].chars().rev().zip(b[head..].chars().rev()).map_while(same).sum())
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(crate) fn range_within(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// `text` with each range replaced by its string. The ranges are in order and do not overlap.
pub(crate) fn with_replacements(
    text: &str,
    replacements: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>,
) -> String {
    with_replacements_sized(text, replacements, text.len())
}

/// [`with_replacements`], with room for a result of `len` bytes.
pub(crate) fn with_replacements_sized(
    text: &str,
    replacements: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>,
    len: usize,
) -> String {
    let (mut out, mut copied) = (String::with_capacity(len), 0);
    for (range, new) in replacements {
        out.extend([&text[copied..range.start], new.as_ref()]);
        copied = range.end;
    }
    out + &text[copied..]
}

/// The digits that an attribute such as `colspan` begins with, as a number that saturates.
pub(crate) fn leading_number(value: &str) -> Option<u32> {
    let value = value.trim_ascii_start();
    let value = value.strip_prefix('+').unwrap_or(value);
    let digits = value.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| value[..digits].parse().unwrap_or(u32::MAX))
}

/// As many whole characters of `text` as fit in `bytes`.
pub(crate) fn prefix_within(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// [`prefix_within`], with `…` for whatever is cut off.
pub(crate) fn shortened(text: &str, bytes: usize) -> String {
    prefix_within(text, bytes).to_owned() + if text.len() > bytes { "…" } else { "" }
}

/// The start of the first line of `code`, for a message, with `…` for the rest.
pub(crate) fn code_excerpt(code: &str) -> String {
    let line = prefix_within(code.lines().next().unwrap_or_default(), 60);
    shortened(code, line.len())
}

/// White space within a line.
pub(crate) const BLANKS: [char; 2] = [' ', '\t'];

/// The indentation of `line`.
pub(crate) fn leading_blanks(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// U+FEFF, which at the start of a file only says how the file is encoded.
pub(crate) const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// Whether `source` says at once that it is a whole page: after any comments it has a doctype, or a tag
/// for `html`, `head` or `body`.
pub(crate) fn begins_as_page(source: &str) -> bool {
    let mut rest = source[content_start(source, true)..].trim_ascii_start();
    while let Some((_, after)) =
        (rest.starts_with("<!--").then(|| rest["<!".len()..].split_once("-->")).flatten())
            .filter(|(comment, _)| !comment.contains("--!>"))
    {
        rest = after.trim_ascii_start();
    }
    let begins_with =
        |word: &str| rest.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    let ends_name =
        || rest.as_bytes().get("<html".len()).is_some_and(|&next| super::ends_name(next));
    begins_with("<!doctype")
        || (["<html", "<head", "<body"].into_iter().any(begins_with) && ends_name())
}

/// Where a parser begins in `source`: after any byte order mark if it `skips_mark`.
pub(crate) fn content_start(source: &str, skips_mark: bool) -> usize {
    if skips_mark && source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
}
