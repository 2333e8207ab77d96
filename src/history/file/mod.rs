//! The file format, which docs/formats/history-file.md describes, and the exchange of steps, which
//! writes them in the same way.

mod bytes;
mod exchange;
mod frame;
mod journal;
mod nodes;
mod numbering;
mod old;
mod read;
mod settings;
mod texts;
mod trees;
mod write;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

pub use journal::FileWrite;
pub(super) use journal::Journal;

use super::{History, HistoryError, VersionId, ids, lock};
use crate::files::write_atomically;
use write::Writer;

const MAGIC: &[u8; 8] = b"COPPICEH";
/// The version that is written. Every earlier one can be read.
pub(super) const VERSION: u32 = 3;

type Result<T> = std::result::Result<T, HistoryError>;

/// The byte that says what a step holds.
mod kind {
    /// The low bits are one of the next four.
    pub(super) const CONTENT: u8 = 7;
    pub(super) const KEY: u8 = 0;
    pub(super) const CHANGE: u8 = 1;
    pub(super) const WHOLE: u8 = 2;
    pub(super) const TREE: u8 = 3;

    /// Its id is not as far from the last as that was from the one before, or that is not its parent.
    pub(super) const HAS_LINKS: u8 = 1 << 3;
    /// Its label is not its parent's.
    pub(super) const HAS_LABEL: u8 = 1 << 4;
    /// It has a second parent or data, or is unfinished.
    pub(super) const HAS_RARE: u8 = 1 << 5;
    /// It is not parsed as its parent is.
    pub(super) const HAS_READING: u8 = 1 << 6;
}

