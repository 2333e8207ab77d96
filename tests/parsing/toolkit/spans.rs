//! Spans, as parsed and as carried through rewrites.

use coppice_html::tree::merge_text;
use coppice_html::{DistillOptions, Html, Node, SanitizeOptions};
use proptest::prelude::*;

use crate::support::markup::markup;
use crate::support::model::Model;
use crate::support::seeded;

/// The source of each node below the root, in document order.
fn sources<'s>(page: &Html, source: &'s str) -> Vec<Option<&'s str>> {
    page.walk().skip(1).map(|node| page.span(node).map(|span| &source[span.bytes()])).collect()
}

#[test]
fn a_parsed_node_covers_what_was_read() {
    let check = |source, expected: &[&str]| {
        assert_eq!(
            sources(&Html::parse(source), source).into_iter().flatten().collect::<Vec<_>>(),
            expected
        )
    };
    check("<li>a<li><b>b</li >", &["<li>a", "a", "<li><b>b</li >", "<b>b", "b"]);
    check("a\r\n</x>&amp;<br/><p>b<i", &["a\r\n</x>&amp;", "<br/>", "<p>b<i", "b"]);
    check(
        "<style></style><!--c--><!doctype d>",
        &["<style></style>", "", "<!--c-->", "<!doctype d>"],
    );

    let page = Html::parse("𝕏\0\r\n<p>é</p>");
    let span = page.span(&page.document().children()[1]).unwrap();
    assert_eq!((span.bytes(), span.utf16()), (7..16, 5..13));
}

#[test]
fn what_each_operation_carries() {
    let source = "<p>a<b>b</b>c</p><i>d</i>";
    let page = Html::parse(source);
    let on = |name: &'static str, f: fn(&Node) -> Vec<Node>| {
        move |node: &Node| if node.has_name(name) { f(node) } else { vec![node.clone()] }
    };
    let check = |next: Html, expected: &[&str]| {
        assert_eq!(
            sources(&next, source).iter().map(|text| text.unwrap_or("-")).collect::<Vec<_>>(),
            expected
        );
    };
    let (p, b, i) = ("<p>a<b>b</b>c</p>", "<b>b</b>", "<i>d</i>");

    check(page.map(|node| node.with_attribute("id", "x")), &[p, "a", b, "b", "c", i, "d"]);
    check(page.prune(on("b", |node| node.children().to_vec())), &[p, "a", "b", "c", i, "d"]);
    check(
        page.map(|node| on("b", |node| node.children().to_vec())(node).remove(0)),
        &[p, "a", "-", "c", i, "d"],
    );
    check(page.prune(on("b", |_| vec![Node::element("br")])), &[p, "a", b, "c", i, "d"]);
    check(
        page.prune(on("i", |node| vec![Node::element("br"), node.clone()])),
        &[p, "a", b, "b", "c", "-", i, "d"],
    );
    check(
        page.prune(on("p", |node| {
            vec![node.with_children(merge_text(node.children().iter().filter(|c| c.is_text())))]
        })),
        &[p, "-", i, "d"],
    );
    check(page.sanitize(&SanitizeOptions::default().elements(["p"])), &[p, "-", "d"]);

    let rule = Node::element("hr");
    check(
        page.map(|node| if node.has_name("i") { rule.clone() } else { node.clone() }),
        &[p, "a", b, "b", "c", i],
    );
    check(
        page.map(|node| {
            if node.has_name("i") || node.has_name("b") { rule.clone() } else { node.clone() }
        }),
        &[p, "a", "-", "c", "-"],
    );
}

#[test]
fn a_distilled_root_has_its_regions_span() {
    let prose = Html::parse("<p>a<main> b  c</main>").distill(&DistillOptions::default());
    assert_eq!(
        prose.walk().map(|node| prose.span(node).unwrap().bytes()).collect::<Vec<_>>(),
        [4..22, 10..15]
    );
}

