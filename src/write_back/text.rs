//! Writing changed text so that the words which did not change keep their spelling.
//!
//! Old and new text are aligned by words. What they have in common is copied from the source, with
//! its references and line ends, and only the rest is escaped afresh. That also holds when a text is
//! split: the new pieces, even those inside new elements, are aligned with the texts they replace.

use std::ops::Range;

use super::children::{NewChild, OldPiece};
use super::output::Part;
use super::repair::Fix;
use super::writer::{Target, Task, Writer};
use super::{WriteBack, cdata};
use crate::parse::reparse::TextMap;
use crate::provenance::{ParsedNode, ParsedSource};
use crate::tree::sequence::common_words;
use crate::tree::{AddressSet, Node, Walk};

/// A parsed text or attribute value, and how its source spells it.
pub(super) struct Spelling<'a> {
    pub(super) parsed: &'a ParsedSource,
    pub(super) range: Range<usize>,
    pub(super) text: &'a str,
    /// `None` if the source cannot be matched up with the text, as when it has a CDATA section.
    pub(super) map: Option<TextMap>,
}

impl Spelling<'_> {
    /// The stretches of source that spell `range` of the text; `None` if it cannot be cut so.
    fn source_of(&self, range: Range<usize>) -> Option<impl Iterator<Item = Range<usize>>> {
        let map =
            self.map.as_ref().filter(|map| map.can_cut(range.start) && map.can_cut(range.end))?;
        let start = self.range.start;
        Some(map.spelling(range).into_iter().map(move |own| start + own.start..start + own.end))
    }

    /// The stretches that spell all of the text.
    fn own_source(&self) -> Vec<Range<usize>> {
        self.source_of(0..self.text.len()).map_or_else(|| vec![self.range.clone()], Vec::from_iter)
    }

    /// The stray tags and comments between those stretches.
    fn dropped_source(&self) -> Vec<Range<usize>> {
        let mut start = self.range.start;
        let own =
            self.own_source().into_iter().chain(std::iter::once(self.range.end..self.range.end));
        let between = own.map(|own| std::mem::replace(&mut start, own.end)..own.start);
        between.filter(|range| !range.is_empty()).collect()
    }
}

/// The parts that write each of `news`, taking from `olds` the words that are in both. `escape`
/// spells the given range of the new text with the given index.
pub(super) fn respell<'a>(
    olds: &[Spelling<'a>],
    news: &[&str],
    escape: impl Fn(usize, Range<usize>) -> String,
) -> Vec<Vec<Part<'a>>> {
    let old_text: String = olds.iter().map(|old| old.text).collect();
    let mut parts: Vec<Vec<Part<'a>>> = news.iter().map(|_| Vec::new()).collect();
    // How much of each new text has been written.
    let mut written = vec![0; news.len()];
    // The old and the new text that the alignment has reached, and where each starts in its whole.
    let (mut old, mut old_start, mut new, mut new_start) = (0, 0, 0, 0);
    for ([mut old_at, mut new_at], mut len) in common_words([&old_text, &news.concat()]) {
        while len > 0 {
            while old_at >= old_start + olds[old].text.len() {
                (old, old_start) = (old + 1, old_start + olds[old].text.len());
            }
            while new_at >= new_start + news[new].len() {
                (new, new_start) = (new + 1, new_start + news[new].len());
            }
            let (from, to) = (old_at - old_start, new_at - new_start);
            let step = len.min(olds[old].text.len() - from).min(news[new].len() - to);
            if let Some(copies) = olds[old].source_of(from..from + step) {
                parts[new]
                    .extend((written[new] < to).then(|| Part::New(escape(new, written[new]..to))));
                parts[new].extend(copies.map(|copy| Part::Source(olds[old].parsed, copy)));
                written[new] = to + step;
            }
            (old_at, new_at, len) = (old_at + step, new_at + step, len - step);
        }
    }
    for (at, text) in news.iter().enumerate().filter(|&(at, text)| written[at] < text.len()) {
        parts[at].push(Part::New(escape(at, written[at]..text.len())));
    }
    parts
}

