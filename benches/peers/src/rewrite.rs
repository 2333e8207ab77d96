//! Rewriting the matches of selectors, from string to string.

use coppice_html::{Edit, Html, Place, Syntax};
use lol_html::html_content::ContentType;
use lol_html::{RewriteStrSettings, element, rewrite_str};

use crate::corpus::Corpus;
use crate::race::Race;

/// A selector, and the name and value of the attribute to set.
type Rule = (&'static str, &'static str, &'static str);

const RULES: &[Rule] = &[
    ("a[href]", "rel", "noopener"),
    ("img", "loading", "lazy"),
    ("p", "dir", "auto"),
    ("li", "data-item", "1"),
    ("script", "nonce", "abc"),
];

const ANCHOR: &str = r##"<a href="#">#</a>"##;

/// One run over the text, with a handler for each rule.
fn lol_html(page: &str, rules: &[Rule]) -> String {
    let with = |settings: RewriteStrSettings<'static, 'static>, &(css, name, value): &Rule| {
        let handler = element!(css, move |element| Ok(element.set_attribute(name, value)?));
        settings.append_element_content_handler(handler)
    };
    rewrite_str(page, rules.iter().fold(RewriteStrSettings::new(), with)).unwrap()
}

fn lol_html_restructured(page: &str) -> String {
    let settings = RewriteStrSettings::new()
        .append_element_content_handler(element!("script[src]", |script| {
            script.remove();
            Ok(())
        }))
        .append_element_content_handler(element!("h2", |heading| {
            heading.append(ANCHOR, ContentType::Html);
            Ok(())
        }));
    rewrite_str(page, settings).unwrap()
}

/// `None` if it is refused, as when an `h2` lies in a link.
fn restructured(page: Html) -> Option<String> {
    let page = page.rewrite("script[src]", |_| Edit::remove()).ok()?;
    page.rewrite("h2", |_| Edit::insert_markup(Place::End, ANCHOR)).ok()?.to_source().ok()
}

/// One version for each rule, and one write-back.
fn coppice(page: Html, rules: &[Rule]) -> Option<String> {
    let pass = |page: Html, &(css, name, value): &Rule| {
        page.rewrite_all(css, &Edit::set_attribute(name, value))
    };
    rules.iter().try_fold(page, pass).ok()?.to_source().ok()
}

/// The same with a handler, which must be given the node of each match.
fn with_handlers(page: Html, rules: &[Rule]) -> Option<String> {
    let pass = |page: Html, &(css, name, value): &Rule| {
        page.rewrite(css, |_| Edit::set_attribute(name, value))
    };
    rules.iter().try_fold(page, pass).ok()?.to_source().ok()
}

pub fn rewrite(corpus: &Corpus) {
    let standard = |page: &str| Html::parse_standard(page).unwrap();
    let loaded = |page: &str| Html::load_text(page, &Default::default()).unwrap();
    let jobs: [(&str, &[Rule]); 4] = [
        ("one rule", &RULES[..1]),
        ("five rules", RULES),
        ("a new value for an attribute", &[("a[href]", "href", "/new")]),
        ("a selector with a combinator", &[("li a", "rel", "noopener")]),
    ];
    for (name, rules) in jobs {
        println!(" {name}");
        Race::new(&corpus.pages)
            .add("lol_html", |page| lol_html(page, rules))
            .add("coppice, lenient", |page| coppice(Html::parse(page), rules))
            .add("coppice, standard", |page| coppice(standard(page), rules))
            .add("coppice, lenient, with handlers", |page| with_handlers(Html::parse(page), rules))
            .add("coppice, standard, with handlers", |page| with_handlers(standard(page), rules))
            .add("coppice, loaded as a file is", |page| coppice(loaded(page), rules))
            .add("coppice, as a Jinja template", |page| {
                coppice(Html::parse_with(page, Syntax::Jinja), rules)
            })
            .report_throughput(corpus.bytes());
    }
    // A link cannot go into a heading that is in a link. `lol_html` writes it, and we refuse.
    let is_written = |page: &&String| restructured(Html::parse_standard(page).unwrap()).is_some();
    let written: Vec<String> = corpus.pages.iter().filter(is_written).cloned().collect();
    for pages in [&corpus.pages, &written] {
        println!(" remove each script[src], then append a link to each h2: {} pages", pages.len());
        Race::new(pages)
            .add("lol_html", |page| lol_html_restructured(page))
            .add("coppice, lenient", |page| restructured(Html::parse(page)))
            .add("coppice, standard", |page| restructured(Html::parse_standard(page).unwrap()))
            .report_throughput(pages.iter().map(String::len).sum());
    }
}
