//! How a command ends, and what it says on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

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

/// Tells the user of `error`, unless it is only that they have stopped reading.
pub fn report(error: &anyhow::Error) -> Status {
    if is_closed_pipe(error) {
        return Status::Success;
    }
    say(format_args!("{ERROR}error:{ERROR:#} {error:#}"));
    Status::Failure
}

/// The line that tells of something that does not change the status.
pub fn warning(message: impl Display) -> String {
    format!("{WARNING}warning:{WARNING:#} {message}")
}

/// Writes a line to standard error. If that fails there is nobody left to tell.
pub fn say(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
