//! Lays out the result as a row of pieces: the saved version's atoms in their order, and between
//! them those of the original that the editor never saw.

use std::rc::Rc;

use ahash::{AHashMap, AHashSet};

use super::chains::Chains;
use super::flat::{AtomKind, Flat, ROOT, Role};
use super::link::extent;
use super::tags::Tags;
use super::{LOADED, ORIGINAL, SAVED, Versions, checks, code, moves, survivors, unseen};
use crate::tree::sequence::{NEW, OLD};

pub(super) type Chain = Rc<[usize]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PieceContent {
    /// An atom of the original that is in its old place. If the editor saw it, also the saved one.
    Kept(usize, Option<usize>),
    /// An atom of the original that moved.
    Moved(usize),
    /// An atom of the saved version.
    Added(usize),
    /// Nothing, where an atom of the original was. It keeps the unseen wrappers around that.
    Removed(usize),
}

pub(super) struct Piece {
    pub(super) content: PieceContent,
    pub(super) chain: Chain,
}

pub(super) struct Plan<'r, 'a> {
    pub(super) pieces: Vec<Piece>,
    pub(super) tags: Tags<'r, 'a>,
    /// Offsets in the original at which the edit has no one place.
    pub(super) doubts: Vec<usize>,
}

/// A piece for a saved atom, and the atom of the original that it comes before.
struct Placed {
    piece: Piece,
    before: usize,
}

pub(super) fn plan<'r, 'a>(versions: &'r Versions<'r, 'a>) -> Plan<'r, 'a> {
    let mut plan = attempt(versions, &AHashSet::new());
    let needed = check_lines(versions, &mut plan);
    if !needed.is_empty() {
        plan = attempt(versions, &needed);
        check_lines(versions, &mut plan);
    }
    let doubts = [moves::losses, checks::oversights].map(|check| check(versions, &plan));
    plan.doubts.extend(doubts.concat());
    plan
}

fn attempt<'r, 'a>(versions: &'r Versions<'r, 'a>, needed: &AHashSet<usize>) -> Plan<'r, 'a> {
    let mut chains = Chains::new(versions, needed);
    let placed = in_old_lines(versions, &mut chains);
    let placed = with_new_lines(versions, &mut chains, placed);
    let Chains { tags, moves, mut doubts, .. } = chains;
    doubts.extend(unplaceable(versions));
    doubts.extend(code::additions(versions));
    doubts.extend(survivors::doubts(versions));
    let placed = placed.into_iter().map(|it| (it.piece, it.before));
    let pieces = unseen::interleave(versions, &tags, placed, &Vec::from_iter(moves.into_values()));
    Plan { pieces, tags, doubts }
}

/// For each saved atom in a line that the original has too, its place.
fn in_old_lines(versions: &Versions<'_, '_>, chains: &mut Chains<'_, '_>) -> Vec<Option<Placed>> {
    let Versions { flats, loading, editing, kept } = versions;
    let saved = flats[SAVED];
    let mut placed = Vec::from_iter(saved.atoms.iter().map(|_| None));
    let mut last: Option<(([usize; 3], bool), Chain)> = None;
    let mut chain_of = |atoms: [usize; 3], is_new: bool| {
        let key = ([ORIGINAL, LOADED, SAVED].map(|it| flats[it].atoms[atoms[it]].parent()), is_new);
        let known = last.take().filter(|(own, _)| *own == key);
        last.insert(known.unwrap_or_else(|| (key, chains.carried(atoms, is_new).into()))).1.clone()
    };
    // The first round finds out what became of each mark, which an earlier atom may need to know.
    for &[original, at] in kept.iter().chain(kept) {
        let Some(loaded) = editing.atoms[NEW][at] else { continue };
        let chain = chain_of([original, loaded, at], false);
        let is_respaced = saved.atoms[at].is_blank()
            && saved.parent_of(at).is_preformatted
            && !flats[LOADED].parent_of(loaded).is_preformatted;
        let content = if is_respaced {
            PieceContent::Added(at)
        } else {
            PieceContent::Kept(original, Some(at))
        };
        placed[at] = Some(Placed { piece: Piece { content, chain }, before: original });
    }

    let retyped = editing.alignment.retyped.iter();
    let retyped = AHashMap::from_iter(retyped.map(|&[old, new]| (saved.atoms[new].line, old)));
    let mut model = None;
    for (at, atom) in saved.atoms.iter().enumerate() {
        if editing.atoms[NEW][at].is_some() {
            model = None;
        } else if atom.is_content() {
            let known = model.filter(|&(key, _)| key == (atom.line, atom.parent()));
            let found = known.map_or_else(|| model_for(versions, at, &retyped), |(_, found)| found);
            model = Some(((atom.line, atom.parent()), found));
            if let Some((loaded, goes_after)) = found
                && let Some(original) = loading.atoms[NEW][loaded]
            {
                let piece = Piece {
                    content: PieceContent::Added(at),
                    chain: chain_of([original, loaded, at], true),
                };
                placed[at] = Some(Placed { piece, before: original + usize::from(goes_after) });
            }
        }
    }
    placed
}

