//! What a [`Comparison`](super::Comparison) tests on each input: that two transforms agree, or
//! that one obeys a law.

use std::mem::discriminant;

use super::counterexample::visible_diff;
use super::output::{self, Outcome, Output, RawOutput};
use crate::diff::DiffOptions;
use crate::{Dialect, Html};

/// What should hold for every input.
pub(super) struct Check<'a> {
    /// What it means if it does not.
    pub(super) headline: String,
    /// What a report calls the two outcomes.
    pub(super) labels: [&'static str; 2],
    /// The call that makes the law, as Rust code; `None` for two transforms.
    pub(super) law_call: Option<String>,
    pub(super) evidence: Evidence,
    pub(super) test: Box<Test<'a>>,
}

type Test<'a> = dyn Fn(&Html, Rules<'_>) -> Trial + 'a;

/// Where a survey looks for the causes, when a check does not hold.
#[derive(Clone, Copy)]
pub(super) enum Evidence {
    /// In every difference between the two outcomes.
    Trees,
    /// In the differences between their texts.
    Texts,
    /// Nowhere: the outcomes may differ in ways that are allowed.
    Verdict,
}

/// How outputs are compared.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub(super) options: &'a DiffOptions,
    /// The parser for two outputs that are both strings.
    pub(super) markup_dialect: Dialect,
}

/// What came of testing one input.
pub(super) struct Trial {
    pub(super) outcomes: [Outcome; 2],
    pub(super) holds: bool,
}

impl<'a> Check<'a> {
    /// That two transforms give outputs that are alike, or fail in the same manner.
    pub(super) fn agreement<A: Output, B: Output>(
        old: impl Fn(&Html) -> A + 'a,
        new: impl Fn(&Html) -> B + 'a,
    ) -> Check<'a> {
        let test = move |page: &Html, rules: Rules<'_>| {
            let sides = [output::run(&old, page), output::run(&new, page)];
            let outcomes = RawOutput::read_both(sides, page.dialect(), rules.markup_dialect);
            let holds = match &outcomes {
                [Ok(old), Ok(new)] => are_alike(old, new, rules.options),
                [Err(old), Err(new)] => discriminant(old) == discriminant(new),
                _ => false,
            };
            Trial { outcomes, holds }
        };
        Check {
            headline: "the transforms differ".into(),
            labels: ["old", "new"],
            law_call: None,
            evidence: Evidence::Trees,
            test: Box::new(test),
        }
    }
}

/// Whether two pages have no difference that counts.
pub(super) fn are_alike(old: &Html, new: &Html, options: &DiffOptions) -> bool {
    old == new || visible_diff(old, new, options).is_empty()
}
