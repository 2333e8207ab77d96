//! Turning the paths on the command line into a list of inputs, for `Batch::plan`. A folder stands
//! for the pages below it.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use coppice_html::Syntax;
use coppice_html::crawl::{Crawl, CrawlOptions, Format};
use ignore::DirEntry;

use crate::filter::{Filter, Globs};

const PAGE_EXTENSIONS: [&str; 3] = ["html", "htm", "xhtml"];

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
/// For a command that `only_reads`, a folder stands for its gzipped pages and crawls too. With a
/// `syntax`, it also stands for the files with that syntax's extensions.
pub fn list(
    paths: &[PathBuf],
    filter: &Filter,
    syntax: Option<Syntax>,
    only_reads: bool,
) -> Result<Vec<Result<Input>>> {
    if paths.is_empty() {
        return Ok(vec![Ok(Input::Stdin)]);
    }
    let globs = filter.globs()?;
    let extensions = syntax.map(Syntax::extensions).unwrap_or_default();
    let pages = |path: &PathBuf| match Input::named(path) {
        Input::File { .. } if path.is_dir() => {
            list_folder(path, filter, &globs, extensions, only_reads)
        }
        Input::File { .. } if !globs.admit(Path::new(""), path) => Vec::new(),
        input => vec![Ok(input)],
    };
    Ok(paths.iter().flat_map(pages).collect())
}

/// Every page at any depth, by name. Links to folders are not followed, so there are no cycles.
fn list_folder(
    folder: &Path,
    filter: &Filter,
    globs: &Globs,
    extensions: &[&str],
    only_reads: bool,
) -> Vec<Result<Input>> {
    let is_page = |entry: &DirEntry| {
        let path = entry.path();
        is_readable_file(entry)
            && (has_page_extension(path)
                || has_extension(path, extensions)
                || only_reads && is_packed(path)
                || globs.name_extension_of(folder, path))
            && globs.admit(folder, path)
    };
    let page = |entry: Result<DirEntry, ignore::Error>| match entry {
        Ok(entry) if is_page(&entry) => {
            let relative = entry.path().strip_prefix(folder).ok()?.into();
            Some(Ok(Input::File { path: entry.into_path(), relative }))
        }
        Ok(_) => None,
        // Git too passes over a line of an ignore file that it cannot read.
        Err(error) => error.is_io().then(|| Err(anyhow!("{error}"))),
    };
    let mut pages: Vec<_> = filter.walk(folder, globs).filter_map(page).collect();
    if pages.is_empty() {
        let (place, proviso) = (folder.display(), filter.proviso());
        let others: String = extensions
            .iter()
            .filter(|it| !PAGE_EXTENSIONS.contains(it))
            .map(|it| format!(".{it}, "))
            .collect();
        pages.push(Err(anyhow!(
            "{place}: the folder holds no {others}.html, .htm or .xhtml file{proviso}"
        )));
    }
    pages
}

fn has_page_extension(path: &Path) -> bool {
    has_extension(path, &PAGE_EXTENSIONS)
}

/// Whether a file found in a folder is a crawl, or a gzipped page. A site may keep a gzipped copy
/// beside each file, and JSON lines that are no crawl.
fn is_packed(path: &Path) -> bool {
    let inner = without_gz(path);
    let is_crawl = || {
        let crawl = File::open(path).ok().map(|file| Crawl::new(file, &CrawlOptions::default()));
        crawl.and_then(Result::ok).is_some_and(|mut crawl| {
            crawl.format() == Format::JsonLines
                && crawl.by_ref().take(8).any(|line| line.decode().1.is_ok())
        })
    };
    (has_page_extension(&inner)
        || has_extension(&inner, &["warc"])
        || is_json_lines_name(path) && is_crawl())
        && (inner == path || !inner.exists())
}

pub fn is_json_lines_name(path: &Path) -> bool {
    has_extension(&without_gz(path), &["jsonl", "ndjson"])
}

pub fn without_gz(path: &Path) -> PathBuf {
    if has_extension(path, &["gz"]) { path.with_extension("") } else { path.into() }
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn is_readable_file(entry: &DirEntry) -> bool {
    // macOS keeps a file's metadata under this prefix on volumes that have no room for it.
    !entry.file_name().as_encoded_bytes().starts_with(b"._")
        && (entry.file_type().is_some_and(|kind| kind.is_file())
            || entry.path_is_symlink() && !entry.path().is_dir())
}
