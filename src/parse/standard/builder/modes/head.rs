//! The modes that come before the body, and the mode for raw text.

use crate::parse::drafts::Content;
use crate::parse::standard::builder::insert::InsertionPoint;
use crate::parse::standard::builder::{Mode, TreeBuilder, quirks};
use crate::parse::standard::tokenizer::{State, TagToken, Token};
use crate::provenance::DocumentMode;
use crate::provenance::Flags;
use crate::syntax::Tag::*;

impl TreeBuilder<'_> {
    /// <https://html.spec.whatwg.org/multipage/parsing.html#the-initial-insertion-mode>
    pub(in crate::parse::standard::builder) fn initial(&mut self, token: &Token) {
        match token {
            Token::Space(_) => {}
            Token::Comment(_) | Token::Instruction { .. } => {
                self.insert_comment_at(token, InsertionPoint::ROOT)
            }
            Token::Doctype(doctype) => {
                if !quirks::is_conforming(doctype, &self.tokenizer.strings) {
                    self.error();
                }
                self.arena.doctype = *doctype;
                let node = self.create(Content::Doctype, Some(self.token.span));
                self.put(node, InsertionPoint::ROOT);
                self.document_mode = quirks::document_mode(doctype, &self.tokenizer.strings);
                self.switch_to(Mode::BeforeHtml);
            }
            _ => {
                self.error();
                self.document_mode = DocumentMode::Quirks;
                self.reprocess_in(Mode::BeforeHtml, token);
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#the-before-html-insertion-mode>
    pub(in crate::parse::standard::builder) fn before_html(&mut self, token: &Token) {
        match token {
            Token::Doctype(_) => self.error(),
            Token::Comment(_) | Token::Instruction { .. } => {
                self.insert_comment_at(token, InsertionPoint::ROOT)
            }
            Token::Space(_) => {}
            Token::Start(start) if start.tag == Html => {
                self.insert(start);
                self.switch_to(Mode::BeforeHead);
            }
            Token::End(end) if !matches!(end.tag, Head | Body | Html | Br) => self.error(),
            _ => {
                self.insert_implied(Html);
                self.reprocess_in(Mode::BeforeHead, token);
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#the-before-head-insertion-mode>
    pub(in crate::parse::standard::builder) fn before_head(&mut self, token: &Token) {
        match token {
            Token::Space(_) => {}
            Token::Comment(_) | Token::Instruction { .. } => self.insert_comment(token),
            Token::Doctype(_) => self.error(),
            Token::Start(start) if start.tag == Html => self.apply(Mode::InBody, token),
            Token::Start(start) if start.tag == Head => {
                self.head = Some(self.insert(start));
                self.switch_to(Mode::InHead);
            }
            Token::End(end) if !matches!(end.tag, Head | Body | Html | Br) => self.error(),
            _ => {
                self.head = Some(self.insert_implied(Head));
                self.reprocess_in(Mode::InHead, token);
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inhead>
    pub(in crate::parse::standard::builder) fn in_head(&mut self, token: &Token) {
        match token {
            Token::Space(text) => self.insert_text(text),
            Token::Comment(_) | Token::Instruction { .. } => self.insert_comment(token),
            Token::Doctype(_) => self.error(),
            Token::Start(start) => match start.tag {
                Html => self.apply(Mode::InBody, token),
                Base | Basefont | Bgsound | Link | Meta => self.insert_void(start),
                Title => self.insert_raw(start, State::Rcdata),
                Noscript if !self.scripting => {
                    self.insert(start);
                    self.switch_to(Mode::InHeadNoscript);
                }
                Noscript | Noframes | Style => self.insert_raw(start, State::Rawtext),
                Script => self.insert_raw(start, State::ScriptData),
                Template => self.open_template(start),
                Head => self.error(),
                _ => self.leave_head(token),
            },
            Token::End(end) => match end.tag {
                Head => {
                    self.pop();
                    self.switch_to(Mode::AfterHead);
                }
                Body | Html | Br => self.leave_head(token),
                Template => self.template_end_tag(),
                _ => self.error(),
            },
            _ => self.leave_head(token),
        }
    }

    fn leave_head(&mut self, token: &Token) {
        self.pop();
        self.reprocess_in(Mode::AfterHead, token);
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inheadnoscript>
    pub(in crate::parse::standard::builder) fn in_head_noscript(&mut self, token: &Token) {
        match token {
            Token::Doctype(_) => self.error(),
            Token::Start(start) if start.tag == Html => self.apply(Mode::InBody, token),
            Token::End(end) if end.tag == Noscript => {
                self.pop();
                self.switch_to(Mode::InHead);
            }
            Token::Space(_)
            | Token::Comment(_)
            | Token::Instruction { .. }
            | Token::Start(TagToken {
                tag: Basefont | Bgsound | Link | Meta | Noframes | Style,
                ..
            }) => {
                self.apply(Mode::InHead, token);
            }
            Token::Start(start) if matches!(start.tag, Head | Noscript) => self.error(),
            Token::End(end) if end.tag != Br => self.error(),
            _ => {
                self.error();
                self.pop();
                self.reprocess_in(Mode::InHead, token);
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#the-after-head-insertion-mode>
    pub(in crate::parse::standard::builder) fn after_head(&mut self, token: &Token) {
        match token {
            Token::Space(text) => self.insert_text(text),
            Token::Comment(_) | Token::Instruction { .. } => self.insert_comment(token),
            Token::Doctype(_) => self.error(),
            Token::Start(start) => match start.tag {
                Html => self.apply(Mode::InBody, token),
                Body => {
                    self.insert(start);
                    self.frameset_ok = false;
                    self.switch_to(Mode::InBody);
                }
                Frameset => {
                    self.insert(start);
                    self.switch_to(Mode::InFrameset);
                }
                Base | Basefont | Bgsound | Link | Meta | Noframes | Script | Style | Template
                | Title => {
                    self.error();
                    self.reenter_head(token);
                }
                Head => self.error(),
                _ => self.imply_body(token),
            },
            Token::End(end) if end.tag == Template => self.apply(Mode::InHead, token),
            Token::End(end) if !matches!(end.tag, Body | Html | Br) => self.error(),
            _ => self.imply_body(token),
        }
    }

    fn reenter_head(&mut self, token: &Token) {
        let Some(head) = self.head else { return };
        self.arena[head].flags |= Flags::DISTURBED;
        self.open_html(head, Head, self.stack.depth + 1);
        self.apply(Mode::InHead, token);
        self.remove_open(self.arena[head].open);
    }

    fn imply_body(&mut self, token: &Token) {
        self.insert_implied(Body);
        self.reprocess_in(Mode::InBody, token);
    }

    /// Opens an element whose content the tokenizer reads in `state`.
    pub(super) fn insert_raw(&mut self, token: &TagToken, state: State) {
        self.insert(token);
        (self.tokenizer.state, self.tokenizer.end_tag_name) = (state, token.tag.as_str());
        self.original_mode = self.mode;
        self.switch_to(Mode::Text);
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-incdata>
    pub(in crate::parse::standard::builder) fn in_text(&mut self, token: &Token) {
        match token {
            Token::Space(text) | Token::Text(text) => self.insert_text(text),
            _ => {
                if let Token::Eof = token {
                    self.error();
                }
                self.pop();
                self.switch_to(self.original_mode);
            }
        }
    }
}
