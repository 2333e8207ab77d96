//! [`Comparison`]: its settings, the inputs that it tries, and the search for a first difference.
//! `survey` has its search for all of them.

use std::fmt;
use std::mem::discriminant;

use super::check::{Check, Rules, Trial};
use super::compare::Accepted;
use super::counterexample::{Counterexample, InputOrigin, Mismatch};
use super::output::{self, Outcome, Output};
use super::shrink::{MAX_TRIALS, shrink_failing};
use super::{Generator, Vocabulary};
use crate::diff::DiffOptions;
use crate::random::SeededRandom;
use crate::{Dialect, Html, LoadOptions};

/// Runs two transforms over a corpus and generated pages, and shrinks the first difference,
/// or [surveys](Comparison::survey) them all.
///
/// The corpus comes first, then valid documents, then pages parsed from messy source. An error or
/// a panic on one side is a difference, unless the other side fails in the same manner. The same
/// settings always give the same result. The [`laws`](super::laws) are comparisons too.
///
/// ```
/// use coppice_html::testing::Comparison;
/// use coppice_html::{Edit, Html};
///
/// let old = |page: &Html| page.rewrite(".tip", |_| Edit::remove());
/// let new = |page: &Html| page.rewrite("[class*=tip]", |_| Edit::remove());
///
/// // They agree on this page, but the comparison learns its classes and varies them.
/// let page = Html::parse("<p class=tip>Warm the pot.</p>");
/// let found = Comparison::new(old, new).corpus([page]).seed(1).run().unwrap();
/// assert!(found.input().to_html().len() < 30, "{found}");
/// ```
#[must_use = "a comparison does nothing until it is run"]
pub struct Comparison<'a> {
    pub(super) check: Check<'a>,
    corpus: Vec<Html>,
    generator: Option<Generator>,
    seed: u64,
    cases: usize,
    messy: bool,
    pub(super) options: DiffOptions,
    pub(super) max_trials: usize,
    pub(super) known: Accepted,
    pub(super) reading: Option<LoadOptions>,
}

