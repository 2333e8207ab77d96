//! The last check of `perform.rs`: it refuses an edit that *exposes* a string, which means putting
//! it where a browser would read it as markup because of an element around it.
//!
//! A tree writes `style` and `script` raw even inside `svg` or `math`, where a browser reads tags in
//! them. And a lenient or scriptless tree has elements inside `noscript` and its like, where a
//! browser looks for the end tag even within what was an attribute or a comment. Moving, renaming
//! and wrapping can bring either about, so it is the finished tree that is checked.

use std::borrow::Cow;

use ahash::AHashSet;

use super::EditError;
use super::action::{Action, Content};
use super::error::Refusal;
use super::plan::{Plan, ROOT};
use crate::render::MarkupRules;
use crate::syntax::{Tag, TagSet, lowercased};
use crate::tree::{AddressMap, AddressSet, Derivations, Dialect, Node, occurrence_changes};

const READ_AS_TEXT: [Tag; 5] = [Tag::Iframe, Tag::Noembed, Tag::Noframes, Tag::Noscript, Tag::Xmp];

/// The elements that change [`Surroundings`].
const EXPOSING: TagSet =
    TagSet::of(&READ_AS_TEXT).union(TagSet::of(&[Tag::Svg, Tag::Math, Tag::Frameset]));

/// How a browser may read a place otherwise than the tree has it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Surroundings {
    /// The element around it in which raw text is not raw.
    not_raw_in: Option<Tag>,
    /// Which of [`READ_AS_TEXT`] are around it.
    read_as_text: [bool; READ_AS_TEXT.len()],
}

impl Surroundings {
    fn inside(mut self, node: &Node) -> Surroundings {
        self.not_raw_in = match (self.not_raw_in, node.tag()) {
            (None | Some(Tag::Svg), tag @ (Tag::Svg | Tag::Math | Tag::Frameset)) => Some(tag),
            (Some(Tag::Svg), Tag::ForeignObject | Tag::Desc | Tag::Title) => None,
            (outer, _) => outer,
        };
        if let Some(at) = READ_AS_TEXT.iter().position(|&tag| tag == node.tag()) {
            self.read_as_text[at] = true;
        }
        self
    }

    /// The strings of `node` that would be markup here, each with the element that makes it so.
    fn exposed(self, node: &Node, dialect: Dialect) -> Vec<(Tag, Cow<'_, str>)> {
        let mut exposed = Vec::new();
        let is_raw = MarkupRules::of(dialect).is_raw(node);
        let raw = is_raw.then(|| node.children().iter().filter_map(Node::as_text).collect());
        if let Some((tag, raw)) = self.not_raw_in.zip(raw.clone()) {
            let raw: Cow<'_, str> = raw;
            exposed.extend(holds_markup(&raw, tag != Tag::Frameset).then_some((tag, raw)));
        }
        // The standard dialects escape `<` in a value.
        let values = node.attributes().filter_map(|own| own.value());
        let values = values.filter(|_| !dialect.is_standard());
        let ids = node.as_doctype().map(|it| [Some(it.name()), it.public_id(), it.system_id()]);
        let data = node.as_processing_instruction().map(|it| [it.target(), it.data()]);
        let unescaped = (values.chain(node.as_comment()))
            .chain(ids.into_iter().flatten().flatten())
            .chain(data.into_iter().flatten());
        for text in unescaped.map(Cow::Borrowed).chain(raw).filter(|text| text.contains("</")) {
            let mut around = READ_AS_TEXT.iter().zip(self.read_as_text).filter(|(_, is)| *is);
            let lowered = lowercased(&text);
            let ended = around.find(|(tag, _)| lowered.contains(&["</", tag.as_str()].concat()));
            exposed.extend(ended.map(|(&tag, _)| (tag, text)));
        }
        exposed
    }
}

/// Whether the tokenizer would find a tag, a comment or the like in `text`.
fn holds_markup(mut text: &str, allows_cdata: bool) -> bool {
    while let Some((_, rest)) = text.split_once('<') {
        let section = rest.strip_prefix("![CDATA[").filter(|_| allows_cdata);
        text = match section.and_then(|section| section.split_once("]]>")) {
            // Were it read as a comment instead, that would end at the first `>`.
            Some((inside, after))
                if !inside.split_once('>').is_some_and(|(_, r)| r.contains('<')) =>
            {
                after
            }
            _ if rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)) => {
                return true;
            }
            _ => rest,
        };
    }
    false
}

