//! `merge`, its result, and the settling of conflicts.

use coppice_html as lib;
use lib::merge::{Choice, Conflict, MergeError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::convert::{Reduced, counted, hash, reduce, value};
use crate::error::{Result, type_error, value_error};
use crate::page::Page;

/// Joins the changes from `base` to `ours` with those from `base` to `theirs`.
///
/// It raises `SourceError` if one of the three has no exact source.
#[pyfunction]
pub fn merge(py: Python<'_>, base: Py<Page>, ours: Py<Page>, theirs: Py<Page>) -> Result<Merged> {
    Merged::of(py, [base, ours, theirs], false)
}

/// Makes in `original` just the edit that another tool made.
///
/// `loaded` is what that tool wrote for the original before any edit, and `saved` is what it wrote
/// afterwards. In a conflict, ours is the original, and theirs the likeliest result.
#[pyfunction]
pub fn reconcile(
    py: Python<'_>,
    original: Py<Page>,
    loaded: Py<Page>,
    saved: Py<Page>,
) -> Result<Merged> {
    Merged::of(py, [original, loaded, saved], true)
}

/// What `merge` or `reconcile` made of three versions.
#[pyclass(frozen, module = "coppice_html")]
pub struct Merged {
    merged: lib::merge::Merged,
    /// The base, ours and theirs. With the choices of each `resolve`, they are what is pickled.
    sides: [Py<Page>; 3],
    is_reconciled: bool,
    choices: Vec<Py<PyTuple>>,
}

impl Merged {
    fn of(py: Python<'_>, sides: [Py<Page>; 3], is_reconciled: bool) -> Result<Merged> {
        let merged = py.detach(|| -> Result<_> {
            let versions @ [first, second, third] = sides.each_ref().map(|side| side.get().html());
            versions.iter().try_for_each(|version| version.to_source().map(drop))?;
            Ok(if is_reconciled { lib::reconcile } else { lib::merge }(first, second, third))
        })?;
        Ok(Merged { merged, sides, is_reconciled, choices: Vec::new() })
    }

    /// Settles each open conflict by its item of `choices`.
    fn settled(&self, choices: Bound<'_, PyTuple>) -> Result<Merged> {
        let py = choices.py();
        let mut each =
            choices.iter().map(|it| choice_of(&it)).collect::<Result<Vec<_>>>()?.into_iter();
        let earlier = self.choices.iter().map(|round| round.clone_ref(py));
        Ok(Merged {
            merged: py.detach(|| self.merged.resolve(|_| each.next().unwrap_or(Choice::Later))),
            sides: self.sides.each_ref().map(|side| side.clone_ref(py)),
            is_reconciled: self.is_reconciled,
            choices: earlier.chain([choices.unbind()]).collect(),
        })
    }
}

#[pymethods]
impl Merged {
    /// The open conflicts, in the order of the page. A clean merge has none.
    #[getter]
    fn conflicts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        conflicts(py, self.merged.conflicts())
    }

    /// The merge with its conflicts settled.
    ///
    /// `choose` is "ours", "theirs", "both", "base", a `Source`, or a function of a `Conflict` that
    /// returns one of those, or `None` to leave it open.
    fn resolve(&self, choose: &Bound<'_, PyAny>) -> Result<Merged> {
        let choices = self.merged.conflicts().iter().map(|conflict| ask(choose, conflict));
        self.settled(PyTuple::new(choose.py(), choices.collect::<PyResult<Vec<_>>>()?)?)
    }

    /// The merged page, as a later version of ours. It raises `MergeError` if a conflict is open.
    fn to_version(&self, py: Python<'_>) -> Result<Page> {
        Ok(py.detach(|| self.merged.to_version())?.into())
    }

    /// The merged source. If a conflict is open, it raises `MergeError`, unless `markers` asks for
    /// git's conflict markers.
    #[pyo3(signature = (*, markers=false))]
    fn to_source(&self, py: Python<'_>, markers: bool) -> Result<String> {
        if !markers && !self.merged.conflicts().is_empty() {
            return Err(MergeError::Conflicts(Box::new(self.merged.clone())).into());
        }
        Ok(py.detach(|| self.merged.to_source()))
    }

    fn __repr__(&self) -> String {
        format!("<Merged with {}>", counted(self.merged.conflicts().len(), "conflict"))
    }

    fn __eq__(&self, other: &Merged) -> bool {
        self.merged.conflicts() == other.merged.conflicts()
            && self.merged.to_source() == other.merged.to_source()
    }

    fn __hash__(&self) -> u64 {
        hash(self.merged.to_source())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py>> {
        reduce::<Merged>(py, "_restore", (&self.sides, &self.choices, self.is_reconciled))
    }

    #[staticmethod]
    #[pyo3(signature = (sides, choices, is_reconciled=false))]
    fn _restore(
        py: Python<'_>,
        sides: [Py<Page>; 3],
        choices: Vec<Bound<'_, PyTuple>>,
        is_reconciled: bool,
    ) -> Result<Merged> {
        let merged = Merged::of(py, sides, is_reconciled)?;
        choices.into_iter().try_fold(merged, |merged, round| merged.settled(round))
    }
}

pub fn conflicts<'py>(py: Python<'py>, all: &[Conflict]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, all.iter().map(|it| conflict(py, it)).collect::<PyResult<Vec<_>>>()?)
}

fn conflict<'py>(py: Python<'py>, it: &Conflict) -> PyResult<Bound<'py, PyAny>> {
    let [base, ours, theirs] = it.char_ranges().map(|range| (range.start, range.end));
    let (kind, both, before, after) = (it.kind().to_string(), it.both(), it.before(), it.after());
    let fields = (kind, it.base(), it.ours(), it.theirs(), both, before, after, base, ours, theirs);
    value(py, "Conflict", fields)
}

/// What `choose`, which is a choice or a function, says about one conflict.
pub fn ask<'py>(choose: &Bound<'py, PyAny>, about: &Conflict) -> PyResult<Bound<'py, PyAny>> {
    match choose.is_callable() {
        true => choose.call1((conflict(choose.py(), about)?,)),
        false => Ok(choose.clone()),
    }
}

pub fn choice_of(object: &Bound<'_, PyAny>) -> Result<Choice> {
    const EXPECTED: &str = "'ours', 'theirs', 'both', 'base', a Source or None";
    if let Ok(name) = object.cast::<PyString>() {
        return match name.to_str()? {
            "ours" => Ok(Choice::Ours),
            "theirs" => Ok(Choice::Theirs),
            "both" => Ok(Choice::Both),
            "base" => Ok(Choice::Base),
            other => Err(value_error(format_args!("expected {EXPECTED}, not {other:?}"))),
        };
    }
    if object.is_none() {
        Ok(Choice::Later)
    } else if object.is_instance(&object.py().import("coppice_html.values")?.getattr("Source")?)? {
        Ok(Choice::Source(object.getattr("markup")?.extract()?))
    } else {
        Err(type_error(EXPECTED, object).into())
    }
}
