//! Patching one list of children: which stay where they are, which go, and what is put between.

use std::ops::Range;

use super::old::Old;
use super::patches::{ExcerptId, Part};
use super::verify::Freedom;
use super::writer::{Task, Writer};
use super::written_children;
use crate::syntax::Nesting;
use crate::tree::{AddressMap, AddressSet, Node, longest_increasing};

/// A child, or one piece of a child that is joined text.
#[derive(Clone, Copy)]
struct Item<'a> {
    node: &'a Node,
    /// The text to write, unless `old` spells it.
    text: Option<&'a str>,
    old: Option<Old<'a>>,
}

/// A stretch of a parsed container's content.
enum Stretch<'a> {
    Child(Old<'a>),
    /// A tag of a child that was unwrapped.
    Tag(Range<usize>),
}

impl<'a> Writer<'a, '_> {
    /// Patches `content`, which holds the children of `old`, to hold those of `new`. Returns false,
    /// having done nothing, if a child that must go is not one stretch of the source.
    pub(super) fn patch_children(
        &mut self,
        new: &'a Node,
        old: Old<'a>,
        content: Range<usize>,
        excerpt: ExcerptId,
    ) -> bool {
        if self.patch_in_place(new, old, excerpt) {
            return true;
        }
        let items = self.items(new);
        let stretches = self.stretches(old, &items);
        let places: AddressMap<usize> = (stretches.iter().enumerate())
            .filter_map(|(at, stretch)| {
                if let Stretch::Child(old) = stretch {
                    Some((old.node.address(), at))
                } else {
                    None
                }
            })
            .collect();
        let claims: Vec<(usize, usize)> = (items.iter().enumerate())
            .filter_map(|(at, item)| Some((at, *places.get(&item.old?.node.address())?)))
            .collect();
        let staying =
            longest_increasing(&claims.iter().map(|&(_, place)| place).collect::<Vec<_>>());
        let staying =
            || staying.iter().map(|&at| claims[at]).chain([(items.len(), stretches.len())]);

        let mut ranges = Vec::new();
        let mut next_place = 0;
        for (_, place) in staying() {
            let gone = stretches[next_place..place].iter().map(|stretch| match stretch {
                Stretch::Child(old) => old.is_excerpt.then(|| old.range()),
                Stretch::Tag(range) => Some(range.clone()),
            });
            let Some(gone) = gone.collect::<Option<Vec<_>>>() else { return false };
            ranges.push(gone);
            next_place = place + 1;
        }

        let mut tasks = Vec::new();
        let mut next_item = 0;
        for ((at, _), gone) in staying().zip(ranges) {
            let (before, come, after) =
                (items[..next_item].last(), &items[next_item..at], items.get(at));
            let neighbour = come.first().or(after);
            let anchor = match (before.and_then(|item| item.old), after.and_then(|item| item.old)) {
                (Some(before), _) => before.range().end,
                (None, Some(after)) if after.is_excerpt => {
                    after.range().start.clamp(content.start, content.end)
                }
                (None, Some(_)) => content.start,
                (None, None) => content.end,
            };
            let is_changed = !come.is_empty()
                || !gone.is_empty()
                || after.is_some_and(|item| {
                    item.old.is_some_and(|old| old.node.tag() != item.node.tag())
                });
            if is_changed
                && let Some(before) = before
                && self.stays_open(before, neighbour)
            {
                tasks.push(Task::Insert(excerpt, anchor..anchor, vec![self.end_tag(before.node)]));
            }
            let mut parts = self.spell_items(come, after, new);
            for range in gone {
                tasks.push(Task::Insert(excerpt, range, std::mem::take(&mut parts)));
            }
            tasks.push(Task::Insert(excerpt, anchor..anchor, parts));
            if let Some(&Item { node, text: None, old: Some(old) }) = after {
                tasks.push(Task::Patch(node, old, excerpt));
            }
            next_item = at + 1;
        }
        self.tasks.extend(tasks.into_iter().rev());
        true
    }

    /// The common case, in which no child came, went, moved or was renamed. Otherwise it returns
    /// false, having done nothing.
    fn patch_in_place(&mut self, new: &'a Node, old: Old<'a>, excerpt: ExcerptId) -> bool {
        if written_children(new).len() != written_children(old.node).len() {
            return false;
        }
        let waiting = self.tasks.len();
        for (child, place) in written_children(new).zip(old.children()) {
            if Node::ptr_eq(child, place.node) && !self.repairs.reaches_into(child) {
                continue;
            }
            let was = self.parsed.at(place);
            let stays = self.parsed_origin(child) == Some(was.node.address())
                && child.tag() == was.node.tag()
                && self.can_patch(was, child, new);
            if !stays {
                self.tasks.truncate(waiting);
                return false;
            }
            self.tasks.push(Task::Patch(child, was, excerpt));
        }
        self.tasks[waiting..].reverse();
        true
    }

    /// The children of `parent`, each from its own source if it has any, and nothing between them.
    pub(super) fn spell_children(&mut self, parent: &'a Node) -> Vec<Part> {
        let mut newline = String::new();
        self.syntax.protect_newline(&mut newline, parent);
        let mut parts = vec![Part::New(newline)];
        parts.extend(self.spell_items(&self.items(parent), None, parent));
        parts
    }

    fn items(&self, parent: &'a Node) -> Vec<Item<'a>> {
        let is_rebuilt = self.repairs.freedom(parent) == Freedom::Rebuilt;
        let mut items: Vec<Item<'a>> = Vec::new();
        for node in written_children(parent) {
            let old = self.counterpart(node, parent);
            let Some(mut text) = node.as_text() else {
                // What ran to the end of the source may be unfinished.
                let old = old.filter(|old| {
                    !is_rebuilt || node.is_element() || old.range().end < self.parsed.source.len()
                });
                items.push(Item { node, text: None, old });
                continue;
            };
            if is_rebuilt {
                // Spellings that are put side by side can run together, as `&am` and `p;` do.
                let beside_text = items.last_mut().filter(|last| last.node.is_text());
                let is_alone = beside_text
                    .map(|last| (last.text, last.old) = (last.node.as_text(), None))
                    .is_none();
                let is_plain = |old: &Old<'_>| {
                    Node::ptr_eq(old.node, node)
                        && old
                            .record
                            .range()
                            .is_some_and(|range| !self.parsed.source[range].contains(['<', '\0']))
                };
                let old = old.filter(|old| is_alone && is_plain(old));
                items.push(Item { node, text: Some(text), old });
                continue;
            } else if old.is_some() {
                items.push(Item { node, text: None, old });
                continue;
            }
            for piece in (self.origin)(node).as_ref().map_or(&[][..], |origin| origin.pieces()) {
                let Some((head, rest)) = text.split_at_checked(piece.len) else { break };
                let spells = |old: &Old<'_>| {
                    old.node.as_text() == Some(head) && self.reads_text_alike(old.parent, parent)
                };
                items.push(Item {
                    node,
                    text: Some(head),
                    old: piece.origin.and_then(|origin| self.parsed.get(origin)).filter(spells),
                });
                text = rest;
            }
            items.extend((!text.is_empty()).then_some(Item { node, text: Some(text), old: None }));
        }
        items
    }

    /// The children of `old`, with each that is gone but has descendants among `items` opened up.
    fn stretches(&self, old: Old<'a>, items: &[Item<'a>]) -> Vec<Stretch<'a>> {
        let olds = || items.iter().filter_map(|item| item.old);
        let present: AddressSet = olds().map(|old| old.node.address()).collect();
        let mut unwrapped = AddressSet::new();
        for mut inner in olds().filter(|inner| old.is_ancestor_of(*inner)) {
            while !Node::ptr_eq(inner.parent, old.node)
                && unwrapped.insert(inner.parent.address())
                && let Some(parent) = self.parsed.get(inner.parent.address())
            {
                inner = parent;
            }
        }

        let children = |parent: Old<'a>| {
            let children = parent.children().map(|place| Stretch::Child(self.parsed.at(place)));
            children.collect::<Vec<_>>().into_iter().rev()
        };
        let mut pending: Vec<Stretch<'a>> = children(old).collect();
        let mut stretches = Vec::with_capacity(pending.len());
        while let Some(stretch) = pending.pop() {
            match stretch {
                Stretch::Child(child)
                    if unwrapped.contains(&child.node.address())
                        && !present.contains(&child.node.address())
                        && child.is_excerpt =>
                {
                    stretches.extend(self.start_tag(child).range.map(Stretch::Tag));
                    pending.extend(child.end_tag().map(Stretch::Tag));
                    pending.extend(children(child));
                }
                _ => stretches.push(stretch),
            }
        }
        stretches
    }

    /// Writes items that are new where they stand, with `after` to follow them.
    fn spell_items(
        &mut self,
        items: &[Item<'a>],
        after: Option<&Item<'a>>,
        parent: &Node,
    ) -> Vec<Part> {
        let is_rebuilt = self.repairs.freedom(parent) == Freedom::Rebuilt;
        let mut parts = Vec::new();
        for (at, item) in items.iter().enumerate() {
            // An implied element is implied only where it was.
            let old = item.old.filter(|old| old.is_excerpt && old.record.range().is_some());
            match (old, item.text.or(item.node.as_text())) {
                (Some(old), _) if item.text.is_some() => parts.push(Part::Source(old.range())),
                (Some(old), _) => {
                    let excerpt = self.excerpts.add(old.range());
                    self.tasks.push(Task::Patch(item.node, old, excerpt));
                    parts.push(Part::Excerpt(excerpt));
                    if self.is_unclosed(item)
                        && (is_rebuilt || self.stays_open(item, items.get(at + 1).or(after)))
                    {
                        parts.push(self.end_tag(item.node));
                    }
                }
                (None, Some(text)) => parts.push(self.spell_text(text, parent)),
                (None, None) => self.spell_anew(item.node, &mut parts),
            }
        }
        parts
    }

    /// Writes a node's own markup canonically. Its descendants may still have a source.
    fn spell_anew(&mut self, node: &'a Node, parts: &mut Vec<Part>) {
        let holds_markup = !node.children().is_empty()
            && !self.syntax.is_void(node)
            && !self.syntax.holds_only_text(node);
        if !holds_markup || self.repairs.freedom(node) == Freedom::Canonical {
            return parts.push(self.canonical(node));
        }
        let mut start_tag = String::new();
        self.syntax.write_start_tag(&mut start_tag, node);
        let content = self.excerpts.add(0..0);
        self.tasks.push(Task::Fill(node, content));
        parts.extend([Part::New(start_tag), Part::Excerpt(content), self.end_tag(node)]);
    }

    /// Whether `item` is written from a source that leaves its end tag out, and gets none itself.
    fn is_unclosed(&self, item: &Item<'a>) -> bool {
        item.node.is_element()
            && !self.syntax.is_void(item.node)
            && self.repairs.freedom(item.node) == Freedom::Patched
            && item.old.is_some_and(|old| {
                old.end_tag().is_none()
                    && old.node.name() == item.node.name()
                    && !self.start_tag(old).is_self_closing
            })
    }

    /// Whether `item` would swallow `next`. With nothing next, its parent's end closes it.
    fn stays_open(&self, item: &Item<'a>, next: Option<&Item<'a>>) -> bool {
        let closes = |next: &Item<'_>| {
            Nesting::of(next.node.html_tag()).closes & Nesting::of(item.node.html_tag()).own != 0
        };
        next.is_some_and(|next| !closes(next)) && self.is_unclosed(item)
    }
}
