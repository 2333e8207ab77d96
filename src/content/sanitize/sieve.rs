//! Deciding most attributes by their name alone.

use super::floor;
use super::options::Policy;

/// What a policy makes of an attribute's name.
pub(super) enum Sifted {
    /// No rule mentions it.
    Unlisted,
    /// It is kept as it is, on any element and with any value.
    Kept,
    Undecided,
}

/// A table by a name's first letter and its length, which spares most attributes a search of the
/// rules. `Undecided` is always a right answer.
#[derive(Clone)]
pub(super) struct Sieve {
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

impl std::fmt::Debug for Sieve {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sieve").finish_non_exhaustive()
    }
}

fn place(name: &[u8]) -> (usize, usize) {
    (name.first().map_or(0, |first| usize::from(first % 32)), name.len().min(LENGTHS - 1))
}

impl Sieve {
    pub(super) fn of(policy: &Policy) -> Sieve {
        let mut sieve = Sieve { cells: [[Cell::Empty; LENGTHS]; 32], kept: Vec::new() };
        let listed = policy.element_attributes.values().chain([&policy.attributes]);
        listed.flat_map(|patterns| &patterns.0).for_each(|pattern| sieve.mention(pattern));
        policy.forced.iter().for_each(|rule| sieve.mention(&rule.attribute));
        sieve.mention("class");

        for name in policy.attributes.0.iter().map(|name| name.to_ascii_lowercase()) {
            if let Ok(index) = u8::try_from(sieve.kept.len())
                && !name.ends_with('*')
                && floor::allows_attribute(&name)
                && !policy.looks_at_value(&name)
            {
                let (row, column) = place(name.as_bytes());
                sieve.cells[row][column] = Cell::Keeps(index);
                sieve.kept.push(name);
            }
        }
        sieve
    }

    fn mention(&mut self, pattern: &str) {
        let (row, column) = place(pattern.trim_end_matches('*').as_bytes());
        match pattern {
            _ if pattern.starts_with('*') => self.cells = [[Cell::Mentioned; LENGTHS]; 32],
            _ if pattern.ends_with('*') => self.cells[row].fill(Cell::Mentioned),
            _ => self.cells[row][column] = Cell::Mentioned,
        }
    }

    #[inline]
    pub(super) fn sift(&self, name: &[u8]) -> Sifted {
        let (row, column) = place(name);
        match self.cells[row][column] {
            Cell::Empty => Sifted::Unlisted,
            Cell::Keeps(index) if self.kept[usize::from(index)].as_bytes() == name => Sifted::Kept,
            _ => Sifted::Undecided,
        }
    }
}
