//! Patching one list of children: which stay where they are, which go, and what is put between.
//!
//! The most children that can keep their order stay in place. Between two of those lies a
//! [`ChildGap`]: the old source there is removed, and the new children are written in its place. Stray
//! tags between old children belong to none of them, and are never touched.

use std::ops::Range;

use super::content_of;
use super::old_nodes::old_content_of;
use super::output::{ExcerptId, Part};
use super::repair::Fix;
use super::writer::{Target, Task, Writer};
use crate::parse::reparse::StartTag;
use crate::parse::standard::is_formatting;
use crate::provenance::{Flags, ParsedNode, SourceRef};
use crate::tree::{AddressMap, AddressSet, Node, longest_increasing};

/// A new child, or one part of a child that is joined text.
#[derive(Clone, Copy)]
pub(super) struct NewChild<'a> {
    pub(super) node: &'a Node,
    /// The text to write, if it is text.
    pub(super) text: Option<&'a str>,
    /// The parsed node whose source can spell it.
    pub(super) old: Option<ParsedNode<'a>>,
    /// For a text under [`Fix::Respell`], which has no `old`, the parsed text that it stands for.
    pub(super) respelled: Option<ParsedNode<'a>>,
}

/// A piece of a parsed container's content.
pub(super) enum OldPiece<'a> {
    Child(ParsedNode<'a>),
    /// A tag of a child that was unwrapped.
    Tag(Range<usize>),
}

/// What lies between two children that stay, or between one and the end of the list.
struct ChildGap<'c, 'a> {
    before: Option<&'c NewChild<'a>>,
    removed: &'c [OldPiece<'a>],
    added: &'c [NewChild<'a>],
    after: Option<&'c NewChild<'a>>,
}

