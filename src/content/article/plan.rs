//! Spreading a selection of passages over the entries, so that [`shape`](super::shape) knows on
//! entering a node whether anything below it is kept.

use std::ops::Range;

use super::flat_page::{FlatPage, Kind};
use super::selection::Selection;
use crate::syntax::Tag;

/// What is known of an entry before the tree is built.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    /// Whether anything in it is kept.
    pub(super) is_kept: bool,
    /// Whether it goes, even where empty elements and whitespace stay.
    pub(super) is_excluded: bool,
    pub(super) is_layout: bool,
    /// Whether it holds kept text or images that are in no block of their own.
    pub(super) has_text: bool,
    pub(super) has_images: bool,
    pub(super) has_blocks: bool,
}

/// The plan of each entry.
pub(super) fn plan(flat: &FlatPage<'_>, selection: &Selection) -> Vec<Plan> {
    let unkept = |&is_excluded| Plan { is_excluded, ..Plan::default() };
    let mut plans: Vec<Plan> = selection.excluded.iter().map(unkept).collect();
    let mut previous_end = None;
    for Range { start, end } in selection.kept_entries(flat) {
        // Of what lies between two passages, only rules are kept.
        let from = previous_end.replace(end).unwrap_or(start);
        for (at, plan) in (from..).zip(&mut plans[from..end]) {
            let entry = &flat.entries[at];
            let is_content =
                if at < start { entry.tag == Tag::Hr } else { entry.kind == Kind::Text };
            plan.is_kept = is_content && !plan.is_excluded;
            plan.has_text = plan.is_kept;
        }
    }
    flat.ancestry(selection.container).for_each(|at| plans[at].is_layout = true);
    for (at, _) in &selection.images {
        plans[*at] = Plan { is_kept: true, has_images: true, ..Plan::default() };
    }
    for (at, entry) in flat.entries.iter().enumerate().skip(1).rev() {
        let (plan, is_block) = (plans[at], entry.kind == Kind::Block);
        if plan.is_kept {
            let parent = &mut plans[entry.parent];
            parent.is_kept = true;
            parent.has_text |= plan.has_text && !is_block;
            parent.has_images |= plan.has_images && !is_block;
            parent.has_blocks |= plan.has_blocks || is_block;
        }
    }
    plans
}
