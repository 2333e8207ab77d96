//! Finding elements in pages that are already parsed.

use coppice_html::{Html, Selector};

use crate::corpus::Corpus;
use crate::race::Race;

const SELECTORS: &[&str] = &[
    "a[href]",
    "div p a",
    "h1, h2, h3",
    "ul > li:nth-child(odd)",
    "h2 ~ p",
    "div:has(> img)",
    ".title",
    "#content",
    "[class*=nav] *",
    "*",
];

pub fn select(corpus: &Corpus) {
    let parse =
        |page: &String| (scraper::Html::parse_document(page), Html::parse_standard(page).unwrap());
    let pages: Vec<_> = corpus.pages.iter().map(parse).collect();
    for css in SELECTORS {
        println!(" {css}");
        let (theirs, ours) =
            (scraper::Selector::parse(css).unwrap(), Selector::parse(css).unwrap());
        Race::new(&pages)
            .add("scraper", |(page, _)| page.select(&theirs).map(std::hint::black_box).count())
            .add("coppice", |(_, page)| page.select(&ours).map(std::hint::black_box).count())
            .report_latency(pages.len());
    }
}
