//! Jobs that change one large page a little at a time.

use coppice_html::{Html, Node, Pass, Path, SanitizeOptions};

use crate::corpus::Corpus;
use crate::heap::kept;
use crate::race::{Race, row};

const EDITS: usize = 1000;

/// The paths of some text nodes, spread over the page in no order.
pub fn text_paths(page: &Html) -> Vec<Path> {
    let texts = page.filter(|node| node.is_text());
    let paths = (0..EDITS).map(|n| page.path_of(texts[n * 7919 % texts.len()]));
    page.span(page.document());
    paths.flatten().collect()
}

/// Replaces each text in turn and asks for its span, keeping every version.
pub fn edit_all(page: &Html, paths: &[Path]) -> Vec<Html> {
    let mut versions = Vec::with_capacity(paths.len());
    for path in paths {
        let text = Node::text("edited");
        let next = versions.last().unwrap_or(page).replace(path, &text).unwrap();
        std::hint::black_box(next.span(&text));
        versions.push(next);
    }
    versions
}

/// Replaces each text in `page` itself, keeping every version.
fn edit_each(page: &Html, paths: &[Path]) -> Vec<Html> {
    paths.iter().map(|path| page.replace(path, "edited").unwrap()).collect()
}

pub fn edit(corpus: &Corpus) {
    let peer = scraper::Html::parse_document(&corpus.large);
    let pages = [
        ("a series with spans, lenient", Html::parse(&corpus.large)),
        ("a series with spans, standard", Html::parse_standard(&corpus.large).unwrap()),
        (
            "a series under 100,000 siblings",
            Html::parse(format!("<ul>{}</ul>", "<li>item".repeat(100_000))),
        ),
    ]
    .map(|(name, page)| (name, text_paths(&page), page));

    // A thousand clones would not fit in memory, so each stands for fifty.
    let clones = |_: &()| (0..EDITS / 50).map(|_| peer.clone()).collect::<Vec<_>>();
    let race = Race::new(&[()]).add_scaled("scraper, cloning the tree", 50, clones);
    let (_, paths, page) = &pages[1];
    let race = race.add("coppice, one edit of the parsed page", |()| edit_each(page, paths));
    let race = pages
        .iter()
        .fold(race, |race, (name, paths, page)| race.add(name, |()| edit_all(page, paths)));
    race.report_latency(EDITS);

    row(
        "scraper, kept for each version",
        format!("{:>9.1} KB", kept(|| peer.clone()) as f64 / 1e3),
    );
    row(
        "coppice, one edit of the parsed page, kept",
        format!("{:>9.1} KB", kept(|| edit_each(page, paths)) as f64 / 1e3 / EDITS as f64),
    );
    for (name, paths, page) in &pages {
        row(
            &format!("{name}, kept"),
            format!("{:>9.1} KB", kept(|| edit_all(page, paths)) as f64 / 1e3 / EDITS as f64),
        );
    }
    let (_, paths, page) = &pages[0];
    for edits in [10_000, 100_000] {
        let replace = |page: Html, n: usize| page.replace(&paths[n % EDITS], "edited").unwrap();
        let held = kept(|| (0..edits).fold(page.clone(), replace));
        row(
            &format!("the last version of {edits} edits, kept"),
            format!("{:>9.1} KB", held as f64 / 1e3),
        );
    }
}

/// Sanitizing each of a run of versions that differ by one edit.
pub fn pass(corpus: &Corpus) {
    let options = SanitizeOptions::default();
    let page = Html::parse_standard(&corpus.large).unwrap();
    let versions = edit_all(&page, &text_paths(&page)[..100]);
    // There and back, so that every run is one edit from the one before.
    let there_and_back = || versions.iter().chain(versions.iter().rev().skip(1)).chain([&page]);
    let mut pass = Pass::sanitize(options.clone());
    pass.run(&page);
    Race::new(&[()])
        .add_scaled("sanitize from scratch", 20, |()| {
            (0..10).for_each(|_| drop(page.sanitize(&options)))
        })
        .add("a pass, after one edit", |()| {
            there_and_back().for_each(|version| drop(pass.run(version)))
        })
        .report_latency(200);
}

pub fn write_back(corpus: &Corpus) {
    let parse = || crate::whole_pages::built(&corpus.large);
    let page = parse();
    // Text that is put directly in a table has no spelling.
    let mut paths = text_paths(&page)[..100].to_vec();
    paths.retain(|path| page.replace(path, "edited").unwrap().to_source().is_ok());
    let edited = edit_each(&page, &paths);
    let first_edit = || parse().replace(&paths[0], "edited");
    let count = edited.len() as u32;
    Race::new(&[()])
        .add_scaled("parsing the page", count, |()| parse())
        .add("to_source after one edit", |()| {
            edited.iter().map(|version| version.to_source().unwrap().len()).sum::<usize>()
        })
        .add_scaled("parsing, one edit and to_source", count, |()| {
            first_edit().unwrap().to_source()
        })
        .add("one edit and refresh_spans", |()| {
            Vec::from_iter(edit_each(&page, &paths).iter().map(Html::refresh_spans))
        })
        .report_latency(edited.len());
}
