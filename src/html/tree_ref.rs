//! Handles and parse results, as the data model's functions see them.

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

/// A handle may hold a page or a fragment, and unless it is trusted counts as a page only if it
/// has a doctype.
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
