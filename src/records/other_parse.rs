//! Explains a selector that matches nothing because of how the page was parsed.

use crate::data_model::ScriptingMode;
use crate::html::parse::parse;
use crate::standard_parser::ParseOptions;
use crate::syntax::Tag;
use crate::{Dialect, Html, Selector};

/// Another dialect in which the source of `page` has a match for `selector`, if there is one.
///
/// The standard parser drops a `tr` that has no table, and reads the inside of `noscript` as text.
/// The lenient one adds no `tbody`. Call this when a selector finds nothing, to tell the user what
/// would. It costs up to two more parses.
///
/// ```
/// use coppice_html::{Dialect, Html, Selector, records::dialect_that_matches};
///
/// let page = Html::parse_standard("<tr><td>1</td></tr>")?;
/// assert_eq!(dialect_that_matches(&page, &Selector::parse("td")?), Some(Dialect::Lenient));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn dialect_that_matches(page: &Html, selector: &Selector) -> Option<Dialect> {
    let source = page.parsed_source()?;
    let parse_standard = |mode| {
        let options = ParseOptions::untrusted().scripting_mode(mode);
        parse(&source, &options).ok().map(|parsed| parsed.into_html())
    };
    let matching = |other: Html| other.select(selector).next().map(|_| other.dialect());
    if !page.dialect().is_standard() {
        return parse_standard(ScriptingMode::Inert).and_then(matching);
    }
    let may_hide =
        page.dialect() == Dialect::Standard && page.document().may_contain(Tag::Noscript);
    let scriptless = may_hide.then(|| parse_standard(ScriptingMode::Disabled)).flatten();
    scriptless.and_then(matching).or_else(|| matching(Html::parse(&source)))
}
