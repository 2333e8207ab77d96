//! Class edits in code: `class:on`, `[class.on]`, and the strings and keys of `:class`, `[ngClass]`,
//! `@class` and Svelte's `class={…}`.

use super::blocks::quoted;
use crate::edit::change::attributes::NamedEdits;
use crate::edit::change::error::Refusal;
use crate::edit::change::tokens::TokenEdits;
use crate::syntax::languages::{Binding, ClassValue, Spread};
use crate::syntax::template::Spelling;
use crate::syntax::{Syntax, Tag, with_replacements};
use crate::tree::{AttributeBuf, Node};

/// Makes the changes to classes in the code among `all`, the attributes of `element`. Returns whether
/// the new classes went into that code, as they must where a plain `class` would not add to it.
pub(super) fn edit(
    all: &mut Vec<AttributeBuf>,
    edits: &NamedEdits<'_>,
    element: &Node,
    root: &Node,
    syntax: Syntax,
) -> Result<bool, Refusal> {
    let tokens = &edits.tokens;
    for own in std::mem::take(all) {
        match (syntax.language().binding)(own.name()) {
            Some(Binding::Class(range)) => {
                let (name, class) = (own.name(), &own.name()[range.clone()]);
                let Some(new) = tokens.successors_of(class) else {
                    // The toggle would take away a class that the edit adds.
                    let is_added = tokens.added().contains(&class);
                    all.extend((!is_added).then(|| own.clone()));
                    continue;
                };
                // Svelte's `class:on` is short for `class:on={on}`.
                let value = own.value().map_or_else(|| format!("{{{class}}}"), String::from);
                for new in new.split_ascii_whitespace() {
                    let name = [&name[..range.start], new, &name[range.end..]].concat();
                    if element.has_attribute(&name) && tokens.successors_of(new).is_none() {
                        return Err(taken(new));
                    }
                    all.push(AttributeBuf::new(name, &value));
                }
            }
            _ => all.push(with_literals_changed(own, tokens, syntax)?),
        }
    }
    if !tokens.adds() {
        return Ok(false);
    }
    let name = element.name().unwrap_or_default();
    let (is_component, mut needs_toggles) = (name.starts_with("x-"), false);
    for own in all.iter_mut() {
        let text = own.value().unwrap_or(own.name());
        let changed = match (syntax.language().binding)(own.name()) {
            // Blade prints each of these as an attribute of its own, and a browser takes the first.
            None if syntax == Syntax::Blade && own.name() == "class" => return Ok(false),
            Some(Binding::Fixed(_)) if own.name().starts_with("@class") => {
                with_items(text, own, tokens, syntax, |items| in_array(text, "])", items))?
            }
            Some(Binding::Spread(Spread::FirstWins)) => {
                with_items(text, own, tokens, syntax, |items| after_bag(text, items))?
            }
            Some(Binding::Value(_))
                if matches!(own.name(), "[attr.class]" | "[className]")
                    || (syntax == Syntax::Blade && is_component && own.name() == ":class") =>
            {
                return Err(Refusal::CutsCode(format!("`{}` gives all the classes", own.name())));
            }
            None if syntax == Syntax::Svelte && own.name() == "class" => {
                match Joining::in_svelte(text, name, tokens.added(), root) {
                    Joining::Words => continue,
                    Joining::Items => {
                        with_items(text, own, tokens, syntax, |it| Some(with_item(text, it)))?
                    }
                    Joining::Toggles => {
                        needs_toggles = true;
                        break;
                    }
                    Joining::Unknown => return Err(Refusal::CutsCode(Joining::doubt(text))),
                }
            }
            _ => continue,
        };
        *own = changed;
        check_spreads(all, edits, root, syntax)?;
        return Ok(true);
    }
    match check_spreads(all, edits, root, syntax) {
        Ok(()) if !needs_toggles => return Ok(false),
        // Svelte adds the class of a `class:a` to whatever a spread gives.
        Err(refusal) if syntax != Syntax::Svelte || !can_toggle(name, tokens.added()) => {
            return Err(refusal);
        }
        _ => {}
    }
    all.extend(
        tokens.added().iter().map(|class| AttributeBuf::new(format!("class:{class}"), "{true}")),
    );
    Ok(true)
}

fn taken(class: &str) -> Refusal {
    Refusal::CutsCode(format!("another condition decides on the class {class:?} already"))
}

/// `own` with `text` in place of its value, or of its name if it has none.
fn with_text(own: &AttributeBuf, text: &str) -> AttributeBuf {
    own.value()
        .map_or_else(|| AttributeBuf::valueless(text), |_| AttributeBuf::new(own.name(), text))
}

