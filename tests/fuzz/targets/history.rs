//! The history loader refuses or loads, and what it loads can be used and saved again.
//!
//! The input is a file's body. The frame is put around it here, since no fuzzer would guess a
//! checksum.

#![no_main]

use coppice_html::{Edit, History};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let length = (body.len() as u64 + 28).to_le_bytes();
    let mut file = [b"COPPICEH", &1u32.to_le_bytes()[..], &length, body].concat();
    file.extend(twox_hash::XxHash64::oneshot(0, &file).to_le_bytes());
    let Ok(mut history) = History::from_bytes(&file) else { return };

    for page in history.ids().filter_map(|id| history.get(id)).take(8) {
        if page.document().expanded_nodes() < 10_000 {
            coppice_fuzz::exercise(page);
            let _ = page.splice_source(3..4, "<b>").map(|typed| coppice_fuzz::exercise(&typed));
            let _ = page.rewrite("*", |_| Edit::add_class("a")).map(|edited| edited.to_source());
        }
    }
    while history.undo().is_some() {}
    while history.redo().is_some() {}
    assert!(History::from_bytes(&history.to_bytes().unwrap()).is_ok());
});