/// Each exposed string under `root`, with its node and the element that exposes it. Where a browser
/// and the tree agree, only the nodes that `is_wanted` are entered.
fn exposures(
    root: &Node,
    dialect: Dialect,
    is_wanted: impl Fn(&Node) -> bool,
) -> Vec<(&Node, Tag, Cow<'_, str>)> {
    let (mut found, mut seen) = (Vec::new(), AHashSet::new());
    let mut pending = vec![(root, Surroundings::default())];
    while let Some((node, around)) = pending.pop() {
        let is_plain = around == Surroundings::default();
        if node.is_text()
            || (is_plain && !is_wanted(node))
            || !seen.insert((node.address(), around))
        {
            continue;
        } else if !is_plain {
            let exposed = around.exposed(node, dialect);
            found.extend(exposed.into_iter().map(|(tag, text)| (node, tag, text)));
        }
        let inside = around.inside(node);
        // In a drawing only raw text matters, and most of a large one has none.
        let may_matter = |child: &&Node| {
            dialect.is_standard()
                || inside.not_raw_in.is_none()
                || inside.read_as_text.contains(&true)
                || [Tag::Script, Tag::Style]
                    .iter()
                    .chain(&READ_AS_TEXT)
                    .any(|&tag| child.may_contain(tag))
        };
        let children = node.stored_children().filter(may_matter);
        pending.extend(children.map(|child| (child, inside)));
    }
    found
}

impl Action {
    fn may_bring_elements(&self) -> bool {
        match self {
            Action::Replace(node, _) | Action::Insert(_, Content::Node(node, _)) => !node.is_text(),
            Action::Wrap(..)
            | Action::WrapMarkup(_)
            | Action::Rename(_)
            | Action::Insert(_, Content::Moved(_)) => true,
            _ => false,
        }
    }
}

impl Plan<'_> {
    /// Checks that `root` exposes no string but those that the page, or inserted markup, did.
    pub(super) fn check_exposure(
        &self,
        root: &Node,
        derivations: &Derivations,
    ) -> Result<(), EditError> {
        // XML has no raw text, and a browser does not read it by HTML's rules.
        if self.page.dialect() == Dialect::Xml
            || !self.targets.iter().any(|target| {
                EXPOSING.contains(target.node.tag())
                    || target.actions.iter().any(Action::may_bring_elements)
            })
        {
            return Ok(());
        }
        let (old, dialect) = (self.page.document(), self.page.dialect());
        let counts = occurrence_changes(Some(old), Some(root)).into_iter();
        let added: AddressSet =
            counts.filter(|(_, count)| *count > 0).map(|(node, _)| node.address()).collect();
        let found = exposures(root, dialect, |node| added.contains(&node.address()));
        if found.is_empty() {
            return Ok(());
        }

        let excused = [old].into_iter().chain(self.parsed.iter().map(|own| &own.document));
        let excused = excused.flat_map(|root| exposures(root, dialect, |_| true));
        let excused: AHashSet<_> = excused.map(|(_, _, text)| text).collect();
        let Some((node, tag, _)) = found.iter().find(|(_, _, text)| !excused.contains(text)) else {
            return Ok(());
        };
        let reason = format!("inside <{}>, a browser would read text as markup", tag.as_str());
        Err(Refusal::Unwritable(reason).at(self.path(self.target_around(node, root, derivations))))
    }

    /// The target that became `node`, or else its nearest ancestor under `root`.
    fn target_around(&self, node: &Node, root: &Node, derivations: &Derivations) -> usize {
        let targets: AddressMap<usize> =
            self.targets.iter().map(|target| target.node.address()).zip(0..).collect();
        let target_of = |node: &Node| {
            let sources = std::iter::successors(Some(node), |node| derivations.source(node));
            sources.take(derivations.len() + 1).find_map(|old| targets.get(&old.address()).copied())
        };
        let path = root.find_path(|other| Node::ptr_eq(other, node), |_| true).unwrap_or_default();
        let way_down = path.indexes().iter().scan(root, |node, &index| {
            *node = node.children().get(index)?;
            Some(*node)
        });
        way_down.filter_map(target_of).last().unwrap_or(ROOT)
    }
}
