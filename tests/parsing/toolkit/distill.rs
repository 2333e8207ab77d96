//! Distilling.

use coppice_html::{DistillOptions, Html, SanitizeOptions};

#[track_caller]
fn check(options: &DistillOptions, rows: &[(&str, &str)]) {
    for (source, expected) in rows {
        let prose = Html::parse(source).distill(options);
        assert_eq!(prose.to_html(), *expected, "{source:?}");
        assert_eq!(Html::parse(expected).distill(options), prose, "{source:?}");
    }
}

const PAGE: &str =
    r#"<nav>Menu</nav><main><h1>Title</h1><p>Read the <a href="/b">guide</a>.</p></main>"#;

#[test]
fn a_page_becomes_its_prose() {
    let options = DistillOptions::default().base("https://x.dev/docs/page");
    check(
        &options,
        &[(PAGE, r#"<h1>Title</h1><p>Read the <a href="https://x.dev/b">guide</a>.</p>"#)],
    );
    for page in [Html::parse(PAGE), Html::parse_standard(PAGE).unwrap()] {
        assert_eq!(page.distill(&options).to_text(), "Title\nRead the guide.");
        assert_eq!(
            page.sanitize(&SanitizeOptions::default()).to_text(),
            "Menu\nTitle\nRead the guide."
        );
    }
}

#[test]
fn each_pass() {
    check(
        &DistillOptions::default(),
        &[
            ("<p hidden>a<p aria-hidden=' TRUE '>b<p aria-hidden=false>c<footer>d", "<p>c</p>"),
            ("<p onclick=x>a<script>b</script><img src=c alt=d>", r#"<p>a<img alt="d"></p>"#),
            ("a<article>b</article><main>c</main>", "c"),
            ("a<main>b</main><main><article>c</article></main>", "c"),
            ("a<article>b</article><article>c</article>", "abc"),
            (
                "<ul><ul><li>a</ul></ul><b class=x><b>c</b></b>",
                r#"<ul><li>a</li></ul><b class="x"><b>c</b></b>"#,
            ),
            ("<!DOCTYPE html><p><b></b><!--a--></p><hr>", "<hr>"),
            ("a \n <span> b</span><code> c  d</code>", "a b<code> c  d</code>"),
            ("<pre><b>x  y</b></pre>", "<pre><b>x  y</b></pre>"),
            ("<li><section><li>x", "<li>x</li>"),
        ],
    );
}

#[test]
fn options() {
    let narrow = DistillOptions::default().boilerplate(["footer"]).elements(["h1", "p", "script"]);
    check(
        &narrow,
        &[("<nav><pre>a  b</pre></nav><footer>c</footer><script>d</script><p><i>e", "a b<p>e</p>")],
    );
    check(&DistillOptions::default().base("file:///d/"), &[("<a href=a>a</a>", "<a>a</a>")]);
    check(
        &DistillOptions::default().base("no base"),
        &[("<a href=a>a</a>", r#"<a href="a">a</a>"#)],
    );
}
