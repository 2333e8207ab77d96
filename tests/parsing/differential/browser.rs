//! The sanitizer against headless Chromium: no DOM that it builds from our output holds anything
//! that the floor forbids. `floor.js` is the judge, and shares nothing with the sanitizer.

use std::collections::BTreeMap;

use coppice_html::testing::Generator;
use coppice_html::{DistillOptions, Html, Node};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::markup::markup;
use crate::support::policy::policy;
use crate::support::{PARSERS, seeded};

const OUTPUTS: usize = 24_000;

/// The first fault in each reading of some markup that has one: as a `document`, or through the
/// `innerHTML` of an element of that name.
type Verdict = BTreeMap<String, String>;

/// Has the browser parse each of `cases`.
fn judge(cases: &[impl AsRef<str>]) -> Vec<Verdict> {
    let cases: Vec<&str> = cases.iter().map(AsRef::as_ref).collect();
    crate::differential::chromium::verdicts(include_str!("floor.js"), &cases)
}

/// A way of cleaning a source, in words, with its output.
fn cleaning() -> impl Strategy<Value = (String, String)> {
    let source = prop_oneof![3 => markup(), 1 => Generator::default().size(80).sources()];
    (source, 0..2usize, policy(), 0..16).prop_map(|(source, parser, policy, way)| {
        let page = PARSERS[parser](&source);
        let names = || page.walk().filter_map(Node::name);
        let clean: Html = match way {
            0 => page.distill(&DistillOptions::default().elements(names()).base("file:///d/")),
            1 => page.article(&Default::default()).content().clone(),
            // With all of the page allowed, only the floor is left to protect it.
            2..8 => {
                page.sanitize(&policy.clone().allow_elements(names()).allow_attributes("*", ["*"]))
            }
            _ => page.sanitize(&policy),
        };
        assert_eq!(clean.to_source().unwrap(), clean.to_html());
        (format!("way {way}, parser {parser}, {source:?}"), clean.to_html())
    })
}

#[test]
#[ignore = "needs `chromium` on PATH"]
fn the_browser_finds_nothing_forbidden_in_sanitized_output() {
    let (strategy, mut runner) = (cleaning(), TestRunner::new(seeded(0)));
    let mut recipes = BTreeMap::new();
    while recipes.len() < OUTPUTS {
        let (recipe, output) = strategy.new_tree(&mut runner).unwrap().current();
        // Only distinct outputs that hold some markup count.
        if output.contains('<') {
            recipes.insert(output, recipe);
        }
    }
    let verdicts = judge(&Vec::from_iter(recipes.keys()));
    let mut faults: Vec<String> = (recipes.iter().zip(verdicts))
        .filter(|(_, verdict)| !verdict.is_empty())
        .map(|((output, recipe), verdict)| format!("{verdict:?} in {output:?}\n  from {recipe}"))
        .collect();
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(20)].join("\n")
    );
}

#[test]
#[ignore = "needs `chromium` on PATH"]
fn the_browser_finds_each_fault_in_unsanitized_input() {
    let rows = [
        ("<script>a</script>", "element"),
        ("<template><b>a</b></template>", "element"),
        ("<svg></svg>", "foreign"),
        ("<img src=a onerror=b>", "handler"),
        ("<p style=a>", "attribute"),
        ("<p xml:lang=a>", "attribute"),
        ("<p align=left>", "align"),
        ("<a href=' Java&#9;script&colon;a'>", "scheme"),
        ("<img srcset='a 1x,data:b 2x'>", "scheme"),
        ("<a href='/\\host.invalid'>", "//host"),
        // Harmless to the lenient parser, which sees one doctype.
        ("<!DOCTYPE a PUBLIC \"><b onclick=a>\">", "handler"),
    ];
    let sources = (0..500).map(|seed| Generator::default().source(seed));
    let cases: Vec<String> =
        rows.iter().map(|(markup, _)| markup.to_string()).chain(sources).collect();
    let verdicts = judge(&cases);
    for ((markup, fault), verdict) in rows.iter().zip(&verdicts) {
        assert_eq!(verdict.len(), 5, "{markup}: {verdict:?}");
        assert!(verdict.values().all(|found| found == fault), "{markup}: {verdict:?}");
    }
    let faulty = verdicts[rows.len()..].iter().filter(|verdict| !verdict.is_empty()).count();
    assert!(faulty > 200, "only {faulty} of 500 generated sources have a fault");
}
