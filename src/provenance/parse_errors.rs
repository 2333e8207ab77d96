//! The parse errors of a source, in a form that a splice need not copy.
//!
//! A splice keeps the errors before the part that it parses again, and shifts those after it. So the
//! list is held as stretches of older lists, each with a shift.

use std::ops::Range;
use std::sync::Arc;

use super::{ByteRange, ParseError};

/// With more stretches than this, they are copied into one.
const MOST_STRETCHES: usize = 64;

/// Errors in the order found, as stretches of shared lists.
#[derive(Debug, Default)]
pub(crate) struct ParseErrors(Vec<Stretch>);

#[derive(Clone, Debug)]
struct Stretch {
    list: Arc<Vec<ParseError>>,
    range: Range<usize>,
    /// What to add to each offset, wrapping.
    shift: u32,
}

impl Stretch {
    fn shifted(&self, error: &ParseError) -> ParseError {
        let [start, end] = [error.span.start, error.span.end].map(|at| at.wrapping_add(self.shift));
        error.at(ByteRange { start, end })
    }

    /// The index of the first error that comes after the checkpoint at `offset`.
    fn split_point(&self, offset: usize) -> usize {
        let errors = &self.list[self.range.clone()];
        self.range.start
            + errors.partition_point(|error| self.shifted(error).is_before(offset as u32))
    }
}

impl ParseErrors {
    pub(crate) fn new(list: Vec<ParseError>) -> ParseErrors {
        let whole = (!list.is_empty()).then(|| Stretch {
            range: 0..list.len(),
            list: Arc::new(list),
            shift: 0,
        });
        ParseErrors(whole.into_iter().collect())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = ParseError> {
        self.0.iter().flat_map(|stretch| {
            stretch.list[stretch.range.clone()].iter().map(|error| stretch.shifted(error))
        })
    }

    /// Those before the checkpoint at `offset`.
    pub(crate) fn before(&self, offset: usize) -> ParseErrors {
        self.map(|stretch| Stretch {
            range: stretch.range.start..stretch.split_point(offset),
            ..stretch.clone()
        })
    }

    /// Those after the checkpoint at `offset`, moved along with it to `new_offset`.
    pub(crate) fn after(&self, offset: usize, new_offset: usize) -> ParseErrors {
        self.map(|stretch| Stretch {
            list: stretch.list.clone(),
            range: stretch.split_point(offset)..stretch.range.end,
            shift: stretch.shift.wrapping_add(new_offset.wrapping_sub(offset) as u32),
        })
    }

    pub(crate) fn followed_by(mut self, more: ParseErrors) -> ParseErrors {
        for next in more.0 {
            match self.0.last_mut() {
                Some(last)
                    if Arc::ptr_eq(&last.list, &next.list)
                        && (last.range.end, last.shift) == (next.range.start, next.shift) =>
                {
                    last.range.end = next.range.end;
                }
                _ => self.0.push(next),
            }
        }
        if self.0.len() > MOST_STRETCHES { ParseErrors::new(self.iter().collect()) } else { self }
    }

    fn map(&self, cut: impl Fn(&Stretch) -> Stretch) -> ParseErrors {
        ParseErrors(self.0.iter().map(cut).filter(|stretch| !stretch.range.is_empty()).collect())
    }
}
