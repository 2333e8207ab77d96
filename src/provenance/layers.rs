//! Small changes stacked on a shared table. Parsed sources and origin tables both keep theirs so.
//!
//! A persistent hash map copies about a kilobyte for each key that it touches, and one edit touches
//! dozens. So each version adds one sorted batch instead, and batches of like size are merged, as
//! digits carry in a counter. That leaves a logarithmic number of them to search, and a node that came
//! and went leaves nothing behind.

use std::iter::successors;
use std::sync::OnceLock;

use triomphe::Arc;

use crate::tree::Address;

/// Changes that can be combined.
pub(super) trait Merge {
    /// What merging this costs, roughly in entries.
    fn weight(&self) -> usize;

    /// The weight at which the layers above this one are merged into it. A larger one leaves more
    /// layers to search, and copies each entry fewer times. With `is_shared`, another version holds
    /// this layer, so that merging will not free it.
    fn merges_at(&self, is_shared: bool) -> usize;

    /// The effect of `self` followed by `newer`. With `lowest`, there is no layer under `self`.
    fn then(&self, newer: &Self, lowest: bool) -> Self;
}

pub(super) struct Layers<T>(Option<Arc<Layer<T>>>);

struct Layer<T> {
    changes: T,
    below: Layers<T>,
    /// This layer and the next few as one. Remembered, or else every branch from one version would
    /// pay for the same merge.
    merged: OnceLock<Layers<T>>,
}

impl<T> Clone for Layers<T> {
    fn clone(&self) -> Self {
        Layers(self.0.clone())
    }
}

impl<T> Default for Layers<T> {
    fn default() -> Self {
        Layers(None)
    }
}

impl<T: Merge> Layers<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The layers, newest first.
    pub(super) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.links().map(|layer| &layer.changes)
    }

    fn links(&self) -> impl Iterator<Item = &Arc<Layer<T>>> + Clone {
        successors(self.0.as_ref(), |layer| layer.below.0.as_ref())
    }

    /// These layers in the merged form that `later` stands on, if it was made from them.
    pub(super) fn as_under(&self, later: &Layers<T>) -> &Layers<T> {
        let mut forms = successors(Some(self), |layers| layers.0.as_ref()?.merged.get());
        let is_under = |layers: &&Layers<T>| {
            layers.0.as_ref().is_some_and(|top| later.links().any(|own| Arc::ptr_eq(own, top)))
        };
        forms.find(is_under).unwrap_or(self)
    }

    /// The layers of `self` and of `other` above those that they share, newest first.
    pub(super) fn apart_from<'a>(&'a self, other: &'a Layers<T>) -> [Vec<&'a T>; 2] {
        let [mut own, mut others] = [self, other].map(|layers| layers.iter().collect::<Vec<_>>());
        while own
            .pop_if(|lowest| others.pop_if(|other| std::ptr::eq(*lowest, *other)).is_some())
            .is_some()
        {}
        [own, others]
    }

    /// These layers with `changes` on top.
    pub(super) fn with(&self, changes: T) -> Layers<T> {
        let mut layers = self;
        while let Some(top) = &layers.0
            && let Some(count) = layers.to_merge()
        {
            layers = top.merged.get_or_init(|| {
                let lower = top.below.links();
                let merge = |above: Option<(T, _)>, layer: &Arc<Layer<T>>| {
                    let newer = above.as_ref().map_or(&top.changes, |(merged, _)| merged);
                    Some((layer.changes.then(newer, layer.below.is_empty()), layer.below.clone()))
                };
                let (merged, below): (T, Layers<T>) =
                    lower.take(count).fold(None, merge).expect("there is a layer to merge into");
                below.covered(merged)
            });
        }
        layers.covered(changes)
    }

    /// How many layers the top one is due to be merged with, if any.
    fn to_merge(&self) -> Option<usize> {
        let mut above = 0;
        self.links().position(|layer| {
            let is_due = above > 0 && above >= layer.changes.merges_at(!layer.is_unique());
            above += layer.changes.weight().max(1);
            is_due
        })
    }

    fn covered(&self, changes: T) -> Layers<T> {
        Layers(Some(Arc::new(Layer { changes, below: self.clone(), merged: OnceLock::new() })))
    }
}

/// What became of one address.
#[derive(Clone)]
pub(super) struct KeyChange<V> {
    pub(super) address: Address,
    /// Whether the address had a value under this change.
    pub(super) was_live: bool,
    pub(super) now: Option<V>,
}

impl<V: Clone> KeyChange<V> {
    /// The effect of `self` followed by `newer`; `None` if the node came and went.
    pub(super) fn then(&self, newer: &KeyChange<V>) -> Option<KeyChange<V>> {
        (self.was_live || newer.now.is_some())
            .then(|| KeyChange { was_live: self.was_live, ..newer.clone() })
    }
}

/// Changes to distinct addresses, in order of address.
pub(super) struct Batch<V> {
    changes: Box<[KeyChange<V>]>,
    /// A bit for each address, among sixteen times as many. Most searches pass through every layer
    /// and find nothing, and this tells them so at once.
    filter: Box<[u64]>,
}

/// The word and the bit for `address` in a filter of `words` words.
#[inline]
fn filter_bit(address: Address, words: usize) -> (usize, u64) {
    let hash = u64::from(address.scatter());
    (((hash * words as u64) >> 32) as usize, 1 << (hash % 64))
}

impl<V: Clone> Batch<V> {
    pub(super) fn new(mut changes: Vec<KeyChange<V>>) -> Batch<V> {
        changes.sort_unstable_by_key(|change| change.address);
        Batch::sorted(changes)
    }

    fn sorted(changes: Vec<KeyChange<V>>) -> Batch<V> {
        let mut filter = vec![0; changes.len() / 4 + 1];
        for change in &changes {
            let (word, bit) = filter_bit(change.address, filter.len());
            filter[word] |= bit;
        }
        Batch { changes: changes.into(), filter: filter.into() }
    }

    pub(super) fn changes(&self) -> &[KeyChange<V>] {
        &self.changes
    }

    #[inline]
    pub(super) fn get(&self, address: Address) -> Option<&KeyChange<V>> {
        let (word, bit) = filter_bit(address, self.filter.len());
        if self.filter[word] & bit == 0 {
            return None;
        }
        Some(
            &self.changes
                [self.changes.binary_search_by_key(&address, |change| change.address).ok()?],
        )
    }

    /// The effect of `self` followed by `newer`, with `carry` applied to the values that last.
    pub(super) fn then(&self, newer: &Batch<V>, carry: impl Fn(&V) -> V) -> Batch<V> {
        let carried =
            |change: &KeyChange<V>| KeyChange { now: change.now.as_ref().map(&carry), ..*change };
        let mut merged = Vec::with_capacity(self.changes.len() + newer.changes.len());
        let mut older = self.changes.iter().peekable();
        for change in &newer.changes {
            while let Some(old) = older.next_if(|old| old.address < change.address) {
                merged.push(carried(old));
            }
            match older.next_if(|old| old.address == change.address) {
                Some(old) => merged.extend(old.then(change)),
                None => merged.push(change.clone()),
            }
        }
        merged.extend(older.map(carried));
        Batch::sorted(merged)
    }
}
