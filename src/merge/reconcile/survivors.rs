//! Doubts about which of two blocks is left, when one was deleted and its neighbour edited.
//!
//! From `Price 10` and `Price 20` to `Price 21`, either may have been deleted. That matters if they
//! differ in the original, as when one of them is `hidden`.

use ahash::AHashSet;

use super::Versions;
use super::flat::{Element, Role};
use crate::render::render_text;
use crate::tree::sequence::{NEW, OLD};

/// The offset in the original of each deleted block that is as like the survivor as its neighbour is.
pub(super) fn doubts(versions: &Versions<'_, '_>) -> Vec<usize> {
    let Versions { flats: [original, loaded, saved], loading, editing, .. } = versions;
    let is_line =
        |at: &usize| loaded.elements[*at].role == Role::Block && !loaded.elements[*at].holds_blocks;
    let lines = Vec::from_iter((1..loaded.elements.len()).filter(is_line));
    let doubt = |[deleted, kept]: [usize; 2]| {
        let survivor = &saved.elements[editing.elements[OLD][kept]?];
        let [gone, stayed] = [deleted, kept].map(|at| &loaded.elements[at]);
        let [was, other] =
            [deleted, kept].map(|at| loading.elements[NEW][at].map(|at| &original.elements[at]));
        let is_deleted = editing.elements[OLD][deleted].is_none() && !editing.shares(OLD, gone);
        if !is_deleted || gone.key != stayed.key || was?.key == other?.key {
            return None;
        }
        let [now, gone, stayed] =
            [survivor, gone, stayed].map(|it: &Element<'_>| render_text(it.node));
        let words = AHashSet::from_iter(now.split_whitespace());
        let shared =
            |text: &str| text.split_whitespace().filter(|word| words.contains(word)).count();
        (now != stayed && shared(&gone) >= shared(&stayed).max(1)).then_some(was?.opening.start)
    };
    lines
        .windows(2)
        .flat_map(|pair| [[pair[0], pair[1]], [pair[1], pair[0]]])
        .filter_map(doubt)
        .collect()
}
