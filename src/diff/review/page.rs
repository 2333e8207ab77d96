//! Writing a redline so that it is safe to open, whatever its two inputs held.
//!
//! Unlike the sanitizer it keeps the text of buttons, forms and drawings, since a change there must
//! be seen. Only names from fixed lists are written, and none that the parser reads in a special way.

use std::fmt::Write;

use super::content::is_hidden;
use super::listing::ReviewChange;
use super::redline::{MARK, Redline};
use crate::diff::whitespace::BREAKS;
use crate::syntax::vocabulary::{
    SAFE_ATTRIBUTES, SAFE_ELEMENTS, SAFE_URL_SCHEMES, is_void_element,
};
use crate::syntax::{encode_attribute, encode_text, is_safe_url};
use crate::tree::{Edge, Node, Traverse};

/// A second guard: even a mistake here could run no script and fetch nothing.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'";

const PAGE_STYLE: &str = ":root { color-scheme: light dark; }
body { max-width: 50rem; margin: 0 auto; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif; }
body > header { margin-bottom: 2rem; padding-bottom: .5rem; border-bottom: 1px solid #8886; font-size: .9rem; }
body > header h1 { margin: 0; font-size: 1.1rem; }
body > header [data-redline] { margin-left: .5em; }
body > header li { font: .8rem/1.5 monospace; overflow-wrap: anywhere; }
";

const KEY: &str = r#"<del data-redline="removed">removed</del> <ins data-redline="inserted">inserted</ins>
<span data-redline="format">formatted</span> <span data-redline="changed">changed tag</span>"#;

const RESPELLED: &str = "The sources differ only in spelling: they parse to the same page.";

pub(super) fn whole(
    title: &str,
    changes: &[ReviewChange],
    is_respelled: bool,
    fragment: &str,
) -> String {
    let (title, style) = (encode_text(title), Redline::STYLE);
    let count = match changes.len() {
        0 if is_respelled => RESPELLED.to_owned(),
        0 => "No changes.".to_owned(),
        1 => format!("1 change: {KEY}"),
        count => format!("{count} changes: {KEY}"),
    };
    let unseen = changes.iter().filter(|change| !change.is_seen_in_redline());
    let mut list: String =
        unseen.map(|change| format!("<li>{}</li>\n", encode_text(&change.to_string()))).collect();
    if !list.is_empty() {
        list = format!(
            "<details open><summary>Changes to markup that is not shown</summary>\n<ul>\n{list}</ul></details>\n"
        );
    }
    format!(
        r#"<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
{PAGE_STYLE}{style}</style>
</head>
<body>
<header class="redline">
<h1>{title}</h1>
<p>{count}</p>
{list}</header>
<main>{fragment}</main>
</body>
</html>
"#
    )
}

pub(super) fn fragment(root: &Node) -> String {
    let mut out = String::from(r#"<div class="redline">"#);
    let mut traverse = Traverse::uncapped(root);
    while let Some(edge) = traverse.next() {
        match edge {
            Edge::Open(node) if is_hidden(node) => traverse.skip_children(),
            Edge::Open(node) if node.is_element() => write_start_tag(node, &mut out),
            Edge::Open(node) => {
                out += &encode_text(node.as_text().or(node.as_code()).unwrap_or_default())
            }
            Edge::Close(node) if node.is_element() && !is_hidden(node) => {
                let name = safe_name(node);
                if !is_void_element(name) {
                    out.extend(["</", name, ">"]);
                }
            }
            Edge::Close(_) => {}
        }
    }
    out + "</div>"
}

fn safe_name(element: &Node) -> &'static str {
    let is_block = BREAKS.contains(element.tag()) || element.has_name("form");
    let known = SAFE_ELEMENTS.iter().find(|&&name| element.has_name(name));
    known.copied().unwrap_or(if is_block { "div" } else { "span" })
}

fn write_start_tag(element: &Node, out: &mut String) {
    let name = safe_name(element);
    out.extend(["<", name]);
    for attribute in element.attributes() {
        let (key, value) = (attribute.name(), attribute.value().unwrap_or_default());
        let is_safe = match key {
            "src" if name == "img" && value.starts_with("data:image/") => true,
            "href" | "src" | "cite" => is_safe_url(value, SAFE_URL_SCHEMES),
            "reversed" | "type" | "value" => matches!(name, "li" | "ol" | "ul"),
            // A page's classes mean nothing without its styles, and could pass for ours.
            "class" => false,
            _ => {
                SAFE_ATTRIBUTES.contains(&key)
                    || ["id", MARK, "data-link", "data-suggestion"].contains(&key)
            }
        };
        if is_safe {
            let _ = write!(out, " {key}=\"{}\"", encode_attribute(value));
        }
    }
    if let Some(value) = control_value(element) {
        let _ = write!(out, " data-control=\"{}\"", encode_attribute(&value));
    }
    out.push_str(if name == "details" { " open>" } else { ">" });
    if name == "pre" {
        // The parser drops one line end here, which must not be the text's own.
        out.push('\n');
    }
}

/// What a form control shows that is not its text, since the control itself is not written. The style
/// sheet draws it, so that the redline's text stays that of the two versions.
fn control_value(element: &Node) -> Option<String> {
    let value = |name| element.attribute(name).filter(|value| !value.is_empty());
    let state = |name, signs: [&str; 2]| signs[usize::from(element.has_attribute(name))].to_owned();
    match (element.name()?, &*value("type").unwrap_or_default().to_ascii_lowercase()) {
        ("input", "hidden") => None,
        ("input", "checkbox") => Some(state("checked", ["☐", "☑"])),
        ("input", "radio") => Some(state("checked", ["○", "◉"])),
        ("option", _) => Some(state("selected", ["○ ", "◉ "])),
        ("input", _) => {
            Some(format!("[{}]", value("value").or(value("placeholder")).unwrap_or(" ")))
        }
        ("progress" | "meter", _) => Some(format!("[{}]", value("value")?)),
        _ => None,
    }
}
