//! Deciding which tokens of one side stand for which of the base.
//!
//! It goes from the surest evidence to the weakest. Whatever occurs once in each source is matched
//! wherever it is, and `votes` matches the elements around it. The most matches that keep their order
//! form the *chain*. Once `moves` has set aside what moved, the rest is matched within its gaps.
//!
//! `structure` matches each side with the base, and `splices` matches ours with the result.

use ahash::{AHashMap, AHashSet};

use super::columns::{Columns, heading_over};
use super::tokens::{ROOT, SourceKind, SourceToken, SourceTokens};
use super::votes::Same;
use crate::diff::hash;
use crate::tree::Node;
use crate::tree::sequence::{Pair, common_subsequence, gaps, in_order, steadied, unique};

/// How many tokens in a row must be unique for their words to be matched wherever they are.
const PHRASE: usize = 3;

/// A match of up to this many words is taken for chance if it lies between two rewritings.
const CHANCE_WORDS: usize = 2;

/// How many tokens a change must replace to be a rewriting.
const REWRITING: usize = 4;

pub(super) struct ElementMatcher<'a> {
    /// The base and the side.
    pub(super) tokens: [&'a SourceTokens<'a>; 2],
    /// For each token of the base, and then of the side, its partner in the other.
    pub(super) partners: [Vec<Option<usize>>; 2],
    /// For each matched element of the base, how much weight it shares with its partner.
    pub(super) shared: Vec<usize>,
    /// The base's elements that moved.
    pub(super) moved: Vec<usize>,
    /// Whether each element of the base, and then of the side, moved.
    pub(super) has_moved: [Vec<bool>; 2],
    /// The tokens whose keys occur once in each source, in the order of the base.
    unique_tokens: Vec<Pair>,
    /// What became of the columns of each table of the base that changed.
    pub(super) columns: AHashMap<usize, Columns>,
    /// The rows of the base whose cells were matched by column.
    pub(super) settled_rows: AHashSet<usize>,
}

impl<'a> ElementMatcher<'a> {
    pub(super) fn new(tokens: [&'a SourceTokens<'a>; 2]) -> ElementMatcher<'a> {
        let partners = tokens.map(|tokens| vec![None; tokens.list.len()]);
        let shared = vec![0; tokens[0].elements.len()];
        let has_moved = tokens.map(|tokens| vec![false; tokens.elements.len()]);
        let mut unique_tokens = unique(tokens.map(|tokens| {
            let is_telling = |token: &SourceToken| match token.kind {
                SourceKind::Start => {
                    tokens.elements[token.element].node.attributes().next().is_some()
                }
                kind => kind == SourceKind::Word,
            };
            tokens.list.iter().map(move |token| is_telling(token).then_some(token.key))
        }));
        // In a table of `yes` and `no`, the only `yes` is another if it is under another heading.
        unique_tokens.retain(|pair| {
            let [old, new] = [0, 1].map(|at| heading_over(tokens[at], pair[at]));
            old.zip(new).is_none_or(|(old, new)| old == new)
        });
        let (moved, columns, settled_rows) = Default::default();
        let mut matcher = ElementMatcher {
            tokens,
            partners,
            shared,
            moved,
            has_moved,
            unique_tokens,
            columns,
            settled_rows,
        };
        matcher.pair_elements(ROOT, ROOT, 0);
        matcher.pair_unique_elements();
        matcher.pair_unique_phrases();
        for same in [Same::Tag, Same::Name] {
            matcher.vote(&matcher.partners[0].clone(), same);
        }
        matcher.find_new_parents();
        matcher.find_new_orders();

