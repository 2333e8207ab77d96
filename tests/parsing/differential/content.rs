//! The states of form controls, and the words that a reader sees, in headless Chromium.

use coppice_html::records::text_of;
use coppice_html::{Html, Node};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::differential::chromium;
use crate::support;

/// Loads each page in a frame, and gives what the function `read` makes of its document.
fn loaded<V: serde::de::DeserializeOwned>(read: &str, pages: &[String]) -> Vec<V> {
    let script = format!(
        "const frame = document.documentElement.appendChild(document.createElement('iframe'));
        const verdicts = JSON.parse(document.getElementById('cases').textContent).map((source) => {{
            const page = frame.contentDocument;
            page.open(), page.write(source), page.close();
            return ({read})(page);
        }});
        const escape = (c) => '\\\\u' + c.charCodeAt(0).toString(16).padStart(4, '0');
        document.documentElement.textContent =
            ['', JSON.stringify(verdicts).replace(/[<>&\\u00a0]/g, escape), ''].join('VERDICTS');"
    );
    chromium::verdicts(&script, pages)
}

const CONTROLS: &str = "(<input type=radio( name=[xy])?( form=[fg])? checked>|<input type=checkbox checked>\
    |<fieldset( disabled)?>|</fieldset>|<legend>|</legend>|<div>|<button( disabled)?></button>\
    |<select( disabled| multiple| size=2)?>(<option( disabled| selected)?>(</option>)?|<optgroup( disabled)?>\
    |</optgroup>|<div>|</div>|<datalist>|</datalist>){0,6}</select>){0,4}";

#[test]
#[ignore = "needs `chromium` on PATH"]
fn controls_have_the_states_that_chromium_gives_them() {
    const STATES: [&str; 3] = [":checked", ":disabled", ":enabled"];
    let (strategy, mut runner) = ([CONTROLS; 3], TestRunner::new(support::seeded(0)));
    let pages = Vec::from_iter((0..1000).map(|_| {
        let [a, b, c] = strategy.new_tree(&mut runner).unwrap().current();
        format!("<!doctype html><section>{a}</section><section><form id=f>{b}</section></form>{c}")
    }));
    let read = format!(
        "(page) => {STATES:?}.map((css) =>
            [...page.querySelectorAll(css)].map((it) => [...page.querySelectorAll('*')].indexOf(it)))"
    );
    for (source, theirs) in pages.iter().zip(loaded::<[Vec<usize>; 3]>(&read, &pages)) {
        let page = Html::parse_standard(source).unwrap();
        let all = page.filter(Node::is_element);
        let index = |node| all.iter().position(|it| Node::ptr_eq(it, node)).unwrap();
        let ours =
            STATES.map(|css| Vec::from_iter(page.select(css).unwrap().map(|it| index(it.node()))));
        assert_eq!(ours, theirs, "{source}");
    }
}

/// Our text may part more words than `innerText` does, as it parts buttons, but must join none.
#[test]
#[ignore = "needs `chromium` on PATH, and the pages of COPPICE_TEST_DATA"]
fn the_seen_text_of_real_pages_has_the_words_of_inner_text() {
    // We read no style sheets. `innerText` lacks what a click reveals, and what was typed.
    let unlike = ["details", "link", "math", "meta", "object", "script", "style", "textarea"];
    let is_alike = |node: &&Node| !unlike.iter().any(|name| node.has_name(name));
    let plain = |(name, source): (String, String)| {
        let page = Html::parse_standard(source).unwrap();
        (name, page.prune(|node| Some(node).filter(is_alike).cloned()).to_html())
    };
    let (names, pages): (Vec<_>, Vec<_>) =
        support::pages().into_iter().step_by(2).map(plain).unzip();
    // The policy of the judging page stops `style` attributes, but not a script that sets the same.
    let read = "(page) => {
        for (const it of page.querySelectorAll('[style]')) {
            const style = it.getAttribute('style');
            it.style.cssText = style;
            it.style.textTransform = 'none';
            if (it === page.body || it === page.documentElement) it.style.cssText = '';
        }
        return page.body.innerText;
    }";
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Vec::from_iter(words.map(str::to_owned))
    };
    let mut unlike = Vec::new();
    for ((name, source), theirs) in names.iter().zip(&pages).zip(loaded::<String>(read, &pages)) {
        let page = Html::parse_standard(source).unwrap();
        let ours = words(&text_of(page.select("body").unwrap().next().unwrap().node()));
        let mut ours = ours.iter().map(String::as_str);
        let theirs = words(&theirs);
        let wrong = theirs.iter().position(|word| {
            let mut rest = word.as_str();
            while let Some(after) =
                (!rest.is_empty()).then(|| rest.strip_prefix(ours.next()?)).flatten()
            {
                rest = after;
            }
            !rest.is_empty()
        });
        let near = |at: usize| theirs[at.saturating_sub(4)..theirs.len().min(at + 3)].join(" ");
        let place = wrong.map(near).or_else(|| ours.next().map(str::to_owned));
        unlike.extend(place.map(|place| format!("{name}: {place} / {:?}", ours.next())));
    }
    assert!(unlike.is_empty(), "{unlike:#?}");
}
