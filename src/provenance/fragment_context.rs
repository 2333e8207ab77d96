//! The surroundings in which a fragment is parsed.

use ahash::AHashSet;

use super::DocumentMode;
use crate::syntax::{Namespace, Tag, is_ncname, lowercased};
use crate::tree::limits::StandardError;
use crate::tree::{Attribute, AttributeBuf, Node};

/// The element whose content a fragment is, as when its `innerHTML` is set.
///
/// ```
/// use coppice_html::standard::{self, FragmentContext, ParseOptions};
///
/// let cells = standard::parse_fragment("<td>a<td>b", &FragmentContext::html("tr"), &ParseOptions::default())?;
/// assert_eq!(cells.html().document().children().len(), 2);
/// # Ok::<(), standard::StandardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct FragmentContext {
    pub(crate) element: Node,
    pub(crate) document_mode: DocumentMode,
    pub(crate) has_form_ancestor: bool,
}

impl FragmentContext {
    /// An HTML element with no attributes.
    pub fn html(local_name: impl AsRef<str>) -> FragmentContext {
        FragmentContext::new(Namespace::Html, local_name)
    }

    /// An HTML, SVG or MathML element with no attributes.
    pub fn new(namespace: Namespace<'_>, local_name: impl AsRef<str>) -> FragmentContext {
        let name = local_name.as_ref();
        let element = if namespace == Namespace::Html {
            Node::element(name)
        } else {
            Node::element_in(namespace, name)
        };
        FragmentContext {
            element,
            document_mode: DocumentMode::default(),
            has_form_ancestor: false,
        }
    }

    /// Adds an attribute, given by its local name. It has no namespace, or XLink, XML or XMLNS.
    /// Only the `encoding` of a MathML `annotation-xml` affects the parse.
    pub fn attribute(self, attribute: impl Into<AttributeBuf>) -> Self {
        let attribute: AttributeBuf = attribute.into();
        let namespace = attribute.as_attribute().namespace();
        let is_html = namespace.is_none() && self.element.namespace() == Some(Namespace::Html);
        let name = if is_html { lowercased(attribute.name()) } else { attribute.name().into() };
        let added =
            AttributeBuf::from_parts(&name, Some(attribute.value().unwrap_or_default()), namespace);
        let element = self
            .element
            .with_attributes(self.element.attributes().map(AttributeBuf::from).chain([added]));
        Self { element, ..self }
    }

    /// The mode of the document that the element is in.
    pub fn document_mode(self, document_mode: DocumentMode) -> Self {
        Self { document_mode, ..self }
    }

    /// Whether the element is inside a `form`, so that `<form>` tags are ignored.
    pub fn has_form_ancestor(self, has_form_ancestor: bool) -> Self {
        Self { has_form_ancestor, ..self }
    }

    /// The element, with HTML names in lower case.
    pub fn element(&self) -> &Node {
        &self.element
    }

    pub(crate) fn is_in_form(&self) -> bool {
        self.has_form_ancestor || self.element.html_tag() == Tag::Form
    }

    pub(crate) fn check(&self) -> Result<(), StandardError> {
        const NAME: &str = "an XML name with no colon";
        if !matches!(
            self.element.namespace(),
            Some(Namespace::Html | Namespace::Svg | Namespace::MathMl)
        ) {
            return Err(StandardError::invalid_value(
                "context.namespaceUri",
                "the HTML, SVG or MathML namespace",
            ));
        }
        if !self.element.name().is_some_and(is_ncname) {
            return Err(StandardError::invalid_value("context.localName", NAME));
        }
        let mut seen = AHashSet::new();
        let mut fault = |attribute: Attribute<'_>| match attribute.namespace() {
            Some(namespace)
                if !matches!(namespace, Namespace::XLink | Namespace::Xml | Namespace::Xmlns) =>
            {
                Some((".namespaceUri", "no namespace, or XLink, XML or XMLNS"))
            }
            _ if !is_ncname(attribute.name()) => Some((".localName", NAME)),
            namespace => {
                let repeated = !seen.insert((
                    namespace.map(|known| known.uri().to_owned()),
                    attribute.name().to_owned(),
                ));
                repeated.then_some(("", "a name that no earlier attribute has"))
            }
        };
        match self
            .element
            .attributes()
            .enumerate()
            .find_map(|(at, attribute)| Some((at, fault(attribute)?)))
        {
            Some((at, (part, expected))) => Err(StandardError::invalid_value(
                format!("context.attributes[{at}]{part}"),
                expected,
            )),
            None => Ok(()),
        }
    }
}
