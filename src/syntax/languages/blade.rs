//! Laravel's Blade: PHP, echoes in braces, and directives such as `@if ($a->b(1))`.
//!
//! An application can add directives, so an unknown `@word` is code if arguments follow it at once,
//! or if the file has an `@endword`. Any other is text, like `@media` or Alpine's `@click`.

use super::vue::bound_after;
use super::{Binding, Body, Directives, Language, Spread, inside, php};
use crate::syntax::template::Ending::First;
use crate::syntax::template::{BlockTag, CodeFinder, Context, Lexicon, first_word, tokens};

/// These all compile to PHP's `if`, so any of their closing tags closes any of them.
#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "auth", "can", "canany", "cannot", "empty", "env", "guest", "hasSection", "hasStack", "if",
    "isset", "production", "sectionMissing", "unless",
];

#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "component", "error", "for", "foreach", "forelse", "fragment", "once", "prependOnce", "pushIf",
    "pushOnce", "session", "switch", "verbatim", "while",
];

/// These have a body unless a second argument gives it.
const SECTIONS: &[&str] = &["prepend", "push", "section", "slot"];

const SECTION_ENDS: &[&str] = &["append", "overwrite", "show", "stop"];

/// Each prints the attribute of its own name.
const ATTRIBUTES: &[&str] =
    &["checked", "class", "disabled", "readonly", "required", "selected", "style"];

#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "aware", "break", "case", "choice", "continue", "csrf", "dd", "default", "dump", "each", "else",
    "elseauth", "elsecan", "elsecanany", "elsecannot", "elseguest", "elseif", "extends",
    "extendsFirst", "include", "includeFirst", "includeIf", "includeUnless", "includeWhen",
    "inject", "js", "json", "lang", "livewireScripts", "livewireStyles", "method", "parent", "php",
    "props", "stack", "unset", "use", "vite", "viteReactRefresh", "yield",
];

pub(super) const BLADE: Language = Language {
    name: "blade",
    extensions: &["blade.php"],
    forms: &[
        ("{{--", "--}}", First),
        ("{{{", "}}}", First),
        ("{{", "}}", First),
        ("{!!", "!!}", First),
        // These are printed without their `@`, for a script to fill in.
        ("@{{", "}}", First),
        ("@{!!", "!!}", First),
        php::FORM,
    ],
    directives: Some(Directives {
        marks: b"@",
        read,
        must_escape: |text, at, _| {
            let is_cut_off = at + 1 == text.len() && !follows_word(text, at);
            is_cut_off || name_at(text, at).is_some_and(|name| is_directive(name, &text[at..]))
        },
    }),
    far_signs: &["@end"],
    body_after: |code| match code {
        "@php" => Some(Body::Opaque("@endphp")),
        "@verbatim" => Some(Body::Raw("@endverbatim")),
        _ => None,
    },
    block_tags,
    else_tag: |opener, closer| match block_tags(opener)[..] {
        [BlockTag::Open("if" | "error")] => Some("@else"),
        _ => php::else_tag(opener, closer),
    },
    prints_tags: true,
    binding,
    is_fixed_element: |name| name == "x-slot" || name.starts_with("x-slot:"),
    ..Language::PLAIN
};

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn is_built_in(name: &str) -> bool {
    let lists = [CONDITIONS, BLOCKS, SECTIONS, SECTION_ENDS, ATTRIBUTES, OTHERS];
    lists.iter().any(|names| is_among(names, name.strip_prefix("end").unwrap_or(name)))
}

/// An `@` after a letter, as in an address, starts nothing.
fn follows_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
}

/// The name after the `@` at `at`, or after the `@@` that escapes it.
fn name_at(text: &str, at: usize) -> Option<&str> {
    let rest = text[at + 1..].strip_prefix('@').unwrap_or(&text[at + 1..]);
    let len = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    (len > 0 && !follows_word(text, at)).then(|| &rest[..len])
}

/// Whether `text`, which begins with `@` and `name`, begins with a directive whatever else the file has.
fn is_directive(name: &str, text: &str) -> bool {
    is_built_in(name) || text.starts_with("@@") || text[1 + name.len()..].starts_with('(')
}

fn read(finder: &mut CodeFinder<'_>, at: usize, _: Context) -> Option<usize> {
    let (text, name) = (finder.text, name_at(finder.text, at)?);
    let end = at + 1 + name.len();
    if text[at..].starts_with("@@") {
        return Some(end + 1);
    } else if !is_directive(name, &text[at..]) {
        let stems = [name, name.strip_prefix("else").unwrap_or(name)];
        let is_custom = !text[end..].starts_with(['=', '.'])
            && (name.len() > "end".len() && name.starts_with("end")
                || stems.iter().any(|stem| finder.has_word_after("@end", stem)));
        return is_custom.then_some(end);
    }
    match text[end..].trim_start_matches([' ', '\t']).strip_prefix('(') {
        Some(arguments) => finder
            .end_outside_literals(text.len() - arguments.len(), b')', Lexicon::Php)
            .or(is_built_in(name).then_some(end)),
        None => Some(end),
    }
}

fn block_tags(code: &str) -> Vec<BlockTag<'_>> {
    let Some(directive) = code.strip_prefix('@') else {
        return inside(code, "<?").map_or(Vec::new(), php::statement_tags);
    };
    let name = first_word(directive);
    let arguments = directive[name.len()..].trim_start();
    let find = |names: &[&'static str], name: &str| {
        names.iter().copied().find(|known| known.eq_ignore_ascii_case(name))
    };
    let family = |name| match is_among(CONDITIONS, name) {
        true => Some("if"),
        false => find(BLOCKS, name).or(find(SECTIONS, name)),
    };
    vec![match name {
        "" => return Vec::new(),
        "php" => return arguments.strip_suffix("@endphp").map_or(Vec::new(), php::statement_tags),
        "case" | "default" => BlockTag::Middle,
        "empty" if arguments.is_empty() => BlockTag::Middle,
        "lang" if arguments.is_empty() || arguments.starts_with("([") => BlockTag::Open(name),
        _ if name.starts_with("else") => BlockTag::Middle,
        _ if name.starts_with("end") => BlockTag::Close(family(&name[3..]).unwrap_or(&name[3..])),
        _ if is_among(SECTION_ENDS, name) => BlockTag::Close("section"),
        _ if is_among(SECTIONS, name) && has_second(arguments) => return Vec::new(),
        _ => match family(name) {
            Some(family) => BlockTag::Open(family),
            None if is_built_in(name) => return Vec::new(),
            None => BlockTag::MaybeOpen(name),
        },
    }]
}

/// Whether `arguments`, with their parentheses, are more than one.
fn has_second(arguments: &str) -> bool {
    let mut depth = 0;
    tokens(arguments, Lexicon::Php).into_iter().any(|token| {
        depth += i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
        token == "," && depth == 1
    })
}

/// `:alt` is PHP on a component, and elsewhere Alpine's. Either way it gives `alt`.
fn binding(name: &str) -> Option<Binding> {
    if let Some(directive) = name.strip_prefix('@').filter(|_| name.ends_with(')')) {
        let word = first_word(directive);
        return ATTRIBUTES.contains(&word).then_some(Binding::Fixed(1..1 + word.len()));
    } else if name.starts_with('{') {
        let is_bag = name.trim_start_matches(['{', '!', ' ']).starts_with("$attributes");
        return is_bag.then_some(Binding::Spread(Spread::FirstWins));
    } else if name.starts_with(":$") {
        return Some(Binding::Fixed(2..name.len()));
    }
    bound_after(name, &["::", ":", "x-bind:", "v-bind:"])
}
