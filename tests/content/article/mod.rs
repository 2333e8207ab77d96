//! Article extraction, on small pages that each show one kind of evidence, and on real ones.

mod content;
mod kinds;
mod losses;
mod metadata;
mod real_pages;

use coppice_html::{Article, ArticleOptions, Html};

const BASE: &str = "https://example.org/news/story";

/// `source` as each parser reads it.
fn trees(source: &str) -> [Html; 2] {
    [Html::parse(source), Html::parse_standard(source).unwrap()]
}

fn articles(source: &str) -> [Article; 2] {
    trees(source).map(|page| page.article(&ArticleOptions::default().base(BASE).unwrap()))
}