impl<'a> Comparison<'a> {
    /// Compares two transforms. Each returns an [`Output`], and a function of strings becomes one
    /// through [`on_strings`](super::on_strings).
    pub fn new<A: Output, B: Output>(
        old: impl Fn(&Html) -> A + 'a,
        new: impl Fn(&Html) -> B + 'a,
    ) -> Comparison<'a> {
        Comparison::of(Check::agreement(old, new))
    }

    pub(super) fn of(check: Check<'a>) -> Comparison<'a> {
        Comparison {
            check,
            corpus: Vec::new(),
            generator: None,
            seed: 0,
            cases: 2_000,
            messy: true,
            options: DiffOptions::default(),
            max_trials: MAX_TRIALS,
            known: Accepted::default(),
            reading: None,
        }
    }

    /// Adds pages to try first. Unless there is a [generator](Comparison::generator), generated
    /// pages take the first one's dialect, and two in three use the words and names of them all.
    pub fn corpus(mut self, pages: impl IntoIterator<Item = Html>) -> Self {
        self.corpus.extend(pages);
        self
    }

    /// Takes all generated pages from `generator`.
    pub fn generator(self, generator: Generator) -> Self {
        Comparison { generator: Some(generator), ..self }
    }

    /// Chooses the generated pages. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Comparison { seed, ..self }
    }

    /// How many pages to generate. The default is 2,000.
    pub fn cases(self, cases: usize) -> Self {
        Comparison { cases, ..self }
    }

    /// Whether the last quarter of the generated pages are parsed from
    /// [messy source](Generator::sources), as they are by default.
    pub fn messy(self, messy: bool) -> Self {
        Comparison { messy, ..self }
    }

    /// Which differences between the outputs do not count. By default, all do.
    pub fn ignoring(self, options: DiffOptions) -> Self {
        Comparison { options, ..self }
    }

    /// Which changes a [survey](Comparison::survey) leaves out as known. By default, none.
    pub fn accepting(self, known: Accepted) -> Self {
        Comparison { known, ..self }
    }

    /// How to parse the markup that the transforms return, and the inputs that a survey shrinks, such
    /// as in the context of a `tr`. By default that follows the dialect of each page.
    pub fn reading(self, options: LoadOptions) -> Self {
        Comparison { reading: Some(options), ..self }
    }

    /// What a [survey](Comparison::survey) calls to run the old transform a second time, on a page
    /// where the outputs differ. The words in which the two runs differ, such as nonces, are
    /// [set apart](crate::compare::Survey::unstable). The default is the old transform itself, so this
    /// is for one that remembers its answers.
    pub fn old_again<O: Output>(mut self, again: impl Fn(&Html) -> O + 'a) -> Self {
        if let Some(own) = &mut self.check.old_again {
            *own = Box::new(move |page| output::run(&again, page));
        }
        self
    }

    /// How many inputs shrinking may try. The default is 10,000.
    pub fn max_trials(self, max_trials: usize) -> Self {
        Comparison { max_trials, ..self }
    }

    /// The first difference, shrunk as by [`shrink`](fn@super::shrink); `None` if there is none.
    ///
    /// Shrinking keeps to the kind of difference: one between two outputs never becomes a panic.
    /// Two transforms that fail on every input, as they do when they share a bad selector, have not
    /// been shown to agree, so they give a counterexample too.
    #[must_use = "to panic on a difference, call `assert`"]
    pub fn run(&self) -> Option<Counterexample> {
        let (mut has_compared, mut last_failure) = (false, None);
        for (origin, page) in self.inputs() {
            let Trial { outcomes, holds } = self.try_on(&page);
            match &outcomes[0] {
                _ if !holds => return Some(self.counterexample(origin, &page, outcomes)),
                Ok(_) => has_compared = true,
                Err(error) => {
                    let headline =
                        format!("nothing was compared: on every input, both transforms {error}");
                    last_failure = Some((headline, origin, page, outcomes));
                }
            }
        }
        let (headline, origin, input, outcomes) = last_failure.filter(|_| !has_compared)?;
        let mismatch = Mismatch::new(self.check.labels, outcomes, &self.options);
        let check = self.check_as_code(false);
        Some(Counterexample { headline, input, mismatch, origin, trials: 0, check })
    }

    /// Shrinks a `page` on which the check does not hold.
    fn counterexample(
        &self,
        origin: InputOrigin,
        page: &Html,
        mut outcomes: [Outcome; 2],
    ) -> Counterexample {
        let kind = |outcomes: &[Outcome; 2]| {
            outcomes.each_ref().map(|outcome| outcome.as_ref().err().map(discriminant))
        };
        // The last input to fail is the smallest, so these end as its outcomes.
        let (input, trials) = shrink_failing(page, self.max_trials, |candidate| {
            let trial = self.try_on(candidate);
            let still_fails = !trial.holds && kind(&trial.outcomes) == kind(&outcomes);
            still_fails.then(|| outcomes = trial.outcomes).is_some()
        });
        let is_read_otherwise =
            outcomes.iter().flatten().any(|output| output.dialect() != input.dialect());
        Counterexample {
            headline: self.check.headline.clone(),
            check: self.check_as_code(is_read_otherwise && self.reads_as_browser()),
            input,
            mismatch: Mismatch::new(self.check.labels, outcomes, &self.options),
            origin,
            trials,
        }
    }

    /// Runs the comparison, as a test.
    ///
    /// # Panics
    ///
    /// If [`run`](Comparison::run) finds a counterexample, with its report.
    #[track_caller]
    pub fn assert(&self) {
        if let Some(found) = self.run() {
            panic!("{found}");
        }
    }

    pub(super) fn try_on(&self, page: &Html) -> Trial {
        let markup_dialect = match page.dialect() {
            Dialect::Lenient if self.reads_as_browser() => Dialect::Standard,
            dialect => dialect,
        };
        (self.check.test)(
            page,
            Rules { options: &self.options, markup_dialect, reading: self.reading.as_ref() },
        )
    }

    /// Whether the caller has chosen no dialect, so that strings are read as a browser reads them.
    fn reads_as_browser(&self) -> bool {
        self.corpus.is_empty() && self.generator.is_none()
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = (InputOrigin, Html)> {
        let corpus = self.corpus.iter().cloned().enumerate();
        corpus
            .map(|(index, page)| (InputOrigin::Corpus { index }, page))
            .chain(std::iter::once_with(|| self.generated()).flatten())
    }

    fn generated(&self) -> impl Iterator<Item = (InputOrigin, Html)> {
        let generators = match (&self.generator, self.corpus.first()) {
            (Some(generator), _) => vec![generator.clone()],
            (None, Some(first)) if self.cases > 0 => {
                let plain = Generator::default().dialect(first.dialect());
                let learned = [Vocabulary::empty(), Vocabulary::default()]
                    .map(|base| plain.clone().vocabulary(base.learn(&self.corpus)));
                [plain].into_iter().chain(learned).collect()
            }
            (None, _) => vec![Generator::default()],
        };
        let valid = if self.messy { self.cases - self.cases / 4 } else { self.cases };
        let mut random = SeededRandom::new(self.seed);
        (0..self.cases).filter_map(move |case| {
            let (generator, seed) = (&generators[case % generators.len()], random.next_u64());
            let page = if case < valid {
                generator.document(seed)
            } else {
                generator.messy_document(seed)?
            };
            Some((InputOrigin::Generated { seed: self.seed, case }, page))
        })
    }

    /// Statements that make this comparison on `input` alone, read `as_browser` or as it is.
    fn check_as_code(&self, as_browser: bool) -> String {
        let ignoring = |before: &str, after: &str| match setters_of(&self.options).as_str() {
            "" => String::new(),
            setters => {
                format!("{before}coppice_html::diff::DiffOptions::default(){setters}{after}")
            }
        };
        let input = match as_browser {
            true => "coppice_html::Html::parse_standard(input.to_source_lossy()).unwrap()",
            false => "input",
        };
        let settings =
            format!("{}.corpus([{input}]).cases(0).assert()", ignoring(".ignoring(", ")"));
        match &self.check.law_call {
            Some(call) => format!("coppice_html::testing::laws::{call}{settings}"),
            None if as_browser => {
                format!("coppice_html::testing::Comparison::new(old, new){settings}")
            }
            None => format!(
                "coppice_html::assert_html_eq!(old(&input), new(&input){})",
                ignoring(", ignoring = ", "")
            ),
        }
    }
}

