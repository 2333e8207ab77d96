//! Telling the caller what was removed, and why.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cleaner, SanitizeOptions};
use crate::tree::{Category, Node};
use crate::{Html, Span};

/// Why something was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The floor forbids it.
    Unsafe,
    /// The policy does not list it. An element's content stays.
    Unlisted,
    /// The policy drops this element with its content.
    Dropped,
    /// The policy refuses the URL's scheme or host, or that it is relative or empty.
    RefusedUrl,
    /// The caller's attribute filter removed it.
    Filtered,
    /// It lies past the depth cap of the lenient dialect.
    TooDeep,
    /// The policy drops what a browser would not show.
    Hidden,
}

/// A node, an attribute or a part of one that sanitizing removed.
///
/// Through serde it is a map with a key for each accessor. The reason is its name in snake case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    node: Node,
    attribute: Option<String>,
    part: Option<String>,
    reason: Reason,
    span: Option<Span>,
}

impl Removal {
    pub(super) fn new(
        node: &Node,
        attribute: Option<&str>,
        part: Option<&str>,
        reason: Reason,
    ) -> Removal {
        let (attribute, part) = (attribute.map(str::to_owned), part.map(str::to_owned));
        Removal { node: node.clone(), attribute, part, reason, span: None }
    }

    /// The node that was removed or that lost an attribute, as it was.
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// The attribute's name, if it was not the node that was removed.
    pub fn attribute(&self) -> Option<&str> {
        self.attribute.as_deref()
    }

    /// The class or the URL, if it was only this part of the attribute that was removed.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// Why it was removed.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// Where the attribute or else the node stands in the source.
    pub fn span(&self) -> Option<Span> {
        self.span
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::Unsafe => "unsafe",
            Reason::Unlisted => "not allowed by the policy",
            Reason::Dropped => "dropped by the policy",
            Reason::RefusedUrl => "URL refused by the policy",
            Reason::Filtered => "removed by the attribute filter",
            Reason::TooDeep => "nested too deep",
            Reason::Hidden => "hidden",
        })
    }
}

/// One line, such as ``attribute `onclick` of <p>: unsafe``.
impl fmt::Display for Removal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(part) = &self.part {
            write!(f, "`{}` in ", part.escape_debug())?;
        }
        if let Some(attribute) = &self.attribute {
            write!(f, "attribute `{}` of ", attribute.escape_debug())?;
        }
        match (self.node.name(), self.node.category()) {
            (Some(name), _) => write!(f, "<{}>", name.escape_debug())?,
            (_, Category::Text) => f.write_str("text")?,
            (_, Category::Comment) => f.write_str("comment")?,
            (_, Category::Doctype) => f.write_str("doctype")?,
            (_, Category::ProcessingInstruction) => f.write_str("processing instruction")?,
            _ => f.write_str("content")?,
        }
        write!(f, ": {}", self.reason)
    }
}

impl Html {
    /// [`Html::sanitize`], with a list of all that it removed, in document order.
    ///
    /// What was inside a removed element is not listed, nor is an element that the parser implied.
    ///
    /// ```
    /// use coppice_html::{Html, SanitizeOptions};
    ///
    /// let page = Html::parse("<p onclick=steal()>Hi</p>");
    /// let (_, removals) = page.sanitize_with_report(&SanitizeOptions::default());
    /// assert_eq!(removals[0].to_string(), "attribute `onclick` of <p>: unsafe");
    /// ```
    pub fn sanitize_with_report(&self, options: &SanitizeOptions) -> (Html, Vec<Removal>) {
        let mut cleaner = Cleaner::new(options, self.dialect());
        cleaner.log.0 = Some(Vec::new());
        let page = self.prepared_for(options);
        let clean = page.cleaned_by(&mut cleaner);

        let mut removals = cleaner.log.0.unwrap_or_default();
        removals.retain(|removal| {
            let implied = page
                .provenance()
                .record(&removal.node)
                .is_some_and(|record| record.range().is_none());
            !implied || removal.attribute.is_some() || removal.reason != Reason::Unlisted
        });
        for of_one_node in removals.chunk_by_mut(|a, b| Node::ptr_eq(&a.node, &b.node)) {
            let attributes = page.all_attribute_spans(&of_one_node[0].node);
            for removal in of_one_node {
                let attribute = removal
                    .attribute
                    .as_ref()
                    .and_then(|name| attributes.get(&name.to_ascii_lowercase()));
                removal.span =
                    attribute.map(|spans| spans.whole).or_else(|| page.span(&removal.node));
            }
        }
        (clean, removals)
    }
}

/// The removals so far, if anyone asked for them.
#[derive(Default)]
pub(super) struct Log(pub(super) Option<Vec<Removal>>);

impl Log {
    #[inline]
    pub(super) fn note(
        &mut self,
        node: &Node,
        attribute: Option<&str>,
        part: Option<&str>,
        reason: Reason,
    ) {
        if let Some(removals) = &mut self.0 {
            removals.push(Removal::new(node, attribute, part, reason));
        }
    }
}
