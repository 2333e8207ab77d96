//! The modes that come after the body, and those for framesets.

use crate::parse::standard::builder::insert::InsertionPoint;
use crate::parse::standard::builder::{Mode, TreeBuilder};
use crate::parse::standard::tokenizer::{TagToken, Token};
use crate::syntax::Tag::*;

impl TreeBuilder<'_> {
    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-afterbody>
    pub(in crate::parse::standard::builder) fn after_body(&mut self, token: &Token) {
        match token {
            Token::Space(_) | Token::Start(TagToken { tag: Html, .. }) => {
                self.apply(Mode::InBody, token)
            }
            Token::Comment(_) | Token::Instruction { .. } => {
                let html = self.stack.last(Html);
                let place = self.place_in(html, self.stack[html].depth);
                self.insert_comment_at(token, place);
            }
            Token::Doctype(_) => self.error(),
            Token::End(end) if end.tag == Html && self.context.is_some() => self.error(),
            Token::End(end) if end.tag == Html => self.switch_to(Mode::AfterAfterBody),
            Token::Eof => self.stop(),
            _ => {
                self.error();
                self.reprocess_in(Mode::InBody, token);
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inframeset>
    pub(in crate::parse::standard::builder) fn in_frameset(&mut self, token: &Token) {
        let at_root = self.stack.current().tag == Html;
        match token {
            Token::Start(start) if start.tag == Frameset => {
                self.insert(start);
            }
            Token::End(end) if end.tag == Frameset && !at_root => {
                self.pop();
                if self.context.is_none() && self.stack.current().tag != Frameset {
                    self.switch_to(Mode::AfterFrameset);
                }
            }
            Token::Start(start) if start.tag == Frame => self.insert_void(start),
            Token::Eof if !at_root => {
                self.error();
                self.stop();
            }
            _ => self.around_frames(token),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-afterframeset>
    pub(in crate::parse::standard::builder) fn after_frameset(&mut self, token: &Token) {
        match token {
            Token::End(end) if end.tag == Html => self.switch_to(Mode::AfterAfterFrameset),
            _ => self.around_frames(token),
        }
    }

    /// The rules that the three frameset modes share.
    fn around_frames(&mut self, token: &Token) {
        match token {
            Token::Space(text) => self.insert_text(text),
            Token::Comment(_) | Token::Instruction { .. } => self.insert_comment(token),
            Token::Start(start) if start.tag == Html => self.apply(Mode::InBody, token),
            Token::Start(start) if start.tag == Noframes => self.apply(Mode::InHead, token),
            Token::Eof => self.stop(),
            _ => self.error_for_each(token),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#the-after-after-body-insertion-mode>
    pub(in crate::parse::standard::builder) fn after_after_body(&mut self, token: &Token) {
        match token {
            Token::Comment(_) | Token::Instruction { .. } => {
                self.insert_comment_at(token, InsertionPoint::ROOT)
            }
            Token::Doctype(_) | Token::Space(_) | Token::Start(TagToken { tag: Html, .. }) => {
                self.apply(Mode::InBody, token);
            }
            Token::Eof => self.stop(),
            _ => {
                self.error();
                self.reprocess_in(Mode::InBody, token);
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#the-after-after-frameset-insertion-mode>
    pub(in crate::parse::standard::builder) fn after_after_frameset(&mut self, token: &Token) {
        match token {
            Token::Comment(_) | Token::Instruction { .. } => {
                self.insert_comment_at(token, InsertionPoint::ROOT)
            }
            Token::Doctype(_) | Token::Space(_) => self.apply(Mode::InBody, token),
            _ => self.around_frames(token),
        }
    }
}
