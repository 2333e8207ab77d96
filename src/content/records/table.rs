//! [`Table`]: the cells of a `table` laid out on a grid, as a browser places them.

use std::ops::Range;

use super::field::text_in;
use crate::render::conventions::cells::spans;
use crate::render::conventions::style::{is_only_invisible, is_undisplayed};
use crate::syntax::Tag;
use crate::tree::{Node, walk_nodes};

/// A span is a few bytes however many slots it fills, so the grid's slots and text are limited to
/// this many times the table's nodes and text, beyond an allowance that any table has.
const MAX_EXPANSION: usize = 256;
const FREE_EXPANSION: usize = 1 << 20;
const MAX_SLOTS: usize = 1 << 25;

/// Marks a slot that no cell covers. It is the index of an empty text.
const EMPTY: u32 = 0;

/// The text of a table as a rectangle, in which a cell is repeated in every slot that it spans.
///
/// The rows of `thead` come first and those of `tfoot` last. A `rowspan` ends with its group of
/// rows. A table inside a cell is part of that cell's text, and the caption is left out. So is
/// all that is hidden.
///
/// ```
/// use coppice_html::{Html, records::Table};
///
/// let page = Html::parse("<table><tr><th rowspan=2>Ash<td>1<tr><td>2<tr><td>end</table>");
/// let table = Table::new(&page.document().children()[0])?;
/// let rows: Vec<Vec<&str>> = table.rows().map(Iterator::collect).collect();
/// assert_eq!(rows, [["Ash", "1"], ["Ash", "2"], ["end", ""]]);
/// # Ok::<(), coppice_html::records::TableError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    texts: Vec<String>,
    /// For each slot, the index of its text. A row ends at its last cell.
    rows: Vec<Vec<u32>>,
    width: usize,
}

/// An element has no grid to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The node is not a `table`, `thead`, `tbody`, `tfoot` or `tr`.
    #[error("it is not a table or a part of one")]
    NotATable,
    /// The grid would be past the limit on its size.
    #[error(
        "the table's grid would be over {MAX_EXPANSION} times its size, or over {MAX_SLOTS} cells"
    )]
    TooLarge,
}

impl Table {
    /// The grid of a `table`, or of one of its groups of rows, or of one row.
    ///
    /// # Errors
    ///
    /// If `element` is none of those, or its spans make a grid that is past the limit.
    pub fn new(element: &Node) -> Result<Table, TableError> {
        Table::read(element, false)
    }

    /// [`Table::new`], with the hidden rows, cells and text too.
    ///
    /// # Errors
    ///
    /// As for [`Table::new`].
    pub fn with_hidden(element: &Node) -> Result<Table, TableError> {
        Table::read(element, true)
    }

    fn read(element: &Node, keeps_hidden: bool) -> Result<Table, TableError> {
        if !matches!(element.tag(), Tag::Table | Tag::Thead | Tag::Tbody | Tag::Tfoot | Tag::Tr) {
            return Err(TableError::NotATable);
        }
        let size = element.expanded_nodes().saturating_add(element.expanded_bytes());
        let limit = size.saturating_mul(MAX_EXPANSION).saturating_add(FREE_EXPANSION);
        let mut table = Table { texts: vec![String::new()], rows: Vec::new(), width: 0 };
        let groups = row_groups(element, keeps_hidden);
        let height: usize = groups.iter().map(|group| group.rows.len()).sum();
        let mut spent = 0usize;
        for group in groups {
            let first = table.rows.len();
            table.rows.resize(first + group.rows.len(), Vec::new());
            for (cells, row) in group.rows.into_iter().zip(first..) {
                let mut column = 0;
                for cell in cells {
                    while table.rows[row].get(column).is_some_and(|&slot| slot != EMPTY) {
                        column += 1;
                    }
                    let is_blank = !keeps_hidden && is_undisplayed(cell);
                    let text = if is_blank { String::new() } else { text_in(cell, keeps_hidden) };
                    let (wide, tall) = spans(cell, table.rows.len() - row);
                    table.width = table.width.max(column + wide);
                    spent = spent.saturating_add((wide * tall).saturating_mul(text.len() + 1));
                    if spent > limit || table.width.saturating_mul(height) > limit.min(MAX_SLOTS) {
                        return Err(TableError::TooLarge);
                    }
                    table.fill(row..row + tall, column..column + wide, text);
                    column += wide;
                }
            }
        }
        Ok(table)
    }

    /// The rows, all of one length. A slot that no cell covers is empty.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = &str>> {
        self.rows.iter().map(|row| {
            (0..self.width).map(|column| &*self.texts[*row.get(column).unwrap_or(&EMPTY) as usize])
        })
    }

    /// Gives `text` to the slots of a rectangle, except those that an earlier cell overlaps.
    fn fill(&mut self, rows: Range<usize>, columns: Range<usize>, text: String) {
        let index = self.texts.len() as u32;
        self.texts.push(text);
        for row in &mut self.rows[rows] {
            row.resize(row.len().max(columns.end), EMPTY);
            row[columns.clone()].iter_mut().filter(|it| **it == EMPTY).for_each(|it| *it = index);
        }
    }
}

/// A `thead`, `tbody` or `tfoot`, or a run of rows outside them.
struct RowGroup<'a> {
    tag: Tag,
    /// The cells of each row.
    rows: Vec<Vec<&'a Node>>,
}

/// The groups of rows under `root`, in the order shown. A lenient tree may lack a `tbody` or a
/// `tr`, or have a `form` between them, so any other element is looked through.
fn row_groups(root: &Node, keeps_hidden: bool) -> Vec<RowGroup<'_>> {
    let mut groups: Vec<RowGroup<'_>> = Vec::new();
    // The depths of the open group and the open row.
    let (mut group_depth, mut row_depth) = (None, None);
    let mut needs_group = true;
    let mut walk = walk_nodes(root);
    while let Some(node) = walk.next() {
        let depth = walk.depth();
        needs_group |= group_depth.take_if(|open| depth <= *open).is_some();
        row_depth.take_if(|open| depth <= *open);
        // A cell that is only invisible keeps its place in the row.
        let keeps_place = || matches!(node.tag(), Tag::Td | Tag::Th) && is_only_invisible(node);
        match node.tag() {
            _ if depth > 0 && !keeps_hidden && is_undisplayed(node) && !keeps_place() => {
                walk.skip_children()
            }
            tag @ (Tag::Thead | Tag::Tbody | Tag::Tfoot) => {
                groups.push(RowGroup { tag, rows: Vec::new() });
                (group_depth, row_depth, needs_group) = (Some(depth), None, false);
            }
            tag @ (Tag::Tr | Tag::Td | Tag::Th) => {
                if std::mem::take(&mut needs_group) {
                    groups.push(RowGroup { tag: Tag::Tbody, rows: Vec::new() });
                    row_depth = None;
                }
                let Some(RowGroup { rows, .. }) = groups.last_mut() else { continue };
                if tag == Tag::Tr || row_depth.is_none() {
                    rows.push(Vec::new());
                    // Cells with no `tr` share the row that lasts as long as their parent.
                    row_depth = Some(if tag == Tag::Tr { depth } else { depth - 1 });
                }
                if let Some(cells) = rows.last_mut().filter(|_| tag != Tag::Tr) {
                    cells.push(node);
                    walk.skip_children();
                }
            }
            Tag::Table | Tag::Caption | Tag::Template if depth > 0 => walk.skip_children(),
            _ => {}
        }
    }
    groups.sort_by_key(|group| (group.tag != Tag::Thead, group.tag == Tag::Tfoot));
    groups
}
