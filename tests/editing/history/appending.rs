//! Saves that add only what is new, and files in which one of those was cut short.

use std::fs;

use coppice_html::history::{FileWrite, HistoryError};
use coppice_html::{History, Html};

use crate::history::{frames, holds, retype, text, type_in};

/// Brings `file` up to date, and says whether that was by appending.
pub(super) fn store(history: &History, file: &mut Vec<u8>) -> bool {
    let write = history.next_write().unwrap();
    match &write {
        FileWrite::Append(bytes) => file.extend(bytes),
        FileWrite::Replace(bytes) => file.clone_from(bytes),
    }
    matches!(write, FileWrite::Append(_))
}

#[test]
fn saving_a_key_appends_a_few_dozen_bytes_even_after_a_load() {
    let source: String = (0..3000).map(|n| format!("<p>Paragraph {}</p>", n * 7919)).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.history");
    let mut history = History::new(Html::parse_standard(&source).unwrap());
    history.set_limit(5);
    history.save(&path).unwrap();
    for key in 0..20 {
        let before = fs::read(&path).unwrap();
        let id = history.commit_as("Typing", history.current().splice_source(5..5, "k").unwrap());
        history.save(&path).unwrap();
        history.save(&path).unwrap();
        let after = fs::read(&path).unwrap();
        assert!(after.starts_with(&before) && after.len() - before.len() < 60, "key {key}");
        assert!(history.saved_cost(id).unwrap() < 20);

        let loaded = History::load(&path).unwrap();
        assert!(loaded.ids().eq(history.ids()) && text(&loaded) == text(&history));
        history = if key % 7 == 6 { loaded } else { history };
    }
}

#[test]
fn a_file_that_another_has_written_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.history");
    let mut here = History::new(Html::parse("<p>a"));
    here.save(&path).unwrap();
    let mut there = History::load(&path).unwrap();
    for (history, new) in [(&mut there, "b"), (&mut here, "c")] {
        retype(history, "a", new);
        history.save(&path).unwrap();
        assert_eq!(text(&History::load(&path).unwrap()), text(history));
    }
}

#[test]
fn a_file_is_compacted_now_and_then() {
    let (mut history, mut file) = (History::new(Html::parse("<p>")), Vec::new());
    let appends = (0..1500).filter(|key| {
        type_in(&mut history, 3 + key..3 + key, "k");
        store(&history, &mut file)
    });
    assert!((1490..1499).contains(&appends.count()) && file.len() < 20_000);
    assert_eq!(History::from_bytes(&file).unwrap().version_count(), 1501);
}

#[test]
fn a_cut_loses_only_the_last_write_and_damage_before_that_is_refused() {
    let (mut history, mut file) = (History::new(Html::parse("<p>")), Vec::new());
    let mut saves = Vec::new();
    for word in ["one", "<b>two", "three"] {
        type_in(&mut history, 3..3, word);
        store(&history, &mut file);
        saves.push((file.len(), text(&history)));
    }
    for len in saves[0].0..=file.len() {
        let (whole, expected) = saves.iter().rfind(|(whole, _)| *whole <= len).unwrap();
        let zeroed = [&file[..*whole], &vec![0; len - whole]].concat();
        for mut cut in [file[..len].to_vec(), zeroed] {
            let mut loaded = History::from_bytes(&cut).unwrap();
            assert_eq!((&text(&loaded), loaded.lost_bytes()), (expected, len - whole));
            type_in(&mut loaded, 3..3, "later");
            assert_eq!(store(&loaded, &mut cut), len == *whole);
            assert_eq!(text(&History::from_bytes(&cut).unwrap()), text(&loaded));
        }
    }
    for (at, bit) in (12..file.len()).flat_map(|at| [(at, 0x01), (at, 0x80)]) {
        let mut damaged = file.clone();
        damaged[at] ^= bit;
        match History::from_bytes(&damaged) {
            Ok(loaded) => assert!(at >= saves[1].0 && loaded.lost_bytes() > 0, "byte {at}"),
            Err(error) => assert!(matches!(error, HistoryError::Corrupted), "byte {at}: {error}"),
        }
    }
}

#[test]
fn dropped_text_is_gone_from_the_file_by_the_next_save() {
    let drops: [fn(&mut History); 3] = [
        |history| {
            history.commit_merging("Typing", history.current().splice_source(3..9, "").unwrap());
        },
        |history| {
            retype(history, "secret", "");
            history.set_limit(1);
        },
        |history| {
            history.undo();
            type_in(history, 3..3, "other");
            history.set_byte_limit(history.cost(history.current_id()));
        },
    ];
    for drop_it in drops {
        let (mut history, mut file) = (History::new(Html::parse("<p>")), Vec::new());
        store(&history, &mut file);
        history.commit_merging("Typing", history.current().splice_source(3..3, "secret").unwrap());
        store(&history, &mut file);
        assert!(holds(&file, "secret") && frames(&file).len() == 2);
        drop_it(&mut history);
        store(&history, &mut file);
        assert!(!holds(&file, "secret"));
    }
}

#[test]
fn a_save_to_a_file_leaves_no_gap_in_other_storage() {
    let folder = tempfile::tempdir().unwrap();
    let (mut history, mut stored) = (History::new(Html::parse("<p>")), Vec::new());
    for key in ["a", "e", "T"] {
        type_in(&mut history, 3..3, key);
        history.save(folder.path().join("saved")).unwrap();
        match history.next_write().unwrap() {
            FileWrite::Append(bytes) => stored.extend(bytes),
            FileWrite::Replace(bytes) => stored = bytes,
        }
        assert_eq!(text(&History::from_bytes(&stored).unwrap()), text(&history));
    }
}
