//! A diff as steps that a live DOM performs one after another.
//!
//! They come in the order that keeps every path valid. First nodes are changed in place. Then what
//! leaves or moves is taken out, last node first. Then what arrives is put in, first node first.

use std::cmp::Reverse;

use ahash::AHashSet;
use serde::Serialize;

use super::{ChangeKind, diff};
use crate::html::Html;
use crate::tree::{Attribute, AttributeBuf, Node, Path};

/// One of the [`dom_steps()`]. Its path counts `childNodes` from the root, in the DOM as the steps
/// before it have left it. The only child of a standard `template` is its content.
///
/// In JSON, `op` holds the name of the variant, as in `"set-text"`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "op", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DomStep {
    /// Sets the data of a text node or a comment.
    SetText {
        /// Where the node is.
        path: Path,
        /// Its new data.
        text: String,
    },
    /// Sets an attribute, which goes last if it is new.
    SetAttribute {
        /// Where the element is.
        path: Path,
        /// The attribute.
        attribute: AttributeBuf,
    },
    /// Removes an attribute.
    RemoveAttribute {
        /// Where the element is.
        path: Path,
        /// The attribute's name, with any prefix.
        name: String,
    },
    /// Replaces an element with one of another name that has its attributes and children.
    Rename {
        /// Where the element is.
        path: Path,
        /// The new name, in the same namespace.
        name: String,
    },
    /// Removes a node for good.
    Remove {
        /// Where the node is.
        path: Path,
    },
    /// Takes neighbouring siblings out, and keeps them for a later [`DomStep::Put`].
    Take {
        /// Where the first is.
        path: Path,
        /// How many there are.
        count: usize,
        /// The number to keep them under.
        slot: usize,
    },
    /// Inserts a new subtree.
    Insert {
        /// Where it will be.
        path: Path,
        /// The subtree, in the JSON form of trees.
        node: Node,
    },
    /// Inserts the nodes that a [`DomStep::Take`] kept.
    Put {
        /// Where the first will be.
        path: Path,
        /// The number that they are kept under.
        slot: usize,
    },
}

/// The steps that turn a DOM equal to `old` into one equal to `new`.
///
/// A node that stays or moves is never made again, so a preview keeps its scroll positions and
/// whatever else hangs on its nodes.
///
/// ```
/// use coppice_html::diff::{DomStep, dom_steps};
/// use coppice_html::{Html, Path};
///
/// let steps = dom_steps(&Html::parse("<hr><p>tea</p>"), &Html::parse("<p>cake</p>"));
/// assert_eq!(steps, [
///     DomStep::SetText { path: Path::from([1, 0]), text: "cake".into() },
///     DomStep::Remove { path: Path::from([0]) },
/// ]);
/// ```
pub fn dom_steps(old: &Html, new: &Html) -> Vec<DomStep> {
    let (mut steps, mut departures, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
    let (mut has_attributes_set, mut slots) = (AHashSet::new(), 0..);
    for change in diff(old, new).changes() {
        let [from, to] = [change.old_path(), change.new_path()].map(Option::unwrap_or_default);
        match change.kind() {
            ChangeKind::Text { new, .. } | ChangeKind::Comment { new, .. } => {
                steps.push(DomStep::SetText { path: from, text: new.into() });
            }
            ChangeKind::Rename { new, .. } => {
                steps.push(DomStep::Rename { path: from, name: new.into() });
            }
            ChangeKind::Attribute { .. } => {
                if let Some((old, new)) = change.old_node().zip(change.new_node())
                    && has_attributes_set.insert(from.clone())
                {
                    set_attributes([old, new], &from, &mut steps);
                }
            }
            ChangeKind::Remove(_) => {
                departures.push((from.clone(), DomStep::Remove { path: from }))
            }
            ChangeKind::Insert(node) => {
                let node = node.with_dialect(new.dialect());
                arrivals.push((to.clone(), DomStep::Insert { path: to, node }));
            }
            ChangeKind::Move { count } => {
                let slot = slots.next().unwrap_or_default();
                departures.push((from.clone(), DomStep::Take { path: from, count, slot }));
                arrivals.push((to.clone(), DomStep::Put { path: to, slot }));
            }
        }
    }
    departures.sort_by_cached_key(|(path, _)| Reverse(path.indexes().to_vec()));
    arrivals.sort_by(|(a, _), (b, _)| a.indexes().cmp(b.indexes()));
    steps.extend(departures.into_iter().chain(arrivals).map(|(_, step)| step));
    steps
}

/// A DOM can add an attribute only at the end. So those that are in order stay, and the rest are
/// removed and set again.
fn set_attributes([old, new]: [&Node; 2], path: &Path, steps: &mut Vec<DomStep>) {
    let set = |attribute: Attribute<'_>| DomStep::SetAttribute {
        path: path.clone(),
        attribute: attribute.into(),
    };
    let mut wanted = new.attributes().peekable();
    for held in old.attributes() {
        match wanted
            .next_if(|next| (next.name(), next.namespace()) == (held.name(), held.namespace()))
        {
            Some(next) => steps.extend((next != held).then(|| set(next))),
            None => steps
                .push(DomStep::RemoveAttribute { path: path.clone(), name: held.name().into() }),
        }
    }
    steps.extend(wanted.map(set));
}
