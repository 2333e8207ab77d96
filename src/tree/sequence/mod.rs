//! Pairing the items of two lists. Diffs, merges, comparisons, histories and write-back all do it here.
//!
//! [`common_subsequence`] pairs equal items in about linear time, whatever the lists hold. It finds the
//! most pairs if the lists differ by at most [`EFFORT`] items, not counting those that only one list
//! has, or if no item is repeated. `steady` chooses among its ties, `landmarks` pairs items that may
//! have moved, and `cheapest` pairs items that are only alike.

mod cheapest;
mod landmarks;
mod steady;

#[cfg(feature = "testing")]
pub(crate) use cheapest::cheapest;
pub(crate) use cheapest::likest;
#[cfg(feature = "testing")]
pub(crate) use landmarks::equally_often;
pub(crate) use landmarks::{in_order, unique};
pub(crate) use steady::steadied;

use std::cmp::Reverse;
use std::hash::Hash;
use std::iter::successors;
use std::ops::Range;

use ahash::AHashMap;

use crate::syntax::words::split_words;
use crate::syntax::{common_ends, range_within};

/// The two sides of a comparison, as indexes into anything that comes in pairs.
pub(crate) const OLD: usize = 0;
pub(crate) const NEW: usize = 1;

/// An index on each side.
pub(crate) type Pair = [usize; 2];

/// A stretch of each list.
pub(crate) type Ranges = [Range<usize>; 2];

/// How many items a search may pass over before it settles for the best way so far. The cost for
/// each item is in proportion to this.
const EFFORT: usize = 128;

/// Pairs of equal items, in the order of both lists.
pub(crate) fn common_subsequence<T: Hash + Eq>(lists: [&[T]; 2]) -> Vec<Pair> {
    between_common_ends(lists, T::eq, |middle| {
        let (symbols, counts) = number(middle);
        let [(old, old_symbols), (new, new_symbols)] = symbols.map(|symbols| {
            let shared = symbols.into_iter().enumerate().filter(|&(_, n)| !counts[n].contains(&0));
            shared.unzip::<_, _, Vec<_>, Vec<_>>()
        });
        let pairs = pair_symbols([&old_symbols, &new_symbols]);
        pairs.into_iter().map(|pair| [old[pair[OLD]], new[pair[NEW]]]).collect()
    })
}

/// The stretches that two texts have in common, in order: where each starts in both, and its length.
///
/// Those at the two ends are found by character, and the others by word. A space between two changed
/// words is not among them, so that a changed phrase is one change.
pub(crate) fn common_words(texts: [&str; 2]) -> Vec<(Pair, usize)> {
    let (head, tail) = common_ends(texts[OLD], texts[NEW]);
    let middles = texts.map(|text| &text[head..text.len() - tail]);
    let mut stretches: Vec<(Pair, usize)> = Vec::new();
    if middles.iter().all(|middle| !middle.is_empty()) {
        let [(old_starts, old), (new_starts, new)] = middles.map(words);
        for [a, b] in common_subsequence([&old, &new]) {
            let starts = [head + old_starts[a], head + new_starts[b]];
            match stretches.last_mut() {
                Some((last, len)) if last.map(|start| start + *len) == starts => {
                    *len += old[a].len()
                }
                _ => stretches.push((starts, old[a].len())),
            }
        }
        stretches.retain(|&([start, _], len)| texts[OLD][start..start + len] != *" ");
    }
    stretches.insert(0, ([0, 0], head));
    stretches.push((texts.map(|text| text.len() - tail), tail));
    stretches.retain(|&(_, len)| len > 0);
    stretches
}

/// The words of `text`, and where each starts.
fn words(text: &str) -> (Vec<usize>, Vec<&str>) {
    split_words(text).map(|word| (range_within(text, word).start, word)).unzip()
}

