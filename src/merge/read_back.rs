//! Checking a merged source by parsing it.
//!
//! Two changes that are each sound can make broken HTML together: one side wraps some text in a
//! `p`, the other puts a `div` in it, and the parser ends the `p` early. So a result must have no
//! error that the sides do not account for, and must be read as the tokens that were written.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::draft::Draft;
use super::errors::{Errors, new_errors};
use super::structure::TokenId;
use super::tokens::{SourceKind, SourceTokens};
use super::values::{self, is_code};
use super::{BASE, Choice, OURS, other};
use crate::html::Html;

/// How many of the blocks around a token are searched for the one that it was written in.
const MOST_BLOCKS: usize = 64;

/// A token of the merged source, or with no `kind`, the place of a removal.
pub(super) struct Written {
    pub(super) kind: Option<SourceKind>,
    pub(super) range: Range<usize>,
    /// The token to dispute in order to hold it back, unless it is the base's own.
    pub(super) change: Option<TokenId>,
    /// Whether it begins an element that was moved.
    pub(super) has_moved: bool,
}

/// Whether `text` parses with no more errors of any sort than the sides account for.
pub(super) fn adds_no_errors(text: &str, versions: &[SourceTokens<'_>; 3]) -> bool {
    parse(text, versions)
        .is_some_and(|page| new_errors(&SourceTokens::new(&page, text), versions).is_empty())
}

/// Changes that keep `text` from being read as it was `written`; none if it is read so.
pub(super) fn culprits(
    text: &str,
    written: &[Written],
    versions: &[SourceTokens<'_>; 3],
) -> Vec<TokenId> {
    let changes =
        Vec::from_iter(written.iter().filter_map(|it| Some((it.range.clone(), it.change?))));
    let Some(page) = parse(text, versions) else {
        return changes.into_iter().map(|(_, change)| change).collect();
    };
    let read = SourceTokens::new(&page, text);
    let expected = Vec::from_iter(written.iter().filter(|token| token.kind.is_some()));
    // An end tag that is not written has no text, and so no exact place.
    let misread = expected.iter().zip(&read.list).find(|(own, token)| {
        own.kind != Some(token.kind)
            || (own.range != token.range && !(own.range.is_empty() && token.range.is_empty()))
    });
    if let Some((own, _)) = misread {
        return blame(vec![Errors { offsets: vec![own.range.start], are_rivals: false }], &changes);
    }
    let origins = Vec::from_iter(expected.iter().map(|token| token.change).take(read.list.len()));
    let mut found = blame(new_errors(&read, versions), &changes);
    found.extend(misplaced(&read, &origins, versions));
    // What one side moved must not come under a condition that the other put around its new place.
    let depth =
        |tokens: &SourceTokens<'_>, at| tokens.blocks.branches_around(at).take(MOST_BLOCKS).count();
    for (at, own) in expected.iter().enumerate().take(read.list.len()).filter(|it| it.1.has_moved) {
        found.extend(
            own.change.filter(|&(side, token)| depth(&read, at) > depth(&versions[side], token)),
        );
    }
    found
}

/// Changes that make errors even if every conflict of `draft` is settled our way.
pub(super) fn culprits_beside_conflicts(
    draft: &Draft,
    written: &[Written],
    versions: &[SourceTokens<'_>; 3],
) -> Vec<TokenId> {
    let text = draft.resolve(|_| Choice::Ours).text;
    let Some(page) = parse(&text, versions) else { return Vec::new() };
    let (mut conflicts, mut shift) = (draft.placed_conflicts().peekable(), 0);
    let mut changes = Vec::new();
    for Written { range, change, .. } in written {
        while let Some((_, conflict)) = conflicts.next_if(|&(at, _)| at <= range.start) {
            shift += conflict.ours().len();
        }
        changes.extend(change.map(|change| (range.start + shift..range.end + shift, change)));
    }
    blame(new_errors(&SourceTokens::new(&page, &text), versions), &changes)
}

/// For each sort of error the nearest of `changes`, or all that hold one if they are rivals.
fn blame(sorts: Vec<Errors>, changes: &[(Range<usize>, TokenId)]) -> Vec<TokenId> {
    // The distance from an offset to the nearest change, and that change.
    let nearest = |offset: usize| {
        let next = changes.partition_point(|(range, _)| range.end <= offset);
        let distance = |range: &Range<usize>| {
            range.start.saturating_sub(offset).max((offset + 1).saturating_sub(range.end))
        };
        let around = changes[next.saturating_sub(1)..].iter().take(2);
        around.map(|(range, change)| (distance(range), *change)).min()
    };
    let mut blamed = Vec::new();
    for Errors { offsets, are_rivals } in sorts {
        let suspects = Vec::from_iter(offsets.into_iter().filter_map(nearest));
        blamed.extend(suspects.iter().min());
        blamed.extend(suspects.iter().filter(|&&(distance, _)| are_rivals && distance == 0));
    }
    blamed.into_iter().map(|(_, change)| change).collect()
}

/// The changes that are read in other company than they were written in: a tag that now closes
/// another than its own, or content that is outside its template block. `origins` has the change
/// that wrote each token of `read`.
fn misplaced(
    read: &SourceTokens<'_>,
    origins: &[Option<TokenId>],
    versions: &[SourceTokens<'_>; 3],
) -> Vec<TokenId> {
    let changes = || origins.iter().enumerate().filter_map(|(at, &origin)| Some((origin?, at)));
    let places: AHashMap<TokenId, usize> = changes().collect();
    let mut counts: AHashMap<u64, [usize; 3]> = AHashMap::new();
    for (version, tokens) in versions.iter().enumerate() {
        tokens.blocks.branches().for_each(|branch| counts.entry(branch).or_default()[version] += 1);
    }
    let is_misplaced = |&((side, token), at): &(TokenId, usize)| {
        let mut opened = versions[side].mates(token).filter(|(_, all)| all.start == token);
        let is_crossed = opened.any(|(_, all)| {
            let last = places.get(&(side, all.end - 1));
            last.is_some_and(|last| read.mates(at).all(|(_, all)| all.end - 1 != *last))
        });
        // The other side may have meant to change the block, or to take it away.
        let is_left_alone = |branch: &u64| counts[branch][other(side)] >= counts[branch][BASE];
        let branch = versions[side].blocks.branches_around(token).next().filter(is_left_alone);
        let mut around = read.blocks.branches_around(at).take(MOST_BLOCKS);
        is_crossed
            || loses_name([(&versions[side], token), (read, at)])
            || branch.is_some_and(|branch| around.all(|other| other != branch))
    };
    changes().filter(is_misplaced).map(|(change, _)| change).collect()
}

/// Whether a piece of code uses a name from a block that is around it where it was written, and not
/// where it is read, as `{{ x }}` does without its `{% for x in xs %}`.
fn loses_name(places @ [(written, token), _]: [(&SourceTokens<'_>, usize); 2]) -> bool {
    fn names(code: &str) -> impl Iterator<Item = &str> {
        values::names(code)
            .filter(|word| !["if", "for", "in", "as", "not", "and", "or"].contains(word))
    }
    let text = written.text(token);
    is_code(text) && {
        let [before, after] = places.map(|(tokens, at)| {
            let openers = tokens.blocks.openers_around(at).take(MOST_BLOCKS);
            let is_loop = |code: &&str| code.contains("for") || code.contains("each");
            let codes = Vec::from_iter(openers.map(|it| tokens.text(it)));
            let counters = ["loop", "forloop"].into_iter().filter(|_| codes.iter().any(is_loop));
            AHashSet::<&str>::from_iter(codes.iter().flat_map(|code| names(code)).chain(counters))
        });
        names(text).any(|name| before.contains(name) && !after.contains(name))
    }
}

/// Parses `text` with the parser and the settings of our side.
fn parse(text: &str, versions: &[SourceTokens<'_>; 3]) -> Option<Html> {
    versions[OURS].page.splice_source(0..versions[OURS].source.len(), text).ok()
}
