//! Ids, and the spans of nodes and attributes.

use coppice_html::standard::{self, NodeId, ParseOptions, SpanProvenance};
use coppice_html::{Html, Node};

use crate::standard_parser::spanned;

/// Checks the source of each node below `body` in tree order, with `-` for an inferred one.
#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let parsed = spanned(source);
    let below_body = parsed.html().walk().skip_while(|node| !node.has_name("body")).skip(1);
    let found: Vec<_> = below_body
        .map(|node| parsed.span(node).map_or("-", |span| &source[span.bytes()]))
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn an_element_ends_with_its_own_end_tag_or_before_what_closes_it() {
    check("<P>a</p ><p>b<p>c<x", &["<P>a</p >", "a", "<p>b", "b", "<p>c<x", "c"]);
    check("<h1>a</h2>", &["<h1>a", "a"]);
    check("<div></body></html> ", &["<div></body></html> ", " "]);
    check("<br/></br></p><image>", &["<br/>", "</br>", "-", "<image>"]);
    check("<form><i></form>a", &["<form><i></form>", "<i></form>a", "a"]);
    check("<table><colgroup> x", &["x", "<table><colgroup> x", "<colgroup> ", " "]);
}

#[test]
fn text_has_a_span_while_its_pieces_touch() {
    check("a&amp;\r\n< b", &["a&amp;\r\n< b"]);
    check("<pre>\r\na</pre>", &["<pre>\r\na</pre>", "a"]);
    check("<svg><![CDATA[a]]>", &["<svg><![CDATA[a]]>", "a"]);
    for broken in ["a</span>b", "a</>b", "a\0b", "a</body>b"] {
        check(broken, &["-"]);
    }
}

#[test]
fn a_formatting_copy_begins_at_the_original_tag() {
    check("<p><b>x</p>y", &["<p><b>x</p>", "<b>x", "x", "<b>x</p>y", "y"]);
    check("<b>1<p>2</b>3</p>", &["<b>", "1", "<p>2</b>3</p>", "<b>1<p>2</b>", "2", "3"]);
}

#[test]
fn attributes_have_spans_wherever_they_were_written() {
    let long = "é".repeat(700);
    let source = format!("<p><b A = 'x' a b=\"{long}\"c d= ></p>y<body e=&lt;>");
    let parsed = spanned(&source);
    let spelled = |node| {
        parsed.attribute_spans(node).iter().map(|span| &source[span.bytes()]).collect::<Vec<_>>()
    };
    let named = |name| {
        parsed
            .html()
            .walk()
            .filter(move |node| node.has_name(name))
            .map(spelled)
            .collect::<Vec<_>>()
    };
    assert_eq!(named("b"), [["A = 'x'", &format!("b=\"{long}\""), "c", "d"]; 2]);
    assert_eq!(named("body"), [["e=&lt;"]]);
}

#[test]
fn ids_count_children_first_and_follow_a_rewrite() {
    let parsed = standard::parse("<p>a<template>b", &ParseOptions::default()).unwrap();
    let ids: Vec<u32> = parsed.html().walk().map(|node| parsed.node_id(node).unwrap().0).collect();
    assert_eq!(ids, [1, 9, 2, 8, 7, 3, 6, 5, 4]);
    for node in parsed.html().walk() {
        assert!(Node::ptr_eq(parsed.node(parsed.node_id(node).unwrap()).unwrap(), node));
    }
    assert_eq!((parsed.node(NodeId(0)), parsed.node(NodeId(10))), (None, None));

    let renamed = parsed
        .html()
        .map(|node| if node.has_name("p") { node.with_name("div") } else { node.clone() });
    assert_eq!(
        renamed.node_id(renamed.walk().find(|node| node.has_name("div")).unwrap()),
        Some(NodeId(7))
    );
    let lenient = Html::parse("<p>");
    assert_eq!(lenient.node_id(lenient.document()), None);
}

#[test]
fn spans_and_source_are_there_only_when_asked_for() {
    let source = "\u{FEFF}<p a>";
    let bare = standard::parse(source, &ParseOptions::default()).unwrap();
    let p = bare.html().walk().last().unwrap();
    assert_eq!(
        (bare.span(p), bare.span_provenance(p), bare.attribute_spans(p), bare.source_text()),
        (None, None, vec![], None)
    );

    let full = standard::parse(source, &ParseOptions::untrusted()).unwrap();
    let provenances: Vec<_> = full.html().walk().map(|node| full.span_provenance(node)).collect();
    let [input, inferred] = [SpanProvenance::Input, SpanProvenance::Inferred].map(Some);
    assert_eq!(provenances, [None, inferred, inferred, inferred, input, input]);
    assert_eq!(full.span(full.html().walk().last().unwrap()).unwrap().utf16(), 1..6);
    assert_eq!(full.source_text(), Some(source));
}
