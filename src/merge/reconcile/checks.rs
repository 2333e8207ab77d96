//! Checks of a result against the edit as a whole. They catch what the steps before them overlooked,
//! so that it becomes a conflict.

use super::flat::{AtomKind, Element, Flat};
use super::link::extent;
use super::plan::{PieceContent, Plan, is_trailing_paragraph};
use super::{ORIGINAL, SAVED, Versions};
use crate::diff::hash;
use crate::edit::start_tag::unique_attributes;
use crate::parse::standard::is_formatting;
use crate::syntax::TagSet;
use crate::tree::sequence::{NEW, OLD};

/// Elements that a parser adds where the source has none.
pub(super) const FRAMES: TagSet = TagSet::named(&["html", "head", "body"]);

/// Whether the tool loaded just the original's elements, as a DOM library does, and yet `result` has
/// others than it saved. If it kept their attributes too, so must the result. Formats do not count, since editors nest those as they please.
pub(super) fn has_other_elements(
    [original, loaded, saved]: [&Flat<'_>; 3],
    result: &Flat<'_>,
) -> bool {
    let list = |flat: &Flat<'_>, key: fn(&Element<'_>) -> u64| {
        let counts = |element: &&Element<'_>| {
            let is_format = is_formatting(element.node) && element.name() != "a";
            let is_added =
                element.atoms.len() == 1 && is_trailing_paragraph(flat, element.atoms.start);
            !is_format
                && !is_added
                && !FRAMES.contains(element.node.tag())
                && element.name() != "tbody"
        };
        Vec::from_iter(flat.elements[1..].iter().filter(counts).map(key))
    };
    let name = |element: &Element<'_>| hash(element.name().to_ascii_lowercase());
    [name, tag].into_iter().any(|key| {
        list(original, key) == list(loaded, key) && list(result, key) != list(saved, key)
    })
}

/// A hash of an element's attributes as any tool keeps them, less those that a split does not repeat.
fn tag(element: &Element<'_>) -> u64 {
    let repeated = element
        .node
        .attributes()
        .filter(|it| !unique_attributes(element.name()).contains(&it.name()));
    let keys = repeated.map(|it| {
        hash((
            it.name().to_ascii_lowercase(),
            Vec::from_iter(it.value().unwrap_or_default().split_ascii_whitespace()),
        ))
    });
    keys.fold(hash(element.name().to_ascii_lowercase()), u64::wrapping_add)
}

/// The offsets in the original at which `plan` drops a change, or makes one that nobody could see.
pub(super) fn oversights(versions: &Versions<'_, '_>, plan: &Plan<'_, '_>) -> Vec<usize> {
    let mut found = Vec::from_iter(dropped_changes(versions));
    found.extend(leftovers(versions));
    let (original, mut offset) = (versions.flats[ORIGINAL], 0);
    // A tool that has no `dl` takes each term for a paragraph, so a new one may be either part.
    let knows_terms = versions.flats[SAVED].elements.iter().any(|it| it.name() == "dl");
    for run in plan.pieces.chunk_by(|a, b| a.chain == b.chain) {
        let (chain, tags) = (&run[0].chain, &plan.tags);
        if let PieceContent::Kept(at, _) = run[0].content {
            offset = original.atoms[at].bytes().start;
        }
        let is_misplaced = |pair: &[usize]| {
            let [parent, child] = [pair[0], pair[1]].map(|id| tags.name(id));
            (parent == "option" || parent == "dl" && child == "p" && !knows_terms)
                && tags.base(pair[1]).is_none()
        };
        let is_garbled = |&id: &usize| tags.is_garbled(id);
        found.extend(
            (chain.windows(2).any(is_misplaced) || chain.iter().any(is_garbled)).then_some(offset),
        );
    }
    found
}

/// Where the edit changed an element that holds nothing of the original, so that no atom carries that.
fn dropped_changes(versions: &Versions<'_, '_>) -> impl Iterator<Item = usize> {
    let Versions { flats: [original, loaded, saved], loading, editing, kept } = versions;
    let is_dropped = move |&&[old, new]: &&[usize; 2]| {
        let is_apart =
            |&(_, new): &(usize, usize)| extent(kept, NEW, &saved.elements[new]).is_empty();
        let mut around = loaded.ancestors(old).zip(saved.ancestors(new)).take_while(is_apart);
        loading.atoms[NEW][old].is_none()
            && loaded.atoms[old].is_solid()
            && around.any(|(old, new)| loaded.elements[old].key != saved.elements[new].key)
    };
    editing.alignment.pairs.iter().filter(is_dropped).map(|&[old, _]| {
        let next = original.atoms.get(loading.across(NEW, old..old).start);
        next.map_or(original.source.len(), |atom| atom.bytes().start)
    })
}

/// Where a deleted block holds text that a page shows and the tool did not. It may have misread that.
fn leftovers(versions: &Versions<'_, '_>) -> impl Iterator<Item = usize> {
    let Versions { flats: [original, loaded, _], loading, editing, .. } = versions;
    let is_left = move |&at: &usize| {
        let is_unseen = original.atoms[at].kind == AtomKind::Char
            && loading.atoms[OLD][at].is_none()
            && !original.parent_of(at).is_unshown;
        let seen = || original.ancestors(at).find_map(|it| loading.elements[OLD][it]);
        is_unseen
            && seen().is_some_and(|old| {
                editing.elements[OLD][old].is_none() && !editing.shares(OLD, &loaded.elements[old])
            })
    };
    let left = (0..original.atoms.len()).filter(is_left);
    left.map(|at| original.atoms[at].bytes().start)
}
