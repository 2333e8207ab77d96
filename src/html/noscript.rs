//! The markup inside `noscript`, which the standard parser holds as text, as a browser with scripts
//! does. Edits reach it all the same: an image in there is as much the page's as any other.
//!
//! Parsing the whole page without scripting would not do. An `img` in a `noscript` in the `head`, as
//! tracking pixels are, would then end the `head` early.

use super::Html;
use crate::parse::standard::ParseOptions;
use crate::provenance::{FragmentContext, ScriptingMode};
use crate::select::Selector;
use crate::syntax::Tag;
use crate::tree::{Cursor, Dialect, Node, Path};

/// One `noscript` in which a selector has matches.
pub(crate) struct NoscriptMatches {
    /// Where the `noscript` is in the page.
    pub(crate) path: Path,
    pub(crate) content: Html,
    /// Where the matches are in `content`, in document order.
    pub(crate) matches: Vec<Path>,
    /// The page with nodes in every `noscript`, in which the selector was matched.
    pub(crate) opened: Node,
}

/// Whether `node` is a `noscript` whose markup a tree of `dialect` holds as text.
pub(crate) fn holds_markup_as_text(node: &Node, dialect: Dialect) -> bool {
    dialect == Dialect::Standard && node.html_tag() == Tag::Noscript
}

/// The text of such a `noscript` as a page of its own. Any template code in it is guarded when the
/// page around it is written.
pub(crate) fn parse_content(markup: &str) -> Option<Html> {
    let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::Disabled);
    let content = Html::parse_standard_in(markup, Some(&FragmentContext::html("body")), options);
    Some(content.ok()?.assume_plain_html())
}

impl Html {
    /// The matches of `selector` inside each `noscript`, whose ancestors count as theirs.
    /// The content of one may have been `parsed` already.
    pub(crate) fn matches_in_noscript(
        &self,
        selector: &Selector,
        parsed: Option<&(Node, Html)>,
    ) -> Vec<NoscriptMatches> {
        let root = self.document();
        if self.dialect() != Dialect::Standard || !root.may_contain(Tag::Noscript) {
            return Vec::new();
        }
        static NOSCRIPT: std::sync::LazyLock<Selector> =
            std::sync::LazyLock::new(|| Selector::parse("noscript").expect("it is valid"));
        let content_of = |at: Cursor<'_>| {
            let own = Some(at.node()).filter(|own| holds_markup_as_text(own, self.dialect()))?;
            let text = own.children().first().filter(|_| own.children().len() == 1)?.as_text()?;
            let content = match parsed {
                Some((noscript, content)) if Node::ptr_eq(noscript, own) => content.clone(),
                // The elements in any `noscript` may bear on a selector with combinators.
                _ if text.contains('<')
                    && (!selector.is_local() || selector.may_match_in(text)) =>
                {
                    parse_content(text)?
                }
                _ => return None,
            };
            Some((at.path(), content))
        };
        let contents: Vec<_> = self.select(&*NOSCRIPT).filter_map(content_of).collect();
        let opened = contents.iter().fold(root.clone(), |root, (path, content)| {
            root.with_changed(path, |noscript| {
                noscript.with_children(content.document().children())
            })
        });
        let matches_of = |(path, content): (Path, Html)| {
            let found = Cursor::new(&opened).descend(&path)?.select(selector);
            let inner = |at: Cursor<'_>| Path::from(&at.path().indexes()[path.indexes().len()..]);
            let matches: Vec<Path> = found.map(inner).collect();
            (!matches.is_empty()).then(|| NoscriptMatches {
                path,
                content,
                matches,
                opened: opened.clone(),
            })
        };
        contents.into_iter().filter_map(matches_of).collect()
    }
}
