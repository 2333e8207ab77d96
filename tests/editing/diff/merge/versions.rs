//! Merges of versions that share nodes.

use coppice_html::merge::merge;
use coppice_html::{Edit, Html, Node, SanitizeOptions};

use crate::support::PARSERS;

#[test]
fn versions_of_one_parse_get_the_same_care() {
    for parse in PARSERS {
        let base = parse("<p>a</p><p>b</p><table><tr><td>1<td>2</table>");
        let typed = |at: usize, text: &str| base.splice_source(at..at, text).unwrap();
        for (ours, theirs) in [
            (typed(2, " id=x"), typed(10, " id=x")),
            (typed(32, "<td>0"), typed(37, "<tr><td>3<td>4")),
        ] {
            assert!(!merge(&base, &ours, &theirs).conflicts().is_empty(), "{ours}");
        }
    }
}

#[test]
fn an_unchanged_side_gives_the_other() {
    let (base, side) = (Html::parse("<p>a"), Html::parse("<p>b"));
    for unchanged in [base.clone(), Html::parse("<p>a")] {
        for merged in [merge(&base, &side, &unchanged), merge(&base, &unchanged, &side)] {
            assert!(Node::ptr_eq(merged.to_version().unwrap().document(), side.document()));
        }
    }
    let respelled = base.splice_source(1..2, "P").unwrap();
    assert_eq!(merge(&base, &side, &respelled).to_source(), "<P>b");
}

#[test]
fn a_merge_of_related_versions_shares_what_neither_changed() {
    for parse in PARSERS {
        let base = parse(&String::from_iter((0..3000).map(|n| format!("<p>one two {n:05}</p>"))));
        let edited = base.rewrite("p:nth-child(7)", |_| Edit::add_class("x")).unwrap();
        let ours = edited.reparse().unwrap();
        let theirs = base.splice_source(40_003..40_006, "1").unwrap();
        let merged = merge(&base, &ours, &theirs).to_version().unwrap();
        assert_eq!(merged.to_source().unwrap(), merge(&base, &edited, &theirs).to_source());
        assert_eq!(coppice_html::diff(&base, &merged).len(), 2);
        assert!(merged.reparsed_range().unwrap().len() < 100);
    }
}

#[test]
fn our_nodes_can_be_followed_into_the_merge() {
    let sources = [
        "<p>first</p><p>a b</p><hr>",
        "<p>first</p><p>x b</p><hr>",
        "<p>new</p><p>first</p><p>a y</p>",
    ];
    for parse in PARSERS {
        let [base, ours, theirs] = sources.map(parse);
        let merged = merge(&base, &ours, &theirs).to_version().unwrap();
        let followed = |name: &str| {
            let node = ours.find(|node| node.has_name(name)).unwrap();
            merged
                .follow(&ours, node)
                .map(|cursor| coppice_html::render::render_html(cursor.node()))
        };
        assert_eq!((followed("p").as_deref(), followed("hr")), (Some("<p>first</p>"), None));
    }
}

#[test]
fn a_sanitized_side_is_merged_as_its_own_text() {
    let base = Html::parse("<p>a</p><p onclick=x>b</p><img src=x onerror=y ");
    let ours = base.splice_source(3..4, "A").unwrap();
    let merged = merge(&base, &ours, &base.sanitize(&SanitizeOptions::default()));
    assert_eq!(merged.to_source(), "<p>A</p><p>b</p>");
}
