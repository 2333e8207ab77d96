//! Finding the TeX of a formula, wherever a page keeps it.
//!
//! A typeset formula is in the page up to three times: as source, as MathML and as positioned
//! glyphs. The source is preferred, MathML is translated if there is none, and the copies go.

use std::cell::OnceCell;

use super::{classes, find_within, mathml, raw_text};
use crate::parse::lenient::parse_document;
use crate::syntax::{Tag, TagSet, collapse_space};
use crate::tree::{AddressSet, Node, walk_nodes};

/// The elements that may be a formula or wrap one.
pub(crate) const HOLDERS: TagSet =
    TagSet::named(&["div", "img", "math", "script", "span"]).with(Tag::Other);

/// Attributes that hold TeX on any element.
const TEX_ATTRIBUTES: &[&str] = &["data-latex", "data-tex", "data-math", "data-katex"];

/// Attributes that hold TeX on an element that a class marks as a formula.
const DOUBTFUL_ATTRIBUTES: &[&str] =
    &["data-formula", "data-equation", "data-expr", "data-expression", "alt"];

/// How far below its wrapper the source of a formula may lie.
const MAX_WRAPPERS: usize = 5;

#[derive(Clone)]
pub(crate) struct Formula {
    /// On one line, without delimiters. It is empty for a copy of a formula that follows.
    pub(crate) tex: String,
    /// Whether it stands on a line of its own.
    pub(crate) is_display: bool,
}

/// Reads the formulas of one tree.
pub(crate) struct Formulas<'a> {
    root: &'a Node,
    /// What MathJax 2 has drawn in front of a `script` with the source. Found on first need.
    copies: OnceCell<AddressSet>,
}

impl<'a> Formulas<'a> {
    pub(crate) fn new(root: &'a Node) -> Formulas<'a> {
        Formulas { root, copies: OnceCell::new() }
    }

    /// The formula that `element`, with all that is in it, stands for.
    #[inline]
    pub(crate) fn read(&self, element: &Node) -> Option<Formula> {
        let is_marked = match element.tag() {
            tag if !HOLDERS.contains(tag) => false,
            Tag::Math | Tag::Script => true,
            Tag::Other if is_custom_holder(element) => true,
            _ => element.attributes().any(|attribute| match attribute.name() {
                "class" => has_formula_class(attribute.value().unwrap_or_default()),
                name => is_formula_attribute(name),
            }),
        };
        if is_marked { self.read_marked(element) } else { None }
    }

    fn read_marked(&self, element: &Node) -> Option<Formula> {
        if element.tag() == Tag::Script {
            let kind = tex_script_type(element)?;
            return Formula::new(&raw_text(element), kind.contains("mode=display"));
        } else if is_mathjax_output(element) && self.copies().contains(&element.address()) {
            return Some(Formula { tex: String::new(), is_display: false });
        }

        // A name like `math` may also be on a whole section about mathematics.
        if element.may_contain(Tag::P) && element.tag() != Tag::Math {
            return None;
        }
        let is_whole = element.tag() != Tag::Div || !element.children().iter().any(is_prose);
        let is_source = |node: &Node| {
            node.tag() == Tag::Math
                || TEX_ATTRIBUTES
                    .iter()
                    .chain(&["data-mathml"])
                    .any(|name| node.has_attribute(name))
        };
        let source = find_within(element, MAX_WRAPPERS, is_source)
            .filter(|source| Node::ptr_eq(source, element) || (is_whole && is_renderer(element)));
        let is_display = [element].into_iter().chain(source).any(is_display);
        let tex = source.and_then(source_in).or_else(|| {
            let value = DOUBTFUL_ATTRIBUTES.iter().find_map(|name| element.attribute(name));
            let value = value
                .or(element.attribute("data-value").filter(|_| element.has_class("ql-formula")));
            value.map(str::to_owned)
        });
        match tex {
            Some(tex) => Formula::new(&tex, is_display),
            // Not yet typeset, as Pandoc and Sphinx leave it.
            None => {
                let text = (element.height() <= 2).then(|| raw_text(element))?;
                let is_bare = classes(element).any(|class| class.starts_with("math-"));
                (is_bare && is_renderer(element) || without_delimiters(text.trim()).is_some())
                    .then(|| Formula::new(&text, is_display))?
            }
        }
    }

    fn copies(&self) -> &AddressSet {
        self.copies.get_or_init(|| {
            let mut copies = AddressSet::default();
            let mut run = Vec::new();
            for parent in walk_nodes(self.root).filter(|node| node.may_contain(Tag::Script)) {
                run.clear();
                for child in parent.children().iter().filter(|child| child.is_element()) {
                    if is_mathjax_output(child) {
                        run.push(child.address());
                    } else if child.tag() == Tag::Script && tex_script_type(child).is_some() {
                        copies.extend(run.drain(..));
                    } else {
                        run.clear();
                    }
                }
            }
            copies
        })
    }
}

impl Formula {
    /// `source` without its delimiters, comments and line breaks, unless nothing is left.
    pub(crate) fn new(source: &str, is_display: bool) -> Option<Formula> {
        let lines = source.lines().map(without_comment).collect::<Vec<_>>();
        let source = collapse_space(&lines.join(" "));
        let (tex, is_display) = match without_delimiters(&source) {
            Some((tex, says_display)) => (tex, is_display || says_display),
            None => (&*source, is_display),
        };
        // MediaWiki wraps every formula so.
        let styles = ["{\\displaystyle ", "{\\textstyle "];
        let inner = styles.iter().find_map(|style| tex.strip_prefix(style)?.strip_suffix('}'));
        let tex = inner.filter(|inner| is_balanced(inner)).unwrap_or(tex).trim();
        (!tex.is_empty()).then(|| Formula { tex: tex.to_owned(), is_display })
    }