/// Pairs the items that two lists begin and end with in common, and leaves the rest to `pair`.
pub(crate) fn between_common_ends<T>(
    lists: [&[T]; 2],
    is_same: impl Fn(&T, &T) -> bool,
    pair: impl FnOnce([&[T]; 2]) -> Vec<Pair>,
) -> Vec<Pair> {
    let [old, new] = lists;
    let same = |(a, b): &(&T, &T)| is_same(a, b);
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let inner = match lists.map(|list| &list[head..list.len() - tail]) {
        [[], _] | [_, []] => Vec::new(),
        middle => pair(middle),
    };
    let before = (0..head).map(|at| [at, at]);
    let after = (1..=tail).rev().map(|back| lists.map(|list| list.len() - back));
    before.chain(inner.into_iter().map(|pair| pair.map(|at| head + at))).chain(after).collect()
}

/// The gap before each of `pairs` with that pair, and then the gap after the last.
pub(crate) fn gaps(
    within: Ranges,
    pairs: Vec<Pair>,
) -> impl Iterator<Item = (Ranges, Option<Pair>)> {
    let mut start = within.each_ref().map(|range| range.start);
    let end = within.map(|range| range.end);
    pairs.into_iter().map(Some).chain([None]).map(move |pair| {
        let stop = pair.unwrap_or(end);
        let gap = [OLD, NEW].map(|side| start[side]..stop[side]);
        start = stop.map(|at| at + 1);
        (gap, pair)
    })
}

/// Each list as symbols, which number the distinct items, and how often each side has each symbol.
fn number<T: Hash + Eq>(lists: [&[T]; 2]) -> ([Vec<usize>; 2], Vec<[usize; 2]>) {
    let (mut known, mut counts) = (AHashMap::new(), Vec::new());
    let symbols = [OLD, NEW].map(|side| {
        let symbol_of = |item| {
            let symbol = *known.entry(item).or_insert_with(|| {
                counts.push([0; 2]);
                counts.len() - 1
            });
            counts[symbol][side] += 1;
            symbol
        };
        lists[side].iter().map(symbol_of).collect()
    });
    (symbols, counts)
}

/// A search that sees only so far loses its way at a long insertion, and landmarks mislead where
/// it is they that moved. So both are tried.
fn pair_symbols(lists: [&[usize]; 2]) -> Vec<Pair> {
    let all = lists.map(|list| 0..list.len());
    let mut search = Search { lists, matches: Vec::new() };
    let mut unguided = Vec::new();
    search.cross(all.clone(), &mut unguided);
    if lists[OLD].len() + lists[NEW].len() - 2 * unguided.len() <= EFFORT {
        return unguided;
    }
    let mut guided = Vec::new();
    let landmarks = in_order(&unique(lists.map(|list| list.iter().map(Some))));
    for (gap, landmark) in gaps(all, landmarks) {
        search.cross(gap, &mut guided);
        guided.extend(landmark);
    }
    std::cmp::max_by_key(unguided, guided, Vec::len)
}

/// Myers's greedy search, begun afresh each time that it has passed over [`EFFORT`] items.
struct Search<'a> {
    lists: [&'a [usize]; 2],
    /// The most matches that can be made with each number of skips on each side. See [`cell`].
    matches: Vec<usize>,
}

