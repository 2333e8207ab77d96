//! `coppice merge`: a three-way merge of pages, which is also a merge driver for git.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use coppice_html::Html;
use coppice_html::encoding::{Decoded, Evidence};
use coppice_html::merge::{merge_lines, merge_sources};

use super::conflicts::{ConflictOptions, Outcome, conflict_messages};
use crate::files::Input;
use crate::input::{InputOptions, with_remedy};
use crate::page::Page;
use crate::status::{self, Status};

/// Join the changes that two pages made to a third; exit 1 if some conflict
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice merge base.html ours.html theirs.html > merged.html

As git's merge driver:
  git config merge.coppice.driver 'coppice merge --in-place --path=%P --marker-size=%L --base-label=%S --ours-label=%X --theirs-label=%Y %O %A %B'
  echo '*.html merge=coppice' >> .gitattributes")]
pub struct MergePages {
    /// The page that both sides started from
    base: PathBuf,

    /// The page with our changes
    ours: PathBuf,

    /// The page with their changes
    theirs: PathBuf,

    /// The page's real name, for messages and to choose a syntax [default: OURS]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    path: Option<PathBuf>,

    /// Write the result over OURS, and not to standard output
    #[arg(long, short, help_heading = "Output")]
    in_place: bool,

    #[command(flatten)]
    output: ConflictOptions,

    #[command(flatten)]
    input: InputOptions,
}

const LABELS: [&str; 3] = ["base", "ours", "theirs"];

impl MergePages {
    pub fn run(self) -> Result<Status> {
        self.input.load_options()?.check()?;
        let read = |path: &PathBuf| fs::read(path).with_context(|| path.display().to_string());
        let files = [read(&self.base)?, read(&self.ours)?, read(&self.theirs)?];
        let outcome = match self.merge_pages(&files) {
            Ok(outcome) => outcome,
            Err(cause) if self.output.wants_json() => {
                return Err(cause.context(self.name().display().to_string()));
            }
            Err(cause) => self.merge_lines(&files, &cause)?,
        };

        outcome.deliver(self.in_place.then_some((&self.ours, &files[1])))
    }

    fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(&self.ours)
    }

    fn merge_pages(&self, files: &[Vec<u8>; 3]) -> Result<Outcome> {
        let [base, ours, theirs] = files.each_ref().map(|bytes| self.decode(bytes));
        let [base, ours, theirs] = [base?, ours?, theirs?];
        let options = self.input.load_options_for(&ours)?;
        let [base, ours, theirs] = [base.source, ours.source, theirs.source];
        let parse = |text: &str| -> Result<Html> {
            let html = Html::load_text(text, &options).map_err(with_remedy)?;
            // This refuses a language that is not read.
            html.to_source()?;
            Ok(html)
        };
        let merged = merge_sources(base.text(), ours.text(), theirs.text(), parse)?;

        // A side that changed the encoding or the byte order mark has that change kept too.
        let storage =
            |file: &Decoded| (file.encoding(), file.evidence() == Evidence::ByteOrderMark);
        let model = if storage(&ours) == storage(&base) { &theirs } else { &ours };
        let json = self.output.json(&merged, LABELS);
        let bytes =
            json.map_or_else(|| model.encode(&self.output.source(&merged, LABELS), |_| false), Ok)?;
        let name = self.name().display();
        if merged.is_by_lines() {
            let cause = "more than 1 MiB differs, or the base has a conflict of its own";
            status::say(status::warning(format_args!("{name}: merging by lines only: {cause}")));
        }
        Ok(Outcome { bytes, conflicts: conflict_messages(&merged, self.name()) })
    }

    fn decode(&self, bytes: &[u8]) -> Result<Page> {
        let page = self.input.decode(Input::named(self.name()), bytes)?;
        page.ensure_exact()?;
        Ok(page)
    }

    /// What git would have done, for files that `cause` kept from being merged as pages.
    fn merge_lines(
        &self,
        [base, ours, theirs]: &[Vec<u8>; 3],
        cause: &anyhow::Error,
    ) -> Result<Outcome> {
        let name = self.name().display();
        let is_text = [base, ours, theirs].iter().all(|bytes| !bytes.contains(&0));
        ensure!(is_text, "{name}: {cause:#}; and it is binary, so it has no lines to merge");
        status::say(status::warning(format_args!("{name}: merging by lines only: {cause:#}")));
        let merged = merge_lines(base, ours, theirs, &self.output.markers(LABELS));
        let conflict =
            format!("conflict: {name}: both sides changed the same or neighbouring lines");
        Ok(Outcome {
            bytes: merged.bytes,
            conflicts: Vec::from_iter((merged.conflicts > 0).then_some(conflict)),
        })
    }
}
