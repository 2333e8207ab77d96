//! What a page says about itself: first in JSON-LD, then in Open Graph and other `meta` elements,
//! and last in the text beside its headline, which [`visible`] reads.

pub(super) mod dates;
mod json_ld;
mod names;
pub(super) mod visible;

use ahash::AHashSet;
use serde_json::Value;

use super::flat_page::FlatPage;
use crate::syntax::{Tag, collapse_space, decode_entities};
use crate::tree::Node;
use json_ld::{Graph, MAX_AUTHORS};

// The names of `meta` elements, best first.
const TITLES: &[&str] = &["og:title", "twitter:title", "dc.title", "dcterms.title", "title"];
const SITES: &[&str] = &["og:site_name", "application-name"];
const DESCRIPTIONS: &[&str] =
    &["description", "og:description", "twitter:description", "dc.description"];
const IMAGES: &[&str] =
    &["og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src"];
const TAGS: &[&str] = &["article:tag", "keywords", "news_keywords", "dc.subject"];
#[rustfmt::skip]
const AUTHORS: &[&str] = &[
    "author", "article:author", "dc.creator", "dcterms.creator", "citation_author", "byl",
    "parsely-author", "sailthru.author",
];
#[rustfmt::skip]
const DATES: &[&str] = &[
    "article:published_time", "datepublished", "article:published", "og:published_time",
    "og:article:published_time", "dc.date.issued", "dcterms.issued", "dc.date", "dcterms.date",
    "dcterms.created", "citation_publication_date", "citation_date", "pubdate", "publishdate",
    "publish-date", "publish_date", "published_time", "parsely-pub-date", "sailthru.date",
    "datecreated", "date",
];
const CHANGE_DATES: &[&str] = &[
    "article:modified_time",
    "datemodified",
    "og:updated_time",
    "dcterms.modified",
    "last-modified",
];
const LANGUAGES: &[&str] = &["content-language", "og:locale", "dc.language", "language"];

/// What a page declares outside its text.
pub(super) struct Declared {
    /// Best first. They may include the site's name.
    pub(super) titles: Vec<String>,
    /// The name of the article in JSON-LD.
    pub(super) name: Option<String>,
    /// Names of the site, best first.
    pub(super) sites: Vec<String>,
    pub(super) description: Option<String>,
    pub(super) product_description: Option<String>,
    /// Each as declared, which may be a whole byline.
    pub(super) authors: Vec<String>,
    /// When it was published, and when it was last changed.
    pub(super) date: Option<String>,
    pub(super) change_date: Option<String>,
    pub(super) language: Option<String>,
    pub(super) tags: Vec<String>,
    /// Candidates for the lead image and the canonical URL, best first and as written.
    pub(super) images: Vec<String>,
    pub(super) urls: Vec<String>,
    /// The types that the page has in schema.org or Open Graph.
    pub(super) types: Vec<String>,
    pub(super) json_ld: Vec<Value>,
}

