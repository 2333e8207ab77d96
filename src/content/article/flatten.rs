//! The one walk over the tree that makes a [`FlatPage`]. It decides what each node is to a reader,
//! cuts the text into passages, and measures them.

use super::flat_page::{Entry, FlatPage, HEADINGS, Kind, Passage, Within};
use super::{images, substitutes};
use crate::content::sanitize::floor::UNSAFE;
use crate::render::conventions::embed::EMBEDS;
use crate::render::conventions::formula::Formulas;
use crate::render::conventions::{checkbox_state, code, footnotes, raw_text};
use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{Tag, TagSet, is_blank, words};
use crate::tree::{Category, Edge, Node, Traverse};

const BLOCKS: TagSet = BLOCK.union(TagSet::named(&["body", "head", "html", "listing", "xmp"]));

/// Elements with nothing to read in them, beside those that the sanitizer removes.
#[rustfmt::skip]
const UNREAD: TagSet = TagSet::named(&[
    "canvas", "datalist", "label", "map", "noembed", "noframes", "title",
]);

/// An open element.
#[derive(Clone, Copy, Default)]
struct OpenElement {
    entry: usize,
    block: usize,
    block_depth: usize,
    link: Option<usize>,
    /// The outermost `pre` or `code`.
    code: Option<usize>,
    within: Within,
}

struct Flattener<'a> {
    flat: FlatPage<'a>,
    formulas: Formulas<'a>,
    /// The icon that is the value of the open cell, and its label.
    icon: Option<(&'a Node, String)>,
    open: Vec<OpenElement>,
    passage: Option<Passage>,
    /// The fewest elements that were open at any time since the passage began.
    fewest_open: usize,
    last_text: &'a str,
    after_break: bool,
}

impl<'a> FlatPage<'a> {
    pub(super) fn of(root: &'a Node) -> FlatPage<'a> {
        let mut flattener = Flattener {
            flat: FlatPage::default(),
            formulas: Formulas::new(root),
            icon: None,
            open: Vec::new(),
            passage: None,
            fewest_open: 0,
            last_text: "",
            after_break: false,
        };
        // Shared subtrees can make the count absurd, so it is only a start.
        flattener.flat.entries.reserve(root.expanded_nodes().min(1 << 20));
        let mut traverse = Traverse::new(root);
        while let Some(edge) = traverse.next() {
            match edge {
                Edge::Open(node) if flattener.open(node) => {}
                Edge::Open(_) => {
                    traverse.skip_children();
                    traverse.next();
                }
                Edge::Close(_) => flattener.close(),
            }
        }
        flattener.flat
    }
}

impl<'a> Flattener<'a> {
    /// Adds an entry for `node`, and returns whether its children are to have entries too.
    #[inline]
    fn open(&mut self, node: &'a Node) -> bool {
        let index = self.flat.entries.len();
        let outer = self.open.last().copied().unwrap_or_default();
        let tag = node.tag();
        let kind = match node.as_text() {
            Some(text) => self.text(text, index, outer),
            None => self.kind_of(node, index, outer),
        };
        self.flat.entries.push(Entry { node, tag, kind, parent: outer.entry, end: index + 1 });
        if !matches!(kind, Kind::Inline | Kind::Block) {
            return false;
        }

        let mut inner = OpenElement { entry: index, ..outer };
        if kind == Kind::Block {
            self.end_passage();
            (inner.block, inner.block_depth) = (index, self.open.len());
        }
        match tag {
            Tag::A => {
                if let Some(url) = node.attribute("href") {
                    inner.link = Some(self.flat.urls.len());
                    self.flat.urls.push(url);
                    if url.starts_with('#') && !self.flat.may_have_footnotes {
                        let is_raised = self.flat.entries[outer.entry].tag == Tag::Sup;
                        self.flat.may_have_footnotes = footnotes::may_take_part(node, is_raised);
                    }
                }
            }
            Tag::Br if std::mem::replace(&mut self.after_break, true) => self.end_passage(),
            Tag::Pre | Tag::Listing | Tag::Xmp => inner.within.pre = true,
            Tag::Li | Tag::Dt | Tag::Dd => inner.within.item = true,
            Tag::Blockquote => inner.within.quote = true,
            Tag::Td | Tag::Th | Tag::Caption => {
                inner.within.cell = Some(index);
                self.icon = substitutes::icon_label(node);
            }
            Tag::Button => inner.within.heading = true,
            // A heading that was left unclosed does not make headings of the paragraphs after it.
            Tag::P => inner.within.heading = false,
            _ => inner.within.heading |= HEADINGS.contains(tag),
        }
        inner.within.pre |= code::is_styled_block(node);
        if matches!(tag, Tag::Pre | Tag::Code) {
            inner.code.get_or_insert(index);
        }
        self.open.push(inner);
        true
    }

    #[inline]
    fn close(&mut self) {
        let Some(OpenElement { entry, block, .. }) = self.open.pop() else { return };
        self.flat.entries[entry].end = self.flat.entries.len();
        self.fewest_open = self.fewest_open.min(self.open.len());
        if block == entry {
            self.end_passage();
        }
    }

