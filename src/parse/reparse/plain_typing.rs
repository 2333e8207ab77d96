//! Typing plain words in a long text, which needs no parser.
//!
//! A text has no checkpoints inside it, so a window would hold all of it, and a key would cost more
//! the longer the text grew. But far enough from any markup or reference, a plain character cannot
//! mean anything but itself. It is then put straight into the node's rope.

use super::{TextMap, TreePosition, innermost_at};
use crate::provenance::{
    Flags, ParseDetails, ParseErrors, ParsedNode, ParsedSource, Placement, PlainStretch, Record,
    Splice,
};
use crate::tree::limits::Spent;
use crate::tree::{Node, Rope, Splicer};

/// A shorter text is parsed again as quickly.
const LEAST_BYTES: usize = 2048;

/// What can start or end markup or a reference, or is not read as it is written.
const MARKS: [u8; 5] = *b"<>&\r\0";

/// How far before a mark the text can still matter to it, as in `-->`.
const MARGIN: usize = 3;

/// The parse errors are copied, so there must be few.
const MOST_ERRORS: usize = 256;

/// [`splice`](super::splice) without parsing, if `splice` is such typing.
pub(super) fn splice(old: &ParsedSource, splice: &Splice) -> Option<ParsedSource> {
    let (range, len) = (&splice.range, old.source().len());
    let is_plain = |text: &str| {
        let is_plain = |c: char| !c.is_control() && !is_noncharacter(c) || matches!(c, '\n' | '\t');
        text.chars().all(is_plain) && !text.bytes().any(|byte| MARKS.contains(&byte))
    };
    if len < LEAST_BYTES || old.root().dialect().has_syntax() || !is_plain(&splice.text) {
        return None;
    }
    let cursor = innermost_at(old, range.start.checked_sub(1)?);
    let text = Some(cursor.node()).filter(|it| it.is_text() && it.expanded_bytes() >= LEAST_BYTES);
    let text = old.find(text?)?;
    let covers = |it: &PlainStretch| it.range.start <= range.start && range.end <= it.range.end;
    let stretch = old.plain_stretch().filter(covers).or_else(|| stretch_at(text, range.start));
    let mut stretch = stretch.filter(covers).filter(|_| is_plain(&text.source(range.clone())))?;

    let moved = |at: usize| at + splice.text.len() - range.len();
    let details = match old.details() {
        Some(details) => Some(details_after(details, splice)?),
        None => None,
    };
    let start = stretch.in_text + (range.start - stretch.range.start);
    let mut new = text.node().with_text_spliced(start..start + range.len(), &splice.text);
    let (mut placements, mut at) = (Vec::new(), cursor.clone());
    loop {
        let before = old.find(at.node())?;
        let record = before.record();
        // The text of an `option` may have been copied into a `selectedcontent`.
        let is_in_order = !before.is(Flags::DISTURBED) && !at.node().has_name("option");
        (is_in_order && record.content_end as usize >= range.end).then_some(())?;
        let [content_end, end] =
            [record.content_end, record.end].map(|it| moved(it as usize) as u32);
        let (record, identity) = (Record { content_end, end, ..record }, before.identity());
        placements.push((at.node().address(), None));
        placements.push((new.address(), Some(Placement { record, identity })));
        let Some(parent) = at.parent() else { break };
        new = with_child(parent.node(), at.index(), new);
        at = parent;
    }
    stretch.range.end = moved(stretch.range.end);
    let new = old.spliced(std::slice::from_ref(splice), new, placements);
    let new = new.with_reparsed(range.start..moved(range.end)).with_plain_stretch(stretch);
    Some(details.into_iter().fold(new, ParsedSource::with_details))
}

fn is_noncharacter(c: char) -> bool {
    matches!(u32::from(c), 0xFDD0..=0xFDEF) || u32::from(c) & 0xFFFE == 0xFFFE
}

