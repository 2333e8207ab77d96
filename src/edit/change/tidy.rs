//! The white space that `Edit::tidy` takes away with an element, and puts around an insertion.
//!
//! `perform.rs` calls [`Plan::remove_emptied_lines`] before it gives a container its new children,
//! and `insert.rs` asks for a [`Spacing`]. No line that stays is indented differently.

use std::borrow::Cow;

use super::Place;
use super::action::{Action, Content};
use super::children::VersionBuilder;
use super::lines::{Lines, is_blank, starts_with_line_end, trailing_indent};
use super::plan::{Outcome, Plan};
use crate::Html;
use crate::syntax::{BLANKS, Tag, leading_blanks};
use crate::tree::Node;

/// Where the insertions at one place go, so that each has a line of its own.
pub(super) struct Spacing {
    /// The index of the child that they go before.
    pub(super) index: usize,
    /// The indentation of their lines.
    pub(super) indent: String,
    /// If the place is at the start of a line, that line's indentation, and a line end follows
    /// them. Otherwise it is at the end of one, and a line end comes before them.
    pub(super) displaced_indent: Option<String>,
}

impl Plan<'_> {
    /// The spacing for what is inserted at `place` of `target`, among the children of `parent`.
    /// `None` if it goes in as it is: it is text, or its neighbours have no lines of their own.
    pub(super) fn spacing(&self, target: usize, place: Place, parent: &Node) -> Option<Spacing> {
        let own = &self.targets[target];
        let host = if matches!(place, Place::Start | Place::End) {
            own
        } else {
            &self.targets[own.parent]
        };
        let mut inserted = own.inserted_at(place).peekable();
        inserted.peek().filter(|_| own.is_tidy() && !host.is_preformatted)?;
        if !inserted.all(|content| self.wants_own_line(content)) {
            return None;
        }
        // Rows for a table may be going into its implied `tbody`.
        let original = if parent.tag() == Tag::Tbody && host.node.tag() == Tag::Table {
            parent
        } else {
            host.node
        };
        let lines = Lines::new(self.page, parent, original);
        let (index, len) = (own.index, parent.children().len());
        let line_start = |index, indent| {
            Some(Spacing { index, indent, displaced_indent: Some(lines.indent_before(index)?) })
        };
        let line_end = |index, indent| {
            lines.ends_line(index).then_some(Spacing { index, indent, displaced_indent: None })
        };
        let text_at = |index: usize| parent.children().get(index)?.as_text();
        let is_space = |text: &&str| text.trim_ascii().is_empty();
        match place {
            Place::Before => line_start(index, lines.indent_before(index)?),
            Place::After => {
                let indent = lines.indent_before(index)?;
                line_end(index + 1, indent.clone()).or_else(|| line_start(index + 1, indent))
            }
            _ if len == 1 && text_at(0).is_some_and(|text| is_space(&text)) => {
                let closing = trailing_indent(text_at(0)?)?;
                line_end(
                    0,
                    format!("{closing}{}", if closing.contains('\t') { "\t" } else { "  " }),
                )
            }
            Place::Start => match text_at(0) {
                Some(text) => line_end(
                    0,
                    trailing_indent(&text[..text.len() - text.trim_ascii_start().len()])?.into(),
                ),
                None => line_start(0, lines.indent_before(0)?),
            },
            // Before the closing white space, which in `body` holds that after `</body>` too.
            Place::End if text_at(len.checked_sub(1)?).filter(is_space).is_some() => {
                line_end(len - 1, lines.last_indent(len - 1)?)
            }
            Place::End => {
                let indent = lines.last_indent(len)?;
                line_start(len, indent.clone()).or_else(|| line_end(len, indent))
            }
        }
    }

    fn wants_own_line(&self, content: &Content) -> bool {
        match content {
            Content::Node(node, _) => !node.is_text(),
            // A tag, a comment or template code.
            Content::Markup(markup) => markup.trim_ascii_start().starts_with(['<', '{']),
            Content::Moved(moved) => !self.targets[*moved].node.is_text(),
        }
    }

    /// `markup` as it goes in place of `target`, with its later lines indented like the target.
    pub(super) fn fitted_in_place_of<'m>(&self, target: usize, markup: &'m str) -> Cow<'m, str> {
        let (own, parent) = (&self.targets[target], &self.targets[self.targets[target].parent]);
        let is_tidy = own.is_tidy() && !parent.is_preformatted;
        let indent = is_tidy
            .then(|| Lines::new(self.page, parent.node, parent.node).indent_before(own.index));
        indent.flatten().map_or(markup.into(), |indent| indented(markup, &indent))
    }

    /// Trims the text around the children of `parent` that are removed, moved away or unwrapped,
    /// where that would leave an empty line.
    pub(super) fn remove_emptied_lines(&mut self, parent: usize, builder: &mut VersionBuilder) {
        let own = &self.targets[parent];
        let tidy = own.children.iter().filter(|&(_, child)| {
            let child = &self.targets[child];
            child.is_tidy()
                && !(child.leaves_nothing() && child.actions.iter().any(Action::inserts_sibling))
        });
        let tidy: Vec<_> = tidy.filter(|_| !own.is_preformatted).collect();
        if tidy.is_empty() {
            return;
        }
        let (page, node) = (self.page, own.node);
        let lines = Lines::new(page, node, node);
        let (gone, others): (Vec<_>, Vec<_>) =
            tidy.into_iter().partition(|&(_, child)| self.targets[child].leaves_nothing());
        let only_blanks_at =
            |index| node.children().get(index).and_then(Node::as_text).is_some_and(is_blank);
        let share_a_line = |&(a, _): &(usize, usize), &(b, _): &(usize, usize)| {
            b == a + 1 || (b == a + 2 && only_blanks_at(a + 1))
        };
        // An element whose end tag is left out holds the end of its own line.
        let ends_own_line = |index: usize| {
            node.children()[index].is_element() && lines.indent_before(index + 1).is_some()
        };

        for run in gone.chunk_by(|a, b| share_a_line(a, b) && !ends_own_line(a.0)) {
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            let Some(indent) = lines.indent_before(first) else { continue };
            if let Some(next_indent) = lines.indent_before(last + 1).filter(|_| ends_own_line(last))
            {
                let stays =
                    |index: &usize| gone.binary_search_by_key(index, |(at, _)| *at).is_err();
                // The indentation that is left belongs to the next line now, unless that goes too.
                if stays(&(last + 1)) {
                    let previous = (0..first).rev().find(stays);
                    self.trim_child(parent, previous, builder, |text| {
                        with_indent(text, &next_indent)
                    });
                }
            } else if lines.ends_line(last + 1) {
                for between in (first..last).filter(|index| only_blanks_at(*index)) {
                    self.trim_child(parent, Some(between), builder, |_| Some(String::new()));
                }
                let took_line_end = self.remove_line_start(parent, first, builder);
                self.trim_child(parent, Some(last + 1), builder, |text| {
                    Some(if took_line_end {
                        text.trim_start_matches(BLANKS).into()
                    } else {
                        without_line_end(text, &indent)?
                    })
                });
            }
        }
        for (index, child) in others {
            let Outcome::ChildrenOf(mut inner) = self.targets[child].outcome.clone() else {
                continue;
            };
            let starts_alone =
                inner.children().first().and_then(Node::as_text).is_some_and(starts_with_line_end);
            if lines.ends_line(index + 1) {
                let last = inner.children().len() - 1;
                inner = with_trimmed_child(&inner, last, builder, without_line_start);
            }
            if let Some(indent) = lines.indent_before(index).filter(|_| starts_alone)
                && !self.remove_line_start(parent, index, builder)
            {
                inner =
                    with_trimmed_child(&inner, 0, builder, |text| without_line_end(text, &indent));
            }
            self.targets[child].outcome = Outcome::ChildrenOf(inner);
        }
    }

    /// Takes the line end and the indentation from the text before child `index`, if it has them.
    fn remove_line_start(
        &mut self,
        parent: usize,
        index: usize,
        builder: &mut VersionBuilder,
    ) -> bool {
        let previous =
            index.checked_sub(1).filter(|at| self.targets[parent].node.children()[*at].is_text());
        self.trim_child(parent, previous, builder, without_line_start)
    }

    /// Changes the text that a child of `parent` is or ends with, and says whether `trim` did so.
    fn trim_child(
        &mut self,
        parent: usize,
        index: Option<usize>,
        builder: &mut VersionBuilder,
        trim: impl FnOnce(&str) -> Option<String>,
    ) -> bool {
        let Some(child) = index.and_then(|index| self.finished_child(parent, index)) else {
            return false;
        };
        let Outcome::One(node) = &self.targets[child].outcome else { return false };
        let Some(trimmed) = with_last_text(node, builder, trim) else { return false };
        let is_empty = trimmed.as_text() == Some("");
        self.targets[child].outcome =
            if is_empty { Outcome::default() } else { Outcome::One(trimmed) };
        true
    }
}

