//! Where in its row a cell is. Tables repeat their values, so equal text alone does not show that two
//! cells are the same one: `1 2` to `2 3` is two new values, and not a cell that slid to the left.

use super::flat::Flat;

#[derive(Clone, Copy)]
pub(super) struct Column {
    index: usize,
    /// How many cells the row has.
    width: usize,
}

impl Column {
    /// Whether the two are different columns of rows that gained and lost no cells.
    pub(super) fn excludes(self, other: Column) -> bool {
        self.width == other.width && self.index != other.index
    }
}

/// For each element, the column of the innermost cell that it is, or is in.
pub(super) fn columns(flat: &Flat<'_>) -> Vec<Option<Column>> {
    let mut widths = vec![0; flat.elements.len()];
    let indexes = Vec::from_iter(flat.elements.iter().map(|element| {
        matches!(element.name(), "td" | "th").then(|| {
            widths[element.parent] += 1;
            widths[element.parent] - 1
        })
    }));
    let mut columns: Vec<Option<Column>> = Vec::with_capacity(indexes.len());
    for (element, index) in flat.elements.iter().zip(indexes) {
        let own = index.map(|index| Column { index, width: widths[element.parent] });
        columns.push(own.or(columns.get(element.parent).copied().flatten()));
    }
    columns
}
