//! Building the valid pages of `Generator::documents`. Each element stands where HTML lets it, so no
//! parser has anything to repair.

use super::{Generator, Vocabulary};
use crate::random::SeededRandom;
use crate::render::render_html;
use crate::syntax::{is_block_element, is_void_element};
use crate::testing::parse_as;
use crate::tree::AttributeBuf;
use crate::{Html, Node};

/// How deep free content nests. It bounds the recursion here, and with the parts of tables keeps a
/// page under the lenient cap.
const MAX_NESTING: usize = 10;

/// Elements that may not be inside their own kind.
const UNNESTED: &[&str] = &["a", "button", "form", "label", "nobr", "ruby"];

/// Names that are part of the page's frame, or obsolete and parsed in ways of their own.
#[rustfmt::skip]
const NOT_CONTENT: &[&str] = &[
    "base", "basefont", "bgsound", "body", "frame", "frameset", "head", "html", "image", "keygen", "link",
    "listing", "meta", "noembed", "noframes", "param", "plaintext", "rb", "rtc", "selectedcontent", "title", "xmp",
];

impl Generator {
    pub(in crate::testing) fn make_document(&self, random: &mut SeededRandom) -> Html {
        let source = render_html(&self.tree(random));
        // No page of the largest size is past a limit, unless the vocabulary's words are huge.
        parse_as(self.dialect, &source).unwrap_or_else(|_| {
            Html::from_document(Html::parse(source).document().with_dialect(self.dialect))
        })
    }

    /// A document as it is built, before any parser has seen it.
    pub(super) fn tree(&self, random: &mut SeededRandom) -> Node {
        let is_whole = self.dialect.is_standard() || (self.size >= 8 && random.one_in(5));
        let mut author = Author::new(self, random);
        let mut content = Vec::new();
        while author.budget > 0 {
            author.add_content(&mut content, true);
        }
        Node::document(if is_whole { author.frame(content) } else { content })
    }

    pub(in crate::testing) fn make_node(&self, random: &mut SeededRandom) -> Node {
        match random.below(10) {
            0 => self.make_text(random),
            1 => self.make_comment(random),
            _ => Author::new(self, random)
                .any_element(true)
                .unwrap_or_else(|| self.make_text(random)),
        }
    }

    pub(in crate::testing) fn make_text(&self, random: &mut SeededRandom) -> Node {
        Node::text(self.vocabulary.phrase(random))
    }

    pub(in crate::testing) fn make_comment(&self, random: &mut SeededRandom) -> Node {
        comment(&self.vocabulary, random)
    }

    pub(in crate::testing) fn make_attribute(&self, random: &mut SeededRandom) -> AttributeBuf {
        self.vocabulary.any_attribute(random)
    }

    pub(in crate::testing) fn make_doctype(&self, random: &mut SeededRandom) -> Node {
        let (public, system) = random.pick(&[
            (None, None),
            (None, Some("about:legacy-compat")),
            (Some("-//W3C//DTD HTML 4.01 Transitional//EN"), None),
            (Some("-//W3C//DTD HTML 4.01//EN"), Some("http://www.w3.org/TR/html4/strict.dtd")),
        ]);
        Node::doctype("html", public, system)
    }
}

fn comment(vocabulary: &Vocabulary, random: &mut SeededRandom) -> Node {
    Node::comment(format!(" {} ", vocabulary.phrase(random).replace("--", "-").replace('>', "")))
}

struct Author<'a> {
    vocabulary: &'a Vocabulary,
    random: &'a mut SeededRandom,
    /// How many more nodes there may be. An element that is begun still gets the parts it needs.
    budget: usize,
    /// The elements that are being filled with free content.
    open: Vec<&'a str>,
}

