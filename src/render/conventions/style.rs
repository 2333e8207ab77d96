//! Reading `style` attributes, and whether an element's own markup hides it.

use crate::syntax::Tag;
use crate::tree::Node;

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

/// Whether a browser would not display `element`, whatever the page's style sheets leave alone.
pub(crate) fn is_undisplayed(element: &Node) -> bool {
    let hides = |name| {
        element.has_attribute(name)
            && attribute_hides(name, element.attribute(name).unwrap_or_default())
    };
    hides("hidden")
        || hides("style")
        || (element.tag() == Tag::Dialog && !element.has_attribute("open"))
}

/// Whether `element` is not displayed, or is kept from screen readers as decoration.
pub(crate) fn is_hidden(element: &Node) -> bool {
    is_undisplayed(element)
        || element.attribute("aria-hidden").is_some_and(|value| value.eq_ignore_ascii_case("true"))
}
