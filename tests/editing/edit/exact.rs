//! A write-back is exact, or it is refused.

use allocation_counter::measure;
use coppice_html::source::Position;
use coppice_html::{Edit, Html, Node, Path, Place, SanitizeOptions};

use crate::edit::at;
use crate::support::PARSERS;

const STANDARD: fn(&str) -> Html = PARSERS[1];

/// Each row is a source, a selector, an edit of every match, and what must be written.
#[track_caller]
fn check(parsers: &[fn(&str) -> Html], rows: &[(&str, &str, Edit, &str)]) {
    for (source, selector, edit, expected) in rows {
        for parse in parsers {
            let edited = parse(source).rewrite(selector, |_| edit.clone()).unwrap();
            assert_eq!(edited.to_source().as_deref(), Ok(*expected), "{source:?}");
            assert_eq!(edited.to_source().unwrap(), *expected);
            let fresh = edited.refresh_spans().unwrap();
            assert_eq!(fresh.to_json_with_spans(), parse(expected).to_json_with_spans());
        }
    }
}

fn markup(place: Place, markup: &str) -> Edit {
    Edit::insert_markup(place, markup)
}

fn mark() -> Edit {
    Edit::set_attribute("m", "1")
}

#[test]
fn the_body_ends_at_its_end_tag() {
    let page = "<html><body>\n<p>a</p>\n</body>\n</html>\n";
    let append = || markup(Place::End, "<hr>");
    check(
        &PARSERS,
        &[
            (page, "body", append(), "<html><body>\n<p>a</p>\n<hr></body>\n</html>\n"),
            (
                page,
                "body",
                markup(Place::End, "x\n"),
                "<html><body>\n<p>a</p>\nx\n</body>\n</html>\n",
            ),
            (page, "body", Edit::set_text("x"), "<html><body>x</body>\n</html>\n"),
            (page, "body", Edit::set_markup(""), "<html><body></body>\n</html>\n"),
            (page, "p", Edit::remove(), "<html><body>\n\n</body>\n</html>\n"),
            (
                "<body>a</BODY>\r\n<!--b-->\r\n",
                "body",
                append(),
                "<body>a<hr></BODY>\r\n<!--b-->\r\n",
            ),
            ("<body><br></body>\n", "body", append(), "<body><br><hr></body>\n"),
            ("<body><div>a</body>\n", "body", append(), "<body><div>a</div><hr></body>\n"),
            ("<body><div>a</body>\n", "div", append(), "<body><div>a<hr></body>\n"),
        ],
    );
    check(
        &[STANDARD],
        &[
            ("<p>a</p>\n</html>\n", "body", append(), "<p>a</p>\n<hr></html>\n"),
            ("a</body> <br></html> ", "body", Edit::set_text("b"), "b</body></html> "),
        ],
    );
    let page = STANDARD(page);
    let moved = page.edit(&at(&page, "p"), Edit::move_to(Place::End, at(&page, "body"))).unwrap();
    assert_eq!(moved.to_source().unwrap(), "<html><body>\n\n<p>a</p></body>\n</html>\n");
}

#[test]
fn what_the_parser_repaired_is_made_explicit_only_where_an_edit_needs_it() {
    let wrap = || Edit::wrap(Node::element("div"));
    let set_class = || Edit::set_attribute("class", "b");
    check(
        &[STANDARD],
        &[
            (
                "<DIV><I CLASS='a'>&copy;</I></br></DIV>",
                "br",
                mark(),
                "<DIV><I CLASS='a'>&copy;</I><br m=\"1\"></DIV>",
            ),
            ("<DIV></P></DIV>", "p", mark(), "<DIV><p m=\"1\"></P></DIV>"),
            (
                "<head><div></div></head>\n<BODY class='a'>",
                "body",
                set_class(),
                "<head><div></div></head>\n<BODY class='b'>",
            ),
            ("x<BODY>y", "body", mark(), "x<BODY m=\"1\">y"),
            ("<BODY a=1>x<BODY b=2>", "body", mark(), "<BODY a=1>x<BODY b=2 m=\"1\">"),
            ("x<HTML a=1 b=2>", "html", Edit::remove_attribute("a"), "x<HTML b=2>"),
            (
                "<body><table>x<tr><td>a</table><p>y</body>",
                "table",
                wrap(),
                "<body>x<div><table><tr><td>a</table></div><p>y</body>",
            ),
            ("<TABLE><I>x</I><TR></TABLE>", "table", Edit::remove(), "<I>x</I>"),
            ("<TABLE><TR></TABLE>", "tr", Edit::remove(), "<TABLE><tbody></TABLE>"),
            ("<P><B>1<P>2</B>", "p + p b", mark(), "<P><B>1</b><P><B m=\"1\">2</B>"),
            ("<P><B>1<P>2</B>", "p:first-child", Edit::remove(), "<P><B>2</B>"),
            ("<A>1<DIV>2</A>3</DIV>", "div", wrap(), "<A>1</a><div><DIV><A>2</A>3</DIV></div>"),
            (
                "<UL><LI><SPAN>a</UL>",
                "ul",
                Edit::insert(Place::End, "b"),
                "<UL><LI><SPAN>a</li>b</UL>",
            ),
            ("<PRE>\na</PRE>", "pre", Edit::rename("div"), "<div>a</div>"),
            ("<PRE>\r\na</PRE>", "pre", Edit::unwrap(), "a"),
            ("<DIV ID=a>\nb</DIV>", "div", Edit::rename("pre"), "<pre ID=a>\n\nb</pre>"),
            ("<H1>a</H1>\n<P>b", "h1", Edit::remove(), "<body>\n<P>b"),
            ("<P>b", "p", markup(Place::Before, "<link>"), "<body><link><P>b"),
        ],
    );
}

