//! What `assertions.py` asks of the library.

use coppice_html as lib;
use lib::assertions::{SearchError, Subject, absence, differences, snapshot_with};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::diff::Ignore;
use crate::error::{Result, type_error, value_error};
use crate::node::Node;
use crate::page::Page;

fn subject<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Subject<'a>> {
    if let Ok(page) = value.cast::<Page>() {
        Ok(page.get().html().into())
    } else if let Ok(node) = value.cast::<Node>() {
        Ok(node.get().node().into())
    } else {
        let text =
            value.cast::<PyString>().map_err(|_| type_error("a str, an Html or a Node", value));
        Ok(text?.to_str()?.into())
    }
}

/// The message for two that are not equivalent, or else `None`.
#[pyfunction]
pub fn html_differences(
    actual: &Bound<'_, PyAny>,
    expected: &Bound<'_, PyAny>,
    ignore: Option<&Ignore>,
) -> Result<Option<String>> {
    Ok(differences(subject(actual)?, subject(expected)?, &Ignore::options(ignore))?)
}

/// The message for a pattern that does not occur, or else `None`.
#[pyfunction]
pub fn pattern_absence(actual: &Bound<'_, PyAny>, pattern: &str) -> Result<Option<String>> {
    absence(subject(actual)?, pattern).map_err(|error| match error {
        SearchError::Load(cause) => cause.into(),
        _ => value_error(error),
    })
}

/// A string, a page or a node in one spelling for all that is equivalent, with a block on each line.
#[pyfunction]
#[pyo3(signature = (html, *, ignore=None))]
pub fn canonical(html: &Bound<'_, PyAny>, ignore: Option<&Ignore>) -> Result<String> {
    Ok(snapshot_with(subject(html)?, &Ignore::options(ignore))?)
}
