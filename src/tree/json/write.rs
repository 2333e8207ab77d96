//! Writing JSON text in a loop.

use std::ops::Range;

use serde::Serialize;

use super::fields::{List, mark, strings};
use crate::tree::{Edge, Node, Traverse};

impl Node {
    /// Writes this tree as compact JSON, at any depth. A standard tree marks its dialect.
    ///
    /// ```
    /// let json = coppice_html::Node::element("br").with_attribute("id", "a").to_json();
    /// assert_eq!(
    ///     json,
    ///     r#"{"category":"element","name":"br","attributes":[{"name":"id","value":"a"}],"children":[]}"#,
    /// );
    /// ```
    pub fn to_json(&self) -> String {
        write_json(self, |_| None)
    }
}

pub(crate) fn write_json(root: &Node, span: impl Fn(&Node) -> Option<Range<usize>>) -> String {
    let mut out = Vec::new();
    let mut mark = mark(root);
    for edge in Traverse::uncapped(root) {
        let node = edge.node();
        if let Edge::Open(_) = edge {
            if out.last() == Some(&b'}') {
                out.push(b',');
            }
            for (at, (key, value)) in strings(node, mark.take()).enumerate() {
                field(&mut out, if at == 0 { b'{' } else { b',' }, key, value);
            }
            if node.is_element() {
                field(&mut out, b',', "attributes", List(node.attributes()));
            }
            if node.shape().is_container() {
                out.extend(br#","children":["#);
            }
        } else {
            if node.shape().is_container() {
                out.push(b']');
            }
            if let Some(span) = span(node) {
                field(&mut out, b',', "span", span);
            }
            out.push(b'}');
        }
    }
    String::from_utf8(out).expect("JSON is UTF-8")
}

fn field(out: &mut Vec<u8>, before: u8, key: &str, value: impl Serialize) {
    out.extend([before, b'"'].into_iter().chain(key.bytes()).chain(*b"\":"));
    serde_json::to_writer(out, &value).expect("these values and this writer cannot fail");
}
