//! Summaries of subtrees, which `align` and `moves` use to find the equal and the similar ones.
//!
//! A [`Digest`] has a hash, for equality, and a [`Sketch`], for similarity. A subtree that both
//! versions share is known by its address and never opened. Digests only guide the pairing of nodes:
//! each pair is then compared in full, so a collision costs no correctness.

use std::hash::{BuildHasher, Hash, Hasher};

use ahash::{AHashMap, AHasher, RandomState};

use super::items::{ChildReader, Item};
use super::whitespace::Context;
use super::{DiffOptions, NEW, OLD, attributes};
use crate::syntax::words::split_words;
use crate::tree::{Address, AddressSet, ChildRun, Node, Walk, occurrence_changes};

/// Fixed, so that the same trees always give the same diff.
const HASHER: RandomState = RandomState::with_seeds(1, 2, 3, 4);

/// A subtree of no more nodes than this is quicker to hash again than to look up.
const NOT_WORTH_KEEPING: usize = 3;

pub(crate) fn hash(value: impl Hash) -> u64 {
    HASHER.hash_one(value)
}

#[derive(Clone, Copy)]
pub(super) struct Digest {
    pub(super) whole: u64,
    /// The hash of the children alone.
    pub(super) content: u64,
    pub(super) sketch: Sketch,
}

/// A MinHash of the texts and attributes in a subtree: the least value of each of several hashes.
#[derive(Clone, Copy)]
pub(super) struct Sketch(pub(super) [u32; Sketch::LANES]);

impl Sketch {
    pub(super) const LANES: usize = 16;
    const EMPTY: Sketch = Sketch([u32::MAX; Sketch::LANES]);

    fn of(feature: u64) -> Sketch {
        let mut state = feature | 1;
        Sketch(std::array::from_fn(|_| {
            state = state.wrapping_mul(0xD134_2543_DE82_EF95);
            (state >> 32) as u32
        }))
    }

    /// The sketch of the first words in `node`. It tells which of two paragraphs an edited one was,
    /// which a sketch of whole texts cannot.
    pub(super) fn of_words(node: &Node) -> Sketch {
        const MOST: usize = 48;
        let texts = Walk::uncapped(node).take(MOST).filter_map(Node::as_text);
        let mut sketch = Sketch::EMPTY;
        for word in
            texts.flat_map(split_words).filter(|word| !word.trim_ascii().is_empty()).take(MOST)
        {
            sketch.absorb(&Sketch::of(hash(word)));
        }
        sketch
    }

    fn absorb(&mut self, other: &Sketch) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = other.min(*own));
    }

    /// Roughly how much of their features two subtrees share, out of [`Sketch::LANES`].
    #[inline]
    pub(super) fn likeness(&self, other: &Sketch) -> u32 {
        // No branch, so that this compiles to vector code.
        let agrees = |(&own, &other): (&u32, &u32)| u32::from((own == other) & (own != u32::MAX));
        self.0.iter().zip(&other.0).map(agrees).sum()
    }
}

pub(super) struct Digests<'a> {
    roots: [&'a Node; 2],
    reader: ChildReader<'a>,
    /// Whether the versions are known to have no node in common, as two parses have none.
    pub(super) are_unrelated: bool,
    /// Every node and group that only one version has. Worked out on first need.
    unshared: Option<AddressSet>,
    known: AHashMap<(Address, Context), Digest>,
}

/// A container whose children are being hashed.
struct Frame<'a> {
    node: &'a Node,
    context: Context,
    rest: std::vec::IntoIter<Item<'a>>,
    content: AHasher,
    sketch: Sketch,
}

impl<'a> Digests<'a> {
    pub(super) fn new(roots: [&'a Node; 2], options: &'a DiffOptions) -> Digests<'a> {
        let are_unrelated =
            !Node::ptr_eq(roots[OLD], roots[NEW]) && roots.into_iter().any(holds_alone);
        let reader = ChildReader::new(&roots, options);
        Digests { roots, reader, are_unrelated, unshared: None, known: AHashMap::new() }
    }

