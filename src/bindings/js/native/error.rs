//! The library's errors as the `Error` subclasses of `errors.ts`.

use std::fmt::Display;

use coppice_html::edit::{ActionError, EditError, RangeError, SpliceError, UnknownPlace};
use coppice_html::encoding::EncodingError;
use coppice_html::files::{LoadError, SaveError};
use coppice_html::history::HistoryError;
use coppice_html::recipe::{ApplyError, RecipeError};
use coppice_html::records::BaseUrlError;
use coppice_html::sanitize::PolicyError;
use coppice_html::select::SelectorError;
use coppice_html::source::SourceError;
use coppice_html::standard::StandardError;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

pub type Result<T> = std::result::Result<T, Thrown>;

#[wasm_bindgen(raw_module = "../errors.js")]
extern "C" {
    #[wasm_bindgen(js_name = createError)]
    fn create_error(class: &str, message: &str, fields: &str) -> JsValue;
}

/// What a call throws.
pub struct Thrown(pub JsValue);

impl Thrown {
    pub fn new(class: &str, message: impl Display) -> Thrown {
        Thrown::with(class, message, json!({}))
    }

    pub fn with(class: &str, message: impl Display, fields: Value) -> Thrown {
        Thrown(create_error(class, &message.to_string(), &fields.to_string()))
    }

    /// The error in the selector `css`, with its position in UTF-16 units.
    pub fn in_selector(css: &str, error: SelectorError) -> Thrown {
        let position = css[..error.position()].encode_utf16().count();
        let [old, new] = [error.position(), position].map(|at| format!("at offset {at} of"));
        let message = error.to_string().replace(&old, &new);
        Thrown::with("SelectorError", message, json!({"position": position}))
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> JsValue {
        thrown.0
    }
}

macro_rules! thrown_as {
    ($($error:ty => $class:literal,)*) => {$(
        impl From<$error> for Thrown {
            fn from(error: $error) -> Thrown {
                Thrown::new($class, error)
            }
        }
    )*};
}

thrown_as! {
    HistoryError => "HistoryError",
    PolicyError => "OptionError",
    ActionError => "OptionError",
    BaseUrlError => "OptionError",
    EncodingError => "EncodingError",
    UnknownPlace => "OptionError",
    StandardError => "LimitError",
    serde_json::Error => "OptionError",
}

impl From<SourceError> for Thrown {
    fn from(error: SourceError) -> Thrown {
        let message = error.altered_code().map_or_else(|| error.to_string(), |altered| {
            let syntax = altered.syntax();
            format!("{altered}; parse the page with the syntax \"{syntax}\", or \"html\" if it is no code")
        });
        Thrown::with("SourceError", message, json!({"path": error.path()}))
    }
}

impl From<LoadError> for Thrown {
    fn from(error: LoadError) -> Thrown {
        Thrown::new(
            if matches!(error, LoadError::Limit(_)) { "LimitError" } else { "OptionError" },
            error,
        )
    }
}

impl From<SaveError> for Thrown {
    fn from(error: SaveError) -> Thrown {
        match error {
            SaveError::Source(cause) => cause.into(),
            _ => Thrown::new("EncodingError", error),
        }
    }
}

impl From<EditError> for Thrown {
    fn from(error: EditError) -> Thrown {
        match error {
            EditError::Pattern(cause) => cause.into(),
            EditError::Limit(_) | EditError::Markup { .. } => Thrown::new("LimitError", error),
            _ => Thrown::with("EditError", &error, json!({"path": error.path()})),
        }
    }
}

impl From<SpliceError> for Thrown {
    fn from(error: SpliceError) -> Thrown {
        match error {
            SpliceError::Refused(cause) => cause.into(),
            SpliceError::Inexact(cause) => cause.into(),
            _ => Thrown::new("OffsetError", error),
        }
    }
}

impl From<RangeError> for Thrown {
    fn from(error: RangeError) -> Thrown {
        match error {
            RangeError::Source(cause) => cause.into(),
            RangeError::Edit(cause) => cause.into(),
            // The library's message counts bytes, and the caller knows the place.
            RangeError::WrongPlace { reason, .. } => {
                Thrown::new("EditError", format!("cannot edit there: {reason}"))
            }
            _ => Thrown::new("EditError", error),
        }
    }
}

impl From<RecipeError> for Thrown {
    fn from(error: RecipeError) -> Thrown {
        Thrown::with("RecipeError", &error, json!({"line": error.line()}))
    }
}

impl From<ApplyError> for Thrown {
    fn from(error: ApplyError) -> Thrown {
        Thrown::with("EditError", &error, json!({"path": error.cause().path()}))
    }
}
