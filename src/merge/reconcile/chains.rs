//! Decides which elements of the result lie around an atom of the saved version.
//!
//! That list, outermost first, is the atom's *chain*. It starts as the chain that the atom has in
//! the original, and takes the difference between its chains in the loaded and the saved version.
//! With `div p B` in the original, `p strong` loaded and `h2` saved, it is `div h2`.

use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::code::has_logic;
use super::flat::{Element, ROOT, Role};
use super::link::{extent, is_paragraph};
use super::marks::{is_same_family, pair_marks};
use super::moves::Move;
use super::tags::Tags;
use super::{LOADED, ORIGINAL, SAVED, Versions};
use crate::parse::standard::is_formatting;
use crate::syntax::TagSet;
use crate::tree::sequence::{NEW, OLD};

pub(super) struct Chains<'r, 'a> {
    pub(super) versions: &'r Versions<'r, 'a>,
    pub(super) tags: Tags<'r, 'a>,
    /// For each element of the saved version, the one of the result. A block that only the editor
    /// needs has none, and a mark has one once an atom has shown which.
    pub(super) targets: Vec<Option<usize>>,
    /// For the marks of the loaded version, the saved mark that each became; and the other way round.
    successors: AHashMap<usize, usize>,
    predecessors: AHashMap<usize, usize>,
    /// Each mark of the original that lies around a block, with that block, if some of the block's
    /// text has lost the mark. The likeliest result is `<h3><a>x</a> y</h3>`, but that turns the two
    /// elements inside out, which the user did not ask for.
    sunk: AHashSet<[usize; 2]>,
    /// For each saved block that was moved whole, what it is in the original.
    pub(super) moves: AHashMap<usize, Move>,
    /// Offsets in the original at which the edit has no place.
    pub(super) doubts: Vec<usize>,
}

/// An element of the saved version, and the one of the result that stands for it.
#[derive(Clone, Copy)]
struct Wanted {
    saved: usize,
    id: usize,
}

impl<'r, 'a> Chains<'r, 'a> {
    /// The saved blocks that are `needed` are written even if the editor made them up.
    pub(super) fn new(versions: &'r Versions<'r, 'a>, needed: &AHashSet<usize>) -> Self {
        let mut chains = Chains {
            versions,
            tags: Tags::new(versions.flats),
            targets: vec![None; versions.flats[SAVED].elements.len()],
            successors: AHashMap::new(),
            predecessors: AHashMap::new(),
            sunk: AHashSet::new(),
            moves: AHashMap::new(),
            doubts: Vec::new(),
        };
        chains.choose_targets(needed);
        chains
    }

    /// The chain for the saved atom of `atoms`, given the original and the loaded atom that it is, or
    /// that it was typed beside or over if it `is_new`.
    pub(super) fn carried(&mut self, atoms: [usize; 3], is_new: bool) -> Vec<usize> {
        let Versions { flats, loading, editing, .. } = self.versions;
        let [original, loaded, saved] =
            [ORIGINAL, LOADED, SAVED].map(|it| flats[it].chain(atoms[it]));
        let mut chain = Vec::from_iter(original.iter().copied().map(Some));
        let mut wanted = self.carry_marks([&original, &loaded, &saved], &mut chain, is_new);

        let blocks = saved.iter().filter(|&&at| flats[SAVED].elements[at].role != Role::Mark);
        wanted.extend(blocks.filter_map(|&saved| Some(Wanted { saved, id: self.targets[saved]? })));
        wanted.sort_by_key(|it| it.saved);
        // If it was the editor that put this text into an old block, the text stays out of it.
        wanted.retain(|it| {
            let was_in = editing.elements[NEW][it.saved].is_some_and(|old| loaded.contains(&old));
            !was_in || self.tags.base(it.id).is_none_or(|base| original.contains(&base))
        });
        let mut block = None;
        for (slot, &base) in chain.iter_mut().zip(&original).rev() {
            match (flats[ORIGINAL].elements[base].role, block) {
                (Role::Block, _) => block = Some(base),
                (_, Some(block)) if slot.is_none() => drop(self.sunk.insert([base, block])),
                (_, Some(block)) if self.sunk.contains(&[base, block]) => {
                    *slot = None;
                    self.doubts.push(flats[ORIGINAL].atoms[atoms[ORIGINAL]].bytes().start);
                }
                _ => {}
            }
        }
        for (slot, &base) in chain.iter_mut().zip(&original) {
            if flats[ORIGINAL].elements[base].role != Role::Mark {
                let is_seen = loading.elements[OLD][base].is_some_and(|it| loaded.contains(&it));
                let form = wanted.iter().find(|it| self.tags.base(it.id) == Some(base));
                *slot = form.map(|it| it.id).or(slot.filter(|_| !is_seen));
            }
        }
        let mut chain = Vec::from_iter(chain.into_iter().flatten());
        // The editor may have nested the blocks in another order, which matters once they change.
        let [before, after] = [(LOADED, &loaded), (SAVED, &saved)].map(|(version, chain)| {
            chain.iter().filter(move |&&at| flats[version].elements[at].role != Role::Mark)
        });
        let is_renested =
            !before.map(|&old| editing.elements[OLD][old]).eq(after.copied().map(Some));
        let mut floor = 0;
        for (index, &own) in wanted.iter().enumerate() {
            let at = chain.iter().position(|&id| id == own.id).unwrap_or_else(|| {
                let is_inside = |&id: &usize| self.is_inside(id, own, &wanted, index);
                let at =
                    chain[floor..].iter().position(is_inside).map_or(chain.len(), |at| floor + at);
                chain.insert(at, own.id);
                at
            });
            if self.tags.role(own.id) != Role::Mark {
                if at < floor && is_renested {
                    self.doubts.push(flats[ORIGINAL].atoms[atoms[ORIGINAL]].bytes().start);
                }
                floor = at + 1;
            }
        }
        chain
    }

