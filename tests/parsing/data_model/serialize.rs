use coppice_html::standard::{
    self, ChunkOptions, NodeId, ParseOptions, ScriptingMode, SerializeOptions, StandardError,
    TreeRef,
};
use coppice_html::syntax::Namespace;
use coppice_html::tree::AttributeBuf;
use coppice_html::{Html, Node};

use crate::data_model::{document, fragment, named, refused_part};

fn serialize<'a>(tree: impl Into<TreeRef<'a>>) -> Result<String, StandardError> {
    standard::serialize(tree, &SerializeOptions::default())
}

fn element(namespace: &str, name: &str) -> Node {
    Node::element_in(Namespace::from_uri(namespace), name)
}

/// An SVG element with these empty attributes.
fn having(attributes: &[(Option<Namespace<'_>>, &str)]) -> Node {
    Node::element_in(Namespace::Svg, "g").with_attributes(attributes.iter().map(
        |&(namespace, name)| {
            let attribute = AttributeBuf::new(name, "");
            namespace.map_or(attribute.clone(), |namespace| attribute.in_namespace(namespace))
        },
    ))
}

#[test]
fn parsed_markup_is_written_to_the_letter() {
    for (source, expected) in [
        ("<p a B=1>x", r#"<p a="" b="1">x</p>"#),
        ("<pre>\n\nx</pre><textarea>\n\ny</textarea>", "<pre>\nx</pre><textarea>\ny</textarea>"),
        ("<br/><keygen><svg><g/><link/></svg>", "<br><keygen><svg><g></g><link></link></svg>"),
        ("<template><td>x</template>", "<template><td>x</td></template>"),
        ("&amp;&nbsp;&lt;&gt;\"", "&amp;&nbsp;&lt;&gt;\""),
        ("<i title='&amp;&nbsp;<>\"'>", r#"<i title="&amp;&nbsp;&lt;&gt;&quot;"></i>"#),
        ("<xmp>a<b&</xmp><noscript><b></noscript>", "<xmp>a<b&</xmp><noscript><b></noscript>"),
        (
            "<title><b></title><svg><style>&lt;",
            "<title>&lt;b&gt;</title><svg><style>&lt;</style></svg>",
        ),
        ("<!--<&--><?a><?b  c?>", "<!--<&--><?a ?><?b c?>"),
        (
            "<svg xlink:href=a xmlns=b viewbox=c>",
            r#"<svg xlink:href="a" xmlns="b" viewBox="c"></svg>"#,
        ),
        // Names that a tree built by hand may not have.
        ("<a<b c\"=1>", "<a<b c\"=\"1\"></a<b>"),
    ] {
        assert_eq!(serialize(&fragment(source)).unwrap(), expected);
    }
}

#[test]
fn a_doctype_keeps_its_identifiers() {
    for doctype in [
        "<!DOCTYPE html>",
        "<!DOCTYPE >",
        r#"<!DOCTYPE a SYSTEM "">"#,
        r#"<!DOCTYPE a PUBLIC "p">"#,
        r#"<!DOCTYPE a PUBLIC 'p"' "s">"#,
    ] {
        let expected = format!("{doctype}<html><head></head><body></body></html>");
        assert_eq!(serialize(&document(doctype)).unwrap(), expected);
    }
}

#[test]
fn nodes_built_by_hand_are_written() {
    let other = Some(Namespace::from_uri("urn:x"));
    for (node, expected) in [
        (Node::text("<"), "&lt;"),
        (Node::comment("-->"), "<!---->-->"),
        (Node::doctype("HTML", None, None), "<!DOCTYPE HTML>"),
        (Node::element("br").with_child("x"), "<br>"),
        (Node::element("script").with_child("</script>"), "<script></script></script>"),
        (
            Node::element("template").with_child(Node::template_content(["x"])),
            "<template>x</template>",
        ),
        (element("urn:x", "p:Q"), "<p:Q></p:Q>"),
        (Node::element_in(Namespace::Xml, "xml:a"), "<xml:a></xml:a>"),
        (
            having(&[(Some(Namespace::XLink), "href"), (Some(Namespace::Xml), "xml:lang")]),
            r#"<g xlink:href="" xml:lang=""></g>"#,
        ),
        (
            having(&[
                (Some(Namespace::Xmlns), "xmlns"),
                (Some(Namespace::Xmlns), "a"),
                (other, "p:a"),
            ]),
            r#"<g xmlns="" xmlns:a="" p:a=""></g>"#,
        ),
    ] {
        assert_eq!(serialize(&node).unwrap(), expected);
    }
}

#[test]
fn noscript_follows_the_scripting_mode() {
    let options = ParseOptions::default().scripting_mode(ScriptingMode::Disabled);
    let parsed = standard::parse("<body><noscript>&lt;", &options).unwrap();
    let inert = SerializeOptions::default().scripting_mode(ScriptingMode::Inert);
    assert!(serialize(&parsed).unwrap().contains("<noscript>&lt;</"));
    assert!(standard::serialize(&parsed, &inert).unwrap().contains("<noscript><</"));
    assert_eq!(serialize(named(&parsed, "noscript")).unwrap(), "<noscript><</noscript>");
}

#[test]
fn a_breach_is_refused_with_its_path() {
    let (p, doctype) = (|| Node::element("p"), || Node::doctype("html", None, None));
    let template = |children: Vec<Node>| Node::element("template").with_children(children);
    let content = |child: Node| Node::template_content([child]);
    let html = Namespace::Html.uri();
    let [x, y] = ["urn:x", "urn:y"].map(|uri| Some(Namespace::from_uri(uri)));
    let (xlink, xmlns) = (Some(Namespace::XLink), Some(Namespace::Xmlns));
    let shared = p();
    for (node, part) in [
        (
            p().with_child(&shared).with_child(p().with_child(&shared)),
            "node.children[1].children[0]",
        ),
        (Node::document(["x"]), "tree.children[0]"),
        (Node::document([p(), p()]), "tree.children[1]"),
        (Node::document([doctype(), doctype()]), "tree.children[1]"),
        (Node::document([p(), doctype()]), "tree.children[1]"),
        (p().with_child(doctype()), "node.children[0]"),
        (p().with_child(Node::document([p()])), "node.children[0]"),
        (template(vec![]), "node.templateContent"),
        (template(vec![content(p()), p()]), "node.children"),
        (p().with_child(content(p())), "node.children[0]"),
        (content(p()), "node"),
        (template(vec![content(Node::element(""))]), "node.templateContent.children[0].localName"),
        (Node::doctype("", None, None), "node.name"),
        (Node::doctype("a", Some("'\""), None), "node.externalId.publicId"),
        (Node::doctype("a", None, Some("'\"")), "node.externalId.systemId"),
        (Node::element("a\u{85}"), "node.localName"),
        (Node::element("a<"), "node.localName"),
        (element(html, "P"), "node.localName"),
        (element("", "a"), "node.namespaceUri"),
        (Node::element_in(Namespace::Xmlns, "a"), "node.namespaceUri"),
        (element("urn:x", "1"), "node.localName"),
        (element("urn:x", "1:a"), "node.prefix"),
        (element("urn:x", "xmlns:a"), "node.prefix"),
        (element("urn:x", "xml:a"), "node.prefix"),
        (Node::element("br").with_child(Node::element("a b")), "node.children[0].localName"),
        (p().with_attribute("a=", ""), "node.attributes[0].localName"),
        (p().with_attributes([("A", "")]), "node.attributes[0].localName"),
        (having(&[(Some(Namespace::from_uri("")), "a")]), "node.attributes[0].namespaceUri"),
        (having(&[(x, "p:a:b")]), "node.attributes[0].localName"),
        (having(&[(xlink, "p:href")]), "node.attributes[0].prefix"),
        (having(&[(xmlns, "xmlns:xmlns")]), "node.attributes[0].prefix"),
        (having(&[(x, "xml:a")]), "node.attributes[0].prefix"),
        (having(&[(x, "p:a"), (x, "q:a")]), "node.attributes[1]"),
        (having(&[(x, "p:a"), (y, "P:A")]), "node.attributes[1]"),
        (having(&[(xlink, "href"), (None, "xlink:href")]), "node.attributes[1]"),
    ] {
        assert_eq!(refused_part(serialize(&node)), part, "{node:?}");
        assert_eq!(refused_part(standard::chunk(&node, &ChunkOptions::default())), part);
    }
}

#[test]
fn only_a_whole_parse_is_trusted() {
    let parsed = document("<p a\"=1>");
    assert!(serialize(&parsed).is_ok() && serialize(parsed.html()).is_ok());
    assert_eq!(refused_part(serialize(named(&parsed, "p"))), "node.attributes[0].localName");
    let changed = parsed.html().map(|node| node.with_attribute("id", "x"));
    assert!(refused_part(serialize(&changed)).starts_with("tree.children[0].children[1]"));
}

#[test]
fn a_fragment_holds_anything_but_a_doctype() {
    let root = Node::document([Node::text("<"), Node::element("a"), Node::element("b")]);
    assert_eq!(serialize(TreeRef::fragment(&root)).unwrap(), "&lt;<a></a><b></b>");
    assert_eq!(serialize(&Html::parse("x<a>")).unwrap(), "x<a></a>");
    let root = Node::document([Node::doctype("html", None, None)]);
    assert_eq!(refused_part(serialize(TreeRef::fragment(&root))), "tree.children[0]");
}

#[test]
fn chunks_fill_up_to_each_limit() {
    let parsed = fragment("<b>é</b><i>😀</i>x<template>y</template>");
    let [b, i, t] = ["<b>é</b>", "<i>😀</i>", "<template>y</template>"];
    let default = ChunkOptions::default;
    for (options, expected) in [
        (default(), vec![(3, format!("{b}{i}x{t}"), 8)]),
        (
            default().max_chars(17),
            vec![(3, format!("{b}{i}"), 4), (6, "x".into(), 1), (9, t.into(), 3)],
        ),
        (
            default().max_chars(16),
            vec![(3, b.into(), 2), (5, format!("{i}x"), 3), (9, t.into(), 3)],
        ),
        (default().max_bytes(21), vec![(3, format!("{b}{i}x"), 5), (9, t.into(), 3)]),
        (
            default().max_bytes(19),
            vec![(3, b.into(), 2), (5, format!("{i}x"), 3), (9, t.into(), 3)],
        ),
        (default().max_nodes(4), vec![(3, format!("{b}{i}"), 4), (6, format!("x{t}"), 4)]),
    ] {
        let chunks = standard::chunk(&parsed, &options).unwrap();
        assert!(chunks.iter().enumerate().all(|(index, chunk)| chunk.index == index));
        let found = chunks.into_iter().map(|chunk| (chunk.node_id.0, chunk.content, chunk.nodes));
        assert_eq!(found.collect::<Vec<_>>(), expected, "{options:?}");
    }
}

#[test]
fn a_child_is_never_split() {
    let tiny = ChunkOptions::default().max_nodes(0);
    assert_eq!(standard::chunk(&fragment(""), &tiny).unwrap(), []);
    let chunks = standard::chunk(&document("<!doctype html><p>a<p>b"), &tiny).unwrap();
    assert_eq!((chunks.len(), chunks[1].node_id, chunks[1].nodes), (2, NodeId(9), 7));
    let script = Node::element("script").with_child("a<b");
    assert_eq!(standard::chunk(&script, &tiny).unwrap()[0].content, "a<b");
}
