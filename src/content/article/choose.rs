//! The last step of the rules for articles: picking the passages and images to keep, within the
//! [`Extent`]. Pointers to other stories, repeated labels and appeals to subscribe go.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::extent::{Extent, Zone};
use super::flat_page::{Kind, Passage};
use super::headline::Headline;
use super::hints::{HintReader, Hints};
use super::links::Links;
use super::selection::Selection;
use super::weigh::CARD_LENGTH;
use super::{images, wording};
use crate::syntax::Tag;
use crate::tree::Node;

/// A passage shorter than this may be a label.
const LABEL_LENGTH: usize = 60;

/// A link longer than this may be the title of another story.
const TITLE_LENGTH: usize = 25;

/// A sentence longer than this, between the headline and the body, is the lead.
const LEAD_LENGTH: usize = 80;

/// Where a passage lies in relation to the article's prose.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Before,
    Among,
    After,
    /// There is no prose.
    Alone,
}

struct Chooser<'c> {
    extent: &'c Extent<'c, 'c>,
    links: &'c Links,
    passages: Vec<&'c Passage>,
    /// See [`Extent::written_lists`].
    written_lists: AHashSet<usize>,
}

pub(super) fn choose(
    extent: &Extent<'_, '_>,
    headline: Option<&Headline>,
    links: &Links,
) -> Selection {
    let flat = extent.flat;
    let range = extent.entries(headline.map(|line| line.entry));
    let written_lists = extent.written_lists();
    let excluded = exclusions(extent, range.clone(), &written_lists);
    let shown = range.clone().filter(|&at| !excluded[at]);
    let images = images::real_images(flat, shown, links);

    let is_headline = |at: usize| headline.is_some_and(|line| line.is_at(&flat.passages[at]));
    let indexes: Vec<usize> = flat.passages_in(range).filter(|&at| !is_headline(at)).collect();
    let passages: Vec<_> = indexes.iter().map(|&at| &flat.passages[at]).collect();
    let chooser = Chooser { extent, links, passages, written_lists };
    let mut keeps = chooser.judge(&excluded);
    // Without prose, there is nothing to tell these from.
    if chooser.passages.iter().any(|passage| passage.is_prose()) {
        chooser.drop_repeats(&mut keeps);
        chooser.drop_appeals(&mut keeps);
        chooser.drop_lone_captions(&mut keeps, &images);
        chooser.drop_lone_labels(&mut keeps, &images);
    }

    let mut passages = vec![false; flat.passages.len()];
    indexes.into_iter().zip(keeps).for_each(|(at, keep)| passages[at] = keep);
    Selection { passages, excluded, images, container: extent.weights.core }
}

/// Boilerplate, and within `range` also what is hidden inside a passage or points to other stories.
fn exclusions(
    extent: &Extent<'_, '_>,
    range: Range<usize>,
    written_lists: &AHashSet<usize>,
) -> Vec<bool> {
    let Extent { flat, weights, zones, .. } = extent;
    let mut excluded: Vec<bool> = zones.iter().map(|&zone| zone == Zone::Boilerplate).collect();
    let mut reader = HintReader::default();
    let mut structure_end = 0;
    // These hold a written list, and at most a label beside it.
    let wrappers = AHashSet::from_iter(written_lists.iter().flat_map(|&list| {
        let most = weights.of[list].length + LABEL_LENGTH;
        flat.ancestry(list).take(4).take_while(move |&at| weights.of[at].length < most)
    }));
    for at in range.filter(|&at| !flat.encloses(at, weights.core)) {
        let (entry, weight) = (&flat.entries[at], &weights.of[at]);
        if matches!(entry.tag, Tag::Table | Tag::Pre | Tag::Blockquote | Tag::Ul | Tag::Ol) {
            structure_end = structure_end.max(entry.end);
        }
        excluded[at] = match (entry.kind, entry.tag) {
            _ if excluded[at] || excluded[entry.parent] => true,
            (Kind::Inline, _) if weight.length == 0 && entry.end > at + 1 => {
                let hints = reader.read(flat, at).hints;
                let is_credit = hints.has(Hints::GALLERY) && zones[at] == Zone::Caption;
                hints.has(Hints::HIDDEN) || (is_credit && !weight.has_image)
            }
            (_, Tag::Div | Tag::Section | Tag::Article | Tag::Other) if at >= structure_end => {
                let is_links =
                    weight.prose == 0 && weight.linked * 2 > weight.open && !wrappers.contains(&at);
                let is_card =
                    weight.has_image && weight.length < CARD_LENGTH && weight.opens_with_story;
                (is_links || is_card) && !entry.node.may_contain(Tag::Table) && !weight.is_heading()
            }
            _ => false,
        };
    }
    excluded
}

