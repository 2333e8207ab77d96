//! Sanitizing straight to a string, which spares building the clean tree.
//!
//! The [`Cleaner`] still makes every decision. This handles only a parsed tree in which each node is
//! kept, unwrapped or dropped. For anything else it gives up, and the caller builds the tree.

use super::cleaner::{Cleaner, Outcome};
use crate::render::MarkupRules;
use crate::syntax::Nesting;
use crate::tree::{Edge, Node, Rewriter, Traverse, Visit};

/// What a node is written as, once it has been entered and until it is closed.
struct Open {
    has_tags: bool,
    /// The [`Nesting`] mask of the elements that a start tag in it could close.
    exposed: u16,
}

/// The HTML of `root` once it is cleaned. It must be just as a parser of plain HTML made it.
pub(super) fn clean_html(root: &Node, cleaner: &mut Cleaner<'_>) -> Option<String> {
    let rules = MarkupRules::of(root.dialect());
    let mut out = String::with_capacity(root.expanded_bytes().min(1 << 24));
    let (mut traverse, mut open) = (Traverse::new(root), Vec::<Open>::new());
    // The length of `out` just after the last start tag that drops a newline, such as `<pre>`.
    let mut after_pre = usize::MAX;
    loop {
        while let Some(text) = traverse.next_text() {
            write_text(&mut out, text, rules, after_pre);
        }
        let node = match traverse.next() {
            None => return Some(out),
            Some(Edge::Open(node)) => node,
            Some(Edge::Close(node)) => {
                if open.pop()?.has_tags {
                    rules.write_end_tag(&mut out, node);
                }
                continue;
            }
        };
        let exposed = open.last().map_or(0, |parent| parent.exposed);
        let outcome = match cleaner.enter(node) {
            Visit::Descend | Visit::Hollow => cleaner.open.pop()?,
            Visit::Keep => Outcome::Keep,
            Visit::Drop => {
                traverse.skip_children();
                traverse.next();
                continue;
            }
            Visit::DescendAfter(_) | Visit::Replace(_) => return None,
        };
        let has_tags = node.is_element() && !matches!(outcome, Outcome::Unwrap);
        match (outcome, node.as_text()) {
            (_, Some(text)) => write_text(&mut out, text, rules, after_pre),
            (Outcome::Unwrap, _) => {}
            (Outcome::Keep, _) if has_tags => rules.write_start_tag(&mut out, node),
            (Outcome::Keep, _) => rules.write_leaf(&mut out, node),
            (Outcome::KeepWithAttributesFrom(start), _) => {
                let kept = node.read_stored(&cleaner.attributes[start..]);
                rules.write_start_tag_with(&mut out, node, kept);
                cleaner.attributes.truncate(start);
            }
            (Outcome::UnwrapBefore(_) | Outcome::Escape, _) => return None,
        }
        if !has_tags {
            open.push(Open { has_tags, exposed });
            continue;
        }
        // Unwrapping can leave an element where the lenient parser would close its parent.
        let nesting = Nesting::of(node.tag());
        let is_misnested = nesting.closes & exposed != 0 && !root.dialect().is_standard();
        if is_misnested || rules.holds_only_text(node) {
            return None;
        } else if rules.drops_newline_after(node) {
            after_pre = out.len();
        }
        open.push(Open { has_tags, exposed: nesting.expose(exposed) });
    }
}

#[inline]
fn write_text(out: &mut String, text: &str, rules: MarkupRules, after_pre: usize) {
    if out.len() == after_pre && text.starts_with('\n') {
        out.push('\n');
    }
    rules.write_text(out, text);
}
