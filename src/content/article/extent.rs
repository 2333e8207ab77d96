//! Widening the core to the whole article, which may be split over several containers.

use std::ops::Range;

use ahash::AHashSet;

use super::hints::Hints;
use super::survey::{Passage, Survey};
use super::weigh::Weights;
use crate::syntax::Tag;

/// How much text that does not belong may lie between two parts of an article.
const MAX_GAP: usize = 400;

/// How much text may lie between the headline and the body for it to be searched for a lead.
const MAX_PREAMBLE: usize = 1200;

/// What the elements around an entry make of it, the core and its ancestors aside.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Zone {
    Open,
    Lead,
    Caption,
    /// Only pictures are wanted.
    Gallery,
    Furniture,
}

/// How a passage is marked up: its depth, and the tag and first class of its block and of that
/// one's parent. An article's paragraphs agree in this, whichever container they are in.
type Dress = (usize, [(Tag, u32); 2]);

/// The page as seen from its core.
pub(super) struct Extent<'s, 'a> {
    pub(super) survey: &'s Survey<'a>,
    pub(super) weights: &'s Weights,
    pub(super) zones: Vec<Zone>,
    /// How the prose of the core is marked up.
    dresses: AHashSet<Dress>,
}

impl<'s, 'a> Extent<'s, 'a> {
    pub(super) fn new(survey: &'s Survey<'a>, weights: &'s Weights) -> Self {
        let zones = zones(survey, weights);
        let mut extent = Extent { survey, weights, zones, dresses: AHashSet::new() };
        let passages = survey.passages[survey.passages_in(survey.below(weights.core))].iter();
        let prose = passages.filter(|passage| passage.is_prose() && extent.is_open(passage));
        extent.dresses = prose.map(|passage| extent.dress(passage)).collect();
        extent
    }

    /// The entries of the article: the core, what continues it on either side, and what lies
    /// between that and the entry of the `headline`.
    pub(super) fn entries(&self, headline: Option<usize>) -> Range<usize> {
        let survey = self.survey;
        let core = survey.below(self.weights.core);
        let headline = headline.filter(|&line| line < core.end);
        let is_own_article = |&at: &usize| {
            survey.entries[at].tag == Tag::Article
                && headline.is_none_or(|line| survey.encloses(at, line))
        };
        let scope = survey.ancestry(core.start).find(is_own_article).unwrap_or(0);
        let (inner, outer) =
            (survey.passages_in(core.clone()), survey.passages_in(survey.below(scope)));

        let after = survey.passages[inner.end..outer.end].iter();
        let belongs = |p: &Passage| self.continues(p) || (scope > 0 && self.is_structure(p));
        let end = self.continuation(after, belongs).map_or(core.end, |last| last.end);
        let end = if scope > 0 { self.past_figures(end..survey.entries[scope].end) } else { end };
        let before = survey.passages[outer.start..inner.start].iter().rev();
        let before = before.take_while(|p| headline.is_none_or(|line| p.entries.start > line));
        let start = self.continuation(before, belongs).map_or(core.start, |first| first.start);

        let Some(line) = headline else { return start..end };
        let between = &survey.passages[survey.passages_in(line.min(start)..line.max(start))];
        let length: usize = between.iter().filter(|p| self.is_open(p)).map(|p| p.length).sum();
        // What comes before the headline is not the article, unless there is a lot of it.
        if length >= if line < start { MAX_PREAMBLE } else { MAX_GAP } {
            return start..end;
        }
        // But the picture right above it is, if they are in one `article`.
        let above =
            survey.passages[survey.passages_in(scope..line)].iter().rfind(|p| self.is_open(p));
        if scope == 0 { line..end } else { above.map_or(scope, |above| above.entries.end)..end }
    }

    pub(super) fn is_open(&self, passage: &Passage) -> bool {
        matches!(self.zones[passage.holder], Zone::Open | Zone::Lead)
    }

