//! The features of each passage: its text, its markup, its place, and the elements around it.

use std::ops::Range;

use ahash::AHashMap;

use super::Evidence;
use super::features::Features;
use super::subject::Subject;
use crate::content::article::flat_page::{FlatPage, Kind, Passage};
use crate::content::article::hints::Hints;
use crate::content::article::topics::{self, MARKUP_TOPICS, TEXT_TOPICS};
use crate::syntax::{Tag, prefix_within};

/// How many bytes at the start of a passage are read for its words and characters.
const READ_BYTES: usize = 96;

/// The names of the elements around a passage that are looked at, each well larger than the last.
const SCOPES: [&str; 4] = ["parent", "block", "section", "region"];

/// What the model is told of a page's passages.
#[derive(Debug)]
pub struct Passages {
    /// One row for each.
    pub features: Features,
    /// The length of each, or `None` for one that is never content, and whose row is empty.
    pub lengths: Vec<Option<usize>>,
}

/// What the text of some passages adds up to.
#[derive(Clone, Copy, Default)]
struct Totals {
    passages: usize,
    length: usize,
    linked: usize,
    prose: usize,
    kept_by_rules: usize,
}

impl Totals {
    fn plus(self, passage: &Passage, is_kept: bool) -> Totals {
        Totals {
            passages: self.passages + 1,
            length: self.length + passage.length,
            linked: self.linked + passage.linked,
            prose: self.prose + usize::from(passage.is_prose()) * passage.length,
            kept_by_rules: self.kept_by_rules + usize::from(is_kept) * passage.length,
        }
    }

    fn minus(self, earlier: Totals) -> Totals {
        Totals {
            passages: self.passages - earlier.passages,
            length: self.length - earlier.length,
            linked: self.linked - earlier.linked,
            prose: self.prose - earlier.prose,
            kept_by_rules: self.kept_by_rules - earlier.kept_by_rules,
        }
    }

    #[inline]
    fn write(self, group: &'static str, page: Totals, out: &mut Features) {
        out.group(group);
        out.size("passages", self.passages);
        out.size("mean_length", self.length / self.passages.max(1));
        out.share("linked", self.linked, self.length);
        out.share("prose", self.prose, self.length);
        out.share("kept_by_rules", self.kept_by_rules, self.length);
        out.share("of_page_prose", self.prose, page.prose);
    }
}

/// What an entry has from the elements around it, itself included.
#[derive(Clone, Copy, Default)]
struct Inherited {
    /// The topics of those that hold less than most of the page's text.
    topics: u64,
    hints: Hints,
    in_boilerplate: bool,
    in_main: bool,
    /// The nearest ancestor that holds at least half as much text again.
    wider: usize,
    /// The nearest one that also holds the headline.
    with_headline: usize,
    /// Of the nearest one with several siblings like itself: its entry, their number and its rank.
    repeated: Option<(usize, usize, usize)>,
}

pub(super) fn of(evidence: &Evidence<'_>, records_names: bool) -> Passages {
    let page = Page::new(evidence);
    let passages = &evidence.flat.passages;
    let mut out = Features::new(records_names);
    let is_judged: Vec<bool> = (0..passages.len()).map(|at| !page.is_never_content(at)).collect();
    out.reserve(is_judged.iter().filter(|is| **is).count() * 100);
    let mut copies = AHashMap::<_, (usize, usize)>::with_capacity(passages.len());
    passages
        .iter()
        .for_each(|passage| copies.entry(evidence.flat.key(passage)).or_default().0 += 1);
    let mut heading_topics = 0;
    let subject = Subject::of(evidence.declared);
    for (at, passage) in passages.iter().enumerate() {
        if !is_judged[at] {
            out.end_row();
            continue;
        }
        let topics = text(evidence, &subject, passage, &mut out);
        let (count, seen) = copies.entry(evidence.flat.key(passage)).or_default();
        out.size("copies", (*count - 1) * 4);
        out.flag("is_repeat", std::mem::replace(seen, 1) > 0);
        out.flags("says", TEXT_TOPICS, topics);
        heading_topics = if passage.within.heading { topics } else { heading_topics };
        out.flags("heading_says", TEXT_TOPICS, heading_topics);
        page.markup(passage, &mut out);
        page.position(at, &mut out);
        page.surroundings(at, &mut out);
        out.end_row();
    }
    let lengths = passages.iter().zip(is_judged).map(|(passage, is)| is.then_some(passage.length));
    Passages { features: out, lengths: lengths.collect() }
}

