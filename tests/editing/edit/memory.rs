//! What an edit keeps and what a long run of them leaves behind, by counting allocations.

use allocation_counter::measure;
use coppice_html::{Edit, Html, Pass, Path, Place, SanitizeOptions};

fn list(items: usize) -> Html {
    let page = Html::parse(format!(
        "<div><ul>{}</ul></div>",
        "<li id=a>item <b>text</b></li>".repeat(items)
    ));
    page.span(page.document()).unwrap();
    page
}

/// The version after one of a cycle of edits that keeps the size of a [`list`].
fn step(page: &Html, n: usize, items: usize) -> Html {
    let item = Path::from([0, 0, n / 4 * 7919 % items]);
    let (path, edit) = match n % 4 {
        0 => (item.child(0), Edit::replace(n.to_string())),
        1 => (item, Edit::insert_markup(Place::Before, "<li>new <b>text</b></li>")),
        2 => (item.child(1), Edit::set_attribute("class", n.to_string())),
        _ => (Path::from([0, 0, n / 4 * 7919 % items + 1]), Edit::remove()),
    };
    page.edit(&path, edit).unwrap()
}

#[test]
fn a_version_keeps_little_even_under_a_wide_parent() {
    let mut versions = vec![list(100_000)];
    let kept = measure(|| (0..1_000).for_each(|n| versions.push(step(&versions[n], n, 100_000))));
    assert!(kept.bytes_current / 1_000 < 8 * 1024, "{kept:?}");
}

#[test]
fn memory_is_flat_when_old_versions_are_dropped() {
    let (mut page, mut pass) = (list(50), Pass::sanitize(SanitizeOptions::default()));
    let mut run = |steps: std::ops::Range<usize>| {
        measure(|| {
            for n in steps {
                page = step(&page, n, 50);
                if n % 10 == 0 {
                    pass.run(&page.map(|node| node.with_attribute("id", "b")));
                }
            }
        })
    };
    run(0..2_000);
    let later = run(2_000..10_000);
    assert!(later.bytes_current < 128 * 1024, "{later:?}");
    // Nor may it swell in between. One run of the pass needs about 120 KB while it works.
    assert!(later.bytes_max < 192 * 1024, "{later:?}");
}

#[test]
fn long_texts_are_compared_by_word_in_little_memory() {
    let old: String = (0..50_000).map(|n| format!("{{\"id\": {n}}}, ")).collect();
    let new = old.replace(" 7777}", " 7778}").replace("{\"id\": 40000}, ", "");
    let mut changes = Vec::new();
    let used = measure(|| changes = coppice_html::diff::word_changes(&old, &new));
    assert!(used.bytes_max < 2 * old.len() as u64, "{used:?}");
    let [first, second] = &changes[..] else { panic!("{changes:?}") };
    assert_eq!((&old[first.old_range()], &new[first.new_range()]), ("7777", "7778"));
    let mut made = old.clone();
    for change in [second, first] {
        made.replace_range(change.old_range(), &new[change.new_range()]);
    }
    assert!(made == new);
}
