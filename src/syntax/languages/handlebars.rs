//! Handlebars and Mustache. Ember's files have the same extension, so its tags are read too.

use super::{Binding, Body, Language, Logic, Markup, Spread, inside};
use crate::syntax::template::Ending::{First, Outside};
use crate::syntax::template::{BlockTag, Lexicon, first_word};

pub(super) const HANDLEBARS: Language = Language {
    name: "handlebars",
    aliases: &["mustache"],
    extensions: &["hbs", "handlebars", "mustache"],
    markup: Markup::PrintedWithComponents,
    forms: &[
        ("{{!--", "--}}", First),
        ("{{~!--", "--~}}", First),
        ("{{~!", "}}", First),
        ("{{!", "}}", First),
        ("{{{{", "}}}}", First),
        ("{{", "}}", Outside(Lexicon::Expression)),
        // One backslash makes the braces text, and a second makes the first text.
        ("\\{{", "", First),
        ("\\\\{{", "}}", First),
    ],
    body_after: |code| opens_raw_block(code).then_some(Body::Raw("{{{{/")),
    block_tags: |code| match opens_raw_block(code) {
        true => vec![BlockTag::Open("")],
        false => {
            let code = code.strip_prefix("\\\\").unwrap_or(code);
            Vec::from_iter(inside(code, "{{{{").or(inside(code, "{{")).and_then(sigil_tag))
        }
    },
    else_tag: |opener, _| {
        let helper = inside(opener, "{{")?.strip_prefix('#')?.trim_start();
        matches!(first_word(helper), "if" | "unless").then_some("{{else}}")
    },
    trims: [&["{{~"], &["~}}"]],
    binding: |name| (name == "...attributes").then_some(Binding::Spread(Spread::LastWinsOrJoins)),
    long_name: block_parameters,
    logic: |name| block_parameters(name).map(|_| Logic::Scope),
    is_fixed_element: |name| name.starts_with(':'),
    ..Language::PLAIN
};

fn opens_raw_block(code: &str) -> bool {
    inside(code, "{{{{").is_some_and(|inside| !inside.starts_with('/'))
}

/// The length of the `as |item index|` that `text` begins with.
fn block_parameters(text: &str) -> Option<usize> {
    let names = text.strip_prefix("as")?.trim_ascii_start().strip_prefix('|')?;
    let end = names.find(['|', '<', '>'])?;
    names[end..].starts_with('|').then_some(text.len() - names.len() + end + 1)
}

/// `#` opens a block and `/` closes it. Mustache's `$` and `<` open one too.
fn sigil_tag(inside: &str) -> Option<BlockTag<'_>> {
    let (sigil, rest) = inside.split_at_checked(1)?;
    match sigil {
        "/" => Some(BlockTag::Close("")),
        "^" if rest.trim_start().starts_with(['}', '~']) => Some(BlockTag::Middle),
        "#" | "^" | "$" | "<" => Some(BlockTag::Open("")),
        _ => (first_word(inside) == "else").then_some(BlockTag::Middle),
    }
}
