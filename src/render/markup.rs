//! Writing a tree as HTML, for `to_html`, `serialize` and the new parts of a write-back.
//!
//! [`MarkupRules`] knows how one dialect spells each piece, and which trees it cannot spell. Edits and
//! the sanitizer ask it the latter. Start tags are in `lenient.rs`, `standard.rs` and
//! `template.rs`.

use std::convert::Infallible;

use super::{lenient, standard, template};
use crate::parse::lenient::template::{is_attribute_name, is_element_name};
use crate::syntax::vocabulary::{LITERAL, RAW, SELF_CLOSING, STANDARD_RAW, STANDARD_VOID, VOID};
use crate::syntax::{Delimiters, Syntax, Tag, escape, raw_text};
use crate::tree::{Attribute, AttributeRef, Dialect, Doctype, Edge, Node, Traverse};

/// Writes `node` as canonical HTML, by the rules of its dialect.
///
/// Names are in lower case, values in double quotes, and text is escaped. In the lenient dialect,
/// parsing the result of a parsed tree gives that tree again. In the standard dialect this is the
/// Standard's serialization, except that a newline at the start of a `pre`, `textarea` or
/// `listing` is doubled so that it survives a parse.
///
/// A tree built by hand gets safety before fidelity. These are left out: the children of a void
/// element, the tags of an element with an invalid name, an invalid attribute or doctype, a comment
/// that would close early, all but text in a `script`, `style`, `title` or `textarea`, and the body of
/// a `script` or `style` that holds its own end tag. It takes time linear in the output.
///
/// ```
/// use coppice_html::{Node, render::render_html};
///
/// let note = Node::element("p").with_attribute("title", "\"x\"").with_child("1 < 2");
/// assert_eq!(render_html(&note), r#"<p title="&quot;x&quot;">1 &lt; 2</p>"#);
/// ```
pub fn render_html(node: &Node) -> String {
    // Shared subtrees can make the estimate absurd, so it is only a start.
    let estimate = node.expanded_bytes().saturating_add(node.expanded_nodes().saturating_mul(12));
    let mut out = String::with_capacity(estimate.min(1 << 24));
    MarkupRules::for_root(node).write(&mut out, Traverse::new(node));
    out
}

/// How a dialect spells markup.
#[derive(Clone, Copy)]
pub(crate) struct MarkupRules {
    dialect: Dialect,
    /// Whether to follow the Standard to the letter, and neither refuse nor protect anything.
    literal: bool,
    delimiters: Delimiters,
}

impl MarkupRules {
    pub(crate) fn of(dialect: Dialect) -> MarkupRules {
        MarkupRules { dialect, literal: false, delimiters: Delimiters::NONE }
    }

    /// The rules for all that is under `root`. Unlike its dialect, a document knows its delimiters.
    pub(crate) fn for_root(root: &Node) -> MarkupRules {
        MarkupRules { delimiters: root.delimiters(), ..MarkupRules::of(root.dialect()) }
    }

    pub(crate) fn dialect(self) -> Dialect {
        self.dialect
    }

    #[inline]
    pub(crate) fn syntax(self) -> Option<Syntax> {
        self.dialect.has_syntax().then(|| self.dialect.syntax(self.delimiters))?
    }

    /// The tag whose rules `element` follows in a template, where `<Input>` may be a component.
    fn tag_in_template(self, element: &Node) -> Tag {
        let is_html = self
            .syntax()
            .zip(element.name())
            .is_some_and(|(syntax, name)| syntax.is_html_name(name));
        if is_html { element.tag() } else { Tag::Other }
    }

    /// The Standard's serialization exactly, for a tree that has been validated.
    pub(crate) fn to_the_letter(dialect: Dialect) -> MarkupRules {
        MarkupRules { literal: true, ..MarkupRules::of(dialect) }
    }

    /// Whether `element` is written as a start tag alone.
    #[inline]
    pub(crate) fn is_void(self, element: &Node) -> bool {
        match self.dialect {
            Dialect::Lenient => VOID.contains(element.tag()),
            Dialect::Standard | Dialect::StandardScriptless => {
                STANDARD_VOID.contains(element.html_tag())
            }
            _ => VOID.contains(self.tag_in_template(element)),
        }
    }

