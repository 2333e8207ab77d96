//! Which atoms and which elements of one version stand for those of the next.
//!
//! Two blocks are the same one if they have one name and hold the same text, or failing that begin
//! with it. So the first half of a split paragraph is the old paragraph, and the second is new.
//! Marks are not paired here, since editors cut them up; `chains` compares them atom by atom.

use std::cmp::Reverse;
use std::ops::Range;

use ahash::AHashMap;

use super::align::{Alignment, Passage, align};
use super::flat::{AtomKind, Element, Flat, ROOT, Role};
use super::runs::is_heading;
use crate::tree::sequence::{NEW, OLD, Pair};

pub(super) struct Link {
    /// For each side, the partner of each atom.
    pub(super) atoms: [Vec<Option<usize>>; 2],
    /// For each side, the partner of each block and leaf.
    pub(super) elements: [Vec<Option<usize>>; 2],
    pub(super) alignment: Alignment,
}

impl Link {
    pub(super) fn new(flats: [&Flat<'_>; 2], passage: Passage, backwards: bool) -> Link {
        let alignment = align(flats, passage, backwards);
        let mut atoms = flats.map(|flat| vec![None; flat.atoms.len()]);
        for &[old, new] in &alignment.pairs {
            (atoms[OLD][old], atoms[NEW][new]) = (Some(new), Some(old));
        }
        let solid = alignment.pairs.iter().filter(|pair| flats[OLD].atoms[pair[OLD]].is_solid());
        // An image that begins a retyped line may have found a better partner further on.
        let is_taken = |pair: &Pair, side: usize| {
            flats[side].atoms[pair[side]].kind == AtomKind::Empty
                && atoms[side][pair[side]].is_some_and(|partner| partner != pair[1 - side])
        };
        let retyped =
            alignment.retyped.iter().filter(|it| !is_taken(it, OLD) && !is_taken(it, NEW));
        let mut anchors = Vec::from_iter(solid.chain(retyped).copied());
        anchors.sort_unstable();
        Link { atoms, elements: pair_elements(flats, &anchors, passage), alignment }
    }

    /// Whether `element` of `side` holds an atom that the other side has too.
    pub(super) fn shares(&self, side: usize, element: &Element<'_>) -> bool {
        !extent(&self.alignment.pairs, side, element).is_empty()
    }

    /// The atoms of the other side that lie between the partners of those around `atoms` of `side`.
    pub(super) fn across(&self, side: usize, atoms: Range<usize>) -> Range<usize> {
        let pairs = &self.alignment.pairs;
        let [first, last] =
            [atoms.start, atoms.end].map(|at| pairs.partition_point(|it| it[side] < at));
        let start = first.checked_sub(1).map_or(0, |before| pairs[before][1 - side] + 1);
        start..pairs.get(last).map_or(self.atoms[1 - side].len(), |after| after[1 - side])
    }
}

/// Which of `pairs` lie in `element`, which is one of `side`.
pub(super) fn extent(pairs: &[Pair], side: usize, element: &Element<'_>) -> Range<usize> {
    let index = |atom: usize| pairs.partition_point(|pair| pair[side] < atom);
    index(element.atoms.start)..index(element.atoms.end)
}

fn pair_elements(
    flats: [&Flat<'_>; 2],
    anchors: &[Pair],
    passage: Passage,
) -> [Vec<Option<usize>>; 2] {
    let extents = [OLD, NEW].map(|side| {
        Vec::from_iter(flats[side].elements.iter().map(|it| extent(anchors, side, it)))
    });
    let mut candidates = Vec::new();
    for (index, old) in flats[OLD].elements.iter().enumerate().skip(1) {
        let own = &extents[OLD][index];
        if old.role == Role::Mark || own.is_empty() {
            continue;
        }
        let ends = [own.start, own.end - 1].map(|at| flats[NEW].ancestors(anchors[at][NEW]));
        for partner in ends.into_iter().flatten() {
            let (new, other) = (&flats[NEW].elements[partner], &extents[NEW][partner]);
            let is_named = old.name().eq_ignore_ascii_case(new.name());
            let is_renamed = own == other && can_be_renamed([old, new], passage);
            // After a join and a split, a paragraph may begin with the text of the one before.
            let is_led_by_another =
                passage == Passage::Editing && !new.holds_blocks && other.start < own.start && {
                    let leader = flats[OLD].block_of(anchors[other.start][OLD]);
                    leader.name() == new.name() && leader.atoms.end <= old.atoms.start
                };
            if old.role == new.role && (is_named || is_renamed) && !is_led_by_another {
                let shared = own.end.min(other.end).saturating_sub(own.start.max(other.start));
                let likeness =
                    (is_named, own == other, old.key == new.key, own.start == other.start);
                let distance =
                    (own.len() + other.len() - 2 * shared, old.depth.abs_diff(new.depth));
                candidates.push((Reverse(likeness), distance, index, partner));
            }
        }
    }
    candidates.sort_unstable();
    let mut partners = flats.map(|flat| vec![None; flat.elements.len()]);
    for (old, new) in [(ROOT, ROOT)].into_iter().chain(candidates.iter().map(|it| (it.2, it.3))) {
        if partners[OLD][old].is_none() && partners[NEW][new].is_none() {
            (partners[OLD][old], partners[NEW][new]) = (Some(new), Some(old));
        }
    }
    // Wrappers of one name around the same text keep their order, whichever of them changed.
    let mut nests: AHashMap<_, Vec<Pair>> = AHashMap::new();
    for (old, new) in partners[OLD].iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
        let names = (flats[OLD].elements[old].name(), flats[NEW].elements[new].name());
        nests.entry((names, &extents[OLD][old], &extents[NEW][new])).or_default().push([old, new]);
    }
    for nest in nests.into_values() {
        let mut news = Vec::from_iter(nest.iter().map(|pair| pair[NEW]));
        news.sort_unstable();
        for (&[old, _], new) in nest.iter().zip(news) {
            (partners[OLD][old], partners[NEW][new]) = (Some(new), Some(old));
        }
    }
    partners
}

/// An editor that shows a `td` as a `p` has not renamed it: to split that `p` must add no cell.
fn can_be_renamed([old, new]: [&Element<'_>; 2], passage: Passage) -> bool {
    match passage {
        Passage::Loading => is_paragraph(old) && is_paragraph(new),
        Passage::Editing => old.role == Role::Block && old.holds_blocks == new.holds_blocks,
    }
}

pub(super) fn is_paragraph(element: &Element<'_>) -> bool {
    element.name() == "p" || is_heading(element.name())
}
