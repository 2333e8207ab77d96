//! A persistent B-tree of text that counts bytes, UTF-16 units and lines.
//!
//! It holds a source that is typed into, and the long strings of nodes (`long_text.rs`). No leaf ends
//! inside a character or between CR and LF, so each can be measured alone.

use std::ops::{Add, Range};

use triomphe::Arc;

use super::{Buffer, MAX_EXPANDED_BYTES, Str};
use crate::syntax::common_ends;

const LEAF_BYTES: usize = 512;
const FANOUT: usize = 12;
/// No rope gets this tall by splicing, so one in a file that is has been tampered with.
const MOST_LEVELS: usize = 24;

/// An amount of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Measure {
    pub(crate) bytes: usize,
    pub(crate) utf16: usize,
    /// LF, CRLF and a lone CR each end a line.
    pub(crate) line_ends: usize,
}

impl Measure {
    /// Measures the first `len` bytes of `text`. A CR is judged by what follows it in `text`.
    fn of(text: &str, len: usize) -> Measure {
        let bytes = &text.as_bytes()[..len];
        let lone_cr = |&at: &usize| text.as_bytes().get(at + 1) != Some(&b'\n');
        let line_ends = memchr::memchr_iter(b'\n', bytes).count()
            + memchr::memchr_iter(b'\r', bytes).filter(lone_cr).count();
        Measure { bytes: len, utf16: utf16_len(bytes), line_ends }
    }
}

/// One unit for each byte that starts a character, and another if the character takes four.
fn utf16_len(bytes: &[u8]) -> usize {
    if bytes.is_ascii() {
        return bytes.len();
    }
    let units = |&byte: &u8| u8::from(byte as i8 >= -0x40) + u8::from(byte >= 0xF0);
    bytes.chunks(64).map(|chunk| usize::from(chunk.iter().map(units).sum::<u8>())).sum()
}

impl Add for Measure {
    type Output = Measure;

    fn add(self, other: Measure) -> Measure {
        Measure {
            bytes: self.bytes + other.bytes,
            utf16: self.utf16 + other.utf16,
            line_ends: self.line_ends + other.line_ends,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Rope {
    total: Measure,
    body: Body,
}

#[derive(Clone)]
enum Body {
    Leaf(Str),
    Branch(Arc<[Rope]>),
}

/// The top level of a rope, for writing it to a file.
pub(crate) enum RopePart<'a> {
    /// `text` is a slice of `buffer`.
    Leaf {
        buffer: &'a str,
        text: &'a str,
    },
    Branch(&'a [Rope]),
}

impl Rope {
    /// A rope whose leaves borrow from `buffer`.
    pub(crate) fn new(buffer: &Buffer) -> Rope {
        Rope::of_range(buffer, 0..buffer.len())
    }

    pub(super) fn of_range(buffer: &Buffer, range: Range<usize>) -> Rope {
        Rope::over(leaves(buffer, range))
    }

    /// A leaf that was read from a file, unless it is empty or too long.
    pub(crate) fn checked_leaf(buffer: &Buffer, range: Range<usize>) -> Option<Rope> {
        (1..=2 * LEAF_BYTES).contains(&range.len()).then(|| leaf(buffer, range))
    }

    /// A branch that was read from a file, unless it is too wide, too tall, too long or uneven.
    pub(crate) fn checked_branch(parts: Vec<Rope>) -> Option<Rope> {
        let levels = parts.first()?.levels();
        let is_sound = parts.len() <= FANOUT
            && levels < MOST_LEVELS
            && parts.iter().all(|part| part.levels() == levels)
            && parts.iter().map(|part| part.total.bytes as u64).sum::<u64>()
                < MAX_EXPANDED_BYTES as u64;
        is_sound.then(|| branches(parts).pop())?
    }

    pub(crate) fn top(&self) -> RopePart<'_> {
        match &self.body {
            Body::Leaf(text) => RopePart::Leaf { buffer: text.buffer(), text: text.as_str() },
            Body::Branch(parts) => RopePart::Branch(parts),
        }
    }

    /// Equal for two ropes only if one is a clone of the other, for as long as they live.
    pub(crate) fn identity(&self) -> (usize, usize) {
        match self.top() {
            RopePart::Leaf { text, .. } => (text.as_ptr().addr(), text.len()),
            RopePart::Branch(parts) => (parts.as_ptr().addr(), usize::MAX),
        }
    }

    /// About how much memory a small splice takes.
    pub(super) fn bytes_of_one_path(&self) -> usize {
        LEAF_BYTES + self.levels() * FANOUT * size_of::<Rope>()
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::with_capacity(self.total.bytes);
        self.copy(0..self.total.bytes, &mut text);
        text
    }

    /// How many bytes of whole characters this and `text` begin with in common, and how many of the
    /// rest they end with.
    pub(super) fn common_ends(&self, text: &str) -> (usize, usize) {
        let (len, mut head, mut tail) = (self.total.bytes, 0, 0);
        while head < len {
            let leaf = self.seek(|end| end.bytes > head).1;
            if !text[head..].starts_with(leaf) {
                head += common_ends(leaf, &text[head..]).0;
                break;
            }
            head += leaf.len();
        }
        while head + tail < len {
            let (before, leaf) = self.seek(|end| end.bytes >= len - tail);
            let (leaf, rest) =
                (&leaf[head.saturating_sub(before.bytes)..], &text[head..text.len() - tail]);
            if !rest.ends_with(leaf) {
                let same = leaf.chars().rev().zip(rest.chars().rev()).take_while(|(a, b)| a == b);
                tail += same.map(|(same, _)| same.len_utf8()).sum::<usize>();
                break;
            }
            tail += leaf.len();
        }
        (head, tail)
    }

    /// How many branches lie on the way down to a leaf.
    fn levels(&self) -> usize {
        fn below<'r>(rope: &&'r Rope) -> Option<&'r Rope> {
            match rope.top() {
                RopePart::Leaf { .. } => None,
                RopePart::Branch(parts) => parts.first(),
            }
        }
        std::iter::successors(Some(self), below).count() - 1
    }