/// `node` with `change` made to the text that it is or ends with; `None` if that makes none.
pub(super) fn with_last_text(
    node: &Node,
    builder: &mut VersionBuilder,
    change: impl FnOnce(&str) -> Option<String>,
) -> Option<Node> {
    let mut way_down: Vec<&Node> =
        std::iter::successors(Some(node), |it| it.children().iter().next_back()).collect();
    let old = way_down.pop()?;
    let text = change(old.as_text()?).filter(|text| Some(&**text) != old.as_text())?;
    let text = builder.derivations.derive(Node::text(text), old);
    Some(way_down.into_iter().rev().fold(text, |child, parent| {
        let len = parent.children().len();
        builder.derivations.derive(parent.splice_children(len - 1..len, [child]), parent)
    }))
}

/// The content of an unwrapped element, with `trim` made to its child at `index` if that is text.
fn with_trimmed_child(
    inner: &Node,
    index: usize,
    builder: &mut VersionBuilder,
    trim: impl FnOnce(&str) -> Option<String>,
) -> Node {
    let old = inner.children().get(index).filter(|child| child.is_text());
    match old.and_then(|old| with_last_text(old, builder, trim)) {
        Some(new) => inner
            .splice_children(index..index + 1, Some(new).filter(|new| new.as_text() != Some(""))),
        None => inner.clone(),
    }
}

