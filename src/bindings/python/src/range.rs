//! Between the indexes of a Python string, which count characters, and the library's bytes.

use std::ops::Range;

use coppice_html as lib;
use pyo3::prelude::*;

use crate::error::{Result, value_error};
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

    fn byte(&self, index: isize) -> Result<usize> {
        let byte = usize::try_from(index).ok().and_then(|index| self.0.get(index));
        byte.copied().ok_or_else(|| {
            let len = self.0.len() - 1;
            value_error(format_args!("the offset {index} is not in the source, from 0 to {len}"))
        })
    }
}

/// Calls `work` with the bytes that `(start, end)` of the page's source stand for.
pub fn with_bytes<T: Send>(
    py: Python<'_>,
    page: &Page,
    (start, end): Indexes,
    work: impl Send + FnOnce(&lib::Html, Range<usize>) -> std::result::Result<T, lib::edit::RangeError>,
) -> Result<T> {
    if start > end {
        return Err(value_error(format_args!("the range {start} to {end} is backwards")));
    }
    page.work(py, |html| {
        let characters = Characters::of(&html.to_source()?);
        Ok(work(html, characters.byte(start)?..characters.byte(end)?)?)
    })
}
