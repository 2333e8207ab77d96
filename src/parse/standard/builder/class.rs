//! The Standard's categories of elements, as bits that an open element carries:
//! <https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements>.

use crate::parse::standard::foreign_names::adjusted_element;
use crate::syntax::Tag::{self, *};
use crate::syntax::vocabulary::STANDARD_VOID;
use crate::tree::{Node, Space};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Class(u16);

impl Class {
    pub(super) const SPECIAL: Class = Class(1);
    /// Bounds the default scope.
    pub(super) const SCOPE: Class = Class(1 << 1);
    /// Stops the search for an `li`, `dd` or `dt` to close.
    pub(super) const LIST_BARRIER: Class = Class(1 << 2);
    /// Closed by "generate implied end tags".
    pub(super) const IMPLIED_END: Class = Class(1 << 3);
    /// May still be open at the end of the body without an error.
    pub(super) const OPTIONAL_END: Class = Class(1 << 4);
    pub(super) const FORMATTING: Class = Class(1 << 5);
    /// Puts a marker in the list of active formatting elements.
    pub(super) const MARKER: Class = Class(1 << 6);
    pub(super) const FOREIGN: Class = Class(1 << 7);
    pub(super) const HTML_INTEGRATION: Class = Class(1 << 8);
    pub(super) const TEXT_INTEGRATION: Class = Class(1 << 9);
    /// MathML `annotation-xml`, in which `<svg>` is read as in HTML.
    pub(super) const ANNOTATION: Class = Class(1 << 10);
    pub(super) const SVG: Class = Class(1 << 11);
    /// Misplaced content goes before the table instead of in here.
    pub(super) const FOSTERS: Class = Class(1 << 12);

    #[inline]
    pub(super) const fn of(tag: Tag, space: Space) -> Class {
        const BOUNDARY: Class =
            Class::FOREIGN.and(Class::SPECIAL).and(Class::SCOPE).and(Class::LIST_BARRIER);
        match (space, tag) {
            (Space::Html, _) => HTML[tag as usize],
            (Space::Svg, ForeignObject | Desc | Title) => {
                BOUNDARY.and(Class::SVG).and(Class::HTML_INTEGRATION)
            }
            (Space::Svg, _) => Class::FOREIGN.and(Class::SVG),
            (_, Mi | Mo | Mn | Ms | Mtext) => BOUNDARY.and(Class::TEXT_INTEGRATION),
            (_, AnnotationXml) => BOUNDARY.and(Class::ANNOTATION),
            _ => Class::FOREIGN,
        }
    }

    /// The class of a finished element. One made by hand may spell a foreign name in the wrong case.
    pub(super) fn of_node(element: &Node) -> Class {
        let (tag, space) = (element.tag(), element.space());
        let spelling = adjusted_element(tag.as_str(), space).unwrap_or(tag.as_str());
        let encoding =
            element.attributes().find(|own| own.name() == "encoding" && own.namespace().is_none());
        Class::of(if element.name() == Some(spelling) { tag } else { Other }, space)
            .with_encoding(|| encoding?.value())
    }

    /// Makes an `annotation-xml` an integration point if its `encoding` attribute says so.
    #[inline]
    pub(super) fn with_encoding<'a>(
        self,
        encoding: impl FnOnce() -> std::option::Option<&'a str>,
    ) -> Class {
        let is_html = |given: &str| {
            ["text/html", "application/xhtml+xml"]
                .iter()
                .any(|html| given.eq_ignore_ascii_case(html))
        };
        if self.is(Class::ANNOTATION) && encoding().is_some_and(is_html) {
            self.and(Class::HTML_INTEGRATION)
        } else {
            self
        }
    }

    #[inline]
    pub(super) const fn and(self, other: Class) -> Class {
        Class(self.0 | other.0)
    }

    /// Whether any bit of `other` is set.
    #[inline]
    pub(super) const fn is(self, other: Class) -> bool {
        self.0 & other.0 != 0
    }
}

#[rustfmt::skip]
const LISTS: &[(Class, &[Tag])] = &[
    (Class::SPECIAL, &[Address, Div, P]),
    (Class::SPECIAL.and(Class::LIST_BARRIER), &[
        Applet, Area, Article, Aside, Base, Basefont, Bgsound, Blockquote, Body, Br, Button,
        Caption, Center, Col, Colgroup, Dd, Details, Dir, Dl, Dt, Embed, Fieldset, Figcaption,
        Figure, Footer, Form, Frame, Frameset, H1, H2, H3, H4, H5, H6, Head, Header, Hgroup, Hr,
        Html, Iframe, Img, Input, Keygen, Li, Link, Listing, Main, Marquee, Menu, Meta, Nav,
        Noembed, Noframes, Noscript, Object, Ol, Param, Plaintext, Pre, Script, Search, Section,
        Select, Source, Style, Summary, Table, Tbody, Td, Template, Textarea, Tfoot, Th, Thead,
        Title, Tr, Track, Ul, Wbr, Xmp,
    ]),
    (Class::SCOPE, &[Applet, Caption, Html, Table, Td, Th, Marquee, Object, Select, Template]),
    (Class::IMPLIED_END.and(Class::OPTIONAL_END), &[Dd, Dt, Li, Optgroup, Option, P, Rb, Rp, Rt, Rtc]),
    (Class::OPTIONAL_END, &[Tbody, Td, Tfoot, Th, Thead, Tr, Body, Html]),
    (Class::FORMATTING, &[A, B, Big, Code, Em, Font, I, Nobr, S, Small, Strike, Strong, Tt, U]),
    (Class::MARKER, &[Applet, Caption, Marquee, Object, Td, Template, Th]),
    (Class::FOSTERS, &[Table, Tbody, Tfoot, Thead, Tr]),
];

static HTML: [Class; 256] = {
    let mut classes = [Class(0); 256];
    let mut list = 0;
    while list < LISTS.len() {
        let (class, tags) = LISTS[list];
        let mut at = 0;
        while at < tags.len() {
            classes[tags[at] as usize] = classes[tags[at] as usize].and(class);
            at += 1;
        }
        list += 1;
    }
    classes
};

/// Whether `element` is one that the parser reopens when something else has closed it, such as `b`.
pub(crate) fn is_formatting(element: &Node) -> bool {
    Class::of(element.tag(), element.space()).is(Class::FORMATTING)
}

/// Whether the attributes of an open element can affect what is parsed after its start tag.
pub(crate) fn attributes_matter(element: &Node) -> bool {
    Class::of(element.tag(), element.space()).is(Class::FORMATTING.and(Class::ANNOTATION))
}

/// Whether it is an error to leave out the end tag of `element`.
pub(crate) fn needs_end_tag(element: &Node) -> bool {
    let is_optional = Class::of(element.tag(), element.space()).is(Class::OPTIONAL_END)
        || matches!(element.html_tag(), Tag::Head | Tag::Caption | Tag::Colgroup);
    // A `form` in a table is closed at once, wherever its end tag is.
    let is_closed_at_once = STANDARD_VOID.contains(element.html_tag())
        || (element.html_tag() == Tag::Form && element.children().is_empty());
    !is_optional && !is_closed_at_once
}
