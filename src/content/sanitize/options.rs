//! [`SanitizeOptions`], the policy that a caller builds, and the fields that the sanitizer reads.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use serde::Serialize;

use super::file::{self, Version};
use super::name_table::NameTable;
use super::rules::Patterns;
use super::{Forced, UrlRule};
use crate::syntax::{NameSet, SAFE_ATTRIBUTES, SAFE_ELEMENTS, SAFE_URL_SCHEMES};
use crate::tree::{Attribute, Node};

/// A policy for [`Html::sanitize`](crate::Html::sanitize): what to keep, above the
/// [floor](crate::sanitize) that no policy can lower.
///
/// The default keeps ordinary document markup, and nothing that runs, styles or fetches. The result
/// reads as the page did: words stay apart, hidden text stays out, and safe URLs lead where they led. Where a
/// setter takes an element's name, `"*"` stands for every element. An attribute name or a class
/// that ends in `*` stands for all that start so. Cloning is cheap.
///
/// ```
/// use coppice_html::sanitize::{Forced, UrlRule};
/// use coppice_html::{Html, SanitizeOptions};
///
/// let policy = SanitizeOptions::default()
///     .allow_attributes("img", ["src"])
///     .restrict_urls(UrlRule::new("img", "src").schemes(["https"]).refuse_relative())
///     .force(Forced::tokens("a", "rel", ["nofollow"]))
///     .allow_classes("code", ["language-*"]);
///
/// let page = Html::parse(r#"<a href="/x" class="ad"><img src="http://example.org/x.png"></a>"#);
/// assert_eq!(page.sanitize(&policy).to_html(), r#"<a href="/x" rel="nofollow"><img></a>"#);
/// ```
#[derive(Clone)]
pub struct SanitizeOptions(pub(super) Arc<Policy>);

type AttributeFilter = dyn Fn(&Node, Attribute<'_>) -> Option<String> + Send + Sync;

/// The fields are those of the policy file.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Policy {
    version: Version,
    pub(super) elements: NameSet,
    pub(super) attributes: Patterns,
    pub(super) schemes: NameSet,
    pub(super) comments: bool,
    #[serde(serialize_with = "file::with_default_elements")]
    pub(super) element_attributes: BTreeMap<String, Patterns>,
    pub(super) classes: BTreeMap<String, Patterns>,
    pub(super) urls: Vec<UrlRule>,
    pub(super) forced: Vec<Forced>,
    pub(super) id_prefix: String,
    pub(super) drop_elements: NameSet,
    pub(super) escape_unlisted: bool,
    pub(super) separate_blocks: bool,
    pub(super) encode_url_spaces: bool,
    pub(super) decode_urls: bool,
    pub(super) drop_hidden: bool,
    pub(super) unwrap_forms: bool,
    pub(super) normalize_pasted: bool,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "file::refuse_filter")]
    pub(super) filter: Option<Filter>,
    /// Made from the other fields on first use.
    #[serde(skip)]
    pub(super) name_table: OnceLock<NameTable>,
}

#[derive(Clone)]
pub(super) struct Filter(pub(super) Arc<AttributeFilter>);

impl Policy {
    /// The policy of the lenient toolkit's guide, which version 1 of the file starts from.
    pub(super) fn toolkit() -> Policy {
        Policy {
            version: Version,
            elements: NameSet::new(SAFE_ELEMENTS),
            attributes: Patterns::new(SAFE_ATTRIBUTES),
            schemes: NameSet::new(SAFE_URL_SCHEMES),
            comments: false,
            element_attributes: BTreeMap::new(),
            classes: BTreeMap::new(),
            urls: Vec::new(),
            forced: Vec::new(),
            id_prefix: String::new(),
            drop_elements: NameSet::default(),
            escape_unlisted: false,
            separate_blocks: false,
            encode_url_spaces: false,
            decode_urls: true,
            drop_hidden: false,
            unwrap_forms: false,
            normalize_pasted: false,
            filter: None,
            name_table: OnceLock::new(),
        }
    }
}

impl Default for Policy {
    fn default() -> Policy {
        Policy {
            element_attributes: [("li", &["value"][..]), ("ol", &["reversed", "type"])]
                .map(|(element, names)| (element.into(), Patterns::new(names)))
                .into(),
            separate_blocks: true,
            encode_url_spaces: true,
            decode_urls: false,
            drop_hidden: true,
            unwrap_forms: true,
            ..Policy::toolkit()
        }
    }
}

impl Default for SanitizeOptions {
    fn default() -> SanitizeOptions {
        static DEFAULT: LazyLock<SanitizeOptions> =
            LazyLock::new(|| SanitizeOptions(Arc::default()));
        DEFAULT.clone()
    }
}

impl SanitizeOptions {
    /// Exactly the policy of the lenient toolkit's guide. It is as safe as the default, but it removes
    /// a `form` with all in it, lets the words of two blocks run together, shows hidden text, and
    /// changes some safe URLs.
    pub fn toolkit() -> SanitizeOptions {
        static TOOLKIT: LazyLock<SanitizeOptions> =
            LazyLock::new(|| SanitizeOptions(Policy::toolkit().into()));
        TOOLKIT.clone()
    }

    /// Keeps these elements, in place of [`SAFE_ELEMENTS`].
    #[must_use]
    pub fn elements(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.set(|policy| policy.elements = NameSet::new(names))
    }

