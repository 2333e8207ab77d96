//! Reading `style` attributes, and what an element's own markup says of how it is shown.

use crate::syntax::{Tag, TagSet, is_blank, lowercased};
use crate::tree::{AttributeRef, Dialect, Node, Space};

#[rustfmt::skip]
const NEVER_SHOWN: TagSet = TagSet::named(&[
    "annotation-xml", "datalist", "desc", "iframe", "noembed", "noframes", "rp", "script", "style",
    "template", "title",
]);

/// The name and the value of each declaration in a `style` attribute, without `!important`.
pub(crate) fn declarations(style: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    ranked_declarations(style).map(|(name, value, _)| (name, value))
}

/// [`declarations`], each with whether it is `!important`.
fn ranked_declarations(style: &str) -> impl DoubleEndedIterator<Item = (&str, &str, bool)> {
    style.split(';').filter_map(|declaration| declaration.split_once(':')).map(|(name, value)| {
        let (value, rank) = value.split_once('!').unwrap_or((value, ""));
        (trimmed(name), trimmed(value), trimmed(rank).eq_ignore_ascii_case("important"))
    })
}

/// Without the white space and the comments at its ends.
fn trimmed(mut css: &str) -> &str {
    loop {
        css = css.trim_ascii();
        let after = css.strip_prefix("/*").and_then(|rest| Some(rest.split_once("*/")?.1));
        let before = || Some(css.strip_suffix("*/")?.rsplit_once("/*")?.0);
        match after.or_else(before) {
            Some(shorter) => css = shorter,
            None => return css,
        }
    }
}

/// The value that the `style` of `element` gives to `property`. As in CSS, the last one wins,
/// unless another is `!important`.
pub(crate) fn property<'a>(element: &'a Node, property: &str) -> Option<&'a str> {
    value_in(element.attribute("style")?, property)
}

fn value_in<'a>(style: &'a str, property: &str) -> Option<&'a str> {
    let named = ranked_declarations(style).filter(|(name, ..)| name.eq_ignore_ascii_case(property));
    named.max_by_key(|&(.., is_important)| is_important).map(|(_, value, _)| value)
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
        name.is_some_and(|name| {
            attribute_hides(name, own.get().value().unwrap_or_default())
                && (name == "style" || !is_given_a_box(element))
        })
    };
    match element.tag() {
        Tag::Html | Tag::Body => false,
        Tag::Dialog if !element.has_attribute("open") => true,
        _ if element.space() == Space::Svg && element.attribute("display") == Some("none") => {
            !is_given_a_box(element)
        }
        _ => element.attribute_refs().any(hides),
    }
}

/// Whether the `style` of `element` displays it, which outranks an attribute that would hide it.
fn is_given_a_box(element: &Node) -> bool {
    let display = lowercased(property(element, "display").unwrap_or_default());
    ["block", "contents", "flex", "grid", "inline", "list-item", "table"]
        .iter()
        .any(|it| display.starts_with(it))
}

/// Whether an element that [`is_undisplayed`] still takes up its room, as with `visibility: hidden`.
pub(crate) fn is_only_invisible(element: &Node) -> bool {
    !element.has_attribute("hidden")
        && !property(element, "display").is_some_and(|it| it.eq_ignore_ascii_case("none"))
}

/// Whether the `style` of `element` makes a block of it.
pub(crate) fn is_made_a_block(element: &Node) -> bool {
    let display = lowercased(property(element, "display").unwrap_or_default());
    matches!(&*display, "block" | "flex" | "grid" | "list-item" | "table")
}

/// Whether the `style` of `element` makes a block of each of its children.
pub(crate) fn makes_blocks_of_children(element: &Node) -> bool {
    let display = lowercased(property(element, "display").unwrap_or_default());
    display.ends_with("flex") || display.ends_with("grid")
}

/// Whether a hidden element is a cell that still takes up its place. Such a cell stays, empty, so that
/// those after it stay under their headers.
pub(crate) fn holds_column(element: &Node) -> bool {
    matches!(element.tag(), Tag::Td | Tag::Th)
        && is_undisplayed(element)
        && is_only_invisible(element)
}

/// Whether `element` is kept from screen readers as decoration.
pub(crate) fn is_decoration(element: &Node) -> bool {
    let value = element.attribute("aria-hidden");
    value.is_some_and(|value| value.trim_matches(is_blank).eq_ignore_ascii_case("true"))
}

/// Whether `element` is not displayed, or is decoration.
pub(crate) fn is_hidden(element: &Node) -> bool {
    is_undisplayed(element) || is_decoration(element)
}

/// Whether a browser shows the content of no element of this name as part of the page.
#[inline]
pub(crate) fn is_never_shown(element: &Node, dialect: Dialect) -> bool {
    match element.tag() {
        Tag::Noscript => dialect != Dialect::StandardScriptless,
        Tag::Other => element.has_name("annotation"),
        tag => NEVER_SHOWN.contains(tag),
    }
}

/// What becomes of the white space in a text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum WhiteSpace {
    #[default]
    Collapsed,
    /// Line feeds break the line, and spaces collapse.
    Lines,
    Kept,
}

impl WhiteSpace {
    /// What the `style` of `element` says; `None` if it inherits that.
    #[inline]
    pub(crate) fn of(element: &Node) -> Option<WhiteSpace> {
        let is_named = |name: &str| {
            ["white-space", "white-space-collapse"].iter().any(|it| name.eq_ignore_ascii_case(it))
        };
        let values = declarations(element.attribute("style")?).filter(|(name, _)| is_named(name));
        // A value that is not known, such as `-moz-pre-wrap`, leaves the one before it in force.
        values.rev().find_map(|(_, value)| {
            match &*lowercased(value.split_ascii_whitespace().next()?) {
                "normal" | "nowrap" | "collapse" | "initial" => Some(WhiteSpace::Collapsed),
                "pre-line" | "preserve-breaks" => Some(WhiteSpace::Lines),
                "pre" | "pre-wrap" | "break-spaces" | "preserve" => Some(WhiteSpace::Kept),
                _ => None,
            }
        })
    }

    /// Whether line feeds break the line in `element`, given whether they do `around` it.
    #[inline]
    pub(crate) fn keeps_lines_in(element: &Node, around: bool) -> bool {
        WhiteSpace::of(element).map_or(around, |own| own != WhiteSpace::Collapsed)
    }
}

/// Whether the `style` of `element` names a fixed-width font.
pub(crate) fn is_monospaced(element: &Node) -> bool {
    let fonts = lowercased(property(element, "font-family").unwrap_or_default());
    ["courier", "consolas", "menlo", "monospace"].iter().any(|font| fonts.contains(font))
}
