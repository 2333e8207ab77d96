//! Looking up the parsed nodes that a version's nodes stand for, and the source that each covers.
//!
//! An origin gives only an address. Finding the node and its parent from that takes a search by
//! offset, or if there are many such searches an index. A record is not always a node's own stretch
//! of source either: a copy's begins at the original, and a body's runs past `</body>`.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;

use ahash::{AHashMap, AHashSet};

use super::after_body::AfterBody;
use super::content_of;
use crate::parse::reparse::StartTag;
use crate::provenance::{Flags, ParsedNode, ParsedSource, SourceRef};
use crate::render::MarkupRules;
use crate::syntax::Tag;
use crate::tree::{Address, Node};

/// A node of one parsed source. The same node can be in the page's and in some inserted markup's.
type Key = (usize, Address);

/// A search by offset takes about as long at each level as indexing this many nodes.
const SEARCH_STEP_COST: usize = 8;

pub(super) struct OldNodes<'a> {
    /// The page's own source, as opposed to inserted markup.
    page: &'a ParsedSource,
    rules: MarkupRules,
    after_body: OnceCell<Option<AfterBody>>,
    /// Each node found so far, with its parent.
    found: RefCell<AHashMap<Key, [ParsedNode<'a>; 2]>>,
    indexed: RefCell<AHashSet<usize>>,
    search_cost: Cell<usize>,
    /// The true starts and ends of misnested elements, since each may be a long way down.
    misnested: [RefCell<AHashMap<Key, usize>>; 2],
}

fn source_key(parsed: &ParsedSource) -> usize {
    std::ptr::from_ref(parsed).addr()
}

fn key(old: ParsedNode<'_>) -> Key {
    (source_key(old.parsed()), old.node().address())
}

