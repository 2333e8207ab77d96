//! Blocks that the edit moved. Their source in the original goes along, with all that the editor never
//! saw of it.
//!
//! A move is known by its markup, which is the same in the saved version as in the loaded one. So a
//! block that was changed too is carried in two steps: first it moves as it was, and then it changes.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::Versions;
use super::flat::{Element, Flat, ROOT, Role};
use super::link::{Link, extent, is_paragraph};
use super::marks::is_same_family;
use super::plan::{PieceContent, Plan};
use crate::diff::hash;
use crate::syntax::{TagSet, with_replacements};
use crate::tree::sequence::{NEW, OLD};

/// Blocks that mean the same wherever they stand, unlike a cell or an item.
const PORTABLE: TagSet =
    TagSet::named(&["div", "section", "article", "aside", "figure", "center", "address"]);

/// With more pairs of gone and new blocks than this, the page was rewritten, and they are not compared.
const MOST_PAIRS: usize = 1 << 18;

/// Fewer words than this in common may be chance, as between `Price 10` and `Price 20`.
const FEWEST_WORDS: usize = 3;

/// How many letters in a row show that some new text is old text.
const PHRASE: usize = 8;

/// What goes to the place of a saved element.
#[derive(Clone)]
pub(super) struct Move {
    /// Atoms of the original.
    pub(super) atoms: Range<usize>,
    /// How many of the elements around them stay behind.
    pub(super) depth: usize,
    /// The element that holds just those atoms. With none, they are bare text that needs a new block.
    pub(super) root: Option<usize>,
}

impl Move {
    /// What the loaded element `old` is in the original, with the unseen wrappers that hold only that.
    pub(super) fn of(versions: &Versions<'_, '_>, old: usize) -> Option<Move> {
        let Versions { flats: [original, loaded, _], loading, .. } = versions;
        let whole = |root: usize| {
            let Element { atoms, depth, .. } = &original.elements[root];
            Move { atoms: atoms.clone(), depth: depth - 1, root: Some(root) }
        };
        let (mut found, mut outer) = match loading.elements[NEW][old] {
            Some(base) => (whole(base), original.elements[base].parent),
            None => {
                let atoms = line_of(versions, &loaded.elements[old])?;
                let block = original.parent_of(atoms.start).block;
                (Move { atoms, depth: original.elements[block].depth, root: None }, block)
            }
        };
        while outer != ROOT {
            let element = &original.elements[outer];
            let mut others =
                (element.atoms.start..found.atoms.start).chain(found.atoms.end..element.atoms.end);
            let shown = &loaded.elements[old];
            // An editor that shows an image as a block of its own drops the link around it.
            let is_alone = shown.role == Role::Block || loaded.elements[shown.parent].holds_blocks;
            let is_portable = element.role == Role::Mark || PORTABLE.contains(element.node.tag());
            let holds_only_it =
                is_alone && is_portable && !others.any(|at| original.atoms[at].is_solid());
            let is_seen = loading.elements[OLD][outer].is_some()
                || is_same_family(element, &loaded.elements[shown.parent])
                    && element.role == Role::Mark;
            if is_seen || !(holds_only_it || element.name() == "picture") {
                break;
            }
            (found, outer) = (whole(outer), element.parent);
        }
        Some(found)
    }
}

/// The original's atoms for a paragraph that the editor put around bare text, if they are one line.
fn line_of(versions: &Versions<'_, '_>, made_up: &Element<'_>) -> Option<Range<usize>> {
    let Versions { flats: [original, ..], loading, .. } = versions;
    let pairs = &loading.alignment.pairs[extent(&loading.alignment.pairs, NEW, made_up)];
    let (first, last) = (pairs.first()?[OLD], pairs.last()?[OLD]);
    let line = original.atoms[first].line;
    let is_unseen =
        |&at: &usize| original.atoms[at].line == line && loading.atoms[OLD][at].is_none();
    let is_own =
        |&at: &usize| original.atoms[at].is_solid() || original.parent_of(at).role != Role::Block;
    let start = (0..first).rev().take_while(is_unseen).filter(is_own).last().unwrap_or(first);
    let end = (last + 1..original.atoms.len()).take_while(is_unseen).filter(is_own).last();
    (!made_up.holds_blocks && original.atoms[last].line == line)
        .then(|| start..end.unwrap_or(last) + 1)
}

/// A block nearly all of whose text the alignment left without a partner, and the hashes of its words.
struct Loose<'r, 'a> {
    index: usize,
    element: &'r Element<'a>,
    words: AHashSet<u64>,
}

fn loose_blocks<'r, 'a>(flat: &'r Flat<'a>, partners: &[Option<usize>]) -> Vec<Loose<'r, 'a>> {
    // A running sum in which an atom with a partner outweighs three without.
    let mut leads = vec![0isize];
    for (at, (atom, partner)) in flat.atoms.iter().zip(partners).enumerate() {
        leads.push(
            leads[at] + isize::from(atom.is_solid()) * if partner.is_none() { 1 } else { -3 },
        );
    }
    let blocks = flat.elements.iter().enumerate().skip(1).filter(|(_, element)| {
        element.role == Role::Block && leads[element.atoms.end] > leads[element.atoms.start]
    });
    let loose = |(index, element): (usize, &'r Element<'a>)| {
        let words = flat.atoms[element.atoms.clone()]
            .chunk_by(|a, b| a.is_letter && b.is_letter && a.line == b.line)
            .filter(|word| word[0].is_solid())
            .map(|word| word.iter().fold(0, |key, atom| hash((key, atom.key))));
        Loose { index, element, words: words.collect() }
    };
    blocks.map(loose).collect()
}

