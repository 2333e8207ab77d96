//! Changes that do not overlap and yet cannot be joined, since one would change what the other means.

use std::ops::Range;

use ahash::AHashMap;

use super::matching::ElementMatcher;
use super::tokens::{Element, SourceKind, SourceTokens};
use super::values::names;
use super::votes::MOST_WRAPPERS;
use super::{BASE, OURS, SIDES, other};
use crate::syntax::{Tag, TagSet};
use crate::tree::Node;

/// How many siblings on each side are searched for a term that has changed places.
const MOST_TERMS: usize = 256;

/// Whether `node` says what its later siblings are about, or when they are shown.
pub(super) fn is_leader(node: &Node) -> bool {
    const LEADERS: TagSet = TagSet::named(&["dt", "h1", "h2", "h3", "h4", "h5", "h6"]);
    LEADERS.contains(node.tag()) || is_condition(node)
}

fn is_condition(node: &Node) -> bool {
    node.has_attribute("v-if") || node.has_attribute("v-else-if")
}

fn is_else(node: &Node) -> bool {
    node.has_attribute("v-else") || node.has_attribute("v-else-if")
}

fn condition_of(node: &Node) -> Option<&str> {
    ["v-if", "v-show", "x-show", "*ngIf"].into_iter().find_map(|name| node.attribute(name))
}

/// The loop that an attribute of `node` makes of it, such as `x in xs`.
fn loop_of(node: &Node) -> Option<&str> {
    ["v-for", "x-for", "*ngFor"].into_iter().find_map(|name| node.attribute(name))
}

/// Whether a change to the tag of `node` can alter what other nodes mean.
pub(super) fn bears_on_others(node: &Node) -> bool {
    is_leader(node) || is_else(node) || loop_of(node).or(condition_of(node)).is_some()
}

/// A version and some of its tokens, which are in conflict whatever they hold.
pub(super) type Stretch = (usize, Range<usize>);

