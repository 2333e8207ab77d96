//! Decides which element of the result each element of the saved version is, for `chains`: one of the
//! original's, in its place or moved, a new one, or none if only the editor needs it.

use ahash::{AHashMap, AHashSet};

use super::Versions;
use super::chains::Chains;
use super::checks::FRAMES;
use super::flat::{Element, Flat, Role};
use super::link::extent;
use super::marks::is_same_family;
use super::moves::Move;
use crate::parse::standard::is_formatting;
use crate::tree::sequence::{NEW, OLD};

/// How many of the elements that an edit replaced are searched for one that it only refilled.
const MOST_SEARCHED: usize = 64;

impl Chains<'_, '_> {
    pub(super) fn choose_targets(&mut self, needed: &AHashSet<usize>) {
        let Versions { flats: [original, loaded, saved], loading, editing, .. } = self.versions;
        let in_original = |element: usize| loading.elements[NEW][element];

        // Whether each pair of parent and child, such as `li p`, is always of the editor's making.
        let mut is_padding: AHashMap<[&str; 2], bool> = AHashMap::new();
        let mut gone: AHashMap<&str, Vec<usize>> = AHashMap::new();
        for (at, element) in loaded.elements.iter().enumerate().rev() {
            let names = [loaded.elements[element.parent].name(), element.name()];
            *is_padding.entry(names).or_insert(element.role == Role::Block) &=
                in_original(at).is_none();
            if editing.elements[OLD][at].is_none() && !editing.shares(OLD, element) {
                gone.entry(loaded.markup(at)).or_default().push(at);
            }
        }

        let mut moved_until = 0;
        for (at, element) in saved.elements.iter().enumerate().skip(1) {
            if element.atoms.start < moved_until {
                continue;
            }
            let is_new = editing.elements[NEW][at].is_none() && !editing.shares(NEW, element);
            let origin = gone.get_mut(saved.markup(at)).filter(|_| is_new).and_then(Vec::pop);
            let is_added_frame = FRAMES.contains(element.node.tag())
                && loaded.elements.iter().any(|it| it.key == element.key)
                && original.elements.iter().all(|it| it.node.tag() != element.node.tag());
            if is_added_frame {
                continue;
            } else if is_new
                && origin.is_none()
                && let Some((base, old)) = self.refilled(element)
            {
                self.targets[at] = Some(self.tags.changed(base, old, at));
                continue;
            } else if element.role == Role::Mark {
                let base = origin.and_then(|old| Some((self.mark_in_original(old)?, old)));
                self.targets[at] = base.map(|(base, old)| self.tags.placed(base, old, at));
                continue;
            } else if let Some(old) = origin
                && let Some(moved) = Move::of(self.versions, old)
            {
                // A link around several blocks cannot go along with one of them.
                let around = &original.chain(moved.atoms.start)[..moved.depth];
                let is_marked = around.iter().any(|&it| is_formatting(original.elements[it].node));
                self.doubts.extend(
                    (is_marked && element.role == Role::Block)
                        .then(|| original.atoms[moved.atoms.start].bytes().start),
                );
                self.targets[at] = moved.root.map(|base| self.tags.placed(base, old, at));
                self.moves.insert(at, moved);
                moved_until = element.atoms.end;
                if self.targets[at].is_some() {
                    continue;
                }
            }
            let parent = &saved.elements[element.parent];
            if let Some(old) = editing.elements[NEW][at] {
                let before = &loaded.elements[old];
                let is_untouched = before.key == element.key
                    && loaded.elements[before.parent].name() == parent.name()
                    && loading.shares(NEW, before)
                    && !needed.contains(&at);
                self.targets[at] = match in_original(old) {
                    Some(base) => Some(self.tags.changed(base, old, at)),
                    None => (!is_untouched).then(|| self.tags.added(at)),
                };
                // The editor's row or list stands for one in the original, but it is not known which.
                if in_original(old).is_none()
                    && !loading.shares(NEW, before)
                    && before.holds_blocks
                    && loaded.markup(old) != saved.markup(at)
                    && let Some(first) = loading
                        .across(NEW, before.atoms.clone())
                        .find(|&it| original.atoms[it].is_solid())
                    && !FRAMES.contains(element.node.tag())
                {
                    self.doubts.push(original.atoms[first].bytes().start);
                }
                // A browser would go on showing the old picture.
                if let Some(base) = in_original(old).map(|base| &original.elements[base])
                    && before.node.attribute("src") != element.node.attribute("src")
                    && !before.node.has_attribute("srcset")
                    && (base.node.has_attribute("srcset")
                        || original.elements[base.parent].name() == "picture")
                {
                    self.doubts.push(base.opening.start);
                }
            } else if is_padding.get(&[parent.name(), element.name()]) == Some(&true)
                && editing.elements[NEW][element.parent].is_none()
                && self.is_only_text(element, parent)
                && !needed.contains(&at)
            {
                continue;
            } else {
                let split = self.split_from(element);
                self.targets[at] =
                    Some(match split.map(|(old, first)| (old, first, in_original(old))) {
                        Some((old, _, Some(base))) => self.tags.placed(base, old, at),
                        Some((_, first, None)) => {
                            self.targets[first] = Some(self.tags.added(first));
                            self.tags.added(at)
                        }
                        None => self.tags.added(at),
                    });
            }
        }
    }

