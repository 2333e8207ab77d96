//! Finding the class names in code that gives a list of classes: Vue's `:class`, Angular's
//! `[ngClass]`, Blade's `@class`, and Svelte's `class={…}`. Selectors and class edits both use it.
//!
//! Only a string or a key that becomes part of the result counts. In
//! `[kind === 'a' ? 'b' : f('c'), { d: e }]` those are `b` and `d`.

use std::ops::Range;

use super::literals::{Lexicon, is_word_byte};
use super::{Context, Syntax};
use crate::syntax::languages::{Binding, Spread};

/// The functions that are known to join their arguments into one list of classes.
pub(crate) const JOINERS: &[&str] =
    &["class", "classNames", "classnames", "clsx", "cn", "cx", "twJoin", "twMerge"];

/// A string or a key that holds classes.
pub(crate) struct ClassLiteral {
    /// The classes, without any quotes.
    pub(crate) list: Range<usize>,
    pub(crate) spelling: Spelling,
    /// For a key, all of its entry and the comma after that.
    pub(crate) entry: Option<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    Quoted,
    /// The `on` of `{ on: a }`.
    Bare,
    /// The `on` of `{ on }`, which is a variable too.
    Shorthand,
}

/// Some brackets that are open.
struct Group {
    /// How many literals had been found before it.
    first: usize,
    is_result: bool,
    is_object: bool,
    /// Whether this is past the key of an entry, and so in its condition.
    is_in_condition: bool,
}

