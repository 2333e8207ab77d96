//! [`Glob`]: the pattern for one string, such as a name, a value or a piece of template code.
//!
//! Text must be the same to the letter. In code, the spaces between tokens and the kind of quote do
//! not matter, and a capture takes only whole brackets and strings.

use std::ops::Range;

use super::PatternError;
use super::hole::{Hole, TextPart, split};
use super::tokens::finder;
use crate::syntax::template::{Context, Found};
use crate::syntax::{Syntax, decode_entities};

#[derive(Debug)]
pub(super) struct Glob(pub(super) Vec<GlobPiece>);

#[derive(Debug)]
pub(super) enum GlobPiece {
    Literal(String),
    /// White space between two tokens of code. It is needed only between two words.
    Blank {
        is_needed: bool,
    },
    /// Either quote, at the start or the end of a string in code.
    Quote,
    Hole(Hole, Within),
}

/// What surrounds a capture in a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Within {
    Text,
    Code,
    /// A string in code, with its quote.
    String(char),
}

impl Within {
    pub(super) fn quote(self) -> Option<char> {
        match self {
            Within::String(quote) => Some(quote),
            _ => None,
        }
    }

    /// Where one is after the `literal` code that begins here.
    pub(super) fn after(mut self, literal: &str) -> Within {
        let mut chars = literal.chars();
        while let Some(c) = chars.next() {
            match (self, c) {
                (Within::Code, '"' | '\'' | '`') => self = Within::String(c),
                (Within::String(_), '\\') => _ = chars.next(),
                (Within::String(quote), _) if c == quote => self = Within::Code,
                _ => {}
            }
        }
        self
    }
}

/// Whether all of the value of an attribute called `name` is a program, as with `onclick`, Vue's
/// `:href` and Angular's `*ngIf`.
pub(super) fn holds_program(name: &str, syntax: Option<Syntax>) -> bool {
    let is_handler =
        name.len() > "once".len() && name.get(..2).is_some_and(|it| it.eq_ignore_ascii_case("on"));
    // Alpine and Livewire spell theirs as Vue does, but Ember's `@name` is a plain argument.
    let is_ember = matches!(syntax, Some(Syntax::Ember | Syntax::Handlebars));
    is_handler
        || name.starts_with(':')
        || name.starts_with('@') && !is_ember
        || syntax.is_some_and(|it| it.is_directive(name))
}

