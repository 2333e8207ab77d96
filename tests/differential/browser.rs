//! The sanitizer against headless Chromium: no DOM that it builds from our output holds anything
//! that the floor forbids. `floor.js` is the judge, and shares nothing with the sanitizer.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use coppice_html::testing::Generator;
use coppice_html::{DistillOptions, Html, Node};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::markup::markup;
use crate::support::policy::policy;
use crate::support::{PARSERS, seeded};

const OUTPUTS: usize = 24_000;

/// How long one run of the browser may take before it is given up.
const PATIENCE: Duration = Duration::from_secs(600);

/// The first fault in each reading of some markup that has one: as a `document`, or through the
/// `innerHTML` of an element of that name.
type Verdict = BTreeMap<String, String>;

/// Has the browser parse each of `cases`, from a local page that may fetch nothing.
fn judge(cases: &[impl AsRef<str>]) -> Vec<Verdict> {
    let folder = tempfile::tempdir().unwrap();
    let [page, dump, log] = ["page.html", "dump.html", "log"].map(|name| folder.path().join(name));
    let cases: Vec<&str> = cases.iter().map(AsRef::as_ref).collect();
    let data = serde_json::to_string(&cases).unwrap().replace('<', "\\u003c");
    let script = include_str!("floor.js");
    let markup = format!(
        r#"<!doctype html><meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-judge'">
        <script id="cases" type="application/json">{data}</script><script nonce="judge">{script}</script>"#
    );
    fs::write(&page, markup).unwrap();

    let mut browser = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"])
        .args(is_root(folder.path()).then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg("--dump-dom")
        .arg(url::Url::from_file_path(&page).unwrap().as_str())
        .stdin(Stdio::null())
        .stdout(File::create(&dump).unwrap())
        .stderr(File::create(&log).unwrap())
        .spawn()
        .expect("`chromium` is on PATH");
    let start = Instant::now();
    while browser.try_wait().unwrap().is_none() {
        if start.elapsed() > PATIENCE {
            browser.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(50));
    }

    let dump = fs::read_to_string(dump).unwrap();
    let verdicts = dump.split("VERDICTS").nth(1).and_then(|list| serde_json::from_str(list).ok());
    let verdicts: Vec<Verdict> = verdicts.unwrap_or_else(|| {
        panic!("the browser gave no verdicts:\n{}", fs::read_to_string(log).unwrap())
    });
    assert_eq!(verdicts.len(), cases.len());
    verdicts
}

/// Whether root made `folder`. Chromium will not start its sandbox for root.
#[cfg(unix)]
fn is_root(folder: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&folder.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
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
        assert_eq!(clean.to_source(), clean.to_html());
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
