//! Pairing the tokens of two outputs, so that `trees` can name what is left over.
//!
//! A wrong pair shows up as a cause that does not exist, so this is slower and more careful than
//! `diff`. Words and tags that occur once on each side are paired first. The short gaps between them
//! are solved exactly, by `edit_distance`.

use super::edit_distance::solve;
use super::tokens::{FlatToken, Gap, Tokens};
use super::{NEW, OLD};
use crate::tree::sequence::{Pair, equally_often, in_order};

/// A gap of up to this many pairs of tokens is solved at once, without looking for landmarks.
const SMALL_GAP: usize = 4 << 10;
/// A gap of more than this many is split, even if that takes a guess.
const LARGE_GAP: usize = 4 << 20;
/// How often a gap is searched again for landmarks, which keeps the whole linear.
const MAX_ROUNDS: usize = 12;
/// The fewest letters in a word that is unlikely to be unique by chance.
const LONG_WORD: usize = 5;

/// For each token of each side, the index of its partner on the other. Pairs never cross.
pub(super) fn align(sides: &[Tokens<'_>; 2]) -> [Vec<Option<u32>>; 2] {
    let mut partners = sides.each_ref().map(|side| vec![None; side.list.len()]);
    let mut pair = |old: usize, new: usize| {
        (partners[OLD][old], partners[NEW][new]) = (Some(new as u32), Some(old as u32));
    };
    let mut pending = vec![(sides.each_ref().map(|side| 0..side.list.len()), 0)];
    while let Some((gap, round)) = pending.pop() {
        let [old, new] = gap.clone();
        if old.is_empty() || new.is_empty() || sides[OLD].keys(&old).eq(sides[NEW].keys(&new)) {
            old.zip(new).for_each(|(old, new)| pair(old, new));
            continue;
        }
        let lens = [OLD, NEW].map(|side| sides[side].significant(&gap[side]).count());
        let size = lens[OLD].saturating_mul(lens[NEW]);
        let search = |is_sure| match round < MAX_ROUNDS {
            true => landmarks(sides, &gap, is_sure),
            false => Vec::new(),
        };
        let mut found = if size > SMALL_GAP { search(true) } else { Vec::new() };
        if found.is_empty() && size <= LARGE_GAP {
            solve(sides, &gap, &mut pair);
            continue;
        }
        if found.is_empty() {
            found = search(false);
        }
        if found.is_empty() {
            found.push(gap.map(|range| range.start + range.len() / 2).map(|middle| middle..middle));
        }
        let mut from = [old.start, new.start];
        for [old, new] in found.into_iter().chain([[old.end..old.end, new.end..new.end]]) {
            pending.push(([from[OLD]..old.start, from[NEW]..new.start], round + 1));
            from = [old.end, new.end];
            old.zip(new).for_each(|(old, new)| pair(old, new));
        }
    }
    unpair_false_renames(sides, &mut partners);
    partners
}

/// Elements of two names are one element only if the same content comes right after them.
fn unpair_false_renames(sides: &[Tokens<'_>; 2], partners: &mut [Vec<Option<u32>>; 2]) {
    let content: Vec<[usize; 2]> = (sides[OLD].list.iter().zip(&partners[OLD]).enumerate())
        .filter(|(_, (token, _))| token.is_content())
        .filter_map(|(at, (_, partner))| Some([at, (*partner)? as usize]))
        .collect();
    let next_after = |side: usize, end: usize| content.partition_point(|pair| pair[side] < end);
    for old in &sides[OLD].items {
        let Some(at) = partners[OLD][old.tokens.start] else { continue };
        let FlatToken::Open(new) = sides[NEW].list[at as usize] else { continue };
        let new = sides[NEW].item(new);
        if old.name != new.name
            && next_after(OLD, old.tokens.end) != next_after(NEW, new.tokens.end)
        {
            (partners[OLD][old.tokens.start], partners[NEW][new.tokens.start]) = (None, None);
        }
    }
}

/// Words and start tags that can be paired without looking at their surroundings, in order. Those
/// that are sure are distinctive and unique. The others only occur equally often on both sides.
fn landmarks(sides: &[Tokens<'_>; 2], gap: &Gap, is_sure: bool) -> Vec<Gap> {
    let marks = [OLD, NEW].map(|index| {
        let (side, range, mut marks) = (&sides[index], &gap[index], Vec::new());
        let is_letter =
            |token: &&FlatToken| matches!(token, FlatToken::Char(c) if c.is_alphanumeric());
        let mut at = range.start;
        while at < range.end {
            let letters = side.list[at..range.end].iter().take_while(is_letter).count();
            let place = at..at + letters.max(1);
            let key = match side.list[at] {
                FlatToken::Open(item) if !is_sure => Some(side.item(item).name_hash),
                // A wrapper that loses an attribute too easily comes to look like another one.
                FlatToken::Open(item) => Some(side.item(item))
                    .filter(|item| item.traits != 0 && item.tokens.len() == 2)
                    .map(|item| item.hash),
                _ => (letters >= if is_sure { LONG_WORD } else { 1 }).then(|| {
                    side.keys(&place).fold(0u64, |hash, key| (hash ^ key).wrapping_mul(0x1F3D_5B79))
                }),
            };
            at = place.end;
            marks.extend(key.map(|key| (key, place)));
        }
        marks
    });
    let keys = marks.each_ref().map(|marks| marks.iter().map(|&(key, _)| Some(key)));
    let pairs = in_order(&equally_often(keys, if is_sure { 1 } else { usize::MAX }));
    let places = |pair: Pair| [OLD, NEW].map(|side| marks[side][pair[side]].1.clone());
    pairs.into_iter().map(places).collect()
}
