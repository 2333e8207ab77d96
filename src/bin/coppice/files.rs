//! Turning the paths on the command line into a list of inputs, for `Batch::plan`. A folder stands
//! for the pages below it.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use coppice_html::files::folder::{FoundPages, PageFinder};

use crate::status;

/// How many of the things that git ignores are named.
const NAMED_IGNORED: usize = 3;

/// Where one page, or one crawl, is read from.
#[derive(Clone)]
pub enum Input {
    Stdin,
    File {
        path: PathBuf,
        /// The path below the folder that was named, or else the file's own name.
        relative: PathBuf,
    },
}

impl Input {
    /// The page that `path` names; `-` is standard input.
    pub fn named(path: &Path) -> Input {
        if path == Path::new("-") {
            return Input::Stdin;
        }
        Input::File { path: path.into(), relative: path.file_name().unwrap_or_default().into() }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Input::Stdin => None,
            Input::File { path, .. } => Some(path),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().unwrap_or(Path::new("<stdin>")).display().fmt(f)
    }
}

/// The pages that `paths` stand for, in order. What cannot be listed leaves an error in its place.
pub fn list(paths: &[PathBuf], finder: &PageFinder) -> Vec<Result<Input>> {
    if paths.is_empty() {
        return vec![Ok(Input::Stdin)];
    }
    let pages = |path: &PathBuf| match Input::named(path) {
        Input::File { .. } if path.is_dir() => list_folder(path, finder),
        Input::File { .. } if !finder.admits(path) => Vec::new(),
        input => vec![Ok(input)],
    };
    paths.iter().flat_map(pages).collect()
}

fn list_folder(folder: &Path, finder: &PageFinder) -> Vec<Result<Input>> {
    let found = finder.find(folder);
    for what in passed_over(folder, &found) {
        status::say(format_args!("note: {}: passed over {what}", folder.display()));
    }
    if found.pages.is_empty() && found.errors.is_empty() {
        let proviso = if finder.has_globs() { " that the globs allow" } else { "" };
        return vec![Err(anyhow!("{}: the folder holds no page{proviso}", folder.display()))];
    }
    let page =
        |path: PathBuf| Ok(Input::File { relative: path.strip_prefix(folder)?.into(), path });
    found
        .errors
        .into_iter()
        .map(|error| Err(error.into()))
        .chain(found.pages.into_iter().map(page))
        .collect()
}

/// What a run does not read in a folder though it may hold markup, each with any option that would.
fn passed_over(folder: &Path, found: &FoundPages) -> Vec<String> {
    let counted = |kinds: &std::collections::BTreeMap<String, usize>| {
        let kinds = kinds.iter().map(|(extension, count)| {
            format!("{count} .{extension} file{}", if *count == 1 { "" } else { "s" })
        });
        kinds.collect::<Vec<_>>().join(", ")
    };
    let mut notes = Vec::new();
    if let Some(first) = found.other_kinds.keys().next() {
        let kinds = counted(&found.other_kinds);
        notes.push(format!("{kinds}; a glob such as --include '*.{first}' reads them"));
    }
    if !found.foreign_kinds.is_empty() {
        notes.push(format!("{}, in a language that is not read", counted(&found.foreign_kinds)));
    }
    if !found.ignored.is_empty() {
        let names = found
            .ignored
            .iter()
            .map(|it| it.strip_prefix(folder).unwrap_or(it).display().to_string());
        let names = names.take(NAMED_IGNORED).collect::<Vec<_>>().join(", ");
        let more = match found.ignored.len().saturating_sub(NAMED_IGNORED) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        notes.push(format!("what git ignores ({names}{more}); --no-ignore reads it"));
    }
    notes
}
