//! Merging three versions of one attribute's value, for `attributes`.
//!
//! Only a value whose grammar is known is cut: a `style` into declarations, and a list of classes or
//! some prose into words. Any other is a whole, since a script, a path or a URL that is made from parts
//! of two may be something that nobody meant. Template code is never cut.

use ahash::AHashSet;

use super::regions::{Hunk, regions, sure_hunks};
use super::spacing::merge_spaces;
use super::{BASE, OURS, SIDES, THEIRS, VERSIONS, three_way};
use crate::syntax::range_within;
use crate::tree::sequence::common_subsequence;

/// Attributes whose value is a set, so that two sides may both add to it at one place.
#[rustfmt::skip]
const SETS: &[&str] = &[
    "class", "style", "rel", "headers", "sandbox", "itemprop", "part", "aria-describedby",
    "aria-controls",
];

/// Attributes whose value is words for people to read.
#[rustfmt::skip]
const PROSE: &[&str] = &[
    "title", "alt", "placeholder", "label", "summary", "abbr", "aria-label", "aria-description",
    "aria-placeholder", "aria-roledescription", "aria-valuetext",
];

/// Whether the white space between the words of an attribute's value is only layout.
pub(super) fn ignores_spacing(name: &str) -> bool {
    SETS.contains(&name)
}

/// The value with the changes of both sides, unless they are rivals.
pub(super) fn merge_values(name: &str, values: [&str; 3]) -> Option<String> {
    let (is_style, is_prose) = (name == "style", PROSE.contains(&name));
    if !is_prose && !SETS.contains(&name) {
        return None;
    }
    let cut = values.map(|value| split_at(value, is_style));
    let words = VERSIONS.map(|at| {
        // In prose, a word that has other white space before it is another word.
        let key = |&(space, word): &(&str, &str)| {
            let range = range_within(values[at], word);
            let counts = is_prose && space != " ";
            &values[at][range.start - if counts { space.len() } else { 0 }..range.end]
        };
        Vec::from_iter(cut[at].0.iter().map(key))
    });
    let lists = words.each_ref().map(Vec::as_slice);
    // The tags of blocks that two sides add could cross.
    three_way(lists.map(|list| Vec::from_iter(list.iter().filter(|it| may_be_block_tag(it)))))?;
    let sets = lists.map(|list| AHashSet::<&str>::from_iter(list.iter().copied()));
    // Where a side repeats a word or holds template code, the order of the words may matter.
    let is_plain = |at: usize| sets[at].len() == lists[at].len() && !is_code(values[at]);
    let is_set = SETS.contains(&name) && VERSIONS.into_iter().all(is_plain);
    let mut hunks = sure_hunks(lists, common_subsequence);
    hunks.sort_by_key(|hunk| &lists[hunk.side][hunk.own.clone()]);
    // Beside a block's tag that goes, a change could end up in either branch.
    let drops_tag = |hunk: &Hunk| {
        let (old, new) = (&lists[BASE][hunk.base.clone()], &lists[hunk.side][hunk.own.clone()]);
        let count = |words: &[&str]| words.iter().filter(|it| may_be_block_tag(it)).count();
        count(old) > count(new)
    };
    let collide = |a: &Hunk, b: &Hunk| {
        (!is_set && a.base.is_empty() && b.base.is_empty()) || drops_tag(a) || drops_tag(b)
    };

    let (mut merged, mut copied): (Vec<(&str, &str)>, _) = (Vec::new(), 0);
    for region in regions(hunks, collide) {
        merged.extend(&cut[BASE].0[copied..region.ranges[BASE].start]);
        copied = region.ranges[BASE].end;
        // Of the words of a set, those that a side removed are dropped below.
        let adds_nothing = |&side: &usize| {
            lists[side][region.ranges[side].clone()].iter().all(|word| sets[BASE].contains(word))
        };
        if !region.only_removes() {
            let side = region
                .winner(lists)
                .or((is_set && SIDES.iter().all(adds_nothing)).then_some(BASE))?;
            merged.extend(&cut[side].0[region.ranges[side].clone()]);
        }
    }
    merged.extend(&cut[BASE].0[copied..]);
    if is_set {
        let mut seen = AHashSet::new();
        merged.retain(|(_, word)| {
            three_way(sets.each_ref().map(|set| set.contains(word))) == Some(true)
                && seen.insert(*word)
        });
    }
    let kept = Vec::from_iter(merged.iter().map(|(_, word)| *word));
    let repeats_more =
        |&side: &usize| repeated_properties(&kept) > repeated_properties(lists[side]);
    if is_style && (SIDES.iter().all(repeats_more) || add_overlapping_properties(lists)) {
        return None;
    }

    let lead = cut.each_ref().map(|(items, _)| items.first().map_or("", |(space, _)| *space));
    let mut value = String::new();
    for (at, (separator, word)) in merged.into_iter().enumerate() {
        let separator = match (at, is_style) {
            (0, _) => merge_spaces(lead),
            (_, true) if !separator.contains(';') => "; ",
            (_, false) if separator.is_empty() => " ",
            _ => separator,
        };
        value.extend([separator, word]);
    }
    let trailing = cut.map(|(_, trailing)| trailing);
    Some(value + if is_prose { three_way(trailing)? } else { merge_spaces(trailing) })
}

