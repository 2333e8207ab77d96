//! Turning the differences between a version and its parse into patches.

use std::ops::Range;

use super::old::{Old, OldTree};
use super::patches::{ExcerptId, Excerpts, Part};
use super::respell::Respelling;
use super::verify::{Freedom, Repairs};
use super::{StartTag, TextMap};
use crate::provenance::Origin;
use crate::render::Syntax;
use crate::syntax::common_ends;
use crate::tree::{Address, Node, Shape, Traverse};

/// Work that is waiting. It is kept on a stack, so that no depth recurses.
pub(super) enum Task<'a> {
    /// Patch the source of the parsed node, in this excerpt, to be that of the new one.
    Patch(&'a Node, Old<'a>, ExcerptId),
    /// Write a container's children one by one, into this empty excerpt.
    Fill(&'a Node, ExcerptId),
    Insert(ExcerptId, Range<usize>, Vec<Part>),
}

pub(super) struct Writer<'a, 'w> {
    pub(super) parsed: &'w OldTree<'a>,
    /// What a node of the version stands for.
    pub(super) origin: &'w dyn Fn(&Node) -> Option<Origin>,
    pub(super) repairs: &'w Repairs,
    pub(super) syntax: Syntax,
    pub(super) excerpts: Excerpts,
    pub(super) tasks: Vec<Task<'a>>,
}

impl<'a, 'w> Writer<'a, 'w> {
    pub(super) fn new(
        parsed: &'w OldTree<'a>,
        origin: &'w dyn Fn(&Node) -> Option<Origin>,
        repairs: &'w Repairs,
    ) -> Self {
        let syntax = Syntax::of(parsed.reading.root().dialect());
        Writer { parsed, origin, repairs, syntax, excerpts: Excerpts::default(), tasks: Vec::new() }
    }

