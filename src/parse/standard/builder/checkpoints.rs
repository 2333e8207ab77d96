//! The tree builder's side of [`reparse`](crate::parse::reparse): noting its state where a parse could be
//! resumed, and restoring that state.

use super::TreeBuilder;
use super::class::Class;
use crate::parse::drafts::{Arena, DraftId};
use crate::parse::standard::tokenizer::{Lexeme, State, Token};
use crate::provenance::TokenKind;
use crate::provenance::{Flags, FormPointer, ParserState};
use crate::syntax::Tag;
use crate::tree::Space;

impl TreeBuilder<'_> {
    /// Notes a checkpoint after the token that has just been handled, if it began or ended a node.
    #[inline(always)]
    pub(super) fn note_checkpoint(&mut self) {
        let (span, state) = (self.token.span, self.checkpoint_state());
        let current = self.stack.current().holder;
        let (node, flags) = match self.arena[current].last_child {
            None if self.arena[current].span == span => {
                (current, Flags::checkpoint_after_start_tag(span.len(), state))
            }
            Some(last) if self.arena[last].span.end == span.end => {
                (last, Flags::checkpoint_at_end(state))
            }
            _ => return,
        };
        self.arena[node].flags |= flags;
    }

    /// All of the state that the open elements do not imply; `None` if there is more than fits.
    #[inline(always)]
    fn checkpoint_state(&self) -> Option<ParserState> {
        let is_finished = match self.token.kind {
            TokenKind::StartTag => !self.skip_newline && self.tokenizer.state == State::Data,
            TokenKind::EndTag => true,
            TokenKind::Character => false,
            // It may have been cut short.
            _ => self.tokenizer.offset() < self.tokenizer.strings.source.len(),
        };
        self.state_between_tokens().filter(|_| is_finished)
    }

    /// [`checkpoint_state`](TreeBuilder::checkpoint_state), after a token that has no more to it.
    #[inline(always)]
    pub(super) fn state_between_tokens(&self) -> Option<ParserState> {
        let form = match self.form {
            None => FormPointer::None,
            Some(form) if self.arena[form].open == 0 => FormPointer::Closed,
            Some(_) => FormPointer::Open,
        };
        // An open formatting element that is not listed is disturbed, and has no checkpoints inside. So
        // where it matters, equal counts mean that the list mirrors the stack.
        let is_implied = (self.formatting.len, self.formatting.markers)
            == (self.stack.formatting, self.stack.markers)
            && self.template_modes.is_empty()
            && !self.stack.has(Tag::Select)
            && !self.commented_after_body;
        ParserState::standard(self.mode, self.frameset_ok, form).filter(|_| is_implied)
    }

    /// Restores the parser as it was at a checkpoint. The input must begin with a start tag for each of
    /// the `ancestors`, whose namespaces are given outermost first. Returns the drafts that stand for them.
    pub(in crate::parse::standard) fn reopen(
        &mut self,
        ancestors: &[Space],
        state: ParserState,
    ) -> Reopened {
        let mut drafts = vec![Arena::ROOT];
        for &space in ancestors {
            let mut lexeme = Lexeme::default();
            let (true, Lexeme { token: Token::Start(token), span, .. }) =
                (self.read_lexeme(&mut lexeme), lexeme)
            else {
                break;
            };
            self.token = self.tag(TokenKind::StartTag, &token, span);
            match space {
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
        self.form = match state.form() {
            FormPointer::None => None,
            FormPointer::Open => Some(form),
            FormPointer::Closed => Some(Arena::ROOT),
        };
        (self.mode, self.frameset_ok) = (state.mode(), state.frameset_ok());
        Reopened(drafts)
    }

    /// The depth of the outermost reopened node that has been disturbed. What the parser did to it
    /// would have involved its earlier content, which is not here.
    pub(in crate::parse::standard) fn first_disturbed(&self, reopened: &Reopened) -> Option<usize> {
        reopened.0.iter().position(|&draft| self.arena[draft].flags.has(Flags::DISTURBED))
    }

    /// Whether an `<html>` or `<body>` tag came when its element existed already.
    pub(in crate::parse::standard) fn has_repeated_root(&self) -> bool {
        !self.merged.is_empty()
    }
}

/// The root, and then the stand-ins for the elements that were open at a checkpoint.
pub(in crate::parse::standard) struct Reopened(Vec<DraftId>);
