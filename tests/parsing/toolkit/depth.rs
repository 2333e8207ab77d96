//! The lenient cap, the standard dialect's lack of one, and the limits on size.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};

use coppice_html::edit::MapError;
use coppice_html::json::is_html_document;
use coppice_html::tree::LimitError;
use coppice_html::{Dialect, DistillOptions, Html, Node, SanitizeOptions};

use crate::support::on_small_stack;

/// `depth` elements around some text.
pub fn nested(depth: usize) -> Node {
    Node::document([
        (0..depth).fold(Node::text("x"), |inner, _| Node::element("b").with_child(inner))
    ])
}

#[test]
fn the_parser_appends_to_the_deepest_element() {
    let (open, close) = ("<b>".repeat(64), "</b>".repeat(64));
    for (past, kept) in [
        ("a<i>b<br>c</i>d", "abcd"),
        ("<b>a</b>b", "ab"),
        ("a<script>b<</script><!--c-->", "ab&lt;<!--c-->"),
        ("<script></script>", ""),
    ] {
        let page = Html::parse(format!("{open}{past}{close}after"));
        assert_eq!(page.to_html(), format!("{open}{kept}{close}after"));
        assert_eq!(Html::parse(page.to_html()), page);
    }
}

#[test]
fn traversals_stop_at_the_node_at_the_cap() {
    let page = Html::from_document(nested(70));
    assert_eq!(page.walk().count(), 66);
    assert_eq!(page.fold(|_, below: Vec<usize>| 1 + below.iter().sum::<usize>()), 66);
    assert_eq!(page.to_html(), "<b>".repeat(65) + &"</b>".repeat(65));
    assert_eq!(page.to_text(), "");
    assert_eq!(Html::from_document(nested(64)).to_text(), "x");

    let at_cap = page.walk().last().unwrap();
    let renamed = page.map(|node| node.with_name("i"));
    assert!(Node::ptr_eq(renamed.walk().last().unwrap(), at_cap));
    assert_eq!(renamed.filter(|node| node.has_name("i")).len(), 64);
    assert!(page.prune(|node| Some(node.clone())).walk().last().unwrap().children().is_empty());
    assert_eq!(page.sanitize(&SanitizeOptions::default()).document().height(), 66);
}

#[test]
fn checked_calls_refuse_a_tree_past_the_cap() {
    assert!(is_html_document(&nested(64)) && !is_html_document(&nested(65)));
    assert_eq!(Html::try_from_document(nested(65)), Err(LimitError::TooDeep));

    let page = Html::try_from_document(nested(64)).unwrap();
    let wrap = |node: &Node| {
        if node.has_name("b") { Node::element("i").with_child(node) } else { node.clone() }
    };
    assert_eq!(
        page.try_map(|node| Ok::<_, Infallible>(wrap(node))),
        Err(MapError::Limit(LimitError::TooDeep))
    );
    assert_eq!(
        page.try_prune(|node| Ok::<_, Infallible>([wrap(node)])),
        Err(MapError::Limit(LimitError::TooDeep))
    );
    assert_eq!(page.try_map(|_| Err("stop")), Err(MapError::Handler("stop")));
    assert_eq!(page.try_prune(|_| Err::<Vec<Node>, _>("stop")), Err(MapError::Handler("stop")));
}

#[test]
fn sharing_that_describes_a_huge_tree_saturates_or_is_refused() {
    let page = Html::parse("<b>".repeat(64) + "x");
    let double = |node: &Node| node.with_children(node.children().iter().chain(node.children()));
    let huge = page.map(double);
    assert_eq!(huge.document().expanded_nodes(), u32::MAX as usize);
    assert_eq!(huge.span(page.walk().last().unwrap()).map(|span| span.bytes()), Some(192..193));
    assert_eq!(
        page.try_map(|node| Ok::<_, Infallible>(double(node))),
        Err(MapError::Limit(LimitError::TooManyNodes))
    );

    let long = Node::text("x".repeat(1 << 20));
    assert_eq!(
        Html::try_from_document(Node::document(vec![long; 4096])),
        Err(LimitError::TooManyBytes)
    );
}

#[test]
fn the_standard_dialect_reaches_every_depth_on_a_small_stack() {
    const DEPTH: usize = 100_000;
    on_small_stack(|| {
        let page = Html::from_document(nested(DEPTH).with_dialect(Dialect::Standard));
        assert_eq!(page.walk().count(), DEPTH + 2);
        assert_eq!(page.to_html().len(), 7 * DEPTH + 1);
        assert!(format!("{page:?}").contains("<b>[\"x\"]"));
        assert_eq!(
            page.map(|node| node.as_text().map_or(node.clone(), |_| "y".into())).to_text(),
            "y"
        );
        assert_eq!(page.prune(|node| node.as_text().is_none().then(|| node.clone())).to_text(), "");
        assert_eq!(page.sanitize(&SanitizeOptions::default().elements(["p"])).to_html(), "x");
        assert_eq!(page.distill(&DistillOptions::default()).to_html(), "<b>x</b>");

        let loaded = Html::from_json(&page.to_json()).unwrap();
        let hasher = RandomState::new();
        assert!(loaded == page && hasher.hash_one(&loaded) == hasher.hash_one(&page));
        assert!(serde_json::to_string(&page).unwrap_err().to_string().contains("deeper"));
    });
}
