//! Running one job over many pages, on all cores. Every command that takes a list of paths makes a
//! [`Plan`], and hands it to [`Batch::run`] with what to do for each page.
//!
//! Results and messages come out in the order of the inputs, and a page that fails does not stop
//! the others. Only a few pages are under way at once, and each may get only so far ahead of the
//! reader, so memory depends neither on the number of pages nor on the length of the output.

mod out;
mod printer;

use std::collections::VecDeque;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use coppice_html::Html;
pub use out::Out;
use out::{Event, PIECE_BYTES, Pipe};
use printer::Printer;

use crate::destination::{OutDir, PendingResult};
use crate::files::{self, Input};
use crate::filter::Filter;
use crate::input::InputOptions;
pub use crate::input::Page;
use crate::output::OutputOptions;
use crate::status::Status;

/// How many pages may be begun and not yet printed, for each thread.
const PAGES_AHEAD: usize = 8;
/// How many pieces of one page's result may wait to be printed.
const PIECES_AHEAD: usize = 16;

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
    #[command(flatten)]
    pub filter: Filter,
}

/// What a command is run for. It decides which input is acceptable, and what a closed pipe stops.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Its output. Once nobody reads that, it stops.
    Convert,
    /// Its exit status too. Once nobody reads its output, it goes on until the status is not 0.
    Judge,
    /// Writing sources back. Each must decode exactly, and all are done whoever is reading.
    Rewrite,
}

/// The work of one run. A command may narrow `inputs` before it begins.
pub struct Plan {
    pub inputs: Vec<Result<Input>>,
    purpose: Purpose,
    /// What results under `--out-dir` get in place of their input's own extension.
    extension: Option<&'static str>,
}

/// What a command does with each page.
pub trait Job: Fn(&Page, &mut Out) -> Result<Status> + Sync {}

impl<F: Fn(&Page, &mut Out) -> Result<Status> + Sync> Job for F {}

impl Batch {
    /// Parses each page, and writes what `change` makes of it.
    pub fn convert(
        &self,
        output: &OutputOptions,
        change: impl Fn(Html, &Page) -> Html + Sync,
    ) -> Result<Status> {
        let plan = self.plan(Purpose::Convert, output.extension()?)?;
        self.run(plan, |page: &Page, out: &mut Out| {
            output.write(&change(self.input.parse(page.source.text())?, page), out)?;
            Ok(Status::Success)
        })
    }

    /// Lists the inputs, for results that have `extension`, or else are HTML.
    pub fn plan(&self, purpose: Purpose, extension: Option<&'static str>) -> Result<Plan> {
        let mut inputs = files::list(&self.paths, &self.filter)?;
        if let Some(folder) = &self.out_dir {
            OutDir::leave_out_results(folder, extension, &self.paths, &mut inputs)?;
        }
        Ok(Plan { inputs, purpose, extension })
    }

    /// Gives each page to `job`, and returns the worst status.
    pub fn run(&self, plan: Plan, job: impl Job) -> Result<Status> {
        let Plan { inputs, purpose, extension } = plan;
        let create =
            |folder| OutDir::create(folder, extension, &self.paths, inputs.iter().flatten());
        let mut out_dir = self.out_dir.as_deref().map(create).transpose()?;
        let mut printer = Printer::new(inputs.len(), purpose);
        let abandoned = AtomicBool::new(false);
        let work = |task: Result<(Option<PathBuf>, Input)>, events: SyncSender<Event>| {
            if !abandoned.load(Ordering::Relaxed) {
                let done = task.and_then(|(file, input)| {
                    let name = input.to_string();
                    self.process(input, purpose, file.as_deref(), &events, &job).context(name)
                });
                let _ = events.send(Event::Done(done));
            }
        };

        // Jobs start in order, so the one being printed never waits behind one that is blocked.
        rayon::in_place_scope_fifo(|scope| {
            let mut begin = |input: Result<Input>| {
                let task = input.and_then(|input| {
                    Ok((out_dir.as_mut().map(|dir| dir.reserve(&input)).transpose()?, input))
                });
                let (sender, receiver) = mpsc::sync_channel(PIECES_AHEAD);
                scope.spawn_fifo(|_| work(task, sender));
                receiver
            };
            let mut inputs = inputs.into_iter();
            let ahead = PAGES_AHEAD * rayon::current_num_threads();
            let mut begun: VecDeque<_> = inputs.by_ref().take(ahead).map(&mut begin).collect();
            while let Some(events) = begun.pop_front() {
                if printer.print(&events).is_break() {
                    return abandoned.store(true, Ordering::Relaxed);
                }
                begun.extend(inputs.next().map(&mut begin));
            }
        });
        Ok(printer.status())
    }

    /// Reads one page and runs `job` on it. The result goes to `file`, or else to the printer.
    fn process(
        &self,
        input: Input,
        purpose: Purpose,
        file: Option<&Path>,
        events: &SyncSender<Event>,
        job: &impl Job,
    ) -> Result<Status> {
        let page = self.input.read(input)?;
        if purpose == Purpose::Rewrite {
            page.ensure_exact()?;
        }
        if let Some(warning) = page.warning() {
            let _ = events.send(Event::Message(warning));
        }
        let Some(path) = file else {
            let mut pipe = BufWriter::with_capacity(PIECE_BYTES / 4, Pipe(events));
            let status = job(&page, &mut Out::new(&mut pipe, events))?;
            pipe.flush()?;
            return Ok(status);
        };
        let mut result = PendingResult::new();
        let status = job(&page, &mut Out::new(&mut result, events))?;
        result.store(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(status)
    }
}
