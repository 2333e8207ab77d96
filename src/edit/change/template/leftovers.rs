//! Finding what an edit of a template outdated and could not change: an old class, attribute or URL in
//! its code, and the translations of a message.

use std::fmt;
use std::ops::Range;

use super::messages;
use crate::edit::change::action::{Action, TokenUpdate, Update};
use crate::edit::change::wildcard::around_wildcard;
use crate::html::report::{Location, printable};
use crate::syntax::template::{Context, front_matter};
use crate::syntax::{Syntax, Tag, code_excerpt};
use crate::{Edit, Html};

/// A place that a person must see to after an edit: code with the old name of something that was
/// renamed or removed, or a changed message whose translations still have its old text as their key.
/// `Display` gives `line:column: the class "old" still occurs in code`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leftover {
    /// Where it is in the edited source.
    pub location: Location,
    /// `class`, `attribute`, `word`, `URL` or `message`.
    pub kind: &'static str,
    /// The old name, the old start of the URL, or the start of the new message.
    pub name: String,
}

impl fmt::Display for Leftover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Leftover { location, kind, name } = self;
        let state = match *kind {
            "message" => "has changed, so its translations must be brought up to date",
            _ => "still occurs in code",
        };
        write!(f, "{location}: the {kind} \"{}\" {state}", printable(name))
    }
}

/// A name that an edit takes away.
struct OldName<'e> {
    kind: &'static str,
    /// All of it, or what it has before a wildcard.
    start: &'e str,
    /// What it has after a wildcard, if it has one.
    end: Option<&'e str>,
    new: &'e str,
}

/// How names stand in a stretch that no edit reads.
#[derive(Clone, Copy, PartialEq)]
enum Stretch {
    /// In strings. A variable of the same name is another thing.
    Code,
    /// Anywhere, as in a script or front matter.
    Data,
    /// Anywhere, but a class or an attribute only as a selector has it.
    Style,
    /// As a list of classes that a component is given, as by `active-class`.
    Classes,
}

impl Html {
    /// The [`Leftover`]s of this template, which `edits` made of `earlier`. Plain HTML has none.
    ///
    /// ```
    /// use coppice_html::{Edit, Html, Syntax};
    ///
    /// let page = Html::parse_with(r#"<p class="old {{ pick('old') }}">"#, Syntax::Jinja);
    /// let edit = Edit::rename_class("old", "new");
    /// let left = page.rewrite("p", |_| edit.clone())?.leftovers(&page, [&edit]);
    /// assert_eq!(left[0].to_string(), r#"1:24: the class "old" still occurs in code"#);
    /// # Ok::<(), coppice_html::edit::EditError>(())
    /// ```
    pub fn leftovers<'e>(
        &self,
        earlier: &Html,
        edits: impl IntoIterator<Item = &'e Edit>,
    ) -> Vec<Leftover> {
        let Some(syntax) = self.syntax() else { return Vec::new() };
        let names: Vec<_> = edits.into_iter().flat_map(|it| &it.0).flat_map(old_names).collect();
        let old_source = earlier.to_source_lossy();
        let has_messages = messages::may_have_any(&old_source, syntax) && self != earlier;
        if names.is_empty() && !has_messages {
            return Vec::new();
        }
        let source = self.to_source_lossy();
        let page = Html::parse_with(&source, syntax);
        let stretches = unread_stretches(&page, &source, syntax);
        let mut found = Vec::new();
        for name in &names {
            let places = name.places(&source, &stretches);
            found.extend(places.map(|at| (at.start, name.kind, source[at].to_owned())));
            let pieced = stretches.iter().filter(|(range, it)| {
                *it == Stretch::Data && name.is_pieced_in(&source[range.clone()], syntax)
            });
            found.extend(pieced.map(|(range, _)| (range.start, name.kind, name.start.to_owned())));
        }
        if has_messages {
            let changed = messages::changed(&Html::parse_with(old_source, syntax), &page, syntax);
            found
                .extend(changed.iter().map(|(at, key)| (*at, "message", code_excerpt(key.trim()))));
        }
        found.sort();
        found.dedup();
        let leftover =
            |(at, kind, name)| Some(Leftover { location: Location::of(&page, at)?, kind, name });
        found.into_iter().filter_map(leftover).collect()
    }
}

