//! Replacing a file in one step. [`Html::save`](crate::Html::save), [`History::save`](crate::History::save)
//! and the `coppice` command write every file this way.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use twox_hash::XxHash64;

/// Gives a file new contents through an [`AtomicFile`], and waits until they are on the disk.
///
/// # Errors
///
/// As for [`AtomicFile::create`], or if writing fails. The file is then as it was.
pub fn write_atomically(path: impl AsRef<Path>, contents: &[u8]) -> io::Result<()> {
    AtomicFile::holding(path.as_ref(), contents)?.commit()
}

/// [`write_atomically`], provided that the file still holds `old`, which the caller read from it.
///
/// # Errors
///
/// As for [`write_atomically`], or if the file has changed. Writing it would then lose that change.
pub fn replace_unchanged(path: impl AsRef<Path>, old: &[u8], new: &[u8]) -> io::Result<()> {
    replace_if(path.as_ref(), new, |now| now == old)
}

/// [`write_atomically`], if the file's present contents pass `is_unchanged`.
///
/// The file is locked from that test to the renaming, so two such writers take turns. One that had
/// to wait holds the lock of a file that is gone, which is why it reads by the path: it then sees the
/// other's contents. Other programs heed no lock, and could write only within those microseconds.
pub(super) fn replace_if(
    path: &Path,
    contents: &[u8],
    is_unchanged: impl FnOnce(&[u8]) -> bool,
) -> io::Result<()> {
    let new = AtomicFile::holding(path, contents)?;
    let old = File::options().read(true).write(true).open(&new.destination)?;
    // Some file systems have no locks, and on Windows a lock would bar the reading below.
    let _ = cfg!(unix).then(|| old.lock());
    if !is_unchanged(&fs::read(&new.destination)?) {
        return Err(io::Error::other(
            "it has changed since it was read; read it and edit it again",
        ));
    }
    new.commit()
}

/// What is remembered of a file's contents, to tell whether they have changed.
pub(super) fn hash(contents: &[u8]) -> u64 {
    XxHash64::oneshot(0, contents)
}

/// A file that is written beside its destination, and renamed over it once it is complete. If it is
/// dropped before that, it leaves no trace.
///
/// A file that it replaces keeps its permissions and, on Unix, its extended attributes, its POSIX
/// access control list, and its owner where the process may set that. A symbolic link stays a link
/// and its target changes, while another hard link keeps the old contents.
#[derive(Debug)]
pub struct AtomicFile {
    destination: PathBuf,
    file: File,
    /// Where `file` is, until it has been put in its place.
    temporary: Option<PathBuf>,
}

impl AtomicFile {
    /// Begins the file that will stand at `path`, whose folder must exist.
    ///
    /// # Errors
    ///
    /// If `path` is read-only or is not a regular file, if nothing can be created beside it, or if
    /// the new file could not be given the same access as the old.
    pub fn create(path: impl AsRef<Path>) -> io::Result<AtomicFile> {
        let path = path.as_ref();
        let destination = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = destination.parent().unwrap_or(&destination);
        let old = open_replaceable(&destination)?;
        let (file, temporary) = create_in(folder, old.is_some())?;
        let new = AtomicFile { destination, file, temporary: Some(temporary) };
        old.map_or(Ok(()), |old| copy_access(&old, &new.file))?;
        Ok(new)
    }

    /// The file with all its `contents` on the disk. The old ones may be the only copy, so the new
    /// ones must be safe before they go.
    fn holding(path: &Path, contents: &[u8]) -> io::Result<AtomicFile> {
        let mut new = AtomicFile::create(path)?;
        new.write_all(contents)?;
        new.file.sync_all()?;
        Ok(new)
    }

    /// Puts the file in its place.
    ///
    /// # Errors
    ///
    /// If the renaming fails. The destination is then as it was.
    pub fn commit(mut self) -> io::Result<()> {
        self.temporary.iter().try_for_each(|temporary| fs::rename(temporary, &self.destination))?;
        self.temporary = None;
        Ok(())
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        let _ = self.temporary.take().map(fs::remove_file);
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A new file in `folder`, and its path. One that is to replace another starts `private`, so that it
/// is never more open than that one.
fn create_in(folder: &Path, private: bool) -> io::Result<(File, PathBuf)> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    if private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    loop {
        let name = ahash::RandomState::new().hash_one(COUNT.fetch_add(1, Ordering::Relaxed));
        let path = folder.join(format!(".coppice-{name:016x}"));
        match options.open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            opened => return Ok((opened?, path)),
        }
    }
}

/// The file at `path`, if there is one. Renaming needs only the right to change the folder, so the
/// right to change the file is checked here.
fn open_replaceable(path: &Path) -> io::Result<Option<File>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        // Renaming over a device or a pipe would destroy it.
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only; make it writable first",
        )),
        Ok(_) => File::options().write(true).open(path).map(Some),
    }
}

fn copy_access(old: &File, new: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    #[cfg(unix)]
    {
        unix::copy_owner(&metadata, new)?;
        unix::copy_extended_attributes(old, new)?;
    }
    new.set_permissions(metadata.permissions())
}

#[cfg(unix)]
mod unix {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    pub(super) fn copy_owner(old: &Metadata, new: &File) -> io::Result<()> {
        let group_has_own_rights = (old.mode() >> 3) & 0o7 != old.mode() & 0o7;
        let is_same_group = new.metadata()?.gid() == old.gid();
        if !is_same_group && fchown(new, None, Some(old.gid())).is_err() && group_has_own_rights {
            let message = "its group cannot be kept, so another group would gain its rights";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, message));
        }
        // Only root may give a file away.
        let _ = fchown(new, Some(old.uid()), None);
        Ok(())
    }

    /// Linux keeps a file's access control list among these.
    pub(super) fn copy_extended_attributes(old: &File, new: &File) -> io::Result<()> {
        let names = |file: &File| match file.list_xattr() {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
            names => names.map(Vec::from_iter),
        };
        // The new file may have inherited a list from its folder that the old one lacks.
        for name in [names(old)?, names(new)?].concat() {
            let copied = match old.get_xattr(&name)? {
                value if value == new.get_xattr(&name)? => Ok(()),
                Some(value) => new.set_xattr(&name, &value),
                None => new.remove_xattr(&name),
            };
            // The system assigns its security labels itself, and may forbid setting them.
            if let Err(error) = copied
                && !name.as_encoded_bytes().starts_with(b"security.")
            {
                let message = format!("its attribute {} cannot be kept: {error}", name.display());
                return Err(io::Error::new(error.kind(), message));
            }
        }
        Ok(())
    }
}
