//! What is found, and what is kept of it. In these pages `$1` to `$9` stand for sentences of prose.

use coppice_html::{ArticleOptions, Dialect, Html, Node, SanitizeOptions};
use proptest::prelude::*;
use proptest::sample::select;

use crate::article::{articles, trees};
use crate::support;

fn sentence(n: usize) -> String {
    format!(
        "Sentence {n} tells how a hazel is cut to the stump in winter, and how it then sends up a \
         crop of straight poles for years to come."
    )
}

pub fn expand(template: &str) -> String {
    (1..10).fold(template.to_owned(), |text, n| text.replace(&format!("${n}"), &sentence(n)))
}

#[track_caller]
fn check(page: &str, content: &str) {
    for article in articles(&expand(page)) {
        let html = article.content().to_html();
        let short = (1..10).fold(html, |html, n| html.replace(&sentence(n), &format!("${n}")));
        assert_eq!(short, content, "{:?}", article.content().dialect());
    }
}

/// Checks what becomes of `markup` between two paragraphs.
#[track_caller]
pub fn check_within(markup: &str, kept: &str) {
    check(
        &format!("<div><h1>Hazel</h1><p>$1</p><p>$2</p>{markup}<p>$3</p></div>"),
        &format!("<p>$1</p><p>$2</p>{kept}<p>$3</p>"),
    );
}

const MENU: &str = "<div><a href=/>Home</a> <a href=/a>News</a> <a href=/b>Sport</a></div>";

#[test]
fn density_finds_the_text_without_any_hint() {
    check(
        &format!("{MENU}<div><div><p>$1<p>$2<p>$3</div><div>Open daily</div></div>{MENU}"),
        "<p>$1</p><p>$2</p><p>$3</p>",
    );
    check(
        &format!("<table><tr><td>{MENU}<td><font>$1<br><br>$2</font></table>"),
        "<p>$1<br><br>$2</p>",
    );
}

#[test]
fn boilerplate_loses_however_much_it_says() {
    let more = "<p>$4<p>$5<p>$6<p>$7";
    for boilerplate in [
        format!("<aside>{more}</aside>"),
        format!("<div role=complementary>{more}</div>"),
        format!("<div role=Navigation>{more}</div>"),
        format!("<div class='c commentList'>{more}</div>"),
        format!("<div id=sidebar-2>{more}</div>"),
        format!("<div style='color: red; DISPLAY: none !important'>{more}</div>"),
        format!(
            "<div>{}</div>",
            "<div><h3><a href=/x>The title of another story</a></h3><p>$4</div>".repeat(4)
        ),
    ] {
        check(&format!("<h1>Hazel</h1><div><p>$1<p>$2</div>{boilerplate}"), "<p>$1</p><p>$2</p>");
    }
}

#[test]
fn a_hint_does_not_hide_the_only_prose() {
    for class in
        ["sidebar-layout", "ad-wrapper", "post has-comments", "post tag-social category-ads"]
    {
        check(
            &format!("{MENU}<div class='{class}'><div><p>$1<p>$2</div></div>"),
            "<p>$1</p><p>$2</p>",
        );
    }
}

#[test]
fn a_hint_on_every_paragraph_hides_none() {
    let page = "<div><p class=can-share>$1<p class=can-share>$2<p class=can-share>$3</div>";
    check(page, "<p>$1</p><p>$2</p><p>$3</p>");
}

#[test]
fn wrappers_that_are_never_closed_lose_no_text() {
    check(&"<div><p>$1</p>".repeat(60), &"<p>$1</p>".repeat(60));
}

#[test]
fn names_in_tables_and_quotes_describe_their_content() {
    check_within(
        "<table><tbody><tr><td class=date>May<td><span class=author>Ann</span></table>",
        "<table><tbody><tr><td>May</td><td>Ann</td></tr></tbody></table>",
    );
    check_within(
        "<blockquote><p>Yes</p><footer>Ann</footer></blockquote>",
        "<blockquote><p>Yes</p><p>Ann</p></blockquote>",
    );
}

