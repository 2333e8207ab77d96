//! A three-way merge of lines. It pairs them as git does, and is clean where git's is, unless
//! repeated lines leave it open where one side's change belongs among the other's.
//!
//! `sources` tries it before anything that knows HTML, and the command falls back on it for a file
//! that it cannot parse.

use imara_diff::{Algorithm, Diff, Interner, NoSliderHeuristic, Token};

use super::draft::Draft;
use super::regions::{Region, Span, regions, sure_hunks};
use super::{BASE, Conflict, ConflictKind, Markers, VERSIONS, markers};
use crate::tree::sequence::Pair;

/// The result of [`merge_lines`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergedLines {
    /// The merged file, with markers around each conflict.
    pub bytes: Vec<u8>,
    /// How many conflicts there are.
    pub conflicts: usize,
}

/// Merges three files line by line, whatever they hold. It does as git does, except that it reports a
/// conflict where repeated lines allow two results.
///
/// ```
/// use coppice_html::merge::{Markers, merge_lines};
///
/// let merged = merge_lines(b"a\nb\nc\n", b"\xFF\nb\nc\n", b"a\nb\nC\n", &Markers::default());
/// assert_eq!((&merged.bytes[..], merged.conflicts), (&b"\xFF\nb\nC\n"[..], 0));
/// ```
pub fn merge_lines(base: &[u8], ours: &[u8], theirs: &[u8], markers: &Markers) -> MergedLines {
    let files = [base, ours, theirs];
    let (text, conflicts) = Lines::new(files).join();
    let texts = |(at, ranges): (usize, Span)| {
        (at, VERSIONS.map(|version| &files[version][ranges[version].clone()]))
    };
    let conflicts = Vec::from_iter(conflicts.into_iter().map(texts));
    MergedLines { bytes: markers::write(&text, &conflicts, markers), conflicts: conflicts.len() }
}

/// Three files, and where they differ.
pub(super) struct Lines<'a> {
    files: [&'a [u8]; 3],
    /// Their ranges are bytes, and those of their hunks are lines.
    pub(super) regions: Vec<Region>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(files: [&'a [u8]; 3]) -> Lines<'a> {
        Lines::cut(files, |_, _| {})
    }

    /// As `new`, but `divide` may cut each line further. It is given the offsets of the cuts so far,
    /// of which the last is the line's start, and the line.
    pub(super) fn cut(files: [&'a [u8]; 3], divide: impl Fn(&mut Vec<usize>, &[u8])) -> Lines<'a> {
        let cuts = files.map(|file| {
            let mut cuts = vec![0];
            let ends = memchr::memchr_iter(b'\n', file).map(|at| at + 1);
            for end in ends.chain([file.len()]) {
                let start = cuts[cuts.len() - 1];
                divide(&mut cuts, &file[start..end]);
                cuts.extend((start < end).then_some(end));
            }
            cuts
        });
        let mut interner = Interner::new(0);
        let lines = VERSIONS.map(|at| {
            let lines = cuts[at].windows(2).map(|ends| &files[at][ends[0]..ends[1]]);
            Vec::from_iter(lines.map(|line| interner.intern(line)))
        });
        let count = interner.num_tokens();
        drop(interner);
        let hunks = sure_hunks(lines.each_ref().map(Vec::as_slice), |it| pair_lines(it, count));
        let mut regions = regions(hunks, |_, _| true);
        for Region { ranges, .. } in &mut regions {
            *ranges = VERSIONS.map(|at| cuts[at][ranges[at].start]..cuts[at][ranges[at].end]);
        }
        Lines { files, regions }
    }

    /// A side whose lines hold every change in `region`, if there is one.
    pub(super) fn winner(&self, region: &Region) -> Option<usize> {
        region.winner(self.files)
    }

    pub(super) fn is_clean(&self) -> bool {
        self.regions.iter().all(|region| self.winner(region).is_some())
    }

    /// The merge of three `sources`, which are the files.
    pub(super) fn draft(&self, sources: [&str; 3]) -> Draft {
        let (text, conflicts) = self.join();
        let text = String::from_utf8(text).expect("the files are UTF-8, and are cut between lines");
        let (mut draft, mut copied) = (Draft::default(), 0);
        for (at, ranges) in conflicts {
            draft.text.push_str(&text[std::mem::replace(&mut copied, at)..at]);
            let texts = VERSIONS.map(|at| sources[at][ranges[at].clone()].to_owned());
            draft.push_conflict(Conflict::new(ConflictKind::Rival, texts, ranges));
        }
        draft.text.push_str(&text[copied..]);
        draft
    }

    /// All that is not in conflict, and each conflict's offset in that with its bytes in each file.
    fn join(&self) -> (Vec<u8>, Vec<(usize, Span)>) {
        let (mut text, mut conflicts, mut copied) = (Vec::new(), Vec::new(), 0);
        for region @ Region { ranges, .. } in &self.regions {
            text.extend(&self.files[BASE][copied..ranges[BASE].start]);
            copied = ranges[BASE].end;
            match self.winner(region) {
                Some(side) => text.extend(&self.files[side][ranges[side].clone()]),
                None => conflicts.push((text.len(), ranges.clone())),
            }
        }
        text.extend(&self.files[BASE][copied..]);
        (text, conflicts)
    }
}

/// The lines that two files have in common, given how many different lines there are. Where repeated
/// lines let a change stand at several places, it stands where git puts it.
fn pair_lines([old, new]: [&[Token]; 2], count: u32) -> Vec<Pair> {
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, old, new, count);
    diff.postprocess_with(old, new, NoSliderHeuristic);
    let old = (0..old.len()).filter(|&at| !diff.is_removed(at as u32));
    old.zip((0..new.len()).filter(|&at| !diff.is_added(at as u32))).map(Pair::from).collect()
}
