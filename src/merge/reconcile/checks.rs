//! Checks of a result against the edit as a whole. They catch what the steps before them overlooked,
//! so that it becomes a conflict.

use ahash::AHashMap;

use super::flat::{AtomKind, Element, Flat};
use super::link::extent;
use super::plan::{PieceContent, Plan, is_trailing_paragraph};
use super::{ORIGINAL, SAVED, Versions};
use crate::diff::hash;
use crate::edit::start_tag::unique_attributes;
use crate::parse::standard::is_formatting;
use crate::syntax::vocabulary::{STANDARD_RAW, STANDARD_VOID};
use crate::syntax::{Tag, TagSet};
use crate::tree::sequence::{NEW, OLD};
use crate::tree::{Node, Walk};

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

/// The same question about the parents of empty elements and scripts, which have no text to show where
/// they are. An `img` after a `p` with no end tag is read as part of it.
pub(super) fn has_other_parents(
    [original, loaded, saved]: [&Flat<'_>; 3],
    result: &Flat<'_>,
) -> bool {
    let list = |flat: &Flat<'_>| {
        let parents = Walk::uncapped(flat.page.document()).filter(|it| !is_formatting(it));
        let pairs = parents.flat_map(|parent| {
            let is_unseen = |node: &&Node| {
                STANDARD_VOID.contains(node.tag()) || STANDARD_RAW.contains(node.tag())
            };
            parent.children().iter().filter(is_unseen).map(|child| (parent.tag(), child.tag()))
        });
        Vec::from_iter(pairs)
    };
    let names = |flat: &Flat<'_>| {
        Vec::from_iter(
            Walk::uncapped(flat.page.document()).filter(|it| it.is_element()).map(Node::tag),
        )
    };
    names(original) == names(loaded)
        && list(original) == list(loaded)
        && names(result).len() == names(saved).len()
        && list(result) != list(saved)
}

/// Whether a link or an image that is known by its address has, in `result`, lost an attribute that the
/// tool never saw, or got one that was another's. So it would be if two were swapped.
pub(super) fn mixes_attributes(
    [original, loaded, saved]: [&Flat<'_>; 3],
    result: &Flat<'_>,
) -> bool {
    let [original, loaded, saved, result] = [original, loaded, saved, result].map(by_address);
    result.iter().any(|(address, now)| {
        let others = [&original, &loaded, &saved].map(|all| all.get(address).copied().flatten());
        let (Some(now), [Some(was), Some(loaded), Some(saved)]) = (now, others) else {
            return false;
        };
        let is_unseen = |name: &&str| !loaded.has_attribute(name) && !saved.has_attribute(name);
        let names = was.attributes().chain(now.attributes()).map(|it| it.name());
        names.filter(is_unseen).any(|name| {
            (was.has_attribute(name), was.attribute(name))
                != (now.has_attribute(name), now.attribute(name))
        })
    })
}

/// The element with each name and `href` or `src`; `None` where there are several.
fn by_address<'a>(flat: &Flat<'a>) -> AHashMap<(Tag, &'a str), Option<&'a Node>> {
    let mut all = AHashMap::new();
    for Element { node, .. } in &flat.elements {
        if let Some(address) = node.attribute("href").or(node.attribute("src")) {
            all.entry((node.tag(), address)).and_modify(|only| *only = None).or_insert(Some(*node));
        }
    }
    all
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
