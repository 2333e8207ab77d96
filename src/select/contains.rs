//! The text search behind `:contains()`, which the `Matcher` calls.
//!
//! Gathering each element's text afresh would take quadratic time where elements nest. So each is
//! read once, and leaves a [`Summary`] from which its parent's is made.

use ahash::AHashMap;
use memchr::memmem;

use crate::syntax::collapse_runs;
use crate::tree::{Address, Edge, Node, Traverse};

/// Stands for text that was left out of a summary. It occurs in no UTF-8.
const ELISION: u8 = 0xFF;

/// What a node's text means to the search for one string.
enum Summary {
    Found,
    /// The string is not in it, but may begin or end in it. Only that many bytes of each end count.
    Ends(Vec<u8>),
}

/// The summaries so far, by the addresses of the node and of the string sought.
#[derive(Default)]
pub(super) struct TextSearch(AHashMap<(Address, usize), Summary>);

impl TextSearch {
    /// Whether the text below `element` holds `sought`, in which white space is collapsed.
    pub(super) fn contains(&mut self, element: &Node, sought: &str) -> bool {
        let key = |node: &Node| (node.address(), sought.as_ptr().addr());
        let finder = memmem::Finder::new(sought);
        let mut traverse = Traverse::uncapped(element);
        while let Some(edge) = traverse.next() {
            match edge {
                Edge::Open(node) if self.0.contains_key(&key(node)) => traverse.skip_children(),
                Edge::Close(node) if !node.is_text() && !self.0.contains_key(&key(node)) => {
                    let summary = summarize(node, &finder, |child| self.0.get(&key(child)));
                    self.0.insert(key(node), summary);
                }
                _ => {}
            }
        }
        matches!(self.0.get(&key(element)), Some(Summary::Found))
    }
}

fn summarize<'s>(
    node: &Node,
    finder: &memmem::Finder<'_>,
    summary_of: impl Fn(&Node) -> Option<&'s Summary>,
) -> Summary {
    let mut text = Vec::new();
    let mut append = |piece: &[u8]| {
        let repeats_space = text.ends_with(b" ") && piece.starts_with(b" ");
        text.extend_from_slice(&piece[usize::from(repeats_space)..]);
    };
    for child in node.children() {
        match child.as_text() {
            Some(own) => append(collapse_runs(own).as_bytes()),
            None => match summary_of(child) {
                Some(Summary::Found) => return Summary::Found,
                Some(Summary::Ends(ends)) => append(ends),
                None => {}
            },
        }
    }
    if finder.find(&text).is_some() {
        return Summary::Found;
    }
    let kept = finder.needle().len();
    if text.len() > 2 * kept {
        text = [&text[..kept], &[ELISION], &text[text.len() - kept..]].concat();
    }
    Summary::Ends(text)
}
