//! From a version to the bytes of its file, and into that file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};

use super::encoding::xml::within_declared;
use super::encoding::{EncodingError, Storage};
use super::replace;
use crate::html::Html;
use crate::parse::reparse::Parser;
use crate::parse::standard::ParseOptions;
use crate::provenance::ScriptingMode;
use crate::syntax::Syntax;
use crate::tree::Dialect;
use crate::write_back::SourceError;

/// Why a version was not stored. Any file is as it was.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The version has no exact [source](Html::to_source).
    #[error(transparent)]
    Source(#[from] SourceError),
    /// Its source cannot be stored in the page's encoding.
    #[error(transparent)]
    Encoding(#[from] EncodingError),
    /// The file could not be replaced, or has changed since it was read.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The path that was given.
        path: PathBuf,
        /// What the system reported.
        cause: Arc<io::Error>,
    },
}

impl Html {
    /// [`Html::to_source`], in the encoding that the page was read in and with any byte order mark.
    ///
    /// A page that came from a string gets the encoding that it declares, or else UTF-8. So does one
    /// whose declaration an edit has changed. A new character that the encoding lacks is written as
    /// a reference.
    ///
    /// # Errors
    ///
    /// If there is no exact source, or if the bytes would read back as something else, as a reference
    /// in a script would.
    pub fn to_bytes(&self) -> Result<Vec<u8>, SaveError> {
        let source = self.to_source()?;
        let tree_of = |text: &str| match self.patchable_source() {
            // A reference in a `noscript` means its character to the browsers that show it.
            Some(parsed) if self.dialect() == Dialect::Standard => {
                let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::Disabled);
                let context = parsed.details().and_then(|details| details.context.as_ref());
                Some(Html::parse_standard_in(text, context, options).ok()?.document().clone())
            }
            Some(parsed) => Parser::of(parsed).tree_of(text),
            None => {
                let earlier = self.provenance().parsed();
                Some(Parser::read_canonical(self.document(), earlier, text).ok()?.root().clone())
            }
        };
        let means_the_same =
            |stored: &str| tree_of(stored).is_some_and(|it| Some(it) == tree_of(&source));
        let text = match self.syntax() {
            Some(Syntax::Xml) => {
                within_declared(&source, &self.parsed_source().unwrap_or_default())
            }
            _ => source.as_str().into(),
        };
        if text != source && !means_the_same(&text) {
            return Err(EncodingError::Unencodable("the declared encoding").into());
        }
        Ok(self.storage().unwrap_or(&Storage::of_text()).encode(&text, means_the_same)?)
    }

    /// Writes [`Html::to_bytes`] to a file, in one step; see [`AtomicFile`](super::AtomicFile).
    ///
    /// The file that the page was [loaded](Html::load) from is replaced only if it is still as it was
    /// read, or as a version of this page last saved it. So nobody else's change is lost.
    ///
    /// # Errors
    ///
    /// As for [`Html::to_bytes`], and if the file has changed or cannot be replaced.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        let file = self.storage().and_then(|storage| storage.file.as_deref());
        let saved = match file.filter(|file| path.canonicalize().is_ok_and(|it| it == file.path)) {
            Some(file) => {
                let mut hash = file.hash.lock().unwrap_or_else(PoisonError::into_inner);
                replace::replace_if(path, &bytes, |now| replace::hash(now) == *hash)
                    .map(|()| *hash = replace::hash(&bytes))
            }
            None => replace::write_atomically(path, &bytes),
        };
        saved.map_err(|cause| SaveError::Io { path: path.into(), cause: cause.into() })
    }
}
