//! The first step of the rules for articles: adding up the text below each element, setting
//! boilerplate aside, and finding the *core*, which is the element where prose is densest.
//!
//! A hint is never final. Boilerplate adds nothing to the elements around it and counts for less
//! itself, so an article in an ill-named wrapper still wins against a page with no other prose.

use super::flat_page::{FlatPage, Kind, Passage};
use super::hints::{HintReader, Hints, Markup};
use super::links::Links;
use crate::syntax::{Tag, TagSet};
use crate::tree::Node;

/// What is left of a score each time it passes up through an element that gathers several. So a
/// parent beats its best child only if the other children have enough to add.
const DILUTION: f32 = 0.7;

/// The most that one child full of links takes from its parent's score.
const MAX_PENALTY: f32 = 60.0;

/// How much text between the headline and an element halves the element's score.
const HALVING_DISTANCE: f32 = 3000.0;

/// A card for another story has less text than this.
pub(super) const CARD_LENGTH: usize = 450;

/// Elements that are a part of a text, and so neither dilute a score nor are the core.
#[rustfmt::skip]
const PARTS: TagSet = TagSet::named(&[
    "blockquote", "dd", "dl", "li", "ol", "p", "pre", "tbody", "tr", "ul",
]);

const NAMED_BOILERPLATE: Hints = Hints::BOILERPLATE.or(Hints::ASIDE).or(Hints::BYLINE);

/// What is known of one entry, with all that is below it.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    pub(super) hints: Hints,
    /// A hash of its first class.
    pub(super) class: u32,
    pub(super) topics: u64,
    /// Whether it is taken for boilerplate, of any kind.
    pub(super) is_boilerplate: bool,
    pub(super) has_image: bool,
    /// Whether it holds the headline, or an element declared to be the main content.
    has_anchor: bool,
    /// The length of all its text.
    pub(super) length: usize,
    /// The length of its text outside boilerplate, and of the links, prose and headings in that.
    pub(super) open: usize,
    pub(super) linked: usize,
    pub(super) prose: usize,
    headings: usize,
    score: f32,
    /// How many passages and children add to the score.
    sources: u32,
    /// Whether a link like the title of another story on the site comes before any prose.
    pub(super) opens_with_story: bool,
    /// How many of its children look like cards, and how much prose they have.
    cards: u32,
    card_prose: usize,
}

impl Weight {
    /// Whether all its text is in headings, and not in links to other pages.
    pub(super) fn is_heading(&self) -> bool {
        self.open > 0 && self.headings == self.open
    }
}

pub(super) struct Weights {
    pub(super) of: Vec<Weight>,
    /// The entry that holds the bulk of the article.
    pub(super) core: usize,
}

/// How a passage is marked up: its depth, and the tag and first class of its block and of that
/// one's parent. An article's paragraphs agree in this, whichever container they are in.
pub(super) type Pattern = (usize, [(Tag, u32); 2]);

impl Weights {
    pub(super) fn pattern(&self, flat: &FlatPage<'_>, passage: &Passage) -> Pattern {
        let look = |at: usize| (flat.entries[at].tag, self.of[at].class);
        (passage.depth, [passage.block, flat.entries[passage.block].parent].map(look))
    }
}

/// Weighs every entry. `headline` is the entry of the headline's first text.
pub(super) fn weigh(flat: &FlatPage<'_>, headline: Option<usize>, links: &Links) -> Weights {
    let weigh_exempting = |class| {
        let mut weights = of_own_passages(flat, links);
        add_up(flat, headline, class, &mut weights);
        Weights { core: densest(flat, headline, &weights), of: weights }
    };
    let first = weigh_exempting(None);
    // If what was taken for boilerplate wins, so were the other parts of the article in its class.
    let mistaken = flat.ancestry(first.core).map(|at| &first.of[at]).find(|w| w.is_boilerplate);
    match mistaken.filter(|w| w.class != 0 && !w.hints.has(Hints::COMMENTS.or(Hints::HIDDEN))) {
        Some(weight) => weigh_exempting(Some(weight.class)),
        None => first,
    }
}

/// What a passage says for the element that holds it, or against it.
fn score(passage: &Passage, tag: Tag) -> f32 {
    let plain = (passage.length - passage.linked) as f32;
    match tag {
        _ if passage.is_links() => -(passage.length.min(60) as f32) / 2.0,
        _ if passage.is_prose() && (passage.ends_sentence || passage.within.pre) => plain,
        _ if passage.is_prose() => plain * 0.6,
        Tag::P | Tag::Li | Tag::Dd | Tag::Td => plain * 0.3,
        _ => plain * 0.05,
    }
}

