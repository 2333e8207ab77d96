//! Telling which of the matched elements moved, as one step of `matching`.
//!
//! An element moved if it has a new parent, or if none of its tokens keeps its order among the rest.

use std::ops::Range;

use ahash::AHashSet;

use super::grid::CELLS;
use super::matching::ElementMatcher;
use super::tokens::{ROOT, SourceKind};

/// How deep moves are looked for inside moved elements. It keeps the search linear.
const MOST_NESTED_MOVES: usize = 8;

/// With so many different words, an element is not in a new place by chance.
const DISTINCT_WORDS: usize = 5;

impl ElementMatcher<'_> {
    /// The moved elements that may as well have been written afresh. In a list of `yes` and `no`,
    /// the one `maybe` need not be the `maybe` that was elsewhere before.
    pub(super) fn unsure_moves(&self) -> Vec<usize> {
        let [base, _] = self.tokens;
        let sort =
            |index: usize| (base.elements[index].parent, base.list[base.elements[index].end].key);
        let mut seen = AHashSet::new();
        let is_repeat =
            |&at: &usize| !seen.insert((base.elements[at].parent, base.elements[at].hash));
        let repeated =
            AHashSet::<_>::from_iter((1..base.elements.len()).filter(is_repeat).map(sort));
        let is_sure = |index: usize, partner: usize| {
            let element = &base.elements[index];
            let is_in_cell = [index, element.parent]
                .iter()
                .any(|&at| CELLS.contains(base.elements[at].node.tag()));
            let mut seen = AHashSet::new();
            let words =
                base.list[element.tokens()].iter().filter(|token| token.kind == SourceKind::Word);
            self.settled_rows.contains(&element.parent)
                || self.shares_id([index, partner])
                || words.filter(|word| seen.insert(word.key)).nth(DISTINCT_WORDS - 1).is_some()
                || self.shares_unique_tokens([index, partner])
                    && (element.weight > 1 || !is_in_cell && !repeated.contains(&sort(index)))
        };
        let is_unsure = |&index: &usize| self.partner(index).is_some_and(|it| !is_sure(index, it));
        self.moved.iter().copied().filter(is_unsure).collect()
    }

    /// Whether a matched element shares enough with its partner to be followed to another place.
    fn is_strong(&self, index: usize, partner: usize) -> bool {
        let [base, side] = self.tokens;
        2 * self.shared[index] >= base.elements[index].weight.max(side.elements[partner].weight)
    }

    pub(super) fn note_move(&mut self, index: usize, partner: usize) {
        self.moved.push(index);
        (self.has_moved[0][index], self.has_moved[1][partner]) = (true, true);
    }

    /// Notes as moved the elements that are now in another of the matched ones.
    pub(super) fn find_new_parents(&mut self) {
        let [base, side] = self.tokens;
        let [base_hosts, side_hosts] = [0, 1].map(|at| {
            let (elements, mut hosts) = (&self.tokens[at].elements, vec![ROOT]);
            for element in &elements[1..] {
                let is_matched = self.partners[at][elements[element.parent].start].is_some();
                hosts.push(if is_matched { element.parent } else { hosts[element.parent] });
            }
            hosts
        });
        for (index, element) in base.elements.iter().enumerate() {
            if let Some(partner) = self.partner(index)
                && self.partner(base_hosts[index]) != Some(side_hosts[partner])
                && self.is_strong(index, partner)
                && !(element.is_inline() && side.elements[side.elements[partner].parent].has_text)
            {
                self.note_move(index, partner);
            }
        }
    }

    /// Notes the elements that are off the chain as moved, or forgets their match if it is weak.
    pub(super) fn find_new_orders(&mut self) {
        let [base, side] = self.tokens;
        let mut pending = Vec::from_iter([ROOT].iter().chain(&self.moved).map(|&outer| (outer, 0)));
        while let Some((outer, depth)) = pending.pop() {
            let Some((lists, chain)) = self.chain_inside(outer) else { continue };
            let is_off_chain = |at: usize, tokens: Range<usize>| {
                let next = chain.partition_point(|pair| lists[at][pair[at]] < tokens.start);
                chain.get(next).is_none_or(|pair| lists[at][pair[at]] >= tokens.end)
            };
            let mut next = lists[0][0] + 1;
            for &token in &lists[0] {
                let (index, element) = (base.list[token].element, base.element_of(token));
                let is_new = token >= next && element.start == token && !self.has_moved[0][index];
                let Some(partner) =
                    self.partner(index).filter(|_| is_new && is_off_chain(0, token..token + 1))
                else {
                    continue;
                };
                if depth < MOST_NESTED_MOVES
                    && self.is_strong(index, partner)
                    && is_off_chain(0, element.tokens())
                    && is_off_chain(1, side.elements[partner].tokens())
                {
                    self.note_move(index, partner);
                    pending.push((index, depth + 1));
                    next = element.end;
                } else {
                    self.unpair(element.start);
                    self.unpair(element.end);
                }
            }
        }
    }
}