#[test]
fn a_version_answers_only_for_its_own_nodes() {
    let page = Html::parse("<p>a</p><hr>");
    let (paragraph, rule) = (&page.document().children()[0], &page.document().children()[1]);
    let next = page.prune(|node| (!node.has_name("p")).then(|| node.clone()));
    assert_eq!(
        [paragraph, &paragraph.children()[0], page.document()].map(|node| next.span(node)),
        [None; 3]
    );
    assert_eq!(next.span(rule), page.span(rule));
    assert_eq!(Html::parse("<p>a</p><hr>").span(rule), None);
    assert_eq!(Html::from_document(page.document().clone()).span(rule), None);
}

impl Model {
    fn step(mut self, step: &Step, count: &mut usize, is_root: bool) -> Vec<Model> {
        self.children =
            self.children.into_iter().flat_map(|child| child.step(step, count, false)).collect();
        let new = |span| Model { node: Node::element("ins"), span, children: Vec::new() };
        match step.action(count, is_root) {
            Action::Keep => vec![self],
            Action::Mark => {
                vec![Model { node: self.node.with_attribute("n", count.to_string()), ..self }]
            }
            Action::Replace => vec![new(self.span)],
            Action::Wrap => vec![Model { children: vec![self.clone()], ..new(self.span) }],
            Action::Drop => vec![],
            Action::Unwrap => self.children,
            Action::Precede => vec![new(None), self],
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Keep,
    Mark,
    Replace,
    Wrap,
    Drop,
    Unwrap,
    Precede,
}

/// A `map`, or else a `prune`, that treats each node by its place in the traversal.
#[derive(Clone, Debug)]
struct Step {
    is_map: bool,
    choices: Vec<usize>,
}

impl Step {
    fn action(&self, count: &mut usize, is_root: bool) -> Action {
        use Action::*;
        *count += 1;
        let actions =
            &[Mark, Replace, Wrap, Drop, Unwrap, Precede][..if self.is_map { 3 } else { 6 }];
        actions
            .get(self.choices[*count % self.choices.len()])
            .copied()
            .filter(|_| !is_root)
            .unwrap_or(Keep)
    }

    fn apply(&self, page: &Html) -> Html {
        let mut count = 0;
        let mut handle = |node: &Node| match self
            .action(&mut count, node.category() == coppice_html::Category::Document)
        {
            Action::Keep => vec![node.clone()],
            Action::Mark => vec![node.with_attribute("n", count.to_string())],
            Action::Replace => vec![Node::element("ins")],
            Action::Wrap => vec![Node::element("ins").with_child(node)],
            Action::Drop => vec![],
            Action::Unwrap => node.children().to_vec(),
            Action::Precede => vec![Node::element("ins"), node.clone()],
        };
        if self.is_map { page.map(|node| handle(node).remove(0)) } else { page.prune(handle) }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn spans_agree_with_a_naive_model(
        source in markup(),
        copies in 1..4usize,
        is_standard: bool,
        steps in prop::collection::vec((any::<bool>(), prop::collection::vec(0..24usize, 1..30), any::<bool>()), 1..10),
    ) {
        let source = source.repeat(copies);
        let mut page = if is_standard { Html::parse_standard(&source).unwrap() } else { Html::parse(&source) };
        let mut model = Model::of(&page);
        for (is_map, choices, asks) in steps {
            // A step can double the height, and the model has no depth cap.
            if page.document().height() > 32 {
                break;
            }
            let step = Step { is_map, choices };
            let old: Vec<Node> = if asks { page.walk().cloned().collect() } else { Vec::new() };
            page = step.apply(&page);
            model = model.step(&step, &mut 0, true).remove(0);
            if asks {
                prop_assert_eq!(&Model::of(&page), &model);
                prop_assert!(old.iter().all(|node| page.span(node).is_none() || page.path_of(node).is_some()));
            }
        }
        prop_assert_eq!(Model::of(&page), model);
    }
}
