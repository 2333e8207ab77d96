//! `coppice render`: each page parsed and written out again.

use std::io::Write;

use anyhow::Result;
use clap::Args;

use crate::batch::{Batch, Out, Page, Purpose};
use crate::output::{Format, OutputOptions};
use crate::status::{Status, warning};

/// Parse pages and write them out again, as canonical HTML or in another form
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice render page.html
  coppice render --parser lenient fragment.html
  coppice render --to json --spans page.html
  coppice render --to text --out-dir text/ site/")]
pub struct Render {
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

impl Render {
    pub fn run(self) -> Result<Status> {
        let Render { output, batch } = self;
        if output.to != Format::Html || batch.records {
            return batch.convert(&output, |page, _| page);
        }
        let plan = batch.plan(Purpose::Convert, output.extension()?)?;
        batch.run(plan, |page: &Page, out: &mut Out| {
            let markup = batch.input.parse(page.source.text())?.to_html();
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