/// The weights of the entries, each from the passages that it holds itself.
fn of_own_passages(flat: &FlatPage<'_>, links: &Links) -> Vec<Weight> {
    let mut weights = vec![Weight::default(); flat.entries.len()];
    for passage in &flat.passages {
        let score = score(passage, flat.entries[passage.block].tag);
        let weight = &mut weights[passage.holder];
        weight.length += passage.length;
        weight.open += passage.length;
        weight.linked += passage.linked;
        let is_anchor =
            || passage.is_signature || flat.url(passage).is_none_or(|url| url.starts_with('#'));
        weight.headings += if passage.within.heading && is_anchor() { passage.length } else { 0 };
        weight.prose += if passage.is_prose() { passage.length } else { 0 };
        weight.score += score;
        weight.sources += u32::from(passage.is_prose());
    }
    mark_stories(flat, links, &mut weights);
    weights
}

/// Adds each entry's weight to its parent's, unless it is boilerplate and not of the `exempt` class.
fn add_up(
    flat: &FlatPage<'_>,
    headline: Option<usize>,
    exempt: Option<u32>,
    weights: &mut [Weight],
) {
    headline.into_iter().for_each(|at| weights[flat.entries[at].parent].has_anchor = true);

    let mut reader = HintReader::default();
    for (index, entry) in flat.entries.iter().enumerate().skip(1).rev() {
        let mut weight = weights[index];
        weight.has_image |= entry.kind == Kind::Image;
        if weight.length == 0 && !weight.has_image {
            continue;
        }
        Markup { hints: weight.hints, class: weight.class, topics: weight.topics } =
            reader.read(flat, index);
        weight.has_anchor |= weight.hints.has(Hints::BODY) || entry.tag == Tag::Main;
        if weight.cards >= 3 && weight.card_prose * 4 >= weight.prose * 3 {
            weight.hints = weight.hints.or(Hints::BOILERPLATE).without(Hints::CONTENT);
        }
        if exempt == Some(weight.class) {
            weight.hints =
                weight.hints.without(NAMED_BOILERPLATE.or(Hints::DOUBTFUL).or(Hints::BUTTON));
        }
        weight.is_boilerplate = is_boilerplate(&weight, entry.node);
        weights[index] = weight;

        let parent = &mut weights[entry.parent];
        parent.length += weight.length;
        parent.has_image |= weight.has_image;
        parent.has_anchor |= weight.has_anchor;
        if weight.is_boilerplate || weight.hints.has(Hints::CAPTION.or(Hints::GALLERY)) {
            continue;
        }
        parent.open += weight.open;
        parent.linked += weight.linked;
        parent.headings += weight.headings;
        parent.prose += weight.prose;
        if weight.opens_with_story && weight.length < CARD_LENGTH && weight.prose > 0 {
            parent.cards += 1;
            parent.card_prose += weight.prose;
        }
        let dilutes = weight.sources > 1 && entry.kind == Kind::Block && !PARTS.contains(entry.tag);
        parent.score += (weight.score * if dilutes { DILUTION } else { 1.0 }).max(-MAX_PENALTY);
        parent.sources += u32::from(weight.prose > 0);
    }
}

/// Marks the elements that open with the title of another story.
fn mark_stories(flat: &FlatPage<'_>, links: &Links, weights: &mut [Weight]) {
    let mut taken = 0;
    for passage in &flat.passages {
        let is_story = |url: &str| links.is_on_site(url) && !url.starts_with('#');
        // A teaser may have its title and its first words, which break off, in one passage.
        let is_teaser = || {
            let mut around = flat.ancestry(passage.entries.start).take(4);
            let last = flat.entries[passage.entries.end - 1].node.as_text().unwrap_or_default();
            let last = last.trim_end().trim_end_matches(']');
            (last.ends_with("...") || last.ends_with('…'))
                && around.any(|at| flat.entries[at].tag == Tag::A)
        };
        let is_title = (passage.is_links() || is_teaser())
            && passage.links == 1
            && passage.linked >= 15
            && flat.url(passage).is_some_and(is_story);
        if is_title {
            let opened = flat.ancestry(passage.holder).take_while(|&at| at > taken);
            opened.for_each(|at| weights[at].opens_with_story = true);
        }
        if is_title || passage.is_prose() {
            taken = passage.entries.start;
        }
    }
}

