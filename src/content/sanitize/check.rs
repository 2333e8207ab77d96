//! [`SanitizeOptions::check`]: warnings for what a policy allows but the floor forbids, and for
//! rules that can never apply.

use std::fmt;

use url::Url;

use super::attributes::{can_be_forced, is_prefix_char};
use super::rules::Relative;
use super::{SanitizeOptions, floor};
use crate::syntax::Tag;
use crate::syntax::url::FORBIDDEN_SCHEMES;
use crate::syntax::url_attributes::urls_in;

/// Something that a policy asks for, and that sanitizing will not do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PolicyWarning {
    /// This element is never kept.
    ForbiddenElement(String),
    /// This attribute is never kept.
    ForbiddenAttribute(String),
    /// This scheme is never kept.
    ForbiddenScheme(String),
    /// This attribute is forbidden or holds a URL, so it is never forced.
    CannotForce(String),
    /// A URL rule names this attribute, which holds no URL.
    HoldsNoUrl(String),
    /// This base is not an absolute URL, so relative URLs are removed.
    InvalidBase(String),
    /// This id prefix has characters that are left out.
    InvalidPrefix(String),
}

impl fmt::Display for PolicyWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ForbiddenElement(name) => {
                write!(f, "the element `{name}` is unsafe, and is never kept")
            }
            Self::ForbiddenAttribute(name) => {
                write!(f, "the attribute `{name}` is unsafe, and is never kept")
            }
            Self::ForbiddenScheme(name) => {
                write!(f, "the scheme `{name}` is unsafe, and is never kept")
            }
            Self::CannotForce(name) => {
                write!(f, "the attribute `{name}` is unsafe or holds a URL, and is never forced")
            }
            Self::HoldsNoUrl(name) => {
                write!(f, "the attribute `{name}` holds no URL, so its URL rule never applies")
            }
            Self::InvalidBase(base) => {
                write!(f, "the base `{base}` is not an absolute URL, so relative URLs are removed")
            }
            Self::InvalidPrefix(prefix) => write!(
                f,
                "only the letters, digits, `-` and `_` of the id prefix `{prefix}` are used"
            ),
        }
    }
}

impl SanitizeOptions {
    /// Lists what this policy asks for in vain. Sanitizing with it is safe either way.
    ///
    /// ```
    /// use coppice_html::{SanitizeOptions, sanitize::PolicyWarning};
    ///
    /// let policy = SanitizeOptions::default().allow_elements(["iframe"]);
    /// assert_eq!(policy.check(), [PolicyWarning::ForbiddenElement("iframe".into())]);
    /// ```
    pub fn check(&self) -> Vec<PolicyWarning> {
        let policy = &*self.0;
        let mut warnings = Vec::new();
        let mut warn = |warning: fn(String) -> PolicyWarning, name: &str| {
            let warning = warning(name.to_owned());
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        };

        let never_kept = floor::UNSAFE.union(floor::READ_AS_TEXT);
        for name in policy.elements.iter().filter(|name| never_kept.contains(Tag::of(name))) {
            warn(PolicyWarning::ForbiddenElement, name);
        }
        let lists = [&policy.attributes].into_iter().chain(policy.element_attributes.values());
        for name in lists.flat_map(|patterns| &patterns.0) {
            if !floor::allows_attribute(&name.to_ascii_lowercase()) {
                warn(PolicyWarning::ForbiddenAttribute, name);
            }
        }
        let lists =
            [&policy.schemes].into_iter().chain(policy.urls.iter().flat_map(|rule| &rule.schemes));
        for scheme in lists.flat_map(|schemes| schemes.iter()) {
            if FORBIDDEN_SCHEMES.contains(&scheme) {
                warn(PolicyWarning::ForbiddenScheme, scheme);
            }
        }
        for rule in &policy.urls {
            if rule.attribute != "*" && urls_in(&rule.attribute.to_ascii_lowercase()).is_none() {
                warn(PolicyWarning::HoldsNoUrl, &rule.attribute);
            }
            if let Relative::Resolve(base) = &rule.relative
                && Url::parse(base).is_err()
            {
                warn(PolicyWarning::InvalidBase, base);
            }
        }
        for forced in policy
            .forced
            .iter()
            .filter(|forced| !can_be_forced(&forced.attribute.to_ascii_lowercase()))
        {
            warn(PolicyWarning::CannotForce, &forced.attribute);
        }
        if !policy.id_prefix.chars().all(is_prefix_char) {
            warn(PolicyWarning::InvalidPrefix, &policy.id_prefix);
        }
        warnings
    }
}
