//! `parse` and `load`: from a string, bytes or a file to a page.

use std::path::PathBuf;
use std::sync::Arc;

use coppice_html as lib;
use lib::encoding::Decoded;
use lib::standard::{self, FragmentContext, ParseOptions, ScriptingMode};
use lib::{Dialect, Syntax};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyString;

use crate::convert::read_file;
use crate::error::{Result, type_error, value_error};
use crate::page::Page;
use crate::storage::{BYTE_ORDER_MARK, Storage, decode_options, warn_of};

/// Parses a page, which is a `str` or `bytes`.
///
/// The "standard" parser, which is the default, builds a browser's tree. The "lenient" one keeps to
/// the markup as written, and adds nothing. `syntax` names a template language, such as "jinja", or
/// "xml". `context` names an element, such as "body", of which the source is the content. With
/// `noscript`, that element holds elements and not text.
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
    let parser = Parser::new(parser, syntax, context, noscript)?;
    if let Ok(text) = source.cast::<PyString>() {
        if encoding.is_some() {
            return Err(value_error("a str is already decoded; encoding is for bytes"));
        }
        let text = text.to_str()?;
        let (text, storage) = match text.strip_prefix(BYTE_ORDER_MARK) {
            Some(rest) => (rest, Storage::MarkedText),
            None => (text, Storage::Text),
        };
        return Ok(Page::new(source.py().detach(|| parser.parse(text))?, storage));
    }
    let bytes: PyBackedBytes = source.extract().map_err(|_| type_error("str or bytes", source))?;
    parser.parse_bytes(source.py(), bytes.to_vec(), encoding, None)
}

/// Reads a file, and parses it as `parse` does.
///
/// Unless `parser`, `syntax`, `context` or `noscript` says how, a file with the extension of a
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
    let is_open = parser.or(syntax).or(context).is_none() && !noscript;
    let parser = match Syntax::for_path(&path).filter(|_| is_open) {
        Some(syntax) => Parser::Template(syntax),
        None => Parser::new(parser, syntax, context, noscript)?,
    };
    parser.parse_bytes(py, read_file(py, &path)?, encoding, Some(&path.to_string_lossy()))
}

pub enum Parser {
    Standard(ScriptingMode, Option<FragmentContext>),
    Lenient,
    Template(Syntax),
}

impl Parser {
    fn new(
        parser: Option<&str>,
        syntax: Option<&str>,
        context: Option<&str>,
        noscript: bool,
    ) -> Result<Parser> {
        let scripting = if noscript { ScriptingMode::Disabled } else { ScriptingMode::Inert };
        match (parser, syntax) {
            (None | Some("standard"), None) => {
                Ok(Parser::Standard(scripting, context.map(FragmentContext::html)))
            }
            (Some("standard"), Some(_)) => {
                Err(value_error("syntax is a setting of the lenient parser; leave out parser"))
            }
            (None | Some("lenient"), _) if context.is_some() => {
                Err(value_error("context is a setting of the standard parser"))
            }
            (None | Some("lenient"), Some(name)) => {
                name.parse().map(Parser::Template).map_err(value_error)
            }
            (Some("lenient"), None) => Ok(Parser::Lenient),
            (Some(other), _) => Err(value_error(format_args!(
                "there is no parser {other:?}; choose from standard, lenient"
            ))),
        }
    }

    /// The parser for the dialect of `html`.
    pub fn of(html: &lib::Html) -> Parser {
        match (html.syntax(), html.dialect()) {
            (Some(syntax), _) => Parser::Template(syntax),
            (_, Dialect::Standard) => Parser::Standard(ScriptingMode::Inert, None),
            (_, Dialect::StandardScriptless) => Parser::Standard(ScriptingMode::Disabled, None),
            _ => Parser::Lenient,
        }
    }

    pub fn parse(&self, text: &str) -> Result<lib::Html> {
        Ok(match self {
            Parser::Lenient => lib::Html::parse(text),
            Parser::Template(syntax) => lib::Html::parse_with(text, *syntax),
            Parser::Standard(scripting, context) => {
                let options = ParseOptions::untrusted().scripting_mode(*scripting);
                match context {
                    Some(context) => standard::parse_fragment(text, context, &options)?.into_html(),
                    None => standard::parse(text, &options)?.into_html(),
                }
            }
        })
    }

    fn parse_bytes(
        &self,
        py: Python<'_>,
        bytes: Vec<u8>,
        encoding: Option<&str>,
        name: Option<&str>,
    ) -> Result<Page> {
        let options = decode_options(encoding)?;
        let (html, doubt, decoded) = py.detach(|| {
            let decoded = Decoded::new(bytes, &options);
            (self.parse(decoded.text()), decoded.doubt(), decoded)
        });
        warn_of(py, doubt, name)?;
        Ok(Page::new(html?, Storage::Bytes(Arc::new(decoded))))
    }
}
