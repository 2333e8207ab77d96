//! The quick merge of versions that share most of their nodes, which `merge` tries first.
//!
//! Their text edits are spliced into our version, and the result is accepted only if it differs
//! from ours exactly as theirs differs from the base. Every step skips what is shared, so the cost
//! follows the edits. Anything doubtful is left to the full merge.

use super::errors::claims;
use super::grid::CELLS;
use super::readings::is_leader;
use crate::diff::{Change, ChangeKind, Diff, diff, text_edits, word_changes};
use crate::html::Html;
use crate::syntax::vocabulary::STANDARD_RAW;
use crate::syntax::{Tag, TagSet};
use crate::tree::{Node, Path, Walk};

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
        && !need_care(base, [&own, &wanted])
        && !reaches_into(&own, &wanted)
        && !reaches_into(&wanted, &own);
    is_sound.then_some(merged)
}

/// Whether the two sides' changes may depend on each other in a way that only the full merge sees.
fn need_care(base: &Html, diffs: [&Diff; 2]) -> bool {
    let has_code = |text: &str| ["{", "<?", "<%"].iter().any(|sign| text.contains(sign));
    let is_in = |change: Change<'_>, tags: TagSet| {
        let parent = change.old_path().and_then(|path| base.get(&path.parent()?));
        parent.is_some_and(|parent| tags.contains(parent.tag()))
    };
    let holds = |node: &Node, is: &dyn Fn(&Node) -> bool| Walk::uncapped(node).any(is);
    let is_cell_or_code = |node: &Node| {
        CELLS.contains(node.tag())
            || node.as_code().is_some()
            || node.as_text().is_some_and(has_code)
    };
    // A change to the grid of a table, or to template code, bears on whatever the other side did.
    let bears_on_all = |change: Change<'_>| match change.kind() {
        ChangeKind::Insert(node) | ChangeKind::Remove(node) => holds(node, &is_cell_or_code),
        ChangeKind::Move { .. } => change.old_node().is_none_or(|it| holds(it, &is_cell_or_code)),
        ChangeKind::Text { old, new } => {
            has_code(old) || has_code(new) || is_in(change, STANDARD_RAW.with(Tag::Th))
        }
        ChangeKind::Attribute { old, new } => {
            let is_logic = |name: &str| {
                name.starts_with("v-else") || name.ends_with("-for") || name == "*ngFor"
            };
            old.or(new).is_some_and(|it| it.name().ends_with("span") || is_logic(it.name()))
        }
        _ => false,
    };
    let may_claim = |change: Change<'_>| {
        let is_claim = |node: &Node| !claims(node).is_empty();
        match change.kind() {
            ChangeKind::Insert(node) => holds(node, &is_claim),
            ChangeKind::Attribute { .. } | ChangeKind::Rename { .. } => {
                change.new_node().is_none_or(is_claim)
            }
            _ => false,
        }
    };
    // A sibling that comes or goes may be half of a split or a join, or the heading of what is added.
    let may_misread = |change: Change<'_>, rival: Change<'_>| {
        let parents = |it: Change<'_>| [it.old_path(), it.new_path()].map(|path| path?.parent());
        let node = change.old_node().or(change.new_node()).filter(|node| node.is_element());
        let bears = node.is_some_and(|node| match rival.kind() {
            ChangeKind::Attribute { .. } | ChangeKind::Rename { .. } | ChangeKind::Move { .. } => {
                true
            }
            ChangeKind::Insert(_) => is_leader(node),
            _ => false,
        });
        bears && parents(change).iter().any(|it| it.is_some() && parents(rival).contains(it))
    };
    let is_misread = |[own, rival]: [&Diff; 2]| {
        let mut changes = own.changes().filter(is_structural);
        changes.any(|change| rival.changes().any(|other| may_misread(change, other)))
    };
    diffs.iter().any(|diff| diff.changes().any(bears_on_all))
        || [diffs, [diffs[1], diffs[0]]].into_iter().any(is_misread)
        || diffs.iter().all(|diff| diff.changes().any(may_claim))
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
