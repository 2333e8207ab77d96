//! What a side did to the columns of each table, as the last step of `matching`.
//!
//! Cells repeat too much to be matched by what they hold. So if the headings show which column became
//! which, every row's cells are matched by that. If they do not, or if a row that the other side
//! added would no longer fit, the rows of the table are one conflict.

use std::ops::Range;

use super::matching::ElementMatcher;
use super::tokens::SourceTokens;
use super::{BASE, OURS, SIDES, other};
use crate::diff::hash;
use crate::render::conventions::cells::spans;
use crate::syntax::Tag;
use crate::tree::longest_increasing;
use crate::tree::sequence::{Pair, unique};

/// In a wider table that has no headings, any two changed columns may have changed places.
const MOST_COMPARED: usize = 32;

/// One side's version of a table of the base that it changed.
pub(super) struct Columns {
    /// The side's element for the table.
    table: usize,
    /// Whether a column came, went, moved or was replaced.
    is_changed: bool,
    /// The columns of the base whose cells may have been matched with the wrong ones.
    unsure: Range<usize>,
    /// Whether the cells were matched by column.
    is_settled: bool,
}

/// The content of the cells of one row, in the base and on the side.
type Contents = [Vec<u64>; 2];

impl ElementMatcher<'_> {
    /// Notes what became of each table's columns. Says whether that changed a match.
    pub(super) fn pair_columns(&mut self) -> bool {
        let (tokens @ [base, side], mut has_changed) = (self.tokens, false);
        for (&table, rows) in &base.grid.tables {
            let partner = |&row: &usize| {
                Some([row, self.partner(row).filter(|it| side.grid.rows.contains_key(it))?])
            };
            let mut rows = Vec::from_iter(rows.iter().filter_map(partner));
            let own = match (self.partner(table), rows.first()) {
                (Some(own), _) if side.grid.tables.contains_key(&own) => own,
                (_, Some(row)) => side.grid.rows[&row[1]].table,
                _ => continue,
            };
            rows.retain(|row| side.grid.rows[&row[1]].table == own);
            if base.elements[table].hash == side.elements[own].hash {
                continue;
            }
            let (columns, places) = self.columns([table, own], &rows);
            for row in rows.iter().filter(|_| columns.is_settled) {
                let cells = [0, 1].map(|at| tokens[at].grid.rows[&row[at]].cells.as_slice());
                has_changed |= self.pair_cells(cells, places.as_deref());
                self.settled_rows.insert(row[0]);
            }
            self.columns.insert(table, columns);
        }
        self.moved.retain(|&element| self.has_moved[0][element]);
        self.moved.sort_unstable();
        self.moved.dedup();
        has_changed
    }

    /// What became of the columns of a table that has these matched `rows`. If it is known that some
    /// have new places, it gives the place of each too.
    fn columns(&self, table: Pair, rows: &[Pair]) -> (Columns, Option<Vec<Option<usize>>>) {
        let tokens = self.tokens;
        let cells = |at: usize, row: usize| &tokens[at].grid.rows[&row].cells;
        let shape = |at: usize, row: usize| {
            cells(at, row)
                .iter()
                .map(move |&cell| spans(tokens[at].elements[cell].node, usize::MAX))
        };
        let contents = |row: &Pair| [0, 1].map(|at| contents(tokens[at], row[at]));
        let first = [0, 1].map(|at| tokens[at].grid.tables[&table[at]][0]);
        let is_same_shape = rows.iter().all(|row| shape(0, row[0]).eq(shape(1, row[1])));
        let widest = |at: usize| rows.iter().map(|it| tokens[at].grid.rows[&it[at]].width).max();
        let has_headings = (0..2).all(|at| is_headings(tokens[at], first[at]));
        let columns = |is_changed, unsure, is_settled| Columns {
            table: table[1],
            is_changed,
            unsure,
            is_settled,
        };

        let headings @ [old, new] = &contents(&first);
        let has_moved = |at: usize| {
            old[at] != new[at] && (0..old.len()).any(|to| new[to] == old[at] && new[to] != old[to])
        };
        let is_wide = old.len() > MOST_COMPARED * MOST_COMPARED;
        if has_headings
            && old != new
            && (old.len() != new.len() || is_wide || (0..old.len()).any(has_moved))
        {
            let is_regular = |row: &Pair| {
                (0..2).all(|at| shape(at, row[at]).eq(headings[at].iter().map(|_| (1, 1))))
            };
            let pairs = unique(headings.each_ref().map(|keys| keys.iter().map(Some)));
            // A heading that went and one that came may be one column under a new name.
            if pairs.len() < old.len().min(new.len()) || !rows.iter().all(is_regular) {
                return (columns(true, 0..usize::MAX, false), None);
            }
            let mut places = vec![None; old.len()];
            pairs.into_iter().for_each(|[from, to]| places[from] = Some(to));
            return (columns(true, 0..0, true), Some(places));
        } else if !is_same_shape {
            return (columns(widest(0) != widest(1), 0..0, false), None);
        }
        let all = Vec::from_iter(rows.iter().map(contents));
        if has_headings {
            // Columns that changed places and got new headings too are known only by their cells.
            let is_renamed = |at: usize| old.get(at) != new.get(at);
            let body = if old == new { &[] } else { all.get(1..).unwrap_or_default() };
            let moved = moved_columns(body);
            if moved.clone().filter(|&at| is_renamed(at)).nth(1).is_some() {
                return (columns(true, moved, false), None);
            }
            let is_new = |at: usize| {
                all.iter().all(|[old, new]| old.get(at).is_none_or(|old| *old != new[at]))
            };
            let is_replaced = (0..old.len()).any(|at| old[at] != new[at] && is_new(at));
            return (columns(is_replaced && all.len() > 1, 0..0, true), None);
        }
        let moved = moved_columns(&all);
        // For a single row, `doubts` can tell whether the cells were overwritten where they stand.
        let is_steady = matches!(rows, [row] if {
            let mut pairs = cells(0, row[0]).iter().zip(cells(1, row[1]));
            pairs.all(|(&cell, &own)| self.partner(cell) == Some(own))
        });
        let unsure = if is_steady { 0..0 } else { moved.clone() };
        (columns(!moved.is_empty(), unsure, moved.is_empty()), None)
    }

    /// Matches each cell of a row with the one at its new place, which by default is the old one.
    fn pair_cells(&mut self, cells: [&[usize]; 2], places: Option<&[Option<usize>]>) -> bool {
        let place = |at: usize| places.map_or(Some(at), |places| places[at]);
        let order = Vec::from_iter((0..cells[0].len()).filter_map(place));
        let in_order = Vec::from_iter(longest_increasing(&order).into_iter().map(|at| order[at]));
        let (mut has_changed, mut is_new) = (false, vec![true; cells[1].len()]);
        for (at, &cell) in cells[0].iter().enumerate() {
            let wanted = place(at).map(|to| cells[1][to]);
            if self.partner(cell) != wanted || self.has_moved[0][cell] {
                has_changed = true;
                self.forget(0, cell);
                wanted.into_iter().for_each(|own| self.forget(1, own));
                wanted.into_iter().for_each(|own| self.pair_likes([cell, own]));
            }
            let Some(to) = place(at) else { continue };
            is_new[to] = false;
            if in_order.binary_search(&to).is_err() {
                self.note_move(cell, cells[1][to]);
            }
        }
        let added = cells[1].iter().zip(is_new).filter(|&(_, is_new)| is_new);
        added.for_each(|(&cell, _)| self.forget(1, cell));
        has_changed
    }
}

