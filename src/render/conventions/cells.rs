//! The room that a cell takes in its table's grid.

use crate::syntax::leading_number;
use crate::tree::Node;

/// The HTML Standard's caps on the two spans.
const MAX_COLSPAN: u32 = 1000;
const MAX_ROWSPAN: u32 = 65_534;

/// How many columns and rows `cell` covers, with `rows_left` in its group from its own row on.
pub(crate) fn spans(cell: &Node, rows_left: usize) -> (usize, usize) {
    let span = |name| cell.attribute(name).and_then(leading_number).unwrap_or(1);
    let tall = match span("rowspan") {
        0 => rows_left,
        rows => rows_left.min(rows.min(MAX_ROWSPAN) as usize),
    };
    (span("colspan").clamp(1, MAX_COLSPAN) as usize, tall)
}
