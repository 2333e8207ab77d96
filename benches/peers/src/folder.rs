//! The command on a folder of pages, from its start to its exit, with one thread and with two.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::corpus::Corpus;
use crate::race::Race;

pub fn folder(corpus: &Corpus) {
    let coppice = build_command();
    let scratch = tempfile::tempdir().unwrap();
    let (pages, out) = (scratch.path().join("pages"), scratch.path().join("out"));
    fs::create_dir(&pages).unwrap();
    for (number, page) in corpus.pages.iter().enumerate() {
        fs::write(pages.join(format!("{number}.html")), page).unwrap();
    }
    let run = |command: &str, threads: &str| {
        let status = Command::new(&coppice)
            .env("RAYON_NUM_THREADS", threads)
            .args([command.as_ref(), "--out-dir".as_ref(), &*out, &*pages])
            .stderr(Stdio::null())
            .status();
        assert!(status.unwrap().success(), "coppice {command} failed");
    };
    for command in ["sanitize", "article"] {
        println!(" coppice {command}");
        Race::new(&[command])
            .add("one thread", |command| run(command, "1"))
            .add("two threads", |command| run(command, "2"))
            .report_throughput(corpus.bytes());
    }
}

fn build_command() -> PathBuf {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "--bin", "coppice", "--target-dir", "target"])
        .current_dir(&project)
        .status();
    assert!(status.unwrap().success(), "the command did not build");
    project.join("target/release/coppice")
}
