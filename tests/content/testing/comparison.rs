//! What a comparison counts as a difference, and what it reports.

use coppice_html::diff::DiffOptions;
use coppice_html::testing::{Comparison, Generator, TransformError, Vocabulary, on_strings};
use coppice_html::{Dialect, Edit, Html, Node, assert_html_eq};

use crate::testing::{has, panic_message, rewriting};

#[test]
fn the_report_has_the_input_the_outputs_the_diff_and_a_test() {
    let page = Html::parse("<h1>Tea</h1><p class=x>Pour <b id=y>slowly</b>.");
    let options = DiffOptions::default().ignore_comments(true);
    let comparison = Comparison::new(Html::clone, rewriting("b", |_| Edit::add_class("bold")));
    let comparison = comparison.corpus([Html::default(), page]).ignoring(options);
    let found = comparison.run().unwrap();
    let expected = format!(
        r#"the transforms differ (page 1 of the corpus, shrunk in {} trials)
   input: <b></b>
     old: <b></b>
     new: <b class="bold"></b>
    diff: attribute /0 <b>: add class="bold"

#[test]
fn smallest_counterexample() {{
    let input = coppice_html::Html::parse("<b></b>");
    coppice_html::assert_html_eq!(old(&input), new(&input), ignoring = coppice_html::diff::DiffOptions::default().ignore_comments(true));
}}
"#,
        found.trials()
    );
    assert_eq!(found.to_string(), expected);
    assert_eq!(panic_message(|| comparison.assert()), expected);
    assert_eq!((found.corpus_index(), found.diff().unwrap().len()), (Some(1), 1));
}

#[test]
fn a_seed_decides_the_result() {
    let report = |seed| {
        let comparison = Comparison::new(Html::clone, rewriting("td [title]", |_| Edit::remove()));
        comparison.seed(seed).run().unwrap().input().to_html()
    };
    assert_eq!(report(1), report(1));
    assert!((2..8).any(|seed| report(seed) != report(1)));
}

#[test]
fn a_failure_on_one_side_is_a_difference() {
    let refusing = |page: &Html| if has(page, "hr") { Err("a rule") } else { Ok(page.clone()) };
    let panicking = |page: &Html| refusing(page).unwrap_or_else(|what| panic!("met {what}"));

    let found = Comparison::new(refusing, Html::clone).run().unwrap();
    assert_eq!(found.input().to_html(), "<hr>");
    assert_eq!(found.old_output(), Err(&TransformError::Failed("a rule".into())));
    let found = Comparison::new(Html::clone, panicking).run().unwrap();
    assert_eq!(found.new_output(), Err(&TransformError::Panicked("met a rule".into())));
    assert!(found.diff().is_none() && found.to_string().contains("new: panicked: met a rule"));

    assert!(Comparison::new(refusing, panicking).run().is_some());
    Comparison::new(refusing, refusing).cases(200).assert();
}

#[test]
fn shrinking_does_not_slip_to_another_kind_of_difference() {
    let fragile = |page: &Html| {
        assert!(has(page, "p"));
        rewriting("b", |_| Edit::remove())(page)
    };
    let page = Html::parse("<p>a</p><b>b</b>");
    let found = Comparison::new(Html::clone, fragile).corpus([page]).run().unwrap();
    assert_eq!(found.input().to_html(), "<p></p><b></b>");
}

#[test]
fn ignored_differences_do_not_count() {
    let reversing = || rewriting("*", |node| node.with_attributes(node.attributes().rev()));
    assert!(Comparison::new(Html::clone, reversing()).run().is_some());
    let options = DiffOptions::default().ignore_attribute_order(true);
    Comparison::new(Html::clone, reversing()).ignoring(options).cases(300).assert();
}

