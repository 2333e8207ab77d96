//! Turning what Google Docs, Word, Quill and code editors put on the clipboard into plain semantic HTML.
//!
//! They say with styles what HTML has elements for. [`styles`] reads those, and [`lists`] builds
//! lists out of Word's paragraphs and Quill's flat items.
//! Each node's result depends on that node alone, so this can be a
//! stage of a [`Pass`].

mod lists;
mod styles;

use std::convert::Infallible;

use crate::Html;
use crate::edit::pass::{Pass, Stage, StageCache};
use crate::render::conventions::style::{self, WhiteSpace};
use crate::render::conventions::{checkbox_state, code};
use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{Tag, TagSet, is_blank};
use crate::tree::{Attribute, Derivations, Draft, Node, Rewriter, Traverse, Visit, run_total};

/// Elements that [`styles`] makes, of which two in a row are joined.
const FORMATS: TagSet = TagSet::named(&["code", "em", "s", "strong", "sub", "sup", "u"]);

impl Html {
    /// Turns markup pasted from Google Docs, Word or Quill into plain semantic HTML, in linear time.
    ///
    /// Inline styles become `strong`, `em`, `u`, `s`, `sub`, `sup` and `code`, and Word's list
    /// paragraphs become lists. Style sheets, other styles, empty paragraphs and the editors' own
    /// elements, classes and comments go. This makes nothing safe: sanitize the result.
    ///
    /// ```
    /// let pasted = r#"<b style="font-weight:normal"><p>plain <span style="font-weight:700">bold</span></p></b>"#;
    /// let plain = coppice_html::Html::parse_standard(pasted)?.normalize_pasted();
    /// assert_eq!(plain.to_markdown(), "plain **bold**\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn normalize_pasted(&self) -> Html {
        let mut derivations = Derivations::default();
        let root = run_total(self.document(), &mut Normalizer, &mut derivations);
        self.derive(root, derivations)
    }
}

impl Pass {
    /// [`Html::normalize_pasted`] as a pass.
    pub fn normalize_pasted() -> Pass {
        Pass::of(Normalizer)
    }
}

struct Normalizer;

impl Stage for Normalizer {
    fn name(&self) -> &'static str {
        "normalize_pasted"
    }

    fn run_afresh(&self, page: &Html) -> Html {
        page.normalize_pasted()
    }

    fn run_after(&self, last: Option<StageCache>, page: &Html) -> (Html, StageCache) {
        StageCache::run(last, page, Normalizer, |root, _| root)
    }
}

impl Rewriter for Normalizer {
    type Error = Infallible;
    const JOINS_TEXT: bool = true;

    fn enter(&mut self, node: &Node) -> Visit {
        let is_editors = |comment: &str| {
            ["[if", "[endif", "StartFragment", "EndFragment"]
                .iter()
                .any(|start| comment.starts_with(start))
        };
        match node.tag() {
            Tag::Link | Tag::Meta | Tag::Style => Visit::Drop,
            Tag::Br if node.has_class("Apple-interchange-newline") => Visit::Drop,
            Tag::Span if node.has_class("ql-ui") && node.children().is_empty() => Visit::Drop,
            _ if code::is_styled_block(node) => Visit::Hollow,
            Tag::Math | Tag::Script | Tag::Svg | Tag::Template => Visit::Keep,
            _ if node.has_name("xml") || node.as_comment().is_some_and(is_editors) => Visit::Drop,
            _ if node.is_element() => Visit::Descend,
            _ => Visit::Keep,
        }
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        let source = draft.source();
        if code::is_styled_block(source) {
            let code = code::read(source, Traverse::new(source), is_hidden).text;
            let block = source.with_name("pre").with_children([code.trim_end_matches('\n')]);
            draft.replace(plain(source, block));
            return Ok(());
        }
        let (formats, is_wrapper) = (styles::formats(source), is_wrapper(source));
        let white_space = WhiteSpace::of(source);
        if is_wrapper && formats.is_empty() && white_space.is_none() {
            return Ok(());
        }
        draft.join_text();
        let built = draft.build().clone();
        let lined = white_space.and_then(|kept| styles::with_line_breaks(&built, kept));
        let mut children = tidy(source, lined.as_ref().unwrap_or(&built).children().to_vec());
        if !children.iter().all(is_space) {
            for name in formats {
                children = vec![
                    Node::element(name).with_dialect(source.dialect()).with_children(children),
                ];
            }
        }
        let is_empty_paragraph = source.tag() == Tag::P
            && children.iter().all(|child| is_space(child) || child.tag() == Tag::Br);
        if is_wrapper || is_empty_paragraph {
            draft.clear();
            children.into_iter().filter(|_| is_wrapper).for_each(|child| draft.push(child));
            return Ok(());
        }
        let is_same = children.len() == built.children().len()
            && children.iter().zip(built.children()).all(|(a, b)| Node::ptr_eq(a, b));
        let mut node = if is_same { built.clone() } else { built.with_children(children) };
        if source.is_element() {
            node = lists::as_item(source, &node).unwrap_or_else(|| plain(source, node));
        }
        if !Node::ptr_eq(&node, &built) {
            draft.replace(node);
        }
        Ok(())
    }
}

