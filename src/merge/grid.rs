//! The rows and cells of the tables in one source. A cell means what its column's heading says, so
//! `columns` matches cells by column, and `read_back` checks that the rows are still equally wide.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::tokens::{Element, ROOT};
use crate::render::conventions::cells::spans;
use crate::syntax::{Tag, TagSet};

pub(super) const CELLS: TagSet = TagSet::of(&[Tag::Td, Tag::Th]);
pub(super) const ROW_GROUPS: TagSet = TagSet::of(&[Tag::Thead, Tag::Tbody, Tag::Tfoot]);

/// All of it is indexes of elements.
#[derive(Default)]
pub(super) struct Grid {
    /// The rows of each table. In a partial, whatever holds some rows stands for their table.
    pub(super) tables: BTreeMap<usize, Vec<usize>>,
    pub(super) rows: AHashMap<usize, Row>,
}

pub(super) struct Row {
    pub(super) table: usize,
    pub(super) cells: Vec<usize>,
    /// How many columns it has, with those that cells above reach down into.
    pub(super) width: usize,
}

impl Grid {
    pub(super) fn new(elements: &[Element<'_>]) -> Grid {
        let mut grid = Grid::default();
        for (index, element) in elements.iter().enumerate().skip(ROOT + 1) {
            let parent = &elements[element.parent];
            if element.node.tag() == Tag::Tr {
                let is_grouped = ROW_GROUPS.contains(parent.node.tag());
                let table = if is_grouped { parent.parent } else { element.parent };
                grid.tables.entry(table).or_default().push(index);
                grid.rows.insert(index, Row { table, cells: Vec::new(), width: 0 });
            } else if CELLS.contains(element.node.tag())
                && let Some(row) = grid.rows.get_mut(&element.parent)
            {
                row.cells.push(index);
            }
        }
        for rows in grid.tables.values() {
            for group in rows.chunk_by(|&a, &b| elements[a].parent == elements[b].parent) {
                // How many columns are covered now, and how many cease to be at each row.
                let (mut width, mut ending) = (0, vec![0; group.len() + 1]);
                for (at, row) in group.iter().enumerate() {
                    let Some(row) = grid.rows.get_mut(row) else { continue };
                    width -= ending[at];
                    for &cell in &row.cells {
                        let (columns, rows) = spans(elements[cell].node, group.len() - at);
                        width += columns;
                        ending[at + rows] += columns;
                    }
                    row.width = width;
                }
            }
        }
        grid
    }

    /// The rows that are not as wide as the first of their table.
    pub(super) fn ragged_rows(&self) -> impl Iterator<Item = usize> {
        self.tables.values().flat_map(|rows| {
            rows.iter().copied().filter(|row| self.rows[row].width != self.rows[&rows[0]].width)
        })
    }
}