    pub(super) fn is_in_core(&self, passage: &Passage) -> bool {
        self.survey.encloses(self.weights.core, passage.block)
    }

    /// Whether a passage is marked up like some prose of the core.
    pub(super) fn is_dressed(&self, passage: &Passage) -> bool {
        self.dresses.contains(&self.dress(passage))
    }

    /// Whether a passage is marked up like the core's, or is a paragraph right beside the core.
    pub(super) fn belongs(&self, passage: &Passage) -> bool {
        let (block, core) =
            (&self.survey.entries[passage.block], &self.survey.entries[self.weights.core]);
        (block.parent == core.parent && matches!(block.tag, Tag::P | Tag::Pre))
            || self.is_dressed(passage)
    }

    /// Whether a passage is in a table that is part of the article, and not in one around it.
    pub(super) fn is_data(&self, passage: &Passage) -> bool {
        passage.within.cell.is_some_and(|cell| !self.survey.encloses(cell, self.weights.core))
    }

    /// Whether a passage is in code, a table or a list, which need no prose to be content.
    pub(super) fn is_structure(&self, passage: &Passage) -> bool {
        let is_listed = || {
            let list = self.survey.entries[passage.block].parent;
            let weight = &self.weights.of[list];
            passage.within.item
                && weight.linked * 2 < weight.open
                && weight.open > passage.length
                && !self.survey.encloses(list, self.weights.core)
        };
        passage.within.pre || self.is_data(passage) || is_listed()
    }

    fn continues(&self, passage: &Passage) -> bool {
        self.belongs(passage) && (passage.is_prose() || passage.ends_sentence)
    }

    /// The end of the figures that come before any text in `entries`, or else their start.
    fn past_figures(&self, entries: Range<usize>) -> usize {
        let mut passages = self.survey.passages[self.survey.passages_in(entries.clone())].iter();
        let text = passages.find(|p| self.is_open(p)).map_or(entries.end, |p| p.entries.start);
        let is_figure = |at: &usize| self.survey.entries[*at].tag == Tag::Figure;
        (entries.start..text)
            .rfind(is_figure)
            .map_or(entries.start, |at| self.survey.entries[at].end)
    }

    fn dress(&self, passage: &Passage) -> Dress {
        let look = |at: usize| (self.survey.entries[at].tag, self.weights.of[at].class);
        (passage.depth, [passage.block, self.survey.entries[passage.block].parent].map(look))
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
            if gap > MAX_GAP || self.survey.entries[passage.block].tag == Tag::H1 {
                break;
            }
        }
        last.map(|last| match self.survey.encloses(last.block, self.weights.core) {
            true => last.entries.clone(),
            false => self.survey.below(last.block),
        })
    }
}

fn zones(survey: &Survey<'_>, weights: &Weights) -> Vec<Zone> {
    let mut zones = vec![Zone::Open; survey.entries.len()];
    // In a table or a quote, a name like `date` or `footer` describes a part of the content.
    let mut content_end = 0;
    for (index, (entry, weight)) in survey.entries.iter().zip(&weights.of).enumerate().skip(1) {
        let outer = zones[entry.parent];
        zones[index] = match weight.hints {
            _ if outer == Zone::Furniture || survey.encloses(index, weights.core) => outer,
            hints if index < content_end && !hints.has(Hints::HIDDEN) => outer,
            _ if weight.is_furniture => Zone::Furniture,
            _ if outer == Zone::Gallery => outer,
            hints if hints.has(Hints::GALLERY) => Zone::Gallery,
            hints if hints.has(Hints::CAPTION) => Zone::Caption,
            hints if hints.has(Hints::LEAD) && outer == Zone::Open => Zone::Lead,
            _ => outer,
        };
        if matches!(entry.tag, Tag::Table | Tag::Blockquote)
            && !survey.encloses(index, weights.core)
        {
            content_end = content_end.max(entry.end);
        }
    }
    zones
}
