//! Where a step made its change, when all that it gave was a fresh parse.
//!
//! A comparison of `tea` with `ttea` finds a new `t`, and cannot tell which of the two it is. The place
//! that best keeps tags and words whole is taken, and any others that are as likely are noted as a
//! [`Doubt`]. That is harmless until a later step comes between them, as in `totea`. To take back the `t`
//! would then be a guess, so it is refused.

use std::ops::Range;

use super::VersionId;
use super::blocks::{Blocks, Item};
use super::runs::{Run, RunMap};
use super::snapshot::Snapshot;
use crate::diff::{text_differences, word_changes};
use crate::tree::sequence::Ranges;

/// A stretch of text, of which `step` inserted or removed a part that could be at either end.
pub(super) struct Doubt {
    pub(super) step: VersionId,
    /// The numbers of its bytes, with that part.
    pub(super) numbers: Vec<Run>,
}

/// A longer run of text with no space in it is not one word.
const LONGEST_WORD: usize = 64;

/// `changed`, less the text that stays the same inside it. Letters that a new word happens to share
/// with the one that it replaces do not stay: from `cats` to `cows`, all four are new.
pub(super) fn narrowed(snapshots: [&Snapshot; 2], changed: Vec<Ranges>) -> Vec<Ranges> {
    let within = |outer: Ranges, compare: fn([&str; 2]) -> Vec<Ranges>| {
        let texts = [0, 1].map(|side| snapshots[side].text.slice(outer[side].clone()));
        let [Ok(old), Ok(new)] = texts.map(String::from_utf8) else { return vec![outer] };
        let placed = |inner: Ranges| {
            [0, 1].map(|at| outer[at].start + inner[at].start..outer[at].start + inner[at].end)
        };
        compare([&old, &new]).into_iter().map(placed).collect()
    };
    let by_words = |[old, new]: [&str; 2]| {
        word_changes(old, new).iter().map(|it| [it.old_range(), it.new_range()]).collect()
    };
    let is_replacement = |ranges: &Ranges| ranges.iter().all(|range| !range.is_empty());
    let changed = Vec::from_iter(changed.into_iter().flat_map(|it| within(it, text_differences)));
    let (text, mut found) = (&snapshots[0].text, Vec::<Ranges>::new());
    for (at, own) in changed.iter().enumerate() {
        if !is_replacement(own) {
            found.push(own.clone());
            continue;
        }
        let floor = found.last().map_or(0, |before| before[0].end);
        let ceiling = changed.get(at + 1).map_or(text.len(), |after| after[0].start);
        let back = rest_of_word(bytes(text, floor..own[0].start).rev());
        let on = rest_of_word(bytes(text, own[0].end..ceiling));
        found.extend(within(own.clone().map(|it| it.start - back..it.end + on), by_words));
    }
    // Nor does the space between two words that are both replaced.
    found.dedup_by(|next, last| {
        let is_one = is_replacement(last)
            && is_replacement(next)
            && bytes(text, last[0].end..next[0].start).all(|byte| byte == b' ');
        if is_one {
            (last[0].end, last[1].end) = (next[0].end, next[1].end);
        }
        is_one
    });
    found
}

