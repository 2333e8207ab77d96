//! Reading one tag of a template or of XML, by a browser's grammar with code skipped wherever it
//! stands.
//!
//! Code between attributes is read as an attribute with no value, whose name is the code. Repeated
//! names are kept, since the branches of `{% if %}` may each have a `class`.

use crate::parse::lenient::tag::{read_name, skip};
use crate::parse::lenient::{RawAttribute, RawTag};
use crate::syntax::raw_text::ends_name;
use crate::syntax::template::{BlockTag, CodeFinder, Context, Found, Lexicon};
use crate::syntax::{Syntax, Tag, is_space, scan};

/// Whether all of `name` would be read as an element's name.
pub(crate) fn is_element_name(syntax: Syntax, name: &str) -> bool {
    if is_plain_name(syntax, name) {
        return true;
    }
    let mut finder = CodeFinder::new(syntax, name);
    starts_name(&mut finder, 0)
        && end_of_name(&mut finder, 0) == name.len()
        && is_whole(syntax, name)
}

/// Whether all of `name` would be read as an attribute's name, or as code between attributes.
pub(crate) fn is_attribute_name(syntax: Syntax, name: &str) -> bool {
    if is_plain_name(syntax, name) || (syntax.language().long_name)(name) == Some(name.len()) {
        return true;
    }
    let is_one_word = end_of_attribute_name(&mut CodeFinder::new(syntax, name), 0) == name.len();
    !name.is_empty() && is_one_word && is_whole(syntax, name)
}

/// Whether `name` is of the commonest kind, which only custom delimiters can take for code.
fn is_plain_name(syntax: Syntax, name: &str) -> bool {
    crate::syntax::is_plain_name(name) && !matches!(syntax, Syntax::Custom(_))
}

/// False if `name` leaves code open, or has what XML allows in no name.
fn is_whole(syntax: Syntax, name: &str) -> bool {
    if syntax == Syntax::Xml {
        let is_allowed = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || "-_:.".contains(c);
        return name.chars().all(is_allowed) && !name.starts_with(|c: char| c.is_ascii_digit());
    }
    // Only PHP takes an opener with no closer for code, and that would swallow the space.
    let spaced = format!("{name} ");
    CodeFinder::new(syntax, &spaced).skip_to(0, Context::Tag, is_space) == name.len()
}

/// Whether an element's name starts at `at`. It may start with code that prints it: `<{{ tag }}>`.
pub(super) fn starts_name(finder: &mut CodeFinder<'_>, at: usize) -> bool {
    let (syntax, text) = (finder.syntax, finder.text);
    match text.as_bytes().get(at) {
        Some(b'a'..=b'z' | b'A'..=b'Z') => true,
        Some(b'_' | 0x80..) => syntax == Syntax::Xml,
        // Ember's `<:header>` and `<@item>`.
        Some(b':' | b'@') if matches!(syntax, Syntax::Handlebars | Syntax::Ember) => {
            text[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic())
        }
        _ if syntax.is_case_sensitive() => false,
        _ => finder.end_of_code(at, Context::Tag).is_some_and(|end| {
            !syntax.is_block_tag(&text[at..end]) || end_of_branches(finder, at).is_some()
        }),
    }
}

/// The end of the block that opens at `start`, if it holds only names, as in
/// `<{% if link %}a{% else %}span{% endif %}>`.
fn end_of_branches(finder: &mut CodeFinder<'_>, start: usize) -> Option<usize> {
    let (mut at, mut depth) = (start, 0usize);
    loop {
        let stops = |byte| ends_name(byte) || byte == b'<';
        let Found::Code(code) = finder.next(at, Context::Tag, stops) else { return None };
        at = code.end;
        for tag in finder.syntax.block_tags(&finder.text[code]) {
            match tag {
                BlockTag::Open(_) => depth += 1,
                BlockTag::Close(_) => depth = depth.checked_sub(1)?,
                BlockTag::Middle if depth == 0 => return None,
                _ => {}
            }
        }
        if depth == 0 {
            return Some(at);
        }
    }
}

/// Code right after a name is part of it in `<h{{ level }}>` and `<x-{{ kind }}>`, but prints
/// attributes in `<div{{ attrs }}>`. It is taken for part of the name if that is not yet whole.
fn end_of_name(finder: &mut CodeFinder<'_>, start: usize) -> usize {
    let mut at = finder.marks().map_or(start, |_| scan::skip_plain(finder.text.as_bytes(), start));
    loop {
        let code = match finder.next(at, Context::Tag, ends_name) {
            Found::Code(code) => code,
            Found::Stop(end) => return end,
        };
        let name = &finder.text[start..code.start];
        let is_unfinished = (name.len() <= 1 && Tag::of(name) == Tag::Other)
            || name.ends_with(['-', ':', '_', '.']);
        if !is_unfinished {
            return code.start;
        }
        at = end_of_branches(finder, code.start).unwrap_or(code.end);
    }
}

fn end_of_attribute_name(finder: &mut CodeFinder<'_>, start: usize) -> usize {
    if let Some(len) = (finder.syntax.language().long_name)(&finder.text[start..]) {
        return start + len;
    }
    // A name may begin with `=`, though it can hold no other.
    let start = start + usize::from(finder.text[start..].starts_with('='));
    finder.end_of_word(start, |byte| ends_name(byte) || byte == b'=', |_| true).0
}

