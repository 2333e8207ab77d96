//! What may join a page: text that stays text in a browser, templates, and deep subtrees.

use coppice_html::edit::EditError;
use coppice_html::tree::LimitError;
use coppice_html::{Dialect, Edit, Html, Node, Path, Place};

use crate::edit::at;

const TAG: &str = "<img src=x onerror=f()>";

#[track_caller]
fn refused_at(result: Result<Html, EditError>) -> Path {
    match result {
        Err(EditError::Unwritable { path, .. }) => path,
        other => panic!("{other:?}"),
    }
}

#[test]
fn text_that_a_browser_would_read_as_markup_is_refused() {
    let ending = |name: &str| format!("</{name}>{TAG}");
    let styled = format!("<svg></svg><div><style>{TAG}</style></div>");
    let titled = format!("<div><a title='{}'></a></div>", ending("xmp"));
    let mut rows = vec![
        ("<svg><style></style></svg>".to_owned(), "style", Edit::set_text(TAG)),
        ("<math><g><script></script></g></math>".into(), "script", Edit::insert(Place::End, TAG)),
        ("<svg><style></style></svg>".into(), "style", Edit::set_text("<![CDATA[]]><b>")),
        (styled.clone(), "div", Edit::move_to(Place::End, [0].into())),
        (styled.clone(), "div", Edit::wrap(Node::element("svg"))),
        (styled, "div", Edit::rename("math")),
        (format!("<svg><desc><style>{TAG}</style></desc></svg>"), "desc", Edit::unwrap()),
        (titled, "div", Edit::rename("xmp")),
        ("<p>".into(), "p", Edit::replace(Node::doctype("html", Some(&format!(">{TAG}")), None))),
    ];
    for name in ["noscript", "XMP", "iframe", "noembed", "noframes"] {
        let source = format!("<{name}><a></a><style></style></{name}>");
        rows.extend([
            (source.clone(), "a", Edit::set_attribute("title", ending(name))),
            (source.clone(), "a", Edit::insert(Place::End, Node::comment(ending(name)))),
            (source, "style", Edit::set_text(ending(name))),
        ]);
    }
    for (source, selector, edit) in rows {
        let page = Html::parse(&source);
        refused_at(page.edit(&at(&page, selector), edit));
    }

    let page = Html::parse("<p></p><svg><style></style></svg>");
    assert_eq!(refused_at(page.rewrite("p, style", |_| Edit::set_text(TAG))), [1, 0].into());
    let style = Node::element("style").with_child(TAG);
    let page = Html::parse_standard("<svg></svg>").unwrap();
    refused_at(page.edit(&at(&page, "svg"), Edit::insert(Place::End, style)));
    let page = Html::parse("<noscript></noscript>");
    let page = Html::from_document(page.document().with_dialect(Dialect::StandardScriptless));
    refused_at(page.edit(&[0].into(), Edit::insert(Place::End, Node::comment(ending("noscript")))));
}

#[test]
fn harmless_text_and_what_was_markup_already_are_accepted() {
    let exposed = "<svg><style><b></style></svg>";
    for (source, selector, edit, expected) in [
        ("<svg><style></style>", "style", Edit::set_text("a > b, 1 < 2"), "a > b, 1 < 2"),
        ("<svg><style></style>", "style", Edit::set_text("<![CDATA[a<b]]>"), "<![CDATA[a<b]]>"),
        ("<svg><foreignObject><script></script>", "script", Edit::set_text("a<b"), "a<b"),
        ("<noscript><a>", "a", Edit::set_attribute("title", "</xmp>"), "\"</xmp>\""),
        ("<noscript><a>", "a", Edit::set_text("</noscript>"), "&lt;/noscript&gt;"),
        (exposed, "style", Edit::set_attribute("id", "s"), "<style id=\"s\"><b>"),
        (exposed, "svg", Edit::wrap(Node::element("div")), exposed),
        ("<p>", "p", Edit::rename("div").and(Edit::set_markup(exposed)), exposed),
    ] {
        let page = Html::parse(source);
        let written = page.edit(&at(&page, selector), edit).unwrap().to_html();
        assert!(written.contains(expected), "{written}");
    }
}

#[test]
fn a_template_has_its_content_and_nothing_else() {
    let page = Html::parse_standard("<p></p><template>a</template>").unwrap();
    let (paragraph, content) = (at(&page, "p"), at(&page, "template").child(0));
    let stray = Node::template_content(["x"]);
    for (path, edit) in [
        (&content, Edit::insert(Place::After, "x")),
        (&content, Edit::insert(Place::Before, "x")),
        (&content, Edit::remove()),
        (&content, Edit::replace("x")),
        (&content, Edit::wrap(Node::element("b"))),
        (&paragraph, Edit::move_to(Place::After, content.clone())),
        (&paragraph, Edit::insert(Place::End, &stray)),
        (&paragraph, Edit::replace(Node::element("b").with_child(&stray))),
    ] {
        refused_at(page.edit(path, edit));
    }

    let template = Node::element("template");
    for (path, edit, expected) in [
        (&content, Edit::replace(stray), "<p></p><template>x</template>"),
        (
            &paragraph,
            Edit::insert(Place::End, template.with_children(["x", "y"])),
            "<p><template>xy</template></p><template>a</template>",
        ),
        (
            &paragraph,
            Edit::wrap(template),
            "<body><template><p></p></template><template>a</template>",
        ),
    ] {
        assert_eq!(page.edit(path, edit).unwrap(), Html::parse_standard(expected).unwrap());
    }
}

#[test]
fn the_page_decides_how_deep_an_added_subtree_may_be() {
    let nest = (0..99).fold(Node::text("deep"), |inner, _| Node::element("div").with_child(inner));
    let added = Node::element("div").with_children([Node::text("a"), Node::text("b"), nest]);
    let page = Html::parse_standard("").unwrap();
    let edited = page.edit(&at(&page, "body"), Edit::insert(Place::End, &added)).unwrap();
    assert_eq!(edited, Html::parse_standard(format!("<div>ab{}deep", "<div>".repeat(99))).unwrap());

    let refused = Html::parse("").edit(&Path::root(), Edit::insert(Place::End, added));
    assert!(matches!(refused, Err(EditError::Limit(LimitError::TooDeep))));
}

#[test]
fn markup_past_a_limit_names_its_place_and_its_cause() {
    let page = Html::parse_standard("<p>").unwrap();
    let error = page.edit(&at(&page, "p"), Edit::set_markup("<span>".repeat(10_001))).unwrap_err();
    let EditError::Markup { cause, .. } = &error else { panic!("{error}") };
    assert_eq!(cause.code(), "BUDGET_EXCEEDED");
    assert_eq!(error.to_string(), format!("cannot parse the markup to insert at /0/1/0: {cause}"));
}
