//! Turns the edits given to `compute_patch` into replacements of ranges of the source.
//!
//! All edits are checked, then all are placed in the source, and then the places are checked for
//! overlaps. The first fault found is the one reported, so the order of these stages is part of
//! the API.
//!
//! A "copy" is an element that the parser made again from an earlier start tag. `<p><b>x</p>y` has
//! two `b` elements and one `<b>`, so an attribute edit of either changes both.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::start_tag::{bare_equals_len, protect_neighbours};
use super::{PatchEdit, PatchError, PatchReason};
use crate::html::parsed::ParsedDocument;
use crate::parse::standard::foreign_names::attribute_namespace;
use crate::provenance::Flags;
use crate::provenance::NodeId;
use crate::render::MarkupRules;
use crate::specified::is_valid_attribute_name;
use crate::syntax::{Tag, ends_name, lowercased, raw_text};
use crate::tree::{AddressMap, Node, Space, Walk};

/// A range of the source, and the text to put in its place.
pub(super) struct Replacement {
    pub(super) range: Range<usize>,
    pub(super) text: String,
    /// For an attribute edit, the element's start tag, if the range lies in it.
    tag: Option<Range<usize>>,
}

impl Replacement {
    fn new(range: Range<usize>, text: impl Into<String>) -> Replacement {
        Replacement { range, text: text.into(), tag: None }
    }

    /// An attribute that a repeated `<body>` added lies in that later tag, and not in `layout`.
    fn in_tag(self, layout: &TagLayout<'_>) -> Replacement {
        Replacement {
            tag: layout.range.clone().filter(|tag| tag.contains(&self.range.start)),
            ..self
        }
    }
}

pub(super) struct Planner<'a> {
    document: &'a ParsedDocument,
    source: &'a str,
    rules: MarkupRules,
    /// Each element and attribute name that has an edit so far.
    edited: AHashSet<(NodeId, Cow<'a, str>)>,
    /// The same by the offset of the start tag, which copies share, with the new value or `None`
    /// for a removal.
    new_values: AHashMap<(usize, Cow<'a, str>), Option<&'a str>>,
    start_tags: AddressMap<TagLayout<'a>>,
    /// The raw text element around each text node that has one.
    raw_parents: OnceCell<AddressMap<&'a Node>>,
    /// The offsets at which the parser drops a newline: just after `<pre>` and its kin.
    newline_drops: OnceCell<AHashSet<usize>>,
}

/// Where the parts of an element's start tag are in the source.
struct TagLayout<'a> {
    /// From `<` through `>`; `None` if the element has no start tag.
    range: Option<Range<usize>>,
    /// Where a new attribute goes.
    end: Option<usize>,
    /// By name in lower case: the name in the tree, and the place in the source.
    attributes: AHashMap<Cow<'a, str>, (&'a str, Option<Range<usize>>)>,
}

type Placed = Result<Replacement, PatchReason>;

impl<'a> Planner<'a> {
    pub(super) fn new(document: &'a ParsedDocument, source: &'a str) -> Self {
        Planner {
            document,
            source,
            rules: MarkupRules::to_the_letter(document.tree().dialect()),
            edited: AHashSet::new(),
            new_values: AHashMap::new(),
            start_tags: AddressMap::new(),
            raw_parents: OnceCell::new(),
            newline_drops: OnceCell::new(),
        }
    }