    pub(crate) fn total(&self) -> Measure {
        self.total
    }

    /// The first leaf by whose end `reached` holds, or else the last, with all that precedes it.
    pub(crate) fn seek(&self, reached: impl Fn(Measure) -> bool) -> (Measure, &str) {
        let (mut rope, mut before) = (self, Measure::default());
        loop {
            let parts = match &rope.body {
                Body::Leaf(text) => return (before, text.as_str()),
                Body::Branch(parts) => parts,
            };
            for (at, part) in parts.iter().enumerate() {
                rope = part;
                if at + 1 == parts.len() || reached(before + part.total) {
                    break;
                }
                before = before + part.total;
            }
        }
    }

    /// Measures the text before `offset`.
    pub(crate) fn measure_to(&self, offset: usize) -> Measure {
        let (before, leaf) = self.seek(|end| end.bytes >= offset);
        before + Measure::of(leaf, (offset - before.bytes).min(leaf.len()))
    }

    /// The UTF-16 part of [`Rope::measure_to`], for less.
    pub(crate) fn utf16_to(&self, offset: usize) -> usize {
        if self.total.utf16 == self.total.bytes {
            return offset;
        }
        let (before, leaf) = self.seek(|end| end.bytes >= offset);
        before.utf16 + utf16_len(&leaf.as_bytes()[..(offset - before.bytes).min(leaf.len())])
    }

    /// Appends the text in `range`.
    pub(crate) fn copy(&self, range: Range<usize>, out: &mut String) {
        match &self.body {
            Body::Leaf(text) => out.push_str(&text.as_str()[range]),
            Body::Branch(parts) => {
                let mut start = 0;
                for part in parts.iter() {
                    let end = start + part.total.bytes;
                    if range.start < end && start < range.end {
                        part.copy(range.start.max(start) - start..range.end.min(end) - start, out);
                    }
                    start = end;
                }
            }
        }
    }

