//! SVG and MathML: <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inforeign>.

use crate::parse::standard::builder::TreeBuilder;
use crate::parse::standard::builder::class::Class;
use crate::parse::standard::tokenizer::{TagToken, Text, Token};
use crate::syntax::Tag::*;
use crate::syntax::TagSet;
use crate::tree::Space;

const INTEGRATION: Class = Class::HTML_INTEGRATION.and(Class::TEXT_INTEGRATION);

/// The start tags that end foreign content.
#[rustfmt::skip]
const BREAKOUTS: TagSet = TagSet::of(&[
    B, Big, Blockquote, Body, Br, Center, Code, Dd, Div, Dl, Dt, Em, Embed, H1, H2, H3, H4, H5, H6,
    Head, Hr, I, Img, Li, Listing, Menu, Meta, Nobr, Ol, P, Pre, Ruby, S, Small, Span, Strong,
    Strike, Sub, Sup, Table, Tt, U, Ul, Var,
]);

impl TreeBuilder<'_> {
    /// Handles a token while the adjusted current node is foreign, and of `class`:
    /// <https://html.spec.whatwg.org/multipage/parsing.html#tree-construction-dispatcher>.
    #[inline(never)]
    pub(in crate::parse::standard::builder) fn dispatch_in_foreign_node(
        &mut self,
        class: Class,
        token: &Token,
    ) {
        let is_html = match token {
            Token::Start(start) => {
                class.is(Class::HTML_INTEGRATION)
                    || (class.is(Class::TEXT_INTEGRATION)
                        && !matches!(start.tag, Mglyph | Malignmark))
                    || (class.is(Class::ANNOTATION) && start.tag == Svg)
            }
            Token::Space(_) | Token::Text(_) | Token::Null => class.is(INTEGRATION),
            Token::Eof => true,
            _ => false,
        };
        self.rule = self.mode;
        if is_html { self.apply(self.mode, token) } else { self.in_foreign_content(class, token) }
    }

    fn in_foreign_content(&mut self, class: Class, token: &Token) {
        match token {
            Token::Null => {
                self.error();
                let value = self.tokenizer.strings.add("\u{FFFD}");
                self.insert_text(&Text { span: self.token.span, value, references: false });
            }
            Token::Space(text) | Token::Text(text) => {
                self.insert_text(text);
                self.frameset_ok = self.frameset_ok && text.is_space(&self.tokenizer.strings);
            }
            Token::Comment(_) | Token::Instruction { .. } => self.insert_comment(token),
            Token::Start(start) if self.breaks_out(start) => self.leave_foreign_content(token),
            Token::End(TagToken { tag: Br | P, .. }) => self.leave_foreign_content(token),
            Token::Start(start) => {
                self.insert_foreign(
                    start,
                    if class.is(Class::SVG) { Space::Svg } else { Space::MathMl },
                );
            }
            Token::End(_) => self.foreign_end_tag(token),
            _ => self.error(),
        }
    }

    fn breaks_out(&self, start: &TagToken) -> bool {
        BREAKOUTS.contains(start.tag)
            || (start.tag == Font
                && self
                    .attributes(start)
                    .any(|(name, _)| matches!(name, "color" | "face" | "size")))
    }

    fn leave_foreign_content(&mut self, token: &Token) {
        self.error();
        while self.stack.current().class.is(Class::FOREIGN)
            && !self.stack.current().class.is(INTEGRATION)
        {
            self.pop();
        }
        self.apply(self.mode, token);
    }

    fn foreign_end_tag(&mut self, token: &Token) {
        let current = *self.stack.current();
        if !current.name.is_spelled(self.token.name) {
            self.error();
        }
        let entry = self.stack.last_named(self.token.name.foreign());
        if self.stack[entry].rank > current.nearest.html {
            self.pop_through(entry);
        } else if current.tag != Html {
            self.apply(self.mode, token);
        }
    }
}
