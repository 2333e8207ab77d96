//! Checking a merged source by parsing it.
//!
//! Two changes that are each sound can make broken HTML together: one side wraps some text in a
//! `p`, the other puts a `div` in it, and the parser ends the `p` early. So a result must have no
//! error that the sides do not account for, and must be read as the tokens that were written.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::attributes::StartTag;
use super::structure::TokenId;
use super::tokens::{Kind, Tokens};
use super::{BASE, OURS};
use crate::diff::hash;
use crate::html::Html;
use crate::syntax::template::{BlockTag, Context};
use crate::syntax::vocabulary::{IMPLIED_CLOSERS, STANDARD_VOID};

/// A token of the merged source, or with no `kind`, the place of a removal.
pub(super) struct Written {
    pub(super) kind: Option<Kind>,
    pub(super) range: Range<usize>,
    /// The token to dispute in order to hold it back, unless it is the base's own.
    pub(super) change: Option<TokenId>,
}

/// Whether `text` parses with no more errors of any sort than the sides account for.
pub(super) fn adds_no_errors(text: &str, versions: &[Tokens<'_>; 3]) -> bool {
    parse(text, versions)
        .is_some_and(|page| new_errors(&Tokens::new(&page, text), versions).is_empty())
}

/// Changes that keep `text` from being read as it was `written`; none if it is read so.
pub(super) fn culprits(
    text: &str,
    written: &[Written],
    versions: &[Tokens<'_>; 3],
) -> Vec<TokenId> {
    let changes: Vec<_> =
        written.iter().filter_map(|token| Some((&token.range, token.change?))).collect();
    let Some(page) = parse(text, versions) else {
        return changes.into_iter().map(|(_, change)| change).collect();
    };
    let read = Tokens::new(&page, text);
    let expected = written.iter().filter_map(|token| Some((token.kind?, &token.range)));
    // An end tag that is not written has no text, and so no exact place.
    let misread = expected.zip(&read.list).find(|((kind, range), token)| {
        *kind != token.kind
            || (**range != token.range && !(range.is_empty() && token.range.is_empty()))
    });
    let sorts = match misread {
        Some(((_, range), _)) => vec![vec![range.start]],
        None => new_errors(&read, versions),
    };
    // The distance from an offset to the nearest change, and that change.
    let nearest = |offset: usize| {
        let next = changes.partition_point(|(range, _)| range.end <= offset);
        let around = changes[next.saturating_sub(1)..].iter().take(2);
        around
            .map(|(range, change)| {
                (
                    range.start.saturating_sub(offset).max((offset + 1).saturating_sub(range.end)),
                    *change,
                )
            })
            .min()
    };
    let blamed =
        sorts.into_iter().filter_map(|offsets| offsets.into_iter().filter_map(nearest).min());
    blamed.map(|(_, change)| change).collect()
}

/// Parses `text` with the parser and the settings of our side.
fn parse(text: &str, versions: &[Tokens<'_>; 3]) -> Option<Html> {
    versions[OURS].page.splice_source(0..versions[OURS].source.len(), text).ok()
}

/// The offsets of each sort of error of which `merged` has more than the sides account for.
fn new_errors(merged: &Tokens<'_>, versions: &[Tokens<'_>; 3]) -> Vec<Vec<usize>> {
    let known = versions.each_ref().map(|tokens| errors(tokens));
    let is_new = |(sort, offsets): &(u64, Vec<usize>)| {
        let counts @ [_, ours, theirs] =
            known.each_ref().map(|known| known.get(sort).map_or(0, Vec::len));
        offsets.len() > ours.max(theirs).max((ours + theirs).saturating_sub(counts[BASE]))
    };
    errors(merged).into_iter().filter(is_new).map(|(_, offsets)| offsets).collect()
}

/// The offsets of a source's errors, by a hash of what is wrong with which name. The lenient
/// parser reports none, so the commonest are worked out from the tokens.
fn errors(tokens: &Tokens<'_>) -> AHashMap<u64, Vec<usize>> {
    let mut errors: AHashMap<u64, Vec<usize>> = AHashMap::new();
    let mut note = |sort: u64, offset: usize| errors.entry(sort).or_default().push(offset);
    for diagnostic in tokens.page.diagnostics() {
        note(hash((diagnostic.id(), diagnostic.tag_name())), diagnostic.span().bytes().start);
    }
    unmatched_block_tags(tokens).into_iter().for_each(|offset| note(hash("block"), offset));
    let mut ids = AHashMap::new();
    for (index, token) in tokens.list.iter().enumerate() {
        let (element, offset) = (tokens.element_of(index), token.range.start);
        if token.kind == Kind::Stray {
            let name = tokens.text(index).split([' ', '\t', '\r', '\n', '>']).next();
            note(hash(("stray", name.map(str::to_ascii_lowercase))), offset);
        }
        let (Kind::Start, Some(name)) = (token.kind, element.node.name()) else { continue };
        let needs_end = !STANDARD_VOID.contains(element.node.tag())
            && !tokens.text(index).ends_with("/>")
            && IMPLIED_CLOSERS.iter().all(|(optional, _)| *optional != name);
        if needs_end && tokens.text(element.end).is_empty() {
            note(hash(("unclosed", name)), offset);
        }
        if element.node.attributes().next().is_some() {
            let tag = StartTag::new(tokens, index);
            tag.repeated_names().for_each(|name| note(hash(("repeated", name)), offset));
        }
        if let Some(id) = element.node.attribute("id")
            && let Some(previous) = ids.insert(id, offset)
        {
            [previous, offset].into_iter().for_each(|offset| note(hash(("id", id)), offset));
        }
    }
    errors
}

/// The offsets of the template tags, such as `{% endif %}`, that do not nest with their partners.
fn unmatched_block_tags(tokens: &Tokens<'_>) -> Vec<usize> {
    let Some(syntax) = tokens.page.syntax() else { return Vec::new() };
    let code = syntax.code_in(tokens.source, Context::Text);
    let tags: Vec<(BlockTag<'_>, usize)> = code
        .flat_map(|code| {
            syntax
                .block_tags(&tokens.source[code.clone()])
                .into_iter()
                .map(move |tag| (tag, code.start))
        })
        .collect();
    let closed = tags
        .iter()
        .filter_map(|(tag, _)| if let BlockTag::Close(name) = tag { Some(*name) } else { None });
    let closed: AHashSet<&str> = closed.collect();

    let (mut open, mut unmatched) = (Vec::new(), Vec::new());
    for (tag, offset) in tags {
        match tag {
            BlockTag::MaybeOpen(name) if !closed.contains(name) => {}
            BlockTag::Open(name) | BlockTag::MaybeOpen(name) => open.push((name, offset)),
            BlockTag::Middle if !open.is_empty() => {}
            BlockTag::Close(name) if open.pop_if(|(last, _)| *last == name).is_some() => {}
            BlockTag::Middle | BlockTag::Close(_) => unmatched.push(offset),
        }
    }
    unmatched.extend(open.into_iter().map(|(_, offset)| offset));
    unmatched
}
