//! The exact output, as rows of HTML and Markdown.

use coppice_html::{Dialect, Html, Node};

use crate::markdown::trees;
use crate::support;

#[track_caller]
pub fn check(rows: &[(&str, &str)]) {
    for (html, markdown) in rows {
        let expected = if markdown.is_empty() { String::new() } else { format!("{markdown}\n") };
        for tree in trees(html) {
            assert_eq!(tree.to_markdown(), expected, "{html} as {:?}", tree.dialect());
        }
    }
}

#[test]
fn what_a_browser_keeps_apart_stays_apart() {
    check(&[
        ("<span style='display:block'>12</span><span style='display:block'>34</span>5", "12 34 5"),
        ("<div style='display:flex'><span>12</span><span>34</span></div>", "12 34"),
        (
            "<table><tr><th>A<th>B<th>C<tr><td style='visibility:hidden'>1<td><input type=checkbox checked><td>3</table>",
            "| A | B | C |\n| --- | --- | --- |\n| | ☑ | 3 |",
        ),
    ]);
}

#[test]
fn blocks() {
    check(&[
        ("", ""),
        ("<p> </p><h1></h1><blockquote><ul><li></ul></blockquote><pre>\n</pre>", ""),
        (
            "<h1>One</h1><p>a\n  b</p><div>c</div>d<hr><h6>Six</h6>",
            "# One\n\na b\n\nc\n\nd\n\n---\n\n###### Six",
        ),
        ("<br>a<br> b<br><br>c<br>", "a\\\nb\n\nc"),
        ("<h2>a<br>b</h2>", "## a<br>b"),
        ("<blockquote><p>a<p>b<blockquote>c</blockquote></blockquote>", "> a\n>\n> b\n>\n> > c"),
        ("<blockquote>a</blockquote><blockquote>b</blockquote>", "> a\n\n> b"),
        ("<dl><dt>a<dd>b</dl>", "a\n\nb"),
        ("<title>t</title><style>s</style>a<script>s</script><noscript><p>n</p></noscript>", "a"),
        ("<select><option>a<option>b</select><button>c</button>d", "a b c d"),
        ("10&nbsp;km &nbsp; far", "10\u{A0}km far"),
    ]);
}

#[test]
fn lists() {
    check(&[
        ("<ul><li>a<ul><li>b<li>c</ul><li>d</ul>", "- a\n  - b\n  - c\n- d"),
        ("<ol start=9><li>a<li>b<ol><li>c</ol></ol>", "9. a\n10. b\n    1. c"),
        ("<ul><li>a<ol start=3><li>b</ol>c</ul>", "- a\n\n  3. b\n\n  c"),
        ("<ul><li><p>a<p>b<li><p>c</ul>", "- a\n\n  b\n\n- c"),
        ("<ul><li>a</ul><ul><li>b</ul><ul><li>c</ul>", "- a\n\n+ b\n\n- c"),
        ("<ol><li>a</ol><div></div><ol><li>b</ol>", "1. a\n\n1) b"),
        ("<ol><li><li>b<li><li>d<li></ol>", "2. b\n3.\n4. d"),
        ("<ul><li>a<li><li>c</ul>", "- a\n- c"),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
        ("<li>a<li>b", "- a\n- b"),
        ("<ul><li><hr></ul>", "- ***"),
        ("<ol start=99999999999><li>a<li>b</ol>", "999999999. a\n999999999. b"),
        ("<ul><li><pre>a\n\n b</pre></ul>", "- ```\n  a\n\n   b\n  ```"),
    ]);
}

