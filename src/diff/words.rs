//! Changes inside a text, by word. The listing, the redline and the merge all compare text here.

use std::ops::Range;

use super::{NEW, OLD};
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
    let words = [old, new].map(|text| split_words(text).collect::<Vec<_>>());
    let offsets = words.each_ref().map(|words| {
        let ends = words.iter().scan(0, |end, word| {
            *end += word.len();
            Some(*end)
        });
        [0].into_iter().chain(ends).collect::<Vec<_>>()
    });
    let runs = changed_runs([&words[OLD], &words[NEW]], |word| word.trim_ascii().is_empty());
    let bytes = |run: Ranges| {
        [OLD, NEW].map(|side| offsets[side][run[side].start]..offsets[side][run[side].end])
    };
    runs.into_iter().map(|run| WordChange { ranges: bytes(run) }).collect()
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
