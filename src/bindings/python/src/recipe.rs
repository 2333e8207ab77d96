//! `Recipe`: the rules of a TOML file.

use std::path::PathBuf;

use coppice_html as lib;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{counted, hash, read_text, value};
use crate::error::Result;
use crate::page::Page;

/// The rules of a recipe, as `coppice apply` reads them. A mistake in `toml` raises `RecipeError`.
#[pyclass(frozen, module = "coppice_html")]
pub struct Recipe {
    recipe: lib::Recipe,
    toml: String,
}

#[pymethods]
impl Recipe {
    #[new]
    fn new(toml: String) -> Result<Recipe> {
        Ok(Recipe { recipe: lib::Recipe::from_toml(&toml)?, toml })
    }

    /// Reads a recipe's file.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Recipe> {
        Recipe::new(read_text(py, &path)?)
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
        let counts = self.recipe.rules().iter().zip(applied.counts()).map(|(rule, count)| {
            let name = rule.name().unwrap_or(rule.selector().as_str());
            value(py, "Count", (name, count.matched, count.changed))
        });
        let counts = PyTuple::new(py, counts.collect::<PyResult<Vec<_>>>()?)?;
        Ok(value(py, "Applied", (Page::from(applied.into_html()), counts))?)
    }

    fn __repr__(&self) -> String {
        format!("<Recipe of {}>", counted(self.recipe.rules().len(), "rule"))
    }

    fn __eq__(&self, other: &Recipe) -> bool {
        self.toml == other.toml
    }

    fn __hash__(&self) -> u64 {
        hash(&self.toml)
    }

    fn __getnewargs__(&self) -> (&str,) {
        (&self.toml,)
    }
}