    /// The inline element of the original and of the loaded version that the saved `element` is, if only
    /// its content was replaced. That may have made a leaf of a mark, or a mark of a leaf.
    fn refilled(&self, element: &Element<'_>) -> Option<(usize, usize)> {
        let Versions { flats: [_, loaded, _], loading, editing, .. } = self.versions;
        let gap = editing.across(NEW, element.atoms.clone());
        let first = loaded.elements.partition_point(|it| it.atoms.start < gap.start);
        let inside = (first..loaded.elements.len()).take(MOST_SEARCHED);
        let mut same = inside.filter(|&at| {
            let old = &loaded.elements[at];
            old.key == element.key
                && old.atoms.end <= gap.end
                && editing.elements[OLD][at].is_none()
        });
        let is_told = element.role != Role::Block && element.node.attributes().next().is_some();
        let old = same.next().filter(|_| is_told && same.next().is_none())?;
        Some((loading.elements[NEW][old].or_else(|| self.mark_in_original(old))?, old))
    }

    /// The original's mark for the loaded one `old`, if the two hold the same text.
    fn mark_in_original(&self, old: usize) -> Option<usize> {
        let Versions { flats: [original, loaded, _], loading, .. } = self.versions;
        let (mark, pairs) = (&loaded.elements[old], &loading.alignment.pairs);
        let own = extent(pairs, NEW, mark);
        let first = pairs[own.clone()].first()?;
        let twins = |side: usize, flat: &Flat<'_>| {
            Vec::from_iter(flat.ancestors(first[side]).filter(|&at| {
                let element = &flat.elements[at];
                is_same_family(element, mark) && extent(pairs, side, element) == own
            }))
        };
        // Of `<span><span>`, the outer stands for the outer.
        let depth = twins(NEW, loaded).iter().position(|&at| at == old)?;
        twins(OLD, original).get(depth).copied()
    }

    /// Whether the saved `element` has no attributes, and `parent` holds no other text of its own.
    fn is_only_text(&self, element: &Element<'_>, parent: &Element<'_>) -> bool {
        let mut siblings = parent.node.children().iter().filter(|it| it.has_name(element.name()));
        element.node.attributes().next().is_none() && siblings.nth(1).is_none()
    }

    /// If the saved `element` is a later part of a loaded one that was split: that, and its first part.
    fn split_from(&self, element: &Element<'_>) -> Option<(usize, usize)> {
        let Versions { flats: [_, loaded, saved], editing, .. } = self.versions;
        let pairs = &editing.alignment.pairs;
        let atom = pairs[extent(pairs, NEW, element)].first()?[OLD];
        let old =
            loaded.ancestors(atom).find(|&at| loaded.elements[at].name() == element.name())?;
        let first = editing.elements[OLD][old]?;
        let other = &saved.elements[first].atoms;
        (other.end <= element.atoms.start || element.atoms.end <= other.start)
            .then_some((old, first))
    }
}