    #[inline]
    fn kind_of(&mut self, node: &'a Node, index: usize, outer: OpenElement) -> Kind {
        let tag = node.tag();
        if matches!(tag, Tag::Html | Tag::Link | Tag::Meta | Tag::Script | Tag::Title) {
            self.flat.declarations.push(node);
        }
        if let Some(kind) = self.substitute(node, index, outer) {
            return kind;
        } else if tag == Tag::Noscript {
            self.flat.noscripts.push(node);
        }
        match (node.category(), tag) {
            (Category::Document, _) => Kind::Block,
            (Category::Element, Tag::Img) => Kind::Image,
            (Category::Element, Tag::Noscript) if images::may_stand_in(node) => Kind::Image,
            (Category::Element, _) if EMBEDS.contains(tag) => Kind::Image,
            (Category::Element, Tag::Button) if outer.within.heading => Kind::Inline,
            (Category::Element, Tag::Button) if is_question(node) => Kind::Block,
            (Category::Element, Tag::Label) if outer.within.item && is_task(node) => Kind::Inline,
            // Some frameworks put the whole page in a form.
            (Category::Element, _) if BLOCKS.contains(tag) && tag != Tag::Dialog => Kind::Block,
            (Category::Element, _) if !UNSAFE.union(UNREAD).contains(tag) => Kind::Inline,
            _ => Kind::Unread,
        }
    }

    /// Notes what `node` is to be written as, if it has a substitute, and returns its kind.
    #[inline]
    fn substitute(&mut self, node: &'a Node, index: usize, outer: OpenElement) -> Option<Kind> {
        // Each counts as a short word, whatever it is written as.
        let (substitute, outer) = if self.open.is_empty() {
            return None;
        } else if let Some((_, label)) = self.icon.take_if(|(icon, _)| Node::ptr_eq(icon, node)) {
            (Node::text(label), outer)
        } else if node.tag() == Tag::Input && outer.within.item && self.passage.is_none() {
            let is_task = node.has_attribute("disabled") || !node.has_attribute("name");
            (substitutes::checkbox(checkbox_state(node).filter(|_| is_task)?), outer)
        } else {
            let formula = self.formulas.read(node)?;
            if formula.tex.is_empty() {
                return Some(Kind::Unread);
            }
            (
                substitutes::formula(&formula),
                OpenElement { code: outer.code.or(Some(index)), ..outer },
            )
        };
        self.flat.substitutes.push((index, substitute));
        Some(self.text("word", index, outer))
    }

    #[inline]
    fn text(&mut self, text: &'a str, index: usize, outer: OpenElement) -> Kind {
        let length = length(text);
        if length == 0 {
            return Kind::Blank;
        }
        if self.passage.is_none() {
            self.fewest_open = self.open.len();
        }
        let passage = self.passage.get_or_insert_with(|| Passage {
            entries: index..index,
            block: outer.block,
            depth: outer.block_depth,
            within: outer.within,
            ..Passage::default()
        });
        passage.entries.end = index + 1;
        let around = &self.open[self.fewest_open - 1];
        // In code, a class like `comment` names a colour.
        passage.holder = around.code.unwrap_or(around.entry);
        passage.length += length;
        passage.is_technical |= outer.code.is_some();
        passage.is_signature |=
            outer.within.heading && (outer.code.is_some() || is_like_code(text));
        if outer.link.is_some() {
            passage.linked += length;
            passage.links += usize::from(passage.link != outer.link);
            passage.link = outer.link;
        }
        // A footnote's number follows the full stop.
        if length > 4 || self.last_text.is_empty() || ends_sentence(text) {
            self.last_text = text;
        }
        self.after_break = false;
        Kind::Text
    }

    #[inline]
    fn end_passage(&mut self) {
        if let Some(passage) = self.passage.take() {
            let ends_sentence = ends_sentence(std::mem::take(&mut self.last_text));
            self.flat.passages.push(Passage { ends_sentence, ..passage });
        }
    }
}

/// Whether `button` is the question of an accordion, which opens its answer.
fn is_question(button: &Node) -> bool {
    let has_heading =
        [Tag::H2, Tag::H3, Tag::H4, Tag::H5].iter().any(|&tag| button.may_contain(tag));
    let asks = || button.expanded_nodes() < 24 && raw_text(button).contains(['?', '？']);
    let is_toggle = || {
        let is_named =
            |list: &str| ["accordion", "faq", "question"].iter().any(|word| list.contains(word));
        button.has_attribute("aria-expanded")
            || button.has_attribute("aria-controls")
            || button.attribute("class").is_some_and(is_named)
    };
    has_heading || (is_toggle() && asks())
}

/// Whether `label` has a checkbox that is only for show.
fn is_task(label: &Node) -> bool {
    label
        .children()
        .iter()
        .any(|child| child.tag() == Tag::Input && child.has_attribute("disabled"))
}

fn is_like_code(text: &str) -> bool {
    text.starts_with(['(', '<'])
        || text
            .as_bytes()
            .windows(2)
            .any(|pair| matches!(pair, [b'a'..=b'z', b'(' | b'<'] | b"::" | b"->"))
}

/// How much `text` says, in letters of English or their like. A character of three bytes, which is
/// a syllable or a word in most scripts that use them, counts as two.
#[inline]
fn length(text: &str) -> usize {
    let of_phrase = |phrase: &str| match phrase.is_ascii() {
        true => phrase.len(),
        false => phrase.chars().map(|c| c.len_utf8().div_ceil(2)).sum(),
    };
    words::phrases(text.trim_ascii()).map(|(_, phrase)| of_phrase(phrase)).sum()
}

fn ends_sentence(text: &str) -> bool {
    let closes = |c: char| is_blank(c) || "\"')]’”»«“」』）".contains(c);
    text.trim_end_matches(closes).ends_with(|c| ".!?:;。！？：؟۔।։።".contains(c))
}
