//! The unified diff that `--dry-run` prints, in the form that `patch` and `git apply` accept.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use encoding_rs::Encoding;
use similar::TextDiff;

use crate::batch::{Out, Page};
use crate::status::warning;

/// After this long, a diff settles for a longer answer that is just as true.
const DIFF_TIME: Duration = Duration::from_millis(500);

/// Writes, in UTF-8, the changes that give `page` the text `source`, which is stored as `bytes`.
pub fn write(page: &Page, source: &str, bytes: &[u8], out: &mut Out) -> Result<()> {
    let old_bytes = page.source.bytes();
    // To `patch`, a byte order mark is a part of the first line.
    let mark = if Encoding::for_bom(old_bytes).is_some() { "\u{FEFF}" } else { "" };
    let [old, new] = [page.source.text(), source].map(|text| format!("{mark}{text}"));
    let [old_lines, new_lines] = [lines(&old), lines(&new)];
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old_lines, &new_lines);

    let name = header_name(&page.input.to_string());
    writeln!(out, "--- {name}\n+++ {name}")?;
    for hunk in diff.unified_diff().iter_hunks() {
        writeln!(out, "{}", hunk.header())?;
        for change in hunk.iter_changes() {
            write!(out, "{}", change.tag())?;
            out.write_all(change.value().as_bytes())?;
            if !change.value().ends_with('\n') {
                out.write_all(b"\n\\ No newline at end of file\n")?;
            }
        }
    }
    if old.as_bytes() != old_bytes || new.as_bytes() != bytes {
        out.say(warning(format_args!(
            "{page}: the diff is in UTF-8 and the file is not, so use --in-place, not `patch`"
        )));
    }
    Ok(())
}

/// A lone carriage return ends no line for `patch`.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// `patch` ends a name at its first space unless a tab follows it, and reads C's escapes in quotes.
fn header_name(name: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_control() || c == '"';
    if name.contains(needs_escape) || name.starts_with(' ') || name.ends_with(' ') {
        let escape = |c: char| match needs_escape(c) || c == '\\' {
            true => format!("\\{:03o}", u32::from(c)),
            false => c.to_string(),
        };
        format!("\"{}\"", name.chars().map(escape).collect::<String>())
    } else if name.contains(' ') {
        format!("{name}\t")
    } else {
        name.into()
    }
}