    /// Whether the text in `element` is written unescaped.
    #[inline]
    pub(crate) fn is_raw(self, element: &Node) -> bool {
        match self.dialect {
            Dialect::Lenient => RAW.contains(element.tag()),
            Dialect::Standard => STANDARD_RAW.with(Tag::Noscript).contains(element.html_tag()),
            Dialect::StandardScriptless => STANDARD_RAW.contains(element.html_tag()),
            _ => RAW.contains(self.tag_in_template(element)),
        }
    }

    /// Whether a parser reads all that is in `element` as text.
    #[inline]
    pub(crate) fn holds_only_text(self, element: &Node) -> bool {
        let tag = match self.dialect {
            Dialect::Lenient => element.tag(),
            Dialect::Standard | Dialect::StandardScriptless => element.html_tag(),
            _ => self.tag_in_template(element),
        };
        self.is_raw(element) || LITERAL.contains(tag)
    }

    /// Whether `text`, written unescaped in `element`, would end it early.
    pub(crate) fn ends_early(self, element: &Node, text: &str) -> bool {
        match self.dialect {
            Dialect::Lenient => {
                raw_text::lenient_end(text.as_bytes(), 0, element.tag().as_str()).is_some()
            }
            _ => match self.syntax() {
                Some(syntax) => template::ends_early(element.tag().as_str(), text, syntax),
                None => standard::ends_early(element.tag(), text),
            },
        }
    }

    /// Whether an element of this name is written with its tags.
    #[inline]
    pub(crate) fn is_tag_name(self, name: &str) -> bool {
        match self.dialect {
            Dialect::Lenient => crate::parse::lenient::is_tag_name(name),
            _ => match self.syntax() {
                Some(syntax) => is_element_name(syntax, name),
                None => self.literal || standard::is_tag_name(name),
            },
        }
    }

    /// Whether an attribute of this name is written.
    #[inline]
    pub(crate) fn is_attribute_name(self, name: &str) -> bool {
        match self.dialect {
            Dialect::Lenient => lenient::is_attribute_name(name),
            _ => match self.syntax() {
                Some(syntax) => is_attribute_name(syntax, name),
                None => self.literal || standard::is_attribute_name(name),
            },
        }
    }

    /// Appends all that `traverse` visits.
    pub(crate) fn write(self, out: &mut String, traverse: Traverse<'_>) {
        let go_on = || Ok::<(), Infallible>(());
        // The loop is compiled apart for the two usual dialects, without the tests for all others.
        let Ok(()) = match (self.dialect, self.literal) {
            (Dialect::Lenient, false) => {
                MarkupRules::of(Dialect::Lenient).try_write(out, traverse, go_on)
            }
            (Dialect::Standard, false) => {
                MarkupRules::of(Dialect::Standard).try_write(out, traverse, go_on)
            }
            _ => self.try_write(out, traverse, go_on),
        };
    }

    /// [`MarkupRules::write`], which asks before each node whether to `go_on`.
    #[inline(always)]
    pub(crate) fn try_write<E>(
        self,
        out: &mut String,
        mut traverse: Traverse<'_>,
        mut go_on: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        // The open elements that hold only text, each with its depth and the start of its content.
        let mut text_only: Vec<(&Node, usize, usize)> = Vec::new();
        loop {
            while text_only.is_empty()
                && let Some(text) = traverse.next_text()
            {
                go_on()?;
                self.write_text(out, text);
            }
            let Some(edge) = traverse.next() else { return Ok(()) };
            let Edge::Open(node) = edge else {
                if let Some((element, _, start)) =
                    text_only.pop_if(|(_, depth, _)| *depth > traverse.depth())
                    && self.is_raw(element)
                    && !self.literal
                    && self.ends_early(element, &out[start..])
                {
                    out.truncate(start);
                }
                self.write_end_tag(out, edge.node());
                continue;
            };
            go_on()?;
            let parent = text_only.last().filter(|(_, depth, _)| depth + 1 == traverse.depth());
            match (parent, node.as_text()) {
                (Some((parent, ..)), Some(text)) if self.is_raw(parent) => out.push_str(text),
                (Some((parent, ..)), None)
                    if !self.keeps_markup_in(parent) && node.as_code().is_none() =>
                {
                    traverse.skip_children();
                    traverse.next();
                }
                _ if node.is_element() => {
                    self.write_start_tag(out, node);
                    self.protect_newline(out, node);
                    if self.is_void(node) {
                        traverse.skip_children();
                    } else if self.holds_only_text(node) {
                        text_only.push((node, traverse.depth(), out.len()));
                    }
                }
                _ => self.write_leaf(out, node),
            }
        }
    }

