//! Finding text that one side withdrew, and that the other side's changes would bring back.
//!
//! Only elements are followed when they move. Text that a side joined to another paragraph looks
//! removed in one place and added in another. If the other side removed it too, or put it in a block
//! of template code, the two changes would agree and the added copy would slip through.

use ahash::{AHashMap, AHashSet};

use super::structure::TokenId;
use super::tokens::{Kind, Tokens};
use super::{BASE, SIDES, other};
use crate::diff::hash;

/// So many words in a row are not written again by chance. A shorter text must come back whole.
const PHRASE: usize = 6;

/// Tokens, by side. The entries for the base are not used.
#[derive(Default)]
pub(super) struct Traffic {
    /// The tokens of the base that the side does not have in their place.
    pub(super) removed: [Vec<usize>; 3],
    /// Those, and the ones that it shows on other conditions.
    pub(super) withdrawn: [AHashSet<usize>; 3],
    /// The tokens that the side added.
    pub(super) added: [Vec<usize>; 3],
}

/// A token of each passage that a side added and that the other withdrew.
pub(super) fn revivals(tokens: &[Tokens<'_>; 3], traffic: &Traffic) -> Vec<TokenId> {
    let (base, mut found) = (&tokens[BASE], Vec::new());
    let mut counts: AHashMap<u64, usize> = AHashMap::new();
    for side in SIDES {
        let is_gone = |token: &&usize| traffic.withdrawn[other(side)].contains(token);
        let gone = Vec::from_iter(traffic.removed[side].iter().filter(is_gone).copied());
        if !gone.is_empty() && counts.is_empty() {
            base.list.iter().for_each(|token| *counts.entry(token.key).or_default() += 1);
        }
        let is_break = |token: usize| {
            base.list[token].kind != Kind::Word && !base.element_of(token).is_inline()
        };
        // The hashes of the withdrawn phrases, by their length.
        let mut phrases: [AHashSet<u64>; PHRASE + 1] = Default::default();
        for run in gone.chunk_by(|&a, &b| a + 1 == b && !is_break(b)) {
            let keys = words(base, run).1;
            if keys.len() >= PHRASE / 2 || keys.iter().any(|key| counts[key] == 1) {
                let len = keys.len().min(PHRASE);
                phrases[len].extend(keys.windows(len).map(hash));
            }
        }
        // A link or an image is known by its tag, whatever words it holds.
        let is_telling = |&&token: &&usize| {
            base.list[token].kind == Kind::Start
                && counts[&base.list[token].key] == 1
                && base.element_of(token).node.attributes().next().is_some()
        };
        let mut tags =
            AHashSet::<u64>::from_iter(gone.iter().filter(is_telling).map(|&it| base.list[it].key));
        for &token in &traffic.added[other(side)] {
            tags.remove(&tokens[other(side)].list[token].key);
        }
        let back =
            traffic.added[side].iter().filter(|&&it| tags.contains(&tokens[side].list[it].key));
        found.extend(back.map(|&token| (side, token)));

        let (added, keys) = words(&tokens[side], &traffic.added[side]);
        let rival = words(&tokens[other(side)], &traffic.added[other(side)]).1;
        for (len, phrases) in phrases.iter_mut().enumerate().filter(|(_, it)| !it.is_empty()) {
            // What the other side wrote again is not withdrawn.
            rival.windows(len).for_each(|phrase| _ = phrases.remove(&hash(phrase)));
            let is_back = |&(_, phrase): &(&usize, &[u64])| phrases.contains(&hash(phrase));
            let back = added.iter().zip(keys.windows(len)).filter(is_back);
            found.extend(back.map(|(&token, _)| (side, token)));
        }
    }
    found
}

/// Of some tokens, the words and their keys.
fn words(tokens: &Tokens<'_>, some: &[usize]) -> (Vec<usize>, Vec<u64>) {
    let is_word = |&&token: &&usize| {
        tokens.list[token].kind == Kind::Word && tokens.blocks.at(token).next().is_none()
    };
    some.iter().filter(is_word).map(|&token| (token, tokens.list[token].key)).unzip()
}
