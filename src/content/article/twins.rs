//! Hidden elements that are content after all, going by what stands beside them. Without this, a
//! text that the page gives twice would be dropped twice.

use super::flat_page::{FlatPage, Kind};
use super::hints::is_only_spoken;
use crate::render::conventions::{code, raw_text, style};
use crate::syntax::{Tag, is_blank};
use crate::tree::Traverse;

/// How many siblings on each side are searched for a twin. A word may have an element for each letter.
const MAX_SIBLINGS: usize = 64;

/// The most nodes in a text that is given twice, and the most levels in a block of code. With these
/// limits, no part of the page is read more than a few times.
const MAX_TWIN_NODES: usize = 128;
const MAX_CODE_HEIGHT: usize = 8;

/// Whether the `aria-hidden` entry at `index` is the form for the eye of a text that screen readers
/// get in another, as in `<span aria-hidden=true>£12</span><span class=sr-only>12 pounds</span>`.
pub(super) fn is_for_the_eye(flat: &FlatPage<'_>, index: usize) -> bool {
    let entry = &flat.entries[index];
    let parent = &flat.entries[entry.parent];
    let letters = |at: usize| {
        let node = Some(flat.entries[at].node).filter(|it| it.expanded_nodes() <= MAX_TWIN_NODES);
        node.map(raw_text).unwrap_or_default().replace(is_blank, "")
    };
    let text = letters(index);
    // An icon font draws a word as a picture, and a sign in a link is the link's ornament.
    let class = entry.node.attribute("class").unwrap_or_default();
    let is_icon = ["icon", "symbols"].iter().any(|word| class.contains(word))
        || (matches!(parent.tag, Tag::A | Tag::Button) && !text.contains(char::is_alphanumeric));
    if text.is_empty() || is_icon {
        return false;
    }

    let is_sibling = |at: &usize| flat.entries.get(*at).is_some_and(|it| it.parent == entry.parent);
    let next = |&at: &usize| Some(flat.entries[at].end).filter(is_sibling);
    let previous = |&at: &usize| {
        flat.ancestry(at.checked_sub(1)?).take_while(|&above| above > entry.parent).last()
    };
    let is_twin = |step: &dyn Fn(&usize) -> Option<usize>| {
        let mut others = std::iter::successors(step(&index), step).take(MAX_SIBLINGS);
        let is_between = |at: usize| {
            flat.entries[at].kind == Kind::Blank || style::is_decoration(flat.entries[at].node)
        };
        // A hidden menu or slide often has a short label before it, which is no copy of it.
        others.find(|&at| !is_between(at)).is_some_and(|at| {
            is_only_spoken(flat.entries[at].node)
                && (entry.kind == Kind::Inline || letters(at).len() * 2 >= text.len())
        })
    };
    (entry.kind == Kind::Inline && parent.node.has_attribute("aria-label"))
        || is_twin(&next)
        || is_twin(&previous)
}

/// Whether the hidden `pre` at `index` is one of several tabs of code. It is not if it stands alone,
/// or only repeats its neighbour for a button that copies it.
pub(super) fn is_code_tab(flat: &FlatPage<'_>, index: usize) -> bool {
    let own = flat.passages_in(flat.below(index));
    // A tab may have a label between it and the next.
    let near = (own.start.saturating_sub(2)..own.start).chain(own.end..own.end + 2);
    let blocks = near.filter_map(|at| {
        let mut around = flat.ancestry(flat.passages.get(at)?.block).take(MAX_CODE_HEIGHT);
        around.find(|&at| flat.entries[at].tag == Tag::Pre).filter(|&at| !flat.encloses(at, index))
    });
    let code = |at: usize| {
        let block = Some(flat.entries[at].node).filter(|it| it.height() <= MAX_CODE_HEIGHT)?;
        Some(code::read(block, Traverse::new(block), style::is_hidden).text.replace(is_blank, ""))
    };
    let others: Vec<_> = blocks.filter_map(code).collect();
    !others.is_empty() && code(index).is_some_and(|own| !others.contains(&own))
}
