//! Three ways to pair the items of two lists, which `matching` uses and which know nothing of HTML.

use std::hash::Hash;

use ahash::AHashMap;

use crate::tree::sequence::{Pair, common_subsequence};

/// A match of up to this many words is taken for chance if it lies between two rewritings.
const CHANCE_WORDS: usize = 2;

/// How many tokens a change must replace to be a rewriting.
const REWRITING: usize = 4;

/// The positions of each key that both lists have exactly once, in the order of the first.
pub(super) fn unique<K: Hash + Eq>(lists: [impl Iterator<Item = Option<K>>; 2]) -> Vec<Pair> {
    let mut seen: AHashMap<K, [(usize, usize); 2]> = AHashMap::new();
    for (list, keys) in lists.into_iter().enumerate() {
        for (at, key) in keys.enumerate().filter_map(|(at, key)| Some((at, key?))) {
            let (count, position) = &mut seen.entry(key).or_default()[list];
            (*count, *position) = (*count + 1, at);
        }
    }
    let once = seen.into_values().filter(|places| places.iter().all(|&(count, _)| count == 1));
    let mut pairs: Vec<Pair> = once.map(|places| places.map(|(_, at)| at)).collect();
    pairs.sort_unstable();
    pairs
}

/// A common subsequence that leaves every item at its position if that matches as many. In a row
/// of equal cells, two edits are then not mistaken for an insertion and a removal.
pub(super) fn steady_subsequence([base, side]: &[Vec<u64>; 2]) -> Vec<Pair> {
    let pairs = common_subsequence([base, side]);
    let positions = 0..if base.len() == side.len() { base.len() } else { 0 };
    let steady: Vec<Pair> =
        positions.filter(|&at| base[at] == side[at]).map(|at| [at; 2]).collect();
    if steady.len() >= pairs.len() { steady } else { pairs }
}

/// Drops the few words that a rewritten passage happens to share with the old one, such as "the".
/// Otherwise the other side's change to such a word would be carried into an unrelated sentence.
pub(super) fn without_chance_matches(pairs: &[Pair], is_word: impl Fn(&Pair) -> bool) -> Vec<Pair> {
    let runs: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.map(|at| at + 1) == *b).collect();
    let skipped = |before: &[Pair], after: &[Pair]| {
        [0, 1].map(|at| after[0][at] - before[before.len() - 1][at] - 1)
    };
    let is_chance = |at: usize| {
        let (Some(before), Some(after)) = (runs.get(at.wrapping_sub(1)), runs.get(at + 1)) else {
            return false;
        };
        let around = [skipped(before, runs[at]), skipped(runs[at], after)];
        runs[at].len() <= CHANCE_WORDS
            && runs[at].iter().all(&is_word)
            && around.iter().all(|lens| lens[0].max(lens[1]) >= REWRITING)
            && (0..2).all(|list| around[0][list] + around[1][list] >= REWRITING)
    };
    (0..runs.len()).filter(|&at| !is_chance(at)).flat_map(|at| runs[at]).copied().collect()
}
