//! Finding the declared title in the page's text, which is where the article starts.

use ahash::AHashSet;

use super::flat_page::{FlatPage, Passage};
use super::metadata::Declared;
use crate::syntax::Tag;

/// The most bytes of a title that are compared, and the longest passage that may be a headline.
const MAX_LENGTH: usize = 300;

/// What sites put between a title and their own name.
const SEPARATORS: &[&str] =
    &[" | ", " - ", " – ", " — ", " · ", " • ", " :: ", " » ", " / ", "｜", "|", "_"];

pub(super) struct Headline {
    /// The entry of its first text.
    pub(super) entry: usize,
    /// The same for each passage that is the headline or repeats it, in order.
    copies: Vec<usize>,
    text: String,
    /// Whether it is a heading that has enough in common with a declared title to be the same one.
    is_title: bool,
}

impl Headline {
    /// The passage that is most like a declared title, or else the first `h1` that is not a logo.
    pub(super) fn find(flat: &FlatPage<'_>, declared: &Declared) -> Option<Headline> {
        let titles = declared.titles.iter().filter(|title| title.len() <= 3 * MAX_LENGTH);
        let titles: Vec<_> = titles.map(|title| without_site(title, declared)).collect();
        let words_of_titles: Vec<_> = titles.iter().map(|title| words(title)).collect();

        let mut best: Option<(f32, &Passage, String)> = None;
        let mut copies = Vec::new();
        for passage in flat.passages.iter().filter(|passage| passage.length <= MAX_LENGTH) {
            let tag = flat.entries[passage.block].tag;
            let is_h1 = passage.within.heading
                && flat.ancestry(passage.block).take(3).any(|at| flat.entries[at].tag == Tag::H1);
            // Only headings are worth comparing word by word.
            let first = flat.entries[passage.entries.start].node.as_text().unwrap_or_default();
            let may_match = is_h1
                || (tag == Tag::H2 && passage.linked == 0)
                || titles.iter().any(|title| title.starts_with(first.trim_ascii()));
            if !may_match {
                continue;
            }
            let text = flat.text(passage.entries.clone());
            let own = words(&text);
            let likeness =
                words_of_titles.iter().map(|title| likeness(&own, title)).fold(0.0, f32::max);
            let is_logo = declared.sites.iter().any(|site| site.eq_ignore_ascii_case(&text))
                || flat.url(passage).is_some_and(|url| likeness < 0.6 || is_home_page(url))
                || declared.titles.iter().any(|title| is_site_part(&text, title));
            let score = match () {
                () if is_logo && !(is_h1 && passage.linked == 0) => continue,
                () if is_logo => 0.1,
                () if is_h1 => 0.6 + likeness,
                () if likeness < 0.7 => continue,
                () if passage.within.heading => 0.2 + likeness,
                () if passage.linked > 0 => likeness - 0.5,
                () => likeness - 0.2,
            };
            if likeness >= 0.9 && !passage.within.item && (own.len() > 2 || is_h1) {
                copies.push(passage.entries.start);
            }
            if best.as_ref().is_none_or(|(best, ..)| score > *best) {
                best = Some((score, passage, text));
            }
        }
        let (score, passage, text) = best?;
        let entry = passage.entries.start;
        if let Err(at) = copies.binary_search(&entry) {
            copies.insert(at, entry);
        }
        Some(Headline { entry, copies, text, is_title: score >= 1.0 })
    }

    /// Whether `passage` is the headline or repeats it.
    pub(super) fn is_at(&self, passage: &Passage) -> bool {
        self.copies.binary_search(&passage.entries.start).is_ok()
    }
}

/// The article's title: the headline if the declared title is like it or holds it, since that is
/// often reworded for search engines, and else the declared title.
pub(super) fn title(declared: &Declared, headline: Option<Headline>) -> Option<String> {
    let mut titles = declared.titles.iter().filter(|title| !declared.sites.contains(title));
    match (titles.next(), headline) {
        (Some(title), Some(headline)) if headline.is_title || is_part(&headline.text, title) => {
            Some(headline.text)
        }
        // Some pages put a description under `headline`, and the title under `name`.
        (_, Some(headline)) if declared.name.as_ref() == Some(&headline.text) => {
            Some(headline.text)
        }
        (Some(title), _) => Some(without_site(title, declared).to_owned()),
        (None, Some(headline)) => Some(headline.text),
        (None, None) => declared.titles.first().cloned(),
    }
}

/// Whether `title` starts or ends with `part`, and has a separator before the rest.
fn is_part(part: &str, title: &str) -> bool {
    const MARKS: &[char] = &['|', '-', '–', '—', '·', '•', ':', '»', '/', '｜', '_', '[', '@'];
    // A hyphen with no space joins the parts of a word.
    let after = title.strip_prefix(part).filter(|rest| !rest.starts_with('-'));
    let before = title.strip_suffix(part).filter(|rest| !rest.ends_with('-'));
    after.is_some_and(|rest| rest.trim_start().starts_with(MARKS))
        || before.is_some_and(|rest| rest.trim_end().ends_with(MARKS))
}

fn is_home_page(url: &str) -> bool {
    let path =
        || url.split_once("//").map_or(url, |(_, rest)| rest.trim_start_matches(|c| c != '/'));
    (1..=MAX_LENGTH).contains(&url.len()) && matches!(path(), "" | "/")
}

/// Whether `text` is the short end of `title`, where sites put their names.
fn is_site_part(text: &str, title: &str) -> bool {
    text.len() * 2 < title.len() && title.ends_with(text) && is_part(text, title)
}

/// `title` without the site's name: a declared one at either end, or else a short last part.
fn without_site<'t>(title: &'t str, declared: &Declared) -> &'t str {
    let is_site = |part: &str| declared.sites.iter().any(|site| site.eq_ignore_ascii_case(part));
    let by_name = SEPARATORS.iter().find_map(|separator| {
        let ((first, rest), (most, last)) =
            (title.split_once(separator)?, title.rsplit_once(separator)?);
        is_site(last).then_some(most).or(is_site(first).then_some(rest))
    });
    let by_length = || {
        let (most, last) = title.rsplit_once(" | ").or_else(|| {
            let dashes = [" - ", " – ", " — "].into_iter().filter(|_| declared.sites.is_empty());
            let is_last_resort = declared.titles.last().is_some_and(|last| last == title);
            dashes.filter(|_| is_last_resort).find_map(|dash| title.rsplit_once(dash))
        })?;
        (last.len() < most.len() && last.split(' ').count() <= 4).then_some(most)
    };
    by_name.or_else(by_length).unwrap_or(title)
}

/// The words of `text` in lower case. In scripts without spaces, each character is one.
fn words(text: &str) -> AHashSet<String> {
    let text = text.to_lowercase();
    let runs = text.split(|c: char| !c.is_alphanumeric());
    runs.flat_map(|run| run.split_inclusive(|c| c >= '\u{2E80}')).map(str::to_owned).collect()
}

/// The share of their words that two texts have in common, from 0 to 1.
fn likeness(a: &AHashSet<String>, b: &AHashSet<String>) -> f32 {
    2.0 * a.intersection(b).count() as f32 / (a.len() + b.len()).max(1) as f32
}
