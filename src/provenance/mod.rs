//! Where nodes came from. Nodes hold no positions, so this is kept beside the tree, by node address.
//!
//! There are two levels:
//!
//! - A [`ParsedSource`] is a text with the tree that it parses to. It has a [`Record`] of where each
//!   of those nodes lies in the text. Typing makes a new one.
//! - A [`Provenance`] belongs to one version of a page. If tree edits made that version, it says
//!   for each node which node of the `ParsedSource` it stands for, if any: its [`Origin`].
//!
//! Each stacks small [`layers`] of changes on what came before, so a version costs about as much as
//! its change. Every key in them is the address of a node under a root that the version keeps
//! alive, and a key is struck out when its node leaves. So an address that the allocator hands out
//! again never answers for a dead node.

mod details;
mod diagnostic;
mod flags;
mod fragment_context;
mod identity_index;
mod ids;
mod layers;
mod node_id;
mod origin;
mod origin_table;
mod parse_errors;
mod parsed_node;
mod parsed_source;
mod position;
mod record;
mod shifts;
mod source;
mod source_delta;
mod span;
mod splices;
mod terms;
mod version;
mod version_delta;

pub(crate) use details::ParseDetails;
pub use diagnostic::{Diagnostic, UnclosedElement, get_parse_error_spec_ref};
pub(crate) use diagnostic::{ParseError, name_of_tag};
pub(crate) use flags::{Flags, FormPointer, ParserState};
pub use fragment_context::FragmentContext;
use identity_index::IdentityIndex;
pub(crate) use ids::{ByteId, IdRun, Identity};
pub use node_id::NodeId;
pub(crate) use origin::{Origin, SourceRef, TextPart};
pub(crate) use parse_errors::ParseErrors;
pub(crate) use parsed_node::ParsedNode;
pub(crate) use parsed_source::{ParsedSource, PlainStretch};
pub use position::{Position, Unit};
pub(crate) use record::Record;
pub(crate) use shifts::Shifts;
pub(crate) use source::Source;
pub(crate) use source_delta::SourceDelta;
pub(crate) use span::ByteRange;
pub use span::Span;
pub(crate) use splices::{Placement, Splice};
pub use terms::{DocumentMode, InsertionMode, ParseErrorId, ScriptingMode, TokenKind};
pub(crate) use version::{HeldOrigins, Provenance, Reach, Refreshed};
