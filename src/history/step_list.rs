//! The steps of a history in the order of their ids. A clone takes constant time, and shares every
//! chunk of steps until it changes one.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::VersionId;
use super::step::HistoryStep;

pub(super) const CHUNK_LEN: usize = 128;

#[derive(Clone, Default)]
pub(super) struct StepList {
    /// None is empty. Each has beside it an id that is above those before it, and not above its own.
    chunks: Arc<VecDeque<(VersionId, Arc<Vec<HistoryStep>>)>>,
    len: usize,
}

impl StepList {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &HistoryStep> + ExactSizeIterator {
        Counted { inner: self.chunks.iter().flat_map(|(_, chunk)| chunk.iter()), left: self.len }
    }

    pub(super) fn get(&self, id: VersionId) -> Option<&HistoryStep> {
        let (chunk, at) = self.locate(id)?;
        Some(&self.chunks[chunk].1[at.ok()?])
    }

    /// The step `id`, its parent, and so on. A parent is usually the step just before.
    pub(super) fn line(&self, id: VersionId) -> impl Iterator<Item = &HistoryStep> {
        let (mut next, mut before): (_, &[HistoryStep]) = (Some(id), &[]);
        std::iter::from_fn(move || {
            let id = next?;
            if before.last().is_none_or(|step| step.id != id) {
                let (chunk, at) = self.locate(id)?;
                before = &self.chunks[chunk].1[..=at.ok()?];
            }
            let step = before.split_off_last()?;
            next = step.parent;
            Some(step)
        })
    }

    /// Adds a step whose id is new.
    pub(super) fn insert(&mut self, step: HistoryStep) {
        let place = self.locate(step.id);
        let chunks = Arc::make_mut(&mut self.chunks);
        self.len += 1;
        match place {
            Some((index, Ok(at) | Err(at))) if at < CHUNK_LEN => {
                let (least, chunk) = &mut chunks[index];
                *least = step.id.min(*least);
                let chunk = Arc::make_mut(chunk);
                chunk.insert(at, step);
                if chunk.len() > CHUNK_LEN {
                    let later = chunk.split_off(CHUNK_LEN / 2);
                    chunk.shrink_to_fit();
                    chunks.insert(index + 1, (later[0].id, Arc::new(later)));
                }
            }
            _ => {
                let mut chunk = Vec::with_capacity(if chunks.is_empty() { 1 } else { CHUNK_LEN });
                let least = step.id;
                chunk.push(step);
                chunks.insert(place.map_or(0, |(index, _)| index + 1), (least, Arc::new(chunk)));
            }
        }
    }

    /// The last steps, unless their chunk is full. A loader may push later ones onto them, up to
    /// [`CHUNK_LEN`] in all, and then calls [`StepList::count_added`].
    pub(super) fn last_chunk_with_room(&mut self) -> Option<&mut Vec<HistoryStep>> {
        let (_, chunk) = Arc::make_mut(&mut self.chunks).back_mut()?;
        Some(Arc::make_mut(chunk)).filter(|chunk| chunk.len() < CHUNK_LEN)
    }

    pub(super) fn count_added(&mut self, count: usize) {
        self.len += count;
    }

    pub(super) fn remove(&mut self, id: VersionId) -> Option<HistoryStep> {
        let (index, Ok(at)) = self.locate(id)? else { return None };
        let chunks = Arc::make_mut(&mut self.chunks);
        let step = Arc::make_mut(&mut chunks[index].1).remove(at);
        if chunks[index].1.is_empty() {
            chunks.remove(index);
        }
        self.len -= 1;
        Some(step)
    }

    /// The chunk for `id`, and the result of searching it. `None` if there are no steps.
    fn locate(&self, id: VersionId) -> Option<(usize, Result<usize, usize>)> {
        let (last, newest) = (self.chunks.len().checked_sub(1)?, &self.chunks.back()?.1);
        match newest.last()?.id {
            own if own == id => Some((last, Ok(newest.len() - 1))),
            own if own < id => Some((last, Err(newest.len()))),
            _ => {
                let index = self.chunks.partition_point(|(least, _)| *least <= id).max(1) - 1;
                Some((index, self.chunks[index].1.binary_search_by_key(&id, |step| step.id)))
            }
        }
    }
}

impl Index<VersionId> for StepList {
    type Output = HistoryStep;

    fn index(&self, id: VersionId) -> &HistoryStep {
        self.get(id).expect("a history mentions only its own steps")
    }
}

impl IndexMut<VersionId> for StepList {
    fn index_mut(&mut self, id: VersionId) -> &mut HistoryStep {
        let place = self.locate(id).and_then(|(index, at)| Some((index, at.ok()?)));
        let (index, at) = place.expect("a history mentions only its own steps");
        &mut Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[index].1)[at]
    }
}

/// An iterator whose length is known.
struct Counted<I> {
    inner: I,
    left: usize,
}

impl<I: Iterator> Iterator for Counted<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.left = self.left.checked_sub(1)?;
        self.inner.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Counted<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.left = self.left.checked_sub(1)?;
        self.inner.next_back()
    }
}

impl<I: Iterator> ExactSizeIterator for Counted<I> {}