/// `text`, which ends at the start of a line, with that line indented by `indent`.
pub(super) fn with_indent(text: &str, indent: &str) -> Option<String> {
    Some([text.strip_suffix(trailing_indent(text)?)?, indent].concat())
}

/// `text` without the line end and the indentation that it ends with.
fn without_line_start(text: &str) -> Option<String> {
    text.trim_end_matches(BLANKS).strip_suffix('\n').map(Into::into)
}

/// `text` without the line end that it begins with. The removed line's `indent` is out of reach, so
/// it takes the place of as much of the next line's.
fn without_line_end(text: &str, indent: &str) -> Option<String> {
    let line = text.trim_start_matches(BLANKS).strip_prefix('\n')?;
    Some(line[leading_blanks(line).len().min(indent.len())..].into())
}

/// `markup` without the white space around it, and with `indent` before each line but the first.
pub(super) fn indented<'m>(markup: &'m str, indent: &str) -> Cow<'m, str> {
    let own_indent = trailing_indent(&format!(
        "\n{}",
        &markup[..markup.len() - markup.trim_ascii_start().len()]
    ))
    .map(str::to_owned);
    let markup = markup.trim_ascii();
    // In these, in a script's template literals and in a value, indentation is content.
    let lowercase = markup.to_ascii_lowercase();
    let has_long_value = |node: &Node| {
        node.attributes().any(|it| it.value().is_some_and(|value| value.contains('\n')))
    };
    if ["<pre", "<textarea", "<listing", "<xmp", "`", "<<<", "<<~", "<<-"]
        .iter()
        .any(|it| lowercase.contains(it))
        || (markup.contains('\n') && Html::parse(markup).walk().any(has_long_value))
    {
        return markup.into();
    }
    let mut lines = markup.lines();
    let first = lines.next().unwrap_or_default().to_owned();
    let add_line = |all: String, line: &str| match line
        .strip_prefix(own_indent.as_deref().unwrap_or_default())
        .unwrap_or(line)
    {
        "" => all + "\n",
        line => all + "\n" + indent + line,
    };
    lines.fold(first, add_line).into()
}
