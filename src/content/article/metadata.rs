//! What a page says about itself: first in JSON-LD, then in Open Graph and other `meta` elements,
//! and last in the text beside its headline.

use super::hints::{HintReader, Hints};
use super::json_ld::Graph;
use super::survey::{Kind, Survey};
use crate::syntax::{Tag, collapse_space, decode_entities};
use crate::tree::Node;

// The names of `meta` elements, best first.
const TITLES: &[&str] = &["og:title", "twitter:title", "dc.title", "dcterms.title", "title"];
const SITES: &[&str] = &["og:site_name", "application-name"];
const AUTHORS: &[&str] =
    &["author", "article:author", "dc.creator", "dcterms.creator", "citation_author", "byl"];
#[rustfmt::skip]
const DATES: &[&str] = &[
    "article:published_time", "datepublished", "article:published", "dc.date.issued",
    "dcterms.issued", "dc.date", "dcterms.date", "dcterms.created", "citation_publication_date",
    "pubdate", "publishdate", "publish-date", "date",
];
const LANGUAGES: &[&str] = &["content-language", "og:locale", "dc.language", "language"];

/// How many entries from the headline a byline or a date is looked for.
const NEAR: usize = 240;

/// What a page declares outside its text.
pub(super) struct Declared {
    /// Best first. They may include the site's name.
    pub(super) titles: Vec<String>,
    /// The name of the article in JSON-LD.
    pub(super) name: Option<String>,
    pub(super) sites: Vec<String>,
    pub(super) byline: Option<String>,
    pub(super) date: Option<String>,
    pub(super) language: Option<String>,
    /// Candidates for the canonical URL, best first and as written.
    pub(super) urls: Vec<String>,
    pub(super) base: Option<String>,
}

impl Declared {
    pub(super) fn read(survey: &Survey<'_>) -> Declared {
        let all = |tag| survey.declarations.iter().copied().filter(move |node| node.tag() == tag);
        let mut graph = Graph::default();
        let is_json_ld = |kind: &str| kind.trim_ascii().eq_ignore_ascii_case("application/ld+json");
        let scripts = all(Tag::Script).filter(|s| s.attribute("type").is_some_and(is_json_ld));
        scripts.filter_map(own_text).for_each(|script| graph.add(script));
        let metas = Metas::read(all(Tag::Meta));

        let headline = graph.of_article("headline").or_else(|| graph.of_article("name"));
        let titles = headline.into_iter().chain(metas.get(TITLES));
        let titles = titles.chain(all(Tag::Title).find_map(own_text));
        let sites = metas.get(SITES).chain(graph.names("publisher"));
        let mut authors: Vec<String> = graph.names("author").into_iter().filter_map(name).collect();
        authors.dedup();
        let byline = Some(authors.join(", ")).filter(|authors| !authors.is_empty());
        let mut dates = graph.get("datePublished").into_iter().chain(metas.get(DATES));
        let own_language =
            all(Tag::Html).find_map(|html| html.attribute("lang").or(html.attribute("xml:lang")));
        let languages =
            own_language.into_iter().chain(graph.get("inLanguage")).chain(metas.get(LANGUAGES));
        let is_canonical = |link: &&Node| {
            link.attribute("rel").is_some_and(|rel| {
                rel.split_ascii_whitespace().any(|token| token.eq_ignore_ascii_case("canonical"))
            })
        };
        let canonical = all(Tag::Link).find(is_canonical).and_then(|link| link.attribute("href"));
        let urls = canonical.into_iter().chain(metas.get(&["og:url"]));
        let urls = urls.chain(graph.get("url")).chain(graph.get("mainEntityOfPage"));
        Declared {
            titles: titles.filter_map(plain).collect(),
            name: graph.of_article("name").and_then(plain),
            sites: sites.filter_map(plain).collect(),
            byline: byline.or_else(|| metas.get(AUTHORS).find_map(name)),
            date: dates.find_map(date),
            language: languages.filter_map(language_tag).next(),
            urls: urls.filter(|url| !url.trim_ascii().is_empty()).map(str::to_owned).collect(),
            base: all(Tag::Base).find_map(|base| base.attribute("href")).map(str::to_owned),
        }
    }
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
        let first = |name: &&str| self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        names.iter().filter_map(first).map(|&(_, content)| content)
    }
}