impl History {
    /// Writes every step and the place in the history. A typed key takes a byte or two.
    ///
    /// The bytes hold the text of the versions and no other. So one that tree edits made is stored
    /// as its [source](crate::Html::to_source), and is loaded with spans in that.
    ///
    /// ```
    /// use coppice_html::{History, Html};
    ///
    /// let mut history = History::new(Html::parse("<P CLASS=a>one"));
    /// history.commit(Html::parse("<p>two"));
    ///
    /// let mut loaded = History::from_bytes(&history.to_bytes()?)?;
    /// assert_eq!(loaded.undo().unwrap().to_source().unwrap(), "<P CLASS=a>one");
    /// # Ok::<(), coppice_html::history::HistoryError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a version is past the limits on depth or size, since it could not be loaded again,
    /// or could be stored without its old source only by altering what looks like template code.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (FileWrite::Replace(bytes) | FileWrite::Append(bytes)) = self.write_after(&mut None)?;
        Ok(bytes)
    }

    /// Loads a saved history, and parses only its current version. The result is a copy, whose new
    /// steps get ids that no other copy gives.
    ///
    /// If the last of its appended writes was cut short, that one is left out, and
    /// [`History::lost_bytes`] says so.
    ///
    /// # Errors
    ///
    /// If the bytes are otherwise truncated or corrupted, are from a later release, or describe a
    /// version that is past the limits.
    pub fn from_bytes(bytes: &[u8]) -> Result<History> {
        let mut history = History::empty(ids::new_tag(bytes.len()));
        match read_header(MAGIC, bytes)? {
            (VERSION, start) => history.read_writes(bytes, start)?,
            (version, _) => old::read(bytes, version, &mut history)?,
        }
        let is_within = history.version_count() <= history.limit().unwrap_or(usize::MAX);
        bytes::Input::new(bytes, 0, VERSION)
            .ensure(is_within, "there are more steps than the limit")?;
        Ok(history)
    }

    /// How many bytes at the end of the file were left out when this history was loaded, because the
    /// write that they belong to was cut short. It is 0 if nothing was lost.
    pub fn lost_bytes(&self) -> usize {
        self.lost_bytes
    }

    /// What [`History::save`] would write, for storage that is not a file. The first call gives
    /// everything, or after a load what is new since then. Each later one gives what is new since the
    /// call before, so store them all, in order. After a `save` it gives everything again.
    ///
    /// ```
    /// use coppice_html::history::FileWrite;
    /// use coppice_html::{History, Html};
    ///
    /// let (mut history, mut stored) = (History::new(Html::parse("<p>")), Vec::new());
    /// for key in ["a", "e", "T"] {
    ///     history.commit(history.current().splice_source(3..3, key)?);
    ///     match history.next_write()? {
    ///         FileWrite::Append(bytes) => stored.extend(bytes),
    ///         FileWrite::Replace(bytes) => stored = bytes,
    ///     }
    /// }
    /// assert_eq!(History::from_bytes(&stored)?.current().to_text(), "Tea");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`History::to_bytes`].
    pub fn next_write(&self) -> Result<FileWrite> {
        let mut journal = lock(&self.journal);
        journal.take_if(|journal| journal.is_of_file);
        self.write_after(&mut journal)
    }

    /// Saves to a file, and flushes it. If that holds what this history last saved or was loaded
    /// from, only what is new is appended, and a kill in the middle loses at most this write.
    ///
    /// Otherwise the file is replaced atomically; [`AtomicFile`](crate::files::AtomicFile) says what
    /// it keeps. That also happens when it has doubled in length, or holds text that the history has
    /// dropped.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, is read-only or is not a regular one, and as for
    /// [`History::to_bytes`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, mut journal) = (path.as_ref(), lock(&self.journal));
        let file = journal.as_ref().and_then(|journal| open_to_append(path, journal).ok()?);
        journal.take_if(|_| file.is_none());
        let written = match (self.write_after(&mut journal)?, file) {
            (FileWrite::Append(bytes), _) if bytes.is_empty() => Ok(()),
            (FileWrite::Append(bytes), Some(mut file)) => {
                file.write_all(&bytes).and_then(|()| file.sync_data())
            }
            (FileWrite::Replace(bytes) | FileWrite::Append(bytes), file) => {
                drop(file);
                write_atomically(path, &bytes)
            }
        };
        journal.take_if(|_| written.is_err());
        journal.iter_mut().for_each(|journal| journal.is_of_file = true);
        written.map_err(|cause| HistoryError::Io { path: path.into(), cause: cause.into() })
    }

    /// Loads a file that [`History::save`] wrote.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, and as for [`History::from_bytes`].
    pub fn load(path: impl AsRef<Path>) -> Result<History> {
        let path = path.as_ref();
        History::from_bytes(
            &fs::read(path)
                .map_err(|cause| HistoryError::Io { path: path.into(), cause: cause.into() })?,
        )
    }

    /// How many bytes the step `id` takes in a file, before compression. `None` if there is no such
    /// step, or it cannot be saved.
    pub fn saved_cost(&self, id: VersionId) -> Option<usize> {
        let (step, mut ids) = (self.steps.get(id)?, Default::default());
        let mut writer = Writer::new(self, &mut ids);
        writer.previous = step.parent.map(|parent| (parent, id.0 - parent.0));
        writer.step(step, |_| true).ok()?;
        Some(writer.finish().all().iter().map(|column| column.0.len()).sum())
    }
}

/// The file at `path`, if it ends with the last write of `journal`.
fn open_to_append(path: &Path, journal: &Journal) -> io::Result<Option<File>> {
    if !fs::metadata(path).is_ok_and(|it| it.is_file() && !it.permissions().readonly()) {
        return Ok(None);
    }
    let (mut file, mut end) = (File::options().read(true).append(true).open(path)?, [0; 8]);
    // Another copy that is saving here right now would leave a different end.
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        return Ok(None);
    }
    let len = file.seek(SeekFrom::End(-8))? + 8;
    file.read_exact(&mut end)?;
    Ok(((len, u64::from_le_bytes(end)) == (journal.len as u64, journal.checksum)).then_some(file))
}

fn header(magic: &[u8; 8]) -> Vec<u8> {
    [&magic[..], &VERSION.to_le_bytes()].concat()
}

/// The version that `bytes` state, and where the header ends.
fn read_header(magic: &[u8; 8], bytes: &[u8]) -> Result<(u32, usize)> {
    if !magic.starts_with(&bytes[..bytes.len().min(magic.len())]) {
        return Err(HistoryError::NotHistory);
    }
    let version = bytes.get(magic.len()..).and_then(<[u8]>::first_chunk);
    let version = version.ok_or(HistoryError::Truncated { len: bytes.len() })?;
    match u32::from_le_bytes(*version) {
        known @ 1..=VERSION => Ok((known, magic.len() + version.len())),
        unknown => Err(HistoryError::UnknownVersion { version: unknown.into() }),
    }
}