/// Puts the stray tags that lay inside `olds` among `parts`, each before the first copy from after it.
fn keep_dropped_source<'a>(olds: &[Spelling<'a>], parts: &mut [Vec<Part<'a>>]) {
    let dropped =
        olds.iter().flat_map(|old| old.dropped_source().into_iter().map(|own| (old.parsed, own)));
    let mut dropped = dropped.peekable();
    let copy = |(parsed, range)| Part::Source(parsed, range);
    for list in parts.iter_mut() {
        if dropped.peek().is_none() {
            return;
        }
        for part in std::mem::take(list) {
            while let Part::Source(_, kept) = &part
                && let Some(earlier) = dropped.next_if(|(_, range)| range.start < kept.start)
            {
                list.push(copy(earlier));
            }
            list.push(part);
        }
    }
    parts.last_mut().into_iter().for_each(|last| last.extend(dropped.by_ref().map(copy)));
}

/// The Standard's serialization leaves a CR as it is, and a parser then reads it as LF.
pub(super) fn with_carriage_returns_escaped(markup: String) -> String {
    if markup.contains('\r') { markup.replace('\r', "&#13;") } else { markup }
}

impl<'a> WriteBack<'a> {
    /// The stretches of source that spell `old`. For a text, stray tags inside it are left out.
    pub(super) fn own_source(&self, old: ParsedNode<'a>) -> Vec<Range<usize>> {
        if old.node().is_text() {
            self.spelling(old).own_source()
        } else {
            vec![self.old.range(old)]
        }
    }

    fn spelling(&self, old: ParsedNode<'a>) -> Spelling<'a> {
        let (range, text) = (self.old.range(old), self.old_text(old));
        let map = TextMap::of_text(&old.source(range.clone()), text, self.root.dialect());
        Spelling { parsed: old.parsed(), range, text, map }
    }

    fn old_text(&self, old: ParsedNode<'a>) -> &'a str {
        self.old.trim(old.node().as_text().unwrap_or_default(), Some(old.node().address()))
    }
}

impl<'a> Writer<'a, '_> {
    /// Whether the parsed text `old` is just `text`.
    pub(super) fn spells(&self, old: ParsedNode<'a>, text: &str) -> bool {
        self.job.old_text(old) == text
    }

    /// Leaves a task that changes the source of `old`, a child of `parent`, to spell `text`.
    pub(super) fn patch_text(&mut self, text: &str, old: ParsedNode<'a>, parent: Target<'a>) {
        let text = self.old.trim(text, Some(old.node().address()));
        if !self.spells(old, text) {
            let olds = [self.job.spelling(old)];
            let escape = |text: &str| self.escape(text, parent.new);
            let sections = olds[0].map.is_none().then(|| old.source(olds[0].range.clone()));
            let dialect = self.job.root.dialect();
            let parts = sections
                .filter(|source| source.contains("<![CDATA["))
                .and_then(|source| cdata::respell(&olds[0], &source, text, dialect, escape));
            let parts = parts.unwrap_or_else(|| {
                let mut parts = respell(&olds, &[text], |_, range| escape(&text[range]));
                keep_dropped_source(&olds, &mut parts);
                parts.into_iter().flatten().collect()
            });
            self.tasks.push(Task::Insert(parent.excerpt, olds[0].range.clone(), parts));
        }
    }

    /// Writes the `text` of an item in a new place.
    pub(super) fn spell_text(
        &mut self,
        item: &NewChild<'a>,
        text: &str,
        parent: &Node,
    ) -> Vec<Part<'a>> {
        if let Some(borrowed) = self.borrowed_spellings.remove(&item.node.address()) {
            return borrowed;
        }
        let Some(old) = item.old else {
            let kept = item.respelled.and_then(|old| self.closed_spelling(old, text, parent));
            return kept.unwrap_or_else(|| vec![Part::New(self.escape(text, parent))]);
        };
        if self.spells(old, text) {
            let copies = self.job.own_source(old).into_iter();
            return copies.map(|copy| Part::Source(old.parsed(), copy)).collect();
        }
        let parts =
            respell(&[self.job.spelling(old)], &[text], |_, own| self.escape(&text[own], parent));
        parts.into_iter().flatten().collect()
    }

