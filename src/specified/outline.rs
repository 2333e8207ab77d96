//! The headings and sections of a tree, found in one pass however they nest.

use crate::provenance::NodeId;
use crate::specified::{Guard, TreeRef};
use crate::syntax::{TagSet, prefix_within};
use crate::tree::limits::{Cancellation, StandardError};
use crate::tree::{Category, Edge, Node, Traverse};

const LISTED: TagSet = TagSet::named(&["h1", "h2", "h3", "h4", "h5", "h6", "section", "article"]);
const MAX_TEXT_BYTES: usize = 200;

/// What [`outline`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// One for each heading, section and article, in tree order.
    pub entries: Vec<OutlineEntry>,
}

/// A heading, section or article.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutlineEntry {
    /// The element's id.
    pub node_id: NodeId,
    /// Its depth as [`walk`](crate::standard::walk) counts, which is not a heading level.
    pub depth: usize,
    /// `h1` to `h6`, `section` or `article`.
    pub local_name: &'static str,
    /// Its text content, untrimmed, as far as 200 bytes go.
    pub text: String,
}

/// Lists the HTML headings, sections and articles below the root, hidden or not, and inside
/// templates too. It takes linear time.
///
/// # Errors
///
/// At the deadline, or on meeting one node twice.
///
/// ```
/// use coppice_html::standard::{self, Cancellation, ParseOptions};
///
/// let parsed = standard::parse("<h1>Tea</h1><h2>Green <i>tea</i></h2>", &ParseOptions::default())?;
/// let outline = standard::outline(&parsed, &Cancellation::default())?;
/// assert_eq!((outline.entries[1].local_name, &*outline.entries[1].text), ("h2", "Green tea"));
/// # Ok::<(), standard::StandardError>(())
/// ```
pub fn outline<'a>(
    tree: impl Into<TreeRef<'a>>,
    cancellation: &Cancellation,
) -> Result<Outline, StandardError> {
    let tree = tree.into();
    let mut guard = Guard::new(tree, cancellation);
    let mut entries: Vec<OutlineEntry> = Vec::new();
    // The text since the outermost open entry began. Each open entry, and each open template
    // content, which is no entry, owns an end of it.
    let mut text = String::new();
    let mut open: Vec<(&Node, usize, Option<usize>)> = Vec::new();
    let mut next_id = tree.first_id();

    guard.meet(tree.root())?;
    let mut traverse = Traverse::uncapped(tree.root());
    traverse.next();
    while let Some(edge) = traverse.next() {
        match edge {
            Edge::Open(node) => {
                guard.meet(node)?;
                if LISTED.contains(node.html_tag()) {
                    open.push((node, text.len(), Some(entries.len())));
                    entries.push(OutlineEntry {
                        node_id: NodeId::at(next_id.saturating_add(node.expanded_nodes() - 1)),
                        depth: traverse.depth() - 2,
                        local_name: node.tag().as_str(),
                        text: String::new(),
                    });
                } else if node.category() == Category::TemplateContent {
                    open.push((node, text.len(), None));
                } else if !open.is_empty() {
                    text.extend(node.as_text());
                }
            }
            Edge::Close(node) => {
                next_id += 1;
                match open.pop_if(|(opened, ..)| Node::ptr_eq(opened, node)) {
                    Some((_, start, Some(entry))) => {
                        entries[entry].text = prefix_within(&text[start..], MAX_TEXT_BYTES).into();
                    }
                    // A template's content is no part of the text around it.
                    Some((_, start, None)) => text.truncate(start),
                    None => {}
                }
                if open.is_empty() {
                    text.clear();
                }
            }
        }
    }
    Ok(Outline { entries })
}
