//! From edits to replacements. Every edit is first checked by itself and against the others, and
//! only then placed in the source, which fixes the order of refusals.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::{PatchEdit, PatchError, PatchReason};
use crate::data_model::NodeId;
use crate::html::parsed::ParsedDocument;
use crate::provenance::Flags;
use crate::render::{MarkupRules, is_valid_attribute_name};
use crate::standard_parser::foreign_names::attribute_namespace;
use crate::syntax::{Tag, ends_name, lowercased, raw_text};
use crate::tree::{AddressMap, Node, Space, Walk};

pub(super) struct Replacement {
    pub(super) target: NodeId,
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

pub(super) struct Planner<'a> {
    document: &'a ParsedDocument,
    source: &'a str,
    syntax: MarkupRules,
    /// The attributes that each element's edits name.
    named: AHashSet<(NodeId, Cow<'a, str>)>,
    /// What becomes of each attribute of the start tag at an offset, which copies share.
    fates: AHashMap<(usize, Cow<'a, str>), Option<&'a str>>,
    start_tags: AddressMap<TagLayout<'a>>,
    /// The raw text element around each text node that has one.
    raw_parents: OnceCell<AddressMap<&'a Node>>,
}

/// A start tag, as its edits need it.
struct TagLayout<'a> {
    /// Where a new attribute goes.
    end: Option<usize>,
    /// By name in lower case: the name in the tree, and the place in the source.
    attributes: AHashMap<Cow<'a, str>, (&'a str, Option<Range<usize>>)>,
}

type Placed = Result<(Range<usize>, String), PatchReason>;

impl<'a> Planner<'a> {
    pub(super) fn new(document: &'a ParsedDocument, source: &'a str) -> Self {
        Planner {
            document,
            source,
            syntax: MarkupRules::to_the_letter(document.tree().dialect()),
            named: AHashSet::new(),
            fates: AHashMap::new(),
            start_tags: AddressMap::new(),
            raw_parents: OnceCell::new(),
        }
    }

