//! DOM steps and redlines in headless Chromium.

use coppice_html::Html;
use coppice_html::diff::{DiffOptions, dom_steps, redline};
use coppice_html::standard::{self, ParseOptions, ScriptingMode};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::differential::chromium;
use crate::support;

/// For each pair of sources, whether the steps lead from the first's DOM to the second's, and how
/// many elements they made.
fn perform(pairs: &[[String; 2]]) -> Vec<(String, usize)> {
    // A `DOMParser` runs no scripts.
    let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::Disabled);
    let parse = |source: &String| standard::parse(source, &options).unwrap().into_html();
    let case = |[old, new]: &[String; 2]| json!({"old": old, "fresh": new, "steps": dom_steps(&parse(old), &parse(new))});
    // The page takes a classic script, which can export nothing.
    let module = include_str!("../../../src/bindings/js/src/apply-steps.js");
    let script = module.replace("export function", "function") + include_str!("steps.js");
    chromium::verdicts(&script, &Vec::from_iter(pairs.iter().map(case)))
}

const PIECES: &str = "(<p>[a-d]|<div( [xyz]=[12]){0,3}>|</div>|<[bi]>[ab]</b>|<ul>(<li>[a-d]){1,3}</ul>|[ab ]\
    |<table>(<tr><td>[a-c]){1,3}</table>|<!--[ab]-->|<template><p>[ab]</template>|<h[12]>ab</h1>\
    |<svg viewBox=[12]><a xlink:href=[12] /></svg>){0,5}";

#[test]
#[ignore = "needs `chromium` on PATH"]
fn dom_steps_lead_from_one_dom_to_the_other() {
    let (strategy, mut runner) = ([PIECES; 4], TestRunner::new(support::seeded(0)));
    let generated = (0..3000).map(|_| {
        let [a, b, c, d] = strategy.new_tree(&mut runner).unwrap().current();
        [format!("{a}{b}{c}"), format!("<!doctype html>{c}{a}{d}")]
    });
    let moved = ["<p>a</p><ul><li>b<li>c</ul><p>d", "<div><p>d</p></div><ul><li>c<li>b!</ul><p>a"];
    let pairs = Vec::from_iter([moved.map(String::from)].into_iter().chain(generated));
    let verdicts = perform(&pairs);
    for (pair, (verdict, _)) in pairs.iter().zip(&verdicts) {
        assert_eq!(verdict, "same", "{pair:?}");
    }
    assert!(verdicts[0].1 <= 2, "only the wrapper and the edited item may be made");
}

#[test]
#[ignore = "needs `chromium` on PATH, and the pages of COPPICE_TEST_DATA"]
fn dom_steps_follow_edits_of_real_pages() {
    let pages = Vec::from_iter(support::pages().into_iter().step_by(5));
    let edit = |source: &String| {
        source
            .replace(" the ", " a <b>fine</b> ")
            .replace("<li", "<li>x<li")
            .replace("<h2", "<h3 lang=en")
    };
    let pairs = Vec::from_iter(pages.iter().map(|(_, source)| [source.clone(), edit(source)]));
    for ((name, _), (verdict, _)) in pages.iter().zip(perform(&pairs)) {
        assert_eq!(verdict, "same", "{name}");
    }
}

#[test]
#[ignore = "needs `chromium` on PATH"]
fn a_redline_runs_none_of_its_inputs_scripts() {
    let page = |word: &str| {
        let run = "top.document.title='RAN'+'!'";
        format!(
            r#"<body onload="{run}"><p>{word}<script>{run}</script><img src=x onerror="{run}">
            <svg onload="{run}"><script>{run}</script></svg><details open ontoggle="{run}">{word}</details>
            <iframe srcdoc="<script>{run}</script>"></iframe><xmp></xmp><script>{run}</script></xmp>"#
        )
    };
    assert!(chromium::dump_dom(&page("tea")).contains("RAN!"));
    for parse in support::PARSERS {
        let [old, new]: [Html; 2] = ["tea", "cake"].map(|word| parse(&page(word)));
        let marked = redline(&old, &new, &DiffOptions::default());
        // The fragment has no policy to fall back on.
        for markup in [marked.to_page("tea"), marked.to_fragment()] {
            let dom = chromium::dump_dom(&markup);
            assert!(dom.contains(">cake</ins>") && !dom.contains("RAN!"), "{dom}");
        }
    }
}
