//! Where the bytes of a text went after some splices.

use std::ops::Range;

/// The stretches that survived, in order. The end of the text counts as a byte that survives.
pub(super) struct Shifts(Box<[Stretch]>);

#[derive(Clone, Copy)]
struct Stretch {
    old: u32,
    new: u32,
    len: u32,
}

impl Shifts {
    /// The effect of putting `inserted` bytes in place of `range`, in a text of `len` bytes.
    pub(super) fn of_splice(range: Range<usize>, inserted: usize, len: usize) -> Shifts {
        let stretch = |old: usize, new: usize, len: usize| Stretch {
            old: old as u32,
            new: new as u32,
            len: len as u32,
        };
        let after = stretch(range.end, range.start + inserted, len - range.end + 1);
        Shifts([stretch(0, 0, range.start), after].into())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Where the byte at `offset` is now. One that was removed is taken to be the next that stays.
    pub(super) fn start(&self, offset: u32) -> u32 {
        let at = self.0.partition_point(|stretch| stretch.old + stretch.len <= offset);
        self.0.get(at).map_or(offset, |stretch| stretch.new + offset.saturating_sub(stretch.old))
    }

    /// Where the end of the byte before `offset` is now.
    pub(super) fn end(&self, offset: u32) -> u32 {
        let at = self.0.partition_point(|stretch| stretch.old < offset);
        self.0[..at].last().map_or(0, |stretch| stretch.new + stretch.len.min(offset - stretch.old))
    }

    /// The last old offset whose [`end`](Shifts::end) is now at most `offset`.
    pub(super) fn undo(&self, offset: u32) -> u32 {
        let at = self.0.partition_point(|stretch| stretch.new + stretch.len <= offset);
        self.0.get(at).map_or(u32::MAX, |stretch| stretch.old + offset.saturating_sub(stretch.new))
    }

    /// The effect of `self` followed by `newer`.
    pub(super) fn then(&self, newer: &Shifts) -> Shifts {
        let mut both = Vec::with_capacity(self.len() + newer.len());
        let (mut firsts, mut seconds) = (&self.0[..], &newer.0[..]);
        while let ([first, ..], [second, ..]) = (firsts, seconds) {
            let (first_end, second_end) = (first.new + first.len, second.old + second.len);
            let (start, end) = (first.new.max(second.old), first_end.min(second_end));
            if start < end {
                let (old, new) =
                    (first.old + (start - first.new), second.new + (start - second.old));
                both.push(Stretch { old, new, len: end - start });
            }
            if first_end <= second_end {
                firsts = &firsts[1..];
            } else {
                seconds = &seconds[1..];
            }
        }
        Shifts(both.into())
    }
}
