//! The changes that are listed for everyday edits.

use coppice_html::diff::DiffError;
use coppice_html::tree::LimitError;
use coppice_html::{Dialect, Html, Node, SanitizeOptions, diff};

use crate::diff::{checked, ignoring};

#[track_caller]
fn check(ignore: &str, old: &str, new: &str, expected: &[&str]) {
    let changes = checked(&Html::parse(old), &Html::parse(new), ignoring(ignore));
    assert_eq!(changes.to_string().lines().collect::<Vec<_>>(), expected, "{old} => {new}");
    assert_eq!((changes.len(), changes.is_empty()), (expected.len(), expected.is_empty()));
}

#[test]
fn each_kind_of_change_is_named() {
    for (old, new, expected) in [
        ("<p>a</p>", "<P >a", &[][..]),
        ("<p>a</p>", "<p>b\n\u{1b}</p>", &[r#"text /0/0: "a" -> "b\n\u{1b}""#]),
        ("<!--a-->", "<!--b-->", &[r#"comment /0: "a" -> "b""#]),
        ("<p>a<p>c", "<p>a<p>b\n<p>c", &[r"insert /1: <p>b\n</p>"]),
        ("<p>a<p>b<p>c", "<p>a<p>c", &["remove /1: <p>b</p>"]),
        ("<b>a</b>", "<i>a</i>", &["rename /0: <b> -> <i>"]),
        ("<b>a</b>", "<i>z</i>", &["remove /0: <b>a</b>", "insert /0: <i>z</i>"]),
        ("<!doctype a>", "<!doctype b>", &["remove /0: <!DOCTYPE a>", "insert /0: <!DOCTYPE b>"]),
        ("<a x=1 y=2>", "<a y=2 x=1>", &["attribute /0 <a>: reorder y"]),
        ("<a x>", "<a x=''>", &[r#"attribute /0 <a>: x -> x="""#]),
        (
            "<a x=1 y=2>",
            "<a z y=3>",
            &[
                r#"attribute /0 <a>: remove x="1""#,
                r#"attribute /0 <a>: y="2" -> y="3""#,
                "attribute /0 <a>: add z",
            ],
        ),
    ] {
        check("", old, new, expected);
    }
}

#[test]
fn what_went_elsewhere_is_a_move() {
    for (old, new, expected) in [
        ("<p>a<p>b<p>c<p>d", "<p>b<p>c<p>d<p>a", &["move /0 to /3: <p>"][..]),
        ("<p>a<p>b<p>c<p>d", "<p>d<p>b<p>c<p>a", &["move /3 to /0: <p>", "move /0 to /3: <p>"]),
        (
            "<ol><li>a<li>b</ol><ul></ul>",
            "<ol></ol><ul><li>a<li>b</ul>",
            &["move /0/0 to /1/0: <li> and 1 more"],
        ),
        (
            "<p>a</p> <p>b</p>",
            "<main><p>a</p> <p>b</p></main>",
            &["insert /0: <main></main>", "move /0 to /0/0: <p> and 2 more"],
        ),
        (
            "<font><hr>x<p>a</p></font>",
            "<p>a</p>",
            &["remove /0: <font><hr>x</font>", "move /0/2 to /0: <p>"],
        ),
        (
            "<p id=x>a<p>b<p>c",
            "<p>b<p>c<p id=x>z",
            &["move /0 to /2: <p>", r#"text /2/0: "a" -> "z""#],
        ),
    ] {
        check("", old, new, expected);
    }
}

#[test]
fn changed_siblings_are_paired_by_likeness() {
    check(
        "",
        "<li><a href=1>one</a></li>\n<li><a href=2>two</a></li>",
        "<li>new</li>\n<li><a href=1 rel>one</a></li>\n<li><a href=2 rel>two</a></li>",
        &[
            "insert /0: <li>new</li>",
            r#"insert /1: "\n""#,
            "attribute /2/0 <a>: add rel",
            "attribute /4/0 <a>: add rel",
        ],
    );
}

#[test]
fn long_text_is_shown_around_its_change() {
    let page = |word| Html::parse(format!("{0}{word}{0}", "é".repeat(100)));
    let changes = diff(&page("cat"), &page("cut"));
    let (before, after) = ("é".repeat(12), "é".repeat(11));
    assert_eq!(
        changes.to_string(),
        format!("text /0: …\"{before}cat{after}\"… -> …\"{before}cut{after}\"…\n")
    );
    assert_eq!(format!("{changes:#}").matches('é').count(), 400);
}

#[test]
fn options_ignore_only_what_they_name() {
    for (ignore, old, new) in [
        (
            "w",
            "<ul><li>a b<li><b>c</b></ul>",
            "\n<ul>\n <li> a\n b </li>\n <li>\n<b>c</b>\n</li>\n</ul>\n",
        ),
        ("w", "<head><meta><link></head>", "<head>\n<meta>\n<link>\n</head>"),
        (
            "w",
            "<p>a</p><script></script><!--c-->b<br>c",
            "<p>a</p> <script></script> <!--c--> b <br> c",
        ),
        ("c", "<p>ab<!--x--></p>", "<!--y--><p>a<!--z-->b</p>"),
        ("wc", "<p>a b</p>", "<p>a <!--z--> b <!--z--></p>"),
        ("a", "<a x=1 y=2 z=3>", "<a z=3 x=1 y=2>"),
        ("k", "<a class='x y'>", "<a class=' y  x x'>"),
        ("ak", "<a id=a class='x y'>", "<a class='y x' id=a>"),
    ] {
        check(ignore, old, new, &[]);
        let others: String = "wakc".chars().filter(|&c| !ignore.starts_with(c)).collect();
        assert!(!checked(&Html::parse(old), &Html::parse(new), ignoring(&others)).is_empty());
    }
    for (old, new, expected) in [
        ("<b>a</b><b>b</b>", "<b>a</b> <b>b</b>", r#"insert /1: " ""#),
        ("<pre><b>a b</b></pre>", "<pre><b>a  b</b></pre>", r#"text /0/0/0: "a b" -> "a  b""#),
        ("<p>a b</p>", "<p>a&nbsp;b</p>", r#"text /0/0: "a b" -> "a\u{a0}b""#),
        ("<p>a<!---->b</p>", "\n<p>a<!--x-->c</p>", r#"text /1/2: "b" -> "c""#),
        ("<a title='x y'>", "<a title='y x'>", r#"attribute /0 <a>: title="x y" -> title="y x""#),
    ] {
        check("wakc", old, new, &[expected]);
    }
}

#[test]
fn equal_nodes_that_change_places_are_no_change() {
    let old = Html::parse("<p>same</p><hr><p>same</p>");
    let new =
        Html::from_document(old.document().with_children(old.document().children().iter().rev()));
    assert!(["", "wakc"].iter().all(|ignore| checked(&old, &new, ignoring(ignore)).is_empty()));
}

#[test]
fn applying_shares_and_keeps_spans() {
    let old = Html::parse("<h1>t</h1><p>a</p><p>b</p><hr><img alt=x>");
    let new = Html::parse("<img alt=x><h1>t</h1><p class=c>z</p><p>b</p><hr>new");
    let applied = diff(&old, &new).apply(&old).unwrap();
    let spans: Vec<_> =
        applied.walk().skip(1).map(|node| Some(applied.span(node)?.bytes().start)).collect();
    assert_eq!(
        spans,
        [Some(30), Some(0), Some(4), Some(10), Some(13), Some(18), Some(21), Some(26), None]
    );
    assert!(Node::ptr_eq(&applied.document().children()[1], &old.document().children()[0]));
    assert!(Node::ptr_eq(diff(&old, &old).apply(&old).unwrap().document(), old.document()));
}

#[test]
fn the_base_and_the_limits_are_checked() {
    let (old, new) = (Html::parse("<p>a</p><p>b</p>"), Html::parse("<p>A</p><p>b</p>"));
    let changes = diff(&old, &new);
    assert_eq!(changes.apply(&Html::parse("<P>a<P>b")), Ok(new.clone()));
    for wrong in [new, Html::parse("<p>a</p><p>c</p>"), Html::default()] {
        assert_eq!(changes.apply(&wrong), Err(DiffError::WrongBase));
    }

    let huge = (0..40).fold(Node::element("b"), |half, _| half.with_children([&half, &half]));
    let refused = diff(&old, &Html::from_document(huge)).apply(&old);
    assert!(refused.is_err_and(|error| error == DiffError::Limit(LimitError::TooManyNodes)));
}

#[test]
fn the_new_version_s_dialect_and_cleanliness_carry_over() {
    let source = "<template><b>x</b></template><svg><a xlink:href=a /></svg><script>x</script>";
    let (lenient, standard) = (Html::parse(source), Html::parse_standard(source).unwrap());
    let applied = checked(&lenient, &standard, ignoring("")).apply(&lenient).unwrap();
    assert_eq!(applied.dialect(), Dialect::Standard);

    let clean = lenient.sanitize(&SanitizeOptions::default());
    assert!(diff(&lenient, &clean).to_json().contains(r#""cleaned":true"#));
}
