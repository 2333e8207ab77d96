//! What `edit` and `apply` share: running a recipe over pages, and where the new sources go.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use coppice_html::files::SaveError;
use coppice_html::recipe::{Applied, ApplyError, Count};
use coppice_html::records::OtherParses;
use coppice_html::{Html, Recipe, Syntax};

use crate::batch::{Batch, Out, Page, Plan, Purpose};
use crate::destination::{real_path, replace_edited};
use crate::hint::Hint;
use crate::output::{Format, OutputOptions};
use crate::status::{self, Status};
use crate::unified_diff;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Rewriting {
    /// Replace each file that changes, and print no page
    #[arg(long, conflicts_with = "out_dir")]
    in_place: bool,

    /// Print a unified diff, and write no file
    #[arg(long, conflicts_with = "out_dir")]
    dry_run: bool,

    /// List the files that would change, write none, and exit 1 if there are any
    #[arg(long, conflicts_with_all = ["out_dir", "in_place"])]
    check: bool,

    /// Write a page even if it would not read back as edited, or what looks like template code changes
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    pub batch: Batch,
}

/// What a run did to the pages that did not fail.
#[derive(Default)]
pub struct Totals {
    /// For each rule, its elements, and how many pages it changed.
    pub rules: Vec<(Count, usize)>,
    pub pages: usize,
    pub changed_pages: usize,
}

impl Rewriting {
    /// Whether the run only says what it would do.
    pub fn is_trial(&self) -> bool {
        self.dry_run || self.check
    }

    /// Applies `recipe` to every page. `explain` words the refusal of a rule, and `conclude` is
    /// given the totals, and the number of pages that failed.
    pub fn run(
        &self,
        recipe: &Recipe,
        explain: impl Fn(ApplyError) -> anyhow::Error + Sync,
        conclude: impl FnOnce(&Totals, usize),
    ) -> Result<Status> {
        let plan = self.plan()?;
        let inputs = plan.inputs.len();
        let hints: Vec<Hint> = recipe.rules().iter().map(|_| Hint::default()).collect();
        let rules = vec![Default::default(); hints.len()];
        let totals = Mutex::new(Totals { rules, ..Totals::default() });
        let status = self.batch.run(plan, |page: &Page, out: &mut Out| {
            let html = self.batch.input.parse(page)?;
            let applied = recipe.apply(&html);
            let applied =
                applied.map_err(|error| self.with_syntax_hint(explain(error), page, &html))?;
            let is_changed = self.write(page, &html, applied.html(), out)?;
            for leftover in recipe.leftovers(applied.html()) {
                out.say(status::warning(format_args!("{page}:{leftover}")));
            }

            let others = OtherParses::of(&html);
            for ((hint, rule), count) in hints.iter().zip(recipe.rules()).zip(applied.counts()) {
                // An earlier rule may have taken the matches away, which is no parser's doing.
                let has_matched =
                    count.matched > 0 || html.select(rule.selector()).next().is_some();
                hint.observe(page, &others, rule.selector(), has_matched);
            }
            totals.lock().unwrap_or_else(PoisonError::into_inner).add(&applied, is_changed);
            Ok(if self.check && is_changed { Status::Negative } else { Status::Success })
        })?;
        let totals = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        conclude(&totals, inputs.saturating_sub(totals.pages));
        hints.iter().filter_map(Hint::advice).for_each(status::say);
        Ok(status)
    }

    fn plan(&self) -> Result<Plan> {
        let mut plan = self.batch.plan(Purpose::Rewrite, self.output.extension()?)?;
        if self.in_place || self.is_trial() {
            ensure!(
                self.output.to == Format::Html,
                "--in-place, --dry-run and --check need --to html"
            );
            // A file that is reached by two names is still edited once.
            let mut seen = HashSet::new();
            plan.inputs.retain(|input| {
                let path = input.as_ref().ok().and_then(|input| input.path());
                path.is_none_or(|path| seen.insert(real_path(path)))
            });
        }
        if self.in_place {
            let are_files = plan.inputs.iter().flatten().all(|input| input.path().is_some());
            ensure!(are_files, "--in-place needs files, not standard input");
        }
        Ok(plan)
    }

    /// The bytes of `edited`, a version of `html`.
    fn new_bytes(&self, page: &Page, html: &Html, edited: &Html) -> Result<Vec<u8>> {
        let bytes = if self.force {
            edited.assume_plain_html().reparse()?.to_bytes()
        } else {
            edited.to_bytes()
        };
        bytes.map_err(|error| match &error {
            SaveError::Source(cause) => match cause.altered_code() {
                Some(altered) => anyhow!(
                    "{altered}; pass --syntax {}, or --syntax html if it is no code",
                    altered.syntax()
                ),
                None if cause.is_unknown_language() => {
                    anyhow!("{}; if it is plain HTML, pass --syntax html", cause.reason())
                }
                None => {
                    self.with_syntax_hint(anyhow!("{error}; --force writes it anyway"), page, html)
                }
            },
            _ => error.into(),
        })
    }

    /// `error`, with the `--syntax` to try if the page looks like a template and was not read as one.
    fn with_syntax_hint(&self, error: anyhow::Error, page: &Page, html: &Html) -> anyhow::Error {
        let is_unmarked =
            !self.batch.input.names_syntax() && matches!(html.syntax(), None | Some(Syntax::Xml));
        if let Some(cause) = html.to_source().err().filter(|it| it.is_unknown_language()) {
            return anyhow!("{}; if it is plain HTML, pass --syntax html", cause.reason());
        }
        match Syntax::guess(page.source.text()).filter(|_| is_unmarked) {
            Some(syntax) => {
                anyhow!("{error:#}; it looks like a template, so try --syntax {syntax}")
            }
            None => error,
        }
    }

    /// Sends `edited`, a version of `html`, where the options say. Returns whether it differs.
    fn write(&self, page: &Page, html: &Html, edited: &Html, out: &mut Out) -> Result<bool> {
        if self.output.to != Format::Html {
            self.output.write(edited, out)?;
            return Ok(edited != html);
        }
        let (old, bytes) = (page.source.bytes(), self.new_bytes(page, html, edited)?);
        let is_changed = bytes != old;
        match page.input.path() {
            _ if !self.in_place && !self.is_trial() => out.write_all(&bytes)?,
            _ if !is_changed => {}
            _ if self.dry_run => unified_diff::write(page, &bytes, out)?,
            Some(path) if self.in_place => {
                replace_edited(path, old, &bytes).context("cannot replace it")?
            }
            _ => writeln!(out, "{page}")?,
        }
        Ok(is_changed)
    }
}

impl Totals {
    fn add(&mut self, applied: &Applied, is_changed: bool) {
        for ((total, pages), count) in self.rules.iter_mut().zip(applied.counts()) {
            *total += *count;
            *pages += usize::from(count.changed > 0);
        }
        self.pages += 1;
        self.changed_pages += usize::from(is_changed);
    }
}
