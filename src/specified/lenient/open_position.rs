//! Public helpers that the lenient toolkit specifies for callers who write a parser of their own.
//!
//! They find the depth of an open element among two stacks: the elements that have nodes, and the
//! overflow past the depth cap. Our parser keeps both in one stack and does not call them.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

/// Where an element is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OpenPosition {
    /// Whether it is on the overflow stack.
    pub overflow: bool,
    /// Its index in that stack.
    pub position: usize,
}

/// The innermost open element called `name`. Each map gives a name's indexes in one stack, outermost
/// first.
///
/// ```
/// use std::collections::HashMap;
/// use coppice_html::lenient::{find_open_position, project_depth};
///
/// let represented = HashMap::from([("ul", vec![3, 9]), ("li", vec![4])]);
/// let overflow = HashMap::from([("ul", vec![]), ("li", vec![0, 2])]);
/// let depth = |name| {
///     let open = find_open_position(&represented, &overflow, name)?;
///     Some(project_depth(open.overflow, open.position, 64))
/// };
/// assert_eq!(["ul", "li", "p"].map(depth), [Some(9), Some(66), None]);
/// ```
pub fn find_open_position<K: Borrow<str> + Eq + Hash, S: BuildHasher>(
    represented: &HashMap<K, Vec<usize>, S>,
    overflow: &HashMap<K, Vec<usize>, S>,
    name: &str,
) -> Option<OpenPosition> {
    [(true, overflow), (false, represented)].into_iter().find_map(|(overflow, indexes)| {
        Some(OpenPosition { overflow, position: *indexes.get(name)?.last()? })
    })
}

/// The depth of a position, where the overflow stack continues a represented one of `height`.
pub fn project_depth(overflow: bool, position: usize, height: usize) -> usize {
    if overflow { height.saturating_add(position) } else { position }
}
