//! The last step of `Html::article`: building the content's tree from the selection.
//!
//! Wrappers are unwrapped, but never so that two blocks run together. Nothing here is trusted to be
//! safe: the sanitizer has the last word.

use std::convert::Infallible;
use std::sync::LazyLock;

use super::flat_page::{Entry, FlatPage, HEADINGS, Kind};
use super::links::Links;
use super::plan::{Plan, plan};
use super::selection::Selection;
use crate::content::sanitize::{Cleaner, clean};
use crate::render::conventions::code::{self, PREFORMATTED};
use crate::render::conventions::footnotes::{self, Footnotes};
use crate::render::conventions::style::{self, WhiteSpace};
use crate::syntax::{Tag, TagSet};
use crate::tree::{Derivations, Draft, Node, Rewriter, Traverse, Visit, run_total, walk_nodes};
use crate::{Html, SanitizeOptions};

#[rustfmt::skip]
const ELEMENTS: &[&str] = &[
    "a", "abbr", "b", "bdi", "bdo", "blockquote", "br", "caption", "cite", "code", "dd", "del",
    "details", "dfn", "div", "dl", "dt", "em", "figcaption", "figure", "h1", "h2", "h3", "h4", "h5",
    "h6", "hr", "i", "img", "ins", "kbd", "li", "mark", "ol", "p", "pre", "q", "rp", "rt", "ruby",
    "s", "samp", "small", "strong", "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th",
    "thead", "time", "tr", "u", "ul", "var",
];

/// The elements that mean something in an article. Other blocks are only wrappers.
const MEANINGFUL: TagSet = TagSet::named(ELEMENTS);

const TABLE_PARTS: TagSet = TagSet::named(&["tbody", "td", "tfoot", "th", "thead", "tr"]);

/// The builder unwraps every `span` and removes every `id` of the page, so those that pass are its own.
pub(super) static POLICY: LazyLock<SanitizeOptions> = LazyLock::new(|| {
    SanitizeOptions::toolkit()
        .decode_urls(false)
        .elements(ELEMENTS)
        .attributes(["align", "colspan", "dir", "lang", "rowspan", "title"])
        .allow_attributes("a", ["href"])
        .allow_attributes("img", ["alt", "height", "src", "width"])
        .allow_elements(["span"])
        .allow_attributes("div", ["id"])
        .allow_attributes("li", ["id", "value"])
        .allow_attributes("ol", ["reversed", "start", "type"])
        .allow_attributes("span", ["aria-checked", "role"])
        .allow_classes("a", ["footnote-ref"])
        .allow_classes("span", ["math", "math-*"])
        .allow_attributes("time", ["datetime"])
        .allow_classes("code", ["lang-*", "language-*"])
        .allow_classes("pre", ["lang-*", "language-*"])
});

/// The `selection` of `page` as a tree, with a rule before each of the entries in `posts`.
pub(super) fn shape(
    page: &Html,
    flat: &FlatPage<'_>,
    selection: Selection,
    posts: &[usize],
    footnotes: &Footnotes,
    links: &Links,
) -> Html {
    let mut derivations = Derivations::default();
    let mut builder = ContentBuilder {
        flat,
        links,
        footnotes,
        posts,
        plans: plan(flat, &selection),
        images: &selection.images,
        next: 1,
        open: Vec::new(),
        line_has_content: false,
        breaks: Vec::new(),
    };
    let shaped = run_total(page.document(), &mut builder, &mut derivations);
    let root = clean(&shaped, &mut Cleaner::new(&POLICY, page.dialect()), &mut derivations);
    page.derive(root, derivations).into_cleaned()
}

