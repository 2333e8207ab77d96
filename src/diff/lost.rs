//! What a source spells that its tree does not hold, because the parser dropped or replaced it.
//!
//! Equal trees do not prove that two outputs are the same: `<p>a</p><img src=x` has the tree of
//! `<p>a</p>`, and swallows whatever is sent after it. So comparisons of markup look here as well.

use std::fmt;

use ahash::{AHashMap, AHashSet};
use encoding_rs::UTF_8;

use super::{DiffOptions, NEW, OLD};
use crate::html::report::Location;
use crate::html::{Evidence, Html};
use crate::parse::standard::declared_encoding;
use crate::provenance::{ParseErrorId, TokenKind};
use crate::syntax::vocabulary::STANDARD_VOID;
use crate::syntax::{Tag, TagSet, prefix_within};
use crate::tree::{Node, Walk};

/// Elements whose end tag is no loss where it closes nothing: the parser mends it, or it means nothing.
#[rustfmt::skip]
const MENDED: TagSet = STANDARD_VOID.union(TagSet::named(&[
    "html", "head", "body", "form", "p", "a", "b", "big", "code", "em", "font", "i", "nobr", "s",
    "small", "strike", "strong", "tt", "u",
]));

/// The kind of a character that depends on how a text is sent, which text in memory does not.
pub(crate) const ENCODING: &str = "encoding";

/// How many bytes of it a line shows.
const SHOWN_BYTES: usize = 80;

/// Markup that only one of two sources has, and that the parser drops or replaces. [`lost_markup`]
/// lists it, and `Display` writes a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LostMarkup {
    pub(crate) side: usize,
    /// What it is, such as `start-tag`.
    pub(crate) kind: &'static str,
    pub(crate) text: String,
    pub(crate) location: Option<Location>,
    /// The word after a tag, by which `a</div>b` is told from `ab</div>`.
    next_word: String,
}

/// How the sources of two pages differ in what their trees cannot show: tags that the parser drops,
/// repeated attributes, characters that it replaces, an unfinished last tag or comment, and raw UTF-8
/// in a page that declares another encoding or none.
///
/// It is empty unless both pages are as they were parsed. Under
/// [`ignore_equivalent`](DiffOptions::ignore_equivalent), tags and attributes that are dropped from two
/// whole documents do not count, since no page will be put around them.
///
/// ```
/// use coppice_html::diff::{DiffOptions, lost_markup};
/// use coppice_html::Html;
///
/// let (old, new) = (Html::parse_standard("<p>a")?, Html::parse_standard("<p>a<img src=x")?);
/// assert_eq!(old, new);
/// let lost = lost_markup(&old, &new, &DiffOptions::default());
/// assert_eq!(lost[0].to_string(), r#"unparsed new:1:5: unfinished "<img src=x""#);
/// # Ok::<(), coppice_html::standard::StandardError>(())
/// ```
pub fn lost_markup(old: &Html, new: &Html, options: &DiffOptions) -> Vec<LostMarkup> {
    let is_harmless = options.ignore_equivalent && is_whole(old) && is_whole(new);
    let misread = misread_characters([old, new]);
    let [Some(old), Some(new)] =
        [(OLD, old), (NEW, new)].map(|(side, page)| lost_in(page, side, is_harmless))
    else {
        return Vec::new();
    };
    let lists = [old, new];
    let key = |lost: &LostMarkup| {
        options.mask(format!("{}{}", lost.text, lost.next_word).into()).into_owned()
    };
    let mut only_one = Vec::new();
    for (own, other) in [(OLD, NEW), (NEW, OLD)] {
        let mut left: AHashMap<String, isize> = AHashMap::new();
        lists[other].iter().for_each(|lost| *left.entry(key(lost)).or_default() += 1);
        let is_extra = |lost: &&LostMarkup| {
            let count = left.entry(key(lost)).or_default();
            *count -= 1;
            *count < 0
        };
        only_one.extend(lists[own].iter().filter(is_extra).cloned());
    }
    only_one.into_iter().chain(misread).collect()
}

