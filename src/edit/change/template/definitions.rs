//! Refusing an edit that takes away the definition of a name which other code still uses.
//!
//! Removing the `div` of `<div>{% set a = 1 %}</div>{{ a }}` would change what is printed after it, and
//! without its `<input #file>` Angular's `file.click()` does not compile. Scopes are not followed: a
//! name counts as defined while any code of the file defines it.

use ahash::AHashSet;

use crate::edit::change::error::Refusal;
use crate::syntax::Syntax;
use crate::syntax::template::{Context, Lexicon, in_context, tokens};
use crate::tree::{Node, Path, Walk};

/// The words before a name that they define for the code that follows.
const DEFINERS: &[&str] = &["assign", "capture", "const", "let", "macro", "set", "snippet", "var"];

/// Checks that no code in `new` uses a name that only `old` defines. The path is one of `new`.
pub(super) fn check(old: &Node, new: &Node, syntax: Syntax) -> Result<(), (Path, Refusal)> {
    let mut lost = defined(old, syntax, false);
    if !lost.is_empty() {
        lost = &lost - &defined(new, syntax, true);
    }
    let has_sigils = matches!(syntax, Syntax::Php | Syntax::Blade | Syntax::Go);
    for node in Walk::uncapped(new).take_while(|_| !lost.is_empty()) {
        for code in code_of(node, syntax) {
            // `a.name`, `{ name: a }` and Angular's `name$` are other things of the same name.
            let used = in_context(&code).find(|&[before, own, after]| {
                let is_key = matches!(before, "{" | ",") && after == ":";
                let is_variable = (before == "$") == has_sigils && before != "." && after != "$";
                lost.contains(own) && is_variable && !is_key
            });
            if let Some([_, name, _]) = used {
                let reason =
                    format!("the definition of `{name}` would be gone, while code still uses it");
                return Err((new.path_of(node).unwrap_or_default(), Refusal::CutsCode(reason)));
            }
        }
    }
    Ok(())
}

/// Whether any code under `root` defines a name for what follows it.
pub(super) fn has_any(root: &Node, syntax: Syntax) -> bool {
    !defined(root, syntax, false).is_empty()
}

/// The names that the code under `root` defines. Those of loops last only as long as their blocks,
/// and count `with_loops`.
fn defined(root: &Node, syntax: Syntax, with_loops: bool) -> AHashSet<&str> {
    let mut names = AHashSet::new();
    for node in Walk::uncapped(root) {
        let references = node.attributes().filter(|_| syntax == Syntax::Angular);
        names.extend(references.filter_map(|it| it.name().strip_prefix('#')));
        for code in code_of(node, syntax) {
            let is_loop = code.iter().take(5).any(|it| {
                matches!(
                    *it,
                    "for" | "foreach" | "forelse" | "each" | "range" | "with" | "function"
                )
            });
            names.extend((0..code.len()).filter_map(|at| match code[at..] {
                [name, ..] if is_loop => with_loops.then_some(name),
                ["$", _, "=", "=" | ">", ..] => None,
                ["$", name, "=", ..] | ["$", name, ":", "=", ..] | ["as", name, "%" | "-", ..] => {
                    Some(name)
                }
                // Angular's `*ngFor="let a of b"` is a loop too.
                [word, name, ..] if DEFINERS.contains(&word) && at <= 3 => {
                    (node.as_code().is_some() || with_loops).then_some(name)
                }
                _ => None,
            }));
        }
    }
    names.retain(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
    names
}

/// The tokens of each piece of code in `node` itself, other than comments.
fn code_of(node: &Node, syntax: Syntax) -> impl Iterator<Item = Vec<&str>> {
    let attributes = node.attributes().filter(|it| !it.name().starts_with('#'));
    let in_tag = attributes.flat_map(move |it| {
        let text = it.value().unwrap_or(it.name());
        let whole = syntax.is_directive(it.name()).then_some(text);
        whole.into_iter().chain(syntax.code_in(text, Context::Tag).map(move |at| &text[at]))
    });
    let is_comment = move |code: &&str| {
        ["{{--", "{{!", "{{/*", "{{- /*", "<%#", "{% comment"].iter().any(|it| code.starts_with(it))
            || syntax != Syntax::Svelte && code.starts_with("{#")
    };
    in_tag
        .chain(node.as_code())
        .filter(move |it| !is_comment(it))
        .map(|it| tokens(it, Lexicon::Expression))
}
