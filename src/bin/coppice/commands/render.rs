//! `coppice render`: each page parsed and written out again.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::{Args, ValueHint};
use coppice_html::MarkdownOptions;

use crate::batch::{Batch, Out, Page, Purpose};
use crate::output::{Format, OutputOptions};
use crate::status::{Status, warning};
use crate::values;

/// Parse pages and write them out again, as canonical HTML or in another form
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice render page.html
  coppice render --parser lenient fragment.html
  coppice render --to json --spans page.html
  coppice render --to markdown --base https://example.org/post --no-images page.html
  coppice render --to text --out-dir text/ site/")]
pub struct Render {
    /// In Markdown, resolve URLs against this one, for pages that bring none from a crawl
    #[arg(long, value_name = "URL", value_parser = values::base_url, value_hint = ValueHint::Url)]
    base: Option<String>,

    /// Turn markup pasted from Google Docs, Word or Quill into plain HTML first
    #[arg(long)]
    pasted: bool,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

impl Render {
    pub fn run(self) -> Result<Status> {
        let Render { base, pasted, output, batch } = self;
        ensure!(base.is_none() || output.to == Format::Markdown, "--base needs --to markdown");
        let plan = batch.plan(Purpose::Convert, output.extension()?)?;
        batch.run(plan, |page: &Page, out: &mut Out| {
            let html = batch.input.parse(page)?;
            let html = if pasted { html.normalize_pasted() } else { html };
            if output.to == Format::Markdown {
                let base = page.base(base.as_deref());
                let options =
                    base.into_iter().try_fold(output.markdown(), MarkdownOptions::base)?;
                out.write_all(html.to_markdown_with(&options).as_bytes())?;
                return Ok(Status::Success);
            } else if output.to != Format::Html || batch.records {
                output.write(&html, out)?;
                return Ok(Status::Success);
            }
            let markup = html.to_html();
            match page.source.misdeclared(&markup) {
                // A byte order mark outranks the tag, and leaves the markup as it is.
                Some(_) if batch.out_dir.is_some() => write!(out, "\u{FEFF}")?,
                Some(declared) => out.say(warning(format_args!(
                    "{page}: the result is UTF-8, but its meta tag says {declared}; \
                     --out-dir writes a file that browsers read rightly"
                ))),
                None => {}
            }
            out.write_all(markup.as_bytes())?;
            Ok(Status::Success)
        })
    }
}
