//! The policy file: the policy's own fields as JSON, under a version number.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::SanitizeOptions;
use super::options::{Filter, Policy};

/// A policy could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid policy: {reason}")]
pub struct PolicyError {
    reason: String,
}

impl PolicyError {
    fn new(cause: serde_json::Error) -> PolicyError {
        PolicyError { reason: cause.to_string() }
    }
}

impl SanitizeOptions {
    /// Reads a policy. A key that is left out has its default.
    ///
    /// ```
    /// use coppice_html::{Html, SanitizeOptions};
    ///
    /// let policy = SanitizeOptions::from_json(r#"{"version": 1, "elements": ["b"]}"#)?;
    /// assert_eq!(Html::parse("<p><b>x</b></p>").sanitize(&policy).to_html(), "<b>x</b>");
    /// # Ok::<(), coppice_html::sanitize::PolicyError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// On bad JSON, an unknown key or a newer version, with the line and the column.
    pub fn from_json(json: &str) -> Result<SanitizeOptions, PolicyError> {
        serde_json::from_str(json.trim_start_matches('\u{FEFF}')).map_err(PolicyError::new)
    }

    /// Writes the policy with every key spelled out, but for the settings for pasted text that are off.
    ///
    /// # Errors
    ///
    /// If it has an attribute filter, which is code and cannot be stored.
    pub fn to_json(&self) -> Result<String, PolicyError> {
        serde_json::to_string_pretty(self).map_err(PolicyError::new)
    }
}

impl Serialize for SanitizeOptions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SanitizeOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Policy::deserialize(deserializer).map(|policy| SanitizeOptions(Arc::new(policy)))
    }
}

pub(super) fn refuse_filter<S: Serializer>(_: &Option<Filter>, _: S) -> Result<S::Ok, S::Error> {
    Err(ser::Error::custom("an attribute filter cannot be stored"))
}

/// The one version of the format.
#[derive(Clone, Copy, Debug)]
pub(super) struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(1)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u64::deserialize(deserializer)? {
            1 => Ok(Version),
            other => Err(de::Error::custom(format!(
                "it has version {other}, and only version 1 is known"
            ))),
        }
    }
}
