//! The canonical form, its refusals, and plain text.

use coppice_html::render::render_html;
use coppice_html::tree::AttributeBuf;
use coppice_html::{Dialect, Html, Node};

#[test]
fn the_canonical_form() {
    for (source, canonical) in [
        ("<P CLASS=a>x<BR/></P>", r#"<p class="a">x<br></p>"#),
        ("<p b b=2>", "<p b></p>"),
        (r#"<p a='"&amp;<>' b>"#, r#"<p a="&quot;&amp;<>" b></p>"#),
        ("<p a='&lt;&#1;'>", "<p a=\"<\u{1}\"></p>"),
        ("<p a='&lt;&#1;>'>", "<p a=\"&lt;\u{1}>\"></p>"),
        ("&copy;&#65;&bogus; > &lt;&#13;", "©A&amp;bogus; &gt; &lt;&#13;"),
        ("a\r\nb\r\0", "a\nb\n\u{FFFD}"),
        ("<b><i>x</b></i></p><a", "<b><i>x</i></b>"),
        ("<!--><!--a--!><!--b", "<!----><!--a--><!--b-->"),
        ("<!doctype HTML public 'a' 'b'>", r#"<!DOCTYPE html PUBLIC "a" "b">"#),
    ] {
        assert_eq!(Html::parse(source).to_html(), canonical, "{source:?}");
    }
}

#[test]
fn a_tree_built_by_hand_cannot_reopen_the_document() {
    let element = Node::element;
    for (node, written) in [
        (element("br").with_child("x"), "<br>"),
        (element("script").with_child("a</SCRIPT><b>"), "<script></script>"),
        (element("script").with_children(["</scr", "ipt>"]), "<script></script>"),
        (
            element("title").with_child(element("b").with_attribute("a", "</title>")),
            "<title></title>",
        ),
        (element("a b").with_child("x"), "x"),
        (
            element("p").with_attributes([
                ("a b", "x"),
                ("", "x"),
                ("c>", "x"),
                ("d", "1"),
                ("D", "2"),
            ]),
            r#"<p d="1"></p>"#,
        ),
        (Node::doctype("a>b", None, None), ""),
        (Node::doctype("html", Some("'\""), None), ""),
        (Node::comment("a-->b"), ""),
        (Node::comment("a--!>b"), ""),
        (Node::comment(">"), ""),
        (Node::comment("->"), ""),
        (Node::processing_instruction("a", "><b"), ""),
    ] {
        assert_eq!(render_html(&node), written, "{node:?}");
        if node.attributes().len() == 0 {
            assert_eq!(
                render_html(&Node::document([&node]).with_dialect(Dialect::Standard)),
                written,
                "{node:?}"
            );
        }
    }
}

#[test]
fn a_standard_tree_is_written_by_the_standard() {
    for body in [
        "<pre>\n\nx</pre><textarea>\n\n&lt;</textarea><listing>\n\n</listing>",
        "<p a=\"&lt;&nbsp;&gt;\" b=\"\">&nbsp;à</p><?go there?>",
        "<script><!--<script></script>--></script><xmp><b></xmp><noscript><b></noscript>",
        "<svg viewBox=\"0\"><style>&lt;</style><a xlink:href=\"x\"></a><link></link></svg>",
        "<p></p><template><td>x</td></template><keygen>",
    ] {
        let source = format!("<html><head></head><body>{body}</body></html>");
        assert_eq!(Html::parse_standard(&source).unwrap().to_html(), source);
    }
    let input = Node::element("input").with_attributes([AttributeBuf::valueless("disabled")]);
    assert_eq!(render_html(&input.with_dialect(Dialect::Standard)), r#"<input disabled="">"#);
}

#[test]
fn plain_text() {
    for (source, text) in [
        ("<h1>Title</h1><p>Body</p>", "Title\nBody"),
        ("<ol><li>a<ul><li><p>b<p>c</ul></ol>", "a\nb\nc"),
        ("<a href=/x>link</a><img alt=gone>", "link"),
        ("<table><thead><tr><th> a <th></thead><tbody><tr><td><td>b</table>", "a\t\n\tb"),
        ("<tr><td>a<td>b</tr><tr><td>c", "a\tbc"),
        ("a<pre> b\n\n  <i>c  </i></pre><code> d   e </code>", "a\n b\n\n  c  \nd e"),
        ("<blockquote>a</blockquote>b<hr>c<br><br> d", "a\nb\nc\nd"),
        ("<strong>a</strong> <em>b</em>\u{A0}\n c", "a b c"),
        ("<script>x</script><style>y</style><!--z-->", ""),
    ] {
        assert_eq!(Html::parse(source).to_text(), text, "{source:?}");
    }
}

#[test]
fn plain_text_of_a_standard_tree_has_no_markup_that_a_browser_hides() {
    for (source, text) in [
        ("a<noscript><img src=x></noscript><iframe><b>f</b></iframe>b", "ab"),
        ("a<noembed><b>e</b></noembed><noframes><b>f</b></noframes><template>t</template>", "a"),
        ("a<svg><style>s</style></svg><xmp><b></xmp><plaintext><i>", "a<b><i>"),
    ] {
        assert_eq!(Html::parse_standard(source).unwrap().to_text(), text, "{source:?}");
    }
    let fallback = Html::parse("<noscript><b>n</b></noscript>");
    assert_eq!(fallback.to_text(), "n");
    let scriptless = fallback.document().with_dialect(Dialect::StandardScriptless);
    assert_eq!(Html::from_document(scriptless).to_text(), "n");
}
