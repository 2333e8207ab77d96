//! A merge reads back, does not depend on the order of its sides or on whether they share nodes, and
//! keeps a change that is made once or twice. The same versions check diffs and redlines.
//!
//! The text is the base and then four insertions, two for each side, with `|` between them.

#![no_main]

use coppice_fuzz::{is_same_page, parse_any, range, split};
use coppice_html::diff::{DiffOptions, redline};
use coppice_html::merge::Choice;
use coppice_html::{Diff, Html, diff, merge};

/// `base` after two splices, each from two choices.
fn side<'a>(
    base: &Html,
    choices: &[usize],
    insertions: &mut impl Iterator<Item = &'a str>,
) -> Option<Html> {
    choices.chunks(2).try_fold(base.clone(), |page, place| {
        let range = range(&page.to_source().unwrap(), place[0], place[1] % 32);
        page.splice_source(range, insertions.next().unwrap_or_default()).ok()
    })
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(([parser, related, places @ ..], text)) = split::<10>(data) else { return };
    let mut parts = text.split('|');
    let Some(base) = parse_any(parser, parts.next().unwrap_or_default()) else { return };
    let [Some(ours), Some(theirs)] = [&places[..4], &places[4..]].map(|places| {
        let side = side(&base, places, &mut parts)?;
        if related % 2 == 0 { Some(side) } else { parse_any(parser, &side.to_source().unwrap()) }
    }) else {
        return;
    };
    let sources = [&base, &ours, &theirs].map(Html::to_source_lossy);

    let change = Diff::from_json(&diff(&base, &ours).to_json()).unwrap();
    assert_eq!(change.apply(&base).unwrap(), ours, "{sources:?}");
    assert_eq!(change.invert().apply(&ours).unwrap(), base, "{sources:?}");
    let _ = redline(&base, &ours, &DiffOptions::default()).to_page("");

    for [one, other] in [[&ours, &base], [&base, &ours], [&ours, &ours]] {
        assert_eq!(merge(&base, one, other).to_source(), sources[1], "{sources:?}");
    }
    let merged = merge(&base, &ours, &theirs);
    for conflict in merged.conflicts() {
        let ranges = [conflict.base_range(), conflict.ours_range(), conflict.theirs_range()];
        assert!(sources.iter().zip(ranges).all(|(source, range)| source.get(range).is_some()));
        assert!(merged.to_source().contains("<<<<<<< ours") && merged.to_version().is_err());
    }
    let settled = merged.resolve(|_| Choice::Ours);
    let Some(read) = parse_any(parser, &settled.to_source()) else { return };
    assert!(is_same_page(&read, &settled.to_version().unwrap()), "{sources:?}");
    if let (Ok(one), Ok(other)) = (merged.to_version(), merge(&base, &theirs, &ours).to_version()) {
        assert_eq!(one, other, "{sources:?}");
    }
});
