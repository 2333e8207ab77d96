//! A range edit is refused, or gives the parse of its own source. Wrapping, unwrapping, splitting and
//! joining keep all the text, and deleting adds none. The text is the source and then the markup to
//! paste, with `|` between them.

#![no_main]

use coppice_fuzz::{is_same_page, parse_any, range, split};
use coppice_html::{Html, Node};

/// The characters of all text and code, apart from white space, which joining blocks removes.
fn letters(page: &Html) -> String {
    let texts = page.walk().filter_map(|node: &Node| node.as_text().or(node.as_code()));
    texts.flat_map(str::chars).filter(|c| !c.is_ascii_whitespace()).collect()
}

fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().all(|wanted| rest.any(|found| found == wanted))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(([parser, steps @ ..], text)) = split::<7>(data) else { return };
    let (source, markup) = text.split_once('|').unwrap_or((&text, ""));
    let Some(mut page) = parse_any(parser, source) else { return };
    for step in steps.chunks(3) {
        let before = page.to_source().unwrap();
        let range = range(&before, step[0], step[1]);
        let name = ["b", "a", "i", "div", "p"][step[2] / 6 % 5];
        let Ok(edited) = (match step[2] % 6 {
            0 => page.wrap_range(range.clone(), name),
            1 => page.unwrap_range(range.clone(), name),
            2 => page.split_block(range.start),
            3 => page.join_blocks(range.start),
            4 => page.delete_range(range.clone()),
            _ => page.paste(range.clone(), markup),
        }) else {
            continue;
        };
        let written = edited.to_source().unwrap();
        let report = format!("{before:?} {range:?} {} {name} {written:?}", step[2] % 6);
        let Some(read) = parse_any(parser, &written) else { return };
        assert!(is_same_page(&read, &edited), "{report}");
        match step[2] % 6 {
            0..4 => assert_eq!(letters(&edited), letters(&page), "{report}"),
            4 => assert!(is_subsequence(&letters(&edited), &letters(&page)), "{report}"),
            _ => {}
        }
        let caret = edited.follow_offset(&page, range.start);
        assert!(caret.is_none_or(|caret| written.is_char_boundary(caret)), "{report}");
        page = edited;
    }
});
