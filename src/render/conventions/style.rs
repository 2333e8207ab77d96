//! Reading `style` attributes, and whether an element's own markup hides it.

use crate::syntax::Tag;
use crate::tree::{AttributeRef, Node};

/// The name and the value of each declaration in a `style` attribute, without `!important`.
pub(crate) fn declarations(style: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    style.split(';').filter_map(|declaration| declaration.split_once(':')).map(|(name, value)| {
        (name.trim_ascii(), value.split('!').next().unwrap_or_default().trim_ascii())
    })
}

/// The value that the `style` of `element` gives to `property`. The last one wins, as in CSS.
pub(crate) fn property<'a>(element: &'a Node, property: &str) -> Option<&'a str> {
    value_in(element.attribute("style")?, property)
}

fn value_in<'a>(style: &'a str, property: &str) -> Option<&'a str> {
    declarations(style)
        .rfind(|(name, _)| name.eq_ignore_ascii_case(property))
        .map(|(_, value)| value)
}

/// Whether an attribute with this name and value keeps its element from being displayed.
#[inline]
pub(crate) fn attribute_hides(name: &str, value: &str) -> bool {
    let is = |property, hidden| {
        value_in(value, property).is_some_and(|value| value.eq_ignore_ascii_case(hidden))
    };
    match name {
        "hidden" => !value.eq_ignore_ascii_case("until-found"),
        "style" => is("display", "none") || is("visibility", "hidden"),
        _ => false,
    }
}

/// Whether a browser would not display `element`, whatever the page's style sheets leave alone. This
/// is the one test that sanitizing, Markdown, records and pasting all make.
///
/// Pages hide their `body` only until they have loaded, so that does not count.
#[inline]
pub(crate) fn is_undisplayed(element: &Node) -> bool {
    let hides = |own: AttributeRef<'_>| {
        let name = ["hidden", "style"]
            .into_iter()
            .find(|it| own.name_bytes().eq_ignore_ascii_case(it.as_bytes()));
        name.is_some_and(|name| attribute_hides(name, own.get().value().unwrap_or_default()))
    };
    match element.tag() {
        Tag::Html | Tag::Body => false,
        Tag::Dialog if !element.has_attribute("open") => true,
        _ => element.attribute_refs().any(hides),
    }
}

/// Whether `element` is not displayed, or is kept from screen readers as decoration.
pub(crate) fn is_hidden(element: &Node) -> bool {
    is_undisplayed(element)
        || element.attribute("aria-hidden").is_some_and(|value| value.eq_ignore_ascii_case("true"))
}
