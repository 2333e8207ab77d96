//! The rules for which changes can both be made. `join` asks them about each region of a block.

use std::ops::Range;

use ahash::AHashSet;

use super::join::Joiner;
use super::regions::{Hunk, Region};
use super::spacing::with_plain_line_ends;
use super::tokens::{SourceKind, SourceToken};
use super::{BASE, ConflictKind, OURS, SIDES, THEIRS, VERSIONS, other};

/// Where an insertion goes among others at the same place. The tags of a new wrapper stay close to
/// what they wrap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    EndTags,
    Content,
    StartTags,
}

/// What becomes of a region.
pub(super) enum Verdict {
    /// This side's tokens stand in it.
    Take(usize),
    /// Nothing does, since the sides removed overlapping parts of it.
    Remove,
    Conflict(ConflictKind),
}

impl Joiner<'_, '_> {
    fn tokens_in(
        &self,
        version: usize,
        range: &Range<usize>,
    ) -> impl Iterator<Item = &SourceToken> {
        let list = &self.structure.tokens[version].list;
        self.lists[version][range.clone()].iter().map(|&token| &list[token])
    }

    fn keys_in(&self, version: usize, range: &Range<usize>) -> Vec<u64> {
        let key = |at: usize| match self.block_at(version, at) {
            Some(block) => block as u64,
            None => self.token(version, at).key,
        };
        range.clone().map(key).collect()
    }

    pub(super) fn rank(&self, hunk: &Hunk) -> Rank {
        let are_all = |kind| {
            let is_kind = |at| {
                self.token(hunk.side, at).kind == kind && self.block_at(hunk.side, at).is_none()
            };
            hunk.own.clone().all(is_kind)
        };
        match (are_all(SourceKind::End), are_all(SourceKind::Start)) {
            (true, _) => Rank::EndTags,
            (_, true) => Rank::StartTags,
            _ => Rank::Content,
        }
    }

    /// Whether two hunks that touch must be judged together.
    pub(super) fn collide(&self, first: &Hunk, second: &Hunk) -> bool {
        if first.base.is_empty() && second.base.is_empty() {
            return self.rank(first) == self.rank(second);
        }
        let at = first.base.end;
        let (base, list) = (&self.structure.tokens[BASE], &self.lists[BASE]);
        let is_word = |at: usize| {
            self.token(BASE, at).kind == SourceKind::Word && !base.is_block_tag(list[at])
        };
        let (insertion, change) = match (first.base.is_empty(), second.base.is_empty()) {
            (true, _) => (first, second),
            (_, true) => (second, first),
            // With no space between them, two characters are likely to be one word.
            _ => {
                return is_word(at - 1) && is_word(at) && self.space(BASE, at).is_empty();
            }
        };
        // An addition to the end of a branch that is gone would be left in the branch before it.
        let branch = base.blocks.branch_start(list[at]).filter(|_| base.is_block_tag(list[at]));
        if first.base.len() > 1 && branch.is_some_and(|tag| tag >= list[first.base.start]) {
            return true;
        }
        // What one side added, the other may have added too, as part of a larger change.
        let content = |hunk: &Hunk| {
            let words =
                self.tokens_in(hunk.side, &hunk.own).filter(|token| token.kind == SourceKind::Word);
            words.map(|token| token.key).collect::<AHashSet<_>>()
        };
        let (added, changed) = (content(insertion), content(change));
        !added.is_empty() && 2 * added.intersection(&changed).count() >= added.len()
    }

    pub(super) fn decide(&self, region: &Region) -> Verdict {
        let (verdict, ranges) = (self.decide_tokens(region), &region.ranges);
        let is_exact = |&version: &usize| {
            (ranges[version].start..=ranges[version].end)
                .any(|at| self.is_preformatted(version, at))
        };
        let spaces = |version: usize| {
            let all = ranges[version].start..=ranges[version].end;
            Vec::from_iter(all.map(|at| with_plain_line_ends(self.space(version, at))))
        };
        // Where white space is content, what the other side did to it must not be written over.
        let loses_space = match verdict {
            Verdict::Conflict(_) => false,
            _ if !VERSIONS.iter().any(is_exact) => false,
            Verdict::Take(side) => ![spaces(BASE), spaces(side)].contains(&spaces(other(side))),
            Verdict::Remove => true,
        };
        if loses_space { Verdict::Conflict(ConflictKind::Rival) } else { verdict }
    }