#[test]
fn code() {
    check(&[
        ("<pre><code class='x language-c++'>a  *b*\n</code></pre>", "```c++\na  *b*\n```"),
        ("<pre class=lang-sh>\n<b>$</b> ls<br>x</pre>", "```sh\n$ ls\nx\n```"),
        ("<pre class='language-`'>```</pre>", "````\n```\n````"),
        (
            "<xmp>a</xmp>b<listing>c</listing><plaintext>d",
            "```\na\n```\n\nb\n\n```\nc\n```\n\n```\nd\n```",
        ),
        ("<pre><div>a</div><div>b</div></pre>", "```\na\nb\n```"),
        ("<code>a*b</code> <code>`c`</code>", "`a*b` `` `c` ``"),
        ("<code>a</code><code>b</code>", "`ab`"),
        ("<code>Vec&lt;<a href=t>T</a>></code>", "`Vec<`[`T`](t)`>`"),
        ("<a href=u><code>]: x</code></a>", "[<code>\\]: x</code>](u)"),
    ]);
}

#[test]
fn emphasis() {
    check(&[
        ("<i>a</i> <b>b</b> <s>c</s> <b><i>d</i></b>", "*a* **b** ~~c~~ ***d***"),
        ("a<b> b </b>c<i> </i><b></b>d", "a **b** c d"),
        ("<b>a</b><strong>b<b>c</b></strong>", "**abc**"),
        ("un<i>believ</i>able", "un*believ*able"),
        ("<b>Note:</b> a, “<i>b</i>”.", "**Note:** a, “*b*”."),
        ("<b>Note:</b>a", "<strong>Note:</strong>a"),
        ("这是<b>重点</b>。", "这是**重点**。"),
        ("这是<b>「重点」</b>吗", "这是<strong>「重点」</strong>吗"),
        ("<b>c.</b><del>b</del>", "<strong>c.</strong>~~b~~"),
        ("<b>a</b><i>b</i>", "**a**<em>b</em>"),
        ("<b><div>a</div><div>b</div></b>", "**a**\n\n**b**"),
        (
            "x<sup onclick=f()>2<sup>n</sup></sup> <kbd>C</kbd>",
            "x<sup>2<sup>n</sup></sup> <kbd>C</kbd>",
        ),
    ]);
}

