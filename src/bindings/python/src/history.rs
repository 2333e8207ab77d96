//! `History`: every version of a page.

use std::path::PathBuf;

use coppice_html as lib;
use lib::encoding::Storage;
use lib::history::{FileWrite, VersionId};
use lib::merge::{Choice, Conflict, MergeError};
use pyo3::exceptions::{PyKeyError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyList};

use crate::convert::{Reduced, counted, reduce};
use crate::error::Result;
use crate::merge::{ask, choice_of};
use crate::page::Page;
use crate::range::Characters;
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
        let known = Some(VersionId(id)).filter(|&id| self.history.contains(id));
        known.ok_or_else(|| PyKeyError::new_err(id))
    }

    fn version(&mut self, id: u64) -> PyResult<lib::Html> {
        self.history.version(VersionId(id)).ok_or_else(|| PyKeyError::new_err(id))
    }

    /// A history that was just read, with a warning if its last write was lost.
    fn loaded(py: Python<'_>, history: lib::History) -> Result<History> {
        if let lost @ 1.. = history.lost_bytes() {
            let message =
                format!("the history's last save was cut short; its {lost} bytes are left out");
            py.import("warnings")?
                .call_method1("warn", (message, py.get_type::<PyUserWarning>()))?;
        }
        Ok(History { history, storage: None })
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
    #[pyo3(signature = (first, *, limit=None, byte_limit=None))]
    fn new(first: &Page, limit: Option<usize>, byte_limit: Option<usize>) -> History {
        let mut history = lib::History::new(first.html().clone());
        history.set_limit(limit);
        history.set_byte_limit(byte_limit);
        History { history, storage: first.html().storage().cloned() }
    }

    /// The version that undo and redo start from.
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

    /// Adds `version` after the one that it was made from, or else the current one. Returns its id.
    #[pyo3(signature = (version, label=None))]
    fn commit(&mut self, version: &Page, label: Option<&str>) -> u64 {
        match label {
            Some(label) => self.history.commit_as(label, version.html().clone()).0,
            None => self.history.commit(version.html().clone()).0,
        }
    }

    /// `commit`, except that a run of these with one label is a single step.
    fn commit_merging(&mut self, version: &Page, label: &str) -> u64 {
        self.history.commit_merging(label, version.html().clone()).0
    }

    /// Ends that run, as after a pause in typing. So does any other commit or move.
    fn end_run(&mut self) {
        self.history.end_run();
    }

    /// The most versions to keep. The oldest go first, and the current one never.
    #[getter]
    fn limit(&self) -> Option<usize> {
        self.history.limit()
    }

    #[setter]
    fn set_limit(&mut self, limit: Option<usize>) {
        self.history.set_limit(limit);
    }

    /// The largest total of costs to keep. Abandoned branches go first.
    #[getter]
    fn byte_limit(&self) -> Option<usize> {
        self.history.byte_limit()
    }

    #[setter]
    fn set_byte_limit(&mut self, limit: Option<usize>) {
        self.history.set_byte_limit(limit);
    }

    /// An estimate of the memory that a step takes, in bytes.
    fn cost(&self, id: u64) -> PyResult<usize> {
        Ok(self.history.cost(self.known(id)?).unwrap_or_default())
    }

    /// How many bytes a step takes when it is saved, before compression.
    fn saved_cost(&self, id: u64) -> PyResult<usize> {
        Ok(self.history.saved_cost(self.known(id)?).unwrap_or_default())
    }

    /// What `set_data` stored with a step.
    fn data(&self, id: u64) -> PyResult<Option<&[u8]>> {
        Ok(self.history.data(self.known(id)?))
    }

    /// Stores the application's own bytes with a step, such as the selection.
    fn set_data(&mut self, id: u64, data: &[u8]) -> PyResult<()> {
        self.history.set_data(self.known(id)?, data);
        Ok(())
    }

    /// What a step does to the source of its parent, as `(start, end, text)`; `None` if it has none.
    fn edits(&mut self, id: u64) -> PyResult<Option<Vec<(usize, usize, String)>>> {
        let Some(parent) = self.parent(id)? else { return Ok(None) };
        let characters = Characters::of(&self.version(parent)?.to_source_lossy());
        Ok(self.history.edits(VersionId(id)).map(|edits| characters.edits(&edits)))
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

    /// For a merge, the id of the version that it joined into its parent.
    fn second_parent(&self, id: u64) -> PyResult<Option<u64>> {
        Ok(self.history.second_parent(self.known(id)?).map(|id| id.0))
    }

    /// The ids of the versions that were committed after `id`, oldest first.
    fn children(&self, id: u64) -> PyResult<Vec<u64>> {
        Ok(self.history.children(self.known(id)?).map(|id| id.0).collect())
    }

    /// Merges another version into the current one, and returns the new step's id. If that would
    /// change nothing there is no step, and it returns the id that was current already.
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

    /// The ids of the versions that no other was made or merged from, oldest first.
    #[getter]
    fn heads(&self) -> Vec<u64> {
        self.history.heads().into_iter().map(|id| id.0).collect()
    }

    /// The source of a version, by default the current one, as pairs of a stretch of it and the id of
    /// the step that wrote that.
    #[pyo3(signature = (id=None))]
    fn blame(&mut self, id: Option<u64>) -> PyResult<Vec<(String, u64)>> {
        let id = id.unwrap_or(self.current_id());
        let source = self.version(id)?.to_source_lossy();
        let stretches = self.history.blame(VersionId(id)).into_iter().flatten();
        Ok(stretches
            .map(|(span, step)| (source.get(span.bytes()).unwrap_or_default().into(), step.0))
            .collect())
    }

    /// Says which steps this history has, for `steps_missing_from` on a copy.
    fn summary(&self) -> Vec<u8> {
        self.history.summary()
    }

    /// The steps that the copy which gave `summary` lacks, for its `receive`.
    fn steps_missing_from(&mut self, summary: &[u8]) -> Result<Vec<u8>> {
        Ok(self.history.steps_missing_from(summary)?)
    }

    /// Adds the steps that a copy gave, and returns the ids of the new ones. They may come twice or
    /// out of order. The current version stays: `merge` joins the `heads`.
    fn receive(&mut self, steps: &[u8]) -> Result<Vec<u64>> {
        Ok(self.history.receive(steps)?.into_iter().map(|id| id.0).collect())
    }

    /// What `save` would write, for other storage: whether to append the bytes, and the bytes. If not,
    /// they replace all that is stored. Store every write in order, or call `forget_save`.
    fn next_write(&self) -> Result<(bool, Vec<u8>)> {
        Ok(match self.history.next_write()? {
            FileWrite::Append(bytes) => (true, bytes),
            FileWrite::Replace(bytes) => (false, bytes),
        })
    }

    /// Makes the next write hold everything.
    fn forget_save(&mut self) {
        self.history.forget_save();
    }

    /// All of the history, as `save` would write it to a new file.
    fn to_bytes(&self, py: Python<'_>) -> Result<Vec<u8>> {
        Ok(py.detach(|| self.history.to_bytes())?)
    }

    /// Reads the bytes that `save`, `next_write` or `to_bytes` gave; see `load`.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> Result<History> {
        History::loaded(py, py.detach(|| lib::History::from_bytes(data))?)
    }

    /// How many bytes `load` left out, with a warning, because the last save was cut short.
    #[getter]
    fn lost_bytes(&self) -> usize {
        self.history.lost_bytes()
    }

    /// Saves to a file. If that holds this history's last save, only the new steps are appended.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.history.save(path))?)
    }

    /// Reads what `save` wrote. The file holds text, so its versions are like pages from a `str`.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<History> {
        History::loaded(py, py.detach(|| lib::History::load(path))?)
    }

    fn __len__(&self) -> usize {
        self.history.version_count()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.history.ids().map(|id| id.0))?.try_iter()
    }

    fn __getitem__(&mut self, id: u64) -> PyResult<Page> {
        let version = self.version(id)?;
        Ok(self.page(&version))
    }

    fn __repr__(&self) -> String {
        format!("<History of {}, at {}>", counted(self.__len__(), "version"), self.current_id())
    }

    fn __copy__(&self) -> History {
        History { history: self.history.clone(), storage: self.storage.clone() }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        let bytes = PyBytes::new(py, &self.to_bytes(py)?);
        Ok(reduce::<History>(py, "_restore", (bytes, storage::pickled(self.storage.as_ref())?))?)
    }

    #[staticmethod]
    fn _restore(py: Python<'_>, bytes: &[u8], storage: &Bound<'_, PyAny>) -> Result<History> {
        let history = py.detach(|| lib::History::from_bytes(bytes))?;
        Ok(History { history, storage: storage::unpickled(storage)? })
    }
}
