//! Indents what a rule wraps, and takes a step of indentation from what it unwraps.
//!
//! Both change only the blanks at the starts of lines, and only where a browser shows none of them.

use std::ops::Range;

use ahash::AHashSet;

use super::layout::{Layout, ends_line};
use super::row::{BREAKS, keeps_space};
use super::spelling::Spelling;
use crate::Html;
use crate::edit::EditError;
use crate::edit::change::as_group;
use crate::provenance::Splice;
use crate::syntax::Tag;
use crate::tree::{Node, Walk};

/// Wrappers nested deeper than this indent no further, or the result would grow as a square.
const MOST_STEPS: usize = 32;

impl Html {
    /// This version, whose spans are up to date, with the content of each of `elements` indented like
    /// the element itself, ready for its tags to go.
    pub(crate) fn with_content_outdented(&self, elements: &[&Node]) -> Result<Html, EditError> {
        let spelling = Spelling::of(self);
        let layout = Layout::of(&spelling);
        let step_of = |element: &&Node| {
            let (start, end) =
                (self.start_tag_span(element)?.bytes(), self.end_tag_span(element)?.bytes());
            let first = layout.movable_lines(start.end..end.start).next()?;
            let (outer, inner) = (layout.indent(start.start), layout.indent(first));
            let is_block = layout.has_own_lines(&start) && layout.has_own_lines(&end);
            (is_block && inner.len() > outer.len() && inner.starts_with(outer))
                .then(|| (start.end..layout.line_start(end.start), inner, outer.len()))
        };
        let leaves_no_tags = |it: &&&Node| as_group(it, self.syntax()).is_none();
        let mut steps = elements.iter().filter(leaves_no_tags).filter_map(step_of).peekable();
        let (mut open, mut splices) =
            (Vec::<(Range<usize>, &str, usize)>::new(), Vec::<Splice>::new());
        for line in layout.movable_lines(0..layout.source.len()) {
            while open.last().is_some_and(|(range, ..)| range.end <= line) {
                open.pop();
            }
            open.extend(std::iter::from_fn(|| steps.next_if(|(range, ..)| range.start < line)));
            let mut done = 0;
            for (_, inner, kept) in
                open.iter().take_while(|(_, inner, _)| layout.source[line..].starts_with(inner))
            {
                if *kept >= done {
                    splices.push(Splice::new(line + kept..line + inner.len(), ""));
                    done = inner.len();
                }
            }
        }
        self.respelled(&splices)
    }

    /// This version, in which the `elements` of `earlier` have been wrapped, with each that has several
    /// lines indented inside its wrapper.
    pub(crate) fn with_wrapped_indented(
        &self,
        earlier: &Html,
        elements: &[&Node],
    ) -> Result<Html, EditError> {
        let Ok(page) = self.refresh_spans() else { return Ok(self.clone()) };
        let identity = |node| earlier.provenance().identity(node);
        let old: AHashSet<_> = Walk::uncapped(earlier.document()).filter_map(identity).collect();
        let wrapped: AHashSet<_> = elements.iter().copied().filter_map(identity).collect();
        let spelling = Spelling::of(&page);
        let layout = Layout::of(&spelling);

        // Each wrapped element's bytes, after those of its wrappers from the outside in.
        let mut chains: Vec<Vec<Range<usize>>> = Vec::new();
        let (mut walk, mut ancestors) = (Walk::uncapped(page.document()), Vec::<&Node>::new());
        while let Some(node) = walk.next() {
            ancestors.truncate(walk.depth());
            ancestors.push(node);
            let is_among = |set: &AHashSet<_>, node| {
                page.provenance().identity(node).is_some_and(|it| set.contains(&it))
            };
            if !is_among(&wrapped, node) {
                continue;
            }
            let wrappers = ancestors
                .iter()
                .rev()
                .skip(1)
                .take_while(|it| it.is_element() && !is_among(&old, it));
            let nodes = &ancestors[ancestors.len() - 1 - wrappers.count()..];
            let chain: Vec<_> = nodes.iter().filter_map(|it| spelling.node(it)).collect();
            let [outer, .., inner] = &chain[..] else { continue };
            let hides_space = BREAKS.contains(node.tag())
                || nodes[..nodes.len() - 1].iter().all(|it| {
                    BREAKS.contains(it.tag()) || matches!(it.tag(), Tag::Other | Tag::Picture)
                });
            // A line break inside template code is no layout of the markup.
            let has_lines = layout.line_start(inner.end) > inner.start
                && (page.syntax().is_none()
                    || layout.movable_lines(inner.clone()).next().is_some());
            let is_inline = layout.line_start(inner.start) <= outer.start
                && !ends_line(&layout.source[inner.end..]);
            // A line end after a `pre` that has no end tag would be a part of its text.
            let is_open = |it: &&Node| page.end_tag_span(it).is_none();
            let last_nodes = std::iter::successors(Some(node), |it| it.children().last());
            if hides_space
                && !last_nodes.take_while(is_open).any(keeps_space)
                && has_lines
                && is_inline
                && layout.has_own_lines(outer)
                && !nodes[..nodes.len() - 1].iter().any(|it| keeps_space(it))
            {
                chains.push(chain);
            }
        }

        let (unit, mut splices) = (layout.unit().unwrap_or("  "), Vec::new());
        // Where the number of steps changes, by how much, and the indentation of a new line there.
        let mut turns: Vec<(usize, isize, Option<&str>)> = Vec::new();
        for chain in &chains {
            let indent = Some(layout.indent(chain[0].start));
            turns.extend(
                chain[1..].iter().flat_map(|it| [(it.start, 1, indent), (it.end, -1, indent)]),
            );
        }
        turns.extend(layout.movable_lines(0..layout.source.len()).map(|start| (start, 0, None)));
        turns.sort_by_key(|turn| turn.0);
        let mut steps = 0usize;
        for (at, change, indent) in turns {
            steps = steps.saturating_add_signed(change);
            let more = unit.repeat(steps.min(MOST_STEPS));
            let text =
                indent.map_or(more.clone(), |indent| format!("{}{indent}{more}", layout.newline));
            splices.extend((!text.is_empty()).then(|| Splice::new(at..at, text)));
        }
        page.respelled(&splices)
    }
}
