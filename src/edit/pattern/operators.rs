//! How tightly the operators of template code bind, so that a capture is always a whole operand.
//!
//! `$A.name` must not match `x + y.name`, of which `x + y` is no part, and `a || b` needs brackets to
//! stand in `!$TEST`. The languages agree on the order of their common operators, so one table serves.

use super::glob::{Within, is_word_char};
use crate::syntax::Syntax;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    /// `a, b`, `a(); b()` and `a as b`, which no brackets make one expression.
    List,
    /// Operands with only a space or a word between them: Go's `eq a b`, Twig's `a starts with b`.
    Call,
    /// `a ? b : c`, `b if a else c`, and Angular's pipe.
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    /// `!a`, `-a`, and Jinja's `a|filter`.
    Prefix,
    /// `a.b`, `a[b]`, `a(b)`.
    Member,
}

/// What a piece of code begins with, and ends with, that is no operator.
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "{!!", "{{-", "{{+", "{{~", "{{>", "{{&", "{%", "{%-", "{%+", "{%~", "<%", "<%-", "<?", "=>",
];
const CLOSERS: &[&str] = &["%}", "-%}", "+%}", "~%}", "-}}", "~}}", "%>", "-%>", "?>", "!!}"];

/// Whether `code` would come apart between `before` and `after`, since an operator beside it binds
/// more tightly than one of its own.
pub(super) fn comes_apart([before, code, after]: [&str; 3], syntax: Option<Syntax>) -> bool {
    let (left, right) = (level_before(before, syntax), level_after(after, syntax));
    let Some(own) = left.or(right).and_then(|_| loosest(code, syntax)) else { return false };
    // `a - (b - c)` needs its brackets, while `a && (b && c)` does not.
    let is_ordered = matches!(own, Level::Comparison | Level::Sum | Level::Product);
    left.is_some_and(|it| it > own || it == own && is_ordered)
        || right.is_some_and(|it| it > own || it == own && own == Level::Comparison)
}

/// How a capture can stand at a new place in code.
pub(super) enum Fit {
    Bare,
    InBrackets,
    Never,
}

/// How `code` can stand between `before` and `after`. It was captured after `old_before`, which tells
/// whether it is one expression or some arguments: `"a" .` is the latter in `{{ partial "a" . }}`.
pub(super) fn fit(
    sides @ [before, code, after]: [&str; 3],
    old_before: &str,
    syntax: Option<Syntax>,
) -> Fit {
    let own = loosest(code, syntax);
    let (before, old_before) = (before.trim_end(), old_before.trim_end());
    let becomes = |is_so: &dyn Fn(&str) -> bool| is_so(before) && !is_so(old_before);
    let is_in_call = |before: &str| before.ends_with(['(', ',']);
    let mixes = |one: &str, other: &str| {
        code.contains(one) && (before.ends_with(other) || after.trim_start().starts_with(other))
    };
    let is_parted = match syntax {
        _ if comes_apart(sides, syntax) => true,
        // A filter applies to all that is before it, and an argument can have none of its own.
        Some(Syntax::Django) => own == Some(Level::Prefix) && becomes(&|it| it.ends_with(':')),
        Some(Syntax::Liquid) => {
            let takes_filters =
                |it: &str| ["{{", "{{-", "=", "echo"].iter().any(|end| it.ends_with(end));
            own == Some(Level::Prefix) && !takes_filters(before)
        }
        _ if calls_without_brackets(syntax) => {
            own == Some(Level::Call) && becomes(&|it| takes_arguments(it, syntax))
        }
        Some(Syntax::Erb) => {
            own.is_some_and(|it| it <= Level::Call || code.contains(" if ")) && becomes(&is_in_call)
        }
        Some(Syntax::Php | Syntax::Blade) => {
            own == Some(Level::List)
                && is_in_call(before)
                && ["echo", "<?="].iter().any(|it| old_before.ends_with(it))
        }
        // JavaScript does not let `??` meet these without brackets.
        _ => {
            ["||", "&&"].iter().any(|it| mixes("??", it) || mixes(it, "??"))
                && own <= Some(Level::And)
                && own.is_some()
        }
    };
    match is_parted {
        false => Fit::Bare,
        true if own == Some(Level::List)
            || matches!(syntax, Some(Syntax::Django | Syntax::Liquid)) =>
        {
            Fit::Never
        }
        true => Fit::InBrackets,
    }
}

/// Whether what follows `before` is an argument, in a language whose calls have no brackets.
fn takes_arguments(before: &str, syntax: Option<Syntax>) -> bool {
    let word = &before[before.trim_end_matches(is_word_char).len()..];
    match syntax {
        Some(Syntax::Go) if matches!(word, "if" | "range" | "with") => false,
        Some(Syntax::Go) if before.ends_with('=') => false,
        _ => !word.is_empty() || before.ends_with(['"', '\'', ')', '=', '.']),
    }
}

