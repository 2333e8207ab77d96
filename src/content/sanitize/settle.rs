//! Mending the nesting of a cleaned lenient tree, so that its markup parses back to the same tree.
//! Sanitizing and distilling call this last.
//!
//! Unwrapping a barrier can leave, say, a `div` directly in a `p`. The parser would close the `p`
//! there, so the tree is changed to say the same.

use std::convert::Infallible;

use crate::syntax::Nesting;
use crate::tree::{Derivations, Draft, Node, Rewriter, Visit, run_total};

/// `root`, with each element ending where the lenient parser would end it. This takes constant
/// time unless there is something to do.
pub(crate) fn settle(root: Node, derivations: &mut Derivations) -> Node {
    if root.dialect().is_standard() || !root.is_misnested() {
        return root;
    }
    run_total(&root, &mut Settler, derivations)
}

struct Settler;

impl Rewriter for Settler {
    type Error = Infallible;

    fn enter(&mut self, node: &Node) -> Visit {
        if node.is_misnested() { Visit::Descend } else { Visit::Keep }
    }

    fn leave(&mut self, draft: &mut Draft<'_, '_>) -> Result<(), Infallible> {
        draft.join_text();
        let element = draft.build().clone();
        if element.is_misnested() {
            let mut outside = Vec::new();
            let closed = close_early(
                &element,
                Nesting::of(element.tag()).own,
                &mut outside,
                draft.derivations,
            );
            draft.clear();
            [closed].into_iter().chain(outside).for_each(|node| draft.push(node));
        }
        Ok(())
    }
}

/// `element` up to the first start tag in it that closes `mask`. The rest goes to `outside`.
///
/// The recursion is bounded by the lenient cap, to which sanitizing has cut the tree.
fn close_early(
    element: &Node,
    mask: u16,
    outside: &mut Vec<Node>,
    derivations: &mut Derivations,
) -> Node {
    let children = element.children();
    let Some(at) = children.iter().position(|child| child.closes_any(mask)) else {
        return element.clone();
    };
    let is_closer = Nesting::of(children[at].tag()).closes & mask != 0;
    let inside = (!is_closer).then(|| close_early(&children[at], mask, outside, derivations));
    outside.extend(children.iter().skip(at + usize::from(!is_closer)).cloned());
    derivations.derive(element.splice_children(at..children.len(), inside), element)
}
