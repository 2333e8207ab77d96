//! Vue. Code is `{{ }}` in text, and the value of a directive. Its blocks are attributes.

use super::{Binding, Language, Logic, Markup, Spread, after_prefix};
use crate::syntax::Tag;
use crate::syntax::template::{Context, Ending};

/// The tags that show a source to be a whole component.
const BLOCKS: [&str; 2] = ["<template>", "<script"];

pub(super) const VUE: Language = Language {
    name: "vue",
    extensions: &["vue"],
    markup: Markup::Compiled { implies_end_tags: false },
    forms: &[("{{", "}}", Ending::First)],
    has_code_in: |context| context == Context::Text,
    far_signs: &BLOCKS,
    is_directive: |name| name.starts_with([':', '@', '#', '.']) || name.starts_with("v-"),
    binding: |name| match name {
        "v-bind" => Some(Binding::Spread(Spread::LastWinsOrJoins)),
        _ => bound_after(name, &[":", "v-bind:", ".", "v-model:"]),
    },
    logic: |name| match name {
        "v-if" | "v-else-if" | "v-else" | "v-for" => Some(Logic::Repeats),
        "v-pre" => Some(Logic::Raw),
        "ref" | ":ref" | "slot-scope" => Some(Logic::Scope),
        "v-html" | "v-text" => Some(Logic::Content),
        "slot" | ":slot" => Some(Logic::Slot),
        _ if name.starts_with('@') => Some(Logic::Scope),
        _ if name.starts_with('#') || name.starts_with("v-slot") => Some(Logic::Slot),
        _ => (name.starts_with("v-") && !name.starts_with("v-bind")).then_some(Logic::Scope),
    },
    group: Some("template"),
    ..Language::PLAIN
};

/// The binding of the name between one of `prefixes` and any modifiers, as in `:view-box.camel`.
pub(super) fn bound_after(name: &str, prefixes: &[&str]) -> Option<Binding> {
    let rest = prefixes.iter().find_map(|prefix| after_prefix(name, prefix))?;
    let end = name[rest.clone()].find('.').map_or(rest.end, |len| rest.start + len);
    Some(Binding::Value(rest.start..end))
}

/// How much a source looks like a whole component, and not like a part of its template.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outline {
    /// A line starts with `<template>` or `<script`.
    Component,
    /// One of those is elsewhere.
    Unsure,
    Part,
}

/// Whether an outermost element of `source`, with this `name` and `lang`, holds something other than
/// markup, as `<i18n>` and `<template lang="pug">` do. `outline` is worked out on first use.
pub(crate) fn is_custom_block(
    name: &str,
    lang: Option<&str>,
    source: &str,
    outline: &mut Option<Outline>,
) -> bool {
    let mut outline = || {
        *outline.get_or_insert_with(|| {
            match source.lines().any(|line| BLOCKS.iter().any(|block| line.starts_with(block))) {
                true => Outline::Component,
                false if BLOCKS.iter().any(|block| source.contains(block)) => Outline::Unsure,
                false => Outline::Part,
            }
        })
    };
    let may_be_component = name.contains(|c: char| c == '-' || c.is_ascii_uppercase());
    match Tag::of(name) {
        Tag::Template => lang.is_some_and(|lang| !matches!(lang, "" | "html")),
        Tag::Other if may_be_component => outline() == Outline::Component,
        Tag::Other => outline() != Outline::Part,
        _ => false,
    }
}
