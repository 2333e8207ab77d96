//! Finding text that one side withdrew, and that the other side's changes would bring back.
//!
//! Only elements are followed when they move. Text that a side joined to another paragraph looks
//! removed in one place and added in another. If the other side removed it too, or put it in a block
//! of template code, the two changes would agree and the added copy would slip through.

use ahash::{AHashMap, AHashSet};

use super::structure::TokenId;
use super::tokens::{SourceKind, SourceTokens};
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

/// A token of each passage that a side added, having removed it where the other side withdrew it.
/// If both added it in the same place, that is one change, and disputing it has no effect.
pub(super) fn revivals(tokens: &[SourceTokens<'_>; 3], traffic: &Traffic) -> Vec<TokenId> {
    let (base, mut found) = (&tokens[BASE], Vec::new());
    let mut counts: AHashMap<u64, usize> = AHashMap::new();
    for side in SIDES {
        let is_gone = |token: &&usize| traffic.withdrawn[other(side)].contains(token);
        let gone = Vec::from_iter(traffic.removed[side].iter().filter(is_gone).copied());
        if gone.is_empty() {
            continue;
        } else if counts.is_empty() {
            let words = base.list.iter().filter(|token| token.kind != SourceKind::Start);
            let tags = base.elements.iter().flat_map(|element| marks(base, element.start));
            words
                .map(|word| word.key)
                .chain(tags)
                .for_each(|key| *counts.entry(key).or_default() += 1);
        }
        let (own, added) = (&tokens[side], &traffic.added[side]);

        // A link or an image is known by its tag, whatever words it holds. So is an element that
        // went with them, and whose copy may hold them in another form.
        let removed = AHashSet::<usize>::from_iter(traffic.removed[side].iter().copied());
        let mut holders = AHashSet::new();
        for &token in &gone {
            let mut at = base.list[token].element;
            while removed.contains(&base.elements[at].start) && holders.insert(at) {
                at = base.elements[at].parent;
            }
        }
        let marks_of_gone = holders.iter().flat_map(|&at| marks(base, base.elements[at].start));
        let tags = AHashSet::<u64>::from_iter(marks_of_gone.filter(|mark| counts[mark] == 1));
        let back = added.iter().filter(|&&token| marks(own, token).any(|it| tags.contains(&it)));
        found.extend(back.map(|&token| (side, token)));

        // For each length, the hash of each withdrawn phrase and whether it is a common one.
        let mut phrases: [AHashMap<u64, bool>; PHRASE + 1] = Default::default();
        let is_break = |token: usize| {
            base.list[token].kind != SourceKind::Word && !base.element_of(token).is_inline()
        };
        for run in gone.chunk_by(|&a, &b| a + 1 == b && !is_break(b)) {
            let keys = words(base, run).1;
            let is_common = keys.len() < PHRASE / 2 && keys.iter().all(|key| counts[key] > 1);
            if !keys.is_empty() && (!is_common || is_break(run[0])) {
                let len = keys.len().min(PHRASE);
                phrases[len].extend(keys.windows(len).map(|phrase| (hash(phrase), is_common)));
            }
        }
        // A common word counts only if it was all of a block, and has been joined to an old one.
        let new = AHashSet::<usize>::from_iter(added.iter().copied());
        let is_joined = |token: usize| !new.contains(&own.element_of(token).start);
        let (added, keys) = words(own, added);
        for (len, phrases) in phrases.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let is_back = |&(&token, phrase): &(&usize, &[u64])| {
                phrases.get(&hash(phrase)).is_some_and(|&is_common| !is_common || is_joined(token))
            };
            let back = added.iter().zip(keys.windows(len)).filter(is_back);
            found.extend(back.map(|(&token, _)| (side, token)));
        }
    }
    found
}

/// What a start tag with attributes may be known by: all of it, or what it points to.
fn marks(tokens: &SourceTokens<'_>, token: usize) -> impl Iterator<Item = u64> {
    let (own, node) = (&tokens.list[token], tokens.element_of(token).node);
    let is_telling = own.kind == SourceKind::Start && node.attributes().next().is_some();
    let target = || ["src", "href"].into_iter().find_map(|name| node.attribute(name));
    let marks = is_telling.then(|| [Some(own.key), target().map(|it| hash((node.name(), it)))]);
    marks.into_iter().flatten().flatten()
}

/// Of some tokens, the words and their keys.
fn words(tokens: &SourceTokens<'_>, some: &[usize]) -> (Vec<usize>, Vec<u64>) {
    let is_word = |&&token: &&usize| {
        tokens.list[token].kind == SourceKind::Word && !tokens.is_block_tag(token)
    };
    some.iter().filter(is_word).map(|&token| (token, tokens.list[token].key)).unzip()
}
