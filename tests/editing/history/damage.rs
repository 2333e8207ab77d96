//! Files that were cut, corrupted or forged.

use coppice_html::history::HistoryError;
use coppice_html::tree::LimitError;
use coppice_html::{History, Html, Node, SanitizeOptions, diff};
use proptest::prelude::*;
use twox_hash::XxHash64;

use crate::history::{changed, frames, parse, portrait, type_in, varied};
use crate::support::refusals::{Outcome, property};

/// A file of version 1 with a valid header and checksum around `body`.
fn sealed(body: &[u8]) -> Vec<u8> {
    sealed_as(1, body)
}

fn sealed_as(version: u32, body: &[u8]) -> Vec<u8> {
    let len = body.len() as u64 + 28;
    let mut bytes = [&b"COPPICEH"[..], &version.to_le_bytes(), &len.to_le_bytes(), body].concat();
    bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
    bytes
}

/// A file of version 3 with one valid frame around `columns`.
fn framed(columns: &[Vec<u8>]) -> Vec<u8> {
    fn counted(code: usize, bytes: &[u8]) -> Vec<u8> {
        let rests = std::iter::successors(Some(code), |rest| (*rest >= 0x80).then_some(rest >> 7));
        let digits = rests.map(|rest| rest as u8 & 0x7F | u8::from(rest >= 0x80) << 7);
        digits.chain(bytes.iter().copied()).collect()
    }
    let body: Vec<u8> = columns.iter().flat_map(|own| counted(2 * own.len(), own)).collect();
    let check = XxHash64::oneshot(0, &(body.len() as u64).to_le_bytes()).to_le_bytes();
    let checksum = XxHash64::oneshot(0, &body).to_le_bytes();
    [&b"COPPICEH\x03\0\0\0"[..], &counted(body.len(), &check[..2]), &body, &checksum].concat()
}

#[test]
fn every_truncation_and_every_changed_byte_is_noticed() {
    let bytes = varied().to_bytes().unwrap();
    for at in 0..bytes.len() {
        assert!(
            matches!(History::from_bytes(&bytes[..at]), Err(HistoryError::Truncated { len, .. }) if len == at)
        );
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        match History::from_bytes(&damaged).unwrap_err() {
            HistoryError::NotHistory => assert!(at < 8),
            HistoryError::UnknownVersion { .. } => assert!((8..12).contains(&at)),
            other => assert!(matches!(other, HistoryError::Corrupted)),
        }
    }
}

#[test]
fn refusals_name_their_cause() {
    let whole = varied().to_bytes().unwrap();
    for (bytes, message) in [
        (b"<!doctype html>".to_vec(), "this is not a history file"),
        (
            b"COPPICEH\x04\0\0\0".to_vec(),
            "the history is in version 4 of the format, and only versions up to 3 can be read",
        ),
        (whole[..100].to_vec(), "the history is truncated after 100 bytes"),
        (
            [&whole[..50], b"\n", &whole[50..]].concat(),
            "the history is corrupted: its checksum does not match",
        ),
        (
            sealed(b"\xFF\xFF\xFF\xFF\x0F"),
            "the history is invalid at byte 25: a table runs past the end",
        ),
        (sealed(&[0; 11]), "the history is invalid at byte 29: the current step is missing"),
    ] {
        assert_eq!(History::from_bytes(&bytes).unwrap_err().to_string(), message);
    }
}

/// The tables of a file with no text, whose last node is a document over `levels` of doubling.
fn doubling(levels: u8) -> Vec<u8> {
    let mut body = vec![0, 0, 0, levels + 1, 0, 1, 0];
    (0..levels).for_each(|_| body.extend([0, 1, 2, 1, 0]));
    body
}

#[test]
fn a_file_that_expands_absurdly_is_refused() {
    let steps = [1, 0, 0, 0, 0, 0, 0, 1, 0, 0];
    let adopting =
        |levels: u8| sealed(&[&doubling(levels)[..], &[0, 1, 0, 0, levels], &steps].concat());
    assert_eq!(
        History::from_bytes(&adopting(10)).unwrap().current().document().expanded_nodes(),
        2047
    );
    assert!(matches!(
        History::from_bytes(&adopting(100)),
        Err(HistoryError::Limit(LimitError::TooManyNodes))
    ));

    // Each of these versions takes six bytes, and asks for a table of a hundred nodes.
    let mut body = vec![0, 0, 0, 101, 0, 1, 0];
    (0..100).for_each(|_| body.extend([0, 1, 1, 1]));
    body.extend([0, 127]);
    (0..127).for_each(|_| body.extend([2, 0, 100, 0, 0, 0]));
    let error = History::from_bytes(&sealed(&body)).unwrap_err();
    assert!(error.to_string().ends_with("it expands far beyond its own size"), "{error}");
}

/// Makes every kind of call on `page`, and says how much they all wrote.
fn exercise(page: &Html, first: &Html) -> usize {
    let later = [0, 2, 4, 7, 8].map(|way| changed(page, way, 11 + way, "<i>é"));
    let texts = [
        portrait(page),
        page.to_markdown(),
        page.to_json_with_spans(),
        page.sanitize(&SanitizeOptions::default()).to_html(),
        diff(first, page).to_string(),
        later.iter().map(Html::to_source_lossy).collect(),
    ];
    let followed = first.walk().take(12).filter_map(|node: &Node| page.follow(first, node)).count();
    texts.concat().len() + followed
}

