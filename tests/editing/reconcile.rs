//! `reconcile`: each row is the original, what a tool made of it, what it saved, and the result.

use coppice_html::merge::{Choice, ConflictKind};
use coppice_html::{Html, Syntax, reconcile};

use crate::support::PARSERS;

#[track_caller]
fn check(rows: &[[&str; 4]]) {
    let mut wrong = Vec::new();
    for ([original, loaded, saved, expected], parse) in
        rows.iter().flat_map(|row| PARSERS.map(|it| (row, it)))
    {
        let found = reconcile(&parse(original), &parse(loaded), &parse(saved)).to_source();
        wrong.extend((found != *expected).then(|| format!("{expected:?}\n{found:?}\n")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn text_keeps_its_spelling() {
    check(&[
        [
            "<P>caf&eacute; au lait</P>",
            "<p>café au lait</p>",
            "<p>cafés au lait</p>",
            "<P>caf&eacute;s au lait</P>",
        ],
        ["<p>a\r\n  b\r\n  c</p>", "<p>a b c</p>", "<p>a x c</p>", "<p>a\r\n  x\r\n  c</p>"],
        [
            "<p>un<span id=a>like</span>ly</p>",
            "<p>unlikely</p>",
            "<p>likely</p>",
            "<p><span id=a>like</span>ly</p>",
        ],
        [
            "<p class=a>old</p>",
            "<p>old</p>",
            "<p>fresh &amp; new</p>",
            "<p class=a>fresh &amp; new</p>",
        ],
        ["<p class=a></p>", "<p></p>", "<p>x</p>", "<p class=a>x</p>"],
        ["<p class=a>x</p>", "<p>x</p>", "<p></p>", "<p class=a></p>"],
        ["", "<p></p>", "<p>x</p>", "<p>x</p>"],
        [
            "<title>Tea</title><h1>Tea</h1>",
            "<h1>Tea</h1>",
            "<h1>Milk</h1>",
            "<title>Tea</title><h1>Milk</h1>",
        ],
        [
            "<pre>a\r\n b</pre>",
            "<pre><code>a\n b</code></pre>",
            "<pre><code>a\n b\nc</code></pre>",
            "<pre>a\r\n b\r\nc</pre>",
        ],
        [
            "<table><tr><td>a<td>b</table>",
            "<p>ab</p>",
            "<p>abc</p>",
            "<table><tr><td>a<td>bc</table>",
        ],
    ]);
}

#[test]
fn marks_are_those_of_the_original() {
    check(&[
        ["<KBD>a</KBD><kbd>b</kbd>", "<kbd>a</kbd><kbd>b</kbd>", "<kbd>ab</kbd>", "<KBD>ab</KBD>"],
        [
            "<KBD id=a>ab</KBD>",
            "<kbd>ab</kbd>",
            "<kbd>a</kbd><kbd>b</kbd>",
            "<KBD id=a>a</KBD><KBD>b</KBD>",
        ],
        [
            "<p>a <B>bold</B> c</p>",
            "<p>a <strong>bold</strong> c</p>",
            "<p>a bold c</p>",
            "<p>a bold c</p>",
        ],
        [
            "<B id=a>a b c</B>",
            "<p><strong>a b c</strong></p>",
            "<p><strong>a </strong>b<strong> c</strong></p>",
            "<B id=a>a </B>b<B> c</B>",
        ],
        [
            "<p>a <B>b</B></p>",
            "<p>a <strong>b</strong></p>",
            "<p><strong>a b</strong></p>",
            "<p><B>a b</B></p>",
        ],
        [
            "<p><a href=/x>go</a></p>",
            "<p><a rel=n href=\"/x\">go</a></p>",
            "<p><a rel=n href=\"/y\">go</a></p>",
            "<p><a href=/y>go</a></p>",
        ],
        [
            "<p><a href=/x>a</a> b</p>",
            "<p><a rel=n href=/x>a</a> b</p>",
            "<p><a rel=n href=/x>a</a> <a rel=n href=/y>b</a></p>",
            "<p><a href=/x>a</a> <a href=/y>b</a></p>",
        ],
        [
            "<p>a <span>b</span> c</p>",
            "<p>a b c</p>",
            "<p><em>a b c</em></p>",
            "<p><em>a <span>b</span> c</em></p>",
        ],
        [
            "<p><button>a</button></p>",
            "<p><button>a</button></p>",
            "<p><button>a</button><button>b</button></p>",
            "<p><button>a</button><button>b</button></p>",
        ],
        ["<p class='a b'>x</p>", "<p class=b>x</p>", "<p class=c>x</p>", "<p class='a c'>x</p>"],
    ]);
}

#[test]
fn what_the_editor_never_saw_stays() {
    check(&[
        [
            "<p>Keep</p><p class=n>Drop me</p>",
            "<p>Keep</p><p>Drop me</p>",
            "<p>Keep</p>",
            "<p>Keep</p>",
        ],
        [
            "<p>A</p><p>B</p><iframe src=v></iframe><p>C</p><p>D</p>",
            "<p>A</p><p>B</p><p>C</p><p>D</p>",
            "<p>A</p><p>D</p>",
            "<p>A</p><iframe src=v></iframe><p>D</p>",
        ],
        [
            "<p>a</p><div class=w><p>b<!--c--></p></div>",
            "<p>a</p><p>b</p>",
            "<p>a</p>",
            "<p>a</p><div class=w><!--c--></div>",
        ],
        [
            "<p class=a>one</p>\n<!--c-->\n<p class=b>two</p>",
            "<p>one</p><p>two</p>",
            "<p>onetwo</p>",
            "<p class=a>one<!--c-->two</p>",
        ],
        [
            "<P id=a>one</P>\n<P id=b>two &copy;</P>\n<P id=c>three</P>",
            "<p>one</p><p>two ©</p><p>three</p>",
            "<p>three</p><p>one</p><p>two ©</p>",
            "<P id=c>three</P>\n<P id=a>one</P>\n<P id=b>two &copy;</P>",
        ],
        [
            "<p class=a>The foo</p><p class=b>The bar x</p>",
            "<p>The foo</p><p>The bar x</p>",
            "<p>The bar y</p>",
            "<p class=b>The bar y</p>",
        ],
        [
            "a<p>x</p><br>",
            "<p>a</p><p>x</p><p><br></p>",
            "<p>a</p><p><br></p>",
            "<p>a</p><p><br></p>",
        ],
        ["a<p>x</p>b", "<p>a</p><p>x</p><p>b</p>", "<p>a</p><p>b</p>", "<p>a</p><p>b</p>"],
    ]);
}

#[test]
fn new_blocks_follow_their_neighbours() {
    check(&[
        [
            "<div>\n<p>a</p><p>b c</p></div>",
            "<p>a</p><p>b c</p>",
            "<p>a</p><p>b</p><p>c</p>",
            "<div>\n<p>a</p><p>b</p><p>c</p></div>",
        ],
        ["<P>a</P>", "<p>a</p>", "<h2>a</h2><p></p>", "<h2>a</h2>"],
        [
            "<META name=a><META name=b>",
            "<meta name=a><meta name=b>",
            "<meta name=a><meta name=c><meta name=b>",
            "<META name=a><meta name=c><META name=b>",
        ],
        [
            "<ul>\n  <li>a</li>\n</ul>",
            "<ul><li><p>a</p></li></ul>",
            "<ul><li><p>a</p></li><li><p>b</p></li></ul>",
            "<ul>\n  <li>a</li>\n  <li>b</li>\n</ul>",
        ],
        [
            "<ul>\n  <li>a\n</ul>",
            "<ul><li><p>a</p></li></ul>",
            "<ul><li><p>b</p></li><li><p>a</p></li></ul>",
            "<ul>\n  <li>b</li>\n  <li>a\n</ul>",
        ],
        [
            "<div>\r\n\t<P id=a class=b>one two</P>\r\n</div>",
            "<p>one two</p>",
            "<p>one</p><p>two</p>",
            "<div>\r\n\t<P id=a class=b>one</P>\r\n\t<P class=b>two</P>\r\n</div>",
        ],
        [
            "<p class=a>one<p>two",
            "<p>one</p><p>two</p>",
            "<h2>one</h2><p>two</p>",
            "<h2 class=a>one</h2><p>two",
        ],
        [
            "<ol><li>a</li></ol>",
            "<ol><li><p>a</p></li></ol>",
            "<ol><li><h2>a</h2></li></ol>",
            "<ol><li><h2>a</h2></li></ol>",
        ],
        [
            "<div><p id=a>a</p>\n<p>b</p></div>",
            "<p>a</p><p>b</p>",
            "<blockquote><p>a</p></blockquote><p>b</p>",
            "<div><blockquote><p id=a>a</p></blockquote>\n<p>b</p></div>",
        ],
        ["<p>a</p>\n<p>b</p>\n<p>c</p>\n", "<p>a</p><p>b</p><p>c</p>", "<p>c</p>", "<p>c</p>\n"],
        [
            "<p>a</p>\n<p>b</p>\n<p>c</p>\n",
            "<p>a</p><p>b</p><p>c</p>",
            "<p>a</p><p>c</p>",
            "<p>a</p>\n<p>c</p>\n",
        ],
        [
            "<!doctype html><body>\n<p>a\n</body>\n",
            "<p>a</p>",
            "<p>a</p><p>b</p>",
            "<!doctype html><body>\n<p>a\n<p>b</p>\n</body>\n",
        ],
    ]);
}

#[test]
fn repeated_text_keeps_its_place() {
    check(&[
        [
            "<p>a<p id=1>x<p id=2>x<p id=3>x<p id=4>x<p>b",
            "<p>a<p>x<p>x<p>x<p>x<p>b",
            "<p>A<p>x<p>y<p>x<p>x<p>B",
            "<p>A<p id=1>x<p id=2>y<p id=3>x<p id=4>x<p>B",
        ],
        [
            "<table><tr><td id=a>x<td id=b><tr><td id=c><td id=d></table>",
            "<table><tr><td><p>x</p><td><p></p><tr><td><p></p><td><p></p></table>",
            "<table><tr><td><p>x</p><td><p></p><tr><td><p>y</p><td><p></p></table>",
            "<table><tr><td id=a>x<td id=b><tr><td id=c>y<td id=d></table>",
        ],
        [
            "<table><tr><td id=a>1<td id=b>2</table>",
            "<table><tr><td>1<td>2</table>",
            "<table><tr><td>2<td>3</table>",
            "<table><tr><td id=a>2<td id=b>3</table>",
        ],
        [
            "<table><tr><td id=a>1<td id=b>2</table>",
            "<table><tr><td>1<td>2</table>",
            "<table><tr><td>2</table>",
            "<table><tr><td id=b>2</table>",
        ],
    ]);
}

#[test]
fn an_edit_with_no_one_place_is_a_conflict() {
    for row in [
        ["<p class=a>x</p><p class=b>x</p>", "<p>x</p><p>x</p>", "<p>x</p>"],
        ["<div>one</div><div>two</div>", "<p>one</p><p>two</p>", "<p>onetwo</p>"],
        ["<p><span style=font-weight:700>a</span></p>", "<p><strong>a</strong></p>", "<p>a</p>"],
        ["<p>a</p><video src=v></video>", "<p>a</p><p>[video]</p>", "<p>a</p>"],
        ["<a href=x><h3>a b</h3></a>", "<h3><a href=x>a b</a></h3>", "<h3><a href=x>a</a> b</h3>"],
        ["<div><button>one two</button></div>", "<p>one two</p>", "<p>one</p><p>two</p>"],
        ["<p><select><option>a</option></select></p>", "<p>a</p>", "<p><b>a</b></p>"],
        ["<img src=a srcset=a2>", "<img src=a>", "<img src=b>"],
    ] {
        for parse in PARSERS {
            let [original, loaded, saved] = row.map(parse);
            let result = reconcile(&original, &loaded, &saved);
            let kinds = Vec::from_iter(result.conflicts().iter().map(|it| it.kind()));
            assert_eq!(kinds, [ConflictKind::Unplaced], "{row:?}: {}", result.to_source());
            assert_eq!(result.resolve(|_| Choice::Ours).to_source(), row[0]);
        }
    }
}

#[test]
fn template_code_stays_and_typed_text_does_not_become_code() {
    let source = "{% if a > b %}\n<p class=\"{{ c }}\">Hi {{ name }}</p>\n{% endif %}";
    let original = Html::parse_with(source, Syntax::Jinja);
    let loaded = "<p>{% if a &gt; b %}</p><p>Hi {{ name }}</p><p>{% endif %}</p>";
    let edit = |from, to| {
        reconcile(&original, &Html::parse(loaded), &Html::parse(loaded.replace(from, to)))
    };
    assert_eq!(edit("Hi", "Hello").to_source(), source.replace("Hi", "Hello"));
    assert_eq!(edit("<p>{% endif %}</p>", "").conflicts().len(), 1);
    assert_eq!(edit(" {{ name }}", "").to_source(), source.replace(" {{ name }}", ""));
    for typed in ["{{ secret }}", "<a href='{{ secret }}'>Hi</a>"] {
        assert_eq!(edit("Hi", typed).resolve(|_| Choice::Ours).to_source(), source);
    }
}

#[test]
fn no_tag_crosses_logic_that_the_editor_never_saw() {
    let original = Html::parse_with("<p><?php if ($a): ?>aa <?php endif ?>bb</p>", Syntax::Php);
    let edit = |saved| reconcile(&original, &Html::parse("<p>aa bb</p>"), &Html::parse(saved));
    assert!(!edit("<p><b>aa bb</b></p>").conflicts().is_empty());
    assert!(edit("<p><b>aa</b> bb</p>").conflicts().is_empty());
}

#[test]
fn shown_white_space_is_carried_and_a_doubtful_survivor_is_a_conflict() {
    let result = |sources: [&str; 3]| {
        let [original, loaded, saved] = sources.map(coppice_html::Html::parse);
        coppice_html::reconcile(&original, &loaded, &saved)
    };
    let [before, after] =
        ["a b", "a\n  b"].map(|text| format!("<p style='white-space:pre'>{text}</p>"));
    assert_eq!(result([&before, &before, &after]).to_source(), after);

    let original = "<p hidden>Price is 10</p><p>Price is 20</p>";
    let loaded = "<p>Price is 10</p><p>Price is 20</p>";
    assert!(!result([original, loaded, "<p>Price is 21</p>"]).conflicts().is_empty());
    assert_eq!(result([original, loaded, "<p>Price is 20</p>"]).to_source(), "<p>Price is 20</p>");
}

#[test]
fn what_moves_takes_along_what_the_editor_never_saw() {
    check(&[
        [
            "<P id=a>Cut <span lang=la>the</span> hazel now</P>\n<P id=b>Stack all the long poles by the gate</P>",
            "<p>Cut the hazel now</p><p>Stack all the long poles by the gate</p>",
            "<p>Stack all the long poles by the gate</p><h2>Cut the old hazel now</h2>",
            "<P id=b>Stack all the long poles by the gate</P>\n<h2 id=a>Cut <span lang=la>the</span> old hazel now</h2>",
        ],
        [
            "<p id=a>one two three four</p><p id=b>five six seven eight</p>",
            "<p>one two three four</p><p>five six seven eight</p>",
            "<p>five six seven eight nine</p><p>zero one two three four</p>",
            "<p id=b>five six seven eight nine</p><p id=a>zero one two three four</p>",
        ],
        [
            "<ul class=l><li id=a>ash and elm</li></ul><p>x</p><p>y</p>",
            "<ul><li><p>ash and elm</p></li></ul><p>x</p><p>y</p>",
            "<p>x</p><p>y</p><ul><li><p>ash and elm</p></li><li><p>oak</p></li></ul>",
            "<p>x</p><p>y</p><ul class=l><li id=a>ash and elm</li><li>oak</li></ul>",
        ],
        [
            "<div class=note>a <span id=s>b</span></div><div class=w><p>c</p></div><p>x</p><p>y</p><p>z</p>",
            "<p>a b</p><p>c</p><p>x</p><p>y</p><p>z</p>",
            "<p>x</p><p>y</p><p>z</p><p>a b</p><p>c</p>",
            "<p>x</p><p>y</p><p>z</p><div class=note>a <span id=s>b</span></div><div class=w><p>c</p></div>",
        ],
        [
            "<table><tr><td><i id=s>a</i></td></tr></table><p>x</p><p>y</p>",
            "<p><em>a</em></p><p>x</p><p>y</p>",
            "<p>x</p><p>y</p><p><em>a</em></p>",
            "<table><tr><td></td></tr></table><p>x</p><p>y</p><p><i id=s>a</i></p>",
        ],
        [
            "<p>See <A href=/x class=k>this</A> one</p><p>or two</p>",
            "<p>See <a href=/x>this</a> one</p><p>or two</p>",
            "<p>See one</p><p>or <a href=/x>this</a> two</p>",
            "<p>See one</p><p>or <A href=/x class=k>this</A> two</p>",
        ],
    ]);
}

#[test]
fn enter_in_bare_text_makes_paragraphs_that_fit() {
    check(&[
        [
            "<div>\n  one two\n</div>",
            "<p>one two</p>",
            "<p>one</p><p>two</p>",
            "<div>\n  <p>one</p>\n  <p>two</p>\n</div>",
        ],
        [
            "<a href=/x><div>one</div></a>",
            "<p><a href=/x>one</a></p>",
            "<p><a href=/x>one</a></p><p>two</p>",
            "<a href=/x><div>one</div></a><p>two</p>",
        ],
    ]);
}

#[test]
fn blocks_that_the_editor_nested_otherwise_do_not_stop_an_edit() {
    check(&[[
        "<ol><li><p>a</p><ul>b</ul></li></ol>",
        "<ol><li><p>a</p></li></ol><ul><li><p>b</p></li></ul>",
        "<ol><li><p>a c</p></li></ol><ul><li><p>b</p></li></ul>",
        "<ol><li><p>a c</p><ul>b</ul></li></ol>",
    ]]);
}

#[test]
fn text_that_would_lose_what_the_editor_never_saw_is_a_conflict() {
    let original = "<p>a <span lang=la>Corylus avellana</span> b</p><p>c d</p>";
    let [loaded, saved] =
        ["<p>a Corylus avellana b</p><p>c d</p>", "<p>a b</p><p>c d Corylus avellana</p>"];
    let result = reconcile(&Html::parse(original), &Html::parse(loaded), &Html::parse(saved));
    assert_eq!(result.resolve(|_| Choice::Ours).to_source(), original);
}

#[test]
fn a_block_stays_among_its_wrappers_and_a_part_in_its_whole() {
    let picture = "<picture><source srcset=w><img src=a></picture>";
    check(&[
        [
            "<nav><p>m</p></nav><main><p>a b</p><p>c</p></main>",
            "<p>m</p><p>a b</p><p>c</p>",
            "<p>m</p><p>c</p><p>a b</p>",
            "<nav><p>m</p></nav><main><p>c</p><p>a b</p></main>",
        ],
        [
            "<div hidden><p>a</p></div><p>b</p>",
            "<p>a</p><p>b</p>",
            "<p>a</p><p>new</p><p>b</p>",
            "<div hidden><p>a</p></div><p>new</p><p>b</p>",
        ],
        [
            &format!("<p>a</p>{picture}<p>b</p>"),
            "<p>a</p><img src=a><p>b</p>",
            "<p>a</p><p>b</p><img src=a>",
            &format!("<p>a</p><p>b</p>{picture}"),
        ],
        [
            "<a href=/x><img src=a></a><p>a</p><p>b</p>",
            "<img src=a><p>a</p><p>b</p>",
            "<p>a</p><p>b</p><img src=a>",
            "<p>a</p><p>b</p><a href=/x><img src=a></a>",
        ],
        [
            &format!("<p>a</p>{picture}"),
            "<p>a</p><img src=a>",
            "<p>a</p>",
            "<p>a</p><picture><source srcset=w></picture>",
        ],
        [
            "<p id=a>one two</p><p hidden>three four five</p>",
            "<p>one two</p><p>three four five</p>",
            "<p>one</p><p>twothree four five</p>",
            "<p id=a>one</p><p>twothree four five</p>",
        ],
    ]);
}

#[test]
fn what_a_library_did_is_done_and_no_more() {
    for (before, after) in [
        ("<p>x</p><a href=c>Cookies</a><a href=d>Contact</a>", "<p>x y</p><a href=d>Contact</a>"),
        (
            "<p><span id=a><span id=b>x</span></span> long words</p>",
            "<p>long words<span id=a><span id=b>x</span></span></p>",
        ),
        ("<a href=f>Guide to Film</a><a href=t>Guide to Art</a>", "<a href=t>Guide to Art</a>"),
        (
            "<div>a <span id=x>\n<p>b</p>\n<i>c</i>\n</span></div>",
            "<div>a \n<p>b</p>\n<i>c</i>\n</div>",
        ),
        ("x<a href=a><div><h5>b</h5></div> </a>", "x<a href=a><div></div> </a>"),
    ] {
        check(&[[before, before, after, after]]);
    }
    let framed = |body: &str| format!("<html><body>{body}</body></html>");
    let [before, after] =
        ["<div><div id=a></div><div id=b></div></div>", "<div><main id=b></main></div>"];
    check(&[[before, &framed(before), &framed(after), after]]);
    let [before, after] = ["<div><div>a</div></div>", "<div><div class=\"x\">a</div></div>"];
    check(&[
        [before, &framed(before), &framed(after), after],
        [
            "<SPAN Title='t'>a</SPAN>",
            "<span title=t>a</span>",
            "<em title=t>a</em>",
            "<em Title='t'>a</em>",
        ],
        ["<LI>a</LI>", "<li>a</li>", "<li>a</li><li>a</li>", "<LI>a</LI><li>a</li>"],
        ["a<b>c<!----></b>", "a<b>c<!-- --></b>", "a", "a"],
    ]);
}

#[test]
fn components_and_code_survive_a_tool_that_knows_neither() {
    let component =
        "<div>\n<Uptime :myProp='m' />\n</div><p><FooterLink href=a>Home</FooterLink></p>";
    let lowered =
        "<div>\n<uptime :myprop='m'></uptime>\n</div><p><footerlink href=a>Home</footerlink></p>";
    let carried = |syntax, [original, loaded, saved]: [&str; 3]| {
        reconcile(&Html::parse_with(original, syntax), &Html::parse(loaded), &Html::parse(saved))
    };
    for (from, to) in
        [("<div>", "<div id=\"x\">"), ("div>", "section>"), ("=a", "=b"), ("'m'", "'n'")]
    {
        let result = carried(Syntax::Vue, [component, lowered, &lowered.replace(from, to)]);
        assert_eq!(result.to_source(), component.replace(from, to));
    }
    let [whole, garbled] =
        [r#"<a title="{% trans "Open" %}">"#, r#"<a %}"="" open"="" title="{% trans ">"#];
    let [original, loaded, saved] = [(whole, "<b>A</b>"), (garbled, "<b>A</b>"), (garbled, "")]
        .map(|(tag, inner)| format!("<p>{tag}{inner}</a></p>"));
    let result = carried(Syntax::Django, [&original, &loaded, &saved]);
    assert_eq!(result.to_source(), format!("<p>{whole}</a></p>"));

    let (branches, loaded) = ("<p v-if=a>Ash</p><p v-else>Elm</p>", "<p>Ash</p><p>Elm</p>");
    for saved in [
        "<p>Elm</p>",
        "<p>Elm</p><p>Ash</p>",
        "<p>Ash</p><blockquote><p>Elm</p></blockquote>",
        "<p>AshElm</p>",
    ] {
        assert!(!carried(Syntax::Vue, [branches, loaded, saved]).conflicts().is_empty(), "{saved}");
    }
    let shown = "<p>{% if a %}</p><p>x</p><p>{% endif %}</p>";
    let result = carried(
        Syntax::Django,
        ["{% if a %}<p>x</p>{% endif %}", shown, &shown.replace("<p>x</p>", "")],
    );
    assert_eq!(result.to_source(), "{% if a %}{% endif %}");
}

#[test]
fn a_blank_body_takes_what_is_typed() {
    check(&[[
        "<!doctype html><title>Tea</title><body class=a>\n</body>",
        "<p></p>",
        "<p>Hot</p>",
        "<!doctype html><title>Tea</title><body class=a><p>Hot</p>\n</body>",
    ]]);
}

#[test]
fn a_new_paragraph_among_terms_that_the_editor_flattened_is_a_conflict() {
    let [original, loaded, saved] =
        ["<dl><dt>ash<dd>tall</dl>", "<p>ash</p><p>tall</p>", "<p>ash</p><p>elm</p><p>tall</p>"]
            .map(Html::parse);
    assert_eq!(reconcile(&original, &loaded, &saved).conflicts().len(), 1);
}

#[test]
fn an_element_keeps_its_own_attributes_and_its_parent() {
    check(&[
        [
            "<p><img src=a w=1><img src=b w=2></p>",
            "<p><img src=a><img src=b></p>",
            "<p><img src=b alt=B></p>",
            "<p><img src=b w=2 alt=\"B\"></p>",
        ],
        ["<h2 id=a>Cut</h2>", "<h2>Cut</h2>", "<h3>Cutting</h3>", "<h3 id=a>Cutting</h3>"],
        [
            "<div><p>a</div>",
            "<div><p>a</p></div>",
            "<div><p>a</p><img src=x></div>",
            "<div><p>a</p><img src=x></div>",
        ],
    ]);
    let page = |body: &str| {
        format!("<!doctype html><html><head><title>T</title></head><body>{body}</body></html>")
    };
    for sources in [
        [
            "<p><a href=a download>Ash</a> | <a href=b>Elm</a></p>",
            "<p><a href=a>Ash</a> | <a href=b>Elm</a></p>",
            "<p><a href=b>Elm</a> | <a href=a>Ash</a></p>",
        ],
        [
            "<ul><li hidden>Old offer<li>Contact</ul>",
            "<ul><li>Old offer</li><li>Contact</li></ul>",
            "<ul><li>Contacts</li></ul>",
        ],
        [
            "<h2 id=a>Use</h2><p>Run it daily.</p>",
            "<h2>Use</h2><p>Run it daily.</p>",
            "<h2>Setup</h2><p>Install first.</p><h2>Usage</h2><p>Run it daily.</p>",
        ],
        [
            "<!doctype html><title>T</title><h1>x</h1><script>a</script>",
            &page("<h1>x</h1><script>a</script>"),
            &page("<script>a</script>"),
        ],
    ] {
        let [original, loaded, saved] = sources.map(|it| Html::parse_standard(it).unwrap());
        let result = reconcile(&original, &loaded, &saved);
        assert!(!result.conflicts().is_empty(), "{}", result.to_source());
    }
}
