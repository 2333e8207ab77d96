//! The paths that a diff mentions, with their common beginnings stored once.
//!
//! A path for each change would make a deep tree with many changes quadratic.

use std::iter::successors;

use ahash::AHashMap;

use crate::tree::Path;

/// A place always has a higher number than its parent.
pub(super) type PlaceId = usize;

pub(super) const ROOT: PlaceId = 0;

/// Each place's parent, and its index there.
#[derive(Clone)]
pub(super) struct Places(Vec<(PlaceId, usize)>);

impl Default for Places {
    fn default() -> Places {
        let mut steps = Vec::with_capacity(32);
        steps.push((ROOT, 0));
        Places(steps)
    }
}

impl Places {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Numbers a place that has no number in use.
    pub(super) fn add(&mut self, parent: PlaceId, index: usize) -> PlaceId {
        self.0.push((parent, index));
        self.0.len() - 1
    }

    pub(super) fn step(&self, place: PlaceId) -> (PlaceId, usize) {
        self.0[place]
    }

    /// `place` and its ancestors, without the root.
    pub(super) fn upward(&self, place: PlaceId) -> impl Iterator<Item = PlaceId> {
        successors(Some(place), |&place| Some(self.0[place].0)).take_while(|&place| place != ROOT)
    }

    /// The last indexes of the path to `place`, no more than `most`.
    pub(super) fn tail(&self, place: PlaceId, most: usize) -> Vec<usize> {
        let mut indexes: Vec<usize> =
            self.upward(place).take(most).map(|at| self.0[at].1).collect();
        indexes.reverse();
        indexes
    }

    pub(super) fn path(&self, place: PlaceId) -> Path {
        self.tail(place, usize::MAX).into()
    }

    /// The places directly under each place, in order.
    pub(super) fn rows(&self) -> Vec<Vec<PlaceId>> {
        let mut rows = vec![Vec::new(); self.len()];
        (1..self.len()).for_each(|place| rows[self.0[place].0].push(place));
        rows.iter_mut().for_each(|row| row.sort_unstable_by_key(|&place| self.0[place].1));
        rows
    }

    /// Drops every place that is not on the way to one of `used`, and renumbers those.
    pub(super) fn keep_only<'a>(&mut self, used: impl Iterator<Item = &'a mut PlaceId>) {
        let mut kept = Places::default();
        let mut renumbered = vec![ROOT; self.len()];
        let mut way = Vec::new();
        for place in used {
            way.extend(self.upward(*place).take_while(|&above| renumbered[above] == ROOT));
            while let Some(above) = way.pop() {
                let (parent, index) = self.0[above];
                renumbered[above] = kept.add(renumbered[parent], index);
            }
            *place = renumbered[*place];
        }
        *self = kept;
    }
}

/// Places that can be looked up, so that none is numbered twice.
#[derive(Default)]
pub(super) struct Directory {
    pub(super) places: Places,
    ids: AHashMap<(PlaceId, usize), PlaceId>,
}

impl Directory {
    pub(super) fn new(places: Places) -> Directory {
        Directory { ids: places.0.iter().copied().zip(0..).skip(1).collect(), places }
    }

    pub(super) fn place(&mut self, parent: PlaceId, index: usize) -> PlaceId {
        *self.ids.entry((parent, index)).or_insert_with(|| self.places.add(parent, index))
    }
}
