//! Two changes that have another reading, under which the other side's change would go elsewhere.

use ahash::AHashMap;

use super::matching::Matcher;
use super::structure::TokenId;
use super::tokens::{Kind, Tokens};
use super::{BASE, OURS, SIDES, other};

/// The moved elements of the base that only changed places with a neighbour, where the other side
/// moved one of the two as well.
///
/// From `a b c` to `b a c`, either `a` or `b` moved. If the other side has `a c b`, one reading has `b`
/// moved to two places.
pub(super) fn rival_swaps(matchers: &[Matcher<'_>; 2]) -> Vec<usize> {
    // For each side, each element that may have moved, with the pair of which it is one.
    let [ours, theirs] = matchers.each_ref().map(|matcher| {
        let mut may_have_moved = AHashMap::new();
        for &moved in &matcher.moved {
            let mate = swapped_with(matcher, moved).unwrap_or(moved);
            may_have_moved.extend([moved, mate].map(|own| (own, [moved, mate])));
        }
        may_have_moved
    });
    let is_same = |[a, b]: [usize; 2], other: [usize; 2]| other == [a, b] || other == [b, a];
    let both = ours.iter().filter_map(|(element, &own)| Some([own, *theirs.get(element)?]));
    let mut found =
        Vec::from_iter(both.filter(|&[a, b]| !is_same(a, b)).flatten().map(|[moved, _]| moved));
    found.sort_unstable();
    found.dedup();
    found
}

/// The sibling of the base's element `moved` that is now on its other side, and still next to it.
fn swapped_with(matcher: &Matcher<'_>, moved: usize) -> Option<usize> {
    let [base, side] = matcher.tokens;
    let partner = matcher.partner(moved)?;
    [true, false].into_iter().find_map(|is_next| {
        let mate = beside(base, moved, is_next)?;
        (matcher.partner(mate)? == beside(side, partner, !is_next)?).then_some(mate)
    })
}

/// The start tag of each new half of an element that one side split, and whose tag the other changed.
/// The change would reach only the half that happened to be matched.
pub(super) fn split_halves(tokens: &[Tokens<'_>; 3], matchers: &[Matcher<'_>; 2]) -> Vec<TokenId> {
    let base = &tokens[BASE];
    let half = |side: usize, index: usize, is_next: bool| {
        let (own, matcher, whole) = (&tokens[side], &matchers[side - OURS], &base.elements[index]);
        let key = |version: usize, element: usize| {
            tokens[version].list[tokens[version].elements[element].start].key
        };
        let changed = key(other(side), matchers[other(side) - OURS].partner(index)?);
        let new = beside(own, matcher.partner(index)?, is_next)
            .filter(|_| changed != key(BASE, index))?;
        let half = &own.elements[new];
        let is_from_whole = |token: usize| {
            matcher.partners[1][token].is_some_and(|old| whole.tokens().contains(&old))
        };
        let is_half = matcher.partners[1][half.start].is_none()
            && half.node.same_name(whole.node)
            && key(side, new) != changed
            && half.tokens().any(is_from_whole);
        is_half.then_some((side, half.start))
    };
    let places =
        SIDES.into_iter().flat_map(|side| (1..base.elements.len()).map(move |index| (side, index)));
    places
        .flat_map(|(side, index)| [true, false].map(|is_next| half(side, index, is_next)))
        .flatten()
        .collect()
}

/// The element just after `element`, or just before it, with no word between them.
fn beside(tokens: &Tokens<'_>, element: usize, is_next: bool) -> Option<usize> {
    let own = &tokens.elements[element];
    let (at, kind) =
        if is_next { (own.end + 1, Kind::Start) } else { (own.start.checked_sub(1)?, Kind::End) };
    tokens.list.get(at).filter(|token| token.kind == kind).map(|token| token.element)
}