    /// The replacements, in the order of their edits.
    pub(super) fn plan(mut self, edits: &'a [PatchEdit]) -> Result<Vec<Replacement>, PatchError> {
        let refuse = |edit: &PatchEdit, reason: PatchReason| PatchError {
            detail: attribute_change(edit).map(|(name, _)| name.into()),
            ..reason.at(edit.target())
        };
        let mut needed = Vec::with_capacity(edits.len());
        for edit in edits {
            if self.check(edit).map_err(|reason| refuse(edit, reason))? {
                needed.push(edit);
            }
        }
        let replacement = |edit: &'a PatchEdit| {
            let (range, text) = self.place(edit).map_err(|reason| refuse(edit, reason))?;
            Ok(Replacement { target: edit.target(), range, text })
        };
        needed.into_iter().map(replacement).collect()
    }

    /// Whether `edit` has still to be written, as it has unless a copy's edit does the same.
    fn check(&mut self, edit: &'a PatchEdit) -> Result<bool, PatchReason> {
        require(edit.target().0 >= 1, PatchReason::InvalidEdit)?;
        let Some((name, value)) = attribute_change(edit) else { return Ok(true) };
        let name = lowercased(name);
        let element = self.node(edit.target(), PatchReason::NodeNotFound)?;
        require(element.is_element(), PatchReason::InvalidEditTarget)?;
        require(is_valid_attribute_name(&name), PatchReason::InvalidEdit)?;
        let is_plain = element.space() == Space::Html || attribute_namespace(&name).is_none();
        require(is_plain, PatchReason::AttributeNamespaceUnsupported)?;
        require(self.named.insert((edit.target(), name.clone())), PatchReason::ConflictingEdits)?;

        let Ok(range) = self.range(element) else { return Ok(true) };
        let earlier = self.fates.insert((range.start, name), value);
        require(earlier.is_none_or(|earlier| earlier == value), PatchReason::ConflictingEdits)?;
        Ok(earlier.is_none())
    }

    fn place(&mut self, edit: &PatchEdit) -> Placed {
        match edit {
            PatchEdit::RemoveNode { target } => Ok((self.extent(*target)?, String::new())),
            PatchEdit::InsertHtmlBefore { target, html } => {
                self.extent(*target).map(|Range { start, .. }| (start..start, html.clone()))
            }
            PatchEdit::InsertHtmlAfter { target, html } => {
                self.extent(*target).map(|Range { end, .. }| (end..end, html.clone()))
            }
            PatchEdit::ReplaceText { target, value } => self.replace_text(*target, value),
            PatchEdit::SetAttr { target, name, value } => self.set_attribute(*target, name, value),
            PatchEdit::RemoveAttr { target, name } => self.remove_attribute(*target, name),
        }
    }

    fn replace_text(&self, target: NodeId, value: &str) -> Placed {
        let node = self.node(target, PatchReason::NodeNotFound)?;
        require(node.is_text(), PatchReason::InvalidEditTarget)?;
        let range = self.range(node)?;
        let mut text = String::new();
        if let Some(parent) = self.raw_parent(node) {
            require(self.fits_in(parent, value), PatchReason::UnrepresentableTextValue)?;
            text.push_str(value);
        } else {
            self.syntax.write_text(&mut text, value);
        }
        Ok((range, text))
    }

    fn set_attribute(&mut self, target: NodeId, name: &str, value: &str) -> Placed {
        let element = self.node(target, PatchReason::NodeNotFound)?;
        let (name, in_source) = (lowercased(name), self.range(element));
        let tag = self.layout(element);
        let (range, mut text) = match tag.attributes.get(&*name) {
            Some((name, range)) => {
                (range.clone().ok_or(PatchReason::AttributeSpanMissing)?, format!("{name}=\""))
            }
            None => {
                let end = in_source.and(tag.end.ok_or(PatchReason::ElementStartTagNotFound))?;
                (end..end, format!(" {name}=\""))
            }
        };
        self.syntax.write_value(&mut text, value);
        Ok((range, text + "\""))
    }

    fn remove_attribute(&mut self, target: NodeId, name: &str) -> Placed {
        let element = self.node(target, PatchReason::NodeNotFound)?;
        let attribute = self.layout(element).attributes.get(&*lowercased(name));
        let (_, range) = attribute.ok_or(PatchReason::AttributeNotFound)?;
        let Range { start, end } = range.clone().ok_or(PatchReason::AttributeSpanMissing)?;
        self.range(element)?;

        let (before, after) = (&self.source.as_bytes()[..start], &self.source.as_bytes()[end..]);
        let range = match (before.trim_ascii_end().len(), after.first()) {
            // The gap before it must go on parting its neighbours.
            (_, Some(&next)) if !ends_name(next) => start..end,
            (gap_start, _) if gap_start < start => gap_start..end,
            _ => start..self.source.len() - after.trim_ascii_start().len(),
        };
        Ok((range, String::new()))
    }

    fn node(&self, id: NodeId, otherwise: PatchReason) -> Result<&'a Node, PatchReason> {
        self.document.node(id).filter(|_| id != NodeId::ROOT).ok_or(otherwise)
    }

    fn range(&self, node: &Node) -> Result<Range<usize>, PatchReason> {
        let record = self.document.html().provenance().record(node);
        record.and_then(|record| record.range()).ok_or(PatchReason::NonInputSpanProvenance)
    }

    /// The source of a node, if its span is that and no more.
    fn extent(&self, target: NodeId) -> Result<Range<usize>, PatchReason> {
        let node = self.node(target, PatchReason::MissingNodeSpan)?;
        let range = self.range(node)?;
        let is_misnested = self.document.flags(node).has(Flags::MISNESTED);
        require(!is_misnested, PatchReason::MisnestedTarget).map(|()| range)
    }

    fn layout(&mut self, element: &'a Node) -> &TagLayout<'a> {
        self.start_tags.entry(element.address()).or_insert_with(|| {
            let tag = self.document.start_tag(element);
            let attributes = element
                .attributes()
                .enumerate()
                .filter(|(_, attribute)| attribute.namespace().is_none())
                .map(|(at, own)| {
                    (
                        lowercased(own.name()),
                        (own.name(), tag.attributes.get(at).map(|own| own.range())),
                    )
                })
                .collect();
            let closer = if tag.ends_in_slash { "/>" } else { ">" };
            let end = tag.range.map(|range| range.end - closer.len());
            TagLayout { end, attributes }
        })
    }

    fn raw_parent(&self, text: &Node) -> Option<&'a Node> {
        let parents = self.raw_parents.get_or_init(|| {
            Walk::uncapped(self.document.tree())
                .filter(|node| self.syntax.is_raw(node))
                .flat_map(|parent| {
                    parent.children().iter().map(move |child| (child.address(), parent))
                })
                .collect()
        });
        parents.get(&text.address()).copied()
    }

    /// Whether `parent` still ends at its own end tag when it holds `text`.
    fn fits_in(&self, parent: &Node, text: &str) -> bool {
        let name = parent.tag().as_str();
        parent.tag() == Tag::Plaintext
            || raw_text::standard_end(text.as_bytes(), 0, name).is_none()
                // After `<!--<script>`, a script reads past its end tag.
                && self.syntax.ends_early(parent, &format!("{text}</{name}>"))
    }
}

/// The name that an attribute edit is about, with the value if it sets one.
fn attribute_change(edit: &PatchEdit) -> Option<(&str, Option<&str>)> {
    match edit {
        PatchEdit::SetAttr { name, value, .. } => Some((name, Some(value))),
        PatchEdit::RemoveAttr { name, .. } => Some((name, None)),
        _ => None,
    }
}

fn require(holds: bool, otherwise: PatchReason) -> Result<(), PatchReason> {
    if holds { Ok(()) } else { Err(otherwise) }
}
