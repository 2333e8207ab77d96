//! Building the content from what was chosen.
//!
//! Wrappers melt away, but never so that two blocks run together. Nothing here is trusted to be
//! safe: the sanitizer has the last word.

use std::convert::Infallible;
use std::sync::LazyLock;

use super::choose::Choice;
use super::links::Links;
use super::survey::{Entry, HEADINGS, Kind, Survey};
use crate::content::sanitize::{Cleaner, clean};
use crate::syntax::{Tag, TagSet, collapse_space};
use crate::tree::{Derivations, Draft, Node, Rewriter, Visit, run_total, walk_nodes};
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

static POLICY: LazyLock<SanitizeOptions> = LazyLock::new(|| {
    SanitizeOptions::default()
        .elements(ELEMENTS)
        .attributes(["align", "colspan", "dir", "lang", "rowspan", "title"])
        .allow_attributes("a", ["href"])
        .allow_attributes("img", ["alt", "height", "src", "width"])
        .allow_attributes("ol", ["start"])
        .allow_attributes("time", ["datetime"])
        .allow_classes("code", ["lang-*", "language-*"])
        .allow_classes("pre", ["lang-*", "language-*"])
});

/// The content of `page`, whose `core` and its ancestors are layout and so leave no element.
pub(super) fn shape(
    page: &Html,
    survey: &Survey<'_>,
    core: usize,
    choice: Choice,
    links: &Links,
) -> Html {
    let mut derivations = Derivations::default();
    let mut shaper = Shaper {
        survey,
        links,
        plans: plan(survey, core, &choice),
        images: choice.images.into_iter(),
        next: 1,
        open: Vec::new(),
        line_has_content: false,
        breaks: Vec::new(),
    };
    let shaped = run_total(page.document(), &mut shaper, &mut derivations);
    let root = clean(&shaped, &mut Cleaner::new(&POLICY, page.dialect()), &mut derivations);
    page.derive(root, derivations).into_cleaned()
}

/// What is known of an entry before the tree is built.
#[derive(Clone, Copy, Default)]
struct Plan {
    /// Whether anything in it is kept.
    is_kept: bool,
    /// Whether it goes, even where empty elements and whitespace stay.
    is_excluded: bool,
    is_layout: bool,
    /// Whether it holds kept text or images that are in no block of their own.
    has_text: bool,
    has_images: bool,
    has_blocks: bool,
}

fn plan(survey: &Survey<'_>, core: usize, choice: &Choice) -> Vec<Plan> {
    let flags = choice.kept.iter().zip(&choice.excluded);
    let mut plans: Vec<Plan> = flags
        .map(|(&is_kept, &is_excluded)| Plan {
            is_kept,
            is_excluded,
            has_text: is_kept,
            ..Plan::default()
        })
        .collect();
    survey.ancestry(core).for_each(|at| plans[at].is_layout = true);
    for (at, _) in &choice.images {
        plans[*at] = Plan { is_kept: true, has_images: true, ..Plan::default() };
    }
    for (at, entry) in survey.entries.iter().enumerate().skip(1).rev() {
        let (plan, is_block) = (plans[at], entry.kind == Kind::Block);
        if plan.is_kept {
            let parent = &mut plans[entry.parent];
            parent.is_kept = true;
            parent.has_text |= plan.has_text && !is_block;
            parent.has_images |= plan.has_images && !is_block;
            parent.has_blocks |= plan.has_blocks || is_block;
        }
    }
    plans
}

/// Meets the nodes in the order of their entries.
struct Shaper<'s, 'a> {
    survey: &'s Survey<'a>,
    links: &'s Links,
    plans: Vec<Plan>,
    images: std::vec::IntoIter<(usize, Node)>,
    /// The entry of the next node to be entered.
    next: usize,
    open: Vec<Open>,
    /// Whether there has been text or an image since the last edge of a kept block.
    line_has_content: bool,
    /// The line breaks since then, which are written only if more content follows.
    breaks: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct Open {
    entry: usize,
    in_pre: bool,
    in_figure: bool,
    in_heading: bool,
}

impl Shaper<'_, '_> {
    /// What to do with a node that holds nothing to keep.
    fn enter_unkept(&mut self, index: usize, outer: Open) -> Visit {
        let (entry, plan) = (&self.survey.entries[index], self.plans[index]);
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
            (Kind::Blank, _) if is_spacing => Visit::Keep,
            (Kind::Inline, _) if self.line_has_content || outer.in_pre => Visit::Descend,
            _ => Visit::Drop,
        }
    }

