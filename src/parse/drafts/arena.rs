//! The tree while it is being built: one vector of linked drafts, which can be moved about.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use super::{Doctype, Piece, TagToken};
use crate::provenance::{ByteRange, Flags};
use crate::syntax::Tag;
use crate::tree::{Node, Space};

/// Past this, the lists grow by doubling, and their spare room is worth giving back.
pub(super) const MANY_DRAFTS: usize = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DraftId(NonZeroU32);

impl DraftId {
    pub(crate) const ROOT: DraftId = DraftId(NonZeroU32::MIN);

    #[inline]
    pub(super) fn at(index: usize) -> DraftId {
        DraftId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Counts from 0, in the order in which the drafts were made.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::parse) enum Content {
    Root,
    /// An element, with the token that it was made for.
    Element(TagToken, Space),
    /// The content of a `template`.
    Fragment,
    Text(Piece),
    /// Text from several places, as an index into [`Arena::joined`].
    JoinedText(u32),
    Comment(Piece),
    Instruction {
        target: Piece,
        data: Piece,
    },
    /// The one in [`Arena::doctype`].
    Doctype,
    /// A template's code.
    Code(Piece),
    /// One of the lenient parser's rarer leaves, as an index into [`Arena::leaves`].
    Leaf(u32),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::parse) struct Draft {
    pub(in crate::parse) content: Content,
    pub(in crate::parse) span: ByteRange,
    /// Where the element's own end tag starts, or 0.
    pub(in crate::parse) end_tag: u32,
    pub(in crate::parse) flags: Flags,
    /// The element's entry in the stack of open elements, or 0.
    pub(in crate::parse) open: u32,
    /// The element's entry in the list of active formatting elements, or 0.
    pub(in crate::parse) listed: u32,
    pub(in crate::parse) parent: Option<DraftId>,
    pub(in crate::parse) first_child: Option<DraftId>,
    pub(in crate::parse) last_child: Option<DraftId>,
    pub(in crate::parse) previous: Option<DraftId>,
    pub(in crate::parse) next: Option<DraftId>,
}

impl Draft {
    const fn blank(content: Content) -> Draft {
        Draft {
            content,
            span: Piece::NONE.extent,
            end_tag: 0,
            flags: Flags::NONE,
            open: 0,
            listed: 0,
            parent: None,
            first_child: None,
            last_child: None,
            previous: None,
            next: None,
        }
    }
}

/// A new draft is one of these, whose fields are then written in place. To put one together and copy it
/// in would stall the processor, which cannot read in one piece what it has just written in several.
static TEXT: Draft = Draft::blank(Content::Text(Piece::NONE));
static ELEMENT: Draft = Draft::blank(Content::Element(TagToken::implied(Tag::Other), Space::Html));

#[derive(Debug, Default)]
pub(in crate::parse) struct Arena {
    drafts: Vec<Draft>,
    pub(in crate::parse) joined: Vec<String>,
    pub(in crate::parse) leaves: Vec<Node>,
    pub(in crate::parse) doctype: Doctype,
}

impl Arena {
    pub(in crate::parse) const ROOT: DraftId = DraftId::ROOT;

    /// How many drafts and how many attributes to make room for at first. Real pages have fewer, and the
    /// largest are mostly scripts.
    pub(in crate::parse) fn room_for(source: &str) -> usize {
        (source.len() / 48).clamp(16, MANY_DRAFTS)
    }

    pub(in crate::parse) fn with_capacity(nodes: usize) -> Self {
        let drafts = Vec::with_capacity(nodes);
        let mut arena = Self { drafts, ..Self::default() };
        arena.create(Content::Root, ByteRange::default(), Flags::INFERRED);
        arena
    }

    pub(in crate::parse) fn len(&self) -> usize {
        self.drafts.len()
    }

    pub(in crate::parse) fn shrink_to_fit(&mut self) {
        self.drafts.shrink_to_fit();
    }

    /// A draft with no parent.
    #[inline(always)]
    pub(in crate::parse) fn create(
        &mut self,
        content: Content,
        span: ByteRange,
        flags: Flags,
    ) -> DraftId {
        let id = DraftId::at(self.drafts.len());
        self.drafts.push(Draft { span, flags, ..Draft::blank(content) });
        id
    }

    /// A copy of `blank` as the last child of `parent`.
    #[inline(always)]
    fn append(
        &mut self,
        parent: DraftId,
        blank: &Draft,
        span: ByteRange,
        flags: Flags,
    ) -> (DraftId, &mut Content) {
        let id = DraftId::at(self.drafts.len());
        let previous = self[parent].last_child.replace(id);
        let before = &mut self[previous.unwrap_or(parent)];
        *(if previous.is_some() { &mut before.next } else { &mut before.first_child }) = Some(id);
        self.drafts.extend_from_slice(std::slice::from_ref(blank));
        let draft = &mut self[id];
        (draft.span, draft.flags, draft.parent, draft.previous) =
            (span, flags, Some(parent), previous);
        (id, &mut draft.content)
    }

