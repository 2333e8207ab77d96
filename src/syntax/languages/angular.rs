//! Angular. Code is `{{ }}`, the values of bound attributes, blocks such as `@if (a) { … }`, and ICU
//! messages such as `{n, plural, =1 {one} other {<b>many</b>}}`.
//!
//! Blocks and messages hold markup, so each is several pieces of code. What stands between two
//! branches, as `} @else {` and `} other {` do, is one piece, since nothing may be put there.

use super::{Binding, Directives, Language, Logic, Markup, after_prefix};
use crate::syntax::template::{BlockTag, CodeFinder, Context, Ending, Lexicon, first_word};

const BLOCKS: &[&str] = &["case", "default", "defer", "for", "if", "switch"];
const LATER_BRANCHES: &[&str] = &["else", "empty", "error", "loading", "placeholder"];

pub(super) const ANGULAR: Language = Language {
    name: "angular",
    extensions: &["component.html", "ng.html"],
    markup: Markup::Compiled { implies_end_tags: true },
    forms: &[("{{", "}}", Ending::Outside(Lexicon::Expression))],
    directives: Some(Directives {
        marks: b"@{}",
        read,
        must_escape: |_, _, context| context == Context::Text,
    }),
    has_code_in: |context| context != Context::Raw,
    block_tags,
    is_directive: |name| {
        name.starts_with(['[', '(', '*', '#'])
            || ["bind-", "bindon-", "on-", "let-"].iter().any(|prefix| name.starts_with(prefix))
    },
    binding,
    // `[class.w-1/2]` has a slash.
    long_name: |text| {
        let end =
            text.strip_prefix('[')?.find([']', '[', '=', '<', '>', ' ', '\t', '\r', '\n'])? + 1;
        (text[end..].starts_with("]=") && !text[..end].contains(['"', '\''])).then_some(end + 1)
    },
    logic: |name| match name {
        "ngNonBindable" => Some(Logic::Raw),
        "[innerHTML]" | "[innerHtml]" | "[innerText]" | "[textContent]" => Some(Logic::Content),
        "[hidden]" => Some(Logic::Scope),
        "i18n" => Some(Logic::Translates),
        "ngProjectAs" => Some(Logic::Slot),
        _ if name.starts_with('*') => Some(Logic::Repeats),
        _ if is_library_directive(name) => Some(Logic::Scope),
        _ => (name.starts_with(['#', '(']) || name.starts_with("let-")).then_some(Logic::Scope),
    },
    group: Some("ng-container"),
    ..Language::PLAIN
};

/// Whether an attribute applies a directive, as `ngbDropdown` and `[formGroup]` do. By convention their
/// names have a capital. Those that are known to do no more than `href` or `class` are left out.
fn is_library_directive(name: &str) -> bool {
    const PLAIN: &[&str] =
        &["attr.", "class", "ngClass", "ngStyle", "queryParams", "routerLink", "style", "viewBox"];
    let name = name.trim_start_matches('[');
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.contains(|c: char| c.is_ascii_uppercase())
        && !PLAIN.iter().any(|known| name.starts_with(known))
}

fn read(finder: &mut CodeFinder<'_>, at: usize, context: Context) -> Option<usize> {
    let (text, rest) = (finder.text, &finder.text[at..]);
    match rest.as_bytes()[0] {
        _ if context != Context::Text => None,
        b'{' => message_head(finder, rest).map(|len| at + len),
        b'}' => {
            let next = finder.text.len() - rest[1..].trim_ascii_start().len();
            let case = case_head(finder, &text[next..]).map(|len| next + len);
            case.or_else(|| block_head(finder, next, LATER_BRANCHES)).or(Some(at + 1))
        }
        _ if rest.starts_with("@let ") => {
            finder.end_outside_literals(at, b';', Lexicon::JavaScript)
        }
        _ => block_head(finder, at, BLOCKS).or_else(|| block_head(finder, at, LATER_BRANCHES)),
    }
}

/// The end of the `@name (parameters) {` at `at`, if it has one of these `names`.
fn block_head(finder: &mut CodeFinder<'_>, at: usize, names: &[&str]) -> Option<usize> {
    let text = finder.text;
    let name = text[at..].strip_prefix('@').map(first_word).filter(|it| names.contains(it))?;
    let rest = text[at + 1 + name.len()..].trim_ascii_start();
    let rest = rest.strip_prefix("if").filter(|_| name == "else").unwrap_or(rest);
    let mut end = text.len() - rest.trim_ascii_start().len();
    if text[end..].starts_with('(') {
        end = finder.end_outside_literals(end + 1, b')', Lexicon::JavaScript)?;
    }
    text[end..].trim_ascii_start().strip_prefix('{').map(|after| text.len() - after.len())
}

/// The length of the `{count, plural, =0 {` that `text` begins with. It is the rest of `finder`'s.
fn message_head(finder: &mut CodeFinder<'_>, text: &str) -> Option<usize> {
    let subject = text.strip_prefix('{')?;
    let unread = subject.split_once(['{', '}']).map_or(0, |(_, rest)| rest.len());
    finder.look_to(finder.text.len() - unread);
    let kind = subject[subject.find([',', '{', '}'])?..].strip_prefix(',')?.trim_ascii_start();
    let rest = ["plural", "selectordinal", "select"].iter().find_map(|it| kind.strip_prefix(it))?;
    let cases = rest.trim_ascii_start().strip_prefix(',')?;
    let brace = cases.find(['{', '}'])?;
    cases[brace..].starts_with('{').then_some(text.len() - cases.len() + brace + 1)
}

/// The length of the `other {` that `text` begins with. After a block, `word {{ a }}` is no case.
fn case_head(finder: &mut CodeFinder<'_>, text: &str) -> Option<usize> {
    let label = text.find(|c: char| c.is_ascii_whitespace() || "{}<@".contains(c))?;
    let brace = text[label..].trim_ascii_start();
    let content =
        brace.strip_prefix('{').filter(|_| label > 0 && message_head(finder, brace).is_none())?;
    let is_interpolation = content.starts_with('{')
        && !content.starts_with("{{")
        && message_head(finder, content).is_none();
    (!is_interpolation).then_some(text.len() - content.len())
}

fn block_tags(code: &str) -> Vec<BlockTag<'_>> {
    match code.as_bytes() {
        [b'}'] => vec![BlockTag::Close("")],
        [b'}', .., b'{'] => vec![BlockTag::Middle],
        [b'@', .., b'{'] => vec![BlockTag::Open("")],
        // A message, and its first case.
        [b'{', .., b'{'] => vec![BlockTag::Open(""); 2],
        _ => Vec::new(),
    }
}

fn binding(name: &str) -> Option<Binding> {
    let Some(bracketed) = name.strip_suffix(']') else {
        return after_prefix(name, "bind-").map(Binding::Value);
    };
    if let Some(both_ways) = bracketed.strip_suffix(')') {
        return after_prefix(both_ways, "[(").map(Binding::Fixed);
    } else if name == "[ngClass]" {
        return Some(Binding::Classes);
    } else if name == "[ngStyle]" || name.starts_with("[style.") {
        return Some(Binding::Style);
    }
    let value = || after_prefix(bracketed, "[attr.").or(after_prefix(bracketed, "["));
    after_prefix(bracketed, "[class.").map(Binding::Class).or(value().map(Binding::Value))
}
