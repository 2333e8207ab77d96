//! Where nodes came from, kept beside the tree and keyed by node address.
//!
//! There are two storeys. A [`Reading`] is a source text with the tree parsed from it, and gives
//! each of those nodes a [`Record`] of its place. A [`Provenance`] follows a tree that was derived
//! from a reading, and gives each node that it holds now an [`Origin`] in that reading.
//!
//! Both start from a flat list that the parser wrote, and stack small [`layers`] of changes on it.
//! Neither holds a node of its own: every live key is a node under a root that the version keeps,
//! and a key is struck out when its node leaves, so a reused address never answers for the dead.

mod archive;
mod diagnostic;
mod layers;
mod ledger;
mod origin;
mod parse_errors;
mod position;
mod reading;
mod revision;
mod rope;
mod seam;
mod shifts;
mod source;
mod span;
mod table;
mod window;

pub use diagnostic::{Diagnostic, get_parse_error_spec_ref};
pub(crate) use diagnostic::{ParseError, name_of_tag};
pub(crate) use origin::{Identity, Origin, Piece};
pub(crate) use parse_errors::ParseErrors;
pub use position::{Position, Unit};
pub(crate) use reading::{Reading, Record};
pub(crate) use revision::{Placement, Revision};
pub(crate) use seam::Seam;
pub(crate) use source::Source;
pub(crate) use span::ByteRange;
pub use span::Span;
pub(crate) use table::Provenance;
pub(crate) use window::Window;
