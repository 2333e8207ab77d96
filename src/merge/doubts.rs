//! Finding the stretches of an alignment that could as well have been aligned in another way.
//!
//! From `5 3 3` to `3 3 2`, either the `5` was removed and a `2` added, or two items were
//! overwritten. That is all one until the other side edits the middle item, whose place in the result
//! then depends on the guess. So `regions` treats such a stretch as one change if both sides touch it.
//!
//! An alignment is *good* if none has fewer edits, or if it leaves every item at its position and
//! has not many more. A pair is *sure* if every good alignment has it. The items may be lines, words,
//! or the children of one element.

use std::hash::Hash;

use ahash::AHashMap;

use crate::tree::sequence::{Pair, Ranges, gaps};

/// The cost of adding, removing or overwriting an item, and of overwriting it with a poor likeness.
const EDIT: u32 = 2;
const UNLIKELY_EDIT: u32 = 3;

/// How many cells a table of costs may have, beyond 16 for each item. Past that, nothing is sure.
const MOST_CELLS: usize = 1 << 18;

/// A run of equal items is cut into pieces of the longer length, to look for one that does not repeat.
const LONG_RUN: [usize; 2] = [64, 256];

/// How much the content of two paired items says for their being the same item.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Evidence {
    /// Nothing: other edits could easily have made it, as they could a row of `yes` and `no`.
    None,
    /// Something, if the items are equal and neither list has another such.
    Some,
    /// Enough, on that condition.
    Rich,
    /// Enough, as a shared id is.
    Certain,
}

/// The stretches of `lists` between sure `pairs` that hold a pair that is not sure, in order.
///
/// `is_unlikely` says whether the first of two unequal items is a poor likeness of the second.
pub(super) fn doubts<T: Hash + Eq>(
    lists: [&[T]; 2],
    pairs: &[Pair],
    evidence: impl Fn(Pair) -> Evidence,
    is_unlikely: impl Fn(Pair) -> bool,
) -> Vec<Ranges> {
    let all = Window { lists, ranges: lists.map(|list| 0..list.len()), pairs };
    let mut found = Vec::new();
    for window in all.split(all.middles_of_long_runs()) {
        let counts = window.counts();
        let is_repeated = |item: &T| counts[item].iter().any(|&count| count > 1);
        let evidence = |pair: Pair| match evidence(pair) {
            Evidence::Certain => Evidence::Certain,
            some if all.is_equal(pair) && !is_repeated(&lists[0][pair[0]]) => some,
            _ => Evidence::None,
        };
        let mut anchors = Vec::new();
        for run in window.runs() {
            // One item may be in a new position by chance, but hardly two in a row.
            let is_backed =
                run.iter().filter(|&&it| evidence(it) > Evidence::None).nth(1).is_some();
            let least = if is_backed { Evidence::Some } else { Evidence::Rich };
            anchors.extend(run.iter().filter(|&&pair| evidence(pair) >= least));
        }
        for window in window.split(anchors) {
            let has_repeats = (0..2).any(|list| window.items(list).iter().any(is_repeated));
            let is_anchor = |&pair: &Pair| !has_repeats && evidence(pair) > Evidence::None;
            for window in window.split(window.pairs.iter().copied().filter(is_anchor).collect()) {
                let stretches = window.split_all(window.sure_pairs(&is_unlikely));
                found.extend(stretches.map(|stretch| stretch.ranges));
            }
        }
    }
    found
}

/// A stretch of each list, and the pairs in it.
struct Window<'a, T> {
    lists: [&'a [T]; 2],
    ranges: Ranges,
    pairs: &'a [Pair],
}