/// Whether `element` means nothing once its styles have been read.
fn is_wrapper(element: &Node) -> bool {
    let is_bookmark =
        |name: &str| ["OLE_LINK", "_GoBack", "_Hlk"].iter().any(|start| name.starts_with(start));
    let is_meaningless = match element.tag() {
        Tag::Span => !element.attributes().any(|own| is_kept(element, own) && own.name() != "lang"),
        Tag::Font => true,
        Tag::A => {
            !element.has_attribute("href") && element.attribute("name").is_some_and(is_bookmark)
        }
        // Office's own elements, such as `o:p`.
        Tag::Other => element.name().is_some_and(|name| name.contains(':')),
        _ => styles::is_undone(element),
    };
    is_meaningless && !is_hidden(element)
}

fn is_hidden(element: &Node) -> bool {
    style::is_undisplayed(element) || style::property(element, "mso-hide") == Some("all")
}

fn is_kept(element: &Node, attribute: Attribute<'_>) -> bool {
    let value = attribute.value().unwrap_or_default();
    match attribute.name() {
        "style" | "aria-level" => false,
        "class" => !["Mso", "Apple-", "WordSection", "SpellE", "GramE", "kix-"]
            .iter()
            .any(|start| value.starts_with(start)),
        "id" => !value.starts_with("docs-internal-guid"),
        "dir" => value != "ltr",
        "role" | "aria-checked" => !matches!(element.tag(), Tag::P | Tag::Li),
        name => !name.contains(':'),
    }
}

/// `node`, which was made of `source`, under the name and with the attributes that say what its
/// styles and classes said.
fn plain(source: &Node, mut node: Node) -> Node {
    if !source.attributes().all(|own| is_kept(source, own)) {
        node = node.with_attributes(source.attributes().filter(|own| is_kept(source, *own)));
    }
    if is_hidden(source) && !node.has_attribute("hidden") && source.tag() != Tag::Dialog {
        node = node.with_attribute("hidden", "");
    }
    match source.tag() {
        Tag::P if source.has_class("MsoTitle") => node.with_name("h1"),
        Tag::P if source.has_class("MsoQuote") || source.has_class("MsoIntenseQuote") => {
            node.with_name("blockquote")
        }
        Tag::Ol => lists::with_numerals(source, node),
        _ => node,
    }
}

fn is_space(node: &Node) -> bool {
    node.as_text().is_some_and(|text| text.chars().all(is_blank))
}

/// The rewritten `children` of `parent`, without the editors' habits among them.
fn tidy(parent: &Node, mut children: Vec<Node>) -> Vec<Node> {
    match parent.tag() {
        // A link is underlined anyway.
        Tag::A => children = unwrap(children, Tag::U),
        Tag::Ul | Tag::Ol => children = lists::nest_in_items(children),
        Tag::Li => {
            if children.iter().filter(|child| child.tag() == Tag::P).count() == 1 {
                children = unwrap(children, Tag::P);
            }
            if parent.attribute("role") == Some("checkbox") {
                let bare = Node::element("span").with_attributes(parent.attributes());
                children.retain(|child| {
                    !(child.tag() == Tag::Img && child.has_attribute("aria-roledescription"))
                });
                children.insert(0, lists::checkbox(checkbox_state(&bare) == Some(true)));
            }
        }
        _ => {}
    }
    let mut tidied: Vec<Node> = Vec::with_capacity(children.len());
    let is_format = |node: &Node| FORMATS.contains(node.tag()) && node.attributes().len() == 0;
    let mut follows_block = false;
    for run in children.chunk_by(|a, b| is_format(a) && is_format(b) && a.tag() == b.tag()) {
        // Google Docs writes an empty paragraph as a `br` between blocks.
        if run[0].tag() == Tag::Br && follows_block {
            continue;
        }
        follows_block = BLOCK.contains(run[0].tag()) || (follows_block && is_space(&run[0]));
        tidied.push(match run {
            [only] => only.clone(),
            _ => run[0].with_children(joined(run.iter().flat_map(Node::children).cloned())),
        });
    }
    lists::gather(lists::with_quill_items(tidied))
}

/// `children`, with the content of each element called `tag` in its place.
fn unwrap(children: Vec<Node>, tag: Tag) -> Vec<Node> {
    if !children.iter().any(|child| child.tag() == tag) {
        return children;
    }
    joined(
        children.into_iter().flat_map(|child| {
            if child.tag() == tag { child.children().to_vec() } else { vec![child] }
        }),
    )
}

/// `nodes`, with each run of text as one node.
fn joined(nodes: impl Iterator<Item = Node>) -> Vec<Node> {
    let nodes: Vec<Node> = nodes.collect();
    let join = |run: &[Node]| match run {
        [only] => only.clone(),
        _ => Node::text(run.iter().filter_map(Node::as_text).collect::<String>()),
    };
    nodes.chunk_by(|a, b| a.is_text() && b.is_text()).map(join).collect()
}
