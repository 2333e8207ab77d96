//! The JSON form of a tree.
//!
//! There are two ways in and two ways out: loops over text, which reach any depth, and serde, which
//! must recurse. Each pair shares one description of a node, in [`load`] and [`fields`].

pub(crate) mod deserialize;
mod fields;
pub(crate) mod load;
mod read;
mod write;

pub(crate) use fields::{DIALECTS, spelling};
pub(crate) use load::meaning;
pub(crate) use write::write_json;

/// How many levels of nodes `Serialize` and `Deserialize` take before they return an error.
///
/// A format may stop sooner, as `serde_json` does after 62 elements. `to_json` and `from_json` have no
/// such limit.
pub const MAX_SERDE_DEPTH: usize = 128;

/// Some JSON is not a valid tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid tree at {path}: {message}")]
pub struct JsonError {
    path: String,
    message: String,
}

impl JsonError {
    pub(crate) fn new(path: impl Into<String>, message: impl ToString) -> JsonError {
        JsonError { path: path.into(), message: message.to_string() }
    }

    /// Where the fault is, such as `$.children[0].name`.
    pub fn path(&self) -> &str {
        &self.path
    }
}
