//! Jobs that take a whole page from start to finish.

use coppice_html::{Html, SanitizeOptions, Syntax, standard};

use crate::corpus::Corpus;
use crate::heap::kept;
use crate::race::{Race, row};

fn astral(page: &str) -> tl::VDom<'_> {
    tl::parse(page, tl::ParserOptions::default()).unwrap()
}

/// `page` with its whole tree, which is otherwise built when it is first needed.
pub fn whole(page: Html) -> Html {
    page.document();
    page
}

/// A standard parse with its whole tree.
pub fn built(page: &str) -> Html {
    whole(Html::parse_standard(page).unwrap())
}

pub fn parse(corpus: &Corpus) {
    let bare = standard::ParseOptions::default();
    Race::new(&corpus.pages)
        .add("scraper", |page| scraper::Html::parse_document(page))
        .add("astral-tl", |page| astral(page).nodes().len())
        .add("coppice, lenient, with spans", |page| whole(Html::parse(page)))
        .add("coppice, as a Jinja template", |page| whole(Html::parse_with(page, Syntax::Jinja)))
        .add("coppice, standard", |page| standard::parse(page, &bare).unwrap())
        .add("coppice, standard, with spans and limits", |page| built(page))
        .add("coppice, standard, with no node built", |page| Html::parse_standard(page).unwrap())
        .report_throughput(corpus.bytes());
}

/// From string to string.
pub fn sanitize(corpus: &Corpus) {
    let options = SanitizeOptions::default();
    Race::new(&corpus.pages)
        .add("ammonia", |page| ammonia::clean(page))
        .add("coppice, lenient", |page| Html::parse(page).to_sanitized_html(&options))
        .add("coppice, standard", |page| {
            Html::parse_standard(page).unwrap().to_sanitized_html(&options)
        })
        .add("coppice, lenient, by way of a tree", |page| {
            Html::parse(page).sanitize(&options).to_html()
        })
        .add("coppice, standard, by way of a tree", |page| {
            Html::parse_standard(page).unwrap().sanitize(&options).to_html()
        })
        .report_throughput(corpus.bytes());
}

pub fn render(corpus: &Corpus) {
    let parse = |page: &String| {
        (
            scraper::Html::parse_document(page),
            Html::parse(page),
            Html::parse_standard(page).unwrap(),
        )
    };
    let trees: Vec<_> = corpus.pages.iter().map(parse).collect();
    Race::new(&trees)
        .add("scraper", |(tree, ..)| tree.html())
        .add("coppice, lenient", |(_, tree, _)| tree.to_html())
        .add("coppice, standard", |(.., tree)| tree.to_html())
        .report_throughput(corpus.bytes());
}

/// What a parsed page holds, with its source if it needs that.
pub fn heap(corpus: &Corpus) {
    let report = |name: &str, held: &dyn Fn(&str) -> usize| {
        let total: usize = corpus.pages.iter().map(|page| held(page)).sum();
        row(name, format!("{:>11.2}× the input", total as f64 / corpus.bytes() as f64));
    };
    let indexed = |page: Html| (page.span(page.document()), page);
    report("scraper", &|page| kept(|| scraper::Html::parse_document(page)));
    report("astral-tl", &|page| kept(|| astral(page)) + page.len());
    report("coppice, lenient", &|page| kept(|| whole(Html::parse(page))));
    report("coppice, lenient, after asking for a span", &|page| {
        kept(|| indexed(Html::parse(page)))
    });
    report("coppice, standard", &|page| kept(|| built(page)));
    report("coppice, standard, with no node built", &|page| {
        kept(|| Html::parse_standard(page).unwrap())
    });
}
