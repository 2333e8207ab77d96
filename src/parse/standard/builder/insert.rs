//! Creating and inserting nodes:
//! <https://html.spec.whatwg.org/multipage/parsing.html#creating-and-inserting-nodes>.

use ahash::AHashSet;

use super::class::Class;
use super::stack::Name;
use super::{Mode, TreeBuilder};
use crate::parse::drafts::{Arena, Content, DraftId};
use crate::parse::standard::tokenizer::{Attribute, Piece, TagToken, Text, Token};
use crate::provenance::{ByteRange, Flags};
use crate::syntax::Tag;
use crate::tree::Space;
use crate::tree::limits::Budget;

/// Where a node goes: in `parent`, before `next` or else last, and so at `depth`.
#[derive(Clone, Copy)]
pub(super) struct InsertionPoint {
    pub(super) parent: DraftId,
    pub(super) next: Option<DraftId>,
    pub(super) depth: u32,
}

impl InsertionPoint {
    /// The end of the document.
    pub(super) const ROOT: InsertionPoint =
        InsertionPoint { parent: Arena::ROOT, next: None, depth: 2 };
}

/// What repeated `<html>` or `<body>` tags have added to an element.
#[derive(Debug)]
pub(super) struct Merged {
    pub(super) element: DraftId,
    pub(super) added: Vec<Attribute>,
    names: AHashSet<Box<str>>,
    bytes: usize,
}

