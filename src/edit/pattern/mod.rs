//! [`Pattern`]: markup with captures in it, which finds the places that look like it.
//!
//! `tokens.rs` and `shape.rs` read a pattern, once for each syntax that it meets. `matcher.rs` and
//! `match_tag.rs` match it against a tree, and give the [`Match`]es of `found.rs`.
//!
//! A rewrite fills the captures of each match into a `Template` (`fill.rs`), escaped for their new
//! places (`place.rs`). `replace.rs` splices that into the source, and checks what it reads back as.

#[cfg(feature = "recipe")]
mod arguments;
mod fill;
mod fill_code;
mod fill_logic;
mod fill_tag;
mod filter;
mod found;
mod glob;
mod hole;
mod in_tag;
mod joints;
mod layout;
mod match_tag;
mod matcher;
mod occurrence;
mod operators;
mod outline;
mod place;
mod prose;
mod reindent;
mod replace;
mod row;
mod shape;
mod spelling;
mod template;
mod tokens;
mod value;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use ahash::AHashMap;
#[cfg(feature = "recipe")]
pub(crate) use filter::Filters;
pub use found::Match;
use found::{Neighbours, WHOLE};
use hole::holes_in;
use matcher::{Attempt, Matcher};
pub use occurrence::Occurrence;
#[cfg(feature = "recipe")]
pub(crate) use prose::Prose;
pub(crate) use row::keeps_space;
use row::{Point, Row};
use shape::{Shape, ShapeItem, repeated_captures};
pub(crate) use spelling::Spelling;
pub(crate) use template::Template;

use crate::syntax::Syntax;
use crate::syntax::template::Context;
use crate::tree::{Category, Cursor, Node};

/// These two bound the recursion of reading and matching a pattern.
const MAX_NESTING: usize = 32;
const MAX_CAPTURES: usize = 64;

/// A search may take this many steps, and so many more for each node and each 8 bytes of the page, with
/// one more for each byte of the pattern.
const FREE_STEPS: usize = 1 << 20;
const STEPS_PER_NODE: usize = 64;

/// Markup to look for: one element or several neighbours, in the syntax of the page that is searched.
///
/// `$NAME` captures a name, a value or part of one, a text or one node. `$...NAME` captures any
/// number of nodes, attributes or classes. `$_` and `$..._` match without capturing, and `$$NAME` is
/// the text `$NAME`. Attributes and classes may come in any order, and others may be present.
///
/// ```
/// use coppice_html::{Html, Pattern};
///
/// let pattern = Pattern::parse(r#"<i class="fa fa-$NAME"></i>"#)?;
/// let page = Html::parse("<p><I title=Oak CLASS='big fa-oak fa'></I>");
/// let found = pattern.find(page.document())?;
/// assert_eq!(found[0].get("NAME").as_deref(), Some("oak"));
/// # Ok::<(), coppice_html::edit::PatternError>(())
/// ```
#[derive(Clone)]
pub struct Pattern {
    text: Arc<str>,
    /// How the text reads in each syntax that it has been asked for.
    shapes: Arc<Mutex<AHashMap<Option<Syntax>, Arc<Shape>>>>,
    conditions: Vec<Condition>,
}

/// A test that a capture must pass.
#[derive(Clone)]
struct Condition {
    name: String,
    test: Arc<dyn Fn(&str) -> bool + Send + Sync>,
}

/// A pattern or a replacement is malformed, or a search would take too long.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}{}", .position.map(|at| format!(", at offset {at} of the pattern")).unwrap_or_default())]
pub struct PatternError {
    position: Option<usize>,
    reason: String,
}

impl PatternError {
    fn at(position: usize, reason: impl Into<String>) -> PatternError {
        PatternError { position: Some(position), reason: reason.into() }
    }

    pub(crate) fn new(reason: impl Into<String>) -> PatternError {
        PatternError { position: None, reason: reason.into() }
    }

    /// The byte of the pattern at which the mistake is, if it is in one place.
    pub fn position(&self) -> Option<usize> {
        self.position
    }

    /// What is wrong.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl Condition {
    fn accepts(&self, meaning: &str) -> bool {
        (self.test)(meaning)
    }
}

impl Pattern {
    /// Reads a pattern.
    ///
    /// # Errors
    ///
    /// If it is well formed in no syntax, as when a tag is never closed. The error gives the place.
    pub fn parse(text: impl AsRef<str>) -> Result<Pattern, PatternError> {
        let text = text.as_ref().replace("\r\n", "\n");
        for (count, hole) in holes_in(&text).enumerate() {
            let reason = match () {
                () if count == MAX_CAPTURES => {
                    format!("there are more than {MAX_CAPTURES} captures")
                }
                () if hole.name == WHOLE => format!("`${WHOLE}` is the name of the whole match"),
                () if !hole.filters.is_empty() => "only a replacement can change a capture".into(),
                () => continue,
            };
            return Err(PatternError::at(hole.at.start, reason));
        }
        let pattern = Pattern { text: text.into(), shapes: Arc::default(), conditions: Vec::new() };
        in_some_syntax(&pattern.text, |syntax| pattern.shape(syntax))?;
        Ok(pattern)
    }

    /// Whether each match is one element.
    #[cfg(feature = "recipe")]
    pub(crate) fn is_one_element(&self) -> bool {
        let shape = in_some_syntax(&self.text, |syntax| self.shape(syntax));
        shape.is_ok_and(|shape| matches!(shape.items[..], [(_, ShapeItem::Element(_))]))
    }