#[test]
fn a_list_of_things_elsewhere_is_not_a_row_of_cards() {
    let item = "<h3><a href=\"https://example.com/saw\">A folding pruning saw</a></h3><p>$4</p>";
    check_within(
        &format!("<div>{}</div>", format!("<div>{item}</div>").repeat(3)),
        &item.repeat(3),
    );
}

#[test]
fn an_article_may_be_in_a_form_or_beside_an_empty_one() {
    check(
        &format!("<form>{MENU}<input><div><p>$1<p>$2</div><button>Go</button></form>"),
        "<p>$1</p><p>$2</p>",
    );
    check("<article></article><div><p>$1<p>$2</div>", "<p>$1</p><p>$2</p>");
    check(
        "<main><article><h1>Hazel</h1></article></main><div><p>$1<p>$2</div>",
        "<p>$1</p><p>$2</p>",
    );
}

#[test]
fn an_article_may_be_split_across_siblings() {
    let part = |content| format!("<div class=row><div class=part>{content}</div></div>");
    let (first, bulk, last) =
        (part("<p>$1"), part("<p>$2<p>$3<p>$4<p>$5<p>$6<p>$7"), part("<p>$8"));
    check(
        &format!(
            "<div>{first}<div class=ad>Buy</div>{bulk}<div>Advertisement</div>{last}</div><div class=z><p>$9</div>"
        ),
        &(1..9).map(|n| format!("<p>${n}</p>")).collect::<String>(),
    );
}

#[test]
fn lists_code_tables_and_figures_beside_the_prose_are_kept() {
    let prose = "<p>$1</p><p>$2</p><p>$3</p>";
    for part in [
        "<h2>Tools</h2><ul><li>Saw</li><li>Axe</li></ul>",
        "<pre>cut()</pre>",
        "<table><tbody><tr><td>Age</td><td></td></tr></tbody></table>",
        "<figure><img src=\"https://example.org/a.jpg\"></figure>",
    ] {
        let page = format!(
            "<article><h1>Hazel</h1>{part}<div>{prose}</div><section>{part}</section></article>"
        );
        check(&page, &format!("{part}{prose}{part}"));
    }
}

#[test]
fn a_short_article_beats_a_wordy_footer() {
    check(
        "<article><h1>Hazel</h1><p>It regrows.</p></article><footer><p>$1</footer>",
        "<p>It regrows.</p>",
    );
}

#[test]
fn the_next_article_on_the_page_is_left_out() {
    let article = |title, text| format!("<article><h1>{title}</h1><div>{text}</div></article>");
    let (own, next) =
        (article("Hazel", "<p>$1<p>$2<p>$3<p>$4"), article("Ash", "<p>$5<p>$6<p>$7<p>$8<p>$9"));
    check(&format!("<title>Hazel</title>{own}{next}"), "<p>$1</p><p>$2</p><p>$3</p><p>$4</p>");
}

#[test]
fn the_lead_is_kept_and_the_headline_and_byline_are_not() {
    let body = "<div><p>$2<p>$3<p>$4<p>$5</div>";
    let kept = "<p>$2</p><p>$3</p><p>$4</p><p>$5</p>";
    check(
        &format!(
            "<article><header><h1>Hazel</h1><p>$1<div>By Ann, 3 May</div></header>{body}</article>"
        ),
        &format!("<p>$1</p>{kept}"),
    );
    check(
        &format!("<h1>Hazel</h1><div class=standfirst>It regrows.</div>{body}"),
        &format!("<p>It regrows.</p>{kept}"),
    );
    check(&format!("<title>Hazel in winter</title><div>Hazel in winter</div>{body}"), kept);
}

