//! The end of a standard document, from `</body>` on.
//!
//! By the Standard, `</body>` and `</html>` close nothing, and white space after them joins the last
//! text in the body. Write-back sees it as an author does. The body ends at `</body>`, so what is
//! appended goes before that. The white space stays where it was written, and does not count when
//! the output is compared with the tree.

use std::borrow::Cow;
use std::iter::successors;
use std::ops::Range;

use super::compare::{Pair, Side, pairs_by};
use crate::parse::reparse::StartTag;
use crate::provenance::{Flags, HeldOrigins, ParsedNode, ParsedSource, SourceRef};
use crate::render::MarkupRules;
use crate::syntax::{Tag, ends_name, is_space, scan};
use crate::tree::{Address, Node};

#[derive(Default)]
pub(super) struct AfterBody {
    /// Where the first of the two end tags starts. Only white space, comments and end tags follow.
    pub(super) start: usize,
    pub(super) body_end_tag: Option<Range<usize>>,
    pub(super) html_end_tag: Option<Range<usize>>,
    /// That white space, as parsed.
    space: String,
    /// The parsed text that it was joined to.
    last_text: Option<Address>,
}

impl AfterBody {
    /// `None` for a lenient tree, a fragment, and a document that does not end in that way.
    pub(super) fn of(parsed: &ParsedSource, rules: MarkupRules) -> Option<AfterBody> {
        parsed.details().filter(|details| details.context.is_none())?;
        let (source, root) = (parsed.source(), parsed.root_node());
        let last_element =
            |parent| ParsedNode::children(parent).rfind(|child| child.node().is_element());
        let body = last_element(last_element(root)?).filter(|own| own.node().tag() == Tag::Body)?;

        let is_open = |child: &ParsedNode<'_>| {
            let record = child.record();
            child.node().is_element() && record.content_end as usize == source.len()
        };
        let open: Vec<_> =
            successors(Some(body), |parent| parent.last_child().filter(is_open)).collect();
        let last = open.last().filter(|own| !rules.holds_only_text(own.node()))?.last_child();
        // The end of the last markup that made a node. A copy of a formatting element has none.
        let from = open.iter().rev().find_map(|&parent| {
            let before =
                parent.children().rfind(|child| !child.node().is_text() && !is_open(child));
            let tag_end =
                || StartTag::of(parent).range.map_or(parent.record().start as usize, |tag| tag.end);
            before
                .map(|own| own.record().end as usize)
                .or_else(|| (!parent.is(Flags::COPY)).then(tag_end))
        })?;
        let mut found = AfterBody::scan(&source.slice(from..source.len()), from)?;
        if !found.space.is_empty() {
            let holds_space =
                |text: &&Node| text.as_text().is_some_and(|own| own.ends_with(&found.space));
            found.last_text = Some(last.map(ParsedNode::node).filter(holds_space)?.address());
        }
        Some(found)
    }

    /// Reads the `rest` of the source, which starts at `offset` and made no node but a text.
    fn scan(rest: &str, offset: usize) -> Option<AfterBody> {
        let bytes = rest.as_bytes();
        let (mut found, mut at) = (None::<AfterBody>, 0);
        while at < bytes.len() {
            let next = scan::find(bytes, at, [b'<']);
            found = found.filter(|_| bytes[at..next].iter().copied().all(is_space));
            if let Some(found) = &mut found {
                found.space.push_str(&rest[at..next].replace("\r\n", "\n").replace('\r', "\n"));
            }
            let markup = &rest[next..];
            let closer = if markup.starts_with("<!--") { "-->" } else { ">" };
            let len = match markup.as_bytes() {
                [] => break,
                [b'<', b'/' | b'!' | b'?', ..] => {
                    markup.find(closer).map_or(markup.len(), |end| end + closer.len())
                }
                _ => {
                    found = None;
                    1
                }
            };
            let range = offset + next..offset + next + len;
            let name = markup.strip_prefix("</").and_then(|name| name.split_at_checked(4));
            let name = name.filter(|(_, after)| after.bytes().next().is_some_and(ends_name));
            if let Some(tag @ (Tag::Body | Tag::Html)) = name.map(|(name, _)| Tag::of(name)) {
                let found =
                    found.get_or_insert(AfterBody { start: range.start, ..Default::default() });
                if found.html_end_tag.is_none() && tag == Tag::Html {
                    found.html_end_tag = Some(range);
                } else if found.html_end_tag.is_none() {
                    found.body_end_tag.get_or_insert(range);
                }
            }
            at = next + len;
        }
        found
    }

    /// `text` without the white space from after the body, if it stands for the parsed node that
    /// holds that.
    pub(super) fn trim<'t>(&self, text: &'t str, stands_for: Option<Address>) -> &'t str {
        let holds_space = stands_for.is_some() && stands_for == self.last_text;
        text.strip_suffix(&self.space).filter(|_| holds_space).unwrap_or(text)
    }

    /// [`pairs`](super::pairs), with the white space from after the body left out on both sides.
    pub(super) fn compare<'t>(
        &self,
        expected: &'t Node,
        actual: &'t Node,
        origins: &HeldOrigins<'_>,
    ) -> Vec<Pair<'t>> {
        let last_element =
            |parent: &'t Node| parent.children().iter().rfind(|own| own.is_element());
        let body = last_element(actual).and_then(last_element);
        let last = successors(body, |parent| parent.children().last()).last();
        pairs_by(expected, actual, |side, node, text| match side {
            _ if self.space.is_empty() => text.into(),
            Side::Actual if last.is_some_and(|last| Node::ptr_eq(last, node)) => {
                text.strip_suffix(&self.space).unwrap_or(text).into()
            }
            Side::Actual => text.into(),
            Side::Expected => self.without_space(node, text, origins),
        })
    }

    fn without_space<'t>(&self, node: &Node, text: &'t str, origins: &HeldOrigins) -> Cow<'t, str> {
        let address = |source: Option<SourceRef<'_>>| source.map(|source| source.address);
        match &origins.parts(node, text)[..] {
            &[(source, _)] => self.trim(text, address(source)).into(),
            parts => parts.iter().map(|&(source, part)| self.trim(part, address(source))).collect(),
        }
    }
}
