//! From a file, bytes or a string to a page. This is the one place where a parser is chosen.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::encoding::{Decoded, Doubt, Evidence, Storage};
use super::options::Reading;
use super::{LoadOptions, partial, replace};
use crate::html::{Html, SourceFile};
use crate::parse::standard::{ParseOptions, read};
use crate::provenance::ScriptingMode;
use crate::syntax::Syntax;
use crate::tree::limits::{Budget, StandardError};

/// Why a page could not be read. Bad HTML is never the reason.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The path that was given.
        path: PathBuf,
        /// What the system reported.
        cause: Arc<io::Error>,
    },
    /// The options contradict each other, or name something that does not exist.
    #[error("{0}")]
    Options(String),
    /// The bytes declare no encoding, and are not valid in the one that was assumed.
    #[error("{0}; name the right encoding")]
    Encoding(Doubt),
    /// The page is past a limit.
    #[error(transparent)]
    Limit(#[from] StandardError),
}

impl Html {
    /// Reads a file in its own encoding and syntax, so that [`Html::save`] can write it back.
    ///
    /// - The encoding is that of a byte order mark. Failing that, it is UTF-8 if the bytes are valid
    ///   as that and not just ASCII, or else the declared one, or else a guess.
    /// - The extension of a template language or of XML chooses that [`Syntax`](crate::Syntax).
    /// - A file with any other extension than those and HTML's is read, but not written back.
    /// - Any other file gets the tree that a browser builds. A partial whose tags a document would
    ///   drop, such as `<tr><td>a</td></tr>`, is read in the context that it needs.
    ///
    /// ```
    /// use coppice_html::{Edit, Html};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("menu.j2");
    /// std::fs::write(&path, "<a{% if on %} class=on{% endif %}>")?;
    ///
    /// Html::load(&path)?.rewrite("a", |_| Edit::set_attribute("href", "/"))?.save(&path)?;
    /// assert_eq!(std::fs::read_to_string(&path)?, r#"<a{% if on %} class=on{% endif %} href="/">"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is past the limits for untrusted input.
    pub fn load(path: impl AsRef<Path>) -> Result<Html, LoadError> {
        Html::load_with(path, &LoadOptions::default())
    }

    /// [`Html::load`], with some of its choices made by `options`.
    ///
    /// # Errors
    ///
    /// As for [`Html::load`], and if the options contradict each other.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Html, LoadError> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        let most =
            options.budgets.limit(Budget::InputBytes).map_or(u64::MAX, |it| it.saturating_add(1));
        File::open(path)
            .and_then(|file| file.take(most).read_to_end(&mut bytes))
            .map_err(|cause| LoadError::Io { path: path.into(), cause: cause.into() })?;

        let hash = replace::hash(&bytes).into();
        let file = path.canonicalize().ok().map(|path| Arc::new(SourceFile { path, hash }));
        let page = Html::load_bytes(bytes, &options.or_named(path))?;
        let storage = page.storage().cloned().unwrap_or_else(Storage::of_text);
        Ok(page.with_storage(Storage { file, ..storage }))
    }

    /// [`Html::load_with`] for the bytes of a file. Give its [name](LoadOptions::name) if it has one.
    ///
    /// # Errors
    ///
    /// As for [`Html::load_with`].
    pub fn load_bytes(bytes: impl Into<Vec<u8>>, options: &LoadOptions) -> Result<Html, LoadError> {
        let bytes = bytes.into();
        read::check_length(bytes.len(), &options.budgets)?;
        let decoded = Decoded::new(bytes, &options.decoding);
        match decoded.doubt() {
            Some(doubt @ Doubt::Malformed { evidence: Evidence::Guess, .. })
                if cfg!(not(feature = "encoding")) =>
            {
                Err(LoadError::Encoding(doubt))
            }
            _ => Html::load_decoded(&decoded, options),
        }
    }

    /// [`Html::load_bytes`] for bytes that have been decoded, as those of a crawl are. A response
    /// that was served as XHTML is read as XML, unless `options` say how to read it.
    ///
    /// # Errors
    ///
    /// As for [`Html::load_with`].
    pub fn load_decoded(decoded: &Decoded, options: &LoadOptions) -> Result<Html, LoadError> {
        read::check_length(decoded.bytes().len(), &options.budgets)?;
        let is_xml = options.chosen_syntax() == Some(crate::Syntax::Xml);
        let decoded = if is_xml { decoded.as_xml() } else { Cow::Borrowed(decoded) };
        // The bytes have been counted, and their text may be longer.
        let options = options.clone().budgets(options.budgets.without(Budget::InputBytes));
        let options = if decoded.is_xml() { options.or_syntax(Syntax::Xml) } else { options };
        Ok(Html::load_text(decoded.text(), &options)?.with_storage(decoded.storage().clone()))
    }

    /// [`Html::load_bytes`] for a string. A leading U+FEFF is a byte order mark: it stays in the
    /// source, and makes no node.
    ///
    /// # Errors
    ///
    /// As for [`Html::load_with`].
    pub fn load_text(text: &str, options: &LoadOptions) -> Result<Html, LoadError> {
        let scripting =
            if options.noscript { ScriptingMode::Disabled } else { ScriptingMode::Inert };
        let standard = ParseOptions::untrusted().budgets(options.budgets).scripting_mode(scripting);
        let page = match options.reading()? {
            Reading::Page => partial::read(text, &standard)?,
            Reading::Document => Html::parse_standard_in(text, None, standard)?,
            Reading::Fragment(context) => Html::parse_standard_in(text, Some(context), standard)?,
            Reading::Lenient(syntax) => {
                read::check_length(text.len(), &options.budgets)?;
                Html::lenient(text.into(), syntax, true)
            }
        };
        let page = if options.is_plain_html { page.assume_plain_html() } else { page };
        Ok(match options.unknown_extension() {
            Some(extension) => page.with_unknown_code(format!(
                "the language of a .{} file is not one that Coppice reads, so it is not written back",
                extension.escape_debug()
            )),
            None if has_foreign_template(&page) => {
                page.with_unknown_code("its <template> is in a language that is not read".into())
            }
            None => page.into_loaded(),
        })
    }
}

/// Whether `page` is a Vue component in Pug or the like, where no selector would find anything.
fn has_foreign_template(page: &Html) -> bool {
    page.syntax() == Some(crate::Syntax::Vue)
        && page.document().children().iter().any(|block| {
            block.has_name("template") && block.attribute("lang").is_some_and(|it| it != "html")
        })
}
