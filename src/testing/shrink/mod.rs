//! Making a failing input smaller, by delta debugging.
//!
//! One search serves [`shrink`], `proptest` and `quickcheck`. It divides a value into parts at
//! several grains, such as tags, words and characters. At each grain it tries to leave out all parts,
//! then each half, each quarter and so on. So `k` parts that matter among `n` are found in about
//! `2k log n` trials.

mod source;
mod tree;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;

pub(super) use source::slice_out;
use tree::BareTree;

use super::{Source, parse_as};
use crate::Html;

/// How often the predicate is asked, unless the caller says otherwise.
pub(super) const MAX_TRIALS: usize = 10_000;

/// The smallest page that can be reached from `document` while `predicate` holds.
///
/// It deletes nodes, puts children in their parent's place, drops attributes and shortens strings.
/// Each candidate is written and parsed again in the document's dialect, so the result has spans,
/// and its [`to_source`](Html::to_source) reproduces it. If `predicate` depends on how the source is
/// spelled, that text is shrunk instead; if on a tree that no source gives, the bare tree is.
///
/// A few nodes in a 1 MB page take one or two hundred trials, and the search stops after 10,000.
/// A document for which `predicate` does not hold comes back as it is.
///
/// ```
/// use coppice_html::{Html, testing::shrink};
///
/// let page = Html::parse("<h1>Tea</h1><ul class=steps><li>Boil<li><b>Pour</b> slowly</ul>");
/// let small = shrink(&page, |page| page.select("li b").unwrap().next().is_some());
/// assert_eq!(small.to_html(), "<li><b></b></li>");
/// ```
pub fn shrink(document: &Html, mut predicate: impl FnMut(&Html) -> bool) -> Html {
    if !predicate(document) {
        return document.clone();
    }
    shrink_failing(document, MAX_TRIALS - 1, predicate).0
}

/// Shrinks a document for which `fails` is known to hold, and counts the trials.
pub(super) fn shrink_failing(
    document: &Html,
    max_trials: usize,
    mut fails: impl FnMut(&Html) -> bool,
) -> (Html, usize) {
    let parse = |source: &str| parse_as(document.dialect(), source).ok();
    let mut trials = 0;
    // `None` once the trials are spent.
    let mut trial = |page: Option<&Html>| {
        (trials < max_trials).then(|| page.inspect(|_| trials += 1).is_some_and(&mut fails))
    };

    let (canonical, source) = (parse(&document.to_html()), document.to_source_lossy());
    let smallest = if trial(canonical.as_ref()) == Some(true) {
        canonical.map(|page| reduce(page, |page| trial(Some(page))))
    } else if trial(parse(&source).as_ref()) == Some(true) {
        parse(&reduce(Source(source), |source| trial(parse(&source.0).as_ref())).0)
    } else {
        Some(reduce(BareTree(document.clone()), |page| trial(Some(&page.0))).0)
    };
    (smallest.unwrap_or_else(|| document.clone()), trials)
}

/// The shortest text that can be reached from `source`. `trial` says whether a candidate will do,
/// or gives `None` to end the search.
pub(super) fn shrink_source(source: &str, mut trial: impl FnMut(&str) -> Option<bool>) -> String {
    reduce(Source(source.into()), |source| trial(&source.0)).0
}

fn reduce<T: Reducible>(value: T, mut trial: impl FnMut(&T) -> Option<bool>) -> T {
    let mut search = Search::new(value);
    while let Some(candidate) = search.next() {
        match trial(&candidate) {
            Some(true) => search.accept(candidate),
            Some(false) => {}
            None => break,
        }
    }
    search.best
}

/// A value with parts that can be left out.
pub(super) trait Reducible: Clone + Hash + 'static {
    /// In how many ways it divides into parts. The coarsest comes first.
    const GRAINS: usize;

    /// How many parts there are at `grain`.
    fn parts(&self, grain: usize) -> usize;

    /// A strictly smaller value that lacks these parts at `grain`, if there is a valid one.
    fn without(&self, grain: usize, parts: Range<usize>) -> Option<Self>;
}

/// Yields candidates, each smaller than the best so far, until a whole round has had none accepted.
pub(super) struct Search<T> {
    pub(super) best: T,
    grain: usize,
    /// How many parts there are at that grain.
    len: usize,
    /// The next candidate lacks `width` parts from this one on.
    at: usize,
    width: usize,
    has_progressed: bool,
    /// The hashes of the candidates so far, since different cuts often leave the same.
    seen: ahash::AHashSet<u64>,
}

impl<T: Reducible> Search<T> {
    pub(super) fn new(best: T) -> Search<T> {
        let seen = ahash::AHashSet::new();
        let mut search =
            Search { best, grain: 0, len: 0, at: 0, width: 0, has_progressed: false, seen };
        search.begin(0);
        search
    }

    /// Goes on from `candidate`, which was the last one yielded.
    pub(super) fn accept(&mut self, candidate: T) {
        // What followed the gap has moved into it.
        self.at = self.at.saturating_sub(self.width);
        (self.len, self.best, self.has_progressed) = (candidate.parts(self.grain), candidate, true);
    }

    fn begin(&mut self, grain: usize) {
        self.len = self.best.parts(grain);
        (self.grain, self.at, self.width) = (grain, 0, self.len);
    }
}

impl<T: Reducible> Iterator for Search<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        loop {
            if self.at < self.len {
                let gap = self.at..self.len.min(self.at + self.width);
                self.at += self.width;
                let hasher = BuildHasherDefault::<DefaultHasher>::new();
                let candidate = self.best.without(self.grain, gap);
                if let Some(new) = candidate.filter(|new| self.seen.insert(hasher.hash_one(new))) {
                    return Some(new);
                }
            } else if self.width > 1 {
                (self.at, self.width) = (0, self.width.div_ceil(2));
            } else if self.grain + 1 < T::GRAINS {
                self.begin(self.grain + 1);
            } else if std::mem::take(&mut self.has_progressed) {
                self.begin(0);
            } else {
                return None;
            }
        }
    }
}
