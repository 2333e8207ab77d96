//! Running a page in headless Chromium, which may fetch nothing.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// How long one run of the browser may take before it is given up.
const PATIENCE: Duration = Duration::from_secs(600);

/// Runs `script`, which reads the JSON in `#cases` and writes a verdict for each between two
/// copies of the word `VERDICTS`.
pub fn verdicts<V: DeserializeOwned>(script: &str, cases: &[impl Serialize]) -> Vec<V> {
    let data = serde_json::to_string(cases).unwrap().replace('<', "\\u003c");
    let dump = dump_dom(&format!(
        r#"<!doctype html><meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-judge'">
        <script id="cases" type="application/json">{data}</script><script nonce="judge">{script}</script>"#
    ));
    let verdicts = dump.split("VERDICTS").nth(1).and_then(|list| serde_json::from_str(list).ok());
    let verdicts: Vec<V> = verdicts.expect("the script gives its verdicts");
    assert_eq!(verdicts.len(), cases.len());
    verdicts
}

/// The DOM of a local page once it has loaded.
pub fn dump_dom(markup: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [page, dump, log] = ["page.html", "dump.html", "log"].map(|name| folder.path().join(name));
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
    assert!(!dump.is_empty(), "the browser gave nothing:\n{}", fs::read_to_string(log).unwrap());
    dump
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