/// The rewrite that builds the content. It meets the nodes in the order of their entries.
struct ContentBuilder<'s, 'a> {
    flat: &'s FlatPage<'a>,
    links: &'s Links,
    plans: Vec<Plan>,
    footnotes: &'s Footnotes,
    posts: &'s [usize],
    images: &'s [(usize, Node)],
    /// The entry of the next node to be entered.
    next: usize,
    open: Vec<OpenEntry>,
    /// Whether there has been text or an image since the last edge of a kept block.
    line_has_content: bool,
    /// The line breaks since then, which are written only if more content follows.
    breaks: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct OpenEntry {
    entry: usize,
    /// Whether it is the outermost element of a block of code that is kept.
    is_code: bool,
    in_pre: bool,
    in_figure: bool,
    in_heading: bool,
    in_note: bool,
    /// Whether a style makes its line feeds break the line. The style goes, so they become `br`.
    keeps_lines: bool,
}

impl OpenEntry {
    /// The text of `node`, if it has line feeds that are to become `br`.
    fn lines_of(self, node: &Node) -> Option<&str> {
        node.as_text().filter(|text| self.keeps_lines && !self.in_pre && text.contains('\n'))
    }
}

impl ContentBuilder<'_, '_> {
    /// What to do with a node that holds nothing to keep.
    fn enter_unkept(&mut self, index: usize, outer: OpenEntry) -> Visit {
        let (entry, plan) = (&self.flat.entries[index], self.plans[index]);
        let is_place = TABLE_PARTS.contains(entry.tag) && !self.plans[entry.parent].is_layout;
        let is_spacing = outer.in_pre || (self.line_has_content && self.breaks.is_empty());
        match (entry.kind, entry.tag) {
            // An empty cell keeps the others in their columns.
            (_, Tag::Td | Tag::Th) if is_place => Visit::Hollow,
            _ if plan.is_excluded && entry.kind != Kind::Block => Visit::Drop,
            _ if is_place && !plan.is_excluded => Visit::Descend,
            (_, Tag::Br) if outer.in_pre => Visit::Keep,
            (Kind::Block, _) | (_, Tag::Br) => {
                let most = if entry.tag == Tag::Br { 2 } else { 1 };
                if self.line_has_content && self.breaks.len() < most {
                    let own = Some(entry.node).filter(|node| node.tag() == Tag::Br);
                    self.breaks.push(own.map_or_else(|| Node::element("br"), Node::clone));
                }
                Visit::Drop
            }
            (Kind::Blank, _) if outer.lines_of(entry.node).is_some() => Visit::Hollow,
            (Kind::Blank, _) if is_spacing => Visit::Keep,
            (Kind::Inline, _) if self.line_has_content || outer.in_pre => Visit::Descend,
            _ => Visit::Drop,
        }
    }

    fn enter_kept(&mut self, index: usize, outer: OpenEntry) -> Visit {
        let entry = &self.flat.entries[index];
        match entry.kind {
            Kind::Text if outer.lines_of(entry.node).is_some() => Visit::Hollow,
            Kind::Text | Kind::Image => {
                self.line_has_content = true;
                if entry.node.is_text() && self.breaks.is_empty() {
                    Visit::Keep
                } else {
                    Visit::Hollow
                }
            }
            Kind::Inline if outer.in_heading && self.is_permalink(index) => Visit::Drop,
            Kind::Inline if outer.in_note && footnotes::is_backlink(entry.node) => Visit::Drop,
            _ if self.posts.binary_search(&index).is_ok() => {
                self.end_line();
                Visit::DescendAfter(Node::element("hr"))
            }
            Kind::Block => {
                self.end_line();
                Visit::Descend
            }
            _ => Visit::Descend,
        }
    }

    /// Whether this is the `¶` or `#` by which a heading links to itself.
    fn is_permalink(&self, index: usize) -> bool {
        let below = self.flat.below(index);
        below.len() <= 3
            && !self.plans[index].has_images
            && self.flat.entries[index]
                .node
                .attribute("href")
                .is_some_and(|url| url.starts_with('#'))
            && !self.flat.text(below).contains(char::is_alphanumeric)
    }