    fn enter_kept(&mut self, index: usize, outer: Open) -> Visit {
        let entry = &self.survey.entries[index];
        match entry.kind {
            Kind::Text | Kind::Image => {
                self.line_has_content = true;
                if entry.node.is_text() && self.breaks.is_empty() {
                    Visit::Keep
                } else {
                    Visit::Hollow
                }
            }
            Kind::Inline if outer.in_heading && self.is_permalink(index) => Visit::Drop,
            Kind::Block => {
                self.end_line();
                Visit::Descend
            }
            _ => Visit::Descend,
        }
    }

    /// Whether this is the `¶` or `#` by which a heading links to itself.
    fn is_permalink(&self, index: usize) -> bool {
        let below = self.survey.below(index);
        below.len() <= 3
            && !self.plans[index].has_images
            && self.survey.entries[index]
                .node
                .attribute("href")
                .is_some_and(|url| url.starts_with('#'))
            && !self.survey.text(below).contains(char::is_alphanumeric)
    }

    fn end_line(&mut self) {
        self.line_has_content = false;
        self.breaks.clear();
    }

    /// Puts text, an image or a formula in place, after the line breaks that it is owed.
    fn leave_content(&mut self, draft: &mut Draft<'_, '_>, kind: Kind) {
        let source = draft.source();
        let content = match kind {
            Kind::Image => self.images.next().map(|(_, image)| image),
            _ if source.is_text() => Some(source.clone()),
            _ => Some(Node::text(formula(source))),
        };
        let content = content.map(|content| draft.derivations.derive(content, source));
        self.breaks.drain(..).chain(content).for_each(|node| draft.push(node));
    }

    fn leave_link(&self, draft: &mut Draft<'_, '_>, open: Open) {
        let url = draft
            .source()
            .attribute("href")
            .filter(|url| !(open.in_heading && url.starts_with('#')));
        if let Some(url) = url.and_then(|url| self.links.resolve(url)) {
            let link = draft.build().with_attribute("href", url);
            draft.replace(link);
        }
    }
}

impl Rewriter for Shaper<'_, '_> {
    type Error = Infallible;

    fn enter(&mut self, _: &Node) -> Visit {
        let index = self.next;
        let outer = self.open.last().copied().unwrap_or_default();
        let visit = match self.plans[index].is_kept {
            true => self.enter_kept(index, outer),
            false => self.enter_unkept(index, outer),
        };
        let Entry { tag, end, .. } = self.survey.entries[index];
        self.next = if matches!(visit, Visit::Descend) { index + 1 } else { end };
        if matches!(visit, Visit::Descend | Visit::Hollow) {
            self.open.push(Open {
                entry: index,
                in_pre: outer.in_pre || matches!(tag, Tag::Pre | Tag::Listing | Tag::Xmp),
                in_figure: outer.in_figure || tag == Tag::Figure,
                in_heading: outer.in_heading || HEADINGS.contains(tag),
            });
        }
        visit
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        let Some(open) = self.open.pop() else {
            draft.keep();
            return Ok(());
        };
        let (Entry { kind, tag, .. }, plan) =
            (self.survey.entries[open.entry], self.plans[open.entry]);
        if kind == Kind::Block {
            self.end_line();
        }
        let is_wrapper = plan.is_layout || tag == Tag::Div || !MEANINGFUL.contains(tag);
        match (kind, tag) {
            (Kind::Text | Kind::Image, _) => self.leave_content(draft, kind),
            (Kind::Inline, _) if plan.is_layout || !plan.is_kept => {}
            (Kind::Inline, Tag::A) => self.leave_link(draft, open),
            (_, Tag::Tt) => rename(draft, "code"),
            (_, Tag::Strike) => rename(draft, "s"),
            (_, Tag::Listing | Tag::Xmp) => rename(draft, "pre"),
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

fn rename(draft: &mut Draft<'_, '_>, name: &str) {
    let renamed = draft.build().with_name(name);
    draft.replace(renamed);
}

/// A `math` element as text, since the floor lets none through.
fn formula(math: &Node) -> String {
    if let Some(text) = math.attribute("alttext") {
        return text.to_owned();
    }
    let mut text = String::new();
    let mut walk = walk_nodes(math);
    while let Some(node) = walk.next() {
        match node.name() {
            Some("annotation" | "annotation-xml" | "script" | "style") => walk.skip_children(),
            _ => text.push_str(node.as_text().unwrap_or_default()),
        }
    }
    collapse_space(&text)
}
