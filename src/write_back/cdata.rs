//! Changing a text of XML that is written with CDATA sections, so that it keeps them.
//!
//! Replacing `b` by `x & y` in `<![CDATA[a <b> c]]>` gives `<![CDATA[a <x & y> c]]>`.

use super::output::Part;
use super::text::Spelling;
use crate::parse::reparse::{Decoding, TextMap};
use crate::tree::Dialect;
use crate::tree::sequence::common_words;

/// The parts that write `new` in the place of `old`, whose `source` has a section. `escape` spells
/// text for outside one. `None` if the source cannot be read as the old text.
pub(super) fn respell<'a>(
    old: &Spelling<'a>,
    source: &str,
    new: &str,
    dialect: Dialect,
    escape: impl Fn(&str) -> String,
) -> Option<Vec<Part<'a>>> {
    let map = TextMap::new(source, old.text, dialect, Decoding::Sections)?;
    let start = old.range.start;
    let copy = |from: usize, to: usize| Part::Source(old.parsed, start + from..start + to);
    // The brackets are all that spells no text, and they open and close in turn.
    let brackets: Vec<usize> = map.dropped().map(|range| range.end).collect();
    let (mut parts, mut copied, mut old_done, mut new_done) = (Vec::new(), 0, 0, 0);
    let ends = ([old.text.len(), new.len()], 0);
    for ([old_at, new_at], len) in common_words([old.text, new]).into_iter().chain([ends]) {
        let (gone, added) = (map.spelling(old_done..old_at), &new[new_done..new_at]);
        let place = gone.first().map_or_else(|| map.to_source(old_done), |it| it.start);
        let is_inside = brackets.partition_point(|&end| end <= place) % 2 == 1;
        let spelled = match is_inside {
            true => added.replace("]]>", "]]]]><![CDATA[>"),
            false => escape(added),
        };
        parts.extend([copy(copied, place), Part::New(spelled)]);
        copied = place;
        for range in gone {
            parts.push(copy(copied, range.start));
            copied = range.end;
        }
        (old_done, new_done) = (old_at + len, new_at + len);
    }
    parts.push(copy(copied, source.len()));
    parts.retain(|part| !matches!(part, Part::Source(_, range) if range.is_empty()));
    Some(parts)
}
