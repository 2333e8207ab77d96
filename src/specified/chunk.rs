//! Packing a tree's top-level nodes into pieces of markup of a bounded size.

use super::validate;
use crate::provenance::NodeId;
use crate::render::MarkupRules;
use crate::specified::{Guard, TreeRef};
use crate::tree::limits::{Cancellation, StandardError};

/// How large [`chunk`] lets a chunk grow.
#[derive(Clone, Debug)]
pub struct ChunkOptions {
    max_chars: usize,
    max_nodes: usize,
    max_bytes: usize,
    cancellation: Cancellation,
}

impl Default for ChunkOptions {
    fn default() -> Self {
        let cancellation = Cancellation::default();
        ChunkOptions { max_chars: 8192, max_nodes: 256, max_bytes: usize::MAX, cancellation }
    }
}

impl ChunkOptions {
    /// The most UTF-16 code units of markup. The default is 8,192.
    #[must_use]
    pub fn max_chars(mut self, limit: usize) -> Self {
        self.max_chars = limit;
        self
    }

    /// The most nodes, descendants included. The default is 256.
    #[must_use]
    pub fn max_nodes(mut self, limit: usize) -> Self {
        self.max_nodes = limit;
        self
    }

    /// The most UTF-8 bytes of markup. By default there is no limit.
    #[must_use]
    pub fn max_bytes(mut self, limit: usize) -> Self {
        self.max_bytes = limit;
        self
    }

    /// When to give up.
    #[must_use]
    pub fn cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellation = cancellation;
        self
    }
}

/// Some neighbouring children of the root, serialized.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// This chunk's position in the list.
    pub index: usize,
    /// The id of its first child.
    pub node_id: NodeId,
    /// The markup.
    pub content: String,
    /// How many nodes it holds, descendants included.
    pub nodes: usize,
}

/// Serializes the root's children, and packs as many into each chunk as the limits allow.
///
/// A child is never split, so one that is too large makes an oversized chunk. A document's `html`
/// element is one child: to divide a page, pass its `body` or a fragment. It takes linear time.
///
/// # Errors
///
/// As for [`serialize`](crate::standard::serialize).
///
/// ```
/// use coppice_html::Node;
/// use coppice_html::standard::{ChunkOptions, chunk};
///
/// let list = Node::element("ul").with_children(["a", "b", "c"].map(|x| Node::element("li").with_child(x)));
/// let chunks = chunk(&list, &ChunkOptions::default().max_nodes(4))?;
/// let contents: Vec<&str> = chunks.iter().map(|chunk| chunk.content.as_str()).collect();
/// assert_eq!(contents, ["<li>a</li><li>b</li>", "<li>c</li>"]);
/// # Ok::<(), coppice_html::standard::StandardError>(())
/// ```
pub fn chunk<'a>(
    tree: impl Into<TreeRef<'a>>,
    options: &ChunkOptions,
) -> Result<Vec<Chunk>, StandardError> {
    let tree = tree.into();
    let mut guard = Guard::new(tree, &options.cancellation);
    validate(tree, &mut guard)?;

    let syntax = MarkupRules::to_the_letter(tree.dialect());
    let mut chunks: Vec<Chunk> = Vec::new();
    let mut last_chunk_chars = 0;
    let mut next_id = tree.first_id();
    for child in tree.root().children() {
        let mut content = String::new();
        match child.as_text() {
            Some(text) if syntax.is_raw(tree.root()) => content.push_str(text),
            _ => syntax.write_guarded(&mut content, child, &mut guard)?,
        }
        let (chars, nodes) = (content.encode_utf16().count(), child.expanded_nodes());
        next_id += nodes;
        match chunks.last_mut() {
            Some(last)
                if last_chunk_chars + chars <= options.max_chars
                    && last.nodes + nodes <= options.max_nodes
                    && last.content.len() + content.len() <= options.max_bytes =>
            {
                last.content.push_str(&content);
                last.nodes += nodes;
                last_chunk_chars += chars;
            }
            _ => {
                let node_id = NodeId::at(next_id - 1);
                chunks.push(Chunk { index: chunks.len(), node_id, content, nodes });
                last_chunk_chars = chars;
            }
        }
    }
    Ok(chunks)
}
