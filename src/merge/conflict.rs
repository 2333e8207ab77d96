//! A conflict as the caller sees it, and the ways to settle one.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::{BASE, OURS, THEIRS};
use crate::html::report::Location;

/// A place where the changes of the two sides cannot both be made.
///
/// Each of its three texts is source that this version has, with any white space that goes with it,
/// and fits exactly between [`Conflict::before`] and [`Conflict::after`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    pub(super) kind: ConflictKind,
    pub(super) texts: [String; 3],
    pub(super) ranges: [Range<usize>; 3],
    pub(super) both: Option<String>,
    /// `Draft::describe` fills in these five.
    pub(super) location: Location,
    pub(super) utf16_ranges: [Range<usize>; 3],
    pub(super) char_ranges: [Range<usize>; 3],
    pub(super) before: String,
    pub(super) after: String,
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
    /// The sides moved one element to different places, or two elements into each other, or one
    /// side's change cannot follow the other's move.
    Move,
    /// With both changes made, the page would be parsed into something that neither side meant.
    ReadBack,
    /// An edit that [`reconcile`](fn@super::reconcile) was to carry has no one place in the original.
    Unplaced,
}

/// What to put in the place of a [`Conflict`]; see [`Merged::resolve`](super::Merged::resolve).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// Our text.
    Ours,
    /// Their text.
    Theirs,
    /// Our text and then theirs, as for two items that were added in one place. A conflict that
    /// does not [offer this](Conflict::both) stays open.
    Both,
    /// The base's text, which drops both changes.
    Base,
    /// This source, as it is given.
    Source(String),
    /// Nothing yet: the conflict stays.
    Later,
}

impl Conflict {
    /// The texts and their byte ranges are those of the base, ours and theirs.
    pub(super) fn new(kind: ConflictKind, texts: [String; 3], ranges: [Range<usize>; 3]) -> Self {
        let (both, utf16_ranges, char_ranges, before, after) = Default::default();
        let location = Location { line: 1, column: 1 };
        Conflict { kind, texts, ranges, both, location, utf16_ranges, char_ranges, before, after }
    }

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

    /// Our text and then theirs, which is what [`Choice::Both`] writes. `None` where the two cannot
    /// stand side by side, as two values of one attribute cannot.
    ///
    /// ```
    /// use coppice_html::merge::{Choice, merge};
    /// use coppice_html::Html;
    ///
    /// let [base, ours, theirs] = ["<li>ash", "<li>ash<li>elm", "<li>ash<li>oak"].map(Html::parse);
    /// let merged = merge(&base, &ours, &theirs);
    /// assert_eq!(merged.conflicts()[0].both(), Some("<li>elm<li>oak"));
    /// assert_eq!(merged.resolve(|_| Choice::Both).to_source(), "<li>ash<li>elm<li>oak");
    /// ```
    pub fn both(&self) -> Option<&str> {
        self.both.as_deref()
    }

    /// The merged source that leads up to the conflict: the start of its line and the three lines
    /// before, or the last 500 bytes of those. Any other open conflict there is shown as ours.
    pub fn before(&self) -> &str {
        &self.before
    }

    /// The merged source that follows the conflict, as much as [`Conflict::before`] has.
    pub fn after(&self) -> &str {
        &self.after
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

    /// The line and column at which the conflict starts in our source.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The ranges of the base, ours and theirs in UTF-16 code units, as JavaScript counts.
    pub fn utf16_ranges(&self) -> [Range<usize>; 3] {
        self.utf16_ranges.clone()
    }

    /// The ranges of the base, ours and theirs in characters, as Python counts.
    pub fn char_ranges(&self) -> [Range<usize>; 3] {
        self.char_ranges.clone()
    }
}

impl fmt::Display for ConflictKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            ConflictKind::Rival => "both sides changed this, in different ways",
            ConflictKind::Removed => "one side removed what the other changed",
            ConflictKind::Move => "the two sides' moves cannot both be made",
            ConflictKind::ReadBack => "with both changes, the page would not read as merged",
            ConflictKind::Unplaced => "the edit has no one place in the original",
        })
    }
}