impl Chooser<'_> {
    fn text(&self, passage: &Passage) -> String {
        self.extent.flat.text(passage.entries.clone())
    }

    fn zone(&self, passage: &Passage) -> Zone {
        self.extent.zones[passage.holder]
    }

    fn is_in_written_list(&self, passage: &Passage) -> bool {
        self.extent.list_of(passage).is_some_and(|list| self.written_lists.contains(&list))
    }

    /// Whether to keep each passage, on its own evidence and by its place.
    fn judge(&self, excluded: &[bool]) -> Vec<bool> {
        let extent = self.extent;
        let is_body = |p: &&Passage| {
            let is_own = extent.is_in_core(p) || extent.belongs(p);
            p.is_prose() && extent.is_open(p) && !excluded[p.holder] && is_own
        };
        let body =
            self.passages.iter().position(is_body).zip(self.passages.iter().rposition(is_body));
        let position = |at| match body {
            None => Position::Alone,
            Some((first, _)) if at < first => Position::Before,
            Some((_, last)) if at > last => Position::After,
            Some(_) => Position::Among,
        };
        let keeps = |(at, p): (usize, &&Passage)| {
            // Before the body, a heading is a subtitle unless it is over a list or the like.
            let next = self.passages.get(at + usize::from(p.within.heading));
            let is_structure =
                next.is_some_and(|next| extent.is_open(next) && extent.is_structure(next));
            let position = if is_structure && position(at) == Position::Before {
                Position::Among
            } else {
                position(at)
            };
            let heads_section = p.within.heading
                && p.is_links()
                && !excluded[p.block]
                && extent.is_open(p)
                && extent.is_in_core(p)
                && next.is_some_and(|next| is_body(next) && !next.is_links())
                && !wording::is_pointer(&self.text(p));
            !excluded[p.holder] && (heads_section || self.keeps(p, position))
        };
        self.passages.iter().enumerate().map(keeps).collect()
    }

    fn keeps(&self, passage: &Passage, position: Position) -> bool {
        let Extent { flat, weights, .. } = self.extent;
        let Passage { within, length, ends_sentence, .. } = *passage;
        let block = &flat.entries[passage.block];
        let is_paragraph = block.tag == Tag::P;
        let is_sentence = is_paragraph || ends_sentence || length >= LABEL_LENGTH;
        match self.zone(passage) {
            Zone::Gallery | Zone::Boilerplate => return false,
            Zone::Caption => return true,
            Zone::Remark if !passage.is_links() => {
                return passage.links == 0 || !wording::is_appeal(&self.text(passage));
            }
            Zone::Lead if is_sentence && !passage.is_links() => return true,
            Zone::Remark | Zone::Lead | Zone::Plain => {}
        }

        let has_core_pattern = self.extent.has_core_pattern(passage);
        if position == Position::Before && !self.extent.is_in_core(passage) && !has_core_pattern {
            let is_by_picture = weights.of[block.parent].has_image && !is_paragraph;
            return passage.is_prose() && ends_sentence && length >= LEAD_LENGTH && !is_by_picture;
        } else if within.pre || position == Position::Alone || self.extent.is_data(passage) {
            return true;
        } else if passage.is_links() {
            return self.keeps_links(passage, position);
        } else if length < LABEL_LENGTH && wording::is_notice(&self.text(passage)) {
            return false;
        }

        let is_bold = matches!(flat.entries[passage.holder].tag, Tag::B | Tag::Strong);
        // Boilerplate needs a class to be styled by, and what an author types has none.
        let is_typed = block.node.attributes().len() == 0 && block.parent == weights.core;
        match position {
            _ if passage.is_prose() || passage.is_technical || has_core_pattern => true,
            _ if within.heading || within.item || within.quote => true,
            Position::Among => is_sentence || is_bold || is_typed,
            Position::After if is_typed => true,
            _ => is_paragraph && ends_sentence,
        }
    }

    /// Whether to keep a passage that is little but links. Those that go are a site's pointers to
    /// its other stories.
    fn keeps_links(&self, passage: &Passage, position: Position) -> bool {
        let within = passage.within;
        let url = self.extent.flat.url(passage).unwrap_or_default();
        if within.quote
            || (within.heading && url.starts_with('#'))
            || self.is_in_written_list(passage)
        {
            true
        } else if self.links.is_on_site(url) {
            let is_title = passage.linked >= TITLE_LENGTH * passage.links;
            let is_in_sentence = passage.ends_sentence && passage.linked < passage.length;
            let is_term = !is_title
                && (within.item || within.heading || self.extent.has_core_pattern(passage));
            let is_late_item =
                position == Position::After && self.extent.list_of(passage).is_some();
            let has_own_words = !is_title && passage.linked + 3 <= passage.length;
            (position == Position::Among && (is_term || is_in_sentence))
                || (is_late_item && (is_in_sentence || has_own_words))
        } else {
            position == Position::Among || within.item || self.extent.has_core_pattern(passage)
        }
    }

    /// Drops what stands outside the prose and occurs more than once. Of a label no copy stays, and
    /// of anything longer one does.
    fn drop_repeats(&self, keeps: &mut [bool]) {
        let is_extra = |passage: &Passage| {
            let within = passage.within;
            let is_part =
                within.item || within.pre || within.heading || self.extent.is_data(passage);
            !(is_part
                || within.quote
                || passage.is_technical
                || self.extent.has_core_pattern(passage))
        };
        let key = |passage| self.extent.flat.key(passage);
        let mut copies = AHashMap::<_, usize>::new();
        for (passage, _) in self.passages.iter().zip(&*keeps).filter(|(_, keep)| **keep) {
            *copies.entry(key(passage)).or_default() += 1;
        }
        for (passage, keep) in
            self.passages.iter().zip(keeps).filter(|(p, keep)| **keep && is_extra(p))
        {
            let Some(left) = copies.get_mut(&key(passage)) else { continue };
            *keep = *left == 1;
            *left -= usize::from(*left > 1 && passage.length >= LABEL_LENGTH);
        }
    }

    /// Drops the closing paragraphs that ask the reader to follow or to subscribe.
    fn drop_appeals(&self, keeps: &mut [bool]) {
        let closing = self.passages.iter().zip(keeps).rev().filter(|(_, keep)| **keep).take(4);
        for (passage, keep) in closing {
            let may_appeal = passage.links > 0
                && passage.length < CARD_LENGTH
                && !passage.within.quote
                && !self.is_in_written_list(passage);
            *keep = !(may_appeal && wording::is_appeal(&self.text(passage)));
        }
    }

    /// Drops the captions of what was not kept, such as a video.
    fn drop_lone_captions(&self, keeps: &mut [bool], images: &[(usize, Node)]) {
        let flat = self.extent.flat;
        let mut start = 0;
        while start < keeps.len() {
            let is_text = |at: &usize| keeps[*at] && self.zone(self.passages[*at]) != Zone::Caption;
            let end = (start..keeps.len()).find(is_text).unwrap_or(keeps.len());
            let from = start.checked_sub(1).map_or(0, |at| self.passages[at].entries.start);
            let to = self.passages.get(end).map_or(usize::MAX, |next| next.entries.end);
            for at in (start..end).filter(|_| !any_in(images, from..to)) {
                let parent = flat.entries[flat.entries[self.passages[at].block].parent].node;
                let others = [Tag::Table, Tag::Pre, Tag::Blockquote];
                keeps[at] &= parent.tag() == Tag::Figure
                    && others.iter().any(|&tag| parent.may_contain(tag));
            }
            start = end + 1;
        }
    }

    /// Drops the headings and labels of what was not kept.
    fn drop_lone_labels(&self, keeps: &mut [bool], images: &[(usize, Node)]) {
        // What follows: where the next passage that is kept starts, and how many were dropped before
        // it, in all and for being links.
        let (mut next, mut dropped, mut links) = (None, 0, 0);
        for (passage, keep) in self.passages.iter().zip(keeps).rev() {
            let is_label = || passage.length < LABEL_LENGTH && self.text(passage).ends_with(':');
            let is_bare = || !any_in(images, passage.entries.end..next.unwrap_or(usize::MAX));
            if !*keep {
                dropped += 1;
                links += usize::from(passage.is_links());
            } else if (next.is_none() || (links >= 2 && links == dropped))
                && (passage.within.heading || is_label())
                && is_bare()
            {
                (*keep, dropped, links) = (false, 0, 0);
            } else {
                (next, dropped, links) = (Some(passage.entries.start), 0, 0);
            }
        }
    }
}

fn any_in(images: &[(usize, Node)], entries: Range<usize>) -> bool {
    let first = images.partition_point(|(at, _)| *at < entries.start);
    images.get(first).is_some_and(|(at, _)| *at < entries.end)
}
