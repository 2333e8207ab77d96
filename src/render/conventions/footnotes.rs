//! Pairing footnote references with their notes.
//!
//! A reference is a short link within the page that is raised, or is named as one. Its note is the
//! list item, or the block named as a note, that has the link's target as its `id`.

use ahash::AHashMap;

use super::{classes, raw_text};
use crate::syntax::{Tag, TagSet};
use crate::tree::{AddressMap, Node, walk_nodes};

/// The longest text of a reference, such as `[note 12]`. A longer link says something of its own.
const MAX_LABEL_BYTES: usize = 12;

/// Elements in which Markdown can have neither a reference nor a note.
const VERBATIM: TagSet = TagSet::named(&["listing", "math", "pre", "svg", "xmp"]);

/// Elements that are one line in Markdown, and so cannot hold a note.
const ONE_LINE: TagSet = TagSet::named(&["h1", "h2", "h3", "h4", "h5", "h6", "table"]);

const NOTE_BLOCKS: TagSet = TagSet::named(&["aside", "div", "li", "p", "section"]);

/// The number of each reference and each note in a tree, from 1 in the order of first reference.
#[derive(Default)]
pub(crate) struct Footnotes {
    numbers: AddressMap<usize>,
}

impl Footnotes {
    /// Finds the footnotes under `root`, outside the elements that `is_left_out`.
    pub(crate) fn of(root: &Node, is_left_out: impl Fn(&Node) -> bool) -> Footnotes {
        let mut references = Vec::new();
        let mut notes = AHashMap::new();
        // The depths of the outermost open `sup`, and element that cannot hold a note.
        let (mut raised, mut one_line) = (usize::MAX, usize::MAX);
        let mut walk = walk_nodes(root);
        while let Some(node) = walk.next() {
            let (tag, depth) = (node.tag(), walk.depth());
            for (open, opens) in
                [(&mut raised, tag == Tag::Sup), (&mut one_line, ONE_LINE.contains(tag))]
            {
                if depth <= *open {
                    *open = if opens { depth } else { usize::MAX };
                }
            }
            if VERBATIM.contains(tag) || (node.is_element() && is_left_out(node)) {
                walk.skip_children();
            } else if tag == Tag::A {
                references.extend(reference_target(node, raised < depth).map(|id| (node, id)));
            } else if let Some(id) = note_id(node).filter(|_| depth < one_line) {
                notes.entry(id).or_insert(node);
            }
        }

        let mut numbers = AddressMap::default();
        let mut count = 0;
        for (reference, id) in references {
            let Some(note) = notes.get(id) else { continue };
            let number = *numbers.entry(note.address()).or_insert_with(|| {
                count += 1;
                count
            });
            numbers.insert(reference.address(), number);
        }
        Footnotes { numbers }
    }

    /// The number of `node`, if it is a reference, which is an `a`, or a note, which is a block.
    pub(crate) fn number(&self, node: &Node) -> Option<usize> {
        self.numbers.get(&node.address()).copied()
    }
}

/// Whether `element` could be a reference or a note. Most pages have none, and need no search.
#[inline]
pub(crate) fn may_take_part(element: &Node, is_raised: bool) -> bool {
    match element.tag() {
        Tag::A => reference_target(element, is_raised).is_some(),
        Tag::Li => note_id(element).is_some_and(|id| is_note_name(id) || is_named(element)),
        _ => note_id(element).is_some(),
    }
}

/// Whether `element`, inside a note, is its own number or the way back to the reference.
pub(crate) fn is_backlink(element: &Node) -> bool {
    let is_back = |name: &str| ["back", "reverse", "return"].iter().any(|word| name.contains(word));
    match element.tag() {
        Tag::A if element.attribute("href").is_some_and(|url| url.starts_with('#')) => {
            let mut names = classes(element).chain(element.attribute("role"));
            names.any(is_back) || label(element).is_some_and(|text| text.contains(['↩', '↑', '^']))
        }
        Tag::Span | Tag::Sup => classes(element).any(|class| {
            class.ends_with("backlink")
                || matches!(class, "backrefs" | "footnote-definition-label")
                || (class == "label" && element.may_contain(Tag::A))
        }),
        _ => false,
    }
}

#[inline]
fn reference_target(link: &Node, is_raised: bool) -> Option<&str> {
    let id = link.attribute("href")?.strip_prefix('#')?;
    let is_all_raised = || {
        link.may_contain(Tag::Sup)
            && link
                .children()
                .iter()
                .all(|child| child.as_text().is_none_or(|text| text.trim().is_empty()))
    };
    let is_marked = is_raised || is_all_raised() || is_named(link);
    (is_marked && label(link).is_some()).then_some(id)
}

/// The text of `link`, if it is short enough to be a number or a sign.
fn label(link: &Node) -> Option<String> {
    let text = (link.expanded_nodes() < 12).then(|| raw_text(link))?;
    (text.trim().len() <= MAX_LABEL_BYTES).then_some(text)
}

#[inline]
fn note_id(element: &Node) -> Option<&str> {
    let tag = element.tag();
    let id = NOTE_BLOCKS.contains(tag).then(|| element.attribute("id"))??;
    (tag == Tag::Li || is_note_name(id) || is_named(element)).then_some(id)
}

fn is_note_name(id: &str) -> bool {
    let id = id.strip_prefix("user-content-").unwrap_or(id);
    ["fn", "footnote", "endnote", "cite_note"].iter().any(|start| id.starts_with(start))
        && id != "footnotes"
}

/// Whether the attributes of `element` call it a footnote or a reference to one.
fn is_named(element: &Node) -> bool {
    let mut names =
        classes(element).chain(element.attribute("role")).chain(element.attribute("rel"));
    element.has_attribute("data-footnote-ref")
        || names.any(|name| {
            ["footnote", "endnote", "noteref"].iter().any(|word| name.contains(word))
                && !name.ends_with("notes")
        })
}