    /// Keeps these attributes on every element, in place of [`SAFE_ATTRIBUTES`]. Those that
    /// number a list stay too.
    #[must_use]
    pub fn attributes(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.set(|policy| policy.attributes = Patterns::new(names))
    }

    /// Keeps URLs of these schemes, in place of [`SAFE_URL_SCHEMES`], and relative ones.
    #[must_use]
    pub fn schemes(self, schemes: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.set(|policy| policy.schemes = NameSet::new(schemes))
    }

    /// Whether to keep comments. The default is not to.
    #[must_use]
    pub fn comments(self, keep: bool) -> Self {
        self.set(|policy| policy.comments = keep)
    }

    /// Keeps these elements too.
    #[must_use]
    pub fn allow_elements(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.set(|policy| policy.elements.extend(names))
    }

    /// Keeps these attributes too, on `element`.
    #[must_use]
    pub fn allow_attributes(
        self,
        element: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        self.set(|policy| {
            policy.element_attributes.entry(element.to_ascii_lowercase()).or_default().extend(names)
        })
    }

    /// Keeps these classes on `element`. Once this is called, a class that no call allows is removed
    /// from every element, whether or not `class` is among the attributes.
    #[must_use]
    pub fn allow_classes(
        self,
        element: &str,
        classes: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        self.set(|policy| {
            policy.classes.entry(element.to_ascii_lowercase()).or_default().extend(classes)
        })
    }

    /// Judges some URLs by `rule`. Where several rules apply, the last one decides.
    #[must_use]
    pub fn restrict_urls(self, rule: UrlRule) -> Self {
        self.set(|policy| policy.urls.push(rule))
    }

    /// Adds an attribute or some tokens to elements that are kept.
    #[must_use]
    pub fn force(self, forced: Forced) -> Self {
        self.set(|policy| policy.forced.push(forced))
    }

    /// Puts `prefix` before each `id` and `name` that is kept, and before the target of each
    /// `href="#target"`, unless it is there already. Only letters, digits, `-` and `_` are used.
    #[must_use]
    pub fn id_prefix(self, prefix: impl Into<String>) -> Self {
        self.set(|policy| policy.id_prefix = prefix.into())
    }

    /// Removes these elements with their content, even if they are also allowed.
    #[must_use]
    pub fn drop_elements(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.set(|policy| policy.drop_elements.extend(names))
    }

    /// Whether to show the tags of an unlisted element as text, around its content. The default is
    /// to leave them out. An unsafe element is removed either way.
    #[must_use]
    pub fn escape_unlisted(self, escape: bool) -> Self {
        self.set(|policy| policy.escape_unlisted = escape)
    }

    /// Whether to keep words apart where a block, a cell or a `br` between them goes. Lines are
    /// parted by `br` if that is allowed and else by a line feed, and cells by a space. It is on by default.
    #[must_use]
    pub fn separate_blocks(self, separate: bool) -> Self {
        self.set(|policy| policy.separate_blocks = separate)
    }

    /// Whether a space inside a URL becomes `%20`, as in a browser and by default, or is removed.
    #[must_use]
    pub fn encode_url_spaces(self, encode: bool) -> Self {
        self.set(|policy| policy.encode_url_spaces = encode)
    }

    /// Whether a URL is kept as the floor judges it, with every layer of references decoded. By
    /// default it is kept as a browser reads it, so that `?x=1&amp;para;b` does not gain a `¶`.
    #[must_use]
    pub fn decode_urls(self, decode: bool) -> Self {
        self.set(|policy| policy.decode_urls = decode)
    }

    /// Whether to remove, with its content, what a browser would not show: an element that is
    /// `hidden` or that its `style` hides, and `title`, `noembed`, `noframes` and `datalist`. It is
    /// on by default, since their text would otherwise become visible.
    #[must_use]
    pub fn drop_hidden(self, drop: bool) -> Self {
        self.set(|policy| policy.drop_hidden = drop)
    }

    /// Whether a `form` or a `button` gives way to its content, which is sanitized like any other.
    /// That is the default, and otherwise they go whole. The elements themselves are never kept.
    #[must_use]
    pub fn unwrap_forms(self, unwrap: bool) -> Self {
        self.set(|policy| policy.unwrap_forms = unwrap)
    }

    /// Whether to apply [`Html::normalize_pasted`](crate::Html::normalize_pasted) first, so that the
    /// formatting of text from Google Docs and Word survives. The default is not to.
    #[must_use]
    pub fn normalize_pasted(self, normalize: bool) -> Self {
        self.set(|policy| policy.normalize_pasted = normalize)
    }

    /// Passes each allowed attribute, with its element, to `filter`, which returns the value to keep
    /// or `None` to remove it. The rest of the policy and the floor then judge that value.
    ///
    /// Sanitizing stays idempotent if the filter is. A policy with a filter cannot be stored.
    #[must_use]
    pub fn filter_attributes(
        self,
        filter: impl Fn(&Node, Attribute<'_>) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.set(|policy| policy.filter = Some(Filter(Arc::new(filter))))
    }

    fn set(mut self, change: impl FnOnce(&mut Policy)) -> Self {
        let policy = Arc::make_mut(&mut self.0);
        change(policy);
        policy.name_table.take();
        self
    }
}

impl fmt::Debug for SanitizeOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Filter")
    }
}
