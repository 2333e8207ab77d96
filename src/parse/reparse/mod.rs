//! Parsing part of a source again, with either parser.
//!
//! Typing uses this to get the next version, and write-back to check that its output reads as the
//! edited tree. Both call it with some [`Splice`]s to a [`ParsedSource`].
//!
//! 1. The parsers note [`checkpoint`]s: places where their state follows from the open elements.
//! 2. The text from the last checkpoint before a splice to the first after it is a [`window`]. The
//!    [`parser`] reads it behind a start tag for each open element.
//! 3. If the parser ends the window with the same elements open and in the same state as before,
//!    it would go on exactly as it did, so the old tree is right from there on. If not, a window
//!    twice as long is tried. The work is in proportion to the last, which at worst is everything.
//! 4. The window's tree is [`graft`]ed into the old one, keeping each node that did not change.
//!
//! The smaller questions that are answered by reading the source again are here too: how a
//! [`start_tag`] or a [text](text_map) is spelled, and what the [`diagnostics`] say.

mod checkpoint;
mod diagnostics;
mod graft;
mod locate;
mod parser;
mod plain_typing;
mod predecessors;
mod standard;
mod start_tag;
mod template_errors;
mod text_map;
mod window;
mod xml_errors;

use std::mem::replace;

use checkpoint::TreePosition;
pub(crate) use diagnostics::diagnostics;
pub(crate) use locate::innermost_at;
pub(crate) use parser::Parser;
use parser::ResumeError;
pub(crate) use start_tag::{SpelledAttribute, StartTag};
pub(crate) use template_errors::unmatched;
pub(crate) use text_map::{Decoding, TextMap};
use window::Window;
pub(crate) use xml_errors::errors as xml_errors;

use crate::provenance::{ParsedSource, Splice};
use crate::tree::Node;
use crate::tree::limits::StandardError;

/// Splices this close to a window join it, since that costs less than a window of their own.
const NEAR_BYTES: usize = 256;
const FIRST_WIDENING: usize = 64;

/// What a window costs, as the number of bytes that a whole parse gets through in that time: so much
/// for the window, and so much for each byte in it.
const WINDOW_COST: usize = 8192;
const BYTE_COST: usize = 6;

/// What a whole parse of `old`'s text after `splices` would give, sharing all that is unchanged.
///
/// The splices are in order, and there is at least one. `old` has spans and retains its source.
///
/// # Errors
///
/// If the new text is past the budgets of the standard parse that `old` comes from.
pub(crate) fn splice(
    old: &ParsedSource,
    splices: &[Splice],
) -> Result<ParsedSource, StandardError> {
    if let [only] = splices {
        Parser::of(old).check_length(Splice::len_after(splices, old.source().len()))?;
        if let Some(new) = plain_typing::splice(old, only) {
            return Ok(new);
        }
    }
    let unlimited = splice_within(old, splices, usize::MAX)?;
    Ok(unlimited.expect("no source is long enough to use up that allowance"))
}

/// The tree of `old`'s text after `splices`, by windows or by one whole parse, whichever is cheaper.
/// `None` if the tree is out of all proportion to the text.
pub(crate) fn tree_after(old: &ParsedSource, splices: &[Splice]) -> Option<Node> {
    let len = old.source().len();
    if splices.is_empty() {
        return Some(old.root().clone());
    } else if splices.len().saturating_mul(WINDOW_COST / 2) < len
        && Splice::len_after(splices, len) <= ParsedSource::MAX_BYTES
        && let Ok(Some(new)) = splice_within(old, splices, len)
    {
        return Some(new.root().clone());
    }
    Parser::of(old).tree_of(&old.source().text_after(splices))
}

/// [`splice`], which gives up once it would cost more than a whole parse of `allowance` bytes.
fn splice_within(
    old: &ParsedSource,
    splices: &[Splice],
    allowance: usize,
) -> Result<Option<ParsedSource>, StandardError> {
    Parser::of(old).check_length(Splice::len_after(splices, old.source().len()))?;
    let mut queue = Queue { rest: splices, original_len: old.source().len(), allowance };
    let mut done: Option<ParsedSource> = None;
    while !queue.rest.is_empty() {
        let Some(next) = queue.splice_next(done.as_ref().unwrap_or(old))? else { return Ok(None) };
        let windows = done.and_then(|done| done.reparsed()).zip(next.reparsed());
        done = Some(match windows {
            Some((earlier, last)) => next.with_reparsed(earlier.start.min(last.start)..last.end),
            None => next,
        });
    }
    Ok(done)
}

/// The splices that have yet to be made, from left to right.
struct Queue<'s> {
    /// In the offsets of the source before any was made.
    rest: &'s [Splice],
    original_len: usize,
    allowance: usize,
}

impl Queue<'_> {
    /// Makes the next splice, and any others that its window reaches. It tries ever wider windows
    /// until one joins up with the old tree. `None` if the allowance runs out first.
    fn splice_next(&mut self, old: &ParsedSource) -> Result<Option<ParsedSource>, StandardError> {
        let parser = Parser::of(old);
        let mut taken: Vec<Splice> = self.take_up_to(usize::MAX, old).into_iter().collect();
        let Some(first) = taken.first() else { return Ok(None) };
        let start = predecessors::aligned(old, first).start;
        let mut from = TreePosition::near(old, start).back_to_checkpoint(start);
        let mut to = from.clone().on_to_checkpoint(first.range.end);
        // A window that is long only for the text before a splice often lacks just the next tag, so
        // the first widening is a short one.
        let mut most_widening = FIRST_WIDENING;
        loop {
            while let Some(next) = self.take_up_to(to.offset() + NEAR_BYTES, old) {
                to = to.on_to_checkpoint(next.range.end);
                taken.push(next);
            }
            let old_len = to.offset() - from.offset();
            let len = Splice::len_after(&taken, old_len);
            let Some(left) = self
                .allowance
                .checked_sub(WINDOW_COST + BYTE_COST.saturating_mul(len.max(old_len)))
            else {
                return Ok(None);
            };
            self.allowance = if self.allowance == usize::MAX { usize::MAX } else { left };

            let window = Window::new(parser, &from, &to, &taken);
            let reach = match parser.resume(&window) {
                Ok(parse) if parser.joins(&parse, &window) => {
                    return Ok(Some(graft::graft(parse, &window)));
                }
                Ok(_) => to.offset() + len.clamp(1, replace(&mut most_widening, usize::MAX)),
                Err(ResumeError::DisturbsAncestor(depth)) => {
                    from = from.before_ancestor(depth);
                    to.offset()
                }
                Err(ResumeError::NeedsEverything) => {
                    from = from.before_ancestor(0);
                    old.source().len() + 1
                }
                Err(ResumeError::Refused(error)) => return Err(error),
            };
            if reach > to.offset() {
                to = TreePosition::near(old, reach).on_to_checkpoint(reach);
            }
        }
    }

    /// The next splice in the offsets of `current`, if it starts at `limit` or before.
    fn take_up_to(&mut self, limit: usize, current: &ParsedSource) -> Option<Splice> {
        let moved = |at: usize| at + current.source().len() - self.original_len;
        let next = self.rest.first().filter(|next| moved(next.range.start) <= limit)?;
        let range = moved(next.range.start)..moved(next.range.end);
        self.rest = &self.rest[1..];
        Some(Splice { range, ..next.clone() })
    }
}
