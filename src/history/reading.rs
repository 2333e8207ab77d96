//! How a version's text is parsed, which is all that a step needs besides that text.

use super::runs::Run;
use super::snapshot::Snapshot;
use crate::html::Html;
use crate::parse::reparse::Parser;
use crate::provenance::{ParseDetails, ParsedSource, Provenance};
use crate::tree::Node;
use crate::tree::limits::Budget;

pub(super) struct Reading {
    /// An empty version of the right dialect. It hands on what else a page knows, such as its encoding.
    pub(super) blank: Html,
    pub(super) skips_mark: bool,
    /// The settings of a standard parse, with none of its findings.
    pub(super) settings: Option<ParseDetails>,
}

impl Reading {
    /// How `version`, whose text is that of `parsed`, is read.
    pub(super) fn of(version: &Html, parsed: &ParsedSource) -> Reading {
        let root = parsed.root();
        let blank = Node::document_from_parts(root.dialect(), Vec::new());
        Reading {
            blank: emptied(version, blank.with_delimiters(root.delimiters())),
            skips_mark: parsed.skips_mark(),
            settings: parsed.details().map(ParseDetails::settings),
        }
    }

    /// Whether the two parse a text alike.
    pub(super) fn parses_as(&self, other: &Reading) -> bool {
        self.parses(other.blank.document(), other.skips_mark, other.settings.as_ref())
    }

    /// Whether this is [`Reading::of`] the two.
    pub(super) fn fits(&self, version: &Html, parsed: &ParsedSource) -> bool {
        self.blank.hands_on_as(version)
            && self.parses(parsed.root(), parsed.skips_mark(), parsed.details())
    }

    fn parses(&self, root: &Node, skips_mark: bool, settings: Option<&ParseDetails>) -> bool {
        let own = (self.blank.document(), self.skips_mark, self.settings.as_ref());
        let [own, other] =
            [own, (root, skips_mark, settings)].map(|(root, skips_mark, settings)| {
                let settings = settings
                    .map(|it| (it.budgets, it.captures_spans, it.retains_source, &it.context));
                (root.dialect(), root.stored_delimiters(), skips_mark, settings)
            });
        own == other
    }

    /// Parses a snapshot, and gives its bytes and nodes their ids. Only a forged file makes it fail.
    pub(super) fn parse(&self, snapshot: &Snapshot) -> Option<ParsedSource> {
        let text = String::from_utf8(snapshot.text.to_vec()).ok()?;
        // The text may be longer than the bytes that it was decoded from, and the machine slower.
        let budgets = self.settings.as_ref().map(|settings| settings.budgets).unwrap_or_default();
        let budgets = budgets.without(Budget::InputBytes).without(Budget::TimeMs);
        let parser = Parser::new(self.blank.document(), self.settings.as_ref(), self.skips_mark);
        let parsed = parser.parse_within(&text, budgets).ok()?;
        // A later parser may make other nodes of the same text. Those cannot be followed.
        let has_same_nodes = parsed.root().expanded_nodes() == snapshot.nodes.len();
        let identities = has_same_nodes.then(|| Run::placed(&snapshot.nodes.to_vec()));
        parsed.restored(identities, Run::placed(&snapshot.bytes.to_vec()), self.settings.as_ref())
    }
}

/// A version that hands on what `version` does, and is just the empty document `root`.
pub(super) fn emptied(version: &Html, root: Node) -> Html {
    version.succeed_as_parsed(Provenance::without_source(&root), root)
}

/// The parse of `version`'s text. `None` if it has to be kept as a tree: it has no source, was
/// sanitized, or cannot be written back.
pub(super) fn written(version: &Html) -> Option<Provenance> {
    if version.provenance().is_as_parsed() && !version.is_cleaned() {
        return Some(version.provenance().clone());
    }
    version.patchable_source()?;
    let refreshed = version.refreshed().ok().filter(|refreshed| refreshed.is_exact)?;
    version.check_refreshed(&refreshed).ok()?;
    refreshed.provenance.parsed().is_some().then_some(refreshed.provenance)
}
