//! One spelling for each value, for `ignore_equivalent`: JSON, `style`, `srcset`, defaults, scripts.
//!
//! Two values get the same spelling only if a browser, and a script that parses them, read the same
//! from both. Whatever is in doubt, such as JSON that is not valid, is left as it is written.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::declarations;
use crate::syntax::url_attributes::{Urls, candidates, urls_in};
use crate::syntax::{Tag, lowercased};
use crate::tree::{Node, Space, Walk};

/// JSON that is nested more deeply than this is compared as text. It bounds the recursion.
const MAX_JSON_DEPTH: usize = 48;

/// Elements, one of their attributes, and the keyword that it has when it is left out.
const DEFAULTS: &[(&[&str], &str, &str)] = &[
    (&["a", "area"], "shape", "rect"),
    (&["button"], "type", "submit"),
    (&["col", "colgroup"], "span", "1"),
    (&["form"], "autocomplete", "on"),
    (&["form"], "enctype", "application/x-www-form-urlencoded"),
    (&["form"], "method", "get"),
    (&["iframe", "img"], "loading", "eager"),
    (&["img"], "decoding", "auto"),
    (&["img", "link", "script"], "fetchpriority", "auto"),
    (&["input"], "type", "text"),
    (&["link", "style"], "media", "all"),
    (&["link"], "type", "text/css"),
    (&["ol"], "start", "1"),
    (&["script"], "language", "javascript"),
    (&["td", "th"], "colspan", "1"),
    (&["td", "th"], "rowspan", "1"),
    (&["textarea"], "wrap", "soft"),
    (&["track"], "kind", "subtitles"),
];

/// Elements, and their attributes of which only the presence counts, so that `async="true"` is `async`.
const SWITCHES: &[(&[&str], &[&str])] = &[
    (&["audio", "video"], &["autoplay", "controls", "loop", "muted", "playsinline"]),
    (&["button", "fieldset", "optgroup", "option"], &["disabled", "selected"]),
    (&["details", "dialog"], &["open"]),
    (&["form"], &["novalidate"]),
    (&["iframe"], &["allowfullscreen"]),
    (
        &["input", "select", "textarea"],
        &["autofocus", "checked", "disabled", "multiple", "readonly", "required"],
    ),
    (&["script"], &["async", "defer", "nomodule"]),
];

/// Attributes whose text is shown, sent or matched as it stands, even if it looks like JSON.
#[rustfmt::skip]
const LITERAL: &[&str] = &[
    "abbr", "alt", "class", "content", "data-clipboard-text", "download", "for", "form", "id",
    "label", "list", "name", "pattern", "placeholder", "srcdoc", "summary", "title", "value",
];

/// Parts of the types of scripts that are plain text, or in which the first line or its indentation counts.
const PADDING_MINDED: &[&str] = &["coffee", "glsl", "markdown", "plain", "py", "shader", "yaml"];

/// Whether `element` means the same without the attribute `name`, whose value is `value`.
pub(super) fn is_default(element: &Node, name: &str, value: &str) -> bool {
    let name = &*lowercased(name);
    if matches!(name, "class" | "style") {
        return value.trim_ascii().is_empty();
    }
    let has = |other| element.has_attribute(other);
    match (element.html_tag(), name) {
        (_, "type") if element.has_name("style") => value.eq_ignore_ascii_case("text/css"),
        (Tag::Script, "type") => is_classic(value) && !has_other_language(element),
        // A link finds an element by its id first.
        (Tag::A, "name") => element.attribute("id") == Some(value),
        (Tag::Button, "type") if has("command") || has("commandfor") => false,
        (Tag::Form, "action") => value.is_empty(),
        // Without one, a button has a label of its own and a box is sent as `on`.
        (Tag::Input, "value") => {
            let kind = lowercased(element.attribute("type").unwrap_or_default());
            value.is_empty()
                && !matches!(&*kind, "checkbox" | "radio" | "reset" | "submit" | "image")
        }
        (Tag::Ol, "start") if has("reversed") => false,
        (Tag::Link, "type") if !element.has_token("rel", "stylesheet") => false,
        _ => default_of(element, name).is_some_and(|own| own.eq_ignore_ascii_case(value)),
    }
}

fn default_of(element: &Node, name: &str) -> Option<&'static str> {
    DEFAULTS.iter().find(|row| row.1 == name && is_one_of(element, row.0)).map(|row| row.2)
}

fn is_one_of(element: &Node, names: &[&str]) -> bool {
    element.space() == Space::Html && names.iter().any(|name| element.has_name(name))
}

/// Whether a script of this `type` is run as one that has none.
fn is_classic(kind: &str) -> bool {
    let trimmed = lowercased(kind.trim_ascii());
    let language = trimmed.strip_prefix("text/").or(trimmed.strip_prefix("application/"));
    kind.is_empty() || matches!(language, Some("javascript" | "x-javascript" | "ecmascript"))
}

fn has_other_language(script: &Node) -> bool {
    script.attribute("language").is_some_and(|own| !own.eq_ignore_ascii_case("javascript"))
}

