//! The sanitizer's defaults and its floor.

use std::collections::HashSet;

use coppice_html::syntax::{SAFE_ELEMENTS, UNSAFE_ELEMENTS};
use coppice_html::{Html, Node, SanitizeOptions};

/// Checks the output, and that sanitizing changes it no further, in memory or as a string.
#[track_caller]
pub fn check(options: &SanitizeOptions, rows: &[(&str, &str)]) {
    for (source, expected) in rows {
        let clean = Html::parse(source).sanitize(options);
        assert_eq!(clean.to_html(), *expected, "{source:?}");
        assert!(Node::ptr_eq(clean.sanitize(options).document(), clean.document()), "{source:?}");
        assert_eq!(Html::parse(expected).sanitize(options), clean, "{source:?}");
    }
}

fn defaults() -> SanitizeOptions {
    SanitizeOptions::default()
}

#[test]
fn each_allowlist_replaces_its_default() {
    let page = r#"<div id="wrap"><p onclick="steal()">Hi <script>steal()</script><a href="javascript:alert(1)">bad</a></p><!-- note --></div>"#;
    let with_note = "<div><p>Hi <a>bad</a></p><!-- note --></div>";
    check(
        &defaults(),
        &[
            (page, "<div><p>Hi <a>bad</a></p></div>"),
            (r#"<img src="/x.png" alt="x">"#, r#"<img alt="x">"#),
        ],
    );
    check(&defaults().comments(true), &[(page, with_note)]);
    check(&defaults().elements(SAFE_ELEMENTS).comments(true), &[(page, with_note)]);
    check(&defaults().elements(HashSet::from(["p"])), &[(page, "<p>Hi bad</p>")]);
    check(&defaults().elements(["P"]), &[(page, "<p>Hi bad</p>")]);
    check(
        &defaults().schemes(["ftp"]),
        &[("<a href=ftp://x></a><a href=http://x></a>", r#"<a href="ftp://x"></a><a></a>"#)],
    );
}

#[test]
fn no_allowlist_admits_an_unsafe_element() {
    for name in UNSAFE_ELEMENTS {
        let page = Html::from_document(Node::element(name).with_child("x"));
        assert_eq!(page.sanitize(&SanitizeOptions::toolkit().elements([name])).to_html(), "");
        let kept = if ["form", "button"].contains(name) { "x" } else { "" };
        assert_eq!(page.sanitize(&defaults().elements([name])).to_html(), kept);
    }
    for name in ["noembed", "noframes", "xmp", "plaintext"] {
        let source = format!(r#"<{name}><b title="</{name}>">x"#);
        check(
            &defaults().drop_hidden(false).elements([name, "b"]),
            &[(&source, &format!(r#"<b title="</{name}>">x</b>"#))],
        );
    }
    check(
        &defaults().drop_hidden(false).elements(["title"]),
        &[("<title><b></title>", "&lt;b&gt;")],
    );
}

#[test]
fn no_allowlist_admits_an_unsafe_attribute() {
    let all = [
        "href",
        "onclick",
        "style",
        "srcdoc",
        "xmlns",
        "xlink:href",
        "align",
        "srcset",
        "ping",
        "background",
    ];
    check(
        &SanitizeOptions::toolkit().attributes(all),
        &[
            (
                r#"<a href="/guide" ONCLICK="steal()" title="Guide">g</a>"#,
                r#"<a href="/guide">g</a>"#,
            ),
            ("<p style=a srcdoc=b xmlns=c xlink:href=d>", "<p></p>"),
            (
                r#"<td align=" Center ">c</td><th align=justify></th><p align="center">"#,
                r#"<td align="center">c</td><th></th><p></p>"#,
            ),
            (
                r#"<a href="java&#115;cript:alert(1)"></a><a href="//x"></a><a href></a>"#,
                "<a></a><a></a><a></a>",
            ),
            (r#"<a href="&am p;">"#, r#"<a href="&amp;"></a>"#),
            (r#"<img srcset="a.png 1x,b.png 2x">"#, r#"<img srcset="a.png 1x,b.png 2x">"#),
            (
                r#"<img srcset="a.png 1x, javascript:x 2x, //x, b,data:x">"#,
                r#"<img srcset="a.png 1x">"#,
            ),
            (
                r#"<a ping="/a //x"></a><td background="javascript:x">"#,
                r#"<a ping="/a"></a><td></td>"#,
            ),
        ],
    );
    check(
        &defaults().attributes(all),
        &[
            ("<p onclick=a style=a srcdoc=b xmlns=c xlink:href=d>", "<p></p>"),
            (r#"<a href="java&#115;cript:alert(1)"></a><a href="//x"></a>"#, "<a></a><a></a>"),
            (r#"<a href="&am p;">"#, r#"<a href="&amp;am%20p;"></a>"#),
        ],
    );
}

#[test]
fn nesting_is_settled_after_an_unwrap() {
    check(
        &defaults(),
        &[
            ("<p><marquee><div>a", "<p></p><div>a</div>"),
            ("<li><center><li>x", "<li></li><li>x</li>"),
            (
                "<p>a<b>b<marquee><div>c</div>d</marquee>e</b>f</p>g",
                "<p>a<b>b</b></p><div>c</div>defg",
            ),
        ],
    );
}

#[test]
fn comments_and_doctypes_hide_no_markup() {
    check(
        &defaults(),
        &[("<!DOCTYPE html>", "<!DOCTYPE html>"), (r#"<!DOCTYPE html PUBLIC "><b>">x"#, "x")],
    );
    let page =
        Html::from_document(Node::document([Node::comment("--><b>"), Node::comment("a\r\n")]));
    assert_eq!(
        *page.sanitize(&defaults().comments(true)).document(),
        Node::document([Node::comment("a\n")])
    );
}

#[test]
fn a_clean_subtree_keeps_its_pointer() {
    let page = Html::parse("<p>clean <b>text</b></p><script></script>");
    let clean = page.sanitize(&defaults());
    assert!(Node::ptr_eq(&page.document().children()[0], &clean.document().children()[0]));
}

#[test]
fn a_standard_tree_loses_foreign_content_templates_and_instructions() {
    let page = Html::parse_standard(
        "<p>a<svg><a>b</a></svg><template><i>c</i></template><?d?><math><mi><b>e</b></math>f",
    )
    .unwrap();
    let options = defaults().allow_elements(["svg", "template", "math", "mi"]).comments(true);
    let clean = page.sanitize(&options);
    assert_eq!(format!("{clean:?}"), r#"#document[<p>["af"]]"#);
    assert!(Node::ptr_eq(clean.sanitize(&options).document(), clean.document()));
}
