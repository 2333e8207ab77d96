//! `History`: every version of a page.

use std::path::PathBuf;

use coppice_html as lib;
use lib::encoding::Storage;
use lib::history::VersionId;
use lib::merge::{Choice, Conflict, MergeError};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyList};

use crate::convert::{Reduced, counted, reduce};
use crate::error::Result;
use crate::merge::{ask, choice_of};
use crate::page::Page;
use crate::storage;

/// Every version of a page, as a tree: a commit after an undo starts a branch, and loses nothing.
///
/// It maps ids to versions, oldest first. Past `limit` versions, the oldest are freed. It is the
/// one class here that changes, so it is for one thread at a time. `copy.copy` takes constant time.
#[pyclass(mapping, module = "coppice_html")]
pub struct History {
    history: lib::History,
    /// That of the first page, for the versions that lose their own in a pickle.
    storage: Option<Storage>,
}

type Chooser<'a> = &'a mut dyn FnMut(&Conflict) -> Choice;

impl History {
    fn page(&self, html: &lib::Html) -> Page {
        let lost = self.storage.clone().filter(|_| html.storage().is_none());
        lost.map_or_else(|| html.clone(), |storage| html.with_storage(storage)).into()
    }

    fn known(&self, id: u64) -> PyResult<VersionId> {
        self.history
            .get(VersionId(id))
            .map(|_| VersionId(id))
            .ok_or_else(|| PyKeyError::new_err(id))
    }

    /// Runs a merging `step`. Once `choose` has raised, conflicts stay open, so nothing changes.
    fn merging(
        &mut self,
        py: Python<'_>,
        choose: Option<Py<PyAny>>,
        step: impl Send
        + FnOnce(&mut lib::History, Chooser) -> std::result::Result<VersionId, MergeError>,
    ) -> Result<u64> {
        let mut raised = None;
        let mut chooser = |conflict: &Conflict| match choose.as_ref().filter(|_| raised.is_none()) {
            Some(choose) => Python::attach(|py| choice_of(&ask(choose.bind(py), conflict)?))
                .map_err(|error| raised = Some(error))
                .unwrap_or(Choice::Later),
            None => Choice::Later,
        };
        let id = py.detach(|| step(&mut self.history, &mut chooser));
        raised.map_or_else(|| Ok(id?.0), Err)
    }
}

#[pymethods]
impl History {
    #[new]
    #[pyo3(signature = (first, *, limit=None))]
    fn new(first: &Page, limit: Option<usize>) -> History {
        let mut history = lib::History::new(first.html().clone());
        history.set_limit(limit);
        History { history, storage: first.html().storage().cloned() }
    }

    /// The version that undo and redo start from, and that the next commit follows.
    #[getter]
    fn current(&self) -> Page {
        self.page(self.history.current())
    }

    /// The id of the current version.
    #[getter]
    fn current_id(&self) -> u64 {
        self.history.current_id().0
    }

    /// Whether the current version has one before it.
    #[getter]
    fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether the current version has one after it.
    #[getter]
    fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Adds `version` after the current one, makes it current, and returns its id.
    #[pyo3(signature = (version, label=None))]
    fn commit(&mut self, version: &Page, label: Option<&str>) -> u64 {
        match label {
            Some(label) => self.history.commit_as(label, version.html().clone()).0,
            None => self.history.commit(version.html().clone()).0,
        }
    }

    /// Moves to the version before the current one and returns it, or `None` if there is none.
    fn undo(&mut self) -> Option<Page> {
        self.history.undo()?;
        Some(self.current())
    }

    /// Moves to the version after the current one, on the latest branch, or returns `None`.
    fn redo(&mut self) -> Option<Page> {
        self.history.redo()?;
        Some(self.current())
    }

    /// Moves to any version, and returns it.
    fn jump(&mut self, id: u64) -> PyResult<Page> {
        self.history.jump(self.known(id)?);
        Ok(self.current())
    }

    /// The label that a version was committed with.
    fn label(&self, id: u64) -> PyResult<Option<&str>> {
        Ok(self.history.label(self.known(id)?))
    }

    /// The id of the version that `id` was committed after, unless that has been freed.
    fn parent(&self, id: u64) -> PyResult<Option<u64>> {
        Ok(self.history.parent(self.known(id)?).map(|id| id.0))
    }

    /// The ids of the versions that were committed after `id`, oldest first.
    fn children(&self, id: u64) -> PyResult<Vec<u64>> {
        Ok(self.history.children(self.known(id)?).map(|id| id.0).collect())
    }

    /// Merges another version into the current one, and returns the new step's id.
    ///
    /// `choose` is as for `Merged.resolve`. An open conflict raises `MergeError` and changes nothing.
    #[pyo3(signature = (id, choose=None))]
    fn merge(&mut self, py: Python<'_>, id: u64, choose: Option<Py<PyAny>>) -> Result<u64> {
        let id = self.known(id)?;
        self.merging(py, choose, |history, choose| history.merge_with(id, choose))
    }

    /// Takes back what one step changed and keeps the later ones, as a new step; see `merge`.
    #[pyo3(signature = (id, choose=None))]
    fn revert(&mut self, py: Python<'_>, id: u64, choose: Option<Py<PyAny>>) -> Result<u64> {
        let id = self.known(id)?;
        self.merging(py, choose, |history, choose| history.revert_with(id, choose))
    }

    /// Writes every version to a file, atomically. Each takes about as much room as its change.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.history.save(path))?)
    }

    /// Reads what `save` wrote. The file holds text, so its versions are like pages from a `str`.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<History> {
        Ok(History { history: py.detach(|| lib::History::load(path))?, storage: None })
    }

    fn __len__(&self) -> usize {
        self.history.version_count()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.history.ids().map(|id| id.0))?.try_iter()
    }

    fn __getitem__(&self, id: u64) -> PyResult<Page> {
        let version = self.history.get(VersionId(id)).ok_or_else(|| PyKeyError::new_err(id))?;
        Ok(self.page(version))
    }

    fn __repr__(&self) -> String {
        format!("<History of {}, at {}>", counted(self.__len__(), "version"), self.current_id())
    }

    fn __copy__(&self) -> History {
        History { history: self.history.clone(), storage: self.storage.clone() }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        let bytes = PyBytes::new(py, &py.detach(|| self.history.to_bytes())?);
        Ok(reduce::<History>(py, "_restore", (bytes, storage::pickled(self.storage.as_ref())?))?)
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, bytes: &[u8], storage: &Bound<'_, PyAny>) -> Result<History> {
        let history = py.detach(|| lib::History::from_bytes(bytes))?;
        Ok(History { history, storage: storage::unpickled(storage)? })
    }
}
