//! After edits, a write-back reads back as the tree whenever the canonical form does, and an exact
//! one keeps the bytes outside the edit.

#![no_main]

use std::ops::Range;

use coppice_fuzz::{edit, is_same_page, parse, split};
use coppice_html::tree::walk_nodes;
use coppice_html::{Html, Path};

/// The bytes that an edit of this `kind` may change; `None` if spans do not tell.
fn touched(page: &Html, target: &Path, kind: usize) -> Option<Range<usize>> {
    if matches!(kind, 3 | 5 | 7 | 12) {
        return Some(0..0);
    }
    let spans = walk_nodes(page.get(target)?).map(|node| page.span(node).map(|span| span.bytes()));
    spans
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// Whether `written` has each byte of `kept` as often. Their order changes when a node moves.
fn holds_bytes(written: &str, kept: &str) -> bool {
    let mut spare = [0isize; 256];
    // A `<` that was text is escaped if a letter now follows it.
    written.replace("&lt;", "<&lt;").bytes().for_each(|byte| spare[usize::from(byte)] += 1);
    kept.bytes().for_each(|byte| spare[usize::from(byte)] -= 1);
    spare.iter().all(|&count| count >= 0)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(([parser, steps @ ..], source)) = split::<10>(data) else { return };
    let Some(mut page) = parse(parser, &source) else { return };
    assert_eq!(page.to_source().unwrap(), source);
    for step in steps.chunks(3) {
        let Some((target, edit)) = edit(&page, step) else { continue };
        let Ok(edited) = page.edit(&target, edit) else { continue };
        let written = edited.to_source_lossy();
        let reads_back = parse(parser, &written).is_some_and(|read| is_same_page(&read, &edited));
        let has_spelling = parse(parser, &edited.to_html()).as_ref() == Some(&edited);
        assert!(reads_back || !has_spelling, "{written:?} {edited:?}");

        let Ok(exact) = edited.to_source() else { continue };
        assert!(reads_back && exact == written, "{exact:?} {edited:?}");
        if let Some(touched) = touched(&page, &target, step[2] % 16) {
            let before = page.to_source_lossy();
            let kept = [&before[..touched.start], &before[touched.end..]].concat();
            assert!(holds_bytes(&exact, &kept), "{before:?} {exact:?} {touched:?}");
        }
        page = edited.refresh_spans().unwrap_or(page);
    }
});
