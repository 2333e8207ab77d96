//! What a history holds and saves when its steps change a little of a long text.

use coppice_html::edit::Place;
use coppice_html::{Edit, History, Html, Node, Path};
use proptest::prelude::*;

use crate::history::{holds, type_in};
use crate::support::markup::soup;

const MB: usize = 1 << 20;

fn parse(source: &str, is_standard: bool) -> Html {
    if is_standard { Html::parse_standard(source).unwrap() } else { Html::parse(source) }
}

/// Commits `steps` versions. Gives the history, the bytes that it holds, and its file.
fn run(
    first: impl FnOnce() -> Html,
    steps: usize,
    next: impl Fn(&Html, usize) -> Html,
) -> (History, usize, Vec<u8>) {
    let mut kept = None;
    let memory = allocation_counter::measure(|| {
        let mut history = History::new(first());
        for step in 0..steps {
            history.commit(next(history.current(), step));
        }
        // Saving must leave no copies behind either.
        history.to_bytes().unwrap();
        kept = Some(history);
    });
    let history = kept.unwrap();
    let file = history.to_bytes().unwrap();
    (history, memory.bytes_current as usize, file)
}

/// Types `keys` at the `|` of a page whose `…` are `bytes` long together.
fn check_typing(bytes: usize, keys: usize, most_held: usize, most_saved: usize) {
    let pages = [
        "<script>…|…</script>",
        "<pre>…|…</pre>",
        "<!--…|…-->",
        "<img alt='|' src='……'>",
        "<img src='…|…'>",
    ];
    for (page, is_standard) in pages.into_iter().flat_map(|page| [(page, false), (page, true)]) {
        let marked = page.replace('…', &"var é = 1;\n".repeat(bytes / 24));
        let (at, source) = (marked.find('|').unwrap(), marked.replace('|', ""));
        let type_key = |page: &Html, key| page.splice_source(at + key..at + key, "k").unwrap();
        let (history, held, file) = run(|| parse(&source, is_standard), keys, type_key);
        println!("{page}: {held} bytes held, {} saved", file.len());
        assert!(held < most_held && file.len() < most_saved, "{page}");

        let mut loaded = History::from_bytes(&file).unwrap();
        let typed = |keys| parse(&marked.replace('|', &"k".repeat(keys)), is_standard);
        assert!(*history.current() == typed(keys) && *loaded.current() == typed(keys));
        assert!(loaded.current().to_html() == typed(keys).to_html());
        assert!(type_key(loaded.current(), keys) == typed(keys + 1));
        assert!(*loaded.undo().unwrap() == typed(keys - 1));
    }
}

#[test]
fn a_key_in_a_long_text_does_not_copy_it() {
    check_typing(MB / 16, 20, MB / 2, MB / 8);
}

#[test]
#[ignore = "slow unless optimized"]
fn five_hundred_keys_in_a_megabyte() {
    check_typing(MB, 500, 20 * MB, 3 * MB);
}

#[track_caller]
fn assert_linear(cost: impl Fn(usize) -> [usize; 2]) {
    let (small, large) = (cost(1500), cost(6000));
    println!("held and saved: {small:?}, then {large:?}");
    assert!(large[0] < 6 * small[0] && large[1] < 6 * small[1]);
}

#[test]
fn a_paragraph_that_is_typed_key_by_key_costs_the_same_at_each() {
    assert_linear(|keys| {
        let type_key =
            |page: &Html, key| page.splice_source(3 + 4 * key..3 + 4 * key, "word").unwrap();
        let (_, held, file) = run(|| Html::parse("<p></p>"), keys, type_key);
        [held, file.len()]
    });
}

#[test]
fn white_space_that_is_joined_again_and_again_is_shared() {
    assert_linear(|items| {
        let list = || Html::parse(format!("<ul>\n{}</ul>", "<li>x</li>\n    ".repeat(items)));
        let remove = |page: &Html, _| page.edit(&Path::from([0, 1]), Edit::remove()).unwrap();
        let (_, held, file) = run(list, items, remove);
        let emptied = format!("<ul>\n{}</ul>", "\n    ".repeat(items));
        assert_eq!(History::from_bytes(&file).unwrap().current().to_source().unwrap(), emptied);
        [held, file.len()]
    });
}

