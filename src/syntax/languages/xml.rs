//! XML. It has no code, but its declarations and the references to its own entities are kept as such.

use super::{Language, Markup};

pub(super) const XML: Language = Language {
    name: "xml",
    aliases: &["xhtml", "svg"],
    extensions: &["xml", "xhtml", "xht", "svg", "opf", "ncx"],
    markup: Markup::Xml,
    ..Language::PLAIN
};
