//! Between the indexes of a Python string, which count characters, and the library's bytes.

use std::ops::Range;

use coppice_html as lib;
use pyo3::prelude::*;

use crate::error::{Error, Result, value_error};
use crate::page::Page;

/// A start and an end, as they would slice a `str`.
pub type Indexes = (isize, isize);

/// Where each character of a text begins, and then where the text ends.
pub struct Characters(Vec<usize>);

impl Characters {
    pub fn of(text: &str) -> Characters {
        Characters(text.char_indices().map(|(at, _)| at).chain([text.len()]).collect())
    }

    pub fn indexes(&self, bytes: Range<usize>) -> (usize, usize) {
        [bytes.start, bytes.end].map(|byte| self.0.partition_point(|&at| at < byte)).into()
    }

    /// Each edit as its start, its end and its text.
    pub fn edits(&self, edits: &[lib::diff::TextEdit]) -> Vec<(usize, usize, String)> {
        let edit = |edit: &lib::diff::TextEdit| {
            let (start, end) = self.indexes(edit.span().bytes());
            (start, end, edit.text().into())
        };
        edits.iter().map(edit).collect()
    }
}

/// The byte of `text` at which the character `index` begins.
pub fn byte(text: &str, index: isize) -> Result<usize> {
    let mut rest = text.chars();
    if index < 0 || (index > 0 && rest.nth(index as usize - 1).is_none()) {
        let len = text.chars().count();
        return Err(value_error(format_args!(
            "the offset {index} is not in the source, from 0 to {len}"
        )));
    }
    Ok(text.len() - rest.as_str().len())
}

/// Calls `work` with the bytes that `(start, end)` of the page's source stand for.
pub fn with_bytes<T: Send, E: Into<Error>>(
    py: Python<'_>,
    page: &Page,
    (start, end): Indexes,
    work: impl Send + FnOnce(&lib::Html, Range<usize>) -> std::result::Result<T, E>,
) -> Result<T> {
    if start > end {
        return Err(value_error(format_args!("the range {start} to {end} is backwards")));
    }
    page.work(py, |html| {
        let source = html.to_source()?;
        work(html, byte(&source, start)?..byte(&source, end)?).map_err(E::into)
    })
}