    /// Whether the entry at `index` is a list of posts, which is only their wrapper.
    fn is_thread(&self, index: usize) -> bool {
        self.posts.first().is_some_and(|&post| self.flat.entries[post].parent == index)
    }

    fn end_line(&mut self) {
        self.line_has_content = false;
        self.breaks.clear();
    }

    /// Puts text, an image or a substitute in place, after the line breaks that it is owed.
    fn leave_content(&mut self, draft: &mut Draft<'_, '_>, index: usize) {
        let source = draft.source();
        let find = |nodes: &[(usize, Node)]| {
            nodes.binary_search_by_key(&index, |(at, _)| *at).ok().map(|at| nodes[at].1.clone())
        };
        let content = find(self.images).or_else(|| find(&self.flat.substitutes));
        let content = draft.derivations.derive(content.unwrap_or_else(|| source.clone()), source);
        self.breaks.drain(..).chain([content]).for_each(|node| draft.push(node));
    }

    /// Puts the lines of a text in place, with `br` between them.
    fn leave_lines(&mut self, draft: &mut Draft<'_, '_>, text: &str) {
        let source = draft.source();
        for (at, line) in text.split('\n').enumerate() {
            if at > 0 && self.line_has_content && self.breaks.len() < 2 {
                self.breaks.push(Node::element("br"));
            }
            if !line.trim_ascii().is_empty() {
                self.line_has_content = true;
                let line = draft.derivations.derive(Node::text(line), source);
                self.breaks.drain(..).chain([line]).for_each(|node| draft.push(node));
            }
        }
    }

    fn leave_link(&self, draft: &mut Draft<'_, '_>, open: OpenEntry) {
        if let Some(number) = self.footnotes.number(draft.source()) {
            let attributes = [("href", &*format!("#fn-{number}")), ("class", "footnote-ref")];
            let link = draft.build().with_attributes(attributes);
            return draft.replace(link);
        }
        let url = draft
            .source()
            .attribute("href")
            .filter(|url| !(open.in_heading && url.starts_with('#')));
        if let Some(url) = url.and_then(|url| self.links.resolve(url)) {
            let link = draft.build().with_attribute("href", url);
            draft.replace(link);
        }
    }

    /// Makes a `pre` of a block of code, with its language as a class and without line numbers.
    fn leave_code(&self, draft: &mut Draft<'_, '_>, index: usize) {
        let source = draft.source();
        let code = code::read(source, Traverse::new(source), style::is_hidden);
        let mut block = match code.needs_styles {
            true => Node::element("pre").with_child(code.text),
            false => draft.build().clone(),
        };
        if block.tag() != Tag::Pre {
            block = block.with_name("pre");
        }
        let ancestors = self.flat.ancestry(index).skip(1).map(|at| self.flat.entries[at].node);
        if let Some(class) =
            code::language(source, ancestors).map(|name| format!("language-{name}"))
            && !walk_nodes(&block).take(3).any(|node| node.has_class(&class))
        {
            block = block.with_attribute("class", class);
        }
        draft.replace(block);
    }
}

impl Rewriter for ContentBuilder<'_, '_> {
    type Error = Infallible;

