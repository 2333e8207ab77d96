//! Setting an attribute on every match of a selector, from string to string.

use coppice_html::{Edit, Html};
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

/// One run over the text for each rule.
fn lol_html(page: &str, rules: &[Rule]) -> String {
    let pass = |page: &str, &(css, name, value): &Rule| {
        let handler = element!(css, |element| Ok(element.set_attribute(name, value)?));
        let settings = RewriteStrSettings::new().append_element_content_handler(handler);
        rewrite_str(page, settings).unwrap()
    };
    rules[1..].iter().fold(pass(page, &rules[0]), |page, rule| pass(&page, rule))
}

/// One version for each rule, and one write-back.
fn coppice(page: Html, rules: &[Rule]) -> String {
    let pass = |page: Html, &(css, name, value): &Rule| {
        page.rewrite(css, |_| Edit::set_attribute(name, value)).unwrap()
    };
    rules.iter().fold(page, pass).to_source().unwrap()
}

pub fn rewrite(corpus: &Corpus) {
    for (name, rules) in [("one pass", &RULES[..1]), ("five passes", RULES)] {
        println!(" {name}");
        Race::new(&corpus.pages)
            .add("lol_html", |page| lol_html(page, rules))
            .add("coppice, lenient", |page| coppice(Html::parse(page), rules))
            .add("coppice, standard", |page| coppice(Html::parse_standard(page).unwrap(), rules))
            .report_throughput(corpus.bytes());
    }
}