    #[inline(always)]
    pub(in crate::parse) fn append_text(&mut self, parent: DraftId, text: Piece, span: ByteRange) {
        if let (_, Content::Text(own)) = self.append(parent, &TEXT, span, Flags::NONE) {
            (own.extent, own.decoded) = (text.extent, text.decoded);
        }
    }

    /// Appends an HTML element.
    #[inline(always)]
    pub(in crate::parse) fn append_element(
        &mut self,
        parent: DraftId,
        token: &TagToken,
        span: ByteRange,
        flags: Flags,
    ) -> DraftId {
        let (id, content) = self.append(parent, &ELEMENT, span, flags);
        if let Content::Element(own, _) = content {
            (own.tag, own.name.extent, own.name.decoded) =
                (token.tag, token.name.extent, token.name.decoded);
            (own.attributes, own.attribute_bytes) = (token.attributes, token.attribute_bytes);
            own.self_closing = token.self_closing;
        }
        id
    }

    /// Appends any other leaf.
    pub(in crate::parse) fn append_leaf(
        &mut self,
        parent: DraftId,
        content: Content,
        span: ByteRange,
        flags: Flags,
    ) {
        self.append(parent, &Draft::blank(content), span, flags);
    }

    /// Every draft, in the order in which they were made.
    #[inline]
    pub(super) fn all(&self) -> &[Draft] {
        &self.drafts
    }

    /// The child of `parent` that comes before `next`, or with no `next`, its last.
    #[inline]
    pub(in crate::parse) fn child_before(
        &self,
        parent: DraftId,
        next: Option<DraftId>,
    ) -> Option<DraftId> {
        next.map_or(self[parent].last_child, |next| self[next].previous)
    }

    /// Puts `child`, which has no parent, before `next` or else last.
    #[inline(always)]
    pub(in crate::parse) fn attach(
        &mut self,
        child: DraftId,
        parent: DraftId,
        next: Option<DraftId>,
    ) {
        let previous = match next {
            Some(next) => self[next].previous.replace(child),
            None => self[parent].last_child.replace(child),
        };
        match previous {
            Some(previous) => self[previous].next = Some(child),
            None => self[parent].first_child = Some(child),
        }
        let draft = &mut self[child];
        (draft.parent, draft.previous, draft.next) = (Some(parent), previous, next);
    }

    pub(in crate::parse) fn detach(&mut self, child: DraftId) {
        let draft = &mut self[child];
        let (previous, next) = (draft.previous.take(), draft.next.take());
        let Some(parent) = draft.parent.take() else { return };
        match previous {
            Some(previous) => self[previous].next = next,
            None => self[parent].first_child = next,
        }
        match next {
            Some(next) => self[next].previous = previous,
            None => self[parent].last_child = previous,
        }
    }

    /// Makes `child` the last child of `parent`, wherever it was.
    pub(in crate::parse) fn move_to(&mut self, child: DraftId, parent: DraftId) {
        self.detach(child);
        self.attach(child, parent, None);
    }

    /// `top` and all below it, children before their parent.
    pub(in crate::parse) fn post_order(&self, top: DraftId) -> impl Iterator<Item = DraftId> {
        let first_leaf = |mut id: DraftId| {
            while let Some(child) = self[id].first_child {
                id = child;
            }
            id
        };
        std::iter::successors(Some(first_leaf(top)), move |&id| match &self[id] {
            _ if id == top => None,
            Draft { next: Some(next), .. } => Some(first_leaf(*next)),
            draft => draft.parent,
        })
    }

    /// The token that an element was made for.
    #[inline]
    pub(in crate::parse) fn token(&self, element: DraftId) -> &TagToken {
        match &self[element].content {
            Content::Element(token, _) => token,
            _ => const { &TagToken::implied(Tag::Html) },
        }
    }
}

impl Index<DraftId> for Arena {
    type Output = Draft;

    #[inline]
    fn index(&self, id: DraftId) -> &Draft {
        #[cfg(test)]
        crate::parse::standard::count_look();
        &self.drafts[id.index()]
    }
}

impl IndexMut<DraftId> for Arena {
    #[inline]
    fn index_mut(&mut self, id: DraftId) -> &mut Draft {
        #[cfg(test)]
        crate::parse::standard::count_look();
        &mut self.drafts[id.index()]
    }
}
