//! A long sequence in short shared blocks, which is quick to patch near the last patch.
//!
//! A [`Snapshot`](super::snapshot::Snapshot) keeps its text and its ids so. A replay makes thousands
//! of patches in place, and a clone shares every block that they leave alone.

use std::ops::Range;
use std::sync::Arc;

/// What a sequence is made of. One item may stand for many positions.
pub(super) trait Item: Copy {
    /// The most items in a block.
    const MOST: usize;

    /// How many positions `items` stand for.
    fn width(items: &[Self]) -> usize;

    fn replace(items: &mut Vec<Self>, range: Range<usize>, new: &[Self]);

    fn copy(items: &[Self], range: Range<usize>, out: &mut Vec<Self>);
}

impl Item for u8 {
    const MOST: usize = 1024;

    fn width(items: &[u8]) -> usize {
        items.len()
    }

    fn replace(items: &mut Vec<u8>, range: Range<usize>, new: &[u8]) {
        overwrite(items, range, new);
    }

    fn copy(items: &[u8], range: Range<usize>, out: &mut Vec<u8>) {
        out.extend_from_slice(&items[range]);
    }
}

/// [`Vec::splice`] for items that are copied, at a fraction of its cost.
#[inline(always)]
pub(super) fn overwrite<T: Copy>(items: &mut Vec<T>, range: Range<usize>, new: &[T]) {
    let (len, end) = (items.len(), range.start + new.len());
    if new.len() > range.len() {
        items.extend_from_slice(&new[range.len()..]);
    }
    if new.len() != range.len() {
        items.copy_within(range.end..len, end);
        items.truncate(len - range.len() + new.len());
    }
    match new {
        [] => {}
        [only] => items[range.start] = *only,
        _ => items[range.start..end].copy_from_slice(new),
    }
}

#[derive(Clone)]
pub(super) struct Blocks<T> {
    /// Each with its width. There is always one, and only a lone one is empty.
    blocks: Vec<(usize, Arc<Vec<T>>)>,
    len: usize,
    /// The index and the start of the block that was last patched.
    near: (usize, usize),
}

impl<T: Item> Blocks<T> {
    pub(super) fn new(items: &[T]) -> Blocks<T> {
        let mut blocks: Vec<_> = cut(items).collect();
        if blocks.is_empty() {
            blocks.push((0, Arc::default()));
        }
        Blocks { blocks, len: T::width(items), near: (0, 0) }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn to_vec(&self) -> Vec<T> {
        self.slice(0..self.len)
    }

    pub(super) fn slice(&self, range: Range<usize>) -> Vec<T> {
        let (index, mut start) = self.seek(range.start);
        let mut out = Vec::new();
        for (width, items) in &self.blocks[index..] {
            if start >= range.end {
                break;
            }
            let inside = range.start.saturating_sub(start)..(range.end - start).min(*width);
            T::copy(items, inside, &mut out);
            start += width;
        }
        out
    }

    /// Puts `new` in place of `range`, which lies in the sequence.
    pub(super) fn replace(&mut self, range: Range<usize>, new: &[T]) {
        let (index, start) = self.seek(range.start);
        let (width, items) = &mut self.blocks[index];
        let inside = range.start - start..(range.end - start).min(*width);
        let (mut rest, added) = (range.len() - inside.len(), T::width(new));
        *width = *width - inside.len() + added;
        T::replace(Arc::make_mut(items), inside, new);
        (self.len, self.near) = (self.len - range.len() + added, (index, start));

        if rest > 0 {
            let mut end = index + 1;
            while let Some((width, _)) = self.blocks.get(end).filter(|(width, _)| *width <= rest) {
                (rest, end) = (rest - width, end + 1);
            }
            self.blocks.drain(index + 1..end);
            if let Some((width, items)) = self.blocks.get_mut(index + 1).filter(|_| rest > 0) {
                *width -= rest;
                T::replace(Arc::make_mut(items), 0..rest, &[]);
            }
        }
        self.even_out(index);
    }

    /// Joins a short block to the next, and cuts a long one.
    #[inline(always)]
    fn even_out(&mut self, index: usize) {
        if self.blocks[index].1.len() < T::MOST / 4 && index + 1 < self.blocks.len() {
            let (more, next) = self.blocks.remove(index + 1);
            let (width, items) = &mut self.blocks[index];
            *width += more;
            Arc::make_mut(items).extend_from_slice(&next);
        }
        if self.blocks[index].1.len() > T::MOST {
            let items = self.blocks[index].1.clone();
            self.blocks.splice(index..=index, cut(&items));
        } else if self.blocks[index].0 == 0 && index > 0 {
            self.blocks.remove(index);
            self.near = (0, 0);
        }
    }

    /// The index and the start of the first block that ends at `position` or after it.
    #[inline(always)]
    fn seek(&self, position: usize) -> (usize, usize) {
        let (mut index, mut start) = self.near;
        while index > 0 && position <= start {
            index -= 1;
            start -= self.blocks[index].0;
        }
        while start + self.blocks[index].0 < position {
            (index, start) = (index + 1, start + self.blocks[index].0);
        }
        (index, start)
    }
}

/// Blocks of even length, with room to grow.
fn cut<T: Item>(items: &[T]) -> impl Iterator<Item = (usize, Arc<Vec<T>>)> {
    let count = items.len().div_ceil(T::MOST * 3 / 4).max(1);
    let blocks = items.chunks(items.len().div_ceil(count).max(1));
    blocks.map(|block| (T::width(block), Arc::new(block.to_vec())))
}
