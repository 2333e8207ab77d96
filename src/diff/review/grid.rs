//! Lays out a redline's table, which has the rows and cells of both versions, on one grid.
//!
//! A span counts rows and columns, so it falls short once removed ones are put back under it, and
//! the cells beyond it slide into the wrong columns. Here each version is laid out by itself, their
//! columns are merged, and every span is stretched over what it covered in either. An empty cell
//! fills a gap, such as the one that a removed row has in a new column.

use std::collections::BTreeMap;
use std::ops::Range;

use ahash::AHashMap;

use super::places::{Places, is_removed};
use crate::diff::{NEW, OLD};
use crate::render::conventions::cells::spans;
use crate::syntax::Tag;
use crate::tree::Node;

/// A grid may have this many slots for each of its cells. One with more is left as it is.
const MAX_SLOTS_PER_CELL: usize = 1000;

struct Row<'t> {
    node: &'t Node,
    /// Tells its `thead`, `tbody` or `tfoot`, at whose end every span ends.
    group: usize,
    cells: Vec<Cell<'t>>,
}

struct Cell<'t> {
    node: &'t Node,
    /// In each version that has it: its columns there, and the row of the redline after its last.
    areas: [Option<(Range<usize>, usize)>; 2],
    /// Its columns in the redline, and the row after its last.
    columns: Range<usize>,
    bottom: usize,
    /// The widths of the empty cells to put before it.
    gaps: Vec<usize>,
}

/// `table` with each cell in its own column; `None` if nothing was removed from it.
pub(super) fn aligned(table: &Node, places: &Places<'_>) -> Option<Node> {
    let mut rows = rows_of(table);
    if !rows
        .iter()
        .any(|row| is_removed(row.node) || row.cells.iter().any(|it| is_removed(it.node)))
    {
        return None;
    }
    let cells: usize = rows.iter().map(|row| row.cells.len()).sum();
    let most_columns = cells.saturating_mul(MAX_SLOTS_PER_CELL) / rows.len();
    let [old, new] = [OLD, NEW].map(|side| lay_out(&mut rows, side, places, most_columns));
    let merged = merge_columns(&rows, [old?, new?]);
    place(&mut rows, &merged);

    let mut rebuilt = rows.iter().enumerate().map(|(at, row)| rebuild(row, at));
    let mut rebuilt = |node: &Node| {
        (node.tag() == Tag::Tr).then(|| rebuilt.next()).flatten().unwrap_or_else(|| node.clone())
    };
    let parts = table.children().iter().map(|part| match is_group(part) {
        true => part.with_children(Vec::from_iter(part.children().iter().map(&mut rebuilt))),
        false => rebuilt(part),
    });
    Some(table.with_children(Vec::from_iter(parts)))
}

fn is_group(node: &Node) -> bool {
    matches!(node.tag(), Tag::Thead | Tag::Tbody | Tag::Tfoot)
}

fn is_cell(node: &Node) -> bool {
    matches!(node.tag(), Tag::Td | Tag::Th)
}

fn rows_of(table: &Node) -> Vec<Row<'_>> {
    let (mut rows, mut group) = (Vec::new(), 0);
    for part in table.children() {
        let inner = is_group(part).then(|| part.children()).into_iter().flatten();
        // Rows that have no group around them, as in a lenient tree, share one.
        group += usize::from(is_group(part));
        for node in inner.chain([part]).filter(|node| node.tag() == Tag::Tr) {
            let cell = |node| Cell {
                node,
                areas: [None, None],
                columns: 0..0,
                bottom: 0,
                gaps: Vec::new(),
            };
            let cells = node.children().iter().filter(|it| is_cell(it)).map(cell).collect();
            rows.push(Row { node, group, cells });
        }
        group += usize::from(is_group(part));
    }
    rows
}

