//! Results recorded from the original implementation of the data model.

use coppice_html::standard::{
    self, Cancellation, NodeId, PatchEdit, SerializeOptions, TextOptions, TextPolicy,
};
use serde_json::{Value, json};

use crate::data_model::document;
use crate::support;

#[test]
#[ignore = "needs COPPICE_TEST_DATA"]
fn every_recorded_case_agrees() {
    for case in support::cases("standard.jsonl") {
        let source = case["html"].as_str().unwrap();
        let parsed = document(source);
        let mut ids = Vec::new();
        standard::walk(&parsed, &Cancellation::default(), |node, _| {
            ids.push(parsed.node_id(node).unwrap());
        })
        .unwrap();

        let serialized = standard::serialize(&parsed, &SerializeOptions::default()).unwrap();
        assert_eq!(serialized, case["serialized"], "{source:?}");

        for (key, policy) in
            [("text_content", TextPolicy::TextContent), ("visible_text", TextPolicy::VisibleText)]
        {
            let result = standard::extract_text(&parsed, &TextOptions::new(policy)).unwrap();
            assert_eq!(result.text, case[key], "{key} of {source:?}");
        }

        let outline = standard::outline(&parsed, &Cancellation::default()).unwrap();
        let entries = outline.entries.iter().map(|entry| {
            json!({
                "index": ids.iter().position(|&id| id == entry.node_id),
                "nodeId": entry.node_id,
                "depth": entry.depth,
                "localName": entry.local_name,
                "text": entry.text,
            })
        });
        assert_eq!(entries.collect::<Value>(), case["outline"], "{source:?}");

        let Some(patch) = case.get("patch") else { continue };
        let edit = |edit: &Value| -> PatchEdit {
            let mut edit = edit.clone();
            let id = ids.get(edit["target"].as_u64().unwrap() as usize);
            edit["target"] = json!(id.unwrap_or(&NodeId(u32::MAX)));
            serde_json::from_value(edit).unwrap()
        };
        let edits: Vec<PatchEdit> = patch["edits"].as_array().unwrap().iter().map(edit).collect();
        match standard::compute_patch(&parsed, &edits) {
            Ok(plan) => assert_eq!(plan.result(), patch["result"], "{source:?} {patch}"),
            Err(error) => assert_eq!(error.reason.as_str(), patch["refusal"], "{source:?} {patch}"),
        }
    }
}
