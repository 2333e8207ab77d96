//! Character references: the table of names, and the lenient way of decoding them.

use std::borrow::Cow;

use super::entity_table::ENTITIES;
use super::scan;

/// The length of the longest name, with its `;`.
pub(crate) const LONGEST_NAME: usize = 32;

/// The text for `name`, which has no `&` and ends in `;` unless it is a legacy name.
#[inline]
pub(crate) fn lookup(name: &str) -> Option<&'static str> {
    // Nearly every reference on a real page is one of these, and they need no hashing.
    match name {
        "amp;" => Some("&"),
        "lt;" => Some("<"),
        "gt;" => Some(">"),
        "quot;" => Some("\""),
        "nbsp;" => Some("\u{A0}"),
        _ => ENTITIES.get(name).copied(),
    }
}

/// The text that `&name;` stands for.
///
/// ```
/// assert_eq!(coppice_html::syntax::named_entity("copy"), Some("©"));
/// ```
pub fn named_entity(name: &str) -> Option<&'static str> {
    lookup(&format!("{name};"))
}

/// Every name that [`named_entity`] knows, with its text, in no particular order.
pub fn named_entities() -> impl Iterator<Item = (&'static str, &'static str)> {
    ENTITIES.entries().filter_map(|(name, text)| Some((name.strip_suffix(';')?, *text)))
}

/// Decodes the numeric and named references that end in `;`, and leaves anything else as it is.
///
/// ```
/// use coppice_html::syntax::decode_entities;
///
/// assert_eq!(decode_entities("&lt;&#169;&bogus;&amp"), "<©&bogus;&amp");
/// ```
pub fn decode_entities(value: &str) -> Cow<'_, str> {
    let mut at = scan::find(value.as_bytes(), 0, [b'&']);
    if at == value.len() {
        return Cow::Borrowed(value);
    }
    let mut decoded = String::with_capacity(value.len());
    let mut copied = 0;
    while at < value.len() {
        decoded.push_str(&value[copied..at]);
        copied = at + push_reference(&mut decoded, &value[at..]);
        at = scan::find(value.as_bytes(), copied, [b'&']);
    }
    Cow::Owned(decoded + &value[copied..])
}

/// Appends what the `&` at the start of `text` means, and returns how many bytes spelled it.
pub(crate) fn push_reference(out: &mut String, text: &str) -> usize {
    if let Some((c, len)) = numeric_reference(text.as_bytes()) {
        out.push(c);
        len
    } else if let Some((named, len)) = named_reference(text) {
        out.push_str(named);
        len
    } else {
        out.push('&');
        1
    }
}

fn named_reference(text: &str) -> Option<(&'static str, usize)> {
    let mut name = text.bytes().skip(1).take(LONGEST_NAME);
    let semicolon = 1 + name.position(|byte| !byte.is_ascii_alphanumeric())?;
    if text.as_bytes()[semicolon] != b';' {
        return None;
    }
    Some((lookup(&text[1..=semicolon])?, semicolon + 1))
}

/// The number that the digits from `start` on spell, saturated, and where they end.
#[inline]
pub(crate) fn read_digits(text: &[u8], start: usize, radix: u32) -> (u32, usize) {
    let digits = text[start..].iter().map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, start), |(number, end), digit| {
        (number.saturating_mul(radix).saturating_add(digit), end + 1)
    })
}

fn numeric_reference(text: &[u8]) -> Option<(char, usize)> {
    let (radix, start) = match text {
        [_, b'#', b'x' | b'X', ..] => (16, 3),
        [_, b'#', ..] => (10, 2),
        _ => return None,
    };
    let (number, end) = read_digits(text, start, radix);
    let c = char::from_u32(number).filter(|&c| c != '\0').unwrap_or(char::REPLACEMENT_CHARACTER);
    (end > start && text.get(end) == Some(&b';')).then_some((c, end + 1))
}