#[test]
fn structure_is_kept() {
    for markup in [
        "<h2>Tools</h2><ul><li>Saw</li><li><a href=\"https://example.org/b\">Billhook</a></li></ul>",
        "<ol start=\"3\"><li>Cut<ul><li>low</li></ul></li></ol><hr>",
        "<pre><code class=\"language-rust\">let a  = 1;\n\n  <b>b</b></code></pre>",
        "<table><tbody><tr><th></th><th>Age</th></tr><tr><td></td><td colspan=\"2\">7</td></tr></tbody></table>",
        "<p>CO<sub>2</sub> per m<sup>2</sup></p>",
        "<blockquote><p>Yes</p></blockquote>",
        "<p><a href=\"https://example.org/a.pdf\">The full report</a></p>",
        "<dl><dt>Stool</dt><dd>A stump</dd></dl>",
    ] {
        check_within(markup, markup);
    }
    check_within("<pre><span class=comment>// a</span></pre>", "<pre>// a</pre>");
    check_within(
        "<section><header><h2 id=sharing>Sharing<a href=#sharing>¶</a></h2></header></section>",
        "<h2>Sharing</h2>",
    );
    check_within(
        "<p>So <math alttext=x^2><mi>x</mi></math> is <math><mn>4</mn></math></p>",
        "<p>So <span class=\"math math-inline\">$x^2$</span> is <span class=\"math math-inline\">$4$</span></p>",
    );
}

#[test]
fn words_never_run_together() {
    check_within("<div>One</div><section>Two</section>", "<p>One</p><p>Two</p>");
    check_within("<div>One.<div>Two.</div>Three.</div>", "<div>One.<p>Two.</p>Three.</div>");
    check_within("<div>One.<nav>Menu</nav>Two.</div>", "<p>One.<br>Two.</p>");
    check_within("<p>One<span> </span>two<i> </i>three<br></p>", "<p>One two three</p>");
}

#[test]
fn boilerplate_within_the_text_goes() {
    for markup in [
        "<div class=share-bar><a href=https://example.com/>Share this</a></div>",
        "<p>ADVERTISEMENT</p>",
        "<p hidden>$4</p>",
        "<p>Related: <a href=/other>The title of some other story here</a></p>",
        "<h3>More</h3><ul><li><a href=/a>The title of some other story here</a><li><a href=/b>The title of one more story here</a></ul>",
        "<div><img src=a.png><h3><a href=/other>The title of another story</a></h3><div>$4</div></div>",
        "<figure><iframe src=/film></iframe><figcaption>A film</figcaption></figure>",
        "<div>Keep scrolling!</div><div>Keep scrolling!</div>",
    ] {
        check_within(markup, "");
    }
    check_within("<p>Oak<span class=sr-only> (new window)</span>.</p>", "<p>Oak.</p>");
    check(
        "<p>$1<p>$2<p>Follow us on <a href=https://example.com/>the web</a>.<h2>Comments</h2>",
        "<p>$1</p><p>$2</p>",
    );
}

#[test]
fn figures_have_their_real_sources() {
    let figure = |image| format!("<figure>{image}<figcaption>Poles</figcaption></figure>");
    for image in [
        "<img src=/a.jpg>",
        "<div><img src='data:image/gif;base64,R0lG' data-src=../a.jpg></div>",
        "<img src=/grey.gif data-lazy-src=//example.org/a.jpg>",
        "<img srcset='/small.jpg 300w, /a.jpg 900w, /middle.jpg 600w'>",
        "<img src=/placeholder.png data-full=/a.jpg>",
        "<picture><source srcset=/a.jpg><img></picture>",
        "<img src=/blurred.jpg><noscript><img src=/a.jpg></noscript>",
        "<NOSCRIPT><IMG SRC=/a.jpg></NOSCRIPT>",
        "<noscript><img src=/a.jpg></noscript><img src=/count.gif width=1 height=1>",
    ] {
        check_within(&figure(image), &figure("<img src=\"https://example.org/a.jpg\">"));
    }
    check_within(
        &figure("<img data-full=/A.JPG>"),
        &figure("<img src=\"https://example.org/A.JPG\">"),
    );
    check(
        "<article><figure><img src='/a b.jpg'></figure><h1>Hazel</h1><div><p>$1<p>$2</div></article>",
        "<figure><img src=\"https://example.org/a%20b.jpg\"></figure><p>$1</p><p>$2</p>",
    );
}

