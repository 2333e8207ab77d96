//! `suggestions`: the changes between two versions, to take or leave one by one.

use coppice_html as lib;
use lib::merge::SuggestionError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{Reduced, counted, value};
use crate::error::{Error, Result, value_error};
use crate::merge::{Merged, merge};
use crate::page::Page;
use crate::range::Characters;

/// The changes from `old` to `new`, each of which can be taken without the others.
#[pyfunction]
pub fn suggestions(py: Python<'_>, old: Py<Page>, new: Py<Page>) -> Result<Suggestions> {
    let found = py.detach(|| lib::suggestions(old.get().html(), new.get().html()))?;
    Ok(Suggestions { found, versions: [old, new] })
}

/// What `suggestions` found between two versions.
#[pyclass(frozen, module = "coppice_html")]
pub struct Suggestions {
    found: lib::merge::Suggestions,
    versions: [Py<Page>; 2],
}

#[pymethods]
impl Suggestions {
    /// The suggestions, in the order in which they begin.
    #[getter]
    fn list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let [old, new] =
            self.versions.each_ref().map(|it| Characters::of(&it.get().html().to_source_lossy()));
        let list = self.found.list().iter().map(|it| {
            let edits = old.edits(it.edits());
            let ranges = (old.indexes(it.old_range()), new.indexes(it.new_range()));
            value(
                py,
                "Suggestion",
                (it.id(), it.to_string(), ranges.0, ranges.1, PyTuple::new(py, edits)?),
            )
        });
        PyTuple::new(py, list.collect::<PyResult<Vec<_>>>()?)
    }

    /// The old version with just these suggestions taken. With all of them, it has the new source.
    fn apply(&self, py: Python<'_>, ids: &Bound<'_, PyAny>) -> Result<Page> {
        let ids = ids.try_iter()?.map(|id| id?.extract()).collect::<PyResult<Vec<usize>>>()?;
        Ok(py.detach(|| self.found.apply(ids))?.into())
    }

    /// Takes these suggestions in `current`, a version that has moved on from the old one. In a
    /// conflict, ours is `current`.
    fn apply_to(
        &self,
        py: Python<'_>,
        current: Py<Page>,
        ids: &Bound<'_, PyAny>,
    ) -> Result<Merged> {
        merge(py, self.versions[0].clone_ref(py), current, Py::new(py, self.apply(py, ids)?)?)
    }

    /// A page that shows the changes. Each mark has its suggestion's id in `data-suggestion`.
    #[pyo3(signature = (*, title="Changes"))]
    fn redline(&self, py: Python<'_>, title: &str) -> String {
        py.detach(|| self.found.redline().to_page(title))
    }

    fn __repr__(&self) -> String {
        format!("<Suggestions with {}>", counted(self.found.list().len(), "change"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        let function = py.import("coppice_html")?.getattr("suggestions")?;
        Ok((function, PyTuple::new(py, &self.versions)?))
    }
}

impl From<SuggestionError> for Error {
    fn from(error: SuggestionError) -> Error {
        match error {
            SuggestionError::Source(cause) => cause.into(),
            _ => value_error(error),
        }
    }
}