impl Syntax {
    /// The class literals in an attribute. The ranges are of its value, or of its name if it has none.
    pub(crate) fn class_literals(self, name: &str, value: Option<&str>) -> Vec<ClassLiteral> {
        let text = value.unwrap_or(name);
        match (self.language().binding)(name) {
            Some(Binding::Classes) => literals(text, 0..text.len()),
            Some(Binding::Value(own) | Binding::Fixed(own)) if &name[own.clone()] == "class" => {
                literals(text, if value.is_some() { 0 } else { own.start }..text.len())
            }
            // Blade's `{{ $attributes->merge(['class' => 'a'])->class(['b']) }}`.
            Some(Binding::Spread(Spread::FirstWins)) => {
                let all = tokens(text, 0..text.len());
                let word = |at: usize| all.get(at).and_then(|it| text.get(it.clone()));
                let lists = (1..all.len()).filter_map(|at| {
                    let first = match [word(at - 1)?, word(at)?, word(at + 1)?] {
                        [">", "class", "("] | [_, "'class'" | "\"class\"", "=>"] => at + 2,
                        _ => return None,
                    };
                    let mut depth = 0;
                    let last = (first..all.len()).find(|&at| {
                        depth += i32::from(matches!(word(at), Some("(" | "[")));
                        depth -= i32::from(matches!(word(at), Some(")" | "]")));
                        depth < 0 || (depth == 0 && word(at) == Some(","))
                    })?;
                    Some(all[first].start..all[last].start)
                });
                let mut done = 0;
                let outermost = lists.filter(|list| {
                    list.start >= done && {
                        done = list.end;
                        true
                    }
                });
                outermost.flat_map(|list| literals(text, list)).collect()
            }
            None if self == Syntax::Svelte && name == "class" => {
                let is_word = |code: &Range<usize>| {
                    let is_end = |c: Option<char>| c.is_none_or(char::is_whitespace);
                    is_end(text[..code.start].chars().next_back())
                        && is_end(text[code.end..].chars().next())
                };
                let pieces = self.code_in(text, Context::Tag).filter(is_word);
                pieces.flat_map(|code| literals(text, code.start + 1..code.end - 1)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the code in an attribute may give its element `class`.
    pub(crate) fn binds_class(self, name: &str, value: Option<&str>, class: &str) -> bool {
        let text = value.unwrap_or(name);
        let has =
            |it: &ClassLiteral| text[it.list.clone()].split_whitespace().any(|it| it == class);
        match (self.language().binding)(name) {
            Some(Binding::Class(own)) => name[own] == *class,
            _ => text.contains(class) && self.class_literals(name, value).iter().any(has),
        }
    }

    /// Whether the attribute called `name` is another language's code on one of two elements. Blade
    /// runs `:title` as PHP on a component, and leaves it to a script on any other element.
    pub(crate) fn binds_otherwise(self, name: &str, elements: [&str; 2]) -> bool {
        let [one, other] = elements.map(|it| it.starts_with("x-") || it.starts_with("livewire:"));
        self == Syntax::Blade && name.starts_with(':') && one != other
    }

    /// The attribute that the one called `name` gives through code: `alt` for `:alt`.
    pub(crate) fn bound_attribute(self, name: &str) -> Option<&str> {
        match (self.language().binding)(name)? {
            Binding::Value(own) | Binding::Fixed(own) => Some(&name[own]),
            Binding::Classes | Binding::Class(_) => Some("class"),
            Binding::Style => Some("style"),
            Binding::Spread(_) => None,
        }
    }
}

/// The strings, words and marks in a part of `text`, without its comments.
fn tokens(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let (bytes, mut tokens, mut at) = (&text.as_bytes()[..within.end], Vec::new(), within.start);
    while let Some(rest @ [byte, ..]) = bytes.get(at..) {
        let word = rest.iter().take_while(|&&it| is_word_byte(it) || it == b'$').count();
        let is_pair =
            [b"&&", b"||", b"??", b"=>", b"?.", b"::"].iter().any(|it| rest.starts_with(*it));
        let end = Lexicon::JavaScript.skip_literal(bytes, at);
        let end = end.unwrap_or(at + word.max(1 + usize::from(is_pair)));
        if !byte.is_ascii_whitespace() && !matches!(rest, [b'/', b'/' | b'*', ..]) {
            tokens.push(at..end);
        }
        at = end;
    }
    tokens
}

fn literals(text: &str, within: Range<usize>) -> Vec<ClassLiteral> {
    let tokens = tokens(text, within);
    let token = |at: usize| tokens.get(at).and_then(|it| text.get(it.clone())).unwrap_or_default();
    let starts_result = |it| matches!(it, "" | "[" | "(" | "," | "?" | ":" | "&&" | "||" | "??");
    let ends_result = |it| matches!(it, "" | "]" | ")" | "," | ":" | "=>");
    let group =
        |first, is_result, is_object| Group { first, is_result, is_object, is_in_condition: false };

    let (mut found, mut open) = (Vec::<ClassLiteral>::new(), vec![group(0, true, false)]);
    for (at, range) in tokens.iter().enumerate() {
        let [before, own, after] = [at.wrapping_sub(1), at, at + 1].map(token);
        let Some(inner) = open.last_mut() else { return Vec::new() };
        let counts = inner.is_result && !inner.is_in_condition;
        if matches!(own, "," | "]" | ")" | "}") {
            // The entry of the last key ends here.
            let key = found[inner.first..].last_mut().and_then(|it| it.entry.as_mut());
            if let Some(entry) = key.filter(|entry| entry.start == entry.end) {
                let next = tokens.get(at + 1).map_or(range.end, |next| next.start);
                entry.end = if own == "," { next } else { range.start };
            }
            inner.is_in_condition = false;
        }
        match own {
            "[" | "(" | "{" => {
                let is_joined = own == "("
                    && JOINERS.contains(&before)
                    && starts_result(token(at.wrapping_sub(2)));
                let is_result = counts && !inner.is_object && (starts_result(before) || is_joined);
                open.push(group(found.len(), is_result, own == "{"));
            }
            "]" | ")" | "}" => {
                // In `['a'].includes(b)` the list is no result, but in `['a'].join(' ')` it is.
                if !ends_result(after) && [after, token(at + 2)] != [".", "join"] {
                    found.truncate(inner.first);
                }
                open.pop();
            }
            "=>" => inner.is_in_condition = true,
            ":" if inner.is_object => inner.is_in_condition = true,
            _ if !counts => {}
            _ => {
                let is_string = own.len() > 1
                    && own.starts_with(['\'', '"', '`'])
                    && own.ends_with(&own[..1])
                    && !own.contains(['\\', '$', '{']);
                let is_key = inner.is_object && matches!(before, "{" | ",");
                let is_word = own.starts_with(char::is_alphabetic);
                let spelling = match after {
                    ":" if is_key && is_word => Spelling::Bare,
                    "," | "}" if is_key && is_word => Spelling::Shorthand,
                    _ if !is_string || !ends_result(after) => continue,
                    _ if is_key || (!inner.is_object && starts_result(before)) => Spelling::Quoted,
                    _ => continue,
                };
                let quote = usize::from(is_string);
                let entry = (is_key || after == "=>").then_some(range.start..range.start);
                let list = range.start + quote..range.end - quote;
                found.push(ClassLiteral { list, spelling, entry });
            }
        }
    }
    if open.len() == 1 { found } else { Vec::new() }
}
