//! Writing the messy text of `Generator::sources`, which is dense in the cases where parsers,
//! writers and sanitizers go wrong.

use super::Generator;
use crate::random::SeededRandom;
use crate::render::MarkupRules;
use crate::syntax::{encode_attribute, is_void_element};
use crate::testing::Source;
use crate::tree::{Edge, Traverse};
use crate::{Dialect, Node};

/// Elements for which some parser has a rule of their own.
#[rustfmt::skip]
const ELEMENTS: &[&str] = &[
    "a", "address", "annotation-xml", "applet", "article", "b", "base", "body", "br", "button", "caption",
    "center", "code", "col", "colgroup", "dd", "desc", "dialog", "div", "dl", "dt", "embed", "font",
    "foreignObject", "form", "frame", "frameset", "g", "h1", "h2", "head", "hr", "html", "i", "iframe",
    "image", "img", "input", "keygen", "li", "link", "listing", "main", "malignmark", "marquee", "math",
    "meta", "mglyph", "mi", "mtext", "nav", "nobr", "noembed", "noframes", "noscript", "object",
    "optgroup", "option", "p", "plaintext", "pre", "rb", "rp", "rt", "rtc", "ruby", "script", "search",
    "select", "selectedcontent", "span", "style", "svg", "table", "tbody", "td", "template", "textarea",
    "tfoot", "th", "thead", "title", "tr", "ul", "X-Y", "xmp",
];

#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "action", "align", "class", "color", "hidden", "href", "HREF", "id", "is", "onclick", "ping", "rel",
    "src", "srcdoc", "srcset", "style", "title", "xlink:href", "xml:lang", "xmlns", "É",
];

/// A value is up to three of these.
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "", "a", " ", "left", "#x", "/a", ",", " 2x", "//", "https://x.test/", "javascript:", "&amp;", "&am p;",
    "&lt;", "&#1;", "&#13;", "<", ">", "'", "\0", "nofollow", "language-c", "?", "&comma;", "&num;",
    "Java\tScript&colon;", "&#106avascript:", "data:", "\\", "/", "&not=", "-->", "</title><img onerror=a>",
    "</noscript><script>",
];

/// Tags whose attributes or spelling matter.
#[rustfmt::skip]
const TAGS: &[&str] = &[
    "<span class=a>", "<a href=\"u?a&amp;b\">", "<img src='x'/>", "<X-y Z>", "</x-Y>", "<input type=hidden>",
    "<g viewbox=1>", "<annotation-xml encoding=text/html>", "<html a>", "<body b=1>", "<font size=1>",
    "<option selected>", "<svg/>", "<math definitionurl=a>", "<!doctype html>", "<!--c-->", "<?pi d?>",
];

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "text", "more words", " ", "\n", "  \n", "\r\n", "\r", "\0", "\u{1}", "\u{C}", "é𝕏", "\u{A0}", "<", ">",
    "</", "</>", "<a", "<q ", "<a b=\"", "<i c='", "/>", "/", "=", "\"", "'", "&amp;", "&#13;", "&#10;",
    "&not", "&#x", "&#x80;", "&", ";", "<!--", "-->", "--!>", "-", "<!", "<?", "<!DOCTYPE ",
    "<!doctype a PUBLIC ", "<!DOCTYPE a PUBLIC \"", "<![CDATA[", "]]>", "</script ",
];

impl Generator {
    pub(in crate::testing) fn make_source(&self, random: &mut SeededRandom) -> Source {
        let count = random.below(self.size + 1);
        let mut pieces = match random.below(5) {
            0 => self.damaged_document(random),
            1 | 2 => self.soup(count, &[], random),
            // With few names and pieces, each meets its own kind.
            _ => {
                let names: Vec<&str> =
                    (0..2 + random.below(6)).map(|_| self.name(random)).collect();
                let few = self.soup(2 + random.below(18), &names, random);
                (0..count).filter_map(|_| random.any_of(&few).cloned()).collect()
            }
        };
        pieces.truncate(self.size);
        Source(pieces.concat())
    }

