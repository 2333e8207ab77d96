//! What changed between two versions, as a list that can be read, applied, inverted and stored.
//!
//! A [`Diff`] is always exact: applied to the old version it gives the new one. Only its size rests
//! on heuristics, since finding the shortest list takes more than linear time.
//!
//! To show the changes to a person, see [`review()`] and [`redline`]. To make them elsewhere, see
//! [`text_edits`] for an editor's buffer and [`dom_steps()`] for a live DOM.

mod align;
mod apply;
mod attributes;
mod change;
mod compare;
mod declarations;
mod digest;
mod display;
mod dom_steps;
mod equal_ends;
mod equivalent;
mod error;
mod id_names;
mod items;
mod json;
mod lost;
mod moves;
mod options;
mod path_table;
mod pinned_ids;
mod places;
mod review;
mod source;
mod whitespace;
mod words;

use std::fmt;
use std::sync::OnceLock;

pub use change::{Change, ChangeKind};
pub use dom_steps::{DomStep, dom_steps};
pub use error::DiffError;
pub use lost::{LostMarkup, lost_markup};
pub use options::DiffOptions;
pub use review::{
    Redline, RepeatedChange, ReviewChange, ReviewKind, Tally, redline, review,
    review_with_selectors,
};
pub(crate) use source::differences as text_differences;
pub use source::{TextEdit, text_edits};
pub use words::{WordChange, word_changes};

pub(crate) use digest::hash;
#[cfg(feature = "testing")]
pub(crate) use id_names::Renaming;
pub(crate) use lost::{ENCODING, lost_in};
pub(crate) use places::Places;
pub(crate) use review::start_tag;
pub(crate) use whitespace::{Display, Layout};

use crate::html::Html;
use crate::tree::sequence::{NEW, OLD};
use crate::tree::{Dialect, Node};
use change::Entry;
use path_table::PathTable;

/// The changes that turn `old` into `new`. There are none exactly if the trees are equal.
///
/// What the versions share is passed over by pointer, so the cost follows the change. Two
/// unrelated trees take about linear time.
///
/// ```
/// use coppice_html::{Html, diff};
///
/// let old = Html::parse("<ul><li>one<li>two</ul>");
/// let new = Html::parse("<ul class=done><li>one<li>2<li>three</ul>");
/// let changes = diff(&old, &new);
///
/// assert_eq!(changes.changes().next().unwrap().to_string(), r#"attribute /0 <ul>: add class="done""#);
/// assert_eq!(changes.apply(&old)?, new);
/// assert_eq!(changes.invert().apply(&new)?, old);
/// # Ok::<(), coppice_html::diff::DiffError>(())
/// ```
pub fn diff(old: &Html, new: &Html) -> Diff {
    diff_with(old, new, &DiffOptions::default())
}

/// [`diff`](fn@diff), leaving out of the list what `options` say to ignore.
///
/// ```
/// use coppice_html::diff::{DiffOptions, diff_with};
/// use coppice_html::Html;
///
/// let (tight, loose) = (Html::parse("<p>a b</p>"), Html::parse("<p>\n  a\n  b\n</p>\n"));
/// assert!(diff_with(&tight, &loose, &DiffOptions::default().ignore_whitespace(true)).is_empty());
/// ```
pub fn diff_with(old: &Html, new: &Html, options: &DiffOptions) -> Diff {
    let roots = [old.document(), new.document()];
    let ([old_paths, new_paths], mut entries) = compare::trees(roots, options);
    if options.ignore_id_names {
        id_names::Renaming::of(roots, &entries, options).explain(roots, &mut entries, options);
    }
    Diff { sides: [Side::of(old, old_paths), Side::of(new, new_paths)], entries }
}

/// The names that the ids of `old` have in `new`, if `options` allow them others.
#[cfg(feature = "testing")]
pub(crate) fn renamed_ids(old: &Html, new: &Html, options: &DiffOptions) -> Option<Renaming> {
    let roots = options.ignore_id_names.then(|| [old.document(), new.document()])?;
    Some(Renaming::of(roots, &compare::trees(roots, options).1, options))
}

/// The changes between two versions, in document order. [`diff`](fn@diff) makes one.
///
/// The changes are not steps: each old path is a path in the old version, and each new path one in
/// the new version. `Display` writes a line for each, and `{:#}` does not shorten them.
///
/// A diff keeps both trees alive, unless it was loaded from JSON.
#[derive(Clone)]
pub struct Diff {
    sides: [Side; 2],
    entries: Vec<Entry>,
}

/// What a diff knows of one of its versions.
#[derive(Clone)]
struct Side {
    tree: Tree,
    dialect: Dialect,
    cleaned: bool,
    paths: PathTable,
    /// What its lines show in place of paths, after [`Diff::with_selectors`].
    selectors: Option<Places>,
}

/// How a version is recognised. Hashing takes a walk, so it waits until the diff is stored.
#[derive(Clone)]
enum Tree {
    Held(Node, OnceLock<u64>),
    Hashed(u64),
}

impl Diff {
    /// Whether there are no changes, other than ignored ones.
    pub fn is_empty(&self) -> bool {
        self.changes().next().is_none()
    }

    /// How many changes there are, other than ignored ones.
    pub fn len(&self) -> usize {
        self.changes().count()
    }

    /// The changes, other than ignored ones.
    pub fn changes(&self) -> impl DoubleEndedIterator<Item = Change<'_>> + Clone {
        self.entries.iter().filter(|entry| !entry.ignored).map(|entry| Change::new(self, entry))
    }

    /// The same diff, whose lines give each place as a selector, such as `main > p:nth-child(3)`, and
    /// not as a path. That takes a walk of both versions. A diff from JSON keeps to paths.
    #[must_use]
    pub fn with_selectors(mut self) -> Diff {
        for (at, side) in self.sides.iter_mut().enumerate() {
            if let Tree::Held(root, _) = &side.tree {
                let listed = self.entries.iter().filter(|entry| !entry.ignored);
                let nodes = listed.filter_map(|entry| entry.nodes[at].as_ref());
                side.selectors = Some(Places::new(root, nodes));
            }
        }
        self
    }

    fn has_selectors(&self) -> bool {
        self.sides[NEW].selectors.is_some()
    }

    /// The diff that turns the new version back into the old.
    #[must_use]
    pub fn invert(&self) -> Diff {
        let mut inverse = self.clone();
        inverse.sides.reverse();
        inverse.entries.iter_mut().for_each(Entry::invert);
        inverse
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.changes()).finish()
    }
}

impl Side {
    fn of(version: &Html, paths: PathTable) -> Side {
        let tree = Tree::Held(version.document().clone(), OnceLock::new());
        Side {
            tree,
            dialect: version.dialect(),
            cleaned: version.is_cleaned(),
            paths,
            selectors: None,
        }
    }

    fn describes(&self, root: &Node) -> bool {
        root.dialect() == self.dialect
            && match &self.tree {
                Tree::Held(held, _) => held == root,
                Tree::Hashed(hash) => fingerprint(root) == *hash,
            }
    }

    fn fingerprint(&self) -> u64 {
        match &self.tree {
            Tree::Held(root, hash) => *hash.get_or_init(|| fingerprint(root)),
            Tree::Hashed(hash) => *hash,
        }
    }
}

fn fingerprint(root: &Node) -> u64 {
    twox_hash::XxHash64::oneshot(0, root.to_json().as_bytes())
}