    /// Removes and changes the marks in `chain`, which has a slot for each of the original's
    /// elements, and returns the marks that it should have.
    fn carry_marks(
        &mut self,
        chains: [&[usize]; 3],
        chain: &mut [Option<usize>],
        is_new: bool,
    ) -> Vec<Wanted> {
        let flats = self.versions.flats;
        let marks = [ORIGINAL, LOADED, SAVED].map(|version| {
            let elements = chains[version].iter().map(|&at| (at, &flats[version].elements[at]));
            Vec::from_iter(elements.filter(|(_, element)| element.role == Role::Mark))
        });
        let before = pair_marks(&marks[LOADED], &marks[ORIGINAL]);
        let after = pair_marks(&marks[LOADED], &marks[SAVED]);
        let mut wanted = Vec::new();
        let mut accounted = Vec::new();
        for (index, &(old, element)) in marks[LOADED].iter().enumerate() {
            // A new `button` beside an old one is one more, but new bold text joins the old.
            let saved = after[index].filter(|&saved| {
                let is_same =
                    is_formatting(element.node) && flats[SAVED].elements[saved].key == element.key;
                *self.successors.entry(old).or_insert(saved) == saved || is_same || !is_new
            });
            let slot =
                before[index].and_then(|base| chains[ORIGINAL].iter().position(|&it| it == base));
            match (slot, saved) {
                (Some(slot), Some(saved)) => {
                    let base = chains[ORIGINAL][slot];
                    let is_first = *self.predecessors.entry(saved).or_insert(old) == old;
                    // Unlike two `b`, two `button` are not the same as one, so a cut or a join counts.
                    let is_own =
                        is_formatting(element.node) || (is_first && self.successors[&old] == saved);
                    let id = match self.targets[saved] {
                        _ if is_own => self.tags.changed(base, old, saved),
                        Some(id) => id,
                        None => self.tags.placed(base, old, saved),
                    };
                    (chain[slot], self.targets[saved]) = (Some(id), Some(id));
                    wanted.push(Wanted { saved, id });
                    accounted.push(saved);
                }
                (Some(slot), None) => {
                    chain[slot] = None;
                    // The editor shows `<b><b>` as one mark.
                    for (slot, &base) in chain.iter_mut().zip(chains[ORIGINAL]) {
                        let twin = &flats[ORIGINAL].elements[base];
                        if is_formatting(twin.node)
                            && is_same_family(twin, element)
                            && !before.contains(&Some(base))
                        {
                            *slot = None;
                        }
                    }
                }
                (None, Some(saved)) if flats[SAVED].elements[saved].key == element.key => {
                    accounted.push(saved)
                }
                // The mark stands for something else in the original, such as a `style`.
                (None, None) if !is_new => {
                    let inner = chains[ORIGINAL].last().copied().unwrap_or(ROOT);
                    self.doubts.push(flats[ORIGINAL].elements[inner].opening.end);
                }
                (None, _) => {}
            }
        }
        for &(saved, _) in marks[SAVED].iter().filter(|(saved, _)| !accounted.contains(saved)) {
            wanted.push(Wanted { saved, id: self.mark(saved) });
        }
        wanted
    }

