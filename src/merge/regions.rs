//! Laying two sides' changes to one list side by side, as diff3 does.
//!
//! The list may hold lines (`lines`), tags and words (`join`), or the words of an attribute's value
//! (`values`). The callers decide what becomes of each region.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::Range;

use super::doubts::{Evidence, doubts};
use super::{BASE, OURS, SIDES, THEIRS, VERSIONS};
use crate::tree::sequence::{Pair, Ranges, gaps};

/// A stretch of each version's list. At its two ends the versions are in step.
pub(super) type Span = [Range<usize>; 3];

/// One side's replacement for a stretch of the base. Either range may be empty.
#[derive(Clone, Debug)]
pub(super) struct Hunk {
    pub(super) side: usize,
    pub(super) base: Range<usize>,
    pub(super) own: Range<usize>,
    /// Whether it stands for changes whose places within it are not known.
    pub(super) is_doubtful: bool,
}

/// A stretch of the base that one side or both changed. Between regions all three lists agree.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub(super) ranges: Span,
    pub(super) hunks: Vec<Hunk>,
}

/// What lies between `pairs`, the items that the base and `side` have in common.
pub(super) fn hunks(side: usize, lens: [usize; 2], pairs: Vec<Pair>) -> impl Iterator<Item = Hunk> {
    let all = gaps(lens.map(|len| 0..len), pairs);
    all.map(move |([base, own], _)| Hunk { side, base, own, is_doubtful: false })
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

/// One side's changes, as its alignment with the base has them.
pub(super) struct Changes {
    pub(super) hunks: Vec<Hunk>,
    /// The stretches where that alignment is not sure. One may lie in another.
    pub(super) doubts: Vec<Ranges>,
    /// The items of the base that it edited and left in their places.
    pub(super) edited: Vec<usize>,
}

/// The hunks of both sides. A doubtful stretch that the other side may have touched is one hunk.
pub(super) fn blur(changes: [Changes; 2]) -> Vec<Hunk> {
    // Odd numbers are items and even ones the places between them, so that an insertion has a width.
    let places = |range: &Range<usize>| match range.is_empty() {
        true => 2 * range.start..2 * range.start + 1,
        false => 2 * range.start + 1..2 * range.end,
    };
    let mut all = Vec::new();
    for (side, own, rival) in [(OURS, &changes[0], &changes[1]), (THEIRS, &changes[1], &changes[0])]
    {
        let mut touched = Vec::from_iter(rival.hunks.iter().map(|hunk| places(&hunk.base)));
        touched.extend(rival.doubts.iter().map(|[base, _]| places(base)));
        touched.extend(rival.edited.iter().map(|&at| places(&(at..at + 1))));
        touched.sort_unstable_by_key(|range| range.start);
        (1..touched.len())
            .for_each(|at| touched[at].end = touched[at].end.max(touched[at - 1].end));
        let is_contested = |[base, _]: &&Ranges| {
            let before = touched.partition_point(|range| range.start < places(base).end);
            touched[..before].last().is_some_and(|last| last.end > places(base).start)
        };
        let contested = own.doubts.iter().filter(is_contested).cloned();
        let mut hunks = own.hunks.clone();
        hunks.extend(contested.map(|[base, own]| Hunk { side, base, own, is_doubtful: true }));
        hunks.sort_by_key(|it| (it.base.start + it.own.start, Reverse(it.base.end + it.own.end)));
        hunks.dedup_by(|next, last| {
            let is_joined = next.base.start + next.own.start <= last.base.end + last.own.end;
            if is_joined {
                last.base.end = last.base.end.max(next.base.end);
                last.own.end = last.own.end.max(next.own.end);
                last.is_doubtful |= next.is_doubtful;
            }
            is_joined
        });
        all.extend(hunks);
    }
    all
}

/// The hunks of both sides, given a way to `pair` the base's items with a side's equal ones.
pub(super) fn sure_hunks<T: Hash + Eq>(
    lists: [&[T]; 3],
    pair: impl Fn([&[T]; 2]) -> Vec<Pair>,
) -> Vec<Hunk> {
    blur(SIDES.map(|side| {
        let both = [lists[BASE], lists[side]];
        let pairs = pair(both);
        let doubts = doubts(both, &pairs, |_| Evidence::Some, |_| false);
        let hunks = hunks(side, both.map(<[T]>::len), pairs).collect();
        Changes { hunks, doubts, edited: Vec::new() }
    }))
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
