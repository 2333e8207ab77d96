//! `Html.find_pattern` and `Html.replace_pattern`.

use coppice_html as lib;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};

use crate::convert::value;
use crate::error::Result;
use crate::node::Node;
use crate::page::Page;

pub fn find<'py>(page: &Bound<'py, Page>, pattern: &str) -> Result<Vec<Bound<'py, PyAny>>> {
    let (py, pattern) = (page.py(), lib::Pattern::parse(pattern)?);
    let all = page.get().work(py, |html| html.find_pattern(&pattern))?;
    let convert = |found: lib::edit::Occurrence| {
        let nodes = found.nodes.into_iter().map(|place| Node::new(page.clone().unbind(), place));
        let (line, column) = found.location.map(|at| (at.line, at.column)).unzip();
        let captures = found.captures.into_py_dict(py)?;
        Ok(value(py, "Match", (PyTuple::new(py, nodes)?, found.source, captures, line, column))?)
    };
    all.into_iter().map(convert).collect()
}

pub fn replace(py: Python<'_>, page: &Page, pattern: &str, replacement: &str) -> Result<Page> {
    let pattern = lib::Pattern::parse(pattern)?;
    Ok(page.work(py, |html| html.replace_pattern(&pattern, replacement))?.into())
}