/// Reads the start tag whose `<` is at `start`, and puts its attributes in `attributes`. `None` if
/// it never ends.
pub(crate) fn read_start_tag(
    finder: &mut CodeFinder<'_>,
    start: usize,
    attributes: &mut Vec<RawAttribute>,
) -> Option<RawTag> {
    read_tag(finder, start + "<".len(), attributes)
}

/// Reads the rest of a start or end tag from its name on.
#[inline(always)]
pub(super) fn read_tag(
    finder: &mut CodeFinder<'_>,
    name_start: usize,
    attributes: &mut Vec<RawAttribute>,
) -> Option<RawTag> {
    let bytes = finder.text.as_bytes();
    // No code begins within a name of HTML's own kind, nor at a space or a `>` after it.
    let plain = finder.marks().and_then(|_| read_name(bytes, name_start));
    let (tag, name) = plain
        .filter(|(_, name)| matches!(bytes.get(name.end), Some(b' ' | b'>')))
        .unwrap_or_else(|| {
            let name = name_start..end_of_name(finder, name_start);
            (Tag::of(&finder.text[name.clone()]), name)
        });
    let mut at = name.end;
    attributes.clear();
    loop {
        while let Some(attribute) = plain_attribute(finder, at) {
            at = attribute.end;
            attributes.push(attribute);
        }
        if bytes.get(at) == Some(&b'>') {
            return Some(RawTag { tag, name, slashed: false, end: at + 1 });
        }
        while let next = skip(bytes, at, is_space)
            && finder.syntax == Syntax::Svelte
            && matches!(bytes[next..], [b'/', b'/' | b'*', ..])
        {
            at = Lexicon::JavaScript.skip_literal(bytes, next)?;
        }
        let start = skip(bytes, at, |byte| is_space(byte) || byte == b'/');
        if *bytes.get(start)? == b'>' {
            let slashed = start > at && bytes[start - 1] == b'/';
            return Some(RawTag { tag, name, slashed, end: start + 1 });
        }
        let attribute = read_attribute(finder, start)?;
        at = attribute.end;
        attributes.push(attribute);
    }
}

/// What nearly every attribute is: one space, a plain name, and a value in double quotes that has no
/// code and needs no decoding.
#[inline(always)]
fn plain_attribute(finder: &CodeFinder<'_>, at: usize) -> Option<RawAttribute> {
    let (bytes, [a, b, c]) = (finder.text.as_bytes(), finder.marks()?);
    (bytes.get(at) == Some(&b' ')).then_some(())?;
    let name = at + 1..scan::skip_plain(bytes, at + 1);
    (!name.is_empty() && bytes.get(name.end..name.end + 2) == Some(b"=\"")).then_some(())?;
    let close = scan::find(bytes, name.end + 2, [b'"', b'&', b'\r', 0, a, b, c]);
    let value = Some(name.end + 2..close);
    (bytes.get(close) == Some(&b'"')).then(|| RawAttribute {
        name,
        value,
        end: close + 1,
        verbatim: true,
    })
}

/// A value with no quotes also ends with its branch, as in `{% if a %}class=b{% endif %}`.
fn end_of_bare_value(finder: &mut CodeFinder<'_>, start: usize) -> usize {
    let (mut at, mut depth) = (start, 0usize);
    loop {
        let code = match finder.next(at, Context::Tag, |byte| is_space(byte) || byte == b'>') {
            Found::Code(code) => code,
            Found::Stop(end) => return end,
        };
        for tag in finder.syntax.block_tags(&finder.text[code.clone()]) {
            match tag {
                BlockTag::Middle | BlockTag::Close(_) if depth == 0 && code.start > start => {
                    return code.start;
                }
                BlockTag::Close(_) => depth = depth.saturating_sub(1),
                BlockTag::Open(_) => depth += 1,
                _ => {}
            }
        }
        at = code.end;
    }
}

fn read_attribute(finder: &mut CodeFinder<'_>, start: usize) -> Option<RawAttribute> {
    let bytes = finder.text.as_bytes();
    let name = start..end_of_attribute_name(finder, start);
    let equals = skip(bytes, name.end, is_space);
    if bytes.get(equals) != Some(&b'=') {
        return Some(RawAttribute { end: name.end, name, value: None, verbatim: false });
    }
    let open = skip(bytes, equals + 1, is_space);
    let (value, end) = if let quote @ (b'"' | b'\'') = *bytes.get(open)? {
        let close = finder.skip_to_byte(open + 1, Context::Tag, quote);
        bytes.get(close)?;
        (open + 1..close, close + 1)
    } else {
        let end = end_of_bare_value(finder, open);
        // In `<Icon size={2}/>` the slash closes the element. To a browser it is part of the value.
        let closes =
            finder.syntax.is_case_sensitive() && end > open && bytes[end - 1..].starts_with(b"/>");
        (open..end - usize::from(closes), end - usize::from(closes))
    };
    Some(RawAttribute { name, value: Some(value), end, verbatim: false })
}
