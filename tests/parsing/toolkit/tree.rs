//! Nodes, and the functions that work on a bare one.

use std::collections::HashSet;

use coppice_html::lenient::parse_document;
use coppice_html::render::{render_html, render_text};
use coppice_html::syntax::{Namespace, REGION_ELEMENTS};
use coppice_html::tree::*;
use coppice_html::{Html, SanitizeOptions};

#[test]
fn a_node_is_one_pointer_and_crosses_threads() {
    fn shareable<T: Send + Sync + Clone + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    shareable::<Node>();
    shareable::<Html>();
    assert_eq!(size_of::<Node>(), size_of::<usize>());
}

#[test]
fn equality_and_hashing_go_by_structure() {
    let parsed = parse_document("<p A='&lt;' b=1>x</p>");
    let built = Node::document([Node::element("P")
        .with_attribute("a", "<")
        .with_attribute("B", "1")
        .with_child("x")]);
    assert_eq!(
        HashSet::from([parsed.clone(), built, parsed.with_dialect(Dialect::Standard)]).len(),
        1
    );

    let different = [
        "<p a>",
        "<p a=''>",
        "<p a b>",
        "<p b a>",
        "<q a>",
        "a",
        "<!--a-->",
        "<b><i></b>",
        "<b></b><i>",
    ];
    for (a, b) in different.iter().flat_map(|a| different.iter().map(move |b| (a, b))) {
        assert_eq!(parse_document(a) == parse_document(b), a == b, "{a} {b}");
    }
    assert_ne!(Node::element("a"), Node::element_in(Namespace::Svg, "a"));
}

#[test]
fn a_changed_copy_shares_the_rest() {
    let link = parse_document("<a href=/a title=t><b>x</b></a>").children()[0]
        .with_dialect(Dialect::Standard);
    let changed = link
        .with_attribute("HREF", "/b")
        .with_attribute("rel", "me")
        .without_attribute("title")
        .with_name("X-Link");
    assert_eq!(format!("{changed:?}"), r#"<x-link href="/b" rel="me">[<b>["x"]]"#);
    assert_eq!(
        format!("{:#?}", link.with_name("x-link")),
        "<x-link href=\"/a\" title=\"t\">\n  <b>\n    \"x\""
    );
    assert!(
        Node::ptr_eq(&changed.children()[0], &link.children()[0])
            && changed.dialect() == Dialect::Standard
    );

    let same = [
        link.with_attribute("href", "/a"),
        link.without_attribute("id"),
        link.with_name("A"),
        link.with_children(link.children()),
        link.with_attributes(link.attributes()),
    ];
    assert!(same.iter().all(|same| Node::ptr_eq(same, &link)));
    assert_eq!((link.height(), link.expanded_nodes(), link.expanded_bytes()), (2, 3, 15));
}

#[test]
fn qualified_names() {
    let node = Node::element_in(Namespace::from_uri("urn:x"), "x:Item")
        .with_attributes([AttributeBuf::new("xlink:href", "a").in_namespace(Namespace::XLink)]);
    assert_eq!(
        (node.prefix(), node.local_name(), node.namespace().map(Namespace::uri)),
        (Some("x"), Some("Item"), Some("urn:x"))
    );
    assert_eq!(
        node.attributes().map(|a| (a.prefix(), a.local_name())).next(),
        Some((Some("xlink"), "href"))
    );
    assert_eq!(Node::element("o:p").local_name(), Some("o:p"));
}

#[test]
fn the_bare_functions_compose() {
    let document = parse_document("<nav>x</nav><main><p>Keep<!-- drop --></p></main>");
    let (region, derivations) = extract_region(&document, REGION_ELEMENTS);
    assert!(Node::ptr_eq(derivations.source(&region).unwrap(), &document.children()[1]));
    assert!(Node::ptr_eq(&extract_region(&document, ["article"]).0, &document));

    let (pruned, derivations) =
        prune_document(&region, |node| node.as_comment().is_none().then(|| node.clone()));
    assert_eq!((render_html(&pruned).as_str(), derivations.len()), ("<p>Keep</p>", 2));
    let (lowered, _) = rewrite_document(&document, |node| {
        node.as_text().map_or(node.clone(), |text| text.to_lowercase().into())
    });
    assert_eq!(render_text(&lowered), "x\nkeep");

    let categories: Vec<_> = walk_nodes(&region).map(Node::category).collect();
    assert_eq!(
        categories,
        [Category::Document, Category::Element, Category::Text, Category::Comment]
    );
    assert_eq!(fold_node(&region, |_, below: Vec<usize>| below.iter().sum::<usize>().max(1)), 2);

    assert_eq!(
        merge_text(["a ".into(), "".into(), "b".into(), Node::element("br"), "".into()]),
        ["a b".into(), Node::element("br")]
    );
    let (collapsed, derivations) = collapse_text([" a \n b ", "c"]);
    assert_eq!((derivations.len(), collapsed), (1, vec![" a b ".into(), "c".into()]));
}

#[test]
fn what_a_handler_returns_for_the_root() {
    let page = Html::parse("<p>a</p>");
    let is_root = |node: &Node| node.category() == Category::Document;
    let ignored = page.map(|node| if is_root(node) { "x".into() } else { node.clone() });
    assert!(Node::ptr_eq(ignored.document(), page.document()));
    assert_eq!(
        page.prune(|node| if is_root(node) {
            vec!["x".into(), "y".into()]
        } else {
            vec![node.clone()]
        })
        .to_html(),
        "xy"
    );
    assert_eq!(page.prune(|_| None).document(), &Node::document([""; 0]));
}

#[test]
fn a_node_placed_twice_is_seen_twice() {
    let item = Node::element("li").with_child("a");
    let page = Html::from_document(Node::element("ul").with_children([&item, &item]));
    assert_eq!(
        (page.walk().count(), page.to_html().as_str()),
        (6, "<ul><li>a</li><li>a</li></ul>")
    );
    assert_eq!(
        page.map(|node| node.as_text().map_or(node.clone(), |_| "b".into())).to_text(),
        "b\nb"
    );
    assert_eq!(page.path_of(&item), Some(Path::from([0, 0])));
    assert!(Node::ptr_eq(page.get(&Path::from([0, 1])).unwrap(), &item));
}

#[test]
fn a_rewrite_allocates_what_it_changes() {
    let page = Html::parse("<li><b>item</b>".repeat(20_000));
    page.document();
    let identity = allocation_counter::measure(|| {
        assert!(Node::ptr_eq(page.map(Node::clone).document(), page.document()))
    });
    assert!(identity.count_total < 20, "{identity:?}");

    let target = &page.document().children()[12_345];
    let one = allocation_counter::measure(|| {
        std::mem::forget(
            page.map(|node| if Node::ptr_eq(node, target) { "x".into() } else { node.clone() }),
        )
    });
    assert!(one.bytes_current < 4096, "{one:?}");
}

#[test]
fn text_is_joined_across_the_seams_of_a_wide_list() {
    for gap in [1, 2, 31, 32, 33, 700] {
        let unit = |n: usize| if n.is_multiple_of(gap) { "t<script></script>" } else { "t<br>" };
        let clean = Html::parse((0..1500).map(unit).collect::<String>())
            .sanitize(&SanitizeOptions::default());
        assert_eq!(
            clean,
            Html::parse((0..1500).map(unit).collect::<String>().replace("<script></script>", ""))
        );
    }
}