/// Checks that `classes` can stand in a string of any language, within quotes of either kind.
fn check_quotable(classes: &str) -> Result<(), Refusal> {
    match classes.contains(['\'', '"', '`', '\\', '$', '{', '}']) {
        true => Err(Refusal::CutsCode(format!("{classes:?} cannot be written inside code"))),
        false => Ok(()),
    }
}

fn with_literals_changed(
    own: AttributeBuf,
    tokens: &TokenEdits<'_>,
    syntax: Syntax,
) -> Result<AttributeBuf, Refusal> {
    let text = own.value().unwrap_or(own.name());
    let literals = syntax.class_literals(own.name(), own.value());
    let (mut replacements, mut keys) = (Vec::new(), ahash::AHashMap::new());
    for literal in &literals {
        let old = &text[literal.list.clone()];
        let new = tokens.without_additions(old);
        // Of two equal keys only the last counts.
        let key = new.clone().unwrap_or(old.into());
        if literal.entry.is_some()
            && !key.is_empty()
            && keys.insert(key.clone(), old).is_some_and(|other| other != old)
        {
            return Err(taken(&key));
        }
        let Some(new) = new else { continue };
        check_quotable(&new)?;
        let quote = if text.contains('"') && !text.contains('\'') { '"' } else { '\'' };
        let is_word =
            new.starts_with(char::is_alphabetic) && new.chars().all(char::is_alphanumeric);
        let key = if is_word { new.clone() } else { format!("{quote}{new}{quote}") };
        replacements.push(match (&literal.entry, literal.spelling) {
            (Some(entry), _) if new.is_empty() => (entry.clone(), new),
            (_, Spelling::Quoted) => (literal.list.clone(), new),
            (_, Spelling::Bare) => (literal.list.clone(), key),
            (_, Spelling::Shorthand) => (literal.list.clone(), format!("{key}: {old}")),
        });
    }
    Ok(match replacements.is_empty() {
        true => own,
        false => with_text(&own, &with_replacements(text, replacements)),
    })
}

/// `own`, whose code is `text`, after `put` has given it the new classes as a quoted string.
fn with_items(
    text: &str,
    own: &AttributeBuf,
    tokens: &TokenEdits<'_>,
    syntax: Syntax,
    put: impl FnOnce(&str) -> Option<String>,
) -> Result<AttributeBuf, Refusal> {
    // A string that is an item of the list, with no condition, is always there.
    let literals = syntax.class_literals(own.name(), own.value());
    let always = literals.iter().filter(|it| {
        it.entry.is_none() && text[..it.list.start - 1].trim_end().ends_with(['[', ','])
    });
    let present: Vec<_> = always.flat_map(|it| text[it.list.clone()].split_whitespace()).collect();
    let new: Vec<_> = tokens.added().iter().copied().filter(|it| !present.contains(it)).collect();
    let new = new.join(" ");
    if new.is_empty() {
        return Ok(own.clone());
    }
    check_quotable(&new)?;
    let refusal = || Refusal::CutsCode(format!("{} gives all the classes", quoted(text)));
    Ok(with_text(own, &put(&format!("'{new}'")).ok_or_else(refusal)?))
}

/// How more classes can join the value of a `class` in Svelte.
pub(in crate::edit) enum Joining {
    /// `class="{a} new"`.
    Words,
    /// `class={[a, 'new']}`, by [`with_item`].
    Items,
    /// `class={a} class:new={true}`.
    Toggles,
    /// In no way that is right whatever the code gives.
    Unknown,
}

impl Joining {
    /// How `classes` join `value` on an element of this `name`, in the component that is `root`.
    pub(in crate::edit) fn in_svelte(
        value: &str,
        name: &str,
        classes: &[&str],
        root: &Node,
    ) -> Joining {
        // Arrays came with runes, so a component that has none knows only strings.
        let has_runes = || {
            let runes = ["$props(", "$state(", "$derived"];
            scripts(root).any(|script| runes.iter().any(|rune| script.contains(rune)))
        };
        match ClassValue::of(value) {
            ClassValue::String => Joining::Words,
            ClassValue::Collection => Joining::Items,
            _ if can_toggle(name, classes) => Joining::Toggles,
            ClassValue::Variable if has_runes() => Joining::Unknown,
            _ => Joining::Words,
        }
    }

    /// The reason for [`Joining::Unknown`].
    pub(in crate::edit) fn doubt(value: &str) -> String {
        let value = quoted(value);
        format!(
            "{value} may be a string, an array or an object, and each takes a new class in another way"
        )
    }
}

