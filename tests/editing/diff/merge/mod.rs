//! What a three-way merge joins, and what it calls a conflict.

mod conflicts;
mod joined;
mod resolving;
mod scale;
mod templates;
mod versions;

use coppice_html::merge::{Merged, merge};

use crate::support::PARSERS;

/// The merges of three sources by each parser, with the sides in each order.
fn merges(sources: [&str; 3]) -> impl Iterator<Item = Merged> {
    PARSERS.into_iter().flat_map(move |parse| {
        let [base, ours, theirs] = sources.map(parse);
        [merge(&base, &ours, &theirs), merge(&base, &theirs, &ours)]
    })
}

#[track_caller]
fn check_right_or_in_conflict(merges: impl IntoIterator<Item = Merged>, right: &str) {
    for merged in merges {
        let source = merged.to_source();
        assert!(!merged.conflicts().is_empty() || source == right, "{source}");
    }
}

#[track_caller]
fn check_joined(rows: &[[&str; 4]]) {
    let mut faults = Vec::new();
    for &[base, ours, theirs, expected] in rows {
        for merged in merges([base, ours, theirs]) {
            let version = merged.to_version().map(|version| version.to_source().unwrap());
            if merged.to_source() != expected || version.ok().as_deref() != Some(expected) {
                faults.push(format!("{:?}\n  and not {expected:?}", merged.to_source()));
            }
        }
    }
    faults.dedup();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
