//! What `benches/fit` needs of the model. It is no part of the API, and may change in any release.

pub use super::features::Features;
pub use super::network::{HIDDEN, Network, Units, WEIGHT_STEP, probability};
pub use super::passage_features::Passages;
pub use super::{KINDS, Model};
use super::{page_features, passage_features};
use crate::content::article::{Analysis, FlatPage, noscript};
use crate::{Html, PageKind};

/// The kinds, in the order of the `page` network's outputs.
pub const KIND_ORDER: [PageKind; KINDS] = PageKind::FITTED;

/// All that the model sees of one page.
#[derive(Debug)]
pub struct Sample {
    /// One row.
    pub page: Features,
    /// The features of the passages.
    pub passages: Passages,
    /// The text of each passage.
    pub texts: Vec<String>,
    /// For each passage, whether the rules for articles keep it.
    pub kept_by_rules: Vec<bool>,
}

impl Sample {
    /// Reads `page` as `Html::article` does.
    pub fn of(page: &Html) -> Sample {
        let revealed = noscript::reveal(page, &FlatPage::of(page.document()));
        let analysis =
            Analysis::new(FlatPage::of(revealed.as_ref().unwrap_or(page).document()), None);
        let (evidence, flat) = (analysis.evidence(), &analysis.flat);
        Sample {
            page: page_features::of(&evidence, true),
            passages: passage_features::of(&evidence, true),
            texts: flat.passages.iter().map(|passage| flat.text(passage.entries.clone())).collect(),
            kept_by_rules: evidence.kept_by_rules.to_vec(),
        }
    }
}
