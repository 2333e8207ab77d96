//! The word lists of the lenient toolkit, and questions about names.

use super::{Tag, TagSet};

/// The characters that separate the parts of a tag.
pub const HTML_WHITESPACE: &str = " \t\n\x0C\r";

/// How many elements nest in the lenient dialect. The standard dialect has no cap.
pub const MAX_DEPTH: usize = 64;

/// Elements that are a start tag and nothing more.
#[rustfmt::skip]
pub const VOID_ELEMENTS: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

/// Elements whose content is one text node, taken as written.
pub const RAW_ELEMENTS: &[&str] = &["script", "style"];

/// Elements whose content is one text node, with character references decoded.
pub const LITERAL_ELEMENTS: &[&str] = &["textarea", "title"];

/// Elements that break the line in plain text, and that close an open `p`.
#[rustfmt::skip]
pub const BLOCK_ELEMENTS: &[&str] = &[
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "dialog",
    "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2",
    "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "li", "main", "menu", "nav", "ol", "p", "pre",
    "search", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
];

/// The elements that `sanitize` keeps by default.
#[rustfmt::skip]
pub const SAFE_ELEMENTS: &[&str] = &[
    "a", "abbr", "address", "article", "aside", "b", "bdi", "bdo", "blockquote", "br", "caption",
    "cite", "code", "col", "colgroup", "data", "dd", "del", "details", "dfn", "div", "dl", "dt",
    "em", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup",
    "hr", "i", "img", "ins", "kbd", "li", "main", "mark", "menu", "nav", "ol", "p", "pre", "q",
    "rp", "rt", "ruby", "s", "samp", "search", "section", "small", "span", "strong", "sub",
    "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "time", "tr", "u", "ul",
    "var", "wbr",
];

/// The attributes that `sanitize` keeps by default. None of them fetches, scripts or styles.
#[rustfmt::skip]
pub const SAFE_ATTRIBUTES: &[&str] = &[
    "align", "alt", "cite", "class", "colspan", "dir", "height", "href", "lang", "rowspan", "span",
    "start", "title", "width",
];

/// The URL schemes that `sanitize` keeps by default.
pub const SAFE_URL_SCHEMES: &[&str] = &["http", "https", "mailto", "tel"];

/// Elements that `sanitize` removes with their content, whatever its options say.
#[rustfmt::skip]
pub const UNSAFE_ELEMENTS: &[&str] = &[
    "applet", "base", "button", "dialog", "embed", "form", "frame", "frameset", "iframe", "input",
    "link", "math", "meta", "noscript", "object", "option", "script", "select", "style", "svg",
    "template", "textarea",
];

/// Attributes that hold one URL, which `sanitize` checks and `distill` resolves.
pub const URL_ATTRIBUTES: &[&str] = &["action", "cite", "formaction", "href", "poster", "src"];

/// The only elements on which `sanitize` keeps `align`.
pub const TABLE_CELL_ELEMENTS: &[&str] = &["td", "th"];

/// The only values of `align` that `sanitize` keeps.
pub const TABLE_ALIGNMENTS: &[&str] = &["center", "left", "right"];

/// The elements that `distill` keeps by default.
#[rustfmt::skip]
pub const CONTENT_ELEMENTS: &[&str] = &[
    "a", "b", "blockquote", "br", "code", "dd", "dl", "dt", "em", "figcaption", "figure", "h1",
    "h2", "h3", "h4", "h5", "h6", "hr", "i", "img", "li", "ol", "p", "pre", "strong", "table",
    "tbody", "td", "th", "thead", "tr", "ul",
];

/// The elements that `distill` removes with their content by default.
pub const BOILERPLATE_ELEMENTS: &[&str] = &["aside", "footer", "header", "menu", "nav"];

/// The elements at which `distill` tries to re-root a page, best first.
pub const REGION_ELEMENTS: &[&str] = &["main", "article"];

/// For each element whose end tag may be left out, the start tags that close it.
pub const IMPLIED_CLOSERS: &[(&str, &[&str])] = &[
    ("p", BLOCK_ELEMENTS),
    ("li", &["li"]),
    ("dt", &["dt", "dd"]),
    ("dd", &["dt", "dd"]),
    ("option", &["option", "optgroup"]),
    ("optgroup", &["optgroup"]),
    ("rt", &["rt", "rp"]),
    ("rp", &["rt", "rp"]),
    ("td", &["td", "th", "tr", "thead", "tbody", "tfoot"]),
    ("th", &["td", "th", "tr", "thead", "tbody", "tfoot"]),
    ("tr", &["tr", "thead", "tbody", "tfoot"]),
    ("thead", &["thead", "tbody", "tfoot"]),
    ("tbody", &["thead", "tbody", "tfoot"]),
    ("tfoot", &["thead", "tbody", "tfoot"]),
];

