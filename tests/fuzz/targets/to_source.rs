//! After edits, a write-back reads back as the tree whenever the canonical form does, and an exact
//! one keeps the bytes outside the edit.

#![no_main]

use std::ops::Range;

use coppice_fuzz::{parse, split};
use coppice_html::tree::walk_nodes;
use coppice_html::{Edit, Html, Node, Path, Place};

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
    assert_eq!(page.to_source(), source);
    for step in steps.chunks(3) {
        let nth = |n: usize| {
            page.walk().nth(n % page.document().expanded_nodes()).unwrap_or(page.document())
        };
        let (Some(target), Some(other)) = (page.path_of(nth(step[0])), page.path_of(nth(step[1])))
        else {
            return;
        };
        let place = [Place::Before, Place::Start, Place::End, Place::After][step[2] / 16 % 4];
        let text = ["", "x", "\n", "p;", "b>", "'\"&"][step[1] % 6];
        let edit = match step[2] % 16 {
            0 | 1 => Edit::remove(),
            2 => Edit::unwrap(),
            3 => Edit::wrap(Node::element("div")),
            4 => Edit::move_to(place, other),
            5 => Edit::insert(place, nth(step[1])),
            6 => Edit::replace(nth(step[1])),
            7 => Edit::insert(place, text),
            8 => Edit::set_text(text),
            9 => Edit::set_attribute("a", text),
            10 => Edit::remove_attribute("a"),
            11 => Edit::rename(nth(step[1]).name().unwrap_or("span")),
            12 => Edit::insert_markup(place, "<p>x"),
            _ => continue,
        };
        let Ok(edited) = page.edit(&target, edit) else { continue };
        let written = edited.to_source();
        // White space after `</body>` does not count.
        let squeezed = |page: &Html| page.to_html().replace(|c: char| c.is_ascii_whitespace(), "");
        let reads_back =
            parse(parser, &written).is_some_and(|again| squeezed(&again) == squeezed(&edited));
        let has_spelling = parse(parser, &edited.to_html()).as_ref() == Some(&edited);
        assert!(reads_back || !has_spelling, "{written:?} {edited:?}");

        let Ok(exact) = edited.try_to_source() else { continue };
        assert!(reads_back && exact == written, "{exact:?} {edited:?}");
        if let Some(touched) = touched(&page, &target, step[2] % 16) {
            let before = page.to_source();
            assert!(holds_bytes(
                &exact,
                &[&before[..touched.start], &before[touched.end..]].concat()
            ));
        }
        page = edited.refresh_spans().unwrap_or(page);
    }
});