/// Whether Svelte's `class:a` can give each of `classes` to an element of this `name`. A component
/// takes no such directive.
fn can_toggle(name: &str, classes: &[&str]) -> bool {
    let is_html = Syntax::Svelte.is_html_name(name) && !name.contains(['.', ':']);
    let is_name =
        |class: &&str| !class.contains(['/', '|', '=', '<', '>']) && check_quotable(class).is_ok();
    (is_html || name == "svelte:element") && classes.iter().all(is_name)
}

/// Svelte's `{code}` as an array that ends with `item`.
pub(in crate::edit) fn with_item(value: &str, item: &str) -> String {
    let wrapped = || format!("{{[{}, {item}]}}", &value[1..value.len() - 1]);
    in_array(value, "]}", item).unwrap_or_else(wrapped)
}

fn scripts(root: &Node) -> impl Iterator<Item = &str> {
    let scripts = root.children().iter().filter(|child| child.tag() == Tag::Script);
    scripts.flat_map(Node::children).filter_map(Node::as_text)
}

/// `code` with `items` last in the array that it ends with, before the two bytes of `end`.
fn in_array(code: &str, end: &str, items: &str) -> Option<String> {
    let (bracket, closer) = end.split_at(1);
    let list = code.strip_suffix(closer)?.trim_end().strip_suffix(bracket)?.trim_end();
    let opened = code[code.find(['(', '{'])? + 1..].trim_start();
    // A comment in the last line would swallow them.
    if !opened.starts_with('[') || list.lines().last()?.contains("//") {
        return None;
    }
    let separator = match list.as_bytes().last() {
        Some(b'[') => "",
        Some(b',') => " ",
        _ => ", ",
    };
    Some([list, separator, items, &code[list.len()..]].concat())
}

/// Blade's `{{ $attributes }}`, asked to add `items` to the classes that it prints.
fn after_bag(code: &str, items: &str) -> Option<String> {
    let chain = code.strip_suffix("}}").or(code.strip_suffix("!!}"))?.trim_end();
    (chain.ends_with(')') || chain.ends_with("$attributes"))
        .then(|| format!("{chain}->class([{items}]){}", &code[chain.len()..]))
}

/// Refuses to add a word to an attribute that a spread among `all` may give instead.
pub(super) fn check_spreads(
    all: &[AttributeBuf],
    edits: &NamedEdits<'_>,
    root: &Node,
    syntax: Syntax,
) -> Result<(), Refusal> {
    let (name, is_class) = (edits.name, edits.name.eq_ignore_ascii_case("class"));
    let own = all.iter().position(|it| {
        syntax.bound_attribute(it.name()).unwrap_or(it.name()).eq_ignore_ascii_case(name)
    });
    let rival = all.iter().enumerate().find(|(at, it)| {
        let comes_later = own.is_none_or(|own| own < *at);
        match (syntax.language().binding)(it.name()) {
            Some(Binding::Spread(Spread::LastWins)) => {
                comes_later && may_give(it.name(), name, root)
            }
            Some(Binding::Spread(Spread::LastWinsOrJoins)) => comes_later && !is_class,
            Some(Binding::Spread(Spread::FirstWins)) => {
                !is_class && own.is_none_or(|own| own > *at)
            }
            _ => false,
        }
    });
    match rival.filter(|_| edits.tokens.adds()) {
        Some((_, spread)) => Err(Refusal::CutsCode(format!(
            "{} may give {name:?} too, and only one of the two would count",
            quoted(spread.name())
        ))),
        None => Ok(()),
    }
}

/// Whether Svelte's `{...rest}` may hold `name`. It cannot if the script takes that out first, as
/// `let { class: own, ...rest } = $props()` and `export { own as class }` do.
fn may_give(spread: &str, name: &str, root: &Node) -> bool {
    let rest = spread.trim_matches(['{', '}', ' ']);
    let takes_it_out = |script: &str| {
        if rest == "...$$restProps" {
            return [format!(" as {name}"), format!("export let {name}")]
                .iter()
                .any(|declaration| script.contains(declaration));
        }
        script.match_indices(rest).any(|(at, _)| {
            let start = ["let {", "const {"].iter().filter_map(|it| script[..at].rfind(it)).max();
            let mut entries = script[start.unwrap_or(at)..at].split([',', '{']);
            script[at + rest.len()..].trim_start().starts_with('}')
                && entries.any(|entry| entry.split([':', '=']).next().map(str::trim) == Some(name))
        })
    };
    !scripts(root).any(takes_it_out)
}
