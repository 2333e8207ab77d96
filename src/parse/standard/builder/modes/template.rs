//! The "in template" insertion mode, and the start and end of a `<template>` element.
//!
//! A template may hold parts of a table with no `table` around them. So its first start tag, apart
//! from those that belong in a head, chooses the mode for its content: `<td>` chooses "in row".
//! `template_modes` keeps that choice for each open template.

use crate::parse::standard::builder::class::Class;
use crate::parse::standard::builder::{Mode, TreeBuilder};
use crate::parse::standard::tokenizer::{TagToken, Token};
use crate::syntax::Tag::*;

impl TreeBuilder<'_> {
    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intemplate>
    pub(in crate::parse::standard::builder) fn in_template(&mut self, token: &Token) {
        match token {
            Token::Start(start) => {
                let mode = match start.tag {
                    Base | Basefont | Bgsound | Link | Meta | Noframes | Script | Style
                    | Template | Title => {
                        return self.apply(Mode::InHead, token);
                    }
                    Caption | Colgroup | Tbody | Tfoot | Thead => Mode::InTable,
                    Col => Mode::InColumnGroup,
                    Tr => Mode::InTableBody,
                    Td | Th => Mode::InRow,
                    _ => Mode::InBody,
                };
                self.template_modes.pop();
                self.template_modes.push(mode);
                self.reprocess_in(mode, token);
            }
            Token::End(end) if end.tag == Template => self.apply(Mode::InHead, token),
            Token::End(_) => self.error(),
            Token::Eof if !self.stack.has(Template) => self.stop(),
            Token::Eof => {
                self.error();
                self.close_template();
            }
            _ => self.apply(Mode::InBody, token),
        }
    }

    /// The "in head" rule for `<template>`.
    pub(super) fn open_template(&mut self, token: &TagToken) {
        // "Insert a marker", so that formatting from outside is not reopened in the template.
        self.formatting.markers += 1;
        self.frameset_ok = false;
        self.switch_to(Mode::InTemplate);
        self.template_modes.push(Mode::InTemplate);
        self.insert_template(token);
    }

    /// The "in head" rule for `</template>`.
    pub(super) fn template_end_tag(&mut self) {
        if !self.stack.has(Template) {
            return self.error();
        }
        // "Generate all implied end tags thoroughly".
        while self.stack.current().class.is(Class::IMPLIED_END)
            || matches!(
                self.stack.current().tag,
                Caption | Colgroup | Tbody | Td | Tfoot | Th | Thead | Tr
            )
        {
            self.pop();
        }
        if self.stack.current().tag != Template {
            self.error();
        }
        self.close_template();
    }

    /// Closes the innermost template and all that is open in it, at its end tag or the input's end.
    fn close_template(&mut self) {
        self.pop_through(self.stack.last(Template));
        self.clear_formatting_to_marker();
        self.template_modes.pop();
        self.reset_mode();
    }
}
