//! The features of a whole page, from which its kind and the success of the rules are told.

use super::Evidence;
use super::features::Features;
use crate::content::article::PageKind;
use crate::content::article::flat_page::Passage;
use crate::content::article::hints::Hints;
use crate::content::article::topics::{self, MARKUP_TOPICS, URL_TOPICS};
use crate::syntax::{Tag, prefix_within};

/// The types that a page may declare, each by the endings of its names in schema.org and Open Graph.
const TYPES: [(&str, &[&str]); 8] = [
    ("article", &["Article", "BlogPosting", "article"]),
    ("product", &["Product", "ProductGroup", "product"]),
    ("forum", &["ForumPosting", "QAPage", "Question"]),
    ("collection", &["CollectionPage", "ItemList", "product.group"]),
    ("service", &["Service", "Business", "Application"]),
    ("documentation", &["TechArticle", "APIReference"]),
    ("faq", &["FAQPage"]),
    ("website", &["website"]),
];

/// The kind of a page that is too small for the model: the one that it declares, or else an article,
/// or documentation if it has a block of code.
pub(super) fn evident_kind(evidence: &Evidence<'_>) -> PageKind {
    let is_declared = |kind: &PageKind| {
        let name = kind.to_string();
        TYPES.iter().any(|(own, endings)| *own == name && declares(evidence, endings))
    };
    let has_code = evidence.flat.passages.iter().any(|passage| passage.within.pre);
    let usual = if has_code { PageKind::Documentation } else { PageKind::Article };
    PageKind::FITTED.into_iter().find(is_declared).unwrap_or(usual)
}

fn declares(evidence: &Evidence<'_>, endings: &[&str]) -> bool {
    evidence.declared.types.iter().any(|own| endings.iter().any(|ending| own.ends_with(ending)))
}

pub(super) fn of(evidence: &Evidence<'_>, records_names: bool) -> Features {
    let mut out = Features::new(records_names);
    declarations(evidence, &mut out);
    text(evidence, &mut out);
    markup(evidence, &mut out);
    out.end_row();
    out
}

fn declarations(evidence: &Evidence<'_>, out: &mut Features) {
    let declared = evidence.declared;
    out.group("declared");
    for (name, endings) in TYPES {
        out.flag(name, declares(evidence, endings));
    }
    out.flag("date", declared.date.is_some());
    out.flag("author", !declared.authors.is_empty());
    let title = declared.titles.first().map_or("", |title| title);
    out.size("title_length", title.len());
    out.flag("title_asks", title.contains('?'));

    let url = evidence.links.canonical();
    let path = url.map_or("", |url| url.path()).trim_matches('/');
    let words = prefix_within(url.map_or("", |url| url.as_str()), 200);
    out.flags("url", URL_TOPICS, topics::of_words(words.as_bytes(), topics::of_url_word));
    out.flag("is_known", url.is_some());
    out.flag("is_home", url.is_some() && path.is_empty());
    out.size("depth", path.matches('/').count() * 8);
    out.size("last_words", path.rsplit('/').next().unwrap_or_default().matches('-').count() * 8);
}

/// How much text of each sort the rules keep, and how much they leave.
fn text(evidence: &Evidence<'_>, out: &mut Features) {
    let Evidence { flat, weights, kept_by_rules, .. } = evidence;
    let mut is_set_aside = vec![false; flat.entries.len()];
    for (at, entry) in flat.entries.iter().enumerate().skip(1) {
        let is_own = weights.of[at].is_boilerplate && !flat.encloses(at, weights.core);
        is_set_aside[at] = is_own || is_set_aside[entry.parent];
    }
    let has_price = |passage: &Passage| {
        let first = flat.entries[passage.entries.start].node.as_text().unwrap_or_default();
        passage.length < 40 && first.contains(['$', '€', '£', '¥', '₹'])
    };
    const SORTS: [&str; 8] =
        ["prose", "long_prose", "links", "short", "headings", "code", "items", "cells"];
    // For what is kept, left and set aside: length, passages, prices, and length by sort.
    let mut parts = [(0, 0, 0, [0; SORTS.len()]); 3];
    for (passage, &is_kept) in flat.passages.iter().zip(*kept_by_rules) {
        let (length, passages, prices, sorts) =
            &mut parts[if is_kept { 0 } else { 1 + usize::from(is_set_aside[passage.holder]) }];
        (*length, *passages) = (*length + passage.length, *passages + 1);
        *prices += usize::from(has_price(passage));
        let within = passage.within;
        let is_of_sort = [
            passage.is_prose(),
            passage.is_prose() && passage.length > 200,
            passage.is_links(),
            passage.length < 30,
            within.heading,
            passage.is_technical,
            within.item,
            within.cell.is_some(),
        ];
        sorts
            .iter_mut()
            .zip(is_of_sort)
            .for_each(|(sum, is)| *sum += usize::from(is) * passage.length);
    }
    let kept = parts[0].0;
    for (group, (length, passages, prices, sorts)) in
        ["kept", "left", "set_aside"].into_iter().zip(parts)
    {
        out.group(group);
        out.size("length", length);
        out.size("passages", passages);
        out.size("prices", prices * 4);
        SORTS.iter().zip(sorts).for_each(|(sort, sum)| out.share(sort, sum, length));
        out.share("prose_to_kept", sorts[0], sorts[0] + kept);
        out.share("length_to_kept", length, length + kept);
    }

    let core = &weights.of[weights.core];
    out.group("core");
    out.share("of_kept", core.open.min(kept), kept);
    out.share("open", core.open, core.length);
    let paragraphs = flat.passages[flat.passages_in(flat.below(weights.core))].iter();
    let direct = paragraphs.filter(|passage| flat.entries[passage.block].parent == weights.core);
    out.share("direct_text", direct.map(|passage| passage.length).sum(), core.length);
    let around = || flat.ancestry(weights.core);
    out.flag("in_article", around().any(|at| flat.entries[at].tag == Tag::Article));
    out.flag("in_boilerplate", around().any(|at| weights.of[at].is_boilerplate));
    out.flag("in_declared_body", around().any(|at| weights.of[at].hints.has(Hints::BODY)));
    out.flag("has_headline", evidence.headline.is_some());
    let headline = evidence.headline.map_or(weights.core, |line| line.entry.min(weights.core));
    out.size("after_headline", flat.passages_in(headline..weights.core).len());
}

/// How many elements have each topic.
fn markup(evidence: &Evidence<'_>, out: &mut Features) {
    let mut counts = [0; MARKUP_TOPICS.len()];
    for weight in &evidence.weights.of {
        let mut topics = weight.topics;
        while topics != 0 {
            counts[topics.trailing_zeros() as usize] += 1;
            topics &= topics - 1;
        }
    }
    out.group("elements");
    MARKUP_TOPICS.iter().zip(counts).for_each(|(name, count)| out.size(name, count));
}
