//! Deciding whether a clean merge of lines can be kept. If not, `structure` has the last word.
//!
//! Lines that are far apart can still depend on each other: as two rows of a table, as parts of one
//! attribute, or as tags that nest.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::lines::Lines;
use super::matching::ElementMatcher;
use super::read_back::adds_no_errors;
use super::readings::{bears_on_others, misreadings};
use super::revivals::{Traffic, revivals};
use super::tokens::{ROOT, SourceKind, SourceTokens};
use super::{BASE, OURS, SIDES, THEIRS, VERSIONS, other};
use crate::diff::hash;

/// Whether `text`, the merge of `lines`, is what the versions with these `tokens` mean together.
pub(super) fn is_sound(lines: &Lines<'_>, text: &str, tokens: &[SourceTokens<'_>; 3]) -> bool {
    let base = &tokens[BASE];
    // The first side that changed each table, tag or block's tags, by its first token. The base stands for both.
    let mut changers: AHashMap<usize, usize> = AHashMap::new();
    let (mut traffic, mut nests_anew) = (Traffic::default(), [false; 3]);
    let mut may_misread = false;
    // By side, the first token of each block whose tags it changed, and of each that it changed inside.
    let (mut reworded, mut filled) = <([AHashSet<usize>; 3], [AHashSet<usize>; 3])>::default();
    for region in &lines.regions {
        let own = VERSIONS.map(|at| tokens_in(&tokens[at], &region.ranges[at]));
        let changer = region.only().unwrap_or(BASE);
        let blocks = own[BASE].clone().flat_map(|token| base.blocks.at(token));
        let blocks = blocks.map(|(_, all)| all.start);
        for whole in wholes_around(base, &region.ranges[BASE]).into_iter().chain(blocks) {
            if *changers.entry(whole).or_insert(changer) != changer {
                return false;
            }
        }
        reworded[changer].extend(own[BASE].clone().filter(|&token| base.is_block_tag(token)));
        for opener in base.blocks.openers_around(own[BASE].start) {
            if !filled[changer].insert(opener) {
                break;
            }
        }
        for side in SIDES.into_iter().filter(|&side| [side, BASE].contains(&changer)) {
            traffic.removed[side].extend(own[BASE].clone());
            traffic.withdrawn[side].extend(own[BASE].clone());
            traffic.added[side].extend(own[side].clone().filter(|_| side == changer));
        }
        may_misread |= [BASE, changer].into_iter().any(|at| {
            own[at].clone().any(|token| {
                tokens[at].list[token].kind == SourceKind::Start
                    && bears_on_others(tokens[at].element_of(token).node)
            })
        });
        let loose_tags = |at: usize| tokens[at].loose_tags(own[at].clone());
        if loose_tags(changer) != loose_tags(BASE) {
            let has_blocks = |&at: &usize| tokens[at].blocks.branches().next().is_some();
            // In a new `pre`, the other side's layout would become content.
            let opens_pre =
                own[changer].clone().any(|it| tokens[changer].element_of(it).is_preformatted);
            if opens_pre || [BASE, changer].iter().any(has_blocks) {
                return false;
            }
            nests_anew[changer] = true;
        }
    }
    let is_misread = || {
        !misreadings(tokens, &SIDES.map(|side| ElementMatcher::new([base, &tokens[side]])))
            .is_empty()
    };
    !(nests_anew[OURS] && nests_anew[THEIRS])
        && SIDES.iter().all(|&side| reworded[side].is_disjoint(&filled[other(side)]))
        && !SIDES.iter().any(|&side| has_swapped_lines(lines, tokens, side))
        && !((may_misread || nests_anew.contains(&true)) && is_misread())
        && revivals(tokens, &traffic).is_empty()
        && adds_no_errors(text, tokens)
}

/// Whether `side` wrote over some lines with others that it wrote over in turn.
///
/// To a line merge, swapping two cards that differ only in their headings changes just those.
fn has_swapped_lines(lines: &Lines<'_>, tokens: &[SourceTokens<'_>; 3], side: usize) -> bool {
    let keys = |version: usize, bytes: &Range<usize>| {
        let own = &tokens[version].list[tokens_in(&tokens[version], bytes)];
        own.iter().fold(0, |before, token| hash((before, token.key)))
    };
    let own = lines.regions.iter().filter(|region| region.only() == Some(side));
    let changes = own.map(|region| [BASE, side].map(|at| keys(at, &region.ranges[at])));
    let changes = Vec::from_iter(changes.filter(|[old, new]| old != new && *old != 0 && *new != 0));
    let removed = AHashSet::<u64>::from_iter(changes.iter().map(|[old, _]| *old));
    changes.iter().any(|[_, new]| removed.contains(new))
}

/// The tokens that start in some bytes.
fn tokens_in(tokens: &SourceTokens<'_>, bytes: &Range<usize>) -> Range<usize> {
    let first_from = |offset: usize| tokens.list.partition_point(|it| it.range.start < offset);
    first_from(bytes.start)..first_from(bytes.end)
}

/// The first token of each table, tag or piece of code that `bytes` begin or end in.
fn wholes_around(tokens: &SourceTokens<'_>, bytes: &Range<usize>) -> Vec<usize> {
    let mut wholes = Vec::new();
    for offset in [bytes.start, bytes.end] {
        let next = tokens.list.partition_point(|token| token.range.end <= offset);
        let next = next.min(tokens.list.len() - 1);
        let token = &tokens.list[next];
        wholes.extend((token.range.start < offset).then_some(next));
        let parent = |&at: &usize| (at != ROOT).then(|| tokens.elements[at].parent);
        let around = std::iter::successors(Some(token.element), parent);
        let mut around = around.skip(usize::from(token.kind == SourceKind::Start));
        let table = around.find(|element| tokens.grid.tables.contains_key(element));
        wholes.extend(table.map(|table| tokens.elements[table].start));
    }
    wholes
}
