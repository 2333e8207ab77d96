//! Generated source text.

use proptest::prelude::*;
use proptest::sample::select;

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

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "", "a", " ", "left", "#x", "/a", ",", " 2x", "//", "https://x.test/", "javascript:", "&amp;", "&am p;",
    "&lt;", "&#1;", "&#13;", "<", ">", "'", "\0", "nofollow", "language-c", "?", "&comma;", "&num;",
];

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "text", " ", "  \n", "\r\n", "\r", "\0", "é𝕏", "\u{A0}", "<", ">", "</", "<a", "/>", "=", "\"", "'", "&amp;", "&#13;",
    "&", "<!--", "-->", "--!>", "<!", "<?", "<!DOCTYPE ", "<!doctype a PUBLIC ", "<![CDATA[", "</script ", "\u{1}",
];

/// Source text that is mostly tags, many of them broken.
pub fn markup() -> impl Strategy<Value = String> {
    let value = prop::collection::vec(select(VALUES), 0..4).prop_map(|parts| parts.concat());
    let attribute = (select(ATTRIBUTES), value, select(&["\"", "\"", "'", ""][..]))
        .prop_map(|(name, value, quote)| format!(" {name}={quote}{value}{quote}"));
    let piece = prop_oneof![
        8 => select(ELEMENTS).prop_map(|name| format!("<{name}>")),
        4 => (select(ELEMENTS), prop::collection::vec(attribute, 1..4)).prop_map(|(name, list)| format!("<{name}{}>", list.concat())),
        4 => select(ELEMENTS).prop_map(|name| format!("</{name}>")),
        8 => select(SCRAPS).prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}