/// A short history with one of each kind of change.
fn small(parser: usize) -> History {
    let source = "é<P a='é' B=&lt;>x&amp;é<b>y<i>é</b>w</i><!--é--></p><br/><style>é</style>";
    let mut history = History::new(parse(source, parser));
    for (way, at) in [(7, 20), (8, 0), (2, 4), (0, 2)] {
        history.commit(changed(history.current(), way, at, "ü<u>"));
    }
    history
}

/// Alters every `stride`th byte of `body` in several ways, and has `seal` make a file of it.
/// Whatever still loads must bear any call. Returns how many did.
fn forge_body(body: &[u8], stride: usize, seal: impl Fn(&[u8]) -> Vec<u8>) -> usize {
    // Most numbers are steps from the one before, so a pair moves one and not those after it.
    let changes =
        [(1, 0), (-1, 0), (2, 0), (-2, 0), (2, -2), (-2, 2), (2, 2), (-2, -2), (6, -6), (-6, 6)];
    let forgeries =
        (1..body.len()).flat_map(|at| changes.map(|change| (at, change))).step_by(stride);
    let loaded = forgeries.filter_map(|(at, (first, second))| {
        let mut body = body.to_vec();
        body[at - 1] = body[at - 1].wrapping_add_signed(first);
        body[at] = body[at].wrapping_add_signed(second);
        History::from_bytes(&seal(&body)).ok()
    });
    loaded.map(bear).count()
}

/// Makes every kind of call on `history`.
fn bear(mut history: History) {
    let pages: Vec<&Html> = history.ids().filter_map(|id| history.get(id)).collect();
    assert!(pages.iter().all(|page| exercise(page, pages[0]) > 0));
    assert!(History::from_bytes(&history.to_bytes().unwrap()).is_ok());
    for id in history.ids().collect::<Vec<_>>() {
        let blame = history.blame(id).unwrap_or_default();
        assert!(blame.is_sorted_by_key(|(span, _)| span.bytes().start));
        let _ = (history.clone().revert(id), history.clone().merge(id));
    }
    while history.undo().is_some() {}
    while history.redo().is_some() {}
    history.set_limit(1);
    assert_eq!(history.version_count(), 1);
}

fn forge(history: &History, stride: usize) -> usize {
    let columns = frames(&history.to_bytes().unwrap()).remove(0);
    forge_body(&columns.concat(), stride, |mut body| {
        framed(&Vec::from_iter(
            columns.iter().map(|own| body.split_off(..own.len()).unwrap().to_vec()),
        ))
    })
}

/// The same for the frozen sample of version 1 or 2.
fn forge_old(version: u32, stride: usize) -> usize {
    let path = format!("{}/tests/formats/history-{version}.bin", env!("CARGO_MANIFEST_DIR"));
    let file = std::fs::read(path).unwrap();
    forge_body(&file[20..file.len() - 8], stride, |body| sealed_as(version, body))
}

#[test]
fn a_forged_file_is_refused_or_harmless() {
    assert!([0, 3].into_iter().all(|parser| forge(&small(parser), 31) > 0));
    assert!(forge_old(1, 997) + forge_old(2, 9973) > 0);
}

#[test]
#[ignore = "takes minutes in a debug build"]
fn thousands_of_forged_files_are_refused_or_harmless() {
    assert!(forge(&small(0), 3) > 0 && forge(&small(3), 3) > 0 && forge(&varied(), 23) > 0);
    assert!(forge_old(1, 23) > 0 && forge_old(2, 101) > 0);
}

/// Two copies of a history. The first has gone on with typing, a branch, a merge and a take-back.
fn typed() -> [History; 2] {
    let mut history = History::new(parse("<p>é a</p><p>b</p>", 3));
    let behind = history.clone();
    let keys = [(7, "x"), (8, "é"), (10, " "), (11, "<i>")];
    let steps = keys.map(|(at, key)| type_in(&mut history, at..at, key));
    type_in(&mut history, 8..10, "");
    let side = type_in(&mut history, 7..8, "");
    history.jump(steps[0]);
    type_in(&mut history, 15..15, "more ");
    history.merge(side).unwrap();
    history.revert(side).unwrap();
    [history, behind]
}

#[test]
fn columns_that_are_altered_at_random_are_refused_or_harmless() {
    let [mut history, behind] = typed();
    let steps = history.steps_missing_from(&behind.summary()).unwrap();
    let samples = [history.to_bytes().unwrap(), small(0).to_bytes().unwrap(), steps];
    let byte = prop_oneof![0..16u8, any::<u8>()];
    let alterations = prop::collection::vec((0..8usize, 0..500usize, 0..6, byte), 1..4);
    property(1000, (0..samples.len(), alterations), 90, |(sample, alterations)| {
        let mut columns = frames(&samples[sample]).remove(0);
        for (column, at, way, byte) in alterations {
            let column = &mut columns[column];
            let at = at % column.len().max(1);
            match (way, column.get_mut(at)) {
                (0..4, Some(own)) => *own = byte,
                (4, Some(_)) => drop(column.remove(at)),
                (5, _) => column.insert(at, byte),
                _ => {}
            }
        }
        let (mut bytes, mut receiver) = (framed(&columns), behind.clone());
        bytes[..8].copy_from_slice(&samples[sample][..8]);
        let loaded = match bytes.starts_with(b"COPPICES") {
            true => receiver.receive(&bytes).map(|_| receiver),
            false => History::from_bytes(&bytes),
        };
        Ok(loaded.map(bear).map_or(Outcome::Refused, |()| Outcome::Done))
    });
}
