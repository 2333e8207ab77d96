//! How attribute edits keep clear of template code, for `edit/change/attributes.rs` and `tokens.rs`.

use std::borrow::Cow;
use std::ops::Range;

use crate::edit::change::error::Refusal;
use crate::syntax::template::Context;
use crate::syntax::{Syntax, with_replacements};
use crate::tree::{Attribute, AttributeBuf, Node};

/// The characters that stand for code while a pattern is applied: a plane for private use.
const STAND_INS: std::ops::RangeInclusive<char> = '\u{F0000}'..='\u{FFFFD}';

/// `change` made to `value`, in which each piece of code counts as one character that is no letter,
/// digit or space. So a pattern can keep or drop code whole, and never matches inside it.
pub(in crate::edit::change) fn around_code(
    value: &str,
    syntax: Option<Syntax>,
    change: impl FnOnce(&str) -> Option<String>,
) -> Result<Option<String>, Refusal> {
    let code: Vec<_> = syntax.into_iter().flat_map(|it| it.code_in(value, Context::Tag)).collect();
    if code.is_empty() {
        return Ok(change(value));
    } else if STAND_INS.clone().nth(code.len()).is_none()
        || value.contains(|c| STAND_INS.contains(&c))
    {
        let reason = "the value has too much code, or has characters of private-use plane 15";
        return Err(Refusal::Unwritable(reason.into()));
    }
    let stand_ins: Vec<_> = code.iter().cloned().zip(STAND_INS.map(String::from)).collect();
    let restore = |changed: String| {
        let pieces = changed.char_indices().filter_map(|(at, c)| {
            let piece = code.get(u32::from(c).checked_sub((*STAND_INS.start()).into())? as usize)?;
            Some((at..at + c.len_utf8(), value[piece.clone()].to_owned()))
        });
        with_replacements(&changed, pieces.collect::<Vec<_>>())
    };
    Ok(change(&with_replacements(value, stand_ins)).map(restore))
}

/// `value` with a letter for each byte of its code, so that a list splits only outside the code.
pub(in crate::edit::change) fn with_code_blanked(
    value: &str,
    syntax: Option<Syntax>,
) -> Cow<'_, str> {
    let Some(syntax) = syntax else { return value.into() };
    let blanks =
        syntax.code_in(value, Context::Tag).map(|code| (code.clone(), "x".repeat(code.len())));
    with_replacements(value, blanks.collect::<Vec<_>>()).into()
}

/// Whether `offset` is within a piece of the code in `value`, and not at one of its ends.
pub(in crate::edit::change) fn is_inside_code(
    value: &str,
    offset: usize,
    syntax: Option<Syntax>,
) -> bool {
    let mut code = syntax.into_iter().flat_map(|it| it.code_in(value, Context::Tag));
    code.any(|code| code.start < offset && offset < code.end)
}

/// The part of `list` from its first tag of a block through its last, where a word may or may not
/// be printed.
pub(in crate::edit::change) fn conditional_part(
    list: &str,
    syntax: Option<Syntax>,
) -> Range<usize> {
    let Some(syntax) = syntax else { return 0..0 };
    let tags =
        syntax.code_in(list, Context::Tag).filter(|code| syntax.is_block_tag(&list[code.clone()]));
    tags.reduce(|first, last| first.start..last.end).unwrap_or(0..0)
}

/// What Svelte's `{href}` is short for: `href={href}`.
pub(in crate::edit::change) fn expanded(
    attribute: Attribute<'_>,
    syntax: Option<Syntax>,
) -> Option<AttributeBuf> {
    let code = attribute.name();
    let name = code
        .strip_prefix('{')
        .filter(|_| syntax == Some(Syntax::Svelte))?
        .strip_suffix('}')?
        .trim();
    (!name.starts_with(['.', '@'])).then(|| AttributeBuf::new(name, code))
}

/// Checks that `element` may be given `new`, which it lacks. Svelte refuses `value` beside `bind:value`.
pub(in crate::edit::change) fn check_new(
    element: &Node,
    new: &AttributeBuf,
    syntax: Option<Syntax>,
) -> Result<(), Refusal> {
    match syntax == Some(Syntax::Svelte) && element.has_attribute(&format!("bind:{}", new.name())) {
        true => {
            Err(Refusal::CutsCode(format!("`bind:{}` sets that attribute already", new.name())))
        }
        false => Ok(()),
    }
}

/// Whether new attributes must go first. Code that ends like `-%}` takes away the space after it, so
/// one that followed it would be run together with what the code prints.
pub(in crate::edit::change) fn trims_after_last(element: &Node, syntax: Option<Syntax>) -> bool {
    let last = element.attributes().next_back().zip(syntax);
    last.is_some_and(|(last, syntax)| syntax.trims(last.value().unwrap_or(last.name()))[1])
}
