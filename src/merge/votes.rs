//! Matching elements that were edited, by the words and children that they still have in common.
//!
//! Every matched word votes for the element that its partner is in, and every matched element for
//! its partner's parent. `matching` calls this once it has matched some words.

use super::matching::ElementMatcher;
use super::tokens::{Element, ROOT, SourceKind, SourceTokens};

/// How many wrappers may have been put between an element and its content.
pub(super) const MOST_WRAPPERS: usize = 4;

/// How many of its candidates an element hands on to its parent. It keeps the pass linear.
const MOST_CANDIDATES: usize = 4;

/// What a candidate must have in common with an element, apart from content.
#[derive(Clone, Copy)]
pub(super) enum Same {
    Tag,
    Name,
    /// Only that both are elements, so that a renaming is found.
    Kind,
}

impl Same {
    pub(super) fn key(self, tokens: &SourceTokens<'_>, element: &Element<'_>) -> u64 {
        match self {
            Same::Tag => tokens.list[element.start].key,
            Same::Name => tokens.list[element.end].key,
            Same::Kind => element.node.is_element().into(),
        }
    }
}

impl ElementMatcher<'_> {
    /// Matches elements from the leaves up. `words` holds the partner of each base word.
    pub(super) fn vote(&mut self, words: &[Option<usize>], same: Same) {
        let [base, side] = self.tokens;
        let mut votes: Vec<Vec<(usize, usize)>> = vec![Vec::new(); base.elements.len()];
        for (token, partner) in base.list.iter().zip(words) {
            let Some(partner) = partner.filter(|_| token.kind == SourceKind::Word) else {
                continue;
            };
            match (votes[token.element].last_mut(), side.list[partner].element) {
                (Some((last, count)), candidate) if *last == candidate => *count += 1,
                (_, candidate) => votes[token.element].push((candidate, 1)),
            }
        }

        for index in (ROOT + 1..base.elements.len()).rev() {
            let element = &base.elements[index];
            let mut own = ranked(std::mem::take(&mut votes[index]));
            if self.partner(index).is_none() {
                self.elect(index, &own, same);
            }
            if let Some(partner) = self.partner(index) {
                let partner = &side.elements[partner];
                let weight = self.shared[index].max(1);
                own.retain(|&(candidate, _)| !holds(partner, &side.elements[candidate]));
                own.insert(0, (partner.parent, weight));
            }
            votes[element.parent].extend(own.into_iter().take(MOST_CANDIDATES));
        }
    }

    /// Matches a base element with the favourite of `votes`, or with an element around that.
    fn elect(&mut self, index: usize, votes: &[(usize, usize)], same: Same) {
        let [base, side] = self.tokens;
        let (element, Some(&(favourite, _))) = (&base.elements[index], votes.first()) else {
            return;
        };
        let upward = std::iter::successors(Some(favourite), |&at| Some(side.elements[at].parent));
        let mut candidates = upward.take(MOST_WRAPPERS + 1).take_while(|&at| at != ROOT);
        let Some(chosen) = candidates.find(|&at| {
            self.is_free(at) && same.key(side, &side.elements[at]) == same.key(base, element)
        }) else {
            return;
        };
        let candidate = &side.elements[chosen];
        let inside = votes.iter().filter(|&&(at, _)| holds(candidate, &side.elements[at]));
        let shared: usize = inside.map(|(_, weight)| weight).sum();
        let (least, most) =
            (element.weight.min(candidate.weight), element.weight.max(candidate.weight));
        let is_enough = match same {
            Same::Tag | Same::Name => 2 * shared >= least && 8 * shared >= most,
            Same::Kind => 2 * shared >= most,
        };
        // In nested lists, an item whose tag was changed is inside one that still has its old tag.
        let is_outer_twin = || {
            let mut passed =
                std::iter::successors(Some(favourite), |&at| Some(side.elements[at].parent))
                    .take_while(|&at| at != chosen);
            let parent = |&at: &usize| Some(base.elements[at].parent);
            let mut above = std::iter::successors(Some(element.parent), parent).take(MOST_WRAPPERS);
            let has_its_tag = |at: usize| {
                base.list[base.elements[at].start].key == side.list[candidate.start].key
            };
            let mut origins = candidate.tokens().filter_map(|token| self.origin(token));
            passed.any(|at| self.is_free(at) && side.elements[at].node.same_name(element.node))
                && (above.any(has_its_tag)
                    || origins.any(|token| !element.tokens().contains(&token)))
        };
        if is_enough && !is_outer_twin() {
            self.pair_elements(index, chosen, shared);
        }
    }
}

/// Each candidate once, with the sum of its votes, the favourite first.
fn ranked(mut votes: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    votes.sort_unstable();
    votes.dedup_by(|next, first| {
        let is_same = next.0 == first.0;
        first.1 += if is_same { next.1 } else { 0 };
        is_same
    });
    votes.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
    votes
}

fn holds(outer: &Element<'_>, inner: &Element<'_>) -> bool {
    outer.tokens().contains(&inner.start)
}
