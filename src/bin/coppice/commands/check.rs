//! `coppice check`: the parse errors of each page, for a reader or as JSON.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use coppice_html::Html;
use coppice_html::files::Parser;
use coppice_html::files::folder::Kinds;
use coppice_html::report::Report;
use serde::Serializer;

use crate::batch::{Batch, Out, Page, Purpose, RecordForm};
use crate::status::{Status, warning};

/// List the places where pages break the HTML Standard's syntax; exit 1 if there are any
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice check page.html
  coppice check --to json site/")]
pub struct Check {
    /// Print at most this many for each page
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    max_diagnostics: usize,

    /// The form of the result
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t, ignore_case = true)]
    #[arg(help_heading = "Output")]
    to: CheckFormat,

    #[command(flatten)]
    batch: Batch,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum CheckFormat {
    #[default]
    Text,
    Json,
}

impl Check {
    pub fn run(self) -> Result<Status> {
        let Check { max_diagnostics, to, batch } = self;
        ensure!(
            batch.input.parser != Some(Parser::Lenient) || batch.input.names_syntax(),
            "the lenient parser reports no diagnostics of HTML, so `check` needs --parser standard"
        );
        // Templates in a folder are checked only if their syntax is named.
        let kinds = Some(batch.input.kinds()?).filter(|it| matches!(it, Kinds::Of(_)));
        let kinds = kinds.unwrap_or(Kinds::Html);
        let extension = if to == CheckFormat::Json { "json" } else { "txt" };
        let form = match to {
            CheckFormat::Text => RecordForm::Text("text"),
            CheckFormat::Json => RecordForm::Json("diagnostics"),
        };
        let plan = batch.plan_among(kinds, Purpose::Judge, Some(extension))?.records_as(form);
        batch.run(plan, |page: &Page, out: &mut Out| {
            let options = batch.input.load_options_for(page)?;
            let (name, mut html) = (page.to_string(), batch.input.parse(page)?);
            // No context suits this partial, so what a document drops of it is worth telling.
            if !html.dialect().is_standard() && html.syntax().is_none() {
                html = Html::load_decoded(&page.source, &options.parser(Parser::Standard))?;
            }
            let report = Report::new(&name, &html).context("the page has lost its source")?;
            let diagnostics = html.diagnostics_for_author();
            let total = diagnostics.len();
            let shown = &diagnostics[..total.min(max_diagnostics)];
            match to {
                CheckFormat::Text => {
                    report.in_source_order(shown).try_for_each(|found| writeln!(out, "{found}"))?;
                }
                CheckFormat::Json => {
                    let findings = shown.iter().filter_map(|diagnostic| report.finding(diagnostic));
                    serde_json::Serializer::new(&mut *out).collect_seq(findings)?;
                    writeln!(out)?;
                }
            }
            if total > shown.len() {
                out.say(warning(format_args!(
                    "{page}: only {max_diagnostics} of {total} diagnostics are shown; raise --max-diagnostics"
                )));
            }
            Ok(if total == 0 { Status::Success } else { Status::Negative })
        })
    }
}