        matcher.pair_equal_elements_in_gaps();
        let mut words = matcher.partners[0].clone();
        for gap in matcher.gaps() {
            let pairs = matcher.common_words(gap.each_ref().map(Vec::as_slice));
            pairs.into_iter().for_each(|[at, partner]| words[gap[0][at]] = Some(gap[1][partner]));
        }
        matcher.vote(&words, Same::Name);
        for same in [Same::Tag, Same::Name, Same::Name] {
            matcher.pair_in_turn(same);
        }
        matcher.vote(&words, Same::Kind);
        if matcher.pair_columns() {
            matcher.pair_equal_elements_in_gaps();
            matcher.pair_in_turn(Same::Name);
        }
        matcher
    }

    /// The side's element that stands for one of the base.
    pub(super) fn partner(&self, element: usize) -> Option<usize> {
        let token = self.partners[0][self.tokens[0].elements[element].start]?;
        Some(self.tokens[1].list[token].element)
    }

    /// The base's token that one of the side stands for.
    pub(super) fn origin(&self, token: usize) -> Option<usize> {
        self.partners[1][token]
    }

    /// Whether an element of the side has no partner yet.
    pub(super) fn is_free(&self, element: usize) -> bool {
        self.origin(self.tokens[1].elements[element].start).is_none()
    }

    pub(super) fn pair_elements(&mut self, index: usize, partner: usize, shared: usize) {
        let (base, side) = (&self.tokens[0].elements[index], &self.tokens[1].elements[partner]);
        self.pair([base.start, side.start]);
        self.pair([base.end, side.end]);
        self.shared[index] = shared;
    }

    /// Whether most of the tokens of a base element that occur once in each source are in the side's.
    pub(super) fn shares_unique_tokens(&self, pair: Pair) -> bool {
        let (shared, all) = self.count_unique_tokens(pair);
        2 * shared > all
    }

    /// How many of them are, and how many there are.
    pub(super) fn count_unique_tokens(&self, pair: Pair) -> (usize, usize) {
        let [base, side] = [0, 1].map(|at| self.tokens[at].elements[pair[at]].tokens());
        let from = |token: usize| self.unique_tokens.partition_point(|pair| pair[0] < token);
        let own = &self.unique_tokens[from(base.start)..from(base.end)];
        (own.iter().filter(|pair| side.contains(&pair[1])).count(), own.len())
    }

    pub(super) fn shares_id(&self, pair: Pair) -> bool {
        let [old, new] = [0, 1].map(|at| self.tokens[at].elements[pair[at]].node.attribute("id"));
        old.is_some() && old == new
    }

    /// The positions at which two lists of tokens agree, in order. No base token that `has_moved`
    /// is among them.
    pub(super) fn align(
        &self,
        lists: [&[usize]; 2],
        has_moved: impl Fn(usize) -> bool,
    ) -> Vec<Pair> {
        let mut chain = self.chain(lists, has_moved);
        // The lists begin and end with the tags of one element, whatever moved inside it.
        let last = lists.map(|list| list.len() - 1);
        chain.retain(|pair| pair[0] != 0 && pair[0] != last[0]);
        let chain = [[0, 0]].into_iter().chain(chain).chain([last]).collect();
        let mut pairs = Vec::new();
        for (gap, anchor) in gaps(lists.map(|list| 0..list.len()), chain) {
            let words = self.common_words([0, 1].map(|at| &lists[at][gap[at].clone()]));
            let words = words.into_iter().map(|pair| [0, 1].map(|at| gap[at].start + pair[at]));
            pairs.extend(words.chain(anchor));
        }
        let is_word = |pair: &Pair| self.tokens[0].list[lists[0][pair[0]]].kind == SourceKind::Word;
        without_chance_matches(&pairs, is_word)
    }

    fn pair(&mut self, [base, side]: Pair) {
        (self.partners[0][base], self.partners[1][side]) = (Some(side), Some(base));
    }

    pub(super) fn unpair(&mut self, token: usize) {
        if let Some(partner) = self.partners[0][token].take() {
            self.partners[1][partner] = None;
        }
    }

    /// Forgets all matches and moves in an element of the base, for `list` 0, or of the side.
    pub(super) fn forget(&mut self, list: usize, element: usize) {
        for token in self.tokens[list].elements[element].tokens() {
            let Some(partner) = self.partners[list][token] else { continue };
            let pair = if list == 0 { [token, partner] } else { [partner, token] };
            self.unpair(pair[0]);
            for at in (0..2).filter(|_| self.tokens[0].list[pair[0]].kind == SourceKind::Start) {
                self.has_moved[at][self.tokens[at].list[pair[at]].element] = false;
            }
        }
    }

    /// Matches two free elements, and all that they hold if they are equal.
    pub(super) fn pair_likes(&mut self, pair: Pair) {
        match self.tokens[0].elements[pair[0]].hash == self.tokens[1].elements[pair[1]].hash {
            true => self.pair_whole(pair),
            false => self.pair_elements(pair[0], pair[1], 0),
        }
    }

    /// Matches two equal elements token by token, unless either is matched already.
    fn pair_whole(&mut self, pair: Pair) {
        let [base, side] = [0, 1].map(|at| self.tokens[at].elements[pair[at]].tokens());
        if self.partner(pair[0]).is_some() || !self.is_free(pair[1]) || base.len() != side.len() {
            return;
        }
        for (token, partner) in base.zip(side) {
            self.unpair(token);
            self.origin(partner).into_iter().for_each(|origin| self.unpair(origin));
            self.pair([token, partner]);
            self.shared[self.tokens[0].list[token].element] =
                self.tokens[0].element_of(token).weight;
        }
    }

    /// Matches the elements whose whole content, or else whose id, is unique in both sources.
    fn pair_unique_elements(&mut self) {
        let elements = self.tokens.map(|tokens| &tokens.elements);
        for pair in unique(elements.map(|list| list.iter().map(|element| Some(element.hash)))) {
            self.pair_whole(pair);
        }
        // An element with no content is known by what it shows or stands for, too.
        let marks: [fn(&Node) -> Option<&str>; 4] = [
            |node| node.attribute("id"),
            target,
            |node| target(node).map(file_stem),
            |node| node.attribute("name").filter(|_| node.children().is_empty()),
        ];
        for mark in marks {
            let keys = elements
                .map(|list| list.iter().map(move |it| Some((it.node.name(), mark(it.node)?))));
            for [index, partner] in unique(keys) {
                if self.partner(index).is_none() && self.is_free(partner) {
                    self.pair_elements(index, partner, elements[0][index].weight);
                }
            }
        }
    }

    /// Matches the words of each phrase that is unique in both sources, and the equal words
    /// before and after it.
    fn pair_unique_phrases(&mut self) {
        let lists = self.tokens.map(|tokens| &tokens.list);
        let phrases = [0, 1].map(|at| {
            let partners = &self.partners[at];
            lists[at].windows(PHRASE).enumerate().map(move |(first, phrase)| {
                let keys = || hash(std::array::from_fn::<_, PHRASE, _>(|at| phrase[at].key));
                partners[first + PHRASE / 2].is_none().then(keys)
            })
        });
        for first in unique(phrases) {
            let middle = first.map(|at| at + PHRASE / 2);
            let mut pair_from = |start: Pair, step: isize| {
                let (mut pair, mut count) = (start, 0);
                while (0..2).all(|at| self.partners[at][pair[at]].is_none())
                    && lists[0][pair[0]].kind == SourceKind::Word
                    && lists[0][pair[0]].key == lists[1][pair[1]].key
                {
                    self.pair(pair);
                    (pair, count) = (pair.map(|at| at.wrapping_add_signed(step)), count + 1);
                }
                count
            };
            if pair_from(middle, 1) > 0 {
                pair_from(middle.map(|at| at - 1), -1);
            }
        }
    }

    /// The tokens of a matched element and of its partner, and their chain. An inner element that
    /// moved is left out of it, and has a chain of its own.
    pub(super) fn chain_inside(&self, outer: usize) -> Option<([Vec<usize>; 2], Vec<Pair>)> {
        let pair = [outer, self.partner(outer)?];
        let lists =
            [0, 1].map(|at| self.tokens[at].folded(pair[at], |inner| self.has_moved[at][inner]));
        let has_moved = |token: usize| {
            let element = self.tokens[0].list[token].element;
            element != outer && self.has_moved[0][element]
        };
        let chain = self.chain(lists.each_ref().map(Vec::as_slice), has_moved);
        Some((lists, chain))
    }

    /// The tokens in each gap of the chains that has some on both sides.
    fn gaps(&self) -> Vec<[Vec<usize>; 2]> {
        let mut found = Vec::new();
        for (lists, chain) in
            [ROOT].iter().chain(&self.moved).filter_map(|&at| self.chain_inside(at))
        {
            let all = gaps(lists.each_ref().map(|list| 0..list.len()), chain).map(|(gap, _)| gap);
            let two_sided = all.filter(|gap| gap.iter().all(|range| !range.is_empty()));
            found.extend(two_sided.map(|gap| [0, 1].map(|at| lists[at][gap[at].clone()].to_vec())));
        }
        found
    }

    /// The elements that start in a gap and have no partner.
    fn free_elements(&self, gap: &[Vec<usize>; 2]) -> [Vec<usize>; 2] {
        [0, 1].map(|at| {
            let free = gap[at].iter().filter(|&&token| self.partners[at][token].is_none());
            let tokens = free.map(|&token| &self.tokens[at].list[token]);
            tokens
                .filter(|token| token.kind == SourceKind::Start)
                .map(|token| token.element)
                .collect()
        })
    }

    fn pair_equal_elements_in_gaps(&mut self) {
        for gap in self.gaps() {
            let free = self.free_elements(&gap);
            let hashes = [0, 1].map(|at| {
                Vec::from_iter(free[at].iter().map(|&index| self.tokens[at].elements[index].hash))
            });
            for pair in steady_subsequence(&hashes) {
                self.pair_whole([free[0][pair[0]], free[1][pair[1]]]);
            }
        }
    }

    /// Matches the elements of a gap in order, where both sides have equally many of a sort.
    fn pair_in_turn(&mut self, same: Same) {
        for gap in self.gaps() {
            let (tokens, mut free) = (self.tokens, self.free_elements(&gap));
            let key = |at: usize, index: usize| same.key(tokens[at], &tokens[at].elements[index]);
            let mut counts: AHashMap<u64, [usize; 2]> = AHashMap::new();
            for at in [0, 1] {
                free[at]
                    .iter()
                    .for_each(|&index| counts.entry(key(at, index)).or_default()[at] += 1);
            }
            let keys = [0, 1].map(|at| {
                free[at].retain(|&index| matches!(counts[&key(at, index)], [a, b] if a == b));
                Vec::from_iter(free[at].iter().map(|&index| key(at, index)))
            });
            for pair in steady_subsequence(&keys) {
                let [base, side] = [0, 1].map(|at| &tokens[at].elements[free[at][pair[at]]]);
                // With other content and another id, it is another element.
                let ids = base.node.attribute("id").zip(side.node.attribute("id"));
                if base.node.children().is_empty() || ids.is_none_or(|(old, new)| old == new) {
                    self.pair_elements(free[0][pair[0]], free[1][pair[1]], 0);
                }
            }
        }
    }

    /// The positions of as many matched tokens as keep their order in both lists.
    fn chain(&self, lists: [&[usize]; 2], has_moved: impl Fn(usize) -> bool) -> Vec<Pair> {
        let matched = lists[0].iter().enumerate().filter(|&(_, &token)| !has_moved(token));
        let pairs: Vec<Pair> = matched
            .filter_map(|(at, &token)| {
                Some([at, lists[1].binary_search(&self.partners[0][token]?).ok()?])
            })
            .collect();
        in_order(&pairs)
    }

    /// The positions of the words that two lists of tokens have in common.
    fn common_words(&self, lists: [&[usize]; 2]) -> Vec<Pair> {
        if lists.iter().any(|list| list.is_empty()) {
            return Vec::new();
        }
        let keys = [0, 1].map(|at| {
            let tokens = lists[at].iter().map(|&token| &self.tokens[at].list[token]);
            let keys = tokens.map(|token| match token.kind {
                SourceKind::Word | SourceKind::Stray => token.key,
                // Tags are matched as elements or not at all, so each source has a key of its own.
                SourceKind::Start | SourceKind::End => at as u64,
            });
            keys.collect()
        });
        steady_subsequence(&keys)
    }
}

