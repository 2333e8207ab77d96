//! Write-back with no parse, for a standard version in which only attributes have changed.
//!
//! The standard parser reads a tag without regard to what follows it, and but for the cases in
//! [`shapes_tree`] it builds the same tree whatever the attributes are. So if each changed tag reads
//! back by itself, the whole page does. In any doubt this gives up, and the general search runs.

use ahash::AHashMap;

use super::WriteBack;
use super::repair::Adjustments;
use super::writer::Writer;
use crate::parse::reparse::StartTag;
use crate::parse::standard::{is_formatting, read};
use crate::provenance::{Flags, Record, Splice};
use crate::syntax::Tag;
use crate::tree::{Attribute, Attributes, Counterparts, Node, Space, lockstep};

/// The splices that give the version exactly, in order.
pub(super) fn splices(job: &WriteBack<'_>) -> Option<Vec<Splice>> {
    if !job.origins.changes_only_attributes() || !job.parsed.root().dialect().is_standard() {
        return None;
    }
    let (records, source) = (job.parsed.unspliced_records()?, job.parsed.source().whole()?);
    let (mut splices, mut copied) = (Vec::new(), None);
    for Counterparts { old, new, ordinal } in lockstep(job.parsed.root(), job.root) {
        // The parser clones the selected option of a `select`, along with all in it.
        if old.tag() == Tag::Select {
            return None;
        }
        let added = new.attributes_added_to(old);
        if added.as_ref().map_or_else(|| new.shallow_eq(old), |added| added.len() == 0) {
            continue;
        }
        let start = records.get(ordinal)?.range().filter(|_| !shapes_tree(old))?.start;
        if old.tag() == Tag::A
            && let Some(tag) = copied.get_or_insert_with(|| copied_tags(records)).get_mut(&start)
            && tag.is_written_already(new)?
        {
            continue;
        }
        match added.and_then(|added| appended(source, start, [old, new], added)) {
            Some(splice) => splices.push(splice),
            None => splices.extend(patched(job, start, [old, new])?),
        }
    }
    let is_whole = |tag: &CopiedTag<'_>| tag.changed.is_none() || tag.unchanged == 0;
    // The parser moves what is misplaced in a table to before it.
    splices.sort_by_key(|splice| splice.range.start);
    copied.iter().flat_map(|tags| tags.values()).all(is_whole).then_some(splices)
}

/// Whether the parser reads this element's attributes, or gathers them from several tags.
///
/// It compares those of formatting elements, to reopen no more than three that are alike. That
/// cannot matter for `a`, since one of those closes the last.
fn shapes_tree(element: &Node) -> bool {
    element.space() != Space::Html
        || matches!(element.tag(), Tag::Html | Tag::Body | Tag::Input | Tag::Template)
        || (is_formatting(element) && element.tag() != Tag::A)
}

/// A start tag from which the parser made several elements. It can spell them only if all of them
/// are changed alike.
struct CopiedTag<'a> {
    changed: Option<&'a Node>,
    /// How many of the elements have not been seen to change.
    unchanged: usize,
}

impl<'a> CopiedTag<'a> {
    /// Notes one changed element. `None` if another was changed otherwise.
    fn is_written_already(&mut self, new: &'a Node) -> Option<bool> {
        self.unchanged = self.unchanged.checked_sub(1)?;
        match self.changed.replace(new) {
            Some(other) => other.shallow_eq(new).then_some(true),
            None => Some(false),
        }
    }
}

/// By their offsets.
fn copied_tags<'a>(records: &[Record]) -> AHashMap<usize, CopiedTag<'a>> {
    let mut tags = AHashMap::new();
    for copy in records.iter().filter(|record| record.flags.has(Flags::COPY)) {
        let original = CopiedTag { changed: None, unchanged: 1 };
        tags.entry(copy.start as usize).or_insert(original).unchanged += 1;
    }
    tags
}

/// The splice for `added` attributes, if they and the end of the tag at `start` are so plain that
/// the result need not be read back.
fn appended(
    source: &str,
    start: usize,
    [old, new]: [&Node; 2],
    added: Attributes<'_>,
) -> Option<Splice> {
    let end = match old.attributes().next_back() {
        Some(last) => end_of_quoted(source, last)?,
        None => Some(start + "<".len() + old.name()?.len())
            .filter(|&end| source.get(start + "<".len()..end) == old.name())?,
    };
    let rest = source[end..].trim_ascii_start();
    if !(rest.starts_with('>') || rest.starts_with("/>"))
        || new.distinct_attribute_refs().count() < new.attributes().len()
    {
        return None;
    }
    let mut text = String::with_capacity(32);
    for attribute in added {
        let in_name = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let in_value = |byte| matches!(byte, b' '..=b'~') && !b"&\"'<>".contains(&byte);
        let name = Some(attribute.name()).filter(|it| !it.is_empty() && it.bytes().all(in_name))?;
        let value = attribute.value().filter(|value| value.bytes().all(in_value))?;
        if attribute.namespace().is_some() {
            return None;
        }
        text.extend([" ", name, "=\"", value, "\""]);
    }
    Some(Splice::new(end..end, text))
}

/// The offset after the closing quote of a parsed attribute, if its value is a slice of `source`.
fn end_of_quoted(source: &str, attribute: Attribute<'_>) -> Option<usize> {
    let value = attribute.value().filter(|value| !value.is_empty())?;
    let before = value.as_ptr().addr().checked_sub(source.as_ptr().addr() + 1)?;
    let quoted = source.as_bytes().get(before..)?.get(..value.len() + 2)?;
    matches!(quoted, [b'"', .., b'"'] | [b'\'', .., b'\'']).then_some(before + quoted.len())
}

/// The splices for any other change to the tag at `start`, if it then reads back.
fn patched<'a>(
    job: &WriteBack<'a>,
    start: usize,
    [old, new]: [&'a Node; 2],
) -> Option<Vec<Splice>> {
    let tag = StartTag::at(job.parsed, start)?;
    let splices = Writer::new(job, &Adjustments::default()).write_attributes(old, new, &tag);
    let mut text = String::new();
    job.parsed.source().push_spliced(tag.range?, &splices, &mut text);
    read::spells_attributes_of(&text, new).then_some(splices)
}
