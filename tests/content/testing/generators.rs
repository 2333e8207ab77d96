//! What the generators make, and how it shrinks under both crates.

use std::collections::BTreeSet;
use std::fmt::Debug;

use coppice_html::testing::{
    Action, CommentNode, DoctypeNode, EditStep, Generator, Source, TextNode, Vocabulary,
};
use coppice_html::tree::AttributeBuf;
use coppice_html::{Dialect, Html, Node, json};
use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner};
use quickcheck::Gen;
use serde_json::to_value;

use crate::support::{self, seeded};
use crate::testing::has;

fn names(generator: &Generator) -> BTreeSet<String> {
    let pages: Vec<Html> = (0..200).map(|seed| generator.document(seed)).collect();
    pages.iter().flat_map(Html::walk).filter_map(Node::name).map(String::from).collect()
}

#[track_caller]
fn assert_needs_no_repair(generator: Generator, cases: u64) {
    for seed in 0..cases {
        let page = generator.clone().dialect(Dialect::Standard).document(seed);
        let source = page.to_source().unwrap();
        assert!(page.diagnostics().is_empty(), "{source}\n{:?}", page.diagnostics());
        // What was generated is a tree written out, so it reads back only if nothing was moved.
        assert_eq!(Html::parse(&source).to_html(), source);
    }
}

#[test]
fn documents_need_no_repair_by_either_parser() {
    assert_needs_no_repair(Generator::default(), 500);
    assert_needs_no_repair(Generator::default().size(2_000), 5);
    let odd =
        Html::parse("<frameset><image><td><rt><a><nobr><plaintext><col><svg><math><h1><x:y a:b>");
    assert_needs_no_repair(Generator::default().vocabulary(Vocabulary::empty().learn([&odd])), 200);
}

#[test]
#[ignore = "needs the pages of COPPICE_TEST_DATA"]
fn documents_in_the_vocabulary_of_real_pages_parse_back() {
    let corpus: Vec<Html> = support::pages().iter().map(|(_, page)| Html::parse(page)).collect();
    let generator = Generator::default().vocabulary(Vocabulary::empty().learn(&corpus));
    for page in (0..5_000).map(|seed| generator.document(seed)) {
        assert_eq!(page.to_html(), page.to_source().unwrap());
    }
}

#[test]
fn documents_are_realistic() {
    let all: String = (0..100).map(|seed| Generator::default().document(seed).to_html()).collect();
    for wanted in
        ["<table", "<td", "<li", "<a href=", "<img", "&amp;", "&lt;", "日本語", "<!--", "<head"]
    {
        assert!(all.contains(wanted), "{wanted}");
    }
}

#[test]
fn the_size_bounds_a_value_and_is_reached() {
    for size in [0, 1, 10, 300] {
        let generator = Generator::default().size(size);
        let most = (0..60).map(|seed| generator.document(seed).walk().count() - 1).max().unwrap();
        assert!(
            (size * 2 / 3..=size + size / 8 + 20).contains(&most),
            "{most} nodes at size {size}"
        );
    }
    assert_eq!(Generator::default().size(0).source(1), "");
}

#[test]
fn only_the_vocabulary_and_the_parts_that_it_needs_are_used() {
    let with = |vocabulary| names(&Generator::default().size(7).vocabulary(vocabulary));
    assert!(with(Vocabulary::empty()).is_empty());
    assert_eq!(
        Vec::from_iter(with(Vocabulary::empty().elements(["B", "ol", "", "a b"]))),
        ["b", "li", "ol"]
    );

    let corpus = [Html::parse("<x-tab role=tab class='on big'>Prices<script>secret</script>")];
    let expected = Vocabulary::empty()
        .elements(["script", "x-tab"])
        .words(["Prices"])
        .attribute("*", "class", ["big", "on"])
        .attribute("x-tab", "role", ["tab"]);
    assert_eq!(Vocabulary::empty().learn(&corpus), expected);
}

