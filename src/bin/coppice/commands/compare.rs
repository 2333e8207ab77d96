//! `coppice compare`: every way in which the outputs of two programs differ, or in which one
//! program breaks a law. The library's survey does the grouping and shrinking; this runs it on all
//! cores, with processes for transforms.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail, ensure};
use clap::{ArgGroup, Args, ValueEnum, ValueHint};
use coppice_html::compare::{Accepted, Group, Survey};
use coppice_html::diff::DiffOptions;
use coppice_html::report::printable;
use coppice_html::testing::{Comparison, Generator, laws, on_strings};
use coppice_html::{Html, LoadOptions};
use rayon::prelude::*;

use crate::accepting::Accepting;
use crate::batch::{Batch, Out, Page, Purpose};
use crate::filter::Filter;
use crate::ignore_rules::IgnoreRules;
use crate::input::InputOptions;
use crate::program::{Answer, Program, ProgramOptions};
use crate::status::{self, Status};

/// How many pages are generated when none are named.
const DEFAULT_CASES: u32 = 200;

/// Run two programs on every page, and group their differences by cause; exit 1 if there are any
///
/// Each program is given a page on standard input, in UTF-8, and writes its result to standard
/// output. The results are compared as a browser reads them. With one program, a law is checked.
#[derive(Args)]
#[command(group(ArgGroup::new("programs").required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  coppice compare --old 'python old.py' --new 'node new.js' pages/
  coppice compare --old ./old --new ./new --accept known.txt --update-accept crawl.warc.gz
  coppice compare --old ./old --new ./new --to html pages/ > report.html
  coppice compare --new 'python clean.py' --law idempotent")]
pub struct Compare {
    /// The shell command of the program that is being replaced
    #[arg(long, group = "programs", value_name = "COMMAND", value_hint = ValueHint::CommandString)]
    old: Option<String>,

    /// The shell command of the program that replaces it
    #[arg(long, group = "programs", value_name = "COMMAND", value_hint = ValueHint::CommandString)]
    new: Option<String>,

    /// What a single program must obey [default: idempotent]
    #[arg(long, value_enum, ignore_case = true)]
    law: Option<Law>,

    #[command(flatten)]
    accepting: Accepting,

    /// How many pages to generate [default: 200 if there is no PATH, and otherwise 0]
    #[arg(long, value_name = "N")]
    cases: Option<u32>,

    /// Which pages are generated
    #[arg(long, value_name = "N", default_value_t)]
    seed: u32,

    /// Print the generated page of this number, and run nothing
    #[arg(long, group = "programs", value_name = "N", conflicts_with_all = ["old", "new"])]
    print_case: Option<u32>,

    /// How many inputs may be tried to shrink each example
    #[arg(long, value_name = "N", default_value_t = 2_000)]
    max_trials: usize,

    /// The form of the report
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t, ignore_case = true)]
    #[arg(help_heading = "Output")]
    to: ReportFormat,

    /// Files, folders or crawls, or - for standard input [default: generated pages]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    ignoring: IgnoreRules,
    #[command(flatten)]
    running: ProgramOptions,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, ValueEnum)]
enum Law {
    /// Running it on its own output changes nothing
    Idempotent,
    /// The text outside scripts and style sheets stays the same, and its words stay apart
    KeepsText,
    /// Its output, once parsed, written and parsed again, is the same tree
    SurvivesReparse,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ReportFormat {
    #[default]
    Text,
    Json,
    Html,
}

/// All that a thread needs to make the comparison for itself.
struct Setup<'a> {
    /// The old and the new, or one that must obey the law.
    programs: Vec<Program<'a>>,
    /// The first of those again, with processes and answers of its own.
    again: Program<'a>,
    law: Law,
    known: Accepted,
    reading: Option<LoadOptions>,
    options: DiffOptions,
    max_trials: usize,
}

