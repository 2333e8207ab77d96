//! After edits, the source-preserving form reads back as the tree whenever the canonical one does.

#![no_main]

use coppice_fuzz::{parse, split};
use coppice_html::{Edit, Node, Place};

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
        page = page.edit(&target, edit).unwrap_or(page);
        let written = page.to_source();
        let reads_back = |text: &str| parse(parser, text).as_ref() == Some(&page);
        assert!(reads_back(&written) || !reads_back(&page.to_html()), "{written:?} {page:?}");
    }
});
