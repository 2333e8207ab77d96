//! Svelte. Code is JavaScript in braces, outside scripts, styles and comments.

use super::{Binding, Language, Logic, Markup, Spread, after_prefix, inside};
use crate::syntax::template::{BlockTag, Context, Ending, Lexicon, first_word};

pub(super) const SVELTE: Language = Language {
    name: "svelte",
    extensions: &["svelte"],
    markup: Markup::Compiled { implies_end_tags: true },
    forms: &[("{", "}", Ending::Outside(Lexicon::JavaScript))],
    has_code_in: |context| context != Context::Raw,
    block_tags: |code| match inside(code, "{").and_then(|inside| inside.split_at_checked(1)) {
        Some(("#", rest)) => vec![BlockTag::Open(first_word(rest))],
        Some((":", _)) => vec![BlockTag::Middle],
        Some(("/", rest)) if rest[first_word(rest).len()..].trim_start() == "}" => {
            vec![BlockTag::Close(first_word(rest))]
        }
        _ => Vec::new(),
    },
    binding,
    logic: |name| match name {
        "bind:innerHTML" | "bind:innerText" | "bind:textContent" => Some(Logic::Content),
        "slot" => Some(Logic::Slot),
        _ if name.starts_with("animate:") => Some(Logic::Slot),
        _ => {
            let prefixes =
                ["let:", "on:", "use:", "bind:", "transition:", "in:", "out:", "{@attach"];
            prefixes.iter().any(|prefix| name.starts_with(prefix)).then_some(Logic::Scope)
        }
    },
    is_fixed_element: |name| {
        let special = name.strip_prefix("svelte:");
        special.is_some_and(|it| !matches!(it, "element" | "component" | "self" | "boundary"))
    },
    ..Language::PLAIN
};

fn binding(name: &str) -> Option<Binding> {
    let Some(code) = name.strip_prefix('{').map(str::trim_start) else {
        let class = after_prefix(name, "class:").map(Binding::Class);
        return class.or(after_prefix(name, "bind:").map(Binding::Fixed));
    };
    // `{alt}` is short for `alt={alt}`.
    let (start, variable) = (name.len() - code.len(), first_word(code));
    match code.starts_with("...") {
        true => Some(Binding::Spread(Spread::LastWins)),
        false => (!variable.is_empty()).then_some(Binding::Value(start..start + variable.len())),
    }
}
