//! Keeping words apart when the elements between them go, for `separate_blocks`.
//!
//! Whether a block needs a separator depends on its neighbours, but a pass remembers each node's
//! result by the node alone. So the cleaner leaves a *mark* on each side of a block that goes, and
//! the nearest element that is kept calls [`resolve`] to turn its marks into separators. A mark is
//! a processing instruction, since the cleaner lets no other through.

use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{Tag, TagSet, is_blank};
use crate::tree::{Draft, Node};

/// Elements that sit side by side.
const BOXES: TagSet = TagSet::named(&["button", "option", "select", "td", "textarea", "th"]);

const LINES: TagSet = BLOCK.union(TagSet::named(&["br", "legend", "listing", "plaintext", "xmp"]));

/// What must lie between two pieces of content.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Separator {
    Space,
    Line,
}

impl Separator {
    /// What an element of this name puts between its content and its neighbours.
    #[inline]
    pub(super) fn of(tag: Tag) -> Option<Separator> {
        if BOXES.contains(tag) {
            Some(Separator::Space)
        } else {
            LINES.contains(tag).then_some(Separator::Line)
        }
    }

    pub(super) fn mark(self) -> Node {
        Node::processing_instruction(if self == Separator::Line { "line" } else { "space" }, "")
    }

    fn marked_by(node: &Node) -> Option<Separator> {
        let target = node.as_processing_instruction()?.target();
        Some(if target == "line" { Separator::Line } else { Separator::Space })
    }
}

/// Replaces the marks among the children of `draft` by separators where content would otherwise
/// run together. Returns those before and after all its content, unless it is a block itself.
pub(super) fn resolve(draft: &mut Draft<'_, '_>, may_use_br: bool) -> [Option<Separator>; 2] {
    if !draft.children_changed()
        || !draft.part_children().any(|child| Separator::marked_by(child).is_some())
    {
        return [None; 2];
    }
    let children: Vec<Node> = draft.part_children().cloned().collect();
    draft.clear();
    let (mut leading, mut wanted) = (None, None);
    // What lies between the last content and here. `None` until there is some content.
    let mut present: Option<Option<Separator>> = None;
    // Whitespace parts words, but only `br` or a block parts the lines of rendered HTML.
    let of_space = |space: &str| match space {
        "" => None,
        _ if space.contains('\n') && !may_use_br => Some(Separator::Line),
        _ => Some(Separator::Space),
    };
    for child in children {
        let edges = match child.as_text() {
            _ if Separator::marked_by(&child).is_some() => {
                wanted = wanted.max(Separator::marked_by(&child));
                continue;
            }
            Some(text) if text.chars().all(is_blank) => {
                present = present.map(|present| present.max(of_space(text)));
                None
            }
            Some(text) => {
                let (start, end) = (
                    text.len() - text.trim_start_matches(is_blank).len(),
                    text.trim_end_matches(is_blank).len(),
                );
                Some([&text[..start], &text[end..]].map(of_space))
            }
            None => {
                child.is_element().then(|| [Separator::of(child.tag()).map(|_| Separator::Line); 2])
            }
        };
        if let Some([before, after]) = edges {
            match (present, wanted.take()) {
                (None, wanted) => leading = wanted.filter(|_| wanted > before),
                (Some(present), wanted) if wanted <= present.max(before) => {}
                (_, Some(Separator::Line)) if may_use_br => draft.push(Node::element("br")),
                (_, Some(Separator::Line)) => draft.push(Node::text("\n")),
                _ => draft.push(Node::text(" ")),
            }
            present = Some(after);
        }
        draft.push(child);
    }
    let is_block = draft.is_root() || Separator::of(draft.source().tag()).is_some();
    if is_block { [None; 2] } else { [leading, wanted.filter(|_| wanted > present.flatten())] }
}
