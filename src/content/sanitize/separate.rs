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

    pub(super) fn marked_by(node: &Node) -> Option<Separator> {
        let target = node.as_processing_instruction()?.target();
        Some(if target == "line" { Separator::Line } else { Separator::Space })
    }
}

/// Decides, child by child, where the content of one element needs separators.
#[derive(Default)]
pub(super) struct Gaps {
    /// What is needed before all of the content.
    leading: Option<Separator>,
    /// What the blocks that went since the last content call for.
    wanted: Option<Separator>,
    /// What lies between the last content and here. `None` until there is some content.
    present: Option<Option<Separator>>,
}

/// What is put between two pieces of content that would otherwise run together.
#[derive(Clone, Copy)]
pub(super) enum Filler {
    Break,
    Text(&'static str),
}

impl Gaps {
    /// Notes the edge of a block that goes.
    #[inline]
    pub(super) fn want(&mut self, separator: Option<Separator>) {
        self.wanted = self.wanted.max(separator);
    }

    /// Notes the next text, and says what must come before it.
    #[inline]
    pub(super) fn text(&mut self, text: &str, may_use_br: bool) -> Option<Filler> {
        // Whitespace parts words, but only `br` or a block parts the lines of rendered HTML.
        let of_space = |space: &str| match space {
            "" => None,
            _ if !may_use_br && space.contains('\n') => Some(Separator::Line),
            _ => Some(Separator::Space),
        };
        let start = text.len() - text.trim_ascii_start().trim_start_matches(is_blank).len();
        if start == text.len() {
            self.present = self.present.map(|present| present.max(of_space(text)));
            return None;
        }
        let end = text.trim_ascii_end().trim_end_matches(is_blank).len();
        self.content([&text[..start], &text[end..]].map(of_space), may_use_br)
    }

    /// Notes the next element that is kept, and says what must come before it.
    #[inline]
    pub(super) fn element(&mut self, tag: Tag, may_use_br: bool) -> Option<Filler> {
        self.content([Separator::of(tag).map(|_| Separator::Line); 2], may_use_br)
    }

    /// What must come before and after the element of this `tag`, once all its content is noted. A
    /// block at the edge of an inline element parts that from its neighbours.
    #[inline]
    pub(super) fn edges(&self, tag: Tag) -> [Option<Separator>; 2] {
        match Separator::of(tag) {
            Some(_) => [None; 2],
            None => [self.leading, self.wanted.filter(|_| self.wanted > self.present.flatten())],
        }
    }

    #[inline]
    fn content(
        &mut self,
        [before, after]: [Option<Separator>; 2],
        may_use_br: bool,
    ) -> Option<Filler> {
        match (self.present.replace(after), self.wanted.take()) {
            (None, wanted) => {
                self.leading = wanted.filter(|_| wanted > before);
                None
            }
            (Some(present), wanted) if wanted <= present.max(before) => None,
            (_, Some(Separator::Line)) if may_use_br => Some(Filler::Break),
            (_, Some(Separator::Line)) => Some(Filler::Text("\n")),
            _ => Some(Filler::Text(" ")),
        }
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
    let mut gaps = Gaps::default();
    for child in children {
        if let mark @ Some(_) = Separator::marked_by(&child) {
            gaps.want(mark);
            continue;
        }
        let filler = match child.as_text() {
            Some(text) => gaps.text(text, may_use_br),
            None => child.is_element().then(|| gaps.element(child.tag(), may_use_br)).flatten(),
        };
        match filler {
            Some(Filler::Break) => draft.push(Node::element("br")),
            Some(Filler::Text(space)) => draft.push(Node::text(space)),
            None => {}
        }
        draft.push(child);
    }
    if draft.is_root() { [None; 2] } else { gaps.edges(draft.source().tag()) }
}
