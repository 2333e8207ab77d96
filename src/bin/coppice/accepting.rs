//! `--accept` and `--update-accept`, and the end of a run that `compare` and `diff` share: the report
//! of a survey, and its exit status.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueHint};
use coppice_html::compare::{Accepted, Survey};

use crate::destination::replace;
use crate::status::{self, Status};

#[derive(Args)]
pub struct Accepting {
    /// Leave out the changes that this file lists
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    accept: Option<PathBuf>,

    /// Add the new changes to that file, drop those that no longer occur, and exit 0
    #[arg(long, requires = "accept")]
    update_accept: bool,

    /// In a text report, list every change of each group, and not only the commonest
    #[arg(long)]
    all_changes: bool,
}

impl Accepting {
    pub fn has_file(&self) -> bool {
        self.accept.is_some()
    }

    /// The changes to leave out. An update puts pinned changes in place of the keys of version 1.
    pub fn known(&self) -> Result<Accepted> {
        let Some(path) = &self.accept else { return Ok(Accepted::default()) };
        let read = || match std::fs::read(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => bail!(error),
            Err(_) if self.update_accept => Ok(Accepted::default()),
            Err(error) => bail!("{error}; --update-accept writes it"),
            Ok(bytes) => Ok(Accepted::parse(&encoding_rs::UTF_8.decode(&bytes).0)?),
        };
        let known = read().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(if self.update_accept && known.is_version_1() { Accepted::default() } else { known })
    }

    pub fn text(&self, survey: &Survey) -> String {
        if self.all_changes { format!("{survey:#}") } else { survey.to_string() }
    }

    /// Prints the `report` of `survey`, and updates the file if asked. `status` is that of reading.
    pub fn finish(
        &self,
        report: &str,
        survey: &Survey,
        known: &Accepted,
        status: Status,
    ) -> Result<Status> {
        status::printed(crate::terminal::stdout().write_all(report.as_bytes()))?;
        match self.accept.as_ref().filter(|_| self.update_accept) {
            Some(path) => {
                ensure!(
                    status != Status::Failure,
                    "{} is left as it was, since some pages could not be read",
                    path.display()
                );
                replace(path, known.updated(survey).to_string().as_bytes())
                    .with_context(|| format!("cannot write {}", path.display()))?;
                Ok(status)
            }
            None if survey.groups().is_empty() => Ok(status),
            None => Ok(status.max(Status::Negative)),
        }
    }
}
