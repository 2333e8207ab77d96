//! How attribute edits keep clear of template code, for `edit/change/attributes.rs` and `tokens.rs`.

use std::borrow::Cow;
use std::ops::Range;

use ahash::AHashSet;

use super::blocks::quoted;
use crate::edit::change::error::Refusal;
use crate::syntax::template::{BlockTag, Context};
use crate::syntax::{Syntax, decode_entities, with_replacements};
use crate::tree::{Attribute, AttributeBuf};

/// The characters that stand for code while a pattern is applied: a plane for private use.
const STAND_INS: std::ops::RangeInclusive<char> = '\u{F0000}'..='\u{FFFFD}';

/// `change` made to `value`, in which each piece of code counts as one character that is no letter,
/// digit or space. So a pattern can move code whole, and never matches inside it. It may not drop any.
/// A change that `is_text` sees the references around the code decoded.
pub(in crate::edit::change) fn around_code(
    value: &str,
    syntax: Option<Syntax>,
    is_text: bool,
    change: impl Fn(&str) -> Option<String>,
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
    let spelled = with_replacements(value, stand_ins);
    // What spells code with references must stay as it is, or that code would come alive.
    let is_decoded = is_text && syntax.is_some_and(|it| !it.is_verbatim_value("", &spelled));
    let changed = if is_decoded { through_references(&spelled, change) } else { change(&spelled) };
    let Some(changed) = changed else { return Ok(None) };
    let kept: AHashSet<char> = changed.chars().filter(|c| STAND_INS.contains(c)).collect();
    match code.iter().zip(STAND_INS).find(|(_, stand_in)| !kept.contains(stand_in)) {
        Some((lost, _)) => Err(Refusal::CutsCode(format!(
            "the pattern would drop {}",
            quoted(&value[lost.clone()])
        ))),
        None => Ok(Some(restore(changed))),
    }
}

/// The spelling of what `change` makes of the value that `spelled` stands for. Its references are
/// kept if the change does the same with them as without.
fn through_references(spelled: &str, change: impl Fn(&str) -> Option<String>) -> Option<String> {
    let wanted = change(&decode_entities(spelled))?;
    let escaped = || {
        let marks = [('"', "&quot;"), ('\'', "&#39;"), ('<', "&lt;")].into_iter();
        let marks = marks.filter(|&(mark, _)| !spelled.contains(mark));
        marks.fold(wanted.replace('&', "&amp;"), |text, (mark, name)| text.replace(mark, name))
    };
    Some(change(spelled).filter(|new| decode_entities(new) == wanted).unwrap_or_else(escaped))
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

/// The offsets in `value` at which a URL may begin in some branch, given the `urls` that are found
/// with its code blanked. `{% if a %}/b{% else %}/c{% endif %}` is one of those, and has two starts.
pub(in crate::edit::change) fn url_starts(
    value: &str,
    urls: Vec<Range<usize>>,
    syntax: Option<Syntax>,
) -> Vec<Range<usize>> {
    let Some(syntax) = syntax else { return urls };
    let mut starts = Vec::new();
    // Whether nothing of the URL at hand is printed yet, and the same for the start of each open block.
    let (mut is_fresh, mut open, mut at) = (false, Vec::new(), 0);
    let mut firsts = urls.iter().map(|url| url.start).peekable();
    for code in syntax.code_in(value, Context::Tag).chain(std::iter::once(value.len()..value.len()))
    {
        let text = value[at..code.start].trim_ascii_start();
        if !text.is_empty() {
            starts.extend(is_fresh.then_some(code.start - text.len()));
            is_fresh = false;
        }
        while let Some(first) = firsts.next_if(|&first| first <= code.start) {
            starts.push(first);
            is_fresh |= first == code.start;
        }
        let tags = syntax.block_tags(&value[code.clone()]);
        is_fresh &= !tags.is_empty();
        for tag in tags {
            match tag {
                BlockTag::Open(_) => open.push(is_fresh),
                BlockTag::Middle => is_fresh = open.last() == Some(&true),
                BlockTag::Close(_) => (is_fresh, _) = (false, open.pop()),
                BlockTag::MaybeOpen(_) => is_fresh = false,
            }
        }
        at = code.end;
    }
    starts.sort_unstable();
    starts.dedup();
    let end_of = |start: usize| {
        let url = urls.get(urls.partition_point(|url| url.end <= start));
        url.filter(|url| url.start <= start).map_or(value.len(), |url| url.end)
    };
    starts.into_iter().map(|start| start..end_of(start)).collect()
}

/// How a template must hold `new`, which was made from parts of `old`, for those parts to mean what
/// they did. A value with code is held as it is spelled, and one without is held decoded.
pub(in crate::edit::change) fn with_escaping_kept(
    name: &str,
    old: &str,
    new: String,
    syntax: Syntax,
) -> String {
    match [old, &new].map(|value| syntax.is_verbatim_value(name, value)) {
        [true, false] => decode_entities(&new).into_owned(),
        [false, true] => {
            let blanked = with_code_blanked(&new, Some(syntax));
            let escapes = blanked.match_indices(['&', '<', '>', '"']).filter_map(|(at, mark)| {
                let starts_name = |c: char| c.is_ascii_alphanumeric() || c == '#';
                let escaped = match mark {
                    "&" if new[at + 1..].starts_with(starts_name) => "&amp;",
                    "<" => "&lt;",
                    ">" if old.contains('<') => "&gt;",
                    "\"" => "&quot;",
                    _ => return None,
                };
                old.contains(mark).then(|| (at..at + 1, escaped.to_owned()))
            });
            with_replacements(&new, escapes.collect::<Vec<_>>())
        }
        _ => new,
    }
}

/// `new` with its single quotes escaped, if the JSON in `old` had none beside it. It may stand in such
/// quotes, and could not in double ones.
pub(in crate::edit::change) fn within_single_quotes(
    old: &str,
    new: String,
    syntax: Syntax,
) -> String {
    let quotes = |value| {
        Vec::from_iter(with_code_blanked(value, Some(syntax)).match_indices('\'').map(|it| it.0))
    };
    match old.contains("json") && syntax.may_print_quotes(old) && quotes(old).is_empty() {
        true => crate::syntax::with_replacements(
            &new,
            quotes(&new).into_iter().map(|at| (at..at + 1, "&#39;")),
        ),
        false => new,
    }
}