#[test]
fn unchanged_words_keep_their_spelling() {
    let split = Node::document([
        Node::text("a\u{A0}"),
        Node::element("b").with_child("b"),
        Node::text(" — c\nd"),
    ]);
    for parse in PARSERS {
        let page = parse("<p>a&nbsp;b &mdash; c\r\nd</p>");
        let edited = page.replace(&at(&page, "p").child(0), &split).unwrap();
        assert_eq!(edited.to_source().unwrap(), "<p>a&nbsp;<b>b</b> &mdash; c\r\nd</p>");
    }
    let href = |value| Edit::set_attribute("href", value);
    check(
        &PARSERS,
        &[
            (
                "<p>one&nbsp;two > &#51; four</p>",
                "p",
                Edit::set_text("1\u{A0}two > 3 4"),
                "<p>1&nbsp;two > &#51; 4</p>",
            ),
            ("<p>a</x>b</p>", "p", Edit::set_text("ac"), "<p>ac</x></p>"),
            (
                "<a href=\"/old/a?x=1&y=2\">",
                "a",
                href("/new/a?x=1&y=2"),
                "<a href=\"/new/a?x=1&y=2\">",
            ),
            ("<a href='a&#47;b&c d'>", "a", href("x/b&c it's"), "<a href='x&#47;b&c it&#39;s'>"),
            ("<a href=a&#47;b>", "a", href("a/b c"), "<a href=\"a&#47;b c\">"),
            ("<a href='&amp;x'>", "a", href("&amp;"), "<a href='&amp;amp;'>"),
            ("<p>a", "p", Edit::set_text("a\rb"), "<p>a&#13;b"),
            ("<p>a", "p", Edit::set_attribute("b", "\r\n"), "<p b=\"&#13;\n\">a"),
        ],
    );
}

#[test]
fn a_tag_keeps_its_layout_and_a_new_attribute_goes_last() {
    let (remove, cut_off) = (Edit::remove_attribute, "<a\n  id=a\n  title=>");
    // The lenient parser reads that attribute as having no value, and the standard one an empty one.
    check(&PARSERS[..1], &[(cut_off, "a", mark(), "<a\n  id=a\n  title m=\"1\">")]);
    check(&[STANDARD], &[(cut_off, "a", mark(), "<a\n  id=a\n  title=\"\" m=\"1\">")]);
    check(
        &PARSERS,
        &[
            ("<a\n  title= >", "a", Edit::set_attribute("title", "b"), "<a\n  title=\"b\" >"),
            ("<a id=a title=>", "a", remove("title"), "<a id=a>"),
            (
                "<a title=>",
                "a",
                Edit::set_attribute("title", "b").and(mark()),
                "<a title=\"b\" m=\"1\">",
            ),
            ("<a b=1 b=2 >", "a", mark(), "<a b=1 b=2 m=\"1\" >"),
            ("<a b=1 c B='2' d>", "a", remove("b"), "<a c d>"),
            ("<a\n  b=1\n  c=2\n>", "a", remove("b"), "<a\n  c=2\n>"),
            ("<a b=\"1\"c=2>", "a", remove("b"), "<a c=2>"),
            ("<a B = '&#49;' c>", "a", Edit::rename_attribute("b", "x"), "<a x = '&#49;' c>"),
            ("<BR CLASS='a'>b", "br", Edit::rename("span"), "<span CLASS='a'></span>b"),
            ("<I ID=a></I>", "i", Edit::rename("br"), "<br ID=a>"),
        ],
    );
}

