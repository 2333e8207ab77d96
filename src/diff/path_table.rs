//! The paths that a diff mentions, stored as a tree so that their common beginnings are kept once.
//!
//! Each entry, called a place, is its parent's id and a child index. A diff has one table for each
//! version. With a whole path in every change, a deep tree with many changes would take quadratic space.

use std::iter::successors;

use ahash::AHashMap;

use crate::tree::Path;

/// The index of a place in its table, which is always higher than its parent's.
pub(super) type PathId = usize;

pub(super) const ROOT: PathId = 0;

/// Each place's parent, and its index there.
#[derive(Clone)]
pub(super) struct PathTable(Vec<(PathId, usize)>);

impl Default for PathTable {
    fn default() -> PathTable {
        let mut steps = Vec::with_capacity(32);
        steps.push((ROOT, 0));
        PathTable(steps)
    }
}

impl PathTable {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds a place, without checking whether the table has it already.
    pub(super) fn add(&mut self, parent: PathId, index: usize) -> PathId {
        self.0.push((parent, index));
        self.0.len() - 1
    }

    pub(super) fn step(&self, place: PathId) -> (PathId, usize) {
        self.0[place]
    }

    /// `place` and its ancestors, without the root.
    pub(super) fn upward(&self, place: PathId) -> impl Iterator<Item = PathId> {
        successors(Some(place), |&place| Some(self.0[place].0)).take_while(|&place| place != ROOT)
    }

    /// The last indexes of the path to `place`, no more than `most`.
    pub(super) fn tail(&self, place: PathId, most: usize) -> Vec<usize> {
        let mut indexes: Vec<usize> =
            self.upward(place).take(most).map(|at| self.0[at].1).collect();
        indexes.reverse();
        indexes
    }

    pub(super) fn path(&self, place: PathId) -> Path {
        self.tail(place, usize::MAX).into()
    }

    /// The places directly under each place, in order.
    pub(super) fn rows(&self) -> Vec<Vec<PathId>> {
        let mut rows = vec![Vec::new(); self.len()];
        (1..self.len()).for_each(|place| rows[self.0[place].0].push(place));
        rows.iter_mut().for_each(|row| row.sort_unstable_by_key(|&place| self.0[place].1));
        rows
    }

    /// Drops every place that is not on the way to one of `used`, and renumbers those.
    pub(super) fn keep_only<'a>(&mut self, used: impl Iterator<Item = &'a mut PathId>) {
        let mut kept = PathTable::default();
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

/// A table with an index from places to ids, so that none is added twice.
#[derive(Default)]
pub(super) struct PathIndex {
    pub(super) table: PathTable,
    ids: AHashMap<(PathId, usize), PathId>,
}

impl PathIndex {
    pub(super) fn new(places: PathTable) -> PathIndex {
        PathIndex { ids: places.0.iter().copied().zip(0..).skip(1).collect(), table: places }
    }

    pub(super) fn place(&mut self, parent: PathId, index: usize) -> PathId {
        *self.ids.entry((parent, index)).or_insert_with(|| self.table.add(parent, index))
    }
}
