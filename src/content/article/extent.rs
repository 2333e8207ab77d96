//! Widening the *core*, which is the element that [`weigh`](super::weigh) found to have the densest
//! prose, to the whole article, which may be split over several containers. It also sorts the
//! elements into [`Zone`]s for [`choose`](super::choose).

use std::ops::Range;

use ahash::AHashSet;

use super::flat_page::{FlatPage, Passage};
use super::hints::Hints;
use super::weigh::{Pattern, Weights};
use super::wording;
use crate::syntax::Tag;

/// How much text that does not belong may lie between two parts of an article.
const MAX_GAP: usize = 400;

/// How much text may lie between the headline and the body for it to be searched for a lead.
const MAX_PREAMBLE: usize = 1200;

/// How many levels of nested lists count as one list.
const MAX_LIST_LEVELS: usize = 4;

/// What the elements around an entry make of it, the core and its ancestors aside.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Zone {
    Plain,
    Lead,
    /// A note or a warning that is set beside the text.
    Remark,
    Caption,
    /// Only pictures are wanted.
    Gallery,
    Boilerplate,
}

/// The page as seen from its core.
pub(super) struct Extent<'s, 'a> {
    pub(super) flat: &'s FlatPage<'a>,
    pub(super) weights: &'s Weights,
    pub(super) zones: Vec<Zone>,
    /// How the prose of the core is marked up.
    core_patterns: AHashSet<Pattern>,
}

impl<'s, 'a> Extent<'s, 'a> {
    pub(super) fn new(flat: &'s FlatPage<'a>, weights: &'s Weights) -> Self {
        let zones = zones(flat, weights);
        let mut extent = Extent { flat, weights, zones, core_patterns: AHashSet::new() };
        let passages = flat.passages[flat.passages_in(flat.below(weights.core))].iter();
        let prose = passages.filter(|passage| passage.is_prose() && extent.is_open(passage));
        extent.core_patterns = prose.map(|passage| weights.pattern(flat, passage)).collect();
        extent
    }

    /// The entries of the article: the core, what continues it on either side, and what lies
    /// between that and the entry of the `headline`.
    pub(super) fn entries(&self, headline: Option<usize>) -> Range<usize> {
        let flat = self.flat;
        let core = flat.below(self.weights.core);
        let headline = headline.filter(|&line| line < core.end);
        let is_own_article = |&at: &usize| {
            flat.entries[at].tag == Tag::Article
                && headline.is_none_or(|line| flat.encloses(at, line))
        };
        let scope = flat.ancestry(core.start).find(is_own_article).unwrap_or(0);
        let (inner, outer) = (flat.passages_in(core.clone()), flat.passages_in(flat.below(scope)));

        let after = flat.passages[inner.end..outer.end].iter();
        let belongs = |p: &Passage| self.continues(p) || (scope > 0 && self.is_structure(p));
        let end = self.continuation(after, belongs).map_or(core.end, |last| last.end);
        let end = if scope > 0 { self.past_figures(end..flat.entries[scope].end) } else { end };
        let before = flat.passages[outer.start..inner.start].iter().rev();
        let before = before.take_while(|p| headline.is_none_or(|line| p.entries.start > line));
        let start = self.continuation(before, belongs).map_or(core.start, |first| first.start);

        let Some(line) = headline else { return start..end };
        let between = &flat.passages[flat.passages_in(line.min(start)..line.max(start))];
        let length: usize = between.iter().filter(|p| self.is_open(p)).map(|p| p.length).sum();
        // What comes before the headline is not the article, unless there is a lot of it.
        if length >= if line < start { MAX_PREAMBLE } else { MAX_GAP } {
            return start..end;
        }
        // But the picture right above it is, if they are in one `article`.
        let above = flat.passages[flat.passages_in(scope..line)].iter().rfind(|p| self.is_open(p));
        if scope == 0 { line..end } else { above.map_or(scope, |above| above.entries.end)..end }
    }

    pub(super) fn is_open(&self, passage: &Passage) -> bool {
        matches!(self.zones[passage.holder], Zone::Plain | Zone::Lead | Zone::Remark)
    }

    pub(super) fn is_in_core(&self, passage: &Passage) -> bool {
        self.flat.encloses(self.weights.core, passage.block)
    }

    /// Whether a passage is marked up like some prose of the core.
    pub(super) fn has_core_pattern(&self, passage: &Passage) -> bool {
        self.core_patterns.contains(&self.weights.pattern(self.flat, passage))
    }

    /// Whether a passage is marked up like the core's, or is a paragraph right beside the core.
    pub(super) fn belongs(&self, passage: &Passage) -> bool {
        let (block, core) =
            (&self.flat.entries[passage.block], &self.flat.entries[self.weights.core]);
        (block.parent == core.parent && matches!(block.tag, Tag::P | Tag::Pre))
            || self.zones[passage.holder] == Zone::Remark
            || self.has_core_pattern(passage)
    }

    /// Whether a passage is in a table that is part of the article, and not in one around it.
    pub(super) fn is_data(&self, passage: &Passage) -> bool {
        passage.within.cell.is_some_and(|cell| !self.flat.encloses(cell, self.weights.core))
    }

    /// Whether a passage is in code, a table or a list, which need no prose to be content.
    pub(super) fn is_structure(&self, passage: &Passage) -> bool {
        let is_listed = || {
            let list = self.flat.entries[passage.block].parent;
            let weight = &self.weights.of[list];
            passage.within.item
                && weight.linked * 2 < weight.open
                && weight.open > passage.length
                && !self.flat.encloses(list, self.weights.core)
        };
        passage.within.pre || self.is_data(passage) || is_listed()
    }

