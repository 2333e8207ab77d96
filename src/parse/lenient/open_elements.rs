//! The lenient parser's stack of open elements.
//!
//! An element past the depth cap makes no node, but it stays on the stack so that its end tag does not
//! close another.

use std::borrow::Cow;

use crate::provenance::Flags;
use crate::syntax::{MAX_DEPTH, Nesting, Tag, lowercased};
use crate::tree::ContainerStart;

/// An element whose start tag has been read, and which is not yet closed.
pub(super) struct OpenElement<'s> {
    pub(super) tag: Tag,
    /// As the source spells it.
    pub(super) name: &'s str,
    /// Where its start tag begins in the source.
    pub(super) start: usize,
    /// Where its attributes and children begin in the parser's output.
    pub(super) begun: ContainerStart,
    /// Whether an attribute of its points into the source.
    pub(super) borrows: bool,
    /// The flags of its record so far.
    pub(super) flags: Flags,
    /// The [`Nesting`] mask of the elements that a start tag directly inside it could close.
    pub(super) exposed: u16,
}

impl OpenElement<'_> {
    #[inline]
    pub(super) fn is(&self, tag: Tag, name: &str) -> bool {
        self.tag == tag && (tag != Tag::Other || self.name.eq_ignore_ascii_case(name))
    }
}

#[derive(Default)]
pub(super) struct OpenElements<'s> {
    stack: Vec<OpenElement<'s>>,
    /// How many of each name are open past the cap, where a search could be long.
    overflow: ahash::AHashMap<Cow<'s, str>, usize>,
}

impl<'s> OpenElements<'s> {
    /// Whether an element opened now would be past the cap, and so make no node.
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.stack.len() >= MAX_DEPTH
    }

    pub(super) fn depth(&self) -> usize {
        self.stack.len()
    }

    /// The name of the innermost open element that passes `test`, among those within the cap.
    pub(super) fn find_name(&self, test: impl Fn(&str) -> bool) -> Option<&'s str> {
        self.stack.iter().take(MAX_DEPTH).rev().map(|open| open.name).find(|name| test(name))
    }

    /// Whether some open element is past the cap.
    #[inline]
    pub(super) fn overflows(&self) -> bool {
        self.stack.len() > MAX_DEPTH
    }

    #[inline]
    pub(super) fn exposed(&self) -> u16 {
        self.stack.last().map_or(0, |open| open.exposed)
    }

    /// Whether a start tag for `tag` closes some open element.
    #[inline]
    pub(super) fn is_closed_by(&self, tag: Tag) -> bool {
        self.exposed() & Nesting::of(tag).closes != 0
    }

    #[inline(always)]
    pub(super) fn contains(&self, tag: Tag, name: &str) -> bool {
        let capped = &self.stack[..self.stack.len().min(MAX_DEPTH)];
        capped.iter().rev().any(|open| open.is(tag, name))
            || (self.is_full() && self.is_open_past_cap(name))
    }

    #[inline(always)]
    pub(super) fn push(&mut self, open: OpenElement<'s>) {
        if self.is_full() {
            *self.count_past_cap(open.name) += 1;
        }
        self.stack.push(open);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<OpenElement<'s>> {
        let open = self.stack.pop()?;
        if self.is_full() {
            *self.count_past_cap(open.name) -= 1;
        }
        Some(open)
    }

    #[cold]
    fn is_open_past_cap(&self, name: &str) -> bool {
        self.overflow.get(&*lowercased(name)).is_some_and(|&count| count > 0)
    }

    #[cold]
    fn count_past_cap(&mut self, name: &'s str) -> &mut usize {
        self.overflow.entry(lowercased(name)).or_default()
    }
}
