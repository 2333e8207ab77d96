//! Choosing between `*` and `<em>`.
//!
//! CommonMark reads a delimiter by the characters on either side of it, so that `**注意：**这` is
//! not bold. A style gets delimiters only where every reader must pair them as meant.
//!
//! <https://spec.commonmark.org/0.31.2/#emphasis-and-strong-emphasis>

use super::inline::Style;
use super::line::{Line, Mark};

/// What lies on one side of a delimiter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Space,
    Punctuation,
    Word,
    /// A symbol, say, which versions of CommonMark class differently.
    Doubtful,
    /// Whitespace to some readers only.
    DoubtfulSpace,
}

impl Side {
    fn of(c: char) -> Side {
        match c {
            ' ' | '\u{A0}' | '\u{202F}' | '\u{3000}' => Side::Space,
            _ if c.is_ascii_punctuation() => Side::Punctuation,
            '¡' | '«' | '»' | '¿' | '‐'..='‧' | '、' | '。' | '〈'..='】' => {
                Side::Punctuation
            }
            '！' | '（' | '）' | '，' | '：' | '；' | '？' => Side::Punctuation,
            // Enclosed letters are symbols, for all that they are alphabetic.
            'Ⓐ'..='ⓩ' | '🄰'..='🆉' => Side::Doubtful,
            _ if c.is_alphanumeric() => Side::Word,
            _ if c.is_whitespace() => Side::DoubtfulSpace,
            _ => Side::Doubtful,
        }
    }
}

/// Whether a delimiter surely flanks the content on its `inner` side.
fn flanks(inner: Side, outer: Side) -> bool {
    match inner {
        Side::Word => true,
        Side::Space | Side::DoubtfulSpace => false,
        Side::Punctuation | Side::Doubtful => matches!(outer, Side::Space | Side::Punctuation),
    }
}

/// Decides for each emphasis and strikethrough in `line` whether it is written as HTML.
pub(super) fn choose_spellings(line: &mut Line<'_>) {
    // Where each style that was given asterisks opens and closes, for the two that can be open.
    let mut starred: [Option<(usize, usize)>; 2] = [None; 2];
    let has_strike = (0..line.marks.len()).any(|mark| is_strike(line, mark));
    for open in 0..line.marks.len() {
        let (_, Mark::Open { style, close, .. }) = line.marks[open] else { continue };
        if !matches!(style, Style::Emphasis | Style::Strong | Style::Strike) {
            continue;
        }
        let fits_reader = |skips_tildes: bool| {
            let sides = |mark| (before(line, mark, skips_tildes), after(line, mark, skips_tildes));
            let ((left, right), (last, next)) = (sides(open), sides(close));
            let touches =
                |mark: usize| mark + 1 == open && line.marks[mark].0 == line.marks[open].0;
            let may_close = left != Side::Space && (left, right) != (Side::Punctuation, Side::Word);
            // Asterisks must neither run into some that close, nor be able to close others.
            let collides = |&(other_open, other_close): &(usize, usize)| {
                touches(other_close) || (other_close > open && may_close && !touches(other_open))
            };
            flanks(right, left)
                && flanks(last, next)
                && (style == Style::Strike || !starred.iter().flatten().any(collides))
        };
        // GitHub-style readers look past `~~` for a delimiter's neighbours, and others do not.
        let fits = fits_reader(false) && (!has_strike || fits_reader(true));
        if fits && style != Style::Strike {
            starred[usize::from(style == Style::Strong)] = Some((open, close));
        }
        line.marks[open].1 = Mark::Open { style, close, as_html: !fits };
    }
}

fn is_strike(line: &Line<'_>, index: usize) -> bool {
    let open = if let (_, Mark::Close { open }) = line.marks[index] { open } else { index };
    matches!(line.marks[open].1, Mark::Open { style: Style::Strike, .. })
}

/// What comes before the mark at `index`. However another mark is spelled, it is punctuation.
fn before(line: &Line<'_>, index: usize, skips_tildes: bool) -> Side {
    let at = line.marks[index].0;
    let mut touching = (0..index).rev().take_while(|&other| line.marks[other].0 == at);
    match touching.any(|other| !(skips_tildes && is_strike(line, other))) {
        true => Side::Punctuation,
        false => line.text[..at].chars().next_back().map_or(Side::Space, Side::of),
    }
}

fn after(line: &Line<'_>, index: usize, skips_tildes: bool) -> Side {
    let at = line.marks[index].0;
    let mut touching = (index + 1..line.marks.len()).take_while(|&other| line.marks[other].0 == at);
    match touching.any(|other| !(skips_tildes && is_strike(line, other))) {
        true => Side::Punctuation,
        false => line.text[at..].chars().next().map_or(Side::Space, Side::of),
    }
}
