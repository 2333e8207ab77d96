//! The fitted model, which tells a page's kind and finds the content of pages that are not articles.
//!
//! It is two small networks over named features. `benches/fit` fits them and writes `weights.txt`.
//!
//! 1. `page` reads [`page_features`]. It gives the kind, and how well the rules did on this page.
//! 2. `passage` reads those kinds and [`passage_features`], and gives the chance that each passage
//!    is content. [`expectation`] turns the chances into a choice.

mod expectation;
mod features;
#[cfg(feature = "fitting")]
pub mod fitting;
mod network;
mod page_features;
mod passage_features;
mod subject;

use std::sync::LazyLock;

use super::flat_page::FlatPage;
use super::headline::Headline;
use super::kind::PageKind;
use super::links::Links;
use super::metadata::Declared;
use super::weigh::Weights;
use expectation::Chances;
use features::Features;
use network::{Network, probability};
use passage_features::Passages;

/// The estimates of the rules' F1 from which they are not checked: on an article, and on any page.
const TRUSTED_ON_ARTICLES: f32 = 0.8;
const TRUSTED: f32 = 0.95;

/// How much more F1 the model must expect of its own choice than of the rules', which take more
/// care of a text's structure.
const MIN_GAIN: f32 = 0.02;

/// A page with fewer passages than this is unlike those that the model was fitted on.
const MIN_PASSAGES: usize = 20;

/// How many kinds of page the model tells apart.
pub const KINDS: usize = PageKind::FITTED.len();

const WEIGHTS: &str = include_str!("weights.txt");

static FITTED: LazyLock<Model> = LazyLock::new(|| Model {
    page: Network::parse(WEIGHTS, "page"),
    passage: Network::parse(WEIGHTS, "passage"),
});

/// What the earlier steps have found out about a page.
pub(super) struct Evidence<'e> {
    pub(super) flat: &'e FlatPage<'e>,
    pub(super) weights: &'e Weights,
    pub(super) declared: &'e Declared,
    pub(super) links: &'e Links,
    pub(super) headline: Option<&'e Headline>,
    /// For each passage, whether the rules for articles keep it.
    pub(super) kept_by_rules: &'e [bool],
}

/// What the model makes of a page.
#[derive(Debug)]
pub struct Verdict {
    /// The likeliest kind.
    pub kind: PageKind,
    /// The F1 that it expects of the content.
    pub confidence: f32,
    /// For each passage, whether to keep it. `None` leaves the choice of the rules.
    pub kept: Option<Vec<bool>>,
}

/// The two networks.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Has one output for each kind of page, and then one for the rules' F1.
    pub page: Network,
    /// Has one output.
    pub passage: Network,
}

/// The verdict of the fitted model.
pub(super) fn judge(evidence: &Evidence<'_>) -> Verdict {
    let passages = || passage_features::of(evidence, false);
    let mut verdict =
        FITTED.judge(&page_features::of(evidence, false), evidence.kept_by_rules, passages);
    if evidence.kept_by_rules.len() < MIN_PASSAGES && verdict.kind != PageKind::Forum {
        verdict.kind = page_features::evident_kind(evidence);
    }
    verdict
}

impl Model {
    /// Judges a page. The features of its `passages` are asked for only if the rules are in doubt.
    pub fn judge<P: std::borrow::Borrow<Passages>>(
        &self,
        page: &Features,
        kept_by_rules: &[bool],
        passages: impl FnOnce() -> P,
    ) -> Verdict {
        let (kinds, rules_f1) = self.judge_page(page);
        let likeliest = kinds.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let kind = PageKind::FITTED[likeliest.map_or(0, |&(at, _)| at.into())];
        let trusted = if kind == PageKind::Article { TRUSTED_ON_ARTICLES } else { TRUSTED };
        if rules_f1 >= trusted || (kept_by_rules.len() < MIN_PASSAGES && kind != PageKind::Forum) {
            return Verdict { kind, confidence: rules_f1, kept: None };
        }
        let chances = self.judge_passages(passages().borrow(), &kinds);
        let (kept, confidence) = chances.best_choice();
        match chances.expected_f1(kept_by_rules) {
            of_rules if confidence < of_rules + MIN_GAIN => {
                Verdict { kind, confidence: of_rules, kept: None }
            }
            _ => Verdict { kind, confidence, kept: Some(kept) },
        }
    }

    /// The chance of each kind, as a row of features, and the F1 to expect of the rules.
    pub fn judge_page(&self, features: &Features) -> ([(u16, f32); KINDS], f32) {
        let units = self.page.units(&[(0, features.row(0))]);
        let odds: [f32; KINDS] =
            std::array::from_fn(|kind| self.page.output(kind, &units).min(60.0).exp());
        let sum = odds.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let kinds = std::array::from_fn(|kind| (kind as u16, odds[kind] / sum));
        (kinds, probability(self.page.output(KINDS, &units)))
    }

    /// The chance that each passage is content.
    pub fn judge_passages(&self, passages: &Passages, kinds: &[(u16, f32); KINDS]) -> Chances {
        let chance = |(at, length): (usize, &Option<usize>)| {
            let units = || self.passage.units(&[(0, kinds), (KINDS, passages.features.row(at))]);
            length
                .map_or((0, 0.0), |length| (length, probability(self.passage.output(0, &units()))))
        };
        Chances(passages.lengths.iter().enumerate().map(chance).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::article::Analysis;

    #[test]
    fn the_weights_are_those_of_the_features() {
        let page = crate::Html::parse("<p>One passage.");
        let analysis = Analysis::new(FlatPage::of(page.document()), None);
        let evidence = analysis.evidence();
        let kinds = PageKind::FITTED.map(|kind| format!("kind.{kind}"));
        for (network, names) in [
            ("page", page_features::of(&evidence, true).names().to_vec()),
            ("passage", [&kinds, passage_features::of(&evidence, true).features.names()].concat()),
        ] {
            let rows = WEIGHTS
                .lines()
                .filter_map(|line| line.strip_prefix(network)?.split_whitespace().next());
            let inputs: Vec<_> = rows.skip(1).filter(|row| !row.starts_with("output.")).collect();
            assert_eq!(inputs, names, "run benches/fit again");
        }
    }
}
