//! Random edits of every kind: what is written reads back, and keeps the bytes outside the edit.

use std::ops::Range;

use coppice_html::{Category, Edit, Html, Node, Path, Place};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::PARSERS;
use crate::support::markup::{markup, soup};
use crate::support::refusals::{Outcome, property, reads_back};

/// What an edit may do to the source.
struct Reach {
    /// The node whose own bytes it may change.
    changes: Option<Path>,
    /// Whether bytes may trade places, as those of two siblings do when either is moved.
    reorders: bool,
}

/// An edit of `page`, unless it is refused.
fn random_edit(page: &Html, random: &mut TestRng) -> Option<(Html, Reach)> {
    let mut below = |bound: usize| random.next_u64() as usize % bound;
    let mut pick = || {
        let node = page.walk().nth(below(page.document().expanded_nodes()))?;
        let is_frame =
            !matches!(node.category(), Category::Element | Category::Text | Category::Comment);
        page.path_of(node).filter(|_| !is_frame).map(|path| (node, path))
    };
    let ((node, path), (other, other_path)) = pick().zip(pick())?;
    let place = [Place::Before, Place::Start, Place::End, Place::After][below(4)];
    let name = ["div", "span", "b", "section", "p"][below(5)];
    let text = ["x", "a & b < c", "\n", "p;", " é\u{A0}"][below(5)];
    let attribute = node.attributes().nth(below(node.attributes().len().max(1)));
    let changed =
        |old: &str| [&old[..old.char_indices().nth(3).map_or(0, |(at, _)| at)], text, old].concat();
    let kind = below(15);
    let (edit, touches_node) = match kind {
        0 => (Edit::remove(), true),
        1 => (Edit::unwrap(), true),
        2 => (Edit::wrap(Node::element(name)), false),
        3 => (Edit::rename(name), true),
        4 => (Edit::move_to(place, other_path), true),
        5 => (Edit::insert(place, other), false),
        6 => (Edit::insert(place, text), false),
        7 => {
            (Edit::insert_markup(place, ["<B ID=a>b</B>", "<p>a", "<!-- c -->\n"][below(3)]), false)
        }
        8 => (Edit::set_text(changed(node.as_text().unwrap_or_default())), true),
        9 => (Edit::set_markup("<i>a</i> b"), true),
        10 => (Edit::replace(Node::element(name).with_child(text)), true),
        11 => (Edit::set_attribute("data-new", text), false),
        12 => (Edit::add_class("new"), true),
        13 => (Edit::set_attribute(attribute?.name(), changed(attribute?.value()?)), true),
        _ => (Edit::remove_attribute(attribute?.name()), true),
    };
    let edited = page.edit(&path, edit).ok()?;
    Some((edited, Reach { changes: touches_node.then_some(path), reorders: kind == 4 }))
}

/// The bytes of the source that lie within `node`, or within its parent if that is not known.
fn extent(page: &Html, path: &Path) -> Range<usize> {
    let node = page.get(path).unwrap();
    let own = |node: &Node| {
        let text =
            || Some(page.source_offset(node, 0)?..page.source_offset(node, node.as_text()?.len())?);
        page.span(node).map(|span| span.bytes()).or_else(text)
    };
    let all = coppice_html::tree::walk_nodes(node);
    let is_known =
        own(node).is_some() && all.clone().all(|inner| own(inner).is_some() || !inner.is_text());
    let hull = all.filter_map(own).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
    match (hull.filter(|_| is_known), path.parent()) {
        (Some(hull), _) => hull,
        (None, Some(parent)) if !parent.indexes().is_empty() => extent(page, &parent),
        _ => 0..usize::MAX,
    }
}

