//! What a node of an edited version stands for.
//!
//! A node's origin gives it its span and its identity, and tells write-back which source text it can
//! be spelled from.

use triomphe::Arc;

use super::{Identity, ParsedSource};
use crate::tree::{Address, Lineage, Node};

#[derive(Clone)]
pub(crate) enum Origin {
    /// This node of the version's parsed source. If that is the node's own address, it is unchanged.
    Parsed(Address),
    /// A node of some markup that an edit inserted. It has no span, but it has a spelling.
    Inserted(Arc<(Arc<ParsedSource>, Address)>),
    /// Nothing that any source spells.
    Made(Identity),
    /// Texts that were joined. The whole has no span, but its parts may have spellings.
    Joined(Arc<JoinedText>),
}

pub(crate) struct JoinedText {
    identity: Identity,
    len: usize,
    parts: Vec<TextPart>,
}

/// One of the texts that a text was joined from.
#[derive(Clone)]
pub(crate) struct TextPart {
    /// If this is itself [`Origin::Joined`], then the lengths of its parts add up to `len`.
    pub(crate) origin: Origin,
    pub(crate) len: usize,
}

/// A joined text with at most this many parts is copied into the next that it is part of. A longer
/// one is pointed to, so that a text which grows piece by piece costs the same at each step.
const MOST_PARTS_COPIED: usize = 8;

/// A node of a parsed source, which is the version's own or that of some inserted markup.
#[derive(Clone, Copy)]
pub(crate) struct SourceRef<'a> {
    pub(crate) parsed: &'a ParsedSource,
    pub(crate) address: Address,
}

impl Origin {
    pub(crate) fn made() -> Origin {
        Origin::Made(Identity::fresh())
    }

    pub(crate) fn inserted(markup: Arc<ParsedSource>, address: Address) -> Origin {
        Origin::Inserted(Arc::new((markup, address)))
    }

    /// The origin of a node with this lineage, given what is `known` of the nodes that it names.
    pub(crate) fn of(lineage: &Lineage, known: impl Fn(&Node) -> Option<Origin>) -> Origin {
        let of = |source: &Node| known(source).unwrap_or_else(Origin::made);
        match lineage {
            Lineage::From(source) | Lineage::Replaces(source) => of(source),
            Lineage::Joined(texts) => {
                let part = |text: &Node| TextPart { origin: of(text), len: text.expanded_bytes() };
                Origin::joined(Identity::fresh(), texts.iter().map(part))
            }
            Lineage::Unclear => Origin::made(),
        }
    }

    /// The origin of text that was joined from `texts`.
    pub(crate) fn joined(identity: Identity, texts: impl IntoIterator<Item = TextPart>) -> Origin {
        let mut parts: Vec<TextPart> = Vec::new();
        let mut add = |part: TextPart| match (parts.last_mut(), &part.origin) {
            _ if part.len == 0 => {}
            (Some(TextPart { origin: Origin::Made(_), len }), Origin::Made(_)) => *len += part.len,
            _ => parts.push(part),
        };
        for text in texts {
            match &text.origin {
                // The text was changed after it was joined, so its parts no longer describe it.
                Origin::Joined(inner) if inner.len != text.len => {
                    add(TextPart { origin: Origin::Made(inner.identity), ..text })
                }
                Origin::Joined(inner) if inner.parts.len() <= MOST_PARTS_COPIED => {
                    inner.parts.iter().cloned().for_each(&mut add)
                }
                _ => add(text),
            }
        }
        let len = parts.iter().fold(0, |len: usize, part| len.saturating_add(part.len));
        parts.shrink_to_fit();
        Origin::Joined(Arc::new(JoinedText { identity, len, parts }))
    }

    /// The address that this has in the version's own parsed source.
    pub(crate) fn parsed(&self) -> Option<Address> {
        match self {
            Origin::Parsed(address) => Some(*address),
            _ => None,
        }
    }

    /// The node whose source can spell this, where `own` is the version's parsed source.
    pub(crate) fn source<'a>(&'a self, own: Option<&'a ParsedSource>) -> Option<SourceRef<'a>> {
        match self {
            Origin::Parsed(address) => Some(SourceRef { parsed: own?, address: *address }),
            Origin::Inserted(node) => Some(SourceRef { parsed: &node.0, address: node.1 }),
            Origin::Made(_) | Origin::Joined(_) => None,
        }
    }

    pub(crate) fn identity(&self, own: Option<&ParsedSource>) -> Option<Identity> {
        match self {
            Origin::Made(identity) => Some(*identity),
            Origin::Joined(text) => Some(text.identity),
            _ => self.source(own).and_then(|node| node.parsed.identity(node.address)),
        }
    }

    /// The parts of joined text, in order. A part that was itself joined is given as its own parts
    /// if `opens` says so.
    pub(crate) fn parts(&self, mut opens: impl FnMut(&Origin) -> bool) -> Vec<&TextPart> {
        let Origin::Joined(text) = self else { return Vec::new() };
        let mut pending: Vec<&TextPart> = text.parts.iter().rev().collect();
        let mut parts = Vec::new();
        while let Some(part) = pending.pop() {
            match &part.origin {
                Origin::Joined(inner) if opens(&part.origin) => {
                    pending.extend(inner.parts.iter().rev())
                }
                _ => parts.push(part),
            }
        }
        parts
    }

    /// The innermost parts of the joined `text` that has this origin. There are none if it was not
    /// joined, or has changed its length since.
    pub(crate) fn parts_of(&self, text: &Node) -> Vec<&TextPart> {
        match self {
            Origin::Joined(joined) if text.is_text() && joined.len == text.expanded_bytes() => {
                self.parts(|_| true)
            }
            _ => Vec::new(),
        }
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Origin) -> bool {
        match (self, other) {
            (Origin::Parsed(a), Origin::Parsed(b)) => a == b,
            (Origin::Inserted(a), Origin::Inserted(b)) => a.1 == b.1,
            (Origin::Made(a), Origin::Made(b)) => a == b,
            (Origin::Joined(a), Origin::Joined(b)) => a.identity == b.identity,
            _ => false,
        }
    }
}

/// Joined texts can nest as deeply as there were edits, so they are taken apart in a loop.
impl Drop for JoinedText {
    fn drop(&mut self) {
        while let Some(part) = self.parts.pop() {
            if let Origin::Joined(inner) = part.origin
                && let Some(mut inner) = Arc::into_unique(inner)
            {
                self.parts.append(&mut inner.parts);
            }
        }
    }
}
