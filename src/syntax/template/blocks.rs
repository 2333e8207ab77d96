//! Telling whether a piece of code opens, continues or closes a block, as `{% if %}`, `{% else %}`
//! and `{% endif %}` do. Each language has its own rule, and these are the parts that they share.
//!
//! Edits use this to refuse a change that would part the tags of one block. The parser uses it to
//! tell code that stands between words from code that is part of one.

use super::Syntax;
use super::literals::{Lexicon, is_word_byte};

/// What some code does to the blocks around it. A name is empty where the language has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockTag<'c> {
    Open(&'c str),
    /// A tag that is not built in, which opens a block if its template has a closing tag for it.
    MaybeOpen(&'c str),
    /// `else`, or the like.
    Middle,
    Close(&'c str),
}

impl Syntax {
    /// Whether `code` is known to be a tag of a block, and so to print nothing of its own.
    pub(crate) fn is_block_tag(self, code: &str) -> bool {
        self.block_tags(code).iter().any(|tag| !matches!(tag, BlockTag::MaybeOpen(_)))
    }
}

pub(crate) fn first_word(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| is_word_byte(byte)).count()]
}

/// The words and punctuation marks of `code`, without its strings, comments and spaces. A string
/// gives its opening quote, and a line break is kept only for Ruby, where it ends a statement.
pub(crate) fn tokens(code: &str, lexicon: Lexicon) -> Vec<&str> {
    let (bytes, mut tokens, mut at) = (code.as_bytes(), Vec::new(), 0);
    while let Some(&byte) = bytes.get(at) {
        let literal_end = lexicon.skip_literal(bytes, at);
        let len = bytes[at..].iter().take_while(|&&byte| is_word_byte(byte)).count().max(1);
        let counts = match literal_end {
            Some(_) => b"\"'`".contains(&byte),
            None => !byte.is_ascii_whitespace() || (byte == b'\n' && lexicon == Lexicon::Ruby),
        };
        tokens.extend(code.get(at..at + len).filter(|_| counts));
        at = literal_end.unwrap_or(at + len);
    }
    tokens
}

/// The brackets and keywords that one piece of a program leaves open, and how many it closes.
#[derive(Default)]
pub(crate) struct Balance<'c> {
    pub(crate) open: Vec<&'c str>,
    closed: usize,
    has_middle: bool,
}

impl<'c> Balance<'c> {
    pub(crate) fn close(&mut self) -> Option<&'c str> {
        self.closed += usize::from(self.open.is_empty());
        self.open.pop()
    }

    pub(crate) fn middle(&mut self) {
        self.has_middle |= self.open.is_empty();
    }

    /// Closing one block and opening the next, as `} else {` does, counts as a middle.
    pub(crate) fn into_tags(self) -> Vec<BlockTag<'c>> {
        let reopens = usize::from(self.closed > 0 && !self.open.is_empty());
        let mut tags = vec![BlockTag::Close(""); self.closed - reopens];
        tags.extend(
            (reopens == 1 || (self.has_middle && self.closed == 0)).then_some(BlockTag::Middle),
        );
        tags.extend(vec![BlockTag::Open(""); self.open.len() - reopens]);
        tags
    }
}

/// Each token with the one before it and the one after it, which are empty at the ends.
pub(crate) fn in_context<'c>(tokens: &[&'c str]) -> impl Iterator<Item = [&'c str; 3]> {
    let get = |at: usize| tokens.get(at).copied().unwrap_or_default();
    (0..tokens.len()).map(move |at| [get(at.wrapping_sub(1)), get(at), get(at + 1)])
}
