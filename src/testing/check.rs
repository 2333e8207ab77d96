//! What a [`Comparison`](super::Comparison) tests on each input: that two transforms agree, or
//! that one obeys a law.

use std::mem::discriminant;
use std::rc::Rc;

use super::counterexample::visible_diff;
use super::output::{self, Outcome, Output, RawOutput, TransformError};
use crate::diff::{DiffOptions, lost_markup};
use crate::{Dialect, Html, LoadOptions};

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
    /// The old transform, to see whether it repeats itself. A law has none.
    pub(super) old_again: Option<Box<Transform<'a>>>,
}

type Transform<'a> = dyn Fn(&Html) -> Result<RawOutput, TransformError> + 'a;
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
    /// How all markup is read, if the caller has said.
    pub(super) reading: Option<&'a LoadOptions>,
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
        let old = Rc::new(old);
        let again = old.clone();
        let test = move |page: &Html, rules: Rules<'_>| {
            let sides = [output::run(&*old, page), output::run(&new, page)];
            let outcomes = RawOutput::read_both(sides, page.dialect(), rules);
            let holds = match &outcomes {
                [Ok(old), Ok(new)] => are_same(old, new, rules.options),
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
            old_again: Some(Box::new(move |page| output::run(&*again, page))),
        }
    }
}

/// Whether two outputs have no difference that counts, in their trees or in what the parser dropped.
pub(super) fn are_same(old: &Html, new: &Html, options: &DiffOptions) -> bool {
    are_alike(old, new, options) && lost_markup(old, new, options).is_empty()
}

/// Whether two trees have no difference that counts.
pub(super) fn are_alike(old: &Html, new: &Html, options: &DiffOptions) -> bool {
    old == new || visible_diff(old, new, options).is_empty()
}
