//! The quick merge of versions that share most of their nodes, which `merge` tries first.
//!
//! Their text edits are spliced into our version, and the result is accepted only if it differs
//! from ours exactly as theirs differs from the base. Every step skips what is shared, so the cost
//! follows the edits. Anything doubtful is left to the full merge.

use crate::diff::{Change, ChangeKind, Diff, diff, text_edits, word_changes};
use crate::html::Html;
use crate::tree::{Node, Path};

/// With more edits than this on a side, splicing is no quicker than the full merge.
const MOST_EDITS: usize = 64;

/// The merged version, if the edits of the two sides are few and have nothing to do with each other.
pub(super) fn merge([base, ours, theirs]: [&Html; 3]) -> Option<Html> {
    let edits_of = |side: &Html| {
        let is_related = base.patchable_source()?.is_related_to(side.patchable_source()?);
        is_related.then(|| text_edits(base, side)).filter(|edits| edits.len() <= MOST_EDITS)
    };
    let edits = [edits_of(ours)?, edits_of(theirs)?];
    let mut merged = ours.clone();
    for edit in edits[1].iter().rev() {
        let range = edit.span().bytes();
        let mut start = range.start;
        for own in &edits[0] {
            let own_range = own.span().bytes();
            if own_range.end < range.start {
                start = start + own.text().len() - own_range.len();
            } else if own_range.start <= range.end {
                return None;
            }
        }
        merged = merged.splice_source(start..start + range.len(), edit.text()).ok()?;
    }

    let (own, wanted, made) = (diff(base, ours), diff(base, theirs), diff(ours, &merged));
    let is_sound = own.len().max(wanted.len()) <= MOST_EDITS
        && wanted.len() == made.len()
        && wanted.changes().zip(made.changes()).all(|(wanted, made)| is_same(wanted, made, &own))
        && !reaches_into(&own, &wanted)
        && !reaches_into(&wanted, &own);
    is_sound.then_some(merged)
}

/// Whether `made` does to our version what `wanted` does to the base, given our `own` changes.
fn is_same(wanted: Change<'_>, made: Change<'_>, own: &Diff) -> bool {
    let is_same_edit = match (wanted.kind(), made.kind()) {
        (ChangeKind::Text { old, new }, ChangeKind::Text { old: before, new: after }) => {
            changed_words(old, new) == changed_words(before, after)
        }
        // If both sides add attributes to one tag, their order is for the full merge to settle.
        (ChangeKind::Attribute { old: None, .. }, _)
            if own
                .changes()
                .any(|own| is_added_attribute(own) && own.old_path() == wanted.old_path()) =>
        {
            false
        }
        (wanted, made) => wanted == made,
    };
    let is_same_node =
        wanted.old_node().zip(made.old_node()).is_some_and(|(a, b)| Node::ptr_eq(a, b));
    let [path, other] = [wanted, made].map(|change| change.old_path().or(change.new_path()));
    // A path names the same node in both only if we did not add or remove a node on the way to it.
    let is_same_path = |path: &Path| {
        let mut shifts =
            own.changes().filter(is_structural).flat_map(|own| [own.old_path(), own.new_path()]);
        !shifts.any(|shift| {
            shift.and_then(|shift| shift.parent()).is_some_and(|parent| path.starts_with(&parent))
        })
    };
    is_same_edit && (is_same_node || (path == other && path.as_ref().is_some_and(is_same_path)))
}

fn changed_words<'a>(old: &'a str, new: &'a str) -> Vec<[&'a str; 2]> {
    let changes = word_changes(old, new).into_iter();
    changes.map(|change| [&old[change.old_range()], &new[change.new_range()]]).collect()
}

fn is_added_attribute(change: Change<'_>) -> bool {
    matches!(change.kind(), ChangeKind::Attribute { old: None, .. })
}

fn is_structural(change: &Change<'_>) -> bool {
    matches!(change.kind(), ChangeKind::Insert(_) | ChangeKind::Remove(_) | ChangeKind::Move { .. })
}

/// Whether one of `changes` may be inside something that one of `others` removes or moves.
fn reaches_into(changes: &Diff, others: &Diff) -> bool {
    let gone: Vec<Path> =
        others.changes().filter(is_structural).filter_map(Change::old_path).collect();
    let has_moves = others.changes().any(|other| matches!(other.kind(), ChangeKind::Move { .. }));
    changes.changes().any(|change| match change.old_path() {
        Some(path) => gone.iter().any(|gone| path.starts_with(gone)),
        None => has_moves,
    })
}