/// The loaded atom that the new saved atom `at` was typed over or beside, and whether it goes after.
fn model_for(
    versions: &Versions<'_, '_>,
    at: usize,
    retyped: &AHashMap<u32, usize>,
) -> Option<(usize, bool)> {
    let Versions { flats: [_, loaded, saved], loading, editing, kept } = versions;
    let (line, next) = (saved.atoms[at].line, kept.partition_point(|pair| pair[NEW] < at));
    let [before, after] = [next.checked_sub(1), Some(next)].map(|index| {
        let neighbour = kept.get(index?).filter(|pair| saved.atoms[pair[NEW]].line == line)?;
        editing.atoms[NEW][neighbour[NEW]]
    });
    let lines = [before, after, retyped.get(&line).copied()].map(|it| Some(loaded.atoms[it?].line));
    if lines == [None; 3] {
        return None;
    }
    let is_replaced = |&old: &usize| {
        lines.contains(&Some(loaded.atoms[old].line)) && loading.atoms[NEW][old].is_some()
    };
    let replaced = editing.across(NEW, at..at).filter(is_replaced).take(MOST_MODELS);
    let models = replaced.map(|old| (old, false));
    let models = models.chain(before.map(|old| (old, true))).chain(after.map(|old| (old, false)));
    let looks_alike =
        |&(old, _): &(usize, bool)| loaded.parent_of(old).look == saved.parent_of(at).look;
    models.clone().find(looks_alike).or(models.clone().next())
}

/// How many of the replaced atoms are searched for one with the marks of a new atom.
const MOST_MODELS: usize = 256;

