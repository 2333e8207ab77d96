//! Merging three versions of one attribute's value, for `attributes`.
//!
//! A `style` is merged by declaration and anything else by word, so a URL is never cut. Nor is
//! template code.

use ahash::AHashSet;

use super::regions::{Hunk, hunks_of, regions};
use super::spacing::merge_spaces;
use super::{BASE, SIDES, VERSIONS, three_way};
use crate::tree::sequence::common_subsequence;

/// Attributes whose value is a set, so that two sides may both add to it at one place.
#[rustfmt::skip]
const SETS: &[&str] = &[
    "class", "style", "rel", "headers", "sandbox", "itemprop", "part", "aria-describedby",
    "aria-controls",
];

/// The value with the changes of both sides, unless they are rivals.
pub(super) fn merge_values(name: &str, values: [&str; 3]) -> Option<String> {
    let is_style = name == "style";
    let cut = values.map(|value| {
        split_at(value, |c| if is_style { c == ';' } else { c.is_ascii_whitespace() })
    });
    let words =
        cut.each_ref().map(|(items, _)| Vec::from_iter(items.iter().map(|(_, word)| *word)));
    let lists = words.each_ref().map(Vec::as_slice);
    let sets = lists.map(|list| AHashSet::<&str>::from_iter(list.iter().copied()));
    // Where a side repeats a word or holds template code, the order of the words may matter.
    let is_plain = |at: usize| sets[at].len() == lists[at].len() && !is_code(values[at]);
    let is_set = SETS.contains(&name) && VERSIONS.into_iter().all(is_plain);
    let mut hunks = hunks_of(lists, common_subsequence);
    hunks.sort_by_key(|hunk| &lists[hunk.side][hunk.own.clone()]);
    let collide = |a: &Hunk, b: &Hunk| !is_set && a.base.is_empty() && b.base.is_empty();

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
    if is_style
        && SIDES.iter().all(|&side| repeated_properties(&kept) > repeated_properties(lists[side]))
    {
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
    Some(value + merge_spaces(cut.map(|(_, trailing)| trailing)))
}

/// The pieces of `text`, each after the separators and white space before it, and what is left.
pub(super) fn split_at(
    mut text: &str,
    is_separator: impl Fn(char) -> bool,
) -> (Vec<(&str, &str)>, &str) {
    let mut pieces = Vec::new();
    while let Some(start) = text.find(|c: char| !is_separator(c) && !c.is_ascii_whitespace()) {
        let (before, rest) = text.split_at(start);
        let piece = rest[..piece_len(rest, &is_separator)].trim_ascii_end();
        pieces.push((before, piece));
        text = &rest[piece.len()..];
    }
    (pieces, text)
}

/// Whether some part of a tag looks like template code, whatever syntax the page was read in.
pub(super) fn is_code(text: &str) -> bool {
    text.contains('{') || text.contains("<?") || text.contains("<%")
}

/// How far it is to the first separator that is not inside what looks like code.
fn piece_len(text: &str, is_separator: impl Fn(char) -> bool) -> usize {
    let (mut depth, mut previous) = (0usize, ' ');
    let end = text.char_indices().find(|&(_, c)| {
        match (std::mem::replace(&mut previous, c), c) {
            (_, '{') | ('<', '?' | '%') => depth += 1,
            (_, '}') | ('?' | '%', '>') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && is_separator(c)
    });
    end.map_or(text.len(), |(at, _)| at)
}

fn repeated_properties(declarations: &[&str]) -> usize {
    let names = declarations.iter().filter_map(|declaration| declaration.split(':').next());
    declarations.len()
        - AHashSet::<String>::from_iter(names.map(|name| name.trim().to_ascii_lowercase())).len()
}
