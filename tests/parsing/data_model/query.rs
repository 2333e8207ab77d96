use coppice_html::Node;
use coppice_html::standard::{self, Cancellation, Matches, NodeId, TreeRef};
use coppice_html::syntax::Namespace;

use crate::data_model::{document, fragment, named, refused_part};

const MIXED: &str = "<a id=1 href=x></a><template><A id=2 HREF=X></A></template>\
                     <svg><a id=3 href=x xlink:href=y viewbox=z></a></svg>";

#[track_caller]
fn check(matches: Matches<'_>, ids: &str) {
    assert_eq!(matches.map(|node| node.unwrap().attribute("id").unwrap()).collect::<String>(), ids);
}

#[test]
fn a_walk_skips_the_root_and_enters_templates() {
    let parsed = fragment("<template><b>x</b></template><!---->");
    let (mut nodes, mut elements) = (Vec::new(), Vec::new());
    let never = Cancellation::default();
    standard::walk(&parsed, &never, |node, depth| nodes.push((node.name(), depth))).unwrap();
    standard::walk_elements(&parsed, &never, |node, depth| elements.push((node.name(), depth)))
        .unwrap();
    assert_eq!(nodes, [(Some("template"), 0), (None, 1), (Some("b"), 2), (None, 3), (None, 0)]);
    assert_eq!(elements, [(Some("template"), 0), (Some("b"), 2)]);
}

#[test]
fn searches_tell_namespaces_apart() {
    let (parsed, never) = (&document(MIXED), &Cancellation::default());
    let xlink = Some(Namespace::XLink);
    check(standard::find_all_by_tag_name(parsed, "A", never), "12");
    check(standard::find_all_by_tag_name(parsed, "*", never), "");
    check(standard::find_all_by_tag_name_ns(parsed, Namespace::Svg, "a", never), "3");
    check(standard::find_all_by_tag_name_ns(parsed, Namespace::Html, "A", never), "");
    check(standard::find_all_by_attr(parsed, "HREF", None, never), "12");
    check(standard::find_all_by_attr(parsed, "href", Some("X"), never), "2");
    check(standard::find_all_by_attr_ns(parsed, None, "href", Some("x"), never), "13");
    check(standard::find_all_by_attr_ns(parsed, xlink, "href", None, never), "3");
    check(standard::find_all_by_attr_ns(parsed, None, "viewbox", None, never), "");
}

#[test]
fn attributes_tell_namespaces_apart() {
    let parsed = document(MIXED);
    let (html, svg) = (named(&parsed, "a"), named(&parsed, "svg").children().first().unwrap());
    assert_eq!(standard::get_attribute_value(html, "HREF"), Some("x"));
    assert!(standard::has_attribute(html, "id") && !standard::has_attribute(svg, "id"));
    assert_eq!(standard::get_attribute_value_ns(svg, Some(Namespace::XLink), "href"), Some("y"));
    assert!(standard::has_attribute_ns(svg, None, "viewBox"));
    assert!(!standard::has_attribute_ns(svg, None, "xlink:href"));
}

#[test]
fn every_id_finds_its_node() {
    let never = Cancellation::default();
    let parsed = document(&format!("{MIXED}<ul>{}", "<li>x".repeat(100)));
    for tree in [TreeRef::from(&parsed), parsed.tree().into()] {
        for node in parsed.html().walk().skip(1) {
            let found = standard::find_by_id(tree, parsed.node_id(node).unwrap(), &never).unwrap();
            assert!(Node::ptr_eq(found.unwrap(), node));
        }
        for id in [1, parsed.tree().expanded_nodes() as u32 + 1, u32::MAX] {
            assert_eq!(standard::find_by_id(tree, NodeId(id), &never).unwrap(), None);
        }
        assert_eq!(refused_part(standard::find_by_id(tree, NodeId(0), &never)), "id");
    }
}

#[test]
fn an_outline_lists_html_headings_and_sections() {
    let parsed = fragment(
        "<section> a<h2 hidden>b</h2><template><h6>c</h6></template>d</section>\
         <svg><section></section></svg><article></article>",
    );
    let entries = standard::outline(&parsed, &Cancellation::default()).unwrap().entries;
    let found: Vec<_> = entries.iter().map(|e| (e.local_name, e.depth, e.text.as_str())).collect();
    assert_eq!(found, [("section", 0, " abd"), ("h2", 1, "b"), ("h6", 3, "c"), ("article", 0, "")]);
    for entry in entries {
        assert_eq!(parsed.node(entry.node_id).unwrap().name(), Some(entry.local_name));
    }
}

#[test]
fn an_outline_cuts_its_text_at_a_whole_character() {
    let parsed = fragment(&format!("<h1>{}<b>éx</b>", "a".repeat(199)));
    let outline = standard::outline(&parsed, &Cancellation::default()).unwrap();
    assert_eq!(outline.entries[0].text, "a".repeat(199));
}

#[test]
fn a_subtree_keeps_its_ids_and_a_bare_node_counts_afresh() {
    let parsed = document("<p>a</p><div><h1>b</h1></div>");
    let (div, h1) = (named(&parsed, "div"), named(&parsed, "h1"));
    let first_id =
        |tree| standard::outline(tree, &Cancellation::default()).unwrap().entries[0].node_id;
    let subtree = TreeRef::from(&parsed).subtree(parsed.node_id(div).unwrap()).unwrap();
    assert_eq!(Some(first_id(subtree)), parsed.node_id(h1));
    assert_eq!(first_id(div.into()), NodeId(3));
}
