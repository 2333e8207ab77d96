//! Every way in which two transforms differ over many pages, grouped by cause. It needs the
//! `testing` feature.
//!
//! [`Comparison::survey`](crate::testing::Comparison::survey) makes a [`Survey`] in one call. To
//! spread the work over threads or machines, examine each page anywhere, merge the surveys, and
//! shrink one example of each [`Group`]:
//!
//! ```
//! use coppice_html::testing::{Comparison, on_strings};
//! use coppice_html::{Html, compare::Survey};
//!
//! let old = on_strings(str::to_owned);
//! let new = on_strings(|html| html.replace("<hr>", "").replace("http:", "https:"));
//! let comparison = Comparison::new(old, new);
//!
//! let mut survey = Survey::default();
//! for (name, source) in [("a", "<p>one<hr>"), ("b", "<hr><a href=http://h>two</a>"), ("c", "three")] {
//!     survey.merge(comparison.examine(name, &Html::parse_standard(source)?));
//! }
//! survey.groups_mut().for_each(|group| drop(comparison.shrink(group)));
//!
//! let found: Vec<_> = survey.groups().iter().map(|group| (group.key(), group.pages(), group.input())).collect();
//! assert_eq!(found, [("element-dropped hr", 2, "<hr>"), ("url-scheme href", 1, "<a href=http:>")]);
//! # Ok::<(), coppice_html::standard::StandardError>(())
//! ```

mod accept;
mod align;
mod builds;
mod cause;
mod change;
mod edit_distance;
mod findings;
mod group;
mod report;
mod samples;
mod sides;
mod strings;
mod surroundings;
mod survey;
mod tokens;
mod trees;
mod unstable;

pub use accept::Accepted;
pub use builds::Builds;
pub(crate) use cause::Cause;
pub use change::Change;
pub(crate) use change::quote;
pub(crate) use findings::Findings;
pub use group::Group;
pub use survey::Survey;

/// Most things here come in pairs, one for each transform.
const OLD: usize = 0;
const NEW: usize = 1;
