//! Plain text that keeps lines, table cells and preformatted whitespace.

use super::MarkupRules;
use crate::syntax::Tag;
use crate::syntax::vocabulary::{BLOCK, RAW};
use crate::syntax::words::phrases;
use crate::tree::{Dialect, Edge, Node, Traverse};

/// Writes the text of `node`, without its scripts and styles.
///
/// Blocks and `br` break the line, a tab separates the cells of a row, text below `pre` is kept as
/// it is, and other whitespace collapses. Heading levels, list markers, link targets and `alt` text
/// are lost. A standard tree also loses its templates, and the markup that it holds as text in
/// `iframe`, `noembed`, `noframes` and `noscript`. It takes time linear in the tree.
///
/// ```
/// use coppice_html::{lenient::parse_document, render::render_text};
///
/// let page = parse_document("<h1>Tea</h1><table><tr><td>green<td> 2\n min</table>");
/// assert_eq!(render_text(&page), "Tea\ngreen\t2 min");
/// ```
pub fn render_text(node: &Node) -> String {
    let (mut writer, mut traverse) = (TextWriter::new(node), Traverse::new(node));
    while let Some(edge) = traverse.next() {
        writer.pass(edge, &mut traverse);
    }
    writer.lines.out
}

/// Turns the edges of a tree into text. [`seen_text`](super::seen_text) builds on it.
pub(super) struct TextWriter {
    pub(super) lines: Lines,
    dialect: Dialect,
    /// Whether each open table has had a row, and each open row, by its depth, a cell.
    tables: Vec<bool>,
    rows: Vec<(usize, bool)>,
    open_pres: usize,
}

impl TextWriter {
    pub(super) fn new(root: &Node) -> TextWriter {
        let (lines, dialect) = (Lines::default(), root.dialect());
        TextWriter { lines, dialect, tables: Vec::new(), rows: Vec::new(), open_pres: 0 }
    }

    /// Writes what `edge`, which `traverse` has just given, adds to the text.
    #[inline(always)]
    pub(super) fn pass(&mut self, edge: Edge<'_>, traverse: &mut Traverse<'_>) {
        let TextWriter { lines, dialect, tables, rows, open_pres } = self;
        let tag = edge.node().tag();
        match (edge, tag) {
            (Edge::Open(node), Tag::Other) => match node.as_text() {
                Some(text) if *open_pres > 0 => lines.write(text),
                Some(text) => lines.write_words(text),
                None => {}
            },
            (Edge::Open(node), _) if holds_no_prose(node, *dialect) => traverse.skip_children(),
            (Edge::Open(_), Tag::Tr) => {
                lines.separate('\n', tables.last_mut());
                rows.push((traverse.depth(), false));
            }
            (Edge::Open(_), Tag::Td | Tag::Th) => {
                let row = rows.last_mut().filter(|(depth, _)| depth + 1 == traverse.depth());
                lines.separate('\t', row.map(|(_, has_cell)| has_cell));
            }
            (Edge::Close(_), Tag::Tr) => drop(rows.pop()),
            (Edge::Open(_), Tag::Table) => tables.push(false),
            (Edge::Close(_), Tag::Table) => drop(tables.pop()),
            (Edge::Open(_), Tag::Pre) => *open_pres += 1,
            (Edge::Close(_), Tag::Pre) => *open_pres -= 1,
            _ => {}
        }
        if BLOCK.with(Tag::Br).contains(tag) && !matches!(tag, Tag::Tr | Tag::Td | Tag::Th) {
            lines.part(PendingSpace::Break);
        }
    }
}

fn holds_no_prose(element: &Node, dialect: Dialect) -> bool {
    match element.html_tag() {
        Tag::Xmp | Tag::Plaintext => false,
        Tag::Template => dialect.is_standard(),
        _ => RAW.contains(element.tag()) || MarkupRules::of(dialect).is_raw(element),
    }
}

/// Whitespace that is written only if more text follows.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PendingSpace {
    #[default]
    None,
    Space,
    Break,
}

#[derive(Default)]
pub(super) struct Lines {
    pub(super) out: String,
    pending_space: PendingSpace,
    /// Whether text has been written since the start or the last separator.
    begun: bool,
}

impl Lines {
    /// Puts at least `space` between what has been written and what follows.
    pub(super) fn part(&mut self, space: PendingSpace) {
        self.pending_space = self.pending_space.max(space);
    }

    /// The text that the next would touch, which is none if white space is to come between.
    pub(super) fn touched(&self) -> &str {
        if self.pending_space == PendingSpace::None { &self.out } else { "" }
    }

    pub(super) fn write(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        match std::mem::take(&mut self.pending_space) {
            PendingSpace::Space if self.begun => self.out.push(' '),
            PendingSpace::Break if self.begun => self.out.push('\n'),
            _ => {}
        }
        self.out.push_str(text);
        self.begun = true;
    }

    pub(super) fn write_words(&mut self, text: &str) {
        for (blank, phrase) in phrases(text) {
            if !blank.is_empty() {
                self.part(PendingSpace::Space);
            }
            self.write(phrase);
        }
    }

    /// Writes `separator` before every member of a group but the first.
    fn separate(&mut self, separator: char, group_begun: Option<&mut bool>) {
        if group_begun.is_some_and(|begun| std::mem::replace(begun, true)) {
            self.out.push(separator);
            self.begun = false;
        }
    }
}
