//! Data from pages: named fields of each match, tables as grids, and absolute URLs.
//!
//! ```
//! use coppice_html::Html;
//! use coppice_html::records::Field;
//!
//! let page = Html::parse("<li><b>Hazel</b> <a href=/hazel>more</a><li><b>Ash</b>");
//! let fields: [Field; 2] = ["name=b".parse()?, "link=a@href".parse()?];
//! let records: Vec<_> =
//!     page.select("li")?.map(|item| fields.each_ref().map(|field| field.read(&item, None))).collect();
//! assert_eq!(records[0], [Some("Hazel".into()), Some("/hazel".into())]);
//! assert_eq!(records[1], [Some("Ash".into()), None]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod base_url;
mod field;
mod formula;
mod other_parse;
mod table;

pub use crate::render::conventions::base::BaseUrlError;
pub use base_url::BaseUrl;
pub use field::{Field, FieldError, text_of, text_with_hidden};
pub use formula::escape_formula;
pub use other_parse::OtherParses;
pub use table::{Table, TableError};