/// The share of their words that two blocks have in common, in thousandths; zero unless that shows
/// the new one to be the old one.
fn likeness(old: &Loose<'_, '_>, new: &Loose<'_, '_>) -> usize {
    let is_alike = old.element.name() == new.element.name()
        || (is_paragraph(old.element) && is_paragraph(new.element));
    let shared = if is_alike { old.words.intersection(&new.words).count() } else { 0 };
    let share = 2000 * shared / (old.words.len() + new.words.len()).max(1);
    if share >= 600 && shared >= FEWEST_WORDS.min(old.words.len()) { share } else { 0 }
}

/// The saved source, with each block that both moved and changed spelled as it was loaded. `None` if
/// there is no such block.
pub(super) fn only_moved(
    flats @ [loaded, saved]: [&Flat<'_>; 2],
    editing: &Link,
) -> Option<String> {
    let [gone, come] = [OLD, NEW].map(|side| loose_blocks(flats[side], &editing.atoms[side]));
    if gone.len().saturating_mul(come.len()) > MOST_PAIRS {
        return None;
    }
    let (mut replacements, mut taken, mut done) = (Vec::new(), Vec::<&Range<usize>>::new(), 0);
    for new in &come {
        let markup = saved.markup(new.index);
        let is_free = |old: &&Loose<'_, '_>| {
            let own = &old.element.atoms;
            taken.iter().all(|other| other.end <= own.start || own.end <= other.start)
        };
        let free = gone.iter().filter(is_free).filter(|_| new.element.atoms.start >= done);
        let scored =
            free.map(|old| ((loaded.markup(old.index) == markup, likeness(old, new)), old));
        let scored = Vec::from_iter(scored.filter(|&((is_same, share), _)| is_same || share > 0));
        let Some(&(best, old)) = scored.iter().rev().max_by_key(|(score, _)| *score) else {
            continue;
        };
        if !best.0 {
            let is_apart = |a: &Element<'_>, b: &Element<'_>| {
                a.atoms.end <= b.atoms.start || b.atoms.end <= a.atoms.start
            };
            let has_rival = scored
                .iter()
                .any(|&(score, it)| score == best && is_apart(it.element, old.element))
                || come
                    .iter()
                    .any(|it| is_apart(it.element, new.element) && likeness(old, it) >= best.1);
            let partner = editing.elements[NEW][new.index].map(|it| &loaded.elements[it]);
            if has_rival || partner.is_some_and(|it| !is_apart(it, old.element)) {
                continue;
            }
            let Element { opening, closing, .. } = new.element;
            replacements.push((opening.start..closing.end, loaded.markup(old.index)));
        }
        taken.push(&old.element.atoms);
        done = new.element.atoms.end;
    }
    (!replacements.is_empty()).then(|| with_replacements(saved.source, replacements))
}

/// The offsets of the original's elements that `plan` leaves out, with an attribute that the editor
/// never saw, though their text comes back elsewhere. So it is with a sentence that was cut and pasted.
/// With each comes the place where it does.
pub(super) fn losses(versions: &Versions<'_, '_>, plan: &Plan<'_, '_>) -> Vec<usize> {
    let Versions { flats: [original, loaded, saved], loading, .. } = versions;
    let (mut added, mut places, mut offset) = (Vec::new(), Vec::new(), 0);
    for piece in &plan.pieces {
        match piece.content {
            PieceContent::Kept(at, _) => offset = original.atoms[at].bytes().end,
            PieceContent::Added(at) if saved.atoms[at].is_solid() => {
                added.push(saved.atoms[at].key);
                places.push(offset);
            }
            _ => {}
        }
    }
    let phrases = AHashMap::from_iter(added.windows(PHRASE).zip(places));
    if phrases.is_empty() {
        return Vec::new();
    }
    let mut is_written = vec![false; original.elements.len()];
    for chain in plan.pieces.chunk_by(|a, b| a.chain == b.chain).map(|run| &run[0].chain) {
        chain.iter().filter_map(|&id| plan.tags.base(id)).for_each(|base| is_written[base] = true);
    }
    let return_of = |element: &Element<'_>| {
        extent(&versions.kept, OLD, element).is_empty().then_some(())?;
        let seen = &loading.alignment.pairs[extent(&loading.alignment.pairs, OLD, element)];
        let atoms = seen.iter().map(|pair| original.atoms[pair[OLD]]);
        let text = Vec::from_iter(atoms.filter(|atom| atom.is_solid()).map(|atom| atom.key));
        let back = Vec::from_iter(text.windows(PHRASE).filter_map(|phrase| phrases.get(phrase)));
        (2 * back.len() > text.windows(PHRASE).len()).then(|| *back[0])
    };
    let mut block_returns = AHashMap::new();
    let loss = |(index, element): (usize, &Element<'_>)| {
        let is_gone = !is_written[index] && extent(&versions.kept, OLD, element).is_empty();
        let seen = &loading.alignment.pairs[extent(&loading.alignment.pairs, OLD, element)];
        let first = seen.first().filter(|_| is_gone)?;
        let has_unseen = element.node.attributes().any(|own| {
            let mut shown = loaded.ancestors(first[NEW]).map(|at| loaded.elements[at].node);
            !shown.any(|node| node.attribute(own.name()) == own.value())
        });
        // A short link is known by the block that it went with.
        let place = has_unseen.then(|| {
            return_of(element).or_else(|| {
                *block_returns
                    .entry(element.block)
                    .or_insert_with(|| return_of(&original.elements[element.block]))
            })
        });
        Some([element.opening.start, place??])
    };
    original.elements.iter().enumerate().skip(1).filter_map(loss).flatten().collect()
}
