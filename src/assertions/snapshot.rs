//! The canonical form that snapshot tools store: the normal form of `equivalent`, a block to a line.
//!
//! A line is broken only where white space means nothing, so two pages that are not equivalent never
//! have one snapshot.

use super::Subject;
use crate::diff::{DiffOptions, Display, Layout, lost_in};
use crate::files::LoadError;
use crate::render::MarkupRules;
use crate::syntax::Tag;
use crate::tree::{Category, Edge, Node, Traverse};

/// Blocks that are nested more deeply than this are indented no further, which keeps the size linear.
const MAX_INDENT: usize = 40;

/// `subject` in one spelling for all that is [equivalent](DiffOptions::ignore_equivalent), with each
/// block on a line of its own. Give it to a snapshot tool, such as `insta::assert_snapshot!`.
///
/// # Errors
///
/// If `subject` is past the limits for untrusted input.
pub fn snapshot<'a>(subject: impl Into<Subject<'a>>) -> Result<String, LoadError> {
    snapshot_with(subject, &DiffOptions::default())
}

/// [`snapshot`], without what `also` ignores.
///
/// # Errors
///
/// As for [`snapshot`].
pub fn snapshot_with<'a>(
    subject: impl Into<Subject<'a>>,
    also: &DiffOptions,
) -> Result<String, LoadError> {
    let subject = subject.into();
    let page = subject.read()?.page;
    let normal = also.clone().ignore_equivalent(true).normalize(&page);
    let mut writer = Writer {
        rules: MarkupRules::for_root(normal.document()),
        out: String::new(),
        open: Vec::new(),
        indent: 0,
        is_line_done: true,
    };
    let mut edges = Traverse::uncapped(bare_body(normal.document()).unwrap_or(normal.document()));
    edges.next();
    for edge in edges {
        match edge {
            Edge::Open(node) => writer.open(node),
            Edge::Close(node) => writer.close(node),
        }
    }
    let lost = subject.is_markup().then(|| lost_in(&page, 0, true)).flatten().unwrap_or_default();
    writer.out.extend(lost.iter().map(|lost| format!("\n<!-- unparsed: {:?} -->", lost.text)));
    Ok(writer.out)
}

/// The `body` of a document that has nothing else, as one that was parsed from a fragment has.
fn bare_body(document: &Node) -> Option<&Node> {
    let is_bare = |node: &Node, tag| node.html_tag() == tag && node.attributes().next().is_none();
    let html = document.children().first().filter(|_| document.children().len() == 1)?;
    let (head, body) = (html.children().first()?, html.children().get(1)?);
    let is_empty = is_bare(head, Tag::Head) && head.children().is_empty();
    let is_all = is_bare(html, Tag::Html) && html.children().len() == 2;
    (is_all && is_empty && is_bare(body, Tag::Body)).then_some(body)
}

struct Writer {
    rules: MarkupRules,
    out: String,
    open: Vec<Open>,
    /// How many of the open nodes have lines of their own.
    indent: usize,
    /// Whether whatever comes next begins a line.
    is_line_done: bool,
}

#[derive(Clone, Copy, Default)]
struct Open {
    has_own_line: bool,
    /// Whether a line was broken inside it.
    is_broken: bool,
    is_structure: bool,
    is_verbatim: bool,
    is_raw: bool,
}

impl Writer {
    fn open(&mut self, node: &Node) {
        let (layout, parent) = (Layout::of(node), self.open.last().copied().unwrap_or_default());
        let is_block = match layout.takes_no_room {
            true => self.is_line_done,
            false => layout.display == Display::Break && node.tag() != Tag::Br,
        };
        let has_own_line =
            !parent.is_verbatim && (is_block || (parent.is_structure && node.is_element()));
        if node.category() != Category::TemplateContent && (has_own_line || self.is_line_done) {
            self.break_line();
        }
        match node.as_text() {
            Some(text) if parent.is_raw => self.out.push_str(text),
            _ if node.is_element() => self.rules.write_start_tag(&mut self.out, node),
            _ => self.rules.write_leaf(&mut self.out, node),
        }
        self.indent += usize::from(has_own_line);
        self.open.push(Open {
            has_own_line,
            is_broken: false,
            is_structure: layout.is_structure,
            is_verbatim: layout.verbatim.unwrap_or(parent.is_verbatim),
            is_raw: node.is_element() && self.rules.is_raw(node),
        });
    }

    fn close(&mut self, node: &Node) {
        let Some(own) = self.open.pop() else { return };
        self.indent -= usize::from(own.has_own_line);
        let has_tag = node.is_element();
        if has_tag && !own.is_verbatim && (self.is_line_done || (own.has_own_line && own.is_broken))
        {
            self.break_line();
        }
        self.rules.write_end_tag(&mut self.out, node);
        self.is_line_done = own.has_own_line || (self.is_line_done && !has_tag);
        if let Some(parent) = self.open.last_mut() {
            parent.is_broken |= own.is_broken || own.has_own_line;
        }
    }

    fn break_line(&mut self) {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        self.out.extend(std::iter::repeat_n("  ", self.indent.min(MAX_INDENT)));
        self.is_line_done = false;
    }
}