impl Compare {
    pub fn run(self) -> Result<Status> {
        if let Some(case) = self.print_case {
            let page = Generator::default().case(self.seed, case);
            status::printed(crate::terminal::stdout().write_all(page.as_bytes()))?;
            return Ok(Status::Success);
        }
        let commands: Vec<&String> = self.old.iter().chain(&self.new).collect();
        ensure!(self.law.is_none() || commands.len() == 1, "--law needs one program, not two");
        let setup = Setup {
            programs: commands.iter().map(|command| Program::new(command, &self.running)).collect(),
            again: Program::new(commands[0], &self.running),
            known: self.accepting.known()?,
            reading: self.input.explicit_reading()?,
            law: self.law.unwrap_or(Law::Idempotent),
            options: self.ignoring.options()?,
            max_trials: self.max_trials,
        };

        let has_pages = !self.paths.is_empty();
        let batch = Batch::reading(self.paths, self.input, self.filter);
        let (mut survey, status) = match has_pages {
            true => setup.examine_pages(&batch)?,
            false => (Survey::default(), Status::Success),
        };
        let cases = self.cases.unwrap_or(if has_pages { 0 } else { DEFAULT_CASES });
        survey.merge(setup.examine_generated(&batch.input, cases, self.seed)?);
        setup.ensure_something_ran(&survey)?;
        survey.consolidate();
        survey.accept(&setup.known);
        survey.fold();

        let progress = status::progress(survey.groups().len(), "examples shrunk");
        survey.groups_mut().par_bridge().for_each(|group| {
            setup.shrink(group);
            progress.inc(1);
        });
        drop(progress);

        let report = match self.to {
            ReportFormat::Text => self.accepting.text(&survey),
            ReportFormat::Json => serde_json::to_string(&survey)? + "\n",
            ReportFormat::Html => survey.to_html(),
        };
        self.accepting.finish(&report, &survey, &setup.known, status)
    }
}

impl<'a> Setup<'a> {
    /// The comparison of the programs, each of which is called through `run`.
    fn comparison(&self, run: fn(&Program<'a>, &str) -> Answer) -> Comparison<'_> {
        let transform = |side: usize| on_strings(move |html| run(&self.programs[side], html));
        let comparison = match self.law {
            _ if self.programs.len() == 2 => Comparison::new(transform(0), transform(1)),
            Law::Idempotent => laws::idempotent(transform(0)),
            Law::KeepsText => laws::keeps_text(transform(0)),
            Law::SurvivesReparse => laws::survives_reparse(transform(0)),
        };
        // With a generator of its own, a comparison reads outputs with the parser of each page.
        (self.reading.clone().into_iter().fold(comparison, Comparison::reading))
            .generator(Generator::default())
            .old_again(on_strings(move |html| run(&self.again, html)))
            .accepting(self.known.clone())
            .ignoring(self.options.clone())
            .max_trials(self.max_trials)
    }

    fn examine_pages(&self, batch: &Batch) -> Result<(Survey, Status)> {
        let survey = Mutex::new(Survey::default());
        let status = batch.run(batch.plan(Purpose::Judge, None)?, |page: &Page, _: &mut Out| {
            let html = batch.input.parse(page)?;
            let found = self.comparison(Program::run).examine(&page.to_string(), &html);
            survey.lock().unwrap_or_else(PoisonError::into_inner).merge(found);
            Ok(Status::Success)
        })?;
        Ok((survey.into_inner().unwrap_or_else(PoisonError::into_inner), status))
    }

    fn examine_generated(&self, input: &InputOptions, cases: u32, seed: u32) -> Result<Survey> {
        let (generator, progress) =
            (Generator::default(), status::progress(cases as usize, "pages"));
        let options = input.load_options()?;
        let examine = |case: u32| {
            let source = generator.case(seed, case);
            let (name, page) =
                (format!("generated page {case}"), Html::load_text(&source, &options)?);
            let found = self.comparison(Program::run).examine(&name, &page);
            progress.inc(1);
            Ok(found)
        };
        (0..cases).into_par_iter().map(examine).try_reduce(Survey::default, |mut all, found| {
            all.merge(found);
            Ok(all)
        })
    }

    /// A mistyped command is a bad request, and no difference.
    fn ensure_something_ran(&self, survey: &Survey) -> Result<()> {
        ensure!(survey.pages() > 0, "nothing was compared, since there was no page");
        let all_fail = self.programs.iter().all(|program| program.constant_failure().is_some());
        for program in &self.programs {
            if let Some(failure) =
                program.constant_failure().filter(|_| all_fail || program.is_missing())
            {
                bail!(
                    "nothing was compared: `{}` failed on every page: {}",
                    program.command,
                    printable(failure)
                );
            }
        }
        Ok(())
    }

    fn shrink(&self, group: &mut Group) {
        if !group.key().ends_with("fails time-out") {
            self.comparison(Program::run).shrink(group);
            return;
        }
        // The small example counts only if it outlasts the real limit too.
        let (mut hasty, confirm) = (group.clone(), self.comparison(Program::run).max_trials(0));
        if self.comparison(Program::run_impatiently).shrink(&mut hasty)
            && confirm.shrink(&mut hasty)
        {
            *group = hasty;
        } else {
            confirm.shrink(group);
        }
    }
}