    /// The text that it was read from.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The names of its captures, each once, without their `$`.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for hole in holes_in(&self.text) {
            if !hole.name.is_empty() && !names.contains(&hole.name) {
                names.push(hole.name);
            }
        }
        names
    }

    /// This pattern, matching only where `test` accepts the capture called `name`. It is given what
    /// [`Match::get`] would give.
    ///
    /// # Errors
    ///
    /// If there is no such capture.
    pub fn when(
        mut self,
        name: &str,
        test: impl Fn(&str) -> bool + Send + Sync + 'static,
    ) -> Result<Pattern, PatternError> {
        if !self.names().iter().any(|own| own == name) {
            return Err(PatternError::new(format!("the pattern has no capture `${name}`")));
        }
        self.conditions.push(Condition { name: name.into(), test: Arc::new(test) });
        Ok(self)
    }

    /// The matches in `root`, itself included, in document order. One may lie inside a node of
    /// another, but no two share a node. A pattern that is one piece of code also matches inside a
    /// start tag, and the node of such a match is that element.
    ///
    /// The time is linear in the tree, times the size of the pattern.
    ///
    /// # Errors
    ///
    /// If the pattern is malformed in the tree's syntax. Also if captures that are used twice, or
    /// tested, leave so many choices that the search would be far from linear.
    pub fn find<'a>(&self, root: &'a Node) -> Result<Vec<Match<'a>>, PatternError> {
        root.check_size().map_err(|error| PatternError::new(error.to_string()))?;
        let (syntax, repeated) = (root.syntax(), repeated_captures(&self.text));
        let shape = self.shape(syntax)?;
        let size = root.expanded_nodes() + root.expanded_bytes() / 8;
        let mut matcher = Matcher {
            syntax,
            conditions: &self.conditions,
            repeated: &repeated,
            captures: Vec::new(),
            notes: Vec::new(),
            steps: size.saturating_mul(STEPS_PER_NODE + self.text.len()).saturating_add(FREE_STEPS),
        };
        let first = shape.items.first().map(|(_, item)| item);
        let level = |parent: Cursor<'a>, row| {
            (parent, row, Attempt::new(&shape, row, false), 0, Point::default())
        };
        // For each open row: its next child, and the place before which all is matched or tried.
        let mut levels = vec![level(Cursor::new(root), Row::alone(root))];
        let mut matches = Vec::new();
        while let Some((parent, row, attempt, next, free)) = levels.last_mut() {
            let (row, index) = (*row, std::mem::replace(next, *next + 1));
            let cursor = if row.is_alone {
                (index == 0).then(|| parent.clone())
            } else {
                parent.child(index)
            };
            let Some(cursor) = cursor else {
                levels.pop();
                continue;
            };
            let node = cursor.node();
            *free = (*free).max(Point::before(index));
            while free.index == index
                && !matches!(node.category(), Category::Document | Category::TemplateContent)
            {
                let skipped = match (first, row.text_from(*free)) {
                    (_, None) => Some(0),
                    (Some(ShapeItem::Word(word)), Some(text)) => text.find(word),
                    (Some(ShapeItem::Hole(_)), Some(text)) => {
                        text.find(|c: char| !c.is_ascii_whitespace())
                    }
                    _ => None,
                };
                let Some(skipped) = skipped else { break };
                let start = Point { offset: free.offset + skipped, index };
                *free = if matches!(first, Some(ShapeItem::Word(_))) {
                    row.step(start)
                } else {
                    Point::before(index + 1)
                };
                if let Some(end) = matcher.match_at(attempt, start) {
                    *free = end.max(row.step(start));
                    let (captures, notes) = matcher.take_findings();
                    matches.push(Match {
                        in_tag: None,
                        cursor: cursor.clone(),
                        whole: Neighbours { row, range: start..end, owns_space: [false; 2] },
                        captures,
                        notes,
                    });
                }
            }
            if let [(_, ShapeItem::Code(code))] = &shape.items[..] {
                matches.extend(matcher.matches_in_tag(code, &cursor));
            }
            if matcher.steps == 0 {
                return Err(PatternError::new(
                    "the pattern can be tried in too many ways on this page; give it fewer `$...` captures, or more markup between them",
                ));
            } else if !node.children().is_empty() {
                levels.push(level(cursor, row.inside(node)));
            }
        }
        Ok(matches)
    }

    fn shape(&self, syntax: Option<Syntax>) -> Result<Arc<Shape>, PatternError> {
        let mut shapes = self.shapes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shape) = shapes.get(&syntax) {
            return Ok(shape.clone());
        }
        let shape = Arc::new(Shape::read(&self.text, syntax)?);
        shapes.insert(syntax, shape.clone());
        Ok(shape)
    }
}

/// What `read` makes of `text` as HTML, or else in a syntax that finds code in it. Code may hold what
/// would be a mistake in HTML, such as the `<b` of `{{ a<b }}`, and a component may be called `Link`.
fn in_some_syntax<T>(
    text: &str,
    read: impl Fn(Option<Syntax>) -> Result<T, PatternError>,
) -> Result<T, PatternError> {
    read(None).or_else(|error| {
        let has_component = text.split("</").skip(1).any(|it| it.starts_with(char::is_uppercase));
        let may_differ = |syntax: &&Syntax| {
            syntax.code_in(text, Context::Text).next().is_some()
                || has_component && **syntax == Syntax::Vue
        };
        Syntax::NAMED.iter().filter(may_differ).find_map(|it| read(Some(*it)).ok()).ok_or(error)
    })
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Pattern, PatternError> {
        Pattern::parse(text)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pattern").field(&self.text).finish()
    }
}
