//! `Diff::apply`, in two passes, each of which rebuilds a node at most once.
//!
//! The first follows the old paths: it changes nodes in place, and cuts out those that leave or
//! move. What is left is common to both versions. The second follows the new paths, and pastes in
//! what arrives.

use super::change::{Edit, Entry, text_of};
use super::path_table::{PathId, PathIndex, PathTable, ROOT};
use super::{Diff, DiffError, NEW, OLD, Tree};
use crate::html::Html;
use crate::tree::{Derivations, Node, Splicer};

const IF_IGNORED: &str = "; if some changes were ignored, store it with those too";

impl Diff {
    /// Turns `base`, which must equal the diff's old version, into its new version.
    ///
    /// The result is a version of `base`: it shares what did not change, and the nodes that
    /// changed or moved keep their spans. It costs about as much as the changes, plus a walk to
    /// recognise the base if it is not the very version that the diff was made from.
    ///
    /// # Errors
    ///
    /// If `base` is another tree or in another dialect, if either version is past a limit, or if
    /// the diff was loaded from JSON that had been altered or that left out its ignored changes.
    pub fn apply(&self, base: &Html) -> Result<Html, DiffError> {
        base.document().check_limits()?;
        if !self.sides[OLD].describes(base.document()) {
            return Err(DiffError::WrongBase);
        }
        let target = &self.sides[NEW];
        let mut patch = Patch::new(self, base.document().expanded_nodes())?;
        let common = patch.cut(base.document())?;
        let pasted = patch.paste(common)?;
        let root = patch.derivations.derive(pasted.with_dialect(target.dialect), &pasted);
        root.check_limits()?;
        if matches!(target.tree, Tree::Hashed(_)) && !target.describes(&root) {
            return Err(DiffError::invalid(format_args!(
                "its changes do not lead to its new tree{IF_IGNORED}"
            )));
        }
        let version = base.derive(root, patch.derivations);
        Ok(if target.cleaned { version.into_cleaned() } else { version })
    }
}

/// What happens at one place in the old version.
#[derive(Clone, Default)]
struct Work<'a> {
    edits: Vec<&'a Edit>,
    /// Set if the node is cut out, to where it is pasted if anywhere.
    departure: Option<Option<PathId>>,
}

struct Patch<'a> {
    places: [PathTable; 2],
    work: Vec<Work<'a>>,
    /// The node to paste at each place in the new version.
    arrivals: Vec<Option<Node>>,
    derivations: Derivations,
}

