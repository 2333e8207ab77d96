//! Leaving out the long stretches that three large sources have in common, so that only what differs
//! is parsed.
//!
//! What is left out is always whole elements that stand side by side, and a comment takes their place.
//! So the excerpt has the outline of the page, and merges as the page would. The elements are found by
//! a scan that only counts tags. That is safe, since `sources` checks that the real parser takes each
//! of the comments for one.

use std::ops::Range;

use memchr::memmem;

use super::draft::Draft;
use super::grid::{CELLS, ROW_GROUPS};
use super::lines::Lines;
use super::{BASE, VERSIONS};
use crate::html::Html;
use crate::syntax::vocabulary::{IMPLIED_CLOSERS, LITERAL, STANDARD_RAW, STANDARD_VOID};
use crate::syntax::{Tag, TagSet, ends_name, raw_text, scan};

/// How a comment that stands for a stretch begins. The stretch's number and `-->` follow.
const MARK: &str = "<!--coppice-left-out-";

/// How many bytes are kept on each side of a difference, and the fewest that are worth leaving out.
const MARGIN: usize = 256;

/// A longer line is compared in pieces, each from one of `PIECES` on.
const LONG_LINE: usize = 4096;
const PIECES: [&[u8]; 6] = [b"<tr", b"<li", b"<p", b"<div", b"<option", b"<section"];

/// What may be template code, which is never left out since it may be a tag of a block.
const CODE_SIGNS: [&str; 9] = ["{{", "{%", "{#", "<?", "<%", "@if", "@for", "@else", "@end"];

pub(super) struct Excerpt<'a> {
    sources: [&'a str; 3],
    pub(super) texts: [String; 3],
    /// The bytes that were left out of each source.
    stretches: Vec<[Range<usize>; 3]>,
    /// For each text, the offset at which each comment ends.
    comment_ends: [Vec<usize>; 3],
}