    /// This rope with `text` in place of `range`. The leaves that the range touches are written
    /// again, and the others shared.
    pub(crate) fn splice(&self, range: Range<usize>, text: &str) -> Rope {
        if range.is_empty() && text.is_empty() {
            return self.clone();
        }
        let start = self.seek(|end| end.bytes >= range.start).0.bytes;
        let (before_last, last) = self.seek(|end| end.bytes > range.end);
        let end = before_last.bytes + last.len();

        let mut patched = String::with_capacity(end - start - range.len() + text.len());
        self.copy(start..range.start, &mut patched);
        patched.push_str(text);
        self.copy(range.end..end, &mut patched);
        let mut new = leaves(&Buffer::from(patched.as_str()), 0..patched.len());
        Rope::over(self.replace_leaves(start..end, &mut new))
    }

    /// What stands for this rope, at its level, once the leaves in `range` give way to `new`.
    fn replace_leaves(&self, range: Range<usize>, new: &mut Vec<Rope>) -> Vec<Rope> {
        let Body::Branch(parts) = &self.body else { return std::mem::take(new) };
        let mut row = Vec::with_capacity(parts.len() + 1);
        let mut start = 0;
        for part in parts.iter() {
            let end = start + part.total.bytes;
            if end <= range.start || range.end <= start {
                row.push(part.clone());
            } else if !new.is_empty() || start < range.start || range.end < end {
                let inside = range.start.max(start) - start..range.end.min(end) - start;
                row.extend(part.replace_leaves(inside, new));
            }
            start = end;
        }
        branches(row)
    }

    /// One rope for a row of ropes of one level.
    fn over(mut row: Vec<Rope>) -> Rope {
        while row.len() > 1 {
            row = branches(row);
        }
        row.pop().unwrap_or(Rope { total: Measure::default(), body: Body::Leaf(Str::EMPTY) })
    }
}

fn leaves(buffer: &Buffer, range: Range<usize>) -> Vec<Rope> {
    let size = range.len().div_ceil(range.len().div_ceil(LEAF_BYTES).max(1));
    let text = &buffer[..range.end];
    let mut leaves = Vec::new();
    let mut start = range.start;
    while start < text.len() {
        let mut end = text.len().min(start + size);
        while !text.is_char_boundary(end) || text.as_bytes()[end - 1..].starts_with(b"\r\n") {
            end += 1;
        }
        leaves.push(leaf(buffer, start..end));
        start = end;
    }
    leaves
}

fn leaf(buffer: &Buffer, range: Range<usize>) -> Rope {
    let total = Measure::of(&buffer[range.clone()], range.len());
    Rope { total, body: Body::Leaf(Str::slice(buffer, range)) }
}

/// Groups a row into as few branches as will hold it, evenly filled.
fn branches(row: Vec<Rope>) -> Vec<Rope> {
    let count = row.len().div_ceil(FANOUT);
    let mut rest = row.into_iter();
    let branch = |branches_left| {
        let size = rest.len().div_ceil(branches_left);
        let parts: Arc<[Rope]> = rest.by_ref().take(size).collect();
        let total = parts.iter().fold(Measure::default(), |total, part| total + part.total);
        Rope { total, body: Body::Branch(parts) }
    };
    (1..=count).rev().map(branch).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn splices_agree_with_a_string(
            edits in prop::collection::vec((0..20_000usize, 0..3usize, "[a\r\né𝕏]{0,3}", 0..3usize), 1..40),
        ) {
            let mut model = "a\r\n\ré\n".repeat(1500);
            let mut rope = Rope::new(&Buffer::from(model.as_str()));
            for (at, reach, text, scale) in edits {
                let boundary = |at: usize| (at..model.len()).find(|&at| model.is_char_boundary(at));
                let start = boundary(at % (model.len() + 1)).unwrap_or(model.len());
                let end = boundary(start + [0, 2, 7000][reach]).unwrap_or(model.len());
                let text = text.repeat([1, 1, 900][scale]);
                let (old, old_model) = (rope.clone(), model.clone());
                rope = rope.splice(start..end, &text);
                model.replace_range(start..end, &text);
                prop_assert_eq!(old.common_ends(&model), common_ends(&old_model, &model));

                let mut copy = String::new();
                rope.copy(0..model.len(), &mut copy);
                prop_assert!(copy == model);
                prop_assert_eq!(rope.total(), Measure::of(&model, model.len()));
                prop_assert_eq!(rope.measure_to(start), Measure::of(&model, start));
                prop_assert_eq!(rope.utf16_to(start), model[..start].encode_utf16().count());
            }
        }
    }
}
