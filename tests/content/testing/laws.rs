//! Each ready law, with transforms that keep it and transforms that break it.

use coppice_html::testing::{Comparison, laws};
use coppice_html::{Edit, Html, Node, Place, SanitizeOptions, Syntax};

use crate::testing::rewriting;

#[track_caller]
fn holds(law: Comparison<'_>) {
    law.cases(300).assert();
}

#[track_caller]
fn breaks(law: Comparison<'_>, page: &str, smallest: &str) {
    let found = law.corpus([Html::parse(page)]).cases(0).run().unwrap();
    assert_eq!(found.input().to_html(), smallest, "{found}");
}

fn sanitize(page: &Html) -> Html {
    page.sanitize(&SanitizeOptions::default())
}

fn editing(selector: &str, edit: Edit) -> impl Fn(&Html) -> Html {
    rewriting(selector, move |_| edit.clone())
}

#[test]
fn idempotent() {
    holds(laws::idempotent(sanitize));
    breaks(laws::idempotent(editing("a", Edit::insert(Place::End, "↗"))), "<p><a>b", "<a></a>");
    breaks(laws::idempotent(|page| page.rewrite("br", |_| Edit::set_text("a"))), "a<br>", "<br>");
}

#[test]
fn survives_reparse() {
    holds(laws::survives_reparse(sanitize));
    holds(laws::survives_reparse(Html::clone).corpus([Html::parse_standard("").unwrap()]));
    let blocking = editing("b", Edit::rename("div"));
    breaks(laws::survives_reparse(blocking), "<b>a</b><p>b<b>c</b>", "<p><b></b></p>");
}

#[test]
fn keeps_text() {
    holds(laws::keeps_text(editing("span", Edit::unwrap())));
    holds(laws::keeps_text(editing("div", Edit::rename("section"))));
    breaks(
        laws::keeps_text(editing("div", Edit::unwrap())),
        "<div>a</div><div>a</div>",
        "a<div>a</div>",
    );
    breaks(laws::keeps_text(editing("br", Edit::remove())), "<p>1<br>1", "1<br>1");
    holds(laws::keeps_text(editing("script", Edit::remove())));
    breaks(laws::keeps_text(editing("b", Edit::remove())), "<b></b><b>aaa</b>", "<b>a</b>");
}

#[test]
fn changes_only() {
    let wrap = Edit::wrap(Node::element("p"));
    for edit in [Edit::remove(), Edit::unwrap(), wrap, Edit::insert(Place::After, "!")] {
        holds(laws::changes_only("a, b", editing("a", edit)).unwrap());
    }
    let marking = || editing("a", Edit::add_class("x"));
    breaks(laws::changes_only("[href]", marking()).unwrap(), "<a href></a><a>b</a>", "<a></a>");
    let law = laws::changes_only("b", editing("b + i", Edit::remove())).unwrap();
    breaks(law, "<b>a</b><i>b</i><b>c</b>", "<b></b><i></i>");
    assert!(laws::changes_only("a >", marking()).is_err());

    let test = laws::changes_only("p", marking()).unwrap().run().unwrap().to_test();
    let call = r#"laws::changes_only("p", transform).unwrap().corpus([input]).cases(0).assert();"#;
    assert!(test.contains(call), "{test}");
}

#[test]
fn changes_only_judges_pages_whose_matches_no_edit_may_replace() {
    let half_a_block = "<a>{% if x %}</a><b>{% endif %}</b>".to_owned();
    for source in [half_a_block, format!("<a></a>{}", "<div>".repeat(70))] {
        let page = Html::parse_with(&source, Syntax::Jinja);
        let law = |transform: fn(&Html) -> Html| {
            laws::changes_only("a", transform)
                .unwrap()
                .corpus([page.clone()])
                .cases(0)
                .max_trials(0)
        };
        assert!(law(Html::clone).run().is_none(), "{source}");
        assert!(law(|_| Html::parse("<hr>")).run().is_some(), "{source}");
    }
}

#[test]
fn shares_unchanged() {
    holds(laws::shares_unchanged(sanitize));
    holds(laws::shares_unchanged(editing("hr", Edit::insert(Place::Before, Node::element("hr")))));
    breaks(laws::shares_unchanged(|page| Html::parse(page.to_html())), "<p>a", "");
    let rebuilding = |page: &Html| {
        page.map(|node| match node.as_text() {
            Some(text) => Node::text(text.replace('b', "c")),
            None => node.clone(),
        })
    };
    breaks(laws::shares_unchanged(rebuilding), "<p>b</p><p>a</p>", "a");
}
