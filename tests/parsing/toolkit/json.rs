//! The JSON form, its guards and its schemas.

use coppice_html::json::*;
use coppice_html::tree::AttributeBuf;
use coppice_html::{Dialect, Html, Node};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support;
use crate::toolkit::depth::nested;

#[test]
fn version_1_files_open_whole() {
    let lenient =
        Html::parse(r#"<!DOCTYPE html PUBLIC "p" ""><p hidden id="">a &amp; "é"<!--c-->"#);
    let standard =
        Html::parse_standard("<template><?a b?></template><svg xlink:href=x><foreignobject>")
            .unwrap();
    for (page, file) in [
        (lenient, include_str!("../../formats/tree-1-lenient.json")),
        (standard, include_str!("../../formats/tree-1-standard.json")),
    ] {
        assert_eq!(page.to_json(), file.trim_end());
        assert_eq!(serde_json::to_string(&page).unwrap(), file.trim_end());
        // Through a `Value` the keys are sorted, which puts the dialect after the children.
        let sorted = format!("\u{FEFF}{:#}", support::json(&page.to_json_with_spans()));
        for loaded in [
            Html::from_json(file).unwrap(),
            Html::from_json(&sorted).unwrap(),
            serde_json::from_str(file).unwrap(),
        ] {
            assert_eq!(loaded, page);
            assert!(loaded.walk().map(Node::dialect).eq(page.walk().map(Node::dialect)));
            assert_eq!(loaded.span(loaded.document()), None);
        }
    }
}

#[test]
fn a_lenient_tree_with_standard_nodes_says_so() {
    let node = Node::document([Node::processing_instruction("a", "b")]);
    assert_eq!(
        Node::from_json(&node.to_json()).map(|loaded| (loaded.dialect(), loaded)),
        Ok((Dialect::Lenient, node))
    );
}

#[test]
fn a_fault_comes_with_its_path() {
    let element = |name: &str, attributes: Value, children: Value| json!({"category": "element", "name": name, "attributes": attributes, "children": children});
    let text = json!({"category": "text", "value": ""});
    for (child, path) in [
        (json!({"category": "bogus"}), ".category"),
        (json!({}), ".category"),
        (json!(["text"]), ""),
        (json!({"category": "text", "value": 1}), ".value"),
        (json!({"category": "text", "value": "", "name": ""}), ".name"),
        (json!({"category": "text", "value": "", "children": []}), ".children"),
        (json!({"category": "comment", "value": "", "extra": 1}), ".extra"),
        (json!({"category": "doctype", "name": "html", "public": null}), ".public"),
        (json!({"category": "processing-instruction", "target": "", "data": ""}), ""),
        (json!({"category": "element", "name": "p", "children": []}), ".attributes"),
        (element("p", json!([{"name": "a", "value": null}]), json!([])), ".attributes"),
        (element("p", json!([["a", "b"]]), json!([])), ".attributes"),
        (element("p", json!([]), json!({})), ".children"),
        (element("BR", json!([]), json!([text])), ".children"),
    ] {
        let document = json!({"category": "document", "children": [text, child]});
        let path = format!("$.children[1]{path}");
        assert_eq!(Node::from_json(&document.to_string()).unwrap_err().path(), path, "{child}");
        assert!(Node::deserialize(&document).unwrap_err().to_string().contains(&path), "{child}");
        assert!(
            !is_html_node(&document) && !conforms(JsonShape::Node.schema())(&document),
            "{child}"
        );
    }
    assert_eq!(Html::from_json(&text.to_string()).unwrap_err().path(), "$.category");
}

#[test]
fn broken_text_is_refused() {
    let whole = Html::parse("<p a=1>é</p><br>").to_json();
    for (end, _) in whole.char_indices() {
        assert!(Node::from_json(&whole[..end]).is_err(), "{}", &whole[..end]);
    }
    for json in [
        whole.clone() + "{}",
        whole.replace("]}", ",]}"),
        whole.replace("]}", "],}"),
        whole.replace("\"name\":\"p\"", "\"name\":\"p\",\"name\":\"q\""),
    ] {
        assert!(Node::from_json(&json).is_err(), "{json}");
    }
}

#[test]
fn depth() {
    assert_eq!(Node::from_json(&nested(64).to_json()), Ok(nested(64)));
    assert!(is_html_document(&support::json(&nested(64).to_json())));
    for depth in [65, 10_000] {
        assert!(Node::from_json(&nested(depth).to_json()).unwrap_err().to_string().contains("64"));
    }
    let standard = |depth| support::json(&nested(depth).with_dialect(Dialect::Standard).to_json());
    assert!(Node::deserialize(standard(MAX_SERDE_DEPTH - 2)).is_ok());
    assert!(
        Node::deserialize(standard(MAX_SERDE_DEPTH - 1))
            .unwrap_err()
            .to_string()
            .contains("deeper")
    );
}

#[test]
fn guards_tell_the_categories_apart() {
    let page = Html::parse("<!DOCTYPE html><p>a<!--b-->");
    let answers: Vec<_> = page
        .walk()
        .map(|node| {
            let value = json!(node);
            let of_value = [
                is_html_document(&value),
                is_doctype_node(&value),
                is_element_node(&value),
                is_text_node(&value),
                is_comment_node(&value),
            ];
            assert_eq!(
                of_value,
                [
                    is_html_document(node),
                    is_doctype_node(node),
                    is_element_node(node),
                    is_text_node(node),
                    is_comment_node(node)
                ]
            );
            of_value
        })
        .collect();
    assert_eq!(answers, [0, 1, 2, 3, 4].map(|row| [0, 1, 2, 3, 4].map(|column| row == column)));
    assert!(!is_html_node(&support::json(&page.to_json_with_spans())));
}

fn conforms(schema: Value) -> impl Fn(&Value) -> bool {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:shape", schema).unwrap();
    let index = compiler.compile("urn:shape", &mut schemas).unwrap();
    move |value| schemas.validate(value, index).is_ok()
}

#[test]
fn the_schema_of_a_node_can_be_nested_in_another() {
    let properties = json!({"page": JsonShape::Node.schema()});
    let conforms = conforms(json!({"properties": properties, "required": ["page"]}));
    let mut post = json!({"page": Html::parse("<p>a").document()});
    assert!(conforms(&post));
    post["page"]["children"][0]["children"][0] = json!({"page": {"category": "text", "value": ""}});
    assert!(!conforms(&post));
}

#[test]
fn serde_json_reads_back_62_levels_of_elements() {
    let reads = |depth| {
        let json = Html::parse("<b id=a>".repeat(depth)).to_json();
        serde_json::from_str::<Node>(&json).is_ok()
    };
    assert!(reads(62) && !reads(63));
}

#[test]
fn schema_guard_parser_and_generator_agree() {
    type Guard = fn(&Value) -> bool;
    let shapes: [(JsonShape, Guard); 5] = [
        (JsonShape::Attribute, is_html_attribute),
        (JsonShape::Text, is_text_node),
        (JsonShape::Comment, is_comment_node),
        (JsonShape::Doctype, is_doctype_node),
        (JsonShape::Node, is_html_node),
    ];
    for (shape, guard) in shapes {
        let conforms = conforms(shape.schema());
        for seed in 0..40 {
            let value = shape.generate(seed);
            assert!(guard(&value) && conforms(&value) && value == shape.generate(seed), "{value}");
            match shape {
                JsonShape::Attribute => {
                    assert_eq!(json!(AttributeBuf::deserialize(&value).unwrap()), value)
                }
                _ => assert_eq!(json!(Node::deserialize(&value).unwrap()), value),
            }

            let mut others: Vec<Value> =
                shapes.iter().map(|(other, _)| other.generate(seed)).collect();
            for key in value.as_object().unwrap().keys().map(String::as_str).chain(["extra"]) {
                others.extend([value.clone(), value.clone()]);
                let [.., without, mistyped] = &mut others[..] else { unreachable!() };
                without.as_object_mut().unwrap().remove(key);
                mistyped[key] = json!(1);
            }
            others
                .iter()
                .for_each(|other| assert_eq!(guard(other), conforms(other), "{shape:?} {other}"));
        }
    }
}