/// For each side, the first character that it alone has in raw UTF-8 though it does not declare that.
/// A browser reads `caf&eacute;` right in any encoding, but `café` only in the right one.
fn misread_characters(pages: [&Html; 2]) -> Vec<LostMarkup> {
    let [Some(old), Some(new)] = pages.map(|page| page.parsed_source()) else { return Vec::new() };
    let sources = [old, new];
    let first_misread = |side: usize| {
        let (page, source, other) = (pages[side], &*sources[side], &*sources[1 - side]);
        let is_told = page.storage().is_some_and(|it| {
            use Evidence::{ByteOrderMark, Given, Transport};
            it.encoding != UTF_8 || matches!(it.evidence, ByteOrderMark | Given | Transport)
        });
        let is_misread = match declared_encoding(source.as_bytes(), None) {
            _ if is_told || source.is_ascii() => false,
            Some(declared) => declared.charset() != Some(UTF_8),
            // A header may declare it, so only a page that did not depend on one before counts.
            None => {
                other.is_ascii()
                    && page.document().children().iter().any(|it| it.as_doctype().is_some())
            }
        };
        is_misread.then_some(())?;
        let shared: AHashSet<char> = other.chars().filter(|c| !c.is_ascii()).collect();
        let (at, c) = source.char_indices().find(|(_, c)| !c.is_ascii() && !shared.contains(c))?;
        let (text, location) = (c.into(), Location::of(page, at));
        Some(LostMarkup { side, kind: ENCODING, text, location, next_word: String::new() })
    };
    [OLD, NEW].into_iter().filter_map(first_misread).collect()
}

/// Whether `page` has a doctype, or a tag for `html`, `head` or `body`.
fn is_whole(page: &Html) -> bool {
    let top = page.document().children().iter();
    top.flat_map(|node| node.children().iter().chain([node])).any(|node| {
        let is_outer = matches!(node.tag(), Tag::Html | Tag::Head | Tag::Body);
        node.as_doctype().is_some() || (is_outer && page.start_tag_span(node).is_some())
    })
}

/// All that was lost from one page; `None` if it is not as it was parsed. If `spares_documents`, and it is
/// a whole document, only what breaks off or changes a character counts.
pub(crate) fn lost_in(page: &Html, side: usize, spares_documents: bool) -> Option<Vec<LostMarkup>> {
    let source = page.parsed_source().filter(|_| page.provenance().is_as_parsed())?;
    page.patchable_source()?;
    let mut lost = Vec::new();
    let mut note = |kind: &'static str, start: usize, text: String| {
        let after = kind.ends_with("-tag").then(|| source[start..].split_once('>')).flatten();
        let after = after.map_or("", |(_, rest)| rest.trim_ascii_start());
        let next_word = after.chars().take_while(char::is_ascii_alphanumeric).collect();
        lost.push(LostMarkup { side, kind, text, location: Location::of(page, start), next_word });
    };
    // Where each element's own tags begin.
    let mut used: Option<AHashSet<usize>> = None;
    let mut is_used = |start: usize| {
        let tags = |node: &Node| {
            let record = page.provenance().record(node).filter(|_| node.is_element());
            let starts = record.map(|own| [own.range(), own.end_tag()]).into_iter().flatten();
            starts.flatten().map(|range| range.start)
        };
        used.get_or_insert_with(|| Walk::uncapped(page.document()).flat_map(tags).collect())
            .contains(&start)
    };
    let (mut is_unfinished, mut seen) = (!page.dialect().is_standard(), AHashSet::new());
    let mut is_cut_off = false;
    for error in page.diagnostics() {
        is_cut_off |= error.span().bytes().end == source.len();
        let (range, name) = (error.span().bytes(), error.tag_name().unwrap_or_default());
        let (start, spelled) = (range.start, source.get(range).unwrap_or_default());
        match (error.id(), error.token_kind()) {
            (ParseErrorId::EofInTag, _) => is_unfinished = true,
            (ParseErrorId::EofInComment, _) => note("unfinished", start, "<!--".into()),
            // This makes a doctype that is otherwise right choose quirks mode.
            (ParseErrorId::InvalidCharacterSequenceAfterDoctypeName, _) => {
                note("character", start, "<!doctype …>".into());
            }
            (ParseErrorId::UnexpectedNullCharacter, _) => note("character", start, "\0".into()),
            (
                ParseErrorId::NullCharacterReference
                | ParseErrorId::SurrogateCharacterReference
                | ParseErrorId::CharacterReferenceOutsideUnicodeRange,
                _,
            ) => note("character", start, reference_at(&source, start).into()),
            (ParseErrorId::DuplicateAttribute, _) => {
                note("attribute", start, repeated_attribute_at(&source, start));
            }
            (_, Some(TokenKind::StartTag)) if !is_used(start) && seen.insert(start) => {
                note("start-tag", start, respelled(spelled));
            }
            (_, Some(TokenKind::EndTag))
                if !MENDED.contains(Tag::of(name)) && !is_used(start) && seen.insert(start) =>
            {
                note("end-tag", start, format!("</{name}>"));
            }
            _ => {}
        }
    }
    if is_unfinished && let Some(start) = unfinished_tag(page, &source) {
        note("unfinished", start, source[start..].trim_ascii_end().into());
    }
    // A script that the file ends in is not run.
    let is_open = |it: &&Node| it.html_tag() == Tag::Script && page.end_tag_span(it).is_none();
    let mut scripts = page.walk().take_while(|_| is_cut_off).filter(is_open);
    if let Some(tag) = scripts.find_map(|it| page.start_tag_span(it)) {
        note("unfinished", tag.bytes().start, "<script>".into());
    }
    if spares_documents && is_whole(page) {
        lost.retain(|own| matches!(own.kind, "unfinished" | "character"));
    }
    Some(lost)
}

