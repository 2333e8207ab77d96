//! Merging the tokens of one block, or of the page around the blocks, for `structure`.
//!
//! Each side is aligned with the base. A token that all three have is kept, with the changes to its
//! spelling and attributes merged. For each region in between, `decide` names a side or a conflict.

use std::borrow::Cow;
use std::ops::Range;

use super::attributes::{StartTag, merge_tags};
use super::decide::Verdict;
use super::regions::{Region, hunks, regions};
use super::spacing::{Reindent, merge_spaces};
use super::structure::{Structure, TokenId};
use super::tokens::{Kind, Token};
use super::{BASE, Conflict, ConflictKind, OURS, SIDES, THEIRS, VERSIONS, other, three_way};
use crate::syntax::range_within;
use crate::syntax::vocabulary::STANDARD_RAW;

/// One piece of the merged source.
pub(super) struct Part<'a> {
    pub(super) space: Cow<'a, str>,
    pub(super) body: Body<'a>,
    /// The token to dispute in order to hold back this piece, unless it is the base's own.
    pub(super) change: Option<TokenId>,
}

pub(super) enum Body<'a> {
    Token(Kind, Cow<'a, str>),
    /// The place of tokens that were removed.
    Removal,
    /// The merge of this base element.
    Block(usize),
    /// A conflict, and the blocks that its texts hold.
    Conflict(Box<Conflict>, Vec<usize>),
}

pub(super) struct Joined<'a> {
    pub(super) parts: Vec<Part<'a>>,
    /// Tokens that have to be in conflict too, now that others are.
    pub(super) disputes: Vec<(TokenId, ConflictKind)>,
}

/// Its positions are indexes into `lists`.
pub(super) struct Joiner<'s, 'a> {
    pub(super) structure: &'s Structure<'a>,
    /// The block's tokens in each version, from its start tag to its end tag.
    pub(super) lists: [Vec<usize>; 3],
    joined: Joined<'a>,
    /// The white space that the last region asks for after it.
    pending: Option<Cow<'a, str>>,
    reindents: [Reindent<'a>; 3],
}

impl<'s, 'a> Joiner<'s, 'a> {
    pub(super) fn new(structure: &'s Structure<'a>, block: [usize; 3]) -> Joiner<'s, 'a> {
        let lists = VERSIONS.map(|at| {
            let is_block = |inner| structure.block_of[at].contains_key(&inner);
            structure.tokens[at].folded(block[at], is_block)
        });
        let joined = Joined { parts: Vec::new(), disputes: Vec::new() };
        Joiner { structure, lists, joined, pending: None, reindents: Default::default() }
    }

    pub(super) fn run(mut self) -> Joined<'a> {
        let mut changes = Vec::new();
        for side in SIDES {
            let lists = [BASE, side].map(|version| self.lists[version].as_slice());
            let has_moved = |token: usize| {
                let element = self.structure.tokens[BASE].list[token].element;
                self.structure.moves.contains(&(side, element))
                    && self.structure.block_of[BASE].contains_key(&element)
                    && element != self.token(BASE, 0).element
            };
            let pairs = self.structure.matcher(side).align(lists, has_moved);
            changes.extend(hunks(side, lists.map(<[usize]>::len), pairs));
        }
        changes.sort_by_cached_key(|hunk| self.rank(hunk));

        let mut at = [0; 3];
        let regions = regions(changes, |first, second| self.collide(first, second));
        for region in
            Vec::from_iter(regions.into_iter().flat_map(|region| self.word_by_word(region)))
        {
            self.keep_until(&mut at, region.ranges[BASE].start);
            match self.decide(&region) {
                Verdict::Take(side) => self.take(side, &region),
                Verdict::Remove => self.remove(&region),
                Verdict::Conflict(kind) => self.conflict(kind, &region.ranges),
            }
            at = region.ranges.map(|range| range.end);
        }
        self.keep_until(&mut at, self.lists[BASE].len());
        self.dispute_empty_wrappers();
        self.joined
    }

