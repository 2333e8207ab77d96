//! Making a handle, and writing one out.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::unbuilt::Unbuilt;
use super::{Descent, Storage};
use crate::parse::drafts::Drafted;
use crate::provenance::{ParsedSource, Provenance, Reach, Span};
use crate::render;
use crate::syntax::Syntax;
use crate::tree::{Buffer, Category, Derivations, Dialect, LimitError, Node};
use crate::write_back::SourceError;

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
    tree: Tree,
    cleaning: Cleaning,
    /// Whether the caller has said that what looks like template code in it is not.
    is_plain_html: bool,
    /// Whether it was read by [`Html::load`] or its kin, and so may be a file in any language.
    is_loaded: bool,
    /// Why it must not be written back; see `other_reading.rs`.
    doubt: Option<Arc<SourceError>>,
    /// `None` unless the page came from bytes.
    storage: Option<Arc<Storage>>,
    /// Its start and end, if a range edit made this version.
    selection: Option<[u32; 2]>,
    descent: Arc<Descent>,
}

#[derive(Clone)]
pub(super) enum Tree {
    Built(Built),
    Unbuilt(Arc<Unbuilt>),
}

#[derive(Clone)]
pub(super) struct Built {
    pub(super) root: Node,
    pub(super) provenance: Provenance,
}

impl Built {
    pub(super) fn parsed(parsed: ParsedSource) -> Built {
        Built { root: parsed.root().clone(), provenance: Provenance::of_parsed(parsed) }
    }
}

/// Whether a version has been sanitized since its source was parsed. That source may hold markup
/// which the parser dropped and the sanitizer never saw, so such a version is never written from it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cleaning {
    None,
    /// The tree is the sanitizer's output, so its canonical HTML is its text.
    Fresh,
    /// It has been edited since, so that HTML must be shown to read back.
    Edited,
}

impl Html {
    /// Parses a page or a fragment with the lenient parser, which never fails and adds nothing.
    ///
    /// It takes linear time, keeps a copy of the source, and records spans unless the source is
    /// 4 GiB or longer. Every character is content, even a leading byte order mark;
    /// [`Html::load`] reads a file as it was saved. The work is done by the first call that needs it.
    pub fn parse(source: impl AsRef<str>) -> Html {
        Html::lenient(source.as_ref().into(), None, false)
    }

    /// Parses a template or XML with the lenient parser. Code is opaque wherever it stands, names
    /// keep their case, and the page is written and edited by the same rules.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Syntax};
    ///
    /// let page = Html::parse_with(r#"<a href="/"{% if x %} class="on"{% endif %}>"#, Syntax::Jinja);
    /// let title = Edit::set_attribute("title", r#"{{ _("Home") }}"#).with_code();
    /// let page = page.rewrite("a", |_| title.clone())?;
    /// assert_eq!(
    ///     page.to_source().unwrap(),
    ///     r#"<a href="/"{% if x %} class="on"{% endif %} title="{{ _("Home") }}">"#,
    /// );
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn parse_with(source: impl AsRef<str>, syntax: Syntax) -> Html {
        Html::lenient(source.as_ref().into(), Some(syntax), true)
    }

    /// Adopts a tree as it is, unchecked and with no spans. A node that is not a document becomes
    /// the only child of one.
    pub fn from_document(document: Node) -> Html {
        let root = match document.category() {
            Category::Document => document,
            _ => Node::document([&document]).with_dialect(document.dialect()),
        };
        Html::new(Tree::Built(Built { provenance: Provenance::without_source(&root), root }))
    }

    /// Adopts a tree like [`Html::from_document`], in constant time.
    ///
    /// # Errors
    ///
    /// If the tree is past the depth cap of its dialect, or expands past the limits.
    pub fn try_from_document(document: Node) -> Result<Html, LimitError> {
        Html::from_document(document).checked()
    }

    /// The root, which is always a document. After a parse, the first call builds the tree.
    #[inline]
    pub fn document(&self) -> &Node {
        &self.built().root
    }

    /// The rules by which this version is traversed and written.
    pub fn dialect(&self) -> Dialect {
        match &self.tree {
            Tree::Built(built) => built.root.dialect(),
            Tree::Unbuilt(unbuilt) => unbuilt.dialect,
        }
    }

