//! CSS selectors.
//!
//! Servo's `selectors` crate reads them. Matching is done here, because its matcher recurses on the
//! depth of the tree and searches the same ancestors and siblings again for every element. Ours
//! remembers each search, so a whole [`Select`] takes time linear in the tree.

mod ancestors;
mod compile;
mod contains;
mod controls;
mod error;
mod grammar;
mod matcher;
mod pattern;
mod prefilter;
mod pseudo_class;
mod search;
mod selector;

pub(crate) use ancestors::{Lineages, UpwardMatcher};
pub use error::SelectorError;
pub use search::Select;
pub use selector::{Selector, ToSelector};