    /// The replacements, in the order of the source. None overlaps another.
    pub(super) fn plan(mut self, edits: &'a [PatchEdit]) -> Result<Vec<Replacement>, PatchError> {
        let mut needed = Vec::with_capacity(edits.len());
        for edit in edits {
            if self.check(edit).map_err(|reason| reason.broken_by(edit))? {
                needed.push(edit);
            }
        }
        let mut placed = Vec::with_capacity(needed.len());
        for edit in needed {
            placed.push((self.place(edit).map_err(|reason| reason.broken_by(edit))?, edit));
        }
        placed.sort_by_key(|(it, _)| (it.range.start, it.range.end));
        if let Some(pair) = placed.windows(2).find(|it| it[1].0.range.start < it[0].0.range.end) {
            return Err(PatchReason::OverlappingEdits.broken_by(pair[1].1));
        }

        let mut replacements: Vec<_> = placed.into_iter().map(|(it, _)| it).collect();
        for in_one_tag in replacements.chunk_by_mut(|a, b| a.tag == b.tag) {
            if let Some(tag) = in_one_tag[0].tag.clone() {
                protect_neighbours(self.source, tag, in_one_tag);
            }
        }
        Ok(replacements)
    }

    /// Checks `edit` by itself and against the earlier ones. False means that it is valid but not
    /// needed, because an earlier edit makes the same change to the same tag through another copy.
    fn check(&mut self, edit: &'a PatchEdit) -> Result<bool, PatchReason> {
        require(edit.target().0 >= 1, PatchReason::InvalidEdit)?;
        let Some((name, value)) = edit.attribute_change() else { return Ok(true) };
        let name = lowercased(name);
        let element = self.node(edit.target(), PatchReason::NodeNotFound)?;
        require(element.is_element(), PatchReason::InvalidEditTarget)?;
        require(is_valid_attribute_name(&name), PatchReason::InvalidEdit)?;
        let is_plain = element.space() == Space::Html || attribute_namespace(&name).is_none();
        require(is_plain, PatchReason::AttributeNamespaceUnsupported)?;
        require(self.edited.insert((edit.target(), name.clone())), PatchReason::ConflictingEdits)?;

        let Ok(range) = self.range(element) else { return Ok(true) };
        let earlier = self.new_values.insert((range.start, name), value);
        require(earlier.is_none_or(|earlier| earlier == value), PatchReason::ConflictingEdits)?;
        Ok(earlier.is_none())
    }

    fn place(&mut self, edit: &PatchEdit) -> Placed {
        match edit {
            PatchEdit::RemoveNode { target } => Ok(Replacement::new(self.extent(*target)?, "")),
            PatchEdit::InsertHtmlBefore { target, html } => {
                self.extent(*target).map(|Range { start, .. }| Replacement::new(start..start, html))
            }
            PatchEdit::InsertHtmlAfter { target, html } => {
                self.extent(*target).map(|Range { end, .. }| Replacement::new(end..end, html))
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
            self.rules.write_text(&mut text, value);
        }
        if self.loses_first_newline(range.start, value) {
            text.insert(0, '\n');
        }
        Ok(Replacement::new(range, text))
    }

    fn set_attribute(&mut self, target: NodeId, name: &str, value: &str) -> Placed {
        let element = self.node(target, PatchReason::NodeNotFound)?;
        let (name, in_source) = (lowercased(name), self.range(element));
        let (rules, tag) = (self.rules, self.layout(element));
        let (range, mut text) = match tag.attributes.get(&*name) {
            Some((name, range)) => {
                (range.clone().ok_or(PatchReason::AttributeSpanMissing)?, format!("{name}=\""))
            }
            None => {
                let end = in_source.and(tag.end.ok_or(PatchReason::ElementStartTagNotFound))?;
                (end..end, format!(" {name}=\""))
            }
        };
        rules.write_value(&mut text, value);
        Ok(Replacement::new(range, text + "\"").in_tag(tag))
    }

    fn remove_attribute(&mut self, target: NodeId, name: &str) -> Placed {
        let element = self.node(target, PatchReason::NodeNotFound)?;
        let attribute = self.layout(element).attributes.get(&*lowercased(name));
        let (_, range) = attribute.ok_or(PatchReason::AttributeNotFound)?;
        let Range { start, end } = range.clone().ok_or(PatchReason::AttributeSpanMissing)?;
        self.range(element)?;

        let (before, after) = (&self.source.as_bytes()[..start], &self.source.as_bytes()[end..]);
        let range = match (before.trim_ascii_end().len(), after.first()) {
            // Another attribute follows with no gap, so the white space before this one must stay.
            (_, Some(&next)) if !ends_name(next) => start..end,
            (gap_start, _) if gap_start < start => gap_start..end,
            _ => start..self.source.len() - after.trim_ascii_start().len(),
        };
        Ok(Replacement::new(range, "").in_tag(self.layout(element)))
    }

    fn node(&self, id: NodeId, otherwise: PatchReason) -> Result<&'a Node, PatchReason> {
        self.document.node(id).filter(|_| id != NodeId::ROOT).ok_or(otherwise)
    }

