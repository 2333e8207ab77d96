//! How small a page gets, and in how many trials.

use coppice_html::testing::shrink;
use coppice_html::{Html, Node};

use crate::support::{self, PARSERS};
use crate::testing::has;

/// The shrunk page, which took under 1,000 trials.
#[track_caller]
fn shrunk(page: &Html, predicate: impl Fn(&Html) -> bool) -> Html {
    let mut trials = 0;
    let small = shrink(page, |page| {
        trials += 1;
        predicate(page)
    });
    println!("{trials} trials");
    assert!(predicate(&small) && trials < 1_000, "{trials} trials gave {small}");
    small
}

#[test]
fn each_kind_of_part_goes() {
    for (source, selector, smallest) in [
        ("<p>a</p><!--b--><hr><p>c</p>", "hr", "<hr>"),
        ("<div><ul><li><p><b>a</b></ul></div>", "ul b", "<ul><b></b></ul>"),
        ("<a id=a href=/b class=c>d</a>", "[href]", r#"<a href=""></a>"#),
        ("<p class='one twö three'>", ".twö", r#"<p class="twö"></p>"#),
        ("<b>a</b><p>b<i>c</i>d</p><u>e</u>", "b ~ u", "<b></b><u></u>"),
        ("<a><!--b--></a>", "a", "<a></a>"),
    ] {
        assert_eq!(shrunk(&Html::parse(source), |page| has(page, selector)).to_html(), smallest);
    }
}

#[test]
fn a_standard_page_stays_one_that_the_parser_gives() {
    let source = "<!doctype html><?a b?><template><table><td><svg><g/></svg>x</table></template>";
    let small = shrunk(&PARSERS[1](source), |page| has(page, "td"));
    assert_eq!(small, PARSERS[1]("<table><td>"));
    assert_eq!(small, PARSERS[1](&small.to_source().unwrap()));
}

#[test]
fn a_page_that_does_not_fail_comes_back() {
    let page = Html::parse("<p>a");
    assert!(Node::ptr_eq(shrink(&page, |_| false).document(), page.document()));
}

#[test]
fn a_deep_page_shrinks_on_a_small_stack() {
    support::on_small_stack(|| {
        let page = PARSERS[1](&("<span>".repeat(3_000) + "<hr>"));
        assert_eq!(shrunk(&page, |page| has(page, "span hr")), PARSERS[1]("<span><hr>"));
    });
}

#[test]
fn three_distant_nodes_in_a_megabyte_take_under_1000_trials() {
    let row = |n| format!("<li class=item><a href=/{n}>Item {n}</a> {}</li>", "word ".repeat(30));
    let list = format!("<ul>{}</ul>", (0..1_400).map(row).collect::<String>());
    let page = Html::parse(format!("{list}<hr>{list}<p><b>needle</b>{list}<br>{list}"));
    assert!(page.to_html().len() > 1 << 20);
    let small = shrunk(&page, |page| {
        has(page, "hr")
            && has(page, "br")
            && page.find(|node| node.as_text() == Some("needle")).is_some()
    });
    assert_eq!(small.to_html(), "<hr>needle<br>");
}

#[test]
#[ignore = "needs the pages of COPPICE_TEST_DATA"]
fn a_real_megabyte_takes_under_1000_trials() {
    for parse in PARSERS {
        let page = parse(&support::page("general/wikipedia-2.html"));
        for selector in ["td a[href*=Zealand]", "li:nth-child(3) > cite", "h2 ~ h3"] {
            assert!(shrunk(&page, |page| has(page, selector)).to_html().len() < 140);
        }
    }
}
