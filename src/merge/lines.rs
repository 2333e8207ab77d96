//! A three-way merge of lines, which is clean where git's is and then gives the same bytes.
//!
//! `merge` tries it before anything that knows HTML, and the command falls back on it for a file
//! that it cannot parse.

use super::regions::{hunks_of, regions};
use super::{BASE, Markers, VERSIONS, markers};
use crate::tree::sequence::{Pair, common_subsequence};

/// The result of [`merge_lines`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergedLines {
    /// The merged file, with markers around each conflict.
    pub bytes: Vec<u8>,
    /// How many conflicts there are.
    pub conflicts: usize,
}

/// Merges three files line by line, as git does, whatever they hold.
///
/// ```
/// use coppice_html::merge::{Markers, merge_lines};
///
/// let merged = merge_lines(b"a\nb\nc\n", b"\xFF\nb\nc\n", b"a\nb\nC\n", &Markers::default());
/// assert_eq!((&merged.bytes[..], merged.conflicts), (&b"\xFF\nb\nC\n"[..], 0));
/// ```
pub fn merge_lines(base: &[u8], ours: &[u8], theirs: &[u8], markers: &Markers) -> MergedLines {
    let lines = [base, ours, theirs].map(markers::lines);
    let lists = lines.each_ref().map(Vec::as_slice);
    let (mut text, mut conflicts, mut copied) = (Vec::new(), Vec::new(), 0);
    for region in regions(hunks_of(lists, pair_lines), |_, _| true) {
        let bytes = |version: usize| lists[version][region.ranges[version].clone()].concat();
        text.extend(lists[BASE][copied..region.ranges[BASE].start].concat());
        copied = region.ranges[BASE].end;
        match region.winner(lists) {
            Some(side) => text.extend(bytes(side)),
            None => conflicts.push((text.len(), VERSIONS.map(bytes))),
        }
    }
    text.extend(lists[BASE][copied..].concat());
    let conflicts: Vec<_> =
        conflicts.iter().map(|(at, texts)| (*at, texts.each_ref().map(Vec::as_slice))).collect();
    MergedLines { bytes: markers::write(&text, &conflicts, markers), conflicts: conflicts.len() }
}

/// The merge of the lines, if it has no conflict.
pub(super) fn merge_cleanly(sources: [&str; 3]) -> Option<String> {
    let [base, ours, theirs] = sources.map(str::as_bytes);
    let merged = merge_lines(base, ours, theirs, &Markers::default());
    String::from_utf8(merged.bytes).ok().filter(|_| merged.conflicts == 0)
}

/// The lines that two files have in common. Where repeated lines let a change stand at several
/// places, it stands where git puts it.
fn pair_lines(files: [&[&[u8]]; 2]) -> Vec<Pair> {
    let mut changed = files.map(|lines| vec![true; lines.len()]);
    for [old, new] in common_subsequence(files) {
        (changed[0][old], changed[1][new]) = (false, false);
    }
    let [old, new] = &mut changed;
    slide(files[0], old, new);
    slide(files[1], new, old);
    let [old, new] =
        changed.each_ref().map(|changed| (0..changed.len()).filter(|&at| !changed[at]));
    old.zip(new).map(Pair::from).collect()
}

/// Slides each run of `changed` lines as far down as equal lines allow, joining the runs that it
/// meets. If on its way it faced a run of the `other` file, it goes back to the last such place.
fn slide(lines: &[&[u8]], changed: &mut [bool], other: &[bool]) {
    // Whether the other file has a run after each number of unchanged lines.
    let faces: Vec<bool> = other.split(|&changed| !changed).map(|run| !run.is_empty()).collect();
    let mut run = Run { lines, changed, start: 0, end: 0, unchanged: 0 };
    while run.end < lines.len() {
        run.absorb();
        if run.start < run.end {
            let mut facing;
            loop {
                let len = run.end - run.start;
                while run.up() {}
                facing = faces[run.unchanged].then_some(run.end);
                while run.down() {
                    facing = faces[run.unchanged].then_some(run.end).or(facing);
                }
                if len == run.end - run.start {
                    break;
                }
            }
            while facing.is_some_and(|end| run.end > end) && run.up() {}
        }
        (run.start, run.end, run.unchanged) = (run.end + 1, run.end + 1, run.unchanged + 1);
    }
}

/// A run of changed lines that is being slid.
struct Run<'a> {
    lines: &'a [&'a [u8]],
    changed: &'a mut [bool],
    start: usize,
    end: usize,
    /// How many unchanged lines come before it.
    unchanged: usize,
}

impl Run<'_> {
    /// Grows over the changed lines on both sides.
    fn absorb(&mut self) {
        self.start -= self.changed[..self.start].iter().rev().take_while(|&&is| is).count();
        self.end += self.changed[self.end..].iter().take_while(|&&is| is).count();
    }

    fn up(&mut self) -> bool {
        let can = self.start > 0 && self.lines[self.start - 1] == self.lines[self.end - 1];
        if can {
            (self.start, self.end) = (self.start - 1, self.end - 1);
            self.changed.swap(self.start, self.end);
            self.unchanged -= 1;
            self.absorb();
        }
        can
    }

    fn down(&mut self) -> bool {
        let can = self.lines.get(self.end) == Some(&self.lines[self.start]);
        if can {
            self.changed.swap(self.start, self.end);
            (self.start, self.end) = (self.start + 1, self.end + 1);
            self.unchanged += 1;
            self.absorb();
        }
        can
    }
}
