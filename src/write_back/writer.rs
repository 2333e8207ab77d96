//! Turning the differences between a version and its parse into patches of the source.
//!
//! This file handles one node at a time: its tags, and how it is written in a new place. Lists of
//! children are in `children.rs`, start tags in `attributes.rs`, and text in `text.rs`.

use std::ops::Range;

use ahash::AHashSet;

use super::best_effort::Fallback;
use super::output::{ExcerptId, Output, Part};
use super::repair::{Adjustments, Fix};
use super::{OldNodes, WriteBack, content_of};
use crate::parse::reparse::StartTag;
use crate::provenance::{Flags, ParsedNode, Splice};
use crate::render::MarkupRules;
use crate::syntax::{Nesting, is_space};
use crate::tree::{AddressMap, Node, Traverse};

/// A node of the version, and the parsed node whose source is patched to spell it.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) new: &'a Node,
    pub(super) old: ParsedNode<'a>,
    /// The excerpt that holds the source of `old`.
    pub(super) excerpt: ExcerptId,
    /// Whether it is written in another place, where no tag that the parser implied can be relied on.
    pub(super) is_moved: bool,
    /// Whether it would swallow what follows it if it had no end tag.
    pub(super) needs_end_tag: bool,
}

/// Work that is waiting. It is kept on a stack, so that no depth recurses, and done in document
/// order, so that tags which are inserted at one offset nest properly.
pub(super) enum Task<'a> {
    Patch(Target<'a>),
    /// Write all the children of a container into this empty excerpt.
    Fill(&'a Node, ExcerptId),
    Insert(ExcerptId, Range<usize>, Vec<Part<'a>>),
}

pub(super) struct Writer<'a, 'w> {
    pub(super) job: &'w WriteBack<'a>,
    pub(super) old: &'w OldNodes<'a>,
    pub(super) rules: MarkupRules,
    pub(super) adjustments: &'w Adjustments,
    pub(super) output: Output<'a>,
    pub(super) tasks: Vec<Task<'a>>,
    /// The spellings that new texts inside new elements took from the texts they replaced.
    pub(super) borrowed_spellings: AddressMap<Vec<Part<'a>>>,
    /// The start tags of formatting elements that have been patched. Copies share their original's
    /// tag, and the first of them to be written speaks for all.
    pub(super) shared_tags: AHashSet<(ExcerptId, u32)>,
}

impl<'a, 'w> Writer<'a, 'w> {
    pub(super) fn new(job: &'w WriteBack<'a>, adjustments: &'w Adjustments) -> Self {
        Writer {
            job,
            old: &job.old,
            rules: job.rules,
            adjustments,
            output: Output::new(job.parsed),
            tasks: Vec::new(),
            borrowed_spellings: AddressMap::default(),
            shared_tags: AHashSet::new(),
        }
    }

    pub(super) fn write(mut self) -> Vec<Splice> {
        let (new, old) = (self.job.root, self.job.parsed.root_node());
        self.cut_hoisted(Output::PAGE, old);
        self.tasks.push(Task::Patch(Target::in_place(new, old, Output::PAGE)));
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Patch(target) => self.patch(target),
                Task::Fill(new, excerpt) => {
                    let parts = self.spell_children(new);
                    self.output.patch(excerpt, 0..0, parts);
                }
                Task::Insert(excerpt, range, parts) => self.output.patch(excerpt, range, parts),
            }
        }
        self.output.into_splices()
    }

    /// Whether `new` is the parsed node `old` itself, with nothing in it to adjust.
    pub(super) fn is_untouched(&self, new: &Node, old: &Node) -> bool {
        Node::ptr_eq(new, old) && !self.adjustments.reach_into(old)
    }

    /// Whether the source of `old` can be patched to be that of `new`, which stands for it.
    pub(super) fn can_patch(&self, new: &Node, old: ParsedNode<'a>) -> bool {
        if new.category() != old.node().category() {
            return false;
        } else if !new.is_element() {
            return match new.is_text() {
                true => !self.adjustments.has(Fix::Respell(new.address())),
                false => !new.is_container() && new.shallow_eq(old.node()),
            };
        }
        // A handler's wrapper takes the origin of the node in it, which has the better claim.
        let is_heir = |child: &Node| {
            let source = child.is_element().then(|| self.job.origins.source(child)).flatten();
            source.is_some_and(|source| source.address == old.node().address())
        };
        let wraps_heir = || {
            let changed = Node::differing_children([new, old.node()]).into_iter();
            changed.flat_map(|[own, _]| new.children().range(own)).any(is_heir)
        };
        Node::ptr_eq(new, old.node())
            || (new.space() == old.node().space()
                && new.name().is_some_and(|name| self.rules.is_tag_name(name))
                && !wraps_heir())
    }

    fn patch(&mut self, target: Target<'a>) {
        let Target { new, old, excerpt, .. } = target;
        if !new.is_container() {
            if self.adjustments.has(Fix::EndTag(old.node().address())) {
                let range = self.old.range(old);
                let closer =
                    if old.source(range.clone()).starts_with("<!--") { "-->" } else { ">" };
                self.output.patch(excerpt, range.end..range.end, vec![Part::New(closer.into())]);
            }
            return;
        } else if self.adjustments.fallback(new) == Some(Fallback::Canonical) {
            return self.output.patch(excerpt, self.old.range(old), vec![self.canonical(new)]);
        }
        let is_rebuilt = self.adjustments.fallback(new).is_some();
        if new.is_element() {
            let may_lack_tags = target.is_moved || target.needs_end_tag;
            if self.is_untouched(new, old.node()) && !may_lack_tags {
                return;
            }
            self.patch_tags(target, is_rebuilt);
        }
        if is_rebuilt && !self.rules.is_void(new) {
            let own_tag = StartTag::of(old).range.filter(|_| !old.is(Flags::COPY));
            let start = own_tag.map_or_else(|| self.old.start(old), |tag| tag.end);
            let content = self.fill(new);
            let range = start..self.old.content_end(old).max(start);
            self.tasks.insert(self.tasks.len() - 1, Task::Insert(excerpt, range, vec![content]));
        } else if !self.is_untouched(new, old.node()) {
            self.patch_children(target);
        }
    }

    /// Patches the start tag now, and leaves a task for the end tag.
    fn patch_tags(&mut self, target: Target<'a>, is_rebuilt: bool) {
        let Target { new, old, excerpt, .. } = target;
        let address = old.node().address();
        let is_renamed = new.name() != old.node().name();
        let has_own_tag = old.record().range().is_some() && !old.is(Flags::COPY);
        let opens = !has_own_tag
            && (target.is_moved
                || is_rebuilt
                || self.adjustments.has(Fix::StartTag(address))
                || (is_renamed && !old.is(Flags::COPY)));
        let end_tag = self.old.end_tag(old);
        let closes = is_renamed
            || (end_tag.is_none()
                && (target.needs_end_tag
                    || is_rebuilt
                    || self.adjustments.has(Fix::EndTag(address))));
        let is_empty = |own: &Node| own.children().iter().all(|child| child.as_text() == Some(""));
        let gains_children = is_empty(old.node()) && !is_empty(new);
        let may_drop_newline =
            [new, old.node()].iter().any(|own| self.rules.drops_newline_after(own));
        if !(opens || closes || gains_children || may_drop_newline) && new.shallow_eq(old.node()) {
            return;
        }

        let tag = StartTag::of(old);
        // `<path/>` has to become `<path>…</path>` to hold anything.
        let is_opened_up =
            tag.is_whole_element && (gains_children || self.adjustments.has(Fix::EndTag(address)));
        self.patch_start_tag(target, &tag, opens, is_opened_up);
        if may_drop_newline && !is_rebuilt {
            self.patch_first_newline(target, &tag);
        }
        if is_opened_up || (closes && !tag.is_whole_element) {
            let end = self.old.end(old);
            let range = end_tag.unwrap_or(end..end);
            let mut end_tag = String::new();
            self.rules.write_closing_tag(&mut end_tag, new);
            // A renamed end tag keeps the white space before its `>`, where formatters break lines.
            if let Some(inside) = old.source(range.clone()).strip_suffix('>')
                && end_tag.pop().is_some()
            {
                end_tag.extend([&inside[inside.trim_ascii_end().len()..], ">"]);
            }
            self.tasks.push(Task::Insert(excerpt, range, vec![Part::New(end_tag)]));
        }
    }

    /// The standard parser drops a newline just after `<pre>`. So one is added before content that
    /// now begins with its own, and one is removed if the element is no longer of that kind.
    fn patch_first_newline(
        &mut self,
        Target { new, old, excerpt, .. }: Target<'a>,
        tag: &StartTag,
    ) {
        let Some(end) = tag.range.as_ref().map(|tag| tag.end) else { return };
        let dropped = self.dropped_newline(old, end);
        // After a stray tag, as in `<pre></b>`, the parser keeps a newline.
        let follows_stray_tag = old
            .child(0)
            .zip(new.children().first())
            .is_some_and(|(old, new)| Node::ptr_eq(old.node(), new) && self.old.start(old) > end);
        if !self.rules.drops_newline_after(new) {
            self.output.patch(excerpt, dropped, Vec::new());
        } else if dropped.is_empty() && !follows_stray_tag {
            let mut newline = String::new();
            self.rules.protect_newline(&mut newline, new);
            self.output.patch(excerpt, end..end, vec![Part::New(newline)]);
        }
    }

    /// The line end at `tag_end` if the parser dropped it, or else an empty range there.
    pub(super) fn dropped_newline(&self, old: ParsedNode<'a>, tag_end: usize) -> Range<usize> {
        if !self.rules.drops_newline_after(old.node()) {
            return tag_end..tag_end;
        }
        let first =
            old.child(0).map_or_else(|| self.old.content_end(old), |own| self.old.start(own));
        let between = old.source(tag_end..first.max(tag_end));
        let len = match between.as_bytes() {
            [b'\r', b'\n', ..] => 2,
            [first, ..] => usize::from(is_space(*first)),
            [] => 0,
        };
        tag_end..tag_end + len
    }

    /// Writes a node other than text where it was not before, from the source of `old` if it has one.
    pub(super) fn spell(
        &mut self,
        new: &'a Node,
        old: Option<ParsedNode<'a>>,
        needs_end_tag: bool,
    ) -> Vec<Part<'a>> {
        if let Some(old) = old {
            let excerpt = self.output.add(old.parsed(), self.old.range(old));
            self.cut_hoisted(excerpt, old);
            // Inserted markup is still where it was parsed, as far as implied tags go.
            let is_moved = std::ptr::eq(old.parsed(), self.job.parsed) || old.is(Flags::COPY);
            self.tasks.push(Task::Patch(Target { new, old, excerpt, is_moved, needs_end_tag }));
            return vec![Part::Excerpt(excerpt)];
        }
        let is_canonical = self.adjustments.fallback(new) == Some(Fallback::Canonical);
        let is_plain = |child: &Node| child.is_text() || child.as_code().is_some();
        let hides_children = self.rules.is_void(new)
            || (self.rules.holds_only_text(new) && !new.children().iter().all(is_plain));
        if is_canonical || !new.is_container() || hides_children || self.rules.is_raw(new) {
            return vec![self.canonical(new)];
        }
        vec![self.start_tag(new), self.fill(new), self.end_tag(new)]
    }

    /// An excerpt that a task will fill with the children of `new`.
    fn fill(&mut self, new: &'a Node) -> Part<'a> {
        let content = self.output.add(self.job.parsed, 0..0);
        self.tasks.push(Task::Fill(new, content));
        Part::Excerpt(content)
    }

    /// Takes the [hoisted](Fix::Hoist) nodes out of an excerpt that is the source of `old`.
    fn cut_hoisted(&mut self, excerpt: ExcerptId, old: ParsedNode<'a>) {
        let hoisted = self.adjustments.hoisted_source();
        if hoisted.is_empty() || !std::ptr::eq(old.parsed(), self.job.parsed) {
            return;
        }
        let range = self.old.range(old);
        let first = hoisted.partition_point(|cut| cut.start < range.start);
        for cut in hoisted[first..].iter().take_while(|cut| cut.start < range.end) {
            if *cut != range {
                self.output.patch(excerpt, cut.clone(), Vec::new());
            }
        }
    }

    /// Whether `element`, if it had no end tag, would take in the `next` sibling. This goes by the
    /// usual rules, and the check of the output has the last word.
    pub(super) fn would_swallow(&self, element: &Node, next: &Node) -> bool {
        Nesting::of(next.html_tag()).closes & Nesting::of(element.html_tag()).own == 0
    }

    pub(super) fn reads_text_alike(&self, a: &Node, b: &Node) -> bool {
        let way = |parent: &Node| (self.rules.is_raw(parent), self.rules.holds_only_text(parent));
        way(content_of(a)) == way(content_of(b))
    }

    pub(super) fn start_tag(&self, element: &Node) -> Part<'a> {
        let mut out = String::new();
        self.rules.write_start_tag(&mut out, element);
        Part::New(super::text::with_carriage_returns_escaped(out))
    }

    fn end_tag(&self, element: &Node) -> Part<'a> {
        let mut out = String::new();
        self.rules.write_end_tag(&mut out, element);
        Part::New(out)
    }

    fn canonical(&self, node: &Node) -> Part<'a> {
        let mut out = String::new();
        self.rules.write(&mut out, Traverse::uncapped(node));
        Part::New(out)
    }
}

impl<'a> Target<'a> {
    pub(super) fn in_place(new: &'a Node, old: ParsedNode<'a>, excerpt: ExcerptId) -> Target<'a> {
        Target { new, old, excerpt, is_moved: false, needs_end_tag: false }
    }
}