/// The words of `text`, or its declarations if it `is_style`, each after the separators and white
/// space before it, and what is left.
pub(super) fn split_at(mut text: &str, is_style: bool) -> (Vec<(&str, &str)>, &str) {
    let mut pieces = Vec::new();
    while let Some(start) = text.find(|c: char| !(is_style && c == ';' || c.is_ascii_whitespace()))
    {
        let (before, rest) = text.split_at(start);
        let piece = rest[..piece_len(rest, is_style)].trim_ascii_end();
        pieces.push((before, piece));
        text = &rest[piece.len()..];
    }
    (pieces, text)
}

/// Whether some part of a tag looks like template code, whatever syntax the page was read in.
pub(super) fn is_code(text: &str) -> bool {
    text.contains('{') || text.contains("<?") || text.contains("<%")
}

/// The names and keywords in some `code`.
pub(super) fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
}

/// Whether a word holds code that does more than print a value.
fn may_be_block_tag(word: &str) -> bool {
    ["{%", "{#", "{/", "<?php", "<% ", "{:", "{{else", "@if", "@else", "@end"]
        .iter()
        .any(|sign| word.contains(sign))
}

/// How far it is to the first separator that is not inside what looks like code, nor, in a style,
/// inside parentheses, a string, a comment or a character reference.
fn piece_len(text: &str, is_style: bool) -> usize {
    let (mut depth, mut previous, mut quote) = (0usize, ' ', None);
    let mut is_reference = false;
    let end = text.char_indices().find(|&(at, c)| {
        let before = std::mem::replace(&mut previous, c);
        let ends_reference = is_reference && c == ';';
        is_reference = c == '&' || is_reference && (c == '#' || c.is_ascii_alphanumeric());
        let mark = if text[at..].starts_with("&quot;") { '"' } else { c };
        match (before, mark) {
            (_, '"' | '\'') if is_style && before != '\\' && quote.is_none_or(|it| it == mark) => {
                quote = quote.xor(Some(mark));
            }
            _ if quote.is_some() => {}
            (_, '{') | ('<', '?' | '%') => depth += 1,
            (_, '}') | ('?' | '%', '>') => depth = depth.saturating_sub(1),
            (_, '(') | ('/', '*') if is_style => depth += 1,
            (_, ')') | ('*', '/') if is_style => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_separator =
            if is_style { c == ';' && !ends_reference } else { c.is_ascii_whitespace() };
        depth == 0 && quote.is_none() && is_separator
    });
    end.map_or(text.len(), |(at, _)| at)
}

fn properties(declarations: &[&str]) -> AHashSet<String> {
    let names = declarations.iter().filter_map(|declaration| declaration.split(':').next());
    names.map(|name| name.trim().to_ascii_lowercase()).collect()
}

fn repeated_properties(declarations: &[&str]) -> usize {
    declarations.len() - properties(declarations).len()
}

/// Whether one side adds a shorthand, such as `margin`, and the other one of its parts. Which of the
/// two wins would depend on an order that nobody chose.
fn add_overlapping_properties(lists: [&[&str]; 3]) -> bool {
    let all = lists.map(properties);
    [[OURS, THEIRS], [THEIRS, OURS]].into_iter().any(|[side, rival]| {
        let is_theirs_alone = |name: &str| all[rival].contains(name) && !all[side].contains(name);
        let mut added =
            all[side].iter().filter(|it| !all[BASE].contains(*it) && !all[rival].contains(*it));
        added.any(|name| {
            let mut shorthands = name.match_indices('-').map(|(at, _)| &name[..at]);
            shorthands.any(|name| is_theirs_alone(name) && !all[BASE].contains(name))
        })
    })
}