#[test]
fn inserted_markup_keeps_its_spelling_but_for_line_ends() {
    let script = || markup(Place::Start, "<script defer></script>\n");
    check(
        &PARSERS,
        &[
            ("<div>\r\n</div>", "div", script(), "<div><script defer></script>\r\n\r\n</div>"),
            ("<div>\r</div>", "div", Edit::insert(Place::Start, "a\nb"), "<div>a\rb\r</div>"),
            (
                "<div>\n</div>",
                "div",
                markup(Place::End, "<B\r\nID=a>&copy;</B >"),
                "<div>\n<B\nID=a>&copy;</B ></div>",
            ),
            ("<P>a</P>", "p", markup(Place::Before, "<P>b<P>c"), "<P>b<P>c<P>a</P>"),
            ("<I>a</I>", "i", markup(Place::Before, "<P>b"), "<P>b</p><I>a</I>"),
            (
                "<div></div>",
                "div",
                Edit::set_markup("<TABLE><TR><TD>a</TABLE>"),
                "<div><TABLE><TR><TD>a</TABLE></div>",
            ),
            (
                "<I>a</I>",
                "i",
                Edit::wrap_markup("<DIV CLASS='b'></DIV>"),
                "<DIV CLASS='b'><I>a</I></DIV>",
            ),
        ],
    );
    for parse in PARSERS {
        let page =
            parse("<p>a").rewrite("p", |_| markup(Place::End, "<A HREF='b'>&copy;</A>")).unwrap();
        let page = page.rewrite("a", |_| mark()).unwrap();
        assert_eq!(page.to_source().unwrap(), "<p>a<A HREF='b' m=\"1\">&copy;</A>");
        assert_eq!(page.span(page.get(&at(&page, "a")).unwrap()), None);
    }
}

#[test]
fn nothing_is_written_ahead_of_a_byte_order_mark() {
    let standard = STANDARD("\u{FEFF}<p>a");
    let lenient = Html::parse("\u{FEFF}<p>a");
    for edited in [
        standard.rewrite("head", |_| markup(Place::End, "<meta>")),
        standard.rewrite("html", |_| mark()),
        standard.rewrite("body", |_| markup(Place::Start, "<hr>")),
        lenient.edit(&Path::root(), markup(Place::Start, "<hr>")),
        lenient.edit(&Path::from([0]), Edit::wrap(Node::element("b"))),
    ] {
        let edited = edited.unwrap();
        assert!(edited.to_source_lossy().starts_with('\u{FEFF}'), "{edited:?}");
        let parse = PARSERS[usize::from(edited.dialect().is_standard())];
        assert!(edited.to_source().ok().is_none_or(|text| parse(&text) == edited));
    }
}

#[test]
fn a_tree_with_no_spelling_is_refused_with_its_place_and_reason() {
    let page = STANDARD("<!doctype html>\n<p>a</p>\n<table><tr><td>b</table><script>c</script>");
    for (selector, edit, line, reason) in [
        ("tr", Edit::set_text("x"), 2, r#"the text "x" would not be read back in <tr>"#),
        ("table", Edit::unwrap(), 2, "<tbody> would not be read back in <body>"),
        ("p", markup(Place::End, "<div></div>"), 1, "<div> would not be read back in <p>"),
        ("script", Edit::set_text("\r"), 2, r#"the text "\r" would not be read back in <script>"#),
    ] {
        let edited = page.rewrite(selector, |_| edit.clone()).unwrap();
        let error = edited.to_source().unwrap_err();
        assert!(error.reason().starts_with(reason), "{error}");
        assert_eq!(error.position().map(|Position { line, .. }| line), Some(line), "{error}");
        assert!(edited.get(error.path()).is_some());
        assert!(edited.to_source_lossy().starts_with("<!doctype html>\n<p>a"));
        assert_eq!(edited.refresh_spans().unwrap_err().to_string(), error.to_string());
    }
}

#[test]
fn a_version_with_no_source_is_exact_if_its_canonical_form_is() {
    for parse in PARSERS {
        let cleaned = parse("<P onclick=a>b").sanitize(&SanitizeOptions::default());
        assert_eq!(cleaned.to_source().unwrap(), "<p>b</p>");
    }
    let nested = Node::element("p").with_child(Node::element("p"));
    assert!(Html::from_document(nested).to_source().is_err());
}

#[test]
fn one_edit_is_checked_around_the_change_however_wide_the_list() {
    for parse in PARSERS {
        let [small, large] = [5_000, 50_000].map(|count| {
            let page = parse(&format!("<ul>{}</ul>", "<li>some text</li>\n".repeat(count)));
            let list = at(&page, "ul");
            let edits = [
                (list.child(10), Edit::move_to(Place::After, list.child(2 * count - 10))),
                (list.child(count), Edit::wrap(Node::element("div"))),
            ];
            let edited = page.edit_all(edits).unwrap();
            assert_eq!(parse(&edited.to_source().unwrap()), edited);
            measure(|| drop(edited.to_source())).count_total
        });
        assert!(large < 2 * small, "{small} allocations, then {large}");
    }
}
