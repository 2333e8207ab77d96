//! The merge that knows HTML: it deals with moves, has `join` merge the tokens, and checks the result.
//!
//! An element that either side moved becomes a *block*. In all three versions it is folded into one
//! token, and what it holds is merged separately. The move is then that token removed and inserted,
//! and the edits inside arrive wherever it ends up. Every block must end up in the result once.
//!
//! Whatever goes wrong is mended in one way: the tokens to blame are marked as disputed and the
//! merge is run again, which turns the changes that hold them into conflicts.

use std::collections::BTreeSet;

use ahash::AHashMap;

use super::columns::rival_rows;
use super::draft::Draft;
use super::join::{Body, Joiner, MergedPart};
use super::matching::ElementMatcher;
use super::read_back::{self, Written};
use super::readings::{Stretch, misreadings, rival_swaps};
use super::revivals::{Traffic, revivals};
use super::tokens::{ROOT, SourceTokens};
use super::{BASE, ConflictKind, OURS, SIDES, VERSIONS, other};

/// How often the merge is run before the whole page is given up as one conflict.
const MOST_ROUNDS: usize = 12;

/// A token of one version.
pub(super) type TokenId = (usize, usize);

pub(super) struct Structure<'a> {
    pub(super) tokens: &'a [SourceTokens<'a>; 3],
    matchers: [ElementMatcher<'a>; 2],
    /// The base's elements that are merged as blocks.
    blocks: BTreeSet<usize>,
    /// For each version, the base element that each of its blocks stands for.
    pub(super) block_of: [AHashMap<usize, usize>; 3],
    /// Each side and base element such that the side moved the element.
    pub(super) moves: BTreeSet<(usize, usize)>,
    /// The tokens that may not be added, removed or changed without a conflict.
    pub(super) disputed: AHashMap<TokenId, ConflictKind>,
    pub(super) rival_stretches: Vec<Stretch>,
}

pub(super) fn merge<'a>(tokens: &'a [SourceTokens<'a>; 3]) -> Draft {
    let matchers = SIDES.map(|side| ElementMatcher::new([&tokens[BASE], &tokens[side]]));
    let moved = |side: usize| matchers[side - OURS].moved.iter().map(move |&index| (side, index));
    let moves: BTreeSet<_> = SIDES.into_iter().flat_map(moved).collect();
    let blocks = moves.iter().map(|&(_, element)| element).collect();
    let ((block_of, disputed), swaps) = (Default::default(), rival_swaps(&matchers));
    let rival_stretches = [rival_rows(tokens, &matchers), misreadings(tokens, &matchers)].concat();
    let mut structure =
        Structure { tokens, matchers, blocks, block_of, moves, disputed, rival_stretches };
    for block in BTreeSet::from_iter(structure.unsafe_moves().into_iter().chain(swaps)) {
        structure.give_up_move(block, ConflictKind::Move);
    }
    for block in structure.blocks.clone() {
        if structure.elements(block).is_none() {
            structure.give_up_move(block, ConflictKind::Removed);
        }
    }
    (0..MOST_ROUNDS).find_map(|_| structure.round()).unwrap_or_else(|| {
        let sources = tokens.each_ref().map(|tokens| tokens.source.to_owned());
        Draft::all_in_conflict(ConflictKind::ReadBack, sources)
    })
}

