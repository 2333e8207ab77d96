//! What the lenient parser builds, it reads back from its canonical form.

#![no_main]

use coppice_html::Html;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let page = Html::parse(source);
    assert_eq!(Html::parse(page.to_html()), page);
    coppice_fuzz::exercise(&page);
});
