//! The places in some [`Drafts`] at which markup can come or go with no effect on the rest.
//!
//! A *seam* lies between two children of an element, at a [checkpoint](crate::parse::reparse) or after
//! the one text that follows it. In `<h2>Title</h2>` there is one on either side of `Title`.

use std::iter::successors;
use std::ops::Range;

use super::Drafts;
use super::arena::{Arena, Content, Draft, DraftId};
use crate::provenance::{Flags, ParserState};
use crate::syntax::{BLANKS, Tag};
use crate::tree::Space;

#[derive(Clone, Copy)]
pub(crate) struct Seam {
    pub(crate) offset: usize,
    pub(crate) parent: DraftId,
    /// At the checkpoint. A text changes only whether a frameset may still come.
    pub(crate) state: ParserState,
}

/// What an element has beside it on its line.
pub(crate) enum Standing {
    /// It does not begin a line.
    Inline,
    /// Nothing. This is its source, from the line end before it to the one after it.
    Alone(Range<usize>),
}

impl Drafts {
    /// `id` and its ancestors, from the inside out.
    pub(crate) fn way_up(&self, id: DraftId) -> impl Iterator<Item = DraftId> {
        successors(Some(id), |&id| self.arena[id].parent)
    }

    /// The elements that are open at `seam`, from the inside out, each with its name.
    pub(crate) fn open_at(&self, seam: Seam) -> impl Iterator<Item = (Tag, &str)> {
        self.way_up(seam.parent).filter_map(|id| match &self.arena[id].content {
            Content::Element(token, _) if token.tag == Tag::Other => {
                Some((token.tag, self.string(token.name)))
            }
            Content::Element(token, _) => Some((token.tag, token.tag.as_str())),
            _ => None,
        })
    }

    pub(crate) fn seam_before(&self, element: DraftId) -> Option<Seam> {
        let own = Some(&self.arena[element]).filter(|_| self.is_as_written(element))?;
        self.seam(own.parent?, own.previous, own.span.start)
    }

    pub(crate) fn seam_after(&self, element: DraftId) -> Option<Seam> {
        let own = Some(&self.arena[element]).filter(|_| self.is_as_written(element))?;
        self.seam(own.parent?, Some(element), own.span.end)
    }

    /// Just before the first child, or before the end tag if there is none.
    pub(crate) fn seam_at_start(&self, element: DraftId) -> Option<Seam> {
        let own = Some(&self.arena[element]).filter(|_| self.is_as_written(element))?;
        let offset = own.first_child.map_or(own.end_tag, |first| self.arena[first].span.start);
        self.seam(element, None, offset)
    }

    /// Just before the end tag.
    pub(crate) fn seam_at_end(&self, element: DraftId) -> Option<Seam> {
        let own = Some(&self.arena[element]).filter(|_| self.is_as_written(element))?;
        self.seam(element, own.last_child, own.end_tag)
    }

    /// The source of `element` and the seam before it, if the parser was in one state on both sides.
    pub(crate) fn removable(&self, element: DraftId) -> Option<(Seam, Range<usize>)> {
        let (before, own) = (self.seam_before(element)?, &self.arena[element]);
        // An `<html>` or `<body>` tag inside it may have given attributes to those elements.
        let is_contained = self.merged.is_empty()
            || matches!(self.arena.token(element).tag, Tag::Script | Tag::Style);
        (own.flags.at_end() == Some(before.state) && is_contained)
            .then(|| (before, own.span.range()))
    }

    /// How `element`, which has a seam on both sides, stands on its line. `None` if it begins a line
    /// that it shares, or if the answer takes more than a look at its two neighbours.
    pub(crate) fn standing(&self, element: DraftId) -> Option<Standing> {
        let own = &self.arena[element];
        let is_closed = |draft: &Draft| draft.end_tag != 0 || draft.first_child.is_none();
        let Some(previous) = own.previous.map(|id| &self.arena[id]) else {
            return (!self.arena[own.parent?].flags.has(Flags::INFERRED))
                .then_some(Standing::Inline);
        };
        let text = match previous.content {
            Content::Text(text) if own.parent != Some(Arena::ROOT) => self.string(text),
            Content::Text(_) | Content::JoinedText(_) => return None,
            _ => return is_closed(previous).then_some(Standing::Inline),
        };
        if !text.trim_end_matches(BLANKS).ends_with('\n') {
            return Some(Standing::Inline);
        }
        let before = self.source[previous.span.range()].trim_end_matches(BLANKS);
        let kept = before.strip_suffix("\r\n").or_else(|| before.strip_suffix(['\n', '\r']))?;
        let next = &self.arena[own.next?];
        let after = self.source[own.span.end as usize..].trim_start_matches(BLANKS);
        let is_alone = matches!(next.content, Content::Text(_) | Content::JoinedText(_))
            && next.span.start == own.span.end
            && after.starts_with(['\n', '\r'])
            && is_closed(own)
            && !may_run_on(kept);
        let line = previous.span.start as usize + kept.len()..self.source.len() - after.len();
        is_alone.then_some(Standing::Alone(line))
    }

    /// Whether the source of `element` is just its own tags and content. That is not so after a `/>`
    /// that closed nothing, whose author took the content for siblings.
    fn is_as_written(&self, element: DraftId) -> bool {
        let own = &self.arena[element];
        let has_idle_slash = self.arena.token(element).self_closing && own.first_child.is_some();
        !has_idle_slash && !own.flags.has(Flags::INFERRED | Flags::MISNESTED | Flags::DISTURBED)
    }

    /// The seam in `parent` after its child `previous`, if there is one and it lies at `offset`.
    fn seam(&self, parent: DraftId, previous: Option<DraftId>, offset: u32) -> Option<Seam> {
        let previous = previous.map(|id| &self.arena[id]);
        let text =
            previous.filter(|it| matches!(it.content, Content::Text(_) | Content::JoinedText(_)));
        let (at, state) =
            match text.map_or(previous, |text| text.previous.map(|id| &self.arena[id])) {
                Some(node) => (node.span.end, node.flags.at_end()?),
                None => {
                    let (len, state) = self.arena[parent].flags.after_start_tag()?;
                    (self.arena[parent].span.start + len as u32, state)
                }
            };
        let is_adjacent = text.map_or(at == offset, |text| {
            (text.span.start, text.span.end) == (at, offset)
                && !text.flags.has(Flags::INFERRED)
                && !may_run_on(&self.source[text.span.range()])
                // A lenient text can span a broken tag, which was read with a look at what follows.
                && (self.dialect.is_standard() || !self.source[text.span.range()].contains('<'))
        });
        let is_orderly = |id: DraftId| {
            let own = &self.arena[id];
            !own.flags.has(Flags::DISTURBED)
                && matches!(own.content, Content::Root | Content::Element(_, Space::Html))
        };
        (is_adjacent && self.way_up(parent).all(is_orderly)).then_some(Seam {
            offset: offset as usize,
            parent,
            state,
        })
    }
}

/// Whether what follows `source` could become part of a reference, a tag or a line end that it begins.
pub(super) fn may_run_on(source: &str) -> bool {
    source.ends_with(['<', '\r'])
        || source.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').ends_with('&')
}
