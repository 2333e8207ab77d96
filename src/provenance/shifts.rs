//! Where the bytes of a text went after some splices.
//!
//! Records are never rewritten when text is typed before them. They are moved through these instead,
//! when they are asked for.

use std::ops::Range;

use super::Splice;

/// The stretches that survived, in order. The end of the text counts as a byte that survives.
pub(crate) struct Shifts(Box<[Stretch]>);

#[derive(Clone, Copy)]
struct Stretch {
    old: u32,
    new: u32,
    len: u32,
}

impl Shifts {
    /// The effect of `splices`, which are in order, on a text of `len` bytes.
    pub(crate) fn of(splices: &[Splice], len: usize) -> Shifts {
        Shifts::of_lengths(splices.iter().map(|one| (one.range.clone(), one.text.len())), len)
    }

    /// [`Shifts::of`], given only the range of each splice and the length of its text.
    pub(crate) fn of_lengths(
        splices: impl IntoIterator<Item = (Range<usize>, usize)>,
        len: usize,
    ) -> Shifts {
        let (mut old, mut new) = (0, 0);
        let stretches = splices.into_iter().chain([(len + 1..len + 1, 0)]).map(|(range, added)| {
            let kept = range.start - old;
            let stretch = Stretch { old: old as u32, new: new as u32, len: kept as u32 };
            (old, new) = (range.end, new + kept + added);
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

    /// Each stretch that survived: its range in the old text, and its start in the new.
    pub(super) fn kept(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let range = |start: u32, len: u32| start as usize..start as usize + len as usize;
        self.0.iter().map(move |stretch| (range(stretch.old, stretch.len), stretch.new as usize))
    }

    /// The parts of [`Shifts::kept`] that lie in `range` of the new text.
    pub(super) fn kept_in_new(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, usize)> {
        let skipped = self.0.partition_point(|one| (one.new + one.len) as usize <= range.start);
        self.0[skipped..].iter().map_while(move |stretch| {
            let [old, new, len] = [stretch.old, stretch.new, stretch.len].map(|at| at as usize);
            let (start, end) = (new.max(range.start), (new + len).min(range.end));
            (start < end).then(|| (old + (start - new)..old + (end - new), start))
        })
    }

    /// Where the byte at `offset` is now; `None` if it was removed.
    pub(crate) fn follow(&self, offset: usize) -> Option<usize> {
        self.follow_range(offset..offset + 1)
    }

    /// Where `range` starts now; `None` if any of it was removed, or anything was put into it.
    pub(crate) fn follow_range(&self, range: Range<usize>) -> Option<usize> {
        let at = self.0.partition_point(|one| (one.old + one.len) as usize <= range.start);
        let &Stretch { old, new, len } = self.0.get(at)?;
        let distance = range.start.checked_sub(old as usize)?;
        (range.end <= (old + len) as usize).then_some(new as usize + distance)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Where the byte at `offset` is now. One that was removed is taken to be the next that stays.
    pub(crate) fn start(&self, offset: u32) -> u32 {
        let at = self.0.partition_point(|stretch| stretch.old + stretch.len <= offset);
        self.0.get(at).map_or(offset, |stretch| stretch.new + offset.saturating_sub(stretch.old))
    }

    /// Where the end of the byte before `offset` is now.
    pub(crate) fn end(&self, offset: u32) -> u32 {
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
        let mut both: Vec<Stretch> = Vec::with_capacity(self.len() + newer.len());
        let (mut firsts, mut seconds) = (&self.0[..], &newer.0[..]);
        while let ([first, ..], [second, ..]) = (firsts, seconds) {
            let (first_end, second_end) = (first.new + first.len, second.old + second.len);
            let (start, end) = (first.new.max(second.old), first_end.min(second_end));
            if start < end {
                let (old, new) =
                    (first.old + (start - first.new), second.new + (start - second.old));
                match both.last_mut() {
                    // What was typed between the two has been deleted again.
                    Some(last) if (last.old + last.len, last.new + last.len) == (old, new) => {
                        last.len += end - start;
                    }
                    _ => both.push(Stretch { old, new, len: end - start }),
                }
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
