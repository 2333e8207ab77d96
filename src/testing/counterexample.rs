//! What `Comparison::run` and `assert_html_eq!` report: an input, two outcomes and their diff.

use std::fmt::{self, Display, Formatter};

use super::output::{Outcome, with_text_joined};
use super::{TransformError, parse_as};
use crate::diff::{DiffOptions, LostMarkup, diff_with, lost_markup};
use crate::{Dialect, Diff, Html};

/// How many characters of a page, and how many changes, are printed unless the format is `{:#}`.
const SHOWN_CHARACTERS: usize = 2_000;
const SHOWN_CHANGES: usize = 20;

/// The smallest input found on which a [`Comparison`](super::Comparison) fails.
///
/// `Display` writes the whole report: the input, both outputs, their diff and a test. `{:#}` does
/// not shorten long pages.
#[derive(Clone)]
pub struct Counterexample {
    pub(super) headline: String,
    pub(super) input: Html,
    pub(super) mismatch: Mismatch,
    pub(super) origin: InputOrigin,
    pub(super) trials: usize,
    /// The statement that fails, given `input`.
    pub(super) check: String,
}

#[derive(Clone, Copy)]
pub(super) enum InputOrigin {
    Corpus { index: usize },
    Generated { seed: u64, case: usize },
}

impl Display for InputOrigin {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            InputOrigin::Corpus { index } => write!(f, "page {index} of the corpus"),
            InputOrigin::Generated { seed, case } => write!(f, "case {case} of seed {seed}"),
        }
    }
}

impl Counterexample {
    /// The shrunk input. If its spelling matters, [`Html::to_source`] has that.
    pub fn input(&self) -> &Html {
        &self.input
    }

    /// What the old transform made of the input. For a law, it is the page that was expected.
    ///
    /// # Errors
    ///
    /// If that transform returned an error or panicked.
    pub fn old_output(&self) -> Result<&Html, &TransformError> {
        self.mismatch.outcomes[0].as_ref()
    }

    /// What the new transform made of the input. For a law, it is the page that broke it.
    ///
    /// # Errors
    ///
    /// If that transform returned an error or panicked.
    pub fn new_output(&self) -> Result<&Html, &TransformError> {
        self.mismatch.outcomes[1].as_ref()
    }

    /// The changes from the old output to the new, if there are both.
    pub fn diff(&self) -> Option<&Diff> {
        self.mismatch.diff.as_ref()
    }

    /// Which page of the corpus the input was shrunk from; `None` if from a generated one.
    pub fn corpus_index(&self) -> Option<usize> {
        match self.origin {
            InputOrigin::Corpus { index } => Some(index),
            InputOrigin::Generated { .. } => None,
        }
    }

    /// How many inputs were tried while shrinking.
    pub fn trials(&self) -> usize {
        self.trials
    }

    /// A Rust test that fails on the input. It calls the transforms `old` and `new`, or for a law,
    /// `transform`.
    pub fn to_test(&self) -> String {
        let (source, dialect) = (self.input.to_source_lossy(), self.input.dialect());
        let is_parsed = parse_as(dialect, &source).is_ok_and(|parsed| parsed == self.input);
        let input = match dialect {
            Dialect::Lenient if is_parsed => format!("parse({source:?})"),
            Dialect::Standard if is_parsed => format!("parse_standard({source:?}).unwrap()"),
            _ => format!("from_json({:?}).unwrap()", self.input.to_json()),
        };
        format!(
            "#[test]\nfn smallest_counterexample() {{\n    let input = coppice_html::Html::{input};\n    {};\n}}\n",
            self.check
        )
    }
}

impl Display for Counterexample {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({}, shrunk in {} trials)", self.headline, self.origin, self.trials)?;
        write_markup(f, "input", &self.input.to_source_lossy())?;
        self.mismatch.fmt(f)?;
        match self.to_test() {
            test if f.alternate() || test.len() <= 2 * SHOWN_CHARACTERS => write!(f, "\n{test}"),
            _ => Ok(()),
        }
    }
}

/// The same as `Display`, so that a failed `assert!` or `unwrap` can be read.
impl fmt::Debug for Counterexample {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Two outcomes, side by side.
#[derive(Clone)]
pub(super) struct Mismatch {
    labels: [&'static str; 2],
    pub(super) outcomes: [Outcome; 2],
    pub(super) diff: Option<Diff>,
    pub(super) lost: Vec<LostMarkup>,
}

impl Mismatch {
    pub(super) fn new(
        labels: [&'static str; 2],
        outcomes: [Outcome; 2],
        options: &DiffOptions,
    ) -> Mismatch {
        let (diff, lost) = match &outcomes {
            [Ok(old), Ok(new)] => {
                (Some(visible_diff(old, new, options)), lost_markup(old, new, options))
            }
            _ => (None, Vec::new()),
        };
        Mismatch { labels, outcomes, diff, lost }
    }
}

/// The changes between two pages, apart from how their text is divided into nodes.
pub(super) fn visible_diff(old: &Html, new: &Html, options: &DiffOptions) -> Diff {
    diff_with(&with_text_joined(old), &with_text_joined(new), options)
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (label, outcome) in self.labels.iter().zip(&self.outcomes) {
            match outcome {
                Ok(page) => write_markup(f, label, &page.to_html())?,
                Err(error) => writeln!(f, "{label:>8}: {error}")?,
            }
        }
        let Some(diff) = &self.diff else { return Ok(()) };
        let shown = if f.alternate() { usize::MAX } else { SHOWN_CHANGES };
        self.lost.iter().take(shown).try_for_each(|lost| writeln!(f, "{:>9} {lost}", "source:"))?;
        for (at, change) in diff.changes().take(shown).enumerate() {
            write!(f, "{:>9} ", if at == 0 { "diff:" } else { "" })?;
            Display::fmt(&change, f)?;
            writeln!(f)?;
        }
        match diff.len().saturating_sub(shown) {
            0 => Ok(()),
            more => writeln!(f, "{:9} and {more} more", ""),
        }
    }
}

/// Writes one line, in which whitespace other than spaces, and controls, can be seen.
fn write_markup(f: &mut Formatter<'_>, label: &str, markup: &str) -> fmt::Result {
    write!(f, "{label:>8}: ")?;
    let mut rest = markup.chars();
    for c in rest.by_ref().take(if f.alternate() { usize::MAX } else { SHOWN_CHARACTERS }) {
        match c.is_control() || (c.is_whitespace() && c != ' ') {
            true => write!(f, "{}", c.escape_default())?,
            false => write!(f, "{c}")?,
        }
    }
    writeln!(f, "{}", if rest.next().is_some() { "…" } else { "" })
}