    /// The syntax of a template or XML; `None` for plain HTML.
    pub fn syntax(&self) -> Option<Syntax> {
        match &self.tree {
            Tree::Built(built) => built.root.syntax(),
            Tree::Unbuilt(unbuilt) => unbuilt.syntax,
        }
    }

    /// The stretch of source that `node` came from.
    ///
    /// A node that was rebuilt from one other has that one's span. Joined text has none, nor has a
    /// new node, nor any node that is not in this version. The first call indexes the document, and
    /// later ones take logarithmic time at most.
    pub fn span(&self, node: &Node) -> Option<Span> {
        self.provenance().span(node)
    }

    /// Writes canonical HTML; see [`render_html`](crate::render::render_html).
    pub fn to_html(&self) -> String {
        render::render_html(self.document())
    }

    /// Writes plain text; see [`render_text`](crate::render::render_text).
    pub fn to_text(&self) -> String {
        render::render_text(self.document())
    }

    /// Writes CommonMark with GitHub's tables and strikethrough; see
    /// [`render_markdown`](crate::render::render_markdown).
    pub fn to_markdown(&self) -> String {
        render::render_markdown(self.document())
    }

    /// Writes Markdown, with a base URL or leaving some things out.
    pub fn to_markdown_with(&self, options: &render::MarkdownOptions) -> String {
        render::render_markdown_with(self.document(), &options.for_page_in(self.url_encoding()))
    }