    /// The entry of the list in the core that a passage is an item of, or of the one around that if
    /// it is nested. The item's text may be in a paragraph of its own.
    pub(super) fn list_of(&self, passage: &Passage) -> Option<usize> {
        let (entries, core) = (&self.flat.entries, self.weights.core);
        let item =
            self.flat.ancestry(passage.block).take(2).find(|&at| entries[at].tag == Tag::Li)?;
        let is_part = |&at: &usize| {
            matches!(entries[at].tag, Tag::Li | Tag::Ol | Tag::Ul) && self.flat.encloses(core, at)
        };
        self.flat.ancestry(item).take(MAX_LIST_LEVELS * 2).take_while(is_part).last()
    }

    /// The lists of the core that have an item with no link, and so are more than pointers to other
    /// pages.
    pub(super) fn written_lists(&self) -> AHashSet<usize> {
        let passages =
            &self.flat.passages[self.flat.passages_in(self.flat.below(self.weights.core))];
        let unlinked =
            passages.iter().filter(|passage| passage.links == 0 && self.is_open(passage));
        unlinked.filter_map(|passage| self.list_of(passage)).collect()
    }

    fn continues(&self, passage: &Passage) -> bool {
        self.belongs(passage) && (passage.is_prose() || passage.ends_sentence)
    }

    /// The end of the figures that come before any text in `entries`, or else their start.
    fn past_figures(&self, entries: Range<usize>) -> usize {
        let mut passages = self.flat.passages[self.flat.passages_in(entries.clone())].iter();
        let text = passages.find(|p| self.is_open(p)).map_or(entries.end, |p| p.entries.start);
        let is_figure = |at: &usize| self.flat.entries[*at].tag == Tag::Figure;
        (entries.start..text).rfind(is_figure).map_or(entries.start, |at| self.flat.entries[at].end)
    }

    /// The entries of the last of `passages`, which lead away from the core, that still belongs.
    fn continuation(
        &self,
        passages: impl Iterator<Item = &'s Passage>,
        belongs: impl Fn(&Passage) -> bool,
    ) -> Option<Range<usize>> {
        let (mut last, mut gap) = (None, 0);
        for passage in passages.filter(|passage| self.is_open(passage)) {
            if belongs(passage) {
                (last, gap) = (Some(passage), 0);
            } else {
                gap += passage.length;
            }
            if gap > MAX_GAP || self.flat.entries[passage.block].tag == Tag::H1 {
                break;
            }
        }
        last.map(|last| match self.flat.encloses(last.block, self.weights.core) {
            true => last.entries.clone(),
            false => self.flat.below(last.block),
        })
    }
}

/// Whether the aside or alert at `index` belongs to the text: it is named as a note, or it stands
/// within the text and is plain words. A pull quote only repeats the text.
fn is_remark(flat: &FlatPage<'_>, weights: &Weights, index: usize) -> bool {
    let (weight, node) = (&weights.of[index], flat.entries[index].node);
    let is_other = weight
        .hints
        .has(Hints::BOILERPLATE.or(Hints::COMMENTS).or(Hints::BYLINE).or(Hints::HIDDEN));
    let is_quote = node.may_contain(Tag::Blockquote)
        || node.attribute("class").is_some_and(|list| list.contains("quote"));
    let is_plain = weight.linked * 4 < weight.open
        && weight.open == weight.length
        && !weight.has_image
        && !is_quote
        && !node.may_contain(Tag::Input);
    let is_near = flat.encloses(flat.entries[weights.core].parent, index);
    let is_within = flat.encloses(weights.core, index)
        && !matches!(flat.entries[weights.core].tag, Tag::Body | Tag::Html)
        && weights.core > 0;
    let is_advertisement = || {
        let first = flat.passages[flat.passages_in(flat.below(index))].first();
        first
            .filter(|first| first.length < 60)
            .is_some_and(|first| wording::is_notice(&flat.text(first.entries.clone())))
    };
    let is_placed = (weight.hints.has(Hints::REMARK) && is_near) || (is_plain && is_within);
    !is_other && is_placed && !is_advertisement()
}

fn zones(flat: &FlatPage<'_>, weights: &Weights) -> Vec<Zone> {
    let mut zones = vec![Zone::Plain; flat.entries.len()];
    // In a table or a quote, a name like `date` or `footer` describes a part of the content.
    let mut content_end = 0;
    for (index, (entry, weight)) in flat.entries.iter().zip(&weights.of).enumerate().skip(1) {
        let outer = zones[entry.parent];
        zones[index] = match weight.hints {
            _ if outer == Zone::Boilerplate || flat.encloses(index, weights.core) => outer,
            hints if index < content_end && !hints.has(Hints::HIDDEN) => outer,
            hints if hints.has(Hints::ASIDE) && is_remark(flat, weights, index) => Zone::Remark,
            _ if weight.is_boilerplate => Zone::Boilerplate,
            _ if outer == Zone::Gallery => outer,
            hints if hints.has(Hints::GALLERY) => Zone::Gallery,
            hints if hints.has(Hints::CAPTION) => Zone::Caption,
            hints if hints.has(Hints::LEAD) && outer == Zone::Plain => Zone::Lead,
            _ => outer,
        };
        if matches!(entry.tag, Tag::Table | Tag::Blockquote) && !flat.encloses(index, weights.core)
        {
            content_end = content_end.max(entry.end);
        }
    }
    zones
}