/// How many of `bytes` go on with a word.
fn rest_of_word(bytes: impl Iterator<Item = u8>) -> usize {
    bytes.take(LONGEST_WORD).take_while(|&byte| is_letter(byte)).count() % LONGEST_WORD
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

/// Moves each insertion and removal in `changed` to its likeliest place. For those that have rival
/// places, it gives the index of the snapshot that has the text, and the stretch there that holds them all.
///
/// A change stays where it is if `numbers` has the ids around it, since those say where it was made.
pub(super) fn settle(
    snapshots: [&Snapshot; 2],
    changed: &mut [Ranges],
    numbers: &RunMap,
) -> Vec<(usize, Range<usize>)> {
    let mut doubts = Vec::new();
    for at in 0..changed.len() {
        let side = match changed[at].each_ref().map(Range::is_empty) {
            [false, true] => 0,
            [true, false] => 1,
            _ => continue,
        };
        let (text, own) = (&snapshots[side].text, changed[at][side].clone());
        let floor = changed[..at].last().map_or(0, |before| before[side].end);
        let ceiling = changed.get(at + 1).map_or(text.len(), |after| after[side].start);
        let is_same = |(a, b): &(u8, u8)| a == b;
        let back = bytes(text, floor..own.start).rev().zip(bytes(text, floor..own.end).rev());
        let on = bytes(text, own.end..ceiling).zip(bytes(text, own.start..ceiling));
        let [back, on] = [back.take_while(is_same).count(), on.take_while(is_same).count()];
        let stretch = changed[at][1].start - back..changed[at][1].end + on;
        if back + on == 0 || numbers.count(&snapshots[1].bytes.slice(stretch)) > 0 {
            continue;
        }
        // A cut is judged by the two bytes on each side of it.
        let from = (own.start - back).saturating_sub(2);
        let around = text.slice(from..text.len().min(own.end + on + 2));
        let starts = own.start - back - from..own.start + on - from + 1;
        let Some((best, rivals)) = likeliest(&around, starts, own.len()) else { continue };
        for range in &mut changed[at] {
            *range = range.start + from + best - own.start..range.end + from + best - own.start;
        }
        doubts.extend(
            (rivals.len() > own.len()).then(|| (side, from + rivals.start..from + rivals.end)),
        );
    }
    doubts
}

/// The bytes in `range`, which are fetched only as they are needed.
fn bytes(text: &Blocks<u8>, range: Range<usize>) -> impl DoubleEndedIterator<Item = u8> {
    const AT_ONCE: usize = 32;
    range.clone().step_by(AT_ONCE).flat_map(move |at| text.slice(at..range.end.min(at + AT_ONCE)))
}

/// The best of the `starts` for `len` bytes of `text`, and the stretch over which it has rivals: places
/// that are as good, or that have the very same bytes, since a key can be typed anywhere.
fn likeliest(text: &[u8], starts: Range<usize>, len: usize) -> Option<(usize, Range<usize>)> {
    // `<li>b</li>` is likelier than `b</li><li>`, and it is the one that starts in the fewest elements.
    let (mut depth, mut is_in_end_tag, mut ranked) = (0isize, false, Vec::new());
    for at in starts {
        if let Some((start, end)) = cut(text, at).zip(cut(text, at + len)) {
            ranked.push(((-depth, start + end), at));
        }
        match text[at..] {
            // Text with no whole tag in it opens nothing.
            _ if len < "<b>".len() => {}
            [b'<', b'/', ..] => is_in_end_tag = true,
            [b'<', letter, ..] if letter.is_ascii_alphabetic() => depth += 1,
            [b'>', ..] => depth -= isize::from(std::mem::take(&mut is_in_end_tag)),
            _ => {}
        }
    }
    let (rank, best) = *ranked.iter().max()?;
    let is_rival =
        |&&(own, at): &&(_, usize)| own == rank || text[at..][..len] == text[best..][..len];
    let (first, last) = (ranked.iter().find(is_rival)?.1, ranked.iter().rfind(is_rival)?.1);
    Some((best, first..last + len))
}

/// How natural it is for a change to begin or end at `at`. `None` inside a character.
fn cut(text: &[u8], at: usize) -> Option<u8> {
    Some(match (&text[..at], &text[at..]) {
        (_, [0x80..0xC0, ..]) => return None,
        ([], _) | (_, []) | ([.., b'\n' | b'>'], _) | (_, [b'<', ..]) => 4,
        ([.., b'.' | b'!' | b'?', b' '], _) => 3,
        ([.., b' '], _) => 2,
        (&[.., before], &[after, ..]) => u8::from(!is_letter(before) || !is_letter(after)),
    })
}

/// Whether taking back `step` could give another text, had the `doubts` been settled otherwise. The
/// snapshots are numbered, and are those of the step, of its parent and of the current version.
pub(super) fn is_in_doubt(doubts: &[Doubt], step: VersionId, snapshots: [&Snapshot; 3]) -> bool {
    let [after, before, now] = snapshots.map(|it| RunMap::of_positions(&it.bytes.to_vec()));
    let among = |runs: &[Run], places: &RunMap, is_there: bool| -> Vec<Run> {
        let parts = runs.iter().flat_map(|&run| places.parts(run));
        parts.filter(|(_, at)| at.is_some() == is_there).map(|(run, _)| run).collect()
    };
    // If a stretch is still in one piece, or is all gone, each of its places gives the same.
    let is_broken = |runs: &[Run]| {
        now.count(runs) > 0 && now.numbers(runs).is_none_or(|pieces| pieces.len() > 1)
    };
    let written = RunMap::of_positions(&among(&snapshots[0].bytes.to_vec(), &before, false));
    let own = doubts.iter().filter(|doubt| doubt.step == step);
    let own: Vec<_> = own.map(|doubt| among(&doubt.numbers, &after, true)).collect();
    let beside = RunMap::of_positions(&own.concat());
    let matters = |Doubt { numbers, .. }: &&Doubt| match written.count(numbers) {
        0 => beside.count(numbers) > 0,
        count => count < Run::width(numbers),
    };
    let later = doubts.iter().filter(|doubt| doubt.step > step).filter(matters);
    own.iter().chain(later.map(|doubt| &doubt.numbers)).any(|runs| is_broken(runs))
}