/// A hash of what each cell of a row holds.
fn contents(tokens: &SourceTokens<'_>, row: usize) -> Vec<u64> {
    let content = |&cell: &usize| {
        let inside = &tokens.list[tokens.elements[cell].start + 1..tokens.elements[cell].end];
        inside.iter().fold(0, |before, token| hash((before, token.key)))
    };
    tokens.grid.rows[&row].cells.iter().map(content).collect()
}

/// A hash of the heading of the column, if `token` is the only word of a cell that has one.
pub(super) fn heading_over(tokens: &SourceTokens<'_>, token: usize) -> Option<u64> {
    let (index, cell) = (tokens.list[token].element, tokens.element_of(token));
    let row = tokens
        .grid
        .rows
        .get(&cell.parent)
        .filter(|_| cell.start + 1 == token && cell.end == token + 1)?;
    let first = tokens.grid.tables[&row.table][0];
    let heading = tokens.grid.rows[&first].cells.get(row.cells.binary_search(&index).ok()?)?;
    (first != cell.parent && tokens.elements[*heading].node.tag() == Tag::Th)
        .then(|| tokens.elements[*heading].hash)
}

/// Whether a row names the columns. Its first cell may be a blank corner.
fn is_headings(tokens: &SourceTokens<'_>, row: usize) -> bool {
    let tag = |element: usize| tokens.elements[element].node.tag();
    let cells = &tokens.grid.rows[&row].cells;
    tag(tokens.elements[row].parent) == Tag::Thead
        || cells.last().is_some_and(|&last| tag(last) == Tag::Th)
            && cells.iter().skip(1).all(|&cell| tag(cell) == Tag::Th)
}