fn with_child(parent: &Node, index: usize, child: Node) -> Node {
    let mut splicer = Splicer::new(parent);
    splicer.remove(index..index + 1);
    splicer.add([child]);
    splicer.finish()
}

/// The stretch of `text` between the marks on either side of `offset`. This reads all of the text.
fn stretch_at(text: ParsedNode<'_>, offset: usize) -> Option<PlainStretch> {
    // The lenient parser searches ahead for the end of a quote: from markup that then leaves no
    // checkpoint, or from what it then takes for text.
    let (bounds, is_lenient) = (text.record().bounds(), text.parsed().details().is_none());
    let checkpoint =
        || TreePosition::near(text.parsed(), bounds.start).back_to_checkpoint(bounds.start);
    if is_lenient && checkpoint().offset() != bounds.start {
        return None;
    }
    let source = text.source(bounds.clone());
    let (before, after) = source.as_bytes().split_at_checked(offset.checked_sub(bounds.start)?)?;
    let is_mark = |byte: &u8| MARKS.contains(byte);
    // White space ends whatever a mark began. Then one other character must stay, since a text of
    // white space alone is parsed differently.
    let mut start = before.iter().rposition(is_mark).map_or(Some(0), |mark| {
        before[mark..].iter().position(|byte| b" \n\t".contains(byte)).map(|space| mark + space)
    })?;
    start += before[start..].iter().position(|byte| !byte.is_ascii_whitespace())?;
    start += source[start..].chars().next()?.len_utf8();
    let mark = after.iter().position(is_mark).map(|distance| before.len() + distance);
    let end = mark.unwrap_or(source.len());

    // `as_text` would leave a copy in a node that has a rope.
    let copy = text.node().rope().map(Rope::text);
    let (spelled, decoded) =
        (source.get(start..end)?, copy.as_deref().or_else(|| text.node().as_text())?);
    let map = TextMap::of_text(&source, decoded, text.parsed().root().dialect())?;
    let in_text = map.to_text(start);
    let opens_markup = |(at, _): (usize, &str)| !decoded[at + 1..].starts_with([' ', '\n', '=']);
    if is_lenient && decoded.get(..in_text)?.match_indices('<').any(opens_markup) {
        return None;
    }
    let is_verbatim =
        !spelled.is_empty() && decoded.get(in_text..map.to_text(end)) == Some(spelled);
    let end = mark.map_or(end, |mark| mark.saturating_sub(MARGIN));
    is_verbatim.then(|| PlainStretch { range: bounds.start + start..bounds.start + end, in_text })
}

/// The details after `splice`. `None` if it lies in something that an error is about.
fn details_after(before: &ParseDetails, splice: &Splice) -> Option<ParseDetails> {
    let (start, end) = (splice.range.start as u32, splice.range.end as u32);
    let moved = |at: u32| if at < end { at } else { at - end + start + splice.text.len() as u32 };
    let mut errors = Vec::new();
    for mut error in before.all_errors()?.iter() {
        let is_apart = error.span.end < start || error.span.start >= end;
        let is_around = error.span.start < start && error.span.end >= end;
        let is_known = is_apart || (is_around && error.is_missing_doctype());
        (is_known && errors.len() < MOST_ERRORS).then_some(())?;
        (error.span.start, error.span.end) = (moved(error.span.start), moved(error.span.end));
        errors.push(error);
    }
    let merged = before.merged_attributes.iter().map(|(tag, range)| {
        (*tag, moved(range.start as u32) as usize..moved(range.end as u32) as usize)
    });
    let spent = before.spent.plus(Spent { steps: splice.text.len() as u64, ..Spent::default() });
    spent.is_surely_within(&before.budgets).then(|| ParseDetails {
        compares_formatting: true,
        spent,
        document_mode: before.document_mode,
        repeats_root: before.repeats_root,
        merged_attributes: merged.collect(),
        errors: Some(ParseErrors::new(errors)),
        ..before.settings()
    })
}
