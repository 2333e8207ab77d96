//! End tags in the "in body" mode:
//! <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody>.

use super::body::HEADINGS;
use crate::parse::standard::builder::{Mode, TreeBuilder};
use crate::parse::standard::tokenizer::{TagToken, Token};
use crate::syntax::Tag::{self, *};

impl TreeBuilder<'_> {
    pub(super) fn body_end_tag(&mut self, token: &Token, tag: Tag) {
        match tag {
            Template => self.apply(Mode::InHead, token),
            Body | Html if !self.stack.in_scope(Body) => self.error(),
            Body | Html => {
                self.expect_body_finished();
                self.switch_to(Mode::AfterBody);
                if tag == Html {
                    self.apply(Mode::AfterBody, token);
                }
            }
            Form if !self.stack.has(Template) => self.form_end_tag(),
            Address | Article | Aside | Blockquote | Button | Center | Details | Dialog | Dir
            | Div | Dl | Fieldset | Figcaption | Figure | Footer | Header | Hgroup | Listing
            | Main | Menu | Nav | Ol | Pre | Search | Section | Select | Summary | Ul | Form
            | Dd | Dt => {
                self.close_if(self.stack.in_scope(tag), tag);
            }
            P => {
                if !self.stack.in_button_scope(P) {
                    self.error();
                    self.insert_implied(P);
                }
                self.close(self.stack.last(P));
            }
            Li => self.close_if(self.stack.in_list_item_scope(Li), Li),
            H1 | H2 | H3 | H4 | H5 | H6 => self.heading_end_tag(tag),
            A | B | Big | Code | Em | Font | I | Nobr | S | Small | Strike | Strong | Tt | U => {
                self.adoption_agency(tag);
            }
            Applet | Marquee | Object if self.stack.in_scope(tag) => {
                self.close(self.stack.last(tag));
                self.clear_formatting_to_marker();
            }
            Applet | Marquee | Object => self.error(),
            Br => {
                self.error();
                self.begin_content();
                self.insert_closed(&TagToken::implied(Br));
            }
            _ => self.any_other_end_tag(self.token.name),
        }
    }

    #[inline]
    fn close_if(&mut self, in_scope: bool, tag: Tag) {
        if in_scope { self.close(self.stack.last(tag)) } else { self.error() }
    }

    pub(super) fn expect_body_finished(&mut self) {
        if self.stack.unfinished > 0 {
            self.error();
        }
    }

    fn form_end_tag(&mut self) {
        let form = self.form.take().map_or(0, |form| self.arena[form].open);
        if !self.stack.is_in_scope(form) {
            return self.error();
        }
        self.generate_implied_end_tags(None);
        if self.stack.top() != form {
            self.error();
        }
        self.remove_open(form);
    }

    /// The end tag of any heading closes any heading.
    fn heading_end_tag(&mut self, tag: Tag) {
        let heading = self.stack.last_of(&HEADINGS);
        if !self.stack.is_in_scope(heading) {
            return self.error();
        }
        self.generate_implied_end_tags(None);
        if self.stack.current().tag != tag {
            self.error();
        }
        self.pop_through(heading);
    }
}