    pub(super) fn options(&self) -> &'a DiffOptions {
        self.reader.options
    }

    pub(super) fn reader(&self) -> &ChildReader<'a> {
        &self.reader
    }

    pub(super) fn is_shared(&mut self, node: &Node) -> bool {
        if self.are_unrelated {
            return false;
        }
        let unshared = self.unshared.get_or_insert_with(|| {
            let counts = occurrence_changes(Some(self.roots[OLD]), Some(self.roots[NEW]));
            counts.into_iter().map(|(node, _)| node.address()).collect()
        });
        !unshared.contains(&node.address())
    }

    /// The items of some children, when nothing is ignored.
    pub(super) fn exact_items(&mut self, children: ChildRun<'a>) -> Vec<Item<'a>> {
        children.items(|group| self.is_shared(group), Item::new)
    }

    pub(super) fn of_item(&mut self, item: &Item<'a>) -> Digest {
        match &item.text {
            Some(text) => Digest::of_text(text),
            None => self.of_node(item.node, item.context),
        }
    }

    pub(super) fn of_node(&mut self, node: &'a Node, context: Context) -> Digest {
        if let Some(digest) = self.at_hand(node, context) {
            return digest;
        }
        let (mut frame, mut above) = (self.open(node, context), Vec::new());
        loop {
            let digest = match frame.rest.next() {
                Some(Item { text: Some(text), .. }) => Digest::of_text(&text),
                Some(Item { node, context, .. }) => {
                    let Some(digest) = self.at_hand(node, context) else {
                        above.push(std::mem::replace(&mut frame, self.open(node, context)));
                        continue;
                    };
                    digest
                }
                None => {
                    let digest = self.enclose(frame.node, frame.content.finish(), frame.sketch);
                    if frame.node.expanded_nodes() > NOT_WORTH_KEEPING {
                        self.known.insert((frame.node.address(), frame.context), digest);
                    }
                    let Some(parent) = above.pop() else { return digest };
                    frame = parent;
                    digest
                }
            };
            frame.content.write_u64(digest.whole);
            frame.sketch.absorb(&digest.sketch);
        }
    }

    /// A hash of what counts of an element's name and attributes.
    pub(super) fn of_tag(&self, element: &Node) -> u64 {
        self.enclose(element, 0, Sketch::EMPTY).whole
    }

    /// The digest of `node`, if it can be had without a look at its children.
    fn at_hand(&mut self, node: &Node, context: Context) -> Option<Digest> {
        if let Some(text) = node.as_text() {
            Some(Digest::of_text(text))
        } else if node.children().is_empty() {
            Some(self.enclose(node, HASHER.build_hasher().finish(), Sketch::EMPTY))
        } else if self.is_shared(node) {
            // An address in the sketch would make the result differ from one run to the next.
            let mut opening = HASHER.build_hasher();
            Walk::uncapped(node).take(4).for_each(|node| node.shallow_hash(&mut opening));
            let sketch = Sketch::of(hash((opening.finish(), node.expanded_bytes())));
            Some(Digest { whole: hash(node.address()), content: hash(node.address()), sketch })
        } else if node.expanded_nodes() <= NOT_WORTH_KEEPING {
            None
        } else {
            self.known.get(&(node.address(), context)).copied()
        }
    }

    fn open(&mut self, node: &'a Node, context: Context) -> Frame<'a> {
        let items = match self.reader.is_exact {
            true => self.exact_items(ChildRun::of(node)),
            false => self.reader.items(node, context),
        };
        let content = HASHER.build_hasher();
        Frame { node, context, rest: items.into_iter(), content, sketch: Sketch::EMPTY }
    }

    /// Adds a node's own name and attributes to what is known of its children.
    fn enclose(&self, node: &Node, content: u64, mut sketch: Sketch) -> Digest {
        let mut whole = HASHER.build_hasher();
        whole.write_u64(content);
        if node.is_element() {
            (node.name(), node.space()).hash(&mut whole);
            let mut all = 0u64;
            for own in attributes::digests(node, &self.reader) {
                sketch.absorb(&Sketch::of(own));
                let order = if self.options().ignores_attribute_order() { 1 } else { 31 };
                all = all.wrapping_mul(order).wrapping_add(own);
            }
            whole.write_u64(all);
        } else if let Some(comment) = node.as_comment() {
            self.reader.mask(node, None, comment.into()).hash(&mut whole);
        } else {
            node.shallow_hash(&mut whole);
        }
        Digest { whole: whole.finish(), content, sketch }
    }
}

/// Whether nothing else holds any node below `root`. It opens only nodes that no other tree has.
fn holds_alone(root: &Node) -> bool {
    let (mut next, mut pending) = (Some(root), Vec::new());
    while let Some(node) = next {
        let row = node.stored_children();
        if !row.clone().all(Node::is_unique) {
            return false;
        }
        pending.extend(row);
        next = pending.pop();
    }
    true
}

impl Digest {
    fn of_text(text: &str) -> Digest {
        let (whole, words) = (hash(text), text.trim_ascii());
        let sketch = if words.is_empty() { Sketch::EMPTY } else { Sketch::of(hash(words)) };
        Digest { whole, content: whole, sketch }
    }
}
