//! `coppice diff`: the changes between two pages, or between two folders of pages.

mod folders;
mod listing;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use coppice_html::Html;
use coppice_html::diff::{DiffOptions, diff_with, redline, review};

use crate::files::Input;
use crate::filter::Filter;
use crate::ignore_rules::IgnoreRules;
use crate::input::InputOptions;
use crate::status::{self, Status};
use listing::Listing;

/// Compare two pages, or two folders of pages; exit 1 if they differ
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice diff old.html new.html
  coppice diff --to html old.html new.html > redline.html
  coppice diff --ignore whitespace,comments --ignore-selector .ad old-site/ new-site/
  coppice sanitize page.html | coppice diff --to json page.html -")]
pub struct DiffPages {
    /// The page or folder before, or - for standard input
    old: PathBuf,

    /// The page or folder after, or - for standard input
    new: PathBuf,

    /// The form of the result
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t, ignore_case = true)]
    #[arg(help_heading = "Output")]
    to: Format,

    /// In the JSON of two pages, keep the ignored changes with their values, so that it can be applied
    #[arg(long, help_heading = "Output")]
    keep_ignored: bool,

    #[command(flatten)]
    ignore: IgnoreRules,

    #[command(flatten)]
    input: InputOptions,

    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// Each change, with its lines of source
    #[default]
    Text,
    /// For two pages a diff that can be applied, and for two folders a summary
    Json,
    /// A redline of two pages, as one page that runs no script
    Html,
}

/// One of the two pages.
struct Version {
    name: String,
    source: String,
    page: Html,
}

impl DiffPages {
    pub fn run(self) -> Result<Status> {
        let options = self.ignore.options()?;
        match [&self.old, &self.new].map(|path| path.is_dir()) {
            [false, false] => self.compare_pages(&options),
            [true, true] => self.compare_folders(&options),
            [old_is_folder, _] => {
                let [folder, other] =
                    if old_is_folder { [&self.old, &self.new] } else { [&self.new, &self.old] };
                bail!(
                    "{} is a folder and {} is not; give two pages or two folders",
                    folder.display(),
                    other.display()
                )
            }
        }
    }

    fn compare_pages(&self, options: &DiffOptions) -> Result<Status> {
        let (old, new) = (Input::named(&self.old), Input::named(&self.new));
        ensure!(old.path().or(new.path()).is_some(), "only one page can come from standard input");
        let versions @ [old, new] = &self.read_both([old, new])?;

        let mut out = Listing::new();
        let (is_same, printed) = match self.to {
            Format::Text => {
                let changes = review(&old.page, &new.page, options);
                let print =
                    |change| out.write_change(change, "", &listing::excerpts(change, versions));
                (changes.is_empty(), changes.iter().try_for_each(print))
            }
            Format::Json => {
                let changes = diff_with(&old.page, &new.page, options);
                let json = if self.keep_ignored {
                    changes.to_json_with_ignored()
                } else {
                    changes.to_json()
                };
                (changes.is_empty(), writeln!(out, "{json}"))
            }
            Format::Html => {
                let marked = redline(&old.page, &new.page, options);
                let page = marked.to_page(&format!("{} → {}", old.name, new.name));
                (marked.changes().is_empty(), out.write_all(page.as_bytes()))
            }
        };
        status::printed(printed.and_then(|()| out.flush()))?;
        Ok(if is_same { Status::Success } else { Status::Negative })
    }

    fn read_both(&self, [old, new]: [Input; 2]) -> Result<[Version; 2]> {
        let (old, new) = rayon::join(|| self.read(old), || self.read(new));
        Ok([old?, new?])
    }

    fn read(&self, input: Input) -> Result<Version> {
        let name = input.to_string();
        let read = self.input.read(input).context(name.clone())?;
        if let Some(warning) = read.warning() {
            status::say(warning);
        }
        let page = self.input.parse(&read).context(name.clone())?;
        Ok(Version { name, source: read.source.text().to_owned(), page })
    }
}
