//! The language and the line numbers of a block of code, as highlighters and site generators mark
//! them.

use super::style::WhiteSpace;
use super::{classes, find_within, style};
use crate::syntax::vocabulary::BLOCK;
use crate::syntax::{Tag, TagSet};
use crate::tree::{Edge, Node, Traverse, walk_nodes};

pub(crate) const PREFORMATTED: TagSet = TagSet::named(&["listing", "plaintext", "pre", "xmp"]);

/// How many elements around a block may name its language. A table of line numbers puts seven there.
const MAX_WRAPPERS: usize = 8;

/// What comes before the language in a class, longest first.
#[rustfmt::skip]
const PREFIXES: &[&str] = &[
    "mw-highlight-lang-", "highlight-source-", "highlight-text-", "highlight-", "language-", "lang-",
    "lang:", "brush:", "syntax-", "src-", "sh_", "sp-", "gatsby-code-", "code-lang-", "code-",
];

/// The languages that are believed on weak evidence: a bare class, or a class on a wrapper.
#[rustfmt::skip]
const LANGUAGES: &[&str] = &[
    "apache", "asm", "bash", "bat", "c", "c#", "c++", "clojure", "cmake", "console", "cpp", "cs",
    "csharp", "css", "dart", "diff", "docker", "dockerfile", "elixir", "elm", "erlang", "fortran",
    "fsharp", "go", "golang", "graphql", "groovy", "haskell", "hcl", "html", "http", "ini", "java",
    "javascript", "js", "json", "jsx", "julia", "kotlin", "latex", "lisp", "lua", "makefile",
    "markdown", "matlab", "nginx", "nix", "objc", "objectivec", "ocaml", "perl", "php",
    "powershell", "protobuf", "py", "python", "r", "rb", "ruby", "rust", "scala", "scheme", "scss",
    "sh", "shell", "sql", "svelte", "swift", "toml", "ts", "tsx", "typescript", "vue", "xml",
    "yaml", "yml", "zig", "zsh",
];

/// The language of the code in `block`. `ancestors` are the elements around it, nearest first.
pub(crate) fn language<'a>(
    block: &'a Node,
    ancestors: impl Iterator<Item = &'a Node>,
) -> Option<&'a str> {
    let code = find_within(block, MAX_WRAPPERS, |node| {
        node.tag() == Tag::Code && declared(node).is_some()
    });
    let own = code.into_iter().chain([block]).find_map(declared);
    let bare = || {
        let code = block.children().iter().find(|child| child.tag() == Tag::Code);
        code.into_iter().chain([block]).find_map(bare_class)
    };
    let inherited = || {
        let is_wrapper = |node: &&Node| !matches!(node.tag(), Tag::Body | Tag::Article | Tag::Main);
        ancestors.take(MAX_WRAPPERS).take_while(is_wrapper).find_map(|wrapper| {
            // Elsewhere, `lang-en` is the language of the prose.
            let is_for_code = classes(wrapper).any(|class| {
                ["highlight", "code", "Code", "syntax"].iter().any(|word| class.contains(word))
            });
            match is_for_code {
                true => declared(wrapper).or_else(|| bare_class(wrapper)),
                false => declared(wrapper).filter(|name| is_known(name) && *name != "cs"),
            }
        })
    };
    let is_none = |name: &&str| matches!(*name, "auto" | "default" | "none" | "undefined");
    own.or_else(bare).or_else(inherited).filter(|name| !is_none(name))
}

/// Whether `element` is a block of code by its `style` alone, as code editors put one on the
/// clipboard. Links, lists and the like show that it is a page in a fixed-width font instead.
#[inline]
pub(crate) fn is_styled_block(element: &Node) -> bool {
    use Tag::{A, H1, H2, H3, Img, Li, Table};
    matches!(element.tag(), Tag::Div | Tag::P)
        && WhiteSpace::of(element) == Some(WhiteSpace::Kept)
        && style::is_monospaced(element)
        && ![A, H1, H2, H3, Img, Li, Table].iter().any(|&tag| element.may_contain(tag))
}

/// The text of a block of code.
pub(crate) struct Code {
    /// As a browser shows it, without line numbers. Each line ends in a line feed.
    pub(crate) text: String,
    /// Whether the markup has line numbers, or line breaks that only a style sheet makes.
    pub(crate) needs_styles: bool,
}

