//! JSON Schemas for the lenient JSON form.

use serde_json::{Value, json};

use crate::syntax::{MAX_DEPTH, VOID_ELEMENTS};

/// A part of the lenient JSON form, or the whole of it.
///
/// Each has a schema and a generator here, and a guard in this module. The `Deserialize` impls of
/// [`Node`](crate::Node) and [`AttributeBuf`](crate::tree::AttributeBuf) parse them.
///
/// ```
/// use coppice_html::json::{JsonShape, is_doctype_node};
///
/// assert_eq!(JsonShape::Doctype.schema()["required"], serde_json::json!(["category", "name"]));
/// assert!(is_doctype_node(&JsonShape::Doctype.generate(7)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JsonShape {
    /// An attribute.
    Attribute,
    /// A text node.
    Text,
    /// A comment.
    Comment,
    /// A doctype.
    Doctype,
    /// A node of any category, with its descendants.
    Node,
}

impl JsonShape {
    /// The JSON Schema, in draft 2020-12. A schema cannot count levels, so it leaves the depth cap
    /// to the guards.
    pub fn schema(self) -> Value {
        let mut schema = self.definition();
        schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
        schema
    }

    fn definition(self) -> Value {
        let string = json!({"type": "string"});
        let record = |required: &[&str], properties: Value| json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        let leaf = |category| {
            record(
                &["category", "value"],
                json!({"category": {"const": category}, "value": string}),
            )
        };
        match self {
            JsonShape::Attribute => record(&["name"], json!({"name": string, "value": string})),
            JsonShape::Text => leaf("text"),
            JsonShape::Comment => leaf("comment"),
            JsonShape::Doctype => record(
                &["category", "name"],
                json!({"category": {"const": "doctype"}, "name": string, "public": string, "system": string}),
            ),
            JsonShape::Node => {
                let children = json!({"type": "array", "items": {"$ref": "#"}});
                let attributes =
                    json!({"type": "array", "items": JsonShape::Attribute.definition()});
                let document = record(
                    &["category", "children"],
                    json!({"category": {"const": "document"}, "children": children}),
                );
                let mut element = record(
                    &["category", "name", "attributes", "children"],
                    json!({"category": {"const": "element"}, "name": string, "attributes": attributes, "children": children}),
                );
                element["if"] =
                    json!({"properties": {"name": {"pattern": any_case_of(VOID_ELEMENTS)}}});
                element["then"] = json!({"properties": {"children": {"maxItems": 0}}});
                let [text, comment, doctype] =
                    [JsonShape::Text, JsonShape::Comment, JsonShape::Doctype]
                        .map(JsonShape::definition);
                json!({
                    // Without an id, `#` would mean the root of any schema that this is nested in.
                    "$id": "urn:coppice-html:node",
                    "description": format!("An HTML node, with at most {MAX_DEPTH} elements nested in it."),
                    "oneOf": [document, element, text, comment, doctype],
                })
            }
        }
    }
}

/// A pattern for exactly one of `names`, in any ASCII case.
fn any_case_of(names: &[&str]) -> String {
    let any_case = |name: &&str| {
        name.chars().map(|c| format!("[{c}{}]", c.to_ascii_uppercase())).collect::<String>()
    };
    format!("^({})$", names.iter().map(any_case).collect::<Vec<_>>().join("|"))
}
