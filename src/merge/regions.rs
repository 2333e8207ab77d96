//! Laying two sides' changes to one list side by side, as diff3 does.
//!
//! The list may hold lines (`lines`), tags and words (`join`), or the words of an attribute's value
//! (`attributes`). The callers decide what becomes of each region.

use std::ops::Range;

use super::{BASE, OURS, SIDES, THEIRS, VERSIONS};
use crate::tree::sequence::{Pair, gaps};

/// One side's replacement for a stretch of the base. Either range may be empty.
#[derive(Clone, Debug)]
pub(super) struct Hunk {
    pub(super) side: usize,
    pub(super) base: Range<usize>,
    pub(super) own: Range<usize>,
}

/// A stretch of the base that one side or both changed. Between regions all three lists agree.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub(super) ranges: [Range<usize>; 3],
    pub(super) hunks: Vec<Hunk>,
}

/// What lies between `pairs`, the items that the base and `side` have in common.
pub(super) fn hunks(side: usize, lens: [usize; 2], pairs: Vec<Pair>) -> impl Iterator<Item = Hunk> {
    let all = gaps(lens.map(|len| 0..len), pairs);
    all.map(move |([base, own], _)| Hunk { side, base, own })
        .filter(|hunk| !hunk.base.is_empty() || !hunk.own.is_empty())
}

/// Groups the hunks of both sides. Those that overlap share a region, and so do two that only
/// touch if they `collide`. Two insertions at one place keep the order that they have in `hunks`.
pub(super) fn regions(mut hunks: Vec<Hunk>, collide: impl Fn(&Hunk, &Hunk) -> bool) -> Vec<Region> {
    hunks.sort_by_key(|hunk| (hunk.base.start, hunk.base.end));
    let mut regions = Vec::new();
    // For each version, a position that stands for the position in the base beside it.
    let mut anchors = [(0, 0); 3];
    let place = |(base, own): (usize, usize), at: usize| own + (at - base);
    let mut rest = hunks.iter().peekable();
    while let Some(first) = rest.next() {
        let starts = anchors.map(|anchor| place(anchor, first.base.start));
        let (mut last, mut group) = (first, vec![first.clone()]);
        anchors[first.side] = (first.base.end, first.own.end);
        while let Some(next) = rest.next_if(|next| {
            next.base.start < last.base.end
                || (next.base.start == last.base.end && collide(last, next))
        }) {
            anchors[next.side] = (next.base.end, next.own.end);
            last = if next.base.end >= last.base.end { next } else { last };
            group.push(next.clone());
        }
        let ranges =
            VERSIONS.map(|version| starts[version]..place(anchors[version], last.base.end));
        regions.push(Region { ranges, hunks: group });
    }
    regions
}

/// The hunks of both sides, given a way to `pair` the base's items with a side's.
pub(super) fn hunks_of<T>(lists: [&[T]; 3], pair: impl Fn([&[T]; 2]) -> Vec<Pair>) -> Vec<Hunk> {
    let of_side = |side: usize| {
        let both = [lists[BASE], lists[side]];
        hunks(side, both.map(<[T]>::len), pair(both))
    };
    SIDES.into_iter().flat_map(of_side).collect()
}

impl Region {
    /// The side that changed it, unless both did.
    pub(super) fn only(&self) -> Option<usize> {
        (self.hunks.len() == 1).then(|| self.hunks[0].side)
    }

    /// Whether nothing was put in. Every item of the base was then removed by one side or both.
    pub(super) fn only_removes(&self) -> bool {
        self.hunks.iter().all(|hunk| hunk.own.is_empty())
    }

    /// A side whose items hold every change in the region, if there is one.
    pub(super) fn winner<T: PartialEq>(&self, lists: [&[T]; 3]) -> Option<usize> {
        let [ours, theirs] = [OURS, THEIRS].map(|side| &lists[side][self.ranges[side].clone()]);
        self.only().or((ours == theirs).then_some(OURS))
    }
}
