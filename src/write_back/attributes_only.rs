//! Write-back with no parse, for a version of plain HTML in which only attributes have changed.
//!
//! Both parsers read a tag without regard to what follows it, and but for the cases in
//! [`shapes_tree`] they build the same tree whatever the attributes are. So if each changed tag reads
//! back by itself, the whole page does. In any doubt this gives up, and the general search runs.

use ahash::AHashMap;

use super::WriteBack;
use super::repair::Adjustments;
use super::writer::Writer;
use crate::parse::lenient;
use crate::parse::reparse::StartTag;
use crate::parse::standard::{is_formatting, read};
use crate::provenance::{Flags, Splice};
use crate::syntax::Tag;
use crate::tree::{Attribute, Attributes, Counterparts, Node, Space, lockstep};

/// A parsed element, and what it has become.
pub(crate) struct ChangedTag<N> {
    /// Where its start tag begins, unless the source left that out.
    pub(crate) start: Option<usize>,
    pub(crate) old: N,
    pub(crate) new: N,
}

impl<N> ChangedTag<N> {
    pub(crate) fn as_ref(&self) -> ChangedTag<&N> {
        ChangedTag { start: self.start, old: &self.old, new: &self.new }
    }
}

/// How much of a changed value a splice may cover. The text that results is the same.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grain {
    /// Only the words that changed, so that offsets in the others can be followed.
    Words,
    /// All of it, which is quicker to work out.
    Values,
}

/// The splices that give the version exactly, in order.
pub(super) fn splices(job: &WriteBack<'_>) -> Option<Vec<Splice>> {
    if !job.origins.changes_only_attributes() || job.parsed.root().syntax().is_some() {
        return None;
    }
    let (records, mut tags) = (job.parsed.unspliced_records()?, Vec::new());
    // The parser fills a `selectedcontent` with a clone of the selected option of its `select`.
    let may_clone = job.root.may_contain(Tag::Selectedcontent);
    for Counterparts { old, new, ordinal } in lockstep(job.parsed.root(), job.root) {
        if old.tag() == Tag::Select && may_clone {
            return None;
        }
        tags.push(ChangedTag {
            start: records.get(ordinal)?.range().map(|own| own.start),
            old,
            new,
        });
    }
    let has_link = tags.iter().any(|tag| tag.old.tag() == Tag::A);
    let copies = records.iter().take_while(|_| has_link).filter(|it| it.flags.has(Flags::COPY));
    job.tags(
        tags.into_iter(),
        &copies.map(|copy| copy.start as usize).collect::<Vec<_>>(),
        Grain::Words,
    )
}

impl<'a> WriteBack<'a> {
    /// The splices that make each of `tags` what it has become, in order. `copies` has the start of
    /// each element that the parser copied from another's tag.
    pub(crate) fn tags(
        &self,
        tags: impl Iterator<Item = ChangedTag<&'a Node>>,
        copies: &[usize],
        grain: Grain,
    ) -> Option<Vec<Splice>> {
        let (source, is_standard) =
            (self.parsed.source().whole()?, self.root.dialect().is_standard());
        let (mut splices, mut copied) =
            (Vec::with_capacity(tags.size_hint().0), copied_tags(copies));
        for ChangedTag { start, old, new } in tags {
            let added = new.attributes_added_to(old);
            if added.as_ref().map_or_else(|| new.shallow_eq(old), |added| added.len() == 0) {
                continue;
            }
            let start = start.filter(|_| !(is_standard && shapes_tree(old)))?;
            if let Some(tag) = copied.get_mut(&start)
                && tag.is_written_already(new)?
            {
                continue;
            }
            let plain = match added {
                Some(added) => appended(source, start, [old, new], added),
                None if grain == Grain::Values => with_plain_value(source, [old, new]),
                None => None,
            };
            match plain {
                Some(splice) => splices.push(splice),
                None => splices.extend(patched(self, start, [old, new])?),
            }
        }
        // The parser moves what is misplaced in a table to before it.
        splices.sort_by_key(|splice| splice.range.start);
        copied.values().all(|tag| tag.changed.is_none() || tag.unchanged == 0).then_some(splices)
    }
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
fn copied_tags<'a>(copies: &[usize]) -> AHashMap<usize, CopiedTag<'a>> {
    let mut tags = AHashMap::new();
    for &start in copies {
        let original = CopiedTag { changed: None, unchanged: 1 };
        tags.entry(start).or_insert(original).unchanged += 1;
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
        Some(last) => end_of_quoted(source, last).or_else(|| {
            let tag = read::start_tag(&source[start..]).filter(|_| old.dialect().is_standard())?;
            let last = &source[start..][tag.attributes.last()?.clone()];
            let value = last.split_once('=')?.1;
            (value.len() > 1 && value.starts_with('"'))
                .then_some(start + tag.attributes.last()?.end)
        })?,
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
        let name = Some(attribute.name()).filter(|it| !it.is_empty() && it.bytes().all(in_name))?;
        let value = attribute.value().filter(|value| is_plain(value))?;
        if attribute.namespace().is_some() {
            return None;
        }
        text.extend([" ", name, "=\"", value, "\""]);
    }
    Some(Splice::new(end..end, text))
}

/// The splice for the one value that changed, if it is quoted and the new one is plain.
fn with_plain_value(source: &str, [old, new]: [&Node; 2]) -> Option<Splice> {
    let mut changed = old.attributes().zip(new.attributes()).filter(|(old, new)| old != new);
    let (was, now) = changed.next().filter(|_| old.attributes().len() == new.attributes().len())?;
    let (end, value) = (end_of_quoted(source, was)? - "\"".len(), now.value()?);
    let is_only_value = (was.name(), was.namespace()) == (now.name(), now.namespace());
    (is_only_value && is_plain(value) && changed.next().is_none())
        .then(|| Splice::new(end - was.value().unwrap_or_default().len()..end, value))
}

/// Whether `value` is written as it is, within either kind of quote.
fn is_plain(value: &str) -> bool {
    value.bytes().all(|byte| {
        matches!(byte, b' '..=b'~') && !matches!(byte, b'&' | b'"' | b'\'' | b'<' | b'>')
    })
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
    let reads_back = match job.root.dialect().is_standard() {
        true => read::spells_attributes_of(&text, new),
        // The text after it shows that the tag has ended where it should.
        false => {
            let read = lenient::read(format!("{text}x").as_str().into());
            read.root().children().first().is_some_and(|own| own.shallow_eq(new))
                && StartTag::at(&read, 0).is_some_and(|own| {
                    own.range == Some(0..text.len()) && own.ends_in_slash == tag.ends_in_slash
                })
        }
    };
    reads_back.then_some(splices)
}