impl<'a> Excerpt<'a> {
    /// `None` if nothing can be left out.
    pub(super) fn new(sources: [&'a str; 3]) -> Option<Excerpt<'a>> {
        let lines = Lines::cut(sources.map(str::as_bytes), divide_long_line);
        // Each stretch that the sources have in common, by its start in each and its length.
        let mut common = vec![([0; 3], sources[BASE].len())];
        for region in &lines.regions {
            let (last, ends) = (common.len() - 1, region.ranges.clone().map(|range| range.end));
            common[last].1 = region.ranges[BASE].start - common[last].0[BASE];
            common.push((ends, sources[BASE].len() - ends[BASE]));
        }
        common.retain(|&(_, len)| len >= 3 * MARGIN);
        let free = common.iter().map(|(at, len)| at[BASE] + MARGIN..at[BASE] + len - MARGIN);

        let in_all = |run: Range<usize>| {
            let (starts, _) = common[common.partition_point(|it| it.0[BASE] <= run.start) - 1];
            starts.map(|at| at + run.start - starts[BASE]).map(|at| at..at + run.len())
        };
        let runs = runs_of_elements(sources[BASE].as_bytes(), &Vec::from_iter(free));
        let stretches = Vec::from_iter(runs.into_iter().map(in_all));
        let mut comment_ends: [Vec<usize>; 3] = Default::default();
        let texts = VERSIONS.map(|version| {
            let (mut text, mut copied) = (String::new(), 0);
            for (number, stretch) in stretches.iter().enumerate() {
                text.push_str(&sources[version][copied..stretch[version].start]);
                text.push_str(&format!("{MARK}{number}-->"));
                comment_ends[version].push(text.len());
                copied = stretch[version].end;
            }
            text + &sources[version][copied..]
        });
        let is_marked_once = |text: &String| text.matches(MARK).count() == stretches.len();
        let is_usable = !stretches.is_empty() && texts.iter().all(is_marked_once);
        is_usable.then_some(Excerpt { sources, texts, stretches, comment_ends })
    }

    /// Whether `page`, the parse of one of the texts, has a comment for each stretch.
    pub(super) fn is_read_by(&self, page: &Html) -> bool {
        let comments =
            crate::tree::Walk::uncapped(page.document()).filter_map(|it| it.as_comment());
        comments.filter(|it| it.starts_with(&MARK["<!--".len()..])).count() == self.stretches.len()
    }

    /// The merge of the sources, given that of the texts.
    pub(super) fn restore(&self, draft: Draft) -> Draft {
        let text = |text: &str| {
            let mut pieces = text.split(MARK);
            let mut restored = pieces.next().unwrap_or_default().to_owned();
            for (number, rest) in pieces.filter_map(|piece| piece.split_once("-->")) {
                let stretch = number.parse().ok().and_then(|at: usize| self.stretches.get(at));
                restored.extend(stretch.map(|stretch| &self.sources[BASE][stretch[BASE].clone()]));
                restored.push_str(rest);
            }
            restored
        };
        let offset = |version: usize, at: usize| {
            let ends = &self.comment_ends[version];
            let last = ends.partition_point(|&end| end <= at).checked_sub(1);
            last.map_or(at, |last| self.stretches[last][version].end + at - ends[last])
        };
        draft.map(text, offset)
    }
}

/// Adds the offsets at which to cut `line`, which starts at the last of `cuts`.
fn divide_long_line(cuts: &mut Vec<usize>, line: &[u8]) {
    if line.len() > LONG_LINE {
        let start = cuts[cuts.len() - 1];
        let begins_piece =
            |&at: &usize| at > 0 && PIECES.iter().any(|it| line[at..].starts_with(it));
        cuts.extend(memchr::memchr_iter(b'<', line).filter(begins_piece).map(|at| start + at));
    }
}

/// An open element.
struct Level<'a> {
    name: &'a [u8],
    /// The start tags that close it.
    closers: TagSet,
    has_child: bool,
    /// The start of the child that the current run of its children begins with. If that child
    /// closed the one before, the run may end only at one that would too, so its tag is kept.
    run: Option<(usize, Option<Tag>)>,
}

/// Long runs of whole elements that lie within the `free` ranges, and hold no template code.
///
/// A first child is never in one, nor are the cells of a row that is kept, so that a table keeps its
/// headings and its grid.
fn runs_of_elements(bytes: &[u8], free: &[Range<usize>]) -> Vec<Range<usize>> {
    let closers = Vec::from_iter(
        IMPLIED_CLOSERS.iter().map(|(name, closers)| (Tag::of(name), TagSet::named(closers))),
    );
    let level = |name, tag: Tag| {
        let closers = closers.iter().find(|it| it.0 == tag).map_or(TagSet::of(&[]), |it| it.1);
        Level { name, closers, has_child: false, run: None }
    };
    let signs = CODE_SIGNS.map(|sign| memmem::find_iter(bytes, sign));
    let mut code = Vec::from_iter(signs.into_iter().flatten());
    code.sort_unstable();
    let (mut free, mut code) = (free.iter().peekable(), code.into_iter().peekable());
    let (mut open, mut runs) = (vec![level(&[][..], Tag::of(""))], Vec::<Range<usize>>::new());
    // No run may start before `floor`.
    let (mut at, mut floor) = (0, 0);
    while let Some(start) = memchr::memchr(b'<', &bytes[at..]).map(|len| at + len) {
        if bytes[start..].starts_with(b"<!--") {
            let end = memmem::find(&bytes[start + 2..], b"-->");
            at = end.map_or(bytes.len(), |len| start + 2 + len);
            continue;
        }
        let is_end = bytes.get(start + 1) == Some(&b'/');
        let rest = &bytes[start + 1 + usize::from(is_end)..];
        if !rest.first().is_some_and(u8::is_ascii_alphabetic) {
            at = start + 1;
            continue;
        }
        let name = &rest[..rest.iter().take_while(|&&byte| !ends_name(byte)).count()];
        at = end_of_tag(bytes, start);
        if is_end {
            let is_named = |level: &Level<'_>| level.name.eq_ignore_ascii_case(name);
            let depth = open.iter().rev().take(16).position(is_named);
            open.truncate(depth.map_or(open.len(), |depth| open.len() - depth - 1));
            continue;
        }
        let tag = Tag::of(std::str::from_utf8(name).unwrap_or_default());
        let mut closes = None;
        while open.pop_if(|level| level.closers.contains(tag)).is_some() {
            closes = Some(tag);
        }

        while let Some(sign) = code.next_if(|&sign| sign < start) {
            floor = sign + 1;
        }
        while free.next_if(|range| range.end < start).is_some() {}
        let (Some(range), Some(parent)) = (free.peek(), open.last_mut()) else { break };
        let is_later = std::mem::replace(&mut parent.has_child, true);
        if is_later && !CELLS.union(ROW_GROUPS).contains(tag) {
            match parent.run.filter(|&(first, _)| first >= floor.max(range.start)) {
                Some((first, needed)) if needed.is_none_or(|needed| needed == tag) => {
                    while runs.pop_if(|inner| inner.start >= first).is_some() {}
                    runs.extend((start - first >= MARGIN).then_some(first..start));
                }
                Some(_) => {}
                None => parent.run = Some((start, closes)),
            }
        }
        if STANDARD_RAW.union(LITERAL).contains(tag) {
            at = raw_text::lenient_end(bytes, at, tag.as_str()).unwrap_or(bytes.len());
        }
        if !STANDARD_VOID.contains(tag) && !bytes[..at].ends_with(b"/>") {
            open.push(level(name, tag));
        }
    }
    runs
}

/// The offset after the `>` of the tag that begins at `start`.
fn end_of_tag(bytes: &[u8], start: usize) -> usize {
    let mut at = start;
    loop {
        at = scan::find(bytes, at, [b'>', b'=']);
        if bytes.get(at) != Some(&b'=') {
            return bytes.len().min(at + 1);
        }
        at = bytes.len() - bytes[at + 1..].trim_ascii_start().len();
        if let Some(&quote @ (b'"' | b'\'')) = bytes.get(at) {
            at = bytes.len().min(scan::find(bytes, at + 1, [quote]) + 1);
        }
    }
}
