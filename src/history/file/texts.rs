//! The tables of texts and ropes, which sources and the strings of nodes point into.
//!
//! A node borrows from a buffer that may hold much else, such as a source from which a secret has
//! since been deleted. So only the stretches of a buffer that something uses are written. Offsets
//! stay those of the whole buffer, and loading maps them to the text that is left.
//!
//! A rope is written part by part, each part once, so versions of a long text share in the file what
//! they share in memory.

use std::ops::Range;

use ahash::AHashMap;

use super::Result;
use super::bytes::{Input, Output, Table};
use crate::tree::{Buffer, Rope, RopePart};

/// Where a string lies in memory, which tells it from any other while the history is borrowed.
pub(super) type Whereabouts = (usize, usize);

pub(super) fn whereabouts(text: &str) -> Whereabouts {
    (text.as_ptr().addr(), text.len())
}

#[derive(Default)]
pub(super) struct TextWriter<'a> {
    ids: AHashMap<Whereabouts, usize>,
    /// Each text, with the ranges of it that are used.
    texts: Vec<(&'a str, Vec<Range<usize>>)>,
    ropes: Table<Whereabouts>,
}

impl<'a> TextWriter<'a> {
    /// The number of `text`, and the offset in it of `part`, which is a slice of it that is used.
    pub(super) fn part(&mut self, text: &'a str, part: &str) -> (usize, usize) {
        let (id, start) = (self.id(whereabouts(text)), part.as_ptr().addr() - text.as_ptr().addr());
        if id == self.texts.len() {
            self.texts.push((text, Vec::new()));
        }
        self.texts[id].1.push(start..start + part.len());
        (id, start)
    }

    /// Writes where `part` lies in `text`, for [`Texts::range`].
    pub(super) fn write_range(&mut self, text: &'a str, part: &str, out: &mut Output) {
        let (id, start) = self.part(text, part);
        [id, start, part.len()].into_iter().for_each(|number| out.number(number));
    }

    /// The number of `rope`. The recursion follows its levels, which are logarithmic in its length.
    pub(super) fn rope(&mut self, rope: &'a Rope) -> usize {
        self.ropes.get(&rope.identity()).unwrap_or_else(|| {
            let mut entry = Output::default();
            match rope.top() {
                RopePart::Leaf { buffer, text } => {
                    entry.number(0);
                    self.write_range(buffer, text, &mut entry);
                }
                RopePart::Branch(parts) => {
                    let ids: Vec<usize> = parts.iter().map(|part| self.rope(part)).collect();
                    let mut previous = self.ropes.len();
                    entry.number(ids.len());
                    ids.into_iter().for_each(|id| entry.step(&mut previous, id));
                }
            }
            self.ropes.add(rope.identity(), &entry)
        })
    }

    pub(super) fn finish(self, out: &mut Output) {
        out.number(self.texts.len());
        for (text, mut used) in self.texts {
            used.sort_unstable_by_key(|range| range.start);
            used.dedup_by(|next, last| {
                let touches = next.start <= last.end;
                last.end = last.end.max(if touches { next.end } else { 0 });
                touches
            });
            out.number(used.len());
            let mut end = 0;
            for range in used {
                out.number(range.start - std::mem::replace(&mut end, range.end));
                out.string(&text[range]);
            }
        }
        out.table(self.ropes);
    }

    fn id(&mut self, key: Whereabouts) -> usize {
        *self.ids.entry(key).or_insert(self.texts.len())
    }
}

/// A text, loaded.
pub(super) struct Text {
    /// The stretches that were written, one after another.
    pub(super) buffer: Buffer,
    /// Where each stretch began in the original text, and where it begins in `buffer`.
    starts: Vec<(usize, usize)>,
}

impl Text {
    fn read(input: &mut Input<'_>) -> Result<Text> {
        // Version 1 has each text whole.
        if input.version() == 1 {
            return Ok(Text { buffer: input.string()?.into(), starts: vec![(0, 0)] });
        }
        let (mut kept, mut end) = (String::new(), 0usize);
        let starts = input.list(|input, _| {
            let (start, stretch) = (end.saturating_add(input.number()?), input.string()?);
            end = start.saturating_add(stretch.len());
            kept.push_str(stretch);
            Ok((start, kept.len() - stretch.len()))
        })?;
        Ok(Text { buffer: kept.into(), starts })
    }

    /// The range of the buffer that began at `start` in the original text, and whose length comes
    /// next.
    pub(super) fn range_from(&self, input: &mut Input<'_>, start: usize) -> Result<Range<usize>> {
        let len = input.number()?;
        let next = self.starts.partition_point(|&(original, _)| original <= start);
        let limit = self.starts.get(next).map_or(self.buffer.len(), |&(_, kept)| kept);
        let range = self.starts[..next].last().and_then(|&(original, kept)| {
            let start = kept.checked_add(start - original)?;
            Some(start..start.checked_add(len)?)
        });
        let range =
            range.filter(|range| range.end <= limit && self.buffer.get(range.clone()).is_some());
        range.ok_or_else(|| input.fault("a range does not lie between characters of its text"))
    }
}

/// The tables, loaded.
pub(super) struct Texts {
    pub(super) texts: Vec<Text>,
    pub(super) ropes: Vec<Rope>,
}

impl Texts {
    pub(super) fn read(input: &mut Input<'_>) -> Result<Texts> {
        let mut all = Texts { texts: input.list(|input, _| Text::read(input))?, ropes: Vec::new() };
        if input.version() > 1 {
            all.ropes = input.list(|input, earlier| all.read_rope(input, earlier))?;
        }
        Ok(all)
    }

    /// The buffer and the range that [`TextWriter::write_range`] wrote.
    pub(super) fn range(&self, input: &mut Input<'_>) -> Result<(&Buffer, Range<usize>)> {
        let (text, start) = (input.pick(&self.texts)?, input.number()?);
        Ok((&text.buffer, text.range_from(input, start)?))
    }

    fn read_rope(&self, input: &mut Input<'_>, earlier: &[Rope]) -> Result<Rope> {
        let mut previous = earlier.len();
        let parts = input.list(|input, _| {
            let id = input.step(&mut previous)?;
            input.entry(earlier, id).cloned()
        })?;
        let rope = match parts.is_empty() {
            true => self.range(input).map(|(buffer, range)| Rope::checked_leaf(buffer, range))?,
            false => Rope::checked_branch(parts),
        };
        rope.ok_or_else(|| {
            input.fault("a long text has a part that is too large, too deep or uneven")
        })
    }
}