/// Reads `block`, which `traverse` covers: a preformatted or styled block, or a numbered listing.
pub(crate) fn read(
    block: &Node,
    mut traverse: Traverse<'_>,
    is_left_out: impl Fn(&Node) -> bool,
) -> Code {
    let (mut text, mut needs_styles) = (String::new(), block.tag() == Tag::Table);
    // For each open element: whether whitespace counts in it, and if it is a line, where it starts.
    let mut open: Vec<(bool, Option<usize>)> = Vec::new();
    // Whether a line has ended with no line feed yet. The markup may still bring one.
    let mut owes_break = false;
    while let Some(edge) = traverse.next() {
        let (node, keeps_space) = (edge.node(), open.last().is_some_and(|open| open.0));
        let tag = node.tag();
        if let Some(piece) = node.as_text() {
            traverse.next();
            if keeps_space || has_ink(piece) || !piece.contains('\n') {
                if std::mem::take(&mut owes_break) && !piece.starts_with(['\n', '\r']) {
                    text.push('\n');
                    needs_styles = true;
                }
                text.push_str(piece);
            }
            continue;
        }
        if let Edge::Open(_) = edge {
            let is_numbers = !open.is_empty() && is_line_numbers(node);
            if is_numbers || tag == Tag::Button || (!open.is_empty() && is_left_out(node)) {
                needs_styles |= is_numbers;
                traverse.skip_children();
                traverse.next();
                continue;
            }
            let is_line = tag == Tag::Tr || is_line(node);
            if tag == Tag::Br || (is_line && owes_break) {
                text.push('\n');
                needs_styles |= tag != Tag::Br;
                owes_break = false;
            }
            let keeps_space = PREFORMATTED.contains(tag)
                || ((keeps_space || open.is_empty()) && tag != Tag::Table);
            open.push((keeps_space, is_line.then_some(text.len())));
        } else if let Some((_, Some(start))) = open.pop() {
            owes_break = text.len() == start || !text.ends_with('\n');
            continue;
        }
        let is_block = BLOCK.union(PREFORMATTED).contains(tag) && tag != Tag::Td;
        if is_block && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
            owes_break = false;
        }
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    // Outside `pre`, indentation has to be written with no-break spaces.
    if !PREFORMATTED.contains(block.tag()) {
        text = text.replace('\u{A0}', " ");
    }
    // The standard parser has dropped the line feed that may follow the start tag.
    let first = block.children().first().and_then(Node::as_text).unwrap_or_default();
    if !block.dialect().is_standard() && first.starts_with(['\n', '\r']) && text.starts_with('\n') {
        text.remove(0);
    }
    Code { text, needs_styles }
}

/// The language that an attribute or a prefixed class of `element` names.
fn declared(element: &Node) -> Option<&str> {
    let prefixed = classes(element).filter_map(|class| {
        let prefix = PREFIXES.iter().find(|prefix| class.starts_with(**prefix))?;
        let name = class[prefix.len()..].trim_end_matches(';');
        // `highlight-python3` names a language, and `highlight-line` does not.
        let is_sure = prefix.contains("lang")
            || matches!(*prefix, "highlight-source-" | "highlight-text-")
            || is_known(name.trim_end_matches(|c: char| c.is_ascii_digit()))
            || (*prefix == "highlight-" && element.has_class("notranslate"));
        is_sure.then_some(name)
    });
    let names = ["data-lang", "data-language", "data-code-language", "data-enlighter-language"];
    let attributes = names.into_iter().filter_map(|name| element.attribute(name));
    let doubtful = ["lang", "language"].into_iter().filter_map(|name| element.attribute(name));
    let is_plain = |name: &&str| {
        (1..=32).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-_.".contains(&byte))
    };
    let is_code = matches!(element.tag(), Tag::Pre | Tag::Code);
    prefixed
        .chain(attributes)
        .chain(doubtful.filter(|name| is_code && is_known(name)))
        .find(is_plain)
}

/// The `python` of `class="sourceCode python"` or `class="brush: python;"`.
fn bare_class(element: &Node) -> Option<&str> {
    let names = || classes(element).map(|class| class.trim_end_matches(';'));
    let after_brush = || {
        let name = names().skip_while(|name| *name != "brush:").nth(1)?;
        name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some(name)
    };
    names().find(|name| is_known(name)).or_else(after_brush)
}

fn is_known(name: &str) -> bool {
    LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether `element`, in or beside a block of code, holds its line numbers and nothing else.
#[inline]
pub(crate) fn is_line_numbers(element: &Node) -> bool {
    let is_named = |class: &str| {
        const STEMS: &[&str] = &[
            "lineno", "line-no", "linenum", "line-num", "lineNum", "LineNum", "line_num", "gutter",
            "ln-num", "blob-num", "-nums",
        ];
        matches!(class, "gl" | "ln" | "lnt" | "lnum")
            || (class.len() > 4 && STEMS.iter().any(|stem| class.contains(stem)))
    };
    let is_number = |text: &str| {
        text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".:|".contains(c))
    };
    let first_text = || find_within(element, 6, |node| node.as_text().is_some_and(has_ink));
    // The `pre`, `code` and line of a numbered block carry such classes too.
    !matches!(element.tag(), Tag::Code | Tag::Table | Tag::Ol | Tag::Li)
        && element.height() <= 8
        && first_text().and_then(Node::as_text).is_some_and(is_number)
        && (classes(element).any(is_named)
            || style::property(element, "user-select") == Some("none"))
        && !(element.tag() == Tag::Pre && element.may_contain(Tag::Code))
        && walk_nodes(element).filter_map(Node::as_text).all(is_number)
}

fn has_ink(text: &str) -> bool {
    !text.trim_ascii().is_empty()
}

/// Whether `table` sets code beside its line numbers, and so is one block of code.
pub(crate) fn is_numbered_listing(table: &Node) -> bool {
    let is_cell = |node: &Node| matches!(node.tag(), Tag::Td | Tag::Th);
    let is_for_code = |node: &Node| {
        node.may_contain(Tag::Pre)
            || node.may_contain(Tag::Code)
            || classes(node).any(|class| class.contains("code"))
    };
    let Some(row) = find_within(table, 2, |node| node.tag() == Tag::Tr) else { return false };
    let mut cells = row.children().iter().filter(|node| is_cell(node));
    let (Some(numbers), Some(code), None) = (cells.next(), cells.next(), cells.next()) else {
        return false;
    };
    is_for_code(code)
        && (numbers.has_attribute("data-line-number")
            || find_within(numbers, 5, is_line_numbers).is_some())
}

/// Whether `element` is one line of a block of code, which a style sheet puts on a row of its own.
#[inline]
fn is_line(element: &Node) -> bool {
    classes(element).any(|class| matches!(class, "line" | "code-line" | "token-line" | "cm-line"))
}