fn is_boilerplate(weight: &Weight, element: &Node) -> bool {
    let hints = weight.hints;
    if hints.has(Hints::HIDDEN) {
        true
    } else if hints.has(Hints::BODY) || (weight.has_anchor && weight.prose > 0) {
        false
    } else if hints.has(Hints::COMMENTS.or(NAMED_BOILERPLATE))
        || (hints.has(Hints::BUTTON) && !weight.is_heading())
    {
        hints.has(Hints::COMMENTS) || !hints.has(Hints::CONTENT) || weight.prose < 1000
    } else {
        let is_prose = weight.prose >= 150 && weight.prose * 3 >= weight.open * 2;
        let is_picture =
            weight.open == 0 && !element.may_contain(Tag::A) && !element.may_contain(Tag::Video);
        let is_quote = element.may_contain(Tag::Blockquote);
        hints.has(Hints::DOUBTFUL) && !(is_prose || is_picture || is_quote || weight.is_heading())
    }
}

/// The entry with the best score, given what lies around it.
fn densest(flat: &FlatPage<'_>, headline: Option<usize>, weights: &[Weight]) -> usize {
    // An `article` with the headline and some prose has very likely all of the article.
    let is_home = |&at: &usize| flat.entries[at].tag == Tag::Article && weights[at].prose >= 400;
    let home = headline.and_then(|line| flat.ancestry(line).find(is_home)).unwrap_or(0);
    let mut trust = vec![1.0f32; weights.len()];
    let mut passages = flat.passages.iter().peekable();
    let mut distance = 0.0;
    let mut best = (0, if home == 0 { weights[0].score.max(0.0) } else { 0.0 });
    for (index, (entry, weight)) in flat.entries.iter().zip(weights).enumerate().skip(1) {
        if weight.length == 0 {
            continue;
        }
        while let Some(passed) = passages.next_if(|passage| passage.entries.start < index) {
            if headline.is_some_and(|line| passed.entries.start > line) {
                let share = if passed.is_prose() { 1.0 } else { 0.25 };
                distance += passed.length as f32 * share * trust[passed.holder];
            }
        }
        trust[index] = trust[entry.parent] * trust_in(weight, entry.tag, trust[entry.parent]);
        let nearness = match headline {
            Some(line) if entry.end <= line => 0.4,
            _ => HALVING_DISTANCE / (HALVING_DISTANCE + distance),
        };
        let nearness = if flat.encloses(home, index) { nearness } else { nearness / 2.0 };
        let score = weight.score * trust[index] * nearness;
        // Of wrappers around the same prose, the innermost is best.
        let is_inner = flat.encloses(best.0, index) && weight.prose == weights[best.0].prose;
        if score > 0.0 && (score > best.1 || (score == best.1 && is_inner)) {
            best = (index, score);
        }
    }

    past_parts(flat, best.0, |at| weights[at].is_boilerplate)
}

/// The entry at `index`, or if that is only a part of a text, such as a list or a paragraph, the
/// element around it. The search also ends where it `stops`.
pub(super) fn past_parts(
    flat: &FlatPage<'_>,
    index: usize,
    stops: impl Fn(usize) -> bool,
) -> usize {
    let is_whole = |&at: &usize| {
        let entry = &flat.entries[at];
        stops(at) || (entry.kind == Kind::Block && !PARTS.with(Tag::Table).contains(entry.tag))
    };
    flat.ancestry(index).find(is_whole).unwrap_or(0)
}

/// The factor by which an element changes the `outer` trust in what it holds.
fn trust_in(weight: &Weight, tag: Tag, outer: f32) -> f32 {
    let hints = weight.hints;
    match weight.is_boilerplate {
        true if matches!(tag, Tag::Footer | Tag::Nav) => 0.01,
        true if hints.has(Hints::COMMENTS) && !hints.has(Hints::CONTENT) => 0.05,
        // Wrappers that are ill-named tend to come several at a time.
        true if outer < 1.0 => 0.6,
        true => 0.3,
        false if hints.has(Hints::CAPTION.or(Hints::GALLERY)) && outer >= 1.0 => 0.4,
        false if hints.has(Hints::BODY) && outer <= 1.0 => 1.5,
        false => 1.0,
    }
}