impl<'a> Writer<'a, '_> {
    pub(super) fn patch_children(&mut self, target: Target<'a>) {
        let (new, old) = (content_of(target.new).children(), old_content_of(target.old));
        let reads_alike = self.reads_text_alike(target.new, target.old.node());
        let stretches = match reads_alike && !self.adjustments.reach_into(target.old.node()) {
            true => Node::differing_children([content_of(target.new), old.node()]),
            false => vec![[0..new.len(), 0..old.node().children().len()]],
        };
        let first_task = self.tasks.len();
        for [new_range, old_range] in stretches {
            if reads_alike && self.patch_one_for_one(target, [&new_range, &old_range]) {
                continue;
            }
            // The shared neighbours come along, since the one before may need an end tag.
            let widened = |range: Range<usize>, len: usize| {
                range.start.saturating_sub(1)..len.min(range.end + 1)
            };
            let olds = widened(old_range, old.node().children().len());
            let olds: Vec<_> = olds.filter_map(|index| old.child(index)).collect();
            olds.iter().for_each(|&child| self.old.note(child, old));
            let items = self.items(target.new, widened(new_range, new.len()));
            let pieces = self.old_pieces(old, olds, &items);
            self.patch_stretch(target, &items, &pieces);
        }
        self.tasks[first_task..].reverse();
    }

    /// The common case, in which no child came, went, moved or was renamed. Otherwise it returns
    /// false, having done nothing.
    fn patch_one_for_one(&mut self, parent: Target<'a>, [news, olds]: [&Range<usize>; 2]) -> bool {
        let (content, waiting) = (old_content_of(parent.old), self.tasks.len());
        let pairs = content_of(parent.new).children().range(news.clone());
        let pairs = pairs.zip(content.node().children().range(olds.clone()));
        let fits = news.len() == olds.len()
            && pairs.into_iter().all(|(new, old)| {
                if self.is_untouched(new, old) {
                    return true;
                }
                let is_heir =
                    self.job.origins.source(new).is_some_and(|own| own.address == old.address());
                let old = content.parsed().find(old).filter(|&old| {
                    is_heir
                        && new.tag() == old.node().tag()
                        && !self.adjustments.has(Fix::Hoist(old.node().address()))
                        && self.can_patch(new, old)
                });
                old.map(|old| match new.as_text() {
                    Some(text) => self.patch_text(text, old, parent),
                    None => {
                        self.tasks.push(Task::Patch(Target::in_place(new, old, parent.excerpt)))
                    }
                })
                .is_some()
            });
        if !fits {
            self.tasks.truncate(waiting);
        }
        fits
    }

    /// Leaves tasks, in document order, that turn `pieces` into `items`.
    fn patch_stretch(
        &mut self,
        parent: Target<'a>,
        items: &[NewChild<'a>],
        pieces: &[OldPiece<'a>],
    ) {
        let places: AddressMap<usize> = (pieces.iter().zip(0..))
            .filter_map(|(piece, at)| Some((piece.child()?.node().address(), at)))
            .collect();
        let place_of = |item: &NewChild<'a>| {
            let old =
                item.old.filter(|&old| item.text.is_none_or(|text| self.spells(old, text)))?;
            places
                .get(&old.node().address())
                .filter(|_| std::ptr::eq(old.parsed(), parent.old.parsed()))
        };
        let (candidates, places): (Vec<usize>, Vec<usize>) =
            items.iter().enumerate().filter_map(|(at, item)| Some((at, *place_of(item)?))).unzip();
        let staying =
            longest_increasing(&places).into_iter().map(|at| (candidates[at], places[at]));

        let (mut next_item, mut next_piece) = (0, 0);
        for (item, piece) in staying.chain([(items.len(), pieces.len())]) {
            let change = ChildGap {
                before: items[..next_item].last(),
                removed: &pieces[next_piece..piece],
                added: &items[next_item..item],
                after: items.get(item),
            };
            self.patch_change(parent, change);
            (next_item, next_piece) = (item + 1, piece + 1);
        }
    }

    /// Leaves the tasks for the child before `change`, and then for the change itself.
    fn patch_change(&mut self, parent: Target<'a>, change: ChildGap<'_, 'a>) {
        let ChildGap { before, removed, added, after } = change;
        let is_renamed =
            |item: &NewChild<'a>| item.old.is_some_and(|old| old.node().tag() != item.node.tag());
        let is_changed = !removed.is_empty() || !added.is_empty() || after.is_some_and(is_renamed);
        if let Some(&NewChild { node, text: None, old: Some(old), .. }) = before {
            let next = added.first().or(after).filter(|_| is_changed);
            let needs_end_tag = next.is_some_and(|next| self.would_swallow(node, next.node));
            let target = Target { needs_end_tag, ..Target::in_place(node, old, parent.excerpt) };
            self.tasks.push(Task::Patch(target));
        }
        if removed.is_empty() && added.is_empty() {
            return;
        }

        let offset = match (
            removed.first(),
            before.and_then(|own| own.old),
            after.and_then(|own| own.old),
        ) {
            (Some(OldPiece::Tag(tag)), ..) => tag.start,
            (Some(&OldPiece::Child(first)), ..) | (None, None, Some(first)) => {
                self.old.start(first)
            }
            (None, Some(before), _) => self.old.end(before),
            (None, None, None) => self.old.content_end(parent.old),
        };
        let mut spellings = self.borrow_spellings(removed, added, parent);
        let texts_are_reused = spellings.is_some();
        let parts = self.spell_items(added, after, parent.new, spellings.as_deref_mut());
        self.tasks.push(Task::Insert(parent.excerpt, offset..offset, parts));
        for piece in removed {
            self.remove(piece, parent.excerpt, texts_are_reused);
        }
    }

    fn remove(&mut self, piece: &OldPiece<'a>, excerpt: ExcerptId, texts_are_reused: bool) {
        let ranges = match *piece {
            OldPiece::Tag(ref tag) => vec![tag.clone()],
            // The stray tags inside a text stay, unless the text that replaces it has taken them.
            OldPiece::Child(old) if old.node().is_text() && !texts_are_reused => {
                self.job.own_source(old)
            }
            OldPiece::Child(old) => vec![self.old.range(old)],
        };
        let removals = ranges.into_iter().map(|range| Task::Insert(excerpt, range, Vec::new()));
        self.tasks.extend(removals);
    }

    /// All the children of `parent`, each from its own source if it has one, with nothing between.
    pub(super) fn spell_children(&mut self, parent: &'a Node) -> Vec<Part<'a>> {
        let mut newline = String::new();
        self.rules.protect_newline(&mut newline, parent);
        let items = self.items(parent, 0..content_of(parent).children().len());
        let mut parts = vec![Part::New(newline)];
        parts.extend(self.spell_items(&items, None, parent, None));
        parts
    }

    /// Writes items that are new where they stand, with `after` to follow them. Those that have one
    /// of the `spellings` are written so.
    fn spell_items(
        &mut self,
        items: &[NewChild<'a>],
        after: Option<&NewChild<'a>>,
        parent: &Node,
        mut spellings: Option<&mut [Option<Vec<Part<'a>>>]>,
    ) -> Vec<Part<'a>> {
        let is_rebuilt = self.adjustments.fallback(parent).is_some();
        let mut parts = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let ready = spellings.as_mut().and_then(|spellings| spellings[at].take());
            parts.extend(match (ready, item.text) {
                (Some(ready), _) => ready,
                (None, Some(text)) => self.spell_text(item, text, parent),
                (None, None) => {
                    let next = items.get(at + 1).or(after);
                    // A formatting element that is left open is reopened after its parent's end.
                    let needs_end_tag = is_rebuilt
                        || (self.job.root.dialect().is_standard() && is_formatting(item.node))
                        || next.is_some_and(|next| self.would_swallow(item.node, next.node));
                    self.spell(item.node, item.old, needs_end_tag)
                }
            });
        }
        parts
    }

    /// The children of `parent` that are in `range`.
    fn items(&self, parent: &'a Node, range: Range<usize>) -> Vec<NewChild<'a>> {
        let is_rebuilt = self.adjustments.fallback(parent).is_some();
        let stands_for = |node: &Node, source: Option<SourceRef<'a>>| {
            let [old, old_parent] = self.old.find(source?)?;
            let fits = match node.is_element() {
                true => true,
                // In a rebuilt container, a leaf may be just what went wrong.
                false => !is_rebuilt && self.reads_text_alike(old_parent.node(), parent),
            };
            fits.then_some(old)
        };
        let mut items = Vec::with_capacity(range.len());
        for node in content_of(parent).children().range(range) {
            let Some(text) = node.as_text() else {
                let old = stands_for(node, self.job.origins.source(node))
                    .filter(|&old| self.can_patch(node, old));
                items.push(NewChild { node, text: None, old, respelled: None });
                continue;
            };
            items.extend(self.job.origins.parts(node, text).into_iter().map(|(source, part)| {
                let own = stands_for(node, source);
                let old = own.filter(|&old| self.can_patch(node, old));
                NewChild {
                    node,
                    text: Some(self.old.trim(part, source.map(|source| source.address))),
                    old,
                    respelled: own.filter(|own| old.is_none() && own.node().is_text()),
                }
            }));
        }
        items
    }

    /// `olds`, which are children of `parent`. Each that is gone, but has descendants among `items`,
    /// was unwrapped, and is given as its tags and its own children.
    fn old_pieces(
        &self,
        parent: ParsedNode<'a>,
        olds: Vec<ParsedNode<'a>>,
        items: &[NewChild<'a>],
    ) -> Vec<OldPiece<'a>> {
        let used = || items.iter().filter_map(|item| item.old);
        let present: AddressSet = used().map(|old| old.node().address()).collect();
        let mut ancestors = AddressSet::default();
        for mut inner in used().filter(|old| std::ptr::eq(old.parsed(), parent.parsed())) {
            // What came from outside is passed over, unless misnesting makes that hard to tell.
            let is_inside = parent.record().bounds().contains(&(inner.record().start as usize))
                || parent.is(Flags::DISTURBED | Flags::INFERRED)
                || inner.is(Flags::COPY);
            while is_inside
                && let Some(above) = self.old.parent(inner)
                && !Node::ptr_eq(above.node(), parent.node())
                && ancestors.insert(above.node().address())
            {
                inner = above;
            }
        }

        let mut pending: Vec<OldPiece<'a>> = olds.into_iter().rev().map(OldPiece::Child).collect();
        let mut pieces = Vec::with_capacity(pending.len());
        while let Some(piece) = pending.pop() {
            let Some(child) = piece.child() else {
                pieces.push(piece);
                continue;
            };
            let address = child.node().address();
            if ancestors.contains(&address) && !present.contains(&address) {
                let tag = StartTag::of(child).range.filter(|_| !child.is(Flags::COPY));
                let tag = tag.map(|tag| tag.start..self.dropped_newline(child, tag.end).end);
                pieces.extend(tag.map(OldPiece::Tag));
                pending.extend(self.old.end_tag(child).map(OldPiece::Tag));
                pending.extend(old_content_of(child).children().rev().map(OldPiece::Child));
            } else if !self.adjustments.has(Fix::Hoist(address)) {
                pieces.push(piece);
            }
        }
        pieces
    }
}

impl<'a> OldPiece<'a> {
    pub(super) fn child(&self) -> Option<ParsedNode<'a>> {
        match *self {
            OldPiece::Child(child) => Some(child),
            OldPiece::Tag(_) => None,
        }
    }
}