fn old_names(action: &Action) -> Vec<OldName<'_>> {
    let whole = |kind, start, new| OldName { kind, start, end: None, new };
    match action {
        Action::ReplaceUrl { from, to, .. } if !from.is_empty() => vec![whole("URL", from, to)],
        Action::Attribute(old, Update::Rename(new), _) => vec![whole("attribute", old, new)],
        Action::Attribute(old, Update::Remove, _) => vec![whole("attribute", old, "")],
        Action::Attribute(name, Update::Token(update), _) => {
            let kind = if name == "class" { "class" } else { "word" };
            match update {
                TokenUpdate::Add(_) => Vec::new(),
                TokenUpdate::Rename(old, new) => vec![whole(kind, old, new)],
                TokenUpdate::Remove(list) => {
                    list.split_ascii_whitespace().map(|old| whole(kind, old, "")).collect()
                }
                TokenUpdate::Like(old, _) => {
                    // A lone `*` would make a leftover of every word.
                    let sides = around_wildcard(old).filter(|_| old != "*");
                    Vec::from_iter(sides.map(|(start, end)| OldName {
                        kind,
                        start,
                        end: Some(end),
                        new: "",
                    }))
                }
            }
        }
        _ => Vec::new(),
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

impl OldName<'_> {
    /// Whether a block in `value` may put it together, as `icon-{% if a %}up{% endif %}` does `icon-up`.
    fn is_pieced_in(&self, value: &str, syntax: Syntax) -> bool {
        let mut cuts =
            self.start.match_indices(['-', '_']).map(|(at, _)| self.start.split_at(at + 1));
        cuts.any(|(head, tail)| {
            self.kind == "class" && value.contains(head) && value.contains(tail) && {
                let code: Vec<_> = syntax.code_in(value, Context::Tag).collect();
                code.iter().any(|it| value[..it.start].ends_with(head))
                    && code.windows(2).any(|pair| value[pair[0].end..pair[1].start] == *tail)
            }
        })
    }

    /// Where it occurs within the `stretches` of `source`.
    fn places(
        &self,
        source: &str,
        stretches: &[(Range<usize>, Stretch)],
    ) -> impl Iterator<Item = Range<usize>> {
        source.match_indices(self.start).filter_map(move |(at, _)| {
            let (range, stretch) = stretches.get(stretches.partition_point(|it| it.0.end <= at))?;
            if at < range.start || source[..at].ends_with(is_in_word) {
                return None;
            }
            let after = &source[at + self.start.len()..];
            let more = &after[..after.find(|c| !is_in_word(c)).unwrap_or(after.len())];
            let len = match self.end {
                // In `'ml-' + size` the rest of the word is code.
                Some(end) => more.ends_with(end).then_some(more.len())?,
                None => (self.kind == "URL" || more.is_empty()).then_some(0)?,
            };
            let counts = match stretch {
                Stretch::Code => [&source[range.start..at], &source[at..range.end]]
                    .iter()
                    .all(|side| side.contains(['"', '\'', '`'])),
                Stretch::Data => true,
                Stretch::Style if self.kind == "class" => source[..at].ends_with('.'),
                Stretch::Style => self.kind != "attribute" || source[..at].ends_with('['),
                Stretch::Classes => self.kind == "class",
            };
            let is_new = self.new.len() > self.start.len() && source[at..].starts_with(self.new);
            (counts && !is_new).then_some(at..at + self.start.len() + len)
        })
    }
}

/// Whether the attribute called `name` hands classes to a component or a directive.
fn hands_over_classes(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "routerlinkactive" || name != "class" && name.contains("class")
}

fn has_block(text: &str, syntax: Syntax) -> bool {
    syntax.code_in(text, Context::Tag).any(|code| syntax.is_block_tag(&text[code]))
}

/// The stretches of `page` that edits do not read, or not all of, in order.
fn unread_stretches(page: &Html, source: &str, syntax: Syntax) -> Vec<(Range<usize>, Stretch)> {
    let mut all = Vec::new();
    for node in page.walk() {
        let whole = |node| page.span(node).map(|span| span.bytes());
        if let Some(code) = node.as_code() {
            let stretch = if front_matter(code).is_some() { Stretch::Data } else { Stretch::Code };
            all.extend(whole(node).map(|range| (range, stretch)));
        }
        for place in page.start_tag(node).map(|(_, tag)| tag.attributes).unwrap_or_default() {
            let (name, text) = (&source[place.name.clone()], &source[place.range()]);
            let is_code = syntax.is_directive(name) || syntax.bound_attribute(name).is_some();
            match place.value.clone() {
                // The keys of `v-bind="{ alt: a }"` need no quotes.
                Some(value) if name == "v-bind" => all.push((value, Stretch::Data)),
                Some(value) if is_code => all.push((value, Stretch::Code)),
                // A block may give the name in one branch, and only a part of it in another.
                Some(value) if has_block(text, syntax) => all.push((value, Stretch::Data)),
                Some(value) if hands_over_classes(name) => all.push((value, Stretch::Classes)),
                _ => all.extend(syntax.code_in(text, Context::Tag).map(|code| {
                    (place.name.start + code.start..place.name.start + code.end, Stretch::Code)
                })),
            }
        }
        let stretch = match node.tag() {
            Tag::Script => Stretch::Data,
            Tag::Style => Stretch::Style,
            _ => continue,
        };
        let texts = node.children().iter().filter(|child| child.is_text());
        all.extend(texts.filter_map(whole).map(|range| (range, stretch)));
    }
    all.sort_by_key(|(range, _)| range.start);
    all
}
