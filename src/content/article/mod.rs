//! Finding a page's main content, and what the page says about it.
//!
//! Every decision rests on evidence that any site may give, and no rule knows a site. The steps,
//! each linear in the size of the page:
//!
//! 1. [`survey`] flattens the tree, and measures each passage of text.
//! 2. [`metadata`] reads what the page declares, and [`headline`] finds the title in the text.
//! 3. [`weigh`] sets furniture aside, and finds the element where prose is densest.
//! 4. [`extent`] widens that core to the whole article, and [`choose`] picks what to keep of it.
//! 5. [`shape`] builds the tree, which the sanitizer then makes safe.

mod choose;
mod extent;
mod headline;
mod hints;
mod images;
mod json;
mod json_ld;
mod links;
mod metadata;
mod shape;
mod survey;
mod weigh;
mod wording;

use crate::Html;
use extent::Extent;
use headline::Headline;
pub use json::{ArticleField, ArticleJsonOptions, UnknownArticleField};
use links::Links;
use metadata::Declared;
use survey::Survey;

/// What [`Html::article`] is told about a page.
#[derive(Clone, Debug, Default)]
pub struct ArticleOptions {
    base: Option<String>,
}

impl ArticleOptions {
    /// The address that the page came from, against which its URLs are resolved, as is the page's
    /// own `<base>`. It is ignored if it is not an absolute URL.
    #[must_use]
    pub fn base(mut self, url: impl Into<String>) -> Self {
        self.base = Some(url.into());
        self
    }
}

/// A page's main content, and what the page says about it. Made by [`Html::article`].
///
/// The strings are plain text from the page, with whitespace collapsed: escape them before putting
/// them in markup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Article {
    content: Html,
    title: Option<String>,
    byline: Option<String>,
    date: Option<String>,
    language: Option<String>,
    url: Option<String>,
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

    /// The headline, without the site's name.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The author, or several with commas between them.
    pub fn byline(&self) -> Option<&str> {
        self.byline.as_deref()
    }

    /// When it was published, as the page writes that. This is usually ISO 8601.
    pub fn date(&self) -> Option<&str> {
        self.date.as_deref()
    }

    /// The language tag that the page declares, such as `en-GB`.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// The canonical URL, if the page declares one that resolves to `http` or `https`.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }
}

impl Html {
    /// Finds the page's main content, and its title, byline, date, language and canonical URL.
    ///
    /// Unlike [`distill`](Html::distill), this weighs evidence: the density of text and links,
    /// semantic markup, class names and repetition. A page with no prose gives what text it has
    /// outside its furniture. It takes linear time.
    ///
    /// ```
    /// use coppice_html::{ArticleOptions, Html};
    ///
    /// let page = Html::parse(
    ///     r#"<title>Hazel | Woodland Notes</title>
    ///     <div class="top"><a href="/">Home</a> <a href="/about">About</a></div>
    ///     <div><h1>Hazel</h1><p>Cut it <a href="when">in winter</a>, close to the ground.</p></div>"#,
    /// );
    /// let article = page.article(&ArticleOptions::default().base("https://example.org/trees/"));
    ///
    /// assert_eq!(article.title(), Some("Hazel"));
    /// assert_eq!(
    ///     article.content().to_markdown(),
    ///     "Cut it [in winter](https://example.org/trees/when), close to the ground.\n",
    /// );
    /// ```
    #[must_use]
    pub fn article(&self, options: &ArticleOptions) -> Article {
        let survey = Survey::of(self.document());
        let declared = Declared::read(&survey);
        let links = Links::new(options.base.as_deref(), &declared, &survey.urls);
        let headline = Headline::find(&survey, &declared);
        let start = headline.as_ref().map(|headline| headline.entry);
        let weights = weigh::weigh(&survey, start, &links);
        let choice = choose::choose(&Extent::new(&survey, &weights), headline.as_ref(), &links);
        let near = start.unwrap_or(weights.core);
        Article {
            content: shape::shape(self, &survey, weights.core, choice, &links),
            title: headline::title(&declared, headline),
            byline: declared.byline.or_else(|| metadata::visible_byline(&survey, near)),
            date: declared.date.or_else(|| metadata::visible_date(&survey, near)),
            language: declared.language,
            url: links.into_canonical(),
        }
    }
}