/// The file or the shape that an element with no content stands for.
fn target(node: &Node) -> Option<&str> {
    let value = ["src", "href", "d"].into_iter().find_map(|name| node.attribute(name));
    value.filter(|_| node.children().is_empty())
}

/// The `oak` of `img/oak.png?v=2`, and of `{% static "oak.png" %}`.
fn file_stem(url: &str) -> &str {
    let path = url.split(['?', '#']).next().unwrap_or(url);
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    stem.rsplit(['/', '"', '\'']).next().unwrap_or(stem)
}

fn steady_subsequence(keys: &[Vec<u64>; 2]) -> Vec<Pair> {
    steadied(keys, common_subsequence([&keys[0], &keys[1]]))
}

/// Drops the few words that a rewritten passage happens to share with the old one, such as "the".
/// Otherwise the other side's change to such a word would be carried into an unrelated sentence.
fn without_chance_matches(pairs: &[Pair], is_word: impl Fn(&Pair) -> bool) -> Vec<Pair> {
    let runs: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.map(|at| at + 1) == *b).collect();
    let skipped = |before: &[Pair], after: &[Pair]| {
        [0, 1].map(|at| after[0][at] - before[before.len() - 1][at] - 1)
    };
    let is_chance = |at: usize| {
        let (Some(before), Some(after)) = (runs.get(at.wrapping_sub(1)), runs.get(at + 1)) else {
            return false;
        };
        let around = [skipped(before, runs[at]), skipped(runs[at], after)];
        runs[at].len() <= CHANCE_WORDS
            && runs[at].iter().all(&is_word)
            && around.iter().all(|lens| lens[0].max(lens[1]) >= REWRITING)
            && (0..2).all(|list| around[0][list] + around[1][list] >= REWRITING)
    };
    (0..runs.len()).filter(|&at| !is_chance(at)).flat_map(|at| runs[at]).copied().collect()
}
