//! The markup inside `noscript`, which the standard parser holds as text, as a browser with scripts
//! does. Edits reach it all the same: an image in there is as much the page's as any other.
//!
//! Parsing the whole page without scripting would not do. An `img` in a `noscript` in the `head`, as
//! tracking pixels are, would then end the `head` early.

use super::Html;
use crate::parse::standard::ParseOptions;
use crate::provenance::{FragmentContext, ParsedSource, ScriptingMode};
use crate::select::Selector;
use crate::syntax::Tag;
use crate::tree::{Cursor, Dialect, Node, Path, Walk};

/// Where the content of one `noscript` stands in its page.
#[derive(Clone, Debug)]
pub(crate) struct Surroundings {
    /// The page with nodes in every `noscript`, which is what a selector is matched in.
    opened: Node,
    /// Where the `noscript` is in the page.
    pub(crate) path: Path,
}

/// One `noscript` in which a selector has matches.
pub(crate) struct NoscriptMatches {
    pub(crate) surroundings: Surroundings,
    pub(crate) content: Html,
    /// Where the matches are in `content`, in document order.
    pub(crate) matches: Vec<Path>,
}

/// Whether `node` is a `noscript` whose markup a tree of `dialect` holds as text.
pub(crate) fn holds_markup_as_text(node: &Node, dialect: Dialect) -> bool {
    dialect == Dialect::Standard && node.html_tag() == Tag::Noscript
}

/// The text of such a `noscript` as a page of its own. Any template code in it is guarded when the
/// page around it is written.
pub(crate) fn parse_content(markup: &str) -> Option<Html> {
    let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::Disabled);
    let context = FragmentContext::html("noscript");
    let content = Html::parse_standard_in(markup, Some(&context), options);
    Some(content.ok()?.assume_plain_html())
}

impl Surroundings {
    /// The page with `content`, which may have been edited since, in the `noscript`.
    pub(crate) fn around(&self, content: &Html) -> Node {
        self.opened.with_changed(&self.path, |it| it.with_children(content.document().children()))
    }

    /// The `noscript` and its ancestors, from the inside out.
    pub(crate) fn way_up(&self) -> impl Iterator<Item = Cursor<'_>> {
        std::iter::successors(Cursor::new(&self.opened).descend(&self.path), Cursor::parent)
    }

    /// The matches of `selector` in `content`, whose ancestors in the page count as theirs.
    pub(crate) fn select<'a>(&self, content: &'a Html, selector: &Selector) -> Vec<Cursor<'a>> {
        let (page, root) = (self.around(content), Cursor::new(content.document()));
        let inner = |at: Cursor<'_>| {
            root.descend(&Path::from(&at.path().indexes()[self.path.indexes().len()..]))
        };
        let noscript = Cursor::new(&page).descend(&self.path);
        noscript.iter().flat_map(|it| it.select(selector)).filter_map(inner).collect()
    }

    /// The source of `new`, an edit of the content `old`, or why it cannot stand here.
    ///
    /// A browser without scripts reads the content as part of the page, so a `div` in there ends a
    /// `p` around the `noscript`. Content that was misread so before the edit is not held to this.
    pub(crate) fn source_of(&self, old: &Html, new: &Html) -> Result<String, String> {
        let source = new.to_source().map_err(|error| error.to_string())?;
        let has_same_tags = old.walk().map(Node::name).eq(new.walk().map(Node::name));
        let stays = has_same_tags
            || self.holds(new, &source)
            || !old.parsed_source().is_some_and(|source| self.holds(old, &source));
        let reason = "a browser without scripts would end it, or an element around it, early";
        stays.then_some(source).ok_or_else(|| reason.into())
    }

    /// Whether `markup` makes the elements of `content` behind the start tags of the ancestors.
    fn holds(&self, content: &Html, markup: &str) -> bool {
        let mut names = Vec::from_iter(self.way_up().filter_map(|it| it.node().name()));
        names.extend((!names.contains(&"head")).then_some("body"));
        let tags = String::from_iter(names.iter().rev().map(|name| format!("<{name}>")));
        let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::Disabled);
        let page =
            Html::parse_standard_in(&format!("<!doctype html>{tags}{markup}"), None, options);
        page.is_ok_and(|page| {
            let noscript = page.walk().find(|it| it.html_tag() == Tag::Noscript);
            let inside = noscript.into_iter().flat_map(Walk::uncapped).skip(1);
            inside.filter_map(Node::name).eq(content.walk().filter_map(Node::name))
        })
    }
}

impl Html {
    /// Whether this is the content of a `noscript`, whose ends are not those of lines.
    pub(crate) fn is_noscript_content(&self) -> bool {
        let details = self.provenance().parsed().and_then(ParsedSource::details);
        let context = details.and_then(|details| details.context.as_ref());
        context.is_some_and(|it| it.element().html_tag() == Tag::Noscript)
    }

    /// Each `noscript` that holds markup as text, as the page that `read` makes of it and its text
    /// node, if that makes one.
    pub(crate) fn open_noscripts(
        &self,
        read: impl Fn(&Node, &Node) -> Option<Html>,
    ) -> Vec<(Surroundings, Html)> {
        let root = self.document();
        if self.dialect() != Dialect::Standard || !root.may_contain(Tag::Noscript) {
            return Vec::new();
        }
        static NOSCRIPT: std::sync::LazyLock<Selector> =
            std::sync::LazyLock::new(|| Selector::parse("noscript").expect("it is valid"));
        let content_of = |at: Cursor<'_>| {
            let own = Some(at.node()).filter(|own| holds_markup_as_text(own, self.dialect()))?;
            let text = own.children().first().filter(|_| own.children().len() == 1)?;
            Some((at.path(), read(own, text)?))
        };
        let contents: Vec<_> = self.select(&*NOSCRIPT).filter_map(content_of).collect();
        let opened = contents.iter().fold(root.clone(), |opened, (path, content)| {
            Surroundings { opened, path: path.clone() }.around(content)
        });
        let placed = |(path, content)| (Surroundings { opened: opened.clone(), path }, content);
        contents.into_iter().map(placed).collect()
    }

    /// The matches of `selector` inside each `noscript`. The content of one may have been `parsed`
    /// already.
    pub(crate) fn matches_in_noscript(
        &self,
        selector: &Selector,
        parsed: Option<&(Node, Html)>,
    ) -> Vec<NoscriptMatches> {
        let contents = self.open_noscripts(|own, text| match (parsed, text.as_text()?) {
            (Some((noscript, content)), _) if Node::ptr_eq(noscript, own) => Some(content.clone()),
            // The elements in any `noscript` may bear on a selector with combinators.
            (_, text)
                if text.contains('<') && (!selector.is_local() || selector.may_match_in(text)) =>
            {
                parse_content(text)
            }
            _ => None,
        });
        let matches_of = |(surroundings, content): (Surroundings, Html)| {
            let found = surroundings.select(&content, selector);
            let matches = Vec::from_iter(found.into_iter().map(|it| it.path()));
            (!matches.is_empty()).then_some(NoscriptMatches { surroundings, content, matches })
        };
        contents.into_iter().filter_map(matches_of).collect()
    }
}
