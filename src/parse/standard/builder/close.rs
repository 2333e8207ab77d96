//! Closing elements, which is also what gives their spans an end.

use super::class::Class;
use super::stack::{Name, OpenElement};
use super::{Mode, TreeBuilder};
use crate::provenance::Flags;
use crate::provenance::TokenKind;
use crate::syntax::Tag;

impl TreeBuilder<'_> {
    /// Closes the current node.
    pub(super) fn pop(&mut self) {
        if self.stack.top() == 0 {
            return;
        }
        let OpenElement { node, tag, .. } = *self.stack.current();
        self.end(self.stack.top());
        self.stack.pop();
        if tag == Tag::Option {
            self.option_closed(node);
        }
    }

    /// Closes an element wherever it is in the stack.
    pub(super) fn remove_open(&mut self, entry: u32) {
        if entry != self.stack.top() {
            self.arena[self.stack[entry].node].flags |= Flags::DISTURBED;
        }
        self.end(entry);
        self.drop_open(entry);
    }

    /// Takes an element off the stack without giving it an end.
    pub(super) fn drop_open(&mut self, entry: u32) {
        let OpenElement { node, tag, .. } = self.stack[entry];
        self.arena[node].open = 0;
        let visited = self.stack.remove(entry);
        self.meter.step(visited);
        if tag == Tag::Option {
            self.option_closed(node);
        }
    }

    /// Ends an element after the current token if that is its own end tag, and else before it.
    #[inline(always)]
    fn end(&mut self, entry: u32) {
        let OpenElement { node, name, .. } = self.stack[entry];
        let (draft, span) = (&mut self.arena[node], self.token.span);
        draft.open = 0;
        if self.token.kind == TokenKind::EndTag && self.token.name.is_spelled(name) {
            (draft.end_tag, draft.span.end) = (span.start, span.end);
        } else if span.start > draft.span.end {
            (draft.end_tag, draft.span.end) = (0, span.start);
        }
    }

    /// Closes everything above `entry`.
    #[inline]
    pub(super) fn pop_until(&mut self, entry: u32) {
        while self.stack.top() != entry && self.stack.top() != 0 {
            self.pop();
        }
    }

    /// Closes `entry` and everything above it.
    #[inline]
    pub(super) fn pop_through(&mut self, entry: u32) {
        self.pop_until(entry);
        self.pop();
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#generate-implied-end-tags>, except
    /// for elements with the tag `spared`.
    #[inline]
    pub(super) fn generate_implied_end_tags(&mut self, spared: Option<Tag>) {
        while self.stack.current().class.is(Class::IMPLIED_END)
            && Some(self.stack.current().tag) != spared
        {
            self.pop();
        }
    }

    /// Closes `entry`. It is an error if anything above it needed an end tag.
    #[inline]
    pub(super) fn close(&mut self, entry: u32) {
        if self.stack.top() != entry {
            self.generate_implied_end_tags(Some(self.stack[entry].tag));
            if self.stack.top() != entry {
                self.error();
            }
        }
        self.pop_through(entry);
    }

    /// Closes a `p` that is in button scope.
    #[inline]
    pub(super) fn close_paragraph(&mut self) {
        if self.stack.in_button_scope(Tag::P) {
            self.close(self.stack.last(Tag::P));
        }
    }

    /// The last rule for end tags in body.
    #[inline]
    pub(super) fn any_other_end_tag(&mut self, name: Name) {
        let entry = self.stack.last_named(name);
        if entry != 0 && self.stack[entry].rank >= self.stack.current().nearest.special {
            self.close(entry);
        } else {
            self.error();
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#reset-the-insertion-mode-appropriately>
    pub(super) fn reset_mode(&mut self) {
        self.switch_to(self.appropriate_mode());
    }

    pub(super) fn appropriate_mode(&self) -> Mode {
        use Tag::*;
        let deciders = [
            Td, Th, Tr, Tbody, Thead, Tfoot, Caption, Colgroup, Table, Template, Head, Body,
            Frameset, Html,
        ];
        let tag = match (self.stack[self.stack.last_of(&deciders)].tag, self.context) {
            (Html, Some(context)) if matches!(context.tag, Td | Th | Head) => Body,
            (Html, Some(context)) => context.tag,
            (tag, _) => tag,
        };
        match tag {
            Td | Th => Mode::InCell,
            Tr => Mode::InRow,
            Tbody | Thead | Tfoot => Mode::InTableBody,
            Caption => Mode::InCaption,
            Colgroup => Mode::InColumnGroup,
            Table => Mode::InTable,
            Template => self.template_modes.last().copied().unwrap_or(Mode::InTemplate),
            Head => Mode::InHead,
            Frameset => Mode::InFrameset,
            Html if self.head.is_none() => Mode::BeforeHead,
            Html => Mode::AfterHead,
            _ => Mode::InBody,
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#stop-parsing>
    pub(super) fn stop(&mut self) {
        self.pop_until(0);
        self.stopped = true;
    }
}
