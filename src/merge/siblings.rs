//! Asking `doubts` about the tokens of one block, for `join`.
//!
//! People add, remove and overwrite whole items, so the question is put for the children of each
//! element in turn: a cell or a paragraph is one item, however many tokens it has.

use std::cell::OnceCell;
use std::ops::Range;

use super::BASE;
use super::doubts::{Evidence, doubts};
use super::join::Joiner;
use super::tokens::SourceKind;
use crate::tree::sequence::{Pair, Ranges};

/// With so many different tokens, two equal elements are not equal by chance.
const RICH: u32 = 10;

/// A word, a whole element, or one tag of an element that was wrapped around others or split.
struct Sibling {
    positions: Range<usize>,
    /// A bit for each different token in it.
    bits: OnceCell<[u64; 8]>,
}

/// The base's list and one side's, and how they are aligned.
struct Alignment<'j, 's, 'a> {
    joiner: &'j Joiner<'s, 'a>,
    versions: [usize; 2],
    pairs: &'j [Pair],
}

impl Joiner<'_, '_> {
    /// The stretches in which `pairs`, the alignment of the base with `side`, is not sure.
    pub(super) fn doubts(&self, side: usize, pairs: &[Pair]) -> Vec<Ranges> {
        let alignment = Alignment { joiner: self, versions: [BASE, side], pairs };
        let mut pending = vec![[BASE, side].map(|version| 0..self.lists[version].len())];
        let mut found = Vec::new();
        while let Some(element) = pending.pop() {
            found.extend(alignment.doubts_in(element, &mut pending));
        }
        found
    }
}