/// The one spelling of the `value` of the attribute `name` of `element`.
pub(super) fn value<'a>(element: &Node, name: &str, value: Cow<'a, str>) -> Cow<'a, str> {
    let name = &*lowercased(name);
    let words = |text: &str| Vec::from_iter(text.split_ascii_whitespace()).join(" ");
    let is_own = !element.name().is_some_and(|own| own.contains('-'));
    let respelled = match name {
        "style" => declarations::canonical(&value),
        "rel" | "sizes" | "sandbox" if is_own => Some(words(&value)),
        "content" if element.has_name("meta") && element.has_token("name", "viewport") => {
            Some(Vec::from_iter(value.split(',').map(viewport_setting)).join(","))
        }
        "crossorigin" if is_own && value.eq_ignore_ascii_case("anonymous") => Some(String::new()),
        // In a handler, `javascript:` is only a label.
        _ if is_own && name.starts_with("on") => {
            let code = value.trim_ascii();
            Some(code.strip_prefix("javascript:").unwrap_or(code).trim_ascii().into())
        }
        // A URL of nothing but white space is fetched, and an empty one is not.
        "href" | "src" | "action" | "poster" if is_own && !value.trim_ascii().is_empty() => {
            Some(value.trim_ascii().into())
        }
        _ if urls_in(name) == Some(Urls::Candidates) || name == "data-srcset" => {
            let each = candidates(&value).into_iter();
            let each = each.map(|(url, size)| match size {
                "1x" => url.to_owned(),
                _ => words(&format!("{url} {size}")),
            });
            Some(Vec::from_iter(each).join(", "))
        }
        _ if SWITCHES.iter().any(|row| row.1.contains(&name) && is_one_of(element, row.0)) => {
            Some(String::new())
        }
        _ if default_of(element, name).is_some() => Some(value.to_ascii_lowercase()),
        _ if LITERAL.contains(&name) || name.starts_with("aria-") || urls_in(name).is_some() => {
            None
        }
        _ if value.trim_ascii_start().starts_with(['{', '[']) => json(&value),
        _ => None,
    };
    respelled.map_or(value, Cow::Owned)
}

/// `initial-scale=1` for ` initial-scale = 1.0`.
fn viewport_setting(setting: &str) -> String {
    let Some((key, value)) = setting.split_once('=') else { return setting.trim_ascii().into() };
    format!("{}={}", key.trim_ascii(), without_trailing_zeros(value.trim_ascii()))
}

/// `1.5` for `1.50`. The digits are kept as they are, since floats would make long numbers equal.
fn without_trailing_zeros(number: &str) -> &str {
    let is_decimal = |(whole, fraction): (&str, &str)| {
        !whole.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit())
    };
    match number.split_once('.').is_some_and(is_decimal) {
        true => number.trim_end_matches('0').trim_end_matches('.'),
        false => number,
    }
}

/// The one spelling of `text`, which is all that `parent` holds. Only scripts and style sheets have one.
/// If the page `has_hashes` of its code, even the padding of that counts.
pub(super) fn code<'a>(parent: &Node, text: Cow<'a, str>, has_hashes: bool) -> Cow<'a, str> {
    let kind = lowercased(parent.attribute("type").unwrap_or_default().trim_ascii());
    let essence = kind.split(';').next().unwrap_or_default().trim_ascii();
    let is_json = essence.ends_with("/json")
        || essence.ends_with("+json")
        || matches!(essence, "importmap" | "speculationrules");
    let minds_padding = PADDING_MINDED.iter().any(|part| essence.contains(part));
    match parent.tag() {
        _ if has_hashes && !essence.contains("json") => text,
        Tag::Script if minds_padding => text,
        Tag::Script if is_json => json(&text).unwrap_or_else(|| text.trim_ascii().into()).into(),
        Tag::Script | Tag::Style => text.trim_ascii().to_owned().into(),
        _ => text,
    }
}

/// Whether the page under `root` has a content security policy that allows code by its hash.
pub(super) fn has_hashes(root: &Node) -> bool {
    let head = Walk::uncapped(root).take_while(|node| node.tag() != Tag::Body);
    let is_policy = |name: &str| name.eq_ignore_ascii_case("content-security-policy");
    let mut policies = head.filter(|node| node.attribute("http-equiv").is_some_and(is_policy));
    policies.any(|meta| lowercased(meta.attribute("content").unwrap_or_default()).contains("'sha"))
}

/// `text` with no spacing, its keys in order and its strings escaped in one way, if it is JSON.
fn json(text: &str) -> Option<String> {
    let mut out = String::with_capacity(text.len());
    write_json(serde_json::from_str(text).ok()?, 0, &mut out).map(|()| out)
}

fn write_json(value: &RawValue, depth: usize, out: &mut String) -> Option<()> {
    let text = (depth < MAX_JSON_DEPTH).then(|| value.get())?;
    match text.as_bytes().first()? {
        b'{' => {
            out.push('{');
            let members: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
            for (at, (key, member)) in members.into_iter().enumerate() {
                out.extend([
                    if at == 0 { "" } else { "," },
                    &serde_json::to_string(&key).ok()?,
                    ":",
                ]);
                write_json(member, depth + 1, out)?;
            }
            out.push('}');
        }
        b'[' => {
            out.push('[');
            let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
            for (at, item) in items.into_iter().enumerate() {
                out.push_str(if at == 0 { "" } else { "," });
                write_json(item, depth + 1, out)?;
            }
            out.push(']');
        }
        b'"' => *out += &serde_json::to_string(&serde_json::from_str::<String>(text).ok()?).ok()?,
        _ => out.push_str(without_trailing_zeros(text)),
    }
    Some(())
}
