//! Places in the source text of a page.
//!
//! [`Html::span`](crate::Html::span) leads from a node to its source, and
//! [`Html::node_at`](crate::Html::node_at) leads back. Offsets are bytes unless a [`Unit`] says
//! otherwise.

pub use crate::edit::follow::Side;
pub use crate::html::AttributeSpans;
pub use crate::provenance::{Position, Span, Unit};
pub use crate::write_back::SourceError;
