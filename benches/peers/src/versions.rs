//! Comparing, revisiting and saving the versions of one large page.

use std::hint::black_box;

use coppice_html::{History, Html, Node};

use crate::corpus::Corpus;
use crate::edits::{edit_all, text_paths};
use crate::race::{Race, row};
use crate::whole_pages::built;

fn diff_neighbours(versions: &[Html]) -> usize {
    versions.windows(2).map(|pair| coppice_html::diff(&pair[0], &pair[1]).len()).sum()
}

/// The versions after one keystroke at the end of each of the same texts that the edits replace.
fn type_all(page: &Html) -> Vec<Html> {
    let mut versions = vec![page.clone()];
    for path in text_paths(page) {
        let last = &versions[versions.len() - 1];
        let end =
            last.get(&path).and_then(|text| last.span(text)).map_or(0, |span| span.bytes().end);
        versions.push(last.splice_source(end..end, " ").unwrap());
    }
    versions
}

pub fn diff(corpus: &Corpus) {
    let parse = || built(&corpus.large);
    let page = parse();
    let wide = Html::parse(format!("<ul>{}</ul>", "<li>item".repeat(100_000)));
    let [edited, wide] = [&page, &wide].map(|page| edit_all(page, &text_paths(page)));
    let typed = type_all(&page);
    Race::new(&[()])
        .add_scaled("one walk of the tree", 50, |()| {
            (0..20).map(|_| black_box(&page).walk().map(black_box).count()).sum::<usize>()
        })
        .add("diff, one edit apart", |()| diff_neighbours(&edited))
        .add("diff, one keystroke apart", |()| diff_neighbours(&typed))
        .add("diff, one edit under 100,000 siblings", |()| diff_neighbours(&wide))
        .report_latency(1000);

    let [near, far] =
        [1, edited.len() - 1].map(|at| Html::from_json(&edited[at].to_json()).unwrap());
    Race::new(&[()])
        .add("parsing the page", |()| parse())
        .add("diff, unrelated trees one edit apart", |()| coppice_html::diff(&page, &near))
        .add("diff, unrelated trees 1,000 edits apart", |()| coppice_html::diff(&page, &far))
        .report_latency(1);
}

pub fn merge(corpus: &Corpus) {
    let parse = built;
    let page = parse(&corpus.large);
    let mut paths = text_paths(&page);
    paths.retain(|path| {
        page.get(path).and_then(Node::as_text).is_some_and(|text| !text.trim().is_empty())
    });
    let edited =
        Vec::from_iter(paths[..100].iter().map(|path| page.replace(path, "edited").unwrap()));
    let typed = Vec::from_iter(paths[..100].iter().map(|path| {
        let start =
            page.get(path).and_then(|text| page.span(text)).map_or(0, |span| span.bytes().start);
        page.splice_source(start..start, "typed ").unwrap()
    }));
    let merge_pairs = |sides: &[Html]| {
        let merge =
            |pair: &[Html]| coppice_html::merge(&page, &pair[0], &pair[1]).to_version().unwrap();
        Vec::from_iter(sides.chunks(2).map(merge))
    };
    Race::new(&[()])
        .add_scaled("parsing the page", 50, |()| parse(&corpus.large))
        .add("merge, two edits of the tree", |()| merge_pairs(&edited))
        .add("merge, two typed words", |()| merge_pairs(&typed))
        .report_latency(50);

    let unrelated = [0, 1].map(|side| parse(&edited[side].to_source().unwrap()));
    Race::new(&[()])
        .add("parsing the page", |()| parse(&corpus.large))
        .add("merge, three separate parses", |()| {
            coppice_html::merge(&page, &unrelated[0], &unrelated[1]).to_source()
        })
        .report_latency(1);
}

pub fn history(corpus: &Corpus) {
    let page = Html::parse_standard(&corpus.large).unwrap();
    let history_of = |versions: &[Html]| {
        let mut history = History::new(page.clone());
        for version in versions {
            history.commit(version.clone());
        }
        history
    };
    let edited = edit_all(&page, &text_paths(&page));
    let histories = [
        ("no edits", history_of(&[])),
        ("1,000 edits", history_of(&edited)),
        ("1,000 keystrokes", history_of(&type_all(&page)[1..])),
    ];
    let least = histories[0].1.to_bytes().unwrap().len() as f64;
    for (name, history) in &histories {
        let bytes = history.to_bytes().unwrap();
        let size = bytes.len() as f64;
        row(
            &format!("a saved history of {name}"),
            format!("{:>9.1} KB {:>8.2}×", size / 1e3, size / least),
        );
        Race::new(&[()])
            .add("  saving it", |()| history.to_bytes().unwrap())
            .add("  loading it", |()| History::from_bytes(&bytes).unwrap())
            .report_latency(1);
    }

    let there_and_back = |mut history: History| {
        move |_: &()| {
            for _ in 0..1000 {
                black_box(history.undo());
                black_box(history.redo());
            }
        }
    };
    Race::new(&[()])
        .add("undo or redo among 10 versions", there_and_back(history_of(&edited[..10])))
        .add(
            "undo or redo among 100,000 versions",
            there_and_back(history_of(&vec![page.clone(); 100_000])),
        )
        .report_latency(2000);
}
