//! Which versions a handle was made from, so that a history can commit it after the right one.
//!
//! A version must not keep its ancestors alive, so it knows them only by number. The first version
//! that is made from another continues its *line*, and any further one starts a line. Then one pair,
//! "line 7 up to serial 40", names a chain of any length.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::provenance::Provenance;
use crate::tree::Node;

/// How many lines a version remembers, counting its own.
const LINES: usize = 4;

/// Shared by all clones of one handle.
pub(crate) struct Descent {
    /// Greater than that of any ancestor, and never 0.
    pub(crate) serial: u64,
    /// Each line with the last serial on it that leads here, nearest first.
    lines: [(u64, u64); LINES],
    is_continued: AtomicBool,
    /// The nearest ancestor that a history held when this was made, and the step before that one.
    pub(crate) committed: [u64; 2],
    /// The [family](Kept::family) of that history.
    pub(crate) family: u64,
    /// Whether that ancestor is the very version that this was made from.
    pub(crate) is_next: bool,
    pub(crate) kept: OnceLock<Kept>,
}

/// A committed version. A history holds this weakly, and so has it for as long as any caller does.
pub(crate) struct Kept {
    pub(crate) root: Node,
    pub(crate) provenance: Provenance,
    /// The serial of the step that it was committed after, or 0.
    pub(crate) after: u64,
    /// A number that the history shares with its clones, and with others that began with its versions.
    pub(crate) family: u64,
}

impl Descent {
    pub(crate) fn next_serial() -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        NEXT.fetch_add(1, Ordering::Relaxed)
    }

    /// The descent of a version with no known ancestors.
    pub(crate) fn first(serial: u64) -> Arc<Descent> {
        let mut lines = [(0, 0); LINES];
        lines[0] = (Descent::next_serial(), serial);
        Descent::new(lines, ([0; 2], 0), false)
    }

    /// The descent of a version that is made from this one.
    pub(super) fn child(&self) -> Arc<Descent> {
        let (serial, mut lines) = (Descent::next_serial(), self.lines);
        if self.is_continued.swap(true, Ordering::Relaxed) {
            lines.rotate_right(1);
            lines[0].0 = serial;
        }
        lines[0].1 = serial;
        let kept = self.kept.get();
        let inherited = (self.committed, self.family);
        let committed = kept.map_or(inherited, |kept| ([self.serial, kept.after], kept.family));
        Descent::new(lines, committed, kept.is_some())
    }

    /// Whether this is `other`, or is known to have been made from it.
    pub(crate) fn comes_from(&self, other: &Descent) -> bool {
        self.lines.iter().any(|&(line, last)| line == other.lines[0].0 && other.serial <= last)
    }

    fn new(lines: [(u64, u64); LINES], committed: ([u64; 2], u64), is_next: bool) -> Arc<Descent> {
        let (is_continued, kept) = (AtomicBool::new(false), OnceLock::new());
        let (serial, (committed, family)) = (lines[0].1, committed);
        Arc::new(Descent { serial, lines, is_continued, committed, family, is_next, kept })
    }
}
