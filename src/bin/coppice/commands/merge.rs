//! `coppice merge`: a three-way merge of pages, which is also a merge driver for git.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use coppice_html::Html;
use coppice_html::encoding::{Decoded, Evidence};
use coppice_html::merge::{Markers, merge, merge_lines};
use coppice_html::report::Location;

use crate::destination;
use crate::files::Input;
use crate::input::InputOptions;
use crate::status::{self, Status};

/// Join the changes that two pages made to a third; exit 1 if some conflict
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice merge base.html ours.html theirs.html > merged.html

As git's merge driver:
  git config merge.coppice.driver 'coppice merge --in-place --path %P --marker-size %L %O %A %B'
  echo '*.html merge=coppice' >> .gitattributes")]
pub struct MergePages {
    /// The page that both sides started from
    base: PathBuf,

    /// The page with our changes
    ours: PathBuf,

    /// The page with their changes
    theirs: PathBuf,

    /// The page's real name, for messages and to choose a syntax [default: OURS]
    #[arg(long, value_name = "NAME")]
    path: Option<PathBuf>,

    /// Write the result over OURS, and not to standard output
    #[arg(long, short, help_heading = "Output")]
    in_place: bool,

    /// How many characters a conflict marker has
    #[arg(long, value_name = "N", default_value_t = 7, help_heading = "Output")]
    marker_size: u16,

    /// Show the base's lines in each conflict too
    #[arg(long, help_heading = "Output")]
    show_base: bool,

    #[command(flatten)]
    input: InputOptions,
}

/// A merged file, and a line for the user about each of its conflicts.
struct Outcome {
    bytes: Vec<u8>,
    conflicts: Vec<String>,
}

impl MergePages {
    pub fn run(self) -> Result<Status> {
        self.input.load_options()?.check()?;
        let read = |path: &PathBuf| fs::read(path).with_context(|| path.display().to_string());
        let files = [read(&self.base)?, read(&self.ours)?, read(&self.theirs)?];
        let markers = Markers::default().size(self.marker_size).show_base(self.show_base);
        let outcome = match self.merge_pages(&files, &markers) {
            Ok(outcome) => outcome,
            Err(cause) => self.merge_lines(&files, &markers, &cause)?,
        };

        if self.in_place {
            destination::replace_edited(&self.ours, &files[1], &outcome.bytes)
                .with_context(|| self.ours.display().to_string())?;
        } else {
            let mut out = crate::terminal::stdout();
            status::printed(out.write_all(&outcome.bytes).and(out.flush()))?;
        }
        outcome.conflicts.iter().for_each(status::say);
        Ok(if outcome.conflicts.is_empty() { Status::Success } else { Status::Negative })
    }

    fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(&self.ours)
    }

    fn merge_pages(&self, files: &[Vec<u8>; 3], markers: &Markers) -> Result<Outcome> {
        let [base, ours, theirs] = files.each_ref().map(|bytes| self.parse(bytes));
        let [(base_file, base), (our_file, ours), (their_file, theirs)] = [base?, ours?, theirs?];
        let merged = merge(&base, &ours, &theirs);

        // A side that changed the encoding or the byte order mark has that change kept too.
        let storage =
            |file: &Decoded| (file.encoding(), file.evidence() == Evidence::ByteOrderMark);
        let model = if storage(&our_file) == storage(&base_file) { &their_file } else { &our_file };
        let bytes = model.encode(&merged.to_source_with(markers), |_| false)?;
        let conflicts = merged.conflicts().iter().map(|conflict| {
            let place = Location::of(&ours, conflict.ours_range().start);
            let place = place.map(|place| format!(":{place}")).unwrap_or_default();
            format!("conflict: {}{place}: {}", self.name().display(), conflict.kind())
        });
        Ok(Outcome { bytes, conflicts: conflicts.collect() })
    }

    fn parse(&self, bytes: &[u8]) -> Result<(Decoded, Html)> {
        let page = self.input.decode(Input::named(self.name()), bytes)?;
        page.ensure_exact()?;
        let html = self.input.parse(&page)?;
        // This refuses a language that is not read.
        html.to_source()?;
        Ok((page.source, html))
    }

    /// What git would have done, for files that `cause` kept from being merged as pages.
    fn merge_lines(
        &self,
        [base, ours, theirs]: &[Vec<u8>; 3],
        markers: &Markers,
        cause: &anyhow::Error,
    ) -> Result<Outcome> {
        let name = self.name().display();
        let is_text = [base, ours, theirs].iter().all(|bytes| !bytes.contains(&0));
        ensure!(is_text, "{name}: {cause:#}; and it is binary, so it has no lines to merge");
        status::say(status::warning(format_args!("{name}: merging by lines only: {cause:#}")));
        let merged = merge_lines(base, ours, theirs, markers);
        let conflict =
            format!("conflict: {name}: both sides changed the same or neighbouring lines");
        Ok(Outcome {
            bytes: merged.bytes,
            conflicts: Vec::from_iter((merged.conflicts > 0).then_some(conflict)),
        })
    }
}
