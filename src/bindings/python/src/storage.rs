//! How a page was stored, so that its later versions are written in the same way.

use std::sync::Arc;

use coppice_html as lib;
use lib::encoding::{DecodeOptions, Decoded, Doubt, Evidence};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Result, raised};
use crate::parse::Parser;

pub const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(Clone, Default)]
pub enum Storage {
    /// A string, or no source at all.
    #[default]
    Text,
    /// A string that began with a byte order mark, which the parser was not given.
    MarkedText,
    Bytes(Arc<Decoded>),
}

/// A pickled [`Storage`]: whether it is marked text, or else any bytes and their given encoding.
pub type State<'py> = (bool, Option<Bound<'py, PyBytes>>, Option<String>);

impl Storage {
    pub fn encoding(&self) -> Option<&'static str> {
        match self {
            Storage::Bytes(decoded) => Some(decoded.encoding()),
            _ => None,
        }
    }

    /// The string for `source`, which is a version's write-back.
    pub fn text(&self, source: String) -> String {
        match self {
            Storage::MarkedText => [BYTE_ORDER_MARK, &source].concat(),
            _ => source,
        }
    }

    /// The bytes for `source`, which is the write-back of `html`.
    pub fn bytes(&self, html: &lib::Html, source: &str) -> Result<Vec<u8>> {
        let parse = |text: &str| Parser::of(html).parse(text).ok();
        let means_the_same =
            |stored: &str| parse(stored).is_some_and(|it| Some(it) == parse(source));
        Ok(match self {
            Storage::Bytes(decoded) => decoded.encode(source, means_the_same)?,
            // An empty file declares nothing, so whatever `source` declares is obeyed.
            _ => Decoded::new(self.text(String::new()).into(), &DecodeOptions::UTF_8)
                .encode(source, means_the_same)?,
        })
    }

    pub fn state<'py>(&self, py: Python<'py>) -> State<'py> {
        let Storage::Bytes(decoded) = self else {
            return (matches!(self, Storage::MarkedText), None, None);
        };
        let given = (decoded.evidence() == Evidence::Given).then(|| decoded.encoding().into());
        (false, Some(PyBytes::new(py, decoded.bytes())), given)
    }

    pub fn restore((is_marked, bytes, encoding): State<'_>) -> Result<Storage> {
        let options = decode_options(encoding.as_deref())?;
        Ok(match bytes {
            Some(bytes) => Storage::Bytes(Decoded::new(bytes.as_bytes().into(), &options).into()),
            None if is_marked => Storage::MarkedText,
            None => Storage::Text,
        })
    }
}

pub fn decode_options(encoding: Option<&str>) -> Result<DecodeOptions> {
    Ok(encoding.into_iter().try_fold(DecodeOptions::default(), DecodeOptions::encoding)?)
}

/// Warns the caller that a page, which may have a `name`, was perhaps read in the wrong encoding.
pub fn warn_of(py: Python<'_>, doubt: Option<Doubt>, name: Option<&str>) -> PyResult<()> {
    let Some(doubt) = doubt else { return Ok(()) };
    let remedy = match doubt {
        // No argument overrides a byte order mark.
        Doubt::Malformed { evidence: Evidence::ByteOrderMark, .. } => "",
        _ if doubt.suggests_utf8() => "; to read it as UTF-8, pass encoding='utf-8'",
        _ => "; if the encoding is wrong, pass the right one as encoding=",
    };
    let place = name.map(|name| format!("{name}: ")).unwrap_or_default();
    let warning = (format!("{place}{doubt}{remedy}"), py.get_type::<raised::DecodingWarning>());
    py.import("warnings")?.call_method1("warn", warning).map(drop)
}
