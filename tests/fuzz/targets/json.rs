//! The loaders of trees, diffs and policies refuse or load, and what they load can be used.

#![no_main]

use coppice_html::{Diff, Html, Node, SanitizeOptions};

libfuzzer_sys::fuzz_target!(|json: &str| {
    if let Ok(node) = Node::from_json(json) {
        assert_eq!(Node::from_json(&node.to_json()).as_ref(), Ok(&node));
        coppice_fuzz::exercise(&Html::from_document(node));
    }
    let page = || Html::parse("<p class=a><a href=//x id=b>c</a><img src=d></p>");
    if let Ok(diff) = Diff::from_json(json) {
        let _ = (diff.to_string(), diff.invert().apply(&page()), diff.apply(&page()));
    }
    if let Ok(policy) = SanitizeOptions::from_json(json) {
        let clean = page().sanitize(&policy);
        assert_eq!(clean.sanitize(&policy), clean, "{:?}", policy.check());
    }
});
