//! How `merge` and `reconcile` show conflicts: as markers, as JSON, and as messages. Also where
//! their result goes.

use std::env;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use coppice_html::merge::{Markers, Merged};
use serde_json::{Value, json};

use crate::status::{self, Status};
use crate::{destination, terminal};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct ConflictOptions {
    /// What to print
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "html", ignore_case = true)]
    #[arg(conflicts_with = "in_place")]
    to: ConflictFormat,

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
enum ConflictFormat {
    /// The page, with markers around each conflict
    Html,
    /// An object with that as `source`, and with the texts and places of the `conflicts`
    Json,
}

/// A merged file, and a line for the user about each of its conflicts.
pub struct Outcome {
    pub bytes: Vec<u8>,
    pub conflicts: Vec<String>,
}

impl Outcome {
    /// Prints the file, or writes it `over` a path that must still hold the given bytes. Then tells
    /// of the conflicts.
    pub fn deliver(&self, over: Option<(&Path, &[u8])>) -> Result<Status> {
        if let Some((path, old)) = over {
            destination::replace_edited(path, old, &self.bytes)
                .with_context(|| path.display().to_string())?;
        } else {
            let mut out = terminal::stdout();
            status::printed(out.write_all(&self.bytes).and(out.flush()))?;
        }
        self.conflicts.iter().for_each(status::say);
        Ok(if self.conflicts.is_empty() { Status::Success } else { Status::Negative })
    }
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

    /// The merged source, with markers that have the `usual` labels unless others were named.
    pub fn source(&self, merged: &Merged, usual: [&str; 3]) -> String {
        match merged.conflicts() {
            [] => merged.to_source(),
            _ => merged.to_source_with(&self.markers(usual)),
        }
    }

    pub fn wants_json(&self) -> bool {
        self.to == ConflictFormat::Json
    }

    /// The line to print in place of the page, if `--to json` asks for one.
    pub fn json(&self, merged: &Merged, usual: [&str; 3]) -> Option<Vec<u8>> {
        self.wants_json().then(|| {
            let conflicts = Value::from_iter(merged.conflicts().iter().map(|it| {
                json!({
                    "kind": it.kind(), "line": it.location().line, "column": it.location().column,
                    "base": it.base(), "ours": it.ours(), "theirs": it.theirs(), "both": it.both(),
                    "before": it.before(), "after": it.after(), "base_range": it.base_range(),
                    "ours_range": it.ours_range(), "theirs_range": it.theirs_range(),
                })
            }));
            let source = self.source(merged, usual);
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

/// A line for the user about each conflict in the page called `name`.
pub fn conflict_messages(merged: &Merged, name: &Path) -> Vec<String> {
    let (name, conflicts) = (name.display(), merged.conflicts().iter());
    conflicts.map(|it| format!("conflict: {name}:{}: {}", it.location(), it.kind())).collect()
}
