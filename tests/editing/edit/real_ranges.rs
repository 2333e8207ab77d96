//! Range edits and suggestions at places that real pages have. Each test prints its counts.

use std::ops::Range;

use coppice_html::tree::walk_nodes;
use coppice_html::{Html, Node, suggestions};

use crate::support::pages;

/// How many places of each page are tried, evenly spread.
const PLACES: usize = 4;

fn spread<T>(all: Vec<T>) -> impl Iterator<Item = T> {
    let step = all.len().div_ceil(PLACES).max(1);
    all.into_iter().step_by(step)
}

fn parse(source: &str) -> Html {
    Html::parse_standard(source).unwrap().assume_plain_html()
}

/// Each visible letter of the page, with whether it is bold.
fn letters(page: &Html) -> Vec<(char, bool)> {
    let (mut found, mut pending) = (Vec::new(), vec![(page.document(), false)]);
    while let Some((node, is_bold)) = pending.pop() {
        let text = node.as_text().unwrap_or_default().chars().filter(|c| !c.is_ascii_whitespace());
        found.extend(text.map(|c| (c, is_bold)));
        let is_bold = is_bold || node.has_name("b") || node.has_name("strong");
        pending.extend(node.children().iter().rev().map(|child| (child, is_bold)));
    }
    found
}

fn count(page: &Html, name: &str) -> usize {
    page.walk().filter(|node| node.has_name(name)).count()
}

fn is_words(node: &&Node) -> bool {
    node.as_text().is_some_and(|text| !text.trim_ascii().is_empty())
}

/// The source of a text's letters, without the white space around them.
fn letters_at(page: &Html, node: &Node) -> Option<Range<usize>> {
    let text = node.as_text()?;
    let start = page.source_offset(node, text.len() - text.trim_ascii_start().len())?;
    Some(start..page.source_offset(node, text.trim_ascii_end().len())?)
}

/// The first and the last text of `node`, if it is a visible paragraph with nothing but text and its formats.
fn plain_ends(node: &Node) -> Option<[&Node; 2]> {
    const FORMATS: [&str; 8] = ["p", "a", "b", "strong", "i", "em", "span", "code"];
    let is_plain = |it: &Node| {
        it.is_text()
            || (FORMATS.iter().any(|name| it.has_name(name))
                && walk_nodes(it).any(|it| is_words(&it)))
    };
    let words = || walk_nodes(node).filter(is_words);
    let is_hidden = node.attribute("style").is_some_and(|it| it.contains("display: none"));
    (node.has_name("p") && !is_hidden && walk_nodes(node).all(is_plain))
        .then(|| Some([words().next()?, words().last()?]))?
}

