//! Saying where a write-back would go wrong, and how.

use std::fmt;

use super::Pair;
use crate::provenance::{Position, Provenance, Unit};
use crate::syntax::{Syntax, code_excerpt, prefix_within};
use crate::tree::{Category, Node, Path};

/// Why [`Html::to_source`](crate::Html::to_source) gave no text: none was found that reads back as
/// the tree and keeps every byte outside the edits.
///
/// Usually HTML has no way to spell the tree, as with text directly in a `tr` or a `div` in a `p`.
/// Or the page seems to be a template, and the text would [alter its code](SourceError::altered_code).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SourceError {
    path: Path,
    position: Option<Position>,
    reason: String,
    altered_code: Option<Box<AlteredCode>>,
    is_unknown_language: bool,
}

/// An edit of a page that was read with no [`Syntax`] would alter what looks like template code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the edit {effect} `{}`, which looks like {syntax} code", code_excerpt(&self.code))]
pub struct AlteredCode {
    syntax: Syntax,
    code: String,
    effect: &'static str,
}

impl AlteredCode {
    pub(crate) fn new(syntax: Syntax, code: String) -> AlteredCode {
        AlteredCode { syntax, code, effect: "would alter" }
    }

    /// For an edit whose result depends on whether `code` and the like are code.
    pub(crate) fn deciding(syntax: Syntax, code: String) -> AlteredCode {
        AlteredCode {
            syntax,
            code,
            effect: "would come out otherwise in a template, and the page has",
        }
    }

    /// The syntax that the code seems to be in.
    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// The first piece of code that would not survive, or else the first of all.
    pub fn code(&self) -> &str {
        &self.code
    }
}

impl From<AlteredCode> for SourceError {
    fn from(altered: AlteredCode) -> SourceError {
        let error = SourceError::at_root(altered.to_string());
        SourceError { altered_code: Some(Box::new(altered)), ..error }
    }
}

impl SourceError {
    /// The first node that would not be read back as it is, or the parent that would gain a child.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where that node, or else its nearest parsed ancestor, starts in the
    /// [parsed source](crate::Html::parsed_source). The column is in bytes.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// What would be read there instead.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What looks like template code and would not survive, if that is the reason.
    pub fn altered_code(&self) -> Option<&AlteredCode> {
        self.altered_code.as_deref()
    }

    /// The error for the first difference among `pairs`; `None` if there is none.
    pub(crate) fn first(pairs: &[Pair<'_>]) -> Option<SourceError> {
        // A node that is put out of its parent also shows up in an ancestor, so the deepest is blamed.
        let deepest = pairs.iter().rposition(Pair::differs)?;
        let pair = &pairs[deepest];
        let mut indexes: Vec<usize> = Vec::new();
        let mut at = deepest;
        while at > 0 {
            indexes.push(pairs[at].indexes[0]);
            at = pairs[at].parent;
        }
        indexes.reverse();

        let parent = describe(pair.expected);
        let reason = match pair.first_difference {
            None => format!("{parent} would be read back with other attributes"),
            Some([mut wanted, found]) => {
                // Text grows when the tags after it are lost, and then those are the news.
                let [own, read] = [(pair.expected, wanted), (pair.actual, found)]
                    .map(|(parent, index)| parent.children().get(index).and_then(Node::as_text));
                let has_grown = own.zip(read).is_some_and(|(own, read)| read.starts_with(own));
                wanted += usize::from(has_grown && wanted + 1 < pair.expected.children().len());
                let found = pair.actual.children().get(found).map(describe);
                match pair.expected.children().get(wanted).map(describe) {
                    None => format!("{parent} would gain {}", found.unwrap_or_default()),
                    Some(node) => {
                        indexes.push(wanted);
                        let instead = found.map(|found| format!(", but {found} would"));
                        format!(
                            "{node} would not be read back in {parent}{}",
                            instead.unwrap_or_default()
                        )
                    }
                }
            }
        };
        Some(SourceError { path: indexes.into(), ..SourceError::at_root(reason) })
    }

    pub(crate) fn too_large() -> SourceError {
        SourceError::at_root("the text would expand too far to be parsed".into())
    }

    fn at_root(reason: String) -> SourceError {
        SourceError {
            path: Path::root(),
            position: None,
            reason,
            altered_code: None,
            is_unknown_language: false,
        }
    }

    pub(crate) fn unknown_language(reason: String) -> SourceError {
        SourceError { is_unknown_language: true, ..SourceError::at_root(reason) }
    }

    pub(crate) fn malformed_xml(what: &str) -> SourceError {
        SourceError::at_root(format!("the XML would not be well formed: it would have {what}"))
    }

    /// Whether the cause is that the page is, or seems to be, in a language that Coppice does not read.
    pub fn is_unknown_language(&self) -> bool {
        self.is_unknown_language
    }

    /// This error with its position, given the version that it is about.
    pub(crate) fn located(self, root: &Node, provenance: &Provenance) -> SourceError {
        let nodes = self.path.indexes().iter().scan(root, |node, &index| {
            *node = node.children().get(index)?;
            Some(*node)
        });
        let record = nodes.filter_map(|node| provenance.record(node)).last();
        let source = provenance.parsed().filter(|own| own.has_spans()).map(|own| own.source());
        let place = source.zip(record);
        let position =
            place.and_then(|(source, own)| source.position(own.start as usize, Unit::Utf8));
        SourceError { position, ..self }
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(altered) = self.altered_code() {
            return write!(
                f,
                "{altered}; read the page in that syntax, or as plain HTML if it is no code"
            );
        }
        if self.is_unknown_language {
            return write!(f, "{}; if it is plain HTML, name `html` as its syntax", self.reason);
        }
        f.write_str("the page cannot be written back exactly: ")?;
        match self.position {
            Some(position) => write!(f, "at line {}, {}", position.line + 1, self.reason),
            None => write!(f, "at {}, {}", self.path, self.reason),
        }
    }
}

fn describe(node: &Node) -> String {
    let quoted = |text: &str| {
        let start = prefix_within(text, 24);
        format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
    };
    match node.category() {
        Category::Element => format!("<{}>", node.name().unwrap_or_default().escape_debug()),
        Category::Text => format!("the text {}", quoted(node.as_text().unwrap_or_default())),
        Category::Document => "the document".into(),
        Category::TemplateContent => "<template>".into(),
        _ => quoted(&node.to_html()),
    }
}
