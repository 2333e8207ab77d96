//! Jobs that turn a page into something to read, from string to string.

use coppice_html::{ArticleOptions, Html};
use dom_smoothie::Readability;
use htmd::HtmlToMarkdown;

use crate::corpus::Corpus;
use crate::race::Race;

pub fn markdown(corpus: &Corpus) {
    // Left to itself, `htmd` would do more than we do: it writes scripts and styles out as text.
    let htmd = HtmlToMarkdown::builder().skip_tags(vec!["script", "style"]).build();
    Race::new(&corpus.pages)
        .add("htmd", |page| htmd.convert(page).unwrap())
        .add("coppice, lenient", |page| Html::parse(page).to_markdown())
        .add("coppice, standard", |page| Html::parse_standard(page).unwrap().to_markdown())
        .report_throughput(corpus.bytes());
}

/// `dom_smoothie` writes both HTML and text, so we do too.
pub fn article(corpus: &Corpus) {
    const BASE: &str = "https://example.org/post";
    let options = ArticleOptions::default().base(BASE).unwrap();
    let extract = |page: Html| {
        let article = page.article(&options);
        (article.content().to_html(), article.content().to_text())
    };
    Race::new(&corpus.pages)
        .add("dom_smoothie", |page| Readability::new(&**page, Some(BASE), None).unwrap().parse())
        .add("coppice, lenient", |page| extract(Html::parse(page)))
        .add("coppice, standard", |page| extract(Html::parse_standard(page).unwrap()))
        .report_throughput(corpus.bytes());
}
