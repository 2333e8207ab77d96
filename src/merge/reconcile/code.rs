//! Keeps an edit from changing what a template does, since an editor takes its code for text.

use ahash::{AHashMap, AHashSet};

use super::Versions;
use super::flat::{AtomKind, Element, Flat};
use super::plan::{PieceContent, Plan};
use crate::html::Html;
use crate::parse::reparse::unmatched;
use crate::syntax::languages::Logic;
use crate::syntax::{Syntax, range_within};
use crate::tree::sequence::{NEW, OLD};

/// Whether the result would lose one tag of a block such as `if`, or have a tag of an element
/// between two of them and its other tag outside, or take text into or out of a `v-if`.
pub(super) fn parts_logic(versions: &Versions<'_, '_>, plan: &Plan<'_, '_>) -> bool {
    let Versions { flats: [original, ..], loading, editing, .. } = versions;
    let Some(syntax) = original.page.syntax() else { return false };
    let code = (0..original.atoms.len()).filter(|&at| original.atoms[at].kind == AtomKind::Code);
    let is_deleted =
        |&at: &usize| loading.atoms[OLD][at].is_some_and(|it| editing.atoms[OLD][it].is_none());
    let deleted = code.clone().filter(is_deleted).map(|at| original.text(at));
    let before = code.map(|at| (Some(original.atoms[at].parent()), at));
    let after = plan.pieces.iter().filter_map(|piece| match piece.content {
        PieceContent::Kept(at, _) | PieceContent::Moved(at)
            if original.atoms[at].kind == AtomKind::Code =>
        {
            Some((piece.chain.last().copied(), at))
        }
        _ => None,
    });
    let guards = |chain: &mut dyn Iterator<Item = usize>| {
        Vec::from_iter(chain.filter(|&at| has_logic(original, &original.elements[at])))
    };
    let changes_guards = plan.pieces.chunk_by(|a, b| a.chain == b.chain).any(|run| {
        let now = guards(&mut run[0].chain.iter().rev().filter_map(|&id| plan.tags.base(id)));
        run.iter().any(|piece| match piece.content {
            PieceContent::Kept(at, _) if original.atoms[at].is_solid() => {
                guards(&mut original.ancestors(at)) != now
            }
            _ => false,
        })
    });
    changes_guards
        || !unmatched(deleted, syntax).is_empty()
        || !loose_ends(original, syntax, after).is_subset(&loose_ends(original, syntax, before))
}

/// Whether an attribute decides if `element` is shown, or how often.
pub(super) fn has_logic(flat: &Flat<'_>, element: &Element<'_>) -> bool {
    flat.page.syntax().is_some_and(|syntax| {
        element
            .node
            .attributes()
            .any(|it| (syntax.language().logic)(it.name()) == Some(Logic::Repeats))
    })
}

/// The offsets of those of `code`, each an element and an atom, that have no partner in that element.
fn loose_ends(
    flat: &Flat<'_>,
    syntax: Syntax,
    code: impl Iterator<Item = (Option<usize>, usize)>,
) -> AHashSet<usize> {
    let mut siblings: AHashMap<_, Vec<&str>> = AHashMap::new();
    code.for_each(|(parent, at)| siblings.entry(parent).or_default().push(flat.text(at)));
    let loose = siblings.into_values().flat_map(|own| unmatched(own.into_iter(), syntax));
    loose.map(|piece| range_within(flat.source, piece).start).collect()
}

/// The offsets in the original at which the edit adds code, in text or in a tag. What someone typed
/// must not run unless someone says so.
pub(super) fn additions(versions: &Versions<'_, '_>) -> Vec<usize> {
    let Versions { flats: [original, loaded, saved], editing, kept, .. } = versions;
    let Some(syntax) = original.page.syntax() else { return Vec::new() };
    let code_in = |flat: &Flat<'_>, at: usize| {
        let inside = flat.source[flat.elements[at].opening.clone()].get(1..).unwrap_or_default();
        let as_text = Html::parse_with(inside, syntax);
        Vec::from_iter(as_text.walk().filter_map(|node| node.as_code().map(String::from)))
    };
    let known = AHashSet::from_iter((1..loaded.elements.len()).flat_map(|at| code_in(loaded, at)));
    let tags = (1..saved.elements.len())
        .filter(|&at| code_in(saved, at).iter().any(|it| !known.contains(it)));
    let is_new_code =
        |&at: &usize| saved.atoms[at].kind == AtomKind::Code && editing.atoms[NEW][at].is_none();
    let atoms = tags
        .map(|at| saved.elements[at].atoms.start)
        .chain((0..saved.atoms.len()).filter(is_new_code));
    let after_kept = |at: usize| {
        let before = kept[..kept.partition_point(|pair| pair[NEW] < at)].last();
        before.map_or(0, |pair| original.atoms[pair[OLD]].bytes().end)
    };
    atoms.map(after_kept).collect()
}
