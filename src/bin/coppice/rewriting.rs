//! What `edit` and `apply` share: running a recipe over pages, and where the new sources go.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use coppice_html::recipe::{Applied, ApplyError, Count};
use coppice_html::records::OtherParses;
use coppice_html::{Html, Recipe, Syntax};

use crate::batch::{Batch, Out, Page, Plan, Purpose};
use crate::destination::{real_path, replace};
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
    /// The pages in whose `noscript` elements the rules would have had more to change.
    missed_pages: Vec<String>,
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
            let syntax = self.batch.input.syntax_for_editing(&page.input);
            let html = self.batch.input.parse_with(page.source.text(), syntax)?;
            let applied = match self.output.to {
                Format::Html => recipe.apply_for_source(&html),
                _ => recipe.apply(&html),
            };
            let applied =
                applied.map_err(|error| self.with_syntax_hint(explain(error), page, &html))?;
            let is_changed = self.write(page, &html, applied.html(), out)?;

            let others = OtherParses::of(&html);
            for ((hint, rule), count) in hints.iter().zip(recipe.rules()).zip(applied.counts()) {
                // An earlier rule may have taken the matches away, which is no parser's doing.
                let has_matched =
                    count.matched > 0 || html.select(rule.selector()).next().is_some();
                hint.observe(page, &others, rule.selector(), has_matched);
            }
            let missed = recipe.would_change_noscript(&html).then(|| page.to_string());
            totals.lock().unwrap_or_else(PoisonError::into_inner).add(&applied, is_changed, missed);
            Ok(if self.check && is_changed { Status::Negative } else { Status::Success })
        })?;
        let totals = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        conclude(&totals, inputs.saturating_sub(totals.pages));
        let advice: Vec<&str> = hints.iter().filter_map(Hint::advice).collect();
        advice.iter().for_each(status::say);
        if let Some(first) = totals.missed_pages.iter().min().filter(|_| advice.is_empty()) {
            let others = match totals.missed_pages.len() - 1 {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            status::say(format_args!(
                "hint: {first}{others}: markup inside <noscript> was left as it is; --noscript changes it too"
            ));
        }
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

    /// The source of `edited`, a version of `html`. Unless forced, it must read back as edited, and
    /// leave alone what looks like template code in a page that has no `--syntax`.
    fn new_source(&self, page: &Page, html: &Html, edited: &Html) -> Result<String> {
        if self.force {
            return Ok(edited.to_source());
        }
        let source = edited.try_to_source().map_err(|error| {
            self.with_syntax_hint(anyhow!("{error}; --force writes it anyway"), page, html)
        })?;
        if self.batch.input.syntax.is_none() && source != page.source.text() {
            html.check_template_code(&source).map_err(|altered| {
                anyhow!(
                    "{altered}; pass --syntax {}, or --force if it is no code",
                    altered.syntax()
                )
            })?;
        }
        Ok(source)
    }

    /// `error`, with the `--syntax` to try if the page looks like a template and was not read as one.
    fn with_syntax_hint(&self, error: anyhow::Error, page: &Page, html: &Html) -> anyhow::Error {
        let is_unmarked =
            self.batch.input.syntax.is_none() && matches!(html.syntax(), None | Some(Syntax::Xml));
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
        let source = &self.new_source(page, html, edited)?;
        let parse = |text: &str| self.batch.input.parse_with(text, html.syntax()).ok();
        let bytes = page.source.encode(source, |stored| {
            parse(stored).is_some_and(|stored| Some(stored) == parse(source))
        })?;
        let is_changed = source != page.source.text();
        match page.input.path() {
            _ if !self.in_place && !self.is_trial() => out.write_all(&bytes)?,
            _ if !is_changed => {}
            _ if self.dry_run => unified_diff::write(page, source, &bytes, out)?,
            Some(path) if self.in_place => replace(path, &bytes).context("cannot replace it")?,
            _ => writeln!(out, "{page}")?,
        }
        Ok(is_changed)
    }
}

impl Totals {
    fn add(&mut self, applied: &Applied, is_changed: bool, missed_page: Option<String>) {
        for ((total, pages), count) in self.rules.iter_mut().zip(applied.counts()) {
            *total += *count;
            *pages += usize::from(count.changed > 0);
        }
        self.pages += 1;
        self.changed_pages += usize::from(is_changed);
        self.missed_pages.extend(missed_page);
    }
}
