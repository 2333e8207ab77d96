//! Conversions to [`TreeRef`], by which functions such as `standard::serialize` take an [`Html`] or
//! a parse result.
//!
//! Those functions validate a tree before they use it, unless it is marked as trusted, which means
//! that it is exactly what the standard parser built.

use super::Html;
use super::parsed::{ParsedDocument, ParsedFragment};
use crate::data_model::TreeRef;

impl<'a> From<&'a ParsedDocument> for TreeRef<'a> {
    fn from(parsed: &'a ParsedDocument) -> Self {
        TreeRef::from(parsed.tree()).trusted()
    }
}

impl<'a> From<&'a ParsedFragment> for TreeRef<'a> {
    fn from(parsed: &'a ParsedFragment) -> Self {
        TreeRef::fragment(parsed.tree()).trusted()
    }
}

/// An unedited standard parse needs no validation. Any other tree is validated as a whole document
/// if it has a doctype, and otherwise as a fragment, which may have text and several elements at
/// its top.
impl<'a> From<&'a Html> for TreeRef<'a> {
    fn from(page: &'a Html) -> Self {
        let root = page.document();
        if page.dialect().is_standard() && page.provenance().is_as_parsed() {
            TreeRef::from(root).trusted()
        } else if root.children().iter().any(|child| child.as_doctype().is_some()) {
            TreeRef::from(root)
        } else {
            TreeRef::fragment(root)
        }
    }
}
