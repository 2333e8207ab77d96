//! Items that can be paired wherever they are, since both lists have them equally often.

use std::hash::Hash;

use ahash::AHashMap;

use super::{NEW, OLD, Pair};
use crate::tree::longest_increasing;

/// The positions of each key that both lists have exactly once, in the order of the first.
pub(crate) fn unique<K: Hash + Eq>(lists: [impl Iterator<Item = Option<K>>; 2]) -> Vec<Pair> {
    equally_often(lists, 1)
}

/// The same for keys that both have equally often, up to `most` times. The nth pairs with the nth.
pub(crate) fn equally_often<K: Hash + Eq>(
    lists: [impl Iterator<Item = Option<K>>; 2],
    most: usize,
) -> Vec<Pair> {
    // For each key and list, how often it has come and where it last did. `earlier` leads back from there.
    let mut seen: AHashMap<K, [(usize, usize); 2]> = AHashMap::new();
    let mut earlier = [Vec::new(), Vec::new()];
    for (list, keys) in lists.into_iter().enumerate() {
        for (at, key) in keys.enumerate() {
            earlier[list].push(key.map_or(0, |key| {
                let (count, last) = &mut seen.entry(key).or_default()[list];
                *count += 1;
                std::mem::replace(last, at)
            }));
        }
    }
    let even = seen.into_values().filter(|&[(old, _), (new, _)]| old == new && old <= most);
    let before = |pair: &Pair| Some([OLD, NEW].map(|list| earlier[list][pair[list]]));
    let mut pairs = Vec::from_iter(even.flat_map(|[(count, old), (_, new)]| {
        std::iter::successors(Some([old, new]), before).take(count)
    }));
    pairs.sort_unstable();
    pairs
}

/// As many of `pairs`, which are in the order of the first list, as keep their order in the second.
pub(crate) fn in_order(pairs: &[Pair]) -> Vec<Pair> {
    let order = Vec::from_iter(pairs.iter().map(|pair| pair[NEW]));
    longest_increasing(&order).into_iter().map(|at| pairs[at]).collect()
}
