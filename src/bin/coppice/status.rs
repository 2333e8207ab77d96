//! The exit status of a command, and the errors, warnings and progress that it writes to standard
//! error.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal::Guarded;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// The outcome for one page or for a whole command. The greatest of several stands for them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    /// The command worked, and its answer is no.
    Negative,
    Failure,
}

/// Tells the user of `error`.
pub fn report(error: &anyhow::Error) -> Status {
    say(format_args!("error: {error:#}"));
    Status::Failure
}

/// The line that tells of something that does not change the status.
pub fn warning(message: impl Display) -> String {
    format!("warning: {message}")
}

/// Writes a line to standard error, with no colour but that of its first word. Messages are read by
/// people, in logs too, so they are always guarded. If writing fails there is nobody left to tell.
pub fn say(line: impl Display) {
    let (line, mut shown) = (line.to_string(), Guarded::new(Vec::new(), true));
    let labels = [("error:", ERROR), ("warning:", WARNING)];
    let (label, style) =
        labels.into_iter().find(|(it, _)| line.starts_with(it)).unwrap_or_default();
    let _ = write!(shown.unguarded(), "{style}{label}{style:#}")
        .and_then(|()| writeln!(shown, "{}", &line[label.len()..]))
        .and_then(|()| anstream::stderr().write_all(shown.unguarded()));
}

/// The outcome of writing to standard output. A reader that has gone is no error, so the command
/// goes on to return the status that it has found.
pub fn printed(outcome: io::Result<()>) -> anyhow::Result<()> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// A bar that counts up to `total` of some `things`, if standard error is a terminal.
pub fn progress(total: usize, things: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{pos}}/{{len}} {things}, {{eta}} left");
    let style =
        ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}
