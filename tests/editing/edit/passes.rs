//! Passes give what a fresh run gives, for less.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use coppice_html::{Html, Node, Pass, Path, SanitizeOptions};
use proptest::prelude::*;

use crate::edit::random::{apply, steps};
use crate::support::markup::markup;
use crate::support::model::Model;
use crate::support::{PARSERS, seeded};

static RULE: LazyLock<Node> = LazyLock::new(|| Node::element("hr"));

fn rewrite(node: &Node) -> Node {
    match node.name() {
        Some("a" | "p") => node.with_attribute("n", node.children().len().to_string()),
        Some("b") => node.children().first().unwrap_or(node).clone(),
        Some("br") => RULE.clone(),
        Some("li") => Node::element("div").with_child(node),
        _ => node.clone(),
    }
}

fn prune(node: &Node) -> Vec<Node> {
    match node.name() {
        Some("img" | "script") => vec![],
        Some("span" | "div") => node.children().to_vec(),
        Some("code") => vec![Node::text("`"), node.clone()],
        Some("dd") => vec![RULE.clone()],
        _ => vec![node.clone()],
    }
}

fn policy(kind: usize) -> SanitizeOptions {
    SanitizeOptions::default().escape_unlisted(kind == 3)
}

fn pass(kind: usize) -> Pass {
    match kind {
        0 => Pass::map(rewrite),
        1 => Pass::prune(prune),
        _ => Pass::sanitize(policy(kind)),
    }
}

fn fresh(page: Html, kind: usize) -> Html {
    match kind {
        0 => page.map(rewrite),
        1 => page.prune(prune),
        _ => page.sanitize(&policy(kind)),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_reused_pass_equals_a_fresh_one(
        source in markup(),
        width in prop::sample::select(&[0, 0, 0, 40][..]),
        parser in 0..2usize,
        kinds in prop::collection::vec(0..4usize, 1..4),
        steps in steps(),
    ) {
        let mut pass = kinds.iter().map(|&kind| pass(kind)).reduce(Pass::then).unwrap();
        let first = PARSERS[parser](&("<span>a</span>b<img><font>c</font>".repeat(width) + &source));
        let mut versions = vec![first.clone()];
        for step in steps {
            versions.extend(apply(&step, &versions[versions.len() - 1]));
        }
        for page in versions.into_iter().chain([first]) {
            let (reused, fresh) = (pass.run(&page), kinds.iter().copied().fold(page, fresh));
            prop_assert_eq!(Model::of(&reused), Model::of(&fresh));
            prop_assert_eq!(PARSERS[parser](&reused.to_source_lossy()), PARSERS[parser](&fresh.to_source_lossy()));
        }
    }
}

#[test]
fn one_node_returned_for_a_pasted_pair_has_no_span() {
    let page = Html::parse("<dd id=a></dd><hr>");
    let twice = page.replace(&Path::from([1]), &page.document().children()[0]).unwrap();
    let mut chain = pass(2).then(pass(1));
    for output in [chain.run(&twice), fresh(fresh(twice.clone(), 2), 1), fresh(twice, 1)] {
        assert_eq!(output.span(&RULE), None);
    }
    assert_eq!(chain.run(&page).span(&RULE).map(|span| span.bytes()), Some(0..14));
}

#[test]
fn a_pasted_copy_keeps_its_span_when_the_other_is_returned_for_its_parent() {
    let page = Html::parse("<b><p></p></b><hr>");
    let twice = page.replace(&Path::from([1]), page.get(&Path::from([0, 0])).unwrap()).unwrap();
    let output = pass(0).run(&twice);
    let spans: Vec<_> = output
        .document()
        .children()
        .iter()
        .map(|p| output.span(p).map(|span| span.bytes()))
        .collect();
    assert_eq!(spans, [None, Some(3..10)]);
}

#[test]
fn a_pass_keeps_up_with_splices() {
    for parse in PARSERS {
        let (mut pass, mut page) =
            (pass(2).then(pass(0)), parse("<p id=a>one<font>two</font></p><p id=b>three</p>"));
        for (at, text) in [(8, "é"), (0, "<li>"), (20, "<!--"), (25, "-->"), (4, "x")] {
            page = page.splice_source(at..at, text).unwrap();
            assert_eq!(Model::of(&pass.run(&page)), Model::of(&fresh(fresh(page.clone(), 2), 0)));
        }
    }
}

#[test]
fn only_the_way_to_a_change_is_redone() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let mut pass = Pass::sanitize(SanitizeOptions::default()).then(Pass::map(move |node| {
        counter.fetch_add(1, Ordering::Relaxed);
        node.with_attribute("seen", "")
    }));
    let page = Html::parse(format!("<ul>{}</ul>", "<li id=a><b>x</b>".repeat(5_000)));
    pass.run(&page);
    calls.store(0, Ordering::Relaxed);

    let next = page.replace(&Path::from([0, 2_345, 0, 0]), "y").unwrap();
    let cost = allocation_counter::measure(|| drop(pass.run(&next)));
    assert_eq!(calls.load(Ordering::Relaxed), 5);
    assert!(cost.count_total < 1_000, "{cost:?}");
}
