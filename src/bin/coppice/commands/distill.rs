//! `coppice distill`: each page reduced to its prose.

use anyhow::Result;
use clap::{Args, ValueHint};
use coppice_html::DistillOptions;

use crate::batch::Batch;
use crate::output::OutputOptions;
use crate::status::Status;
use crate::values::{self, Names};

/// Reduce pages to their prose: sanitized, and without navigation or layout
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice distill --to text page.html
  coppice distill --base https://example.org/post --to markdown page.html
  coppice distill --boilerplate nav,footer --out-dir prose/ site/")]
pub struct Distill {
    /// Resolve relative links against this URL, for pages that bring none from a crawl
    #[arg(long, value_name = "URL", value_parser = values::base_url, value_hint = ValueHint::Url)]
    base: Option<String>,

    /// Keep these elements, in place of the default content elements
    #[arg(long, value_name = "a,b")]
    elements: Option<Names>,

    /// Remove these with their content [default: aside,footer,header,menu,nav]
    #[arg(long, value_name = "a,b")]
    boilerplate: Option<Names>,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

impl Distill {
    pub fn run(self) -> Result<Status> {
        let mut options = DistillOptions::default();
        if let Some(names) = self.elements {
            options = options.elements(names);
        }
        if let Some(names) = self.boilerplate {
            options = options.boilerplate(names);
        }
        self.batch.convert(&self.output, |html, page| {
            let base = page.base(self.base.as_deref());
            html.distill(&base.into_iter().fold(options.clone(), DistillOptions::base))
        })
    }
}
