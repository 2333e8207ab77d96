//! The changes between two versions as a reviewer would name them, one line each.
//!
//! Most lines are the changes of a [`Diff`], with a changed text cut into one line for each run of
//! changed words. The exception is a change of format. To a diff, making one word bold shortens a
//! text and inserts an element. So the changes inside such a [`Passage`] are left out, and its words
//! are compared instead, which gives the one line `"word": plain -> <b>`.

use std::fmt;
use std::ops::Range;

use super::columns::Columns;
use super::content::{Content, LISTS, UnitKind, is_hidden};
use super::locate::Locator;
use super::passage::{Passage, Piece};
use crate::diff::change::Edit;
use crate::diff::digest::Digests;
use crate::diff::display::{contrasts, escape_controls};
use crate::diff::whitespace::{BOXES, Context};
use crate::diff::{
    Change, ChangeKind, Diff, DiffOptions, NEW, OLD, Places, diff_with, word_changes,
};
use crate::html::Html;
use crate::render::{MarkupRules, render_html};
use crate::tree::sequence::{Pair, Ranges};
use crate::tree::{AddressMap, Dialect, Node};

/// One change of a [`review`]. `Display` writes it as a line that is safe to show on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReviewChange {
    kind: ReviewKind,
    line: String,
    places: [Option<Range<usize>>; 2],
    /// Whether the redline marks it in the page. The others are listed beside the page.
    is_seen_in_redline: bool,
}

/// What a [`ReviewChange`] does. It says nothing of where, so a change that repeats is equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReviewKind {
    /// Some neighbouring words of a text or a comment were replaced. Either side may be empty.
    Words {
        /// The words before.
        old: String,
        /// The words after.
        new: String,
    },
    /// Words stayed, and the inline elements around them changed.
    Format {
        /// The words.
        text: String,
        /// The tags, as in `plain -> <b>`.
        change: String,
    },
    /// Anything else, such as an attribute or a whole element.
    Markup {
        /// What happened, in words.
        change: String,
    },
}

/// The changes from `old` to `new`, apart from what `options` ignore, for a person to read.
///
/// ```
/// use coppice_html::diff::{DiffOptions, review};
/// use coppice_html::Html;
///
/// let (old, new) = (Html::parse("<p>Cut it in winter"), Html::parse("<p>Cut it in <b>winter</b>"));
/// let changes = review(&old, &new, &DiffOptions::default());
/// assert_eq!(changes.len(), 1);
/// assert_eq!(changes[0].to_string(), r#"format /0/0: "winter": plain -> <b>"#);
/// ```
pub fn review(old: &Html, new: &Html, options: &DiffOptions) -> Vec<ReviewChange> {
    list([old, new], &diff_with(old, new, options), options)
}

/// [`review`], with each place given as a selector, such as `main > p:nth-child(3)`, and not as a path.
pub fn review_with_selectors(old: &Html, new: &Html, options: &DiffOptions) -> Vec<ReviewChange> {
    list([old, new], &diff_with(old, new, options).with_selectors(), options)
}

impl ReviewChange {
    /// What the change does.
    pub fn kind(&self) -> &ReviewKind {
        &self.kind
    }

    /// The bytes of the old version's [source](Html::parsed_source) that it is about, if any.
    pub fn old_range(&self) -> Option<Range<usize>> {
        self.places[OLD].clone()
    }

    /// The bytes of the new version's source that it is about, if any.
    pub fn new_range(&self) -> Option<Range<usize>> {
        self.places[NEW].clone()
    }

    pub(super) fn is_seen_in_redline(&self) -> bool {
        self.is_seen_in_redline
    }
}

impl fmt::Display for ReviewChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape_controls(&self.line, f)
    }
}

/// The lines for `difference`, which is the diff of `versions` under `options`.
pub(super) fn list(
    versions: [&Html; 2],
    difference: &Diff,
    options: &DiffOptions,
) -> Vec<ReviewChange> {
    let is_about_elements =
        |change: Change<'_>| matches!(change.entry.edit, Edit::Subtree(_) | Edit::Rename(_));
    let (mut passages, passage_of) = match difference.changes().any(is_about_elements) {
        true => reformatted_passages(versions, options),
        false => Default::default(),
    };
    let parents = passages.iter().flatten().map(|passage| passage.new_parent);
    let selectors =
        difference.has_selectors().then(|| Places::new(versions[NEW].document(), parents));
    let mut lister =
        Lister { versions, options, locators: Default::default(), changes: Vec::new() };
    for change in difference.changes() {
        let nodes = [change.old_node(), change.new_node()];
        // A change belongs to a reformatted passage if each node that it has lies in that one.
        let mut indexes = [OLD, NEW]
            .into_iter()
            .filter_map(|side| Some(passage_of[side].get(&nodes[side]?.address())));
        let index =
            indexes.next().flatten().filter(|&first| indexes.all(|other| other == Some(first)));
        match (index, change.kind()) {
            (Some(&index), kind) if !matches!(kind, ChangeKind::Attribute { .. }) => {
                // The passage is listed whole at its first change.
                if let Some(passage) = passages[index].take() {
                    let place = selectors.as_ref().map(|it| it.of(passage.new_parent).to_owned());
                    lister.passage(&passage, &place.unwrap_or_else(|| change.shown_path()));
                }
            }
            (_, ChangeKind::Text { old, new }) => lister.text("text", change, [old, new]),
            (_, ChangeKind::Comment { old, new }) => lister.text("comment", change, [old, new]),
            _ => lister.markup(change),
        }
    }
    lister.changes
}