/// For each element of [`IMPLIED_CLOSERS`], the elements that shield it while open inside it.
pub const IMPLIED_BARRIERS: &[(&str, &[&str])] = &[
    ("p", PARAGRAPH_BARRIERS),
    ("li", ITEM_BARRIERS),
    ("dt", DEFINITION_BARRIERS),
    ("dd", DEFINITION_BARRIERS),
    ("option", &["select"]),
    ("optgroup", &["select"]),
    ("rt", &["ruby"]),
    ("rp", &["ruby"]),
    ("td", TABLE_BARRIERS),
    ("th", TABLE_BARRIERS),
    ("tr", TABLE_BARRIERS),
    ("thead", TABLE_BARRIERS),
    ("tbody", TABLE_BARRIERS),
    ("tfoot", TABLE_BARRIERS),
];

#[rustfmt::skip]
const PARAGRAPH_BARRIERS: &[&str] = &[
    "applet", "button", "html", "marquee", "object", "select", "template",
];

#[rustfmt::skip]
const ITEM_BARRIERS: &[&str] = &[
    "applet", "article", "aside", "basefont", "bgsound", "blockquote", "body", "button", "caption",
    "center", "colgroup", "dd", "details", "dir", "dl", "dt", "fieldset", "figcaption", "figure",
    "footer", "form", "frame", "frameset", "h1", "h2", "h3", "h4", "h5", "h6", "head", "header",
    "hgroup", "html", "iframe", "keygen", "listing", "main", "marquee", "menu", "nav", "noembed",
    "noframes", "noscript", "object", "ol", "param", "plaintext", "pre", "search", "section",
    "select", "summary", "table", "tbody", "td", "template", "tfoot", "th", "thead", "tr", "ul",
    "xmp",
];

#[rustfmt::skip]
const DEFINITION_BARRIERS: &[&str] = &[
    "applet", "article", "aside", "basefont", "bgsound", "blockquote", "body", "button", "caption",
    "center", "colgroup", "details", "dir", "dl", "fieldset", "figcaption", "figure", "footer",
    "form", "frame", "frameset", "h1", "h2", "h3", "h4", "h5", "h6", "head", "header", "hgroup",
    "html", "iframe", "keygen", "li", "listing", "main", "marquee", "menu", "nav", "noembed",
    "noframes", "noscript", "object", "ol", "param", "plaintext", "pre", "search", "section",
    "select", "summary", "table", "tbody", "td", "template", "tfoot", "th", "thead", "tr", "ul",
    "xmp",
];

const TABLE_BARRIERS: &[&str] = &["html", "table", "template"];

pub(crate) const VOID: TagSet = TagSet::named(VOID_ELEMENTS);
pub(crate) const RAW: TagSet = TagSet::named(RAW_ELEMENTS);
pub(crate) const LITERAL: TagSet = TagSet::named(LITERAL_ELEMENTS);
pub(crate) const BLOCK: TagSet = TagSet::named(BLOCK_ELEMENTS);

/// The HTML elements that the standard dialect writes as a start tag alone.
pub(crate) const STANDARD_VOID: TagSet =
    VOID.union(TagSet::of(&[Tag::Basefont, Tag::Bgsound, Tag::Frame, Tag::Keygen, Tag::Param]));

/// The HTML elements whose text the standard dialect writes unescaped. With scripting,
/// `noscript` is one too.
pub(crate) const STANDARD_RAW: TagSet =
    RAW.union(TagSet::of(&[Tag::Xmp, Tag::Iframe, Tag::Noembed, Tag::Noframes, Tag::Plaintext]));

/// Whether `name`, in any ASCII case, is one of [`VOID_ELEMENTS`].
pub fn is_void_element(name: &str) -> bool {
    VOID.contains(Tag::of(name))
}

/// Whether `name`, in any ASCII case, is one of [`RAW_ELEMENTS`].
pub fn is_raw_element(name: &str) -> bool {
    RAW.contains(Tag::of(name))
}

/// Whether `name`, in any ASCII case, is one of [`LITERAL_ELEMENTS`].
pub fn is_literal_element(name: &str) -> bool {
    LITERAL.contains(Tag::of(name))
}

/// Whether `name`, in any ASCII case, is one of [`BLOCK_ELEMENTS`].
pub fn is_block_element(name: &str) -> bool {
    BLOCK.contains(Tag::of(name))
}

/// The elements that `/>` closes in a template, although HTML's rules hold there: those of SVG and
/// MathML, whose root may be in another file, and those of an unknown name, such as components.
#[rustfmt::skip]
pub(crate) const SELF_CLOSING: TagSet = TagSet::named(&[
    "svg", "circle", "defs", "desc", "foreignobject", "g", "image", "path", "polygon", "rect",
    "symbol", "use", "math", "malignmark", "mglyph", "mi", "mn", "mo", "ms", "mtext",
]).with(Tag::Other);