    pub(super) fn token(&self, version: usize, at: usize) -> &'a Token {
        &self.structure.tokens[version].list[self.lists[version][at]]
    }

    pub(super) fn space(&self, version: usize, at: usize) -> &'a str {
        self.structure.tokens[version].space(self.lists[version][at])
    }

    /// The base element of the block that is folded at a position, if one is.
    pub(super) fn block_at(&self, version: usize, at: usize) -> Option<usize> {
        let element = self.token(version, at).element;
        let block = self.structure.block_of[version].get(&element).copied();
        block.filter(|_| element != self.token(version, 0).element)
    }

    /// The source of some positions, with the white space on both sides.
    pub(super) fn source_between(&self, version: usize, range: &Range<usize>) -> &'a str {
        let start =
            self.token(version, range.start).range.start - self.space(version, range.start).len();
        &self.structure.tokens[version].source[start..self.token(version, range.end).range.start]
    }

    fn spaces(&self, at: [usize; 3]) -> [&'a str; 3] {
        VERSIONS.map(|version| self.space(version, at[version]))
    }

    fn is_preformatted(&self, version: usize, at: usize) -> bool {
        let tokens = &self.structure.tokens[version];
        let element = tokens.element_of(self.lists[version][at]);
        let is_before = self.token(version, at).kind == Kind::Start;
        if is_before { &tokens.elements[element.parent] } else { element }.is_preformatted
    }

    fn push(&mut self, space: Cow<'a, str>, body: Body<'a>, change: Option<TokenId>) {
        self.joined.parts.push(Part { space, body, change });
    }

    fn push_conflict(&mut self, space: Cow<'a, str>, conflict: Conflict, blocks: Vec<usize>) {
        self.push(space, Body::Conflict(Box::new(conflict), blocks), None);
    }

    /// Writes the tokens that all versions have, from `at` to `end` in the base.
    fn keep_until(&mut self, at: &mut [usize; 3], end: usize) {
        while at[BASE] < end {
            let space = self.space_before_kept(*at);
            match self.block_at(BASE, at[BASE]) {
                Some(block) => self.push(space, Body::Block(block), None),
                None => self.keep(space, VERSIONS.map(|version| self.lists[version][at[version]])),
            }
            *at = at.map(|at| at + 1);
        }
    }

    fn space_before_kept(&mut self, at: [usize; 3]) -> Cow<'a, str> {
        let spaces = self.spaces(at);
        if let Some(pending) = self.pending.take() {
            return pending;
        }
        SIDES.into_iter().for_each(|side| self.reindents[side].observe(side, spaces));
        if at[BASE] == 0 {
            // What comes before a block belongs to the place where it ends up.
            return "".into();
        } else if three_way(spaces).is_none() && self.is_preformatted(BASE, at[BASE]) {
            let ranges = VERSIONS.map(|version| {
                let end = self.token(version, at[version]).range.start;
                end - spaces[version].len()..end
            });
            let conflict = Conflict::new(ConflictKind::Rival, spaces.map(str::to_owned), ranges);
            self.push_conflict("".into(), conflict, Vec::new());
            return "".into();
        }
        merge_spaces(spaces).into()
    }

    /// Writes a token that all versions have, given by its index in each.
    fn keep(&mut self, space: Cow<'a, str>, token: [usize; 3]) {
        let tokens = self.structure.tokens;
        let (kind, texts) =
            (tokens[BASE].list[token[BASE]].kind, VERSIONS.map(|at| tokens[at].text(token[at])));
        let Some(side) = SIDES.into_iter().find(|&side| texts[side] != texts[BASE]) else {
            return self.push(space, Body::Token(kind, texts[BASE].into()), None);
        };
        let tags = (kind == Kind::Start && three_way(texts).is_none())
            .then(|| VERSIONS.map(|at| StartTag::new(&tokens[at], token[at])));
        let merged = three_way(texts)
            .map(Cow::from)
            .or_else(|| Some(merge_tags(tags.as_ref()?, None)?.into()));
        let dispute = VERSIONS.iter().find_map(|&at| self.structure.disputed.get(&(at, token[at])));
        let (why, texts) = match (dispute, merged) {
            (None, Some(text)) => {
                return self.push(space, Body::Token(kind, text), Some((side, token[side])));
            }
            (Some(&why), _) => (why, texts.map(str::to_owned)),
            // Whichever side is chosen, the attributes that are not in dispute stay merged.
            (None, None) => (
                ConflictKind::Rival,
                VERSIONS.map(|at| {
                    tags.as_ref()
                        .and_then(|tags| merge_tags(tags, Some(at)))
                        .unwrap_or_else(|| texts[at].to_owned())
                }),
            ),
        };
        // The two tags of a renamed element go together.
        let keys = VERSIONS.map(|at| tokens[at].list[tokens[at].element_of(token[at]).end].key);
        if dispute.is_some() && keys != [keys[BASE]; 3] {
            self.joined
                .disputes
                .extend(tokens[side].other_tag(token[side]).map(|tag| ((side, tag), why)));
        }
        let ranges = VERSIONS.map(|at| tokens[at].list[token[at]].range.clone());
        self.push_conflict(space, Conflict::new(why, texts, ranges), Vec::new());
    }

    /// The white space for an edge of a change by `side`: its own, or the other side's if it left
    /// the base's as it was.
    fn edge(&mut self, side: usize, at: [usize; 3]) -> Cow<'a, str> {
        let spaces = self.spaces(at);
        if spaces[side] == spaces[BASE] {
            self.reindents[side].observe(side, spaces);
            return spaces[other(side)].into();
        }
        self.reindented(side, at[side])
    }

    fn reindented(&self, side: usize, at: usize) -> Cow<'a, str> {
        self.reindents[side].apply(self.space(side, at), self.is_preformatted(side, at))
    }

    /// The white space before a region, given what it asks for and what the last one did.
    fn after_pending(&mut self, wanted: Cow<'a, str>, base: usize) -> Cow<'a, str> {
        match self.pending.take() {
            Some(pending) => {
                merge_spaces([self.space(BASE, base), &pending, &wanted]).to_owned().into()
            }
            None => wanted,
        }
    }

    /// Leaves a trace of removed tokens, so that the removal can be blamed for a misreading.
    fn note_removal(&mut self, base: &Range<usize>) {
        let tag = base.clone().find(|&at| self.token(BASE, at).kind != Kind::Word);
        if let Some(at) = tag.or(base.clone().next()) {
            self.push("".into(), Body::Removal, Some((BASE, self.lists[BASE][at])));
        }
    }

    /// Writes nothing for a region but the white space that its neighbours need.
    fn remove(&mut self, Region { ranges, .. }: &Region) {
        self.note_removal(&ranges[BASE]);
        let is_first = self.token(BASE, ranges[BASE].start - 1).kind == Kind::Start;
        let edge = ranges.clone().map(|range| if is_first { range.start } else { range.end });
        let space = merge_spaces(self.spaces(edge)).into();
        self.pending = Some(self.after_pending(space, ranges[BASE].start));
    }

    /// Writes what `side` has in a region.
    fn take(&mut self, side: usize, Region { ranges, .. }: &Region) {
        let (starts, ends) =
            (ranges.clone().map(|range| range.start), ranges.clone().map(|range| range.end));
        self.note_removal(&ranges[BASE]);
        if ranges[side].is_empty() {
            let keeps_last = self.space(side, ends[side]) == self.space(BASE, ends[BASE]);
            let space = self.edge(side, if keeps_last { ends } else { starts });
            self.pending = Some(self.after_pending(space, starts[BASE]));
            return;
        }
        for at in ranges[side].clone() {
            let space = if at == starts[side] {
                // The white space before an end tag says nothing of how to indent a new last child.
                let is_appended =
                    ranges[BASE].is_empty() && self.token(BASE, starts[BASE]).kind == Kind::End;
                let wanted =
                    if is_appended { self.reindented(side, at) } else { self.edge(side, starts) };
                self.after_pending(wanted, starts[BASE])
            } else {
                self.reindented(side, at)
            };
            let token = self.lists[side][at];
            let text = self.structure.tokens[side].text(token);
            let body = self
                .block_at(side, at)
                .map_or(Body::Token(self.token(side, at).kind, text.into()), Body::Block);
            self.push(space, body, Some((side, token)));
        }
        self.pending = Some(self.edge(side, ends));
    }

    fn conflict(&mut self, kind: ConflictKind, ranges: &[Range<usize>; 3]) {
        let tokens =
            VERSIONS.map(|at| self.lists[at][ranges[at].start]..self.lists[at][ranges[at].end]);
        let mut texts = VERSIONS.map(|at| self.source_between(at, &ranges[at]));
        // White space at the edges is merged as usual if every version has some, or none has.
        let agree = |spaces: &[&str; 3]| {
            spaces.iter().all(|space| space.is_empty() == spaces[BASE].is_empty())
        };
        let after = self.spaces(ranges.clone().map(|range| range.end));
        let mut pending = "";
        if agree(&after) {
            texts = VERSIONS.map(|at| &texts[at][..texts[at].len() - after[at].len()]);
            pending = merge_spaces(after);
        }
        let before = texts.map(|text| &text[..text.len() - text.trim_ascii_start().len()]);
        let mut space = "";
        if agree(&before) {
            (texts, space) = (texts.map(str::trim_ascii_start), merge_spaces(before));
        }
        self.pending = Some(pending.into());

        let mut blocks = Vec::new();
        for version in VERSIONS {
            for at in ranges[version].clone() {
                let other_tag = self.structure.tokens[version].other_tag(self.lists[version][at]);
                match (self.block_at(version, at), other_tag) {
                    (Some(block), _) => blocks.push(block),
                    // Choosing a side must add or remove both tags of an element, or neither.
                    (None, Some(tag))
                        if !tokens[version].contains(&tag)
                            && self.is_added_or_removed(version, tag) =>
                    {
                        self.joined.disputes.push(((version, tag), kind));
                    }
                    _ => {}
                }
            }
        }
        let both = self.both(kind, ranges, texts);
        let ranges = VERSIONS.map(|at| range_within(self.structure.tokens[at].source, texts[at]));
        let conflict = Conflict { both, ..Conflict::new(kind, texts.map(str::to_owned), ranges) };
        self.push_conflict(space.into(), conflict, blocks);
    }

    /// Our text of a conflict and then theirs, if each is complete by itself.
    fn both(
        &self,
        kind: ConflictKind,
        ranges: &[Range<usize>; 3],
        [_, ours, theirs]: [&str; 3],
    ) -> Option<String> {
        let is_whole = |&side: &usize| {
            let tokens = self.lists[side][ranges[side].start]..self.lists[side][ranges[side].end];
            let mut tags =
                tokens.clone().filter_map(|at| self.structure.tokens[side].other_tag(at));
            !tokens.is_empty() && tags.all(|tag| tokens.contains(&tag))
        };
        if kind != ConflictKind::Rival || !SIDES.iter().all(is_whole) {
            return None;
        }
        let is_space = |c: char| c.is_ascii_whitespace();
        let are_words = self.token(OURS, ranges[OURS].end - 1).kind == Kind::Word
            && self.token(THEIRS, ranges[THEIRS].start).kind == Kind::Word;
        let between = match self.space(THEIRS, ranges[THEIRS].start) {
            _ if ours.ends_with(is_space) || theirs.starts_with(is_space) => "",
            "" if are_words && self.is_code(THEIRS, ranges[THEIRS].start) => "\n",
            "" if are_words => " ",
            space => space,
        };
        Some([ours, between, theirs].concat())
    }

    fn is_code(&self, version: usize, at: usize) -> bool {
        let element = self.structure.tokens[version].element_of(self.lists[version][at]);
        STANDARD_RAW.contains(element.node.tag())
    }

    fn is_added_or_removed(&self, version: usize, tag: usize) -> bool {
        let element = self.structure.tokens[version].list[tag].element;
        match version {
            BASE => {
                SIDES.iter().any(|&side| self.structure.matcher(side).partner(element).is_none())
            }
            side => self.structure.matcher(side).is_free(element),
        }
    }

    /// Disputes each element that one side put around something that the other removed.
    fn dispute_empty_wrappers(&mut self) {
        let parts = self.joined.parts.iter().filter(|part| !matches!(part.body, Body::Removal));
        let parts: Vec<&Part<'_>> = parts.collect();
        for pair in parts.windows(2) {
            if let [Body::Token(Kind::Start, _), Body::Token(Kind::End, _)] =
                [&pair[0].body, &pair[1].body]
                && let Some((side @ OURS.., start)) = pair[0].change
                && self.is_added_or_removed(side, start)
                && let Some(end) = self.structure.tokens[side].other_tag(start)
                && pair[1].change == Some((side, end))
                && end > start + 1
            {
                self.joined.disputes.push(((side, start), ConflictKind::Removed));
            }
        }
    }
}
