//! Merging the tokens of one block, or of the page around the blocks, for `structure`.
//!
//! Each side is aligned with the base. A token that all three have is kept, with the changes to its
//! spelling and attributes merged. For each region in between, `decide` names a side or a conflict.

use std::borrow::Cow;
use std::ops::Range;

use ahash::AHashSet;

use super::attributes::{StartTag, TagPiece, merge_tags};
use super::decide::Verdict;
use super::errors::claims;
use super::regions::{Changes, Region, Span, blur, hunks, regions};
use super::revivals::Traffic;
use super::spacing::{Reindent, merge_exact_spaces, merge_spaces, with_line_ends_of};
use super::structure::{Structure, TokenId};
use super::tokens::{Element, SourceKind, SourceToken};
use super::widen::{cover, extent, hull};
use super::{BASE, Conflict, ConflictKind, OURS, SIDES, THEIRS, VERSIONS, other, three_way};
use crate::syntax::{Tag, range_within};
use crate::tree::sequence::Pair;

/// One piece of the merged source.
pub(super) struct MergedPart<'a> {
    pub(super) space: Cow<'a, str>,
    pub(super) body: Body<'a>,
    /// The token to dispute in order to hold back this piece, unless it is the base's own.
    pub(super) change: Option<TokenId>,
}

pub(super) enum Body<'a> {
    Token(SourceKind, Cow<'a, str>),
    /// The place of tokens that were removed.
    Removal,
    /// The merge of this base element.
    Block(usize),
    /// A conflict, and the blocks that its texts hold.
    Conflict(Box<Conflict>, Vec<usize>),
}

