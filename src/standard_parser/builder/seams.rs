//! Noting the [seams](crate::provenance::Seam) of a parse, and taking a parse up again at one.

use super::arena::{Arena, DraftId};
use super::class::Class;
use super::{Mode, TreeBuilder};
use crate::data_model::TokenKind;
use crate::provenance::Record;
use crate::standard_parser::marks::Marks;
use crate::standard_parser::tokenizer::{Lexeme, State, Token};
use crate::syntax::Tag;
use crate::tree::{Node, Space};

/// A seam's state is the position of its mode here, from 1, and the flags below.
const MODES: [Mode; 7] = [
    Mode::InBody,
    Mode::InCell,
    Mode::InRow,
    Mode::InTableBody,
    Mode::InTable,
    Mode::InHead,
    Mode::InCaption,
];
const MODE: u32 = 7;
const FRAMESET_OK: u32 = 1 << 3;
/// The form pointer is the innermost open `form`.
const FORM_OPEN: u32 = 1 << 4;
/// The form pointer is an element that has been closed.
const FORM_CLOSED: u32 = 1 << 5;

impl TreeBuilder<'_> {
    /// Notes a seam after the token that has just been handled, if it began or ended a node.
    #[inline(always)]
    pub(super) fn note_seam(&mut self) {
        let (span, state) = (self.token.span, self.seam_state());
        let current = self.stack.current().holder;
        let (node, flags) = match self.arena[current].last_child {
            None if self.arena[current].span == span => {
                (current, Record::opening_flags(span.len(), state))
            }
            Some(last) if self.arena[last].span.end == span.end => {
                (last, Record::closing_flags(state))
            }
            _ => return,
        };
        self.arena[node].marks |= Marks(flags);
    }

    /// All of the state that the open elements do not imply; 0 if there is more than a seam holds.
    #[inline(always)]
    fn seam_state(&self) -> u32 {
        let Some(mode) = MODES.iter().position(|&mode| mode == self.mode) else { return 0 };
        let form = match self.form {
            None => 0,
            Some(form) if self.arena[form].open == 0 => FORM_CLOSED,
            Some(_) => FORM_OPEN,
        };
        let is_finished = match self.token.kind {
            TokenKind::StartTag => !self.skip_newline && self.tokenizer.state == State::Data,
            TokenKind::EndTag => true,
            TokenKind::Character => false,
            // It may have been cut short.
            _ => self.tokenizer.offset() < self.tokenizer.strings.source.len(),
        };
        // An open formatting element that is not listed is disturbed, and has no seams inside. So
        // where it matters, equal counts mean that the list mirrors the stack.
        let is_implied = (self.formatting.len, self.formatting.markers)
            == (self.stack.formatting, self.stack.markers)
            && self.template_modes.is_empty()
            && !self.stack.has(Tag::Select)
            && !self.commented_after_body;
        if is_finished && is_implied {
            (mode as u32 + 1) | (u32::from(self.frameset_ok) * FRAMESET_OK) | form
        } else {
            0
        }
    }

    /// Restores the parser as it was at a seam. The input must begin with a start tag for each of
    /// `ancestors`, outermost first. Returns the drafts that stand for them.
    pub(in crate::standard_parser) fn reopen(
        &mut self,
        ancestors: &[&Node],
        state: u32,
    ) -> Reopened {
        let mut drafts = vec![Arena::ROOT];
        for ancestor in ancestors {
            let Some(Lexeme { token: Token::Start(token), span, .. }) = self.next_lexeme() else {
                break;
            };
            self.token = self.tag(TokenKind::StartTag, &token, span);
            match ancestor.space() {
                Space::Html => drop(self.insert(&token)),
                space => self.insert_foreign(&token, space),
            }
            let (element, class) = (self.stack.current().node, self.stack.current().class);
            if class.is(Class::FORMATTING) {
                self.list(element, token.tag, span);
            }
            self.formatting.markers += u32::from(class.is(Class::MARKER));
            drafts.push(element);
        }
        // With no such element open, these give the root, which serves as any closed element.
        let [head, form] = [Tag::Head, Tag::Form].map(|tag| self.stack[self.stack.last(tag)].node);
        self.head = Some(head);
        self.form = (state & FORM_OPEN != 0)
            .then_some(form)
            .or((state & FORM_CLOSED != 0).then_some(Arena::ROOT));
        self.frameset_ok = state & FRAMESET_OK != 0;
        self.mode = MODES[(state & MODE).saturating_sub(1) as usize];
        Reopened(drafts)
    }

    /// The depth of the outermost reopened node that has been disturbed. What the parser did to it
    /// would have involved its earlier content, which is not here.
    pub(in crate::standard_parser) fn first_disturbed(&self, reopened: &Reopened) -> Option<usize> {
        reopened.0.iter().position(|&draft| self.arena[draft].marks.has(Marks::DISTURBED))
    }

    /// Whether an `<html>` or `<body>` tag came when its element existed already.
    pub(in crate::standard_parser) fn has_repeated_root(&self) -> bool {
        !self.merged.is_empty()
    }
}

/// The root, and then the stand-ins for the elements that were open at a seam.
pub(in crate::standard_parser) struct Reopened(Vec<DraftId>);

/// Whether the attributes of an open element can affect what is parsed after its start tag.
pub(crate) fn attributes_matter(element: &Node) -> bool {
    Class::of(element.tag(), element.space()).is(Class::FORMATTING.and(Class::ANNOTATION))
}
