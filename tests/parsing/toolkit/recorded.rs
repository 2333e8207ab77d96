//! Results recorded from `@orkestrel/html`, whose behaviour the toolkit follows.

use coppice_html::lenient::{self, ScannedNode};
use coppice_html::{DistillOptions, Html, SanitizeOptions, syntax};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{self, cases};

fn names(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap())
}

fn sanitize_options(recorded: &Value) -> SanitizeOptions {
    let set = |options: SanitizeOptions, (key, value): (&String, &Value)| match key.as_str() {
        "elements" => options.elements(names(value)),
        "attributes" => options.attributes(names(value)),
        "schemes" => options.schemes(names(value)),
        "comments" => options.comments(value.as_bool().unwrap()),
        _ => panic!("unknown option {key}"),
    };
    recorded.as_object().unwrap().iter().fold(SanitizeOptions::toolkit(), set)
}

fn distill_options(recorded: &Value) -> DistillOptions {
    let set = |options: DistillOptions, (key, value): (&String, &Value)| match key.as_str() {
        "elements" => options.elements(names(value)),
        "boilerplate" => options.boilerplate(names(value)),
        "base" => options.base(value.as_str().unwrap()),
        _ => panic!("unknown option {key}"),
    };
    recorded.as_object().unwrap().iter().fold(DistillOptions::default(), set)
}

/// Fails with the first few mismatches, shortest first.
fn assert_none(mut mismatches: Vec<String>) {
    mismatches.sort_by_key(String::len);
    let shown = &mismatches[..mismatches.len().min(5)];
    assert!(shown.is_empty(), "{} mismatches:\n\n{}", mismatches.len(), shown.join("\n\n"));
}

#[test]
#[ignore = "needs the recorded cases"]
fn documents() {
    let tree = |page: Html| support::json(&page.to_json_with_spans());
    let mut mismatches = Vec::new();
    for case in cases("toolkit.jsonl") {
        let page = Html::parse(case["html"].as_str().unwrap());
        for (key, expected) in case.as_object().unwrap() {
            let options = &expected["options"];
            let actual = match key.as_str() {
                "html" => continue,
                "tree" => tree(page.clone()),
                "text" => json!(page.to_text()),
                "rendered" => json!(page.to_html()),
                "sanitize" => tree(page.sanitize(&sanitize_options(options))),
                "distill" => tree(page.distill(&distill_options(options))),
                _ => panic!("unknown key {key}"),
            };
            let expected = expected.get("tree").unwrap_or(expected);
            if actual != *expected {
                mismatches.push(format!(
                    "{key} {options} of {}\n got {actual}\nwant {expected}",
                    case["html"]
                ));
            }
        }
    }
    assert_none(mismatches);
}

/// The result of a recorded call, with its offsets in UTF-16 units.
fn call(name: &str, arguments: &Value) -> Value {
    let source = arguments[0].as_str().unwrap();
    let units = |at: usize| source[..at].encode_utf16().count();
    let offset = || {
        (0..=source.len())
            .find(|&at| source.is_char_boundary(at) && arguments[1] == units(at))
            .unwrap()
    };
    let scanned = |scan: ScannedNode| json!({"node": scan.node, "next": units(scan.next)});
    match name {
        "collapseSpace" => json!(syntax::collapse_space(source)),
        "decodeEntities" => json!(syntax::decode_entities(source)),
        "resolveURL" => json!(syntax::resolve_url(source, arguments[1].as_str().unwrap())),
        "sanitizeURL" => json!(syntax::sanitize_url(source, names(&arguments[1]))),
        "scanAttributes" => json!(lenient::scan_attributes(source)),
        "scanComment" => json!(lenient::scan_comment(source, offset()).map(scanned)),
        "scanDoctype" => json!(lenient::scan_doctype(source, offset()).map(scanned)),
        "parseStartTag" => json!(lenient::parse_start_tag(source, offset()).map(|tag| {
            json!({"name": tag.name, "attributes": tag.attributes, "slashed": tag.slashed, "next": units(tag.next)})
        })),
        "scanTag" => json!(lenient::scan_tag(source, offset()).map(|tag| {
            json!({"name": tag.name, "attributes": tag.attributes, "closing": tag.closing, "next": units(tag.next)})
        })),
        "scanRawText" => {
            let raw = lenient::scan_raw_text(source, offset(), arguments[2].as_str().unwrap(), arguments[3] == true);
            let span = units(raw.span.start)..units(raw.span.end);
            json!({"node": raw.node, "span": span, "next": units(raw.next), "closed": raw.closed})
        }
        "normalizeSource" => {
            let (text, offsets) = lenient::normalize_source(source);
            let per_unit = text.char_indices().flat_map(|(at, c)| units(offsets[at])..units(offsets[at]) + c.len_utf16());
            json!([text, per_unit.chain([units(offsets[text.len()])]).collect::<Vec<_>>()])
        }
        _ => panic!("unknown call {name}"),
    }
}

#[test]
#[ignore = "needs the recorded cases"]
fn helpers() {
    let mismatch = |case: Value| {
        let actual = call(case["call"].as_str().unwrap(), &case["arguments"]);
        (actual != case["result"]).then(|| format!("{case}\n got {actual}"))
    };
    assert_none(cases("toolkit-helpers.jsonl").into_iter().filter_map(mismatch).collect());
}

#[test]
#[ignore = "needs the recorded cases and the real pages"]
fn pages() {
    let digest = |text: String| {
        json!(Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>())
    };
    let mut mismatches = Vec::new();
    for case in cases("toolkit-pages.jsonl") {
        let page = Html::parse(support::page(case["page"].as_str().unwrap()));
        for (key, expected) in case.as_object().unwrap() {
            let actual = match key.as_str() {
                "page" => continue,
                "nodes" => json!(page.walk().count()),
                "text_sha256" => digest(page.to_text()),
                "sanitized_sha256" => digest(page.sanitize(&SanitizeOptions::toolkit()).to_html()),
                "distilled_sha256" => digest(page.distill(&DistillOptions::default()).to_html()),
                _ => panic!("unknown key {key}"),
            };
            if actual != *expected {
                mismatches.push(format!("{key} of {}: {actual}, not {expected}", case["page"]));
            }
        }
    }
    assert_none(mismatches);
}