/// The calls that turn the default options into these, as Rust code.
fn setters_of(options: &DiffOptions) -> String {
    // A switch is stored under the name of its setter, and a list under the plural of that.
    let stored = serde_json::to_value(options).unwrap_or_default();
    let mut code = String::new();
    for (name, value) in stored.as_object().into_iter().flatten() {
        for pair in value.as_array().into_iter().flatten().filter(|item| item.is_array()) {
            let [scope, pattern] = [0, 1].map(|at| pair[at].as_str().unwrap_or_default());
            code += &format!(".ignore_pattern_in({scope:?}, {pattern:?}).unwrap()");
        }
        if *value == true {
            code += &format!(".{name}(true)");
        }
        for item in value.as_array().into_iter().flatten().filter_map(|item| item.as_str()) {
            code += &match name.trim_end_matches('s') {
                "ignore_selector" => format!(".ignore_selector({item:?}.parse().unwrap())"),
                "ignore_pattern" => format!(".ignore_pattern({item:?}).unwrap()"),
                setter => format!(".{setter}({item:?})"),
            };
        }
    }
    code
}

impl fmt::Debug for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Comparison")
            .field("seed", &self.seed)
            .field("cases", &self.cases)
            .field("ignoring", &self.options)
            .finish_non_exhaustive()
    }
}
