//! A history against a naive model, before and after a save.

use std::collections::BTreeMap;

use coppice_html::history::VersionId;
use coppice_html::{History, Html};
use proptest::prelude::*;

use crate::history::appending::store;
use crate::history::{changed, followed, is_as_parsed, parse, portrait, reloaded};
use crate::support;
use crate::support::markup::{piece, soup};

struct Step {
    text: String,
    label: Option<String>,
    parent: Option<u64>,
    /// When it was last committed or undone.
    visited: usize,
}

#[derive(Default)]
struct Model {
    steps: BTreeMap<u64, Step>,
    current: u64,
    limit: Option<usize>,
    in_run: bool,
}

impl Model {
    fn commit(&mut self, VersionId(id): VersionId, text: &str, label: Option<&str>, now: usize) {
        assert!(self.steps.keys().all(|&earlier| earlier < id));
        let parent = (id > 0).then_some(self.current);
        self.steps.insert(
            id,
            Step { text: text.into(), label: label.map(Into::into), parent, visited: now },
        );
        (self.current, self.in_run) = (id, false);
        self.trim();
    }

    fn trim(&mut self) {
        while self.steps.len() > self.limit.unwrap_or(usize::MAX).max(1) {
            let oldest = *self.steps.keys().find(|&&id| id != self.current).unwrap();
            self.steps.remove(&oldest);
        }
    }

    fn parent(&self, id: u64) -> Option<u64> {
        self.steps[&id].parent.filter(|parent| self.steps.contains_key(parent))
    }

    fn children(&self, id: u64) -> Vec<u64> {
        self.steps.keys().copied().filter(|&child| self.parent(child) == Some(id)).collect()
    }

    fn go(&mut self, to: Option<u64>) -> Option<String> {
        let text = self.steps.get(&to?)?.text.clone();
        (self.current, self.in_run) = (to?, false);
        Some(text)
    }
}

proptest! {
    #![proptest_config(support::seeded(64))]

    #[test]
    fn moves_agree_with_a_model(actions in prop::collection::vec((0..14, 0..12u64), 0..50)) {
        let (mut history, mut model) = (History::new(Html::parse("first")), Model::default());
        let mut stored = Vec::new();
        model.commit(VersionId(0), "first", None, 0);
        for (now, (action, n)) in (1..).zip(actions) {
            let (text, label) = (now.to_string(), ["a", "a", "b"][n as usize % 3]);
            let current = model.current;
            match action {
                0 | 1 => model.commit(history.commit(Html::parse(&text)), &text, None, now),
                2 => model.commit(history.commit_as(label, Html::parse(&text)), &text, Some(label), now),
                3 | 4 => {
                    let id = history.commit_merging(label, Html::parse(&text));
                    match model.steps.get_mut(&current).unwrap() {
                        step if model.in_run && step.label.as_deref() == Some(label) => step.text = text.clone(),
                        _ => model.commit(id, &text, Some(label), now),
                    }
                    model.in_run = true;
                }
                5..8 => {
                    model.steps.get_mut(&current).unwrap().visited = now;
                    prop_assert_eq!(history.undo().map(Html::to_html), model.go(model.parent(current)));
                }
                8 | 9 => {
                    let latest = model.children(current).into_iter().max_by_key(|child| model.steps[child].visited);
                    prop_assert_eq!(history.redo().map(Html::to_html), model.go(latest));
                }
                10 => {
                    let id = model.steps.keys().nth(n as usize).map_or(n, |&id| id);
                    prop_assert_eq!(history.jump(VersionId(id)).map(Html::to_html), model.go(Some(id)));
                }
                11 => {
                    model.limit = (n < 8).then_some(n as usize);
                    model.trim();
                    history.set_limit(model.limit);
                }
                12 => {
                    model.in_run = false;
                    history.end_run();
                }
                _ => {
                    model.in_run = false;
                    store(&history, &mut stored);
                    history = History::from_bytes(&stored).unwrap();
                }
            }
            if n % 3 == 0 {
                store(&history, &mut stored);
            }

            prop_assert_eq!(history.current_id().0, model.current);
            prop_assert_eq!(history.can_undo(), model.parent(model.current).is_some());
            prop_assert_eq!(history.can_redo(), !model.children(model.current).is_empty());
            prop_assert!(history.ids().map(|id| id.0).eq(model.steps.keys().copied()));
            for (id, step) in history.ids().zip(model.steps.values()) {
                prop_assert_eq!(&history.get(id).unwrap().to_html(), &step.text);
                prop_assert_eq!(history.label(id), step.label.as_deref());
                prop_assert_eq!(history.parent(id).map(|id| id.0), model.parent(id.0));
                prop_assert!(history.children(id).map(|id| id.0).eq(model.children(id.0)));
            }
        }
    }

    #[test]
    fn versions_survive_a_save(
        source in soup(16),
        parser in 0..8usize,
        only_splices: bool,
        changes in prop::collection::vec((0..16usize, 0..1000usize, piece(), 0..8), 0..14),
        limit in 2..20usize,
    ) {
        let mut history = History::new(parse(&source, parser));
        history.set_limit(limit);
        for (way, at, text, how) in changes {
            let next = changed(history.current(), if only_splices { 7 + way % 8 } else { way }, at, &text);
            match how {
                0 => {
                    history.undo();
                    history.commit(next);
                }
                1 => {
                    history.commit(next);
                    history.undo();
                }
                2 => {
                    history = History::from_bytes(&history.to_bytes().unwrap()).unwrap();
                    history.commit(next);
                }
                3..6 => drop(history.commit_merging("typing", next)),
                _ => drop(history.commit(next)),
            }
        }
        let loaded = reloaded(&history);
        reloaded(&loaded);
        if only_splices {
            let ids: Vec<_> = history.ids().filter(|&id| is_as_parsed(history.get(id).unwrap())).collect();
            prop_assert_eq!(followed(&loaded, &ids), followed(&history, &ids));
        }

        // What comes after a load is what would have come without it.
        for way in [2, 7, 8].into_iter().filter(|_| is_as_parsed(history.current())) {
            let [before, after] = [&history, &loaded].map(|history| changed(history.current(), way, 5, "<i>"));
            prop_assert_eq!(portrait(&before), portrait(&after));
        }
    }
}
