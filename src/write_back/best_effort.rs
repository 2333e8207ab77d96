//! What `to_source` writes when there is no exact write-back.
//!
//! The innermost container that reads back wrongly is written more freely, then its parent, and so
//! on until the text reads as the tree. Some trees have no spelling at all, such as a `div` in a `p`.
//! The most to hope for there is what the canonical form gives, so that is accepted.

use super::output::keep_byte_order_mark_first;
use super::repair::Adjustments;
use super::{Pair, WriteBack, pairs};
use crate::parse::reparse::Parser;
use crate::provenance::Splice;
use crate::render::render_html;
use crate::tree::{AddressMap, Node};

/// How a container is written when patching its source does not work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fallback {
    /// As its tags and then each child closed, with the stray markup between them left out.
    Rebuilt,
    /// With no regard to the source.
    Canonical,
}

/// How many attempts go up by one level. Later ones double their stride, which bounds their number.
const SINGLE_STEPS: u32 = 8;

pub(super) fn search(job: &WriteBack<'_>) -> Vec<Splice> {
    let mut canonical = vec![Splice::new(0..job.parsed.source().len(), render_html(job.root))];
    keep_byte_order_mark_first(job.parsed, &mut canonical);
    let accepted =
        Parser::of(job.parsed).tree_of(&canonical[0].text).map(|tree| differences(job.root, &tree));
    let accepted = accepted.unwrap_or_default();
    let mut adjustments = Adjustments::default();
    for attempt in 0u32.. {
        if adjustments.fallback(job.root) == Some(Fallback::Canonical) {
            break;
        }
        let (splices, Some(actual)) = job.attempt(&adjustments) else { break };
        let pairs = job.compare(&actual);
        let blamed = innermost_differences(&pairs, &accepted);
        if blamed.is_empty() {
            return splices;
        }
        let stride = (1usize << attempt.saturating_sub(SINGLE_STEPS).min(31)) - 1;
        widen(&mut adjustments, &pairs, &blamed, stride);
    }
    canonical
}

/// For the root and each container that `actual` has wrong, what it has in its place.
fn differences(root: &Node, actual: &Node) -> AddressMap<Node> {
    let pairs = pairs(root, actual);
    let wrong = pairs.iter().enumerate().filter(|(at, pair)| *at == 0 || pair.differs());
    wrong.map(|(_, pair)| (pair.expected.address(), pair.actual.clone())).collect()
}

/// The pairs that differ, other than as `accepted`, and have no such pair below them. What goes wrong
/// inside a child often spills over into its parent, so it is mended first.
fn innermost_differences(pairs: &[Pair<'_>], accepted: &AddressMap<Node>) -> Vec<usize> {
    let mut is_accepted = vec![false; pairs.len()];
    for (at, pair) in pairs.iter().enumerate() {
        is_accepted[at] =
            is_accepted[pair.parent] || accepted.get(&pair.expected.address()) == Some(pair.actual);
    }
    let mut has_wrong_child = vec![false; pairs.len()];
    let mut blamed = Vec::new();
    for (at, pair) in pairs.iter().enumerate().rev() {
        let differs = pair.differs() && !is_accepted[at];
        blamed.extend((differs && !has_wrong_child[at]).then_some(at));
        has_wrong_child[pair.parent] |= differs || has_wrong_child[at];
    }
    blamed
}

/// Gives the next fallback to each `blamed` pair's ancestor `stride` levels up, or to the nearest one
/// above that which has a fallback left.
fn widen(adjustments: &mut Adjustments, pairs: &[Pair<'_>], blamed: &[usize], stride: usize) {
    let (mut is_passed, mut is_reached) = (vec![false; pairs.len()], vec![false; pairs.len()]);
    for &(mut at) in blamed {
        let mut steps = 0;
        let is_spent =
            |at: usize| adjustments.fallback(pairs[at].expected) == Some(Fallback::Canonical);
        while at > 0 && !is_passed[at] && (steps < stride || is_spent(at)) {
            (is_passed[at], at, steps) = (true, pairs[at].parent, steps + 1);
        }
        if !std::mem::replace(&mut is_passed[at], true) {
            let entry = adjustments.fallbacks.entry(pairs[at].expected.address());
            entry.and_modify(|own| *own = Fallback::Canonical).or_insert(Fallback::Rebuilt);
        }
        while !std::mem::replace(&mut is_reached[at], true) {
            adjustments.reached.insert(pairs[at].expected.address());
            at = pairs[at].parent;
        }
    }
}
