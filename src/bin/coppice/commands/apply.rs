//! `coppice apply`: the rules of a recipe file, run on each page and written back into its source.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueHint};
use coppice_html::Recipe;
use coppice_html::report::printable;

use crate::rewriting::{Rewriting, Totals};
use crate::status::{self, Status};

/// Run the rules of a recipe on each page, and keep every other byte
#[derive(Args)]
#[command(after_help = "\
A recipe is a TOML file. Its actions are the flags of `coppice edit`:
  version = 1

  [[rule]]
  select = \"a[href^='http']\"
  add-token = { rel = \"noopener\" }

Examples:
  coppice apply migrate.toml --dry-run site/
  coppice apply migrate.toml --in-place --exclude vendor site/
  coppice apply house-style.toml --check .")]
pub struct Apply {
    /// The recipe's file
    #[arg(value_hint = ValueHint::FilePath)]
    recipe: PathBuf,

    #[command(flatten)]
    rewriting: Rewriting,
}

impl Apply {
    pub fn run(self) -> Result<Status> {
        let recipe = self.read_recipe().with_context(|| self.recipe.display().to_string())?;
        self.rewriting
            .run(&recipe, Into::into, |totals, failed| self.report(&recipe, totals, failed))
    }

    fn read_recipe(&self) -> Result<Recipe> {
        let bytes = fs::read(&self.recipe)?;
        let (encoding, _) =
            encoding_rs::Encoding::for_bom(&bytes).unwrap_or((encoding_rs::UTF_8, 0));
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
        Ok(Recipe::from_toml(
            &text.ok_or(anyhow!("the recipe is not valid UTF-8; save it as that"))?,
        )?)
    }

    /// Tells on standard error what each rule did.
    fn report(&self, recipe: &Recipe, totals: &Totals, failed: usize) {
        let files = |count: usize| format!("{count} file{}", if count == 1 { "" } else { "s" });
        // A page that failed is in no count, so with none left they would say nothing true.
        let rules = recipe.rules().iter().zip(&totals.rules).filter(|_| totals.pages > 0);
        for ((rule, (count, pages)), number) in rules.zip(1..) {
            let label = printable(rule.name().unwrap_or(rule.selector().as_str()));
            let outcome = match (count.matched, count.changed) {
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
