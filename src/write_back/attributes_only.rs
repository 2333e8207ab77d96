//! Write-back with no parse, for a version in which only attributes have changed.
//!
//! Both parsers read a tag without regard to what follows it, and but for the cases in
//! [`shapes_tree`] they build the same tree whatever the attributes are. So if each changed tag reads
//! back by itself, the whole page does. In a template that holds of each tag that
//! [stands alone](Flags::STANDS_ALONE), and in most languages of any plain change. In any doubt this gives up, and the general search runs.

use ahash::AHashMap;

use super::WriteBack;
use super::repair::Adjustments;
use super::writer::Writer;
use crate::parse::lenient;
use crate::parse::reparse::StartTag;
use crate::parse::standard::{is_formatting, read};
use crate::provenance::{Flags, Record, Splice};
use crate::syntax::languages::Logic;
use crate::syntax::template::CodeFinder;
use crate::syntax::{Syntax, Tag, is_plain_name};
use crate::tree::{Attribute, Attributes, Counterparts, Dialect, Node, Space, lockstep};

/// A parsed element, and what it has become.
pub(crate) struct ChangedTag<N> {
    pub(crate) record: Record,
    pub(crate) old: N,
    pub(crate) new: N,
}

impl<N> ChangedTag<N> {
    pub(crate) fn as_ref(&self) -> ChangedTag<&N> {
        ChangedTag { record: self.record, old: &self.old, new: &self.new }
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
pub(super) fn splices(job: &WriteBack<'_>, grain: Grain) -> Option<Vec<Splice>> {
    if !job.origins.changes_only_attributes() {
        return None;
    }
    let (records, mut tags) = (job.parsed.unspliced_records()?, Vec::new());
    // The parser fills a `selectedcontent` with a clone of the selected option of its `select`.
    let may_clone = job.root.may_contain(Tag::Selectedcontent);
    for Counterparts { old, new, ordinal } in lockstep(job.parsed.root(), job.root) {
        // The general way respells an element whose name it could not write, or refuses it.
        let is_misnamed = |name| job.rules.syntax().is_some() && !job.rules.is_tag_name(name);
        if (old.tag() == Tag::Select && may_clone) || new.name().is_some_and(is_misnamed) {
            return None;
        }
        // Most are only ancestors of a change.
        if new.attributes_added_to(old).is_none_or(|added| added.len() > 0) {
            tags.push(ChangedTag { record: *records.get(ordinal)?, old, new });
        }
    }
    let has_link = tags.iter().any(|tag| tag.old.tag() == Tag::A);
    let copies = records.iter().take_while(|_| has_link).filter(|it| it.flags.has(Flags::COPY));
    job.tags(tags.into_iter(), &copies.map(|copy| copy.start as usize).collect::<Vec<_>>(), grain)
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
        let plainness = Plainness::of(self.rules.syntax());
        for ChangedTag { record, old, new } in tags {
            let added = new.attributes_added_to(old);
            if added.as_ref().map_or_else(|| new.shallow_eq(old), |added| added.len() == 0) {
                continue;
            }
            let reads_alone =
                self.rules.syntax().is_none() || record.flags.has(Flags::STANDS_ALONE);
            let is_in_doubt = match self.rules.syntax() {
                None => is_standard && shapes_tree(old),
                // How a `template` is spelled tells whether the file is a whole component.
                Some(Syntax::Vue) if old.tag() == Tag::Template => true,
                Some(syntax) => !(reads_alone || syntax.passes_over_plain_attributes()),
            };
            let start = record.range().filter(|_| !is_in_doubt)?.start;
            if let Some(tag) = copied.get_mut(&start)
                && tag.is_written_already(new)?
            {
                continue;
            }
            let plain = match added {
                Some(added) => end_of_attributes(self, source, record, old)
                    .and_then(|end| appended(end, new, added, plainness)),
                None if grain == Grain::Values => with_plain_value(source, [old, new], plainness),
                None => None,
            };
            match plain {
                Some(splice) => splices.push(splice),
                None if reads_alone => splices.extend(patched(self, start, [old, new])?),
                None => return None,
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

/// What can be written into a tag as it is, with no effect on how anything else is read.
#[derive(Clone, Copy)]
struct Plainness {
    /// The ASCII bytes that a value may hold, one bit each.
    in_values: u128,
    syntax: Option<Syntax>,
}

impl Plainness {
    fn of(syntax: Option<Syntax>) -> Plainness {
        let set = |bytes: &[u8]| bytes.iter().fold(0u128, |all, byte| all | 1 << byte);
        let printable = (1 << 127) - (1 << b' ');
        let in_code = match syntax {
            None => Some(0),
            Some(Syntax::Custom(_)) => None,
            Some(syntax) => CodeFinder::new(syntax, "").marks().map(|it| set(&it) | set(b"{}|\\")),
        };
        let in_values = in_code.map_or(0, |in_code| printable & !in_code & !set(b"&\"'<>"));
        Plainness { in_values, syntax }
    }

    fn allows_value(self, value: &str) -> bool {
        self.in_values != 0
            && value.bytes().all(|byte| byte.is_ascii() && self.in_values >> byte & 1 == 1)
    }

    fn allows_name(self, name: &str) -> bool {
        is_plain_name(name)
            && self.syntax.is_none_or(|it| (it.language().logic)(name) != Some(Logic::Raw))
    }
}

/// Where more attributes go in the tag of `old`, if its end is so plain that they cannot be misread.
fn end_of_attributes(
    job: &WriteBack<'_>,
    source: &str,
    record: Record,
    old: &Node,
) -> Option<usize> {
    let start = record.start as usize;
    // Whatever a last quote, letter or digit is part of, a space ends it. Only the lenient parser's
    // recovery can end a tag inside quotes.
    if let Some(len) = record.flags.start_tag_len()
        && let [.., last, b'>'] = source.as_bytes()[..start + len]
        && (last == b'"' || last.is_ascii_alphanumeric())
        && old.dialect() != Dialect::Lenient
    {
        return Some(start + len - ">".len());
    }
    let end = match old.attributes().next_back() {
        Some(last) => end_of_quoted(source, last).or_else(|| {
            let reads_alone = job.rules.syntax().is_none() || record.flags.has(Flags::STANDS_ALONE);
            let last = StartTag::at(job.parsed, start).filter(|_| reads_alone)?.attributes.pop()?;
            (last.value?.end < last.end).then_some(last.end)
        })?,
        None => Some(start + "<".len() + old.name()?.len())
            .filter(|&end| source.get(start + "<".len()..end) == old.name())?,
    };
    let rest = source[end..].trim_ascii_start();
    (rest.starts_with('>') || rest.starts_with("/>")).then_some(end)
}

/// The splice for the attributes that were `added` to `new`, if they are plain and go at `end`.
fn appended(end: usize, new: &Node, added: Attributes<'_>, plainness: Plainness) -> Option<Splice> {
    let mut text = String::with_capacity(32);
    for (earlier, attribute) in (new.attributes().len() - added.len()..).zip(added) {
        let (name, value) = (attribute.name(), attribute.value()?);
        let mut earlier = new.attribute_refs().take(earlier);
        if earlier.any(|own| own.name_bytes().eq_ignore_ascii_case(name.as_bytes()))
            || !(plainness.allows_name(name) && plainness.allows_value(value))
            || attribute.namespace().is_some()
        {
            return None;
        }
        text.extend([" ", name, "=\"", value, "\""]);
    }
    Some(Splice::new(end..end, text))
}

/// The splice for the one value that changed, if it is quoted and the new one is plain.
fn with_plain_value(source: &str, [old, new]: [&Node; 2], plainness: Plainness) -> Option<Splice> {
    let mut changed = old.attributes().zip(new.attributes()).filter(|(old, new)| old != new);
    let (was, now) = changed.next().filter(|_| old.attributes().len() == new.attributes().len())?;
    let (end, value) = (end_of_quoted(source, was)? - "\"".len(), now.value()?);
    let is_only_value = (was.name(), was.namespace()) == (now.name(), now.namespace());
    // To the lenient parser, what goes may have mattered as much as what comes.
    let goes_quietly = old.dialect().is_standard() || plainness.allows_value(was.value()?);
    (is_only_value && goes_quietly && plainness.allows_value(value) && changed.next().is_none())
        .then(|| Splice::new(end - was.value().unwrap_or_default().len()..end, value))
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
    job.parsed.source().push_spliced(tag.range.clone()?, &splices, &mut text);
    let reads_back = match job.root.dialect().is_standard() {
        true => read::spells_attributes_of(&text, new),
        // The text after it shows that the tag has ended where it should.
        false => {
            let (syntax, old_text) = (job.rules.syntax(), job.parsed.source().slice(tag.range?));
            let read = lenient::read_in(format!("{text}x").as_str().into(), syntax, false);
            let may_reach_far =
                |sign: &&str| [&text, &*old_text].iter().any(|it| it[1..].contains(&sign[..1]));
            let stands_alone = |syntax: Syntax| {
                read.root_node().child(0).is_some_and(|it| it.is(Flags::STANDS_ALONE))
                    && !syntax.language().far_signs.iter().any(may_reach_far)
            };
            read.root().children().first().is_some_and(|own| own.shallow_eq(new))
                && syntax.is_none_or(stands_alone)
                && StartTag::at(&read, 0).is_some_and(|own| {
                    own.range == Some(0..text.len()) && own.ends_in_slash == tag.ends_in_slash
                })
        }
    };
    reads_back.then_some(splices)
}
