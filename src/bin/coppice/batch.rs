//! Running one job over many pages, on all cores.
//!
//! Results and messages come out in the order of the inputs, and a page that fails does not stop
//! the others. Only a few pages are under way at once, and each may get only so far ahead of the
//! reader, so memory depends neither on the number of pages nor on the length of the output.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use coppice_html::Html;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::destination::{Draft, OutDir};
use crate::encoding::Decoded;
use crate::files::{self, Input};
use crate::input::InputOptions;
use crate::output::OutputOptions;
use crate::status::{self, Status};

/// How many pages may be begun and not yet printed, for each thread.
const PAGES_AHEAD: usize = 8;
/// How many pieces of one page's result may wait to be printed.
const PIECES_AHEAD: usize = 16;
const PIECE_BYTES: usize = 256 << 10;

/// The options of every command that takes a list of pages.
#[derive(Args)]
pub struct Batch {
    /// Write each result to a file in this folder, under its input's name
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    pub out_dir: Option<PathBuf>,

    /// Files, or folders to search for .html, .htm and .xhtml files [default: standard input]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = None)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    pub input: InputOptions,
}

/// A page that has been read.
pub struct Page {
    pub input: Input,
    pub source: Decoded,
}

/// What a command does with each page.
pub trait Job: Fn(&Page, &mut Out) -> Result<Status> + Sync {}

impl<F: Fn(&Page, &mut Out) -> Result<Status> + Sync> Job for F {}

impl Batch {
    /// Parses each page, and writes what `change` makes of it.
    pub fn convert(
        &self,
        output: &OutputOptions,
        change: impl Fn(Html) -> Html + Sync,
    ) -> Result<Status> {
        self.run(self.inputs(), output.extension()?, |page: &Page, out: &mut Out| {
            output.write(&change(self.input.parse(&page.source.text)?), out)?;
            Ok(Status::Success)
        })
    }

    pub fn inputs(&self) -> Vec<Result<Input>> {
        files::list(&self.paths)
    }

    /// Gives each page to `job`, and returns the worst status. With `--out-dir`, the results get
    /// `extension` in place of their own.
    pub fn run(
        &self,
        inputs: Vec<Result<Input>>,
        extension: Option<&str>,
        job: impl Job,
    ) -> Result<Status> {
        let create = |folder| OutDir::create(folder, extension, inputs.iter().flatten());
        let mut out_dir = self.out_dir.as_deref().map(create).transpose()?;
        let mut printer = Printer::new(inputs.len());
        let abandoned = AtomicBool::new(false);
        let work = |task: Result<(Option<PathBuf>, Input)>, events: SyncSender<Event>| {
            if !abandoned.load(Ordering::Relaxed) {
                let done = task.and_then(|(file, input)| {
                    let name = input.to_string();
                    self.process(input, file.as_deref(), &events, &job).context(name)
                });
                let _ = events.send(Event::Done(done));
            }
        };

        // Jobs start in order, so the one being printed never waits behind one that is blocked.
        let printed = rayon::in_place_scope_fifo(|scope| {
            let mut begin = |input: Result<Input>| {
                let task = input.and_then(|input| {
                    Ok((out_dir.as_mut().map(|dir| dir.claim(&input)).transpose()?, input))
                });
                let (sender, receiver) = mpsc::sync_channel(PIECES_AHEAD);
                scope.spawn_fifo(|_| work(task, sender));
                receiver
            };
            let mut inputs = inputs.into_iter();
            let ahead = PAGES_AHEAD * rayon::current_num_threads();
            let mut begun: VecDeque<_> = inputs.by_ref().take(ahead).map(&mut begin).collect();
            while let Some(events) = begun.pop_front() {
                printer.print(&events).inspect_err(|_| abandoned.store(true, Ordering::Relaxed))?;
                begun.extend(inputs.next().map(&mut begin));
            }
            Ok(())
        });
        Ok(printer.finish(printed))
    }

    fn process(
        &self,
        input: Input,
        file: Option<&Path>,
        events: &SyncSender<Event>,
        job: &impl Job,
    ) -> Result<Status> {
        let page = Page { source: self.input.read(&input)?, input };
        if let Some(doubt) = page.source.doubt() {
            let warning = status::warning(format_args!("{}: {doubt}", page.input));
            let _ = events.send(Event::Message(warning));
        }
        let Some(path) = file else {
            let mut pipe = BufWriter::with_capacity(PIECE_BYTES / 4, Pipe(events));
            let status = job(&page, &mut Out { result: &mut pipe, events })?;
            pipe.flush()?;
            return Ok(status);
        };
        let cannot_write = || format!("cannot write {}", path.display());
        let mut draft = Draft::new(path).with_context(cannot_write)?;
        let status = job(&page, &mut Out { result: &mut draft, events })?;
        draft.finish().with_context(cannot_write)?;
        Ok(status)
    }
}

/// Where a job writes its result.
pub struct Out<'a> {
    result: &'a mut dyn Write,
    events: &'a SyncSender<Event>,
}

impl Out<'_> {
    /// Writes a line to standard error, in this page's turn.
    pub fn say(&mut self, line: impl Display) {
        // A failure to write comes up again with the rest of the result.
        let _ = self.result.flush();
        let _ = self.events.send(Event::Message(line.to_string()));
    }
}

impl Write for Out<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.result.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.result.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.result.flush()
    }
}

/// What a job tells the printer.
enum Event {
    Piece(Vec<u8>),
    Message(String),
    Done(Result<Status>),
}

/// The way to standard output. It blocks while the printer is behind.
struct Pipe<'a>(&'a SyncSender<Event>);

impl Write for Pipe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
        self.0.send(Event::Piece(piece.into())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The one owner of standard output, standard error and the progress bar.
struct Printer {
    stdout: io::StdoutLock<'static>,
    is_terminal: bool,
    line_is_open: bool,
    /// Draws itself only if standard error is a terminal.
    progress: ProgressBar,
    status: Status,
}

impl Printer {
    fn new(pages: usize) -> Printer {
        let progress =
            if pages > 1 { ProgressBar::new(pages as u64) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} pages, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Printer {
            stdout: io::stdout().lock(),
            is_terminal: io::stdout().is_terminal(),
            line_is_open: false,
            progress: progress.with_style(style).with_finish(ProgressFinish::AndClear),
            status: Status::Success,
        }
    }

    /// Prints all that one job sends.
    fn print(&mut self, events: &Receiver<Event>) -> io::Result<()> {
        for event in events {
            match event {
                Event::Piece(piece) => self.write(&piece)?,
                Event::Message(line) => self.progress.suspend(|| status::say(line)),
                Event::Done(Ok(status)) => self.status = self.status.max(status),
                Event::Done(Err(error)) => self.fail(&error),
            }
        }
        if self.is_terminal && self.line_is_open {
            self.write(b"\n")?;
        }
        self.progress.inc(1);
        self.stdout.flush()
    }

    fn write(&mut self, piece: &[u8]) -> io::Result<()> {
        // Results that scroll by are progress enough, and the bar would overwrite them.
        if self.is_terminal && !self.progress.is_hidden() {
            self.progress = ProgressBar::hidden();
        }
        self.line_is_open = !piece.ends_with(b"\n");
        self.stdout.write_all(piece)
    }

    fn fail(&mut self, error: &anyhow::Error) {
        self.status = self.status.max(self.progress.suspend(|| status::report(error)));
    }

    fn finish(mut self, printed: io::Result<()>) -> Status {
        if let Err(error) = printed.context("cannot write to standard output") {
            self.fail(&error);
        }
        self.status
    }
}