/// Whether the bytes of `source` that the edit has no business with are all in `written`, in order.
fn keeps_other_bytes(source: &str, page: &Html, reach: &Reach, written: &str) -> bool {
    let touched = reach.changes.as_ref().map_or(0..0, |path| extent(page, path));
    let kept = || source.bytes().enumerate().filter(|(at, _)| !touched.contains(at));
    // A `<` that was text must be escaped if a letter now follows it.
    let written = written.replace("&lt;", "<&lt;");
    let mut rest = written.bytes();
    let mut spare = [0isize; 256];
    written.bytes().for_each(|byte| spare[usize::from(byte)] += 1);
    kept().for_each(|(_, byte)| spare[usize::from(byte)] -= 1);
    // What the parser took out of a table may have to be written before it.
    let has_stray_table_content = page.diagnostics().iter().any(|error| {
        error.insertion_mode().is_some_and(|mode| mode.as_str().starts_with("in-table"))
    });
    let may_be_reordered = reach.reorders || has_stray_table_content;
    kept().all(|(_, byte)| rest.any(|own| own == byte))
        || (may_be_reordered && spare.iter().all(|&count| count >= 0))
}

#[derive(Debug, Default)]
struct Tally {
    /// Edits whose tree has a spelling, and those of them that were refused.
    spellable: usize,
    refused: Vec<String>,
}

impl Tally {
    fn check(&mut self, parse: fn(&str) -> Html, source: &str, page: &Html, random: &mut TestRng) {
        let Some((edited, reach)) = random_edit(page, random) else { return };
        let is_spellable = parse(&edited.to_html()) == edited;
        self.spellable += usize::from(is_spellable);
        let written = match edited.to_source() {
            Ok(written) => written,
            Err(error) if is_spellable => {
                assert!(
                    reads_back(source, &parse(&edited.to_source_lossy()), &edited),
                    "{source:.2000}\n{edited:.2000?}"
                );
                return self
                    .refused
                    .push(format!("{error}: {}", coppice_html::diff(page, &edited)));
            }
            Err(_) => return,
        };
        let again = parse(&written);
        let changes = || coppice_html::diff::text_edits(page, &edited);
        assert!(reads_back(source, &again, &edited), "{source:.2000}\n{:?}", changes());
        assert!(
            keeps_other_bytes(source, page, &reach, &written),
            "{source:.2000}\n{:?}",
            changes()
        );

        let fresh = edited.refresh_spans().unwrap();
        assert!(fresh.parsed_source().unwrap() == written);
        assert!(
            fresh.to_json_with_spans() == again.to_json_with_spans(),
            "{source:.2000}\n{:?}",
            changes()
        );
        assert!(fresh.diagnostics() == again.diagnostics(), "{source:.2000}\n{:?}", changes());
    }
}

fn seeded_random(seed: u64) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.to_le_bytes(); 4].concat())
}

#[test]
fn on_messy_markup() {
    let sources = markup().boxed().prop_union(soup(24).boxed());
    // A page counts as refused if any of its eight edits is, so this allows about one edit in 100.
    property(500, (sources, 0..2usize, any::<u64>()), 8, |(source, parser, seed)| {
        let (page, mut random) = (PARSERS[parser](&source), seeded_random(seed));
        let mut tally = Tally::default();
        (0..8).for_each(|_| tally.check(PARSERS[parser], &source, &page, &mut random));
        Ok(match (tally.spellable, tally.refused.len()) {
            (0, _) => Outcome::Idle,
            (_, 0) => Outcome::Done,
            _ => Outcome::Refused,
        })
    });
}

#[test]
#[cfg(feature = "crawl")]
#[ignore = "needs the real pages"]
fn on_real_pages_at_most_one_in_a_hundred_is_refused() {
    use crate::support::{pages, web_pages};

    let pages: Vec<_> = pages().into_iter().chain(web_pages()).collect();
    std::thread::scope(|scope| {
        for parse in PARSERS {
            let pages = &pages;
            scope.spawn(move || {
                let (mut tally, mut random) = (Tally::default(), seeded_random(1));
                for (_, source) in pages {
                    let page = parse(source);
                    (0..6).for_each(|_| tally.check(parse, source, &page, &mut random));
                }
                let Tally { spellable, refused } = tally;
                println!("{} of {spellable} refused: {refused:#?}", refused.len());
                assert!(spellable > 2 * pages.len() && 100 * refused.len() <= spellable);
            });
        }
    });
}
