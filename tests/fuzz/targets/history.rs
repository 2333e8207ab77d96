//! The history loader refuses or loads, and what it loads can be used, and is the same when saved
//! and loaded again.
//!
//! The input is a file of version 1 or 2, or else the bodies of the frames of version 3, with `||`
//! between them. Lengths and checksums are put right here, since no fuzzer would guess them.

#![no_main]

use coppice_html::{Edit, History, Html};
use twox_hash::XxHash64;

/// Sharing can describe a tree that takes too long to walk.
fn is_small(page: &Html) -> bool {
    page.document().expanded_nodes() < 10_000
}

fn old_file(data: &[u8]) -> Option<Vec<u8>> {
    let covered = data.len().checked_sub(8).filter(|&len| len >= 20)?;
    let mut file = data.starts_with(b"COPPICEH").then(|| data[..covered].to_vec())?;
    file[12..20].copy_from_slice(&(data.len() as u64).to_le_bytes());
    file.extend(XxHash64::oneshot(0, &file).to_le_bytes());
    Some(file)
}

fn framed(magic: &[u8], mut data: &[u8]) -> Vec<u8> {
    let (mut file, mut checksum) = ([magic, &3u32.to_le_bytes()].concat(), 0);
    while !data.is_empty() {
        let len = data.windows(2).position(|pair| pair == b"||").unwrap_or(data.len());
        let rests = std::iter::successors(Some(len), |rest| (*rest >= 0x80).then_some(rest >> 7));
        file.extend(rests.map(|rest| rest as u8 & 0x7F | u8::from(rest >= 0x80) << 7));
        file.extend(&XxHash64::oneshot(0, &(len as u64).to_le_bytes()).to_le_bytes()[..2]);
        checksum = XxHash64::oneshot(checksum, &data[..len]);
        file.extend(data[..len].iter().chain(&checksum.to_le_bytes()));
        data = data.get(len + 2..).unwrap_or_default();
    }
    file
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut other = History::new(Html::parse("<p>é"));
    let _ = other.steps_missing_from(&framed(b"COPPICEK", data));
    let _ = other.receive(&framed(b"COPPICES", data));
    let file = old_file(data).unwrap_or_else(|| framed(b"COPPICEH", data));
    let Ok(mut history) = History::from_bytes(&file) else { return };

    let again = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
    assert!(again.ids().eq(history.ids()) && again.current_id() == history.current_id());
    // One version is enough for a run, as any change to the file chooses another.
    let choice = usize::from(file[file.len() - 1]) % history.version_count();
    let id = history.ids().nth(choice).unwrap();
    let Some((page, reloaded)) = history.get(id).zip(again.get(id)) else { return };
    if is_small(page) && is_small(history.current()) {
        assert_eq!(reloaded.to_source_lossy(), page.to_source_lossy());
        let _ = (history.blame(id), history.clone().revert(id), history.clone().merge(id));
        coppice_fuzz::exercise(page);
        let _ = page.splice_source(3..4, "<b>").map(|typed| coppice_fuzz::exercise(&typed));
        let _ = page.rewrite("*", |_| Edit::add_class("a")).map(|edited| edited.to_source_lossy());
        let _ = (history.current().follow_offset(page, 5), page.wrap_range(3..9, "b"));
        let _ = page.walk().last().map(|node| history.current().follow(page, node));
    }
    while history.undo().is_some() {}
    while history.redo().is_some() {}
});
