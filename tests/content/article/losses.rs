//! Content inside an ordinary article that looks like boilerplate, or that the sanitizer would
//! remove. `$1` to `$9` stand for sentences of prose.

use crate::article::articles;
use crate::article::content::{check_within, expand};

/// Checks the Markdown of `markup` between paragraphs, and `after` the article.
#[track_caller]
fn check_markdown(markup: &str, after: &str, markdown: &str) {
    let page = format!(
        "<article><h1>Hazel</h1><div><p>$1</p><p>$2</p>{markup}<p>$3</p></div>{after}</article>"
    );
    for article in articles(&expand(&page)) {
        assert_eq!(
            article.content().to_markdown().trim_end(),
            expand(&format!("$1\n\n$2\n\n{markdown}"))
        );
    }
}

#[test]
fn an_id_that_repeats_its_heading_says_nothing() {
    for (id, heading) in
        [("cookies", "Cookies"), ("comments", "2.1 Comments"), ("social-history", "Social history")]
    {
        let content = format!("<h2>{heading}</h2><p>$4</p>");
        check_within(&format!("<section id={id}>{content}</section>"), &content);
        check_within(&format!("<div id={id}><span></span>{content}</div>"), &content);
    }
    check_within("<div id=comments><h2>Comments</h2><p><time>May</time> $4</p></div>", "");
}

#[test]
fn headings_may_be_links_or_buttons() {
    for heading in [
        "<h3><a href=\"https://example.org/cut\">cut_to_the_stump(stool: Stool) -&gt; Poles</a></h3>",
        "<h3><a href=\"https://example.org/cut\">How to cut a hazel to the stump</a></h3>",
    ] {
        check_within(&format!("{heading}<p>$4</p>"), &format!("{heading}<p>$4</p>"));
    }
    let member =
        "<h4><code><a href=\"https://example.org/s\">fn cut_to_the_stump</a></code></h4><p>$4</p>";
    check_within(
        &format!("<div>{}</div>", format!("<section>{member}</section>").repeat(3)),
        &member.repeat(3),
    );
    for question in [
        "<h3><button class=accordion-button aria-expanded=false>When?</button></h3>",
        "<h3><a class=btn role=button href=#a>When?</a></h3>",
        "<button aria-expanded=false><h3>When?</h3></button>",
    ] {
        check_within(
            &format!("<div>{question}<div role=region hidden><p>$4</p></div></div>"),
            "<h3>When?</h3><p>$4</p>",
        );
    }
    check_within(
        "<button aria-expanded=false>When?</button><p>$4</p><button>Buy</button>",
        "<p>When?</p><p>$4</p>",
    );
}

#[test]
fn closed_tabs_and_remarks_are_content() {
    check_within(
        "<div role=tabpanel><pre>a</pre></div><div style=display:none><pre>b</pre></div>",
        "<pre>a</pre><pre>b</pre>",
    );
    for remark in
        ["<aside><p>$4</p></aside>", "<div role=alert>$4</div>", "<aside class=warning>$4</aside>"]
    {
        check_within(remark, "<p>$4</p>");
    }
    check_within("<aside><p>Advertisement</p><p>$4</p></aside>", "");
    check_within("<aside class=pullquote><p>$1</p></aside>", "");
    check_within("<aside><a href=/a>The title of some other story</a></aside>", "");
}

#[test]
fn an_icon_in_a_cell_is_its_label() {
    for icon in [
        "<svg aria-label=Yes><path></path></svg>",
        "<span><svg><title>Yes</title></svg></span>",
        "<i class=tick title=Yes></i>",
        "<img src=tick.png alt=Yes width=16>",
        "<svg aria-hidden=true></svg><span class=sr-only>Yes</span>",
    ] {
        let table = |value| {
            format!("<table><tbody><tr><td>Hardy</td><td>{value}</td></tr></tbody></table>")
        };
        check_within(&table(icon), &table("Yes"));
    }
}

#[test]
fn a_flag_is_no_source() {
    for flag in ["data-lazy=true", "data-src=1", "data-original='{{a.url}}'"] {
        check_within(
            &format!("<p><img src=/a.jpg {flag}></p>"),
            "<p><img src=\"https://example.org/a.jpg\"></p>",
        );
    }
}

#[test]
fn conventions_reach_the_markdown() {
    for (markup, markdown) in [
        (
            r"<p>Cut <span class=katex><math><semantics><mn>12</mn><annotation encoding=application/x-tex>\frac{a_b}{c}</annotation></semantics></math><span aria-hidden=true>21</span></span>.</p>",
            r"Cut $\frac{a_b}{c}$.",
        ),
        (
            "<div class=MathJax_Display>x</div><script type='math/tex; mode=display'>x_i</script>",
            "$$x_i$$",
        ),
        (
            "<div class='highlight-python notranslate'><pre><span class=linenos>1</span>a = b</pre></div>",
            "```python\na = b\n```",
        ),
        (
            "<table><tr><td class=gutter><pre>1</pre><td class=code><pre><code class=language-c>a</code></pre></table>",
            "```c\na\n```",
        ),
        (
            "<ul><li><input type=checkbox disabled checked> Cut<li><input type=checkbox> Stack</ul>",
            "- [x] Cut\n- [ ] Stack",
        ),
        ("<ol type=i><li id=x>Cut<li value=4>Stack</ol>", "- i. Cut\n- iv. Stack"),
        (
            "<iframe src=https://example.com/film title=Film></iframe>",
            "[Film](https://example.com/film)",
        ),
    ] {
        check_markdown(markup, "", &format!("{markdown}\n\n$3"));
    }
    for notes in [
        "<footer><ol><li id=note>In winter. <a href=#back>↩</a></li></ol></footer>",
        "<aside id=note role=doc-footnote><p>In winter.</p></aside>",
    ] {
        check_markdown(
            "<p>Cut.<sup><a href=#note>7</a></sup></p>",
            notes,
            "Cut.[^1]\n\n$3\n\n[^1]: In winter.",
        );
    }
}