    fn name(&self, random: &mut SeededRandom) -> &str {
        let own = random.any_of(&self.vocabulary.elements).filter(|_| random.one_in(2));
        own.map_or_else(|| random.pick(ELEMENTS), String::as_str)
    }

    /// Tags and scraps in no order. The tags have these `names`, or any if there are none.
    fn soup(&self, count: usize, names: &[&str], random: &mut SeededRandom) -> Vec<String> {
        let piece = |_| {
            let name = random.any_of(names).copied().unwrap_or_else(|| self.name(random));
            match random.below(13) {
                0..4 => format!("<{name}>"),
                4..6 => {
                    let list: String =
                        (0..=random.below(3)).map(|_| self.attribute(random)).collect();
                    format!("<{name}{list}>")
                }
                6..8 => format!("</{name}>"),
                8 => random.pick(TAGS).into(),
                _ => random.pick(SCRAPS).into(),
            }
        };
        (0..count).map(piece).collect()
    }

    /// An attribute whose value is not escaped, and so may end early.
    fn attribute(&self, random: &mut SeededRandom) -> String {
        let (own, quote) =
            (self.vocabulary.any_attribute(random), random.pick(&["\"", "\"", "'", ""]));
        let name = if random.one_in(2) { own.name() } else { random.pick(ATTRIBUTES) };
        let value = match own.value() {
            Some(value) if random.one_in(6) => value.to_owned(),
            _ => (0..random.below(4)).map(|_| random.pick(VALUES)).collect(),
        };
        format!(" {name}={quote}{value}{quote}")
    }

    /// A valid document as a person might type it, with a few pieces lost, swapped or added.
    fn damaged_document(&self, random: &mut SeededRandom) -> Vec<String> {
        let mut pieces = Vec::new();
        for edge in Traverse::new(&self.tree(random)) {
            match (edge, edge.node().name()) {
                (Edge::Open(element), Some(_)) => pieces.push(start_tag(element, random)),
                (Edge::Open(leaf), None) => {
                    let mut piece = String::new();
                    MarkupRules::of(Dialect::Lenient).write_leaf(&mut piece, leaf);
                    let (plain, odd) = random.pick(&[
                        ("\n", "\r\n"),
                        ("é", "&eacute;"),
                        ("a", "&#97;"),
                        ("&amp;", "&"),
                    ]);
                    pieces.push(piece.replace(plain, odd));
                }
                (Edge::Close(_), Some(name)) if !is_void_element(name) && !random.one_in(8) => {
                    pieces.push(format!("</{}>", in_any_case(name, random)));
                }
                (Edge::Close(_), _) => {}
            }
        }
        // The root is a piece, so there is one.
        for _ in 0..random.below(4) {
            let (at, other) = (random.below(pieces.len()), random.below(pieces.len()));
            match random.below(3) {
                0 => pieces[at].clear(),
                1 => pieces.swap(at, other),
                _ => pieces[at] += &self.soup(1, &[], random).concat(),
            }
        }
        pieces
    }
}

fn start_tag(element: &Node, random: &mut SeededRandom) -> String {
    let name = element.name().unwrap_or_default();
    let mut tag = format!("<{}", in_any_case(name, random));
    for attribute in element.attributes() {
        tag = tag
            + random.pick(&[" ", " ", " ", "  ", "\n"])
            + &in_any_case(attribute.name(), random);
        let Some(value) = attribute.value().map(encode_attribute) else { continue };
        tag += &match random.below(6) {
            0 => format!("='{}'", value.replace('\'', "&#39;")),
            1 => format!("={value}"),
            2 => format!(" = \"{value}\""),
            _ => format!("=\"{value}\""),
        };
    }
    tag + if is_void_element(name) { random.pick(&[">", "/>", " />"]) } else { ">" }
}

fn in_any_case(name: &str, random: &mut SeededRandom) -> String {
    if random.one_in(6) { name.to_ascii_uppercase() } else { name.to_owned() }
}
