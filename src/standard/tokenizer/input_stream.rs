//! The errors that a character causes wherever it stands:
//! <https://html.spec.whatwg.org/multipage/parsing.html#preprocessing-the-input-stream>.
//!
//! A search of their own runs a little ahead of the tokenizer, so no state has to look for them.

use super::{Extent, Scanner};
use crate::standard::terms::ParseErrorId;
use crate::syntax::is_html_code_point;

const BLOCK: usize = 64;
/// How far the search runs ahead: the source should still be cached when the tokenizer arrives.
const REACH: usize = 64 * BLOCK;

impl Scanner<'_> {
    /// Reports each control and noncharacter before `end` that has not been reported.
    #[inline]
    pub(super) fn inspect_before(&mut self, end: usize) {
        if self.inspected < end {
            self.inspect(end);
        }
    }

    #[inline(never)]
    fn inspect(&mut self, end: usize) {
        while self.inspected < end {
            let mut at = self.inspected;
            if is_suspect(self.bytes[at])
                && let Some(c) = self.source[at..].chars().next()
            {
                let span = Extent::new(at, at + c.len_utf8());
                if c.is_control() {
                    self.record(ParseErrorId::ControlCharacterInInputStream, span);
                } else if !is_html_code_point(c.into()) {
                    self.record(ParseErrorId::NoncharacterInInputStream, span);
                }
                at += c.len_utf8();
            }
            let ahead = &self.bytes[at..self.bytes.len().min(at + REACH)];
            self.inspected = at + first_suspect(ahead);
        }
    }
}

/// Whether `byte` can begin a control other than NUL and whitespace, or a noncharacter.
#[inline(always)]
fn is_suspect(byte: u8) -> bool {
    // No branches, so that a loop over a block becomes vector code.
    let control = (byte.wrapping_sub(1) < 8) | (byte == 0x0B) | (byte.wrapping_sub(0x0E) < 0x12);
    control | (byte == 0x7F) | (byte == 0xC2) | (byte >= 0xEF)
}

fn first_suspect(bytes: &[u8]) -> usize {
    let (blocks, _) = bytes.as_chunks::<BLOCK>();
    let is_clean =
        |block: &&[u8; BLOCK]| !block.iter().fold(false, |any, &byte| any | is_suspect(byte));
    let clean = BLOCK * blocks.iter().take_while(is_clean).count();
    bytes[clean..].iter().position(|&byte| is_suspect(byte)).map_or(bytes.len(), |at| clean + at)
}
