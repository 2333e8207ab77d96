//! Building the tree of a version from its parse and its steps.
//!
//! Steps name drafts, and those match the nodes of a tree one for one only while nothing comes or goes. So
//! the changes of tags are first made in a tree of the parse's own shape. After a reshaping, the nodes
//! that this gives are put in the true tree, by the addresses of the ones that they replace.

use super::step::Step;
use super::{Rewrites, lock};
use crate::Html;
use crate::html::handle::{Built, Tree};
use crate::parse::drafts::{DraftId, Drafts};
use crate::provenance::Reach;
use crate::tree::{AddressMap, Derivations, Lineage, Node, Splicer, lockstep};

/// The parsed tree with the changes of tags that some steps made, but none of their reshaping.
pub(super) struct SameShape {
    root: Node,
    /// If an earlier step reshaped the tree: what the last step made of each node, by its address.
    replacements: Option<AddressMap<Node>>,
    /// The summary bits of the tags that it changed.
    names: u64,
}

impl Rewrites {
    pub(super) fn build(self) -> Built {
        let Rewrites { parse, steps, drafts } = self;
        let mut built = parse.built().clone();
        let Some(drafts) = drafts else { return built };
        let reshaping =
            steps.iter().position(|step| step.reshaping.is_some()).unwrap_or(steps.len());
        let mut shapes: Vec<&SameShape> = Vec::with_capacity(steps.len());
        for (at, step) in steps.iter().enumerate() {
            let before = shapes.last().map_or(&built.root, |last| &last.root);
            shapes.push(
                step.same_shape
                    .get_or_init(|| SameShape::new(step, &drafts, before, at > reshaping)),
            );
        }
        drop(drafts);
        if let Some(last) = shapes[..reshaping].last() {
            let changes_only_attributes =
                steps[..reshaping].iter().all(|step| step.markup.is_empty());
            let provenance = built.provenance.in_same_shape(&last.root, changes_only_attributes);
            built = Built { root: last.root.clone(), provenance };
        }
        let later = steps.iter().zip(shapes).skip(reshaping);
        later.fold(built, |before, (step, shape)| {
            step.built.get_or_init(|| step.build(before, shape)).clone()
        })
    }
}

impl Step {
    fn build(&self, mut built: Built, shape: &SameShape) -> Built {
        let root = match &shape.replacements {
            Some(replacements) => replaced(&built.root, replacements, shape.names),
            None => Some(shape.root.clone()).filter(|root| !Node::ptr_eq(root, &built.root)),
        };
        if let Some(root) = root {
            let mut derivations = Derivations::default();
            for pair in lockstep(&built.root, &root) {
                derivations.record(pair.new, Lineage::From(pair.old.clone()));
            }
            let roots = (&built.root, &root);
            let provenance =
                built.provenance.derive(roots, derivations, Vec::new(), Reach::Anything);
            built = Built { root, provenance };
        }
        match &self.reshaping {
            Some((_, replay)) => replay(&Html::new(Tree::Built(built))).built().clone(),
            None => built,
        }
    }
}

impl SameShape {
    fn new(step: &Step, drafts: &Drafts, before: &Node, is_reshaped: bool) -> SameShape {
        let tags = step.changes.iter().map(|changed| drafts.element(changed.element).tag());
        let noscript = (!step.markup.is_empty()).then_some(crate::syntax::Tag::Noscript);
        let names = tags.chain(noscript).fold(0, |names, tag| names | tag.summary_bit());
        let mut replacements = is_reshaped.then(AddressMap::new);
        let root = after(step, drafts, (DraftId::ROOT, before), &mut replacements);
        SameShape { root: root.unwrap_or_else(|| before.clone()), replacements, names }
    }
}

/// What `step` makes of the node for a draft; `None` if it leaves that alone.
fn after(
    step: &Step,
    drafts: &Drafts,
    (id, old): (DraftId, &Node),
    replacements: &mut Option<AddressMap<Node>>,
) -> Option<Node> {
    let number = Some(step.owner(id)).filter(|&owner| owner == usize::from(step.number))?;
    let kept = lock(&step.kept).get(&id).cloned();
    let new = kept.unwrap_or_else(|| {
        let children = drafts.children(id).zip(old.children()).enumerate();
        let changed = children
            .filter_map(|(at, child)| Some((at, after(step, drafts, child, replacements)?)));
        let new = with_changed(old, changed).unwrap_or_else(|| old.clone());
        match step.latest_change(id) {
            Some((latest, index)) if latest == number => step.apply(index, &new),
            _ => new,
        }
    });
    if let Some(replacements) = replacements {
        replacements.insert(old.address(), new.clone());
    }
    Some(new)
}

/// `node` with the `replacements` made, all of which hold one of `names`; `None` if it has none.
fn replaced(node: &Node, replacements: &AddressMap<Node>, names: u64) -> Option<Node> {
    replacements.get(&node.address()).cloned().or_else(|| {
        let mut rest = node.children().search_from(0);
        let children = std::iter::from_fn(|| rest.next_holding(names));
        with_changed(
            node,
            children.filter_map(|(at, child)| Some((at, replaced(child, replacements, names)?))),
        )
    })
}

/// `parent` with new children at some indexes, which are in order; `None` if there are none.
fn with_changed(parent: &Node, children: impl Iterator<Item = (usize, Node)>) -> Option<Node> {
    let mut splicer = None;
    for (at, child) in children {
        let splicer = splicer.get_or_insert_with(|| Splicer::new(parent));
        splicer.remove(at..at + 1);
        splicer.add([child]);
    }
    Some(splicer?.finish())
}
