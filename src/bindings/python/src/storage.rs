//! Encodings as Python names them, and a page's encoding in a pickle.

use coppice_html as lib;
use lib::encoding::{DecodeOptions, Decoded, Doubt, Evidence, Storage};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::error::{Result, raised};

/// The Encoding Standard's label for the encoding that it or Python calls `name`.
pub fn label_of(py: Python<'_>, name: &str) -> String {
    let is_label = |label: &str| DecodeOptions::default().encoding(label).is_ok();
    if is_label(name) {
        return name.into();
    }
    let codec =
        py.import("codecs").and_then(|it| it.call_method1("lookup", (name,))?.getattr("name"));
    let codec: String = codec.and_then(|name| name.extract()).unwrap_or_default();
    match &*codec.replace('_', "-") {
        "utf-8-sig" => "utf-8",
        "utf-16-le" => "utf-16le",
        "utf-16-be" => "utf-16be",
        "cp874" => "windows-874",
        "cp932" => "shift_jis",
        "cp949" => "euc-kr",
        "cp950" | "big5hkscs" => "big5",
        "iso2022-jp" => "iso-2022-jp",
        "iso8859-16" => "iso-8859-16",
        "mac-roman" => "macintosh",
        "mac-cyrillic" => "x-mac-cyrillic",
        label if is_label(label) => label,
        _ => name,
    }
    .into()
}

pub fn decode_options(py: Python<'_>, encoding: Option<&str>) -> Result<DecodeOptions> {
    let mut labels = encoding.into_iter().map(|name| label_of(py, name));
    Ok(labels.try_fold(DecodeOptions::default(), |options, label| options.encoding(&label))?)
}

/// What a pickle keeps of how a page was stored.
pub fn pickled(storage: Option<&Storage>) -> Result<Option<String>> {
    Ok(storage.map(serde_json::to_string).transpose()?)
}

/// Reads what [`pickled`] gave. Older pickles hold a flag for a byte order mark, the page's bytes, and
/// any encoding that was given for them.
pub fn unpickled(state: &Bound<'_, PyAny>) -> Result<Option<Storage>> {
    if state.is_none() || state.is_instance_of::<PyString>() {
        let json: Option<String> = state.extract()?;
        return Ok(json.as_deref().map(serde_json::from_str).transpose()?);
    }
    let (is_marked, bytes, given): (bool, Option<Bound<'_, PyBytes>>, Option<String>) =
        state.extract()?;
    let bytes =
        bytes.as_ref().map(|it| it.as_bytes()).or(is_marked.then_some("\u{FEFF}".as_bytes()));
    let options = decode_options(state.py(), given.as_deref())?;
    Ok(bytes.map(|bytes| Decoded::new(bytes.into(), &options).storage().clone()))
}

/// Warns the caller that a page, which may have a `name`, was perhaps read in the wrong encoding.
pub fn warn_of(py: Python<'_>, doubt: Option<Doubt>, name: Option<&str>) -> PyResult<()> {
    let Some(doubt) = doubt else { return Ok(()) };
    let remedy = match doubt {
        // No argument overrides a byte order mark.
        Doubt::Malformed { evidence: Evidence::ByteOrderMark, .. } => "",
        _ => "; if the encoding is wrong, pass the right one as encoding=",
    };
    let place = name.map(|name| format!("{name}: ")).unwrap_or_default();
    let warning = (format!("{place}{doubt}{remedy}"), py.get_type::<raised::DecodingWarning>());
    py.import("warnings")?.call_method1("warn", warning).map(drop)
}
