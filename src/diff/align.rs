//! Pairs the children of an old node with those of a new one, for `compare` and for reviews.
//!
//! Equal subtrees are paired first. In each gap between them, the most similar of the rest are paired
//! by dynamic programming. A long gap is cut into blocks first, so that the whole stays linear.

use ahash::AHashMap;

use super::digest::{Digest, Digests, Sketch, hash};
use super::items::Item;
use super::{NEW, OLD};
use crate::tree::sequence::{Pair, Ranges, between_common_ends, common_subsequence, gaps, likest};
use crate::tree::{Category, Node, Space};

/// The most items that one item is weighed against.
const BLOCK: usize = 64;

/// Whether some changes can turn `old` into `new` without renaming or replacing it.
pub(super) fn is_same_kind(old: &Node, new: &Node) -> bool {
    match old.category() {
        _ if old.is_group() || new.is_group() => Node::ptr_eq(old, new),
        Category::Doctype | Category::ProcessingInstruction | Category::Code => old.shallow_eq(new),
        _ => old.same_name(new),
    }
}

/// A hash of an element's name and id, if it has an id.
pub(super) fn identifier(node: &Node) -> Option<u64> {
    Some(hash((node.name(), node.attribute("id")?)))
}

/// The items that stay where they are, in order.
pub(super) fn align<'a>(rows: [&[Item<'a>]; 2], digests: &mut Digests<'a>) -> Vec<Pair> {
    let is_shared = |old: &Item<'a>, new: &Item<'a>| Node::ptr_eq(old.node, new.node);
    between_common_ends(rows, is_shared, |middle| match middle {
        [[old], [new]] if is_same_kind(old.node, new.node) => vec![[0, 0]],
        _ => {
            let weigh = |side: usize| {
                let candidate = |item| Candidate::new(item, digests.of_item(item));
                middle[side].iter().map(candidate).collect()
            };
            CandidateRows([OLD, NEW].map(weigh)).align()
        }
    })
}

/// An item with all that is asked of it, since it is weighed against many others.
struct Candidate<'a> {
    node: &'a Node,
    /// A hash of what [`is_same_kind`] compares.
    kind: u64,
    blank: bool,
    renamable: bool,
    digest: Digest,
    /// Marks an element that has a counterpart somewhere in the other row. Pairing it with anything
    /// else would hide a move.
    pin: Option<u64>,
}

struct CandidateRows<'a>([Vec<Candidate<'a>>; 2]);

impl CandidateRows<'_> {
    fn align(mut self) -> Vec<Pair> {
        let all = self.0.each_ref().map(|row| 0..row.len());
        let equal = self.anchors(&all, |candidate| candidate.digest.whole);
        let equal = self.without_misleading(equal);
        self.pin(&equal);

        let mut pairs = Vec::new();
        for (gap, anchor) in gaps(all, equal) {
            // In a long gap, likeness must be looked up. One lane alone would collide by chance.
            let hints = match gap.iter().all(|range| range.len() > BLOCK) {
                true => self.anchors(&gap, |candidate| {
                    let feature = (candidate.node.name(), &candidate.digest.sketch.0[..2]);
                    candidate.pin.unwrap_or_else(|| hash(feature))
                }),
                false => Vec::new(),
            };
            for (gap, hint) in gaps(gap, hints) {
                blocks(gap).for_each(|block| self.pair_likest(block, &mut pairs));
                pairs.extend(hint);
            }
            pairs.extend(anchor);
        }
        // So far this rests on hashes, which can collide.
        pairs.retain(|pair| {
            let [old, new] = [OLD, NEW].map(|side| &self.0[side][pair[side]]);
            is_same_kind(old.node, new.node) || old.can_be_renamed(new)
        });
        pairs
    }

    /// Pairs in `gap` that have equal keys.
    fn anchors(&self, gap: &Ranges, key: impl Fn(&Candidate<'_>) -> u64) -> Vec<Pair> {
        let [(old, old_keys), (new, new_keys)] = [OLD, NEW].map(|side| {
            let solid = gap[side].clone().filter(|&at| !self.0[side][at].blank);
            solid.map(|at| (at, key(&self.0[side][at]))).unzip::<_, _, Vec<_>, Vec<_>>()
        });
        let pairs = common_subsequence([&old_keys, &new_keys]);
        pairs.into_iter().map(|pair| [old[pair[OLD]], new[pair[NEW]]]).collect()
    }

    /// Drops the equal pairs that seem to have moved past a greater number of edited items: the gap
    /// before them has items to spare on one side, and the gap after them on the other. Kept in
    /// place, they would make all of those look removed and inserted.
    fn without_misleading(&self, equal: Vec<Pair>) -> Vec<Pair> {
        let all = self.0.each_ref().map(|row| 0..row.len());
        let (mut kept, mut last): (Vec<Pair>, Option<(Pair, isize, usize)>) = (Vec::new(), None);
        for (gap, anchor) in gaps(all, equal) {
            let [old, new] = [OLD, NEW].map(|side| {
                self.0[side][gap[side].clone()].iter().filter(|item| !item.blank).count()
            });
            let spare = old as isize - new as isize;
            if spare != 0 {
                // Where the last such gap starts, what it has to spare, and how many pairs precede it.
                last = match last {
                    Some((start, earlier, before))
                        if earlier.signum() != spare.signum()
                            && earlier.abs().min(spare.abs()) as usize > kept.len() - before
                            && [OLD, NEW]
                                .iter()
                                .all(|&side| gap[side].end - start[side] <= BLOCK) =>
                    {
                        kept.truncate(before);
                        Some((start, earlier + spare, before))
                    }
                    _ => Some((gap.map(|range| range.start), spare, kept.len())),
                };
            }
            kept.extend(anchor);
        }
        kept
    }

    fn pin(&mut self, paired: &[Pair]) {
        let keys = |candidate: &Candidate<'_>| {
            [candidate.digest.whole].into_iter().chain(identifier(candidate.node))
        };
        let mut left = Vec::new();
        let mut counts: AHashMap<u64, [usize; 2]> = AHashMap::new();
        for (side, row) in self.0.iter_mut().enumerate() {
            let mut paired = paired.iter().map(|pair| pair[side]).peekable();
            for (at, candidate) in row.iter_mut().enumerate() {
                if paired.next_if_eq(&at).is_none() && candidate.node.is_element() {
                    keys(candidate).for_each(|key| counts.entry(key).or_default()[side] += 1);
                    left.push(candidate);
                }
            }
        }
        for candidate in left {
            candidate.pin = keys(candidate).find(|key| counts[key][OLD] == counts[key][NEW]);
        }
    }

    /// Appends the pairs in `gap` that have the greatest total likeness.
    fn pair_likest(&self, [old, new]: Ranges, pairs: &mut Vec<Pair>) {
        let rows = [&self.0[OLD][old.clone()], &self.0[NEW][new.clone()]];
        // Reading words is slow, and worth it only where some item must go without a partner.
        let words =
            (old.len() != new.len() || rows[OLD].iter().any(Candidate::has_moved)).then(|| {
                let sketch = |item: &Candidate<'_>| {
                    (!item.node.is_group()).then(|| Sketch::of_words(item.node))
                };
                rows.map(|row| Vec::from_iter(row.iter().map(sketch)))
            });
        let likeness = |[a, b]: Pair| {
            let shared = words.as_ref().and_then(|[old, new]| Some(old[a]?.likeness(&new[b]?)));
            rows[OLD][a].likeness(&rows[NEW][b], shared.unwrap_or(0))
        };
        let found = likest([old.len(), new.len()], likeness);
        pairs.extend(found.into_iter().map(|[a, b]| [old.start + a, new.start + b]));
    }
}

