//! The edits that turn one version's source text into another's.

use std::ops::Range;

use super::{NEW, OLD};
use crate::html::Html;
use crate::provenance::Span;
use crate::sequence::{common_subsequence, gaps};
use crate::syntax::common_ends;

/// New text for one stretch of a source. [`text_edits`] lists them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextEdit {
    span: Span,
    text: String,
}

impl TextEdit {
    /// The stretch of the old source that goes, which is empty for an insertion.
    pub fn span(&self) -> Span {
        self.span
    }

    /// What takes its place.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The edits that turn `old.to_source()` into `new.to_source()`, for an editor's buffer.
///
/// They come in order and do not touch. Each span is in the old text, as the Language Server
/// Protocol has it, so apply them last to first. None cuts a character or a CRLF. It writes both
/// sources, so it takes at least linear time.
///
/// ```
/// use coppice_html::{Html, diff::text_edits};
///
/// let old = Html::parse("<A HREF='/a'>a</A> and <a href=/b>b</a>");
/// let new = old.map(|node| if node.has_name("a") { node.with_attribute("rel", "next") } else { node.clone() });
/// let edits = text_edits(&old, &new);
/// assert_eq!(edits.len(), 2);
///
/// let mut buffer = old.to_source();
/// for edit in edits.iter().rev() {
///     buffer.replace_range(edit.span().bytes(), edit.text());
/// }
/// assert_eq!(buffer, new.to_source());
/// ```
pub fn text_edits(old: &Html, new: &Html) -> Vec<TextEdit> {
    let sources = [old, new].map(Html::to_source);
    let texts = sources.each_ref().map(String::as_str);
    let middle = narrowed(texts, texts.map(|text| 0..text.len()));
    let cuts = [OLD, NEW].map(|side| cuts(texts[side], middle[side].clone()));
    let pieces = [OLD, NEW].map(|side| {
        cuts[side].windows(2).map(|ends| &texts[side][ends[0]..ends[1]]).collect::<Vec<_>>()
    });

    let (mut bytes, mut units) = (0, 0);
    let mut utf16_to = |offset: usize| {
        units += texts[OLD][std::mem::replace(&mut bytes, offset)..offset].encode_utf16().count();
        units
    };
    let mut edits = Vec::new();
    let same = common_subsequence([&pieces[OLD], &pieces[NEW]]);
    for (gap, _) in gaps(pieces.each_ref().map(|pieces| 0..pieces.len()), same) {
        let [gone, come] = narrowed(
            texts,
            [OLD, NEW].map(|side| cuts[side][gap[side].start]..cuts[side][gap[side].end]),
        );
        if !gone.is_empty() || !come.is_empty() {
            let utf16 = utf16_to(gone.start)..utf16_to(gone.end);
            edits
                .push(TextEdit { span: Span::new(gone, utf16), text: texts[NEW][come].to_owned() });
        }
    }
    edits
}

/// A range of each text without what the two begin and end with in common.
fn narrowed(texts: [&str; 2], ranges: [Range<usize>; 2]) -> [Range<usize>; 2] {
    let [old, new] = [OLD, NEW].map(|side| &texts[side][ranges[side].clone()]);
    let (mut head, mut tail) = common_ends(old, new);
    let cuts_crlf =
        |text: &str, at: usize| text[..at].ends_with('\r') && text[at..].starts_with('\n');
    head -= usize::from(cuts_crlf(old, head) || cuts_crlf(new, head));
    tail -= usize::from(cuts_crlf(old, old.len() - tail) || cuts_crlf(new, new.len() - tail));
    ranges.map(|range| range.start + head..range.end - tail)
}

/// The ends of `range`, and each place in it where a tag or a line begins or ends.
fn cuts(text: &str, range: Range<usize>) -> Vec<usize> {
    let marks = memchr::memchr3_iter(b'<', b'>', b'\n', &text.as_bytes()[range.clone()])
        .map(|at| range.start + at);
    let inner = marks.map(|at| at + usize::from(text.as_bytes()[at] != b'<'));
    let mut cuts: Vec<usize> = [range.start].into_iter().chain(inner).chain([range.end]).collect();
    cuts.dedup();
    cuts
}
