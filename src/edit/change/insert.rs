//! Turns a target's insertions and wrappers into nodes, for `perform.rs`.

use std::mem::take;

use super::Place;
use super::action::{Action, Content};
use super::admit::admit;
use super::children::{VersionBuilder, content_of};
use super::error::Refusal;
use super::markup::{ParsedMarkup, parse_whole_in};
use super::plan::{Outcome, Plan};
use super::tidy::{Spacing, indented, with_indent, with_last_text};
use crate::syntax::Tag;
use crate::tree::{Category, Node};

impl Plan<'_> {
    /// The nodes that go to a `place` of `target`, where their parent is `parent`. With a
    /// `spacing`, the white space that gives each insertion a line is among them.
    fn inserted(
        &mut self,
        target: usize,
        place: Place,
        parent: &Node,
        spacing: Option<&Spacing>,
        builder: &mut VersionBuilder,
    ) -> Result<Vec<Node>, Refusal> {
        let mut nodes = Vec::new();
        let host = match place {
            Place::Start | Place::End => target,
            Place::Before | Place::After => self.targets[target].parent,
        };
        let new_line = |indent: &String| Node::text(format!("\n{indent}"));
        for at in 0..self.targets[target].actions.len() {
            let content = match &self.targets[target].actions[at] {
                Action::Insert(at, content) if *at == place => content,
                _ => continue,
            };
            let is_at_line_start =
                |it: &&Spacing| nodes.is_empty() && it.displaced_indent.is_some();
            let line_end =
                spacing.filter(|it| !is_at_line_start(it)).map(|it| new_line(&it.indent));
            nodes.extend(line_end);
            match content {
                Content::Node(node, _) => match admit(node.clone(), None, builder)? {
                    all if all.category() == Category::Document => {
                        nodes.extend(all.children().to_vec())
                    }
                    node => nodes.push(node),
                },
                Content::Markup(markup) => {
                    let markup = spacing.map_or(markup.into(), |it| indented(markup, &it.indent));
                    let parsed =
                        parse_whole_in(&markup, parent, self.targets[host].is_in_form, self.page)?;
                    nodes.extend(self.note_parsed(parsed));
                }
                &Content::Moved(moved) => {
                    if let Outcome::One(node) = take(&mut self.targets[moved].outcome) {
                        nodes.push(node);
                    }
                }
            }
        }
        nodes.extend(spacing.and_then(|it| it.displaced_indent.as_ref()).map(new_line));
        Ok(nodes)
    }

    /// The nodes that go before `target` and after it, among the children of `parent`.
    pub(super) fn inserted_beside(
        &mut self,
        target: usize,
        parent: &Node,
        builder: &mut VersionBuilder,
    ) -> Result<(Vec<Node>, Vec<Node>), Refusal> {
        let own = &self.targets[target];
        if !own.actions.iter().any(Action::inserts_sibling) {
            return Ok(Default::default());
        }
        let is_gone = own.leaves_nothing();
        let [at_start, at_end] =
            [Place::Before, Place::After].map(|it| self.spacing(target, it, parent));
        let mut before =
            self.inserted(target, Place::Before, parent, at_start.as_ref(), builder)?;
        let mut after = self.inserted(target, Place::After, parent, at_end.as_ref(), builder)?;
        match (at_start, at_end) {
            // The insertions take over the line of a target that is gone.
            (Some(_), _) if is_gone => drop(before.pop()),
            (_, Some(Spacing { displaced_indent: None, .. })) if is_gone => drop(after.remove(0)),
            // The target has no end tag, and holds the indentation of the next line.
            (_, Some(Spacing { displaced_indent: Some(_), indent, .. })) => {
                if let Outcome::One(node) = &mut self.targets[target].outcome
                    && let Some(reindented) =
                        with_last_text(node, builder, |it| with_indent(it, &indent))
                {
                    *node = reindented;
                }
            }
            _ => {}
        }
        Ok((before, after))
    }

    /// `host`, which holds the content of `target`, with the insertions at its start and its end.
    pub(super) fn with_insertions(
        &mut self,
        target: usize,
        host: &Node,
        builder: &mut VersionBuilder,
    ) -> Result<Node, Refusal> {
        if let Some(index) = self.implied_tbody_for_rows(target, host) {
            let tbody = self.with_insertions(target, &host.children()[index], builder)?;
            return builder.splice(host, index..index + 1, [tbody]);
        }
        let [at_start, at_end] =
            [Place::Start, Place::End].map(|it| self.spacing(target, it, host));
        let start = self.inserted(target, Place::Start, host, at_start.as_ref(), builder)?;
        let end = self.inserted(target, Place::End, host, at_end.as_ref(), builder)?;
        if start.is_empty() && end.is_empty() {
            return Ok(host.clone());
        }
        let index = at_end.as_ref().map_or(host.children().len(), |it| it.index);
        // The end tag's indentation becomes that of the new line.
        let reindented = at_end.filter(|it| it.displaced_indent.is_some()).and_then(|it| {
            with_last_text(host.children().get(index - 1)?, builder, |text| {
                with_indent(text, &it.indent)
            })
        });
        let mut row = builder.children_for(host);
        row.put(0..0, start);
        row.put(
            index - usize::from(reindented.is_some())..index,
            reindented.into_iter().chain(end),
        );
        if self.targets[target].is_loose {
            row.finish_loosely(builder)
        } else {
            row.finish(builder)
        }
    }

    /// The index of the one `tbody` in `table`, if it has no tag and `target` is given only rows.
    fn implied_tbody_for_rows(&self, target: usize, table: &Node) -> Option<usize> {
        let own = &self.targets[target];
        if table.html_tag() != Tag::Table || own.is_loose {
            return None;
        }
        let is_row = |content: &Content| {
            let Content::Markup(markup) = content else { return false };
            markup.trim_ascii_start().get(..3).is_some_and(|it| it.eq_ignore_ascii_case("<tr"))
        };
        let only_tbody = |table: &Node| {
            let mut bodies =
                (0usize..).zip(table.children()).filter(|(_, it)| it.tag() == Tag::Tbody);
            bodies.next().filter(|_| bodies.next().is_none()).map(|(index, _)| index)
        };
        let original = own.node.children().get(only_tbody(own.node)?)?;
        let is_implied =
            self.page.dialect().is_standard() && self.page.start_tag_span(original).is_none();
        let mut inserted = own.inserted_at(Place::Start).chain(own.inserted_at(Place::End));
        only_tbody(table).filter(|_| is_implied && inserted.all(is_row))
    }

    /// What `markup` means in place of `target`.
    pub(super) fn parsed_in_place_of(
        &mut self,
        target: usize,
        markup: &str,
    ) -> Result<Vec<Node>, Refusal> {
        let parent = &self.targets[self.targets[target].parent];
        let parsed = parse_whole_in(markup, parent.node, parent.is_in_form, self.page)?;
        Ok(self.note_parsed(parsed))
    }

    /// The top-level nodes of `markup`, which the new version will know the spelling of.
    pub(super) fn note_parsed(&mut self, markup: ParsedMarkup) -> Vec<Node> {
        let nodes = markup.document.children().to_vec();
        self.parsed.push(markup);
        nodes
    }
}