/// Gives the atoms of new lines their places too.
fn with_new_lines(
    versions: &Versions<'_, '_>,
    chains: &mut Chains<'_, '_>,
    old: Vec<Option<Placed>>,
) -> Vec<Placed> {
    let Versions { flats: [original, _, saved], loading, editing, .. } = versions;
    let moves = AHashMap::from_iter(
        chains
            .moves
            .iter()
            .map(|(&at, moved)| (saved.elements[at].atoms.start, (at, moved.clone()))),
    );
    let mut has_moved = vec![false; original.atoms.len()];
    chains.moves.values().for_each(|moved| has_moved[moved.atoms.clone()].fill(true));
    let mut anchors = Vec::from_iter(
        old.iter()
            .enumerate()
            .filter_map(|(at, it)| it.as_ref().map(|it| (at, it.piece.chain.clone(), it.before))),
    );
    // If all the text was replaced, the new text goes where the old one began.
    if let ([], Some(&[first, _])) = (&anchors[..], loading.alignment.pairs.first()) {
        anchors.push((usize::MAX, original.chain(first).into(), first));
    } else if anchors.is_empty() && original.atoms.iter().any(|atom| atom.is_solid()) {
        chains.doubts.push(0);
    }

    let (mut all, mut moved_until) = (Vec::<Placed>::with_capacity(old.len()), 0);
    for (at, (placed, atom)) in old.into_iter().zip(&saved.atoms).enumerate() {
        let moved = moves.get(&at).filter(|_| at >= moved_until);
        if at < moved_until {
            continue;
        } else if placed.is_some() && moved.is_none() {
            all.extend(placed);
            continue;
        }
        let block = saved.parent_of(at).block;
        let is_in_new = block != ROOT
            && editing.elements[NEW][block].is_none()
            && !editing.shares(NEW, &saved.elements[block]);
        let is_written = editing.atoms[NEW][at].is_none()
            && (atom.is_content() || (is_in_new && atom.is_blank()));
        if is_trailing_paragraph(saved, at) || (!is_written && moved.is_none()) {
            continue;
        }
        let next = anchors.get(anchors.partition_point(|it| it.0 < at));
        let mut elements = saved.chain(at);
        elements.retain(|&element| moved.is_none_or(|(root, _)| element <= *root));
        let neighbours = [all.last().map(|it| &*it.piece.chain), next.map(|it| &*it.1)];
        let home = moved.map(|(_, it)| original.chain(it.atoms.start)[..it.depth].to_vec());
        let (chain, side, shared) =
            chains.beside(&elements, neighbours, home.as_deref().unwrap_or_default());

        // It goes outside the neighbour's own elements, and so past all else that they hold.
        let own = neighbours[side].unwrap_or_default()[shared..].iter();
        let mut own =
            own.filter_map(|&id| Some(original.elements[chains.tags.base(id)?].atoms.clone()));
        let own = own.find(|atoms| !has_moved[atoms.start] || !has_moved[atoms.end - 1]);
        let earliest = all.last().map_or(0, |last| {
            last.before + usize::from(matches!(last.piece.content, PieceContent::Kept(..)))
        });
        let latest = next.map_or(original.atoms.len(), |it| it.2);
        let before = if side == 0 {
            own.map_or(earliest, |it| it.end)
        } else {
            own.map_or(latest, |it| it.start)
        };
        let before = before.min(latest).max(earliest);
        if let Some((root, moved)) = moved {
            moved_until = saved.elements[*root].atoms.end;
            for atom in moved.atoms.clone() {
                let inner =
                    original.chain(atom).split_off(moved.depth + usize::from(moved.root.is_some()));
                let chain = [&chain[..], &inner].concat().into();
                all.push(Placed {
                    piece: Piece { content: PieceContent::Moved(atom), chain },
                    before,
                });
            }
        } else {
            all.push(Placed {
                piece: Piece { content: PieceContent::Added(at), chain: chain.into() },
                before,
            });
        }
    }
    all
}

/// Whether `atom` is an empty last paragraph after another kind of block. Tiptap and others add one
/// at the first edit, so that the caret can get past a list.
pub(super) fn is_trailing_paragraph(saved: &Flat<'_>, atom: usize) -> bool {
    let is_last = atom > 0
        && atom + 1 == saved.atoms.len()
        && saved.markup(saved.atoms[atom].parent()) == "<p></p>";
    is_last
        && saved
            .ancestors(atom - 1)
            .last()
            .is_some_and(|before| saved.elements[before].name() != "p")
}

/// The offsets in the original where the edit touches what the editor made up.
fn unplaceable(versions: &Versions<'_, '_>) -> Vec<usize> {
    let Versions { flats: [original, loaded, saved], loading, editing, .. } = versions;
    let offset =
        |at: usize| original.atoms.get(at).map_or(original.source.len(), |it| it.bytes().start);
    let place_of = |old: usize| {
        offset(loading.atoms[NEW][old].unwrap_or_else(|| loading.across(NEW, old..old).start))
    };
    let mut doubts = Vec::new();
    let mut checked = None;
    for (at, atom) in loaded.atoms.iter().enumerate().filter(|(_, atom)| atom.is_solid()) {
        let is_doubtful = match (loading.atoms[NEW][at], editing.atoms[OLD][at]) {
            (Some(_), _) => false,
            (None, Some(new)) => {
                atom.kind == AtomKind::Empty && loaded.parent_of(at).key != saved.parent_of(new).key
            }
            // What was deleted may be the editor's rendering of something in the original.
            (None, None) => {
                let mut gap = loading.across(NEW, at..at);
                let is_typed_in =
                    atom.kind == AtomKind::Empty && editing.elements[OLD][atom.parent()].is_some();
                checked.replace(gap.clone()) != Some(gap.clone())
                    && !is_typed_in
                    && (gap.any(|it| {
                        original.atoms[it].is_solid() && original.atoms[it].kind != AtomKind::Note
                    }) || (atom.kind == AtomKind::Char
                        && !editing.across(OLD, at..at).is_empty()))
            }
        };
        doubts.extend(is_doubtful.then(|| place_of(at)));
    }
    let is_made_up = |old: Option<usize>| {
        old.and_then(|at| Some((at, loaded.atoms.get(at)?))).is_some_and(|(at, atom)| {
            atom.kind == AtomKind::Char && loading.atoms[NEW][at].is_none()
        })
    };
    for (at, atom) in saved.atoms.iter().enumerate() {
        if atom.is_solid() && editing.atoms[NEW][at].is_none() {
            let gap = editing.across(NEW, at..at);
            let (before, after) = (gap.start.checked_sub(1), Some(gap.end));
            let touches = |old: Option<usize>| {
                is_made_up(old)
                    && old
                        .and_then(|it| editing.atoms[OLD][it])
                        .is_some_and(|it| saved.atoms[it].line == atom.line)
            };
            if touches(before) && (touches(after) || !versions.has_old_line(at)) {
                doubts.push(before.map_or(0, |old| match loading.atoms[NEW][old] {
                    Some(at) => original.atoms[at].bytes().end,
                    None => place_of(old),
                }));
            }
        }
    }
    doubts
}

