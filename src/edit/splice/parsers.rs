//! What a splice asks of either parser: to read a window, and to say whether it ends as it should.

use std::ops::Range;

use super::TextEdit;
use super::gap::{Gap, Level};
use crate::data_model::ScriptingMode;
use crate::lenient_parser;
use crate::limits::StandardError;
use crate::provenance::{Reading, Record, Window};
use crate::standard_parser::notes::Notes;
use crate::standard_parser::resume::{self, Setback, attributes_matter};
use crate::standard_parser::start_tag::TagRanges;
use crate::standard_parser::{ParseOptions, read};
use crate::syntax::Tag;
use crate::tree::{Dialect, Node};

pub(super) enum Parser<'a> {
    Lenient,
    /// A tree that was not parsed here has no notes.
    Standard(Dialect, Option<&'a Notes>),
}

/// The tree of a window. The stand-ins for its ancestors are the root's chain of first children.
pub(super) struct Growth {
    pub(super) root: Node,
    /// Children before their parent, in the offsets of the window.
    pub(super) records: Vec<Record>,
    pub(super) notes: Option<Notes>,
}

impl<'a> Parser<'a> {
    pub(super) fn of(dialect: Dialect, reading: Option<&'a Reading>) -> Parser<'a> {
        if dialect.is_standard() {
            Parser::Standard(dialect, reading.and_then(Reading::notes))
        } else {
            Parser::Lenient
        }
    }

    /// Whether the parse noted its seams, in the text that is the version's source.
    pub(super) fn notes_seams(&self) -> bool {
        match self {
            Parser::Lenient => true,
            Parser::Standard(_, notes) => {
                notes.is_some_and(|notes| notes.captures_spans && notes.retains_source)
            }
        }
    }

    /// Parses a whole source, with nothing to reuse.
    pub(super) fn read(&self, source: &str) -> Result<Reading, StandardError> {
        let Parser::Standard(dialect, notes) = *self else {
            return Ok(lenient_parser::read(source.into()));
        };
        let mut options = ParseOptions::untrusted().scripting_mode(ScriptingMode::of(dialect));
        if let Some(notes) = notes {
            options = options.budgets(notes.budgets);
        }
        Ok(read::text(source, notes.and_then(|notes| notes.context.as_ref()), &options)?.reading)
    }

    /// The edited source between two seams.
    pub(super) fn window<'r>(
        &self,
        from: &Gap<'r>,
        to: &Gap<'r>,
        edit: &TextEdit<'_>,
    ) -> Window<'r> {
        let source = from.reading.source();
        let mut text =
            String::with_capacity(16 * from.levels.len() + edit.shift(to.offset()) - from.offset());
        let mut tags = Vec::with_capacity(from.levels.len());
        for level in &from.levels[1..] {
            let start = text.len();
            match self.decisive_tag(from, level) {
                Some(tag) => text.push_str(&source.slice(tag)),
                None => text.extend(["<", level.node.name().unwrap_or_default(), ">"]),
            }
            tags.push((start..text.len(), level.record.start as usize));
        }
        text.push_str(&source.slice(from.offset()..edit.range.start));
        text.push_str(edit.text);
        text.push_str(&source.slice(edit.range.end..to.offset()));
        text.push_str(if to.is_last { "" } else { " " });
        Window {
            text: text.into(),
            source: from.offset()..edit.shift(to.offset()),
            ancestors: from.levels[1..].iter().map(|level| level.node).collect(),
            tags,
            state: from.seam.map(|seam| seam.state),
            is_last: to.is_last,
        }
    }

    pub(super) fn parse(
        &self,
        window: &Window<'_>,
        from: &Gap<'_>,
        to: &Gap<'_>,
        edit: &TextEdit<'_>,
    ) -> Result<Growth, Setback> {
        if let Parser::Standard(dialect, Some(notes)) = *self {
            let len = edit.shift(from.reading.source().len());
            let resumed = resume::resume(notes, dialect, window, from.offset()..to.offset(), len)?;
            return Ok(Growth {
                root: resumed.root,
                records: resumed.records,
                notes: Some(resumed.notes),
            });
        }
        // Each ancestor was opened inside just those before it, so their tags open them again.
        let (root, records) = lenient_parser::read_window(window);
        Ok(Growth { root, records, notes: None })
    }

    /// Whether the parser ended `window` just as it had reached the seam `to` before.
    pub(super) fn joins(
        &self,
        growth: &Growth,
        window: &Window<'_>,
        to: &Gap<'_>,
        edit: &TextEdit<'_>,
    ) -> bool {
        let Some(expected) = to.seam else { return true };
        // The open elements are the root's chain of last children, whose records come last.
        let mut records = growth.records.iter().rev().copied();
        let (mut node, mut record) = (&growth.root, records.next().unwrap_or_default());
        for old in &to.levels[1..] {
            let Some(child) =
                node.children().last().zip(records.next()).filter(|_| !record.is_seamless())
            else {
                return false;
            };
            (node, record) = child;
            let is_new = record.start as usize >= window.lead();
            let same_name = (node.name(), node.space()) == (old.node.name(), old.node.space());
            if !same_name || !self.acts_alike(to, old, (window.locate(record), is_new), edit) {
                return false;
            }
        }
        let found = if node.children().is_empty() {
            record.opening_seam()
        } else {
            records.next().and_then(Record::closing_seam)
        };
        let end = window.lead() + window.source.len();
        !record.is_seamless()
            && found.is_some_and(|found| (found.offset, found.state) == (end, expected.state))
    }

    /// Whether an open element of the same name as `old` affects what follows as that did.
    fn acts_alike(
        &self,
        gap: &Gap<'_>,
        old: &Level<'_>,
        (record, is_new): (Record, bool),
        edit: &TextEdit<'_>,
    ) -> bool {
        if let Parser::Standard(_, Some(notes)) = self
            && matches!(old.node.html_tag(), Tag::Html | Tag::Body)
        {
            // Later tags may add to its attributes.
            return !(is_new && notes.repeats_root);
        }
        // Later copies repeat its tag, and have their spans there.
        self.decisive_tag(gap, old).is_none_or(|tag| {
            (tag.end <= edit.range.start || tag.start >= edit.range.end)
                && edit.follow(tag.start) == Some(record.start as usize)
        })
    }

    /// The start tag of an open element, if more than its name matters to the parser.
    fn decisive_tag(&self, gap: &Gap<'_>, level: &Level<'_>) -> Option<Range<usize>> {
        if matches!(self, Parser::Lenient) || !attributes_matter(level.node) {
            return None;
        }
        let known =
            level.record.opening_seam().map(|seam| level.record.start as usize..seam.offset);
        known.or_else(|| TagRanges::of(gap.reading, level.node, level.record).range)
    }
}
