//! The parser's recovery, and the handle's queries.

use coppice_html::{Category, Html, Node};

/// Checks the outline of the root's children, and that the tree survives being written and read.
#[track_caller]
fn check(rows: &[(&str, &str)]) {
    for (source, outline) in rows {
        let page = Html::parse(source);
        assert_eq!(
            format!("{:?}", page.document().children()),
            format!("[{outline}]"),
            "{source:?}"
        );
        assert_eq!(Html::parse(page.to_html()), page, "{source:?}");
    }
}

#[test]
fn void_raw_and_literal_elements() {
    check(&[
        ("<br>a</br>b<img/>", r#"<br>, "ab", <img>"#),
        ("<div/>a", r#"<div>["a"]"#),
        ("<script>a<b>&amp;</SCRIPT >c", r#"<script>["a<b>&amp;"], "c""#),
        ("<style></style>", r#"<style>[""]"#),
        ("<script></scriptx></script/></script>", r#"<script>["</scriptx></script/>"]"#),
        ("<title>a<b>&amp;</title>", r#"<title>["a<b>&"]"#),
        ("<textarea>\n<p>", r#"<textarea>["\n<p>"]"#),
        ("<script>a</script ", r#"<script>["a"]"#),
        ("<script>a</script", r#"<script>["a</script"]"#),
    ]);
}

#[test]
fn implied_closes() {
    check(&[
        ("<li>a<li>b", r#"<li>["a"], <li>["b"]"#),
        ("<dt>a<dd>b<dt>", r#"<dt>["a"], <dd>["b"], <dt>"#),
        (
            "<optgroup><option>a<option><optgroup>",
            r#"<optgroup>[<option>["a"], <option>], <optgroup>"#,
        ),
        ("<rt>a<rp>b<rt>", r#"<rt>["a"], <rp>["b"], <rt>"#),
        ("<thead><tr><th>a<td><tr><tbody>", r#"<thead>[<tr>[<th>["a"], <td>], <tr>], <tbody>"#),
        ("<p><b>x<div>y", r#"<p>[<b>["x"]], <div>["y"]"#),
        ("<p><button>x<div>y", r#"<p>[<button>["x", <div>["y"]]]"#),
        ("<li><ul><li>a", r#"<li>[<ul>[<li>["a"]]]"#),
        ("<td><table><td>", "<td>[<table>[<td>]]"),
        ("<td><p><button><td>", "<td>[<p>[<button>]], <td>"),
        ("<li><p><noscript><li>x", r#"<li>[<p>[<noscript>]], <li>["x"]"#),
    ]);
}

#[test]
fn end_tags() {
    check(&[
        ("<b><i>x</b>y</i>", r#"<b>[<i>["x"]], "y""#),
        ("a</p>b</>c</ x>d", r#""abcd""#),
        ("<My-Card>a</my-CARD>b", r#"<my-card>["a"], "b""#),
        ("<b>a</b x='>'>b", r#"<b>["a"], "b""#),
    ]);
}

#[test]
fn attributes() {
    check(&[
        ("<p A=1 a=2 b c=''>", r#"<p a="1" b c="">"#),
        ("<p a=\"x>text<b>y", r#"<p a>["text", <b>["y"]]"#),
        ("<p a= >", "<p a>"),
        ("<p a=\"1\"b=2 / c=3>", r#"<p a="1" b="2">"#),
        ("<p a a b= />", "<p a b>"),
        ("<p title='a<b>c'>", r#"<p title="a<b>c">"#),
        ("<p xml:lang=en É=1>", r#"<p xml:lang="en" É="1">"#),
        ("<a title=\"&lt;&#1;>\">", r#"<a title="<\u{1}>">"#),
        ("<p a\0=1 a\u{FFFD}=2 b='\0\r\n'>", "<p a\u{FFFD}=\"1\" b=\"\u{FFFD}\\n\">"),
    ]);
}

#[test]
fn comments_and_doctypes() {
    check(&[
        ("<?x?><!y><![CDATA[z]]>", "<!--x?-->, <!--y-->, <!--[CDATA[z]]-->"),
        ("a<!-- open", r#""a", <!-- open-->"#),
        ("<!-->a<!--->b<!--c--!>d", r#"<!---->, "a", <!---->, "b", <!--c-->, "d""#),
        ("<!doctype HTML public 'a\"' 'b>'>", r#"<!DOCTYPE html PUBLIC "a\"" SYSTEM "b>">"#),
        ("<!DOCTYPE a_b>", "<!DOCTYPE a_b>"),
        ("<!DOCTYPE a\"b c\">", r#"<!--DOCTYPE a\"b c\"-->"#),
        (
            "<!DOCTYPE a \">\" <!DOCTYPE b \">\" ",
            r#"<!--DOCTYPE a \"-->, "\" ", <!--DOCTYPE b \"-->, "\" ""#,
        ),
        ("<!DOCTYPE a \"><!DOCTYPE b>", r#"<!--DOCTYPE a \"-->, <!DOCTYPE b>"#),
        ("a<!DOCTYPE html", r#""a""#),
    ]);
}

#[test]
fn text() {
    check(&[
        ("1 < 2 <3 <", r#""1 < 2 <3 <""#),
        ("kept<p a='x", r#""kept""#),
        ("a<p '>'b", r#""a'b""#),
        ("a\r\nb\rc\0", "\"a\\nb\\nc\u{FFFD}\""),
        ("&copy;&#65;&#x41;&copy&#65&bogus;", r#""©AA&copy&#65&bogus;""#),
        ("&#0;&#xD800;&#x110000;&#150;", "\"\u{FFFD}\u{FFFD}\u{FFFD}\\u{96}\""),
        ("&am</x>p;", r#""&amp;""#),
        ("&#13;", r#""\r""#),
    ]);
}

const ARTICLE: &str = "<h1>Title</h1><p>A <b>bold</b> word.</p>";

#[test]
fn queries_follow_one_order() {
    use Category::{Document, Element, Text};
    let page = Html::parse(ARTICLE);
    let categories: Vec<_> = page.walk().map(Node::category).collect();
    assert_eq!(categories, [Document, Element, Text, Element, Text, Element, Text, Text]);
    assert_eq!(page.span(page.document()).unwrap().utf16(), 0..40);
    assert_eq!(page.find(Node::is_element).and_then(Node::name), Some("h1"));
    assert_eq!(
        page.filter(Node::is_element).iter().filter_map(|node| node.name()).collect::<Vec<_>>(),
        ["h1", "p", "b"]
    );
    assert_eq!(page.reduce(0, |total, node| total + node.as_text().map_or(0, str::len)), 17);
    assert_eq!(
        page.fold(
            |node, below: Vec<usize>| usize::from(node.is_element()) + below.iter().sum::<usize>()
        ),
        3
    );
}

#[test]
fn map_leaves_the_old_version_alone() {
    let page = Html::parse(ARTICLE);
    let loud =
        page.map(|node| node.as_text().map_or(node.clone(), |text| text.to_uppercase().into()));
    assert_eq!(loud.to_html(), "<h1>TITLE</h1><p>A <b>BOLD</b> WORD.</p>");
    assert!(std::panic::catch_unwind(|| page.map(|_| panic!("the handler fails"))).is_err());
    assert_eq!(page.to_html(), ARTICLE);
}

#[test]
fn a_stream_is_shallow_replayable_and_owned() {
    let page = Html::parse("<h1>Title</h1><p>First.</p><p>Second.</p>");
    let (first, second) = (page.stream(), page.stream());
    drop(page);
    let nodes: Vec<Node> = std::thread::spawn(|| first.collect()).join().unwrap();
    assert_eq!(nodes.iter().filter_map(Node::name).collect::<Vec<_>>(), ["h1", "p", "p"]);
    assert!(second.eq(nodes));
}

#[cfg(feature = "futures")]
#[test]
fn a_stream_can_be_polled() {
    use std::task::{Context, Poll, Waker};
    let mut stream = std::pin::pin!(Html::parse("<hr>").stream());
    let mut poll = || {
        futures_core::Stream::poll_next(stream.as_mut(), &mut Context::from_waker(Waker::noop()))
    };
    assert_eq!([poll(), poll()], [Poll::Ready(Some(Node::element("hr"))), Poll::Ready(None)]);
}
