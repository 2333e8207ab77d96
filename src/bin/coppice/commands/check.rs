//! `coppice check`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use coppice_html::Html;
use coppice_html::standard::{Diagnostic, InsertionMode, TokenKind};
use serde::{Serialize, Serializer};

use crate::batch::{Batch, Out, Page};
use crate::excerpt::{Excerpt, locate, printable};
use crate::input::Parser;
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
    to: Format,

    #[command(flatten)]
    batch: Batch,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

impl Check {
    pub fn run(self) -> Result<Status> {
        let Check { max_diagnostics, to, batch } = self;
        ensure!(
            batch.input.parser == Parser::Standard,
            "the lenient parser reports no diagnostics; `check` needs --parser standard"
        );
        let extension = if to == Format::Json { "json" } else { "txt" };
        batch.run(batch.inputs(), Some(extension), |page: &Page, out: &mut Out| {
            let source = &page.source.text;
            let parsed = batch.input.parse(source)?;
            let report = Report { file: page.input.to_string(), source, page: &parsed };
            let total = parsed.diagnostics().len();
            let shown = &parsed.diagnostics()[..total.min(max_diagnostics)];
            match to {
                Format::Text => report.write_text(shown, out)?,
                Format::Json => report.write_json(shown, out)?,
            }
            if total > shown.len() {
                out.say(warning(format_args!(
                    "{}: only {max_diagnostics} of {total} diagnostics are shown; raise --max-diagnostics",
                    page.input
                )));
            }
            Ok(if total == 0 { Status::Success } else { Status::Negative })
        })
    }
}

struct Report<'a> {
    file: String,
    source: &'a str,
    page: &'a Html,
}

#[derive(Serialize)]
struct Finding<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    #[serde(flatten)]
    diagnostic: &'a Diagnostic,
    excerpt: String,
}

impl Report<'_> {
    fn write_text(&self, diagnostics: &[Diagnostic], out: &mut Out) -> io::Result<()> {
        let mut diagnostics: Vec<_> = diagnostics.iter().collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.span().bytes().start);
        // The Standard objects to each character of a misplaced word, and once is enough.
        diagnostics.dedup();
        for diagnostic in diagnostics {
            let (line, column) = locate(self.page, diagnostic.span().bytes().start);
            let Excerpt { text, marked } = Excerpt::new(self.source, diagnostic.span().bytes());
            let (file, id, detail) = (&self.file, diagnostic.id(), detail(diagnostic));
            let (indent, carets) = (" ".repeat(marked.start), "^".repeat(marked.len()));
            writeln!(
                out,
                "{file}:{line}:{column}: {id}{detail}\n    {text}\n    {indent}{carets}"
            )?;
        }
        Ok(())
    }

    fn write_json(&self, diagnostics: &[Diagnostic], out: &mut Out) -> io::Result<()> {
        let findings = diagnostics.iter().map(|diagnostic| {
            let (line, column) = locate(self.page, diagnostic.span().bytes().start);
            let excerpt = Excerpt::new(self.source, diagnostic.span().bytes()).text;
            Finding { file: &self.file, line, column, diagnostic, excerpt }
        });
        serde_json::Serializer::new(&mut *out).collect_seq(findings)?;
        writeln!(out)
    }
}

/// What was unexpected, and where. The other errors' ids speak for themselves.
fn detail(diagnostic: &Diagnostic) -> String {
    let Some((mode, kind)) = diagnostic.insertion_mode().zip(diagnostic.token_kind()) else {
        return String::new();
    };
    let name: String = diagnostic.tag_name().unwrap_or_default().chars().map(printable).collect();
    match kind {
        _ if mode == InsertionMode::Initial => ": expected <!DOCTYPE html>".into(),
        TokenKind::StartTag => format!(": <{name}> ({mode})"),
        TokenKind::EndTag => format!(": </{name}> ({mode})"),
        TokenKind::Character => format!(": text ({mode})"),
        TokenKind::Eof => format!(": the input ends inside an element ({mode})"),
        _ => format!(": {kind} ({mode})"),
    }
}
