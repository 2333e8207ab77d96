//! Writing results to files: whole or not at all, and never over an input or another result.

use std::collections::hash_map::{Entry, HashMap};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::files::Input;

/// Hands out the paths under `--out-dir`.
pub struct OutDir<'a> {
    folder: &'a Path,
    /// The results' extension; `None` keeps each input's own.
    extension: Option<&'a str>,
    /// The real path of every file that is spoken for.
    taken: HashMap<PathBuf, Claim>,
}

enum Claim {
    Input,
    ResultOf(String),
}

impl<'a> OutDir<'a> {
    pub fn create<'i>(
        folder: &'a Path,
        extension: Option<&'a str>,
        inputs: impl Iterator<Item = &'i Input>,
    ) -> Result<Self> {
        let mut taken = HashMap::new();
        for input in inputs {
            let path = input.path().context("--out-dir needs files, not standard input")?;
            taken.insert(real_path(path), Claim::Input);
        }
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create the folder {}", folder.display()))?;
        Ok(OutDir { folder, extension, taken })
    }

    /// Reserves the file for the result of `input`.
    pub fn claim(&mut self, input: &Input) -> Result<PathBuf> {
        let mut path = self.folder.to_owned();
        if let Input::File { relative, .. } = input {
            path.push(relative);
        }
        if let Some(extension) = self.extension {
            path.set_extension(extension);
        }
        match self.taken.entry(real_path(&path)) {
            Entry::Vacant(free) => free.insert(Claim::ResultOf(input.to_string())),
            Entry::Occupied(taken) => match taken.get() {
                Claim::Input => bail!(
                    "{input}: its result would overwrite the input {}; choose another --out-dir",
                    path.display()
                ),
                Claim::ResultOf(other) => bail!(
                    "{input}: its result would overwrite {}, the result of {other}",
                    path.display()
                ),
            },
        };
        Ok(path)
    }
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

/// Gives an existing file new contents in one step, with its permissions as they were. A symbolic
/// link stays a link, and its target changes.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    let mut draft = Draft::new(&path.canonicalize()?)?;
    let file = draft.file.get_ref().as_file();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, so each of these is kept if it can be.
        let _ = fchown(file, None, Some(metadata.gid()));
        let _ = fchown(file, Some(metadata.uid()), None);
    }
    file.set_permissions(metadata.permissions())?;
    draft.write_all(contents)?;
    draft.flush()?;
    // This is the only copy, so it must be on the disk before the old one goes.
    draft.file.get_ref().as_file().sync_all()?;
    Ok(draft.finish()?)
}

/// A file that takes its place in one step once it is complete, and otherwise leaves no trace.
pub struct Draft {
    path: PathBuf,
    file: BufWriter<NamedTempFile>,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Draft> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Opened as any new file is, since a temporary file would be private to its owner.
        let file = tempfile::Builder::new()
            .prefix(".coppice-")
            .make_in(folder, |path| File::create_new(path))?;
        Ok(Draft { path: path.into(), file: BufWriter::new(file) })
    }

    pub fn finish(self) -> io::Result<()> {
        self.file.into_inner()?.persist(self.path)?;
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
