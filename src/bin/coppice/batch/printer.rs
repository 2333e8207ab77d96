//! Printing what the jobs of a batch send, one page after another, and summing up their statuses.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Purpose;
use super::out::Event;
use crate::status::{self, Status};
use crate::terminal::{self, Stdout};

/// The one owner of standard output, standard error and the progress bar.
pub struct Printer {
    /// `None` once writing has failed, which mostly means that the reader has gone.
    stdout: Option<Stdout>,
    is_terminal: bool,
    line_is_open: bool,
    /// Draws itself only if standard error is a terminal.
    progress: ProgressBar,
    /// Whether the bar may still give way to a plain count of pages.
    may_show_count: bool,
    purpose: Purpose,
    status: Status,
}

impl Printer {
    pub fn new(pages: usize, purpose: Purpose) -> Printer {
        Printer {
            stdout: Some(terminal::stdout()),
            is_terminal: io::stdout().is_terminal(),
            line_is_open: false,
            progress: if pages > 1 {
                status::progress(pages, "pages")
            } else {
                ProgressBar::hidden()
            },
            may_show_count: true,
            purpose,
            status: Status::Success,
        }
    }

    /// Prints all that one job sends, and breaks if the rest of the run would be wasted.
    pub fn print(&mut self, events: &Receiver<Event>) -> ControlFlow<()> {
        for event in events {
            match event {
                Event::Piece(piece) => self.write(&piece),
                Event::Message(line) => self.progress.suspend(|| status::say(line)),
                Event::FromCrawl => self.show_count(),
                Event::Done(Ok(status)) => self.status = self.status.max(status),
                Event::Done(Err(error)) => self.fail(&error),
            }
            self.go_on()?;
        }
        if self.is_terminal && self.line_is_open {
            self.write(b"\n");
        }
        self.progress.inc(1);
        self.use_stdout(Write::flush);
        self.go_on()
    }

    /// The worst status so far.
    pub fn status(&self) -> Status {
        self.status
    }

    fn go_on(&self) -> ControlFlow<()> {
        let is_wanted = self.stdout.is_some()
            || match self.purpose {
                Purpose::Convert => false,
                Purpose::Judge => self.status == Status::Success,
                Purpose::Rewrite => true,
            };
        if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn show_count(&mut self) {
        if std::mem::take(&mut self.may_show_count) {
            let style = ProgressStyle::with_template("{spinner} {human_pos} pages in {elapsed}");
            self.progress = ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
                .with_position(self.progress.position())
                .with_finish(ProgressFinish::AndClear);
        }
    }

    fn write(&mut self, piece: &[u8]) {
        // Results that scroll by are progress enough, and the bar would overwrite them.
        if self.is_terminal {
            (self.progress, self.may_show_count) = (ProgressBar::hidden(), false);
        }
        self.line_is_open = !piece.ends_with(b"\n");
        self.use_stdout(|stdout| stdout.write_all(piece));
    }

    fn use_stdout(&mut self, write: impl FnOnce(&mut Stdout) -> io::Result<()>) {
        if let Some(Err(error)) = self.stdout.as_mut().map(write) {
            self.stdout = None;
            if let Err(error) = status::printed(Err(error)) {
                self.fail(&error);
            }
        }
    }

    fn fail(&mut self, error: &anyhow::Error) {
        self.status = self.status.max(self.progress.suspend(|| status::report(error)));
    }
}
