//! Rewrites that change only attributes, which are written back with no parse and whose spans are
//! worked out by comparing trees.

use coppice_html::{Edit, Html, Node};
use proptest::prelude::*;

use crate::support::refusals::{Outcome, property, reads_back};
use crate::support::{self, markup::soup};

fn set(page: &Html, selector: &str, name: &str, value: &str) -> Html {
    page.rewrite(selector, |_| Edit::set_attribute(name, value)).unwrap()
}

#[test]
fn a_tag_keeps_its_spelling_however_it_ends() {
    for (source, selector, written) in [
        ("<a>", "a", r#"<a k="v">"#),
        ("<A\n>", "a", "<A k=\"v\"\n>"),
        ("<a b='c' />", "a", r#"<a b='c' k="v" />"#),
        ("<a b=c/>", "a", r#"<a b=c/ k="v">"#),
        ("<a b='c' b='>'>", "a", r#"<a b='c' b='>' k="v">"#),
        ("<a b='&amp;'>", "a", r#"<a b='&amp;' k="v">"#),
        ("<a b=>", "a", r#"<a b="" k="v">"#),
        ("<a K='u' b>", "a", "<a K='v' b>"),
        ("<image>", "img", r#"<image k="v">"#),
        ("<p><a>1<p>2", "a", r#"<p><a k="v">1<p>2"#),
        ("<table><td></td><p>", "td, p", r#"<table><td k="v"></td><p k="v">"#),
        ("<table><td>", "tbody", r#"<table><tbody k="v"><td>"#),
        ("<pre></b>\nx", "pre", "<pre k=\"v\"></b>\nx"),
        ("</br>", "br", r#"<br k="v">"#),
    ] {
        let edited = set(&Html::parse_standard(source).unwrap(), selector, "k", "v");
        assert_eq!(edited.to_source().unwrap(), written);
    }
}

#[test]
fn an_attribute_that_shapes_the_tree_is_still_checked() {
    for (source, selector, name, value) in [
        ("<table><input type=hidden>", "input", "type", "text"),
        ("<math><annotation-xml encoding=text/html><p>", "annotation-xml", "encoding", "x"),
        ("<svg><font>", "font", "color", "red"),
    ] {
        let edited = set(&Html::parse_standard(source).unwrap(), selector, name, value);
        assert!(edited.to_source().is_err(), "{source}");
    }
}

#[test]
fn an_element_from_elsewhere_keeps_its_own_source() {
    let page = Html::parse_standard("<BR a><br b>").unwrap();
    let first = page.find(|node| node.has_name("br")).unwrap();
    assert_eq!(
        page.rewrite("[b]", |_| first.clone()).unwrap().to_source().unwrap(),
        "<BR a><BR a>"
    );
}

#[test]
fn every_node_keeps_its_span_through_many_rewrites() {
    let page = Html::parse_standard("<p><b>x</b></p>".repeat(300)).unwrap();
    let spans = |page: &Html| Vec::from_iter(page.walk().map(|node| page.span(node)));
    let mut last = page.clone();
    let versions = (2..40).map(|n| {
        let selector = format!("p:nth-child({n}n) > b");
        last = last.rewrite(&selector, |b: &Node| b.with_attribute("n", n.to_string())).unwrap();
        last.clone()
    });
    for version in Vec::from_iter(versions) {
        assert_eq!(spans(&version), spans(&page));
        assert_eq!(Html::parse_standard(version.to_source().unwrap()).unwrap(), version);
    }
}

fn attribute_edit() -> impl Strategy<Value = (&'static str, Edit)> {
    let selectors = prop::sample::select(&["a", "p", "td, div", "a:first-child", "body *"][..]);
    let names = prop::sample::select(&["k", "id", "class", "href", "type", "a"][..]);
    let values = prop::sample::select(&["v", "", "hidden", "a b", "\"'&amp;>", "\n"][..]);
    (selectors, names, prop::option::weighted(0.8, values)).prop_map(|(selector, name, value)| {
        (selector, value.map_or(Edit::remove_attribute(name), |it| Edit::set_attribute(name, it)))
    })
}

#[test]
fn an_exact_write_back_reads_back() {
    let values = (soup(24), prop::collection::vec(attribute_edit(), 1..4));
    property(1500, values, 25, |(source, edits)| {
        let page = Html::parse_standard(&source)?;
        let rewrite = |page: Html, (css, edit): (&str, Edit)| page.rewrite(css, |_| edit.clone());
        let Ok(edited) = edits.into_iter().try_fold(page.clone(), rewrite) else {
            return Ok(Outcome::Refused);
        };
        let Ok(written) = edited.to_source() else { return Ok(Outcome::Refused) };
        prop_assert!(reads_back(&source, &Html::parse_standard(&written)?, &edited), "{written}");
        Ok(if edited == page { Outcome::Idle } else { Outcome::Done })
    });
}

#[test]
#[ignore = "needs COPPICE_TEST_DATA"]
fn five_rewrites_of_a_real_page_read_back() {
    for (name, source) in support::pages() {
        let rules = [("a", "rel"), ("img", "alt"), ("p", "dir"), ("li", "class"), ("script", "id")];
        let page = Html::parse_standard(&source).unwrap();
        let edited = rules.iter().fold(page, |page, (css, name)| set(&page, css, name, "x"));
        let read = Html::parse_standard(edited.to_source().expect(&name)).unwrap();
        assert!(read == edited, "{name}");
    }
}