impl<'a> Author<'a> {
    fn new(generator: &'a Generator, random: &'a mut SeededRandom) -> Author<'a> {
        let budget = generator.size.min(1 + random.below(generator.size.max(1)));
        Author { vocabulary: &generator.vocabulary, random, budget, open: Vec::new() }
    }

    fn frame(&mut self, content: Vec<Node>) -> Vec<Node> {
        let mut head = self.start("head");
        for name in ["meta", "title", "link"] {
            if self.vocabulary.elements.iter().any(|own| own == name) && self.random.one_in(2) {
                head = head.with_child(self.element(name, false));
            }
        }
        let body = self.start("body").with_children(content);
        vec![Node::doctype("html", None, None), self.start("html").with_children([head, body])]
    }

    /// Adds one node to `row`: a block only if `allows_blocks`, and never text after text.
    fn add_content(&mut self, row: &mut Vec<Node>, allows_blocks: bool) {
        let follows_text = row.last().is_some_and(Node::is_text);
        let node = match self.random.below(24) {
            0 => Some(comment(self.vocabulary, self.random)),
            1 | 2 if !follows_text => Some(Node::text(self.random.pick(&[" ", "\n", "\n  "]))),
            case if !follows_text && case < if allows_blocks { 7 } else { 15 } => None,
            _ => self.any_element(allows_blocks),
        };
        if !node.as_ref().is_some_and(Node::is_element) {
            self.budget = self.budget.saturating_sub(1);
        }
        row.extend(node.or_else(|| (!follows_text).then(|| self.text())));
    }

    fn text(&mut self) -> Node {
        Node::text(self.vocabulary.phrase(self.random))
    }

    /// An element of the vocabulary that may stand here, if a few tries find one.
    fn any_element(&mut self, allows_blocks: bool) -> Option<Node> {
        let name = (0..4).find_map(|_| {
            let name = whole_of(self.random.any_of(&self.vocabulary.elements)?);
            let fits = (allows_blocks || !is_block_element(name))
                && !(UNNESTED.contains(&name) && self.open.contains(&name));
            (fits && !NOT_CONTENT.contains(&name)).then_some(name)
        })?;
        Some(self.element(name, allows_blocks))
    }

    /// An element with attributes, and as yet no children.
    fn start(&mut self, name: &str) -> Node {
        self.budget = self.budget.saturating_sub(1);
        Node::element(name).with_attributes(self.vocabulary.attributes_for(name, self.random))
    }

    fn element(&mut self, name: &'a str, is_among_blocks: bool) -> Node {
        let element = self.start(name);
        let children = match name {
            "ul" | "ol" | "menu" | "dir" => self.several(&["li"]),
            "dl" => self.several(&["dt", "dd"]),
            "table" => {
                let mut parts = Vec::new();
                for (part, rarity) in [("caption", 6), ("thead", 3), ("tbody", 1), ("tfoot", 8)] {
                    if self.random.one_in(rarity) {
                        parts.push(self.element(part, true));
                    }
                }
                parts
            }
            "thead" | "tbody" | "tfoot" => self.several(&["tr"]),
            "tr" if self.random.one_in(4) => self.several(&["th"]),
            "tr" => self.several(&["td"]),
            "select" | "datalist" => self.several(&["option"]),
            "hgroup" => self.several(&["h2"]),
            "ruby" => vec![self.text(), self.start("rt").with_child(self.text())],
            "svg" => vec![self.start("path")],
            "math" => vec![self.start("mi").with_child("x")],
            "figure" => {
                [self.content(name, true), self.several_at_most(1, &["figcaption"])].concat()
            }
            "details" => [self.several_at_most(1, &["summary"]), self.content(name, true)].concat(),
            "script" => vec![self.random.pick(&["go()", "if (a < b && c) d = '<p>';"]).into()],
            "style" => vec![self.random.pick(&["p { margin: 0 }", "a > b { color: red }"]).into()],
            "noscript" => vec!["Scripts are off.".into()],
            "option" | "textarea" | "title" => vec![self.text()],
            _ if name == "iframe" || is_void_element(name) => vec![],
            "a" | "del" | "ins" => self.content(name, is_among_blocks),
            "p" | "pre" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "summary" | "dt" => {
                self.content(name, false)
            }
            _ => self.content(name, is_block_element(name)),
        };
        element.with_children(children)
    }

    fn several(&mut self, names: &[&'a str]) -> Vec<Node> {
        self.several_at_most(5, names)
    }

    /// The elements called `names`, once and then up to `most` times.
    fn several_at_most(&mut self, most: usize, names: &[&'a str]) -> Vec<Node> {
        let mut row = Vec::new();
        for left in (1..=1 + self.random.below(most)).rev() {
            // Each gets its share, or the first would often leave nothing for the others.
            let saved = self.budget - self.budget / left;
            self.budget -= saved;
            row.extend(names.iter().map(|name| self.element(name, true)));
            self.budget += saved;
            if self.budget == 0 {
                break;
            }
        }
        row
    }

    fn content(&mut self, parent: &'a str, allows_blocks: bool) -> Vec<Node> {
        let mut row = Vec::new();
        self.open.push(parent);
        for _ in 0..self.random.pick(&[0, 1, 1, 1, 1, 2, 2, 3, 3, 5]) {
            if self.budget > 0 && self.open.len() < MAX_NESTING {
                self.add_content(&mut row, allows_blocks);
            }
        }
        self.open.pop();
        row
    }
}

/// The element that brings a `name` with it, which for most is that one itself.
fn whole_of(name: &str) -> &str {
    match name {
        "li" => "ul",
        "dt" | "dd" => "dl",
        "caption" | "col" | "colgroup" | "tbody" | "td" | "tfoot" | "th" | "thead" | "tr" => {
            "table"
        }
        "optgroup" | "option" => "select",
        "rp" | "rt" => "ruby",
        "figcaption" => "figure",
        "summary" => "details",
        _ => name,
    }
}
