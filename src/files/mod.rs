//! From a file to a page and back, the same way for every front end.
//!
//! [`Html::load`](crate::Html::load) and its kin choose the encoding, the syntax and the fragment
//! context. [`Html::to_bytes`](crate::Html::to_bytes) and [`Html::save`](crate::Html::save) prove
//! the write-back, guard template code and keep the encoding.
//!
//! ```
//! use coppice_html::{Edit, Html, LoadOptions};
//!
//! let row = Html::load_bytes(b"<tr><td>caf\xE9</td></tr>", &LoadOptions::default().encoding("latin1")?)?;
//! let edited = row.rewrite("td", |_| Edit::add_class("name"))?;
//! assert_eq!(edited.to_bytes()?, b"<tr><td class=\"name\">caf\xE9</td></tr>");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "crawl")]
pub mod crawl;
pub mod encoding;
#[cfg(feature = "folders")]
pub mod folder;
mod load;
mod options;
mod partial;
mod replace;
mod save;

pub use load::LoadError;
pub use options::{LoadOptions, Parser};
pub use replace::{AtomicFile, replace_unchanged, write_atomically};
pub use save::SaveError;