pub(super) struct Joined<'a> {
    pub(super) parts: Vec<MergedPart<'a>>,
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

    /// `None` if the block's own tags are in conflict. What the sides removed and added is noted in
    /// `traffic`.
    pub(super) fn run(mut self, traffic: &mut Traffic) -> Option<Joined<'a>> {
        let mut hunks = blur(SIDES.map(|side| self.changes(side, traffic)));
        hunks.sort_by_cached_key(|hunk| self.rank(hunk));
        let regions = regions(hunks, |first, second| self.collide(first, second));
        let regions = Vec::from_iter(regions.into_iter().flat_map(|it| self.word_by_word(it)));

        let (mut steps, mut seeds) = (Vec::new(), self.rivals_outside(&regions)?);
        for region in &regions {
            match self.decide(region) {
                Verdict::Conflict(kind) => seeds.push((region.ranges.clone(), kind)),
                _ if self.shares_one_tag(&regions, region) => {
                    seeds.push((region.ranges.clone(), ConflictKind::Rival));
                }
                verdict => steps.push((region.ranges.clone(), verdict)),
            }
        }
        let conflicts = self.widen(&regions, seeds).into_iter();
        steps.extend(conflicts.map(|(span, kind)| (span, Verdict::Conflict(kind))));
        steps.sort_by_key(|(span, verdict)| {
            (extent(span).start, !matches!(verdict, Verdict::Conflict(_)))
        });

        let mut at = [0; 3];
        for (span, verdict) in steps {
            if extent(&span).start < at.iter().sum() {
                continue;
            }
            self.keep_until(&mut at, span[BASE].start);
            match verdict {
                Verdict::Take(side) => self.take(side, &span),
                Verdict::Remove => self.remove(&span),
                Verdict::Conflict(kind) => self.conflict(kind, &span),
            }
            at = span.map(|range| range.end);
        }
        self.keep_until(&mut at, self.lists[BASE].len());
        let wrappers = self.emptied_wrappers(&self.joined.parts);
        self.joined.disputes.extend(wrappers.into_iter().map(|it| (it, ConflictKind::Removed)));
        Some(self.joined)
    }

    fn changes(&self, side: usize, traffic: &mut Traffic) -> Changes {
        let lists = [BASE, side].map(|version| self.lists[version].as_slice());
        let has_moved = |token: usize| {
            let element = self.structure.tokens[BASE].list[token].element;
            self.structure.moves.contains(&(side, element))
                && self.structure.block_of[BASE].contains_key(&element)
                && element != self.token(BASE, 0).element
        };
        let pairs = self.structure.matcher(side).align(lists, has_moved);
        let doubts = self.doubts(side, &pairs);
        let is_edited = |&&[at, own]: &&Pair| self.token(BASE, at).key != self.token(side, own).key;
        let edited = pairs.iter().filter(is_edited).map(|pair| pair[0]).collect();
        let guard = |version: usize, at: usize| {
            self.structure.tokens[version].blocks.guard(self.lists[version][at])
        };
        let guarded = pairs.iter().filter(|&&[at, own]| guard(BASE, at) != guard(side, own));
        traffic.withdrawn[side].extend(guarded.map(|pair| lists[0][pair[0]]));

        let hunks = Vec::from_iter(hunks(side, lists.map(<[usize]>::len), pairs));
        let unfolded = |version: usize, range: Range<usize>| {
            let own = range.filter(move |&at| self.block_at(version, at).is_none());
            own.map(move |at| self.lists[version][at])
        };
        for hunk in &hunks {
            traffic.removed[side].extend(unfolded(BASE, hunk.base.clone()));
            traffic.withdrawn[side].extend(unfolded(BASE, hunk.base.clone()));
            traffic.added[side].extend(unfolded(side, hunk.own.clone()));
        }
        Changes { hunks, doubts, edited }
    }

    /// The conflicts that do not begin in one of `regions`. `None` if one is the block's own tag.
    fn rivals_outside(&self, regions: &[Region]) -> Option<Vec<(Span, ConflictKind)>> {
        let mut seeds = Vec::new();
        for (version, stretch) in &self.structure.rival_stretches {
            let list = &self.lists[*version];
            if let Ok(first @ 1..) = list.binary_search(&stretch.start) {
                let last = list.partition_point(|&token| token < stretch.end) - 1;
                let [first, last] = [first, last].map(|at| cover(regions, *version, at));
                seeds.push((hull(&first, &last), ConflictKind::ReadBack));
            }
        }
        let (tokens, len) = (self.structure.tokens, self.lists[BASE].len());
        let (mut at, mut rest) = ([0; 3], regions.iter().peekable());
        while at[BASE] < len {
            if let Some(region) = rest.next_if(|region| region.ranges[BASE].start == at[BASE]) {
                at = region.ranges.clone().map(|range| range.end);
                continue;
            }
            let token = VERSIONS.map(|version| self.lists[version][at[version]]);
            let texts = VERSIONS.map(|version| tokens[version].text(token[version]));
            if texts != [texts[BASE]; 3] && self.block_at(BASE, at[BASE]).is_none() {
                let mut disputes =
                    VERSIONS.iter().map(|&it| self.structure.disputed.get(&(it, token[it])));
                let rival = || self.merge_token(token).is_none().then_some(ConflictKind::Rival);
                if let Some(kind) = disputes.find_map(|it| it.copied()).or_else(rival) {
                    (0 < at[BASE] && at[BASE] + 1 < len).then_some(())?;
                    seeds.push((at.map(|at| at..at + 1), kind));
                }
            }
            at = at.map(|at| at + 1);
        }
        Some(seeds)
    }

    /// The tokens at some positions, with those of the blocks that are folded there.
    pub(super) fn tokens_at(&self, version: usize, positions: &Range<usize>) -> Range<usize> {
        self.lists[version][positions.start]..self.lists[version][positions.end]
    }

    pub(super) fn token(&self, version: usize, at: usize) -> &'a SourceToken {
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

    /// The element that the white space before a position is in.
    fn around(&self, version: usize, at: usize) -> &'a Element<'a> {
        let tokens = &self.structure.tokens[version];
        let element = tokens.element_of(self.lists[version][at]);
        let is_before = self.token(version, at).kind == SourceKind::Start;
        if is_before { &tokens.elements[element.parent] } else { element }
    }

    pub(super) fn is_preformatted(&self, version: usize, at: usize) -> bool {
        self.around(version, at).is_preformatted
    }

    fn push(&mut self, space: Cow<'a, str>, body: Body<'a>, change: Option<TokenId>) {
        self.joined.parts.push(MergedPart { space, body, change });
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
        }
        let is_exact = |&version: &usize| {
            self.is_preformatted(version, at[version])
                || self.around(version, at[version]).is_code()
        };
        match VERSIONS.map(|version| is_exact(&version)) {
            [false, false, false] => return self.parting_words(at, merge_spaces(spaces)).into(),
            // To the side that has no `pre` here, the white space was only layout.
            [false, true, false] => return with_line_ends_of(spaces, OURS),
            [false, false, true] => return with_line_ends_of(spaces, THEIRS),
            _ => {}
        }
        merge_exact_spaces(spaces).unwrap_or_else(|| {
            self.push_conflict(
                "".into(),
                self.conflict_over(ConflictKind::Rival, spaces),
                Vec::new(),
            );
            "".into()
        })
    }

    /// `space`, or a blank if the kept word at `at` would run into the last, though it does on neither
    /// side. Each may have taken out one of the spaces in `<b>a </b> c`.
    fn parting_words(&self, at: [usize; 3], space: &'a str) -> &'a str {
        let is_inline_tag = |version: usize, at: usize| {
            let element = self.structure.tokens[version].element_of(self.lists[version][at]);
            at > 0 && self.token(version, at).kind != SourceKind::Word && element.is_inline()
        };
        if !space.is_empty() || self.token(BASE, at[BASE]).kind != SourceKind::Word {
            return space;
        }
        let tags = (1..)
            .take_while(|back| SIDES.iter().all(|&it| is_inline_tag(it, at[it] - back)))
            .count();
        let is_parted = |&side: &usize| {
            self.token(side, at[side] - tags - 1).kind == SourceKind::Word
                && (0..=tags).any(|back| !self.space(side, at[side] - back).is_empty())
        };
        let mut written = self.joined.parts.iter().rev().take(tags);
        let is_joined = written.all(|it| it.space.is_empty() && matches!(it.body, Body::Token(..)));
        if is_joined && SIDES.iter().all(is_parted) { " " } else { space }
    }

    /// The conflict between a part of each source.
    fn conflict_over(&self, kind: ConflictKind, texts: [&str; 3]) -> Conflict {
        let ranges = VERSIONS.map(|at| range_within(self.structure.tokens[at].source, texts[at]));
        Conflict::new(kind, texts.map(str::to_owned), ranges)
    }

    /// A token that all versions have, given by its index in each, with both sides' changes. `None`
    /// if it is in conflict as a whole.
    fn merge_token(&self, token: [usize; 3]) -> Option<Vec<TagPiece<'a>>> {
        let tokens = self.structure.tokens;
        match three_way(VERSIONS.map(|at| tokens[at].text(token[at]))) {
            Some(text) => Some(vec![TagPiece::Merged(text.to_owned())]),
            None if tokens[BASE].list[token[BASE]].kind != SourceKind::Start => None,
            None => merge_tags(&VERSIONS.map(|at| StartTag::new(&tokens[at], token[at]))),
        }
    }

    /// Writes a token that all versions have, given by its index in each.
    fn keep(&mut self, mut space: Cow<'a, str>, token: [usize; 3]) {
        let tokens = self.structure.tokens;
        let (kind, texts) =
            (tokens[BASE].list[token[BASE]].kind, VERSIONS.map(|at| tokens[at].text(token[at])));
        let Some(side) = SIDES.into_iter().find(|&side| texts[side] != texts[BASE]) else {
            return self.push(space, Body::Token(kind, texts[BASE].into()), None);
        };
        for piece in self.merge_token(token).unwrap_or_else(|| vec![TagPiece::Rivals(texts)]) {
            let space = std::mem::take(&mut space);
            match piece {
                TagPiece::Merged(text) => {
                    self.push(space, Body::Token(kind, text.into()), Some((side, token[side])));
                }
                TagPiece::Rivals(texts) => {
                    let conflict = self.conflict_over(ConflictKind::Rival, texts);
                    self.push_conflict(space, conflict, Vec::new());
                }
            }
        }
    }

    /// The white space for an edge of a change by `side`: its own, or the other side's if it left
    /// the base's as it was.
    fn edge(&mut self, side: usize, at: [usize; 3]) -> Cow<'a, str> {
        let spaces = self.spaces(at);
        // The other side may have no space here only because it removed a neighbour.
        let keys =
            |version: usize| [at[version] - 1, at[version]].map(|at| self.token(version, at).key);
        let is_other_gap = spaces[other(side)].is_empty() && keys(other(side)) != keys(BASE);
        if spaces[side] == spaces[BASE] && !is_other_gap {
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
        let tag = base.clone().find(|&at| self.token(BASE, at).kind != SourceKind::Word);
        if let Some(at) = tag.or(base.clone().next()) {
            self.push("".into(), Body::Removal, Some((BASE, self.lists[BASE][at])));
        }
    }

    /// Writes nothing for a region but the white space that its neighbours need.
    fn remove(&mut self, ranges: &Span) {
        self.note_removal(&ranges[BASE]);
        let is_first = self.token(BASE, ranges[BASE].start - 1).kind == SourceKind::Start;
        let edge = ranges.clone().map(|range| if is_first { range.start } else { range.end });
        let space = merge_spaces(self.spaces(edge)).into();
        self.pending = Some(self.after_pending(space, ranges[BASE].start));
    }

    /// Writes what `side` has in a region.
    fn take(&mut self, side: usize, ranges: &Span) {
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
                let is_appended = ranges[BASE].is_empty()
                    && self.token(BASE, starts[BASE]).kind == SourceKind::End;
                // New words make two gaps of one, and the other side changed only one: `a X b` with
                // `a⏎b` gives `a X⏎b`.
                let splits_gap = ranges[BASE].is_empty()
                    && self.token(side, at).kind == SourceKind::Word
                    && !self.space(BASE, starts[BASE]).contains('\n');
                let wanted = match is_appended || splits_gap {
                    true => self.reindented(side, at),
                    false => self.edge(side, starts),
                };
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

    fn conflict(&mut self, kind: ConflictKind, ranges: &Span) {
        let mut texts = VERSIONS.map(|at| self.source_between(at, &ranges[at]));
        // White space at the edges is merged as usual if every version has some, or none has.
        let agree = |spaces: &[&str; 3], at: usize| match self.is_preformatted(BASE, at) {
            true => *spaces == [spaces[BASE]; 3],
            false => spaces.iter().all(|space| space.is_empty() == spaces[BASE].is_empty()),
        };
        let after = self.spaces(ranges.clone().map(|range| range.end));
        let mut pending = "";
        if agree(&after, ranges[BASE].end) {
            texts = VERSIONS.map(|at| &texts[at][..texts[at].len() - after[at].len()]);
            pending = merge_spaces(after);
        }
        let before = texts.map(|text| &text[..text.len() - text.trim_ascii_start().len()]);
        let mut space = "";
        if agree(&before, ranges[BASE].start) {
            (texts, space) = (texts.map(str::trim_ascii_start), merge_spaces(before));
        }
        self.pending = Some(pending.into());

        let positions = VERSIONS.iter().flat_map(|&it| ranges[it].clone().map(move |at| (it, at)));
        let blocks = positions.filter_map(|(version, at)| self.block_at(version, at)).collect();
        let both = self.both(kind, ranges, texts);
        self.push_conflict(
            space.into(),
            Conflict { both, ..self.conflict_over(kind, texts) },
            blocks,
        );
    }

    /// Our text of a conflict and then theirs, if each is complete by itself.
    fn both(
        &self,
        kind: ConflictKind,
        ranges: &Span,
        [_, ours, theirs]: [&str; 3],
    ) -> Option<String> {
        let is_whole = |&side: &usize| {
            !ranges[side].is_empty() && self.loose_tags(side, &ranges[side]).is_empty()
        };
        let is_allowed = kind == ConflictKind::Rival && SIDES.iter().all(is_whole);
        if !is_allowed || self.would_repeat(ranges) {
            return None;
        }
        let (is_space, first) = (|c: char| c.is_ascii_whitespace(), ranges[THEIRS].start);
        let are_words = self.token(OURS, ranges[OURS].end - 1).kind == SourceKind::Word
            && self.token(THEIRS, first).kind == SourceKind::Word;
        let between = match self.space(THEIRS, first) {
            _ if ours.ends_with(is_space) || theirs.starts_with(is_space) => "",
            "" if are_words && self.around(THEIRS, first).is_code() => "\n",
            "" if are_words => " ",
            space => space,
        };
        Some([ours, between, theirs].concat())
    }

    /// Whether the two sides of a conflict together would hold twice what there may be one of, or
    /// make one row wider than the rest.
    fn would_repeat(&self, ranges: &Span) -> bool {
        let [ours, theirs] = SIDES.map(|side| {
            let (tokens, own) = (&self.structure.tokens[side], self.tokens_at(side, &ranges[side]));
            let starts = own.filter(|&token| tokens.list[token].kind == SourceKind::Start);
            let claims = starts.flat_map(|token| claims(tokens.element_of(token).node));
            AHashSet::<u64>::from_iter(claims.map(|(claim, _)| claim))
        });
        !ours.is_disjoint(&theirs) || self.around(OURS, ranges[OURS].start).node.tag() == Tag::Tr
    }
}