    /// The source of `old`, with any end that could run into what follows escaped: an unfinished tag
    /// or reference, or a CR. `None` unless one stretch of source spells just `text`.
    fn closed_spelling(
        &self,
        old: ParsedNode<'a>,
        text: &str,
        parent: &Node,
    ) -> Option<Vec<Part<'a>>> {
        let spelling = self.job.spelling(old);
        let map = spelling.map.as_ref().filter(|_| spelling.text == text)?;
        let source = old.source(spelling.range.clone());
        let stem =
            source.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '#' || c == '/');
        let closed = stem.strip_suffix(['<', '&']).or(source.strip_suffix('\r'));
        let cut = closed.map_or(text.len(), |closed| map.to_text(closed.len()));
        let [kept] = Vec::from_iter(spelling.source_of(0..cut)?).try_into().ok()?;
        Some(vec![Part::Source(old.parsed(), kept), Part::New(self.escape(&text[cut..], parent))])
    }

    /// Spells the new texts among and inside `added` from the texts among `removed`, and returns the
    /// spelling of each item that got one. `None`, having done nothing, if either side has no text.
    pub(super) fn borrow_spellings(
        &mut self,
        removed: &[OldPiece<'a>],
        added: &[NewChild<'a>],
        parent: Target<'a>,
    ) -> Option<Vec<Option<Vec<Part<'a>>>>> {
        let olds = removed.iter().filter_map(OldPiece::child).filter(|old| old.node().is_text());
        olds.clone().next().filter(|_| self.reads_text_alike(parent.new, parent.old.node()))?;

        let replaced: AddressSet = olds.clone().map(|old| old.node().address()).collect();

        // Each text with its node, and the index of its item unless it lies inside one.
        let mut news: Vec<(&str, &Node, Option<usize>)> = Vec::new();
        for (at, item) in added.iter().enumerate() {
            match (item.text, item.old) {
                (Some(text), old) if old.is_none_or(|old| !self.spells(old, text)) => {
                    news.push((text, item.node, Some(at)))
                }
                (None, None) => news.extend(
                    self.new_texts_in(item.node, &replaced).map(|(text, node)| (text, node, None)),
                ),
                _ => {}
            }
        }
        news.retain(|(_, node, _)| !self.adjustments.has(Fix::Respell(node.address())));
        news.first()?;

        let olds: Vec<Spelling<'a>> = olds.map(|old| self.job.spelling(old)).collect();
        let texts: Vec<&str> = news.iter().map(|&(text, ..)| text).collect();
        let mut parts =
            respell(&olds, &texts, |at, range| self.escape(&texts[at][range], parent.new));
        keep_dropped_source(&olds, &mut parts);
        let mut spellings: Vec<_> = added.iter().map(|_| None).collect();
        for ((_, node, item), parts) in news.into_iter().zip(parts) {
            match item {
                Some(at) => spellings[at] = Some(parts),
                None => drop(self.borrowed_spellings.insert(node.address(), parts)),
            }
        }
        Some(spellings)
    }

    /// The texts in an element with no source, which have none either or are among the `replaced`.
    fn new_texts_in(
        &self,
        element: &'a Node,
        replaced: &AddressSet,
    ) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let mut walk = Walk::uncapped(element);
        std::iter::from_fn(move || {
            loop {
                let node = walk.next()?;
                let is_new = |text| match self.job.origins.parts(node, text)[..] {
                    [(source, _)] => source.is_none_or(|source| replaced.contains(&source.address)),
                    _ => false,
                };
                match node.as_text() {
                    Some(text) if is_new(text) => {
                        let source = self.job.origins.source(node).map(|source| source.address);
                        return Some((self.old.trim(text, source), node));
                    }
                    None if self.job.origins.source(node).is_none()
                        && !self.rules.holds_only_text(node) => {}
                    _ => walk.skip_children(),
                }
            }
        })
    }

    fn escape(&self, text: &str, parent: &Node) -> String {
        if self.rules.is_raw(parent) {
            return text.into();
        }
        let mut out = String::new();
        self.rules.write_text(&mut out, text);
        with_carriage_returns_escaped(out)
    }
}