pub(super) const NOT_A_WRAPPER: &str = "a wrapper must be one element, such as <div></div>";

/// The one element among the `parsed` nodes, with `node` last in it. Where all that it holds is an
/// element with no text, as in `<div><p></p></div>`, `node` goes into that one.
pub(super) fn wrapped(
    node: Node,
    parsed: &[Node],
    builder: &mut VersionBuilder,
) -> Result<Node, Refusal> {
    let outer = match parsed {
        [outer] if outer.is_element() => outer,
        _ => return Err(Refusal::WrongTarget(NOT_A_WRAPPER)),
    };
    let rules = builder.rules;
    let is_space = |node: &Node| node.as_text().is_some_and(|text| text.trim_ascii().is_empty());
    // Each wrapper, with the index of the next among its children.
    let mut way_down = Vec::new();
    let mut inner = outer;
    loop {
        let mut content =
            content_of(inner).children().iter().enumerate().filter(|(_, it)| !is_space(it));
        let (Some((index, only)), None) = (content.next(), content.next()) else { break };
        let has_text = only.children().iter().any(|it| it.is_text() && !is_space(it));
        if !only.is_element() || has_text || rules.is_void(only) || rules.holds_only_text(only) {
            break;
        }
        way_down.push((inner, index));
        inner = only;
    }
    let len = content_of(inner).children().len();
    let innermost = builder.splice(inner, len..len, [node])?;
    way_down.into_iter().rev().try_fold(innermost, |child, (parent, index)| {
        builder.splice(parent, index..index + 1, [child])
    })
}
