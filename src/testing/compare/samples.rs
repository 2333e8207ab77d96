//! What two runs of one program say about a text: where it varies, and what else could stand there.
//!
//! Where they gave `/a.css?t=17` and `/a.css?t=18`, a third could give `/a.css?t=19`. It could not
//! give `/b.css?t=19`, `/a.css?t=` or `/a.css?t=undefined`.

use std::ops::Range;

use ahash::AHashMap;

use super::{NEW, OLD};
use crate::syntax::range_within;
use crate::tree::sequence::{Ranges, common_subsequence, gaps};

/// What base 64 has besides letters and digits.
const JOINS: [char; 5] = ['+', '/', '=', '-', '_'];
/// What stands between the numbers of a date, a time or a fraction.
const MARKS: [char; 4] = [':', '.', '-', 'T'];
/// What programs write in place of a value that they lack.
const FAILURES: &[&str] = &["false", "invalid", "nan", "nil", "none", "null", "true", "undefined"];
/// How much longer or shorter than both samples a number or a random string may be.
const SLACK: usize = 2;
/// This many hexadecimal digits are not so by chance.
const LEAST_HEX: usize = 12;

/// A text of the old program, with what a second run has in each stretch where that differs.
pub(super) struct Samples<'a> {
    old: &'a str,
    pub(super) stretches: Vec<(Range<usize>, &'a str)>,
}

/// What the new program wrote for each name that the old one does not repeat. A name that both old
/// runs have in two places, such as an id and a label's `for`, must be one in the new run too.
#[derive(Default)]
pub(super) struct Names<'a>(AHashMap<[&'a str; 2], &'a str>);

impl<'a> Samples<'a> {
    pub(super) fn of(old: &'a str, again: &'a str) -> Samples<'a> {
        let (changes, mut all) = (changes([old, again]), Vec::<Range<usize>>::new());
        for [range, _] in &changes {
            let floor = all.last().map_or(0, |last| last.end);
            if !all.is_empty() && range.end <= floor {
                continue;
            }
            let range = widened(old, range.start.max(floor)..range.end, floor);
            match all.last_mut() {
                Some(last) if range.start <= last.end => last.end = range.end,
                _ => all.push(range),
            }
        }
        let sampled = |own: Range<usize>| Some((own.clone(), &again[counterpart(&own, &changes)?]));
        Samples { old, stretches: all.into_iter().filter_map(sampled).collect() }
    }

    /// The stretches of `new` that could be those of another run, each with the old text there.
    pub(super) fn found_in(
        &self,
        new: &'a str,
        names: &mut Names<'a>,
    ) -> Vec<(Range<usize>, &'a str)> {
        let (changes, mut end) = (changes([self.old, new]), 0);
        let found = self.stretches.iter().filter_map(|(stretch, again)| {
            let range = counterpart(stretch, &changes).filter(|range| range.start >= end)?;
            let (samples, theirs) = ([&self.old[stretch.clone()], *again], &new[range.clone()]);
            (is_like(theirs, samples) && names.agree(theirs, samples)).then_some(())?;
            end = range.end;
            Some((range, samples[0]))
        });
        found.collect()
    }
}

impl<'a> Names<'a> {
    fn agree(&mut self, theirs: &'a str, samples: [&'a str; 2]) -> bool {
        // A clock may tick between two places of one page.
        if !samples[0].contains(|c: char| c.is_alphabetic() && !"TZ".contains(c)) {
            return true;
        }
        let bare = |text: &'a str| text.trim_matches(JOINS);
        *self.0.entry(samples.map(bare)).or_insert(bare(theirs)) == bare(theirs)
    }
}

/// Runs of letters and digits, and single other characters. Unicode's words would not do, since
/// `app.3f9a.js` is one.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let len = text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(len.max(text.chars().next()?.len_utf8()));
        Some(piece)
    })
}

