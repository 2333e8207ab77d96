//! The unified diff that `--dry-run` prints, in the form that `patch` and `git apply` accept.

use std::io::Write;
use std::path::{Component, Path};
use std::time::Duration;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};
use similar::{
    Algorithm, DiffTag, capture_diff_slices_deadline, group_diff_ops, udiff::UnifiedHunkHeader,
};

use crate::batch::{Out, Page};
use crate::status::warning;

const CONTEXT_LINES: usize = 3;

/// After this long, a diff settles for a longer answer that is just as true.
const DIFF_TIME: Duration = Duration::from_millis(500);

/// Writes the changes that give the file of `page` the bytes `new`. The lines are in the file's own
/// encoding, since that is what `patch` compares.
pub fn write(page: &Page, new: &[u8], out: &mut Out) -> Result<()> {
    let files = [page.source.bytes(), new].map(|bytes| match Encoding::for_bom(bytes) {
        // UTF-16 has no lines that `patch` could find, and none that a person could read.
        Some((encoding, _)) if encoding != UTF_8 => {
            encoding.decode(bytes).0.into_owned().into_bytes()
        }
        _ => bytes.to_vec(),
    });
    if files[1] != new {
        out.say(warning(format_args!(
            "{page}: the diff is in UTF-8 and the file is not, so use --in-place, not `patch`"
        )));
    }
    let name = page.input.path().and_then(patch_name);
    if name.is_none() && page.input.path().is_some() {
        out.say(warning(format_args!(
            "{page}: `patch` and `git apply` reach nothing outside the working directory; run this in a folder above the file"
        )));
    }
    let name = header_name(&name.unwrap_or_else(|| page.input.to_string()));
    writeln!(out, "--- {name}\n+++ {name}")?;

    // A lone carriage return ends no line for `patch`.
    let [old, new] =
        files.each_ref().map(|it| Vec::from_iter(it.split_inclusive(|&byte| byte == b'\n')));
    let deadline = std::time::Instant::now() + DIFF_TIME;
    let steps = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    for hunk in group_diff_ops(steps, CONTEXT_LINES) {
        writeln!(out, "{}", UnifiedHunkHeader::new(&hunk))?;
        for step in hunk {
            if step.tag() == DiffTag::Equal {
                write_lines(' ', &old[step.old_range()], out)?;
            } else {
                write_lines('-', &old[step.old_range()], out)?;
                write_lines('+', &new[step.new_range()], out)?;
            }
        }
    }
    Ok(())
}

fn write_lines(mark: char, lines: &[&[u8]], out: &mut Out) -> Result<()> {
    for line in lines {
        write!(out, "{mark}")?;
        out.write_all(line)?;
        if !line.ends_with(b"\n") {
            out.write_all(b"\n\\ No newline at end of file\n")?;
        }
    }
    Ok(())
}

/// The file's path from the working directory, unless it lies outside that. `patch` and `git apply`
/// refuse one that is absolute, has `.` or `..` in it, or leads through a link.
fn patch_name(path: &Path) -> Option<String> {
    let (file, here) = (path.canonicalize().ok()?, Path::new(".").canonicalize().ok()?);
    let names = file.strip_prefix(here).ok()?.components().map(Component::as_os_str);
    Some(names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/"))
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