/// The parsed node whose children are written inside the tags of `old`.
pub(super) fn old_content_of(old: ParsedNode<'_>) -> ParsedNode<'_> {
    let has_content = !Node::ptr_eq(content_of(old.node()), old.node());
    has_content.then(|| old.child(0)).flatten().unwrap_or(old)
}

impl<'a> OldNodes<'a> {
    pub(super) fn new(page: &'a ParsedSource, rules: MarkupRules) -> OldNodes<'a> {
        OldNodes {
            page,
            rules,
            after_body: OnceCell::new(),
            found: RefCell::default(),
            indexed: RefCell::default(),
            search_cost: Cell::new(0),
            misnested: Default::default(),
        }
    }

    pub(super) fn after_body(&self) -> Option<&AfterBody> {
        self.after_body.get_or_init(|| AfterBody::of(self.page, self.rules)).as_ref()
    }

    /// The node that `source` names, and then its parent. `None` for a root.
    pub(super) fn find(&self, source: SourceRef<'a>) -> Option<[ParsedNode<'a>; 2]> {
        let lookup =
            || self.found.borrow().get(&(source_key(source.parsed), source.address)).copied();
        if source.address == source.parsed.root().address() {
            return None;
        }
        let searched = || {
            self.search(source);
            lookup()
        };
        lookup().or_else(searched).or_else(|| {
            self.index(source.parsed);
            lookup()
        })
    }

    pub(super) fn parent(&self, old: ParsedNode<'a>) -> Option<ParsedNode<'a>> {
        let source = SourceRef { parsed: old.parsed(), address: old.node().address() };
        self.find(source).map(|[_, parent]| parent)
    }

    /// Frees what has been found if that is large, before a parse that needs as much memory again.
    pub(super) fn forget_if_many(&self) {
        if self.found.borrow().len() > 1 << 16 {
            self.found.take();
            self.indexed.take();
        }
    }

    /// Notes where a child is, to spare a search for it.
    pub(super) fn note(&self, child: ParsedNode<'a>, parent: ParsedNode<'a>) {
        self.found.borrow_mut().insert(key(child), [child, parent]);
    }

    /// Goes down towards the start of a node, which finds it unless the parser moved it.
    fn search(&self, SourceRef { parsed, address }: SourceRef<'a>) {
        let Some(record) = parsed.record(address) else { return };
        let ends_by = parsed.ends_by(record.start as usize);
        let mut parent = parsed.root_node();
        while self.search_cost.get() < parsed.root().expanded_nodes()
            && let Some(child) = parent.child(parent.node().children().partition_point(&ends_by))
        {
            self.search_cost.set(self.search_cost.get() + SEARCH_STEP_COST);
            self.note(child, parent);
            if child.node().address() == address {
                return;
            }
            parent = child;
        }
    }

    fn index(&self, parsed: &'a ParsedSource) {
        if self.indexed.borrow_mut().insert(source_key(parsed)) {
            for parent in parsed.post_order() {
                parent.children().for_each(|child| self.note(child, parent));
            }
        }
    }

    /// The stretch of source that holds `old` and all below it.
    pub(super) fn range(&self, old: ParsedNode<'a>) -> Range<usize> {
        let start = self.start(old);
        start..self.end(old).max(start)
    }

    /// Where `old` begins: at its start tag, or where one would stand.
    pub(super) fn start(&self, old: ParsedNode<'a>) -> usize {
        let own = |old: ParsedNode<'a>| match old.is(Flags::COPY) {
            false => old.record().start as usize,
            true if !old.is(Flags::CUT_SHORT) => old.record().content_end as usize,
            // The adoption agency puts such a copy at the start of a block.
            true => {
                let tag = self.parent(old).and_then(|parent| StartTag::of(parent).range);
                tag.map_or(old.record().end as usize, |tag| tag.end)
            }
        };
        let inner = |old: ParsedNode<'a>| old.is(Flags::COPY).then(|| old.child(0)).flatten();
        self.before_body_end(old, descend(old, &self.misnested[0], inner, own))
    }

    /// Where `old` ends: after its end tag, or where one would stand.
    pub(super) fn end(&self, old: ParsedNode<'a>) -> usize {
        let own = |old: ParsedNode<'a>| match old.is(Flags::COPY) && old.is(Flags::CUT_SHORT) {
            true => self.start(old),
            false => old.record().bounds().end,
        };
        let inner =
            |old: ParsedNode<'a>| old.is(Flags::CUT_SHORT).then(|| old.last_child()).flatten();
        match self.end_tag(old) {
            Some(tag) => tag.end,
            None if old.node().html_tag() == Tag::Html => own(old),
            None => self.before_body_end(old, descend(old, &self.misnested[1], inner, own)),
        }
    }

    pub(super) fn content_end(&self, old: ParsedNode<'a>) -> usize {
        self.end_tag(old).map_or_else(|| self.end(old), |tag| tag.start)
    }

    pub(super) fn end_tag(&self, old: ParsedNode<'a>) -> Option<Range<usize>> {
        match (self.after_body_of(old), old.node().html_tag()) {
            (Some(after), Tag::Body) => after.body_end_tag.clone(),
            (Some(after), Tag::Html) => after.html_end_tag.clone(),
            _ => old.record().end_tag(),
        }
    }

    /// `text`, which stands for the parsed text `old`, without any white space from after the body.
    pub(super) fn trim<'t>(&self, text: &'t str, old: Option<Address>) -> &'t str {
        self.after_body().map_or(text, |after| after.trim(text, old))
    }

    /// `offset`, or the end of the body if that comes first and `old` is in the body.
    fn before_body_end(&self, old: ParsedNode<'a>, offset: usize) -> usize {
        let is_content = old.node().is_text() || old.node().is_element();
        self.after_body_of(old)
            .filter(|_| is_content)
            .map_or(offset, |after| offset.min(after.start))
    }

    fn after_body_of(&self, old: ParsedNode<'a>) -> Option<&AfterBody> {
        self.after_body().filter(|_| std::ptr::eq(old.parsed(), self.page))
    }
}

/// The `own` offset of the last node that `inner` leads to from `old`, which is remembered for each
/// node on the way.
fn descend<'a>(
    mut old: ParsedNode<'a>,
    memory: &RefCell<AHashMap<Key, usize>>,
    inner: impl Fn(ParsedNode<'a>) -> Option<ParsedNode<'a>>,
    own: impl Fn(ParsedNode<'a>) -> usize,
) -> usize {
    let mut passed = Vec::new();
    let offset = loop {
        let Some(next) = inner(old) else { break own(old) };
        if let Some(&known) = memory.borrow().get(&key(old)) {
            break known;
        }
        passed.push(key(old));
        old = next;
    };
    memory.borrow_mut().extend(passed.into_iter().map(|key| (key, offset)));
    offset
}
