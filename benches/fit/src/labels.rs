//! Turning a page's labelled text into a label for each of its passages.

use std::collections::HashMap;

/// How many words in a row identify a place in the labelled text.
const RUN: usize = 4;

/// The lower-case words of `text`, as the benchmark's measure counts them.
pub fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The benchmark's measure: F1 over words, in any order.
pub fn f1<'w>(found: impl Iterator<Item = &'w String>, wanted: &[String]) -> f32 {
    let mut left = HashMap::<&str, usize>::new();
    wanted.iter().for_each(|word| *left.entry(word).or_default() += 1);
    let (mut count, mut right) = (0, 0);
    for word in found {
        count += 1;
        if let Some(left @ 1..) = left.get_mut(&**word) {
            (*left, right) = (*left - 1, right + 1);
        }
    }
    2.0 * right as f32 / (count + wanted.len()).max(1) as f32
}

/// For each passage, the share of its words that are in `wanted`. Each wanted word is given to one
/// passage only: first to long ones, `preferred` ones before others, and then to the short ones
/// nearest to those.
pub fn of_passages(passages: &[Vec<String>], preferred: &[bool], wanted: &[String]) -> Vec<f32> {
    let mut starts = HashMap::<&[String], Vec<usize>>::new();
    for length in 1..=RUN {
        wanted
            .windows(length)
            .enumerate()
            .for_each(|(at, run)| starts.entry(run).or_default().push(at));
    }
    let mut is_taken = vec![false; wanted.len()];
    let mut claim = |words: &[String]| {
        let (mut at, mut claimed) = (0, Vec::new());
        let run = RUN.min(words.len()).max(1);
        while at + run <= words.len() {
            let length = |start: usize| {
                let pairs = (start..wanted.len()).zip(&words[at..]);
                pairs
                    .take_while(|&(place, word)| !is_taken[place] && wanted[place] == *word)
                    .count()
            };
            let places = starts.get(&words[at..at + run]).into_iter().flatten();
            match places
                .map(|&start| (length(start), start))
                .max()
                .filter(|(length, _)| *length >= run)
            {
                Some((length, start)) => {
                    is_taken[start..start + length].fill(true);
                    claimed.extend(start..start + length);
                    at += length;
                }
                None => at += 1,
            }
        }
        let share = claimed.len() as f32 / words.len().max(1) as f32;
        // A stock phrase in common is chance, and must not keep those words from their own passage.
        if share < 0.3 {
            claimed.into_iter().for_each(|place| is_taken[place] = false);
            return 0.0;
        }
        share
    };

    let mut labels = vec![0.0; passages.len()];
    let (mut long, mut short): (Vec<usize>, Vec<usize>) =
        (0..passages.len()).partition(|&at| passages[at].len() >= 7);
    long.sort_by_key(|&at| !preferred[at]);
    long.into_iter().for_each(|at| labels[at] = claim(&passages[at]));
    let anchors: Vec<usize> = (0..passages.len()).filter(|&at| labels[at] > 0.5).collect();
    short.sort_by_cached_key(|&at| anchors.iter().map(|anchor| anchor.abs_diff(at)).min());
    short.into_iter().for_each(|at| labels[at] = claim(&passages[at]));
    labels
}
