//! `coppice merge`: a three-way merge of pages, which is also a merge driver for git.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use coppice_html::Html;
use coppice_html::encoding::{Decoded, Evidence};
use coppice_html::merge::{Markers, Merged, merge_lines, merge_sources};
use serde_json::{Value, json};

use crate::destination;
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

/// How conflicts are written, by `merge` and by `reconcile`.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct ConflictOptions {
    /// What to print
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "html", ignore_case = true)]
    #[arg(conflicts_with = "in_place")]
    to: Format,

    /// How many characters a conflict marker has
    #[arg(long, value_name = "N", default_value_t = 7)]
    marker_size: u16,

    /// Show the base's lines in each conflict too [default: under git, as merge.conflictStyle says]
    #[arg(long)]
    show_base: bool,

    /// What the markers call the base
    #[arg(long, value_name = "LABEL", hide_short_help = true)]
    base_label: Option<String>,

    /// What the markers call our side
    #[arg(long, value_name = "LABEL", hide_short_help = true)]
    ours_label: Option<String>,

    /// What the markers call their side
    #[arg(long, value_name = "LABEL", hide_short_help = true)]
    theirs_label: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The page, with markers around each conflict
    Html,
    /// An object with that as `source`, and with the texts and places of the `conflicts`
    Json,
}

impl ConflictOptions {
    /// The markers, with the given labels for the base, ours and theirs unless others were named.
    pub fn markers(&self, usual: [&str; 3]) -> Markers {
        let named = [&self.base_label, &self.ours_label, &self.theirs_label];
        // Before version 2.44, git passes its placeholders for the labels on as they are.
        let label = |at: usize| named[at].as_deref().filter(|it| *it != ["%S", "%X", "%Y"][at]);
        let [base, ours, theirs] = [0, 1, 2].map(|at| label(at).unwrap_or(usual[at]));
        let markers = Markers::default().size(self.marker_size).labels(base, ours, theirs);
        markers.show_base(self.show_base || git_shows_base())
    }

    /// The line to print in place of the page, if `--to json` asks for one.
    pub fn json(&self, merged: &Merged, source: &str) -> Option<Vec<u8>> {
        (self.to == Format::Json).then(|| {
            let conflicts = Value::from_iter(merged.conflicts().iter().map(|it| {
                json!({
                    "kind": it.kind(), "line": it.location().line, "column": it.location().column,
                    "base": it.base(), "ours": it.ours(), "theirs": it.theirs(), "both": it.both(),
                    "before": it.before(), "after": it.after(), "base_range": it.base_range(),
                    "ours_range": it.ours_range(), "theirs_range": it.theirs_range(),
                })
            }));
            format!("{}\n", json!({"source": source, "conflicts": conflicts})).into_bytes()
        })
    }
}

/// Whether git runs this command, and is set to show the base in conflicts. It does not tell a driver.
fn git_shows_base() -> bool {
    let ask =
        |_| Command::new("git").args(["config", "--get", "merge.conflictStyle"]).output().ok();
    let answer = env::var_os("GIT_EXEC_PATH").and_then(ask);
    answer.is_some_and(|answer| answer.stdout.trim_ascii().ends_with(b"diff3"))
}

const LABELS: [&str; 3] = ["base", "ours", "theirs"];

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
        let outcome = match self.merge_pages(&files) {
            Ok(outcome) => outcome,
            Err(cause) if self.output.to == Format::Json => {
                return Err(cause.context(self.name().display().to_string()));
            }
            Err(cause) => self.merge_lines(&files, &cause)?,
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
        let source = match merged.conflicts() {
            [] => merged.to_source(),
            _ => merged.to_source_with(&self.output.markers(LABELS)),
        };

        // A side that changed the encoding or the byte order mark has that change kept too.
        let storage =
            |file: &Decoded| (file.encoding(), file.evidence() == Evidence::ByteOrderMark);
        let model = if storage(&ours) == storage(&base) { &theirs } else { &ours };
        let json = self.output.json(&merged, &source);
        let bytes = json.map_or_else(|| model.encode(&source, |_| false), Ok)?;
        let name = self.name().display();
        if merged.is_by_lines() {
            let cause = "more than 1 MiB differs, or the base has a conflict of its own";
            status::say(status::warning(format_args!("{name}: merging by lines only: {cause}")));
        }
        let conflicts = merged.conflicts().iter();
        let conflicts =
            conflicts.map(|it| format!("conflict: {name}:{}: {}", it.location(), it.kind()));
        Ok(Outcome { bytes, conflicts: conflicts.collect() })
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
