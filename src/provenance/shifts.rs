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

    /// The effect of new texts in place of some ranges, which are in order, in a text of `len` bytes.
    pub(super) fn of_splices(splices: &[(Range<usize>, String)], len: usize) -> Shifts {
        let (mut old, mut new) = (0, 0);
        let gaps = splices.iter().map(|(range, text)| (range.clone(), text.len()));
        let stretches = gaps.chain([(len + 1..len + 1, 0)]).map(|(range, inserted)| {
            let kept = range.start - old;
            let stretch = Stretch { old: old as u32, new: new as u32, len: kept as u32 };
            (old, new) = (range.end, new + kept + inserted);
            stretch
        });
        Shifts(stretches.filter(|stretch| stretch.len > 0).collect())
    }

    /// The way back.
    pub(super) fn inverse(&self) -> Shifts {
        Shifts(
            self.0
                .iter()
                .map(|&Stretch { old, new, len }| Stretch { old: new, new: old, len })
                .collect(),
        )
    }

    /// What lies before each stretch that survived, in the old text and in the new.
    pub(super) fn gaps(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        self.0.iter().scan((0, 0), |ends, stretch| {
            let [old, new, len] = [stretch.old, stretch.new, stretch.len].map(|at| at as usize);
            let (old_end, new_end) = std::mem::replace(ends, (old + len, new + len));
            Some((old_end..old, new_end..new))
        })
    }

    /// How many bytes survived.
    pub(super) fn kept(&self) -> usize {
        self.0.iter().map(|stretch| stretch.len as usize).sum()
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
