//! The kinds of page that `Html::article` tells apart.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a page is for. It prints, and is stored, as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PageKind {
    /// A news story, a blog post, an essay or a guide.
    Article,
    /// A page of a manual or a reference.
    Documentation,
    /// A page that presents a business or what it offers, in several sections.
    Service,
    /// A thread of posts, or a question with its answers.
    Forum,
    /// An index of stories, courses, jobs or the like.
    Listing,
    /// A range of products.
    Collection,
    /// One product.
    Product,
    /// A page with no text, or with little but a notice about cookies, scripts or access.
    Empty,
}

impl PageKind {
    /// The kinds that the model chooses among, in the order of its outputs.
    pub(super) const FITTED: [PageKind; 7] = {
        use PageKind::*;
        [Article, Documentation, Service, Forum, Listing, Collection, Product]
    };
}

impl fmt::Display for PageKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