impl TreeBuilder<'_> {
    /// <https://html.spec.whatwg.org/multipage/parsing.html#appropriate-place-for-inserting-a-node>
    #[inline(always)]
    pub(super) fn place(&mut self) -> InsertionPoint {
        self.place_in(self.stack.top(), self.stack.depth)
    }

    /// The place for a child of `target`, whose holder lies at `depth`.
    #[inline(always)]
    pub(super) fn place_in(&mut self, target: u32, depth: u32) -> InsertionPoint {
        let target = &self.stack[target];
        if self.foster_parenting && target.class.is(Class::FOSTERS) {
            return self.foster_place();
        }
        InsertionPoint { parent: target.holder, next: None, depth: depth + 1 }
    }

    #[cold]
    fn foster_place(&mut self) -> InsertionPoint {
        let last = self.stack[self.stack.last_of(&[Tag::Table, Tag::Template])];
        self.arena[last.node].flags |= Flags::DISTURBED;
        match (last.tag, self.arena[last.node].parent) {
            (Tag::Table, Some(parent)) => {
                InsertionPoint { parent, next: Some(last.node), depth: last.depth }
            }
            (Tag::Table, None) => InsertionPoint {
                parent: self.stack[last.below].holder,
                next: None,
                depth: last.depth,
            },
            _ => InsertionPoint { parent: last.holder, next: None, depth: last.depth + 1 },
        }
    }

    /// Creates a node. Without a span it is inferred, and only notes where that happened.
    #[inline(always)]
    pub(super) fn create(&mut self, content: Content, span: Option<ByteRange>) -> DraftId {
        self.meter.count_node();
        let here = ByteRange { end: self.token.span.start, ..self.token.span };
        self.arena.create(
            content,
            span.unwrap_or(here),
            if span.is_some() { Flags::NONE } else { Flags::INFERRED },
        )
    }

    /// Creates a node that repeats input which has been used already.
    pub(super) fn create_copy(&mut self, content: Content, span: Option<ByteRange>) -> DraftId {
        let strings = &self.tokenizer.strings;
        let markup = match content {
            Content::Element(token, _) => {
                let tags = 2 * token.name(strings).len() + "<></>".len();
                tags + token.attribute_bytes as usize + token.attributes.len() * " =\"\"".len()
            }
            Content::Text(piece) => piece.len(),
            Content::JoinedText(index) => self.arena.joined[index as usize].len(),
            Content::Comment(piece) => piece.len() + "<!---->".len(),
            Content::Instruction { target, data } => target.len() + data.len() + "<? ?>".len(),
            _ => 0,
        };
        // A copy's tag is read again when asked for, with any whitespace and duplicates in it.
        let spelled = span.map_or(0, ByteRange::len);
        self.meter.count_copy(markup.max(spelled), self.tokenizer.offset());
        self.create(content, span)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, node: DraftId, place: InsertionPoint) {
        self.meter.reach_depth(place.depth);
        self.arena.attach(node, place.parent, place.next);
        if place.next.is_some() {
            self.arena[node].flags |= Flags::DISTURBED;
        }
    }

    #[inline(always)]
    fn add_element(
        &mut self,
        token: &TagToken,
        space: Space,
        span: Option<ByteRange>,
    ) -> (DraftId, u32) {
        let place = self.place();
        // Copying a token into a draft on the stack, and that into the arena, stalls the processor.
        let element = self.create(Content::Element(TagToken::implied(token.tag), space), span);
        if let Content::Element(own, _) = &mut self.arena[element].content {
            *own = *token;
        }
        self.put(element, place);
        (element, place.depth)
    }

    #[inline(always)]
    pub(super) fn open(
        &mut self,
        element: DraftId,
        name: Name,
        tag: Tag,
        class: Class,
        depth: u32,
    ) {
        self.arena[element].open = self.stack.push(element, element, name, tag, class, depth);
    }

    pub(super) fn open_html(&mut self, element: DraftId, tag: Tag, depth: u32) {
        self.open(element, Name::html(tag), tag, Class::of(tag, Space::Html), depth);
    }

    /// Inserts and opens an HTML element for the current token.
    pub(super) fn insert(&mut self, token: &TagToken) -> DraftId {
        let (element, depth) = self.add_element(token, Space::Html, Some(self.token.span));
        self.open(element, self.token.name, token.tag, Class::of(token.tag, Space::Html), depth);
        element
    }

    /// Inserts and opens an HTML element whose start tag the input left out.
    pub(super) fn insert_implied(&mut self, tag: Tag) -> DraftId {
        let (element, depth) = self.add_element(&TagToken::implied(tag), Space::Html, None);
        self.open_html(element, tag, depth);
        element
    }

    /// Inserts an HTML element that is closed at once.
    pub(super) fn insert_closed(&mut self, token: &TagToken) -> DraftId {
        self.add_element(token, Space::Html, Some(self.token.span)).0
    }

    pub(super) fn insert_void(&mut self, token: &TagToken) {
        self.insert_closed(token);
        self.token.unacknowledged = false;
    }

    pub(super) fn insert_foreign(&mut self, token: &TagToken, space: Space) {
        let (element, depth) = self.add_element(token, space, Some(self.token.span));
        if !std::mem::take(&mut self.token.unacknowledged) {
            let class =
                Class::of(token.tag, space).with_encoding(|| self.attribute(token, "encoding"));
            self.open(element, self.token.name.foreign(), token.tag, class, depth);
        }
    }

    pub(super) fn insert_template(&mut self, token: &TagToken) {
        let (template, depth) = self.add_element(token, Space::Html, Some(self.token.span));
        let content = self.create(Content::Fragment, None);
        self.put(content, InsertionPoint { parent: template, next: None, depth: depth + 1 });
        let (name, class) = (Name::html(Tag::Template), Class::of(Tag::Template, Space::Html));
        self.arena[template].open =
            self.stack.push(template, content, name, Tag::Template, class, depth + 1);
    }

    /// Inserts a comment or a processing instruction.
    pub(super) fn insert_comment(&mut self, token: &Token) {
        let place = self.place();
        self.insert_comment_at(token, place);
    }

    pub(super) fn insert_comment_at(&mut self, token: &Token, place: InsertionPoint) {
        let content = match *token {
            Token::Comment(text) => Content::Comment(text),
            Token::Instruction { target, data } => Content::Instruction { target, data },
            _ => return,
        };
        self.commented_after_body |= matches!(self.mode, Mode::AfterBody | Mode::AfterAfterBody);
        let comment = self.create(content, Some(self.token.span));
        self.put(comment, place);
    }

    /// <https://html.spec.whatwg.org/multipage/parsing.html#insert-a-character>
    #[inline]
    pub(super) fn insert_text(&mut self, text: &Text) {
        let place = self.place();
        match self.arena.child_before(place.parent, place.next) {
            Some(last)
                if matches!(
                    self.arena[last].content,
                    Content::Text(_) | Content::JoinedText(_)
                ) =>
            {
                self.join_text(last, text);
            }
            _ => {
                // As for an element, the piece is written in its place.
                let node = self.create(Content::Text(Piece::verbatim(0, 0)), Some(text.span));
                if let Content::Text(own) = &mut self.arena[node].content {
                    (own.extent.start, own.extent.end) =
                        (text.value.extent.start, text.value.extent.end);
                    own.decoded = text.value.decoded;
                }
                self.put(node, place);
            }
        }
    }

    #[inline(never)]
    fn join_text(&mut self, node: DraftId, text: &Text) {
        let strings = &self.tokenizer.strings;
        let more = text.value;
        match self.arena[node].content {
            Content::Text(mut piece)
                if piece.decoded == more.decoded && piece.extent.end == more.extent.start =>
            {
                piece.extent.end = more.extent.end;
                self.arena[node].content = Content::Text(piece);
            }
            Content::Text(piece) => {
                self.arena[node].content = Content::JoinedText(self.arena.joined.len() as u32);
                self.arena.joined.push([strings.get(piece), strings.get(more)].concat());
            }
            Content::JoinedText(index) => {
                self.arena.joined[index as usize].push_str(strings.get(more))
            }
            _ => {}
        }
        let draft = &mut self.arena[node];
        if draft.span.end != text.span.start {
            draft.flags |= Flags::INFERRED;
        }
        draft.span.end = text.span.end;
    }

    /// Gives `element` each attribute of a repeated `<html>` or `<body>` that it lacks.
    #[cold]
    pub(super) fn merge_attributes(&mut self, element: DraftId, token: &TagToken) {
        let at =
            self.merged.iter().position(|merged| merged.element == element).unwrap_or_else(|| {
                let own = self.arena.token(element);
                let names = self.attributes(own).map(|(name, _)| name.into()).collect();
                self.merged.push(Merged {
                    element,
                    added: Vec::new(),
                    names,
                    bytes: own.attribute_bytes as usize,
                });
                self.merged.len() - 1
            });
        let merged = &mut self.merged[at];
        for &attribute in self.tokenizer.attributes_of(token) {
            if merged.names.insert(self.tokenizer.strings.get(attribute.name).into()) {
                merged.added.push(attribute);
                merged.bytes += attribute.name.len() + attribute.value.len();
                self.meter.check(Budget::AttributesPerElement, merged.names.len());
                self.meter.check(Budget::AttributeBytes, merged.bytes);
            }
        }
    }

    /// The names and values of a tag's attributes.
    pub(super) fn attributes(
        &self,
        token: &TagToken,
    ) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        let strings = &self.tokenizer.strings;
        let attributes = self.tokenizer.attributes_of(token).iter();
        attributes.map(move |attribute| (strings.get(attribute.name), strings.get(attribute.value)))
    }

    pub(super) fn attribute(&self, token: &TagToken, name: &str) -> Option<&str> {
        self.attributes(token).find(|&(own, _)| own == name).map(|(_, value)| value)
    }
}
