//! Diffs, reviews and merges: what they give, the laws that they obey, and their stored form.

mod equivalent;
mod ignoring;
mod laws;
mod listing;
mod merge;
mod merge_laws;
mod merge_model;
mod review;
mod scale;
mod stored;

use coppice_html::diff::{DiffOptions, diff_with};
use coppice_html::{Diff, Html};

fn ignoring(what: &str) -> DiffOptions {
    DiffOptions::default()
        .ignore_whitespace(what.contains('w'))
        .ignore_attribute_order(what.contains('a'))
        .ignore_class_order(what.contains('k'))
        .ignore_comments(what.contains('c'))
}

/// The diff of two versions, once it is known to lead from each to the other, stored or not.
#[track_caller]
fn checked(old: &Html, new: &Html, options: DiffOptions) -> Diff {
    let changes = diff_with(old, new, &options);
    let json = changes.to_json_with_ignored();
    let loaded = Diff::from_json(&json).unwrap();
    assert!(loaded.to_json_with_ignored() == json);
    for changes in [&changes, &loaded] {
        assert!(changes.apply(old).as_ref() == Ok(new), "{old:?}\n{new:?}\n{changes}");
        assert!(changes.invert().apply(new).as_ref() == Ok(old), "{old:?}\n{new:?}\n{changes}");
    }
    changes
}
