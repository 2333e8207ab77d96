//! An article as one JSON object, with the fields that the caller chooses.

use std::fmt;
use std::str::FromStr;

use serde_json::json;

use super::Article;
use crate::render::MarkdownOptions;

macro_rules! fields {
    ($($(#[$doc:meta])* $variant:ident $name:literal,)*) => {
        /// A member of the object that [`Article::to_json`] writes. It parses from its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ArticleField {
            $($(#[$doc])* $variant,)*
        }

        impl ArticleField {
            /// Every field.
            pub const ALL: &[ArticleField] = &[$(ArticleField::$variant,)*];

            /// The field's key in the object.
            pub fn name(self) -> &'static str {
                match self {
                    $(ArticleField::$variant => $name,)*
                }
            }
        }
    };
}

fields! {
    /// [`Article::title`], or `null`.
    Title "title",
    /// [`Article::byline`], or `null`.
    Byline "byline",
    /// [`Article::authors`].
    Authors "authors",
    /// [`Article::date`], or `null`.
    Date "date",
    /// [`Article::iso_date`], or `null`.
    IsoDate "iso_date",
    /// [`Article::language`], or `null`.
    Language "language",
    /// [`Article::url`], or `null`.
    Url "url",
    /// [`Article::description`], or `null`.
    Description "description",
    /// [`Article::site_name`], or `null`.
    SiteName "site_name",
    /// [`Article::image`], or `null`.
    Image "image",
    /// [`Article::tags`].
    Tags "tags",
    /// [`Article::json_ld`].
    JsonLd "json_ld",
    /// [`Article::kind`].
    Kind "kind",
    /// [`Article::confidence`].
    Confidence "confidence",
    /// The content as plain text.
    Text "text",
    /// The content as HTML.
    Html "html",
    /// The content as Markdown.
    Markdown "markdown",
    /// The content's tree, as [`Html::to_json`](crate::Html::to_json) writes it.
    Content "content",
}

impl fmt::Display for ArticleField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A name that is not that of an [`ArticleField`]. Its message lists those that are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an article has no field `{name}`; it has {}", all_names())]
pub struct UnknownArticleField {
    name: String,
}

fn all_names() -> String {
    ArticleField::ALL.iter().map(|field| field.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for ArticleField {
    type Err = UnknownArticleField;

    fn from_str(name: &str) -> Result<ArticleField, UnknownArticleField> {
        let mut all = ArticleField::ALL.iter().copied();
        all.find(|field| field.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| UnknownArticleField { name: name.to_owned() })
    }
}

/// What [`Article::to_json`] writes.
///
/// The default is `title`, `byline`, `date`, `language`, `url`, `text`, `html` and `content`,
/// without spans.
#[derive(Clone, Debug)]
pub struct ArticleJsonOptions {
    fields: Vec<ArticleField>,
    spans: bool,
    markdown: MarkdownOptions,
    fetched_from: Option<String>,
}

impl Default for ArticleJsonOptions {
    fn default() -> ArticleJsonOptions {
        use ArticleField::*;
        let fields = vec![Title, Byline, Date, Language, Url, Text, Html, Content];
        ArticleJsonOptions {
            fields,
            spans: false,
            markdown: MarkdownOptions::default(),
            fetched_from: None,
        }
    }
}

impl ArticleJsonOptions {
    /// Writes these fields, in this order and each once.
    #[must_use]
    pub fn fields(mut self, fields: impl IntoIterator<Item = ArticleField>) -> Self {
        self.fields.clear();
        for field in fields {
            if !self.fields.contains(&field) {
                self.fields.push(field);
            }
        }
        self
    }

    /// How the `markdown` field is written.
    #[must_use]
    pub fn markdown(self, markdown: MarkdownOptions) -> Self {
        ArticleJsonOptions { markdown, ..self }
    }

    /// Whether each node of `content` has its place in the page's source, in UTF-16 units.
    #[must_use]
    pub fn spans(self, spans: bool) -> Self {
        ArticleJsonOptions { spans, ..self }
    }

    /// Begins the object with `url`, the address that a crawl has for the page. The one that the
    /// page declares for itself is then called `canonical_url`.
    #[must_use]
    pub fn fetched_from(self, url: impl Into<String>) -> Self {
        ArticleJsonOptions { fetched_from: Some(url.into()), ..self }
    }
}

impl Article {
    /// Writes the article as one JSON object on one line. Only the chosen fields are worked out.
    ///
    /// ```
    /// use coppice_html::{ArticleField, ArticleJsonOptions, Html};
    ///
    /// let article = Html::parse("<h1>Hazel</h1><p>It <b>regrows</b>.").article(&Default::default());
    /// let options = ArticleJsonOptions::default().fields([ArticleField::Title, "markdown".parse()?]);
    /// assert_eq!(article.to_json(&options), r#"{"title":"Hazel","markdown":"It **regrows**.\n"}"#);
    /// # Ok::<(), coppice_html::UnknownArticleField>(())
    /// ```
    pub fn to_json(&self, options: &ArticleJsonOptions) -> String {
        let address = options.fetched_from.as_ref().map(|url| format!("\"url\":{}", json!(url)));
        let member = |&field: &ArticleField| {
            let is_displaced = field == ArticleField::Url && options.fetched_from.is_some();
            let key = if is_displaced { "canonical_url" } else { field.name() };
            format!("\"{key}\":{}", self.field_json(field, options))
        };
        let members: Vec<_> =
            address.into_iter().chain(options.fields.iter().map(member)).collect();
        format!("{{{}}}", members.join(","))
    }

    fn field_json(&self, field: ArticleField, options: &ArticleJsonOptions) -> String {
        let value = match field {
            ArticleField::Title => json!(self.title()),
            ArticleField::Byline => json!(self.byline()),
            ArticleField::Date => json!(self.date()),
            ArticleField::Language => json!(self.language()),
            ArticleField::Url => json!(self.url()),
            ArticleField::Authors => json!(self.authors()),
            ArticleField::IsoDate => json!(self.iso_date()),
            ArticleField::Description => json!(self.description()),
            ArticleField::SiteName => json!(self.site_name()),
            ArticleField::Image => json!(self.image()),
            ArticleField::Tags => json!(self.tags()),
            ArticleField::JsonLd => json!(self.json_ld()),
            ArticleField::Kind => json!(self.kind()),
            ArticleField::Confidence => json!(self.confidence()),
            ArticleField::Text => self.content.to_text().into(),
            ArticleField::Html => self.content.to_html().into(),
            ArticleField::Markdown => self.content.to_markdown_with(&options.markdown).into(),
            // The tree has a writer of its own, which reaches any depth.
            ArticleField::Content if options.spans => return self.content.to_json_with_spans(),
            ArticleField::Content => return self.content.to_json(),
        };
        value.to_string()
    }
}
