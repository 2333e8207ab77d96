//! HTML's words and spellings: names, vocabularies, character references, escaping and URLs.
//!
//! Everything here is a pure function of strings, and none of it can fail.

mod chars;
pub(crate) mod entities;
mod entity_table;
pub(crate) mod escape;
pub(crate) mod languages;
mod name_set;
mod names;
mod namespace;
mod nesting;
pub(crate) mod raw_text;
pub(crate) mod scan;
mod tag;
pub(crate) mod template;
pub(crate) mod url;
pub(crate) mod url_attributes;
pub(crate) mod vocabulary;
pub(crate) mod words;

pub(crate) use chars::{
    BLANKS, BYTE_ORDER_MARK, FEW_ATTRIBUTES, begins_as_page, code_excerpt, collapse_runs,
    common_ends, content_start, is_blank, is_plain_name, is_plain_spelling, is_space,
    leading_blanks, leading_number, lowercased, name_bit, prefix_within, range_within, shortened,
    with_replacements, with_replacements_sized,
};
pub use chars::{collapse_space, is_html_code_point, lowercase_ascii};
pub use entities::{decode_entities, named_entities, named_entity};
pub use escape::{encode_attribute, encode_text};
pub(crate) use name_set::NameSet;
pub(crate) use names::is_ncname;
pub use namespace::Namespace;
pub(crate) use nesting::Nesting;
pub(crate) use raw_text::ends_name;
pub(crate) use tag::{Tag, TagSet};
pub use template::{Delimiters, Syntax, SyntaxError};
pub use url::{is_safe_url, resolve_url, sanitize_url};
pub use vocabulary::{
    BLOCK_ELEMENTS, BOILERPLATE_ELEMENTS, CONTENT_ELEMENTS, HTML_WHITESPACE, IMPLIED_BARRIERS,
    IMPLIED_CLOSERS, LITERAL_ELEMENTS, MAX_DEPTH, RAW_ELEMENTS, REGION_ELEMENTS, SAFE_ATTRIBUTES,
    SAFE_ELEMENTS, SAFE_URL_SCHEMES, TABLE_ALIGNMENTS, TABLE_CELL_ELEMENTS, UNSAFE_ELEMENTS,
    URL_ATTRIBUTES, VOID_ELEMENTS, is_block_element, is_literal_element, is_raw_element,
    is_void_element,
};
