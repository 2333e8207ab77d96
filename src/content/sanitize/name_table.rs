//! The sanitizer's fast path: deciding most attributes by their name alone.
//!
//! A policy builds its table on first use, and `decide_attributes` asks it about every attribute.
//! Only those that are `Undecided` go on to the policy's rules.

use super::floor;
use super::options::Policy;

/// What a policy makes of an attribute's name.
pub(super) enum ByName {
    /// No rule mentions it.
    Unlisted,
    /// It is kept as it is, on any element and with any value.
    Kept,
    Undecided,
}

/// A table by a name's first letter and its length, which spares most attributes a search of the
/// rules. `Undecided` is always a right answer.
#[derive(Clone)]
pub(super) struct NameTable {
    cells: [[Cell; LENGTHS]; 32],
    kept: Vec<String>,
}

/// Longer names share the last column.
const LENGTHS: usize = 16;

#[derive(Clone, Copy)]
enum Cell {
    Empty,
    Mentioned,
    /// Mentioned, and this one of the kept names is among those that fall here.
    Keeps(u8),
}

impl std::fmt::Debug for NameTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NameTable").finish_non_exhaustive()
    }
}

fn cell_of(name: &[u8]) -> (usize, usize) {
    (name.first().map_or(0, |first| usize::from(first % 32)), name.len().min(LENGTHS - 1))
}

impl NameTable {
    pub(super) fn of(policy: &Policy) -> NameTable {
        let mut table = NameTable { cells: [[Cell::Empty; LENGTHS]; 32], kept: Vec::new() };
        let listed = policy.element_attributes.values().chain([&policy.attributes]);
        listed.flat_map(|patterns| &patterns.0).for_each(|pattern| table.mention(pattern));
        policy.forced.iter().for_each(|rule| table.mention(&rule.attribute));
        table.mention("class");

        for name in policy.attributes.0.iter().map(|name| name.to_ascii_lowercase()) {
            if let Ok(index) = u8::try_from(table.kept.len())
                && !name.ends_with('*')
                && floor::allows_attribute(&name)
                && policy.steps_for(&name).is_empty()
            {
                let (row, column) = cell_of(name.as_bytes());
                table.cells[row][column] = Cell::Keeps(index);
                table.kept.push(name);
            }
        }
        table
    }

    fn mention(&mut self, pattern: &str) {
        let (row, column) = cell_of(pattern.trim_end_matches('*').as_bytes());
        match pattern {
            _ if pattern.starts_with('*') => self.cells = [[Cell::Mentioned; LENGTHS]; 32],
            _ if pattern.ends_with('*') => self.cells[row].fill(Cell::Mentioned),
            _ => self.cells[row][column] = Cell::Mentioned,
        }
    }

    #[inline]
    pub(super) fn look_up(&self, name: &[u8]) -> ByName {
        let (row, column) = cell_of(name);
        match self.cells[row][column] {
            Cell::Empty => ByName::Unlisted,
            Cell::Keeps(index) if self.kept[usize::from(index)].as_bytes() == name => ByName::Kept,
            _ => ByName::Undecided,
        }
    }
}
