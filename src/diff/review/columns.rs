//! Which column of a table became which, so that `passage` can pair a row's cells by column.
//!
//! A row alone does not show it: from `1 1 1` to `1 1`, any of the three cells may be the one that went.

use ahash::AHashMap;

use crate::diff::digest::Digests;
use crate::diff::whitespace::Context;
use crate::diff::{NEW, OLD};
use crate::render::conventions::cells::spans;
use crate::syntax::Tag;
use crate::tree::sequence::{Pair, common_subsequence, likest};
use crate::tree::{AddressMap, Node};

/// In a wider table, each row is paired by itself.
const MOST_COLUMNS: usize = 128;

/// A column is known by its cells in so many of the first rows.
const SAMPLE_ROWS: usize = 64;

/// For each side and row, a number for each cell's column that is the same on both sides.
#[derive(Default)]
pub(super) struct Columns([AddressMap<Vec<usize>>; 2]);

/// A row, and each of its cells with its column.
type PlacedRow<'a> = (&'a Node, Vec<(usize, &'a Node)>);

impl Columns {
    /// Pairs the columns of two tables that stand for each other.
    pub(super) fn note<'a>(&mut self, tables: [&'a Node; 2], digests: &mut Digests<'a>) {
        let [Some(old), Some(new)] = tables.map(regular_rows) else { return };
        let samples = [&old, &new].map(|(rows, width)| {
            let mut columns = vec![Vec::new(); *width];
            for &(column, cell) in rows.iter().take(SAMPLE_ROWS).flat_map(|(_, cells)| cells) {
                columns[column].push(digests.of_node(cell, Context::default()).content);
            }
            columns
        });
        let likeness = |[old, new]: Pair| likeness([&samples[OLD][old], &samples[NEW][new]]);
        let mut numbers = [Vec::from_iter(0..old.1), Vec::from_iter(old.1..old.1 + new.1)];
        likest([old.1, new.1], likeness).into_iter().for_each(|[old, new]| numbers[NEW][new] = old);
        for (side, (rows, _)) in [old, new].into_iter().enumerate() {
            for (row, cells) in rows {
                let own = cells.iter().map(|&(column, _)| numbers[side][column]);
                self.0[side].insert(row.address(), own.collect());
            }
        }
    }

    /// The cells of two rows that are in the same columns, if the rows have `lens` cells of known columns.
    pub(super) fn pairs(&self, rows: [&Node; 2], lens: Pair) -> Option<Vec<Pair>> {
        let [old, new] = [OLD, NEW].map(|side| {
            self.0[side].get(&rows[side].address()).filter(|it| it.len() == lens[side])
        });
        Some(common_subsequence([old?, new?]))
    }
}

/// How many cells two columns share, anywhere and in the same rows. The heading counts as much as all.
fn likeness([old, new]: [&[u64]; 2]) -> u32 {
    let mut counts: AHashMap<u64, [usize; 2]> = AHashMap::new();
    for (side, cells) in [old, new].into_iter().enumerate() {
        cells.iter().for_each(|&cell| counts.entry(cell).or_default()[side] += 1);
    }
    let shared: usize = counts.values().map(|&[old, new]| old.min(new)).sum();
    let in_place = old.iter().zip(new).filter(|(old, new)| old == new).count();
    let heading = if old.first() == new.first() { old.len() } else { 0 };
    1 + (shared + in_place + heading) as u32
}

/// The rows that reach across `table` with cells of one column each, and its width.
fn regular_rows(table: &Node) -> Option<(Vec<PlacedRow<'_>>, usize)> {
    let (mut found, mut width) = (Vec::new(), 0);
    for group in [table].into_iter().chain(table.children()) {
        let rows = Vec::from_iter(group.children().iter().filter(|it| it.tag() == Tag::Tr));
        // For each column, the row at which it is free again.
        let mut free_from = [0; MOST_COLUMNS];
        for (at, &row) in rows.iter().enumerate() {
            let (mut cells, mut column, mut is_plain) = (Vec::new(), 0, true);
            for cell in row.children().iter().filter(|it| matches!(it.tag(), Tag::Td | Tag::Th)) {
                column += free_from[column..].iter().position(|&row| row <= at)?;
                let (wide, tall) = spans(cell, rows.len() - at);
                free_from.get_mut(column..column + wide)?.fill(at + tall);
                cells.push((column, cell));
                (column, is_plain) = (column + wide, is_plain && wide == 1);
            }
            let end = free_from.iter().position(|&row| row <= at).unwrap_or(MOST_COLUMNS);
            width = width.max(end).max(column);
            found.extend(is_plain.then_some((end, (row, cells))));
        }
    }
    Some((found.into_iter().filter(|it| it.0 == width).map(|it| it.1).collect(), width))
}
