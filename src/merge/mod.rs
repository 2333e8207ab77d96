//! Three-way merge: joining two versions that were made from one.
//!
//! [`merge`](fn@merge) works on source text, so spelling, comments and line ends survive. It tries
//! three methods, and keeps the first result that passes its check:
//!
//! 1. For versions that share nodes, one side's text edits are made on the other (`related`).
//! 2. The lines are merged as git merges them (`lines`), if nothing ties them together (`line_checks`).
//! 3. The sources are cut into tags and words (`tokens`), each side's elements are matched with the
//!    base's (`matching`), and the changes are joined (`structure`).
//!
//! For the last two, `sources` first cuts large pages down to what differs (`excerpt`). In both, a
//! stretch that could be aligned in two ways (`doubts`) is a conflict if both sides changed it.

mod attributes;
mod blocks;
mod columns;
mod conflict;
mod decide;
mod doubts;
mod draft;
mod errors;
mod excerpt;
mod grid;
mod join;
mod line_checks;
mod lines;
mod markers;
mod matching;
mod merged;
mod moves;
mod read_back;
mod readings;
mod reconcile;
mod regions;
mod related;
mod revivals;
mod siblings;
mod sources;
mod spacing;
mod splices;
mod structure;
mod suggestions;
mod tokens;
mod values;
mod votes;
mod widen;
mod wrappers;

pub use conflict::{Choice, Conflict, ConflictKind};
pub use lines::{MergedLines, merge_lines};
pub use markers::Markers;
pub use merged::{MergeError, Merged};
pub use reconcile::reconcile;
pub use sources::merge_sources;
pub use suggestions::{Suggestion, SuggestionError, Suggestions, suggestions};

use crate::diff::text_edits;
use crate::html::Html;
use draft::Draft;

/// Indexes into an array that has an entry for each of the three versions.
const BASE: usize = 0;
const OURS: usize = 1;
const THEIRS: usize = 2;
const VERSIONS: [usize; 3] = [BASE, OURS, THEIRS];
const SIDES: [usize; 2] = [OURS, THEIRS];

/// Joins the changes that lead from `base` to `ours` with those that lead to `theirs`.
///
/// Changes that cannot both be made are [conflicts](Merged::conflicts). Small edits of versions
/// that share nodes cost about as much as the edits; anything else takes close to linear time. A
/// page that was read as HTML and holds template code is merged as a template.
///
/// ```
/// use coppice_html::{Html, merge};
///
/// let base = Html::parse("<P class='a'>Cut it in winter.");
/// let ours = Html::parse("<P class='a lead'>Cut it in late winter.");
/// let theirs = Html::parse("<div><P class='a' lang=en>Prune it in winter.</div>");
///
/// let merged = merge(&base, &ours, &theirs);
/// assert!(merged.conflicts().is_empty());
/// assert_eq!(merged.to_source(), "<div><P class='a lead' lang=en>Prune it in late winter.</div>");
/// ```
pub fn merge(base: &Html, ours: &Html, theirs: &Html) -> Merged {
    let versions = [base, ours, theirs];
    let [Ok(fresh_base), Ok(fresh), Ok(fresh_theirs)] = versions.map(Html::refresh_spans) else {
        // A source that does not spell its version would lose some of the changes.
        let sources = versions.map(Html::to_source_lossy);
        let draft = Draft::all_in_conflict(ConflictKind::ReadBack, sources.clone());
        return Merged::of_draft(draft, ours.clone(), sources.each_ref().map(String::as_str));
    };
    let is_unchanged = |side: &Html| side == base && text_edits(base, side).is_empty();
    if is_unchanged(theirs) {
        return Merged::of_version(ours.clone());
    } else if is_unchanged(ours) {
        return Merged::of_version(theirs.clone());
    }
    let pages = [&fresh_base, &fresh, &fresh_theirs];
    match related::merge(pages) {
        Some(version) => Merged::of_version(version),
        None => {
            let sources = pages.map(Html::to_source_lossy);
            let sources = sources.each_ref().map(String::as_str);
            Merged::of_draft(sources::merge_pages(pages, sources), fresh.clone(), sources)
        }
    }
}

/// The side that is not `side`.
fn other(side: usize) -> usize {
    OURS + THEIRS - side
}

/// The value that holds both sides' changes, unless they changed it in different ways.
fn three_way<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}
