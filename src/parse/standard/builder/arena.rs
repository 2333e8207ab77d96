//! The tree while it is being built: one vector of linked drafts, which can be moved about.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use crate::parse::standard::tokenizer::{Doctype, Piece, TagToken};
use crate::provenance::{ByteRange, Flags};
use crate::tree::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DraftId(NonZeroU32);

impl DraftId {
    /// Counts from 0, in the order in which the drafts were made.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Content {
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
}

#[derive(Debug)]
pub(super) struct Draft {
    pub(super) content: Content,
    pub(super) span: ByteRange,
    /// Where the element's own end tag starts, or 0.
    pub(super) end_tag: u32,
    pub(super) flags: Flags,
    /// The element's entry in the stack of open elements, or 0.
    pub(super) open: u32,
    /// The element's entry in the list of active formatting elements, or 0.
    pub(super) listed: u32,
    pub(super) parent: Option<DraftId>,
    pub(super) first_child: Option<DraftId>,
    pub(super) last_child: Option<DraftId>,
    pub(super) previous: Option<DraftId>,
    pub(super) next: Option<DraftId>,
}

#[derive(Debug, Default)]
pub(super) struct Arena {
    drafts: Vec<Draft>,
    pub(super) joined: Vec<String>,
    pub(super) doctype: Doctype,
}

impl Arena {
    pub(super) const ROOT: DraftId = DraftId(NonZeroU32::MIN);

    pub(super) fn with_capacity(nodes: usize) -> Self {
        let drafts = Vec::with_capacity(nodes);
        let mut arena = Self { drafts, joined: Vec::new(), doctype: Doctype::default() };
        arena.create(Content::Root, ByteRange::default(), Flags::INFERRED);
        arena
    }

    pub(super) fn len(&self) -> usize {
        self.drafts.len()
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.drafts.shrink_to_fit();
    }

    /// A draft with no parent.
    #[inline(always)]
    pub(super) fn create(&mut self, content: Content, span: ByteRange, flags: Flags) -> DraftId {
        let id = DraftId(NonZeroU32::MIN.saturating_add(self.drafts.len() as u32));
        self.drafts.push(Draft {
            content,
            span,
            end_tag: 0,
            flags,
            open: 0,
            listed: 0,
            parent: None,
            first_child: None,
            last_child: None,
            previous: None,
            next: None,
        });
        id
    }

    /// The child of `parent` that comes before `next`, or with no `next`, its last.
    #[inline]
    pub(super) fn child_before(&self, parent: DraftId, next: Option<DraftId>) -> Option<DraftId> {
        next.map_or(self[parent].last_child, |next| self[next].previous)
    }

    /// Puts `child`, which has no parent, before `next` or else last.
    #[inline(always)]
    pub(super) fn attach(&mut self, child: DraftId, parent: DraftId, next: Option<DraftId>) {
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

    pub(super) fn detach(&mut self, child: DraftId) {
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
    pub(super) fn move_to(&mut self, child: DraftId, parent: DraftId) {
        self.detach(child);
        self.attach(child, parent, None);
    }

    /// `top` and all below it, children before their parent.
    pub(super) fn post_order(&self, top: DraftId) -> impl Iterator<Item = DraftId> {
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
    pub(super) fn token(&self, element: DraftId) -> &TagToken {
        match &self[element].content {
            Content::Element(token, _) => token,
            _ => const { &TagToken::implied(crate::syntax::Tag::Html) },
        }
    }
}

impl Index<DraftId> for Arena {
    type Output = Draft;

    #[inline]
    fn index(&self, id: DraftId) -> &Draft {
        #[cfg(test)]
        super::scale::count_look();
        &self.drafts[id.index()]
    }
}

impl IndexMut<DraftId> for Arena {
    #[inline]
    fn index_mut(&mut self, id: DraftId) -> &mut Draft {
        #[cfg(test)]
        super::scale::count_look();
        &mut self.drafts[id.index()]
    }
}