    /// Whether an element that holds only text is written with any other children it was given.
    fn keeps_markup_in(self, element: &Node) -> bool {
        // The standard parser can put elements in `plaintext`, which nothing ends.
        self.literal || (self.dialect.is_standard() && element.tag() == Tag::Plaintext)
    }

    #[inline(always)]
    pub(crate) fn write_start_tag(self, out: &mut String, element: &Node) {
        let start = out.len();
        if !self.open_tag(out, "<", element) {
            return;
        }
        match self.dialect {
            _ if !element.may_have_own_attributes() => {}
            Dialect::Lenient => {
                let attributes = || element.distinct_attribute_refs().map(AttributeRef::get);
                lenient::write_attributes(out, start, attributes);
            }
            _ => match self.syntax() {
                Some(syntax) => template::write_attributes(out, element, syntax),
                None => standard::write_attributes(out, element.attributes(), self),
            },
        }
        if self.is_self_closed(element) {
            out.push('/');
        }
        out.push('>');
    }

    /// The start tag of an element of plain HTML, with other `attributes`, whose names differ.
    #[inline]
    pub(crate) fn write_start_tag_with<'a>(
        self,
        out: &mut String,
        element: &Node,
        attributes: impl Iterator<Item = Attribute<'a>> + Clone,
    ) {
        let start = out.len();
        if self.open_tag(out, "<", element) {
            match self.dialect {
                Dialect::Lenient => lenient::write_attributes(out, start, || attributes.clone()),
                _ => standard::write_attributes(out, attributes, self),
            }
            out.push('>');
        }
    }

    #[inline(always)]
    pub(crate) fn write_end_tag(self, out: &mut String, element: &Node) {
        if !self.is_self_closed(element) {
            self.write_closing_tag(out, element);
        }
    }

    /// The end tag for a start tag that is not ours, and so is not written as `<name/>`.
    #[inline(always)]
    pub(crate) fn write_closing_tag(self, out: &mut String, element: &Node) {
        if !self.is_void(element) && self.open_tag(out, "</", element) {
            out.push('>');
        }
    }

    /// Whether `element` is written as `<name/>`. An empty `script` or `p` in XML is not, so that
    /// XHTML also reads right as HTML.
    #[inline(always)]
    fn is_self_closed(self, element: &Node) -> bool {
        self.dialect == Dialect::Xml
            && element.children().is_empty()
            && VOID.union(SELF_CLOSING).contains(element.tag())
    }

    /// Writes `opener` and the element's name, if that is one to write.
    #[inline(always)]
    fn open_tag(self, out: &mut String, opener: &str, element: &Node) -> bool {
        if element.tag() != Tag::Other && !element.has_stored_name() {
            out.push_str(opener);
            element.tag().push_name(out);
        } else if let Some(name) = self.tag_name(element) {
            out.push_str(opener);
            self.write_name(out, name);
        } else {
            return false;
        }
        true
    }

    #[inline]
    pub(crate) fn write_name(self, out: &mut String, name: &str) {
        let start = out.len();
        out.push_str(name);
        if self.dialect == Dialect::Lenient {
            out[start..].make_ascii_lowercase();
        }
    }

    /// Doubles a newline that the standard parser would drop after `element`'s start tag.
    #[inline]
    pub(crate) fn protect_newline(self, out: &mut String, element: &Node) {
        if self.drops_newline_after(element)
            && element
                .children()
                .first()
                .and_then(Node::as_text)
                .is_some_and(|text| text.starts_with('\n'))
        {
            out.push('\n');
        }
    }

    #[inline]
    pub(crate) fn drops_newline_after(self, element: &Node) -> bool {
        matches!(element.html_tag(), Tag::Pre | Tag::Textarea | Tag::Listing)
            && self.dialect.is_standard()
            && !self.literal
    }

    /// Appends text that is not raw.
    #[inline(always)]
    pub(crate) fn write_text(self, out: &mut String, text: &str) {
        match self.dialect {
            Dialect::Lenient => escape::push_text(out, text),
            _ => match self.syntax() {
                Some(syntax) => template::write_text(out, text, syntax),
                None => escape::push_escaped(out, text, [b'&', b'<', b'>', escape::NO_BREAK_SPACE]),
            },
        }
    }

    /// Appends an attribute's value, for use between double quotes.
    #[inline]
    pub(crate) fn write_value(self, out: &mut String, value: &str) {
        match self.dialect {
            Dialect::Lenient => escape::push_attribute(out, value),
            _ => escape::push_escaped(out, value, [b'&', b'"', b'<', b'>', escape::NO_BREAK_SPACE]),
        }
    }

    /// Appends `node` if it is a leaf.
    #[inline]
    pub(crate) fn write_leaf(self, out: &mut String, node: &Node) {
        if let Some(text) = node.as_text() {
            self.write_text(out, text);
        } else if let Some(code) = node.as_code() {
            if self.dialect.has_syntax() { out.push_str(code) } else { self.write_text(out, code) }
        } else if self.is_writable_leaf(node) {
            if let Some(comment) = node.as_comment() {
                out.extend(["<!--", comment, "-->"]);
            } else if let Some(instruction) = node.as_processing_instruction() {
                out.extend(["<?", instruction.target(), " ", instruction.data(), "?>"]);
            } else if let Some(doctype) = node.as_doctype() {
                self.write_doctype(out, doctype);
            }
        }
    }

    /// False for a comment, doctype or instruction that would not read back as one node.
    pub(crate) fn is_writable_leaf(self, node: &Node) -> bool {
        if self.literal {
            true
        } else if let Some(comment) = node.as_comment() {
            match self.syntax() {
                Some(syntax) => template::is_writable_comment(comment, syntax),
                None => is_writable_comment(comment),
            }
        } else if let Some(instruction) = node.as_processing_instruction() {
            !instruction.target().contains('>') && !instruction.data().contains('>')
        } else if let Some(doctype) = node.as_doctype() {
            let mut ids = doctype.public_id().into_iter().chain(doctype.system_id());
            let ends_name = |c: char| c.is_ascii_whitespace() || c == '>';
            let fits = match self.dialect {
                Dialect::Lenient => {
                    !doctype.name().is_empty() && !doctype.name().contains(['"', '\''])
                }
                _ => !ids.clone().any(|id| id.contains('>')),
            };
            fits && !doctype.name().contains(ends_name)
                && !ids.any(|id| id.contains('"') && id.contains('\''))
        } else {
            true
        }
    }

    fn write_doctype(self, out: &mut String, doctype: Doctype<'_>) {
        out.push_str("<!DOCTYPE ");
        self.write_name(out, doctype.name());
        out.push_str(match (doctype.public_id(), doctype.system_id()) {
            (Some(_), _) => " PUBLIC",
            (None, Some(_)) => " SYSTEM",
            (None, None) => "",
        });
        for id in doctype.public_id().into_iter().chain(doctype.system_id()) {
            let quote = if id.contains('"') { "'" } else { "\"" };
            out.extend([" ", quote, id, quote]);
        }
        out.push('>');
    }

    #[inline]
    fn tag_name(self, element: &Node) -> Option<&str> {
        element.name().filter(|name| element.tag() != Tag::Other || self.is_tag_name(name))
    }
}

fn is_writable_comment(text: &str) -> bool {
    !(text.starts_with('>')
        || text.starts_with("->")
        || text.contains("-->")
        || text.contains("--!>"))
}
