//! Finding a page's main content, and what the page says about it.
//!
//! Every decision rests on evidence that any site may give, and no rule knows a site. The steps,
//! each linear in the size of the page:
//!
//! 1. [`flatten`] makes a [`flat_page`] of the tree, and measures each passage of text.
//! 2. [`metadata`] reads what the page declares, and [`headline`] finds the title in the text.
//! 3. The rules for articles make a [`selection`]: [`weigh`] sets boilerplate aside and finds the
//!    element where prose is densest, [`extent`] widens that core, and [`choose`] picks from it.
//! 4. The fitted [`model`] tells the page's kind, and picks other passages where it expects the
//!    rules to have done badly, as on a forum or in a shop.
//! 5. [`shape`] builds the tree, which the sanitizer then makes safe.

mod choose;
mod extent;
mod flat_page;
mod flatten;
mod found;
mod headline;
mod hints;
mod images;
mod json;
mod kind;
mod links;
mod metadata;
mod model;
mod noscript;
mod plan;
mod posts;
mod selection;
mod shape;
mod substitutes;
mod topics;
mod twins;
mod weigh;
mod wording;

pub use found::Article;
pub use json::{ArticleField, ArticleJsonOptions, UnknownArticleField};
pub use kind::PageKind;
#[cfg(feature = "fitting")]
pub use model::fitting;

use crate::render::conventions::footnotes::Footnotes;
use crate::syntax::Tag;
use crate::{Html, Node};
use extent::Extent;
use flat_page::FlatPage;
use headline::Headline;
use links::Links;
use metadata::{Declared, dates, visible};
use model::Evidence;
use selection::Selection;
use url::Url;
use weigh::Weights;

use crate::render::conventions::base::{Base, BaseUrlError, parse_address};

/// What [`Html::article`] is told about a page.
#[derive(Clone, Debug, Default)]
pub struct ArticleOptions {
    base: Option<Url>,
}

impl ArticleOptions {
    /// The address that the page came from, against which its URLs are resolved, as is the page's
    /// own `<base>`.
    ///
    /// # Errors
    ///
    /// If `url` is not an absolute URL.
    pub fn base(self, url: impl AsRef<str>) -> Result<Self, BaseUrlError> {
        Ok(ArticleOptions { base: Some(parse_address(url.as_ref())?) })
    }
}

impl Html {
    /// Finds the page's main content, its kind, and its title, authors, date and other metadata.
    ///
    /// Unlike [`distill`](Html::distill), this weighs evidence: the density of text and links,
    /// semantic markup, class names and repetition. A page with no prose gives what text it has
    /// outside its boilerplate. It takes linear time.
    ///
    /// ```
    /// use coppice_html::{ArticleOptions, Html};
    ///
    /// let page = Html::parse(
    ///     r#"<title>Hazel | Woodland Notes</title>
    ///     <div class="top"><a href="/">Home</a> <a href="/about">About</a></div>
    ///     <div><h1>Hazel</h1><p>Cut it <a href="when">in winter</a>, close to the ground.</p></div>"#,
    /// );
    /// let article = page.article(&ArticleOptions::default().base("https://example.org/trees/").unwrap());
    ///
    /// assert_eq!(article.title(), Some("Hazel"));
    /// assert_eq!(
    ///     article.content().to_markdown(),
    ///     "Cut it [in winter](https://example.org/trees/when), close to the ground.\n",
    /// );
    /// ```
    #[must_use]
    pub fn article(&self, options: &ArticleOptions) -> Article {
        let flat = FlatPage::of(self.document());
        // Past the limit on a `<base>`, URLs stay as they are written.
        let base = Base::of(self.document(), options.base.as_ref(), self.url_encoding())
            .unwrap_or_default();
        match noscript::reveal(self, &flat) {
            Some(page) => Analysis::new(FlatPage::of(page.document()), base).into_article(&page),
            None => Analysis::new(flat, base).into_article(self),
        }
    }
}

/// What is found out about a page before the model is asked.
struct Analysis<'a> {
    flat: FlatPage<'a>,
    declared: Declared,
    links: Links,
    headline: Option<Headline>,
    weights: Weights,
    by_rules: Selection,
}

impl<'a> Analysis<'a> {
    fn new(flat: FlatPage<'a>, base: Option<Base>) -> Analysis<'a> {
        let declared = Declared::read(&flat);
        let links = Links::new(base, &declared, &flat.urls);
        let headline = Headline::find(&flat, &declared);
        let weights = weigh::weigh(&flat, headline.as_ref().map(|line| line.entry), &links);
        let by_rules = choose::choose(&Extent::new(&flat, &weights), headline.as_ref(), &links);
        Analysis { flat, declared, links, headline, weights, by_rules }
    }

    fn evidence(&self) -> Evidence<'_> {
        let Analysis { flat, weights, declared, links, .. } = self;
        let (headline, kept_by_rules) = (self.headline.as_ref(), &*self.by_rules.passages);
        Evidence { flat, weights, declared, links, headline, kept_by_rules }
    }

    fn into_article(self, page: &Html) -> Article {
        let mut verdict = model::judge(&self.evidence());
        if let Some(posts) = posts::bare_thread(&self.flat, &self.weights) {
            (verdict.kind, verdict.kept) = (PageKind::Forum, Some(posts));
        }
        let Analysis { flat, declared, links, headline, weights, by_rules } = self;
        let mut selection = match verdict.kept {
            Some(kept) => Selection::of_passages(&flat, &weights, kept, &links),
            None => by_rules,
        };
        let mut footnotes = Footnotes::default();
        if flat.may_have_footnotes {
            footnotes = Footnotes::of(page.document(), |_| false);
            selection.add_notes(&flat, &footnotes);
        }
        let (kind, confidence) = match wording::says_nothing(&flat, &weights, &selection) {
            true => (PageKind::Empty, 0.0),
            false => (verdict.kind, (f64::from(verdict.confidence) * 100.0).round() / 100.0),
        };
        let posts =
            posts::later_posts(&flat, &weights, &selection.passages, kind == PageKind::Forum);
        let content = shape::shape(page, &flat, selection, &posts, &footnotes, &links);

        let near = headline.as_ref().map_or(weights.core, |line| line.entry);
        let title = headline::title(&declared, headline);
        let mut bylines = declared.authors;
        // Many sites declare themselves the author of all that they publish.
        if bylines.iter().all(|author| declared.sites.contains(author)) {
            bylines = visible::byline(&flat, near).map_or(bylines, |byline| vec![byline]);
        }
        let date = declared.date.or_else(|| visible::date(&flat, near)).or(declared.change_date);
        let day = date.as_ref().and_then(|date| dates::find(date, declared.language.as_deref()));
        let is_image = |node: &&Node| node.tag() == Tag::Img;
        let first_image =
            || content.walk().filter(is_image).find_map(|image| image.attribute("src"));
        let image = declared.images.iter().find_map(|url| links.resolve_declared(url));
        Article {
            title,
            byline: Some(bylines.join(", ")).filter(|byline| !byline.is_empty()),
            authors: metadata::each_author(&bylines),
            date,
            iso_date: day.map(|day| day.iso),
            language: declared.language,
            url: links.canonical().map(ToString::to_string),
            description: declared.description,
            site_name: declared.sites.into_iter().next(),
            image: image.or_else(|| first_image().map(str::to_owned)),
            tags: declared.tags,
            json_ld: declared.json_ld,
            kind,
            confidence,
            content,
        }
    }
}
