//! `parse` and `load`: from a string, bytes or a file to a page.

use std::path::PathBuf;

use coppice_html as lib;
use lib::LoadOptions;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyString;

use crate::error::{Result, type_error, value_error};
use crate::page::Page;
use crate::storage::{label_of, warn_of};

/// Parses a page, which is a `str` or `bytes`.
///
/// By default it gets a browser's tree, and a partial such as `<tr><td>a</td></tr>` is read in the
/// context that it needs. The "standard" `parser` always gives a whole document, and the "lenient" one
/// keeps to the markup as written. `syntax` names a template language, such as "jinja", or "xml", or
/// "html" for a page in which nothing is code. `context` names an element, such as "body", of which
/// the source is the content. With `noscript`, that element holds elements and not text.
///
/// Bytes are read in `encoding`, or else in the declared one, or else in a guessed one. A
/// `DecodingWarning` says when that is doubtful. The standard parser raises `LimitError` past
/// 256 MiB or 10,000 levels.
#[pyfunction]
#[pyo3(signature = (source, *, parser=None, syntax=None, context=None, noscript=false, encoding=None))]
pub fn parse(
    source: &Bound<'_, PyAny>,
    parser: Option<&str>,
    syntax: Option<&str>,
    context: Option<&str>,
    noscript: bool,
    encoding: Option<&str>,
) -> Result<Page> {
    let py = source.py();
    let options = options(py, [parser, syntax, context, encoding], noscript)?;
    if let Ok(text) = source.cast::<PyString>() {
        if encoding.is_some() {
            return Err(value_error("a str is already decoded; encoding is for bytes"));
        }
        let text = text.to_str()?;
        return Ok(py.detach(|| lib::Html::load_text(text, &options))?.into());
    }
    let bytes: PyBackedBytes = source.extract().map_err(|_| type_error("str or bytes", source))?;
    warned(py, py.detach(|| lib::Html::load_bytes(&*bytes, &options))?, None)
}

/// Reads a file, and parses it as `parse` does.
///
/// Unless `parser`, `syntax` or `context` says how, a file with the extension of a
/// template language or of XML is parsed as that.
#[pyfunction]
#[pyo3(signature = (path, *, parser=None, syntax=None, context=None, noscript=false, encoding=None))]
pub fn load(
    py: Python<'_>,
    path: PathBuf,
    parser: Option<&str>,
    syntax: Option<&str>,
    context: Option<&str>,
    noscript: bool,
    encoding: Option<&str>,
) -> Result<Page> {
    let options = options(py, [parser, syntax, context, encoding], noscript)?;
    warned(py, py.detach(|| lib::Html::load_with(&path, &options))?, Some(&path.to_string_lossy()))
}

pub fn options(
    py: Python<'_>,
    [parser, syntax, context, encoding]: [Option<&str>; 4],
    noscript: bool,
) -> Result<LoadOptions> {
    let mut options =
        context.into_iter().fold(LoadOptions::default().noscript(noscript), LoadOptions::context);
    if let Some(name) = parser {
        options = options.parser(name.parse()?);
    }
    if let Some(name) = encoding {
        options = options.encoding(&label_of(py, name))?;
    }
    Ok(syntax.into_iter().try_fold(options, LoadOptions::syntax_named)?)
}

fn warned(py: Python<'_>, html: lib::Html, name: Option<&str>) -> Result<Page> {
    warn_of(py, html.storage().and_then(|storage| storage.doubt()), name)?;
    Ok(html.into())
}
