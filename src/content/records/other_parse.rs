//! [`OtherParses`]: explains a selector that matches nothing because of how the page was parsed.

use std::cell::OnceCell;

use ahash::AHashSet;

use crate::html::parse::parse;
use crate::parse::standard::ParseOptions;
use crate::provenance::ScriptingMode;
use crate::syntax::Tag;
use crate::{Dialect, Html, Node, Selector};

/// A page's source as the other dialects read it. Each is parsed when it is first needed.
///
/// The standard parser drops a `tr` that has no table, and reads the inside of `noscript` as text.
/// The lenient one adds no `tbody`. Ask this when a selector finds nothing, to tell the user what
/// would.
///
/// ```
/// use coppice_html::{Dialect, Html, Selector, records::OtherParses};
///
/// let page = Html::parse_standard("<tr><td>1</td></tr>")?;
/// let found = OtherParses::of(&page).dialect_that_matches(&Selector::parse("td")?);
/// assert_eq!(found, Some(Dialect::Lenient));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OtherParses<'a> {
    page: &'a Html,
    /// The dialects to try, the least different first.
    parses: Vec<(Dialect, OnceCell<Option<Html>>)>,
    /// The offset of each start tag that made an element of `page`.
    start_tags: OnceCell<AHashSet<usize>>,
}

impl<'a> OtherParses<'a> {
    /// The other parses of the source of `page`.
    pub fn of(page: &'a Html) -> OtherParses<'a> {
        let dialects: &[Dialect] = match page.dialect() {
            Dialect::Standard => &[Dialect::StandardScriptless, Dialect::Lenient],
            Dialect::StandardScriptless => &[Dialect::Lenient],
            Dialect::Lenient => &[Dialect::Standard],
            _ => &[],
        };
        OtherParses {
            page,
            parses: dialects.iter().map(|&it| (it, OnceCell::new())).collect(),
            start_tags: OnceCell::new(),
        }
    }

    /// A dialect in which the source has a match for `selector`, if there is one.
    ///
    /// Pseudo-classes such as `:not(:has(a))` can match in another parse because it has less, which
    /// is no find. So a selector with any counts only for an element that the page lacks.
    pub fn dialect_that_matches(&self, selector: &Selector) -> Option<Dialect> {
        let is_plain = !selector.as_str().contains(':');
        self.parses.iter().find_map(|(dialect, parsed)| {
            let html = parsed.get_or_init(|| self.parse(*dialect)).as_ref()?;
            let mut matches = html.select(selector);
            matches.any(|found| is_plain || self.lacks(html, found.node())).then_some(*dialect)
        })
    }

    /// Whether the page has no element for the start tag that `element` has in `other`.
    fn lacks(&self, other: &Html, element: &Node) -> bool {
        let start = |html: &Html, node| Some(html.start_tag_span(node)?.bytes().start);
        let own = self
            .start_tags
            .get_or_init(|| self.page.walk().filter_map(|node| start(self.page, node)).collect());
        start(other, element).is_some_and(|offset| !own.contains(&offset))
    }

    fn parse(&self, dialect: Dialect) -> Option<Html> {
        let source = self.page.parsed_source()?;
        if !dialect.is_standard() {
            return Some(Html::parse(source));
        } else if dialect == Dialect::StandardScriptless
            && !self.page.document().may_contain(Tag::Noscript)
        {
            return None;
        }
        let options = ParseOptions::untrusted().scripting_mode(ScriptingMode::of(dialect));
        Some(parse(source, &options).ok()?.into_html())
    }
}
