//! The unified diff that `--dry-run` prints, in the form that `patch` and `git apply` accept.

use std::io::Write;
use std::ops::Range;
use std::path::{Component, Path};

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};
use imara_diff::{Algorithm, Diff, InternedInput};

use crate::batch::{Out, Page};
use crate::status::warning;

const CONTEXT_LINES: usize = 3;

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
    let input = InternedInput::new(files[0].as_slice(), files[1].as_slice());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let lines = |range: Range<u32>| range.start as usize..range.end as usize;
    let changes = Vec::from_iter(diff.hunks().map(|hunk| [hunk.before, hunk.after].map(lines)));
    for hunk in changes.chunk_by(|[last, _], [next, _]| next.start - last.end <= 2 * CONTEXT_LINES)
    {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let before = first[0].start.min(CONTEXT_LINES);
        let after = (old.len() - last[0].end).min(CONTEXT_LINES);
        let [from, to] =
            [0, 1].map(|at| header_range(first[at].start - before..last[at].end + after));
        writeln!(out, "@@ -{from} +{to} @@")?;
        let mut done = first[0].start - before;
        for [removed, added] in hunk {
            write_lines(' ', &old[done..removed.start], out)?;
            write_lines('-', &old[removed.clone()], out)?;
            write_lines('+', &new[added.clone()], out)?;
            done = removed.end;
        }
        write_lines(' ', &old[done..done + after], out)?;
    }
    Ok(())
}

/// Some lines as a hunk's header names them: the first, or the one before if there are none, and how
/// many there are unless that is one.
fn header_range(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        len => format!("{},{len}", lines.start + 1),
    }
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
