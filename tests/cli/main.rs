//! The `coppice` command, run as a user runs it.

#![cfg(feature = "cli")]

mod apply;
mod article;
mod batch;
mod check;
#[cfg(target_os = "linux")]
mod compare;
#[cfg(unix)]
mod compare_real;
mod convert;
mod crawl;
mod diff;
mod edit;
mod encoding;
#[cfg(unix)]
mod files;
mod front_ends;
mod merge;
mod patterns;
mod reconcile;
mod select;
#[path = "../support/mod.rs"]
mod support;
mod templates;

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// A scratch folder for the command to work in.
struct Site(TempDir);

/// What one run did.
#[derive(Debug)]
struct Run {
    code: i32,
    bytes: Vec<u8>,
    /// Standard output, as far as it is UTF-8.
    out: String,
    err: String,
}

/// Runs the command on `input`. Each word of `arguments` is one, and `␣` is a space within one.
fn coppice(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Site::new(&[]).feed(arguments, input)
}

impl Site {
    fn new(files: &[(&str, &str)]) -> Site {
        let site = Site(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| site.write(name, text));
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, in order.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_coppice"));
        command.args(arguments.split_whitespace().map(|word| word.replace('␣', " ")));
        command.current_dir(&self.0).env("NO_COLOR", "1");
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
        let output = self.command(arguments).stdin(stdin).output().unwrap();
        Run {
            code: output.status.code().unwrap(),
            out: String::from_utf8_lossy(&output.stdout).into(),
            bytes: output.stdout,
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    /// The output of a run that succeeded and had nothing to say.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!((self.code, &*self.err), (0, ""));
        self.out
    }

    /// Checks that the run failed with a message that has each of `words`, and gives its output.
    #[track_caller]
    fn fails(self, words: &[&str]) -> String {
        assert!(self.code == 2 && words.iter().all(|word| self.err.contains(word)), "{self:?}");
        self.out
    }
}

#[test]
fn every_command_has_help_with_examples_and_is_completed() {
    let (help, completions) = (coppice("--help", "").ok(), coppice("completions bash", "").ok());
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"render") && help.contains("Examples:"));
    for command in commands.into_iter().filter(|command| *command != "help") {
        let help = coppice(&format!("{command} --help"), "").ok();
        assert!(help.contains(&format!("Examples:\n  coppice {command} ")), "{help}");
        assert!(completions.contains(command));
    }
}

#[test]
fn a_bad_request_is_refused_before_any_output() {
    for (arguments, cause) in [
        ("", "Usage"),
        ("render --to pdf", "possible values"),
        ("render --spans", "--to json"),
        ("render --encoding klingon", "encoding label"),
        ("render --out-dir out", "standard input"),
        ("distill --base /docs", "absolute URL"),
        ("distill --base localhost:80", "absolute URL"),
        ("sanitize --policy absent.json", "absent.json"),
        ("check --parser lenient", "--parser standard"),
        ("select a␣>", "a >\n     ^"),
        ("select a:hover", "hover"),
        ("edit a", "--set-attr"),
        ("edit a --set-attr id", "NAME=VALUE"),
        ("edit a --set-attr a␣b=c", "not a valid attribute name"),
        ("edit a --remove --unwrap", "conflicts with"),
        ("edit a --remove --in-place", "standard input"),
        ("edit a --remove --dry-run --to text", "--to html"),
    ] {
        assert_eq!(coppice(arguments, "<a>x</a>").fails(&[cause]), "");
    }
}