impl<'a, T: Hash + Eq> Window<'a, T> {
    fn items(&self, list: usize) -> &'a [T] {
        &self.lists[list][self.ranges[list].clone()]
    }

    fn is_equal(&self, pair: Pair) -> bool {
        self.lists[0][pair[0]] == self.lists[1][pair[1]]
    }

    fn runs(&self) -> impl Iterator<Item = &'a [Pair]> {
        self.pairs.chunk_by(|a, b| a.map(|at| at + 1) == *b)
    }

    /// The windows between `anchors` that hold some pair.
    fn split_all(&self, anchors: Vec<Pair>) -> impl Iterator<Item = Window<'a, T>> {
        let (lists, mut rest) = (self.lists, self.pairs);
        gaps(self.ranges.clone(), anchors).filter_map(move |(ranges, _)| {
            let len = rest.iter().take_while(|pair| pair[0] < ranges[0].end).count();
            let pairs = &rest[..len];
            rest = rest.get(len + 1..).unwrap_or_default();
            (len > 0).then_some(Window { lists, ranges, pairs })
        })
    }

    /// Those of them in which something changed.
    fn split(&self, anchors: Vec<Pair>) -> impl Iterator<Item = Window<'a, T>> {
        self.split_all(anchors).filter(|window| window.items(0) != window.items(1))
    }

    fn counts(&self) -> AHashMap<&'a T, [usize; 2]> {
        let mut counts: AHashMap<&T, [usize; 2]> = AHashMap::new();
        for list in 0..2 {
            self.items(list).iter().for_each(|item| counts.entry(item).or_default()[list] += 1);
        }
        counts
    }

    /// A pair from each long run of equal items that would not fit if it were shifted. These keep
    /// the windows of a large file short.
    fn middles_of_long_runs(&self) -> Vec<Pair> {
        let is_irregular = |piece: &&[Pair]| {
            let items = &self.lists[0][piece[0][0]..][..piece.len()];
            piece.iter().all(|&pair| self.is_equal(pair))
                && (1..=piece.len() / 2).all(|shift| {
                    let misfits = items.iter().zip(&items[shift..]).filter(|(a, b)| a != b);
                    misfits.take(8).count() == 8
                })
        };
        let pieces = self.runs().flat_map(|run| run.chunks(LONG_RUN[1]));
        let long = pieces.filter(|piece| piece.len() >= LONG_RUN[0]);
        long.filter(is_irregular).map(|piece| piece[piece.len() / 2]).collect()
    }

    fn sure_pairs(&self, is_unlikely: impl Fn(Pair) -> bool) -> Vec<Pair> {
        let (starts, lens @ [old, new]) =
            (self.ranges.clone().map(|range| range.start), self.ranges.clone().map(|it| it.len()));
        let cost = |[a, b]: Pair| match [starts[0] + a, starts[1] + b] {
            pair if self.is_equal(pair) => 0,
            pair if is_unlikely(pair) => UNLIKELY_EDIT,
            _ => EDIT,
        };
        let inside = |pair: &Pair| [pair[0] - starts[0], pair[1] - starts[1]];
        // No better alignment strays further from the diagonal than the edits of this one allow.
        let unpaired = old + new - 2 * self.pairs.len();
        let edits = unpaired + self.pairs.iter().filter(|&&pair| !self.is_equal(pair)).count();
        let slack = (edits - old.abs_diff(new)) / 2;
        let band = [old.saturating_sub(new), new.saturating_sub(old)].map(|by| by + slack);
        if (old + 1).saturating_mul(band[0] + band[1] + 1) > MOST_CELLS + 16 * (old + new) {
            return Vec::new();
        }
        let to = Costs::new(lens, band, cost);
        let from = Costs::new(lens, band, |[a, b]| cost([old - 1 - a, new - 1 - b]));
        let best = to.get(lens);
        let is_good_step = |start: Pair, cost: u32, end: Pair| {
            to.get(start) + cost + from.get([old - end[0], new - end[1]]) == best
        };
        let is_steady_good =
            old == new && (0..old).map(|at| cost([at, at])).sum::<u32>() <= 2 * best + 4 * EDIT;
        let is_sure = |pair: &&Pair| {
            let [a, partner] = inside(pair);
            let has_rival = to.columns(a).any(|b| {
                is_good_step([a, b], EDIT, [a + 1, b])
                    || b != partner && b < new && is_good_step([a, b], cost([a, b]), [a + 1, b + 1])
            });
            !has_rival && (a == partner || !is_steady_good)
        };
        self.pairs.iter().filter(is_sure).copied().collect()
    }
}

/// The least cost of editing each beginning of one list into each of the other, near the diagonal.
struct Costs {
    lens: Pair,
    /// How far below and above the diagonal it reaches.
    band: Pair,
    cells: Vec<u32>,
}

impl Costs {
    const OUT_OF_REACH: u32 = u32::MAX / 4;

    fn new(lens: Pair, band: Pair, cost: impl Fn(Pair) -> u32) -> Costs {
        let cells = vec![Costs::OUT_OF_REACH; (lens[0] + 1) * (band[0] + band[1] + 1)];
        let mut costs = Costs { lens, band, cells };
        for a in 0..=lens[0] {
            for b in costs.columns(a) {
                let least = match [a, b] {
                    [0, len] | [len, 0] => len as u32 * EDIT,
                    _ => (costs.get([a - 1, b - 1]) + cost([a - 1, b - 1]))
                        .min(costs.get([a - 1, b]).min(costs.get([a, b - 1])) + EDIT),
                };
                let cell = costs.cell([a, b]);
                costs.cells[cell] = least;
            }
        }
        costs
    }

    fn columns(&self, a: usize) -> std::ops::Range<usize> {
        a.saturating_sub(self.band[0])..(a + self.band[1]).min(self.lens[1]) + 1
    }

    fn cell(&self, [a, b]: Pair) -> usize {
        a * (self.band[0] + self.band[1] + 1) + b + self.band[0] - a
    }

    fn get(&self, [a, b]: Pair) -> u32 {
        match a <= b + self.band[0] && b <= a + self.band[1] {
            true => self.cells[self.cell([a, b])],
            false => Costs::OUT_OF_REACH,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::sequence::common_subsequence;

    #[test]
    fn only_what_has_another_good_reading_is_in_doubt() {
        for (old, new, expected) in [
            ("533", "332", &["533"][..]),
            ("a000b", "a00b", &["000"]),
            ("x010y", "x101y", &["010"]),
            ("abc", "bcd", &[]),
            ("a0b0c", "a0x0c", &[]),
            ("0a0b0", "0a0", &["0b0"]),
        ] {
            let lists = [old, new].map(str::as_bytes);
            let found = doubts(lists, &common_subsequence(lists), |_| Evidence::Some, |_| false);
            let found = Vec::from_iter(found.into_iter().map(|[range, _]| &old[range]));
            assert_eq!(found, expected, "{old} {new}");
        }
    }
}
