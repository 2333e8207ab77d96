//! The examples that a recipe holds, and running them as its tests.

use std::ops::Range;

use super::Recipe;
use crate::{Html, LoadOptions};

/// A page before and after a recipe.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "recipe"), allow(dead_code))]
pub(super) struct Example {
    pub(super) name: String,
    pub(super) options: LoadOptions,
    pub(super) before: String,
    /// `None` if the page is to be refused.
    pub(super) after: Option<String>,
    /// The label of each finding's rule, if the example says what they are.
    pub(super) reports: Option<Vec<String>>,
    /// The rules of the file that it is in. A recipe that includes that file has more.
    pub(super) rules: Range<usize>,
}

/// How one of a recipe's examples went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trial {
    /// The example's name, or else its line.
    pub name: String,
    /// What went otherwise than the example says.
    pub failure: Option<String>,
}

impl Recipe {
    /// Runs each `[[example]]` of the recipe's file, and of those that it includes.
    pub fn test(&self) -> Vec<Trial> {
        let trial = |example: &Example| {
            let recipe =
                Recipe { rules: self.rules[example.rules.clone()].to_vec(), ..self.clone() };
            Trial { name: example.name.clone(), failure: example.run(&recipe).err() }
        };
        self.examples.iter().map(trial).collect()
    }
}

impl Example {
    fn run(&self, recipe: &Recipe) -> Result<(), String> {
        let page = Html::load_text(&self.before, &self.options).map_err(|it| it.to_string())?;
        let applied = recipe.apply(&page).map_err(|it| it.to_string());
        let result =
            applied.clone().and_then(|it| it.html().to_source().map_err(|it| it.to_string()));
        let quoted =
            |text: &str| text.lines().map(|line| format!("\n    {line}")).collect::<String>();
        match (&self.after, result) {
            (None, Ok(got)) => return Err(format!("expected a refusal, and got:{}", quoted(&got))),
            (Some(_), Err(refusal)) => return Err(format!("refused: {refusal}")),
            (Some(expected), Ok(got)) if *expected != got => {
                return Err(format!("expected:{}\n  and got:{}", quoted(expected), quoted(&got)));
            }
            _ => {}
        }
        // An example that names no findings must leave none.
        let findings = match (&self.reports, &applied) {
            (Some(_), _) => recipe.check(&page),
            (None, Ok(applied)) => recipe.remarks(applied.html()),
            (None, Err(_)) => return Ok(()),
        };
        let got =
            Vec::from_iter(findings.map_err(|it| it.to_string())?.into_iter().map(|it| it.rule));
        match self.reports.clone().unwrap_or_default() {
            expected if expected == got => Ok(()),
            expected => Err(format!("expected the reports {expected:?}, and got {got:?}")),
        }
    }
}