/// Checks that text is in one line of the result just where it is in one line of the saved version.
/// Returns the saved blocks that were left out, but are needed to keep two lines apart.
fn check_lines(versions: &Versions<'_, '_>, plan: &mut Plan<'_, '_>) -> AHashSet<usize> {
    let Versions { flats: [original, loaded, saved], editing, .. } = versions;
    let block_of =
        |piece: &Piece| piece.chain.iter().copied().rfind(|&id| plan.tags.role(id) == Role::Block);
    let (mut needed, mut doubts) = (AHashSet::new(), Vec::new());
    let (mut last, mut block, mut is_parted, mut offset) = (None::<usize>, None, false, 0);
    let mut last_old = None;
    for piece in &plan.pieces {
        is_parted |= std::mem::replace(&mut block, block_of(piece)) != block;
        let at = match piece.content {
            PieceContent::Kept(old, Some(at)) => {
                offset = original.atoms[old].bytes().start;
                at
            }
            PieceContent::Added(at) => at,
            _ => continue,
        };
        let is_break = saved.parent_of(at).name() == "br";
        if !matches!(saved.atoms[at].kind, AtomKind::Char | AtomKind::Code) && !is_break {
            continue;
        }
        let old = editing.atoms[NEW][at].map(|it| loaded.atoms[it].line);
        if let Some(last) = last {
            let is_one_line = saved.atoms[last].line == saved.atoms[at].line;
            if is_one_line && is_parted && old.is_some() && last_old.is_some() && old != last_old {
                doubts.push(offset);
            } else if !is_one_line && !is_parted {
                // The editor may itself have made two lines of one. Two tags of a template need none.
                let are_tags = [last, at].iter().all(|&it| {
                    saved.atoms[it].kind == AtomKind::Code
                        && original
                            .page
                            .syntax()
                            .is_some_and(|syntax| syntax.is_block_tag(saved.text(it)))
                });
                if !are_tags && !is_parted_by_editor(versions, [last, at]) {
                    needed.extend([last, at].map(|it| saved.parent_of(it).block));
                    doubts.push(offset);
                }
            }
        }
        let is_new_line = last.is_none_or(|last| saved.atoms[last].line != saved.atoms[at].line);
        last_old = old.or(last_old.filter(|_| !is_new_line));
        (last, is_parted) = (Some(at), false);
    }
    plan.doubts.extend(doubts);
    needed
}

/// Whether the blocks of two saved atoms were two blocks when loaded, and one line in the original.
fn is_parted_by_editor(versions: &Versions<'_, '_>, atoms: [usize; 2]) -> bool {
    let Versions { flats: [original, _, saved], editing, kept, .. } = versions;
    let blocks = atoms.map(|at| saved.parent_of(at).block);
    let [first, second] = blocks.map(|block| &kept[extent(kept, NEW, &saved.elements[block])]);
    let line = |pair: &[usize; 2]| original.atoms[pair[OLD]].line;
    blocks.iter().all(|&block| editing.elements[NEW][block].is_some())
        && first.last().zip(second.first()).is_some_and(|(a, b)| line(a) == line(b))
}