    fn decide_tokens(&self, region: &Region) -> Verdict {
        let ranges = &region.ranges;
        let keys = VERSIONS.map(|version| self.keys_in(version, &ranges[version]));
        let is_same_change = region.only().is_none() && keys[OURS] == keys[THEIRS];
        match self.dispute(region) {
            Some(kind) if !is_same_change || kind == ConflictKind::ReadBack => {
                return Verdict::Conflict(kind);
            }
            _ if is_same_change => {
                // There may be two spellings, and neither is preferred for being ours.
                let text = |side: usize| self.source_between(side, &ranges[side]);
                return Verdict::Take(if text(OURS) >= text(THEIRS) { OURS } else { THEIRS });
            }
            _ => {}
        }
        let winner = match region.only() {
            // The other side has these tokens, but may have changed their attributes.
            Some(side) => (keys[other(side)] == keys[BASE]).then_some(side),
            None if self.is_joint_removal(region, &keys) => return Verdict::Remove,
            None => SIDES.into_iter().find(|&side| self.inserts_more(side, region, &keys)),
        };
        let is_removal = SIDES.iter().any(|&side| keys[side].is_empty());
        let kind = if is_removal && !keys[BASE].is_empty() {
            ConflictKind::Removed
        } else {
            ConflictKind::Rival
        };
        winner.map_or(Verdict::Conflict(kind), Verdict::Take)
    }

    /// Whether the sides removed overlapping words or overlapping elements, and edited none of them.
    /// Words that were taken out of a removed element are an edit of it.
    fn is_joint_removal(&self, region: &Region, keys: &[Vec<u64>; 3]) -> bool {
        let is_left_as_it_was = |&side: &usize| {
            let mut base = keys[BASE].iter();
            keys[side].iter().all(|key| base.any(|other| other == key))
        };
        let are_words =
            self.tokens_in(BASE, &region.ranges[BASE]).all(|token| token.kind == SourceKind::Word);
        let are_elements =
            || region.hunks.iter().all(|hunk| self.is_whole_elements(BASE, &hunk.base));
        region.only_removes()
            && (are_words || are_elements())
            && SIDES.iter().all(is_left_as_it_was)
    }

    /// Whether both sides inserted the same elements, and `side` some more beside them.
    fn inserts_more(&self, side: usize, region: &Region, keys: &[Vec<u64>; 3]) -> bool {
        let (own, rival) = (&keys[side], &keys[other(side)]);
        keys[BASE].is_empty()
            && self.is_whole_elements(other(side), &region.ranges[other(side)])
            && (own.starts_with(rival) || own.ends_with(rival))
    }

    /// A region as one for each word, if both sides replaced words one for one. Only the words that
    /// both replaced are then in conflict.
    pub(super) fn word_by_word(&self, region: Region) -> Vec<Region> {
        let len = region.ranges[BASE].len();
        let is_word = |version: usize, at: usize| {
            self.token(version, at).kind == SourceKind::Word
                && (at == region.ranges[version].start || !self.space(version, at).is_empty())
        };
        let are_words = |version: usize| {
            region.ranges[version].len() == len
                && region.ranges[version].clone().all(|at| is_word(version, at))
        };
        let is_doubtful = region.hunks.iter().any(|hunk| hunk.is_doubtful);
        if len < 2 || is_doubtful || region.only().is_some() || !VERSIONS.into_iter().all(are_words)
        {
            return vec![region];
        }
        let word = |offset: usize| {
            let ranges =
                region.ranges.clone().map(|range| range.start + offset..range.start + offset + 1);
            let key = |version: usize| self.token(version, ranges[version].start).key;
            let changers = SIDES.into_iter().filter(|&side| key(side) != key(BASE));
            let hunks = changers
                .map(|side| Hunk {
                    side,
                    base: ranges[BASE].clone(),
                    own: ranges[side].clone(),
                    is_doubtful,
                })
                .collect();
            Region { ranges, hunks }
        };
        (0..len).map(word).filter(|word| !word.hunks.is_empty()).collect()
    }

    /// Whether some tokens are complete elements, with no word between them.
    fn is_whole_elements(&self, version: usize, range: &Range<usize>) -> bool {
        let mut depth = 0;
        for at in range.clone().filter(|&at| self.block_at(version, at).is_none()) {
            match self.token(version, at).kind {
                SourceKind::Start => depth += 1,
                _ if depth == 0 => return false,
                SourceKind::End => depth -= 1,
                SourceKind::Word | SourceKind::Stray => {}
            }
        }
        depth == 0
    }

    /// Why some token of a region is disputed, if one is.
    fn dispute(&self, region: &Region) -> Option<ConflictKind> {
        VERSIONS.into_iter().find_map(|version| {
            let mut tokens = self.lists[version][region.ranges[version].clone()].iter();
            tokens.find_map(|&token| self.structure.disputed.get(&(version, token)).copied())
        })
    }
}
