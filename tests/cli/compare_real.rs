//! `compare` and `diff` on real programs: how much they report, and what an accept file lets through.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::Site;
use crate::support::web_pages;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/programs");
const COMPARE: &str = "compare --encoding utf-8 --timeout 300 --max-trials 0 --to json";

/// A regression: some text, what it becomes, and how the key of its group begins.
type Plant = [&'static str; 3];

/// The folder that `.ci/install-comparisons` filled.
fn installed() -> PathBuf {
    env::var_os("COPPICE_COMPARISONS").expect("COPPICE_COMPARISONS names a folder").into()
}

/// A site with the first 150 real pages in `pages/`.
fn real_pages() -> Site {
    let site = Site::new(&[]);
    for (n, (_, page)) in web_pages().into_iter().take(150).enumerate() {
        site.write(&format!("pages/{n:03}.html"), page);
    }
    site
}

/// The groups of a JSON report, which must agree with the exit status.
#[track_caller]
fn groups(command: &mut Command) -> Vec<Value> {
    let output = command.output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let groups = report["groups"].as_array().unwrap().clone();
    assert_eq!(output.status.code(), Some((!groups.is_empty()).into()));
    groups
}

fn keys(groups: &[Value]) -> Vec<&str> {
    groups.iter().map(|group| group["key"].as_str().unwrap()).collect()
}

/// Checks that `compare` passes for `output`, and fails as `plant` says once that is made in it.
#[track_caller]
fn assert_caught(output: &str, [from, to, key]: Plant, compare: impl Fn(&str) -> Vec<Value>) {
    assert!(output.contains(from), "{from}");
    let found = compare(&output.replacen(from, to, 1));
    assert!(keys(&found).iter().any(|own| own.starts_with(key)), "{to}: {:?}", keys(&found));
    assert_eq!(keys(&compare(output)), [""; 0]);
}

#[test]
#[ignore = "needs COPPICE_TEST_DATA and .ci/install-comparisons"]
fn a_minifier_gives_little_noise_and_hides_no_regression() {
    // Each of these shows a page that the minifier harms. Any other group counts as noise.
    let faults = [
        "new-fails",              // It throws.
        "structure",              // It closes misnested tags elsewhere than a browser does,
        "element-",               // and so formatting elements are reopened elsewhere.
        "value content",          // It joins two settings of the viewport.
        "attribute-dropped name", // A link to `#name` leads nowhere.
        "attribute-dropped type", // A preloaded file loses its type.
    ];
    let (site, program) = (real_pages(), installed().join("with_minifier.mjs"));
    fs::copy(format!("{PROGRAMS}/with_minifier.mjs"), &program).unwrap();
    let compare = format!("{COMPARE} --ignore equivalent --accept known.txt --old cat");
    let mut all = site.command(&format!("{compare} --long-lived --update-accept pages"));
    let report = all.args(["--new", r#"node "$PROGRAM""#]).env("PROGRAM", &program).output();
    let report: Value = serde_json::from_slice(&report.unwrap().stdout).unwrap();
    let found = report["groups"].as_array().unwrap();
    let is_noise = |key: &&str| !faults.iter().any(|fault| key.starts_with(fault));
    let noise: Vec<&str> = keys(found).into_iter().filter(is_noise).collect();
    assert!(found.len() > 5 && noise.len() <= 5, "{noise:?}");

    // A regression is best hidden on a page that has accepted changes.
    let changes = found.iter().flat_map(|group| group["changes"].as_array().unwrap());
    let mut names: Vec<&str> = changes.map(|change| change["page"].as_str().unwrap()).collect();
    names.sort_by_key(|&name| (site.path(name).metadata().unwrap().len(), name));
    names.dedup();
    names.truncate(25);
    let mut requests = tempfile::tempfile().unwrap();
    for name in &names {
        writeln!(requests, "{}", json!({ "html": site.read(name) })).unwrap();
    }
    requests.rewind().unwrap();
    let replies = Command::new("node").arg(&program).stdin(requests).output().unwrap().stdout;
    let replies = serde_json::Deserializer::from_slice(&replies).into_iter::<Value>();
    let outputs: Vec<Value> = replies.map(|reply| reply.unwrap()["html"].take()).collect();
    for plant in [
        [r#""position":1,"#, r#""position":7,"#, "inside script"],
        ["async=true", "async=false", "inside script"],
        [r#" style="display: none;">"#, r#" style="display: block;">"#, "value style"],
        [" type=hidden", "", "attribute-dropped type"],
        ["</a> <a ", "</a><a ", "white-space"],
        ["All rights reserved", "No rights reserved", "text-"],
        ["<a href=https://", "<a href=http://", "url-scheme href"],
        [" lang=en-US>", " lang=en-GB>", "value lang"],
        ["<h2>", "<h3>", "element-renamed h2 h3"],
        ["<meta charset=UTF-8>", "", "element-dropped meta"],
        ["</html>", "</html><img src=x ", "unparsed unfinished"],
    ] {
        let pages = names.iter().zip(&outputs).filter_map(|(name, it)| Some((name, it.as_str()?)));
        let (name, output) = { pages }.find(|(_, it)| it.contains(plant[0])).expect(plant[0]);
        assert_caught(output, plant, |output| {
            site.write("output", output);
            groups(&mut site.command(&format!("{compare} --new cat␣output {name}")))
        });
    }
}

#[test]
#[ignore = "needs COPPICE_TEST_DATA, and Python with bleach and nh3"]
fn two_sanitizers_differ_in_at_most_thirty_groups() {
    let site = real_pages();
    let mut command = site.command(&format!("{COMPARE} --long-lived pages"));
    command.args(["--old", r#"python3 "$DIR/with_bleach.py""#]);
    command.args(["--new", r#"python3 "$DIR/with_nh3.py""#]);
    let found = groups(command.env("DIR", PROGRAMS));
    let members = found.iter().filter_map(|group| group["members"].as_array()).map(Vec::len);
    assert!(found.len() <= 30 && members.sum::<usize>() > 30, "{:?}", keys(&found));
    assert!(keys(&found).contains(&"element-added *"), "{:?}", keys(&found));
}

#[test]
#[ignore = "needs .ci/install-comparisons"]
fn two_sphinx_builds_give_no_noise_and_hide_no_regression() {
    let site = Site::new(&[]);
    for (release, name) in [("7.2.6", "old"), ("8.1.3", "new")] {
        let mut copy = Command::new("cp");
        copy.arg("-R").arg(installed().join(format!("site-{release}"))).arg(site.path(name));
        assert!(copy.status().unwrap().success());
    }
    let diff = "diff --ignore equivalent --to json --accept known.txt old new";
    let report = site.run(&format!("{diff} --update-accept")).out;
    let report: Value = serde_json::from_str(&report).unwrap();
    // Each is a change that Sphinx or its theme made on purpose. Any other group counts as noise.
    let meant = ["element-", "structure", "file-", "text-replaced", "url-query", "value aria-*"];
    let found = keys(report["groups"].as_array().unwrap());
    let is_meant = |key: &&str| meant.iter().any(|own| key.starts_with(own));
    assert!((5..=15).contains(&found.len()) && found.iter().all(is_meant), "{found:?}");

    for (name, plant) in [
        ("api.html", [r#"style="display: none""#, r#"style="display: block""#, "element-added"]),
        ("api.html", ["Sphinx 8.1.3", "Sphinx 8.1.4", "text-replaced"]),
        ("api.html", ["Added in version 2.11", "Added in version 2.12", "text-replaced"]),
        (
            "api.html",
            ["\n    <span class=\"n\">loader", "\n<span class=\"n\">loader", "white-space"],
        ),
        ("api.html", ["doctools.js?v=9bcbadda", "doctools.js?v=9bcbaddb", "url-query src"]),
        ("api.html", [r#"aria-label="Main""#, r#"aria-label="Menu""#, "value aria-*"]),
        ("api.html", [r#"<section id="basics">"#, "<section>", "attribute-dropped id"]),
        ("api.html", ["and not the template", "and the template", "text-dropped words"]),
        ("api.html", [r#"href="sandbox.html""#, r#"href="sandbox.htm""#, "url-path href"]),
        ("faq.html", ["</head>", r#"<meta name="robots" content="none"></head>"#, "element-added"]),
        ("_static/basic.css", ["clear: both", "clear: none", "file-changed"]),
    ] {
        let path = format!("new/{name}");
        let files = if name.ends_with(".html") {
            format!("--include {name}")
        } else {
            "--exclude *.html".into()
        };
        assert_caught(&site.read(&path), plant, |output| {
            site.write(&path, output);
            groups(&mut site.command(&format!("{diff} {files}")))
        });
    }
}