/// From the first to the last of the columns that now look more like another than like themselves.
fn moved_columns(rows: &[Contents]) -> Range<usize> {
    let misfits = |from: usize, to: usize| {
        rows.iter().filter(|[old, new]| old.get(from) != new.get(to)).count()
    };
    let mut changed = Vec::new();
    for [old, new] in rows {
        changed.extend((0..old.len()).filter(|&at| old[at] != new[at]));
    }
    changed.sort_unstable();
    changed.dedup();
    let mut moved = changed.clone();
    if changed.len() <= MOST_COMPARED {
        let has_moved = |from: usize, to: usize| 2 * misfits(from, to) < misfits(from, from);
        moved.retain(|&at| {
            changed.iter().any(|&other| has_moved(at, other) || has_moved(other, at))
        });
    }
    moved.first().zip(moved.last()).map_or(0..0, |(first, last)| *first..last + 1)
}

/// The base's `rows` that are matched against their labels with one of the side's `own`.
///
/// A label is a first cell that no other cell of the table repeats. Rows are often numbered anew,
/// so one with a digit does not count against a match that other words vouch for.
fn mistaken_rows(matcher: &ElementMatcher<'_>, rows: &[usize], own: &[usize]) -> Vec<usize> {
    let [base, side] = matcher.tokens;
    let cells = [(base, rows), (side, own)].map(|(tokens, rows)| {
        let of_row = |&row: &usize| (0..).zip(contents(tokens, row)).map(move |it| (row, it));
        Vec::from_iter(rows.iter().flat_map(of_row))
    });
    let mut mistaken = Vec::new();
    for [old, new] in unique(cells.each_ref().map(|all| all.iter().map(|(_, (_, it))| Some(it)))) {
        let ((row, (column, _)), (holder, _)) = (cells[0][old], cells[1][new]);
        let cell = &base.elements[base.grid.rows[&row].cells[column]];
        let has_digit = |token: usize| base.text(token).contains(|c: char| c.is_ascii_digit());
        let is_renumbered = || {
            (cell.start + 1..cell.end).any(has_digit)
                && matcher
                    .partner(row)
                    .is_none_or(|own| matcher.count_unique_tokens([row, own]).0 > 0)
        };
        if column == 0 && matcher.partner(row) != Some(holder) && !is_renumbered() {
            let origin = matcher.origin(side.elements[holder].start);
            mistaken.extend(matcher.partner(row).map(|_| row));
            mistaken.extend(origin.map(|token| base.list[token].element));
        }
    }
    mistaken
}

/// For each table whose grid the two sides' changes would break, its rows' tokens in each version.
pub(super) fn rival_rows(
    tokens: &[SourceTokens<'_>; 3],
    matchers: &[ElementMatcher<'_>; 2],
) -> Vec<(usize, Range<usize>)> {
    let (base, mut found) = (&tokens[BASE], Vec::new());
    for (&table, rows) in &base.grid.tables {
        let [Some(ours), Some(theirs)] = matchers.each_ref().map(|it| it.columns.get(&table))
        else {
            continue;
        };
        let columns = |side: usize| if side == OURS { ours } else { theirs };
        let rows_of = |side: usize| &tokens[side].grid.tables[&columns(side).table];
        let is_same_change = ours.is_changed
            && theirs.is_changed
            && SIDES
                .map(|side| contents(&tokens[side], rows_of(side)[0]))
                .windows(2)
                .all(|it| it[0] == it[1]);
        let breaks = |side: usize| {
            let (own, rival, matcher) = (columns(side), other(side), &matchers[other(side) - OURS]);
            let is_edited = |&cell: &usize| {
                let partner = matcher.partner(cell).map(|it| tokens[rival].elements[it].hash);
                partner != Some(base.elements[cell].hash)
            };
            let edits_unsure = |row: &usize| {
                let cells = base.grid.rows[row].cells.iter();
                matcher.partner(*row).is_some()
                    && cells.take(own.unsure.end).skip(own.unsure.start).any(is_edited)
            };
            let is_same_rows = tokens[side].elements[own.table].hash
                == tokens[rival].elements[columns(rival).table].hash;
            // A row that was written over may be about something else now.
            let is_rewritten = |row: &usize| {
                let cells = &base.grid.rows[row].cells;
                let edited = cells.iter().filter(|cell| is_edited(cell)).count();
                matcher.partner(*row).is_some() && 2 * edited > cells.len() && is_edited(&cells[0])
            };
            let does_not_fit = rows_of(rival).iter().any(|&row| matcher.is_free(row))
                || rows.iter().any(is_rewritten)
                || columns(rival).is_changed && !own.is_settled;
            let mistaken = || mistaken_rows(&matchers[side - OURS], rows, rows_of(side));
            !is_same_rows
                && (own.is_changed && !is_same_change && does_not_fit
                    || rows.iter().any(edits_unsure)
                    || mistaken().iter().any(is_edited))
        };
        if SIDES.into_iter().any(breaks) {
            let all = [(BASE, rows)].into_iter().chain(SIDES.map(|side| (side, rows_of(side))));
            found.extend(all.map(|(version, rows)| {
                let elements = &tokens[version].elements;
                (version, elements[rows[0]].start..elements[rows[rows.len() - 1]].end + 1)
            }));
        }
    }
    found
}
