//! Puts what the editor never saw back among the pieces of the result.
//!
//! Such an atom keeps each of its elements that a neighbour is still in, and those that are its
//! alone. So a comment in a paragraph that was deleted stays, and the paragraph does not.

use ahash::{AHashMap, AHashSet};

use super::flat::{AtomKind, Element, Role};
use super::link::extent;
use super::marks::{can_be_cut, is_same_family};
use super::moves::Move;
use super::plan::{Chain, Piece, PieceContent};
use super::tags::Tags;
use super::{ORIGINAL, Versions};
use crate::tree::sequence::{NEW, OLD};

/// All the pieces, given those for the saved atoms, each with the atom of the original that it
/// comes before, and the `moves`.
pub(super) fn interleave(
    versions: &Versions<'_, '_>,
    tags: &Tags<'_, '_>,
    placed: impl Iterator<Item = (Piece, usize)>,
    moves: &[Move],
) -> Vec<Piece> {
    let Versions { flats: [original, loaded, saved], loading, editing, .. } = versions;
    let is_gone = gone(versions, moves);
    let left = AHashMap::from_iter(moves.iter().map(|moved| (moved.atoms.start, moved.depth)));
    let (mut pieces, mut next) = (Vec::<Piece>::with_capacity(original.atoms.len()), 0);
    let mut last_saved = None;
    for item in placed.map(Some).chain([None]) {
        let until = item.as_ref().map_or(original.atoms.len(), |(_, before)| *before).max(next);
        let now = item.as_ref().and_then(|(piece, _)| match piece.content {
            PieceContent::Kept(_, at) => at,
            PieceContent::Added(at) => Some(at),
            _ => None,
        });
        if next < until {
            let before: Chain = pieces.last().map(|last| last.chain.clone()).unwrap_or_default();
            let after: Chain = item.as_ref().map(|(it, _)| it.chain.clone()).unwrap_or_default();
            // Two lines were joined, so the layout between them would now be a space.
            let old = loading.across(OLD, next..until);
            let is_join = last_saved.zip(now).is_some_and(|(a, b): (usize, usize)| {
                let was = |at: usize, or: usize| {
                    loaded.atoms.get(editing.atoms[NEW][at].unwrap_or(or)).map(|it| it.line)
                };
                saved.atoms[a].line == saved.atoms[b].line
                    && was(a, old.start.saturating_sub(1)) != was(b, old.end)
            });
            let mut known: Option<(usize, Chain)> = None;
            for (at, &is_gone) in (next..until).zip(&is_gone[next..]) {
                // What moved leaves the wrappers behind that could not go along, such as a cell.
                let (atom, depth) = (original.atoms[at], left.get(&at).copied());
                if depth.is_none() && (is_gone || (is_join && atom.is_blank())) {
                    continue;
                }
                let is_removed = depth.is_some() || loading.atoms[OLD][at].is_some();
                let chain = known.take().filter(|it| it.0 == atom.parent() && depth.is_none());
                let chain = chain.map(|it| it.1).unwrap_or_else(|| {
                    let own = original.chain(at);
                    let is_part = !is_removed && atom.kind == AtomKind::Empty;
                    chain_of(
                        versions,
                        tags,
                        &own[..depth.unwrap_or(own.len())],
                        is_part,
                        [&before, &after],
                    )
                });
                known = depth.is_none().then(|| (atom.parent(), chain.clone()));
                let content = if is_removed {
                    PieceContent::Removed(at)
                } else {
                    PieceContent::Kept(at, None)
                };
                if !is_removed || !(before.starts_with(&chain) || after.starts_with(&chain)) {
                    pieces.push(Piece { content, chain });
                }
            }
        }
        let Some((piece, _)) = item else { break };
        next =
            until + usize::from(matches!(piece.content, PieceContent::Kept(at, _) if at == until));
        last_saved = now;
        pieces.push(piece);
    }
    pieces
}