#[test]
fn strings_are_compared_as_they_parse_in_the_dialect_of_the_corpus() {
    for parse in crate::support::PARSERS {
        let page = parse("<P CLASS=a>one<P>two");
        let unchanged = Comparison::new(Html::clone, on_strings(str::to_owned));
        unchanged.corpus([page.clone()]).messy(false).cases(200).assert();

        let stripping = on_strings(|html| html.replace("<hr>", ""));
        let found = Comparison::new(stripping, Html::clone).corpus([page.clone()]).run().unwrap();
        assert_eq!(found.input().dialect(), page.dialect());
        assert_eq!(
            found.to_test().contains("parse_standard("),
            page.dialect() == Dialect::Standard
        );
    }
}

#[test]
fn a_difference_in_spelling_alone_is_kept() {
    let by_text = on_strings(|html| html.replace("<hr>", ""));
    let page = Html::parse("<p>one</p><HR><p>two</p>");
    let found = Comparison::new(rewriting("hr", |_| Edit::remove()), by_text).corpus([page]).run();
    assert!(found.unwrap().to_test().contains(r#"parse("<HR>")"#));
}

#[test]
fn a_tree_that_no_source_gives_is_pasted_as_json() {
    let page = Html::from_document(Node::element("p").with_child(Node::element("div")));
    let unnesting = rewriting("p > div", |_| Edit::remove());
    let found = Comparison::new(Html::clone, unnesting).corpus([page.clone()]).run().unwrap();
    assert!(found.to_test().contains(&format!("from_json({:?})", page.to_json())), "{found}");
}

#[test]
fn names_come_from_the_corpus_or_the_generator() {
    let comparison = || {
        let [old, new] = [".promo", "[class^=promo]"].map(|css| rewriting(css, |_| Edit::remove()));
        Comparison::new(old, new).cases(300)
    };
    assert!(comparison().run().is_none());
    assert!(comparison().corpus([Html::parse("<p class=promo>")]).run().is_some());
    let vocabulary = Vocabulary::empty().elements(["p"]).attribute("p", "class", ["promo"]);
    assert!(comparison().generator(Generator::default().vocabulary(vocabulary)).run().is_some());
}

#[test]
fn shrinking_stops_at_its_limit() {
    let page = Html::parse("<i>a</i>".repeat(200) + "<hr>");
    let comparison =
        Comparison::new(Html::clone, rewriting("hr", |_| Edit::remove())).corpus([page]);
    let found = comparison.max_trials(4).run().unwrap();
    assert_eq!((found.trials(), found.old_output()), (4, Ok(found.input())));
}

#[test]
fn the_assertion_takes_pages_nodes_strings_and_results() {
    let page = Html::parse("<p class=a>one</p>");
    let split = Node::element("p").with_attribute("class", "a").with_children(["o", "", "ne"]);
    assert_html_eq!(page, split);
    assert_html_eq!(&page, String::from("<P class='a'>one"),);
    assert_html_eq!(Html::parse_standard("<p>a<p>b"), "<body><p>a</p><p>b");

    assert_eq!(
        panic_message(|| assert_html_eq!(page, "<p>two\n", "step {}", 2)),
        r#"assertion `left == right` failed: step 2
    left: <p class="a">one</p>
   right: <p>two\n</p>
    diff: attribute /0 <p>: remove class="a"
          text /0/0: "one" -> "two\n"
"#
    );
    let failure: Result<Html, _> = Err("no page");
    assert!(panic_message(|| assert_html_eq!(failure, failure)).contains("left: failed: no page"));
}

#[test]
#[should_panic(expected = "nothing was compared: on every input, both transforms failed")]
fn transforms_that_never_run_do_not_pass() {
    let mistyped = |page: &Html| page.rewrite("p[", |_| coppice_html::Edit::remove());
    assert!(Comparison::new(mistyped, mistyped).cases(20).run().is_some());
    Comparison::new(mistyped, mistyped).cases(20).assert();
}

#[test]
fn with_no_corpus_strings_are_read_as_a_browser_reads_them() {
    let short = |_: &Html| "<svg><path/><circle/></svg>";
    Comparison::new(short, |_| "<svg><path></path><circle></circle></svg>").cases(5).assert();
    let found =
        Comparison::new(short, |_| "<svg><path><circle></circle></path></svg>").run().unwrap();
    assert!(found.to_test().contains("parse_standard("), "{found}");
}
