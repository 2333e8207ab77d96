//! Finding the pages in a folder. It needs the `folders` feature.
//!
//! A folder stands for every kind of page that [`Html::load`](crate::Html::load) reads, less what git
//! ignores and does not track. XML that is not XHTML comes in only on request.
//!
//! ```
//! use coppice_html::files::folder::PageFinder;
//!
//! let folder = tempfile::tempdir()?;
//! for name in ["a.html", "b.vue", "c.svg", "d.css"] {
//!     std::fs::write(folder.path().join(name), "")?;
//! }
//! let found = PageFinder::new(&[], &[])?.find(folder.path());
//! assert_eq!(found.pages, ["a.html", "b.vue"].map(|name| folder.path().join(name)));
//! assert_eq!(found.other_kinds["svg"], 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod git;
mod globs;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::crawl::{Crawl, CrawlOptions, Format};
pub use super::options::without_gz;
use crate::syntax::Syntax;
use globs::Globs;

const PAGE_EXTENSIONS: [&str; 4] = ["html", "htm", "xhtml", "xht"];

/// The extensions of languages that hold markup and are not read.
#[rustfmt::skip]
const FOREIGN_EXTENSIONS: &[&str] = &[
    "ascx", "aspx", "astro", "cshtml", "eex", "ftl", "gjs", "gts", "haml", "heex", "jsp", "jsx", "marko",
    "mdx", "pug", "razor", "slim", "tpl", "tsx", "vbhtml", "vm",
];

/// A glob is not valid, or a part of a folder could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FolderError(String);

/// Which kinds of file are pages, beside those of HTML and XHTML.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kinds {
    /// Those of every template language.
    #[default]
    Templates,
    /// Those of one syntax.
    Of(Syntax),
    /// No others.
    Html,
}

/// Chooses the pages among the files of a folder.
#[derive(Clone, Debug)]
#[must_use]
pub struct PageFinder {
    globs: Globs,
    kinds: Kinds,
    obeys_git: bool,
    finds_crawls: bool,
}

/// What a [`PageFinder`] found in one folder, and what it passed over. Each list is in order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FoundPages {
    /// The pages, each with the folder's path before it.
    pub pages: Vec<PathBuf>,
    /// The other files that the globs allow, likewise.
    pub others: Vec<PathBuf>,
    /// The folders and pages that git ignores.
    pub ignored: Vec<PathBuf>,
    /// How many files there are with each extension that can be read, but was not asked for.
    pub other_kinds: BTreeMap<String, usize>,
    /// How many there are with each extension of a language that holds markup and cannot be read, as
    /// JSX does.
    pub foreign_kinds: BTreeMap<String, usize>,
    /// What could not be searched.
    pub errors: Vec<FolderError>,
}

impl PageFinder {
    /// A finder of the pages that match some glob of `include`, if there is any, and none of `exclude`.
    /// They are written as in `.gitignore`. One to include that ends in an extension, such as `*.svg`,
    /// brings in files of that kind.
    ///
    /// # Errors
    ///
    /// If a glob is not valid.
    pub fn new(include: &[String], exclude: &[String]) -> Result<PageFinder, FolderError> {
        let globs = Globs::new(include, exclude)?;
        Ok(PageFinder { globs, kinds: Kinds::default(), obeys_git: true, finds_crawls: false })
    }

    /// Which kinds of file are pages.
    pub fn kinds(self, kinds: Kinds) -> Self {
        Self { kinds, ..self }
    }

    /// Whether to pass over `.git`, and what git ignores and does not track. It does by default.
    pub fn obey_git(self, obeys_git: bool) -> Self {
        Self { obeys_git, ..self }
    }

    /// Whether gzipped pages and [crawls](crate::crawl) are found too. By default they are not.
    pub fn crawls(self, finds_crawls: bool) -> Self {
        Self { finds_crawls, ..self }
    }

    /// Whether there are any globs.
    pub fn has_globs(&self) -> bool {
        !self.globs.is_empty()
    }

    /// Whether the globs allow a file that was named by itself.
    pub fn admits(&self, file: &Path) -> bool {
        self.globs.admit(Path::new(""), file)
    }

    /// The pages at any depth below `folder`.
    pub fn find(&self, folder: &Path) -> FoundPages {
        let git::Contents { files, mut ignored, errors } =
            git::walk(folder, &self.globs, self.obeys_git);
        ignored.retain(|path| {
            path.is_dir() || self.is_page(folder, path) && self.globs.admit(folder, path)
        });
        let mut found = FoundPages { ignored, errors, ..FoundPages::default() };
        // macOS keeps a file's metadata under this prefix on volumes that have no room for it.
        let is_metadata = |path: &Path| {
            path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"._"))
        };
        for file in files.into_iter().filter(|it| !is_metadata(it) && self.globs.admit(folder, it))
        {
            if self.is_page(folder, &file) {
                found.pages.push(file);
                continue;
            }
            let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            if Syntax::for_path(&file).is_some() {
                *found.other_kinds.entry(extension).or_default() += 1;
            } else if FOREIGN_EXTENSIONS.contains(&&*extension) {
                *found.foreign_kinds.entry(extension).or_default() += 1;
            }
            found.others.push(file);
        }
        found.pages.sort();
        found.others.sort();
        found.ignored.sort();
        found
    }

    fn is_page(&self, folder: &Path, file: &Path) -> bool {
        let is_of_kind = |syntax| match self.kinds {
            Kinds::Templates => syntax != Syntax::Xml,
            Kinds::Of(wanted) => wanted.reads(syntax),
            Kinds::Html => false,
        };
        has_extension(file, &PAGE_EXTENSIONS)
            || Syntax::for_path(file).is_some_and(is_of_kind)
            || self.finds_crawls && is_packed(file)
            || self.globs.name_extension_of(folder, file)
    }
}

impl From<ignore::Error> for FolderError {
    fn from(error: ignore::Error) -> FolderError {
        FolderError(error.to_string())
    }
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
    (has_extension(&inner, &PAGE_EXTENSIONS)
        || has_extension(&inner, &["warc"])
        || is_json_lines_name(path) && is_crawl())
        && (inner == path || !inner.exists())
}

/// Whether `path` has the extension of JSON lines, before any `.gz`.
pub fn is_json_lines_name(path: &Path) -> bool {
    has_extension(&without_gz(path), &["jsonl", "ndjson"])
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
