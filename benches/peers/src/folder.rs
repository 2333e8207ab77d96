//! The command on a folder of pages, from its start to its exit, with one thread and with two.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::corpus::Corpus;
use crate::race::Race;

/// How often each page is in the folder, so that starting a process is a small part of the time.
const COPIES: usize = 5;

pub fn folder(corpus: &Corpus) {
    let coppice = build_command();
    let scratch = tempfile::tempdir().unwrap();
    let pages = scratch.path().join("pages");
    fs::create_dir(&pages).unwrap();
    for (number, page) in (0..COPIES).flat_map(|_| &corpus.pages).enumerate() {
        fs::write(pages.join(format!("{number}.html")), page).unwrap();
    }
    let run = |command: &str, threads: &str| {
        let out = tempfile::tempdir_in(&scratch).unwrap().keep();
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
            .report_wall_throughput(COPIES * corpus.bytes());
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
