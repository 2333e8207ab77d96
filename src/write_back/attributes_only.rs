//! Write-back with no parse, for a version in which only attributes have changed.
//!
//! Both parsers read a tag without regard to what follows it, and but for the cases that
//! [`TagProof`] knows they build the same tree whatever the attributes are. So if each changed tag reads
//! back by itself, the whole page does. In a template that holds of each tag that
//! [stands alone](Flags::STANDS_ALONE), and in most languages of any plain change. In any doubt this gives up, and the general search runs.

use std::ops::Range;

use ahash::AHashMap;

use super::WriteBack;
use super::repair::Adjustments;
use super::writer::Writer;
use crate::parse::lenient;
use crate::parse::reparse::StartTag;
use crate::parse::standard::{is_formatting, read};
use crate::provenance::{Flags, Record, Splice};
use crate::render::MarkupRules;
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
    let has_formatting = tags.iter().any(|tag| is_formatting(tag.old));
    let copies =
        records.iter().take_while(|_| has_formatting).filter(|it| it.flags.has(Flags::COPY));
    let compares_formatting = job.parsed.details().is_some_and(|it| it.compares_formatting);
    let proof = TagProof::new(job.rules, compares_formatting);
    job.tags(
        tags.into_iter(),
        &copies.map(|copy| copy.start as usize).collect::<Vec<_>>(),
        proof,
        grain,
    )
}

/// Tells which changes to the start tags of one page can affect nothing outside them.
#[derive(Clone, Copy)]
pub(crate) struct TagProof {
    /// The ASCII bytes that a value can hold with no effect on how anything else is read, one bit each.
    in_values: u128,
    syntax: Option<Syntax>,
    /// Whether every search for the end of some code passes over a plain attribute.
    passes_over_plain: bool,
    compares_formatting: bool,
}

impl TagProof {
    pub(crate) fn new(rules: MarkupRules, compares_formatting: bool) -> TagProof {
        let set = |bytes: &[u8]| bytes.iter().fold(0u128, |all, byte| all | 1 << byte);
        let (printable, syntax) = ((1 << 127) - (1 << b' '), rules.syntax());
        let in_code = match syntax {
            None => Some(0),
            Some(Syntax::Custom(_)) => None,
            Some(syntax) => CodeFinder::new(syntax, "").marks().map(|it| set(&it) | set(b"{}|\\")),
        };
        let in_values = in_code.map_or(0, |in_code| printable & !in_code & !set(b"&\"'<>"));
        let passes_over_plain = syntax.is_none_or(Syntax::passes_over_plain_attributes);
        TagProof { in_values, syntax, passes_over_plain, compares_formatting }
    }

    /// How to write one more `attribute`, if it is plain.
    pub(crate) fn spelling(self, attribute: Attribute<'_>) -> Option<[&str; 5]> {
        let (name, value) = (attribute.name(), attribute.value()?);
        let is_plain = is_plain_name(name)
            && self.syntax.is_none_or(|it| (it.language().logic)(name) != Some(Logic::Raw))
            && self.allows_value(value)
            && attribute.namespace().is_none();
        is_plain.then_some([" ", name, "=\"", value, "\""])
    }

    /// The source of the value at `index` in the parsed element `old`, if `new` can just take its place.
    pub(crate) fn place_of_value(
        &self,
        source: &str,
        old: &Node,
        index: usize,
        new: &str,
    ) -> Option<Range<usize>> {
        let was = old.attributes().nth(index)?;
        let (end, value) = (end_of_quoted(source, was)? - "\"".len(), was.value()?);
        // To the lenient parser, what goes may have mattered as much as what comes.
        let goes_quietly = old.dialect().is_standard() || self.allows_value(value);
        (goes_quietly && self.allows_value(new)).then(|| end - value.len()..end)
    }

    /// Whether the attribute `name` of the parsed element `old` can be added or changed.
    #[inline]
    pub(crate) fn takes(&self, record: Record, old: &Node, name: &str) -> bool {
        self.start(record, old, || name == "type").is_some()
    }

    /// Where the tag of `old` begins, unless a change of it could reach further.
    #[inline]
    fn start(
        &self,
        record: Record,
        old: &Node,
        changes_type: impl FnOnce() -> bool,
    ) -> Option<usize> {
        let is_in_doubt = match (self.syntax, old.tag()) {
            // How a `template` is spelled tells whether the file is a whole component.
            (Some(Syntax::Vue), Tag::Template) => true,
            (Some(_), _) => !(self.passes_over_plain || self.reads_alone(record)),
            _ if !old.dialect().is_standard() => false,
            // The standard parser reads the attributes of these, or gathers them from several tags.
            _ if old.space() != Space::Html => true,
            (_, Tag::Html | Tag::Body | Tag::Template | Tag::Font) => true,
            (_, Tag::Input) => changes_type(),
            // It never has two of these to compare, since one closes the last.
            (_, Tag::A) => false,
            _ => self.compares_formatting && is_formatting(old),
        };
        record.range().filter(|_| !is_in_doubt).map(|range| range.start)
    }

