//! Writing formulas between dollar signs, and finding those that a page writes as text.

use std::ops::Range;

use super::line::LineKind;
use crate::render::conventions::formula::{DELIMITERS, Formula};

/// Appends `formula`. TeX cannot take Markdown's backslashes, and a reader that knows no formulas
/// takes it for ordinary text. So whatever could make a tag, a link or a code span there is spelled
/// in another way that TeX reads alike, mostly by adding a space.
pub(super) fn write(out: &mut String, formula: &Formula, kind: LineKind) {
    let tex = &formula.tex;
    out.push_str(formula.delimiter());
    let mut chars = tex.char_indices();
    // `$` opens and closes mathematics within `\text{…}`.
    let mut in_inner_math = false;
    while let Some((at, c)) = chars.next() {
        let rest = &tex[at + c.len_utf8()..];
        let next = rest.chars().next().unwrap_or(' ');
        match (c, next) {
            ('\\', _) if rest.is_empty() => {}
            ('\\', '\\' | '$') => out.extend([c].into_iter().chain(chars.next().map(|(_, c)| c))),
            ('\\', '|') if kind == LineKind::Cell => {
                out.push_str("\\Vert{}");
                chars.next();
            }
            ('\\', '`') => out.push_str("\\grave"),
            ('|', _) if kind == LineKind::Cell => out.push_str("\\vert{}"),
            ('`', _) if tex[..at].ends_with('\\') => {}
            ('`', _) => out.push('‘'),
            ('\0', _) => out.push(char::REPLACEMENT_CHARACTER),
            ('$', _) if !in_inner_math && !rest.contains('$') => out.push_str("\\$"),
            ('$', _) => {
                in_inner_math = !in_inner_math;
                out.push_str(if in_inner_math { "\\(" } else { "\\)" });
            }
            ('<', 'a'..='z' | 'A'..='Z' | '/' | '!' | '?' | '`' | '|' | '$')
            | (']', '(' | ':' | '[')
            | ('!', '[')
            | (':', '/') => out.extend([c, ' ']),
            ('w' | 'W', '.') if tex[..at].ends_with(['w', 'W']) => out.extend([c, '{', '}']),
            _ => out.push(c),
        }
    }
    out.push_str(formula.delimiter());
}

/// The formulas in `text`, each with its place, delimiters included.
pub(super) fn find_in_text(text: &str) -> Vec<(Range<usize>, Formula)> {
    let mut found = Vec::new();
    // A delimiter that is not closed once is not closed later, which keeps the search linear.
    let mut is_unclosed = [false; DELIMITERS.len()];
    let mut from = 0;
    while let Some(start) = text[from..].find(['$', '\\']).map(|at| from + at) {
        from = start + 1;
        let Some(which) = DELIMITERS.iter().position(|(open, ..)| text[start..].starts_with(open))
        else {
            from += usize::from(text[from..].starts_with(['$', '\\']));
            continue;
        };
        let (open, close, is_display) = DELIMITERS[which];
        from = start + open.len();
        let length = if is_unclosed[which] { None } else { text[from..].find(close) };
        is_unclosed[which] = length.is_none();
        let Some(length) = length else { continue };
        let (tex, end) = (&text[from..from + length], from + length + close.len());
        // Prices are not formulas: "$5 or $6", "$5-$6".
        let is_price = open == "$"
            && (tex.trim() != tex || text[end..].starts_with(|c: char| c.is_ascii_digit()));
        if !is_price {
            found.extend(Formula::new(tex, is_display).map(|formula| (start..end, formula)));
            from = end;
        }
    }
    found
}
