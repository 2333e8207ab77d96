//! Searching for an input on which two results differ.

use std::fmt;
use std::mem::discriminant;
use std::rc::Rc;

use super::counterexample::{Counterexample, Mismatch, Origin, visible_diff};
use super::output::{self, Outcome, Output, Product};
use super::shrink::{MAX_TRIALS, shrink_failing};
use super::{Generator, TransformError, Vocabulary};
use crate::Html;
use crate::diff::DiffOptions;
use crate::random::SeededRandom;

/// Runs two transforms over a corpus and generated pages, and shrinks the first difference.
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
    claim: Claim<'a>,
    /// How the first of two transforms fails on a page. A law counts any failure as a difference.
    failure: Option<Box<Failure<'a>>>,
    corpus: Vec<Html>,
    generator: Option<Generator>,
    seed: u64,
    cases: usize,
    messy: bool,
    options: DiffOptions,
    max_trials: usize,
}

/// What should hold for every input.
pub(super) struct Claim<'a> {
    /// What it means if it does not.
    pub(super) headline: String,
    pub(super) labels: [&'static str; 2],
    /// The call that makes the law; `None` for two transforms.
    pub(super) call: Option<String>,
    pub(super) refute: Box<Refute<'a>>,
}

/// Gives the two outcomes that refute a claim on an input, if they do.
type Refute<'a> = dyn Fn(&Html, &DiffOptions) -> Option<[Outcome; 2]> + 'a;

type Failure<'a> = dyn Fn(&Html) -> Option<TransformError> + 'a;

/// Whether two pages have no difference that counts.
pub(super) fn are_alike(old: &Html, new: &Html, options: &DiffOptions) -> bool {
    old == new || visible_diff(old, new, options).is_empty()
}

impl<'a> Comparison<'a> {
    /// Compares two transforms. Each returns an [`Output`], and a function of strings becomes one
    /// through [`on_strings`](super::on_strings).
    pub fn new<A: Output, B: Output>(
        old: impl Fn(&Html) -> A + 'a,
        new: impl Fn(&Html) -> B + 'a,
    ) -> Comparison<'a> {
        let old = Rc::new(old);
        let failure = {
            let old = Rc::clone(&old);
            move |page: &Html| output::run(&*old, page).err()
        };
        let refute = move |page: &Html, options: &DiffOptions| {
            let sides = [output::run(&*old, page), output::run(&new, page)];
            let outcomes = Product::align(sides, page.dialect());
            let agree = match &outcomes {
                [Ok(old), Ok(new)] => are_alike(old, new, options),
                [Err(old), Err(new)] => discriminant(old) == discriminant(new),
                _ => false,
            };
            (!agree).then_some(outcomes)
        };
        let headline = "the transforms differ".into();
        let claim =
            Claim { headline, labels: ["old", "new"], call: None, refute: Box::new(refute) };
        Comparison { failure: Some(Box::new(failure)), ..Comparison::of(claim) }
    }

    pub(super) fn of(claim: Claim<'a>) -> Comparison<'a> {
        Comparison {
            claim,
            failure: None,
            corpus: Vec::new(),
            generator: None,
            seed: 0,
            cases: 2_000,
            messy: true,
            options: DiffOptions::default(),
            max_trials: MAX_TRIALS,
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

    /// How many inputs shrinking may try. The default is 10,000.
    pub fn max_trials(self, max_trials: usize) -> Self {
        Comparison { max_trials, ..self }
    }

    /// The first difference, shrunk as by [`shrink`](fn@super::shrink); `None` if there is none.
    ///
    /// Shrinking keeps to the kind of difference: one between two outputs never becomes a panic.
    #[must_use = "to panic on a difference, call `assert`"]
    pub fn run(&self) -> Option<Counterexample> {
        let refute = |page: &Html| (self.claim.refute)(page, &self.options);
        let (origin, page, mut outcomes) = self
            .inputs()
            .find_map(|(origin, page)| refute(&page).map(|outcomes| (origin, page, outcomes)))?;

        let kind = |outcomes: &[Outcome; 2]| {
            outcomes.each_ref().map(|outcome| outcome.as_ref().err().map(discriminant))
        };
        // The last input to fail is the smallest, so these end as its outcomes.
        let (input, trials) = shrink_failing(&page, self.max_trials, |candidate| {
            let found = refute(candidate).filter(|found| kind(found) == kind(&outcomes));
            found.map(|found| outcomes = found).is_some()
        });
        Some(Counterexample {
            headline: self.claim.headline.clone(),
            input,
            mismatch: Mismatch::new(self.claim.labels, outcomes, &self.options),
            origin,
            trials,
            check: self.check_as_code(),
        })
    }

    /// Runs the comparison, as a test.
    ///
    /// # Panics
    ///
    /// If there is a difference, with its report. Also if both transforms fail on every input, as
    /// they do when they share a bad selector, since then nothing was compared.
    #[track_caller]
    pub fn assert(&self) {
        if let Some(found) = self.run() {
            panic!("{found}");
        }
        if let Some(error) = self.constant_failure() {
            panic!("nothing was compared: on every input, both transforms {error}");
        }
    }

    /// The last failure, if the first transform succeeds on no input.
    fn constant_failure(&self) -> Option<TransformError> {
        let failure = self.failure.as_ref()?;
        self.inputs().try_fold(None, |_, (_, page)| failure(&page).map(Some))?
    }

    fn inputs(&self) -> impl Iterator<Item = (Origin, Html)> {
        let corpus = self.corpus.iter().cloned().enumerate();
        corpus
            .map(|(index, page)| (Origin::Corpus { index }, page))
            .chain(std::iter::once_with(|| self.generated()).flatten())
    }

    fn generated(&self) -> impl Iterator<Item = (Origin, Html)> {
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
            Some((Origin::Generated { seed: self.seed, case }, page))
        })
    }

    /// A statement that makes this comparison on `input` alone.
    fn check_as_code(&self) -> String {
        // Each option is stored under the name of its setter.
        let stored = serde_json::to_value(&self.options).unwrap_or_default();
        let set = stored.as_object().into_iter().flatten().filter(|(_, value)| **value == true);
        let setters: String = set.map(|(name, _)| format!(".{name}(true)")).collect();
        let ignoring = |before: &str, after: &str| match setters.as_str() {
            "" => String::new(),
            _ => format!("{before}coppice_html::diff::DiffOptions::default(){setters}{after}"),
        };
        match &self.claim.call {
            Some(call) => format!(
                "coppice_html::testing::laws::{call}{}.corpus([input]).cases(0).assert()",
                ignoring(".ignoring(", ")")
            ),
            None => format!(
                "coppice_html::assert_html_eq!(old(&input), new(&input){})",
                ignoring(", ignoring = ", "")
            ),
        }
    }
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
