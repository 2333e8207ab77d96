//! `coppice apply`: the rules of a recipe file, run on each page and written back into its source.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use coppice_html::Recipe;
use coppice_html::recipe::Trial;
use coppice_html::report::printable;

use crate::output::{Format, formats};
use crate::rewriting::{Rewriting, Totals};
use crate::status::{self, Status};

/// Run the rules of a recipe on each page, and keep every other byte
#[derive(Args)]
#[command(mut_arg("to", |to| to.value_parser(formats(&[("github", Format::Github), ("sarif", Format::Sarif)]))))]
#[command(after_help = "\
A recipe is a TOML file. Its actions are the flags of `coppice edit`:
  version = 2

  [[rule]]
  select = \"a[href^='http']\"
  add-token = { rel = \"noopener\" }

Examples:
  coppice apply migrate.toml --dry-run site/
  coppice apply migrate.toml --in-place --exclude vendor site/
  coppice apply house-style.toml --check .
  coppice apply house-style.toml --check --to sarif . > findings.sarif
  coppice apply migrate.toml --test")]
pub struct Apply {
    /// The recipe's file
    #[arg(value_hint = ValueHint::FilePath)]
    recipe: PathBuf,

    /// Run the examples that the recipe holds, read no page, and exit 1 if any fails
    #[arg(long, conflicts_with_all = ["paths", "check", "in_place", "dry_run", "interactive"])]
    test: bool,

    #[command(flatten)]
    rewriting: Rewriting,
}

impl Apply {
    pub fn run(self) -> Result<Status> {
        let recipe =
            Recipe::load(&self.recipe).with_context(|| self.recipe.display().to_string())?;
        if self.test {
            return Apply::test(&recipe);
        }
        self.rewriting
            .run(&recipe, Into::into, |totals, failed| self.report(&recipe, totals, failed))
    }

    /// Runs the recipe's examples.
    fn test(recipe: &Recipe) -> Result<Status> {
        let (trials, mut out) = (recipe.test(), crate::terminal::stdout());
        ensure!(!trials.is_empty(), "the recipe has no [[example]]");
        for Trial { name, failure, .. } in &trials {
            status::printed(match failure {
                None => writeln!(out, "ok: {name}"),
                Some(failure) => writeln!(out, "failed: {name}\n  {failure}"),
            })?;
        }
        let passed = trials.iter().filter(|trial| trial.failure.is_none()).count();
        status::say(format_args!("{passed} of {} examples passed", trials.len()));
        Ok(if passed == trials.len() { Status::Success } else { Status::Negative })
    }

    /// Tells on standard error what each rule did.
    fn report(&self, recipe: &Recipe, totals: &Totals, failed: usize) {
        let files = |count: usize| format!("{count} file{}", if count == 1 { "" } else { "s" });
        // A page that failed is in no count, so with none left they would say nothing true.
        let rules = recipe.rules().iter().zip(&totals.rules).filter(|_| totals.pages > 0);
        for ((rule, (count, pages)), number) in rules.zip(1..) {
            let label = printable(rule.label());
            let outcome = match (count.matched, count.changed) {
                (matched, _) if !rule.has_action() => format!("{matched} found"),
                (0, _) => "0 matched, so the rule did nothing".into(),
                (matched, 0) => format!("{matched} matched, 0 changed"),
                (matched, changed) => {
                    format!("{matched} matched, {changed} changed in {}", files(*pages))
                }
            };
            status::say(format_args!("rule {number} ({label}): {outcome}"));
        }
        let verb = if self.rewriting.is_trial() { "would change" } else { "changed" };
        let failures = if failed > 0 {
            format!("; {failed} failed and went uncounted")
        } else {
            String::new()
        };
        status::say(format_args!(
            "{} of {} {verb}{failures}",
            totals.changed_pages,
            files(totals.pages + failed)
        ));
    }
}
