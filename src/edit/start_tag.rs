//! Changing a start tag that is held as text, for edits that write a second copy of one.

use std::borrow::Cow;

use crate::html::Html;
use crate::syntax::{Syntax, ends_name};

/// `tag` with some attributes set, or removed where the value is `None`. All else keeps its spelling.
pub(crate) fn with_attributes<'t>(
    tag: &'t str,
    syntax: Option<Syntax>,
    changes: &[(&str, Option<String>)],
) -> Cow<'t, str> {
    if changes.is_empty() {
        return tag.into();
    }
    let alone = syntax.map_or_else(|| Html::parse(tag), |syntax| Html::parse_with(tag, syntax));
    let changed = alone.map(|node| {
        let changes = changes.iter().filter(|_| node.is_element());
        changes.fold(node.clone(), |node, (name, value)| match value {
            Some(value) => node.with_attribute(name, value),
            None => node.without_attribute(name),
        })
    });
    changed.to_source_lossy().into()
}

pub(crate) fn with_name(tag: &str, name: &str) -> String {
    format!("<{name}{}", &tag[tag.bytes().position(ends_name).unwrap_or(tag.len())..])
}

/// The attributes that the second half of an element called `name` must not repeat.
pub(crate) fn unique_attributes(name: &str) -> &'static [&'static str] {
    match name {
        "li" => &["id", "value"],
        "a" => &["id", "name"],
        _ => &["id"],
    }
}
