//! `coppice diff`: the changes between two pages, or between two builds of a site.

mod folders;
mod listing;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use coppice_html::Html;
use coppice_html::diff::{DiffOptions, diff_with, lost_markup, redline, review_with_selectors};

use crate::accepting::Accepting;
use crate::files::Input;
use crate::filter::Filter;
use crate::ignore_rules::IgnoreRules;
use crate::input::InputOptions;
use crate::status::{self, Status};
use listing::Listing;

/// Compare two pages, or two folders; exit 1 if they differ
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice diff old.html new.html
  coppice diff --to html old.html new.html > redline.html
  coppice diff --ignore whitespace,comments --ignore-selector .ad old-site/ new-site/
  coppice diff --ignore equivalent --accept known.txt old-site/ new-site/
  coppice sanitize page.html | coppice diff --to json page.html -")]
pub struct DiffPages {
    /// The page or folder before, or - for standard input
    old: PathBuf,

    /// The page or folder after, or - for standard input
    new: PathBuf,

    /// A second build of OLD; the words in which the two differ, such as timestamps, are set apart
    #[arg(long, value_name = "PATH")]
    old_again: Option<PathBuf>,

    #[command(flatten)]
    accepting: Accepting,

    /// The form of the result
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t, ignore_case = true)]
    #[arg(help_heading = "Output")]
    to: DiffFormat,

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
enum DiffFormat {
    /// Each change, with its lines of source
    #[default]
    Text,
    /// For two pages a diff that can be applied, and for two folders the groups
    Json,
    /// A redline of two pages, or the groups with redlines, as one page that runs no script
    Html,
}

/// One of the two pages.
struct Version {
    name: String,
    source: String,
    page: Html,
    /// If some bytes were not valid, the page with those spelled out.
    spelled_out: Option<Html>,
}

impl Version {
    /// The page to compare, in which one invalid byte is not the same as another.
    fn compared(&self) -> &Html {
        self.spelled_out.as_ref().unwrap_or(&self.page)
    }
}

impl DiffPages {
    pub fn run(self) -> Result<Status> {
        let options = self.ignore.options()?;
        let piped = [&self.old, &self.new].into_iter().chain(&self.old_again);
        ensure!(
            piped.filter(|path| Input::named(path).path().is_none()).count() < 2,
            "only one page can come from standard input"
        );
        if let Some(again) = self.old_again.as_ref().filter(|own| own.is_dir() != self.old.is_dir())
        {
            bail!(
                "{} is not a second build of {}; give two pages or two folders",
                again.display(),
                self.old.display()
            );
        }
        match [&self.old, &self.new].map(|path| path.is_dir()) {
            [false, false] if !self.accepting.has_file() && self.old_again.is_none() => {
                self.compare_pages(&options)
            }
            [false, false] | [true, true] => self.survey(&options),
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
        let versions @ [old, new] = &self.read_both([old, new])?;

        let pages = [old.compared(), new.compared()];
        let lost = lost_markup(pages[0], pages[1], options);
        if self.to != DiffFormat::Text {
            lost.iter().for_each(|lost| status::say(format_args!("note: {lost}")));
        }

        let mut out = Listing::new();
        let (is_same, printed) = match self.to {
            DiffFormat::Text => {
                let changes = review_with_selectors(pages[0], pages[1], options);
                let print = |change| out.write_change(change, &listing::excerpts(change, versions));
                let printed = changes.iter().try_for_each(print);
                (
                    changes.is_empty(),
                    printed.and_then(|()| lost.iter().try_for_each(|it| writeln!(out, "{it}"))),
                )
            }
            DiffFormat::Json => {
                let changes = diff_with(&old.page, &new.page, options);
                let json = if self.keep_ignored {
                    changes.to_json_with_ignored()
                } else {
                    changes.to_json()
                };
                // The JSON is to be applied to the pages as they load, so it has no invalid bytes.
                let is_valid = versions.iter().all(|own| own.spelled_out.is_none());
                let is_same = changes.is_empty()
                    && (is_valid || diff_with(pages[0], pages[1], options).is_empty());
                (is_same, writeln!(out, "{json}"))
            }
            DiffFormat::Html => {
                let marked = redline(pages[0], pages[1], options);
                let page = marked.to_page(&format!("{} → {}", old.name, new.name));
                (marked.changes().is_empty(), out.write_all(page.as_bytes()))
            }
        };
        status::printed(printed.and_then(|()| out.flush()))?;
        Ok(if is_same && lost.is_empty() { Status::Success } else { Status::Negative })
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
        let (source, spelled_out) = match read.source.text_with_invalid_bytes() {
            Some(text) => {
                let page = Html::load_text(&text, &self.input.load_options_for(&read)?);
                (text, Some(page.context(name.clone())?))
            }
            None => (read.source.text().to_owned(), None),
        };
        Ok(Version { name, source, page, spelled_out })
    }
}
