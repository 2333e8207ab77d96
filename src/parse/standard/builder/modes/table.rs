//! The modes for tables and their parts.

use crate::parse::standard::builder::class::Class;
use crate::parse::standard::builder::{Current, Mode, TreeBuilder};
use crate::parse::standard::tokenizer::{TagToken, Text, Token};
use crate::syntax::Tag::{self, *};

const SECTIONS: [Tag; 3] = [Tbody, Thead, Tfoot];

/// Whether a start tag belongs directly in a table or in a part of one.
fn is_table_part(tag: Tag) -> bool {
    matches!(tag, Caption | Col | Colgroup | Tbody | Td | Tfoot | Th | Thead | Tr)
}

/// Whether an end tag that closes nothing in a table is ignored, and not treated as in body.
fn is_structural(tag: Tag) -> bool {
    is_table_part(tag) || matches!(tag, Body | Html)
}

impl TreeBuilder<'_> {
    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intable>
    pub(in crate::parse::standard::builder) fn in_table(&mut self, token: &Token) {
        let current = self.stack.current();
        match token {
            Token::Space(_) | Token::Text(_) | Token::Null
                if current.class.is(Class::FOSTERS) || current.tag == Template =>
            {
                self.original_mode = self.mode;
                self.reprocess_in(Mode::InTableText, token);
            }
            Token::Comment(_) | Token::Instruction { .. } => self.insert_comment(token),
            Token::Doctype(_) => self.error(),
            Token::Start(start) => self.table_start_tag(token, start),
            Token::End(end) => match end.tag {
                Table if self.stack.in_table_scope(Table) => self.close_table(),
                Table => self.error(),
                tag if is_structural(tag) => self.error(),
                Template => self.apply(Mode::InHead, token),
                _ => self.foster(token),
            },
            Token::Eof => self.apply(Mode::InBody, token),
            _ => self.foster(token),
        }
    }

    fn table_start_tag(&mut self, token: &Token, start: &TagToken) {
        if is_table_part(start.tag) {
            self.clear_stack_to(&[Table]);
        }
        match start.tag {
            Caption => {
                self.formatting.markers += 1;
                self.insert(start);
                self.switch_to(Mode::InCaption);
            }
            Colgroup => {
                self.insert(start);
                self.switch_to(Mode::InColumnGroup);
            }
            Col => {
                self.insert_implied(Colgroup);
                self.reprocess_in(Mode::InColumnGroup, token);
            }
            Tbody | Tfoot | Thead => {
                self.insert(start);
                self.switch_to(Mode::InTableBody);
            }
            Td | Th | Tr => {
                self.insert_implied(Tbody);
                self.reprocess_in(Mode::InTableBody, token);
            }
            Table => {
                self.error();
                if self.stack.in_table_scope(Table) {
                    self.close_table();
                    self.apply(self.mode, token);
                }
            }
            Style | Script | Template => self.apply(Mode::InHead, token),
            Input if self.is_hidden_input(start) => {
                self.error();
                self.insert_void(start);
            }
            Form => {
                self.error();
                if self.form.is_none() && !self.stack.has(Template) {
                    self.form = Some(self.insert_closed(start));
                }
            }
            _ => self.foster(token),
        }
    }

    fn close_table(&mut self) {
        self.pop_through(self.stack.last(Table));
        self.reset_mode();
    }

    /// Closes all that is above the last of `tags`, of `template` and of `html`.
    fn clear_stack_to(&mut self, tags: &[Tag]) {
        let is_context = |tag| tags.contains(&tag) || matches!(tag, Template | Html);
        while !is_context(self.stack.current().tag) && self.stack.top() != 0 {
            self.pop();
        }
    }

    /// Handles what has no place in a table as in body, but puts it before the table.
    fn foster(&mut self, token: &Token) {
        self.error_for_each(token);
        let before = std::mem::replace(&mut self.foster_parenting, true);
        self.apply(Mode::InBody, token);
        self.foster_parenting = before;
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intabletext>
    pub(in crate::parse::standard::builder) fn in_table_text(&mut self, token: &Token) {
        match token {
            Token::Null => self.error(),
            Token::Space(text) | Token::Text(text) => self.table_text.push(*text),
            _ => {
                let mut pending = std::mem::take(&mut self.table_text);
                if pending.iter().all(|text| text.is_space(&self.tokenizer.strings)) {
                    pending.drain(..).for_each(|text| self.insert_text(&text));
                } else {
                    let current = self.token;
                    pending.drain(..).for_each(|text| self.foster_text(text));
                    self.token = current;
                }
                self.table_text = pending;
                self.reprocess_in(self.original_mode, token);
            }
        }
    }

    fn foster_text(&mut self, mut text: Text) {
        while let Some(run) = text.next_run(&self.tokenizer.strings) {
            self.token = Current::characters(run.span);
            self.foster(&Token::Text(run));
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incaption>
    pub(in crate::parse::standard::builder) fn in_caption(&mut self, token: &Token) {
        let reprocess = match token {
            Token::End(end) if end.tag == Caption => false,
            Token::End(end) if end.tag == Table => true,
            Token::Start(start) if is_table_part(start.tag) => true,
            Token::End(end) if is_structural(end.tag) => return self.error(),
            _ => return self.apply(Mode::InBody, token),
        };
        if !self.stack.in_table_scope(Caption) {
            return self.error();
        }
        self.close(self.stack.last(Caption));
        self.clear_formatting_to_marker();
        self.switch_to(Mode::InTable);
        if reprocess {
            self.apply(Mode::InTable, token);
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incolgroup>
    pub(in crate::parse::standard::builder) fn in_column_group(&mut self, token: &Token) {
        match token {
            Token::Space(text) => self.insert_text(text),
            Token::Comment(_) | Token::Instruction { .. } => self.insert_comment(token),
            Token::Doctype(_) | Token::End(TagToken { tag: Col, .. }) => self.error(),
            Token::Start(TagToken { tag: Html, .. }) | Token::Eof => {
                self.apply(Mode::InBody, token)
            }
            Token::Start(start) if start.tag == Col => self.insert_void(start),
            Token::Start(tag) | Token::End(tag) if tag.tag == Template => {
                self.apply(Mode::InHead, token)
            }
            _ if self.stack.current().tag != Colgroup => self.error_for_each(token),
            Token::End(end) if end.tag == Colgroup => {
                self.pop();
                self.switch_to(Mode::InTable);
            }
            _ => {
                self.pop();
                self.reprocess_in(Mode::InTable, token);
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intbody>
    pub(in crate::parse::standard::builder) fn in_table_body(&mut self, token: &Token) {
        match token {
            Token::Start(start) if start.tag == Tr => {
                self.clear_stack_to(&SECTIONS);
                self.insert(start);
                self.switch_to(Mode::InRow);
            }
            Token::Start(TagToken { tag: Th | Td, .. }) => {
                self.error();
                self.clear_stack_to(&SECTIONS);
                self.insert_implied(Tr);
                self.reprocess_in(Mode::InRow, token);
            }
            Token::End(end)
                if SECTIONS.contains(&end.tag) && self.stack.in_table_scope(end.tag) =>
            {
                self.close_part(&SECTIONS, Mode::InTable);
            }
            Token::Start(TagToken {
                tag: Caption | Col | Colgroup | Tbody | Tfoot | Thead,
                ..
            })
            | Token::End(TagToken { tag: Table, .. }) => {
                if !SECTIONS.iter().any(|&section| self.stack.in_table_scope(section)) {
                    return self.error();
                }
                self.close_part(&SECTIONS, Mode::InTable);
                self.apply(Mode::InTable, token);
            }
            Token::End(end) if is_structural(end.tag) => self.error(),
            _ => self.apply(Mode::InTable, token),
        }
    }

    fn close_part(&mut self, tags: &[Tag], next: Mode) {
        self.clear_stack_to(tags);
        self.pop();
        self.switch_to(next);
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intr>
    pub(in crate::parse::standard::builder) fn in_row(&mut self, token: &Token) {
        let reprocess = match token {
            Token::Start(start) if matches!(start.tag, Th | Td) => {
                self.clear_stack_to(&[Tr]);
                self.insert(start);
                self.formatting.markers += 1;
                return self.switch_to(Mode::InCell);
            }
            Token::End(end) if end.tag == Tr => false,
            Token::End(end) if end.tag == Table => true,
            Token::Start(start) if is_table_part(start.tag) => true,
            Token::End(end)
                if SECTIONS.contains(&end.tag) && self.stack.in_table_scope(end.tag) =>
            {
                true
            }
            Token::End(end) if is_structural(end.tag) => return self.error(),
            _ => return self.apply(Mode::InTable, token),
        };
        if !self.stack.in_table_scope(Tr) {
            return self.error();
        }
        self.close_part(&[Tr], Mode::InTableBody);
        if reprocess {
            self.apply(Mode::InTableBody, token);
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-intd>
    pub(in crate::parse::standard::builder) fn in_cell(&mut self, token: &Token) {
        let reprocess = match token {
            Token::End(end) if matches!(end.tag, Td | Th | Table | Tbody | Tfoot | Thead | Tr) => {
                if !self.stack.in_table_scope(end.tag) {
                    return self.error();
                }
                !matches!(end.tag, Td | Th)
            }
            Token::Start(start) if is_table_part(start.tag) => true,
            Token::End(end) if is_structural(end.tag) => return self.error(),
            _ => return self.apply(Mode::InBody, token),
        };
        self.close(self.stack.last_of(&[Td, Th]));
        self.clear_formatting_to_marker();
        self.switch_to(Mode::InRow);
        if reprocess {
            self.apply(Mode::InRow, token);
        }
    }
}