#[test]
fn links_and_images() {
    check(&[
        ("<a href='/a_(b)' title='say \"x\"'>c</a>", r#"[c](/a_\(b\) "say \"x\"")"#),
        (
            "<a href='?a=1&amp;b=2'><img src=' my cat.png' alt='[a]'></a>",
            r"[![\[a\]](my%20cat.png)](?a=1&b=2)",
        ),
        ("Go!<a href=u>a</a><a href=u>b</a>", r"Go\![a](u)[b](u)"),
        ("<a href=u><h2>a</h2><p>b</p></a>", "## [a](u)\n\n[b](u)"),
        ("<a href=1>a<a href=2>b", "[a](1)[b](2)"),
        ("<a name=top>a</a><a href=u></a><img>", "a"),
        ("<a href=ftp://example.org/>a</a>", "[a](ftp://example.org/)"),
    ]);
}

#[test]
fn urls_pass_the_floor() {
    #[rustfmt::skip]
    let refused = [
        "javascript:f()", " JaVa\tScript:f()", "java script:f()", "java&amp;#115;cript:f()",
        "vbscript:f", "data:text/html,x", "file:///x", "//example.org", "\\/example.org",
    ];
    for url in refused {
        check(&[(&format!("<a href='{url}'>a</a> <img src='{url}' alt=b>"), "a ![b]()")]);
    }
    check(&[(r"<a href='javascript\:f'>a</a>", r"[a](javascript\\:f)")]);
}

#[test]
fn text_is_escaped_only_where_it_could_be_syntax() {
    check(&[
        (
            "snake_case, R&amp;D, 1 &lt; 2 > 0, a | b, C#, 1. Yes!",
            "snake_case, R&D, 1 < 2 > 0, a | b, C#, 1. Yes!",
        ),
        (
            "_a_ *b* [c] `d` ~e~ \\ &lt;f> &amp;amp;",
            r"\_a\_ \*b\* \[c\] \`d\` \~e\~ \\ \<f> \&amp;",
        ),
        (
            "<p># a<p>- b<p>> c<p>1<span>9</span>. d<p>-5<p>1.5",
            "\\# a\n\n\\- b\n\n\\> c\n\n19\\. d\n\n-5\n\n1.5",
        ),
        ("a<br>===", "a\\\n\\==="),
        ("<h1>1. a #</h1>", r"# 1. a \#"),
    ]);
}

#[test]
fn a_bare_url_swallows_no_markup() {
    check(&[
        (
            "https://example.org/a_b?c=1&amp;d www.example.org.",
            "https://example.org/a_b?c=1&d www.example.org.",
        ),
        ("https://example.org/Mercury_(planet)", "https://example.org/Mercury_(planet)"),
        (
            "<b>https://example.org</b> <a href=u>https://example.org</a>",
            "**https://example.org** [https://example.org](u)",
        ),
        (
            "https://example.org/&lt;img src=x onerror=f()>",
            r"https\://example.org/\<img src=x onerror=f()>",
        ),
        ("www.example.org/<code>a &lt;img></code>", r"www\.example.org/`a <img>`"),
        (
            "https://example.org/~a/https://example.com/*",
            r"https\://example.org/\~a/https\://example.com/\*",
        ),
        ("https://example.org<br>a", "https\\://example.org\\\na"),
    ]);
}

#[test]
fn tables() {
    check(&[
        (
            "<table><tr><th>a<th align=right>b<tr><td><td>c|<code>|</code></table>",
            "| a | b |\n| --- | --: |\n| | c\\|`\\|` |",
        ),
        ("<table><tr><td>a<td>b</table>", "| | |\n| --- | --- |\n| a | b |"),
        ("<table><caption>c</caption><tr><td><th>a</table>", "c\n\n| | a |\n| --- | --- |"),
        ("<table><tr><th>a<tr><td>b<td>c</table>", "| a | |\n| --- | --- |\n| b | c |"),
        (
            "<table><tr><th><p>a<p>b<br>c<pre>d\ne</pre></table>",
            "| a<br>b<br>c<br>`d`<br>`e` |\n| --- |",
        ),
        (
            "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<tr><td>e</table>",
            "| a | | b |\n| --- | --- | --- |\n| c | d |\n| | e |",
        ),
        ("<table><tr><th><table><tr><td>a<td>b<tr><td>c</table></table>", "| a b<br>c |\n| --- |"),
        ("<table><tr><td>menu<td><h1>a</h1><p>b</table>", "menu\n\n# a\n\nb"),
        ("<table role=presentation><tr><td>a<td>b</table>", "a\n\nb"),
        ("<table><tr><td> <td></table>", ""),
    ]);
}

#[test]
fn output_is_linear() {
    let long = "x".repeat(2000);
    let shapes = [
        "<ul><li>x".repeat(1000),
        "<ol start=999999999><li>x".repeat(1000),
        "<blockquote>x".repeat(1000),
        "<table><tr><td>x".repeat(1000),
        "<sup><div>x".repeat(1000),
        format!(
            "<table><tr>{}{}",
            "<th colspan=999999999 rowspan=0>x".repeat(500),
            "<tr><td>x".repeat(500)
        ),
        format!("<a href={long}>{}", "<div>x</div>".repeat(1000)),
    ];
    for source in shapes {
        for markdown in trees(&source).iter().map(Html::to_markdown) {
            assert!(markdown.len() < 16 * source.len(), "{} for {}", markdown.len(), &source[..40]);
            assert!(markdown.matches('x').count() >= 1000);
        }
    }
}

#[test]
fn any_depth_is_reached() {
    support::on_small_stack(|| {
        let wrap = |inner, name| Node::element(name).with_child(inner);
        let names = ["blockquote", "b", "li", "ul"].into_iter().cycle().take(40_000);
        let root = Node::document([names.fold(Node::text("deep"), wrap)]);
        let markdown = Html::from_document(root.with_dialect(Dialect::Standard)).to_markdown();
        assert_eq!(markdown, format!("{}**deep**\n", "- > ".repeat(8)));
    });
}
