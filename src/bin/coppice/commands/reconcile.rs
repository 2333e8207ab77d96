//! `coppice reconcile`: carries an edit that was made in another tool back to the original file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use coppice_html::encoding::Decoded;
use coppice_html::{Html, reconcile};

use super::conflicts::{ConflictOptions, Outcome, conflict_messages};
use crate::files::Input;
use crate::input::InputOptions;
use crate::status::Status;

/// Make in a page just the edit that another tool made to its own copy; exit 1 on a conflict
#[derive(Args)]
#[command(after_help = "\
Examples:
  coppice reconcile page.html loaded.html saved.html > edited.html
  coppice reconcile --in-place page.html loaded.html saved.html")]
pub struct Reconcile {
    /// The page as it is written
    original: PathBuf,

    /// What the other tool made of it, before any edit
    loaded: PathBuf,

    /// What the other tool wrote after the edit
    saved: PathBuf,

    /// The page's real name, for messages and to choose a syntax [default: ORIGINAL]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    path: Option<PathBuf>,

    /// Write the result over ORIGINAL, and not to standard output
    #[arg(long, short, help_heading = "Output")]
    in_place: bool,

    #[command(flatten)]
    output: ConflictOptions,

    #[command(flatten)]
    input: InputOptions,
}

impl Reconcile {
    pub fn run(self) -> Result<Status> {
        self.input.load_options()?.check()?;
        let [original, loaded, saved] = [&self.original, &self.loaded, &self.saved]
            .map(|path| self.read(path).with_context(|| path.display().to_string()));
        let [(file, original), (_, loaded), (_, saved)] = [original?, loaded?, saved?];
        let result = reconcile(&original, &loaded, &saved);

        let name = self.name().display();
        let labels = ["original", "original", "edited"];
        let bytes = match self.output.json(&result, labels) {
            Some(json) => json,
            None if result.conflicts().is_empty() => {
                result.to_version()?.to_bytes().with_context(|| name.to_string())?
            }
            None => file.encode(&self.output.source(&result, labels), |_| true)?,
        };
        let outcome = Outcome { bytes, conflicts: conflict_messages(&result, self.name()) };
        outcome.deliver(self.in_place.then_some((&self.original, file.bytes())))
    }

    fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(&self.original)
    }

    fn read(&self, path: &Path) -> Result<(Decoded, Html)> {
        let bytes = fs::read(path)?;
        let page = self.input.decode(Input::named(self.name()), &bytes)?;
        page.ensure_exact()?;
        let html = self.input.parse(&page)?;
        Ok((page.source, html))
    }
}
