//! Writing back only what changed.

use allocation_counter::measure;
use coppice_html::standard::{self, ParseOptions};
use coppice_html::{DistillOptions, Edit, Html, Node, Pass, Place, SanitizeOptions};

use crate::support::{PARSERS, pages};

#[track_caller]
fn check_with(parsers: &[fn(&str) -> Html], rows: &[(&str, &str, Edit, &str)]) {
    for (source, selector, edit, expected) in rows {
        for parse in parsers {
            assert_eq!(parse(source).to_source().unwrap(), *source);
            let edited = parse(source).rewrite(selector, |_| edit.clone()).unwrap();
            assert_eq!(edited.to_source().as_deref(), Ok(*expected), "{source:?}");
            assert_eq!(parse(expected), edited, "{source:?}");
            // Asking for a span works out the side table, which is consulted from then on.
            edited.span(edited.document());
            assert_eq!(edited.to_source().unwrap(), *expected, "{source:?}");
        }
    }
}

#[test]
fn untouched_markup_keeps_every_byte() {
    let mark = || Edit::set_attribute("m", "1");
    check_with(
        &PARSERS,
        &[
            (
                "<!doctype html>\r\n<UL></x><LI>&copy;<A\r\nHREF = '&#47;'  >a</A ><li>b</ul><p",
                "a",
                mark(),
                "<!doctype html>\r\n<UL></x><LI>&copy;<A\r\nHREF = '&#47;' m=\"1\"  >a</A ><li>b</ul><p",
            ),
            ("<img src=a /><img/>", "img", mark(), "<img src=a m=\"1\" /><img m=\"1\"/>"),
            ("<img src=a alt=''/>", "img", Edit::remove_attribute("alt"), "<img src=a />"),
            (
                "<p>&copy;\r\n<b>x</b></x>&#65;</p>",
                "b",
                Edit::remove(),
                "<p>&copy;\r\n</x>&#65;</p>",
            ),
            (
                "<P>&copy;<B></x><I>&#65;</I></B>&lt;",
                "b",
                Edit::unwrap(),
                "<P>&copy;</x><I>&#65;</I>&lt;",
            ),
            ("<P>&copy; old\r\n&#65;", "p", Edit::set_text("© new\nA"), "<P>&copy; new\r\n&#65;"),
            ("<P ID=a>x</P >", "p", Edit::rename("h1"), "<h1 ID=a>x</h1 >"),
            (
                "<UL><LI>a<LI>b</UL>",
                "ul",
                Edit::insert_markup(Place::End, "<li>c"),
                "<UL><LI>a<LI>b<li>c</UL>",
            ),
            ("<B >x</B >", "b", Edit::wrap(Node::element("i")), "<i><B >x</B ></i>"),
        ],
    );
}

#[test]
fn what_would_read_differently_is_written_afresh() {
    check_with(
        &PARSERS,
        &[
            ("<P>a<HR><I>b</I>", "hr", Edit::remove(), "<P>a</p><I>b</I>"),
            ("<DIV><P>a</DIV>", "p", Edit::insert(Place::After, "b"), "<DIV><P>a</p>b</DIV>"),
            ("<P>a<P>b", "p + p", Edit::rename("b"), "<P>a</p><b>b</b>"),
            ("<P>&copy; <<BR>p &#65;</P>", "br", Edit::remove(), "<P>&copy; &lt;p &#65;</P>"),
            ("<P>&#65; &l<BR>t;</P>", "br", Edit::remove(), "<P>&#65; &amp;lt;</P>"),
            ("<I >x</I><P>&am<BR>p;</P>", "br", Edit::remove(), "<I >x</I><P>&amp;amp;</P>"),
            (
                "<I >x</I><P A='1' b a=2></P>",
                "p",
                Edit::remove_attribute("a"),
                "<I >x</I><P b></P>",
            ),
            (
                "<P><I >x</I><!-- open",
                "p",
                Edit::insert(Place::End, "y"),
                "<P><I >x</I><!-- open-->y",
            ),
        ],
    );
}

#[test]
fn the_standard_parsers_repairs_are_respected() {
    let mark = || Edit::set_attribute("m", "1");
    check_with(
        &PARSERS[1..],
        &[
            ("<P><A>1<P>2</A>", "a", mark(), "<P><A m=\"1\">1<P>2</A>"),
            ("<B>1<P>2</B>3</P>", "b", mark(), "<B m=\"1\">1<P>2</B>3</P>"),
            ("<TABLE><A>1</A><TD>2</TABLE>", "a", mark(), "<TABLE><A m=\"1\">1</A><TD>2</TABLE>"),
            ("<TABLE><TR></TABLE>", "tbody", mark(), "<TABLE><tbody m=\"1\"><TR></TABLE>"),
            ("<!doctype html><P>a", "html", mark(), "<!doctype html><html m=\"1\"><P>a"),
            (
                "<SVG><PATH D=x /></SVG>",
                "path",
                Edit::insert(Place::End, "t"),
                "<SVG><PATH D=x>t</path></SVG>",
            ),
            ("<PRE>\na</PRE>", "pre", Edit::set_text("\nb"), "<PRE>\n\nb</PRE>"),
            ("<PRE>a</PRE>", "pre", Edit::set_text("\nb"), "<PRE>\n\nb</PRE>"),
            (
                "<BODY><P>a</P></BODY></HTML>",
                "body",
                Edit::insert_markup(Place::End, "<hr>"),
                "<BODY><P>a</P><hr></BODY></HTML>",
            ),
        ],
    );
}

