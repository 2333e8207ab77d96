//! What the classes share: the GIL, pickling, `repr`, and the records of `coppice_html.values`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use coppice_html as lib;
use pyo3::call::PyCallArgs;
use pyo3::marker::Ungil;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};
use pyo3::{PyTypeInfo, intern};

use crate::error::{Result, os_error};

/// Below both sizes, work on a tree takes some microseconds. Taking the GIL back from a busy thread
/// takes milliseconds, so it is kept.
const SMALL_NODES: usize = 256;
const SMALL_BYTES: usize = 16 << 10;

/// How many characters of a text a `repr` shows.
const SHOWN_CHARACTERS: usize = 60;

pub fn is_small(tree: &lib::Node) -> bool {
    tree.expanded_nodes() < SMALL_NODES && tree.expanded_bytes() < SMALL_BYTES
}

/// [`is_small`], without building a tree to find out.
pub fn is_small_page(page: &lib::Html) -> bool {
    match page.is_unbuilt() {
        true => page.parsed_source().is_some_and(|source| source.len() < 8 * SMALL_NODES),
        false => is_small(page.document()),
    }
}

/// Does `work` that is linear in `tree`, without the GIL unless the tree is small.
pub fn work_on<T: Ungil>(py: Python<'_>, tree: &lib::Node, work: impl Ungil + FnOnce() -> T) -> T {
    if is_small(tree) { work() } else { py.detach(work) }
}

/// What `__reduce__` returns: a function, and the arguments with which it makes the object again.
pub type Reduced<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// Pickles an object as a call of a static `method` of its class, `T`.
pub fn reduce<'py, T: PyTypeInfo>(
    py: Python<'py>,
    method: &str,
    arguments: impl IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error = PyErr>,
) -> PyResult<Reduced<'py>> {
    Ok((py.get_type::<T>().getattr(method)?, arguments.into_pyobject(py)?))
}

/// An instance of a class of `coppice_html.values`.
pub fn value<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import(intern!(py, "coppice_html.values"))?.getattr(class)?.call1(fields)
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn path_tuple<'py>(py: Python<'py>, path: &lib::Path) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, path.indexes())
}

/// The start of `text`, for a `repr`.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// `text` as a Python literal.
pub fn quoted(py: Python<'_>, text: &str) -> PyResult<String> {
    Ok(PyString::new(py, text).repr()?.to_string())
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn read_file(py: Python<'_>, path: &Path) -> Result<Vec<u8>> {
    py.detach(|| std::fs::read(path)).map_err(|error| os_error(&error, path))
}

/// The text of a file of settings, which is UTF-8.
pub fn read_text(py: Python<'_>, path: &Path) -> Result<String> {
    Ok(PyBytes::new(py, &read_file(py, path)?).call_method0("decode")?.extract()?)
}
