//! Refusing to move a node out of the condition or the loop that it is in.
//!
//! Outside `{% if staff %}` a link would be shown to everyone, and outside `{% for a in b %}` its
//! `{{ a }}` would mean nothing. A named region such as `{% block %}` decides neither, and may be left.

use std::ops::Range;

use super::TemplateGuard;
use super::blocks::quoted;
use crate::edit::change::Place;
use crate::syntax::languages::Logic;
use crate::syntax::template::BlockTag;
use crate::tree::{AddressMap, Edge, Node, Path, Traverse};

const REGIONS: &[&str] = &["block", "push", "section", "spaceless"];

/// The branches of blocks and the repeated elements of a page.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    /// What begins each, with the numbers of the nodes that it holds. Nodes count in document order.
    all: Vec<(&'a str, Range<usize>)>,
    /// Each node's number, and the innermost scope that it is in.
    nodes: AddressMap<(usize, Option<usize>)>,
}

impl<'a> TemplateGuard<'a> {
    /// The code whose scope `node` would leave on its way to a `place` at `path`, for a message.
    pub(super) fn scope_left(&self, node: &Node, place: Place, path: &Path) -> Option<String> {
        let scopes = self.scopes.get_or_init(|| self.find_scopes());
        let (code, range) = &scopes.all[scopes.nodes.get(&node.address())?.1?];
        let anchor = scopes.nodes.get(&self.page.document().get(path)?.address())?.0;
        // The scope of a repeated element begins just after that element's own number.
        let is_its_content =
            anchor + 1 == range.start && matches!(place, Place::Start | Place::End);
        (!range.contains(&anchor) && !is_its_content)
            .then(|| format!("outside its {} it", quoted(code)))
    }

    fn find_scopes(&self) -> Scopes<'a> {
        // For each open block or repeated element, its scope unless it is a region.
        let (mut scopes, mut open) = (Scopes::default(), Vec::<Option<usize>>::new());
        let repeater = |node: &'a Node| {
            let mut names = node.attributes().map(|it| it.name());
            names.find(|it| (self.syntax.language().logic)(it) == Some(Logic::Repeats))
        };
        for edge in Traverse::uncapped(self.page.document()) {
            let node = edge.node();
            let mut tags: Vec<_> =
                node.as_code().into_iter().flat_map(|_| self.block_tags(node)).collect();
            if let Edge::Open(_) = edge {
                let innermost = open.iter().rev().find_map(|it| *it);
                scopes.nodes.insert(node.address(), (scopes.nodes.len(), innermost));
                tags.extend(repeater(node).map(|name| (BlockTag::Open(""), name)));
            } else {
                tags = Vec::from_iter(repeater(node).map(|name| (BlockTag::Close(""), name)));
            }
            let next = scopes.nodes.len();
            for (tag, code) in tags {
                if matches!(tag, BlockTag::Middle | BlockTag::Close(_))
                    && let Some(Some(ended)) = open.pop()
                {
                    scopes.all[ended].1.end = next;
                }
                match tag {
                    BlockTag::Close(_) => {}
                    BlockTag::Open(name) if REGIONS.contains(&name) => open.push(None),
                    _ => {
                        open.push(Some(scopes.all.len()));
                        scopes.all.push((code, next..usize::MAX));
                    }
                }
            }
        }
        scopes
    }
}