/// The passages in which words changed their format, and for each side, the passage that each of
/// their inline nodes is in.
fn reformatted_passages<'a>(
    versions: [&'a Html; 2],
    options: &'a DiffOptions,
) -> (Vec<Option<Passage<'a>>>, [AddressMap<usize>; 2]) {
    let roots = versions.map(Html::document);
    let (mut digests, mut columns) = (Digests::new(roots, options), Columns::default());
    let (mut passages, mut owners) = (Vec::new(), [AddressMap::default(), AddressMap::default()]);
    let mut pending = vec![(roots, Context::default())];
    while let Some((blocks, context)) = pending.pop() {
        if digests.of_node(blocks[OLD], context).whole
            == digests.of_node(blocks[NEW], context).whole
        {
            continue;
        }
        let passage = Passage::new(blocks, context, &mut digests, &mut columns);
        let kept = || {
            passage
                .pieces
                .iter()
                .filter_map(|piece| if let Piece::Kept(pair) = piece { Some(*pair) } else { None })
        };
        let inner = kept().filter_map(|pair| passage.inner_blocks(pair));
        pending.extend(inner.map(|inner| (inner, context.inside(blocks[NEW]))));

        // Listing a passage mentions only what a reader sees. If an inline element in it holds a
        // comment or the like, the diff's own changes are kept, so that none goes unlisted.
        let mut units = passage.contents.iter().flat_map(|content| &content.units);
        let holds_hidden = units.any(|unit| {
            unit.kind == UnitKind::Hidden && unit.format.is_some() && !unit.node.is_text()
        });
        if !holds_hidden && kept().any(|pair| is_reformatted(&passage, pair)) {
            for (content, owners) in passage.contents.iter().zip(&mut owners) {
                let units = content
                    .units
                    .iter()
                    .filter(|unit| !matches!(unit.kind, UnitKind::Block | UnitKind::Hidden));
                let formats = content.formats.iter().filter(|format| !format.is_wrapper);
                let nodes = units.map(|unit| unit.node).chain(formats.map(|format| format.node));
                owners.extend(nodes.map(|node| (node.address(), passages.len())));
            }
            passages.push(Some(passage));
        }
    }
    (passages, owners)
}

fn is_reformatted(passage: &Passage<'_>, pair: Pair) -> bool {
    let [(old, _), (new, _)] =
        [OLD, NEW].map(|side| passage.contents[side].format_hashes(pair[side]));
    old != new
}

/// The start tags that only one side has, as in `<i> -> <b>`.
pub(super) fn describe_format<'a>(elements: [impl Iterator<Item = &'a Node>; 2]) -> String {
    let tags = elements.map(|elements| Vec::from_iter(elements.map(start_tag)));
    let shared = tags[OLD].iter().zip(&tags[NEW]).take_while(|(old, new)| old == new).count();
    let [old, new] =
        tags.map(
            |tags| if tags.len() == shared { "plain".to_owned() } else { tags[shared..].concat() },
        );
    format!("{old} -> {new}")
}

pub(crate) fn start_tag(element: &Node) -> String {
    let mut tag = String::new();
    MarkupRules::to_the_letter(Dialect::Standard).write_start_tag(&mut tag, element);
    tag
}

