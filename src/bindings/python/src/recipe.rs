//! `Recipe`: the rules of a TOML file.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use coppice_html as lib;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{counted, hash, read_text, value};
use crate::error::Result;
use crate::page::Page;

/// The rules of a recipe, as `coppice apply` reads them. A mistake in `toml` raises `RecipeError`.
/// `includes` has the text of each recipe that it includes, by its path.
#[pyclass(frozen, module = "coppice_html")]
pub struct Recipe {
    recipe: lib::Recipe,
    toml: String,
    includes: BTreeMap<String, String>,
}

#[pymethods]
impl Recipe {
    #[new]
    #[pyo3(signature = (toml, includes=None))]
    fn new(toml: String, includes: Option<BTreeMap<String, String>>) -> Result<Recipe> {
        let includes = includes.unwrap_or_default();
        let missing = || io::Error::other("it is not in `includes`; use Recipe.load for a file");
        let recipe = lib::Recipe::from_toml_including(&toml, |name| {
            includes.get(name).cloned().ok_or_else(missing)
        })?;
        Ok(Recipe { recipe, toml, includes })
    }

    /// Reads a recipe's file, and those that it includes.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Recipe> {
        let (toml, mut includes) = (read_text(py, &path)?, BTreeMap::new());
        let recipe = lib::Recipe::from_toml_including(&toml, |name| {
            let text = std::fs::read_to_string(path.with_file_name("").join(name))?;
            includes.insert(name.to_owned(), text.clone());
            Ok(text)
        })?;
        Ok(Recipe { recipe, toml, includes })
    }

    /// What the rules find in `page` as it is, from the top down.
    fn check<'py>(&self, py: Python<'py>, page: &Page) -> Result<Vec<Bound<'py, PyAny>>> {
        let findings = page.work(py, |html| self.recipe.check(html))?.into_iter().map(|it| {
            let (severity, fix) = (it.severity.to_string(), it.fix.map(|fix| (fix.old, fix.new)));
            value(
                py,
                "Finding",
                (it.rule, severity, it.message, it.start.line, it.start.column, fix),
            )
        });
        Ok(findings.collect::<PyResult<_>>()?)
    }

    /// Runs the recipe's examples, and gives the name of each with what went wrong, or `None`.
    fn test(&self) -> Vec<(String, Option<String>)> {
        self.recipe.test().into_iter().map(|trial| (trial.name, trial.failure)).collect()
    }

    /// Runs every rule in turn, and returns the new version with what each rule did.
    ///
    /// It raises `EditError` if a rule is refused on this page. Unless `force` is set, it raises
    /// `TemplateError` if the page was parsed as plain HTML, and what looks like code would change.
    #[pyo3(signature = (page, *, force=false))]
    fn apply<'py>(&self, py: Python<'py>, page: &Page, force: bool) -> Result<Bound<'py, PyAny>> {
        let applied = page.work(py, |html| -> Result<_> {
            let applied =
                self.recipe.apply(&if force { html.assume_plain_html() } else { html.clone() })?;
            if let Some(error) =
                applied.html().to_source().err().filter(|it| it.altered_code().is_some())
            {
                return Err(error.into());
            }
            Ok(applied)
        })?;
        let counts =
            self.recipe.rules().iter().zip(applied.counts()).map(|(rule, count)| {
                value(py, "Count", (rule.label(), count.matched, count.changed))
            });
        let counts = PyTuple::new(py, counts.collect::<PyResult<Vec<_>>>()?)?;
        Ok(value(py, "Applied", (Page::from(applied.into_html()), counts))?)
    }

    /// What the rules outdated and could not change, when they made `edited` of the template `page`.
    fn leftovers<'py>(
        &self,
        py: Python<'py>,
        page: &Page,
        edited: &Page,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let found = page.work(py, |html| self.recipe.leftovers(html, edited.html()));
        let values = found.into_iter().map(|it| {
            value(py, "Leftover", (it.kind, it.name, it.location.line, it.location.column))
        });
        values.collect()
    }

    /// The syntax that the recipe's `[syntax]` table names for a file, to be given to `load`.
    fn syntax_for(&self, path: PathBuf) -> Option<&str> {
        self.recipe.syntax_for(path)
    }

    fn __repr__(&self) -> String {
        format!("<Recipe of {}>", counted(self.recipe.rules().len(), "rule"))
    }

    fn __eq__(&self, other: &Recipe) -> bool {
        self.toml == other.toml && self.includes == other.includes
    }

    fn __hash__(&self) -> u64 {
        hash(&self.toml)
    }

    fn __getnewargs__(&self) -> (&str, BTreeMap<String, String>) {
        (&self.toml, self.includes.clone())
    }
}
