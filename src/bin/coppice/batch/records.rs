//! `--records`: wrapping what a job writes for a page in one line of JSON that names the page.

use std::io::{self, Write};

use coppice_html::crawl::Origin;
use serde_json::json;

use crate::files::Input;

/// What [`Out::end_item`](super::Out::end_item) writes. UTF-8 never has this byte.
pub const ITEM_END: u8 = 0xFF;

/// What a job writes, and so how it goes into a record.
#[derive(Clone, Copy)]
pub enum RecordForm {
    /// Text, which becomes a string under this key.
    Text(&'static str),
    /// One JSON value, which goes under this key.
    Json(&'static str),
    /// Items of text or of JSON, which become the array `matches`.
    Matches { are_json: bool },
    /// One JSON object, whose members join the record's. It gives the `url` itself.
    Members,
}

impl RecordForm {
    /// The form of results whose files have `extension`.
    pub(super) fn of(extension: Option<&str>) -> RecordForm {
        match extension {
            None => RecordForm::Text("html"),
            Some("md") => RecordForm::Text("markdown"),
            Some("json") => RecordForm::Json("tree"),
            Some(_) => RecordForm::Text("text"),
        }
    }

    /// Writes the record of a page for which the job wrote `result`.
    pub(super) fn write(
        self,
        (input, origin): (&Input, &Origin),
        result: &[u8],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let string = |bytes| json!(String::from_utf8_lossy(bytes)).to_string();
        write_identity(input, origin, !matches!(self, RecordForm::Members), out)?;
        match self {
            RecordForm::Text(key) => write!(out, ",\"{key}\":{}", string(result))?,
            RecordForm::Json(key) => {
                write!(out, ",\"{key}\":")?;
                out.write_all(result.trim_ascii_end())?;
            }
            RecordForm::Matches { are_json } => {
                out.write_all(b",\"matches\":[")?;
                for (at, item) in result.split_inclusive(|&byte| byte == ITEM_END).enumerate() {
                    let item = item.strip_suffix(&[b'\n', ITEM_END]).unwrap_or(item);
                    out.write_all(if at == 0 { b"" } else { b"," })?;
                    match are_json {
                        true => out.write_all(item)?,
                        false => out.write_all(string(item).as_bytes())?,
                    }
                }
                out.write_all(b"]")?;
            }
            RecordForm::Members => {
                if let [b'{', members @ .., b'}'] = result.trim_ascii_end()
                    && !members.is_empty()
                {
                    out.write_all(b",")?;
                    out.write_all(members)?;
                }
            }
        }
        out.write_all(b"}\n")
    }
}

/// Writes the record of a page that failed.
pub(super) fn write_failure(
    (input, origin): (&Input, &Origin),
    error: &anyhow::Error,
    out: &mut impl Write,
) -> io::Result<()> {
    write_identity(input, origin, true, out)?;
    writeln!(out, ",\"error\":{}}}", json!(format!("{error:#}")))
}

/// Opens the record with what is known of its page.
fn write_identity(
    input: &Input,
    origin: &Origin,
    with_url: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    write!(out, "{{\"file\":{}", json!(input.to_string()))?;
    origin.number().map_or(Ok(()), |number| write!(out, ",\"record\":{number}"))?;
    origin.status().map_or(Ok(()), |status| write!(out, ",\"status\":{status}"))?;
    if with_url { write!(out, ",\"url\":{}", json!(origin.url())) } else { Ok(()) }
}
