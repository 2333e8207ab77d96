//! What the integration tests share.

// Each test file uses its own part of this.
#![allow(dead_code)]

pub mod markup;
pub mod model;
pub mod policy;
pub mod refusals;
pub mod shapes;

use std::fs;
use std::path::PathBuf;

use coppice_html::Html;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use serde_json::Value;

/// A path under the folder of outside data. Without that folder, the test fails.
pub fn data(path: &str) -> PathBuf {
    let root = std::env::var_os("COPPICE_TEST_DATA")
        .expect("COPPICE_TEST_DATA names the folder of test data");
    let path = PathBuf::from(root).join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// A page of the outside data, without any byte order mark.
pub fn page(name: &str) -> String {
    let text = fs::read_to_string(data("pages").join(name)).unwrap();
    text.strip_prefix('\u{FEFF}').unwrap_or(&text).to_owned()
}

/// The name and the text of every page of the outside data.
pub fn pages() -> Vec<(String, String)> {
    let mut names = Vec::new();
    for folder in ["articles", "general"] {
        for entry in fs::read_dir(data("pages").join(folder)).unwrap() {
            names.push(format!("{folder}/{}", entry.unwrap().file_name().display()));
        }
    }
    names.retain(|name| name.ends_with(".html"));
    names.sort();
    assert!(!names.is_empty());
    names.into_iter().map(|name| (name.clone(), page(&name))).collect()
}

/// Like [`pages`], for the larger and more varied set that is stored gzipped.
#[cfg(feature = "crawl")]
pub fn web_pages() -> Vec<(String, String)> {
    let paths = fs::read_dir(data("pages/web")).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.to_string_lossy().ends_with(".html.gz")).collect();
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: PathBuf| {
        let file = flate2::read::GzDecoder::new(fs::File::open(&path).unwrap());
        let text = std::io::read_to_string(file).unwrap();
        (path.display().to_string(), text.trim_start_matches('\u{FEFF}').to_owned())
    };
    paths.into_iter().map(read).collect()
}

/// The recorded cases in a file of the outside data, one for each line.
pub fn cases(name: &str) -> Vec<Value> {
    let text = fs::read_to_string(data("cases").join(name)).unwrap();
    let cases: Vec<Value> = text.split('\n').filter(|line| !line.is_empty()).map(json).collect();
    assert!(!cases.is_empty());
    cases
}

/// Parses JSON that may nest deeper than `serde_json` allows by default.
pub fn json(text: &str) -> Value {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    Value::deserialize(&mut reader).unwrap()
}

/// Settings for a property test that runs the same `cases` every time.
/// `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    let cases =
        if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs `test` on a 256 KB stack, where recursion over a deep tree would overflow.
pub fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 * 1024).spawn(test).unwrap().join().unwrap();
}

/// The lenient parser and the standard one.
pub const PARSERS: [fn(&str) -> Html; 2] =
    [|source| Html::parse(source), |source| Html::parse_standard(source).unwrap()];
