//! The proof that a rewrite of the source reads back as it was meant.
//!
//! A page's outline lists its elements, its code and where it has text, in the order of the source
//! and each with its depth. `replace.rs` puts together the outline that it means from pieces of the old
//! one and of the replacement, and compares that with the outline of the new parse. They differ if,
//! say, a `div` put in a `p` has closed it, or a word has run into a directive.

use std::ops::Range;

use super::spelling::Spelling;
use crate::provenance::Flags;
use crate::syntax::{Tag, lowercase_ascii};
use crate::tree::{Category, Walk};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mark {
    /// How many elements that have a start tag are around it.
    pub(super) depth: usize,
    pub(super) kind: MarkKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum MarkKind {
    Element(String),
    /// Text that is not blank, or a comment.
    Text,
    /// Without white space, since `}` and `@else {` are one piece of code when they meet.
    Code(String),
}

impl Mark {
    pub(super) fn element(depth: usize, name: &str) -> Mark {
        Mark { depth, kind: MarkKind::Element(lowercase_ascii(name)) }
    }

    pub(super) fn text(depth: usize) -> Mark {
        Mark { depth, kind: MarkKind::Text }
    }

    pub(super) fn code(depth: usize, code: &str) -> Mark {
        Mark { depth, kind: MarkKind::Code(code.split_ascii_whitespace().collect()) }
    }

    pub(super) fn describe(&self) -> String {
        match &self.kind {
            MarkKind::Element(name) => format!("the <{name}>"),
            MarkKind::Text => "some text".into(),
            MarkKind::Code(code) => {
                format!("the code `{}`", crate::syntax::prefix_within(code, 60))
            }
        }
    }
}

/// The marks of a page, each with its bytes. Those of an element are only its first.
pub(super) struct Outline(Vec<(Range<usize>, Mark)>);

impl Outline {
    pub(super) fn of(spelling: &Spelling<'_>) -> Outline {
        let (mut marks, mut walk) = (Vec::new(), Walk::uncapped(spelling.page.document()));
        // For each level of the walk, the depth of the marks in it.
        let mut depths = vec![0];
        while let Some(node) = walk.next() {
            depths.truncate(walk.depth() + 1);
            let depth = depths.last().copied().unwrap_or(0);
            let record = spelling.page.provenance().record(node);
            let record = record.filter(|it| {
                !node.is_element() || it.range().is_some() && !it.flags.has(Flags::COPY)
            });
            depths.push(depth + usize::from(node.is_element() && record.is_some()));
            let Some(bytes) = record.map(|it| it.bounds()) else { continue };
            let first = bytes.start..bytes.start + 1;
            marks.push(match node.category() {
                Category::Document | Category::TemplateContent => continue,
                Category::Element => (first, Mark::element(depth, node.name().unwrap_or_default())),
                Category::Code => (first, Mark::code(depth, node.as_code().unwrap_or_default())),
                Category::Text if node.as_text().is_some_and(|it| it.trim_ascii().is_empty()) => {
                    continue;
                }
                Category::Text => {
                    let bytes = spelling.trim_end(bytes);
                    (
                        bytes.end - spelling.source[bytes.clone()].trim_ascii_start().len()
                            ..bytes.end,
                        Mark::text(depth),
                    )
                }
                _ => (first, Mark::text(depth)),
            });
        }
        marks.sort_by_key(|(bytes, _)| bytes.start);
        Outline(marks)
    }

    /// The marks that `range` of `source` has some of.
    pub(super) fn within<'o>(
        &'o self,
        range: Range<usize>,
        source: &'o str,
    ) -> impl Iterator<Item = &'o Mark> {
        let first = self.0.partition_point(|(bytes, _)| bytes.start < range.start);
        let cut = self.0[..first].last().filter(|(bytes, _)| {
            source
                .get(range.start..bytes.end.min(range.end))
                .is_some_and(|it| !it.trim_ascii_start().is_empty())
        });
        let whole = self.0[first..].iter().take_while(move |(bytes, _)| bytes.start < range.end);
        cut.into_iter().chain(whole).map(|(_, mark)| mark)
    }

    /// The first of the `meant` marks that this outline does not have in its place, with its label. If it
    /// has more than those, it is the first of them, with the last label.
    pub(super) fn first_difference<L: Copy + Default>(
        self,
        meant: Vec<(Mark, L)>,
    ) -> Option<(Mark, L)> {
        let meant = joined(meant.into_iter());
        let mut own =
            joined(self.0.into_iter().map(|(_, mark)| (mark, ()))).into_iter().map(|it| it.0);
        let last = meant.last().map(|it| it.1).unwrap_or_default();
        let missing = meant.into_iter().find(|(mark, _)| own.next().as_ref() != Some(mark));
        missing.or_else(|| own.next().map(|extra| (extra, last)))
    }
}

/// `marks` with neighbouring texts and pieces of code made one, and without what is inside an element
/// whose markup a browser may hold as text.
fn joined<L>(marks: impl Iterator<Item = (Mark, L)>) -> Vec<(Mark, L)> {
    let mut all: Vec<(Mark, L)> = Vec::new();
    for (mark, label) in marks {
        match (all.last_mut().map(|(last, _)| (last.depth, &mut last.kind)), &mark.kind) {
            (Some((depth, MarkKind::Text)), MarkKind::Text) if depth == mark.depth => {}
            (Some((depth, MarkKind::Code(code))), MarkKind::Code(more)) if depth == mark.depth => {
                code.push_str(more)
            }
            (Some((depth, MarkKind::Element(name))), _)
                if depth < mark.depth
                    && matches!(
                        Tag::of(name),
                        Tag::Noscript | Tag::Iframe | Tag::Noembed | Tag::Noframes
                    ) => {}
            _ => all.push((mark, label)),
        }
    }
    all
}
