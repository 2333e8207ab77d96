//! Widening conflicts until any choice gives sound markup, for `join`.
//!
//! If one side puts `<b>` and `</b>` around a word that the other removes, the dispute begins at one
//! tag. Settling that alone would leave the other tag behind. So a conflict grows until, in all three
//! versions, it holds both tags of an element and all the tags of a template's block, or none.

use std::ops::Range;

use super::join::Joiner;
use super::regions::{Region, Span};
use super::{BASE, ConflictKind, VERSIONS};

/// Changes that do not read back together are one conflict if fewer tokens than this lie between.
const NEAR: usize = 64;

/// Where a span starts and ends, in an order that all spans share.
pub(super) fn extent(span: &Span) -> Range<usize> {
    span.iter().map(|range| range.start).sum()..span.iter().map(|range| range.end).sum()
}

pub(super) fn hull(a: &Span, b: &Span) -> Span {
    VERSIONS.map(|at| a[at].start.min(b[at].start)..a[at].end.max(b[at].end))
}

/// The region that holds a position of `version`, or else that position in each version.
pub(super) fn cover(regions: &[Region], version: usize, at: usize) -> Span {
    let next = regions.partition_point(|region| region.ranges[version].end <= at);
    if let Some(region) = regions.get(next).filter(|it| it.ranges[version].start <= at) {
        return region.ranges.clone();
    }
    let ends = regions[..next].last().map_or([0; 3], |last| last.ranges.clone().map(|it| it.end));
    ends.map(|end| end + at - ends[version]).map(|at| at..at + 1)
}

impl Joiner<'_, '_> {
    /// The conflicts that grow from `seeds`, in order. They do not overlap.
    pub(super) fn widen(
        &self,
        regions: &[Region],
        mut seeds: Vec<(Span, ConflictKind)>,
    ) -> Vec<(Span, ConflictKind)> {
        seeds.sort_by_key(|(span, _)| (extent(span).start, std::cmp::Reverse(extent(span).end)));
        let mut done: Vec<(Span, ConflictKind)> = Vec::new();
        // Whether the last of those is known to have no loose tags.
        let mut is_closed = false;
        for (mut span, mut kind) in seeds {
            if done.last().is_some_and(|(last, _)| extent(&span).end <= extent(last).end) {
                continue;
            }
            let is_joined = |(last, why): &mut (Span, ConflictKind)| {
                extent(&span).start < extent(last).end
                    || [kind, *why] == [ConflictKind::ReadBack; 2]
                        && span[BASE].start < last[BASE].end + NEAR
            };
            // What has been searched for loose tags.
            let mut searched = Span::default();
            if let Some((last, why)) = done.pop_if(is_joined) {
                (span, kind) = (hull(&last, &span), why);
                searched = if is_closed { last } else { searched };
            } else {
                // With the same loose tags, any version can take the place of another as it is.
                let [base, ours, theirs] = VERSIONS.map(|at| self.loose_tags(at, &span[at]));
                searched = if base == ours && base == theirs { span.clone() } else { searched };
            }
            is_closed = searched != span;
            while searched != span {
                let searched = std::mem::replace(&mut searched, span.clone());
                span = self.with_mates(regions, &span, &searched);
                while let Some((last, why)) =
                    done.pop_if(|(last, _)| extent(&span).start < extent(last).end)
                {
                    (span, kind) = (hull(&last, &span), why);
                }
            }
            done.push((span, kind));
        }
        done
    }

    /// The sorts of the tags at some positions whose mates are elsewhere.
    pub(super) fn loose_tags(&self, version: usize, positions: &Range<usize>) -> Vec<u64> {
        self.structure.tokens[version].loose_tags(self.tokens_at(version, positions))
    }

    /// `span`, with the mates of those of its tags that are not in the part already `searched`.
    fn with_mates(&self, regions: &[Region], span: &Span, searched: &Span) -> Span {
        let mut wider = span.clone();
        for version in VERSIONS {
            let (list, own, searched) = (&self.lists[version], &span[version], &searched[version]);
            let unsearched =
                (own.start..searched.start).chain(searched.end.max(own.start)..own.end);
            let unfolded = unsearched.filter(|&at| self.block_at(version, at).is_none());
            for (_, all) in unfolded.flat_map(|at| self.structure.tokens[version].mates(list[at])) {
                for token in [all.start, all.end - 1] {
                    let at = list.partition_point(|&other| other <= token).saturating_sub(1);
                    wider = hull(&wider, &cover(regions, version, at.clamp(1, list.len() - 2)));
                }
            }
        }
        wider
    }
}
