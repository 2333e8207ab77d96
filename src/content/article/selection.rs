//! What is kept of a page, in the form that [`shape`](super::shape) builds the content from.
//!
//! The rules for articles make one in [`choose`](super::choose). This file makes one from the
//! passages that the model picked, and adds the footnotes to either.

use std::ops::Range;

use super::flat_page::{FlatPage, Kind, Passage};
use super::hints::{HintReader, Hints};
use super::images;
use super::links::Links;
use super::weigh::{self, Weights};
use crate::render::conventions::footnotes::Footnotes;
use crate::syntax::Tag;
use crate::tree::Node;

pub(super) struct Selection {
    /// For each passage, whether it is kept.
    pub(super) passages: Vec<bool>,
    /// For each entry, whether it goes even from a passage that is kept, and even where empty
    /// elements and whitespace stay.
    pub(super) excluded: Vec<bool>,
    /// The entries of the images and embeds to keep, in order, and what each becomes.
    pub(super) images: Vec<(usize, Node)>,
    /// The entry around the content. It and its ancestors are layout, and leave no element.
    pub(super) container: usize,
}

impl Selection {
    /// The `kept` passages, with the images that stand among them.
    pub(super) fn of_passages(
        flat: &FlatPage<'_>,
        weights: &Weights,
        mut kept: Vec<bool>,
        links: &Links,
    ) -> Selection {
        fill_gaps(flat, weights, &mut kept);
        let mut kept_length = vec![0; flat.entries.len()];
        for (passage, _) in flat.passages.iter().zip(&kept).filter(|(_, kept)| **kept) {
            kept_length[passage.holder] += passage.length;
        }
        for at in (1..flat.entries.len()).rev() {
            kept_length[flat.entries[at].parent] += kept_length[at];
        }
        let innermost =
            (0..flat.entries.len()).rfind(|&at| kept_length[at] == kept_length[0].max(1));
        let container = weigh::past_parts(flat, innermost.unwrap_or(0), |_| false);

        let mut reader = HintReader::default();
        let mut excluded = vec![false; flat.entries.len()];
        // Whether the nearest element with text around an entry is mostly kept.
        let mut is_among_kept = vec![false; flat.entries.len()];
        for at in flat.below(container) {
            let (entry, weight) = (&flat.entries[at], &weights.of[at]);
            is_among_kept[at] = match weight.length {
                0 => is_among_kept[entry.parent],
                length => kept_length[at] * 3 >= length,
            };
            let mut is_hidden_text = || {
                let is_in_passage =
                    entry.kind == Kind::Inline && weight.length == 0 && entry.end > at + 1;
                is_in_passage && is_among_kept[at] && reader.read(flat, at).hints.has(Hints::HIDDEN)
            };
            excluded[at] = kept_length[at] == 0
                && (excluded[entry.parent] || weight.is_boilerplate || is_hidden_text());
        }
        let shown = flat.below(container).filter(|&at| is_among_kept[at] && !excluded[at]);
        Selection {
            images: images::real_images(flat, shown, links),
            passages: kept,
            excluded,
            container,
        }
    }

    /// Keeps the notes that the kept passages refer to, wherever on the page they are.
    pub(super) fn add_notes(&mut self, flat: &FlatPage<'_>, footnotes: &Footnotes) {
        let number = |at: usize| footnotes.number(flat.entries[at].node);
        let is_link = |at: &usize| flat.entries[*at].tag == Tag::A;
        // A reference that opens a passage starts just before the passage's first text.
        let entries =
            self.kept_entries(flat).flat_map(|range| range.start.saturating_sub(2)..range.end);
        let cited: ahash::AHashSet<usize> = entries.filter(is_link).filter_map(number).collect();
        let mut at = 0;
        while at < flat.entries.len() {
            if is_link(&at) || !number(at).is_some_and(|number| cited.contains(&number)) {
                at += 1;
                continue;
            }
            self.excluded[flat.below(at)].fill(false);
            self.passages[flat.passages_in(flat.below(at))].fill(true);
            at = flat.entries[at].end;
        }
    }

    /// The entries of each kept passage.
    pub(super) fn kept_entries(&self, flat: &FlatPage<'_>) -> impl Iterator<Item = Range<usize>> {
        let kept = flat.passages.iter().zip(&self.passages).filter(|(_, kept)| **kept);
        kept.map(|(passage, _)| passage.entries.clone())
    }
}

/// Keeps each paragraph, item or block of code that has a kept sibling on both sides. The model
/// judges passages one by one, and would leave holes in a post or a list.
fn fill_gaps(flat: &FlatPage<'_>, weights: &Weights, kept: &mut [bool]) {
    let parent = |passage: &Passage| {
        let block = &flat.entries[passage.block];
        matches!(block.tag, Tag::P | Tag::Li | Tag::Pre).then_some(block.parent)
    };
    let mut last_kept = None;
    for (at, passage) in flat.passages.iter().enumerate() {
        if at == 0 || parent(passage).is_none() || parent(passage) != parent(&flat.passages[at - 1])
        {
            last_kept = None;
        }
        if !kept[at] {
            continue;
        }
        for between in last_kept.replace(at).map_or(0..0, |last| last + 1..at) {
            let Passage { block, holder, .. } = flat.passages[between];
            kept[between] = !weights.of[block].is_boilerplate && !weights.of[holder].is_boilerplate;
        }
    }
}