impl Search<'_> {
    /// Appends the pairs found in `gap`.
    fn cross(&mut self, mut gap: Ranges, pairs: &mut Vec<Pair>) {
        while gap.iter().all(|range| !range.is_empty()) {
            let start = gap.each_ref().map(|range| range.start);
            let skips = self.explore([OLD, NEW].map(|side| &self.lists[side][gap[side].clone()]));
            let first = pairs.len();
            for skips in successors(Some(skips), |&skips| self.way_to(skips)) {
                let matches = self.inherited(skips)..self.matches[cell(skips)];
                let place = |matched| [OLD, NEW].map(|side| start[side] + skips[side] + matched);
                pairs.extend(matches.rev().map(place));
            }
            pairs[first..].reverse();
            for side in [OLD, NEW] {
                gap[side].start += skips[side] + pairs.len() - first;
            }
        }
    }

    /// The skips that lead to the end of both lists, or else those that make the most matches.
    fn explore(&mut self, [old, new]: [&[usize]; 2]) -> Pair {
        let ways = |total: usize| (0..=total).map(move |in_old| [in_old, total - in_old]);
        self.matches.clear();
        for total in 0..=EFFORT {
            for skips in ways(total) {
                let mut matched = self.inherited(skips);
                while let Some(symbol) = old.get(skips[OLD] + matched)
                    && new.get(skips[NEW] + matched) == Some(symbol)
                {
                    matched += 1;
                }
                self.matches.push(matched);
                if skips[OLD] + matched >= old.len() && skips[NEW] + matched >= new.len() {
                    return skips;
                }
            }
        }
        // Among equals, the one that heads straight for the end.
        let straight = (EFFORT as u64 * old.len() as u64 / (old.len() + new.len()) as u64) as usize;
        let worth =
            |&skips: &Pair| (self.matches[cell(skips)], Reverse(skips[OLD].abs_diff(straight)));
        ways(EFFORT).max_by_key(worth).unwrap_or([EFFORT; 2])
    }

    /// The better of the two ways that have one skip fewer.
    #[inline]
    fn way_to(&self, [old, new]: Pair) -> Option<Pair> {
        match (old, new) {
            (0, 0) => None,
            (0, _) => Some([old, new - 1]),
            (_, 0) => Some([old - 1, new]),
            _ if self.matches[cell([old - 1, new])] >= self.matches[cell([old, new - 1])] => {
                Some([old - 1, new])
            }
            _ => Some([old, new - 1]),
        }
    }

    /// How many matches come before the last of `skips`.
    #[inline]
    fn inherited(&self, skips: Pair) -> usize {
        self.way_to(skips).map_or(0, |way| self.matches[cell(way)])
    }
}

/// The place of `skips` in a triangle that has a row for each total.
#[inline]
fn cell([old, new]: Pair) -> usize {
    (old + new) * (old + new + 1) / 2 + old
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::random::SeededRandom;

    /// The length of what is found, once it is known to be a common subsequence.
    #[track_caller]
    fn found(old: &[usize], new: &[usize]) -> usize {
        let pairs = common_subsequence([old, new]);
        assert!(pairs.iter().all(|pair| old[pair[OLD]] == new[pair[NEW]]));
        assert!(pairs.is_sorted_by(|a, b| a[OLD] < b[OLD] && a[NEW] < b[NEW]));
        pairs.len()
    }

    fn longest(old: &[usize], new: &[usize]) -> usize {
        let row = vec![Cell::new(0); new.len() + 1];
        for item in old {
            let mut diagonal = 0;
            for (other, cells) in new.iter().zip(row.windows(2)) {
                let without = cells[0].get().max(cells[1].get());
                diagonal = cells[1].replace(if item == other { diagonal + 1 } else { without });
            }
        }
        row[new.len()].get()
    }

    fn sequence(len: usize, symbols: usize, random: &mut SeededRandom) -> Vec<usize> {
        (0..len).map(|_| random.below(symbols)).collect()
    }

    #[test]
    fn short_lists_get_a_longest_one() {
        let random = &mut SeededRandom::new(1);
        for case in 0..600 {
            let [old, new] = [(); 2].map(|()| sequence(random.below(40), 1 + case % 12, random));
            assert_eq!(found(&old, &new), longest(&old, &new), "{old:?} {new:?}");
        }
    }

    #[test]
    fn so_do_shuffles() {
        let random = &mut SeededRandom::new(2);
        let old: Vec<usize> = (0..600).collect();
        let mut new = old.clone();
        new.sort_by_cached_key(|_| random.next_u64());
        assert_eq!(found(&old, &new), longest(&old, &new));
    }

    #[test]
    fn long_lists_of_few_symbols_come_close() {
        let random = &mut SeededRandom::new(3);
        for (lens, symbols) in [([900, 900], 2), ([900, 700], 20), ([3, 2000], 3)] {
            let [old, new] = lens.map(|len| sequence(len, symbols, random));
            assert!(found(&old, &new) * 10 >= longest(&old, &new) * 9);
        }
    }

    #[test]
    fn one_landmark_that_moved_does_not_mislead() {
        let old: Vec<usize> = [9].into_iter().chain([0, 1, 2].repeat(300)).collect();
        let new: Vec<usize> = [0, 1].repeat(300).into_iter().chain([2, 9]).collect();
        assert!(found(&old, &new) >= 600);
    }
}
