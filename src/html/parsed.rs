//! The results of the standard parser: a handle, with what the parse found out.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::Html;
use crate::parse::reparse::StartTag;
use crate::parse::standard::read::Outcome;
use crate::parse::standard::{ParseMetadata, Trace};
use crate::provenance::{Diagnostic, Flags, Record, Span};
use crate::provenance::{DocumentMode, FragmentContext, NodeId, ScriptingMode};
use crate::tree::{Edge, Node, Traverse};

/// Whether a parsed node has a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SpanProvenance {
    /// It comes from a stretch of the input.
    Input,
    /// The parser implied it, copied it into a `selectedcontent`, or joined it from separate pieces.
    Inferred,
}

/// What a [`ParsedDocument`] and a [`ParsedFragment`] have in common. Both dereference to it.
///
/// ```
/// use coppice_html::standard::{self, NodeId, ParseOptions, SpanProvenance};
///
/// let parsed = standard::parse("<p id=a>x", &ParseOptions::default().capture_spans(true))?;
/// let (head, p) = (parsed.node(NodeId(2)).unwrap(), parsed.node(NodeId(4)).unwrap());
/// assert_eq!(parsed.span_provenance(head), Some(SpanProvenance::Inferred));
/// assert_eq!(parsed.span(p).unwrap().bytes(), 0..9);
/// assert_eq!(parsed.attribute_spans(p)[0].bytes(), 3..7);
/// # Ok::<(), standard::StandardError>(())
/// ```
#[derive(Clone)]
pub struct Parsed {
    html: Html,
    extras: Arc<Extras>,
}

struct Extras {
    metadata: ParseMetadata,
    trace: Option<Trace>,
    /// Every node, children before their parent. Built on first use.
    post_order: OnceLock<Vec<Node>>,
}

impl Parsed {
    fn new(Outcome { parsed, metadata, trace }: Outcome) -> Parsed {
        Parsed {
            html: Html::from_parsed(parsed),
            extras: Arc::new(Extras { metadata, trace, post_order: OnceLock::new() }),
        }
    }

    /// The ordinary handle, on which every operation of this library works.
    pub fn html(&self) -> &Html {
        &self.html
    }

    /// The root, whose children are the top-level nodes.
    pub fn tree(&self) -> &Node {
        self.html.document()
    }

    /// The parse errors, in the order found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.html.diagnostics()
    }

    /// The trace, if one was asked for.
    pub fn trace(&self) -> Option<&Trace> {
        self.extras.trace.as_ref()
    }

    /// The kind and encoding of the input, and what the parse used.
    pub fn metadata(&self) -> ParseMetadata {
        let mut metadata = self.extras.metadata;
        let source = self.html.provenance().parsed().map(|parsed| parsed.source());
        metadata.resource_usage.decoded_code_units =
            source.map_or(0, |source| source.span(0..source.len()).utf16().end);
        metadata
    }

    /// The scripting mode of the parse.
    pub fn scripting_mode(&self) -> ScriptingMode {
        ScriptingMode::of(self.html.dialect())
    }

    /// The mode that a document's doctype chose, or that a fragment's context gave.
    pub fn document_mode(&self) -> DocumentMode {
        let details = self.html.provenance().parsed().and_then(|parsed| parsed.details());
        details.map_or_else(DocumentMode::default, |details| details.document_mode)
    }

    /// The id of a node of this tree. See [`Html::node_id`].
    pub fn node_id(&self, node: &Node) -> Option<NodeId> {
        self.html.node_id(node)
    }

    /// The node with `id`, the root included. The first call lists the nodes, and later ones take
    /// constant time.
    pub fn node(&self, id: NodeId) -> Option<&Node> {
        let post_order = self.extras.post_order.get_or_init(|| {
            let closed =
                |edge| if let Edge::Close(node) = edge { Some(Node::clone(node)) } else { None };
            let mut nodes: Vec<Node> = Traverse::uncapped(self.tree()).filter_map(closed).collect();
            nodes.rotate_right(1);
            nodes
        });
        post_order.get((id.0 as usize).checked_sub(1)?)
    }

    /// The span of a node of this tree, if spans were captured and it is not inferred. The root
    /// has none. Spans need not nest or come in tree order.
    pub fn span(&self, node: &Node) -> Option<Span> {
        self.html.span(node)
    }

    /// Whether a node of this tree is from the input or inferred; `None` for the root, and if
    /// spans were not captured.
    pub fn span_provenance(&self, node: &Node) -> Option<SpanProvenance> {
        let record =
            self.record(node).filter(|_| self.has_spans() && !Node::ptr_eq(node, self.tree()))?;
        Some(if record.range().is_some() {
            SpanProvenance::Input
        } else {
            SpanProvenance::Inferred
        })
    }

    /// The span of each attribute of `element` in order, from its name through its value. Empty if
    /// spans were not captured, or the element is a copy in a `selectedcontent`. It costs one
    /// reading of the start tag.
    pub fn attribute_spans(&self, element: &Node) -> Vec<Span> {
        let Some(parsed) = self.html.provenance().parsed() else { return Vec::new() };
        self.start_tag(element)
            .attributes
            .into_iter()
            .map(|own| parsed.source().span(own.range()))
            .collect()
    }

    pub(crate) fn start_tag(&self, element: &Node) -> StartTag {
        self.html.start_tag(element).map(|(_, tag)| tag).unwrap_or_default()
    }

    pub(crate) fn has_spans(&self) -> bool {
        self.html.spanned_source().is_some()
    }

    /// What the tree builder noted about a node of this tree.
    pub(crate) fn flags(&self, node: &Node) -> Flags {
        self.record(node).map_or(Flags::NONE, |record| record.flags)
    }

    fn record(&self, node: &Node) -> Option<Record> {
        self.html.provenance().record(node)
    }
}