/// The stretches in which one side's change would come to mean something else under the other's.
pub(super) fn misreadings(
    tokens: &[SourceTokens<'_>; 3],
    matchers: &[ElementMatcher<'_>; 2],
) -> Vec<Stretch> {
    let of_side = |side: usize| {
        let [own, rival] = [side, other(side)].map(|it| &matchers[it - OURS]);
        let cuts = (1..tokens[BASE].elements.len()).flat_map(move |index| {
            [true, false].into_iter().filter_map(move |is_next| {
                cut(own, rival, index, is_next).or_else(|| copy(own, rival, index, is_next))
            })
        });
        let orphans = (1..tokens[side].elements.len()).filter_map(move |it| orphan(own, rival, it));
        let others = (1..tokens[BASE].elements.len()).filter_map(move |index| {
            let checks = [nest, refill, unbound, unguarded, other_term];
            checks.into_iter().find_map(|check| check(own, rival, index))
        });
        cuts.chain(orphans).chain(others).map(move |(list, range)| ([BASE, side][list], range))
    };
    SIDES.into_iter().flat_map(of_side).collect()
}

/// The moved elements of the base that only changed places with a neighbour, where the other side
/// moved one of the two as well.
///
/// From `a b c` to `b a c`, either `a` or `b` moved. If the other side has `a c b`, one reading has `b`
/// moved to two places.
pub(super) fn rival_swaps(matchers: &[ElementMatcher<'_>; 2]) -> Vec<usize> {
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
fn swapped_with(matcher: &ElementMatcher<'_>, moved: usize) -> Option<usize> {
    let [base, side] = matcher.tokens;
    let partner = matcher.partner(moved)?;
    [true, false].into_iter().find_map(|is_next| {
        let mate = beside(base, moved, is_next)?;
        (matcher.partner(mate)? == beside(side, partner, !is_next)?).then_some(mate)
    })
}

/// Whether `matcher`'s side moved the base's `element`, or changed what is around it.
fn is_displaced(matcher: &ElementMatcher<'_>, element: usize) -> bool {
    let [base, side] = matcher.tokens;
    matcher.partner(element).is_some_and(|partner| {
        let (old, new) = (&base.elements[element], &side.elements[partner]);
        matcher.has_moved[0][element]
            || matcher.partner(old.parent) != Some(new.parent)
            || base.blocks.guard(old.start) != side.blocks.guard(new.start)
    })
}

/// The two halves, if `own` split the base's element `index` or joined a neighbour to it, and `rival`
/// changed its tag or its place. That would reach only half of its text, or text that it was not meant
/// for. Also if `rival` added something that the half would leave behind: at the far end of a split
/// element, or between two that are joined. The halves are in the list of the side, or for a join in
/// that of the base.
fn cut(
    own: &ElementMatcher<'_>,
    rival: &ElementMatcher<'_>,
    index: usize,
    is_next: bool,
) -> Option<Stretch> {
    let tag =
        |tokens: &SourceTokens<'_>, element: usize| tokens.list[tokens.elements[element].start].key;
    let (pair, in_rival) = ([index, own.partner(index)?], rival.partner(index)?);
    let changed =
        Some(tag(rival.tokens[1], in_rival)).filter(|&it| it != tag(own.tokens[0], index));
    [1, 0].into_iter().find_map(|list| {
        let (tokens, whole) = (own.tokens[list], &own.tokens[1 - list].elements[pair[1 - list]]);
        let neighbour = beside(tokens, pair[list], is_next)?;
        let [kept, half] = [pair[list], neighbour].map(|at| &tokens.elements[at]);
        own.partners[list][half.start].is_none().then_some(())?;
        let is_in_whole = |&token: &usize| {
            own.partners[list][token].is_some_and(|it| whole.tokens().contains(&it))
        };
        let matched = half.tokens().filter(is_in_whole).count();
        // The token just inside an element, at the end where the half is.
        let edge = |it: &Element<'_>| if is_next { it.end - 1 } else { it.start + 1 };
        let is_displaced = match list {
            // The tags of a split that is matched as one lie inside a new wrapper.
            1 => {
                let is_extended = rival.origin(edge(&rival.tokens[1].elements[in_rival])).is_none();
                let has_left = own.partners[0][edge(whole)].is_none();
                rival.has_moved[0][index]
                    || (matched < 2 && is_displaced(rival, index))
                    || (matched == 0 && is_extended && has_left)
            }
            _ => rival
                .partner(neighbour)
                .is_some_and(|mate| beside(rival.tokens[1], in_rival, is_next) != Some(mate)),
        };
        (is_displaced || changed.is_some_and(|it| it != tag(tokens, neighbour))).then_some(())?;
        // The words that the whole has and the kept half lacks.
        let mut spare = word_counts(own.tokens[1 - list], whole);
        word_counts(tokens, kept)
            .into_iter()
            .for_each(|(key, count)| *spare.entry(key).or_default() -= count);
        let outermost = &own.tokens[1 - list].list[edge(whole)];
        let has_it = |element| tokens.list[edge(element)].key == outermost.key;
        let is_half = 2 * shared(&word_counts(tokens, half), &spare) > half.weight
            || half.node.same_name(kept.node)
                && (matched > 0
                    || outermost.kind == SourceKind::Word && has_it(half) && !has_it(kept));
        is_half.then(|| (list, kept.start.min(half.start)..kept.end.max(half.end) + 1))
    })
}

/// Two neighbours of the side, if `own` copied the base's element `index` and changed both, and `rival`
/// changed it too. Either may be the one that this change is meant for.
fn copy(
    own: &ElementMatcher<'_>,
    rival: &ElementMatcher<'_>,
    index: usize,
    is_next: bool,
) -> Option<Stretch> {
    let [base, side] = own.tokens;
    let (old, partner) = (&base.elements[index], own.partner(index)?);
    let neighbour = beside(side, partner, is_next).filter(|&it| own.is_free(it))?;
    let [kept, twin] = [partner, neighbour].map(|at| &side.elements[at]);
    let in_rival = &rival.tokens[1].elements[rival.partner(index)?];
    let is_open = ![kept.hash, in_rival.hash].contains(&old.hash)
        && in_rival.hash != kept.hash
        && twin.node.same_name(old.node)
        && (!own.shares_id([index, partner]) || own.shares_id([index, neighbour]));
    let words = is_open.then(|| word_counts(base, old))?;
    let [kept_words, twin_words] = [kept, twin].map(|it| shared(&word_counts(side, it), &words));
    (twin_words + 1 >= kept_words && 4 * twin_words >= 3 * old.weight.max(twin.weight))
        .then(|| (1, kept.start.min(twin.start)..kept.end.max(twin.end) + 1))
}

/// Whether `matcher`'s side changed the start tag of the base's `element`.
fn has_new_tag(matcher: &ElementMatcher<'_>, element: usize) -> bool {
    let [base, side] = matcher.tokens;
    let start = base.elements[element].start;
    matcher.partners[0][start].is_some_and(|it| side.list[it].key != base.list[start].key)
}

/// Two wrappers of the base, if `own` took one off, and `rival` changed the tag or the place of the
/// other, which is the base's element `index`. Unless their tags tell, either may be the one that went.
fn nest(own: &ElementMatcher<'_>, rival: &ElementMatcher<'_>, index: usize) -> Option<Stretch> {
    let (base, element) = (own.tokens[0], &own.tokens[0].elements[index]);
    own.partner(index).filter(|_| has_new_tag(rival, index) || is_wrapped(rival, index))?;
    let is_twin = |&token: &usize| {
        own.partners[0][token].is_none()
            && base.element_of(token).node.same_name(element.node)
            && 2 * base.element_of(token).weight > element.weight
            && (has_new_tag(own, index) || base.list[token].key == base.list[element.start].key)
    };
    let is_start = |&token: &usize| base.list[token].kind == SourceKind::Start;
    let outer = (1..element.start).rev().take_while(is_start).take(MOST_WRAPPERS);
    let inner = (element.start + 1..).take_while(is_start).take(MOST_WRAPPERS);
    let twin = base.element_of(outer.chain(inner).find(is_twin)?);
    Some((0, element.start.min(twin.start)..element.end.max(twin.end) + 1))
}

/// Whether `matcher`'s side put a new element around the base's `element`.
fn is_wrapped(matcher: &ElementMatcher<'_>, element: usize) -> bool {
    matcher
        .partner(element)
        .is_some_and(|it| matcher.is_free(matcher.tokens[1].elements[it].parent))
}

/// The base's element `index`, if `own` left nothing of its content but put some of the page's other
/// content in it, and `rival` changed its tag. It is more likely gone, and a new one wraps that content.
fn refill(own: &ElementMatcher<'_>, rival: &ElementMatcher<'_>, index: usize) -> Option<Stretch> {
    let partner = own.partner(index).filter(|_| has_new_tag(rival, index))?;
    let [old, new] = [0, 1].map(|at| &own.tokens[at].elements[[index, partner][at]]);
    let mut origins = (new.start + 1..new.end).filter_map(|token| own.origin(token)).peekable();
    let is_refilled = old.start + 1 < old.end
        && !own.shares_id([index, partner])
        && origins.peek().is_some()
        && origins.all(|token| !old.tokens().contains(&token));
    is_refilled.then(|| (0, old.tokens()))
}

/// The base's element `index`, if `own` took a variable from its loop that `rival` has a new use for.
fn unbound(own: &ElementMatcher<'_>, rival: &ElementMatcher<'_>, index: usize) -> Option<Stretch> {
    let variables = |code| names(code).take_while(|name| !["in", "of"].contains(name));
    let old = &own.tokens[0].elements[index];
    let bound = variables(loop_of(old.node)?);
    let new = loop_of(own.tokens[1].elements[own.partner(index)?].node).unwrap_or_default();
    let in_rival = &rival.tokens[1].elements[rival.partner(index)?];
    let uses = |tokens: &SourceTokens<'_>, element: &Element<'_>, name: &str| {
        element
            .tokens()
            .flat_map(|token| names(tokens.text(token)))
            .filter(|it| *it == name)
            .count()
    };
    let mut lost = bound.filter(|name| variables(new).all(|kept| kept != *name));
    lost.any(|name| uses(rival.tokens[1], in_rival, name) > uses(own.tokens[0], old, name))
        .then(|| (0, old.tokens()))
}

/// The base's element `index`, if `own` moved its condition to something inside it, and `rival` added
/// to it. The addition would be shown on no condition.
fn unguarded(
    own: &ElementMatcher<'_>,
    rival: &ElementMatcher<'_>,
    index: usize,
) -> Option<Stretch> {
    let ([base, side], old) = (own.tokens, &own.tokens[0].elements[index]);
    let condition = Some(condition_of(old.node)?);
    let has_it = |token: usize| condition_of(side.element_of(token).node) == condition;
    let is_inside = |token: usize| {
        base.list[token].kind == SourceKind::Start && own.partners[0][token].is_some_and(has_it)
    };
    let has_grown = rival.tokens[1].elements[rival.partner(index)?].weight > old.weight;
    (has_grown && !is_inside(old.start) && old.tokens().any(is_inside)).then(|| (0, old.tokens()))
}

/// The base's `dd` at `index`, if `rival` changed it, and `own` left its like under another term.
fn other_term(
    own: &ElementMatcher<'_>,
    rival: &ElementMatcher<'_>,
    index: usize,
) -> Option<Stretch> {
    let ([base, side], old) = (own.tokens, &own.tokens[0].elements[index]);
    let in_rival = rival.partner(index).filter(|_| old.node.tag() == Tag::Dd)?;
    let term =
        (rival.tokens[1].elements[in_rival].hash != old.hash).then(|| term_of(base, index))??;
    let new_term = term_of(side, own.partner(index)?)?;
    let is_old_term = |at: usize| side.elements[at].hash == base.elements[term].hash;
    let mut others = [true, false].into_iter().flat_map(|is_next| {
        std::iter::successors(Some(new_term), move |&at| beside(side, at, is_next)).take(MOST_TERMS)
    });
    let is_parted = !is_old_term(new_term) && others.any(is_old_term);
    is_parted.then(|| (0, base.elements[term].start..old.end + 1))
}

fn word_counts(tokens: &SourceTokens<'_>, element: &Element<'_>) -> AHashMap<u64, isize> {
    let mut counts = AHashMap::new();
    let words = tokens.list[element.tokens()].iter().filter(|token| token.kind == SourceKind::Word);
    words.for_each(|word| *counts.entry(word.key).or_default() += 1);
    counts
}

fn shared(one: &AHashMap<u64, isize>, other: &AHashMap<u64, isize>) -> usize {
    let both = one.iter().filter_map(|(key, count)| Some(*count.min(other.get(key)?)));
    both.map(|count| count.max(0) as usize).sum()
}

/// From its leader to the side's element `index`, if `own` added that, and `rival` would leave it under
/// another: a `dd` without its `dt`, a `v-else` without its `v-if`, or the end of a section that is gone.
fn orphan(own: &ElementMatcher<'_>, rival: &ElementMatcher<'_>, index: usize) -> Option<Stretch> {
    let side = own.tokens[1];
    let (added, node) = (&side.elements[index], |at: usize| side.elements[at].node);
    let origin = |at: usize| Some(own.tokens[0].list[own.origin(side.elements[at].start)?].element);
    // An addition does not follow its neighbours when they move.
    let in_rival = |at: usize| rival.partner(origin(at).filter(|&it| !rival.has_moved[0][it])?);
    let is_new = origin(index)
        .is_none_or(|it| is_else(added.node) && !is_else(own.tokens[0].elements[it].node));
    let last = beside(side, index, false).filter(|&it| is_new && !own.is_free(it))?;
    let (leader, is_astray) = if added.node.tag() == Tag::Dd {
        let leader = term_of(side, last).filter(|&it| !own.is_free(it))?;
        let term = in_rival(leader);
        let is_parted = in_rival(last).is_some_and(|it| term_of(rival.tokens[1], it) != term);
        (leader, term.is_none() || is_parted)
    } else if is_else(added.node) {
        let is_kept =
            in_rival(last).is_some_and(|it| is_condition(rival.tokens[1].elements[it].node));
        let is_parted =
            in_rival(index).is_some_and(|it| beside(rival.tokens[1], it, false) != in_rival(last));
        (last, !is_kept || is_parted || is_displaced(rival, origin(last)?))
    } else {
        let before = std::iter::successors(Some(last), |&at| beside(side, at, false));
        let mut gone = before.take_while(|&at| in_rival(at).is_none());
        let is_heading = |&at: &usize| is_leader(node(at)) && !is_condition(node(at));
        let leader = gone.find(is_heading).filter(|&it| !own.is_free(it))?;
        let opens =
            side.list[added.tokens()].iter().take_while(|token| token.kind == SourceKind::Start);
        let leads = opens.map(|token| node(token.element)).any(is_leader);
        (leader, added.node.is_element() && !leads)
    };
    is_astray.then(|| (1, side.elements[leader].start..added.end + 1))
}

/// The `dt` that `element` is, or that it is a `dd` of.
fn term_of(tokens: &SourceTokens<'_>, element: usize) -> Option<usize> {
    let tag = |at: usize| tokens.elements[at].node.tag();
    let mut before = std::iter::successors(Some(element), |&at| beside(tokens, at, false));
    before.find(|&at| tag(at) != Tag::Dd).filter(|&at| tag(at) == Tag::Dt)
}

/// The element just after `element`, or just before it, with no word between them.
fn beside(tokens: &SourceTokens<'_>, element: usize, is_next: bool) -> Option<usize> {
    let own = &tokens.elements[element];
    let (at, kind) = if is_next {
        (own.end + 1, SourceKind::Start)
    } else {
        (own.start.checked_sub(1)?, SourceKind::End)
    };
    tokens.list.get(at).filter(|token| token.kind == kind).map(|token| token.element)
}