impl<'a> Candidate<'a> {
    fn new(item: &Item<'a>, digest: Digest) -> Candidate<'a> {
        let node = item.node;
        let kind = match node.category() {
            _ if node.is_group() => digest.whole,
            Category::Doctype | Category::ProcessingInstruction | Category::Code => digest.whole,
            category => hash((category, node.name(), node.space())),
        };
        // A renaming is known by its content, and puts an HTML name in lower case.
        let is_spelled = |name: &str| !name.bytes().any(|byte| byte.is_ascii_uppercase());
        // What a template holds is a fragment, which no other element can take over.
        let renamable = !node.children().is_empty()
            && !node.has_name("template")
            && node.name().is_some_and(|name| node.space() != Space::Html || is_spelled(name));
        Candidate { node, kind, blank: item.is_blank(), renamable, digest, pin: None }
    }

    /// How good a pair these two make; zero if they make none. `words` is the likeness of their words.
    #[inline]
    fn likeness(&self, new: &Candidate<'_>, words: u32) -> u32 {
        let is_equal = self.digest.whole == new.digest.whole;
        let shared = self.digest.sketch.likeness(&new.digest.sketch);
        let most = Sketch::LANES as u32;
        if self.pin != new.pin {
            0
        } else if self.kind != new.kind {
            let is_alike = self.digest.content == new.digest.content
                || (2 * shared >= most && self.node.height() == new.node.height());
            if is_alike && self.can_be_renamed(new) { 4 + shared / 2 } else { 0 }
        } else if self.has_moved() {
            // Half of what an equal pair is worth, so that two edited neighbours can outweigh it.
            8 + 2 * most
        } else if self.blank || new.blank {
            1 + u32::from(self.blank == new.blank) + u32::from(is_equal)
        } else {
            8 + 4 * if is_equal || self.pin.is_some() { most + 1 } else { shared.max(words) }
        }
    }

    /// Whether it has an equal in the other row, but was not paired with that in order.
    fn has_moved(&self) -> bool {
        self.pin == Some(self.digest.whole)
    }

    fn can_be_renamed(&self, new: &Candidate<'_>) -> bool {
        self.renamable && new.renamable && self.node.namespace() == new.node.namespace()
    }
}

/// Cuts a gap along its diagonal into pieces that are no more than [`BLOCK`] long on one side.
fn blocks(gap: Ranges) -> impl Iterator<Item = Ranges> {
    let count = gap[OLD].len().min(gap[NEW].len()).div_ceil(BLOCK) as u64;
    (0..count).map(move |block| {
        gap.each_ref().map(|range| {
            let cut = |block: u64| range.start + (range.len() as u64 * block / count) as usize;
            cut(block)..cut(block + 1)
        })
    })
}
