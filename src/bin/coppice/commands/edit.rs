//! `coppice edit`: one change to the matches of a selector, written back into the source.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use coppice_html::Selector;

use crate::batch::{Batch, Out, Page, Purpose};
use crate::destination::{real_path, replace};
use crate::output::{Format, OutputOptions};
use crate::status::Status;
use crate::{unified_diff, values};

/// Change the elements that a CSS selector matches, and keep every other byte
#[derive(Args)]
#[command(group(ArgGroup::new("change").required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  coppice edit 'a[href^=http]' --set-attr rel=noopener page.html
  coppice edit 'script[src*=tracker]' --remove --dry-run site/
  coppice edit font --unwrap --in-place site/")]
pub struct Edit {
    /// A CSS selector
    #[arg(value_parser = values::selector)]
    selector: Selector,

    /// Set an attribute; may be repeated
    #[arg(long, group = "change", value_name = "NAME=VALUE", value_parser = assignment)]
    set_attr: Vec<(String, String)>,

    /// Remove an attribute; may be repeated
    #[arg(long, group = "change", value_name = "NAME")]
    remove_attr: Vec<String>,

    /// Make this plain text the element's whole content
    #[arg(long, group = "change", value_name = "TEXT")]
    set_text: Option<String>,

    /// Remove the element with its content
    #[arg(long, group = "change", conflicts_with_all = ["set_attr", "remove_attr", "set_text"])]
    remove: bool,

    /// Remove the element's tags, and keep its content
    #[arg(long, group = "change", conflicts_with_all = ["set_attr", "remove_attr", "remove"])]
    unwrap: bool,

    /// Replace each file that changes, and print nothing
    #[arg(long, conflicts_with = "out_dir", help_heading = "Output")]
    in_place: bool,

    /// Print a unified diff, and write no file
    #[arg(long, conflicts_with = "out_dir", help_heading = "Output")]
    dry_run: bool,

    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    batch: Batch,
}

impl Edit {
    pub fn run(self) -> Result<Status> {
        let mut plan = self.batch.plan(Purpose::Rewrite, self.output.extension()?)?;
        if self.in_place || self.dry_run {
            ensure!(self.output.to == Format::Html, "--in-place and --dry-run need --to html");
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
        let change = self.change();
        self.batch.run(plan, |page: &Page, out: &mut Out| {
            let html = self.batch.input.parse(page.source.text())?;
            let edited = html.rewrite(&self.selector, |_| change.clone())?;
            match self.output.to {
                Format::Html => self.write_source(page, &edited.to_source(), out)?,
                _ => self.output.write(&edited, out)?,
            }
            Ok(Status::Success)
        })
    }

    fn change(&self) -> coppice_html::Edit {
        use coppice_html::Edit;
        (self.set_attr.iter().map(|(name, value)| Edit::set_attribute(name, value)))
            .chain(self.remove_attr.iter().map(Edit::remove_attribute))
            .chain(self.set_text.iter().map(Edit::set_text))
            .chain(self.remove.then(Edit::remove))
            .chain(self.unwrap.then(Edit::unwrap))
            .fold(Edit::default(), Edit::and)
    }

    fn write_source(&self, page: &Page, source: &str, out: &mut Out) -> Result<()> {
        let parse = |text: &str| self.batch.input.parse(text).ok();
        let bytes = page.source.encode(source, |stored| {
            parse(stored).is_some_and(|stored| Some(stored) == parse(source))
        })?;
        match page.input.path() {
            _ if !self.in_place && !self.dry_run => out.write_all(&bytes)?,
            _ if source == page.source.text() => {}
            Some(path) if !self.dry_run => replace(path, &bytes).context("cannot replace it")?,
            _ => unified_diff::write(page, source, &bytes, out)?,
        }
        Ok(())
    }
}

fn assignment(argument: &str) -> Result<(String, String), &'static str> {
    let parts = argument.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = parts.ok_or("expected NAME=VALUE, or NAME= for an empty value")?;
    Ok((name.into(), value.into()))
}
