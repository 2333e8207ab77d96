//! What holds for any two versions.

use coppice_html::diff::text_edits;
use coppice_html::{Html, Node};
use proptest::prelude::*;

use crate::diff::{checked, ignoring};
use crate::support;
use crate::support::markup::soup;

fn parse(source: &str, standard: bool) -> Html {
    if standard { Html::parse_standard(source).unwrap() } else { Html::parse(source) }
}

/// Rebuilds some nodes in ways that share, repeat, reorder and wrap others.
fn shuffled(page: &Html, choices: &[u8]) -> Html {
    let all: Vec<&Node> = page.walk().skip(1).collect();
    let mut choices = choices.iter().map(|&choice| usize::from(choice)).cycle();
    page.map(|node| {
        let (what, which) = (choices.next().unwrap(), choices.next().unwrap());
        let mut children = node.children().to_vec();
        let at = which % children.len().max(1);
        match what {
            _ if node.is_text() && what < 20 => return Node::text(["x", " ", ""][which % 3]),
            _ if children.is_empty() => {}
            0..8 => children.reverse(),
            8..16 => children.rotate_left(at),
            16..24 => drop(children.remove(at)),
            24..32 => children.insert(at, all[which % all.len()].clone()),
            32..40 => children = vec![Node::element("div").with_children(children)],
            40..48 => drop(children.splice(at..=at, children[at].children().to_vec())),
            48..56 => return node.with_name("section"),
            56..64 => {
                return node
                    .with_attributes(node.attributes().rev().chain(node.attributes().take(1)));
            }
            _ => {}
        }
        node.with_children(children)
    })
}

/// A tree with its comments gone and its attributes in order.
fn normalized(page: &Html) -> Html {
    page.prune(|node| {
        let mut attributes: Vec<_> = node.attributes().collect();
        attributes.sort_by_key(|attribute| attribute.name());
        node.as_comment().is_none().then(|| node.with_attributes(attributes))
    })
}

proptest! {
    #![proptest_config(support::seeded(160))]

    #[test]
    fn unrelated_parses_lead_to_each_other(
        sources in [soup(12), soup(12), soup(12), soup(12)],
        standard: bool,
        ignore in "[wakc]{0,3}",
    ) {
        let [a, b, c, d] = sources;
        let (old, new) = (parse(&format!("{a}{b}{c}"), standard), parse(&format!("{c}{a}{d}"), standard));
        let changes = checked(&old, &new, ignoring(&ignore));
        prop_assert!(!ignore.is_empty() || changes.is_empty() == (old == new));
        let again = parse(&format!("{a}{b}{c}"), standard);
prop_assert!(checked(&old, &again, ignoring(&ignore)).is_empty());
    }

    #[test]
    fn versions_lead_to_each_other(
        source in soup(30),
        copies in prop::sample::select(&[0, 0, 0, 0, 0, 12, 12, 40][..]),
        choices in prop::collection::vec(any::<u8>(), 1..200),
        standard: bool,
        ignore in "[wakc]{0,2}",
    ) {
        let old = parse(&format!("{}{source}", "<p a b>x</p> <hr>".repeat(copies)), standard);
        let new = shuffled(&old, &choices);
        prop_assume!(Html::from_json(&new.to_json()).is_ok());
        let changes = checked(&old, &new, ignoring(&ignore));
        prop_assert!(!ignore.is_empty() || changes.is_empty() == (old == new));
        for change in changes.changes() {
            for (page, path, node) in [(&old, change.old_path(), change.old_node()), (&new, change.new_path(), change.new_node())] {
                prop_assert_eq!(path.is_some(), node.is_some());
                prop_assert!(path.is_none_or(|path| Node::ptr_eq(page.get(&path).unwrap(), node.unwrap())));
            }
        }
    }

    #[test]
    fn ignoring_is_comparing_normal_forms(
        sources in ["(<b x y>|<b y x>|</b>|a|<!--c-->){0,5}", "(<b x y>|</b>|a|<!--d-->){0,5}"],
    ) {
        let [old, new] = sources.map(Html::parse);
        prop_assert_eq!(checked(&old, &new, ignoring("ac")).is_empty(), normalized(&old) == normalized(&new));
        prop_assert!(checked(&old, &normalized(&old), ignoring("ac")).is_empty());
    }
}

#[test]
#[ignore = "needs the pages of COPPICE_TEST_DATA"]
fn real_pages_lead_to_each_other_and_an_edit_to_each_link_is_one_change() {
    for standard in [false, true] {
        let mut previous = Html::default();
        for (name, source) in support::pages() {
            let page = parse(&source, standard);
            checked(&previous, &page, ignoring(if standard { "wakc" } else { "" }));

            let marked = page.map(|node| {
                if node.has_name("a") {
                    node.with_attribute("data-seen", "1")
                } else {
                    node.clone()
                }
            });
            let unrelated = Html::from_json(&marked.to_json()).unwrap();
            for new in [marked, unrelated] {
                assert_eq!(
                    checked(&page, &new, ignoring("")).len(),
                    page.select("a").unwrap().count(),
                    "{name}"
                );
            }
            previous = page;
        }
    }
}

proptest! {
    #![proptest_config(support::seeded(400))]

    #[test]
    fn text_edits_lead_from_one_source_to_the_other(sources in [soup(6).boxed(), soup(6).boxed(), "[é𝕏\r\n<>a]{0,8}".boxed(), "[è𝕐\r\n<>a]{0,8}".boxed()]) {
        let [a, b, c, d] = sources;
        let (old, new) = (format!("{c}{a}{d}{b}{c}"), format!("{d}{a}{b}{d}"));
        let edits = text_edits(&Html::parse(&old), &Html::parse(&new));
        prop_assert!(edits.windows(2).all(|pair| pair[0].span().bytes().end < pair[1].span().bytes().start));

        let (mut bytes, mut units) = (old.clone(), old.encode_utf16().collect::<Vec<_>>());
        for edit in edits.iter().rev() {
            let range = edit.span().bytes();
            prop_assert!([range.start, range.end].iter().all(|&at| !(old[..at].ends_with('\r') && old[at..].starts_with('\n'))));
            bytes.replace_range(range, edit.text());
            units.splice(edit.span().utf16(), edit.text().encode_utf16());
        }
        prop_assert_eq!((&bytes, &String::from_utf16(&units).unwrap()), (&new, &new));
    }
}
