//! Refuses a selection whose matches nest so deeply that reading each would take quadratic time.
//!
//! The text or the fields of a match are read from all that it holds, so what lies in a thousand
//! matches is read a thousand times, even if nothing is printed for it.

use anyhow::{Result, ensure};
use coppice_html::{Cursor, Html, Node};

/// How many times over a page may be read, and how many nodes beyond that.
const MAX_READINGS: u64 = 128;
const FREE_NODES: u64 = 1 << 26;
/// How many bytes of text take about as long to read as one node.
const BYTES_PER_NODE: usize = 64;

pub fn check<'a>(page: &Html, matches: impl Iterator<Item = Cursor<'a>>) -> Result<()> {
    if page.document().height() as u64 <= MAX_READINGS {
        return Ok(());
    }
    let read: u64 = matches.map(|at| size(at.node())).sum();
    ensure!(
        read <= FREE_NODES + MAX_READINGS * size(page.document()),
        "the matches are nested too deeply to read each of them; select only the outermost, as \
         `div:not(div div)` does, or only the innermost, as `div:not(:has(div))` does"
    );
    Ok(())
}

fn size(node: &Node) -> u64 {
    (node.expanded_nodes() + node.expanded_bytes() / BYTES_PER_NODE) as u64
}