/// The stretches of `text[range]`, which stands in a tag, each with whether it is code.
pub(super) fn stretches(
    text: &str,
    range: Range<usize>,
    syntax: Option<Syntax>,
) -> Vec<(Range<usize>, bool)> {
    let (mut finder, mut all) = (finder(&text[..range.end], syntax), Vec::new());
    let (mut start, mut at) = (range.start, range.start);
    while let Found::Code(code) = finder.next(at, Context::Tag, |_| false) {
        // The brace of `${NAME}` opens no code, even in Svelte.
        if text[..code.start].ends_with('$') && !text[code.start..].starts_with("{{") {
            at = code.start + 1;
            continue;
        }
        all.extend([(start..code.start, false), (code.clone(), true)]);
        (start, at) = (code.end, code.end);
    }
    all.push((start..range.end, false));
    all.retain(|(range, _)| !range.is_empty());
    all
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Glob {
    /// The glob that `text[range]` is in a tag, where it may have code in it.
    pub(super) fn in_tag(
        text: &str,
        range: Range<usize>,
        syntax: Option<Syntax>,
        is_program: bool,
    ) -> Result<Glob, PatternError> {
        let (all, mut glob) = (stretches(text, range, syntax), Glob(Vec::new()));
        // A value with code in it is held as it is spelled.
        let has_code = all.iter().any(|(_, is_code)| *is_code);
        let is_program = is_program && !has_code;
        for (range, is_code) in all {
            glob.extend(split(text, range), is_code || is_program, !has_code && !is_program)?;
        }
        if is_program {
            glob.0.insert(0, GlobPiece::Blank { is_needed: false });
            glob.0.push(GlobPiece::Blank { is_needed: false });
        }
        Ok(glob)
    }

    pub(super) fn of_code(text: &str, range: Range<usize>) -> Result<Glob, PatternError> {
        let mut glob = Glob(Vec::new());
        glob.extend(split(text, range), true, false).map(|()| glob)
    }

    pub(super) fn of_text(text: &str, range: Range<usize>) -> Result<Glob, PatternError> {
        let mut glob = Glob(Vec::new());
        glob.extend(split(text, range), false, false).map(|()| glob)
    }

    fn extend(
        &mut self,
        parts: Vec<TextPart>,
        is_code: bool,
        decodes: bool,
    ) -> Result<(), PatternError> {
        let mut within = if is_code { Within::Code } else { Within::Text };
        let start = self.0.len();
        for part in parts {
            match part {
                TextPart::Hole(hole) => {
                    let follows = |piece: &GlobPiece| matches!(piece, GlobPiece::Hole(..));
                    if self.0.last().is_some_and(follows) {
                        let reason = "two captures have nothing between them";
                        return Err(PatternError::at(hole.at.start, reason));
                    }
                    self.0.push(GlobPiece::Hole(hole, within));
                }
                TextPart::Literal(text) if is_code => within = self.push_code(&text, within),
                TextPart::Literal(text) if decodes => {
                    self.0.push(GlobPiece::Literal(decode_entities(&text).into()))
                }
                TextPart::Literal(text) => self.0.push(GlobPiece::Literal(text)),
            }
        }
        if is_code {
            self.space_out(start);
        }
        Ok(())
    }

    /// Adds the tokens of `code`, with a needed blank for each run of white space.
    fn push_code(&mut self, mut code: &str, mut within: Within) -> Within {
        while let Some(first) = code.chars().next() {
            let len = match within {
                Within::String(_) if first == '\\' => {
                    code.chars().take(2).map(char::len_utf8).sum()
                }
                Within::Code if first.is_whitespace() => code.len() - code.trim_start().len(),
                _ if is_word_char(first) => {
                    code.len() - code.trim_start_matches(is_word_char).len()
                }
                _ => first.len_utf8(),
            };
            let (token, after) = (&code[..len], within.after(&code[..len]));
            match (self.0.last_mut(), within) {
                _ if after != within => self.0.push(GlobPiece::Quote),
                (_, Within::Code) if first.is_whitespace() => {
                    self.0.push(GlobPiece::Blank { is_needed: true })
                }
                (Some(GlobPiece::Literal(text)), Within::String(_)) => text.push_str(token),
                _ => self.0.push(GlobPiece::Literal(token.into())),
            }
            (code, within) = (&code[len..], after);
        }
        within
    }

    /// Allows white space between the tokens of the code that begins at the piece `start`, and needs
    /// it only where the pattern has it between two words or captures.
    fn space_out(&mut self, start: usize) {
        let is_wordy = |piece: &GlobPiece| match piece {
            GlobPiece::Literal(text) => text.starts_with(is_word_char),
            piece => matches!(piece, GlobPiece::Hole(..)),
        };
        let (mut is_in_string, mut has_blank, mut was_wordy) = (false, false, false);
        for piece in self.0.split_off(start) {
            if matches!(piece, GlobPiece::Blank { .. }) {
                has_blank = true;
                continue;
            }
            let parts_words = was_wordy && is_wordy(&piece);
            if self.0.len() > start && !is_in_string && (has_blank || !parts_words) {
                self.0.push(GlobPiece::Blank { is_needed: parts_words });
            }
            is_in_string ^= matches!(piece, GlobPiece::Quote);
            (has_blank, was_wordy) = (false, is_wordy(&piece));
            self.0.push(piece);
        }
    }

    /// The hole that is all of this glob, if one is.
    pub(super) fn as_hole(&self) -> Option<(&Hole, Within)> {
        match &self.0[..] {
            [GlobPiece::Hole(hole, within)]
            | [GlobPiece::Blank { .. }, GlobPiece::Hole(hole, within), GlobPiece::Blank { .. }] => {
                Some((hole, *within))
            }
            _ => None,
        }
    }

    pub(super) fn as_literal(&self) -> Option<&str> {
        match &self.0[..] {
            [GlobPiece::Literal(text)] => Some(text),
            _ => None,
        }
    }

    pub(super) fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.0.iter().filter_map(|piece| match piece {
            GlobPiece::Hole(hole, _) => Some(hole),
            _ => None,
        })
    }
}

/// The offsets after `start` at which a capture `within` something may end in `text`. `code` is the
/// template code in `text`, which a capture of text takes whole or not at all.
pub(super) fn ends<'t>(
    text: &'t str,
    start: usize,
    within: Within,
    code: &'t [Range<usize>],
) -> impl Iterator<Item = usize> + 't {
    let (mut state, mut brackets, mut is_escaped) = (within, 0usize, false);
    let steps = text[start..].char_indices().map_while(move |(at, c)| {
        let end = start + at + c.len_utf8();
        match (state, c) {
            _ if is_escaped => is_escaped = false,
            (Within::String(_), '\\') => is_escaped = true,
            (Within::Code, '(' | '[' | '{') => brackets += 1,
            (Within::Code, ')' | ']' | '}') => brackets = brackets.checked_sub(1)?,
            _ => state = state.after(&text[start + at..end]),
        }
        let has_left_string = matches!(within, Within::String(_)) && state != within;
        let is_whole = match within {
            Within::Text => {
                let next = code.partition_point(|code| code.end <= end);
                code.get(next).is_none_or(|code| code.start >= end)
            }
            Within::Code => state == within && brackets == 0 && !c.is_whitespace(),
            Within::String(_) => !is_escaped,
        };
        (!has_left_string).then_some(is_whole.then_some(end))
    });
    steps.flatten()
}