/// Which atoms of the original leave nothing behind: those that moved, the white space in and
/// before a block that went, and white space that was hidden only by a space that went.
fn gone(versions: &Versions<'_, '_>, moves: &[Move]) -> Vec<bool> {
    let Versions { flats, loading, editing, .. } = versions;
    let original = flats[ORIGINAL];
    let mut is_gone = vec![false; original.atoms.len()];
    moves.iter().for_each(|moved| is_gone[moved.atoms.clone()].fill(true));
    let roots = AHashSet::from_iter(moves.iter().filter_map(|moved| moved.root));
    let mut done = 0;
    for (at, element) in original.elements.iter().enumerate() {
        let went = loading.elements[OLD][at]
            .is_some_and(|old| editing.elements[OLD][old].is_none())
            && extent(&versions.kept, OLD, element).is_empty();
        if !(went || roots.contains(&at))
            || element.role != Role::Block
            || element.atoms.start < done
        {
            continue;
        }
        done = element.atoms.end;
        let is_left = |at: usize| {
            original.atoms[at].is_solid() && loading.atoms[OLD][at].is_none() && !is_gone[at]
        };
        let is_emptied = !element.atoms.clone().any(is_left);
        element.atoms.clone().for_each(|at| {
            is_gone[at] |= original.atoms[at].kind == AtomKind::Layout
                || (is_emptied && original.atoms[at].is_blank())
        });
        let is_layout = |at: &usize| {
            original
                .atoms
                .get(*at)
                .is_some_and(|it| it.kind == AtomKind::Layout && it.parent() == element.parent)
                && !is_gone[*at]
        };
        let before = element.atoms.start.checked_sub(1).filter(is_layout);
        let is_first =
            original.elements[element.parent].atoms.clone().next().is_some_and(|first| {
                first == element.atoms.start || is_gone[element.atoms.start - 1]
            });
        let layout = before.or(Some(element.atoms.end).filter(|at| is_first && is_layout(at)));
        layout.into_iter().filter(|_| is_emptied).for_each(|at| is_gone[at] = true);
    }
    for (at, pair) in original.atoms.windows(2).enumerate() {
        let went = pair[0].kind == AtomKind::Space
            && loading.atoms[OLD][at].is_some_and(|old| editing.atoms[OLD][old].is_none());
        is_gone[at + 1] |= went && pair[1].kind == AtomKind::Layout && pair[0].line == pair[1].line;
    }
    is_gone
}

/// The chain for an atom that had the chain `own` in the original, between pieces with the chains `neighbours`.
/// An empty element `is_part` of what holds it, as a `source` is of its `picture`.
fn chain_of(
    versions: &Versions<'_, '_>,
    tags: &Tags<'_, '_>,
    own: &[usize],
    is_part: bool,
    neighbours: [&[usize]; 2],
) -> Chain {
    let Versions { flats: [original, loaded, _], loading, .. } = versions;
    let common = neighbours[0].iter().zip(neighbours[1]).take_while(|(a, b)| a == b).count();
    let held = own.iter().enumerate().rev().find_map(|(depth, &base)| {
        neighbours.iter().find_map(|chain| {
            let len = chain.iter().position(|&id| tags.base(id) == Some(base))? + 1;
            Some((depth + 1, &chain[..len.max(common)]))
        })
    });
    let (depth, outer) = held.unwrap_or((0, &neighbours[0][..common]));

    let is_wrapper = |index: usize, element: &Element<'_>| match element.role {
        Role::Block => loading.elements[OLD][index].is_none() && element.name() != "p",
        _ => {
            (element.holds_blocks || (is_part && !can_be_cut(element.name()))) && {
                let pairs = &loading.alignment.pairs;
                let mut seen = pairs[extent(pairs, OLD, element)].iter().take(1);
                !seen.any(|pair| {
                    loaded
                        .ancestors(pair[NEW])
                        .any(|it| is_same_family(&loaded.elements[it], element))
                })
            }
        }
    };
    let mut is_in_deleted = false;
    let inner = own[depth..].iter().filter(|&&index| {
        let element = &original.elements[index];
        let stays = !loading.shares(OLD, element) || (!is_in_deleted && is_wrapper(index, element));
        is_in_deleted |= !stays && element.role == Role::Block;
        stays
    });
    outer.iter().chain(inner).copied().collect()
}