/// Writes the features of the passage's own text, and returns the topics of its first words.
fn text(evidence: &Evidence<'_>, subject: &Subject, passage: &Passage, out: &mut Features) -> u64 {
    let (mut topics, mut read, mut digits, mut capitals) = (0, 0, 0, 0);
    let mut overlap = 0;
    let (mut has_price, mut asks, mut first) = (false, false, "");
    let entries = evidence.flat.entries[passage.entries.clone()].iter();
    for text in
        entries.filter(|entry| entry.kind == Kind::Text).filter_map(|entry| entry.node.as_text())
    {
        let text = prefix_within(text.trim_ascii(), READ_BYTES - read);
        first = if read == 0 { text } else { first };
        topics |= topics::of_words(text.as_bytes(), topics::of_text_word);
        overlap = overlap.max(subject.words_in(text));
        digits += text.bytes().filter(u8::is_ascii_digit).count();
        capitals += text.bytes().filter(u8::is_ascii_uppercase).count();
        has_price |=
            text.contains('$') || (!text.is_ascii() && text.contains(['€', '£', '¥', '₹']));
        asks = text.ends_with('?');
        read += text.len();
        if read + 4 > READ_BYTES {
            break;
        }
    }
    let last = evidence.flat.entries[passage.entries.end - 1]
        .node
        .as_text()
        .unwrap_or_default()
        .trim_ascii();
    out.group("text");
    out.size("length", passage.length);
    out.flag("is_tiny", passage.length < 12);
    out.flag("is_long", passage.length > 200);
    out.flag("is_prose", passage.is_prose());
    out.flag("ends_sentence", passage.ends_sentence);
    out.flag("is_cut_short", last.ends_with('…') || last.ends_with("...") || last.ends_with("…]"));
    out.flag("asks", asks);
    out.flag("has_price", has_price);
    out.share("digits", digits, read);
    out.share("capitals", capitals, read);
    out.flag("in_description", subject.is_described_with(first));
    out.size("words_of_title", overlap * 8);
    out.share("linked", passage.linked, passage.length);
    out.size("links", passage.links * 4);
    let url = evidence.flat.url(passage);
    out.flag("links_in_page", url.is_some_and(|url| url.starts_with('#')));
    out.flag("links_off_site", url.is_some_and(|url| !evidence.links.is_on_site(url)));
    topics
}

/// The tables from which the features of any passage are read in constant time.
struct Page<'e> {
    evidence: &'e Evidence<'e>,
    /// The totals of the passages before each one, and last of all of them.
    running: Vec<Totals>,
    /// For each entry and for the end, how many passages start before it.
    passages_before: Vec<usize>,
    inherited: Vec<Inherited>,
    /// For each passage, the number of its markup pattern, and for each pattern, its totals.
    patterns: Vec<usize>,
    by_pattern: Vec<Totals>,
}

