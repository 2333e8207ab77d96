//! `coppice select`: the matches of a selector, their attributes, or their number.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use clap::Args;
use coppice_html::{Node, Selector};

use crate::batch::{Batch, Out, Page, Purpose};
use crate::output::{Format, OutputOptions};
use crate::status::Status;
use crate::values;

/// Print the elements that a CSS selector matches; exit 1 if there are none
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice select 'h1, h2' --to text page.html
  coppice select 'a[href^=\"http:\"]' --attr href site/
  coppice select 'img:not([alt])' --count site/")]
pub struct Select {
    /// A CSS selector
    #[arg(value_parser = values::selector)]
    selector: Selector,

    /// Print this attribute's value, and pass over elements without it
    #[arg(long, value_name = "NAME", conflicts_with = "spans")]
    attr: Option<String>,

    /// Print only how many there are, after the file's name if there are several files
    #[arg(long, conflicts_with = "spans")]
    count: bool,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

impl Select {
    pub fn run(self) -> Result<Status> {
        let Select { selector, attr, count, output, batch } = self;
        let is_plain = output.to != Format::Json && (count || attr.is_some());
        let extension = if is_plain { Some("txt") } else { output.extension()? };
        // A count is printed for a page with no match too, so the status is still open after it.
        let plan = batch.plan(if count { Purpose::Judge } else { Purpose::Convert }, extension)?;
        let names_files = plan.inputs.len() > 1 && batch.out_dir.is_none();
        let has_attr = |node: &&Node| attr.as_ref().is_none_or(|name| node.has_attribute(name));
        let found = AtomicBool::new(false);

        let status = batch.run(plan, |page: &Page, out: &mut Out| {
            let html = batch.input.parse(page.source.text())?;
            let mut matches =
                html.select(&selector).map(|at| at.node()).filter(has_attr).peekable();
            found.fetch_or(matches.peek().is_some(), Ordering::Relaxed);
            match (count, &attr) {
                (true, _) if !is_plain => {
                    let (file, count) = (page.to_string(), matches.count());
                    writeln!(out, "{}", serde_json::json!({ "file": file, "count": count }))?;
                }
                (true, _) if names_files => writeln!(out, "{page}:{}", matches.count())?,
                (true, _) => writeln!(out, "{}", matches.count())?,
                (_, Some(name)) => {
                    for value in matches.filter_map(|node| node.attribute(name)) {
                        match is_plain {
                            true => writeln!(out, "{value}")?,
                            false => writeln!(out, "{}", serde_json::json!(value))?,
                        }
                    }
                }
                (_, None) => matches.try_for_each(|node| output.write_node(&html, node, out))?,
            }
            Ok(Status::Success)
        })?;
        Ok(if found.into_inner() { status } else { status.max(Status::Negative) })
    }
}