impl Alignment<'_, '_, '_> {
    /// The doubts about the children of an element. Those that were edited are put on `pending`.
    fn doubts_in(&self, element: Ranges, pending: &mut Vec<Ranges>) -> Vec<Ranges> {
        let items = [0, 1].map(|list| self.children(list, &element[list]));
        let keys =
            [0, 1].map(|list| Vec::from_iter(items[list].iter().map(|it| self.key(list, it))));
        let partner_of = |(index, item): (usize, &Sibling)| {
            let partner = self.partner(0, item.positions.start)?;
            Some([index, items[1].binary_search_by_key(&partner, |it| it.positions.start).ok()?])
        };
        let pairs = Vec::from_iter(items[0].iter().enumerate().filter_map(partner_of));
        let both = |pair: Pair| [0, 1].map(|list| &items[list][pair[list]]);

        // For each item that was edited, how like its partner it is.
        let mut likenesses = items.each_ref().map(|items| vec![0.0; items.len()]);
        let edited = Vec::from_iter(pairs.iter().filter(|it| keys[0][it[0]] != keys[1][it[1]]));
        let is_element = |items: &[&Sibling; 2]| items.iter().all(|item| item.positions.len() > 1);
        let inner = edited.iter().map(|&&pair| both(pair)).filter(is_element);
        pending.extend(inner.map(|items| items.map(|item| item.positions.clone())));
        let row = self.joiner.token(BASE, element[0].start).element;
        if edited.len() <= 1 && items.iter().all(|items| items.len() == pairs.len())
            || self.joiner.structure.matcher(self.versions[1]).settled_rows.contains(&row)
        {
            return Vec::new();
        }
        for &pair in edited {
            let likeness = self.likeness(both(pair));
            (likenesses[0][pair[0]], likenesses[1][pair[1]]) = (likeness, likeness);
        }
        let is_unlikely = |pair: Pair| {
            let best = f32::max(likenesses[0][pair[0]], likenesses[1][pair[1]]);
            self.sort(0, both(pair)[0]) != self.sort(1, both(pair)[1])
                || best > 0.0 && self.likeness(both(pair)) + 0.125 < best
        };
        let evidence = |pair| self.evidence(both(pair));
        let found = doubts([&keys[0], &keys[1]], &pairs, evidence, is_unlikely);
        let positions = |stretch: Ranges| {
            [0, 1].map(|list| {
                let inside = &items[list][stretch[list].clone()];
                inside[0].positions.start..inside[inside.len() - 1].positions.end
            })
        };
        found.into_iter().map(positions).collect()
    }

    fn partner(&self, list: usize, at: usize) -> Option<usize> {
        let index = self.pairs.binary_search_by_key(&at, |pair| pair[list]).ok()?;
        Some(self.pairs[index][1 - list])
    }

    /// The position of the end tag, if a start tag is at `at`.
    fn end(&self, list: usize, at: usize) -> Option<usize> {
        let (version, token) = (self.versions[list], self.joiner.token(self.versions[list], at));
        let end = self.joiner.structure.tokens[version].elements[token.element].end;
        (token.kind == SourceKind::Start)
            .then(|| self.joiner.lists[version].binary_search(&end).ok())?
    }

    fn children(&self, list: usize, element: &Range<usize>) -> Vec<Sibling> {
        let (mut items, mut at) = (Vec::new(), element.start + 1);
        while at + 1 < element.end {
            let is_whole = |&end: &usize| match self.partner(list, at) {
                Some(start) => self.partner(list, end) == self.end(1 - list, start),
                None => {
                    let next = self.pairs.partition_point(|pair| pair[list] < at);
                    self.pairs.get(next).is_none_or(|pair| pair[list] > end)
                }
            };
            let last = self.end(list, at).filter(is_whole).unwrap_or(at);
            items.push(Sibling { positions: at..last + 1, bits: OnceCell::new() });
            at = last + 1;
        }
        items
    }

    fn is_one_token(&self, list: usize, item: &Sibling) -> bool {
        item.positions.len() == 1
            && self.joiner.block_at(self.versions[list], item.positions.start).is_none()
    }

    /// The item's tokens, with those of the blocks that are folded in it.
    fn tokens(&self, list: usize, item: &Sibling) -> Range<usize> {
        self.joiner.tokens_at(self.versions[list], &item.positions)
    }

    fn key(&self, list: usize, item: &Sibling) -> u64 {
        let token = self.joiner.token(self.versions[list], item.positions.start);
        let element = &self.joiner.structure.tokens[self.versions[list]].elements[token.element];
        if self.is_one_token(list, item) { token.key } else { element.hash }
    }

    /// Equal for two words, and for two elements of one name.
    fn sort(&self, list: usize, item: &Sibling) -> (SourceKind, Option<&str>) {
        let token = self.joiner.token(self.versions[list], item.positions.start);
        let element = &self.joiner.structure.tokens[self.versions[list]].elements[token.element];
        (token.kind, element.node.name().filter(|_| token.kind != SourceKind::Word))
    }

    fn bits(&self, list: usize, item: &Sibling) -> [u64; 8] {
        *item.bits.get_or_init(|| {
            let all = &self.joiner.structure.tokens[self.versions[list]].list;
            let mut bits = [0; 8];
            for token in all[self.tokens(list, item)].iter().filter(|it| it.kind != SourceKind::End)
            {
                bits[(token.key >> 6) as usize % 8] |= 1 << (token.key % 64);
            }
            bits
        })
    }

    /// What share of their different tokens two items have in common.
    fn likeness(&self, items: [&Sibling; 2]) -> f32 {
        let [old, new] = [0, 1].map(|list| self.bits(list, items[list]));
        let count = |join: fn(u64, u64) -> u64| -> u32 {
            old.iter().zip(new).map(|(&old, new)| join(old, new).count_ones()).sum()
        };
        count(|a, b| a & b) as f32 / count(|a, b| a | b).max(1) as f32
    }

    fn evidence(&self, items: [&Sibling; 2]) -> Evidence {
        if self.is_one_token(0, items[0]) {
            return Evidence::Some;
        }
        let matcher = self.joiner.structure.matcher(self.versions[1]);
        let pair = [0, 1].map(|list| {
            self.joiner.token(self.versions[list], items[list].positions.start).element
        });
        let is_told = matcher.shares_unique_tokens(pair);
        if matcher.shares_id(pair) || is_told && matcher.tokens[0].elements[pair[0]].weight > 1 {
            Evidence::Certain
        } else if self.bits(0, items[0]).iter().map(|bits| bits.count_ones()).sum::<u32>() >= RICH {
            Evidence::Rich
        } else if is_told {
            Evidence::Some
        } else {
            Evidence::None
        }
    }
}
