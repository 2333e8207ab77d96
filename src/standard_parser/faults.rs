//! The parse errors of a reading, in a form that a splice need not copy.

use std::ops::Range;
use std::sync::Arc;

use super::diagnostic::Fault;
use super::tokenizer::Extent;

/// With more stretches than this, they are copied into one.
const MOST_STRETCHES: usize = 64;

/// Errors in the order found, as stretches of shared lists.
#[derive(Debug, Default)]
pub(super) struct Faults(Vec<Stretch>);

#[derive(Clone, Debug)]
struct Stretch {
    list: Arc<Vec<Fault>>,
    range: Range<usize>,
    /// What to add to each offset, wrapping.
    shift: u32,
}

impl Stretch {
    fn shifted(&self, fault: &Fault) -> Fault {
        let [start, end] = [fault.span.start, fault.span.end].map(|at| at.wrapping_add(self.shift));
        fault.at(Extent { start, end })
    }

    /// The index of the first error that comes after the seam at `offset`.
    fn split_point(&self, offset: usize) -> usize {
        let faults = &self.list[self.range.clone()];
        self.range.start
            + faults.partition_point(|fault| self.shifted(fault).is_before(offset as u32))
    }
}

impl Faults {
    pub(super) fn new(list: Vec<Fault>) -> Faults {
        let whole = (!list.is_empty()).then(|| Stretch {
            range: 0..list.len(),
            list: Arc::new(list),
            shift: 0,
        });
        Faults(whole.into_iter().collect())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Fault> {
        self.0.iter().flat_map(|stretch| {
            stretch.list[stretch.range.clone()].iter().map(|fault| stretch.shifted(fault))
        })
    }

    /// Those before the seam at `offset`.
    pub(super) fn before(&self, offset: usize) -> Faults {
        self.map(|stretch| Stretch {
            range: stretch.range.start..stretch.split_point(offset),
            ..stretch.clone()
        })
    }

    /// Those after the seam at `offset`, moved along with it to `new_offset`.
    pub(super) fn after(&self, offset: usize, new_offset: usize) -> Faults {
        self.map(|stretch| Stretch {
            list: stretch.list.clone(),
            range: stretch.split_point(offset)..stretch.range.end,
            shift: stretch.shift.wrapping_add(new_offset.wrapping_sub(offset) as u32),
        })
    }

    pub(super) fn followed_by(mut self, more: Faults) -> Faults {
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
        if self.0.len() > MOST_STRETCHES { Faults::new(self.iter().collect()) } else { self }
    }

    fn map(&self, cut: impl Fn(&Stretch) -> Stretch) -> Faults {
        Faults(self.0.iter().map(cut).filter(|stretch| !stretch.range.is_empty()).collect())
    }
}
