//! Numbers that stay with a node or a byte from version to version.
//!
//! `follow` finds a node by its [`Identity`], and `follow_offset` finds a caret by the [`ByteId`]s
//! on either side of it. No number is given out twice in one process, so unrelated pages share none.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// What a node shares with the nodes that were rebuilt from it, and with no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity(pub(crate) u64);

/// What a byte of a source shares with itself in other versions, wherever it has moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ByteId(pub(crate) u64);

impl Identity {
    pub(crate) fn fresh() -> Identity {
        Identity::reserve(1)
    }

    /// The first of `count` consecutive new identities.
    pub(crate) fn reserve(count: usize) -> Identity {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Identity(NEXT.fetch_add(count as u64, Ordering::Relaxed))
    }
}

impl ByteId {
    /// The first of `count` consecutive new ids. Bytes have a counter of their own, so that keys
    /// typed one after another make a single [`IdRun`].
    pub(crate) fn reserve(count: usize) -> ByteId {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        ByteId(NEXT.fetch_add(count as u64, Ordering::Relaxed))
    }
}

/// Consecutive bytes or nodes that have consecutive ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IdRun {
    /// The offset of the first byte, or the position of the first node.
    pub(crate) at: u32,
    pub(crate) len: u32,
    pub(crate) first: u64,
}

impl IdRun {
    pub(crate) fn new(range: Range<usize>, first: u64) -> IdRun {
        IdRun { at: range.start as u32, len: range.len() as u32, first }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.at as usize..self.at as usize + self.len as usize
    }

    /// This run, starting at `at` instead.
    pub(crate) fn moved_to(self, at: usize) -> IdRun {
        IdRun { at: at as u32, ..self }
    }

    /// Where this run has `id`, if it does.
    pub(super) fn position_of(self, id: u64) -> Option<usize> {
        let distance = id.checked_sub(self.first).filter(|&far| far < self.len.into())?;
        Some(self.at as usize + distance as usize)
    }

    /// The parts of `runs`, which are in order, that lie in `range`.
    pub(super) fn within(runs: &[IdRun], range: Range<usize>) -> impl Iterator<Item = IdRun> {
        let skipped = runs.partition_point(|run| run.range().end <= range.start);
        runs[skipped..].iter().map_while(move |run| {
            let cut = run.range().start.max(range.start)..run.range().end.min(range.end);
            let first = run.first + (cut.start - run.range().start) as u64;
            (!cut.is_empty()).then(|| IdRun::new(cut, first))
        })
    }

    /// `runs` in order, with neighbours joined where their ids are consecutive too.
    pub(crate) fn tidied(mut runs: Vec<IdRun>) -> Vec<IdRun> {
        runs.retain(|run| run.len > 0);
        runs.sort_by_key(|run| run.at);
        runs.dedup_by(|next, run| {
            let continues =
                (run.at + run.len, run.first + u64::from(run.len)) == (next.at, next.first);
            run.len += if continues { next.len } else { 0 };
            continues
        });
        runs
    }
}