/// The binary operator that `code` begins with, and its length.
fn operator(code: &str, syntax: Option<Syntax>) -> Option<(Level, usize)> {
    use Syntax::{Blade, Django, Jinja, Liquid, Nunjucks, Php, Twig};
    let word = &code[..code.len() - code.trim_start_matches(is_word_char).len()];
    let marks = code.bytes().take_while(|byte| b"=<>!".contains(byte)).count();
    Some(match (word, code.as_bytes()) {
        ("if", _) => (Level::Choice, 2),
        ("or", _) | (_, [b'|', b'|', ..] | [b'?', b'?', ..]) => (Level::Or, 2),
        ("and", _) => (Level::And, 3),
        (_, [b'&', b'&', ..]) => (Level::And, 2),
        ("not", _) => (Level::Not, 3),
        ("is", _) => (Level::Comparison, 2),
        (_, [b'-', b'>', ..] | [b'?', b'.', ..]) => (Level::Member, 2),
        (_, [b'.', b'.', b'.', ..] | [b'=', b'>', ..]) => return None,
        (_, [b'.', b'.', ..]) => (Level::Comparison, 2),
        (_, [b'?', ..]) => (Level::Choice, 1),
        (_, [b'|', ..]) => match syntax {
            Some(Jinja | Django | Twig | Nunjucks | Liquid) => (Level::Prefix, 1),
            _ => (Level::Choice, 1),
        },
        (_, [b'.', ..]) if matches!(syntax, Some(Php | Blade)) => (Level::Sum, 1),
        (_, [b'.', ..]) => (Level::Member, 1),
        (_, [b'=' | b'!', b'=', ..] | [b'<' | b'>', ..]) => (Level::Comparison, marks),
        // Liquid has no arithmetic, and its names may have hyphens.
        _ if syntax == Some(Liquid) => return None,
        (_, [b'+' | b'-' | b'~', ..]) => (Level::Sum, 1),
        (_, [b'*' | b'/' | b'%', ..]) => (Level::Product, 1),
        _ => return None,
    })
}

/// Whether a function's arguments follow it with only spaces between, and names may have hyphens.
fn calls_without_brackets(syntax: Option<Syntax>) -> bool {
    matches!(syntax, Some(Syntax::Go | Syntax::Handlebars | Syntax::Ember))
}

/// The loosest operator of `code` that is outside its strings and brackets.
fn loosest(code: &str, syntax: Option<Syntax>) -> Option<Level> {
    let (mut within, mut depth, mut at, mut found) = (Within::Code, 0usize, 0, None::<Level>);
    let mut ends_operand = false;
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let mut len = match first {
            '\\' => rest.chars().take(2).map(char::len_utf8).sum(),
            _ if is_word_char(first) => rest.len() - rest.trim_start_matches(is_word_char).len(),
            _ => first.len_utf8(),
        };
        match first {
            '(' | '[' | '{' if within == Within::Code => depth += 1,
            ')' | ']' | '}' if within == Within::Code => depth = depth.saturating_sub(1),
            _ => {}
        }
        let follows_operand = code[..at].ends_with(char::is_whitespace) && ends_operand;
        let own = match first {
            _ if within != Within::Code || depth > 0 => None,
            _ if calls_without_brackets(syntax) => {
                first.is_whitespace().then_some((Level::Call, len))
            }
            // Ruby's `link_to "a", b` is one call, and Liquid's filters have arguments.
            ',' if matches!(syntax, Some(Syntax::Erb | Syntax::Liquid)) => None,
            ',' | ';' => Some((Level::List, len)),
            _ if rest[..len] == *"as" => Some((Level::List, len)),
            '!' | '-' if at == 0 => Some((Level::Prefix, 1)),
            _ if rest[..len] == *"in" => Some((Level::Comparison, len)),
            '=' if rest.starts_with("=>") => Some((Level::Member, 2)),
            _ if follows_operand && starts_operand(rest) => {
                operator(rest, syntax).or(Some((Level::Call, len)))
            }
            _ => operator(rest, syntax),
        };
        if let Some((level, own_len)) = own {
            (found, len) = (found.filter(|it| *it < level).or(Some(level)), own_len);
        }
        within = within.after(&rest[..len]);
        if !first.is_whitespace() {
            ends_operand = own.is_none() && (is_word_char(first) || "\"')]".contains(first));
        }
        at += len;
    }
    found
}

/// Whether `code` begins with a word, a string or a symbol of Ruby's such as `:name`.
fn starts_operand(code: &str) -> bool {
    code.starts_with(['"', '\'', '@']) || code.trim_start_matches(':').starts_with(is_word_char)
}

fn level_before(before: &str, syntax: Option<Syntax>) -> Option<Level> {
    let before = before.trim_end();
    let word = &before[before.trim_end_matches(is_word_char).len()..];
    if OPENERS.iter().any(|it| before.ends_with(it)) || before.ends_with("<?=") {
        return None;
    } else if !word.is_empty() {
        // An `if` before it is most often that of a block.
        return operator(word, syntax).map(|it| it.0).filter(|it| *it > Level::Choice);
    } else if calls_without_brackets(syntax) {
        return None;
    } else if before.ends_with('!') {
        return Some(Level::Prefix);
    }
    let ending = |len: usize| {
        let last = before.get(before.len().checked_sub(len)?..)?;
        operator(last, syntax).filter(|it| it.1 == len).map(|it| it.0)
    };
    // After a dot or a filter's bar comes a name, and after `?` anything may.
    ending(2).or_else(|| ending(1)).filter(|it| *it < Level::Prefix)
}

fn level_after(after: &str, syntax: Option<Syntax>) -> Option<Level> {
    let next = after.trim_start();
    match after.as_bytes() {
        _ if calls_without_brackets(syntax) => after.starts_with('.').then_some(Level::Member),
        [b'[' | b'(', ..] => Some(Level::Member),
        _ if CLOSERS.iter().any(|it| next.starts_with(it)) => None,
        _ => operator(next, syntax).map(|it| it.0),
    }
}
