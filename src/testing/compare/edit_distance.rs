//! The cheapest pairing of two short runs of tokens, for `align`.
//!
//! It is an edit distance in which a whole node is cheaper to pass over than its tokens are one by
//! one. That keeps the parts of a removed element from being paired with those of its neighbours.

use std::ops::Range;

use ahash::AHashSet;

use super::tokens::{FlatToken, Gap, Item, Tokens};
use super::{NEW, OLD};
use crate::tree::sequence::{Pair, cheapest};

// What each step costs. Only their ratios matter.
const SKIP_CHAR: u32 = 100;
/// For a whole run of white space, since indentation says little about what belongs together.
const SKIP_SPACE: u32 = 10;
const SKIP_TAG: u32 = 90;
/// In a whole node, characters cost half, and tags this.
const SKIP_TAG_OF_WHOLE: u32 = 60;
/// Or this, around a short text that the other side has too. With the full discount, such a text
/// would seem to go with its wrappers and then to come again.
const SKIP_TAG_OF_WRAPPER: u32 = 85;
const OTHER_SYMBOL: u32 = 8;
/// More than a character of a whole node costs. Otherwise the punctuation of a removed element would
/// seem to have become the white space around it.
const SPACE_FOR_SYMBOL: u32 = 60;
const OTHER_START_TAG: u32 = 80;
const OTHER_END_TAG: u32 = 85;
const ALL_TRAITS_LOST: u32 = 60;
const ALL_TRAITS_REPLACED: u32 = 110;

/// The most characters that the tags around them can outweigh.
const SHORT_TEXT: u32 = 8;

/// One token of a gap, with all that the edit distance asks about it.
struct Step<'a> {
    at: usize,
    token: FlatToken,
    key: u64,
    item: Option<&'a Item<'a>>,
    skip: u32,
    /// If a node begins here and ends within the gap: its number of steps, and the cost of
    /// passing over them all.
    whole: Option<(usize, u32)>,
}

/// The steps of one side of a gap. `opposite` has the keys on its other side.
fn steps<'a>(
    side: &'a Tokens<'a>,
    range: &Range<usize>,
    opposite: &AHashSet<u64>,
) -> Vec<Step<'a>> {
    let is_char = |at: usize| matches!(side.list.get(at), Some(FlatToken::Char(_)));
    let is_space =
        |at: usize| matches!(side.list[at], FlatToken::Char(c) if c.is_ascii_whitespace());
    let cost_of_one = |at: usize| match is_char(at) {
        false => SKIP_TAG,
        true if !is_space(at) => SKIP_CHAR,
        true if at > 0 && is_space(at - 1) => 0,
        true => SKIP_SPACE,
    };
    // Sums over the tokens before each: tags, the cost of characters, visible characters, and those
    // of them that have no equal.
    let mut sums = vec![[0; 4]];
    for at in range.clone() {
        let is_visible = is_char(at) && !is_space(at);
        let is_unequalled = is_visible && !opposite.contains(&side.key(at));
        let own = match is_char(at) {
            true => [0, cost_of_one(at), is_visible.into(), is_unequalled.into()],
            false => [1, 0, 0, 0],
        };
        sums.push(std::array::from_fn(|kind| sums[at - range.start][kind] + own[kind]));
    }
    let cost_of_whole = |node: Range<usize>| {
        let [from, to] = [node.start, node.end].map(|at| sums[at - range.start]);
        let [tags, chars, visible, unequalled] = std::array::from_fn(|kind| to[kind] - from[kind]);
        let may_be_unwrapped = (1..=SHORT_TEXT).contains(&visible) && unequalled == 0;
        tags * if may_be_unwrapped { SKIP_TAG_OF_WRAPPER } else { SKIP_TAG_OF_WHOLE } + chars / 2
    };
    let places: Vec<usize> = side.significant(range).collect();
    let step = |(index, &at): (usize, &usize)| {
        let token = side.list[at];
        let (item, end) = match token {
            FlatToken::Open(item) => (Some(side.item(item)), Some(side.item(item).tokens.end)),
            FlatToken::Close(item) => (Some(side.item(item)), None),
            FlatToken::Char(_) if at > 0 && is_char(at - 1) => (None, None),
            FlatToken::Char(_) => (None, (at..=range.end).find(|&end| !is_char(end))),
        };
        let whole = end.filter(|&end| end <= range.end);
        let whole = whole
            .map(|end| (places[index..].partition_point(|&at| at < end), cost_of_whole(at..end)));
        Step { at, token, key: side.key(at), item, skip: cost_of_one(at), whole }
    };
    places.iter().enumerate().map(step).collect()
}

/// What it costs to take two tokens for the same, if they can be.
fn pairing_cost(old: &Step<'_>, new: &Step<'_>) -> Option<u32> {
    if old.key == new.key {
        return Some(0);
    }
    if let (FlatToken::Char(old), FlatToken::Char(new)) = (old.token, new.token) {
        let is_alike = old.is_whitespace() == new.is_whitespace();
        let cost = if is_alike { OTHER_SYMBOL } else { SPACE_FOR_SYMBOL };
        return (!old.is_alphanumeric() && !new.is_alphanumeric()).then_some(cost);
    }
    let (before, after) = old.item.zip(new.item)?;
    let is_renamed = before.name_hash != after.name_hash;
    if is_renamed && !(before.node.is_element() && after.node.is_element()) {
        return None;
    }
    match (old.token, new.token) {
        (FlatToken::Open(_), FlatToken::Open(_)) => {
            let (shared, all) = (before.traits & after.traits, before.traits | after.traits);
            let is_one_way = shared == before.traits || shared == after.traits;
            let most = if is_one_way { ALL_TRAITS_LOST } else { ALL_TRAITS_REPLACED };
            let unlikeness = most * (all ^ shared).count_ones() / all.count_ones().max(1);
            Some(u32::from(is_renamed) * OTHER_START_TAG + unlikeness)
        }
        (FlatToken::Close(_), FlatToken::Close(_)) => Some(OTHER_END_TAG),
        _ => None,
    }
}

/// Finds the cheapest way through a gap, and calls `pair` for the tokens that it pairs.
pub(super) fn solve(sides: &[Tokens<'_>; 2], gap: &Gap, pair: &mut impl FnMut(usize, usize)) {
    let [old, new] = [[OLD, NEW], [NEW, OLD]].map(|[own, other]| {
        steps(&sides[own], &gap[own], &sides[other].keys(&gap[other]).collect())
    });
    let pairing = |[a, b]: Pair| Some(pairing_cost(&old[a], &new[b])? as i32);
    let skips = |side: usize, at: usize| {
        let step = &[&old, &new][side][at];
        [step.whole.unwrap_or((1, step.skip)), (1, step.skip)].map(|(len, cost)| (len, cost as i32))
    };
    let pairs = cheapest([old.len(), new.len()], pairing, skips);
    pairs.into_iter().for_each(|[a, b]| pair(old[a].at, new[b].at));
}
