//! What `apply` prints of the findings of a recipe, and how `--interactive` asks about each change.

use std::io::{self, BufRead, Write};
use std::sync::{Mutex, PoisonError};

use coppice_html::Recipe;
use coppice_html::recipe::Finding;

use crate::output::Format;
use crate::status;

/// Writes findings in one format. SARIF is one document, so it is held back until the end.
pub struct Findings {
    format: Format,
    held: Mutex<Vec<(String, Finding)>>,
}

impl Findings {
    pub fn new(format: Format) -> Findings {
        Findings { format, held: Mutex::default() }
    }

    pub fn write(&self, file: &str, findings: &[Finding], out: &mut impl Write) -> io::Result<()> {
        findings.iter().try_for_each(|finding| match self.format {
            Format::Json => writeln!(out, "{}", finding.to_json(file)),
            Format::Github => writeln!(out, "{}", finding.to_github(file)),
            Format::Sarif => {
                self.held
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .push((file.into(), finding.clone()));
                Ok(())
            }
            _ => writeln!(out, "{}", finding.to_text(file)),
        })
    }

    /// `is_complete` is false if some page failed.
    pub fn finish(self, recipe: &Recipe, is_complete: bool) -> anyhow::Result<()> {
        if self.format != Format::Sarif {
            return Ok(());
        }
        let mut held = self.held.into_inner().unwrap_or_else(PoisonError::into_inner);
        held.sort_by(|(one, _), (other, _)| one.cmp(other));
        let log =
            recipe.to_sarif(held.iter().map(|(file, finding)| (&**file, finding)), is_complete);
        status::printed(writeln!(crate::terminal::stdout(), "{log}"))
    }
}

/// Asks on standard error, and reads the answers from standard input.
#[derive(Default)]
pub struct Questions {
    /// The answer to all that is still to come, once one has been given.
    standing: Mutex<Option<bool>>,
}

impl Questions {
    pub fn ask(&self, file: &str, finding: &Finding) -> bool {
        let mut standing = self.standing.lock().unwrap_or_else(PoisonError::into_inner);
        if standing.is_none() {
            status::say(finding.to_text(file));
        }
        while standing.is_none() {
            let _ = write!(io::stderr(), "Make this change? [y]es, [n]o, [a]ll the rest, [q]uit: ");
            let answer = io::stdin().lock().lines().next().and_then(Result::ok);
            match answer.map_or("q".into(), |it| it.trim().to_ascii_lowercase()).as_str() {
                "y" | "yes" => return true,
                "n" | "no" => return false,
                "a" | "all" => *standing = Some(true),
                "q" | "quit" => *standing = Some(false),
                _ => {}
            }
        }
        *standing == Some(true)
    }
}
