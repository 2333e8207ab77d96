//! Typing into the source of one large page.
//!
//! Each contender types the same keys from the same start several times, and each keystroke keeps
//! its best time. Only the reparse is timed, and Coppice keeps every version.

use std::time::{Duration, Instant};

use coppice_html::Html;
use tree_sitter::{InputEdit, Parser, Point};

use crate::corpus::Corpus;
use crate::heap::kept;
use crate::race::row;

const ROUNDS: usize = 5;

/// An offset in the source as it is by then, and the ASCII character typed there.
type Key = (usize, char);

const PARSERS: [(&str, fn(&str) -> Html); 2] = [
    ("coppice, lenient", |source| Html::parse(source)),
    ("coppice, standard", |source| Html::parse_standard(source).unwrap()),
];

pub fn keystroke(corpus: &Corpus) {
    println!(" one letter in each of 1,000 texts");
    compare(&corpus.large, &keys(&corpus.large, "x", 1000));
    println!(" a link, typed key by key into 10 texts");
    compare(&corpus.large, &keys(&corpus.large, "<a href=\"/x\">link</a>", 10));
}

/// The keys that type `phrase` at the start of `count` texts, spread over the page in no order.
fn keys(source: &str, phrase: &str, count: usize) -> Vec<Key> {
    let page = Html::parse(source);
    let texts =
        page.walk().filter(|node| node.as_text().is_some_and(|text| !text.trim().is_empty()));
    let starts: Vec<usize> =
        texts.filter_map(|text| Some(page.span(text)?.bytes().start)).collect();
    let spots: Vec<usize> = (1..=count).map(|n| starts[n * 7919 % starts.len()]).collect();
    let typed_before =
        |n: usize| phrase.len() * spots[..n].iter().filter(|&&spot| spot < spots[n]).count();
    (0..count).flat_map(|n| (spots[n] + typed_before(n)..).zip(phrase.chars())).collect()
}

fn compare(source: &str, keys: &[Key]) {
    let mut best = [(); 3].map(|()| vec![Duration::MAX; keys.len()]);
    for _ in 0..ROUNDS {
        let [lenient, standard] =
            PARSERS.map(|(_, parse)| splice_all(&warmed(parse(source)), keys).1);
        for (best, times) in best.iter_mut().zip([reparse_all(source, keys), lenient, standard]) {
            best.iter_mut().zip(times).for_each(|(best, time)| *best = time.min(*best));
        }
    }
    let figures = best.map(|mut times| {
        times.sort();
        [times.len() / 2, times.len() * 99 / 100].map(|at| times[at].as_secs_f64() * 1e6)
    });
    for (name, [median, p99]) in
        ["tree-sitter-html", PARSERS[0].0, PARSERS[1].0].into_iter().zip(figures)
    {
        row(name, format!("{median:>9.1} µs {:>8.2}×   p99 {p99:.0} µs", figures[0][0] / median));
    }
    for (name, parse) in PARSERS {
        let page = warmed(parse(source));
        let size = kept(|| splice_all(&page, keys).0) as f64 / 1e3 / keys.len() as f64;
        let mut lengths: Vec<usize> = splice_all(&page, keys)
            .0
            .iter()
            .filter_map(|typed| Some(typed.reparsed_range()?.len()))
            .collect();
        lengths.sort();
        let full = lengths.iter().filter(|&&len| len >= source.len()).count();
        let [median, most] = [lengths[lengths.len() / 2], lengths[lengths.len() - 1]];
        row(
            &format!("{name}, kept"),
            format!("{size:>9.1} KB   reparsed: median {median} B, most {most} B, {full} full"),
        );
    }
}

/// `page` with the index that its first splice would build.
fn warmed(page: Html) -> Html {
    page.splice_source(0..0, "").unwrap();
    page
}

fn splice_all(page: &Html, keys: &[Key]) -> (Vec<Html>, Vec<Duration>) {
    let (mut versions, mut times) =
        (Vec::with_capacity(keys.len()), Vec::with_capacity(keys.len()));
    for &(at, key) in keys {
        let start = Instant::now();
        let typed = versions
            .last()
            .unwrap_or(page)
            .splice_source(at..at, key.encode_utf8(&mut [0; 4]))
            .unwrap();
        times.push(start.elapsed());
        versions.push(typed);
    }
    (versions, times)
}

fn reparse_all(source: &str, keys: &[Key]) -> Vec<Duration> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_html::LANGUAGE.into()).unwrap();
    let mut source = source.to_owned();
    let mut tree = parser.parse(&source, None).unwrap();
    let mut times = Vec::with_capacity(keys.len());
    for &(at, key) in keys {
        let before = &source[..at];
        let point = Point::new(
            before.matches('\n').count(),
            at - before.rfind('\n').map_or(0, |end| end + 1),
        );
        source.insert(at, key);
        let start = Instant::now();
        tree.edit(&InputEdit {
            start_byte: at,
            old_end_byte: at,
            new_end_byte: at + 1,
            start_position: point,
            old_end_position: point,
            new_end_position: Point::new(point.row, point.column + 1),
        });
        let next = parser.parse(&source, Some(&tree)).unwrap();
        times.push(start.elapsed());
        tree = next;
    }
    times
}
