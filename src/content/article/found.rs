//! [`Article`], which is what `Html::article` returns.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{PageKind, shape};
use crate::Html;

/// A page's main content, and what the page says about it. Made by [`Html::article`].
///
/// The strings are plain text from the page, with whitespace collapsed: escape them before putting
/// them in markup.
///
/// Through serde it is a map with a key for each accessor, and `content` as a tree without spans.
/// The content is sanitized again when it is read back. [`Article::to_json`] writes chosen fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Article {
    pub(super) title: Option<String>,
    pub(super) byline: Option<String>,
    pub(super) authors: Vec<String>,
    pub(super) date: Option<String>,
    pub(super) iso_date: Option<String>,
    pub(super) language: Option<String>,
    pub(super) url: Option<String>,
    pub(super) description: Option<String>,
    pub(super) site_name: Option<String>,
    pub(super) image: Option<String>,
    pub(super) tags: Vec<String>,
    pub(super) json_ld: Vec<Value>,
    pub(super) kind: PageKind,
    #[serde(deserialize_with = "read_confidence")]
    pub(super) confidence: f64,
    #[serde(deserialize_with = "read_content")]
    pub(super) content: Html,
}

/// The confidence is never NaN.
impl Eq for Article {}

fn read_confidence<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let confidence =
        Some(f64::deserialize(deserializer)?).filter(|value| (0.0..=1.0).contains(value));
    confidence.ok_or_else(|| serde::de::Error::custom("the confidence is not between 0 and 1"))
}

fn read_content<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Html, D::Error> {
    Ok(Html::deserialize(deserializer)?.sanitize(&shape::POLICY))
}

impl Article {
    /// The body, without the headline. It is sanitized, and its spans point into the page's source.
    pub fn content(&self) -> &Html {
        &self.content
    }

    /// The body, without the rest.
    pub fn into_content(self) -> Html {
        self.content
    }

    /// What the page is for.
    pub fn kind(&self) -> PageKind {
        self.kind
    }

    /// An estimate, from 0 to 1, of how well the content matches what a reader would pick.
    ///
    /// Below 0.5, expect much of it to be wrong. It is 0 for a page that is [`PageKind::Empty`].
    pub fn confidence(&self) -> f64 {
        self.confidence
    }

    /// The headline, without the site's name.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The author, or several with commas between them.
    pub fn byline(&self) -> Option<&str> {
        self.byline.as_deref()
    }

    /// Each author of the byline.
    pub fn authors(&self) -> &[String] {
        &self.authors
    }

    /// When it was published, as the page writes that, or failing that when it was last changed.
    pub fn date(&self) -> Option<&str> {
        self.date.as_deref()
    }

    /// The day of [`date`](Article::date) as `2024-05-03`, in the page's own time zone.
    pub fn iso_date(&self) -> Option<&str> {
        self.iso_date.as_deref()
    }

    /// The language tag that the page declares, such as `en-GB`.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// The canonical URL, if the page declares one that resolves to `http` or `https`.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// The summary that the page declares.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The name of the site or its publisher.
    pub fn site_name(&self) -> Option<&str> {
        self.site_name.as_deref()
    }

    /// The URL of the lead image: the declared one, or else the first in the content. It is resolved
    /// and judged as those in the content are.
    pub fn image(&self) -> Option<&str> {
        self.image.as_deref()
    }

    /// The tags or keywords that the page declares.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// The value of each JSON-LD script that could be read, in order. Nothing in it is sanitized.
    pub fn json_ld(&self) -> &[Value] {
        &self.json_ld
    }
}
