//! The differences between two versions: for programs, for people, for a buffer and for a DOM.

use coppice_html::diff::{self, ChangeKind, DomStep, Redline, ReviewChange, ReviewKind};
use coppice_html::tree::Attribute;
use coppice_html::{Html, Node};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::offsets::{range_json, span_json};
use crate::version::Version;

#[wasm_bindgen]
pub fn diff(old: &Version, new: &Version, options: &str) -> Result<String> {
    let diff = diff::diff_with(old.html(), new.html(), &serde_json::from_str(options)?);
    let changes = diff.changes().map(|change| {
        let mut json = kind_json(change.kind());
        json["description"] = change.to_string().into();
        json["oldPath"] = json!(change.old_path());
        json["newPath"] = json!(change.new_path());
        json
    });
    Ok(Value::from_iter(changes).to_string())
}

fn kind_json(kind: ChangeKind<'_>) -> Value {
    let attribute = |attribute: Option<Attribute<'_>>| {
        attribute.map(|it| json!({"name": it.name(), "value": it.value().unwrap_or_default()}))
    };
    match kind {
        ChangeKind::Insert(_) => json!({"kind": "insert"}),
        ChangeKind::Remove(_) => json!({"kind": "remove"}),
        ChangeKind::Move { count } => json!({"kind": "move", "count": count}),
        ChangeKind::Text { old, new } => json!({"kind": "text", "old": old, "new": new}),
        ChangeKind::Comment { old, new } => json!({"kind": "comment", "old": old, "new": new}),
        ChangeKind::Rename { old, new } => json!({"kind": "rename", "old": old, "new": new}),
        ChangeKind::Attribute { old, new } => {
            json!({"kind": "attribute", "old": attribute(old), "new": attribute(new)})
        }
        _ => unreachable!("the binding is built with the library, and lists every kind"),
    }
}

#[wasm_bindgen]
pub fn review(old: &Version, new: &Version, options: &str) -> Result<String> {
    let changes = diff::review(old.html(), new.html(), &serde_json::from_str(options)?);
    Ok(review_json(old.html(), new.html(), &changes).to_string())
}

fn review_json(old: &Html, new: &Html, changes: &[ReviewChange]) -> Value {
    Value::from_iter(changes.iter().map(|change| {
        let mut json = match change.kind() {
            ReviewKind::Words { old, new, .. } => json!({"kind": "words", "old": old, "new": new}),
            ReviewKind::Format { text, .. } => json!({"kind": "format", "text": text}),
            _ => json!({"kind": "markup"}),
        };
        json["description"] = change.to_string().into();
        json["oldSpan"] = range_json(old, change.old_range());
        json["newSpan"] = range_json(new, change.new_range());
        json
    }))
}

#[wasm_bindgen]
pub fn redline(old: &Version, new: &Version, title: &str, options: &str) -> Result<String> {
    let redline = diff::redline(old.html(), new.html(), &serde_json::from_str(options)?);
    Ok(redline_json(old.html(), new.html(), &redline, title))
}

pub fn redline_json(old: &Html, new: &Html, redline: &Redline, title: &str) -> String {
    let json = json!({
        "changes": review_json(old, new, redline.changes()),
        "fragment": redline.to_fragment(),
        "style": Redline::STYLE,
        "page": redline.to_page(title),
    });
    json.to_string()
}

#[wasm_bindgen]
pub fn text_edits(old: &Version, new: &Version) -> Result<String> {
    old.written()?;
    new.written()?;
    Ok(edits_json(&diff::text_edits(old.html(), new.html())).to_string())
}

pub fn edits_json(edits: &[diff::TextEdit]) -> Value {
    let edits = edits.iter().map(|edit| {
        let mut json = span_json(edit.span());
        json["text"] = edit.text().into();
        json
    });
    Value::from_iter(edits)
}

#[wasm_bindgen]
pub fn dom_steps(old: &Version, new: &Version) -> Result<String> {
    steps_json(old.html(), new.html())
}

#[wasm_bindgen]
pub fn dom_steps_from_nothing(new: &Version) -> Result<String> {
    let empty = new.html().document().with_children(Vec::<Node>::new());
    steps_json(&Html::from_document(empty), new.html())
}

fn steps_json(old: &Html, new: &Html) -> Result<String> {
    let steps = diff::dom_steps(old, new).into_iter().map(|step| match step {
        // Unlike serde, `to_json` reaches any depth.
        DomStep::Insert { path, node } => {
            Ok(format!(r#"{{"op":"insert","path":{},"node":{}}}"#, json!(path), node.to_json()))
        }
        step => Ok(serde_json::to_string(&step)?),
    });
    Ok(format!("[{}]", steps.collect::<Result<Vec<_>>>()?.join(",")))
}
