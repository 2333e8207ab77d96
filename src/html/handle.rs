//! Making a handle, and writing one out.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::provenance::{ParsedSource, Provenance, Reach, Span};
use crate::syntax::Syntax;
use crate::tree::{Category, Derivations, Dialect, LimitError, Node};
use crate::{parse, render};

/// One version of a page or fragment: a tree, and where its nodes came from.
///
/// Nothing changes a handle. Every operation returns a new one that shares all it left alone, so
/// keeping old versions is cheap, and so is `clone`. `==` and `Hash` go by the tree alone.
///
/// ```
/// use coppice_html::{Html, Node};
///
/// let page = Html::parse("<h1>Title</h1><p>Some <b>bold</b> words.</p>");
/// let calm = page.map(|node| if node.has_name("b") { node.with_name("i") } else { node.clone() });
///
/// assert_eq!(calm.to_html(), "<h1>Title</h1><p>Some <i>bold</i> words.</p>");
/// assert!(Node::ptr_eq(&page.document().children()[0], &calm.document().children()[0]));
/// ```
#[derive(Clone)]
pub struct Html {
    root: Node,
    provenance: Provenance,
    /// Whether this version or one before it was sanitized. The source may hold markup that the
    /// parser dropped and the sanitizer never saw, so such a version is never written from it.
    cleaned: bool,
}

impl Html {
    /// Parses a page or a fragment with the lenient parser, which never fails and adds nothing.
    ///
    /// It takes linear time, keeps a copy of the source, and records spans unless the source is
    /// 4 GiB or longer. Every character is content, even a leading byte order mark;
    /// [`parse_bytes`](crate::standard::parse_bytes) reads a file as it was saved.
    pub fn parse(source: impl AsRef<str>) -> Html {
        Html::from_parsed(parse::lenient::read(source.as_ref().into()))
    }

    /// Parses a template or XML with the lenient parser. Code is opaque wherever it stands, names
    /// keep their case, and the page is written and edited by the same rules.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Syntax};
    ///
    /// let page = Html::parse_with(r#"<a href="/"{% if x %} class="on"{% endif %}>"#, Syntax::Jinja);
    /// let page = page.rewrite("a", |_| Edit::set_attribute("title", r#"{{ _("Home") }}"#))?;
    /// assert_eq!(
    ///     page.to_source(),
    ///     r#"<a href="/"{% if x %} class="on"{% endif %} title="{{ _("Home") }}">"#,
    /// );
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn parse_with(source: impl AsRef<str>, syntax: Syntax) -> Html {
        Html::from_parsed(parse::lenient::read_in(source.as_ref().into(), Some(syntax)))
    }

    /// Adopts a tree as it is, unchecked and with no spans. A node that is not a document becomes
    /// the only child of one.
    pub fn from_document(document: Node) -> Html {
        let root = match document.category() {
            Category::Document => document,
            _ => Node::document([&document]).with_dialect(document.dialect()),
        };
        Html { provenance: Provenance::without_source(&root), root, cleaned: false }
    }

    /// Adopts a tree like [`Html::from_document`], in constant time.
    ///
    /// # Errors
    ///
    /// If the tree is past the depth cap of its dialect, or expands past the limits.
    pub fn try_from_document(document: Node) -> Result<Html, LimitError> {
        Html::from_document(document).checked()
    }

    /// The root, which is always a document.
    pub fn document(&self) -> &Node {
        &self.root
    }

    /// The rules by which this version is traversed and written.
    pub fn dialect(&self) -> Dialect {
        self.root.dialect()
    }

    /// The syntax of a template or XML; `None` for plain HTML.
    pub fn syntax(&self) -> Option<Syntax> {
        self.root.syntax()
    }

    /// The stretch of source that `node` came from.
    ///
    /// A node that was rebuilt from one other has that one's span. Joined text has none, nor has a
    /// new node, nor any node that is not in this version. The first call indexes the document, and
    /// later ones take logarithmic time at most.
    pub fn span(&self, node: &Node) -> Option<Span> {
        self.provenance.span(node)
    }

    /// Writes canonical HTML; see [`render_html`](crate::render::render_html).
    pub fn to_html(&self) -> String {
        render::render_html(&self.root)
    }

    /// Writes plain text; see [`render_text`](crate::render::render_text).
    pub fn to_text(&self) -> String {
        render::render_text(&self.root)
    }

    /// Writes CommonMark with GitHub's tables and strikethrough; see
    /// [`render_markdown`](crate::render::render_markdown).
    pub fn to_markdown(&self) -> String {
        render::render_markdown(&self.root)
    }

    /// Writes Markdown, with a base URL or leaving some things out.
    pub fn to_markdown_with(&self, options: &render::MarkdownOptions) -> String {
        render::render_markdown_with(&self.root, options)
    }

    pub(crate) fn from_parsed(parsed: ParsedSource) -> Html {
        let root = parsed.root().clone();
        Html { root, provenance: Provenance::of_parsed(parsed), cleaned: false }
    }

    pub(crate) fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The next version, whose `root` was made from this one's as `derivations` say.
    pub(crate) fn derive(&self, root: Node, derivations: Derivations) -> Html {
        self.derive_with(root, derivations, Vec::new(), Reach::Anything)
    }

    /// [`Html::derive`], for a tree that may hold nodes which were parsed from `markup`, and for a
    /// step whose `reach` is known.
    pub(crate) fn derive_with(
        &self,
        root: Node,
        derivations: Derivations,
        markup: Vec<ParsedSource>,
        reach: Reach,
    ) -> Html {
        self.succeed(self.provenance.derive((&self.root, &root), derivations, markup, reach), root)
    }

    /// The next version, with a provenance worked out elsewhere.
    pub(crate) fn succeed(&self, provenance: Provenance, root: Node) -> Html {
        Html { root, provenance, cleaned: self.cleaned }
    }

    pub(crate) fn is_cleaned(&self) -> bool {
        self.cleaned
    }

    pub(crate) fn into_cleaned(self) -> Html {
        Html { cleaned: true, ..self }
    }

    pub(crate) fn checked(self) -> Result<Html, LimitError> {
        self.root.check_limits().map(|()| self)
    }
}

/// An empty lenient document.
impl Default for Html {
    fn default() -> Html {
        Html::parse("")
    }
}

impl PartialEq for Html {
    fn eq(&self, other: &Html) -> bool {
        self.root == other.root
    }
}

impl Eq for Html {}

impl Hash for Html {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.root.hash(state);
    }
}

impl fmt::Debug for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root.fmt(f)
    }
}

/// Writes canonical HTML.
impl fmt::Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_html())
    }
}
