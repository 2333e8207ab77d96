//! The errors that a character causes wherever it stands:
//! <https://html.spec.whatwg.org/multipage/parsing.html#preprocessing-the-input-stream>.
//!
//! A search of their own runs a little ahead of the tokenizer, so no state has to look for them.

use wide::u8x16;

use super::Scanner;
use crate::provenance::ByteRange;
use crate::provenance::ParseErrorId;
use crate::syntax::is_html_code_point;
use crate::syntax::scan::within;

/// How far the search runs ahead: the source should still be cached when the tokenizer arrives.
const REACH: usize = 4096;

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
            if let Some(c) = self.source.get(at..).and_then(|rest| rest.chars().next()) {
                let span = ByteRange::new(at, at + c.len_utf8());
                match c {
                    _ if c == '\0' || is_html_code_point(c.into()) => {}
                    _ if c.is_control() => {
                        self.record(ParseErrorId::ControlCharacterInInputStream, span)
                    }
                    _ => self.record(ParseErrorId::NoncharacterInInputStream, span),
                }
                at += c.len_utf8();
            }
            let ahead = &self.bytes[at..self.bytes.len().min(at + REACH)];
            self.inspected = at + first_suspect(ahead);
        }
    }
}

/// Whether a tokenizer that inspects `source` would report anything for that.
pub(crate) fn has_stream_errors(source: &str) -> bool {
    let mut at = 0;
    loop {
        at += first_suspect(&source.as_bytes()[at..]);
        match source.get(at..).map(|rest| rest.chars().next()) {
            Some(None) => return false,
            Some(Some(c)) if c != '\0' && !is_html_code_point(c.into()) => return true,
            _ => at += 1,
        }
    }
}

/// A bit for each of the 16 places where one of `blocks` has a byte that can begin a noncharacter,
/// or a control other than whitespace.
#[inline(always)]
fn suspects(blocks: &[[u8; 16]]) -> u32 {
    // Each range's least distance from its first byte needs only one comparison, at the end.
    const RANGES: [(u8, u8); 2] = [(0xEF, 0x08), (0x0E, 0x1F)];
    let (mut nearest, mut hits) = ([u8x16::splat(u8::MAX); 2], u8x16::splat(0));
    for block in blocks.iter().map(|block| u8x16::from_array(*block)) {
        for (nearest, (first, _)) in nearest.iter_mut().zip(RANGES) {
            *nearest = nearest.min(block - u8x16::splat(first));
        }
        let is = |byte| block.simd_eq(u8x16::splat(byte));
        hits |= is(0x0B) | is(0x7F) | is(0xC2);
    }
    for (nearest, (first, last)) in nearest.into_iter().zip(RANGES) {
        hits |= within(nearest, 0, last.wrapping_sub(first));
    }
    hits.to_bitmask()
}

/// The index of the first suspect byte, or else the length.
fn first_suspect(bytes: &[u8]) -> usize {
    let (blocks, tail) = bytes.as_chunks::<16>();
    let clean =
        8 * blocks.as_chunks::<8>().0.iter().take_while(|eight| suspects(*eight) == 0).count();
    let mut last = [b' '; 16];
    last[..tail.len()].copy_from_slice(tail);
    let masks = blocks[clean..].iter().chain([&last]).map(|block| suspects(&[*block]));
    let found = masks.zip(clean..).find(|&(mask, _)| mask != 0);
    found.map_or(bytes.len(), |(mask, block)| 16 * block + mask.trailing_zeros() as usize)
}
