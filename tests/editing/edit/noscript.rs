//! Rules that reach into `noscript`, where the elements around it count as ancestors.

use coppice_html::{Html, LoadOptions};

use super::pattern_rules::recipe;

pub(super) fn load(source: &str) -> Html {
    Html::load_text(source, &LoadOptions::default()).unwrap()
}

/// Each row is a rule, a source, and the result or `!` and part of the refusal.
#[track_caller]
pub(super) fn check(rows: &[[&str; 3]]) {
    for &[rule, source, expected] in rows {
        let applied = recipe(rule).apply(&load(source)).map_err(|it| it.to_string());
        match (applied.map(|it| it.html().to_source().unwrap()), expected.strip_prefix('!')) {
            (Err(got), Some(words)) if got.contains(words) => {}
            (got, _) => assert_eq!(got.as_deref(), Ok(expected), "{rule} on {source:?}"),
        }
    }
}

#[test]
#[rustfmt::skip]
fn every_kind_of_rule_sees_the_ancestors() {
    let page = "<div><img><noscript><img>teh</noscript></div>";
    check(&[
        ["select = 'div img'\nwrap = '<i></i>'", page, "<div><i><img></i><noscript><i><img></i>teh</noscript></div>"],
        ["select = 'img:not(div *)'\nwrap = '<i></i>'", page, page],
        ["select = 'img:not(div *)'\nunwrap = true", page, page],
        ["select = 'img'\nskip = 'div noscript img'\nremove = true", page, "<div><noscript><img>teh</noscript></div>"],
        ["select = 'div img'\npattern = '<img>'\nreplace = '<br>'", page, "<div><br><noscript><br>teh</noscript></div>"],
    ]);
    let count = |selector: &str| {
        recipe(&format!("select = '{selector}'\nmessage = 'no'")).check(&load(page)).unwrap().len()
    };
    assert_eq!([count("div img"), count("img:not(div *)")], [2, 0]);
}

#[test]
#[rustfmt::skip]
fn text_is_replaced_once_and_not_where_it_is_spared() {
    let rule = |select: &str| format!("select = '{select}'\nskip = 'pre'\nreplace-in-text = {{ from = 'a', to = 'aa' }}");
    let page = "<pre>a</pre><div>a<noscript>a<b>a</b><pre>a</pre></noscript></div>";
    let replaced = "<pre>a</pre><div>aa<noscript>aa<b>aa</b><pre>a</pre></noscript></div>";
    check(&[
        [&rule("*"), page, replaced],
        [&rule("div"), page, replaced],
        [&rule("div"), &page[12..], &replaced[12..]],
        [&rule("noscript"), page, "<pre>a</pre><div>a<noscript>aa<b>aa</b><pre>a</pre></noscript></div>"],
        ["select = 'img'\nremove = true", "<p><noscript><!-- coppice-ignore --><img><img></noscript>", "<p><noscript><!-- coppice-ignore --><img></noscript>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn an_edit_must_stay_inside_when_scripts_are_off() {
    check(&[
        ["select = 'b'\nwrap = '<div></div>'", "<p><noscript><b>x</b></noscript>", "!without scripts"],
        ["select = 'b'\nafter = '<a>y</a>'", "<a><noscript><b>x</b></noscript></a>", "!without scripts"],
        ["select = 'link'\nafter = '<img>'", "<head><noscript><link></noscript></head>", "!without scripts"],
        // A tracking pixel in the head has left it already.
        ["select = 'img'\nafter = '<br>'", "<head><noscript><img></noscript></head>", "<head><noscript><img><br></noscript></head>"],
        ["select = 'b'\nwrap = '<p></p>'", "<div><noscript><b>x</b></noscript></div>", "<div><noscript><p><b>x</b></p></noscript></div>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn layout_changes_no_white_space_that_counts() {
    let wrap = "select = 'main'\nwrap = '<div></div>'";
    check(&[
        ["select = 'b'\nafter = '<i>y</i>'", "<div>a<noscript><b>x</b></noscript>c</div>", "<div>a<noscript><b>x</b><i>y</i></noscript>c</div>"],
        ["select = 'b'\nafter = '<i>y</i>'", "<pre><noscript>\n<b>x</b>\n</noscript></pre>", "<pre><noscript>\n<b>x</b><i>y</i>\n</noscript></pre>"],
        ["select = 'b'\nwrap = '<x-a></x-a>'", "<p>a<noscript><b>x\ny</b></noscript>c", "<p>a<noscript><x-a><b>x\ny</b></x-a></noscript>c"],
        [wrap, "<main>\n  <noscript><pre>a\nb</pre><img alt='c\nd'>\n  </noscript>\n</main>\n", "<div>\n  <main>\n    <noscript><pre>a\nb</pre><img alt='c\nd'>\n    </noscript>\n  </main>\n</div>\n"],
    ]);
}

#[test]
fn a_check_agrees_with_the_edit() {
    let rule = recipe("select = 'div'\nskip = 'code'\nreplace-in-text = { from = 'a', to = 'X' }");
    let count = |source| rule.check(&load(source)).unwrap().len();
    assert_eq!(count("<div><noscript><code>a</code></noscript></div>"), 0);
    assert_eq!(count("<div><noscript><b>a</b></noscript></div>"), 1);
    let report = recipe("select = 'img'\nmessage = 'no'");
    assert_eq!(
        report.apply(&load("<p><noscript><img></noscript>")).unwrap().counts()[0].matched,
        1
    );
}