#[track_caller]
fn report(what: &str, tried: usize, faults: &[String]) {
    println!("{what}: {} of {tried}", tried - faults.len());
    assert!(tried > 200 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs COPPICE_TEST_DATA"]
fn backspace_joins_any_two_neighbouring_paragraphs() {
    let (mut tried, mut faults) = (0, Vec::new());
    for (name, source) in pages() {
        let page = parse(&source);
        let mut carets = Vec::new();
        for parent in page.walk() {
            let shown = parent.children().iter().filter(|it| it.is_element() || is_words(it));
            let ends = Vec::from_iter(shown.map(plain_ends));
            let seconds = ends.windows(2).filter_map(|pair| pair[0].and(pair[1]));
            carets.extend(seconds.filter_map(|[first, _]| Some(letters_at(&page, first)?.start)));
        }
        for caret in spread(carets) {
            tried += 1;
            let joined = page.join_blocks(caret).map(|it| parse(&it.to_source().unwrap()));
            let is_right = joined.as_ref().is_ok_and(|joined| {
                letters(joined) == letters(&page) && count(joined, "p") + 1 == count(&page, "p")
            });
            faults.extend((!is_right).then(|| format!("{name} at {caret}: {:?}", joined.err())));
        }
    }
    report("joined", tried, &faults);
}

#[test]
#[ignore = "needs COPPICE_TEST_DATA"]
fn a_selection_across_a_tag_is_bolded_and_unbolded() {
    let (mut tried, mut faults) = (0, Vec::new());
    for (name, source) in pages() {
        let page = parse(&source);
        let paragraphs = page.walk().filter(|it| plain_ends(it).is_some());
        let texts = Vec::from_iter(paragraphs.flat_map(walk_nodes).filter(is_words));
        // From the middle of one text to the middle of the next, in its paragraph or another.
        let middle = |node: &Node| {
            let text = node.as_text()?;
            let starts =
                Vec::from_iter(text.char_indices().filter(|it| !it.1.is_ascii_whitespace()));
            page.source_offset(node, starts[starts.len() / 2].0)
        };
        let ranges = texts.windows(2).filter_map(|pair| Some(middle(pair[0])?..middle(pair[1])?));
        for range in spread(ranges.filter(|range| (1..2000).contains(&range.len())).collect()) {
            tried += 1;
            let toggle = |page: &Html, range| page.toggle_mark(range, "strong");
            let outcome = toggle(&page, range.clone()).and_then(|once| {
                let twice = toggle(&once, once.selection().unwrap())?;
                let marks =
                    [&once, &twice].map(|it| it.has_mark(it.selection().unwrap(), "b").unwrap());
                // The letters that the first toggle changed have their old look again, and all that the
                // second changed have the look that it reports.
                let [before, once, twice] = [&page, &once, &twice].map(letters);
                let changed = Vec::from_iter((0..once.len()).filter(|&at| once[at] != twice[at]));
                Ok(marks[0] != marks[1]
                    && !changed.is_empty()
                    && changed.iter().all(|&at| twice[at].1 == marks[1])
                    && (0..once.len()).all(|at| once[at] == before[at] || twice[at] == before[at])
                    && before.iter().map(|it| it.0).eq(twice.iter().map(|it| it.0)))
            });
            faults.extend(
                (!matches!(outcome, Ok(true))).then(|| format!("{name} at {range:?}: {outcome:?}")),
            );
        }
    }
    report("toggled on and off", tried, &faults);
}

#[test]
#[ignore = "needs COPPICE_TEST_DATA"]
fn each_suggestion_alone_makes_just_its_own_edit() {
    let (mut tried, mut faults) = (0, Vec::new());
    for (name, source) in pages() {
        let page = parse(&source);
        let edit = |(kind, node): (usize, &Node)| {
            let first = letters_at(&page, plain_ends(node)?[0])?;
            let word = first.start..first.start + source[first].find(' ')?;
            let whole = page.span(node)?.bytes();
            let markup = &source[whole.clone()];
            page.end_tag_span(node)?;
            Some(match (kind + source.len()) % 5 {
                0 => (word, "Zebra".to_owned()),
                1 => (word.clone(), format!("<mark>{}</mark>", &source[word])),
                2 => (whole.end..whole.end, "<p>Quagga okapi</p>".to_owned()),
                3 => (whole, format!("<h6{}h6>", &markup[2..markup.rfind("</")? + 2])),
                _ => (whole, String::new()),
            })
        };
        // Changes to neighbours may be one suggestion, so those are left alone. So are paragraphs that
        // the page repeats, since nothing says which of two equal ones was deleted.
        let is_long = |it: &&Node| plain_ends(it).is_some() && it.to_text().len() > 40;
        let is_unique =
            |it: &&Node| source.matches(&source[page.span(it).unwrap().bytes()]).count() == 1;
        let paragraphs = Vec::from_iter(page.walk().filter(is_long).step_by(3).filter(is_unique));
        let mut edits = Vec::from_iter(spread(paragraphs).enumerate().filter_map(edit));
        edits.sort_by_key(|(range, _)| range.start);
        let with = |edits: &[(Range<usize>, String)]| {
            let mut edited = source.clone();
            edits.iter().rev().for_each(|(range, text)| edited.replace_range(range.clone(), text));
            edited
        };
        let found = suggestions(&page, &parse(&with(&edits))).unwrap();
        let take = |ids: Range<usize>| found.apply(ids).unwrap().to_source().unwrap();
        assert_eq!(take(0..found.list().len()), with(&edits), "{name}");
        let alone = Vec::from_iter((0..found.list().len()).map(|id| take(id..id + 1)));
        for own in edits.chunks(1) {
            tried += 1;
            let is_right = alone.contains(&with(own));
            faults.extend((!is_right).then(|| format!("{name}: {:?} {:.40}", own[0].0, own[0].1)));
        }
    }
    report("taken alone", tried, &faults);
}