/// Gives the cells their areas in one version, and returns its width, unless that is over `most`.
fn lay_out(rows: &mut [Row<'_>], side: usize, places: &Places<'_>, most: usize) -> Option<usize> {
    // For each column, the row at which it is free again.
    let mut free_from: Vec<usize> = Vec::new();
    let mut first = 0;
    for group in rows.chunk_by_mut(|a, b| a.group == b.group) {
        let has = |at: &usize| places.versions(group[*at].node)[side].is_some();
        let own = Vec::from_iter((0..group.len()).filter(has));
        for (nth, &at) in own.iter().enumerate() {
            let mut column = 0;
            for cell in &mut group[at].cells {
                let Some(node) = places.versions(cell.node)[side] else { continue };
                while free_from.get(column).is_some_and(|&row| row > first + at) {
                    column += 1;
                }
                let (wide, tall) = spans(node, own.len() - nth);
                let (end, bottom) = (column + wide, first + own[nth + tall - 1] + 1);
                if end > most {
                    return None;
                }
                free_from.resize(free_from.len().max(end), 0);
                free_from[column..end].fill(bottom);
                cell.areas[side] = Some((column..end, bottom));
                column = end;
            }
        }
        first += group.len();
    }
    Some(free_from.len())
}

/// For each column of each version, its column in the redline.
fn merge_columns(rows: &[Row<'_>], widths: [usize; 2]) -> [Vec<usize>; 2] {
    // A cell that is in both versions says that its two columns are one. A cell whose width changed
    // does not say which of its columns went.
    let mut votes = AHashMap::<[usize; 2], usize>::new();
    for cell in rows.iter().flat_map(|row| &row.cells) {
        if let [Some((old, _)), Some((new, _))] = &cell.areas
            && old.len() == new.len()
        {
            *votes.entry([old.start, new.start]).or_default() += 1;
        }
    }
    let mut votes = Vec::from_iter(votes);
    votes.sort_unstable_by_key(|&(pair, count)| (std::cmp::Reverse(count), pair));
    let mut same = BTreeMap::from([(widths[OLD], widths[NEW])]);
    for ([old, new], _) in votes {
        let follows = same.range(..=old).next_back().is_none_or(|(&o, &n)| o < old && n < new);
        if follows && same.range(old..).next().is_some_and(|(_, &next)| new < next) {
            same.insert(old, new);
        }
    }

    // Columns that no cell speaks for are paired in order, unless some row has a cell in each.
    let only = |row: &Row<'_>, side: usize| row.cells.iter().any(|it| it.areas[1 - side].is_none());
    let is_replaced = rows.iter().any(|row| only(row, OLD) && only(row, NEW));
    let (mut merged, mut width) = ([Vec::new(), Vec::new()], 0);
    for (old, new) in same {
        let counts = [old - merged[OLD].len(), new - merged[NEW].len()];
        let new_start = if is_replaced { width + counts[OLD] } else { width };
        merged[OLD].extend(width..width + counts[OLD]);
        merged[NEW].extend(new_start..new_start + counts[NEW]);
        width = (width + counts[OLD]).max(new_start + counts[NEW]);
        merged.iter_mut().for_each(|columns| columns.push(width));
        width += 1;
    }
    merged
}

/// Gives each cell all that it covers in either version, as far as no other cell starts there.
fn place(rows: &mut [Row<'_>], merged: &[Vec<usize>; 2]) {
    for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
        let areas =
            || cell.areas.iter().zip(merged).filter_map(|(it, to)| Some((it.as_ref()?, to)));
        let start = areas().map(|((columns, _), to)| to[columns.start]).min().unwrap_or(0);
        let end = areas().map(|((columns, _), to)| to[columns.end - 1] + 1).max().unwrap_or(0);
        cell.bottom = areas().map(|((_, bottom), _)| *bottom).max().unwrap_or(0);
        cell.columns = start..end;
    }
    // For each column, the row and the index of the last cell that was put in it.
    let mut owners: Vec<Option<(usize, usize)>> = Vec::new();
    for at in 0..rows.len() {
        let (above, rest) = rows.split_at_mut(at);
        let cells = &mut rest[0].cells;
        let mut column = 0;
        for index in 0..cells.len() {
            let next = cells.get(index + 1).map_or(usize::MAX, |next| next.columns.start);
            let cell = &mut cells[index];
            let start = cell.columns.start.max(column);
            column = cell.columns.end.min(next).max(start + 1);
            (cell.columns, cell.bottom) = (start..column, cell.bottom.max(at + 1));
            owners.resize(owners.len().max(column), None);
            for owner in &mut owners[start..column] {
                if let Some((row, earlier)) = owner.replace((at, index)) {
                    let bottom = &mut above[row].cells[earlier].bottom;
                    *bottom = at.min(*bottom);
                }
            }
        }
        let is_free = |owner: &Option<(usize, usize)>| {
            owner.is_none_or(|(row, index)| above[row].cells[index].bottom <= at)
        };
        let mut column = 0;
        for cell in cells {
            let free = owners[column..cell.columns.start].split(|owner| !is_free(owner));
            cell.gaps = free.map(<[_]>::len).filter(|&width| width > 0).collect();
            column = cell.columns.end;
        }
    }
}

/// The row at index `at`, with its cells' new spans and its gaps filled.
fn rebuild(row: &Row<'_>, at: usize) -> Node {
    let with_span = |cell: Node, name, span: usize| match span {
        1 => cell.without_attribute(name),
        _ => cell.with_attribute(name, span.to_string()),
    };
    let (mut cells, mut children) = (row.cells.iter(), Vec::new());
    for child in row.node.children() {
        let Some(cell) = is_cell(child).then(|| cells.next()).flatten() else {
            children.push(child.clone());
            continue;
        };
        let empty = || Node::element("td").with_dialect_of(child);
        children.extend(cell.gaps.iter().map(|&width| with_span(empty(), "colspan", width)));
        let widened = with_span(child.clone(), "colspan", cell.columns.len());
        children.push(with_span(widened, "rowspan", cell.bottom - at));
    }
    row.node.with_children(children)
}
