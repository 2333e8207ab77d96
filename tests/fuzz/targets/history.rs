//! The history loader refuses or loads, and what it loads can be used, and is the same when saved
//! and loaded again.
//!
//! The input is a file of any version. Its length and checksum are put right here, since no fuzzer
//! would guess them.

#![no_main]

use coppice_html::{Edit, History, Html};

/// Sharing can describe a tree that takes too long to walk.
fn is_small(page: &Html) -> bool {
    page.document().expanded_nodes() < 10_000
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(covered) = data.len().checked_sub(8).filter(|&len| len >= 20) else { return };
    let mut file = data[..covered].to_vec();
    file[12..20].copy_from_slice(&(data.len() as u64).to_le_bytes());
    file.extend(twox_hash::XxHash64::oneshot(0, &file).to_le_bytes());
    let Ok(mut history) = History::from_bytes(&file) else { return };

    let again = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
    assert!(again.ids().eq(history.ids()) && again.current_id() == history.current_id());
    // One version is enough for a run, as any change to the file chooses another.
    let choice = usize::from(file[covered]) % history.version_count();
    let id = history.ids().nth(choice).unwrap();
    let (page, reloaded) = (history.get(id).unwrap(), again.get(id).unwrap());
    if is_small(page) && is_small(history.current()) {
        assert_eq!((reloaded, reloaded.to_source().unwrap()), (page, page.to_source().unwrap()));
        coppice_fuzz::exercise(page);
        let _ = page.splice_source(3..4, "<b>").map(|typed| coppice_fuzz::exercise(&typed));
        let _ =
            page.rewrite("*", |_| Edit::add_class("a")).map(|edited| edited.to_source().unwrap());
        let _ = (history.current().follow_offset(page, 5), page.wrap_range(3..9, "b"));
        let _ = page.walk().last().map(|node| history.current().follow(page, node));
    }
    while history.undo().is_some() {}
    while history.redo().is_some() {}
});
