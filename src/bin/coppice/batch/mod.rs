//! Running one job over many pages, on all cores. Every command that takes a list of paths makes a
//! [`Plan`], and hands it to [`Batch::run`] with what to do for each page.
//!
//! `feed` finds the pages, `worker` runs the job on each, and `printer` prints what it writes.
//!
//! Results and messages come out in the order of the inputs, and a page that fails does not stop
//! the others. Only a few pages are under way at once, and each may get only so far ahead of the
//! reader, so memory depends neither on the number of pages nor on the length of the output.

mod feed;
mod out;
mod printer;
mod records;
mod worker;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};

use anyhow::{Result, ensure};
use clap::{Args, ValueHint};
use coppice_html::Html;
use coppice_html::files::folder::Kinds;
use feed::{Feeder, Task};
use out::Event;
pub use out::Out;
use printer::Printer;
pub use records::RecordForm;
use worker::Worker;

use crate::destination::OutDir;
use crate::files::{self, Input};
use crate::filter::Filter;
use crate::input::InputOptions;
use crate::output::OutputOptions;
pub use crate::page::Page;
use crate::status::Status;

/// How many pieces of one page's result may wait to be printed.
const PIECES_AHEAD: usize = 16;

/// The options of every command that takes a list of pages.
#[derive(Args)]
pub struct Batch {
    /// Write each result to a file in this folder, under its input's name
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    pub out_dir: Option<PathBuf>,

    /// Write one line of JSON for each page, with its file, its URL, and its result or error
    #[arg(long, help_heading = "Output")]
    pub records: bool,

    /// Files, or folders to search for pages [default: standard input]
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
    /// `Some` if each result is to be wrapped in a record.
    pub record_form: Option<RecordForm>,
}

/// What a command does with each page.
pub trait Job: Fn(&Page, &mut Out) -> Result<Status> + Sync {}

impl<F: Fn(&Page, &mut Out) -> Result<Status> + Sync> Job for F {}

impl Plan {
    /// A plan for each input, to be run in turn.
    pub fn one_by_one(self) -> Vec<Plan> {
        let Plan { inputs, purpose, extension, record_form } = self;
        let own = |input| Plan { inputs: vec![input], purpose, extension, record_form };
        inputs.into_iter().map(own).collect()
    }

    /// Gives the results `form`, if they are to be records at all.
    pub fn records_as(self, form: RecordForm) -> Plan {
        Plan { record_form: self.record_form.and(Some(form)), ..self }
    }
}

impl Batch {
    /// A batch for a command that has no result for each page.
    pub fn reading(paths: Vec<PathBuf>, input: InputOptions, filter: Filter) -> Batch {
        Batch { out_dir: None, records: false, paths, input, filter }
    }

    pub fn put_first(&mut self, path: Option<PathBuf>) {
        self.paths.splice(0..0, path);
    }

    /// Parses each page, and writes what `change` makes of it.
    pub fn convert(
        &self,
        output: &OutputOptions,
        change: impl Fn(Html, &Page) -> Html + Sync,
    ) -> Result<Status> {
        let plan = self.plan(Purpose::Convert, output.extension()?)?;
        self.run(plan, |page: &Page, out: &mut Out| {
            output.write(&change(self.input.parse(page)?, page), out)?;
            Ok(Status::Success)
        })
    }

    /// Lists the inputs, for results that have `extension`, or else are HTML.
    pub fn plan(&self, purpose: Purpose, extension: Option<&'static str>) -> Result<Plan> {
        self.plan_among(self.input.kinds()?, purpose, extension)
    }

    /// [`Batch::plan`], where a folder stands for these `kinds` of file.
    pub fn plan_among(
        &self,
        kinds: Kinds,
        purpose: Purpose,
        extension: Option<&'static str>,
    ) -> Result<Plan> {
        let only_reads = purpose != Purpose::Rewrite;
        ensure!(only_reads || !self.records, "--records is for the commands that only read");
        let record_form = self.records.then(|| RecordForm::of(extension));
        let extension = if self.records { Some("json") } else { extension };
        let mut inputs =
            files::list(&self.paths, &self.filter.finder()?.kinds(kinds).crawls(only_reads));
        if let Some(folder) = &self.out_dir {
            OutDir::leave_out_results(folder, extension, &self.paths, &mut inputs)?;
        }
        Ok(Plan { inputs, purpose, extension, record_form })
    }

    /// Gives each page to `job`, and returns the worst status.
    pub fn run(&self, plan: Plan, job: impl Job) -> Result<Status> {
        let Plan { inputs, purpose, extension, record_form } = plan;
        let create =
            |folder| OutDir::create(folder, extension, &self.paths, inputs.iter().flatten());
        let out_dir = self.out_dir.as_deref().map(create).transpose()?;
        let mut printer = Printer::new(inputs.len(), purpose);
        let worker = Worker { has_out_dir: out_dir.is_some(), purpose, record_form, job };
        let abandoned = AtomicBool::new(false);
        let work = |task: Result<Task>, events: SyncSender<Event>| {
            if !abandoned.load(Ordering::Relaxed) {
                let _ = events.send(Event::Done(task.and_then(|task| worker.run(task, &events))));
            }
        };

        // The feeder has a thread of its own, so that a slow input holds back no finished result.
        let ((queue, queued), (acknowledge, printed)) = (mpsc::channel(), mpsc::channel());
        let feeder = Feeder { options: &self.input, purpose, out_dir, printed };
        let feed = || {
            let queue = queue;
            // Jobs start in order, so the one being printed never waits behind one that is blocked.
            rayon::in_place_scope_fifo(|scope| {
                feeder.feed(inputs, |task| {
                    let (sender, receiver) = mpsc::sync_channel(PIECES_AHEAD);
                    scope.spawn_fifo(|_| work(task, sender));
                    let _ = queue.send(receiver);
                });
            });
        };
        std::thread::scope(|threads| {
            threads.spawn(feed);
            for events in queued {
                if printer.print(&events).is_break() {
                    abandoned.store(true, Ordering::Relaxed);
                    break;
                }
                let _ = acknowledge.send(());
            }
            drop(acknowledge);
        });
        Ok(printer.status())
    }
}
