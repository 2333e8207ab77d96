//! The policy file: the policy's own fields as JSON, under a version number.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::SanitizeOptions;
use super::options::{Filter, Policy};
use super::rules::Patterns;
use super::{Forced, UrlRule};
use crate::syntax::{BYTE_ORDER_MARK, NameSet};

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
    /// Reads a policy. A key that is left out has its default, which in version 1 of the format, or with no
    /// version, is that of [`SanitizeOptions::toolkit`].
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
        serde_json::from_str(json.trim_start_matches(BYTE_ORDER_MARK)).map_err(PolicyError::new)
    }

    /// Writes the policy with every key spelled out.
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
        Stored::deserialize(deserializer).map(|stored| SanitizeOptions(Arc::new(stored.into())))
    }
}

pub(super) fn refuse_filter<S: Serializer>(_: &Option<Filter>, _: S) -> Result<S::Ok, S::Error> {
    Err(ser::Error::custom("an attribute filter cannot be stored"))
}

/// The version of the format that is written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(2)
    }
}

/// The policy that a file's version starts from. The versions differ in nothing else.
#[derive(Deserialize)]
#[serde(try_from = "u64")]
struct Defaults(Policy);

impl TryFrom<u64> for Defaults {
    type Error = String;

    fn try_from(version: u64) -> Result<Defaults, String> {
        match version {
            1 => Ok(Defaults(Policy::toolkit())),
            2 => Ok(Defaults(Policy::default())),
            _ => Err(format!("it has version {version}, and only versions 1 and 2 are known")),
        }
    }
}

/// Declares the keys of the file, each of which replaces the policy's field of the same name.
/// `element_attributes` does so element by element, so that allowing `img src` keeps `li value`.
macro_rules! stored {
    ($($key:ident: $type:ty,)*) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Stored {
            version: Option<Defaults>,
            #[serde(default)]
            element_attributes: BTreeMap<String, Patterns>,
            $(#[serde(default, deserialize_with = "present")] $key: Option<$type>,)*
        }

        impl From<Stored> for Policy {
            fn from(stored: Stored) -> Policy {
                let mut policy = stored.version.map_or_else(Policy::toolkit, |defaults| defaults.0);
                $(policy.$key = stored.$key.unwrap_or(policy.$key);)*
                policy.element_attributes.extend(stored.element_attributes);
                policy
            }
        }
    };
}

stored! {
    elements: NameSet,
    attributes: Patterns,
    schemes: NameSet,
    comments: bool,
    classes: BTreeMap<String, Patterns>,
    urls: Vec<UrlRule>,
    forced: Vec<Forced>,
    id_prefix: String,
    drop_elements: NameSet,
    escape_unlisted: bool,
    separate_blocks: bool,
    encode_url_spaces: bool,
    decode_urls: bool,
    drop_hidden: bool,
    unwrap_forms: bool,
    normalize_pasted: bool,
}

/// Reads a key that is there. `null` is a mistake, and does not stand for the default.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    value: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

/// Writes an empty list for each element to which a reader would otherwise give the default's.
pub(super) fn with_default_elements<S: Serializer>(
    own: &BTreeMap<String, Patterns>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut all = own.clone();
    for element in Policy::default().element_attributes.into_keys() {
        all.entry(element).or_default();
    }
    all.serialize(serializer)
}