    fn reads_alone(&self, record: Record) -> bool {
        self.syntax.is_none() || record.flags.has(Flags::STANDS_ALONE)
    }

    fn allows_value(self, value: &str) -> bool {
        self.in_values != 0
            && value.bytes().all(|byte| byte.is_ascii() && self.in_values >> byte & 1 == 1)
    }
}

impl<'a> WriteBack<'a> {
    /// The splices that make each of `tags` what it has become, in order. `copies` has the start of
    /// each element that the parser copied from another's tag.
    pub(crate) fn tags(
        &self,
        tags: impl Iterator<Item = ChangedTag<&'a Node>>,
        copies: &[usize],
        proof: TagProof,
        grain: Grain,
    ) -> Option<Vec<Splice>> {
        let source = self.parsed.source().whole()?;
        let (mut splices, mut copied) =
            (Vec::with_capacity(tags.size_hint().0), copied_tags(copies));
        for ChangedTag { record, old, new } in tags {
            let added = new.attributes_added_to(old);
            if added.as_ref().map_or_else(|| new.shallow_eq(old), |added| added.len() == 0) {
                continue;
            }
            let start =
                proof.start(record, old, || old.attribute("type") != new.attribute("type"))?;
            let reads_alone = proof.reads_alone(record);
            if let Some(tag) = copied.get_mut(&start)
                && tag.is_written_already(new)?
            {
                continue;
            }
            let after_last_quote = || {
                let last =
                    StartTag::at(self.parsed, start).filter(|_| reads_alone)?.attributes.pop()?;
                (last.value?.end < last.end).then_some(last.end)
            };
            let plain = match added {
                Some(added) => end_of_attributes(source, record, old, after_last_quote)
                    .and_then(|end| appended(end, new, added, proof)),
                None if grain == Grain::Values => with_plain_value(source, [old, new], proof),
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

/// Where more attributes go in the tag of `old`, if its end is so plain that they cannot be misread.
/// `after_last_quote` reads the tag to find that place, and is asked only if the last value does not show it.
#[inline]
fn end_of_attributes(
    source: &str,
    record: Record,
    old: &Node,
    after_last_quote: impl FnOnce() -> Option<usize>,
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
        Some(last) => end_of_quoted(source, last).or_else(after_last_quote)?,
        None => Some(start + "<".len() + old.name()?.len())
            .filter(|&end| source.get(start + "<".len()..end) == old.name())?,
    };
    let rest = source[end..].trim_ascii_start();
    (rest.starts_with('>') || rest.starts_with("/>")).then_some(end)
}

/// The splice for the attributes that were `added` to `new`, if they are plain and go at `end`.
fn appended(end: usize, new: &Node, added: Attributes<'_>, proof: TagProof) -> Option<Splice> {
    let mut text = String::with_capacity(32);
    for (earlier, attribute) in (new.attributes().len() - added.len()..).zip(added) {
        let mut earlier = new.attribute_refs().take(earlier);
        let is_new =
            !earlier.any(|own| own.name_bytes().eq_ignore_ascii_case(attribute.name().as_bytes()));
        text.extend(proof.spelling(attribute).filter(|_| is_new)?);
    }
    Some(Splice::new(end..end, text))
}

/// The index of the one attribute whose value differs, if nothing else does.
pub(crate) fn only_new_value(old: &Node, new: &Node) -> Option<usize> {
    let pairs = old.attributes().zip(new.attributes()).enumerate();
    let mut changed = pairs.filter(|(_, (old, new))| old != new);
    let (index, (was, now)) =
        changed.next().filter(|_| old.attributes().len() == new.attributes().len())?;
    let is_only_value = (was.name(), was.namespace()) == (now.name(), now.namespace());
    (is_only_value && changed.next().is_none()).then_some(index)
}

/// The splice for the one value that changed, if it is quoted and the new one is plain.
fn with_plain_value(source: &str, [old, new]: [&Node; 2], proof: TagProof) -> Option<Splice> {
    let index = only_new_value(old, new)?;
    let value = new.attributes().nth(index)?.value()?;
    Some(Splice::new(proof.place_of_value(source, old, index, value)?, value))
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
