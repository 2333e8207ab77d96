//! What holds for any merge.

use std::collections::BTreeMap;

use coppice_html::merge::{Choice, merge};
use coppice_html::{Html, Node};
use proptest::prelude::*;

use crate::support::markup::soup;
use crate::support::{self, PARSERS};

/// A page of nested blocks in which every word and id is different.
fn page(shape: &[u8]) -> Node {
    let mut blocks: Vec<Node> = Vec::new();
    for (n, &choice) in shape.iter().enumerate() {
        let words = format!("a{n} b{n} c{n} d{n}");
        blocks.push(Node::element("p").with_attribute("id", format!("p{n}")).with_child(words));
        if choice % 3 == 0 {
            let inner = blocks.split_off(blocks.len().saturating_sub(1 + usize::from(choice) % 4));
            blocks.push(
                Node::element("div").with_attribute("id", format!("d{n}")).with_children(inner),
            );
        }
    }
    Node::document(blocks)
}

/// `page` after some edits, whose new words and ids begin with `side`.
fn edited(page: &Html, side: char, edits: &[(u8, u8, u8)]) -> Html {
    let mut page = page.clone();
    for (n, &(what, which, at)) in edits.iter().enumerate() {
        let (fresh, at) = (format!("{side}{n}"), usize::from(at));
        let elements = page.filter(Node::is_element);
        let Some(&target) = elements.get(usize::from(which) % elements.len().max(1)) else { break };
        let host = elements[at % elements.len()];
        let can_move = target.path_of(host).is_none();
        let new = |name: &str| Node::element(name).with_attribute("id", &fresh);
        let is = |node: &Node, other: &Node| {
            node.is_element() && node.attribute("id") == other.attribute("id")
        };
        page = page.prune(|node| {
            let text = node.children().first().and_then(Node::as_text);
            match (what % 8, text) {
                (7, _) if can_move && is(node, host) => vec![node.clone(), target.clone()],
                _ if !is(node, target) => vec![node.clone()],
                (what @ 0..3, Some(text)) => {
                    let mut words: Vec<&str> = text.split(' ').collect();
                    let at = at % words.len();
                    let gone = usize::from(what != 1 && words.len() > 1);
                    words.splice(at..at + gone, (what != 2).then_some(&*fresh));
                    vec![node.with_children([words.join(" ")])]
                }
                (0..=3, _) => vec![node.with_attribute(["x", "y"][at % 2], &fresh)],
                (4, _) => vec![new("p").with_child(format!("w{fresh}")), node.clone()],
                (5, _) => vec![new("section").with_child(node)],
                (7, _) if !can_move => vec![node.clone()],
                _ => vec![],
            }
        });
    }
    page
}

/// What is true of a page: each id's parent, each attribute's value, and each word's element.
fn facts(page: &Html) -> BTreeMap<String, String> {
    let mut facts = BTreeMap::new();
    let mut state =
        |key: String, value: &str| assert!(facts.insert(key, value.to_owned()).is_none(), "{page}");
    for element in page.filter(Node::is_element) {
        let id = element.attribute("id").unwrap();
        for attribute in element.attributes() {
            state(format!("{id}@{}", attribute.name()), attribute.value().unwrap());
        }
        for child in element.children().iter() {
            child
                .as_text()
                .unwrap_or_default()
                .split_whitespace()
                .for_each(|word| state(word.into(), id));
            // A wrapper may end up around what the other side put beside its content.
            child
                .attribute("id")
                .filter(|_| element.has_name("div"))
                .into_iter()
                .for_each(|child| state(format!("{child} in"), id));
        }
    }
    facts
}

fn edits() -> impl Strategy<Value = Vec<(u8, u8, u8)>> {
    prop::collection::vec(any::<(u8, u8, u8)>(), 1..4)
}

proptest! {
    #![proptest_config(support::seeded(500))]

    #[test]
    fn a_clean_merge_holds_every_change_of_both(
        shape in prop::collection::vec(any::<u8>(), 2..9),
        ours in edits(),
        theirs in edits(),
        related: bool,
    ) {
        let base = Html::parse(Html::from_document(page(&shape)).to_html());
        let [ours, theirs] = [('o', ours), ('t', theirs)].map(|(side, edits)| {
            let version = edited(&base, side, &edits);
            if related { version } else { Html::parse(version.to_html()) }
        });
        let report = format!("\n{base}\n{ours}\n{theirs}");
        let (merged, swapped) = (merge(&base, &ours, &theirs), merge(&base, &theirs, &ours));
        let Ok(version) = merged.to_version() else {
            // Either choice, made throughout, gives a page in which nothing is there twice.
            for choice in [Choice::Ours, Choice::Theirs] {
                facts(&merged.resolve(|_| choice.clone()).to_version().unwrap());
            }
            return Ok(());
        };
        prop_assert!(swapped.to_version().ok().is_none_or(|swapped| swapped == version), "{}", report);

        let [base, ours, theirs, found] = [&base, &ours, &theirs, &version].map(facts);
        for key in [&base, &ours, &theirs, &found].into_iter().flat_map(BTreeMap::keys) {
            let [before, own, other, now] = [&base, &ours, &theirs, &found].map(|facts| facts.get(key));
            let is_wrapped = key.ends_with(" in") && report.contains("<section");
            let is_gone = key.ends_with(" in") && now.is_none() && [own, other].contains(&None);
            let wanted = [own, other].into_iter().filter(|&side| side != before || own == other);
            prop_assert!(is_wrapped || is_gone || wanted.clone().all(|side| side == now), "{}: {}\n{}", key, report, version);
        }
    }

    #[test]
    fn any_merge_reads_back_and_does_not_depend_on_the_order(
        parts in [soup(5), soup(5), soup(5), soup(3), soup(3)],
        cuts in 0..16usize,
        parser in 0..2usize,
    ) {
        let [a, b, c, x, y] = &parts;
        let keep = |part: &str, bit: usize| if cuts & bit == 0 { part.to_owned() } else { String::new() };
        let ours = format!("{}{x}{}{c}", keep(a, 1), keep(b, 2));
        let theirs = format!("{a}{}{y}{}", keep(b, 4), keep(c, 8));
        let [base, ours, theirs] = [format!("{a}{b}{c}"), ours, theirs].map(|text| PARSERS[parser](&text));
        let [merged, swapped] = [merge(&base, &ours, &theirs), merge(&base, &theirs, &ours)];
        if let Ok(version) = merged.to_version() {
            prop_assert_eq!(&version, &PARSERS[parser](&merged.to_source()));
            prop_assert!(swapped.to_version().ok().is_none_or(|swapped| swapped == version));
        } else {
            prop_assert!(merged.to_source().contains("<<<<<<< ours"));
            prop_assert!(merged.resolve(|_| Choice::Ours).to_version().is_ok());
        }
        prop_assert_eq!(merge(&base, &ours, &ours).to_source(), ours.to_source().unwrap());
    }
}
