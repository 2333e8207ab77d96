//! What patterns match and capture.

use coppice_html::{Html, Pattern, Syntax};

/// Each match, as its captures.
fn captures(pattern: &str, page: &Html) -> Vec<String> {
    let found = Pattern::parse(pattern).unwrap().find(page.document()).unwrap();
    let shown = |(name, value)| format!("{name}={value}");
    found.iter().map(|it| it.captures().map(shown).collect::<Vec<_>>().join("|")).collect()
}

#[test]
#[rustfmt::skip]
fn html_is_matched_by_meaning() {
    let rows: &[(&str, &str, &[&str])] = &[
        (r#"<i class="fa fa-$N"></i>"#, "<I id=a CLASS='fa-oak big fa'></I><i class=fa></i>", &["N=oak"]),
        (r#"<i class="fa $...C" $...R></i>"#, "<i a=1 class='b fa c' d></i>", &[r#"C=b c|R=a="1" d="""#]),
        (r#"<i class="$ALL"></i>"#, "<i class='a b'></i>", &["ALL=a b"]),
        (r#"<i class="$...C"></i>"#, "<i></i>", &["C="]),
        (r#"<a href="/$DIR/$FILE.php">"#, "<a href='/a&amp;b/c/d.php'>x</a>", &["DIR=a&b|FILE=c/d"]),
        ("<p>Hello $WHO!</p>", "<p>\n Hello\n  big world!</p><p>Helloworld!</p>", &["WHO=big world"]),
        ("<p>$ONE</p>", "<p> <b>x</b> </p><p>a<b>x</b></p><p></p>", &["ONE=<b>x</b>"]),
        ("<p>$...A<br>$...B</p>", "<p>a <b>b</b><br>c<br></p>", &["A=a <b>b</b>|B=c<br>"]),
        ("<p>a<b>b</b></p>", "<p>a <b>b</b></p>", &[]),
        ("<pre>a b</pre>", "<pre>a  b</pre><pre>a b</pre>", &[""]),
        ("<ul><li>$A<li>$B</ul>", "<ul>\n<li>a</li>\n<!-- c --><li>b</li></ul>", &["A=a|B=b"]),
        ("<table><tr><td>$A</td></tr></table>", "<table><tr><td>a</table>", &["A=a"]),
        (r#"<label for="$ID">$_</label><input id="$ID">"#, "<label for=a>A</label> <input id=a><label for=b>B</label><input id=c>", &["ID=a"]),
        (r#"<a href="$U">$U</a>"#, "<a href=x>x</a><a href=x>y</a>", &["U=x"]),
        ("<h$N>$T</h$N>", "<h2>a</h2><p>b</p>", &["N=2|T=a"]),
        ("<b>$...X</b>", "<b>a<b>c</b></b>", &["X=a<b>c</b>", "X=c"]),
        ("<p>$user $$NAME $_GET</p>", "<p>$user $NAME $_GET</p><p>a b c</p>", &[""]),
        ("<hr><hr>", "<hr><hr><hr>", &[""]),
        ("<!-- TODO $WHAT -->", "<p><!--TODO mend it--></p>", &["WHAT=mend it"]),
        ("oak", "<p>oak cloak oaken oak.</p>", &["", ""]),
        ("<template><b>$X</b></template>", "<template><b>x</b></template>", &["X=x"]),
    ];
    for (pattern, source, expected) in rows {
        let page = Html::parse_standard(source).unwrap();
        assert_eq!(captures(pattern, &page), *expected, "{pattern} in {source}");
    }
}

#[test]
#[rustfmt::skip]
fn code_is_matched_by_its_tokens() {
    let rows: &[(Syntax, &str, &str, &[&str])] = &[
        (Syntax::Jinja, "<b>{{ $X }}</b>", "<b>{{a.b|f(1)}}</b><b>a</b>", &["X=a.b|f(1)"]),
        (Syntax::Jinja, r#"<a href="{% url '$V' %}">"#, r#"<a href='{%url "home"%}'></a>"#, &["V=home"]),
        (Syntax::Jinja, r#"<i class="a">"#, r#"<i class="{% if x %} a {% endif %}"></i>"#, &[]),
        (Syntax::Jinja, r#"<i class="a-$N">"#, r#"<i class="a-{{ b + c }} d"></i>"#, &["N={{ b + c }}"]),
        (Syntax::Php, "<?= f($A, $user) ?>", "<?= f(g(1, 2),$user) ?><?= f(1, $other) ?>", &["A=g(1, 2)"]),
        (Syntax::Vue, r#"<Btn v-for="$X in $XS" />"#, r#"<Btn v-for="(a, i)  in all"/><btn v-for="a in b"/>"#, &["X=(a, i)|XS=all"]),
    ];
    for (syntax, pattern, source, expected) in rows {
        assert_eq!(captures(pattern, &Html::parse_with(source, *syntax)), *expected, "{pattern}");
    }
}

#[test]
fn a_node_is_searched_with_itself() {
    let page = Html::parse("<b><b>x</b></b><b></b>");
    let found =
        Pattern::parse("<b>").unwrap().find(page.document().children().get(0).unwrap()).unwrap();
    assert_eq!(found.len(), 2);
}

#[test]
fn a_mistake_is_refused_with_its_place() {
    for (pattern, position, reason) in [
        ("<p><b>$X</p>", 3, "<b> has no end tag"),
        ("<p></b></p>", 3, "</b> closes nothing"),
        ("<p class=\"a>", 0, "never ends"),
        ("<p $...A $...B>", 9, "nothing left"),
        ("<p id=\"$A$B\">", 9, "nothing between"),
        ("$...ALL", 0, "no element"),
    ] {
        let error = Pattern::parse(pattern).unwrap_err();
        assert_eq!(error.position(), Some(position), "{pattern}");
        assert!(error.reason().contains(reason), "{error}");
    }
}

/// A search that was quadratic would run out of steps, and so be an error.
#[test]
fn matching_is_linear_or_refused() {
    let wide = Html::parse(format!("<div>{}</div>", "<hr>a ".repeat(5_000)));
    for pattern in
        ["<div>$...A<hr>$...B<hr>$...C<br></div>", "<hr>$...A<br>", "<div>$...A a $...B z</div>"]
    {
        assert!(captures(pattern, &wide).is_empty());
    }
    let deep = Html::parse_standard("<span>".repeat(9_000)).unwrap();
    assert_eq!(
        Pattern::parse("<span>$...A</span>").unwrap().find(deep.document()).unwrap().len(),
        9_000
    );
    let costly = Pattern::parse("<div>$...A<hr>$...B<hr>$...A<br></div>").unwrap();
    assert!(costly.find(wide.document()).unwrap_err().reason().contains("too many ways"));
}