impl Declared {
    pub(super) fn read(flat: &FlatPage<'_>) -> Declared {
        let all = |tag| flat.declarations.iter().copied().filter(move |node| node.tag() == tag);
        let scripts = all(Tag::Script).filter(|s| s.attribute("type").is_some_and(is_json_ld));
        let json_ld: Vec<Value> = scripts.filter_map(own_text).flat_map(json_ld::parse).collect();
        let graph = Graph::of(&json_ld);
        let metas = Metas::read(all(Tag::Meta));
        let link = |relation: &str| {
            let is_related = |rel: &str| {
                rel.split_ascii_whitespace().any(|token| token.eq_ignore_ascii_case(relation))
            };
            all(Tag::Link)
                .find(|link| link.attribute("rel").is_some_and(is_related))?
                .attribute("href")
        };

        let titles = graph.of_article(&["headline", "name"]).into_iter().chain(metas.get(TITLES));
        let titles = titles.chain(all(Tag::Title).find_map(own_text));
        let sites =
            metas.get(SITES).map(str::to_owned).chain(graph.site()).chain(graph.names("publisher"));
        let authors = [graph.names("author"), graph.names("creator")].into_iter();
        let authors =
            authors.chain(AUTHORS.iter().map(|name| metas.all(name).map(str::to_owned).collect()));
        let mut authors = authors.map(|all| {
            distinct(all.iter().take(MAX_AUTHORS).filter_map(|name| names::declared(name)))
        });
        let tags = [graph.texts("keywords")]
            .into_iter()
            .chain(TAGS.iter().map(|name| metas.all(name).collect()));
        let mut tags = tags
            .map(|lists| distinct(lists.iter().flat_map(|list| list.split(',')).filter_map(plain)));
        let dates = graph.get("datePublished").into_iter().chain(metas.get(DATES));
        let own_language =
            all(Tag::Html).find_map(|html| html.attribute("lang").or(html.attribute("xml:lang")));
        let languages =
            own_language.into_iter().chain(graph.get("inLanguage")).chain(metas.get(LANGUAGES));
        let urls = link("canonical").into_iter().chain(metas.get(&["og:url"]));
        let urls = urls.chain(graph.url("url")).chain(graph.url("mainEntityOfPage"));
        let images = metas.get(IMAGES).chain(graph.image()).chain(link("image_src"));
        let types = graph.types().chain(metas.get(&["og:type"]));
        let declared = Declared {
            titles: titles.filter_map(plain).collect(),
            name: graph.of_article(&["name"]).and_then(plain),
            sites: sites.filter_map(|site| plain(&site)).collect(),
            description: metas.get(DESCRIPTIONS).chain(graph.get("description")).find_map(plain),
            product_description: graph.product_description().and_then(plain),
            authors: authors.find(|authors| !authors.is_empty()).unwrap_or_default(),
            date: dates.chain(graph.get("dateCreated")).find_map(written_date),
            change_date: graph
                .get("dateModified")
                .into_iter()
                .chain(metas.get(CHANGE_DATES))
                .find_map(written_date),
            language: languages.filter_map(language_tag).next(),
            tags: tags.find(|tags| !tags.is_empty()).unwrap_or_default(),
            images: images.filter(|url| !url.trim_ascii().is_empty()).map(str::to_owned).collect(),
            urls: urls.filter(|url| !url.trim_ascii().is_empty()).map(str::to_owned).collect(),
            types: types.map(str::to_owned).collect(),
            json_ld: Vec::new(),
        };
        drop((authors, tags));
        Declared { json_ld, ..declared }
    }
}

/// Each author in `bylines` by itself.
pub(super) fn each_author(bylines: &[String]) -> Vec<String> {
    distinct(bylines.iter().flat_map(|byline| names::split(byline)))
}

/// The name and the content of each `meta` element.
struct Metas<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Metas<'a> {
    fn read(elements: impl Iterator<Item = &'a Node>) -> Metas<'a> {
        let mut metas = Vec::new();
        for meta in elements {
            let Some(content) = meta.attribute("content") else { continue };
            let keys =
                ["property", "name", "itemprop", "http-equiv"].map(|key| meta.attribute(key));
            let names = keys.into_iter().flatten().flat_map(str::split_ascii_whitespace);
            metas.extend(names.map(|name| (name, content)));
        }
        Metas(metas)
    }

    /// The first content for each of `names`.
    fn get(&self, names: &[&str]) -> impl Iterator<Item = &'a str> {
        names.iter().filter_map(|name| self.all(name).next())
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .filter(move |(own, _)| own.eq_ignore_ascii_case(name))
            .map(|&(_, content)| content)
    }
}

fn is_json_ld(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default();
    essence.trim_ascii().eq_ignore_ascii_case("application/ld+json")
}

fn own_text(element: &Node) -> Option<&str> {
    element.children().first()?.as_text()
}

/// `texts` without repeats, in any case.
fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = AHashSet::new();
    texts.filter(|text| seen.insert(text.to_lowercase())).collect()
}

/// `value` as plain text, unless it is blank. Pages often escape it once too often.
fn plain(value: &str) -> Option<String> {
    Some(collapse_space(&decode_entities(value))).filter(|text| !text.is_empty())
}

/// `value` as plain text, if it has a year in it. Templates leave the year 1, or the start of 1970,
/// for none.
fn written_date(value: &str) -> Option<String> {
    let is_year = |digits: &[u8]| digits[0] != b'0' && digits.iter().all(u8::is_ascii_digit);
    plain(value)
        .filter(|date| date.as_bytes().windows(4).any(is_year) && !date.starts_with("1970-01-01"))
}

fn language_tag(value: &str) -> Option<String> {
    let tag = value.split(',').next()?.trim_ascii().replace('_', "-");
    let is_plain = tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (is_plain && matches!(tag.split('-').next()?.len(), 2 | 3)).then_some(tag)
}
