//! All that differs between two outputs for one page, by cause and with places.
//!
//! Both are put in the normal form of the ignore rules, what the old program does not repeat is set
//! apart (`unstable`), the rest is named (`trees`), and the places are traced back to the sources.

use std::collections::{BTreeMap, BTreeSet};

use super::change::{Change, NOTHING, fingerprint, quote};
use super::{Cause, NEW, OLD, trees, unstable};
use crate::Html;
use crate::diff::{DiffOptions, Places, lost_markup, renamed_ids};
use crate::html::report::{Location, printable};
use crate::tree::{AddressMap, Node, Walk};

/// The longest text in which a changed word is looked for, to give its own line.
const MAX_SEARCHED: usize = 16 << 10;

#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) causes: BTreeMap<Cause, Vec<Finding>>,
    /// The kinds of place in which the old output differed from itself, and the new one in that alone.
    pub(crate) unstable: BTreeSet<String>,
}

pub(crate) struct Finding {
    pub(crate) change: Change,
    /// See [`manner_of`](super::change::manner_of).
    pub(crate) manner: String,
}

impl Findings {
    /// The findings of two outputs that are known to differ. `again` is a second run of the old one.
    pub(crate) fn between(
        pages: [&Html; 2],
        again: Option<&Html>,
        options: &DiffOptions,
    ) -> Findings {
        // Ids get their old names back, so that they agree wherever the renaming is consistent.
        let normal = |page| {
            let back = renamed_ids(pages[OLD], page, options).map(|names| names.inverse());
            options.normalize_traced(Html::document(page), back.as_ref())
        };
        let (old, old_origins) = options.normalize_traced(pages[OLD].document(), None);
        let (mut new, new_origins) = normal(pages[NEW]);
        let (mut findings, mut words) = (Findings::default(), BTreeSet::new());
        if let Some(again) = again.filter(|&again| again != pages[OLD]) {
            (new, findings.unstable) =
                unstable::set_apart(&old, &normal(again).0, &new, &mut words);
        }

        let (roots, origins) = ([&old, &new], [old_origins, new_origins]);
        let origins: [AddressMap<&Node>; 2] = [OLD, NEW].map(|side| {
            Walk::uncapped(roots[side])
                .map(Node::address)
                .zip(origins[side].iter().copied())
                .collect()
        });
        let found = if old == new { BTreeMap::new() } else { trees::causes(roots, &words) };
        let places = [OLD, NEW].map(|side| {
            let seen = found.values().flat_map(BTreeMap::values).filter(|seen| seen.side == side);
            let nodes = seen.filter_map(|seen| origins[side].get(&seen.node.address()).copied());
            Places::new(pages[side].document(), nodes)
        });
        for (cause, sightings) in found {
            for (text, seen) in sightings {
                let origin = origins[seen.side].get(&seen.node.address());
                let place = origin.map(|node| printable(places[seen.side].of(node)));
                let line = origin.and_then(|node| line_of(pages[seen.side], node, &seen.word));
                let change = Change { place, line, ..unplaced(text, Some(seen.side)) };
                let finding = Finding { change, manner: seen.manner };
                findings.causes.entry(cause.clone()).or_default().push(finding);
            }
        }
        for lost in lost_markup(pages[OLD], pages[NEW], options) {
            let mut sides = [NOTHING.to_owned(), NOTHING.to_owned()];
            sides[lost.side] = quote(&lost.text);
            let text = format!("unparsed {}: {} -> {}", lost.kind, sides[OLD], sides[NEW]);
            let line = lost.location.map(|at| at.line);
            let change = Change { line, ..unplaced(text, Some(lost.side)) };
            let finding = Finding { change, manner: String::new() };
            findings.causes.entry(Cause::Unparsed(lost.kind)).or_default().push(finding);
        }
        if findings.causes.is_empty() && (findings.unstable.is_empty() || old != new) {
            let [old, new] = roots.map(|root| fingerprint(root.to_json()));
            findings.note(Cause::Other, format!("page: #{old:012x} -> #{new:012x}"));
        }
        findings
    }

    /// Adds a change that has no place in a page.
    pub(crate) fn note(&mut self, cause: Cause, text: String) {
        let finding = Finding { change: unplaced(text, None), manner: String::new() };
        self.causes.entry(cause).or_default().push(finding);
    }
}

fn unplaced(text: String, side: Option<usize>) -> Change {
    let side = side.map(|side| ["old", "new"][side].into());
    Change { text: text.into(), pages: 1, page: String::new(), side, place: None, line: None }
}

/// The line on which `node` begins, or for a text, on which it first has `word`.
fn line_of(page: &Html, node: &Node, word: &str) -> Option<usize> {
    let text = node.as_text().filter(|text| text.len() <= MAX_SEARCHED);
    let offset = text.and_then(|text| page.source_offset(node, text.find(word)?));
    let start = || Some(page.provenance().record(node)?.bounds().start);
    let location = offset.and_then(|offset| Location::of(page, offset));
    let location = location.or_else(|| Location::of_node(page, node));
    Some(location.or_else(|| Location::of(page, start()?))?.line)
}