    fn enter(&mut self, node: &Node) -> Visit {
        let index = self.next;
        let outer = self.open.last().copied().unwrap_or_default();
        let visit = match self.plans[index].is_kept {
            true => self.enter_kept(index, outer),
            false => self.enter_unkept(index, outer),
        };
        let Entry { tag, end, .. } = self.flat.entries[index];
        let descends = matches!(visit, Visit::Descend | Visit::DescendAfter(_));
        self.next = if descends { index + 1 } else { end };
        if descends || matches!(visit, Visit::Hollow) {
            let Plan { is_kept, is_layout, .. } = self.plans[index];
            let is_listing = || tag == Tag::Table && code::is_numbered_listing(node);
            let is_block = || PREFORMATTED.contains(tag) || code::is_styled_block(node);
            let is_code = !outer.in_pre && is_kept && ((!is_layout && is_block()) || is_listing());
            self.open.push(OpenEntry {
                entry: index,
                is_code,
                in_pre: outer.in_pre || is_code || PREFORMATTED.contains(tag),
                in_figure: outer.in_figure || tag == Tag::Figure,
                in_heading: outer.in_heading || HEADINGS.contains(tag),
                in_note: outer.in_note || (tag != Tag::A && self.footnotes.number(node).is_some()),
                keeps_lines: WhiteSpace::keeps_lines_in(node, outer.keeps_lines),
            });
        }
        visit
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        let Some(open) = self.open.pop() else {
            draft.keep();
            return Ok(());
        };
        if let Some(text) = open.lines_of(draft.source()) {
            self.leave_lines(draft, text);
            return Ok(());
        }
        let (Entry { kind, tag, .. }, plan) =
            (self.flat.entries[open.entry], self.plans[open.entry]);
        if kind == Kind::Block {
            self.end_line();
        }
        let parent = self.flat.entries[open.entry].parent;
        let is_post = tag == Tag::Li && self.is_thread(parent);
        let is_wrapper = plan.is_layout
            || tag == Tag::Div
            || !MEANINGFUL.contains(tag)
            || is_post
            || self.is_thread(open.entry);
        let note = self.footnotes.number(draft.source());
        match (kind, tag) {
            (Kind::Text | Kind::Image, _) => self.leave_content(draft, open.entry),
            (Kind::Inline, _) if plan.is_layout || !plan.is_kept => {}
            (Kind::Inline, Tag::A) => self.leave_link(draft, open),
            (Kind::Block, _) if open.is_code => self.leave_code(draft, open.entry),
            _ if note.is_some() => {
                let name = if tag == Tag::Li && !is_wrapper { "li" } else { "div" };
                let id = note.map(|number| ("id", format!("fn-{number}")));
                let note = draft.build().with_name(name).with_attributes(id);
                draft.replace(note);
            }
            (_, Tag::Tt) => rename(draft, "code"),
            (_, Tag::Strike) => rename(draft, "s"),
            (_, Tag::Listing | Tag::Xmp) => rename(draft, "pre"),
            (_, Tag::Li) if !is_wrapper && draft.source().has_attribute("id") => {
                rename(draft, "li")
            }
            (_, Tag::Rt)
                if !self.flat.entries[parent]
                    .node
                    .children()
                    .iter()
                    .take(8)
                    .any(|child| child.tag() == Tag::Rp) =>
            {
                let [open, close] = ["(", ")"].map(|text| Node::element("rp").with_child(text));
                let reading = draft.build().clone();
                draft.clear();
                [open, reading, close].into_iter().for_each(|node| draft.push(node));
            }
            (_, Tag::Table) if !is_wrapper => put_footer_last(draft),
            _ if !is_wrapper => draft.keep(),
            (Kind::Inline, _) => {}
            _ if open.in_pre || open.in_heading => rename(draft, "div"),
            // What it holds keeps itself apart.
            _ if !plan.has_text && (!plan.has_images || open.in_figure) => {}
            _ => rename(draft, if plan.has_blocks { "div" } else { "p" }),
        }
        Ok(())
    }
}

/// Keeps the element under `name`, without its `id`.
fn rename(draft: &mut Draft<'_, '_>, name: &str) {
    let renamed = draft.build().with_name(name).without_attribute("id");
    draft.replace(renamed);
}

fn put_footer_last(draft: &mut Draft<'_, '_>) {
    let table = draft.build();
    let is_footer = |part: &Node| part.tag() == Tag::Tfoot;
    let mut from_footer = table.children().iter().skip_while(|part| !is_footer(part));
    if from_footer.any(|part| part.is_element() && !is_footer(part)) {
        let mut parts = table.children().to_vec();
        parts.sort_by_key(is_footer);
        let table = table.with_children(parts);
        draft.replace(table);
    }
}
