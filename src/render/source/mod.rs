//! Writing a version as its source with only the changes made.
//!
//! The version's tree is compared with the parsed one, and each difference becomes a patch to the
//! source. In HTML a patch can change how its surroundings read, so the result is parsed again.
//! Where it does not give the tree, that part is written more freely, then its parent, and so on.

mod children;
mod old;
mod patches;
mod respell;
mod start_tag;
mod text_map;
mod verify;
mod writer;

use old::OldTree;
pub(crate) use start_tag::StartTag;
pub(crate) use text_map::TextMap;
use verify::{Excuses, Freedom, Repairs};
use writer::Writer;

use super::render_html;
use crate::lenient_parser::parse_document;
use crate::provenance::{Provenance, Reading};
use crate::standard_parser::notes::{self, Notes};
use crate::tree::{Node, Shape};

/// The reading whose source `provenance` may be written from.
pub(crate) fn retained(provenance: &Provenance) -> Option<&Reading> {
    provenance
        .reading()
        .filter(|reading| reading.notes::<Notes>().is_none_or(|notes| notes.retains_source))
}

pub(crate) fn render_source(root: &Node, provenance: &Provenance) -> String {
    let Some(reading) = retained(provenance) else { return render_html(root) };
    let source = reading.source().text();
    if Node::ptr_eq(root, reading.root()) {
        return source.into_owned();
    } else if !notes::has_spans(reading) {
        return render_html(root);
    }
    let reparse = |text: &str| match root.dialect().is_standard() {
        true => notes::reparse(reading, text),
        false => Some(parse_document(text)),
    };

    let parsed = OldTree::new(reading, &source);
    let origin = provenance.held_origins();
    let mut repairs = Repairs::default();
    let mut unavoidable = None;
    while repairs.freedom(root) != Freedom::Canonical {
        let text = Writer::new(&parsed, &origin, &repairs).write(root);
        let Some(actual) = reparse(&text) else { break };
        if actual == *root {
            return text;
        }
        // Some trees have no spelling at all. The most to hope for is then what the canonical
        // form gives, so its faults are excused.
        let excused = unavoidable.get_or_insert_with(|| {
            reparse(&render_html(root))
                .map(|canonical| Excuses::of_canonical(root, &canonical))
                .unwrap_or_default()
        });
        if !repairs.widen(root, &actual, excused) {
            return text;
        }
    }
    render_html(root)
}

/// The children as they are written: a template's are those of its content.
fn written_children(parent: &Node) -> impl DoubleEndedIterator<Item = &Node> + ExactSizeIterator {
    let content = parent
        .children()
        .first()
        .filter(|first| first.shape() == Shape::TemplateContent && parent.children().len() == 1);
    content.unwrap_or(parent).children().iter()
}
