//! `coppice reconcile`: carries an edit that was made in another tool back to the original file.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use coppice_html::encoding::Decoded;
use coppice_html::merge::Markers;
use coppice_html::report::Location;
use coppice_html::{Html, reconcile};

use crate::destination;
use crate::files::Input;
use crate::input::InputOptions;
use crate::status::{self, Status};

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
    #[arg(long, value_name = "NAME")]
    path: Option<PathBuf>,

    /// Write the result over ORIGINAL, and not to standard output
    #[arg(long, short, help_heading = "Output")]
    in_place: bool,

    /// How many characters a conflict marker has
    #[arg(long, value_name = "N", default_value_t = 7, help_heading = "Output")]
    marker_size: u16,

    /// Show the base's lines in each conflict too, which are the original's
    #[arg(long, help_heading = "Output")]
    show_base: bool,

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
        let bytes = if result.conflicts().is_empty() {
            result.to_version()?.to_bytes().with_context(|| name.to_string())?
        } else {
            let markers = Markers::default().size(self.marker_size).show_base(self.show_base);
            let markers = markers.labels("original", "original", "edited");
            file.encode(&result.to_source_with(&markers), |_| true)?
        };
        if self.in_place {
            destination::replace_edited(&self.original, file.bytes(), &bytes)
                .with_context(|| self.original.display().to_string())?;
        } else {
            let mut out = crate::terminal::stdout();
            status::printed(out.write_all(&bytes).and(out.flush()))?;
        }
        for conflict in result.conflicts() {
            let place = Location::of(&original, conflict.ours_range().start);
            let place = place.map(|place| format!(":{place}")).unwrap_or_default();
            status::say(format!("conflict: {name}{place}: {}", conflict.kind()));
        }
        Ok(if result.conflicts().is_empty() { Status::Success } else { Status::Negative })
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
