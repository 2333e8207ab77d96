//! The library's errors as the exceptions of `coppice_html.errors`.

use std::fmt::Display;
use std::io;
use std::path::Path;

use coppice_html as lib;
use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;

pub mod raised {
    use pyo3::import_exception;

    import_exception!(coppice_html.errors, CrawlError);
    import_exception!(coppice_html.errors, DecodingWarning);
    import_exception!(coppice_html.errors, DiffError);
    import_exception!(coppice_html.errors, EditError);
    import_exception!(coppice_html.errors, EncodingError);
    import_exception!(coppice_html.errors, HistoryError);
    import_exception!(coppice_html.errors, JsonError);
    import_exception!(coppice_html.errors, LimitError);
    import_exception!(coppice_html.errors, MergeError);
    import_exception!(coppice_html.errors, PatternError);
    import_exception!(coppice_html.errors, PolicyError);
    import_exception!(coppice_html.errors, RecipeError);
    import_exception!(coppice_html.errors, SelectorError);
    import_exception!(coppice_html.errors, SourceError);
    import_exception!(coppice_html.errors, TableError);
    import_exception!(coppice_html.errors, TemplateError);
}

pub type Result<T> = std::result::Result<T, Error>;

/// An exception. The type exists so that `?` can convert the library's errors.
pub struct Error(PyErr);

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Error {
        Error(error)
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> PyErr {
        error.0
    }
}

macro_rules! raise_as {
    ($($error:ty => $exception:ty,)*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Error {
                Error(<$exception>::new_err(error.to_string()))
            }
        }
    )*};
}

raise_as! {
    lib::crawl::CrawlError => raised::CrawlError,
    lib::diff::DiffError => raised::DiffError,
    lib::edit::ActionError => raised::EditError,
    lib::edit::PatternError => raised::PatternError,
    lib::edit::UnknownPlace => raised::EditError,
    lib::encoding::EncodingError => raised::EncodingError,
    lib::json::JsonError => raised::JsonError,
    lib::recipe::ApplyError => raised::EditError,
    lib::records::TableError => raised::TableError,
    lib::sanitize::PolicyError => raised::PolicyError,
    lib::tree::LimitError => raised::LimitError,
    serde_json::Error => raised::JsonError,
}

impl From<lib::standard::StandardError> for Error {
    fn from(error: lib::standard::StandardError) -> Error {
        match error {
            lib::standard::StandardError::BudgetExceeded {
                budget: lib::standard::Budget::InputBytes,
                ..
            } => Error(raised::LimitError::new_err(error.to_string())),
            lib::standard::StandardError::BudgetExceeded { .. } => Error(
                raised::LimitError::new_err(format!("{error}; only parser='lenient' reads more")),
            ),
            _ => value_error(error),
        }
    }
}

impl From<lib::select::SelectorError> for Error {
    fn from(error: lib::select::SelectorError) -> Error {
        Error(raised::SelectorError::new_err(error.to_string()))
    }
}

impl From<lib::edit::EditError> for Error {
    fn from(error: lib::edit::EditError) -> Error {
        match error {
            lib::edit::EditError::Limit(limit) => limit.into(),
            lib::edit::EditError::Pattern(cause) => cause.into(),
            _ => Error(raised::EditError::new_err(error.to_string())),
        }
    }
}

impl From<lib::source::SourceError> for Error {
    fn from(error: lib::source::SourceError) -> Error {
        if let Some(altered) = error.altered_code() {
            let syntax = altered.syntax();
            return Error(raised::TemplateError::new_err(format!(
                "{altered}; parse the page with syntax='{syntax}', or with syntax='html' if it is no code"
            )));
        }
        let line = error.position().map(|position| position.line + 1);
        let message = format!("{error}; to_source(force=True) gives the nearest text");
        Error(raised::SourceError::new_err((message, line)))
    }
}

impl From<lib::files::LoadError> for Error {
    fn from(error: lib::files::LoadError) -> Error {
        match error {
            lib::files::LoadError::Io { path, cause, .. } => os_error(&cause, &path),
            lib::files::LoadError::Limit(cause) => cause.into(),
            _ => value_error(error),
        }
    }
}

impl From<lib::files::SaveError> for Error {
    fn from(error: lib::files::SaveError) -> Error {
        match error {
            lib::files::SaveError::Source(cause) => cause.into(),
            lib::files::SaveError::Encoding(cause) => cause.into(),
            lib::files::SaveError::Io { path, cause, .. } => os_error(&cause, &path),
            _ => value_error(error),
        }
    }
}

impl From<lib::edit::SpliceError> for Error {
    fn from(error: lib::edit::SpliceError) -> Error {
        match error {
            lib::edit::SpliceError::Inexact(cause) => cause.into(),
            lib::edit::SpliceError::Refused(cause) => cause.into(),
            _ => value_error(error),
        }
    }
}

impl From<lib::edit::RangeError> for Error {
    fn from(error: lib::edit::RangeError) -> Error {
        match error {
            lib::edit::RangeError::Source(cause) => cause.into(),
            lib::edit::RangeError::Edit(cause) => cause.into(),
            // The library's message counts bytes, and the caller knows the place.
            lib::edit::RangeError::WrongPlace { reason, .. } => {
                Error(raised::EditError::new_err(format!("cannot edit there: {reason}")))
            }
            _ => Error(raised::EditError::new_err(error.to_string())),
        }
    }
}

impl From<lib::recipe::RecipeError> for Error {
    fn from(error: lib::recipe::RecipeError) -> Error {
        Error(raised::RecipeError::new_err((error.to_string(), error.line())))
    }
}

impl From<lib::records::BaseUrlError> for Error {
    fn from(error: lib::records::BaseUrlError) -> Error {
        match error {
            lib::records::BaseUrlError::TooLong => {
                Error(raised::LimitError::new_err(error.to_string()))
            }
            _ => value_error(format_args!("invalid base: {error}")),
        }
    }
}

impl From<lib::history::HistoryError> for Error {
    fn from(error: lib::history::HistoryError) -> Error {
        match &error {
            lib::history::HistoryError::Io { path, cause, .. } => os_error(cause, path),
            lib::history::HistoryError::Source(cause) => cause.clone().into(),
            _ => Error(raised::HistoryError::new_err(error.to_string())),
        }
    }
}

impl From<lib::merge::MergeError> for Error {
    fn from(error: lib::merge::MergeError) -> Error {
        let conflicts = match &error {
            lib::merge::MergeError::Conflicts(merged) => merged.conflicts(),
            _ => &[],
        };
        Python::attach(|py| match crate::merge::conflicts(py, conflicts) {
            Ok(open) => Error(raised::MergeError::new_err((error.to_string(), open.unbind()))),
            Err(error) => Error(error),
        })
    }
}

pub fn value_error(message: impl Display) -> Error {
    Error(PyValueError::new_err(message.to_string()))
}

/// A `TypeError` that says what was `expected`, and what `found` is.
pub fn type_error(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("expected {expected}, not {name}")),
        Err(error) => error,
    }
}

/// The subclass of `OSError` that Python's own `open` would raise, with the file's name.
pub fn os_error(error: &io::Error, path: &Path) -> Error {
    let message = error.to_string();
    Error(match error.raw_os_error().filter(|_| cfg!(unix)) {
        Some(number) => {
            let reason = message.trim_end_matches(&format!(" (os error {number})")).to_owned();
            PyOSError::new_err((number, reason, path.as_os_str().to_owned()))
        }
        None => io::Error::new(error.kind(), format!("{}: {message}", path.display())).into(),
    })
}
