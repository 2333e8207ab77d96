//! Choosing, among equally long common subsequences, one that reads as items overwritten in place.

use super::{NEW, OLD, Pair};

/// `pairs` of equal `keys`, or every item at its position if that pairs as many. In a row of equal
/// cells, two edits are then not mistaken for an insertion and a removal.
pub(crate) fn steadied(keys @ [old, new]: &[Vec<u64>; 2], pairs: Vec<Pair>) -> Vec<Pair> {
    let positions = 0..if old.len() == new.len() { old.len() } else { 0 };
    let steady = Vec::from_iter(positions.filter(|&at| old[at] == new[at]).map(|at| [at; 2]));
    if steady.len() >= pairs.len() { steady } else { close_up(keys, pairs) }
}

/// Slides runs of repeated items so that an insertion and a removal meet, and are one replacement.
/// Otherwise `x x x` to `x y x` could read as a new `y`, and the last `x` removed.
fn close_up(keys: &[Vec<u64>; 2], mut pairs: Vec<Pair>) -> Vec<Pair> {
    let lead = |pair: Pair| pair[OLD] as isize - pair[NEW] as isize;
    let mut start = 0;
    while start < pairs.len() {
        let len =
            pairs[start..].chunk_by(|a, b| a.map(|at| at + 1) == *b).next().map_or(1, <[_]>::len);
        let next = pairs.get(start + len).copied().unwrap_or(keys.each_ref().map(Vec::len));
        let before = lead(pairs[start]) - start.checked_sub(1).map_or(0, |at| lead(pairs[at]));
        let after = lead(next) - lead(pairs[start]);
        if before.signum() * after.signum() < 0 {
            // The side with items to spare before the run can go back, and the other can go on.
            let (by, longer) = (before.abs().min(after.abs()), if before > 0 { OLD } else { NEW });
            let run = &mut pairs[start..start + len];
            let fits = |&(side, by): &(usize, isize)| {
                run.iter().all(|pair| {
                    keys[side][pair[side]] == keys[side][pair[side].wrapping_add_signed(by)]
                })
            };
            if let Some((side, by)) = [(longer, -by), (1 - longer, by)].into_iter().find(fits) {
                run.iter_mut().for_each(|pair| pair[side] = pair[side].wrapping_add_signed(by));
            }
        }
        start += len;
    }
    pairs
}
