//! Svelte. Code is JavaScript in braces, outside scripts, styles and comments.

use super::{Binding, Language, Logic, Markup, Spread, after_prefix, inside};
use crate::syntax::Syntax;
use crate::syntax::template::{BlockTag, Context, Ending, JOINERS, Lexicon, first_word, tokens};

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
            let is_event = name.starts_with("on") && name.len() > "once".len();
            (is_event || prefixes.iter().any(|it| name.starts_with(it))).then_some(Logic::Scope)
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
        let style = name.starts_with("style:").then_some(Binding::Style);
        return class.or(style).or(after_prefix(name, "bind:").map(Binding::Fixed));
    };
    // `{alt}` is short for `alt={alt}`.
    let (start, variable) = (name.len() - code.len(), first_word(code));
    match code.starts_with("...") {
        true => Some(Binding::Spread(Spread::LastWins)),
        false => (!variable.is_empty()).then_some(Binding::Value(start..start + variable.len())),
    }
}

/// What the value of `class` gives. Svelte makes classes of an array or an object only if that is the
/// whole value, so `class="{list} new"` would print `a,b new` or `[object Object] new`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ClassValue {
    /// `a {b}`, `{on ? 'a' : 'b'}`, `{clsx(a)}`.
    String,
    /// `{['a', b]}` or `{{ on }}`, in some branch at least.
    Collection,
    /// `{theme(a)}`. What a function makes of classes is a string in all common libraries.
    Call,
    /// `{className}`, which may hold either.
    Variable,
}

impl ClassValue {
    pub(crate) fn of(value: &str) -> ClassValue {
        if Syntax::Svelte.code_in(value, Context::Tag).next() != Some(0..value.len()) {
            return ClassValue::String;
        }
        let all = tokens(&value[1..value.len() - 1], Lexicon::JavaScript);
        // The tokens outside any brackets, with the opening brackets themselves.
        let mut depth = 0usize;
        let outer = all.into_iter().filter(|&token| {
            let is_outer = depth == 0;
            depth += usize::from(matches!(token, "(" | "[" | "{"));
            depth = depth.saturating_sub(usize::from(matches!(token, ")" | "]" | "}")));
            is_outer
        });
        let mut outer: Vec<_> = outer.collect();
        // `a?.b` is one operand.
        while let Some(at) = outer.windows(2).position(|pair| pair == ["?", "."]) {
            outer.remove(at);
        }
        // The condition of `on ? a : b` or `on && a` is no result.
        let is_condition = |at: &usize| match outer[*at..] {
            ["?", "?", ..] => false,
            ["?", ..] => *at > 0 && outer[at - 1] != "?",
            ref rest => rest.starts_with(&["&", "&"]),
        };
        if let Some(end) = (0..outer.len()).rfind(is_condition)
            && !outer[..end].iter().any(|it| matches!(*it, ":" | "|"))
        {
            outer.drain(..=end);
        }
        let results = outer.split(|it| matches!(*it, "?" | ":" | "&" | "|"));
        let kinds: Vec<_> = results
            .map(|result| match result {
                [] | ["\"" | "'" | "`" | "undefined" | "null"] | [.., "join", "("] => {
                    ClassValue::String
                }
                [name, "("] if JOINERS.contains(name) => ClassValue::String,
                _ if result.contains(&"+") => ClassValue::String,
                ["[" | "{", ..] => ClassValue::Collection,
                [_, .., "("] => ClassValue::Call,
                _ => ClassValue::Variable,
            })
            .collect();
        let doubtful = [ClassValue::Collection, ClassValue::Variable, ClassValue::Call];
        doubtful.into_iter().find(|it| kinds.contains(it)).unwrap_or(ClassValue::String)
    }
}