impl<'e> Page<'e> {
    fn new(evidence: &'e Evidence<'e>) -> Page<'e> {
        let Evidence { flat, weights, kept_by_rules, .. } = evidence;
        let mut running = vec![Totals::default()];
        let (mut numbers, mut patterns, mut by_pattern) = (AHashMap::new(), Vec::new(), Vec::new());
        let mut passages_before = Vec::with_capacity(flat.entries.len() + 1);
        for (at, (passage, &is_kept)) in flat.passages.iter().zip(*kept_by_rules).enumerate() {
            running.push(running[at].plus(passage, is_kept));
            passages_before.resize(passage.entries.start + 1, at);
            let next = numbers.len();
            let number = *numbers.entry(weights.pattern(flat, passage)).or_insert(next);
            by_pattern.resize(numbers.len(), Totals::default());
            by_pattern[number] = by_pattern[number].plus(passage, is_kept);
            patterns.push(number);
        }
        passages_before.resize(flat.entries.len() + 1, flat.passages.len());
        Page {
            evidence,
            running,
            passages_before,
            inherited: inherit(evidence),
            patterns,
            by_pattern,
        }
    }

    fn passages_below(&self, entry: usize) -> Range<usize> {
        self.passages_before[entry]..self.passages_before[self.evidence.flat.entries[entry].end]
    }

    fn totals(&self, passages: &Range<usize>) -> Totals {
        self.running[passages.end].minus(self.running[passages.start])
    }

    fn whole(&self) -> Totals {
        self.running[self.running.len() - 1]
    }

    /// Whether a passage is the headline, or a short line of a menu or a footer. On many pages most
    /// passages are, and leaving them out halves the model's time.
    fn is_never_content(&self, at: usize) -> bool {
        let passage = &self.evidence.flat.passages[at];
        let inherited = &self.inherited[passage.holder];
        let menus = topics::of_markup_word(b"nav") | topics::of_markup_word(b"footer");
        let is_in_menu =
            inherited.in_boilerplate && !inherited.in_main && inherited.topics & menus != 0;
        (is_in_menu && passage.length < 40 && !self.evidence.kept_by_rules[at])
            || self.evidence.headline.is_some_and(|line| line.is_at(passage))
    }

    fn markup(&self, passage: &Passage, out: &mut Features) {
        let Evidence { flat, weights, .. } = self.evidence;
        let (within, inherited) = (passage.within, &self.inherited[passage.holder]);
        let tag = flat.entries[passage.block].tag;
        out.group("in");
        out.flag("paragraph", tag == Tag::P);
        out.flag("heading", within.heading);
        out.flag("major_heading", matches!(tag, Tag::H1 | Tag::H2));
        out.flag("code", passage.is_technical);
        out.flag("item", within.item);
        out.flag("quote", within.quote);
        out.flag("cell", within.cell.is_some());
        out.flag("bold", matches!(flat.entries[passage.holder].tag, Tag::B | Tag::Strong));
        out.flag("bare_block", flat.entries[passage.block].node.attributes().len() == 0);
        out.flag("main", inherited.in_main);
        out.flag("boilerplate", inherited.in_boilerplate);
        out.flag("hidden", inherited.hints.has(Hints::HIDDEN));
        out.flag("comments", inherited.hints.has(Hints::COMMENTS));
        out.flag("named_boilerplate", inherited.hints.has(Hints::BOILERPLATE));
        out.flag("declared_body", inherited.hints.has(Hints::BODY));
        let near =
            flat.ancestry(passage.holder).take(3).fold(0, |all, at| all | weights.of[at].topics);
        out.flags("near", MARKUP_TOPICS, near);
        out.flags("within", MARKUP_TOPICS, inherited.topics);
    }

    fn position(&self, at: usize, out: &mut Features) {
        let Evidence { flat, weights, headline, kept_by_rules, .. } = self.evidence;
        let (passage, whole) = (&flat.passages[at], self.whole());
        out.group("position");
        out.share("by_passages", at, whole.passages);
        out.share("by_prose", self.running[at].prose, whole.prose);
        let line = headline.map_or(0, |line| self.passages_before[line.entry]);
        out.flag("has_headline", headline.is_some());
        out.flag("before_headline", at < line);
        let since_headline = self.totals(&(line.min(at)..at));
        out.size("passages_since_headline", since_headline.passages);
        out.size("prose_since_headline", since_headline.prose / 16);
        let shared = &weights.of[self.inherited[passage.holder].with_headline];
        out.share("shared_with_headline", shared.length, whole.length);
        let core = self.passages_below(weights.core);
        out.flag("kept_by_rules", kept_by_rules[at]);
        out.flag("in_core", core.contains(&at));
        out.size("before_core", core.start.saturating_sub(at));
        out.size("after_core", (at + 1).saturating_sub(core.end));
        out.group("page");
        out.size("kept_by_rules", whole.kept_by_rules / 16);
        out.size("prose", whole.prose / 16);
        for (group, other) in [("previous", at.wrapping_sub(1)), ("next", at + 1)] {
            let other = flat.passages.get(other);
            out.group(group);
            out.size("length", other.map_or(0, |other| other.length));
            out.flag("is_links", other.is_some_and(Passage::is_links));
            out.flag("is_heading", other.is_some_and(|other| other.within.heading));
        }
    }

    /// Writes the features of the elements around a passage.
    fn surroundings(&self, at: usize, out: &mut Features) {
        let (weights, whole) = (self.evidence.weights, self.whole());
        let holder = self.evidence.flat.passages[at].holder;
        self.by_pattern[self.patterns[at]].write("same_pattern", whole, out);

        let repeated = self.inherited[holder].repeated;
        let item = repeated.map(|(item, ..)| &weights.of[item]);
        out.group("repeated_item");
        out.size("siblings", repeated.map_or(0, |(_, count, _)| count * 4));
        out.size("rank", repeated.map_or(0, |(.., rank)| rank * 4));
        out.size("length", item.map_or(0, |item| item.length));
        out.flag("has_image", item.is_some_and(|item| item.has_image));
        out.flag("opens_with_link", item.is_some_and(|item| item.opens_with_story));
        let list = repeated.map(|(item, ..)| self.evidence.flat.entries[item].parent);
        out.share("list_of_page", list.map_or(0, |list| weights.of[list].length), whole.length);

        let mut scope = holder;
        for name in SCOPES {
            scope = self.inherited[scope].wider;
            let passages = self.passages_below(scope);
            self.totals(&passages).write(name, whole, out);
        }
    }
}