struct Lister<'a> {
    versions: [&'a Html; 2],
    options: &'a DiffOptions,
    locators: [Locator<'a>; 2],
    changes: Vec<ReviewChange>,
}

impl<'a> Lister<'a> {
    fn locate(&mut self, side: usize, node: &'a Node, bytes: Range<usize>) -> Option<Range<usize>> {
        self.locators[side].locate(self.versions[side], node, bytes)
    }

    /// Whether the redline has a mark for `change` that says what it is.
    fn is_seen(&self, change: Change<'_>) -> bool {
        let (side, path) =
            change.new_path().map_or_else(|| (OLD, change.old_path()), |path| (NEW, Some(path)));
        let mut node = self.versions[side].document();
        path.unwrap_or_default().indexes().iter().all(|&index| {
            node = node.children().get(index).unwrap_or(node);
            !is_hidden(node)
                && (node.has_name("pre")
                    || !BOXES.contains(node.tag())
                    || LISTS.contains(node.tag()))
        })
    }

    fn text(&mut self, what: &str, change: Change<'a>, texts: [&'a str; 2]) {
        let (path, is_seen_in_redline) = (change.shown_path(), self.is_seen(change));
        let mut words = word_changes(texts[OLD], texts[NEW]);
        let filter = self.options.word_filter(texts, false);
        // If every word seems to be ignored, the change counts for what surrounds the text.
        if words.iter().any(|word| !filter.ignores(word.ranges())) {
            words.retain(|word| !filter.ignores(word.ranges()));
        }
        for (word, [before, after]) in words.iter().zip(contrasts(texts, &words)) {
            let [old, new] =
                [OLD, NEW].map(|side| texts[side][word.ranges()[side].clone()].to_owned());
            let nodes = [change.old_node(), change.new_node()];
            let places =
                [OLD, NEW].map(|side| self.locate(side, nodes[side]?, word.ranges()[side].clone()));
            let (kind, line) =
                (ReviewKind::Words { old, new }, format!("{what} {path}: {before} -> {after}"));
            self.changes.push(ReviewChange { kind, line, places, is_seen_in_redline });
        }
    }

    fn markup(&mut self, change: Change<'_>) {
        let nodes = [change.old_node(), change.new_node()];
        let places = [OLD, NEW].map(|side| Some(self.versions[side].span(nodes[side]?)?.bytes()));
        let is_seen_in_redline =
            self.is_seen(change) && !matches!(change.kind(), ChangeKind::Attribute { .. });
        let kind = ReviewKind::Markup { change: change.summary() };
        self.changes.push(ReviewChange {
            kind,
            line: change.to_string(),
            places,
            is_seen_in_redline,
        });
    }

    /// Lists a passage's changes of format and of words.
    fn passage(&mut self, passage: &Passage<'a>, path: &str) {
        let formats =
            |pair: &Pair| [OLD, NEW].map(|side| passage.contents[side].format_hashes(pair[side]));
        let groups = passage.pieces.chunk_by(
            |a, b| matches!((a, b), (Piece::Kept(a), Piece::Kept(b)) if formats(a) == formats(b)),
        );
        for group in groups {
            let (kind, line, run) = match (&group[0], &group[group.len() - 1]) {
                (&Piece::Kept(first), &Piece::Kept(last)) if is_reformatted(passage, first) => {
                    let run = [OLD, NEW].map(|side| first[side]..last[side] + 1);
                    let text = spell(&passage.contents[NEW], &run[NEW], false);
                    let change = describe_format(
                        [OLD, NEW].map(|side| passage.contents[side].inline_elements(first[side])),
                    );
                    let line = format!("format {path}: {text:?}: {change}");
                    (ReviewKind::Format { text, change }, line, run)
                }
                (Piece::Changed(run), _) => {
                    let [old, new] =
                        [OLD, NEW].map(|side| spell(&passage.contents[side], &run[side], true));
                    if old.is_empty() && new.is_empty() {
                        continue;
                    }
                    let line = format!("text {path}: {old:?} -> {new:?}");
                    (ReviewKind::Words { old, new }, line, run.clone())
                }
                _ => continue,
            };
            let places = self.places(passage, &run);
            self.changes.push(ReviewChange { kind, line, places, is_seen_in_redline: true });
        }
    }

    /// Where the first unit of each side of `run` is.
    fn places(&mut self, passage: &Passage<'a>, run: &Ranges) -> [Option<Range<usize>>; 2] {
        [OLD, NEW].map(|side| {
            let unit = passage.contents[side].units[run[side].clone()].first()?;
            self.locate(side, unit.node, unit.range.clone())
        })
    }
}

/// The text of some units, with markup for those that are not words, such as images. If `with_tags`
/// is set, each inline element that begins among them adds its start tag.
fn spell(content: &Content<'_>, units: &Range<usize>, with_tags: bool) -> String {
    let mut text = String::new();
    for at in units
        .clone()
        .filter(|&at| !matches!(content.units[at].kind, UnitKind::Block | UnitKind::Hidden))
    {
        let before = at.checked_sub(1).map(|before| content.chain(before)).unwrap_or_default();
        let opened =
            content.chain(at).into_iter().filter(|format| with_tags && !before.contains(format));
        let opened =
            opened.map(|format| &content.formats[format]).filter(|format| !format.is_wrapper);
        text.extend(opened.map(|format| start_tag(format.node)));
        match content.units[at].text() {
            Some(word) => text.push_str(word),
            None => text += &render_html(content.units[at].node),
        }
    }
    text
}
