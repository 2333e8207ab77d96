//! Running a [`Comparison`] over all its inputs, and keeping every cause of difference.

use std::collections::BTreeSet;

use ahash::AHashSet;

use super::check::{Evidence, Trial};
use super::laws::text_of;
use super::shrink::shrink_source;
use super::{Comparison, TransformError, parse_as};
use crate::Html;
use crate::standard::ParseErrorId;
use crate::testing::compare::{self, Cause, Group, Survey};

/// Shrinking tries inputs of at most this many times its page's length in all, and this many bytes
/// more. Halving needs far less, and a cause that needs a long input would spend every trial on one.
const PAGES_TRIED: usize = 48;
const MIN_BYTES_TRIED: usize = 1 << 20;

impl Comparison<'_> {
    /// Every difference on the corpus and the generated pages, grouped by cause, each with a shrunk
    /// example. With [`cases(0)`](Comparison::cases) only the corpus is surveyed.
    ///
    /// Pages on which both transforms fail are a group too, since nothing was compared there.
    ///
    /// ```
    /// use coppice_html::testing::Comparison;
    /// use coppice_html::{Edit, Html};
    ///
    /// let new = |page: &Html| page.rewrite("b", |_| Edit::unwrap())?.rewrite("*", |_| Edit::remove_attribute("id"));
    /// let corpus = ["<p id=a>Tea <b>for</b> two</p>", "<h1 id=b>Cake</h1>"].map(Html::parse);
    ///
    /// let survey = Comparison::new(Html::clone, new).corpus(corpus).cases(0).survey();
    /// let found: Vec<_> = survey.groups().iter().map(|group| (group.summary(), group.pages())).collect();
    /// assert_eq!(found, [("the attribute id is dropped", 2), ("<b> is dropped", 1)]);
    /// ```
    #[must_use]
    pub fn survey(&self) -> Survey {
        let mut survey = Survey::default();
        for (origin, page) in self.inputs() {
            survey.merge(self.examine(&origin.to_string(), &page));
        }
        survey.consolidate();
        for group in survey.groups_mut() {
            self.shrink(group);
        }
        survey
    }

    /// The survey of one page, which its groups call `name`. It runs each transform once, and
    /// shrinks nothing. [`compare`](crate::compare) shows how to go on from here.
    #[must_use]
    pub fn examine(&self, name: &str, page: &Html) -> Survey {
        Survey::of_page(name, page, &self.causes(&self.try_on(page)))
    }

    /// Makes a group's example as short as it can while that shows the group's own cause, and
    /// records its outputs. It returns `false`, and changes nothing, if the example's source does
    /// not show the cause, as when a transform is not deterministic.
    pub fn shrink(&self, group: &mut Group) -> bool {
        let is_own = |cause: &Cause| {
            cause.key() == group.key()
                || cause.wider().is_some_and(|wide| wide.key() == group.key())
        };
        let shows_cause = |page: &Html| {
            let trial = self.try_on(page);
            self.causes(&trial).iter().any(is_own).then_some(trial.outcomes)
        };
        let Ok(page) = parse_as(group.dialect(), group.input()) else { return false };
        let (mut errors, mut trials, mut outcomes) = (lexical_errors(&page), 0, None);
        let mut bytes_left = MIN_BYTES_TRIED + PAGES_TRIED * group.input().len();
        let input = shrink_source(group.input(), |source| {
            bytes_left = bytes_left.checked_sub(source.len())?;
            // A cut through a tag or a comment can give the same symptom for another reason.
            let page = parse_as(group.dialect(), source).ok();
            let page = page.filter(|page| lexical_errors(page).is_subset(&errors));
            let Some(page) = page else { return Some(false) };
            trials += 1;
            let found = (trials <= self.max_trials).then(|| shows_cause(&page))?;
            // The last input to show the cause is the shortest, so these end as its own.
            Some(
                found
                    .map(|found| (errors, outcomes) = (lexical_errors(&page), Some(found)))
                    .is_some(),
            )
        });
        let Some(outcomes) = outcomes.or_else(|| shows_cause(&page)) else { return false };
        let texts = outcomes.map(|outcome| match outcome {
            Ok(page) => Ok(page.to_source_lossy()),
            Err(TransformError::Failed(message)) => Err(message),
            Err(error) => Err(error.to_string()),
        });
        group.set_example(&input, texts);
        true
    }

    fn causes(&self, trial: &Trial) -> BTreeSet<Cause> {
        let failure = |side, error: &TransformError| {
            let side = if self.check.law_call.is_some() { "transform" } else { side };
            match error {
                TransformError::Failed(message) => Cause::failure(side, message),
                TransformError::Panicked(message) => {
                    Cause::failure(side, &format!("panic - {message}"))
                }
            }
        };
        let differences = |old: &Html, new: &Html| {
            let [old, new] = [old, new].map(|page| self.options.normalize(page));
            compare::causes([old.document(), new.document()])
        };
        match &trial.outcomes {
            [Err(old), Err(new)] if failure("", old) == failure("", new) => {
                [failure("both", old)].into()
            }
            [Err(old), Err(new)] => [failure("old", old), failure("new", new)].into(),
            [Err(old), _] => [failure("old", old)].into(),
            [_, Err(new)] => [failure("new", new)].into(),
            _ if trial.holds => BTreeSet::new(),
            [Ok(old), Ok(new)] => match self.check.evidence {
                Evidence::Trees => differences(old, new),
                Evidence::Texts => differences(&text_of(old), &text_of(new)),
                Evidence::Verdict => [Cause::Law(self.check.headline.clone())].into(),
            },
        }
    }
}

/// The kinds of error in how a page spells its tags, comments and references.
fn lexical_errors(page: &Html) -> AHashSet<ParseErrorId> {
    let ids = page.diagnostics().iter().map(|diagnostic| diagnostic.id());
    ids.filter(|&id| id != ParseErrorId::UnexpectedToken).collect()
}
