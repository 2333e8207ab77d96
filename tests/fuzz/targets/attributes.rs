//! After rewrites of attributes alone, which are written back with no parse, an exact write-back
//! reads back as the tree, and every node keeps its span.

#![no_main]

use coppice_fuzz::{is_same_page, spans, split};
use coppice_html::{Edit, Html};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((steps, source)) = split::<6>(data) else { return };
    let Ok(page) = Html::parse_standard(&source) else { return };
    let mut edited = page.clone();
    for step in steps.chunks(3) {
        let selector = ["a", "p, div", "body *", ":last-child:not(html, body)"][step[0] % 4];
        let name = ["a", "b", "type", "selected", "color", "encoding"][step[1] % 6];
        let edit = match ["x", "", "hidden", "'\"&", "\n"].get(step[2] % 6) {
            Some(value) => Edit::set_attribute(name, *value),
            None => Edit::remove_attribute(name),
        };
        edited = edited.rewrite(selector, |_| edit.clone()).unwrap_or(edited);
    }
    if let Ok(written) = edited.to_source() {
        assert!(is_same_page(&Html::parse_standard(&written).unwrap(), &edited), "{written:?}");
    }
    assert_eq!(spans(&edited), spans(&page));
});