#[test]
fn conventions_reach_the_text() {
    let page = "<p>$1<p><ruby>榛<rt>hashibami</rt></ruby> is <math><mfrac><mi>a</mi><mi>b</mi></mfrac></math>.</p>\
        <table><tfoot><tr><td>Sum</tfoot><tbody><tr><td>Part</table><p>$2";
    for article in articles(&expand(page)) {
        assert_eq!(
            article.content().to_text(),
            expand("$1\n榛(hashibami) is $\\frac{a}{b}$.\nPart\nSum\n$2")
        );
    }
}

#[test]
fn a_text_that_is_given_twice_is_kept_once() {
    for (markup, kept) in [
        ("<span aria-hidden=true>T</span><span class=sr-only>T</span>he", "The"),
        ("<b class=visually-hidden>12 pounds</b> <span aria-hidden=true>£12</span>", "£12"),
        (
            "<span aria-label=Hi><span aria-hidden=true>H</span><span aria-hidden=true>i</span></span>",
            "Hi",
        ),
        ("<span aria-hidden=true>★★☆</span><span class=sr-only>2 of 3</span>", "★★☆"),
        (
            "So<span class=material-icons aria-hidden=true>launch</span><span class=sr-only>New</span>",
            "So",
        ),
        ("So<span aria-hidden=true>launch</span>", "So"),
    ] {
        check_markdown(&format!("<p>{markup} $4</p>"), "", &format!("{kept} $4\n\n$3"));
    }
    check_within("<p class=sr-only>$4</p><p aria-hidden=true>$4</p>", "<p>$4</p>");
    check_within("<h2 class=sr-only>Slides</h2><div aria-hidden=true>$4</div>", "");
}

#[test]
fn a_late_item_may_hold_a_link() {
    for (list, markdown) in [
        (
            "<li>Wear gloves<li>See <a href=//h.org>a</a><li><a href=/s>The long guide to saws, and to their care</a>",
            "The long guide",
        ),
        ("<li>See <a href=/s>the guide</a>", "See the guide"),
        ("<li>Tools<ul><li><a href=/s>Saws</a></ul>", "Saws"),
        ("<li><p><a href=/t>Sharpen first</a>.</p>", "Sharpen first"),
        (
            "<li>Wear gloves.<li>Follow the steps that are in <a href=/s>the guide</a>.",
            "Follow the steps",
        ),
    ] {
        let page =
            format!("<article><h1>Hazel</h1><p>$1<p>$2<h2>Safety</h2><ul>{list}</ul></article>");
        for article in articles(&expand(&page)) {
            let text = article.content().to_text();
            assert!(text.contains("Safety") && text.contains(markdown), "{text}");
        }
    }
}

#[test]
fn a_wrapper_does_not_make_pointers_of_a_written_list() {
    let list =
        r#"<ul><li>Gloves</li><li><a href="https://example.org/s">A guide to saws</a></li></ul>"#;
    check_within(&format!("<div>{list}</div>"), list);
}

#[test]
fn a_hidden_tab_of_code_is_kept_but_no_hidden_copy() {
    check_within(
        "<pre>a(1)</pre><pre style=display:none>a(2)</pre>",
        "<pre>a(1)</pre><pre>a(2)</pre>",
    );
    check_within(
        "<div><pre hidden>b</pre></div><div><pre>a</pre></div>",
        "<pre>b</pre><pre>a</pre>",
    );
    check_within("<pre><b>a</b>(1)</pre><pre hidden>a(1)\n</pre>", "<pre><b>a</b>(1)</pre>");
}

#[test]
fn lines_and_urls_are_as_a_browser_has_them() {
    check_within(
        "<p style=white-space:pre-line>$4\n<i>a</i>\n\n\nb\n</p>",
        "<p>$4<i><br>a</i><br><br>b</p>",
    );
    let code = "<div style=white-space:pre;font-family:monospace><div>a</div><div>  b</div></div>";
    check_markdown(code, "", "```\na\n  b\n```\n\n$3");
    let link = r#"<p>$4 <a href="https://h.org/?a=1&amp;para;b">a</a></p>"#;
    check_within(link, link);
}

#[test]
fn teasers_that_break_off_are_not_the_article() {
    let teaser =
        "<li><a href=/other>Another story about the woods</a> <span>$4 It goes on...</span>";
    check_within(&format!("<ul>{}</ul>", teaser.repeat(3)), "");
}
