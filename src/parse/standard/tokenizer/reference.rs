//! Character references:
//! <https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state>.

use crate::provenance::ParseErrorId;
use crate::syntax::{entities, is_html_code_point};

/// The longest of the legacy names, which need no `;`.
const LONGEST_LEGACY_NAME: usize = 6;

/// What `&#x80;` to `&#x9F;` stand for: that row of windows-1252. Asking `encoding_rs` would link all
/// its tables into a program that decodes nothing.
#[rustfmt::skip]
const C1_REPLACEMENTS: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8D}', 'Ž', '\u{8F}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9D}', 'ž', 'Ÿ',
];

#[derive(Clone, Copy)]
pub(super) enum Value {
    Named(&'static str),
    Numeric(char),
}

impl Value {
    pub(super) fn len(self) -> usize {
        match self {
            Self::Named(text) => text.len(),
            Self::Numeric(c) => c.len_utf8(),
        }
    }
}

/// What an `&` turned out to begin.
pub(super) struct Reference {
    /// `None` when the characters stand for themselves.
    pub(super) value: Option<Value>,
    /// Where reading stopped.
    pub(super) end: usize,
    /// An error of spelling, which lies at `end`.
    pub(super) misspelling: Option<ParseErrorId>,
    /// An error in the number, which covers the whole reference.
    pub(super) bad_number: Option<ParseErrorId>,
}

impl Reference {
    fn literal(end: usize, misspelling: Option<ParseErrorId>) -> Self {
        Self { value: None, end, misspelling, bad_number: None }
    }

    fn of(value: Value, end: usize, terminated: bool) -> Self {
        let misspelling =
            (!terminated).then_some(ParseErrorId::MissingSemicolonAfterCharacterReference);
        Self { value: Some(value), end, misspelling, bad_number: None }
    }
}

/// Reads what follows the `&` at `at`.
#[inline]
pub(super) fn read(source: &str, at: usize, in_attribute: bool) -> Reference {
    match source.as_bytes()[at + 1..] {
        [b'#', b'x' | b'X', ..] => numeric(source.as_bytes(), at + 3, 16),
        [b'#', ..] => numeric(source.as_bytes(), at + 2, 10),
        _ => named(source, at + 1, in_attribute),
    }
}

/// Appends what the `&` at the start of `text` means there, and returns how many bytes spelled it.
pub(crate) fn push_reference(out: &mut String, text: &str, in_attribute: bool) -> usize {
    let Reference { value, end, .. } = read(text, 0, in_attribute);
    match value {
        Some(Value::Named(named)) => out.push_str(named),
        Some(Value::Numeric(c)) => out.push(c),
        None => out.push_str(&text[..end]),
    }
    end
}

fn named(source: &str, start: usize, in_attribute: bool) -> Reference {
    let bytes = source.as_bytes();
    let len = bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let end = start + len;
    let next = bytes.get(end).copied();
    let terminated = len > 0 && next == Some(b';');
    if terminated
        && len < entities::LONGEST_NAME
        && let Some(text) = entities::lookup(&source[start..=end])
    {
        return Reference::of(Value::Named(text), end + 1, true);
    }
    // A query string such as `?a=1&copy=2` is left alone.
    if in_attribute && next == Some(b'=') {
        return Reference::literal(end, None);
    }
    let legacy = (2..=len.min(LONGEST_LEGACY_NAME))
        .rev()
        .find_map(|len| Some((entities::lookup(&source[start..start + len])?, start + len)));
    match legacy {
        Some((_, stop)) if in_attribute && stop < end => Reference::literal(end, None),
        Some((text, stop)) => Reference::of(Value::Named(text), stop, false),
        None => Reference::literal(
            end,
            terminated.then_some(ParseErrorId::UnknownNamedCharacterReference),
        ),
    }
}

fn numeric(bytes: &[u8], start: usize, radix: u32) -> Reference {
    let (number, end) = entities::read_digits(bytes, start, radix);
    if end == start {
        return Reference::literal(
            end,
            Some(ParseErrorId::AbsenceOfDigitsInNumericCharacterReference),
        );
    }
    let terminated = bytes.get(end) == Some(&b';');
    let (c, bad_number) = character(number);
    Reference {
        bad_number,
        ..Reference::of(Value::Numeric(c), end + usize::from(terminated), terminated)
    }
}

/// <https://html.spec.whatwg.org/multipage/parsing.html#numeric-character-reference-end-state>
fn character(number: u32) -> (char, Option<ParseErrorId>) {
    use ParseErrorId::*;
    const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;
    match char::from_u32(number) {
        None if number > char::MAX.into() => {
            (REPLACEMENT, Some(CharacterReferenceOutsideUnicodeRange))
        }
        None => (REPLACEMENT, Some(SurrogateCharacterReference)),
        Some('\0') => (REPLACEMENT, Some(NullCharacterReference)),
        Some(c @ '\u{80}'..='\u{9F}') => {
            (C1_REPLACEMENTS[c as usize - 0x80], Some(ControlCharacterReference))
        }
        Some(c) if c != '\r' && is_html_code_point(number) => (c, None),
        Some(c) if c.is_control() => (c, Some(ControlCharacterReference)),
        Some(c) => (c, Some(NoncharacterCharacterReference)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_c1_replacements_are_those_of_windows_1252() {
        let row = Vec::from_iter(0x80..=0x9F);
        let (decoded, _) = encoding_rs::WINDOWS_1252.decode_without_bom_handling(&row);
        assert_eq!(String::from_iter(super::C1_REPLACEMENTS), decoded);
    }
}
