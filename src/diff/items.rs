//! The children of a node as a comparison sees them, with what is ignored taken out.
//!
//! `compare` and `digest` both read children through [`ChildReader`], so they agree on what counts.

use std::borrow::Cow;
use std::ops::Range;

use super::id_names::Renaming;
use super::options::{Scope, names};
use super::whitespace::{Context, collapse};
use super::{DiffOptions, attributes, equivalent};
use crate::html::{Html, noscript};
use crate::select::Selector;
use crate::tree::{AddressMap, AddressSet, Cursor, Node, Path, Walk};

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
    /// Whether the options ignore nothing. It is asked at every node, and slow to work out.
    pub(super) is_exact: bool,
    selected: AddressSet,
    has_hashes: bool,
    /// For each pattern that has a scope: the nodes in it, unless that is all, and its attribute.
    scopes: Vec<(Option<AddressSet>, Option<&'a str>)>,
}

/// The nodes that `selector` matches, and if `with_content`, those below them. A node that occurs
/// twice is among them only if it is so in both places.
fn matches(roots: &[&Node], selector: &Selector, with_content: bool) -> AddressSet {
    let mut counts: AddressMap<isize> = AddressMap::default();
    for root in roots {
        let mut outermost: Option<Path> = None;
        for cursor in Cursor::new(root).select(selector) {
            if with_content {
                let path = cursor.path();
                if outermost.as_ref().is_some_and(|outer| path.starts_with(outer)) {
                    continue;
                }
                outermost = Some(path);
            }
            let most = if with_content { usize::MAX } else { 1 };
            for node in Walk::uncapped(cursor.node()).take(most) {
                *counts.entry(node.address()).or_default() += 1;
            }
        }
    }
    for node in roots.iter().flat_map(|root| Walk::uncapped(root)) {
        counts.entry(node.address()).and_modify(|count| *count -= 1);
    }
    counts.into_iter().filter(|&(_, count)| count == 0).map(|(address, _)| address).collect()
}

impl<'a> ChildReader<'a> {
    pub(super) fn new(roots: &[&Node], options: &'a DiffOptions) -> ChildReader<'a> {
        let selected = options.selectors().flat_map(|own| matches(roots, own, false)).collect();
        let scopes = options.scopes().map(|Scope { selector, attribute }| {
            let nodes = selector.as_ref().map(|own| matches(roots, own, attribute.is_none()));
            (nodes, attribute.as_deref())
        });
        let has_hashes =
            options.ignore_equivalent && roots.iter().any(|it| equivalent::has_hashes(it));
        let is_exact = options.is_exact();
        ChildReader { options, is_exact, selected, has_hashes, scopes: scopes.collect() }
    }

    /// [`Context::inside`], which reads the `style` of `parent`, if white space is ignored at all.
    pub(super) fn inside(&self, context: Context, parent: &Node) -> Context {
        if self.options.ignores_whitespace() { context.inside(parent) } else { context }
    }

    /// `text` without what the patterns match there. It is that of `node`, or of its `attribute`.
    pub(super) fn mask<'t>(
        &self,
        node: &Node,
        attribute: Option<&str>,
        text: Cow<'t, str>,
    ) -> Cow<'t, str> {
        self.options.mask_in(text, &|at| {
            let (nodes, rule) = &self.scopes[at];
            nodes.as_ref().is_none_or(|nodes| nodes.contains(&node.address()))
                && rule.is_none_or(|rule| attribute.is_some_and(|name| names(rule, name)))
        })
    }

    /// The one spelling of the markup that a `noscript` holds as text. A `noscript` in there holds
    /// elements, so this does not recurse further.
    fn noscript(&self, markup: &str) -> Option<String> {
        let options = self.options.clone().ignore_id_names(false);
        Some(options.normalize(&noscript::parse_content(markup)?).to_html())
    }

    /// Whether `node` is passed over whole.
    pub(super) fn is_ignored(&self, node: &Node) -> bool {
        (self.options.ignores_comments() && node.as_comment().is_some())
            || self.selected.contains(&node.address())
    }

    /// The children that count of `parent`, which is in `context`.
    pub(super) fn items<'n>(&self, parent: &'n Node, context: Context) -> Vec<Item<'n>> {
        let (joins, inside) = (self.options.joins_text(), self.inside(context, parent));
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
        let (is_alone, ignores_space) = (items.len() == 1, self.options.ignores_whitespace());
        let is_markup = noscript::holds_markup_as_text(parent, parent.dialect());
        let collapses = ignores_space && !inside.is_verbatim() && !is_markup;
        for item in &mut items {
            item.text = item.text.take().map(|text| match self.mask(item.node, None, text) {
                text if is_alone && is_markup && ignores_space => {
                    self.noscript(&text).map_or(text, Cow::Owned)
                }
                text if is_alone && self.options.ignore_equivalent => {
                    equivalent::code(parent, text, self.has_hashes)
                }
                text => text,
            });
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
        let (normal, _) = self.normalize_traced(page.document(), None);
        let numbers = self.ignore_id_names.then(|| Renaming::by_number(&normal));
        Html::from_document(match numbers {
            Some(numbers) => self.normalize_traced(page.document(), Some(&numbers)).0,
            None => normal,
        })
    }

    /// The normal form of `root`, in which ids keep their names unless there is a `renaming`. With it
    /// come the nodes of `root` that its own stand for, in document order.
    pub(crate) fn normalize_traced<'a>(
        &self,
        root: &'a Node,
        renaming: Option<&Renaming>,
    ) -> (Node, Vec<&'a Node>) {
        let reader = ChildReader::new(&[root], self);
        let open = |node, context| (node, reader.items(node, context).into_iter(), Vec::new());
        let (mut stack, mut origins) = (vec![open(root, Context::default())], vec![root]);
        let mut finished = None;
        while let Some((node, rest, children)) = stack.last_mut() {
            children.extend(finished.take());
            finished = match rest.next().inspect(|item| origins.push(item.node)) {
                Some(Item { text: Some(text), .. }) => Some(Node::text(text)),
                Some(Item { node, context, .. }) if node.is_container() => {
                    stack.push(open(node, context));
                    None
                }
                Some(Item { node, .. }) => Some(node.as_comment().map_or(node.clone(), |text| {
                    Node::comment(reader.mask(node, None, text.into()))
                })),
                None => {
                    let node =
                        attributes::normalize(node, &reader).with_children(children.drain(..));
                    stack.pop();
                    Some(renaming.map(|names| names.apply_to(&node)).unwrap_or(node))
                }
            };
        }
        (finished.unwrap_or_else(|| root.clone()), origins)
    }
}