/// The author named closest to the entry at `near`.
pub(super) fn visible_byline(survey: &Survey<'_>, near: usize) -> Option<String> {
    let mut reader = HintReader::default();
    around(survey, near).find_map(|at| {
        let below = survey.below(at);
        if !is_small(survey.entries[at].node)
            || !reader.read(survey.entries[at].node).0.has(Hints::BYLINE)
        {
            return None;
        }
        // The names come first, and a date, a count or another line after them.
        let mut names = None;
        for at in below.clone() {
            let entry = &survey.entries[at];
            let has_digit =
                entry.node.as_text().is_some_and(|text| text.contains(char::is_numeric));
            let breaks = entry.kind == Kind::Block || entry.tag == Tag::Br;
            if has_digit || entry.tag == Tag::Time || (breaks && names.is_some()) {
                break;
            } else if entry.kind == Kind::Text {
                names = name(&survey.text(below.start..at + 1));
            }
        }
        names.filter(|names| names.len() < 100)
    })
}

/// The date given closest to the entry at `near`.
pub(super) fn visible_date(survey: &Survey<'_>, near: usize) -> Option<String> {
    around(survey, near).find_map(|at| {
        let entry = &survey.entries[at];
        let is_published = entry.node.has_token("itemprop", "datePublished");
        let value = entry.node.attribute("datetime").or_else(|| entry.node.attribute("content"));
        match value {
            Some(value) if is_published || entry.tag == Tag::Time => date(value),
            None if is_published && is_small(entry.node) => date(&survey.text(at..entry.end)),
            _ => None,
        }
    })
}

/// The entries after `near`, then a few before it.
fn around(survey: &Survey<'_>, near: usize) -> impl Iterator<Item = usize> {
    (near..survey.entries.len().min(near + NEAR)).chain((near.saturating_sub(NEAR / 5)..near).rev())
}

/// Whether `node` has some content, but little enough to be a byline or a date.
fn is_small(node: &Node) -> bool {
    (2..60).contains(&node.expanded_nodes()) && node.expanded_bytes() < 4000
}

fn own_text(element: &Node) -> Option<&str> {
    element.children().first()?.as_text()
}

/// `value` as plain text, unless it is blank. Pages often escape it once too often.
fn plain(value: &str) -> Option<String> {
    Some(collapse_space(&decode_entities(value))).filter(|text| !text.is_empty())
}

/// An author's name, unless `value` is the address of a profile.
fn name(value: &str) -> Option<String> {
    let text = plain(value).filter(|text| !text.contains("://"))?;
    let (first, rest) = text.split_once(' ').unwrap_or((&text, ""));
    let name = if first.trim_end_matches(':').eq_ignore_ascii_case("by") { rest } else { &text };
    Some(name.trim_matches([' ', ',', '-', '|', '•', '·']).to_owned())
        .filter(|name| !name.is_empty())
}

/// `value` as plain text, if it has a year in it. Templates leave the year 1 for none.
fn date(value: &str) -> Option<String> {
    let is_year = |digits: &[u8]| digits[0] != b'0' && digits.iter().all(u8::is_ascii_digit);
    plain(value).filter(|date| date.as_bytes().windows(4).any(is_year))
}

fn language_tag(value: &str) -> Option<String> {
    let tag = value.split(',').next()?.trim_ascii().replace('_', "-");
    let is_plain = tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    (is_plain && matches!(tag.split('-').next()?.len(), 2 | 3)).then_some(tag)
}
