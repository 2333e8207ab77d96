//! The default vocabulary: what ordinary pages are made of.

/// A name that is listed twice comes up twice as often.
#[rustfmt::skip]
pub(super) const ELEMENTS: &[&str] = &[
    "a", "a", "a", "a", "a", "a", "p", "p", "p", "p", "div", "div", "div", "span", "span", "img",
    "img", "img", "ul", "ul", "ol", "dl", "table", "table", "h1", "h2", "h2", "h3", "h4", "h5", "h6",
    "b", "b", "i", "em", "strong", "u", "s", "small", "sub", "sup", "code", "pre", "blockquote", "br",
    "br", "hr", "article", "section", "main", "nav", "aside", "header", "footer", "figure", "details",
    "time", "abbr", "del", "form", "label", "input", "button", "select", "textarea", "script", "style",
    "iframe", "video", "svg", "template", "noscript", "font", "center", "x-card", "title", "meta", "link",
];

#[rustfmt::skip]
const LINKS: &[&str] = &[
    "/", "/about", "/docs/intro.html", "page.html", "../up", "#", "#top", "?page=2",
    "/search?q=a&lang=en#results", "/café", "http://example.com/", "http://example.com/a?to=http://b",
    "https://example.com/", "https://example.com/a.pdf", "https://www.example.org/?utm_source=news&id=1",
    "https://example.com.example.net/", "//cdn.example.net/a", "mailto:ada@example.com", "tel:+15550100",
    "javascript:void(0)",
];

#[rustfmt::skip]
const IMAGES: &[&str] = &[
    "a.png", "/img/photo.jpg", "logo.svg?v=2", "http://example.com/a.gif", "https://example.com/a.png",
    "//cdn.example.net/a.webp", "data:image/gif;base64,R0lGOD",
];

#[rustfmt::skip]
const CLASSES: &[&str] = &[
    "active", "ad", "btn", "btn-primary", "button", "card", "col", "content", "external", "hidden",
    "item", "lead", "nav", "navbar", "new", "note", "old", "title", "warning", "language-rust",
];

const PHRASES: &[&str] =
    &["", "Home", "A red kite", "Tom & Jerry", "say \"hi\"", "1 < 2", "it's", "né"];

/// An element, or `*` for any; an attribute; and its values, of which a flag has none.
#[rustfmt::skip]
pub(super) const ATTRIBUTES: &[(&str, &str, &[&str])] = &[
    ("*", "class", CLASSES),
    ("*", "id", &["main", "top", "intro", "a", "section-1"]),
    ("*", "title", PHRASES),
    ("*", "lang", &["en", "fr", "en-GB"]),
    ("*", "style", &["color: red", "display:none", "margin: 0; color: #333;"]),
    ("*", "hidden", &[]),
    ("*", "role", &["note", "navigation"]),
    ("*", "aria-hidden", &["true", "false"]),
    ("*", "data-id", &["0", "7", "x"]),
    ("*", "onclick", &["go()"]),
    ("a", "href", LINKS),
    ("a", "rel", &["nofollow", "noopener", "noreferrer", "me"]),
    ("a", "target", &["_blank", "_self"]),
    ("img", "src", IMAGES),
    ("img", "alt", PHRASES),
    ("img", "width", &["1", "640", "100%"]),
    ("img", "loading", &["lazy", "eager"]),
    ("img", "srcset", &["a.png 1x, b.png 2x", "http://example.com/a.png 480w"]),
    ("blockquote", "cite", LINKS),
    ("ol", "start", &["0", "3"]),
    ("td", "colspan", &["1", "2"]),
    ("td", "align", &["left", "center"]),
    ("th", "scope", &["col", "row"]),
    ("time", "datetime", &["2024-02-29"]),
    ("details", "open", &[]),
    ("form", "action", LINKS),
    ("form", "method", &["get", "post"]),
    ("input", "type", &["text", "checkbox", "hidden"]),
    ("input", "name", &["q", "email"]),
    ("input", "value", PHRASES),
    ("input", "disabled", &[]),
    ("button", "type", &["submit", "button"]),
    ("option", "selected", &[]),
    ("script", "src", &["app.js", "http://example.com/track.js"]),
    ("script", "type", &["module", "text/javascript"]),
    ("iframe", "src", LINKS),
    ("video", "poster", IMAGES),
    ("font", "color", &["red"]),
    ("meta", "name", &["description", "robots"]),
    ("meta", "content", PHRASES),
    ("link", "href", LINKS),
    ("link", "rel", &["stylesheet", "canonical", "icon"]),
];

#[rustfmt::skip]
pub(super) const WORDS: &[&str] = &[
    "a", "the", "and", "of", "old", "new", "cat", "tea", "Hello", "world", "colour", "Read", "more.",
    "42", "3.14", "yes,", "why?", "it's", "\"quoted\"", "--", "...", "(c)", "&", "AT&T", "<", ">", "<b>",
    "&amp;", "*", "http://example.com", "café", "Straße", "İstanbul", "naïve", "e\u{301}", "©", "—",
    "\u{A0}", "日本語", "привет", "שלום", "🌳",
];
