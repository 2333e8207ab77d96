//! The ids of versions, which copies of one history give out without asking each other.
//!
//! A new history counts 0, 1, 2. A copy draws a random *tag*, and gives out only ids that have the
//! tag as their low bits. So does the original, with the tag 0, once it has met such an id.

use std::fmt;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};

/// This many tags leave 2²⁷ steps before an id is too large for a JavaScript number.
const TAGS: u64 = 1 << 26;

/// The name of one version in a [`History`](super::History), and in every copy of it. A version has
/// a greater id than those that the history had before it, and none is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VersionId(pub u64);

impl fmt::Display for VersionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl VersionId {
    /// No history can count this far, and one that is loaded must have room to go on.
    pub(super) const MOST: u64 = 1 << 62;

    /// The next id that the copy with `tag` gives out, if this is the greatest that it knows.
    pub(super) fn next(self, tag: u64) -> VersionId {
        let is_counting = tag == 0 && self.0 < TAGS;
        VersionId(if is_counting { self.0 + 1 } else { (self.0 / TAGS + 1) * TAGS + tag })
    }
}

/// A tag for a new copy, from `seed` and whatever randomness the system has.
pub(super) fn new_tag(seed: impl Hash) -> u64 {
    static DRAWN: AtomicU64 = AtomicU64::new(0);
    // Forked processes share their hash keys.
    let process = if cfg!(target_family = "wasm") { 0 } else { std::process::id() };
    let drawn = DRAWN.fetch_add(1, Ordering::Relaxed);
    1 + ahash::RandomState::new().hash_one((seed, process, drawn)) % (TAGS - 1)
}
