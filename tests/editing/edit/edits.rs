//! Each edit, each refusal, batches, and following a node.

use coppice_html::edit::EditError;
use coppice_html::tree::LimitError;
use coppice_html::{Edit, Html, Node, Path, Place};

use crate::edit::at;
use crate::support::{PARSERS, on_small_stack};

/// Makes edits at the first matches of some selectors, with both parsers, and checks the source.
#[track_caller]
fn check(source: &str, edits: impl Fn(&Html) -> Vec<(&'static str, Edit)>, expected: &str) {
    for parse in PARSERS {
        let page = parse(source);
        let edited = page
            .edit_all(edits(&page).into_iter().map(|(selector, edit)| (at(&page, selector), edit)))
            .unwrap();
        assert_eq!(edited.to_source().unwrap(), expected);
        assert_eq!(edited, parse(expected));
    }
}

#[track_caller]
fn check_one(source: &str, selector: &'static str, edit: Edit, expected: &str) {
    check(source, |_| vec![(selector, edit.clone())], expected);
}

#[track_caller]
fn refuses(source: &str, edits: impl Fn(&Html) -> Vec<(&'static str, Edit)>, cause: &str) {
    for parse in PARSERS {
        let page = parse(source);
        let result = page
            .edit_all(edits(&page).into_iter().map(|(selector, edit)| (at(&page, selector), edit)));
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn structure() {
    let page = "<p>a<b>b</b>c</p>";
    for (edit, expected) in [
        (Edit::replace(Node::element("hr").with_name("br")), "<p>a<br>c</p>"),
        (Edit::replace("<"), "<p>a&lt;c</p>"),
        (Edit::replace(Node::document(["x", "y"])), "<p>axyc</p>"),
        (Edit::replace(Node::element("i").with_child("x").with_child("y")), "<p>a<i>xy</i>c</p>"),
        (Edit::remove(), "<p>ac</p>"),
        (Edit::unwrap(), "<p>abc</p>"),
        (Edit::wrap(Node::element("i").with_child("w")), "<p>a<i>w<b>b</b></i>c</p>"),
        (Edit::rename("EM"), "<p>a<em>b</em>c</p>"),
        (Edit::set_text("<x>"), "<p>a<b>&lt;x&gt;</b>c</p>"),
        (Edit::set_text(""), "<p>a<b></b>c</p>"),
        (Edit::set_markup("<i>x</i>&lt;"), "<p>a<b><i>x</i>&lt;</b>c</p>"),
        (Edit::replace_markup("1<i>x</i>"), "<p>a1<i>x</i>c</p>"),
        (None.into(), page),
        (
            Edit::insert(Place::Before, "1").and(Edit::insert(Place::Before, "2")),
            "<p>a12<b>b</b>c</p>",
        ),
        (Edit::insert(Place::Start, "1").and(Edit::insert(Place::End, "2")), "<p>a<b>1b2</b>c</p>"),
        (Edit::insert_markup(Place::After, "<i>&amp;</i>1"), "<p>a<b>b</b><i>&amp;</i>1c</p>"),
    ] {
        check_one(page, "b", edit, expected);
    }
    check_one("<script>a</script>", "script", Edit::set_text("1 < 2"), "<script>1 < 2</script>");
    check_one("<script>a</script>", "script", Edit::set_text(""), "<script></script>");
    check_one(
        "<template>a</template>",
        "template",
        Edit::insert_markup(Place::End, "<b>b</b>"),
        "<template>a<b>b</b></template>",
    );
    check_one("<p><template>a</template></p>", "template", Edit::unwrap(), "<p>a</p>");
    check_one("<p><template>a</template></p>", "template", Edit::rename("b"), "<p><b>a</b></p>");
    check_one("<p><b>a</b></p>", "b", Edit::rename("template"), "<p><template>a</template></p>");
}

#[test]
fn attributes_and_tokens() {
    let page = "<p class='a  b\tab' ID=x>";
    for (edit, expected) in [
        (Edit::set_attribute("id", "y"), "<p class='a  b\tab' ID=y>"),
        (Edit::set_attribute("id", "\"y z"), "<p class='a  b\tab' ID=\"&quot;y z\">"),
        (Edit::set_attribute("class", "'\""), "<p class='&#39;\"' ID=x>"),
        (Edit::set_attribute("Title", "t"), "<p class='a  b\tab' ID=x title=\"t\">"),
        (Edit::remove_attribute("CLASS"), "<p ID=x>"),
        (Edit::add_class("c").and(Edit::add_class("a")), "<p class='a  b\tab c' ID=x>"),
        (Edit::remove_class("b"), "<p class='a  ab' ID=x>"),
        (Edit::remove_class("ab"), "<p class='a  b' ID=x>"),
        (Edit::rename_class("a", "z"), "<p class='z  b\tab' ID=x>"),
        (Edit::rename_class("a", "b"), "<p class='b\tab' ID=x>"),
        (
            Edit::add_token("rel", "me").and(Edit::remove_token("id", "x")),
            "<p class='a  b\tab' rel=\"me\">",
        ),
    ] {
        check_one(page, "p", edit, expected);
    }
}

#[test]
fn an_edit_that_changes_nothing_keeps_the_root() {
    let page = Html::parse("<p id=a class=b>c</p>");
    let same = Edit::set_attribute("id", "a")
        .and(Edit::add_class("b"))
        .and(Edit::remove_class("z"))
        .and(Edit::set_text("c"));
    for next in [
        page.edit(&[0].into(), same.and(Edit::rename("p"))),
        page.rewrite("p", Node::clone),
        page.edit(&[0].into(), page.document().children()[0].clone()),
        page.edit_all([]),
        page.rewrite("a", |_| Edit::remove()),
    ] {
        assert!(Node::ptr_eq(next.unwrap().document(), page.document()));
    }
}

#[test]
fn markup_is_parsed_in_its_parents_context() {
    let table = "<table><tbody><tr><td>a</td></tr></tbody></table>";
    check_one(
        table,
        "td",
        Edit::insert_markup(Place::Before, "<th>h</th>"),
        &table.replace("<td>", "<th>h</th><td>"),
    );
    check_one(table, "td", Edit::replace_markup("<th>a</th>"), &table.replace("td", "th"));
    check_one(table, "tr", Edit::set_markup("<th>a</th>"), &table.replace("td", "th"));
    check_one(
        "<svg></svg>",
        "svg",
        Edit::insert_markup(Place::End, "<g></g>"),
        "<svg><g></g></svg>",
    );
    check_one(
        "<style>a</style>",
        "style",
        Edit::insert_markup(Place::End, "<b>"),
        "<style>a<b></style>",
    );
    check_one(
        "<o:p></o:p>",
        "o\\:p",
        Edit::insert_markup(Place::End, "<b>x</b>"),
        "<o:p><b>x</b></o:p>",
    );
}

#[test]
fn moves() {
    let page = "<div><i>1</i>a<B >2</B>b</div><p></p>";
    check(
        page,
        |page| vec![("b", Edit::move_to(Place::Before, at(page, "i")))],
        "<div><B >2</B><i>1</i>ab</div><p></p>",
    );
    check(
        page,
        |page| {
            vec![
                ("b", Edit::move_to(Place::End, at(page, "p"))),
                ("b", Edit::add_class("m")),
                ("i", Edit::move_to(Place::Start, at(page, "b"))),
                ("div", Edit::remove()),
            ]
        },
        "<p><B class=\"m\" ><i>1</i>2</B></p>",
    );
    refuses(page, |page| vec![("div", Edit::move_to(Place::After, at(page, "b")))], "into itself");
    refuses(
        page,
        |page| {
            vec![
                ("i", Edit::move_to(Place::End, at(page, "b"))),
                ("b", Edit::move_to(Place::End, at(page, "i"))),
            ]
        },
        "into itself",
    );
}

#[test]
fn bad_requests() {
    for (source, selector, edit, cause) in [
        ("<br>", "br", Edit::insert(Place::End, "x"), "void element"),
        ("<br>", "br", Edit::set_text("x"), "void element"),
        ("<p>x", "p", Edit::rename("br"), "void element"),
        (
            "<p>",
            "p",
            Edit::replace(Node::element("b").with_child(Node::element("hr").with_child("x"))),
            "void element",
        ),
        ("<script></script>", "script", Edit::set_text("</SCRIPT>"), "would end"),
        ("<script></script>", "script", Edit::set_text("</script/"), "would end"),
        ("<script></scr</script>", "script", Edit::insert(Place::End, "ipt>"), "would end"),
        ("<script></script>", "script", Edit::set_text("<!--<script>"), "never end"),
        ("<p>&lt;/style>", "p", Edit::rename("style"), "would end"),
        ("<title></title>", "title", Edit::insert(Place::End, Node::element("b")), "only text"),
        ("<p>", "p", Edit::insert(Place::End, Node::comment("-->")), "read back"),
        ("<p>", "p", Edit::rename("a b"), "element name"),
        ("<p>", "p", Edit::set_attribute("a>", ""), "attribute name"),
        ("<p>", "p", Edit::add_class(" "), "word"),
        ("<p>", "p", Edit::wrap("x".into()), "wrapper"),
    ] {
        refuses(source, |_| vec![(selector, edit.clone())], cause);
    }

    let page = Html::parse("text");
    assert!(
        matches!(page.replace(&[1].into(), "x"), Err(EditError::StalePath { path, .. }) if path == [1].into())
    );
    for (path, edit) in [
        (Path::from([0]), Edit::add_class("a")),
        (Path::from([0]), Edit::insert(Place::End, "x")),
        (Path::from([0]), Edit::unwrap()),
        (Path::root(), Edit::remove()),
        (Path::root(), Edit::insert(Place::After, "x")),
        (Path::root(), Edit::move_to(Place::After, [0].into())),
    ] {
        assert!(matches!(page.edit(&path, edit), Err(EditError::WrongTarget { .. })));
    }
    assert!(matches!(page.rewrite("a[", Node::clone), Err(EditError::Selector(_))));

    let deep = Html::parse("<b>".repeat(64));
    assert!(matches!(
        deep.edit(&[0].into(), Edit::wrap(Node::element("i"))),
        Err(EditError::Limit(LimitError::TooDeep))
    ));
    let huge = (0..40)
        .fold(Node::text("x"), |inner, _| Node::element("b").with_children([&inner, &inner]));
    assert!(matches!(
        page.replace(&[0].into(), huge),
        Err(EditError::Limit(LimitError::TooManyNodes))
    ));
}

#[test]
fn conflicts() {
    for (first, inner, second) in [
        (Edit::remove(), "p", Edit::unwrap()),
        (Edit::remove(), "p", Edit::add_class("a")),
        (Edit::remove(), "b", Edit::add_class("a")),
        (Edit::replace("x"), "b", Edit::insert(Place::After, "y")),
        (Edit::set_text("x"), "p", Edit::insert(Place::End, "y")),
        (Edit::set_text("x"), "b", Edit::unwrap()),
        (Edit::set_markup("x"), "p", Edit::set_text("y")),
        (Edit::set_markup("x"), "b", Edit::unwrap()),
        (Edit::replace_markup("x"), "p", Edit::remove()),
        (Edit::set_attribute("ID", "a"), "p", Edit::remove_attribute("id")),
        (Edit::rename("a"), "p", Edit::rename("i")),
        (Edit::set_attribute("class", "a"), "p", Edit::add_class("b")),
        (Edit::add_class("a"), "p", Edit::remove_class("a")),
    ] {
        refuses(
            "<p><b></b></p>",
            |_| vec![("p", first.clone()), (inner, second.clone())],
            "conflict",
        );
    }
    check(
        "<p><b></b></p><hr>",
        |_| {
            vec![
                ("b", Edit::remove()),
                ("p", Edit::remove()),
                ("p", Edit::insert_markup(Place::After, "<br>")),
            ]
        },
        "<br><hr>",
    );
}

#[test]
fn a_rewrite_hands_over_inner_matches_first() {
    for parse in PARSERS {
        let mut count = 0;
        let numbered = parse("<div><div></div></div><div></div>").rewrite("div", |div| {
            count += 1;
            div.with_attribute("n", count.to_string())
        });
        assert_eq!(
            numbered.unwrap().to_source().unwrap(),
            r#"<div n="2"><div n="1"></div></div><div n="3"></div>"#
        );
    }
}

#[test]
fn a_pasted_node_keeps_its_span() {
    let page = Html::parse("<b>a</b><i></i><hr>");
    let bold = &page.document().children()[0];
    let twice = page.replace(&[2].into(), bold).unwrap();
    let once = twice.edit(&[0].into(), Edit::remove()).unwrap();
    let never = once.edit(&[1].into(), Edit::remove()).unwrap();
    let again = never.edit(&[0].into(), Edit::insert(Place::End, bold)).unwrap();
    let spans = [&twice, &once, &never, &again]
        .map(|version| version.span(&bold.children()[0]).map(|span| span.bytes()));
    assert_eq!(spans, [Some(3..4), Some(3..4), None, Some(3..4)]);
    assert_eq!((twice.span(bold), twice.path_of(bold)), (page.span(bold), Some([0].into())));
}

#[test]
fn a_node_is_followed_through_versions() {
    let parsed = Html::parse("<p>a<br>b</p><hr>");
    for first in [Html::from_document(parsed.document().clone()), parsed] {
        let last = first
            .edit(&[0].into(), Edit::rename("div").and(Edit::wrap(Node::element("main"))))
            .unwrap();
        let last = last
            .map(|node| node.with_attribute("id", "x"))
            .rewrite("br", |_| Edit::remove())
            .unwrap();
        let follow =
            |path: Path| last.follow(&first, first.get(&path).unwrap()).map(|cursor| cursor.path());
        assert_eq!(
            [follow([0].into()), follow([1].into()), follow([0, 1].into())],
            [Some([0, 0].into()), Some([1].into()), None]
        );
        assert_eq!(follow([0, 2].into()), first.parsed_source().map(|_| [0, 0, 0].into()));
    }
}

#[test]
fn edits_reach_any_depth_on_a_small_stack() {
    on_small_stack(|| {
        let source = "<span>".repeat(9_000) + "x";
        let page = Html::parse_standard(&source).unwrap();
        let edited =
            page.replace(&page.path_of(page.walk().last().unwrap()).unwrap(), "y").unwrap();
        assert_eq!(edited.to_source().unwrap(), source.replace('x', "y"));
        assert_eq!(
            edited
                .rewrite("span", |span| span.with_name("q"))
                .unwrap()
                .filter(|node| node.has_name("q"))
                .len(),
            9_000
        );
    });
}
