//! The children of a node as a comparison sees them, with what is ignored taken out.
//!
//! `compare` and `digest` both read children through [`ChildReader`], so they agree on what counts.

use std::borrow::Cow;
use std::ops::Range;

use super::whitespace::{Context, collapse};
use super::{DiffOptions, attributes};
use crate::html::Html;
use crate::tree::{AddressMap, AddressSet, Cursor, Node, Walk};

/// One child, a run of text that reads as one, or a group of children that both versions share.
pub(super) struct Item<'a> {
    /// The indexes of its children.
    pub(super) range: Range<usize>,
    /// For a run, its first node.
    pub(super) node: &'a Node,
    /// What counts of a run's text.
    pub(super) text: Option<Cow<'a, str>>,
    pub(super) context: Context,
}

impl<'a> Item<'a> {
    pub(super) fn new(range: Range<usize>, node: &'a Node) -> Item<'a> {
        Item { range, node, text: node.as_text().map(Cow::Borrowed), context: Context::default() }
    }

    /// Whether this is whitespace, which is too common to tell where anything else belongs.
    pub(super) fn is_blank(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.trim_ascii_start().is_empty())
    }
}

/// The options, with their selectors already matched against the trees.
pub(super) struct ChildReader<'a> {
    pub(super) options: &'a DiffOptions,
    selected: AddressSet,
}

impl<'a> ChildReader<'a> {
    pub(super) fn new(roots: &[&Node], options: &'a DiffOptions) -> ChildReader<'a> {
        let mut selected = AddressSet::default();
        for selector in options.selectors() {
            let mut matches: AddressMap<isize> = AddressMap::default();
            for cursor in roots.iter().flat_map(|root| Cursor::new(root).select(selector)) {
                *matches.entry(cursor.node().address()).or_default() += 1;
            }
            // A node that occurs twice is ignored only if it matches in both places.
            for node in roots.iter().flat_map(|root| Walk::uncapped(root)) {
                matches.entry(node.address()).and_modify(|count| *count -= 1);
            }
            selected.extend(
                matches.into_iter().filter(|&(_, count)| count == 0).map(|(address, _)| address),
            );
        }
        ChildReader { options, selected }
    }

    /// Whether `node` is passed over whole.
    pub(super) fn is_ignored(&self, node: &Node) -> bool {
        (self.options.ignore_comments && node.as_comment().is_some())
            || self.selected.contains(&node.address())
    }

    /// The children that count of `parent`, which is in `context`.
    pub(super) fn items(&self, parent: &'a Node, context: Context) -> Vec<Item<'a>> {
        let (joins, inside) = (self.options.joins_text(), context.inside(parent));
        let mut items: Vec<Item<'_>> = Vec::with_capacity(parent.children().len());
        for (index, child) in parent.children().iter().enumerate() {
            match (items.last_mut(), child.as_text()) {
                (Some(Item { range, text: Some(run), .. }), Some(text)) if joins => {
                    run.to_mut().push_str(text);
                    range.end = index + 1;
                }
                _ if self.is_ignored(child) => {}
                _ => items.push(Item { context: inside, ..Item::new(index..index + 1, child) }),
            }
        }
        let collapses = self.options.ignore_whitespace && !inside.is_verbatim();
        for item in &mut items {
            item.text = item.text.take().map(|text| self.options.mask(text));
        }
        if collapses {
            collapse(parent, context, &mut items, &|node| self.is_ignored(node));
        }
        // An empty text node counts only where nothing is done to text.
        let is_emptied = |item: &Item<'_>| {
            item.text.as_deref() == Some("") && (joins || item.node.as_text() != Some(""))
        };
        items.retain(|item| !is_emptied(item));
        items
    }
}

impl DiffOptions {
    /// `page` with all that these options ignore erased, or written in one way. Two pages have no
    /// changes under the options exactly if these trees are equal. The result has no source.
    ///
    /// ```
    /// use coppice_html::{Html, diff::DiffOptions};
    ///
    /// let options = DiffOptions::default().ignore_whitespace(true).ignore_attribute("nonce");
    /// assert_eq!(options.normalize(&Html::parse("<p nonce=1> a <b> b </b></p>")).to_html(), "<p>a <b>b</b></p>");
    /// ```
    pub fn normalize(&self, page: &Html) -> Html {
        let reader = ChildReader::new(&[page.document()], self);
        let open = |node, context| (node, reader.items(node, context).into_iter(), Vec::new());
        let mut stack = vec![open(page.document(), Context::default())];
        let mut finished = None;
        while let Some((node, rest, children)) = stack.last_mut() {
            children.extend(finished.take());
            finished = match rest.next() {
                Some(Item { text: Some(text), .. }) => Some(Node::text(text)),
                Some(Item { node, context, .. }) if node.is_container() => {
                    stack.push(open(node, context));
                    None
                }
                Some(Item { node, .. }) => Some(
                    node.as_comment()
                        .map_or(node.clone(), |text| Node::comment(self.mask(text.into()))),
                ),
                None => {
                    let node = attributes::normalize(node, self).with_children(children.drain(..));
                    stack.pop();
                    Some(node)
                }
            };
        }
        finished.map_or_else(|| page.clone(), Html::from_document)
    }
}
