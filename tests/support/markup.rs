//! Generated source text.

use coppice_html::testing::{Generator, Vocabulary};
use proptest::prelude::*;

// The names that generated policies speak of, and that `markup` therefore favours.

#[rustfmt::skip]
pub const ELEMENTS: &[&str] = &[
    "a", "article", "b", "br", "button", "center", "code", "dd", "div", "dl", "dt", "html", "img", "li",
    "main", "marquee", "nav", "noscript", "optgroup", "option", "p", "pre", "rt", "ruby", "script",
    "select", "span", "svg", "table", "tbody", "td", "template", "textarea", "title", "tr", "ul", "X-Y", "xmp",
];

#[rustfmt::skip]
pub const ATTRIBUTES: &[&str] = &[
    "align", "class", "hidden", "href", "HREF", "id", "onclick", "ping", "rel", "src", "srcset", "title", "xml:lang", "É",
];

/// Messy source text, most of whose names are those above.
pub fn markup() -> impl Strategy<Value = String> + Clone {
    let words = Vocabulary::empty().elements(ELEMENTS).words(["text", "é𝕏", "&"]);
    let values = ["a", "/a", "https://x.test/", "language-c"];
    let vocabulary = ATTRIBUTES.iter().fold(words, |all, name| all.attribute("*", name, values));
    Generator::default().vocabulary(vocabulary).sources()
}

/// Messy source text of up to `most` pieces, whose names are those that parsers treat specially.
pub fn soup(most: usize) -> impl Strategy<Value = String> + Clone {
    let vocabulary = Vocabulary::empty().elements(["p", "div", "b", "a", "td"]);
    Generator::default().size(most).vocabulary(vocabulary).sources()
}

/// One tag or scrap.
pub fn piece() -> impl Strategy<Value = String> + Clone {
    let first = |pieces: [String; 6]| pieces.into_iter().find(|piece| !piece.is_empty());
    prop::array::uniform(soup(1)).prop_map(move |pieces| first(pieces).unwrap_or_default())
}
