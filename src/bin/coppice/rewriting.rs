//! What `edit` and `apply` share: running a recipe over pages, and where the new sources go.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use coppice_html::files::SaveError;
use coppice_html::recipe::{Applied, ApplyError, Count, Severity};
use coppice_html::records::OtherParses;
use coppice_html::{Html, Recipe, Syntax};

use crate::batch::{Batch, Out, Page, Plan, Purpose};
use crate::destination::{real_path, replace_edited};
use crate::findings::{Findings, Questions};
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

    /// Say what is found or would change, write no file, and exit 1 if there is a change or an error
    #[arg(long, conflicts_with_all = ["out_dir", "in_place"])]
    check: bool,

    /// Show each change and ask whether to make it, then replace each file that changes
    #[arg(long, conflicts_with_all = ["out_dir", "check", "dry_run"])]
    interactive: bool,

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
        let (findings, questions) = (Findings::new(self.output.to), Questions::default());
        let job = |page: &Page, out: &mut Out| {
            let html = self.batch.input.parse_for(page, recipe)?;
            let file = page.to_string();
            // A recipe of version 1 has no messages, so as text it only names the files.
            let lists_findings = self.check && (recipe.version() > 1 || self.has_findings_format());
            let found =
                if lists_findings { recipe.check(&html).map_err(&explain)? } else { Vec::new() };
            match self.dry_run {
                true => found
                    .iter()
                    .filter(|it| it.fix.is_none())
                    .for_each(|it| out.say(it.to_text(&file))),
                false => findings.write(&file, &found, out)?,
            }
            let applied = match self.interactive {
                true => recipe.apply_asking(&html, |finding| questions.ask(&file, finding)),
                false => recipe.apply(&html),
            };
            let applied =
                applied.map_err(|error| self.with_syntax_hint(explain(error), page, &html))?;
            let is_changed = self.write(page, &html, applied.html(), out)?;
            let is_listed = self.has_findings_format()
                || found.iter().any(|it| recipe.rules()[it.rule_index].has_action());
            if self.check && !self.dry_run && is_changed && !is_listed {
                writeln!(out, "{page}")?;
            } else if !self.check {
                let remarks = recipe.remarks(if self.dry_run { &html } else { applied.html() });
                remarks.map_err(&explain)?.iter().for_each(|it| out.say(it.to_text(&file)));
            }
            for leftover in recipe.leftovers(&html, applied.html()) {
                out.say(status::warning(format_args!("{page}:{leftover}")));
            }

            let others = OtherParses::of(&html);
            for ((hint, rule), count) in hints.iter().zip(recipe.rules()).zip(applied.counts()) {
                // An earlier rule may have taken the matches away, which is no parser's doing.
                let has_matched = count.matched > 0
                    || hint.has_matched()
                    || html.select(rule.selector()).next().is_some();
                hint.observe(page, &others, rule.selector(), has_matched);
            }
            totals.lock().unwrap_or_else(PoisonError::into_inner).add(&applied, is_changed);
            let has_error = found.iter().any(|finding| finding.severity == Severity::Error);
            Ok(if self.check && (is_changed || has_error) {
                Status::Negative
            } else {
                Status::Success
            })
        };
        let mut status = Status::Success;
        for plan in if self.interactive { plan.one_by_one() } else { vec![plan] } {
            status = status.max(self.batch.run(plan, job)?);
        }
        findings.finish(recipe, status != Status::Failure)?;
        let totals = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        conclude(&totals, inputs.saturating_sub(totals.pages));
        hints.iter().filter_map(Hint::advice).for_each(status::say);
        Ok(status)
    }

    fn has_findings_format(&self) -> bool {
        matches!(self.output.to, Format::Json | Format::Github | Format::Sarif)
    }

    fn replaces_files(&self) -> bool {
        self.in_place || self.interactive
    }

    fn plan(&self) -> Result<Plan> {
        let only_lists = self.check && !self.dry_run;
        let extension = if only_lists { None } else { self.output.extension()? };
        let mut plan = self.batch.plan(Purpose::Rewrite, extension)?;
        if self.replaces_files() || self.is_trial() {
            ensure!(
                !only_lists || self.output.to != Format::Markdown,
                "--check does not write Markdown"
            );
            ensure!(
                only_lists || self.output.to == Format::Html,
                "--in-place, --interactive and --dry-run need --to html"
            );
            // A file that is reached by two names is still edited once.
            let mut seen = HashSet::new();
            plan.inputs.retain(|input| {
                let path = input.as_ref().ok().and_then(|input| input.path());
                path.is_none_or(|path| seen.insert(real_path(path)))
            });
        }
        if self.replaces_files() {
            let are_files = plan.inputs.iter().flatten().all(|input| input.path().is_some());
            ensure!(
                are_files,
                "{} needs files, not standard input",
                if self.in_place { "--in-place" } else { "--interactive" }
            );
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
        if self.output.to != Format::Html && !self.check {
            self.output.write(edited, out)?;
            return Ok(edited != html);
        }
        let (old, bytes) = (page.source.bytes(), self.new_bytes(page, html, edited)?);
        let is_changed = bytes != old;
        match page.input.path() {
            _ if !self.replaces_files() && !self.is_trial() => out.write_all(&bytes)?,
            _ if !is_changed => {}
            _ if self.dry_run => unified_diff::write(page, &bytes, out)?,
            Some(path) if self.replaces_files() => {
                replace_edited(path, old, &bytes).context("cannot replace it")?
            }
            _ => {}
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