#[test]
fn a_tree_edit_allocates_the_same_however_many_came_before() {
    let item = || Node::element("li").with_child(Node::text("y"));
    let series: [(&str, &dyn Fn() -> Edit); 3] =
        [("\n", &Edit::remove), ("", &Edit::remove), ("", &|| Edit::insert(Place::After, item()))];
    for (space, edit) in series {
        let [few, many] = [150, 600].map(|items| {
            let list =
                format!("<ul>{space}{}</ul>", format!("<li>x</li>{space}").repeat(items + 1));
            let mut history = History::new(Html::parse(list));
            let commit = |_| {
                history.commit(history.current().edit(&Path::from([0, 1]), edit()).unwrap());
            };
            allocation_counter::measure(|| (0..items).for_each(commit)).count_total
        });
        assert!(many < 6 * few, "{space:?}: {few} allocations, then {many}");
    }
}

#[test]
fn a_file_holds_no_text_that_its_versions_have_lost() {
    let long = "filler ".repeat(400);
    for source in [
        "<p>keep</p>[<p>secret</p>]".to_owned(),
        "<p title='a&amp;b' id=c>k&amp;eep</p>[<p lang='secret&amp;'>secret&amp;</p>]".to_owned(),
        format!("<p>{long}[secret]{long}</p>"),
        format!("<p title='{long}[secret]{long}'>"),
    ] {
        let range = source.find('[').unwrap()..source.find(']').unwrap() + 1;
        for is_standard in [false, true] {
            let mut history = History::new(parse(&source, is_standard));
            history.commit(history.current().splice_source(range.clone(), "").unwrap());
            assert!(holds(&history.to_bytes().unwrap(), "secret"));
            history.set_limit(1);
            let file = history.to_bytes().unwrap();
            assert!(!holds(&file, "secret"), "{source}");
            assert_eq!(History::from_bytes(&file).unwrap().current(), history.current());
        }
    }
}

#[test]
fn a_key_in_a_long_text_allocates_the_same_however_long_that_is() {
    for is_standard in [false, true] {
        let [short, long] = [100, 10_000].map(|lines| {
            let source = "Words &amp; more words, and so on.\n".repeat(lines);
            let mut history = History::new(parse(&source, is_standard));
            let mut type_key =
                |key| type_in(&mut history, source.len() + key..source.len() + key, "k");
            type_key(0);
            allocation_counter::measure(|| (1..100).for_each(|key| _ = type_key(key))).bytes_total
        });
        assert!(long < 2 * short, "{short} bytes, then {long}");
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(400))]

    #[test]
    fn typing_in_a_long_text_gives_what_a_parse_does(
        is_standard: bool,
        [before, inside, after] in [soup(3), soup(2), soup(2)],
        start in prop::sample::select(&["", "<pre>\n", "<script><!--", "<table>", "<textarea>", "</body>", "<template>", "<b><p></b>", "<svg><![CDATA["][..]),
        keys in prop::collection::vec((0..3usize, 0..24usize, 0..3usize, "[a \n\"'=;é\u{1}-]{0,2}"), 1..8),
    ) {
        let filler = "some words -- > x ".repeat(120);
        let parts = [format!("{before}{start}"), format!("{filler}{inside}"), format!(" &amp and more\r\n{after}")];
        let mut source = parts.concat();
        let mut page = parse(&source, is_standard);
        for (part, back, len, new) in keys {
            let near = [parts[0].len() + 24, parts[0].len() + parts[1].len() + 16, source.len()][part];
            let boundary = |at: usize| (0..=at).rfind(|&at| source.is_char_boundary(at)).unwrap();
            let end = boundary(near - back / 2 * (back % 2 + part % 2));
            let range = boundary(end.saturating_sub(len))..end;
            page = page.splice_source(range.clone(), &new).unwrap();
            source.replace_range(range, &new);
            let expected = parse(&source, is_standard);
            prop_assert!(page == expected && page.diagnostics() == expected.diagnostics());
            prop_assert!(page.to_json_with_spans() == expected.to_json_with_spans());
        }
    }
}