    fn mark(&mut self, saved: usize) -> usize {
        self.targets[saved].unwrap_or_else(|| self.tags.added(saved))
    }

    /// Whether the element `id` of a chain belongs inside `new`, which is `wanted[index]`.
    fn is_inside(&self, id: usize, new: Wanted, wanted: &[Wanted], index: usize) -> bool {
        let Versions { flats, kept, .. } = self.versions;
        let saved_inside = wanted.iter().position(|it| it.id == id).map(|at| at > index);
        let Some(base) = self.tags.base(id).map(|base| &flats[ORIGINAL].elements[base]) else {
            return saved_inside == Some(true);
        };
        let (own, other) =
            (extent(kept, OLD, base), extent(kept, NEW, &flats[SAVED].elements[new.saved]));
        let holds = |a: &Range<usize>, b: &Range<usize>| a.start <= b.start && b.end <= a.end;
        let is_less = own != other && !own.is_empty() && holds(&other, &own);
        match (self.tags.role(new.id), base.role) {
            (Role::Leaf, _) => false,
            (Role::Mark, Role::Mark) => is_less || (own == other && saved_inside == Some(true)),
            (Role::Mark, _) => saved_inside == Some(true),
            (Role::Block, Role::Block) => saved_inside.unwrap_or(is_less),
            (Role::Block, _) => {
                !(base.holds_blocks && holds(&own, &other)) && saved_inside != Some(false)
            }
        }
    }

    /// The chain for `atom` of a line that is new, between atoms with the chains `neighbours`. It goes
    /// in the unseen wrappers of one of them: which one, and how many elements the two share. A block
    /// that moved stays in as many as it can of the elements that were its `home`.
    pub(super) fn beside(
        &mut self,
        elements: &[usize],
        neighbours: [Option<&[usize]>; 2],
        home: &[usize],
    ) -> (Vec<usize>, usize, usize) {
        let Versions { flats, loading, .. } = self.versions;
        let wanted =
            Vec::from_iter(elements.iter().filter_map(
                |&at| match flats[SAVED].elements[at].role {
                    Role::Mark => Some(self.mark(at)),
                    _ => self.targets[at],
                },
            ));
        // How many of `wanted` a neighbour is in, and how much of its chain that takes.
        let shared = neighbours.map(|chain| {
            let chain = chain?;
            let position = |(count, id): (usize, &usize)| {
                Some((count + 1, chain.iter().position(|it| it == id)? + 1))
            };
            Some(wanted.iter().enumerate().rev().find_map(position).unwrap_or_default())
        });
        let common = |a: &[usize], b: &[usize]| a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let worth = |side: usize| Some((shared[side]?.0, common(neighbours[side]?, home)));
        let side = usize::from(worth(1) > worth(0));
        let (chain, (count, mut len)) =
            (neighbours[side].unwrap_or_default(), shared[side].unwrap_or_default());
        let is_within_new = len > 0 && self.tags.base(chain[len - 1]).is_none();
        let around_both = common(chain, neighbours[1 - side].unwrap_or_default());
        for (at, &id) in chain.iter().enumerate().skip(len).filter(|_| !is_within_new) {
            let Some(element) = flats[ORIGINAL].elements.get(id) else { break };
            let is_inside = at < around_both || home.get(at) == Some(&id);
            // At the edge of a wrapper that may not be shown, new text would vanish.
            let may_hide =
                element.node.has_attribute("hidden") || has_logic(flats[ORIGINAL], element);
            if loading.elements[OLD][id].is_some()
                || !takes_new_lines(element)
                || (may_hide && !is_inside)
            {
                break;
            } else if element.role == Role::Block || (is_inside && element.holds_blocks) {
                len = at + 1;
            }
        }
        ([&chain[..len], &wanted[count..]].concat(), side, len)
    }
}

/// Whether a new line may go in a wrapper that the editor never saw. In a link it would be linked.
fn takes_new_lines(wrapper: &Element<'_>) -> bool {
    const HOLD_ONE_LINE: TagSet =
        TagSet::named(&["pre", "dt", "summary", "legend", "title", "head", "button", "label"]);
    !is_paragraph(wrapper)
        && !HOLD_ONE_LINE.contains(wrapper.node.tag())
        && !is_formatting(wrapper.node)
}
