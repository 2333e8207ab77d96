//! What the data model's functions take, and the guard that each of them works under.

use crate::Html;
use crate::html::parsed::{ParsedDocument, ParsedFragment};
use crate::provenance::NodeId;
use crate::tree::limits::{Cancellation, Deadline, StandardError};
use crate::tree::{AddressSet, Category, Dialect, Node};

/// A tree for the data model's functions to read, to any depth and whatever its dialect.
///
/// They take a reference to a [`ParsedDocument`](crate::standard::ParsedDocument), a
/// [`ParsedFragment`](crate::standard::ParsedFragment), an [`Html`](crate::Html) or a [`Node`],
/// and convert it to this.
///
/// What comes straight from the standard parser is trusted. Anything else is refused if
/// one node occurs in it twice.
///
/// Ids follow from positions: the root is 1, and the others count from 2, children before their
/// parent. A bare node is its own root, so use [`TreeRef::subtree`] to keep the ids of a parse.
#[derive(Clone, Copy, Debug)]
pub struct TreeRef<'a> {
    root: &'a Node,
    root_id: NodeId,
    /// The lowest id below the root.
    first_id: usize,
    is_fragment: bool,
    is_trusted: bool,
}

impl<'a> TreeRef<'a> {
    /// Takes a document node as the root of a fragment, which may hold text and any number of
    /// elements, but no doctype.
    pub fn fragment(root: &'a Node) -> Self {
        TreeRef { is_fragment: true, ..root.into() }
    }

    /// The single node with this id. It and its descendants keep the ids that they have here.
    pub fn subtree(self, id: NodeId) -> Option<Self> {
        let wanted = id.0 as usize;
        let mut first_id = self.first_id;
        let mut parent = self.root;
        loop {
            // A subtree's ids are consecutive, and its root has the last of them.
            let (node, end) = parent.children().iter().find_map(|child| {
                let end = first_id.saturating_add(child.expanded_nodes());
                if wanted >= end {
                    first_id = end;
                }
                (first_id..end).contains(&wanted).then_some((child, end))
            })?;
            if wanted + 1 == end {
                return Some(TreeRef { root_id: id, first_id, ..node.into() });
            }
            parent = node;
        }
    }

    /// The node that was given, or the root of the tree that was.
    pub fn root(self) -> &'a Node {
        self.root
    }

    /// Marks a tree as straight from the standard parser.
    pub(crate) fn trusted(self) -> Self {
        TreeRef { is_trusted: true, ..self }
    }

    pub(crate) fn root_id(self) -> NodeId {
        self.root_id
    }

    pub(crate) fn first_id(self) -> usize {
        self.first_id
    }

    pub(crate) fn is_fragment(self) -> bool {
        self.is_fragment
    }

    pub(crate) fn is_trusted(self) -> bool {
        self.is_trusted
    }

    /// A single node has no document around it to say that scripting is off.
    pub(crate) fn dialect(self) -> Dialect {
        match (self.root.category(), self.root.dialect()) {
            (Category::Document, Dialect::StandardScriptless) => Dialect::StandardScriptless,
            _ => Dialect::Standard,
        }
    }

    /// The refusal of `part` of the first node that is `at_fault`.
    pub(crate) fn invalid(
        self,
        mut at_fault: impl FnMut(&Node) -> bool,
        part: &str,
        expected: &'static str,
    ) -> StandardError {
        let is_tree = self.root.category() == Category::Document;
        let mut option = String::from(if is_tree { "tree" } else { "node" });
        // In a standard dialect the search has no cap, but the root is then another node.
        let uncapped = self.root.with_dialect(Dialect::Standard);
        let is_root = at_fault(self.root);
        let below = |node: &Node| !Node::ptr_eq(node, &uncapped) && at_fault(node);
        let path = if is_root { None } else { uncapped.find_path(below, |_| true) };
        let mut node = Some(self.root);
        for &index in path.unwrap_or_default().indexes() {
            node = node.and_then(|parent| parent.children().get(index));
            match node.map(Node::category) {
                Some(Category::TemplateContent) if index == 0 => option += ".templateContent",
                _ => option += &format!(".children[{index}]"),
            }
        }
        StandardError::invalid_value(option + part, expected)
    }
}

impl<'a> From<&'a Node> for TreeRef<'a> {
    fn from(root: &'a Node) -> Self {
        TreeRef { root, root_id: NodeId::ROOT, first_id: 2, is_fragment: false, is_trusted: false }
    }
}

/// Stops a call at its deadline, or at a node that it has met before. Sharing can describe a tree
/// far larger than its memory, and this is what keeps every call linear.
pub(crate) struct Guard<'a> {
    tree: TreeRef<'a>,
    pub(crate) deadline: Deadline,
    met: Option<AddressSet>,
}

impl<'a> Guard<'a> {
    pub(crate) fn new(tree: TreeRef<'a>, cancellation: &Cancellation) -> Self {
        Guard {
            tree,
            deadline: cancellation.start(),
            met: (!tree.is_trusted).then(AddressSet::new),
        }
    }

    #[inline]
    pub(crate) fn meet(&mut self, node: &Node) -> Result<(), StandardError> {
        self.deadline.tick()?;
        if self.met.as_mut().is_none_or(|met| met.insert(node.address())) {
            return Ok(());
        }
        let mut met = AddressSet::new();
        Err(self.tree.invalid(|node| !met.insert(node.address()), "", "a node that occurs once"))
    }
}

impl<'a> From<&'a ParsedDocument> for TreeRef<'a> {
    fn from(parsed: &'a ParsedDocument) -> Self {
        TreeRef::from(parsed.tree()).trusted()
    }
}

impl<'a> From<&'a ParsedFragment> for TreeRef<'a> {
    fn from(parsed: &'a ParsedFragment) -> Self {
        TreeRef::fragment(parsed.tree()).trusted()
    }
}

/// An unedited standard parse needs no validation. Any other tree is validated as a whole document
/// if it has a doctype, and otherwise as a fragment, which may have text and several elements at
/// its top.
impl<'a> From<&'a Html> for TreeRef<'a> {
    fn from(page: &'a Html) -> Self {
        let root = page.document();
        if page.dialect().is_standard() && page.provenance().is_as_parsed() {
            TreeRef::from(root).trusted()
        } else if root.children().iter().any(|child| child.as_doctype().is_some()) {
            TreeRef::from(root)
        } else {
            TreeRef::fragment(root)
        }
    }
}
