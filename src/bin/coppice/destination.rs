//! Writing results to files, for `--out-dir` and `--in-place`: whole or not at all, and never over
//! an input or another result.

use std::collections::hash_map::{Entry, HashMap};
use std::fs;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use coppice_html::files::folder::without_gz;
use coppice_html::files::{AtomicFile, replace_unchanged, write_atomically};
use tempfile::SpooledTempFile;

use crate::files::Input;
use crate::interrupt::uninterrupted;

/// Left in an output folder that lies inside an input folder, so that a later run can tell its
/// pages from the user's own.
const MARKER: &str = ".written-by-coppice";
const MARKER_TEXT: &str = "coppice writes its results here, and does not read them as input.\n";

/// How much of a result waits in memory. The rest waits in a file that has no name.
const PENDING_BYTES: usize = 4 << 20;

/// Hands out the paths under `--out-dir`.
pub struct OutDir<'a> {
    folder: &'a Path,
    /// The results' extension; `None` keeps each input's own.
    extension: Option<&'a str>,
    /// The real path of every file that is spoken for.
    taken: HashMap<PathBuf, TakenBy>,
}

enum TakenBy {
    Input,
    ResultOf(String),
}

impl<'a> OutDir<'a> {
    /// Takes the results of earlier runs out of `inputs`, which were listed from `paths`.
    pub fn leave_out_results(
        folder: &Path,
        extension: Option<&str>,
        paths: &[PathBuf],
        inputs: &mut Vec<Result<Input>>,
    ) -> Result<()> {
        let real = real_path(folder);
        let Some(outer) = folder_around(&real, paths) else { return Ok(()) };
        let is_inside = |input: &Result<Input>| {
            let path = input.as_ref().ok().and_then(Input::path);
            path.and_then(Path::parent).is_some_and(|parent| real_path(parent).starts_with(&real))
        };
        if folder.join(MARKER).exists() {
            inputs.retain(|input| !is_inside(input));
        }
        ensure!(
            extension.is_some() || !inputs.iter().any(is_inside),
            "{} lies inside {} and has pages of its own, so results could overwrite the input; \
             empty it, or choose another --out-dir",
            folder.display(),
            outer.display()
        );
        Ok(())
    }

    /// Makes the folder for the results of `inputs`, which were listed from `paths`.
    pub fn create<'i>(
        folder: &'a Path,
        extension: Option<&'a str>,
        paths: &[PathBuf],
        inputs: impl Iterator<Item = &'i Input>,
    ) -> Result<Self> {
        let mut taken = HashMap::new();
        for input in inputs {
            let path = input.path().context("--out-dir needs files, not standard input")?;
            taken.insert(real_path(path), TakenBy::Input);
        }
        let cannot_create = || format!("cannot create the folder {}", folder.display());
        fs::create_dir_all(folder).with_context(cannot_create)?;
        if extension.is_none() && folder_around(&real_path(folder), paths).is_some() {
            fs::write(folder.join(MARKER), MARKER_TEXT).with_context(cannot_create)?;
        }
        Ok(OutDir { folder, extension, taken })
    }

    /// Reserves the file for the result of `input`, or if it is a crawl, the folder for its results.
    pub fn reserve(&mut self, input: &Input, is_one_page: bool) -> Result<PathBuf> {
        let mut path = self.folder.to_owned();
        if let Input::File { relative, .. } = input {
            // The result is not gzipped.
            path.push(without_gz(relative));
        }
        if let Some(extension) = if is_one_page { self.extension } else { Some("") } {
            path.set_extension(extension);
        }
        match self.taken.entry(real_path(&path)) {
            Entry::Vacant(free) => free.insert(TakenBy::ResultOf(input.to_string())),
            Entry::Occupied(taken) => match taken.get() {
                TakenBy::Input => bail!(
                    "{input}: its result would overwrite the input {}; choose another --out-dir",
                    path.display()
                ),
                TakenBy::ResultOf(other) => bail!(
                    "{input}: its result would overwrite {}, the result of {other}",
                    path.display()
                ),
            },
        };
        Ok(path)
    }

    /// The file for a record, in the `folder` reserved for its crawl. It is not reserved itself,
    /// since memory must not grow with a crawl.
    pub fn file_of_record(&self, folder: &Path, number: u64) -> Result<PathBuf> {
        let path = folder.join(format!("{number:06}.{}", self.extension.unwrap_or("html")));
        let is_free = !self.taken.contains_key(&real_path(&path));
        ensure!(is_free, "a result would overwrite {}; choose another --out-dir", path.display());
        Ok(path)
    }
}

/// The one of `paths` that the real path `inner` lies below.
fn folder_around<'a>(inner: &Path, paths: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let parent = inner.parent()?;
    paths.iter().find(|path| path.is_dir() && parent.starts_with(real_path(path)))
}

/// One spelling for all the paths that lead to a file, whether or not it exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |known: &Path| {
        let mut real = known.canonicalize().ok()?;
        real.extend(path.strip_prefix(known).ok()?);
        Some(real)
    };
    let real = path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone());
    if cfg!(any(windows, target_os = "macos")) {
        return real.as_os_str().to_ascii_lowercase().into();
    }
    real
}

/// Gives a file new contents in one step, and keeps who may read and write it.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    Ok(uninterrupted(|| write_atomically(path, contents))?)
}

/// [`replace`] for a file from which `old` was read. It is refused if the file has changed since.
pub fn replace_edited(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    Ok(uninterrupted(|| replace_unchanged(path, old, new))?)
}

/// A result that a job is still writing. It has no name on the disk until it is complete, so
/// neither a failure nor an interrupt can leave a part of it behind.
pub struct PendingResult(BufWriter<SpooledTempFile>);

impl PendingResult {
    pub fn new() -> PendingResult {
        PendingResult(BufWriter::new(SpooledTempFile::new(PENDING_BYTES)))
    }

    pub fn store(self, path: &Path) -> io::Result<()> {
        let mut contents = self.0.into_inner()?;
        contents.rewind()?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        uninterrupted(|| {
            let mut file = BufWriter::with_capacity(256 << 10, AtomicFile::create(path)?);
            io::copy(&mut contents, &mut file)?;
            file.into_inner()?.commit()
        })
    }
}

impl Write for PendingResult {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