impl fmt::Debug for Parsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parsed")
            .field("tree", self.tree())
            .field("diagnostics", &self.diagnostics())
            .finish_non_exhaustive()
    }
}

impl Html {
    /// The id that the standard parser gave `node`, or the node that it was rebuilt from.
    ///
    /// Ids belong to the original parse, so a version that was spliced has none, and nor has a
    /// lenient one. The first call indexes the document.
    pub fn node_id(&self, node: &Node) -> Option<NodeId> {
        let parsed = self
            .provenance()
            .parsed()
            .filter(|parsed| parsed.details().is_some() && parsed.reparsed().is_none())?;
        let address = self.provenance().parsed_origin(node)?;
        let ordinal =
            if address == parsed.root().address() { 0 } else { parsed.ordinal(address)? + 1 };
        Some(NodeId(ordinal as u32 + 1))
    }
}

/// A whole document from the standard parser. Cloning it is cheap. Most of its methods are those of
/// [`Parsed`].
#[derive(Clone, Debug)]
pub struct ParsedDocument {
    parsed: Parsed,
}

impl ParsedDocument {
    pub(super) fn new(outcome: Outcome) -> ParsedDocument {
        ParsedDocument { parsed: Parsed::new(outcome) }
    }

    /// The exact decoded input, without any byte order mark, if it was retained.
    pub fn source_text(&self) -> Option<&str> {
        self.html.provenance().parsed().filter(|own| own.retains_source())?.source().whole()
    }

    /// Keeps only the handle.
    pub fn into_html(self) -> Html {
        self.parsed.html
    }
}

/// A fragment from the standard parser. Cloning it is cheap. Most of its methods are those of
/// [`Parsed`].
#[derive(Clone, Debug)]
pub struct ParsedFragment {
    parsed: Parsed,
    context: FragmentContext,
}

impl ParsedFragment {
    pub(super) fn new(outcome: Outcome, context: &FragmentContext) -> ParsedFragment {
        ParsedFragment { parsed: Parsed::new(outcome), context: context.clone() }
    }

    /// The context that it was parsed in.
    pub fn context(&self) -> &FragmentContext {
        &self.context
    }

    /// Whether the context is a `form` or inside one, so that `<form>` tags were ignored.
    pub fn has_form_in_context_chain(&self) -> bool {
        self.context.is_in_form()
    }

    /// Keeps only the handle.
    pub fn into_html(self) -> Html {
        self.parsed.html
    }
}

impl Deref for ParsedDocument {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        &self.parsed
    }
}

impl Deref for ParsedFragment {
    type Target = Parsed;

    fn deref(&self) -> &Parsed {
        &self.parsed
    }
}
