//! A conflict as the caller sees it, and the ways to settle one.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::{BASE, OURS, THEIRS};

/// A place where the changes of the two sides cannot both be made.
///
/// Each of its three texts is source, with any white space that goes with it, and fits exactly
/// into the rest of the merged page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    pub(super) kind: ConflictKind,
    pub(super) texts: [String; 3],
    pub(super) ranges: [Range<usize>; 3],
}

/// Why there is a [`Conflict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ConflictKind {
    /// The sides changed one word or attribute in different ways, or put different things in one
    /// place.
    Rival,
    /// One side changed or moved something that the other removed.
    Removed,
    /// The sides moved one element to different places, or two elements into each other.
    Move,
    /// With both changes made, the page would be parsed into something that neither side meant.
    ReadBack,
}

/// What to put in the place of a [`Conflict`]; see [`Merged::resolve`](super::Merged::resolve).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// Our text.
    Ours,
    /// Their text.
    Theirs,
    /// The base's text, which drops both changes.
    Base,
    /// This source, as it is given.
    Source(String),
    /// Nothing yet: the conflict stays.
    Later,
}

impl Conflict {
    /// Why the changes could not be joined.
    pub fn kind(&self) -> ConflictKind {
        self.kind
    }

    /// What the base has here.
    pub fn base(&self) -> &str {
        &self.texts[BASE]
    }

    /// What our side has here.
    pub fn ours(&self) -> &str {
        &self.texts[OURS]
    }

    /// What their side has here.
    pub fn theirs(&self) -> &str {
        &self.texts[THEIRS]
    }

    /// The bytes of the base's source that the conflict is about.
    pub fn base_range(&self) -> Range<usize> {
        self.ranges[BASE].clone()
    }

    /// The bytes of our source that the conflict is about.
    pub fn ours_range(&self) -> Range<usize> {
        self.ranges[OURS].clone()
    }

    /// The bytes of their source that the conflict is about.
    pub fn theirs_range(&self) -> Range<usize> {
        self.ranges[THEIRS].clone()
    }
}

impl fmt::Display for ConflictKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            ConflictKind::Rival => "both sides changed this, in different ways",
            ConflictKind::Removed => "one side removed what the other changed",
            ConflictKind::Move => "the two sides' moves cannot both be made",
            ConflictKind::ReadBack => "with both changes, the page would not read as merged",
        })
    }
}
