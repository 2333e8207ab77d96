//! Making HTML safe, under a policy that can narrow the result but never lower its floor.
//!
//! [`Html::sanitize`] does the work and [`SanitizeOptions`] is the policy. Whatever the policy and
//! the parser, the tree that a browser builds from the output holds none of these:
//!
//! - an element of [`UNSAFE_ELEMENTS`](crate::syntax::UNSAFE_ELEMENTS) or, but for a `form` and a
//!   `button`, anything that was in one; SVG or MathML,
//!   template content, or a processing instruction;
//! - `noembed`, `noframes`, `plaintext`, `title` or `xmp`, whose content a browser reads as text;
//! - an `on*`, `style`, `srcdoc` or `xmlns` attribute, or one with a colon in its name;
//! - `align`, except as `left`, `center` or `right` on a table cell;
//! - a `javascript:`, `data:`, `vbscript:`, `file:` or `//host` URL, however it is spelled.

mod attributes;
mod check;
mod cleaner;
mod file;
pub(crate) mod floor;
mod name_table;
mod options;
mod pass;
mod presets;
mod report;
mod rules;
mod separate;
mod settle;
mod urls;
mod write;

pub use attributes::sanitize_attributes;
pub use check::PolicyWarning;
pub(crate) use cleaner::{Cleaner, clean};
pub use file::PolicyError;
pub use options::SanitizeOptions;
pub use report::{Reason, Removal};
pub use rules::{Forced, UrlRule};
pub(crate) use settle::settle;
pub(crate) use urls::resolve_safely;

use std::borrow::Cow;

use crate::Html;
use crate::tree::Derivations;

impl Html {
    /// Removes all that `options` does not allow, and all that the [floor](crate::sanitize) forbids.
    ///
    /// An unsafe element goes with its content, and one that is merely unlisted gives way to its
    /// children. What is clean already is shared, so sanitizing twice returns the same root. In the
    /// lenient dialect the output also parses back to the same tree. It takes linear time.
    ///
    /// ```
    /// use coppice_html::{Html, SanitizeOptions};
    ///
    /// let page = Html::parse(r#"<p onclick="steal()">Hi <font>there</font><script>steal()</script>"#);
    /// assert_eq!(page.sanitize(&SanitizeOptions::default()).to_html(), "<p>Hi there</p>");
    /// ```
    #[must_use]
    pub fn sanitize(&self, options: &SanitizeOptions) -> Html {
        self.prepared_for(options).cleaned_by(&mut Cleaner::new(options, self.dialect()))
    }

    /// `self.sanitize(options).to_html()`, but faster, since it seldom has to build the clean tree.
    ///
    /// ```
    /// use coppice_html::{Html, SanitizeOptions};
    ///
    /// let page = Html::parse("<p onclick=steal()>Hi<script>steal()</script>");
    /// assert_eq!(page.to_sanitized_html(&SanitizeOptions::default()), "<p>Hi</p>");
    /// ```
    pub fn to_sanitized_html(&self, options: &SanitizeOptions) -> String {
        let (policy, dialect) = (&*options.0, self.dialect());
        // A filter may count its calls, so it is not risked on an attempt that can be given up.
        let is_plain = self.provenance().is_as_parsed()
            && !(dialect.has_syntax() || self.document().exceeds_cap())
            && !(policy.normalize_pasted || policy.filter.is_some());
        let direct = is_plain
            .then(|| write::clean_html(self.document(), &mut Cleaner::new(options, dialect)));
        direct.flatten().unwrap_or_else(|| self.sanitize(options).to_html())
    }

    fn prepared_for(&self, options: &SanitizeOptions) -> Cow<'_, Html> {
        if options.0.normalize_pasted {
            Cow::Owned(self.normalize_pasted())
        } else {
            Cow::Borrowed(self)
        }
    }

    fn cleaned_by(&self, cleaner: &mut Cleaner<'_>) -> Html {
        // About a third of a real page's nodes are rebuilt.
        let expected = (self.document().expanded_nodes() / 3).min(1 << 16);
        let mut derivations = Derivations::with_capacity(expected);
        let root = clean(self.document(), cleaner, &mut derivations);
        self.derive(root, derivations).into_cleaned()
    }
}