/// Where the tag begins that `source` ends in, after everything that made a node.
fn unfinished_tag(page: &Html, source: &str) -> Option<usize> {
    let end_of = |node: &Node| match node.is_element() {
        true => Some(page.end_tag_span(node).or(page.start_tag_span(node))?.bytes().end),
        false if node.is_container() => None,
        false => Some(page.provenance().record(node)?.bounds().end),
    };
    let mut at = Walk::uncapped(page.document()).filter_map(end_of).max().unwrap_or(0);
    loop {
        at += source.get(at..)?.find('<')?;
        match source[at..].find('>').filter(|_| source[at..].starts_with("</")) {
            Some(len) => at += len,
            None => return Some(at),
        }
    }
}

/// A start tag without the quotes, capitals and spacing in which two writers may differ.
fn respelled(tag: &str) -> String {
    let parsed = Html::parse(tag);
    let Some(element) = parsed.document().children().first() else { return tag.into() };
    super::start_tag(element)
}

/// The character reference at `start`, without its semicolon.
fn reference_at(source: &str, start: usize) -> &str {
    let body = source[start..].bytes().skip(1);
    let len = body.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    source.get(start..=start + len).unwrap_or_default()
}

/// `name=value`, for the attribute whose name ends at `offset`.
fn repeated_attribute_at(source: &str, offset: usize) -> String {
    let is_apart = |c: char| c.is_ascii_whitespace() || matches!(c, '"' | '\'' | '/' | '>');
    let name = source[..offset].rsplit(is_apart).next().unwrap_or_default();
    let rest = source[offset..].trim_ascii_start().strip_prefix('=').unwrap_or_default();
    let rest = rest.trim_ascii_start();
    let value = match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => rest[1..].split(quote).next(),
        _ => rest.split(|c: char| c.is_ascii_whitespace() || c == '>').next(),
    };
    format!("{}={}", name.to_ascii_lowercase(), value.unwrap_or_default())
}

impl LostMarkup {
    /// Its line, in which the two sources have these `names`.
    pub(crate) fn describe(&self, names: [&str; 2]) -> String {
        let at = self.location.map(|at| format!(":{at}")).unwrap_or_default();
        let shown = prefix_within(&self.text, SHOWN_BYTES);
        let more = if shown.len() < self.text.len() { "…" } else { "" };
        format!("unparsed {}{at}: {} {shown:?}{more}", names[self.side], self.kind)
    }
}

impl fmt::Display for LostMarkup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(["old", "new"]))
    }
}
