//! Properties of jobs that may be refused. Without a count, refusing everything would pass.

use std::cell::Cell;

use coppice_html::{Html, Node};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

/// What became of one case.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    /// The job was done, and its result has been checked.
    Done,
    Refused,
    /// The case gave the job nothing to do, so it counts neither way.
    Idle,
}

/// Checks `cases` seeded values, of which `test` may refuse at most `most_percent` in a hundred.
#[track_caller]
pub fn property<S: Strategy>(
    cases: u32,
    values: S,
    most_percent: usize,
    test: impl Fn(S::Value) -> Result<Outcome, TestCaseError>,
) {
    let (done, refused) = (Cell::new(0), Cell::new(0));
    let result = TestRunner::new(super::seeded(cases)).run(&values, |value| {
        match test(value)? {
            Outcome::Done => done.set(done.get() + 1),
            Outcome::Refused => refused.set(refused.get() + 1),
            Outcome::Idle => {}
        }
        Ok(())
    });
    if let Err(error) = result {
        panic!("{error}");
    }
    let (done, refused) = (done.get(), refused.get());
    println!("{done} done, {refused} refused");
    assert!(10 * done >= cases as usize, "only {done} of {cases} cases were done");
    assert!(100 * refused <= most_percent * (done + refused), "{refused} refused, {done} done");
}

/// Whether `read`, the parse of what was written for `edited`, is that tree.
///
/// The Standard moves white space from after `</body>` or `</html>` into the last open element, and
/// write-back leaves it where it stood. So only if `source` has some may the ends of texts differ.
pub fn reads_back(source: &str, read: &Html, edited: &Html) -> bool {
    let lower = source.to_ascii_lowercase();
    let first_end = ["</body", "</html"].iter().filter_map(|tag| lower.find(tag)).min();
    let may_move = edited.dialect().is_standard()
        && first_end.is_some_and(|at| lower[at..].contains(|c: char| c.is_ascii_whitespace()));
    let trimmed = |page: &Html| {
        page.prune(|node| match node.as_text().map(str::trim_ascii) {
            Some("") => vec![],
            Some(text) => vec![Node::text(text)],
            None => vec![node.clone()],
        })
    };
    read == edited || (may_move && trimmed(read) == trimmed(edited))
}
