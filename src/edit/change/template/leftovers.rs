//! Finding where a class, an attribute or a URL that an edit renamed still occurs in a template's code.

use std::fmt;
use std::ops::Range;

use crate::edit::change::action::{Action, TokenUpdate, Update};
use crate::html::report::{Location, printable};
use crate::syntax::template::{Context, front_matter};
use crate::syntax::{Syntax, Tag};
use crate::{Edit, Html};

/// A place in code that no edit can change, which has the old name of something that was renamed.
/// `Display` gives `line:column: the class "old" still occurs in code`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leftover {
    /// Where it is in the edited source.
    pub location: Location,
    /// `class`, `attribute`, `word` or `URL`.
    pub kind: &'static str,
    /// The old name, or the old start of the URL.
    pub name: String,
}

impl fmt::Display for Leftover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Leftover { location, kind, name } = self;
        write!(f, "{location}: the {kind} \"{}\" still occurs in code", printable(name))
    }
}

impl Html {
    /// The places in this template's code, scripts and styles that still have a class, an attribute or
    /// a URL which one of `edits` renames. Call it on the edited version. Plain HTML has none.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Syntax};
    ///
    /// let page = Html::parse_with(r#"<p class="old {{ pick('old') }}">"#, Syntax::Jinja);
    /// let edit = Edit::rename_class("old", "new");
    /// let left = page.rewrite("p", |_| edit.clone())?.leftovers([&edit]);
    /// assert_eq!(left[0].to_string(), r#"1:24: the class "old" still occurs in code"#);
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn leftovers<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> Vec<Leftover> {
        let Some(syntax) = self.syntax() else { return Vec::new() };
        let renames: Vec<_> = edits.into_iter().flat_map(|it| &it.0).filter_map(rename).collect();
        if renames.is_empty() {
            return Vec::new();
        }
        let source = self.to_source_lossy();
        let page = Html::parse_with(&source, syntax);
        let (code, mut found) = (code_ranges(&page, &source, syntax), Vec::new());
        for (kind, old, new) in renames.into_iter().filter(|(_, old, _)| !old.is_empty()) {
            let is_in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
            for (at, _) in source.match_indices(old) {
                let piece = code.get(code.partition_point(|(range, _)| range.end <= at));
                let Some((range, is_data)) = piece.filter(|(range, _)| range.start <= at) else {
                    continue;
                };
                let is_whole = !source[..at].ends_with(is_in_word)
                    && (kind == "URL" || !source[at + old.len()..].starts_with(is_in_word));
                let is_new = new.len() > old.len() && source[at..].starts_with(new);
                // A variable of the same name is another thing.
                let is_quoted = || {
                    [&source[range.start..at], &source[at..range.end]]
                        .iter()
                        .all(|side| side.contains(['"', '\'', '`']))
                };
                if is_whole && !is_new && (*is_data || is_quoted()) {
                    let leftover = |location| Leftover { location, kind, name: old.into() };
                    found.extend(Location::of(&page, at).map(leftover));
                }
            }
        }
        found.sort_by_key(|leftover| leftover.location);
        found.dedup();
        found
    }
}

/// What kind of thing `action` renames, from what and to what.
fn rename(action: &Action) -> Option<(&'static str, &str, &str)> {
    match action {
        Action::ReplaceUrl { from, to, .. } => Some(("URL", from, to)),
        Action::Attribute(old, Update::Rename(new), _) => Some(("attribute", old, new)),
        Action::Attribute(name, Update::Token(TokenUpdate::Rename(old, new)), _) => {
            Some((if name == "class" { "class" } else { "word" }, old, new))
        }
        _ => None,
    }
}

fn has_block(text: &str, syntax: Syntax) -> bool {
    syntax.code_in(text, Context::Tag).any(|code| syntax.is_block_tag(&text[code]))
}

/// The code of `page` in order, each piece with whether names stand in it without quotes.
fn code_ranges(page: &Html, source: &str, syntax: Syntax) -> Vec<(Range<usize>, bool)> {
    let mut ranges = Vec::new();
    for node in page.walk() {
        let whole = |node| page.span(node).map(|span| span.bytes());
        if let Some(code) = node.as_code() {
            ranges.extend(whole(node).map(|range| (range, front_matter(code).is_some())));
        }
        for place in page.start_tag(node).map(|(_, tag)| tag.attributes).unwrap_or_default() {
            let name = &source[place.name.clone()];
            let is_code = syntax.is_directive(name) || syntax.bound_attribute(name).is_some();
            match place.value.clone().filter(|_| is_code) {
                Some(value) => ranges.push((value, false)),
                // A block may give the name in one branch, and only a part of it in another.
                None if place.value.is_some() && has_block(&source[place.range()], syntax) => {
                    ranges.extend(place.value.clone().map(|value| (value, true)));
                }
                None => ranges.extend(syntax.code_in(&source[place.range()], Context::Tag).map(
                    |code| (place.name.start + code.start..place.name.start + code.end, false),
                )),
            }
        }
        if matches!(node.tag(), Tag::Script | Tag::Style) {
            let texts = node.children().iter().filter(|child| child.is_text());
            ranges.extend(texts.filter_map(whole).map(|range| (range, true)));
        }
    }
    ranges.sort_by_key(|(range, _)| range.start);
    ranges
}
