//! Replacing a file in one step. [`History::save`](crate::History::save) and the `coppice` command
//! write every file this way.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Gives a file new contents through an [`AtomicFile`], and waits until they are on the disk.
///
/// # Errors
///
/// As for [`AtomicFile::create`], or if writing fails. The file is then as it was.
pub fn write_atomically(path: impl AsRef<Path>, contents: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(contents)?;
    // The old contents may be the only copy, so the new ones must be safe before they go.
    file.temporary.as_file().sync_all()?;
    file.commit()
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
    temporary: NamedTempFile,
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
        let mut builder = tempfile::Builder::new();
        builder.prefix(".coppice-");
        let temporary = match open_replaceable(&destination)? {
            Some(old) => {
                // A temporary file starts private, so it is never more open than the old one.
                let temporary = builder.tempfile_in(folder)?;
                copy_access(&old, temporary.as_file())?;
                temporary
            }
            None => builder.make_in(folder, |path| File::create_new(path))?,
        };
        Ok(AtomicFile { destination, temporary })
    }

    /// Puts the file in its place.
    ///
    /// # Errors
    ///
    /// If the renaming fails. The destination is then as it was.
    pub fn commit(self) -> io::Result<()> {
        self.temporary.persist(self.destination)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.as_file_mut().flush()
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
