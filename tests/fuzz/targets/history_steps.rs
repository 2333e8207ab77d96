//! A history of any mix of edits, typing, undo and merges answers the same once saved and loaded.
//! The text is the first source and then what is typed, with `|` between them.

#![no_main]

use coppice_fuzz::{edit, parse_any, range, spans, split};
use coppice_html::{History, Html, SanitizeOptions};

/// Makes one step, unless it is refused.
fn step(history: &mut History, choices: &[usize], typed: &str) -> Option<()> {
    let page = history.current();
    let other = history.ids().nth(choices[1] % history.version_count())?;
    let range = range(&page.to_source().unwrap(), choices[1], choices[2] % 16);
    let next = match choices[0] % 10 {
        0..3 => edit(page, &choices[1..]).and_then(|(path, edit)| page.edit(&path, edit).ok())?,
        3 | 4 => page.splice_source(range, typed).ok()?,
        5 => page.paste(range, typed).ok()?,
        6 if choices[3] % 4 == 0 => page.sanitize(&SanitizeOptions::default()),
        6 => page.refresh_spans().ok()?,
        7 => return history.jump(other).map(drop),
        8 => return history.merge(other).ok().map(drop),
        _ => return history.revert(other).ok().map(drop),
    };
    // A history gives an edited version back with fresh spans.
    history.commit(next.refresh_spans().ok()?);
    Some(())
}

/// All that a version says of itself, and where it finds the nodes and carets of `first`.
fn answers(page: &Html, first: &Html) -> impl PartialEq + std::fmt::Debug + use<> {
    let nodes = first.walk().take(8).map(|node| page.follow(first, node).map(|at| at.path()));
    let carets = (0..8).map(|n| page.follow_offset(first, n * 3));
    let followed = (nodes.collect::<Vec<_>>(), carets.collect::<Vec<_>>());
    (page.clone(), page.to_source().unwrap(), spans(page), followed)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(([parser, steps @ ..], text)) = split::<25>(data) else { return };
    let mut parts = text.split('|');
    let Some(first) = parse_any(parser, parts.next().unwrap_or_default()) else { return };
    let mut history = History::new(first);
    let first = history.current_id();
    for choices in steps.chunks(4) {
        step(&mut history, choices, parts.next().unwrap_or_default());
    }
    let loaded = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.current_id(), history.current_id());
    for id in history.ids() {
        let [saved, loaded] = [&history, &loaded].map(|history| {
            let answers = answers(history.get(id).unwrap(), history.get(first).unwrap());
            (answers, history.parent(id), history.second_parent(id))
        });
        assert_eq!(saved, loaded);
    }
});
