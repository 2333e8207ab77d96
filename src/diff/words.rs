//! Changes inside a text, by word. The listing, the redline and the merge all compare text here.

use std::ops::Range;

use super::{NEW, OLD};
use crate::syntax::range_within;
use crate::syntax::words::split_words;
use crate::tree::sequence::{Ranges, common_subsequence, gaps};

/// Some neighbouring words that were removed, inserted or replaced. [`word_changes`] lists them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WordChange {
    ranges: Ranges,
}

impl WordChange {
    /// The bytes of the old text that are gone; empty for an insertion.
    pub fn old_range(&self) -> Range<usize> {
        self.ranges[OLD].clone()
    }

    /// The bytes of the new text that take their place; empty for a removal.
    pub fn new_range(&self) -> Range<usize> {
        self.ranges[NEW].clone()
    }

    pub(super) fn ranges(&self) -> &Ranges {
        &self.ranges
    }
}

/// The words in which two texts differ, in order. All that lies between them is equal.
///
/// Words are those of Unicode's text segmentation, so punctuation is compared apart from them, and
/// Chinese and Japanese need no spaces.
///
/// ```
/// use coppice_html::diff::word_changes;
///
/// let (old, new) = ("Cut it in winter, 冬に切る.", "Prune it in winter, 春に切る.");
/// let changes = word_changes(old, new);
/// let words: Vec<_> = changes.iter().map(|c| (&old[c.old_range()], &new[c.new_range()])).collect();
/// assert_eq!(words, [("Cut", "Prune"), ("冬", "春")]);
/// ```
pub fn word_changes(old: &str, new: &str) -> Vec<WordChange> {
    let texts = [old, new];
    let all = texts.map(|text| 0..text.len());
    let stretches = match old.len() + new.len() > MOST_AT_ONCE {
        true => changed_parts(texts, all, passages),
        false => vec![all],
    };
    let words = |stretch| changed_parts(texts, stretch, |text| split_words(text).collect());
    stretches.into_iter().flat_map(words).map(|ranges| WordChange { ranges }).collect()
}

/// Aligning words takes some 50 bytes of memory for each byte of text. Longer texts are first aligned
/// by passages, so that only those which differ are cut into words.
const MOST_AT_ONCE: usize = 1 << 20;

/// The ranges in which a `stretch` of each of `texts` differ, once they are `split` into parts.
fn changed_parts<'t>(
    texts: [&'t str; 2],
    stretch: Ranges,
    split: impl Fn(&'t str) -> Vec<&'t str>,
) -> Vec<Ranges> {
    let parts = [OLD, NEW].map(|side| split(&texts[side][stretch[side].clone()]));
    let offset = |side: usize, index: usize| {
        parts[side]
            .get(index)
            .map_or(stretch[side].end, |part| range_within(texts[side], part).start)
    };
    let runs = changed_runs([&parts[OLD], &parts[NEW]], |part| part.trim_ascii().is_empty());
    let bytes = |run: Ranges| {
        [OLD, NEW].map(|side| offset(side, run[side].start)..offset(side, run[side].end))
    };
    runs.into_iter().map(bytes).collect()
}

/// Cuts `text` into runs of whole words. Each cut depends only on the text just before it, so two texts
/// are cut alike again soon after a difference.
fn passages(text: &str) -> Vec<&str> {
    const LEAST_BYTES: usize = 128;
    let (mut passages, mut start, mut hash) = (Vec::new(), 0, 0u64);
    for word in split_words(text) {
        // A byte is shifted out of the hash by the 32nd after it.
        let add = |hash: u64, byte| {
            (hash << 2).wrapping_add(u64::from(byte).wrapping_mul(0x9E37_79B9_7F4A_7C15))
        };
        hash = word.bytes().fold(hash, add);
        let end = range_within(text, word).end;
        if (hash >> 58 == 0 && end - start >= LEAST_BYTES) || end == text.len() {
            passages.push(&text[start..end]);
            start = end;
        }
    }
    passages
}

/// The stretches in which two lists of words differ.
///
/// Spaces are too common to say what stayed, so only the words are aligned. A space is kept where it
/// is next to a word that is, and neighbouring words that all changed are one stretch.
pub(super) fn changed_runs<T: std::hash::Hash + Eq>(
    lists: [&[T]; 2],
    is_space: impl Fn(&T) -> bool,
) -> Vec<Ranges> {
    let [(old, old_words), (new, new_words)] = lists.map(|list| {
        list.iter().enumerate().filter(|(_, item)| !is_space(item)).unzip::<_, _, Vec<_>, Vec<_>>()
    });
    let kept = common_subsequence([&old_words, &new_words]);
    let kept = kept.into_iter().map(|pair| [old[pair[OLD]], new[pair[NEW]]]).collect();
    let narrow = |(gap, _): (Ranges, _)| {
        let [old, new] = [OLD, NEW].map(|side| &lists[side][gap[side].clone()]);
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[head..]
            .iter()
            .rev()
            .zip(new[head..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        (old != new).then(|| gap.map(|range| range.start + head..range.end - tail))
    };
    gaps(lists.map(|list| 0..list.len()), kept).filter_map(narrow).collect()
}
