//! The exact answer for short lists whose items may be alike without being equal.

use super::Pair;

/// The pairs on the cheapest way through two lists of these lengths, in order. It takes time and
/// memory in proportion to their product.
///
/// `pairing` is the cost of taking two items for the same, if they can be. `skips` gives, for a side
/// and an index, each way to pass over items from there on: how many, and at what cost. Among equal
/// ways, it pairs before it skips, and skips the old side first.
pub(crate) fn cheapest<S: IntoIterator<Item = (usize, i32)>>(
    lens: Pair,
    pairing: impl Fn(Pair) -> Option<i32>,
    skips: impl Fn(usize, usize) -> S,
) -> Vec<Pair> {
    let cell = |[old, new]: Pair| old * (lens[1] + 1) + new;
    // The least cost from each pair of places to the ends.
    let mut costs = vec![0; cell(lens) + 1];
    let best = |costs: &[i32], at: Pair| {
        let mut best: Option<(i32, Pair)> = None;
        let mut offer = |cost: i32, next: Pair| {
            let total = cost + costs[cell(next)];
            if best.is_none_or(|(least, _)| total < least) {
                best = Some((total, next));
            }
        };
        if let Some(cost) = (at[0] < lens[0] && at[1] < lens[1]).then(|| pairing(at)).flatten() {
            offer(cost, [at[0] + 1, at[1] + 1]);
        }
        if at[0] < lens[0] {
            skips(0, at[0]).into_iter().for_each(|(len, cost)| offer(cost, [at[0] + len, at[1]]));
        }
        if at[1] < lens[1] {
            skips(1, at[1]).into_iter().for_each(|(len, cost)| offer(cost, [at[0], at[1] + len]));
        }
        best
    };
    for old in (0..=lens[0]).rev() {
        for new in (0..=lens[1]).rev() {
            costs[cell([old, new])] = best(&costs, [old, new]).map_or(0, |(cost, _)| cost);
        }
    }
    let (mut pairs, mut at) = (Vec::new(), [0, 0]);
    while let Some((_, next)) = best(&costs, at) {
        pairs.extend((next == [at[0] + 1, at[1] + 1]).then_some(at));
        at = next;
    }
    pairs
}

/// The pairs, in order, that have the greatest total `likeness`. Two items with none are not paired.
pub(crate) fn likest(lens: Pair, likeness: impl Fn(Pair) -> u32) -> Vec<Pair> {
    let pairing = |pair| Some(-(likeness(pair) as i32)).filter(|&cost| cost < 0);
    cheapest(lens, pairing, |_, _| [(1, 0)])
}
