//! Seeded sample values of the lenient JSON form.

use serde_json::{Value, json};

use super::JsonShape;
use crate::random::SeededRandom;
use crate::syntax::VOID_ELEMENTS;

impl JsonShape {
    /// A valid value of this shape, which is always the same for one seed.
    pub fn generate(self, seed: u64) -> Value {
        SeededRandom::new(seed).value(self, 0)
    }
}

impl SeededRandom {
    fn string(&mut self) -> String {
        (0..self.below(6))
            .map(|_| self.pick(&["a", "Z", "7", " ", "\n", "<", "&", "\"", "é", "𝕏"]))
            .collect()
    }

    /// `record`, with a string under some of `keys`.
    fn maybe(&mut self, mut record: Value, keys: &[&str]) -> Value {
        for key in keys {
            if self.below(2) == 0 {
                record[key] = self.string().into();
            }
        }
        record
    }

    fn value(&mut self, shape: JsonShape, depth: usize) -> Value {
        let text = self.string();
        match shape {
            JsonShape::Attribute => self.maybe(json!({"name": text}), &["value"]),
            JsonShape::Text => json!({"category": "text", "value": text}),
            JsonShape::Comment => json!({"category": "comment", "value": text}),
            JsonShape::Doctype => {
                self.maybe(json!({"category": "doctype", "name": text}), &["public", "system"])
            }
            JsonShape::Node => {
                let name = self.pick(&["p", "a", "div", "x-card", "br"]);
                let child_shapes = [
                    JsonShape::Node,
                    JsonShape::Node,
                    JsonShape::Text,
                    JsonShape::Comment,
                    JsonShape::Doctype,
                ];
                let width =
                    if depth == 4 || VOID_ELEMENTS.contains(&name) { 0 } else { self.below(4) };
                let mut child = |_| {
                    let shape = self.pick(&child_shapes);
                    self.value(shape, depth + 1)
                };
                let children: Vec<Value> = (0..width).map(&mut child).collect();
                if depth == 0 {
                    return json!({"category": "document", "children": children});
                }
                let attributes: Vec<Value> =
                    (0..self.below(3)).map(|_| self.value(JsonShape::Attribute, depth)).collect();
                json!({"category": "element", "name": name, "attributes": attributes, "children": children})
            }
        }
    }
}