    /// What goes on each side of the TeX.
    pub(crate) fn delimiter(&self) -> &'static str {
        if self.is_display { "$$" } else { "$" }
    }
}

/// The pairs that enclose TeX in text, and whether each is for display.
pub(crate) const DELIMITERS: [(&str, &str, bool); 4] =
    [("$$", "$$", true), ("\\[", "\\]", true), ("\\(", "\\)", false), ("$", "$", false)];

fn without_delimiters(text: &str) -> Option<(&str, bool)> {
    let enclosed = DELIMITERS.iter().find_map(|&(open, close, is_display)| {
        let tex = text.strip_prefix(open)?.strip_suffix(close)?;
        // In `$a$ and $b$`, the ends are not a pair.
        (!tex.contains(close) || tex.contains("\\$")).then_some((tex, is_display))
    });
    enclosed
        .or_else(|| (text.starts_with("\\begin{") && text.ends_with('}')).then_some((text, false)))
}

fn without_comment(line: &str) -> &str {
    let starts = |at: &usize| !line[..*at].ends_with(|c: char| c == '\\' || c.is_ascii_digit());
    &line[..line.match_indices('%').map(|(at, _)| at).find(starts).unwrap_or(line.len())]
}

fn is_balanced(tex: &str) -> bool {
    let step = |depth: usize, byte| match byte {
        b'{' => Some(depth + 1),
        b'}' => depth.checked_sub(1),
        _ => Some(depth),
    };
    tex.bytes().try_fold(0, step).is_some()
}

/// The TeX that an element has in an attribute or an annotation, or else its MathML as TeX.
fn source_in(element: &Node) -> Option<String> {
    if let Some(tex) = TEX_ATTRIBUTES.iter().find_map(|name| element.attribute(name)) {
        return (!matches!(tex, "" | "true" | "false")).then(|| tex.to_owned());
    }
    let stored = element.attribute("data-mathml").map(parse_document);
    let math = stored.as_ref().unwrap_or(element);
    let is_tex = |node: &Node| {
        let encoding = || node.attribute("encoding").unwrap_or_default().to_ascii_lowercase();
        node.has_name("annotation") && encoding().ends_with("tex")
    };
    let annotation = find_within(math, 3, is_tex).map(raw_text);
    let written = annotation.or_else(|| math.attribute("alttext").map(str::to_owned));
    written.filter(|tex| !tex.trim().is_empty()).or_else(|| Some(mathml::to_tex(math)))
}

/// Whether some class in `list` marks a formula.
#[inline]
pub(crate) fn has_formula_class(list: &str) -> bool {
    // Long lists are utility classes, and too slow to search on every element.
    list.len() <= 64
        && list.split(' ').any(|class| match class.as_bytes() {
            [b'a' | b'k' | b'l' | b'm' | b'M' | b'q' | b't', ..] => {
                matches!(class, "arithmatex" | "latex" | "math" | "tex") || is_renderer_class(class)
            }
            _ => false,
        })
}

#[inline]
pub(crate) fn is_formula_attribute(name: &str) -> bool {
    name.starts_with("data-") && (TEX_ATTRIBUTES.contains(&name) || name == "data-mathml")
}

#[inline]
fn is_renderer_class(class: &str) -> bool {
    matches!(class, "katex" | "katex-display" | "mwe-math-element" | "ql-formula")
        || matches!(class, "math-inline" | "math-display" | "mjx-chtml")
        || class.starts_with("MathJax")
}

/// Whether `element` is known to hold one formula and nothing else.
fn is_renderer(element: &Node) -> bool {
    is_custom_holder(element) || classes(element).any(is_renderer_class)
}

fn is_custom_holder(element: &Node) -> bool {
    matches!(element.name(), Some("mjx-container" | "math-renderer"))
}

fn is_mathjax_output(element: &Node) -> bool {
    classes(element).any(|class| class.starts_with("MathJax") || class == "mjx-chtml")
}

fn tex_script_type(script: &Node) -> Option<&str> {
    script.attribute("type").filter(|kind| {
        kind.trim_ascii_start().get(..8).is_some_and(|start| start.eq_ignore_ascii_case("math/tex"))
    })
}

fn is_display(element: &Node) -> bool {
    let is_named = |class: &str| class.ends_with("display") || class.ends_with("Display");
    matches!(element.attribute("display"), Some("block" | "true"))
        || classes(element).any(is_named)
        || element.tag() == Tag::Div
}

fn is_prose(node: &Node) -> bool {
    node.as_text().is_some_and(|text| !text.trim().is_empty())
}