#[test]
fn urls_are_resolved_and_then_judged() {
    let link = |url: &str| format!("<p>See <a href=\"{url}\">this</a> for more.</p>");
    check_within(&link("next"), &link("https://example.org/news/next"));
    check_within(&link("//example.com/a"), &link("https://example.com/a"));
    check_within(&link("java\tscript:f()"), "<p>See this for more.</p>");
    check(
        &format!("<base href=/docs/><p>$1</p>{}", link("a")),
        &format!("<p>$1</p>{}", link("https://example.org/docs/a")),
    );

    let html = |source: &str, options| Html::parse(source).article(&options).content().to_html();
    assert_eq!(html(&link("a"), ArticleOptions::default()), link("a"));
    assert_eq!(
        html(&link("a"), ArticleOptions::default().base("file:///d/").unwrap()),
        "<p>See this for more.</p>"
    );
}

#[test]
fn a_page_without_prose_gives_what_it_has() {
    check("", "");
    check("<p>La<p>La", "<p>La</p><p>La</p>");
    check("<body>Hello", "<p>Hello</p>");
    check("<nav>Menu</nav><ul><li>Saw<li>Axe</ul>", "<ul><li>Saw</li><li>Axe</li></ul>");
}

#[test]
fn the_content_shares_the_page_and_has_its_spans() {
    let source = expand(
        "<nav>Menu</nav><div><p>$1</p><div class=x>$2</div><p><a href=a>$3</a> $4</p></div>",
    );
    for page in trees(&source) {
        let content = page
            .article(&ArticleOptions::default().base(crate::article::BASE).unwrap())
            .into_content();
        let blocks = content.document().children();
        assert!(Node::ptr_eq(&blocks[0], page.find(|node| node.has_name("p")).unwrap()));
        assert_eq!(
            source[content.span(&blocks[1]).unwrap().bytes()],
            expand("<div class=x>$2</div>")
        );
        assert!(content.walk().skip(1).all(|node| content.span(node).is_some()));
    }
}

#[test]
fn any_depth_is_reached() {
    support::on_small_stack(|| {
        let wrap = |inner, name| Node::element(name).with_child(inner);
        let names = ["div", "span", "section"].into_iter().cycle().take(40_000);
        let root = Node::document([names.fold(Node::text(sentence(1)), wrap)]);
        let text =
            |root| Html::from_document(root).article(&Default::default()).content().to_text();
        assert_eq!(text(root.with_dialect(Dialect::Standard)), sentence(1));
        assert_eq!(text(root), "", "the lenient dialect stops at its cap");
    });
}

fn soup() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "$1", "$2", "$3", "<p>$4", " word ", "<p>", "</p>", "<div>", "</div>", "<h1>", "</h1>", "<h2>",
        "<br>", "<hr>", "<ul><li>", "<li>", "</ul>", "<table><tr><td>", "<td>", "</table>", "<pre>",
        "</pre>", "<b onclick=f()>", "</b>", "<a href=#a>", "<a href='javascript:f()'>", "</a>",
        "<a href=//example.com>", "<form>", "<aside>", "</aside>", "<figure>", "<figcaption>",
        "<img data-src='javascript:f()' onerror=f()>", "<img src=a.png>", "<span hidden>", "</span>",
        "<noscript><img src=b.png onload=f()></noscript>", "<script>f()</script>", "<svg>", "</svg>",
        "<math><mi>", "</math>", "<xmp><script>", "</xmp>", "<template>", "</template>", "<!--c-->",
    ];
    prop::collection::vec(select(PIECES), 0..30).prop_map(|pieces| expand(&pieces.concat()))
}

proptest! {
    #![proptest_config(support::seeded(500))]

    #[test]
    fn the_content_passes_the_floor(source in soup()) {
        for article in articles(&source) {
            // Under a policy that allows all there is, only the floor has anything to remove.
            let again = Html::parse_standard(article.content().to_html()).unwrap();
            let names: Vec<&str> = again.walk().filter_map(Node::name).collect();
            let anything = SanitizeOptions::default().elements(names).attributes(["*"]);
            prop_assert_eq!(again.sanitize(&anything).to_html(), again.to_html());
        }
    }
}