/// The bytes in which two texts differ.
fn changes(texts: [&str; 2]) -> Vec<Ranges> {
    let lists = texts.map(|text| Vec::from_iter(pieces(text)));
    let offset = |side: usize, at: usize| {
        lists[side].get(at).map_or(texts[side].len(), |it| range_within(texts[side], it).start)
    };
    let same = common_subsequence([&lists[OLD], &lists[NEW]]);
    let gaps = gaps(lists.each_ref().map(|list| 0..list.len()), same).map(|(gap, _)| gap);
    let bytes =
        |gap: Ranges| [OLD, NEW].map(|at| offset(at, gap[at].start)..offset(at, gap[at].end));
    gaps.filter(|gap| !gap.iter().all(Range::is_empty)).map(bytes).collect()
}

/// Two times may agree in their minutes by chance, and two random strings in a `+`, so `range` takes
/// in such neighbours, back to `floor`.
fn widened(text: &str, mut range: Range<usize>, floor: usize) -> Range<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_number =
        |text: &str| text.chars().all(|c| is_digit(c) || MARKS.contains(&c) || c == 'Z');
    if is_number(&text[range.clone()]) {
        let before = &text[floor..range.start];
        let reach = &before[before.trim_end_matches(|c| is_digit(c) || MARKS.contains(&c)).len()..];
        range.start -= reach.trim_start_matches(MARKS).len();
        let after = &text[range.end..];
        let rest = after.trim_start_matches(|c| is_digit(c) || MARKS.contains(&c));
        range.end += after[..after.len() - rest.len()].trim_end_matches(MARKS).len();
    }
    let start = floor + text[floor..range.start].trim_end_matches(JOINS).len();
    start..text.len() - text[range.end..].trim_start_matches(JOINS).len()
}

/// Where `range` lies after `changes`, unless one of them crosses an end of it.
fn counterpart(range: &Range<usize>, changes: &[Ranges]) -> Option<Range<usize>> {
    let first = changes.partition_point(|[old, _]| old.start < range.start);
    let count = changes.partition_point(|[old, _]| old.end <= range.end);
    let crosses = changes.get(count).is_some_and(|[old, _]| old.start < range.end);
    let moved = |at: usize, passed: &[Ranges]| match passed.last() {
        Some([old, new]) => Some(new.end + at.checked_sub(old.end)?),
        None => Some(at),
    };
    let ends = (moved(range.start, &changes[..first])?, moved(range.end, &changes[..count])?);
    (!crosses && first <= count).then_some(ends.0..ends.1)
}

/// Whether a program that wrote both `samples` could write `text` in their place.
fn is_like(text: &str, samples: [&str; 2]) -> bool {
    let fits = |len: usize, [a, b]: [usize; 2]| len + SLACK >= a.min(b) && len <= a.max(b) + SLACK;
    let [own, first, second] = [text, samples[0], samples[1]].map(numbers_apart);
    if first.0 == second.0 {
        // Only numbers vary, so all else must be there too.
        let lens = first.1.into_iter().zip(second.1);
        return own.0 == first.0
            && own.1.into_iter().zip(lens).all(|(it, both)| fits(it, both.into()));
    }
    let both = samples.concat();
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    let is_hex = |text: &str| text.chars().all(|c| c.is_ascii_hexdigit() || !c.is_alphanumeric());
    let is_failure = |piece: &str| {
        FAILURES.iter().any(|word| word.eq_ignore_ascii_case(piece)) && !both.contains(piece)
    };
    let words = |text: &str| text.split_whitespace().count();
    samples.iter().any(|sample| words(sample) == words(text))
        && (letters(text) > 0 || samples.iter().any(|sample| letters(sample) == 0))
        && fits(text.len(), samples.map(str::len))
        && text.chars().all(|c| c.is_alphanumeric() || JOINS.contains(&c) || both.contains(c))
        && (is_hex(text) || !is_hex(&both) || letters(&both) < LEAST_HEX)
        && !pieces(text).any(is_failure)
}

/// `text` with `0` for each number, and how many digits each of those has.
fn numbers_apart(text: &str) -> (Vec<u8>, Vec<usize>) {
    let (mut rest, mut lens) = (Vec::new(), Vec::new());
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        rest.push(if run[0].is_ascii_digit() { b'0' } else { run[0] });
        lens.extend(run[0].is_ascii_digit().then_some(run.len()));
    }
    (rest, lens)
}
