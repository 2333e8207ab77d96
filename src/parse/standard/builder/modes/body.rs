//! The "in body" mode, apart from its end tags:
//! <https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody>.

use crate::parse::standard::builder::stack::Name;
use crate::parse::standard::builder::{Mode, TreeBuilder};
use crate::parse::standard::tokenizer::{State, TagToken, Text, Token};
use crate::provenance::DocumentMode;
use crate::provenance::Flags;
use crate::syntax::Tag::{self, *};
use crate::tree::Space;

pub(in crate::parse::standard::builder) const HEADINGS: [Tag; 6] = [H1, H2, H3, H4, H5, H6];

impl TreeBuilder<'_> {
    #[inline]
    pub(in crate::parse::standard::builder) fn in_body(&mut self, token: &Token) {
        match token {
            Token::Start(start) => self.body_start_tag(token, start),
            Token::End(end) => self.body_end_tag(token, end.tag),
            Token::Space(text) | Token::Text(text) => self.body_text(text),
            Token::Comment(_) | Token::Instruction { .. } => self.insert_comment(token),
            Token::Eof if !self.template_modes.is_empty() => self.apply(Mode::InTemplate, token),
            Token::Eof => {
                self.expect_body_finished();
                self.stop();
            }
            Token::Null | Token::Doctype(_) | Token::Gap => self.error(),
        }
    }

    #[inline]
    pub(in crate::parse::standard::builder) fn body_text(&mut self, text: &Text) {
        self.reconstruct_formatting();
        self.insert_text(text);
        self.frameset_ok = self.frameset_ok && text.is_space(&self.tokenizer.strings);
    }

    fn body_start_tag(&mut self, token: &Token, start: &TagToken) {
        match start.tag {
            Html | Body => self.repeated_root(start),
            Base | Basefont | Bgsound | Link | Meta | Noframes | Script | Style | Template
            | Title => {
                self.apply(Mode::InHead, token);
            }
            Frameset => self.frameset_in_body(start),
            Address | Article | Aside | Blockquote | Center | Details | Dialog | Dir | Div | Dl
            | Fieldset | Figcaption | Figure | Footer | Header | Hgroup | Main | Menu | Nav
            | Ol | P | Search | Section | Summary | Ul => {
                self.close_paragraph();
                self.insert(start);
            }
            H1 | H2 | H3 | H4 | H5 | H6 => {
                self.close_paragraph();
                if HEADINGS.contains(&self.stack.current().tag) {
                    self.error();
                    self.pop();
                }
                self.insert(start);
            }
            Pre | Listing => {
                self.close_paragraph();
                self.insert(start);
                (self.skip_newline, self.frameset_ok) = (true, false);
            }
            Form if self.form.is_some() && !self.stack.has(Template) => self.error(),
            Form => {
                self.close_paragraph();
                let form = self.insert(start);
                if !self.stack.has(Template) {
                    self.form = Some(form);
                }
            }
            Li => self.list_item(start, self.stack.last(Li)),
            Dd | Dt => self.list_item(start, self.stack.last_of(&[Dd, Dt])),
            Plaintext => {
                self.close_paragraph();
                self.insert(start);
                self.tokenizer.state = State::Plaintext;
            }
            Button => {
                if self.stack.in_scope(Button) {
                    self.error();
                    self.pop_through(self.stack.last(Button));
                }
                self.begin_content();
                self.insert(start);
            }
            A | B | Big | Code | Em | Font | I | Nobr | S | Small | Strike | Strong | Tt | U => {
                self.formatting_start_tag(start);
            }
            Applet | Marquee | Object => {
                self.begin_content();
                self.insert(start);
                self.formatting.markers += 1;
            }
            Table => {
                if self.document_mode != DocumentMode::Quirks {
                    self.close_paragraph();
                }
                self.insert(start);
                self.frameset_ok = false;
                self.switch_to(Mode::InTable);
            }
            Area | Br | Embed | Img | Keygen | Wbr => {
                self.begin_content();
                self.insert_void(start);
            }
            Param | Source | Track => self.insert_void(start),
            Hr => {
                self.close_paragraph();
                if self.stack.in_scope(Select) {
                    self.end_options(None);
                }
                self.insert_void(start);
                self.frameset_ok = false;
            }
            Image => {
                self.error();
                self.token.name = Name::html(Img);
                self.apply(self.mode, &Token::Start(TagToken { tag: Img, ..*start }));
            }
            Textarea => {
                (self.skip_newline, self.frameset_ok) = (true, false);
                self.insert_raw(start, State::Rcdata);
            }
            Xmp => {
                self.close_paragraph();
                self.begin_content();
                self.insert_raw(start, State::Rawtext);
            }
            Iframe => {
                self.frameset_ok = false;
                self.insert_raw(start, State::Rawtext);
            }
            Noembed => self.insert_raw(start, State::Rawtext),
            Noscript if self.scripting => self.insert_raw(start, State::Rawtext),
            Input | Select | Option | Optgroup | Selectedcontent => self.control_start_tag(start),
            Rb | Rtc | Rp | Rt => self.ruby_start_tag(start),
            Math | Svg => {
                self.reconstruct_formatting();
                self.insert_foreign(
                    start,
                    if start.tag == Svg { Space::Svg } else { Space::MathMl },
                );
            }
            Caption | Col | Colgroup | Frame | Head | Tbody | Td | Tfoot | Th | Thead | Tr => {
                self.error()
            }
            _ => {
                self.reconstruct_formatting();
                self.insert(start);
            }
        }
    }

    /// Prepares for inline content that a `frameset` can no longer replace.
    #[inline]
    pub(super) fn begin_content(&mut self) {
        self.reconstruct_formatting();
        self.frameset_ok = false;
    }

    fn repeated_root(&mut self, start: &TagToken) {
        self.error();
        if self.stack.has(start.tag) && !self.stack.has(Template) {
            self.frameset_ok &= start.tag != Body;
            self.merge_attributes(self.stack[self.stack.last(start.tag)].node, start);
        }
    }

    fn frameset_in_body(&mut self, start: &TagToken) {
        self.error();
        if self.stack.has(Body) && self.frameset_ok {
            let body = self.stack.last(Body);
            self.arena[self.stack[body].node].flags |= Flags::DISTURBED;
            self.arena.detach(self.stack[body].node);
            self.pop_through(body);
            self.insert(start);
            self.switch_to(Mode::InFrameset);
        }
    }

    /// `previous` is the last open item of the kind that this one closes.
    #[inline]
    fn list_item(&mut self, start: &TagToken, previous: u32) {
        self.frameset_ok = false;
        if previous != 0 && self.stack[previous].rank >= self.stack.current().nearest.list_barrier {
            self.close(previous);
        }
        self.close_paragraph();
        self.insert(start);
    }

    #[inline]
    fn formatting_start_tag(&mut self, start: &TagToken) {
        if start.tag == A
            && let Some(entry) = self.formatting.last_with(A)
        {
            let link = self.formatting[entry].node;
            self.error();
            self.adoption_agency(A);
            self.unlist(link);
            if self.arena[link].open != 0 {
                self.remove_open(self.arena[link].open);
            }
        }
        self.reconstruct_formatting();
        if start.tag == Nobr && self.stack.in_scope(Nobr) {
            self.error();
            self.adoption_agency(Nobr);
            self.reconstruct_formatting();
        }
        let element = self.insert(start);
        self.list(element, start.tag, self.token.span);
    }

    fn control_start_tag(&mut self, start: &TagToken) {
        let in_select = self.stack.in_scope(Select);
        match start.tag {
            Input | Select if self.context.is_some_and(|context| context.tag == Select) => {
                return self.error();
            }
            Input | Select if in_select => {
                self.error();
                self.pop_through(self.stack.last(Select));
            }
            Option if in_select => self.end_options(Some(Optgroup)),
            Optgroup if in_select => self.end_options(None),
            Option | Optgroup if self.stack.current().tag == Option => self.pop(),
            _ => {}
        }
        if start.tag == Select && in_select {
            return;
        }
        self.reconstruct_formatting();
        match start.tag {
            Input => {
                self.insert_void(start);
                self.frameset_ok = self.frameset_ok && self.is_hidden_input(start);
            }
            Select => {
                self.insert_select(start);
                self.frameset_ok = false;
            }
            Option => self.insert_option(start),
            Optgroup => self.insert_optgroup(start),
            _ => self.insert_selectedcontent(start),
        }
    }

    /// Ends the open option, and its group unless that is `spared`.
    fn end_options(&mut self, spared: std::option::Option<Tag>) {
        self.generate_implied_end_tags(spared);
        if self.stack.in_scope(Option) || (spared.is_none() && self.stack.in_scope(Optgroup)) {
            self.error();
        }
    }

    pub(super) fn is_hidden_input(&self, input: &TagToken) -> bool {
        self.attribute(input, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("hidden"))
    }

    fn ruby_start_tag(&mut self, start: &TagToken) {
        let container = matches!(start.tag, Rp | Rt).then_some(Rtc);
        if self.stack.in_scope(Ruby) {
            self.generate_implied_end_tags(container);
            let parent = self.stack.current().tag;
            if parent != Ruby && Some(parent) != container {
                self.error();
            }
        }
        self.insert(start);
    }
}