    /// The encoding of the queries in this page's URLs, which is the one that it was read in.
    pub(crate) fn url_encoding(&self) -> &'static encoding_rs::Encoding {
        self.storage().map_or(encoding_rs::UTF_8, |storage| storage.encoding)
    }

    /// This version, and those made from it, taken as plain HTML: [`Html::to_source`] then writes an
    /// edit even where it alters what looks like template code, as in a page about templates.
    #[must_use]
    pub fn assume_plain_html(&self) -> Html {
        Html { is_plain_html: true, doubt: None, ..self.clone() }
    }

    /// How the page was stored, if it came from bytes. A sanitized version has left that behind.
    pub fn storage(&self) -> Option<&Storage> {
        self.storage.as_deref()
    }

    /// This version, to be [stored](Html::to_bytes) as another page was.
    #[must_use]
    pub fn with_storage(&self, storage: Storage) -> Html {
        Html { storage: Some(Arc::new(storage)), ..self.clone() }
    }

    pub(super) fn new(tree: Tree) -> Html {
        Html {
            tree,
            cleaning: Cleaning::None,
            is_plain_html: false,
            is_loaded: false,
            doubt: None,
            storage: None,
            descent: Descent::first(Descent::next_serial()),
            selection: None,
        }
    }

    /// What should be selected after the range edit that gave this version, in bytes of its source.
    /// It is empty for a caret, and `None` if the version was made in another way.
    ///
    /// ```
    /// let typed = coppice_html::Html::parse("<p><b>old</b></p>").paste(6..9, "newer")?;
    /// assert_eq!(typed.to_source().unwrap(), "<p><b>newer</b></p>");
    /// assert_eq!(typed.selection(), Some(11..11));
    /// # Ok::<(), coppice_html::edit::RangeError>(())
    /// ```
    pub fn selection(&self) -> Option<std::ops::Range<usize>> {
        self.selection.map(|[start, end]| start as usize..end as usize)
    }

    pub(crate) fn selecting(self, range: std::ops::Range<usize>) -> Html {
        Html { selection: Some([range.start as u32, range.end as u32]), ..self }
    }

    pub(crate) fn descent(&self) -> &Arc<Descent> {
        &self.descent
    }

    /// This version, counting as the one that has `descent`.
    pub(crate) fn with_descent(self, descent: Arc<Descent>) -> Html {
        Html { descent, ..self }
    }

    /// What decides whether this page may be written back, as a history file stores it: whether it is
    /// plain HTML, whether it was loaded, and the reason for any doubt about its language.
    pub(crate) fn assumptions(&self) -> ([bool; 2], Option<&str>) {
        ([self.is_plain_html, self.is_loaded], self.doubt().map(SourceError::reason))
    }

    pub(crate) fn with_assumptions(self, flags: [bool; 2], doubt: Option<&str>) -> Html {
        let doubt = doubt.map(|reason| Arc::new(SourceError::unknown_language(reason.into())));
        Html { is_plain_html: flags[0], is_loaded: flags[1], doubt, ..self }
    }

    /// Whether the two hand on the same things to the versions that are made from them.
    pub(crate) fn hands_on_as(&self, other: &Html) -> bool {
        let [own, others] = [self, other].map(|it| it.storage.as_ref().map(Arc::as_ptr));
        own == others && self.assumptions() == other.assumptions()
    }

    pub(crate) fn from_parsed(parsed: ParsedSource) -> Html {
        Html::new(Tree::Built(Built::parsed(parsed)))
    }

    /// A page that the lenient parser reads once something is asked of it.
    pub(crate) fn lenient(source: Buffer, syntax: Option<Syntax>, skips_mark: bool) -> Html {
        Html::new(Tree::Unbuilt(Arc::new(Unbuilt::unread(source, syntax, skips_mark))))
    }

    /// `drafted` has spans, and retains its source.
    pub(super) fn from_drafted(drafted: Drafted) -> Html {
        Html::new(Tree::Unbuilt(Arc::new(Unbuilt::of(drafted))))
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(super) fn with_tree(&self, tree: Tree) -> Html {
        Html {
            tree,
            doubt: self.doubt.clone(),
            storage: self.storage.clone(),
            selection: None,
            descent: self.descent.child(),
            ..*self
        }
    }

    #[inline]
    pub(super) fn built(&self) -> &Built {
        match &self.tree {
            Tree::Built(built) => built,
            Tree::Unbuilt(unbuilt) => unbuilt.built(),
        }
    }

    #[inline]
    pub(crate) fn provenance(&self) -> &Provenance {
        &self.built().provenance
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
        self.succeed(
            self.provenance().derive((self.document(), &root), derivations, markup, reach),
            root,
        )
    }

    /// The next version, with a provenance worked out elsewhere.
    pub(crate) fn succeed(&self, provenance: Provenance, root: Node) -> Html {
        let is_edited = self.is_cleaned() && !Node::ptr_eq(&root, self.document());
        let cleaning = if is_edited { Cleaning::Edited } else { self.cleaning };
        Html { cleaning, ..self.with_tree(Tree::Built(Built { root, provenance })) }
    }

    /// The next version, which is the parse of a text that came from this one's own. That text holds
    /// nothing from before any sanitizing, so it can be patched like any source.
    pub(crate) fn succeed_as_parsed(&self, provenance: Provenance, root: Node) -> Html {
        Html { cleaning: Cleaning::None, ..self.succeed(provenance, root) }
    }

    pub(super) fn cleaning(&self) -> Cleaning {
        self.cleaning
    }

    pub(crate) fn is_plain_html(&self) -> bool {
        self.is_plain_html
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    pub(crate) fn into_loaded(self) -> Html {
        Html { is_loaded: true, ..self }
    }

    pub(super) fn doubt(&self) -> Option<&SourceError> {
        self.doubt.as_deref()
    }

    /// An earlier doubt stands.
    pub(super) fn with_doubt(self, doubt: SourceError) -> Html {
        Html { doubt: self.doubt.clone().or_else(|| Some(Arc::new(doubt))), ..self }
    }

    /// This version, which is not to be written if `other` is not.
    pub(crate) fn with_doubt_of(self, other: &Html) -> Html {
        Html { doubt: other.doubt.clone().or(self.doubt.clone()), ..self }
    }

    pub(crate) fn is_cleaned(&self) -> bool {
        self.cleaning != Cleaning::None
    }

    /// The sanitizer drops the `meta` that declares an encoding, so the result is stored as UTF-8.
    pub(crate) fn into_cleaned(self) -> Html {
        Html { cleaning: Cleaning::Fresh, storage: None, doubt: None, ..self }
    }

    pub(crate) fn checked(self) -> Result<Html, LimitError> {
        self.document().check_limits().map(|()| self)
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
        self.document() == other.document()
    }
}

impl Eq for Html {}

impl Hash for Html {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.document().hash(state);
    }
}

impl fmt::Debug for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document().fmt(f)
    }
}

/// Writes canonical HTML.
impl fmt::Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_html())
    }
}