    pub(super) fn write(mut self, root: &'a Node) -> String {
        let top = self.excerpts.add(0..self.parsed.source.len());
        self.tasks.push(Task::Patch(root, self.parsed.root(), top));
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Patch(new, old, excerpt) => self.patch(new, old, excerpt),
                Task::Fill(new, excerpt) => {
                    let parts = self.spell_children(new);
                    self.excerpts.patch(excerpt, 0..0, parts);
                }
                Task::Insert(excerpt, range, parts) => self.excerpts.patch(excerpt, range, parts),
            }
        }
        self.excerpts.write(top, self.parsed.source)
    }

    /// The parsed node whose source can be patched to be that of `new`, a child of `parent`.
    pub(super) fn counterpart(&self, new: &Node, parent: &Node) -> Option<Old<'a>> {
        self.parsed.get(self.parsed_origin(new)?).filter(|&old| self.can_patch(old, new, parent))
    }

    pub(super) fn parsed_origin(&self, node: &Node) -> Option<Address> {
        (self.origin)(node)?.parsed()
    }

    /// Whether the source of `old` can be patched to be that of `new`, which stands for it.
    pub(super) fn can_patch(&self, old: Old<'a>, new: &Node, parent: &Node) -> bool {
        let is_heir = |child: &Node| {
            child.is_element() && self.parsed_origin(child) == Some(old.node.address())
        };
        let kind = |node: &Node| {
            (
                node.shape(),
                node.space(),
                self.syntax.is_void(node),
                self.syntax.holds_only_text(node),
                self.syntax.is_raw(node),
            )
        };
        let is_alike = match new.shape() {
            _ if self.repairs.freedom(new) != Freedom::Patched && !old.is_excerpt => false,
            Shape::Text => self.reads_text_alike(old.parent, parent),
            Shape::Element if Node::ptr_eq(new, old.node) => true,
            // A handler's wrapper takes the origin of the node in it, which has the better claim.
            Shape::Element => {
                kind(new) == kind(old.node)
                    && new.name().is_some_and(|name| self.syntax.is_tag_name(name))
                    && !new.children().iter().any(is_heir)
            }
            Shape::Document | Shape::TemplateContent => false,
            _ => new.shallow_eq(old.node),
        };
        is_alike && new.shape() == old.node.shape()
    }

    pub(super) fn reads_text_alike(&self, a: &Node, b: &Node) -> bool {
        let way = |parent: &Node| (self.syntax.is_raw(parent), self.syntax.holds_only_text(parent));
        way(a) == way(b)
    }

    fn patch(&mut self, new: &'a Node, old: Old<'a>, excerpt: ExcerptId) {
        if Node::ptr_eq(new, old.node) && !self.repairs.reaches_into(new) {
            return;
        }
        match new.as_text() {
            Some(text) => self.patch_text(text, old, excerpt),
            None if new.shape().is_container() => self.patch_container(new, old, excerpt),
            None => {}
        }
    }

    /// Replaces the middle of a text, so that the ends which are the same keep their spelling.
    fn patch_text(&mut self, new: &str, old: Old<'a>, excerpt: ExcerptId) {
        let (was, range) = (old.node.as_text().unwrap_or_default(), old.range());
        let (head, tail) = common_ends(was, new);

        let is_standard = self.parsed.reading.root().dialect().is_standard();
        let kept =
            TextMap::new(&self.parsed.source[range.clone()], was, is_standard).and_then(|map| {
                let ends = [head, was.len() - tail].map(|at| map.to_source(at));
                // One reference can stand for two characters, and cannot be cut between them.
                (ends.map(|at| map.to_text(at)) == [head, was.len() - tail]).then_some(ends)
            });
        let (range, middle) = match kept {
            _ if new == was => return,
            Some([start, end]) => {
                (range.start + start..range.start + end, &new[head..new.len() - tail])
            }
            None => (range, new),
        };
        self.excerpts.patch(excerpt, range, vec![self.spell_text(middle, old.parent)]);
    }

    fn patch_container(&mut self, new: &'a Node, old: Old<'a>, excerpt: ExcerptId) {
        let freedom = self.repairs.freedom(new);
        if freedom == Freedom::Canonical {
            return self.excerpts.patch(excerpt, old.range(), vec![self.canonical(new)]);
        }
        let tag = self.start_tag(old);
        let start = old.range().start;
        let tag_range = tag.range.clone().unwrap_or(start..start);
        let is_rebuilt = freedom == Freedom::Rebuilt;
        let is_opened = tag.is_self_closing && !new.children().is_empty();
        if new.is_element() && (is_rebuilt || is_opened || !new.shallow_eq(old.node)) {
            let Writer { syntax, parsed: &OldTree { source, .. }, .. } = *self;
            let text =
                Respelling { source, syntax, old: old.node, tag: &tag, new, tidy: is_rebuilt }
                    .write();
            self.excerpts.patch(excerpt, tag_range.clone(), vec![Part::New(text)]);
        }
        if self.syntax.is_void(new) || (tag.is_self_closing && !is_opened) {
            return;
        }

        let content = tag_range.end..tag_range.end.max(old.record.content_end as usize);
        let is_renamed = new.name() != old.node.name();
        if is_renamed || is_opened || (is_rebuilt && old.end_tag().is_none()) {
            let range = old.end_tag().unwrap_or(content.end..content.end);
            self.tasks.push(Task::Insert(excerpt, range, vec![self.end_tag(new)]));
        }
        if is_rebuilt || !self.patch_children(new, old, content.clone(), excerpt) {
            let parts = self.spell_children(new);
            self.excerpts.patch(excerpt, content, parts);
        }
    }

    pub(super) fn start_tag(&self, old: Old<'a>) -> StartTag {
        match old.node.is_element() {
            true => StartTag::of(self.parsed.reading, old.node, old.record),
            false => StartTag::default(),
        }
    }

    pub(super) fn spell_text(&self, text: &str, parent: &Node) -> Part {
        let mut out = String::new();
        if self.syntax.is_raw(parent) {
            out.push_str(text);
        } else {
            self.syntax.write_text(&mut out, text);
        }
        Part::New(out)
    }

    pub(super) fn end_tag(&self, element: &Node) -> Part {
        let mut out = String::new();
        self.syntax.write_end_tag(&mut out, element);
        Part::New(out)
    }

    pub(super) fn canonical(&self, node: &Node) -> Part {
        let mut out = String::new();
        self.syntax.write(&mut out, Traverse::uncapped(node));
        Part::New(out)
    }
}