impl<'a> Patch<'a> {
    /// Sorts the changes by place. No more than `nodes` nodes can move.
    fn new(diff: &'a Diff, mut nodes: usize) -> Result<Patch<'a>, DiffError> {
        let mut sides = diff.sides.each_ref().map(|side| PathIndex::new(side.paths.clone()));
        let mut tasks = Vec::with_capacity(diff.entries.len());
        for Entry { places, edit, .. } in &diff.entries {
            tasks.push((*places, edit));
            let Edit::Move { count, .. } = *edit else { continue };
            nodes = nodes
                .checked_sub(count)
                .ok_or_else(|| DiffError::invalid("it moves too many nodes"))?;
            for offset in 1..count {
                let siblings = [OLD, NEW].map(|side| {
                    let (parent, first) = sides[side].table.step(places[side]?);
                    Some(sides[side].place(parent, first.saturating_add(offset)))
                });
                tasks.push((siblings, edit));
            }
        }

        let places = sides.map(|side| side.table);
        let mut work = vec![Work::default(); places[OLD].len()];
        let mut arrivals = vec![None; places[NEW].len()];
        for (at, edit) in tasks {
            match (at, edit) {
                ([None, Some(new)], Edit::Subtree(node)) => arrivals[new] = Some(node.clone()),
                ([Some(old), new], Edit::Subtree(_) | Edit::Move { .. }) => {
                    work[old].departure = Some(new)
                }
                ([Some(old), _], _) => work[old].edits.push(edit),
                ([None, _], _) => {}
            }
        }
        Ok(Patch { places, work, arrivals, derivations: Derivations::default() })
    }

    fn cut(&mut self, root: &Node) -> Result<Node, DiffError> {
        let places = &self.places[OLD];
        let mut nodes = vec![root.clone()];
        for place in 1..places.len() {
            let (parent, index) = places.step(place);
            let node =
                nodes[parent].children().get(index).ok_or_else(|| nothing_at(places, place))?;
            nodes.push(node.clone());
        }

        for (place, row) in places.rows().iter().enumerate().rev() {
            let splices = row.iter().map(|&child| {
                let stays = self.work[child].departure.is_none();
                (places.step(child).1, true, stays.then(|| nodes[child].clone()))
            });
            let node = edited(spliced(&nodes[place], splices), &self.work[place].edits);
            nodes[place] = self.derivations.derive(node, &nodes[place]);
            if let Some(Some(destination)) = self.work[place].departure {
                self.arrivals[destination] = Some(nodes[place].clone());
            }
        }
        Ok(nodes.swap_remove(ROOT))
    }

    fn paste(&mut self, root: Node) -> Result<Node, DiffError> {
        let places = &self.places[NEW];
        let rows = places.rows();
        let mut nodes = vec![root; places.len()];
        // For each place, how many children that stay come before it.
        let mut indexes = vec![0; places.len()];
        for (place, row) in rows.iter().enumerate() {
            let parent = nodes[place].clone();
            let mut arrived = 0;
            for &child in row {
                let index = places.step(child).1 - arrived;
                let has_room = parent.is_container() && index <= parent.children().len();
                let arrival = self.arrivals[child].as_ref().filter(|_| has_room);
                let node = arrival.or(parent.children().get(index));
                nodes[child] = node.ok_or_else(|| nothing_at(places, child))?.clone();
                indexes[child] = index;
                arrived += usize::from(arrival.is_some());
            }
        }

        for (place, row) in rows.iter().enumerate().rev() {
            let splices = row.iter().map(|&child| {
                (indexes[child], self.arrivals[child].is_none(), Some(nodes[child].clone()))
            });
            let node = spliced(&nodes[place], splices);
            nodes[place] = self.derivations.derive(node, &nodes[place]);
        }
        Ok(nodes.swap_remove(ROOT))
    }
}

fn nothing_at(places: &PathTable, place: PathId) -> DiffError {
    DiffError::invalid(format_args!("there is no place {}{IF_IGNORED}", places.path(place)))
}

/// `parent` after some splices, in order: an index, whether the child there goes, and what comes.
fn spliced(parent: &Node, splices: impl Iterator<Item = (usize, bool, Option<Node>)>) -> Node {
    let mut splicer = None;
    for (index, replaces, node) in splices {
        let old = parent.children().get(index).filter(|_| replaces);
        if old.map(Node::address) != node.as_ref().map(Node::address) {
            let splicer = splicer.get_or_insert_with(|| Splicer::new(parent));
            splicer.remove(index..index + usize::from(replaces));
            splicer.add(node);
        }
    }
    splicer.map_or_else(|| parent.clone(), Splicer::finish)
}

/// `node` with its text, name and attributes changed. An edit that does not fit is passed over:
/// only altered JSON has one, and the result is then checked as a whole.
fn edited(mut node: Node, edits: &[&Edit]) -> Node {
    let (mut gone, mut come) = (Vec::new(), Vec::new());
    for edit in edits {
        match edit {
            Edit::Text([_, new]) if node.is_text() => node = Node::text(text_of(new)),
            Edit::Text([_, new]) if node.as_comment().is_some() => {
                node = Node::comment(text_of(new))
            }
            Edit::Rename([_, new]) => node = node.with_name(new),
            Edit::Attribute { states: [old, new], .. } => {
                gone.extend(old.as_ref().map(|(at, _)| *at));
                come.extend(new);
            }
            _ => {}
        }
    }
    if gone.is_empty() && come.is_empty() {
        return node;
    }

    gone.sort_unstable();
    come.sort_unstable_by_key(|(at, _)| *at);
    let all = node.attribute_refs().enumerate();
    let mut kept =
        all.filter(|(at, _)| gone.binary_search(at).is_err()).map(|(_, own)| own.to_stored());
    let mut attributes = Vec::new();
    for (at, attribute) in come {
        attributes.extend(kept.by_ref().take(at.saturating_sub(attributes.len())));
        attributes.push(attribute.clone().into());
    }
    attributes.extend(kept);
    node.with_stored_attributes(attributes)
}
