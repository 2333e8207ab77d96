//! Running a [`Comparison`] over all its inputs, and keeping every cause of difference.

use std::cmp::Reverse;

use ahash::AHashSet;

use super::check::{Evidence, Rules, Trial};
use super::laws::text_of;
use super::shrink::shrink_source;
use super::{Comparison, TransformError, parse_with};
use crate::Html;
use crate::standard::ParseErrorId;
use crate::testing::compare::{Cause, Findings, Group, Survey, quote};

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
        survey.accept(&self.known);
        survey.fold();
        for group in survey.groups_mut() {
            self.shrink(group);
        }
        survey
    }

    /// The survey of one page, which its groups call `name`. It runs each transform once, and the old
    /// one [again](Comparison::old_again) if they differ. It shrinks nothing.
    /// [`compare`](crate::compare) shows how to go on from here.
    #[must_use]
    pub fn examine(&self, name: &str, page: &Html) -> Survey {
        let findings = self.findings(page, &self.try_on(page), true);
        Survey::of_page(name, Some(page), findings, &self.known)
    }

    /// Makes a group's example as short as it can while that shows the group's own cause, and
    /// records its outputs. It returns `false`, and changes nothing, if the example's source does
    /// not show the cause, as when a transform is not deterministic.
    pub fn shrink(&self, group: &mut Group) -> bool {
        let Some(dialect) = group.dialect() else { return false };
        let read = |source: &str| parse_with(self.reading.as_ref(), dialect, source);
        let Ok(page) = read(group.input()) else { return false };
        let first = self.try_on(&page);
        let findings = self.findings(&page, &first, true);
        let reruns = !findings.unstable.is_empty();

        // The example stands for the commonest of the group's changes that it shows.
        let is_of = |cause: &Cause, key: &str| {
            cause.key() == key || cause.wider().is_some_and(|wide| wide.key() == key)
        };
        let target = group.members().iter().chain([&*group]).find_map(|own| {
            let shown = findings.causes.iter().filter(|(cause, _)| is_of(cause, own.key()));
            let shown = shown.flat_map(|(_, found)| found);
            let commonest =
                shown.min_by_key(|found| Reverse(own.pages_with(found.change.text())))?;
            Some((own.key().to_owned(), commonest.manner.clone()))
        });
        let Some((key, manner)) = target else { return false };
        let shows_cause = |page: &Html| {
            let trial = self.try_on(page);
            let mut causes = self.findings(page, &trial, reruns).causes.into_iter();
            causes
                .any(|(cause, found)| {
                    is_of(&cause, &key) && found.iter().any(|it| it.manner == manner)
                })
                .then_some(trial.outcomes)
        };

        let (mut errors, mut trials, mut outcomes) = (lexical_errors(&page), 0, first.outcomes);
        let mut bytes_left = MIN_BYTES_TRIED + PAGES_TRIED * group.input().len();
        let input = shrink_source(group.input(), |source| {
            bytes_left = bytes_left.checked_sub(source.len())?;
            // A cut through a tag or a comment can give the same symptom for another reason.
            let page = read(source).ok().filter(|page| lexical_errors(page).is_subset(&errors));
            let Some(page) = page else { return Some(false) };
            trials += 1;
            let found = (trials <= self.max_trials).then(|| shows_cause(&page))?;
            // The last input to show the cause is the shortest, so these end as its own.
            Some(found.map(|found| (errors, outcomes) = (lexical_errors(&page), found)).is_some())
        });
        let texts = outcomes.map(|outcome| match outcome {
            Ok(page) => Ok(page.to_source_lossy()),
            Err(TransformError::Failed(message)) => Err(message),
            Err(error) => Err(error.to_string()),
        });
        group.set_example(&input, texts);
        true
    }

    /// What the `trial` of `page` found. If `reruns`, what the old transform does not repeat is set apart.
    fn findings(&self, page: &Html, trial: &Trial, reruns: bool) -> Findings {
        let failure = |side, error: &TransformError| {
            let side = if self.check.law_call.is_some() { "transform" } else { side };
            match error {
                TransformError::Failed(message) => Cause::failure(side, message),
                TransformError::Panicked(message) => {
                    Cause::failure(side, &format!("panic - {message}"))
                }
            }
        };
        let causes = match &trial.outcomes {
            [Err(old), Err(new)] if failure("", old) == failure("", new) => {
                vec![failure("both", old)]
            }
            [Err(old), Err(new)] => vec![failure("old", old), failure("new", new)],
            [Err(old), _] => vec![failure("old", old)],
            [_, Err(new)] => vec![failure("new", new)],
            _ if trial.holds => Vec::new(),
            [Ok(old), Ok(new)] => match self.check.evidence {
                Evidence::Trees => {
                    let again = reruns.then(|| self.run_old_again(page, old)).flatten();
                    return Findings::between([old, new], again.as_ref(), &self.options);
                }
                Evidence::Texts => {
                    return Findings::between([&text_of(old), &text_of(new)], None, &self.options);
                }
                Evidence::Verdict => vec![Cause::Law(self.check.headline.clone())],
            },
        };
        // Nothing was compared on this page, so accepting that says nothing about any other.
        let mut findings = Findings::default();
        for cause in causes {
            let text = format!("input {}: {}", quote(&page.to_source_lossy()), cause.key());
            findings.note(cause, text);
        }
        findings
    }

    /// A second output of the old transform, read as its `first` was.
    fn run_old_again(&self, page: &Html, first: &Html) -> Option<Html> {
        let rules = Rules {
            options: &self.options,
            markup_dialect: first.dialect(),
            reading: self.reading.as_ref(),
        };
        self.check.old_again.as_ref()?(page).ok()?.into_page(first.dialect(), rules).ok()
    }
}

/// The kinds of error in how a page spells its tags, comments and references.
fn lexical_errors(page: &Html) -> AHashSet<ParseErrorId> {
    let ids = page.diagnostics().iter().map(|diagnostic| diagnostic.id());
    ids.filter(|&id| id != ParseErrorId::UnexpectedToken).collect()
}