fn inherit(evidence: &Evidence<'_>) -> Vec<Inherited> {
    let Evidence { flat, weights, .. } = evidence;
    let headline = evidence.headline.map_or(0, |line| line.entry);
    let likeness = |at: usize| {
        let entry = &flat.entries[at];
        let is_item =
            entry.kind != Kind::Text && weights.of[at].length > 0 && holds_blocks(flat, at);
        is_item.then_some((entry.parent, entry.tag, weights.of[at].class))
    };
    let mut siblings = AHashMap::<_, (usize, usize)>::new();
    (1..flat.entries.len())
        .filter_map(likeness)
        .for_each(|key| siblings.entry(key).or_default().0 += 1);

    let mut all = vec![Inherited::default(); flat.entries.len()];
    for (at, (entry, weight)) in flat.entries.iter().zip(&weights.of).enumerate().skip(1) {
        if weight.length == 0 {
            continue;
        }
        let mut own = all[entry.parent];
        // The names of a wrapper around the whole page say nothing of any part.
        if weight.length * 4 < weights.of[0].length * 3 {
            own.topics |= weight.topics;
            own.hints = own.hints.or(weight.hints);
            own.in_boilerplate |= weight.is_boilerplate;
        }
        own.in_main |= entry.tag == Tag::Main;
        if weights.of[entry.parent].length * 2 >= weight.length * 3 {
            own.wider = entry.parent;
        }
        if flat.encloses(at, headline) {
            own.with_headline = at;
        }
        if let Some((count, seen)) = likeness(at).and_then(|key| siblings.get_mut(&key)) {
            own.repeated = if *count >= 3 { Some((at, *count, *seen)) } else { own.repeated };
            *seen += 1;
        }
        all[at] = own;
    }
    all
}

/// Whether the entry at `index` has enough in it to be a card or a post, and not just a line.
fn holds_blocks(flat: &FlatPage<'_>, index: usize) -> bool {
    flat.below(index).len() > 5 && flat.entries[index].tag != Tag::P
}
