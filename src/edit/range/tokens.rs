//! The markup around two carets as a flat list, which a range edit changes by adding and removing
//! tokens.
//!
//! For `<p>a[b<i>c]d</i></p>` below the `p`, the list is `a`, `b`, `<i>`, `c`, `d`, `</i>`, and the
//! selection is tokens 1 to 3. Only the elements that hold a caret are opened up at first. Runs of
//! other children are single tokens, so a list is short however wide its parent is.

use std::ops::Range;

use super::caret::Caret;
use crate::edit::start_tag::{unique_attributes, with_attributes, with_name};
use crate::parse::reparse::StartTag;
use crate::provenance::{Flags, ParsedNode};
use crate::render::MarkupRules;
use crate::tree::Node;

#[derive(Clone)]
pub(super) struct RangeToken<'a> {
    pub(super) kind: RangeTokenKind<'a>,
    /// Its source, or for a new token the empty range where it goes.
    pub(super) source: Range<usize>,
    /// The markup of a new token.
    pub(super) markup: Option<String>,
    pub(super) is_removed: bool,
}

#[derive(Clone)]
pub(super) enum RangeTokenKind<'a> {
    /// A start tag, with the parsed element unless it is new.
    Open(Node, Option<ParsedNode<'a>>),
    Close(Node),
    /// Some whole children of a parsed container.
    Children(ParsedNode<'a>, Range<usize>),
    /// Part of a parsed text.
    Text(ParsedNode<'a>, Range<usize>),
    /// The children of a document that was parsed from markup to paste.
    Pasted(Node),
}

pub(super) struct RangeTokens<'a> {
    /// The containers from the root down to the one that holds all the tokens, each with the index of
    /// the next.
    pub(super) ancestors: Vec<(ParsedNode<'a>, usize)>,
    /// The children of that last container which the tokens stand for.
    pub(super) replaced: Range<usize>,
    pub(super) list: Vec<RangeToken<'a>>,
    /// The tokens between the carets.
    pub(super) selected: Range<usize>,
    /// Where the carets are in the source.
    pub(super) offsets: Range<usize>,
    pub(super) rules: MarkupRules,
}

impl<'a> RangeTokens<'a> {
    /// The tokens below the carets' ancestor at `depth`, or below their common one if that is higher.
    pub(super) fn around([start, end]: [&Caret<'a>; 2], depth: usize) -> RangeTokens<'a> {
        let shared = start.ancestors.iter().zip(&end.ancestors);
        let shared = shared.take_while(|(a, b)| Node::ptr_eq(a.0.node(), b.0.node())).count();
        let depth = depth.min(shared - 1);
        let is_inside = end.ancestors.len() > depth + 1 || end.in_text > 0;
        let first = start.ancestors[depth].1;
        let replaced = first..first.max(end.ancestors[depth].1 + usize::from(is_inside));
        let parent = start.ancestors[depth].0;
        let mut tokens = RangeTokens {
            ancestors: start.ancestors[..=depth].to_vec(),
            list: Vec::from_iter(RangeToken::children(parent, replaced.clone())),
            replaced,
            selected: 0..0,
            offsets: start.offset..end.offset,
            rules: MarkupRules::for_root(parent.parsed().root()),
        };
        // The second caret is found again, since cutting at the first moves it.
        tokens.cut_at(end, depth);
        let first = tokens.cut_at(start, depth);
        tokens.selected = first..tokens.cut_at(end, depth).max(first);
        tokens
    }

    /// Opens up the tokens that hold `caret`, and returns the index of the token after it.
    fn cut_at(&mut self, caret: &Caret<'a>, depth: usize) -> usize {
        let mut at = 0;
        for (level, &(parent, index)) in caret.ancestors.iter().enumerate().skip(depth) {
            let mut passed = if level == depth { self.replaced.start } else { 0 };
            while passed < index && at < self.list.len() {
                (at, passed) = self.pass_children(at, parent, passed..index);
            }
            let is_last = level + 1 == caret.ancestors.len();
            if !is_last || caret.in_text > 0 {
                self.open_first(at);
                at += usize::from(!is_last);
            }
        }
        while let Some(RangeToken { kind: RangeTokenKind::Text(text, range), source, .. }) =
            self.list.get(at).cloned()
            && range.start < caret.in_text
        {
            at += 1;
            if caret.in_text < range.end {
                let cut = caret.offset.clamp(source.start, source.end);
                let head = RangeToken::old(
                    RangeTokenKind::Text(text, range.start..caret.in_text),
                    source.start..cut,
                );
                let tail = RangeToken::old(
                    RangeTokenKind::Text(text, caret.in_text..range.end),
                    cut..source.end,
                );
                self.list.splice(at - 1..at, [head, tail]);
            }
        }
        at
    }

    /// Passes the first of `children` of `parent`, or as many as the token `at` holds. Returns the
    /// next token and the next child.
    fn pass_children(
        &mut self,
        at: usize,
        parent: ParsedNode<'a>,
        children: Range<usize>,
    ) -> (usize, usize) {
        match self.list[at].kind.clone() {
            RangeTokenKind::Children(_, own) => {
                let end = own.end.min(children.end);
                let halves =
                    [own.start..end, end..own.end].map(|half| RangeToken::children(parent, half));
                self.list.splice(at..=at, halves.into_iter().flatten());
                (at + 1, end)
            }
            RangeTokenKind::Text(text, own) => {
                (at + 1, children.start + usize::from(own.end == text.node().expanded_bytes()))
            }
            _ => (self.closer_of(at) + 1, children.start + 1),
        }
    }

    /// Opens up the first child of the token `at`, unless that has been done.
    fn open_first(&mut self, at: usize) {
        if let Some(RangeToken { kind: RangeTokenKind::Children(parent, own), .. }) =
            self.list.get(at).cloned()
            && let Some(first) = parent.child(own.start)
        {
            let rest = RangeToken::children(parent, own.start + 1..own.end);
            self.list.splice(at..=at, RangeToken::parts_of(first).into_iter().chain(rest));
        }
    }

    /// Makes each selected child a token of its own, and opens up the elements that `opens`.
    pub(super) fn open_selected(&mut self, opens: impl Fn(&Node) -> bool) {
        let mut pending: Vec<RangeToken<'a>> =
            self.list.drain(self.selected.clone()).rev().collect();
        let mut opened = Vec::with_capacity(pending.len());
        while let Some(token) = pending.pop() {
            match token.kind {
                RangeTokenKind::Children(parent, ref own) if own.len() > 1 => pending.extend(
                    own.clone().rev().filter_map(|at| RangeToken::children(parent, at..at + 1)),
                ),
                RangeTokenKind::Children(parent, ref own) => match parent.child(own.start) {
                    Some(child) if child.node().is_container() && opens(child.node()) => {
                        pending.extend(RangeToken::parts_of(child).into_iter().rev())
                    }
                    _ => opened.push(token),
                },
                _ => opened.push(token),
            }
        }
        self.selected.end = self.selected.start + opened.len();
        self.list.splice(self.selected.start..self.selected.start, opened);
    }

    /// Moves the ends of the selection outwards past the start and end tags that pass `test`, so that
    /// an element whose content is all selected is selected whole. Before that, a tag at either end
    /// whose element has nothing selected is left out.
    pub(super) fn select_whole(&mut self, test: impl Fn(&Node) -> bool) {
        let Range { mut start, mut end } = self.selected;
        let opens =
            |at: usize| matches!(&self.list[at].kind, RangeTokenKind::Open(node, _) if test(node));
        let closes =
            |at: usize| matches!(&self.list[at].kind, RangeTokenKind::Close(node) if test(node));
        while start < end && closes(start) {
            start += 1;
        }
        while start < end && opens(end - 1) {
            end -= 1;
        }
        if start < end {
            start -= (0..start).rev().take_while(|&at| opens(at)).count();
            end += (end..self.list.len()).take_while(|&at| closes(at)).count();
            self.offsets = self.list[start].source.start..self.list[end - 1].source.end;
        }
        self.selected = start..end;
    }

    /// The start tags that are open before the token `at`, outermost first.
    pub(super) fn open_before(&self, at: usize) -> Vec<RangeToken<'a>> {
        let mut open = Vec::new();
        for token in self.list[..at].iter().filter(|token| !token.is_removed) {
            match token.kind {
                RangeTokenKind::Open(..) => open.push(token.clone()),
                RangeTokenKind::Close(_) => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    /// The index of the end tag that matches the start tag `at`.
    pub(super) fn closer_of(&self, at: usize) -> usize {
        let mut depth = 0isize;
        let closes = |token: &RangeToken<'_>| {
            depth += token.depth_change();
            depth == 0
        };
        at + self.list[at..].iter().position(closes).unwrap_or(0)
    }

    /// New end tags at `offset` for the start tags `open`.
    pub(super) fn closers(&self, open: &[RangeToken<'a>], offset: usize) -> Vec<RangeToken<'a>> {
        let close = |token: &RangeToken<'a>| match &token.kind {
            RangeTokenKind::Open(node, old) => Some(RangeToken::new(
                RangeTokenKind::Close(node.clone()),
                offset,
                self.end_tag(node, *old),
            )),
            _ => None,
        };
        open.iter().rev().filter_map(close).collect()
    }

    /// Copies at `offset` of the start tags `open`, without the attributes that must stay unique.
    pub(super) fn openers(&self, open: &[RangeToken<'a>], offset: usize) -> Vec<RangeToken<'a>> {
        let copy = |token: &RangeToken<'a>| {
            let RangeTokenKind::Open(node, _) = &token.kind else { return None };
            let unique = unique_attributes(node.name().unwrap_or_default()).iter();
            let copy = unique.fold(node.clone(), |node, name| node.without_attribute(name));
            let markup = self.respelled(token, &copy);
            Some(RangeToken::new(RangeTokenKind::Open(copy, None), offset, markup))
        };
        open.iter().filter_map(copy).collect()
    }

    /// The start tag of `element`, spelled like the start tag `model` as far as the two agree.
    fn respelled(&self, model: &RangeToken<'a>, element: &Node) -> String {
        let RangeTokenKind::Open(old, parsed) = &model.kind else { return self.start_tag(element) };
        let written =
            || parsed.and_then(|own| Some(own.source(StartTag::of(own).range?).into_owned()));
        let Some(tag) = model.markup.clone().or_else(written) else {
            return self.start_tag(element);
        };
        let names = element.attributes().chain(old.attributes()).map(|it| it.name());
        let changed = names.filter(|name| {
            (old.has_attribute(name), old.attribute(name))
                != (element.has_attribute(name), element.attribute(name))
        });
        let value = |name| {
            element.has_attribute(name).then(|| element.attribute(name).unwrap_or_default().into())
        };
        let changes = Vec::from_iter(changed.map(|name| (name, value(name))));
        let tag = with_attributes(&tag, self.rules.syntax(), &changes);
        match element.name().filter(|_| !old.same_name(element)) {
            Some(name) => with_name(&tag, name),
            None => tag.into_owned(),
        }
    }

    /// Makes the start tag `at` that of `element`. Its end tag follows when the edit is committed.
    pub(super) fn retag(&mut self, at: usize, element: Node) {
        if let RangeTokenKind::Open(node, old) = self.list[at].kind.clone()
            && !node.shallow_eq(&element)
        {
            self.list[at].markup = Some(self.respelled(&self.list[at], &element));
            self.list[at].kind = RangeTokenKind::Open(element, old);
        }
    }

    /// Puts the tags of `wrapper` around each of the `runs` of tokens, which are in order.
    pub(super) fn wrap(&mut self, runs: &[Range<usize>], wrapper: &Node) {
        let (old, mut done) = (std::mem::take(&mut self.list), 0);
        for (count, run) in runs.iter().enumerate() {
            // An `id` must stay unique.
            let own = if count == 0 { wrapper.clone() } else { wrapper.without_attribute("id") };
            let (start, end) = (old[run.start].source.start, old[run.end - 1].source.end);
            self.list.extend_from_slice(&old[done..run.start]);
            self.list.push(RangeToken::new(
                RangeTokenKind::Open(own.clone(), None),
                start,
                self.start_tag(&own),
            ));
            self.list.extend_from_slice(&old[run.clone()]);
            self.list.push(RangeToken::new(
                RangeTokenKind::Close(own.clone()),
                end,
                self.end_tag(&own, None),
            ));
            done = run.end;
        }
        self.list.extend_from_slice(&old[done..]);
        let ends = runs.iter().flat_map(|run| [run.start, run.end]);
        let Range { start, end } = self.selected;
        self.selected = start + ends.clone().filter(|&at| at < start).count()
            ..end + ends.filter(|&at| at <= end).count();
    }

    /// Moves the caret out of the elements that pass `test` and that it is at the very start or end of.
    pub(super) fn step_out(&mut self, test: impl Fn(&Node) -> bool) {
        let is_tag = |token: &RangeToken<'_>, change| {
            token.depth_change() == change && token.node().is_some_and(&test)
        };
        let at = self.selected.start;
        let back = self.list[..at].iter().rev().take_while(|token| is_tag(token, 1)).count();
        let on = self.list[at..].iter().take_while(|token| is_tag(token, -1)).count();
        let (at, offset) = match (back, on) {
            (0, 0) => return,
            _ if back >= on => (at - back, self.list[at - back].source.start),
            _ => (at + on, self.list[at + on - 1].source.end),
        };
        (self.selected, self.offsets) = (at..at, offset..offset);
    }

    /// Closes all that is open at the caret and opens it again, with `between` in between. Returns
    /// the index of the token after `between`, or if there is none, after all that is new.
    pub(super) fn split(&mut self, between: Option<RangeToken<'a>>) -> usize {
        let (at, offset) = (self.selected.start, self.offsets.start);
        let open = self.open_before(at);
        let after = at + open.len() + if between.is_some() { 1 } else { open.len() };
        let new = self.closers(&open, offset).into_iter().chain(between);
        let new = Vec::from_iter(new.chain(self.openers(&open, offset)));
        self.list.splice(at..at, new);
        after
    }

    pub(super) fn start_tag(&self, element: &Node) -> String {
        let mut markup = String::new();
        self.rules.write_start_tag(&mut markup, element);
        markup
    }

    /// The end tag of `element`, as the source spells it if it does.
    pub(super) fn end_tag(&self, element: &Node, old: Option<ParsedNode<'a>>) -> String {
        let old = old.filter(|old| old.node().same_name(element));
        let spelled = old.and_then(|old| Some(old.source(old.record().end_tag()?).into_owned()));
        spelled.unwrap_or_else(|| format!("</{}>", element.name().unwrap_or_default()))
    }
}

impl<'a> RangeToken<'a> {
    pub(super) fn new(kind: RangeTokenKind<'a>, offset: usize, markup: String) -> RangeToken<'a> {
        RangeToken { kind, source: offset..offset, markup: Some(markup), is_removed: false }
    }

    /// The element of a tag, or the node of a token that is one child or part of one.
    pub(super) fn node(&self) -> Option<&Node> {
        match &self.kind {
            RangeTokenKind::Open(node, _) | RangeTokenKind::Close(node) => Some(node),
            RangeTokenKind::Children(parent, own) if own.len() == 1 => {
                parent.node().children().get(own.start)
            }
            RangeTokenKind::Text(text, _) => Some(text.node()),
            _ => None,
        }
    }

    /// Whether it is white space and nothing else.
    pub(super) fn is_blank(&self) -> bool {
        match &self.kind {
            RangeTokenKind::Text(text, own) => {
                text.node().as_text().is_some_and(|it| it[own.clone()].trim_ascii().is_empty())
            }
            _ => self.node().is_some_and(super::is_blank),
        }
    }

    /// 1 for a start tag, -1 for an end tag, and otherwise 0.
    pub(super) fn depth_change(&self) -> isize {
        match self.kind {
            RangeTokenKind::Open(..) => 1,
            RangeTokenKind::Close(_) => -1,
            _ => 0,
        }
    }

    fn old(kind: RangeTokenKind<'a>, source: Range<usize>) -> RangeToken<'a> {
        RangeToken { kind, source, markup: None, is_removed: false }
    }

    /// The token for some children, unless there are none.
    fn children(parent: ParsedNode<'a>, own: Range<usize>) -> Option<RangeToken<'a>> {
        let (first, last) = (parent.child(own.start)?, parent.child(own.clone().next_back()?)?);
        let source = first.record().start as usize..last.record().end as usize;
        Some(RangeToken::old(RangeTokenKind::Children(parent, own), source))
    }

    /// The tokens that `node` is made of.
    fn parts_of(node: ParsedNode<'a>) -> Vec<RangeToken<'a>> {
        let (own, bounds) = (node.node(), node.record().bounds());
        if !own.is_container() {
            return vec![RangeToken::old(
                RangeTokenKind::Text(node, 0..own.expanded_bytes()),
                bounds,
            )];
        }
        let start_tag = StartTag::of(node).range.filter(|_| !node.is(Flags::COPY));
        let open = RangeToken::old(
            RangeTokenKind::Open(own.clone(), Some(node)),
            start_tag.unwrap_or(bounds.start..bounds.start),
        );
        let close = RangeToken::old(
            RangeTokenKind::Close(own.clone()),
            node.record().end_tag().unwrap_or(bounds.end..bounds.end),
        );
        [open]
            .into_iter()
            .chain(RangeToken::children(node, 0..own.children().len()))
            .chain([close])
            .collect()
    }
}