#[test]
fn most_sources_are_faulty() {
    let faults = |seed| {
        let page =
            Html::parse_standard(format!("<!doctype html>{}", Generator::default().source(seed)));
        page.unwrap().diagnostics().iter().map(|fault| fault.id().as_str()).collect::<Vec<_>>()
    };
    let all: Vec<_> = (0..500).map(faults).collect();
    assert!(all.iter().filter(|faults| !faults.is_empty()).count() > 350);
    assert!(all.into_iter().flatten().collect::<BTreeSet<_>>().len() >= 30);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn leaves_and_nodes_have_their_shapes(
        text: TextNode, comment: CommentNode, doctype: DoctypeNode, attribute: AttributeBuf, node: Node,
    ) {
        prop_assert!(json::is_text_node(&to_value(&text.0)?));
        prop_assert!(json::is_comment_node(&to_value(&comment.0)?));
        prop_assert!(json::is_doctype_node(&to_value(&doctype.0)?));
        prop_assert!(json::is_html_attribute(&to_value(&attribute)?));
        let page = Html::from_document(Node::document([doctype.0, text.0, comment.0, node]));
        prop_assert_eq!(Html::parse(page.to_html()), page);
    }
}

/// What `proptest` makes of the first value that `fails`.
fn by_proptest<S: Strategy>(strategy: S, fails: impl Fn(&S::Value) -> bool) -> S::Value {
    let test = |value| if fails(&value) { Err(TestCaseError::fail("")) } else { Ok(()) };
    match TestRunner::new(seeded(1_000)).run(&strategy, test) {
        Err(TestError::Fail(_, smallest)) => smallest,
        other => panic!("{other:?}"),
    }
}

/// The same, by `quickcheck`'s way of shrinking.
fn by_quickcheck<T: quickcheck::Arbitrary>(fails: impl Fn(&T) -> bool) -> T {
    let mut source = Gen::from_size_and_seed(40, 1);
    let first = (0..1_000).map(|_| T::arbitrary(&mut source)).find(&fails);
    std::iter::successors(first, |value| value.shrink().find(&fails)).last().unwrap()
}

#[track_caller]
fn shrinks_to<T: Arbitrary + quickcheck::Arbitrary, U: PartialEq + Debug>(
    fails: impl Fn(&T) -> bool,
    view: impl Fn(T) -> U,
    smallest: U,
) {
    assert_eq!(view(by_proptest(any::<T>(), &fails)), smallest);
    assert_eq!(view(by_quickcheck(&fails)), smallest);
}

#[test]
fn values_shrink_under_both_crates() {
    let linked = r#"<li><a href=""></a></li>"#;
    shrinks_to(|page: &Html| has(page, "li a[href]"), |page| page, Html::parse(linked));
    let is_linked = |node: &Node| has(&Html::from_document(node.clone()), "li a[href]");
    shrinks_to(is_linked, Html::from_document, Html::parse(linked));
    shrinks_to(|source: &Source| source.0.contains("&am"), |source| source.0, "&am".into());
    let has_amp = |text: &TextNode| text.0.as_text().unwrap().contains('&');
    shrinks_to(has_amp, |text| text.0, Node::text("&"));
    shrinks_to(|_: &CommentNode| true, |comment| comment.0, Node::comment(""));
    shrinks_to(|_: &DoctypeNode| true, |doctype| doctype.0, Node::doctype("html", None, None));
    let is_link = |own: &AttributeBuf| own.name() == "href" && own.value() > Some("");
    shrinks_to(is_link, |own| own.value().unwrap().chars().count(), 1);

    let inserted = |step: &EditStep| match step.action() {
        Action::Insert(_, node) if node.has_name("a") => Some(node.clone()),
        _ => None,
    };
    shrinks_to(
        |steps: &Vec<EditStep>| steps.iter().any(|step| inserted(step).is_some()),
        |steps| steps.iter().map(inserted).collect(),
        vec![Some(Node::element("a"))],
    );
}

#[test]
fn both_parts_of_a_pair_shrink() {
    let generator = Generator::default();
    let (page, source) =
        by_proptest((generator.documents(), generator.sources()), |(page, source)| {
            has(page, "br") && source.contains('=')
        });
    assert_eq!((page.to_html(), source), ("<br>".into(), "=".into()));
}