    fn range(&self, node: &Node) -> Result<Range<usize>, PatchReason> {
        let record = self.document.html().provenance().record(node);
        record.and_then(|record| record.range()).ok_or(PatchReason::NonInputSpanProvenance)
    }

    /// The range to remove, or to insert beside. The span of a misnested element will not do, since
    /// it covers other nodes too.
    fn extent(&self, target: NodeId) -> Result<Range<usize>, PatchReason> {
        let node = self.node(target, PatchReason::MissingNodeSpan)?;
        let range = self.range(node)?;
        let is_misnested = self.document.flags(node).has(Flags::MISNESTED);
        require(!is_misnested, PatchReason::MisnestedTarget).map(|()| range)
    }

    fn layout(&mut self, element: &'a Node) -> &TagLayout<'a> {
        self.start_tags.entry(element.address()).or_insert_with(|| {
            let tag = self.document.start_tag(element);
            let place = |at: usize| {
                let own = tag.attributes.get(at)?;
                let equals =
                    bare_equals_len(&self.source[own.end..]).filter(|_| own.value.is_none());
                Some(own.name.start..own.end + equals.unwrap_or(0))
            };
            let attributes = element
                .attributes()
                .enumerate()
                .filter(|(_, attribute)| attribute.namespace().is_none())
                .map(|(at, own)| (lowercased(own.name()), (own.name(), place(at))))
                .collect();
            let closer = if tag.ends_in_slash { "/>" } else { ">" };
            let end = tag.range.as_ref().map(|range| range.end - closer.len());
            TagLayout { range: tag.range, end, attributes }
        })
    }

    fn raw_parent(&self, text: &Node) -> Option<&'a Node> {
        let parents = self.raw_parents.get_or_init(|| {
            Walk::uncapped(self.document.tree())
                .filter(|node| self.rules.is_raw(node))
                .flat_map(|parent| {
                    parent.children().iter().map(move |child| (child.address(), parent))
                })
                .collect()
        });
        parents.get(&text.address()).copied()
    }

    /// Whether the parser would not read the newline that `text` begins with, if it stood at
    /// `offset`. It drops one after `<pre>`, and takes a line feed as part of a CR before it.
    fn loses_first_newline(&self, offset: usize, text: &str) -> bool {
        let drops = || {
            let rules = MarkupRules::of(self.document.tree().dialect());
            Walk::uncapped(self.document.tree())
                .filter(|node| rules.drops_newline_after(node))
                .filter_map(|element| Some(self.document.start_tag(element).range?.end))
                .collect()
        };
        (text.starts_with('\n') && self.source[..offset].ends_with('\r'))
            || (text.starts_with(['\n', '\r'])
                && self.newline_drops.get_or_init(drops).contains(&offset))
    }

    /// Whether `parent` still ends at its own end tag when it holds `text`.
    fn fits_in(&self, parent: &Node, text: &str) -> bool {
        let name = parent.tag().as_str();
        parent.tag() == Tag::Plaintext
            || raw_text::standard_end(text.as_bytes(), 0, name).is_none()
                // After `<!--<script>`, a script reads past its end tag.
                && self.rules.ends_early(parent, &format!("{text}</{name}>"))
    }
}

fn require(holds: bool, otherwise: PatchReason) -> Result<(), PatchReason> {
    if holds { Ok(()) } else { Err(otherwise) }
}
