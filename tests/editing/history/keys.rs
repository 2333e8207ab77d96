//! Long histories of typing, against a plain model of strings, and what they take.

use std::io::Read;

use allocation_counter::measure;
use coppice_html::history::VersionId;
use coppice_html::source::Side;
use coppice_html::{History, Html, Node};
use proptest::prelude::*;

use crate::history::appending::store;
use crate::history::{text, type_in};
use crate::support::{PARSERS, seeded};

/// A text, as each byte with the step that typed it and its place in what that step typed.
type Model = Vec<(u8, VersionId, usize)>;

fn spelled(model: &Model) -> String {
    model.iter().map(|&(byte, ..)| char::from(byte)).collect()
}

/// Each node of `from`, as it is found in `to`.
fn paths(from: &Html, to: &Html) -> String {
    let found = from.walk().map(|node| to.follow(from, node).map(|at| at.path()));
    format!("{:?}", found.collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn every_version_of_a_long_history_is_as_it_was(
        parser in 0..2usize,
        keys in prop::collection::vec((0..40usize, 0..10_000usize), 700),
    ) {
        const PIECES: [&str; 10] = ["a", "b", " ", "word ", "<p>", "</p>", "<b>", "<", "&", "a longer run of words "];
        let source = "<div><p>one</p><p>two</p></div>";
        let (mut history, mut file) = (History::new(PARSERS[parser](source)), Vec::new());
        let typed = |text: &str, id| Model::from_iter(text.bytes().zip(0..).map(|(byte, at)| (byte, id, at)));
        let mut models = vec![typed(source, VersionId(0))];
        let (mut caret, mut held) = (8, Vec::new());
        for (action, n) in keys {
            let mut model = models[history.current_id().0 as usize].clone();
            caret = if action < 4 { n } else { caret } % (model.len() + 1);
            if action == 4 && n % 8 == 0 {
                history.jump(VersionId((models.len() - 1).saturating_sub(n % 100) as u64));
                continue;
            }
            let (start, new) = match action {
                5 => (caret.saturating_sub(n % 40), ""),
                6..14 => (caret.saturating_sub(1), ""),
                _ => (caret, PIECES[if action < 30 { n % 3 } else { n % 10 }]),
            };
            let before = history.current().clone();
            let id = type_in(&mut history, start..caret, new);
            model.splice(start..caret, typed(new, id));
            models.push(model);
            caret = start + new.len();
            if n % 50 == 0 {
                // The history cannot know of a version that was made from one of its own.
                let kept = history.current().refresh_spans().unwrap();
                held.push((id, paths(&before, &kept), kept));
                store(&history, &mut file);
            }
        }
        store(&history, &mut file);

        for (id, _, kept) in &held {
            let rebuilt = history.version(*id).unwrap();
            prop_assert_eq!(rebuilt.to_json_with_spans(), kept.to_json_with_spans());
            prop_assert_eq!(paths(kept, &rebuilt), paths(kept, kept));
        }
        for mut history in [History::from_bytes(&file).unwrap(), history] {
            for (id, followed, _) in &held {
                let [before, after] = [history.parent(*id).unwrap(), *id].map(|id| history.version(id).unwrap());
                prop_assert_eq!(&paths(&before, &after), followed);
            }
            let (now, last) = (history.current().clone(), &models[history.current_id().0 as usize]);
            for (id, model) in (0..).map(VersionId).zip(&models).filter(|(id, _)| id.0 % 37 < 3) {
                let page = history.version(id).unwrap();
                prop_assert_eq!(&page, &PARSERS[parser](&spelled(model)));
                prop_assert_eq!(page.to_source().unwrap(), spelled(model));
                let blame = history.blame(id).unwrap().into_iter();
                let writers = blame.flat_map(|(span, step)| span.bytes().map(move |_| step));
                prop_assert!(writers.eq(model.iter().map(|&(_, step, _)| step)));
                for (at, pair) in model.windows(2).enumerate().step_by(5) {
                    let expected = last.windows(2).position(|own| own == pair).map(|at| at + 1);
                    let found = now.follow_offset_with(&page, at + 1, Side::Before);
                    prop_assert!(expected.is_none() || found == expected);
                }
            }
        }
    }
}

#[test]
fn a_version_that_the_caller_holds_stays_the_same_and_neighbours_share_nodes() {
    let mut history = History::new(Html::parse("<p>one</p><p>two</p>"));
    let early = type_in(&mut history, 3..3, "k");
    let held = history.current().clone();
    let ids: Vec<_> = (0..200).map(|_| type_in(&mut history, 3..3, "k")).collect();
    assert!(Node::ptr_eq(history.get(early).unwrap().document(), held.document()));

    let far = history.jump(ids[50]).unwrap().clone();
    for _ in 0..2 {
        let page = history.undo().unwrap();
        assert!(Node::ptr_eq(&page.document().children()[1], &far.document().children()[1]));
    }
    let edits = history.edits(ids[50]).unwrap();
    assert_eq!((edits.len(), edits[0].text()), (1, "k"));
}

/// The bytes that a history holds after `keys`, each a start, a length to remove and a text.
fn replayed(
    limit: Option<usize>,
    keys: impl Iterator<Item = (usize, usize, String)>,
) -> (History, usize) {
    let mut kept = None;
    let memory = measure(|| {
        let mut history = History::new(Html::parse_standard("").unwrap());
        history.set_limit(limit);
        keys.for_each(|(at, len, new)| _ = type_in(&mut history, at..at + len, &new));
        kept = Some(history);
    });
    (kept.unwrap(), memory.bytes_current as usize)
}

/// Fills a page of 600 bytes, and then types over it again and again.
fn overtyping(keys: usize) -> impl Iterator<Item = (usize, usize, String)> {
    let page = (0, 0, "<p>Some words here.</p>\n".repeat(25));
    [page].into_iter().chain((0..keys).map(|key| (key * 7 % 25 * 24 + 3 + key % 16, 1, "k".into())))
}

#[test]
fn a_key_is_held_in_under_500_bytes_and_under_a_limit_in_none() {
    let [(_, few), (history, many)] = [1000, 4000].map(|keys| replayed(None, overtyping(keys)));
    let estimate: usize = history.ids().filter_map(|id| history.cost(id)).sum();
    assert!(
        many - few < 3000 * 500 && (many - few) / 2 < estimate && estimate < many,
        "{few}, {many}"
    );
    assert!(history.to_bytes().unwrap().len() < 4000 * 3);

    let [few, many] = [1000, 4000].map(|keys| replayed(Some(2), overtyping(keys)).1);
    assert!(many < few + 3000 * 4, "{few}, {many}");
}

#[test]
fn keys_that_are_deleted_again_leave_nothing_behind_under_a_limit() {
    let [few, many] = [1000, 4000].map(|places| {
        let page = (0, 0, format!("<p>{}</p>", "word ".repeat(20)).repeat(50));
        let places = (0..places).map(|place| place % 50 * 107 + 4 + place / 50);
        let keys = places.flat_map(|at| [(at, 0, "k".into()), (at, 1, String::new())]);
        replayed(Some(2), [page].into_iter().chain(keys)).1
    });
    assert!(many < few + 6000, "{few}, {many}");
}

#[test]
#[ignore = "needs the traces of COPPICE_TEST_DATA"]
fn real_typing_takes_3_bytes_a_key_saved_and_500_held() {
    for name in ["sveltecomponent", "seph-blog1"] {
        let path = format!("{}/traces/{name}.json.gz", std::env::var("COPPICE_TEST_DATA").unwrap());
        let mut json = String::new();
        flate2::read::GzDecoder::new(&std::fs::read(path).unwrap()[..])
            .read_to_string(&mut json)
            .unwrap();
        let trace: serde_json::Value = serde_json::from_str(&json).unwrap();
        let patches = trace["txns"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|own| own["patches"].as_array().unwrap());
        let keys: Vec<(usize, usize, String)> =
            patches.map(|own| serde_json::from_value(own.clone()).unwrap()).collect();

        let (history, held) = replayed(None, keys.iter().cloned());
        let file = history.to_bytes().unwrap();
        println!("{name}: {} keys, {held} bytes held, {} saved", keys.len(), file.len());
        assert!(held < 500 * keys.len() && file.len() < 3 * keys.len());
        assert_eq!(text(&History::from_bytes(&file).unwrap()), trace["endContent"]);
    }
}
