//! Finds the captures that are written in a string: `$NAME`, `$...NAME`, `$_` and `${NAME|filter}`.
//!
//! A pattern binds these holes and a replacement fills them. Every other dollar sign is text, so
//! PHP's `$user` and `$_GET` need no escape. `$$NAME` is the text `$NAME`.

use std::ops::Range;

/// One place where a capture is written.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hole {
    /// Empty for `$_`, which matches and keeps nothing.
    pub(super) name: String,
    /// Whether it has the three dots.
    pub(super) is_many: bool,
    pub(super) filters: Vec<String>,
    /// Where it is written, in bytes.
    pub(super) at: Range<usize>,
}

/// A string is a row of these.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum TextPart {
    Literal(String),
    Hole(Hole),
}

/// The parts of `text[range]`, with their escapes undone.
pub(super) fn split(text: &str, range: Range<usize>) -> Vec<TextPart> {
    let (text, mut at) = (&text[..range.end], range.start);
    let (mut parts, mut literal) = (Vec::new(), String::new());
    while let Some(dollar) = text[at..].find('$').map(|len| at + len) {
        literal.push_str(&text[at..dollar]);
        if let Some(hole) = read(text, dollar) {
            parts.extend(
                (!literal.is_empty()).then(|| TextPart::Literal(std::mem::take(&mut literal))),
            );
            at = hole.at.end;
            parts.push(TextPart::Hole(hole));
        } else {
            literal.push('$');
            at = dollar + if read(text, dollar + 1).is_some() { 2 } else { 1 };
        }
    }
    literal.push_str(&text[at..]);
    parts.extend((!literal.is_empty()).then_some(TextPart::Literal(literal)));
    parts
}

/// The holes of `text`, in order.
pub(super) fn holes_in(text: &str) -> impl Iterator<Item = Hole> + use<> {
    split(text, 0..text.len()).into_iter().filter_map(|part| match part {
        TextPart::Hole(hole) => Some(hole),
        TextPart::Literal(_) => None,
    })
}

/// The hole that starts at `start`, if one does.
fn read(text: &str, start: usize) -> Option<Hole> {
    let rest = text[start..].strip_prefix('$')?;
    let (is_braced, rest) = rest.strip_prefix('{').map_or((false, rest), |rest| (true, rest));
    let (is_many, rest) = rest.strip_prefix("...").map_or((false, rest), |rest| (true, rest));
    let is_in_name = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    let word = &rest[..rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())];
    let name = if word == "_" { word } else { word.trim_end_matches('_') };
    let mut rest = &rest[name.len()..];
    // `$User` and `$_post` are variables of some program, while `$SIZEpx` is a capture and a unit.
    let is_variable = name.len() == 1 && rest.starts_with(|c: char| c.is_ascii_lowercase());
    if is_variable || !(name == "_" || name.starts_with(|c: char| c.is_ascii_uppercase())) {
        return None;
    }
    let mut filters = Vec::new();
    if is_braced {
        let is_in_filters = |c: char| c.is_alphanumeric() || "|-_ ".contains(c);
        let (list, after) = rest.split_at(rest.find(|c| !is_in_filters(c))?);
        let mut names = list.split('|').map(str::trim);
        names.next().filter(|before| before.is_empty())?;
        filters.extend(names.map(String::from));
        rest = after.strip_prefix('}')?;
    }
    let name = if name == "_" { String::new() } else { name.into() };
    Some(Hole { name, is_many, filters, at: start..text.len() - rest.len() })
}