#[test]
fn a_tree_with_no_spelling_still_keeps_the_rest() {
    for parse in PARSERS {
        let edited = parse("<P>a</P><I >&#65;</I>")
            .rewrite("p", |_| Edit::insert(Place::End, Node::element("div")))
            .unwrap();
        assert_eq!(edited.to_source_lossy(), "<P>a<div></div></P><I >&#65;</I>");
    }
}

#[test]
fn maps_prunes_and_passes_keep_the_source_too() {
    for parse in PARSERS {
        let page = parse("<P>&#65;<!--c-->&#66;<B >b</B><U>u</U>")
            .prune(|node| node.as_comment().is_none().then(|| node.clone()));
        let page = page.map(|node| {
            if node.has_name("b") { node.with_attribute("id", "x") } else { node.clone() }
        });
        let page = Pass::prune(|node| {
            if node.has_name("u") { node.children().to_vec() } else { vec![node.clone()] }
        })
        .run(&page);
        assert_eq!(page.to_source().unwrap(), "<P>&#65;&#66;<B id=\"x\" >b</B>u");
    }
}

#[test]
fn a_cleaned_version_or_one_without_source_is_canonical() {
    let source = "<P>a</P><img src=x onerror=y()";
    let (page, options) = (Html::parse(source), SanitizeOptions::default());
    assert!(Node::ptr_eq(page.sanitize(&options).document(), page.document()));
    for version in [
        page.sanitize(&options),
        page.sanitize(&options).map(Node::clone).edit_all([]).unwrap(),
        page.distill(&DistillOptions::default()),
        Pass::sanitize(options).then(Pass::map(Node::clone)).run(&page),
        Html::from_document(page.document().clone()),
    ] {
        assert_eq!(version.to_source().unwrap(), "<p>a</p>");
    }
    let unretained = standard::parse(source, &ParseOptions::default()).unwrap().into_html();
    assert_eq!(
        (unretained.to_source().unwrap(), unretained.parsed_source()),
        (unretained.to_html(), None)
    );
}

#[test]
fn changing_every_element_takes_work_in_proportion() {
    for parse in PARSERS {
        for unit in ["<b><p>x</b>y</p>", "<div>", "<li>x</li>", "<table>x<br></table>"] {
            let [small, large] = [100, 1_000].map(|count| {
                let page = parse(&unit.repeat(count));
                let edited = page.rewrite("*", |_| Edit::set_attribute("a", "b")).unwrap();
                measure(|| drop(edited.to_source().unwrap()))
            });
            assert!(large.count_total < 12 * small.count_total, "{unit}: {small:?} {large:?}");
            assert!(large.bytes_total < 15 * small.bytes_total, "{unit}: {small:?} {large:?}");
        }
    }
}

#[test]
#[ignore = "needs the real pages"]
fn marking_every_link_changes_no_other_byte() {
    for (name, source) in pages() {
        for parse in PARSERS {
            let marked = parse(&source)
                .rewrite("a", |link| link.with_attribute("data-marked", "1"))
                .unwrap();
            let written = marked.to_source().unwrap();
            assert!(written.replace(" data-marked=\"1\"", "") == source, "{name}");
            assert!(parse(&written) == marked, "{name}");
        }
    }
}

#[test]
#[ignore = "needs the real pages"]
fn restructuring_real_pages_reparses_and_leaves_the_head_alone() {
    for (name, source) in pages() {
        for parse in PARSERS {
            let page = parse(&source);
            for (selector, edit) in [
                ("body script, img", Edit::remove()),
                ("span", Edit::unwrap()),
                ("h2", Edit::rename("h3").and(Edit::insert_markup(Place::After, "<hr>"))),
                ("li", Edit::insert(Place::End, "!")),
            ] {
                let edited = page.rewrite(selector, |_| edit.clone()).unwrap();
                let written = edited.to_source_lossy();
                assert!(
                    parse(&written) == edited || parse(&edited.to_html()) != edited,
                    "{name}: {selector}"
                );
                let first =
                    page.select(selector).unwrap().next().and_then(|first| page.span(first.node()));
                let head = page
                    .select("title")
                    .unwrap()
                    .next()
                    .and_then(|title| page.span(title.node()))
                    .map_or(0, |span| span.bytes().end);
                assert!(
                    written.starts_with(
                        &source[..first.map_or(head, |first| head.min(first.bytes().start))]
                    ),
                    "{name}: {selector}"
                );
            }
        }
    }
}