impl<'a> Structure<'a> {
    pub(super) fn matcher(&self, side: usize) -> &ElementMatcher<'a> {
        &self.matchers[side - OURS]
    }

    /// The element in each version that stands for one of the base.
    fn elements(&self, base: usize) -> Option<[usize; 3]> {
        Some([base, self.matchers[0].partner(base)?, self.matchers[1].partner(base)?])
    }

    /// The moved elements that cannot take the other side's change along: an edit, if the move is not
    /// sure, or a block of template code that was put around the element or taken away.
    fn unsafe_moves(&self) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        for side in SIDES {
            let differs = |block: usize, of: fn(&SourceTokens<'_>, usize) -> Option<u64>| {
                let facts = |all: [usize; 3]| VERSIONS.map(|at| of(&self.tokens[at], all[at]));
                self.elements(block).map(facts).is_some_and(|facts| {
                    facts[other(side)] != facts[BASE] && facts[other(side)] != facts[side]
                })
            };
            let unsure = self.matcher(side).unsure_moves().into_iter();
            found.extend(unsure.filter(|&it| differs(it, |all, at| Some(all.elements[at].hash))));
            let moved = self.matcher(side).moved.iter().copied();
            found.extend(
                moved.filter(|&it| differs(it, |all, at| all.blocks.guard(all.elements[at].start))),
            );
        }
        found
    }

    /// Treats a move as a removal and an insertion, the second of which is a conflict.
    fn give_up_move(&mut self, block: usize, kind: ConflictKind) {
        self.blocks.remove(&block);
        // A link or a term in running text is as likely to have been written again as moved.
        let base = &self.tokens[BASE];
        let is_chance =
            base.elements[base.elements[block].parent].has_text && base.elements[block].is_inline();
        let own = base.folded(block, |inner| self.blocks.contains(&inner));
        for side in SIDES.into_iter().filter(|&side| self.moves.contains(&(side, block))) {
            let matcher = &mut self.matchers[side - OURS];
            let partner = matcher.partner(block).filter(|_| !is_chance);
            self.disputed.extend(
                partner.map(|partner| ((side, self.tokens[side].elements[partner].start), kind)),
            );
            let is_own = |token: &&usize| !self.blocks.contains(&base.list[**token].element);
            own.iter().filter(is_own).for_each(|&token| matcher.unpair(token));
        }
    }

    /// Merges once. `None` if that showed something to give up or to dispute.
    fn round(&mut self) -> Option<Draft> {
        let blocks = self.blocks.iter().filter_map(|&block| self.elements(block));
        let blocks: Vec<[usize; 3]> = blocks.collect();
        self.block_of =
            VERSIONS.map(|at| blocks.iter().map(|block| (block[at], block[BASE])).collect());
        let (mut parts, mut disputes) = (AHashMap::new(), Vec::new());
        let mut traffic = Traffic::default();
        for block in [[ROOT; 3]].into_iter().chain(blocks) {
            // A block that is left out here is not found in the result, and so is given up below.
            let Some(joined) = Joiner::new(self, block).run(&mut traffic) else { continue };
            parts.insert(block[BASE], joined.parts);
            disputes.extend(joined.disputes);
        }
        let (draft, written, uses) = assemble(parts);

        let misplaced: Vec<usize> =
            self.blocks.iter().copied().filter(|block| uses.get(block) != Some(&1)).collect();
        if !misplaced.is_empty() {
            misplaced.into_iter().for_each(|block| self.give_up_move(block, ConflictKind::Move));
            return None;
        }
        let revivals = revivals(self.tokens, &traffic).into_iter();
        disputes.extend(revivals.map(|token| (token, ConflictKind::Removed)));
        disputes.retain(|(token, _)| !self.disputed.contains_key(token));
        if disputes.is_empty() {
            let culprits = match draft.conflicts.is_empty() {
                true => read_back::culprits(&draft.text, &written, self.tokens),
                // An error may now be that of a choice, which no dispute would mend.
                false if self.disputed.values().any(|&it| it == ConflictKind::ReadBack) => {
                    Vec::new()
                }
                false => read_back::culprits_beside_conflicts(&draft, &written, self.tokens),
            };
            disputes.extend(culprits.into_iter().map(|token| (token, ConflictKind::ReadBack)));
        }
        let is_settled = disputes.is_empty();
        self.disputed.extend(disputes);
        is_settled.then_some(draft)
    }
}

/// Writes out the root's parts, and those of each block where it first comes. It also gives the
/// tokens that were written, and how often each block came.
fn assemble(
    mut parts: AHashMap<usize, Vec<MergedPart<'_>>>,
) -> (Draft, Vec<Written>, AHashMap<usize, usize>) {
    let (mut draft, mut written, mut uses) = (Draft::default(), Vec::new(), AHashMap::new());
    let mut stack = Vec::from_iter(parts.remove(&ROOT).map(Vec::into_iter));
    // A move is a change even if nothing in the block is, so its first token takes the blame.
    let mut mover = None;
    while let Some(rest) = stack.last_mut() {
        let Some(MergedPart { space, body, change }) = rest.next() else {
            stack.pop();
            continue;
        };
        draft.text.push_str(&space);
        match body {
            Body::Token(kind, text) => {
                let range = draft.text.len()..draft.text.len() + text.len();
                let (has_moved, change) = (mover.is_some(), mover.take().or(change));
                written.push(Written { kind: Some(kind), range, change, has_moved });
                draft.text.push_str(&text);
            }
            Body::Removal => written.push(Written {
                kind: None,
                range: draft.text.len()..draft.text.len(),
                change,
                has_moved: false,
            }),
            Body::Block(block) => {
                let own = parts.remove(&block);
                *uses.entry(block).or_default() += if own.is_some() { 1 } else { 2 };
                stack.extend(own.map(Vec::into_iter));
                mover = change;
            }
            Body::Conflict(conflict, blocks) => {
                // A conflict shows each side's own text, which lacks the other's edits to a block.
                blocks.into_iter().for_each(|block| *uses.entry(block).or_default() += 2);
                draft.push_conflict(*conflict);
            }
        }
    }
    (draft, written, uses)
}
