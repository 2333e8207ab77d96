//! `coppice render`.

use anyhow::Result;
use clap::Args;

use crate::batch::Batch;
use crate::output::OutputOptions;
use crate::status::Status;

/// Parse pages and write them out again, as canonical HTML or in another form
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice render page.html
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
        self.batch.convert(&self.output, |page| page)
    }
}
