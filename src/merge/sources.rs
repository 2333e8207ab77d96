//! Merging three sources: choosing how much of them to parse, and which merge to believe.

use super::draft::Draft;
use super::excerpt::Excerpt;
use super::lines::Lines;
use super::regions::Region;
use super::spacing::with_new_line_ends;
use super::tokens::SourceTokens;
use super::{BASE, Merged, OURS, VERSIONS, line_checks, structure, three_way};
use crate::html::Html;
use crate::syntax::Syntax;

/// Sources up to this long are parsed whole.
const SMALL: usize = 32 << 10;

/// The most that is parsed of each source. The merge takes over a hundred times as much memory.
const MOST_PARSED: usize = 1 << 20;

const MARKERS: [&str; 2] = ["<<<", ">>>"];

/// [`merge`](fn@super::merge) for sources that have not been parsed, with the same result.
///
/// Of large sources only the stretches that differ are given to `parse`, with the elements around
/// them. [`Merged::to_version`] reads the result as `parse` read ours.
///
/// ```
/// use coppice_html::{Html, merge::merge_sources};
///
/// let merged = merge_sources("<p>a b", "<p>x b", "<p>a y", |text| Html::parse_standard(text))?;
/// assert_eq!(merged.to_source(), "<p>x y");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If `parse` fails.
pub fn merge_sources<E>(
    base: &str,
    ours: &str,
    theirs: &str,
    parse: impl Fn(&str) -> Result<Html, E>,
) -> Result<Merged, E> {
    let sources = [base, ours, theirs];
    let draft = merge(sources, |_, text| parse(text))?;
    // The start of a source is enough to tell what kind of page or partial it is.
    let start = (0..=1024).rev().find_map(|len| ours.get(..len)).unwrap_or_default();
    Ok(Merged::of_draft(draft, parse(start)?, sources))
}

/// The merge of `pages`, whose spans index `sources`.
pub(super) fn merge_pages(pages: [&Html; 3], sources: [&str; 3]) -> Draft {
    let parse = |version: usize, text: &str| {
        let page = pages[version];
        let read =
            (text != sources[version]).then(|| page.splice_source(0..sources[version].len(), text));
        read.unwrap_or_else(|| Ok(page.clone()))
    };
    merge(sources, parse).unwrap_or_else(|_| by_lines(sources))
}

/// `parse` reads a text as a version of the given number.
fn merge<E>(
    sources: [&str; 3],
    parse: impl Fn(usize, &str) -> Result<Html, E>,
) -> Result<Draft, E> {
    if let Some(source) = three_way(sources) {
        return Ok(Draft::clean(source.to_owned()));
    } else if !MARKERS.iter().all(|signs| has_marker(sources[BASE], signs)) {
        let draft = merge_differences(sources, parse)?;
        return Ok(match draft.conflicts.is_empty() && !draft.is_by_lines {
            true => Draft::clean(with_new_line_ends(draft.text, sources)),
            false => draft,
        });
    }
    // After a criss-cross, git makes up a base by merging two, and leaves its conflicts marked. Those
    // lines are in neither side's past, so no edit can be measured from them.
    let (lines, mut base, mut copied) = (Lines::new(sources.map(str::as_bytes)), String::new(), 0);
    let is_marked = |region: &&Region| {
        MARKERS.iter().any(|signs| has_marker(&sources[BASE][region.ranges[BASE].clone()], signs))
    };
    for region in lines.regions.iter().filter(is_marked) {
        if region.only().is_some() || lines.winner(region).is_none() {
            return Ok(by_lines(sources));
        }
        base.push_str(&sources[BASE][copied..region.ranges[BASE].start]);
        base.push_str(&sources[OURS][region.ranges[OURS].clone()]);
        copied = region.ranges[BASE].end;
    }
    base.push_str(&sources[BASE][copied..]);
    let draft =
        merge_differences(VERSIONS.map(|at| if at == BASE { &base } else { sources[at] }), parse)?;
    // A conflict would have ranges in a base that the caller does not have.
    Ok(if copied == 0 || draft.conflicts.is_empty() { draft } else { by_lines(sources) })
}

/// Whether a line of `text` is a marker made of `signs`, which are the fewest that git writes in a base.
fn has_marker(text: &str, signs: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), signs).any(|at| {
        (at == 0 || text[..at].ends_with('\n'))
            && text[at..].trim_start_matches(&signs[..1]).starts_with([' ', '\r', '\n'])
    })
}

fn merge_differences<E>(
    sources: [&str; 3],
    parse: impl Fn(usize, &str) -> Result<Html, E>,
) -> Result<Draft, E> {
    let longest = |texts: [&str; 3]| texts.map(str::len).into_iter().max().unwrap_or_default();
    let read = |texts: [&str; 3]| -> Result<[Html; 3], E> {
        let [base, ours, theirs] = VERSIONS.map(|version| parse(version, texts[version]));
        Ok(with_unmarked_syntax([base?, ours?, theirs?], texts))
    };
    if let Some(excerpt) = (longest(sources) > SMALL).then(|| Excerpt::new(sources)).flatten() {
        let texts = excerpt.texts.each_ref().map(String::as_str);
        let pages = (longest(texts) <= MOST_PARSED).then(|| read(texts)).transpose()?;
        if let Some(pages) = pages.filter(|all| all.iter().all(|page| excerpt.is_read_by(page))) {
            return Ok(excerpt.restore(merge_parsed(&pages, texts)));
        }
    }
    if longest(sources) > MOST_PARSED {
        return Ok(by_lines(sources));
    }
    Ok(merge_parsed(&read(sources)?, sources))
}

/// Pages that were read as HTML, read again as templates if one of them seems to be one. If it is
/// not, the only loss is that what looks like code is merged whole.
fn with_unmarked_syntax(pages: [Html; 3], texts: [&str; 3]) -> [Html; 3] {
    let may_be_template = pages.iter().all(|page| page.syntax().is_none() && !page.is_plain_html());
    match texts.into_iter().filter(|_| may_be_template).find_map(Syntax::guess) {
        Some(syntax) => texts.map(|text| Html::parse_with(text, syntax)),
        None => pages,
    }
}

fn merge_parsed(pages: &[Html; 3], texts: [&str; 3]) -> Draft {
    let tokens = VERSIONS.map(|version| SourceTokens::new(&pages[version], texts[version]));
    let lines = Lines::new(texts.map(str::as_bytes));
    let draft = lines.is_clean().then(|| lines.draft(texts));
    let sound = draft.filter(|draft| line_checks::is_sound(&lines, &draft.text, &tokens));
    sound.unwrap_or_else(|| structure::merge(&tokens))
}

fn by_lines(sources: [&str; 3]) -> Draft {
    let mut draft = Lines::new(sources.map(str::as_bytes)).draft(sources);
    draft.is_by_lines = true;
    draft
}
