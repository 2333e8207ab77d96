//! How the shrinker divides a tree: into branches, single nodes, attributes and characters.

use std::ops::Range;

use super::{Reducible, slice_out};
use crate::testing::parse_as;
use crate::tree::{AttributeBuf, fold_node};
use crate::{Category, Html, Node};

#[derive(Clone, Copy)]
enum Grain {
    /// A leaf goes with the ancestors that it leaves empty, so what stays keeps its context.
    Leaves,
    /// A node gives way to its children.
    Nodes,
    /// A doctype's identifiers count as attributes.
    Attributes,
    Characters,
}

const GRAINS: [Grain; 4] = [Grain::Leaves, Grain::Nodes, Grain::Attributes, Grain::Characters];

/// Numbers the parts of one grain from the leaves up, and leaves out those in `gap`.
struct Cut {
    grain: Grain,
    gap: Range<usize>,
    count: usize,
}

impl Cut {
    /// The cut `document`, and how many parts it had.
    fn make(document: &Node, grain: usize, gap: Range<usize>) -> (Node, usize) {
        let mut cut = Cut { grain: GRAINS[grain], gap, count: 0 };
        let mut kept = fold_node(document, |node, below: Vec<Vec<Node>>| {
            let is_leaf = below.is_empty();
            let node = node.with_children(below.into_iter().flatten());
            if node.category() == Category::Document { vec![node] } else { cut.node(node, is_leaf) }
        });
        (kept.remove(0), cut.count)
    }

    /// Whether the next part goes.
    fn takes(&mut self) -> bool {
        self.count += 1;
        self.gap.contains(&(self.count - 1))
    }

    fn node(&mut self, node: Node, is_leaf: bool) -> Vec<Node> {
        let is_content = |node: &Node| node.category() == Category::TemplateContent;
        let grain = self.grain;
        match grain {
            Grain::Leaves if is_leaf && self.takes() => vec![],
            Grain::Leaves if !is_leaf && node.children().is_empty() => vec![],
            Grain::Nodes if !is_content(&node) && self.takes() => {
                let content = node.children().first().filter(|child| is_content(child));
                content.unwrap_or(&node).children().to_vec()
            }
            Grain::Leaves | Grain::Nodes => vec![node],
            Grain::Attributes => vec![match node.as_doctype() {
                Some(doctype) => {
                    let ids = [doctype.public_id(), doctype.system_id()];
                    let [public, system] = ids.map(|id| id.filter(|_| !self.takes()));
                    Node::doctype(doctype.name(), public, system)
                }
                None => node.with_attributes(node.attributes().filter(|_| !self.takes())),
            }],
            Grain::Characters => self.shortened(node).into_iter().collect(),
        }
    }

    fn shortened(&mut self, node: Node) -> Option<Node> {
        Some(if let Some(text) = node.as_text() {
            let short = self.string(text);
            (!short.is_empty() || text.is_empty()).then(|| Node::text(short))?
        } else if let Some(comment) = node.as_comment() {
            Node::comment(self.string(comment))
        } else if let Some(instruction) = node.as_processing_instruction() {
            Node::processing_instruction(instruction.target(), self.string(instruction.data()))
        } else if let Some(doctype) = node.as_doctype() {
            let ids = [doctype.public_id(), doctype.system_id()];
            let [public, system] = ids.map(|id| id.map(|id| self.string(id)));
            Node::doctype(doctype.name(), public.as_deref(), system.as_deref())
        } else {
            node.with_attributes(node.attributes().map(|own| {
                let value = own.value().map(|value| self.string(value));
                AttributeBuf::from_parts(own.name(), value.as_deref(), own.namespace())
            }))
        })
    }

    fn string(&mut self, text: &str) -> String {
        let first = self.count;
        self.count += text.chars().count();
        slice_out(text, self.gap.start.saturating_sub(first)..self.gap.end.saturating_sub(first))
    }
}

/// A page that shrinks as a bare tree, to shapes that a parser may never give.
#[derive(Clone, Hash)]
pub(super) struct BareTree(pub(super) Html);

impl Reducible for BareTree {
    const GRAINS: usize = GRAINS.len();

    fn parts(&self, grain: usize) -> usize {
        self.0.parts(grain)
    }

    fn without(&self, grain: usize, parts: Range<usize>) -> Option<BareTree> {
        Some(BareTree(Html::from_document(Cut::make(self.0.document(), grain, parts).0)))
    }
}

/// A page shrinks only to what its parser gives.
impl Reducible for Html {
    const GRAINS: usize = GRAINS.len();

    fn parts(&self, grain: usize) -> usize {
        Cut::make(self.document(), grain, 0..0).1
    }

    fn without(&self, grain: usize, parts: Range<usize>) -> Option<Html> {
        let cut = Html::from_document(Cut::make(self.document(), grain, parts).0);
        // The parser may put back what was cut, such as a `tbody`.
        let parsed = parse_as(self.dialect(), &cut.to_html()).ok()?;
        (parsed.to_html().len() < self.to_html().len()).then_some(parsed)
    }
}

/// A node shrinks as the only child of a lenient page.
impl Reducible for Node {
    const GRAINS: usize = GRAINS.len();

    fn parts(&self, grain: usize) -> usize {
        Html::from_document(self.clone()).parts(grain)
    }

    fn without(&self, grain: usize, parts: Range<usize>) -> Option<Node> {
        let page = Html::from_document(self.clone()).without(grain, parts)?;
        match page.document().children() {
            _ if self.category() == Category::Document => Some(page.document().clone()),
            children if children.len() == 1 => children.first().cloned(),
            _ => None,
        }
    }
}

impl Reducible for AttributeBuf {
    const GRAINS: usize = 1;

    fn parts(&self, _: usize) -> usize {
        self.value().unwrap_or_default().chars().count()
    }

    fn without(&self, _: usize, parts: Range<usize>) -> Option<AttributeBuf> {
        let value = slice_out(self.value()?, parts);
        Some(AttributeBuf::from_parts(self.name(), Some(&value), self.as_attribute().namespace()))
    }
}
