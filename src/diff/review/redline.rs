//! The new page with what was removed put back in `del`, and what was inserted wrapped in `ins`.
//!
//! Each `Passage` becomes a list of [`Task`]s, which build the tree from a stack.

use std::ops::Range;

use super::columns::Columns;
use super::content::{Content, LISTS, UnitKind, is_hidden};
use super::listing::{ReviewChange, describe_format, list};
use super::page;
use super::passage::{Passage, Piece};
use super::places::Places;
use crate::diff::digest::Digests;
use crate::diff::whitespace::Context;
use crate::diff::{ChangeKind, Diff, DiffOptions, NEW, OLD, diff_with};
use crate::html::Html;
use crate::syntax::TagSet;
use crate::tree::sequence::{Pair, Ranges};
use crate::tree::{AddressMap, Cursor, Dialect, Node, prune_document};

/// The attribute that says what a mark means.
pub(super) const MARK: &str = "data-redline";

/// Elements that must be the child of a certain other, so that a mark can only go inside them.
#[rustfmt::skip]
const ITEMS: TagSet = TagSet::named(&[
    "html", "body", "caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "td", "th", "li",
    "dt", "dd", "summary", "legend", "figcaption", "option",
]);

/// Two versions as one page, with the changes marked. [`redline`] makes one.
#[derive(Clone, Debug)]
pub struct Redline {
    marked: Html,
    changes: Vec<ReviewChange>,
    is_respelled: bool,
}

/// Marks in `new` how it differs from `old`, apart from what `options` ignore.
///
/// Removing every `del` leaves the new text, and removing every `ins` the old. Both stand only
/// where HTML allows them: a removed row is still a `tr`, with a `del` in each cell.
///
/// ```
/// use coppice_html::diff::{DiffOptions, redline};
/// use coppice_html::Html;
///
/// let (old, new) = (Html::parse("<p>Cut in winter"), Html::parse("<p>Prune in winter"));
/// assert_eq!(
///     redline(&old, &new, &DiffOptions::default()).html().to_html(),
///     r#"<p><del data-redline="removed">Cut</del><ins data-redline="inserted">Prune</ins> in winter</p>"#,
/// );
/// ```
pub fn redline(old: &Html, new: &Html, options: &DiffOptions) -> Redline {
    let difference = diff_with(old, new, options);
    let changes = list([old, new], &difference, options);
    let roots = [old.document(), new.document()];
    let mut planner = Planner {
        digests: Digests::new(roots, options),
        columns: Columns::default(),
        moved: moved_nodes([old, new], &difference),
        tasks: Vec::new(),
    };
    let marked = Html::from_document(build(roots, &mut planner));
    let is_respelled =
        changes.is_empty() && old == new && old.to_source_lossy() != new.to_source_lossy();
    Redline { marked, changes, is_respelled }
}

impl Redline {
    /// A style sheet that shows the marks. It applies inside an element of the class `redline`.
    pub const STYLE: &str = include_str!("redline.css");

    /// The whole of the new page with the marks in it. It keeps the page's scripts, so it is only
    /// as safe to show as the inputs are.
    pub fn html(&self) -> &Html {
        &self.marked
    }

    /// The changes, as [`review`](super::review) lists them.
    pub fn changes(&self) -> &[ReviewChange] {
        &self.changes
    }

    /// Whether the versions have the same tree but not the same source, as when only quotes changed.
    pub fn is_respelled(&self) -> bool {
        self.is_respelled
    }

    /// The marked content as a `div` of the class `redline`, which is safe to put in a page: only
    /// plain elements and attributes are written, and all text is escaped.
    pub fn to_fragment(&self) -> String {
        page::fragment(self.marked.document())
    }

    /// A self-contained page that runs no script and fetches nothing. Above the marked content it
    /// lists the changes that have no place there, such as those to the title or to a script.
    pub fn to_page(&self, title: &str) -> String {
        page::whole(title, &self.changes, self.is_respelled, &self.to_fragment())
    }
}

/// For the redline of [`Suggestions`](crate::merge::Suggestions), which makes its own marks.
impl Redline {
    pub(crate) fn new(marked: Html, changes: Vec<ReviewChange>) -> Redline {
        Redline { marked, changes, is_respelled: false }
    }

    pub(crate) fn hides(node: &Node) -> bool {
        is_hidden(node)
    }

    pub(crate) fn without_marks(node: &Node) -> Node {
        without_marks(node)
    }
}

/// For each version, the nodes that moved, each with its partner in the other.
fn moved_nodes<'a>(versions: [&'a Html; 2], difference: &Diff) -> [AddressMap<&'a Node>; 2] {
    let mut moved = [AddressMap::default(), AddressMap::default()];
    for change in difference.changes() {
        let ChangeKind::Move { count } = change.kind() else { continue };
        let paths = [change.old_path(), change.new_path()];
        let [old, new] = [OLD, NEW].map(|side| {
            let first = paths[side].as_ref().and_then(|path| versions[side].cursor(path));
            std::iter::successors(first, Cursor::next_sibling).map(|cursor| cursor.node())
        });
        for (old, new) in old.zip(new).take(count) {
            moved[OLD].insert(old.address(), new);
            moved[NEW].insert(new.address(), old);
        }
    }
    moved
}

/// What to do next to the tree that is being built.
enum Task<'a> {
    /// Starts an element like this one, whose children are added until its `Close`.
    Open(Node),
    Close,
    /// Closes an element that is in both versions, and was this one in the old.
    CloseCompared(&'a Node),
    Add(Node),
    Text(&'a str),
    /// Adds the second block, with its differences from the first marked.
    Compare([&'a Node; 2], Context),
    /// Adds a node that only one side has, marked with this `ins` or `del`.
    Mark(Node, Node),
}

fn build<'a>(roots: [&'a Node; 2], planner: &mut Planner<'a>) -> Node {
    let mut pending = vec![Task::Compare(roots, Context::default())];
    let (mut open, mut children, mut text) = (Vec::new(), Vec::new(), String::new());
    let mut places = Places::default();
    while let Some(task) = pending.pop() {
        if !matches!(task, Task::Text(_)) && !text.is_empty() {
            children.push(Node::text(std::mem::take(&mut text)));
        }
        match task {
            Task::Open(element) => open.push((element, std::mem::take(&mut children))),
            Task::Close | Task::CloseCompared(_) => {
                let Some((element, siblings)) = open.pop() else { continue };
                let element = element.with_children(std::mem::replace(&mut children, siblings));
                children.push(match task {
                    Task::CloseCompared(old) => places.settle(element, old),
                    _ => element,
                });
            }
            Task::Add(node) => children.push(node),
            Task::Text(more) => text.push_str(more),
            Task::Compare(blocks, context) => planner.compare(blocks, context),
            Task::Mark(node, mark) => {
                planner.mark(&node, mark, open.last().map(|(parent, _)| parent))
            }
        }
        pending.extend(planner.tasks.drain(..).rev());
    }
    children.pop().unwrap_or_else(|| roots[NEW].clone())
}

struct Planner<'a> {
    digests: Digests<'a>,
    columns: Columns,
    moved: [AddressMap<&'a Node>; 2],
    /// The tasks that the current one gives way to, in order.
    tasks: Vec<Task<'a>>,
}

impl<'a> Planner<'a> {
    fn compare(&mut self, blocks @ [old, new]: [&'a Node; 2], context: Context) {
        let mut element = without_marks(new);
        if self.digests.of_tag(old) != self.digests.of_tag(new) {
            let title = describe_format([[old], [new]].map(IntoIterator::into_iter));
            element = element.with_attribute(MARK, "changed").with_attribute("title", title);
        }
        self.tasks.push(Task::Open(element));
        let passage = Passage::new(blocks, context, &mut self.digests, &mut self.columns);
        let is_list = LISTS.contains(new.tag());
        let mut writer = PassageWriter {
            planner: self,
            passage: &passage,
            is_list,
            open: Vec::new(),
            mark: None,
        };
        for piece in &passage.pieces {
            match piece {
                Piece::Kept(pair) => writer.kept(*pair, context.inside(new)),
                Piece::Changed(run) => writer.changed(run),
                Piece::Ignored(run) => {
                    run[NEW].clone().for_each(|unit| writer.unit(NEW, unit, None))
                }
            }
        }
        writer.enter(&[], None);
        self.tasks.push(Task::CloseCompared(old));
    }

    /// Wraps `node` in `mark` if its `parent` may hold that, and otherwise marks what it holds.
    fn mark(&mut self, node: &Node, mark: Node, parent: Option<&Node>) {
        let is_listed = parent.is_some_and(|parent| LISTS.contains(parent.tag()));
        let is_blank = node.as_text().is_some_and(|text| text.trim_ascii().is_empty());
        if is_hidden(node) || (is_listed && is_blank) {
            self.tasks.push(Task::Add(node.clone()));
        } else if node.is_element() && (is_listed || ITEMS.contains(node.tag())) {
            let meaning = mark.attribute(MARK).unwrap_or_default();
            self.tasks.push(Task::Open(node.with_attribute(MARK, meaning)));
            let children = node.children().iter();
            self.tasks.extend(children.map(|child| Task::Mark(child.clone(), mark.clone())));
            self.tasks.push(Task::Close);
        } else {
            self.tasks.push(Task::Add(mark.with_child(node)));
        }
    }
}

/// Writes the tasks for one passage.
struct PassageWriter<'w, 'a> {
    planner: &'w mut Planner<'a>,
    passage: &'w Passage<'a>,
    /// Whether the passage is the content of a list or a table, which can hold no mark.
    is_list: bool,
    /// The formats that are open, each as a side and an index there.
    open: Vec<(usize, usize)>,
    /// The mark that is open inside those.
    mark: Option<Node>,
}

impl<'a> PassageWriter<'_, 'a> {
    fn content(&self, side: usize) -> &Content<'a> {
        &self.passage.contents[side]
    }

    fn kept(&mut self, pair: Pair, context: Context) {
        if let Some(blocks) = self.passage.inner_blocks(pair) {
            self.enter(&self.chain(NEW, pair[NEW]), None);
            return self.planner.tasks.push(Task::Compare(blocks, context));
        }
        let [old, new] = [OLD, NEW].map(|side| self.content(side).format_hashes(pair[side]));
        let is_seen = self.content(NEW).units[pair[NEW]].kind != UnitKind::Hidden;
        let mark = (old != new && is_seen).then(|| {
            let elements = || [OLD, NEW].map(|side| self.content(side).inline_elements(pair[side]));
            let [before, after] =
                elements().map(|mut elements| elements.find_map(|node| node.attribute("href")));
            let mark = Node::element("span").with_attribute("title", describe_format(elements()));
            match before == after {
                true => mark.with_attribute(MARK, "format"),
                false => {
                    let [before, after] = [before, after].map(|link| link.unwrap_or("no link"));
                    mark.with_attribute(MARK, "link")
                        .with_attribute("data-link", format!("{before} → {after}"))
                }
            }
        });
        self.unit(NEW, pair[NEW], mark);
    }

    fn changed(&mut self, run: &Ranges) {
        for side in [OLD, NEW] {
            let units = &self.passage.contents[side].units;
            let is_layout = |run: &Range<usize>| {
                units[run.clone()]
                    .iter()
                    .all(|unit| unit.kind != UnitKind::Word && unit.kind != UnitKind::Box)
            };
            let is_layout = is_layout(&run[side]);
            for (at, unit) in run[side].clone().zip(&units[run[side].clone()]) {
                let meaning = match unit.kind {
                    UnitKind::Block
                        if self.planner.moved[side].contains_key(&unit.node.address()) =>
                    {
                        ["moved-away", "moved-here"]
                    }
                    UnitKind::Space if is_layout => ["space"; 2],
                    _ => ["removed", "inserted"],
                };
                let mark = Node::element(["del", "ins"][side]).with_attribute(MARK, meaning[side]);
                match unit.kind {
                    // The white space between removed blocks still keeps their words apart.
                    UnitKind::Hidden if side == NEW || unit.node.is_text() => {
                        self.unit(side, at, None)
                    }
                    UnitKind::Hidden => {}
                    _ => self.unit(side, at, Some(mark)),
                }
            }
        }
    }

    /// The formats to write a unit in. A removed one shares those that are open and like its own,
    /// and stays inside any new wrapper. Its old wrappers are not written.
    fn chain(&self, side: usize, unit: usize) -> Vec<(usize, usize)> {
        let format = |&(side, at): &(usize, usize)| &self.content(side).formats[at];
        let own = self.content(side).chain(unit).into_iter().map(|at| (side, at));
        if side == NEW {
            return own.collect();
        }
        let (mut chain, inline): (Vec<_>, Vec<_>) =
            self.open.iter().partition(|open| format(open).is_wrapper);
        let mut inline = inline.into_iter();
        for own in own.filter(|own| !format(own).is_wrapper) {
            chain.push(
                inline.next().filter(|open| format(open).tags == format(&own).tags).unwrap_or(own),
            );
        }
        chain
    }

    fn unit(&mut self, side: usize, at: usize, mark: Option<Node>) {
        let unit = &self.passage.contents[side].units[at];
        let block_mark = mark.clone().filter(|_| unit.kind == UnitKind::Block);
        self.enter(&self.chain(side, at), mark.filter(|_| block_mark.is_none()));
        // A block that moved may have been edited too, which is shown at its new place.
        let origin =
            self.planner.moved[NEW].get(&unit.node.address()).filter(|old| **old != unit.node);
        if let (NEW, Some(&old), Some(mark)) = (side, origin, &block_mark)
            && !self.is_list
            && !ITEMS.contains(unit.node.tag())
        {
            let compare = Task::Compare([old, unit.node], Context::default());
            return self.planner.tasks.extend([Task::Open(mark.clone()), compare, Task::Close]);
        }
        self.planner.tasks.push(match (unit.text(), block_mark) {
            (Some(text), _) => Task::Text(text),
            (None, Some(mark)) => Task::Mark(copy(unit.node, side), mark),
            (None, None) => Task::Add(copy(unit.node, side)),
        });
    }

    /// Closes and opens elements until just `chain` and `mark` are open.
    fn enter(&mut self, chain: &[(usize, usize)], mark: Option<Node>) {
        if self.open == chain && self.mark == mark {
            return;
        }
        let shared =
            self.open.iter().zip(chain).take_while(|(open, wanted)| open == wanted).count();
        let closed = self.open.len() - shared + usize::from(self.mark.is_some());
        self.planner.tasks.extend((0..closed).map(|_| Task::Close));
        for &(side, at) in &chain[shared..] {
            let format = &self.passage.contents[side].formats[at];
            let mut element = without_marks(format.node);
            if format.is_wrapper {
                element =
                    element.with_attribute(MARK, "changed").with_attribute("title", "new wrapper");
            } else if side == OLD {
                element = element.without_attribute("id");
            }
            self.planner.tasks.push(Task::Open(element));
        }
        self.planner.tasks.extend(mark.clone().map(Task::Open));
        (self.open, self.mark) = (chain.to_vec(), mark);
    }
}

/// An element that cannot be mistaken for a mark: a page's own `ins` and `del` become `u` and `s`.
fn without_marks(node: &Node) -> Node {
    match node.name() {
        Some("ins") => node.with_name("u"),
        Some("del") => node.with_name("s"),
        _ => node.clone(),
    }
    .without_attribute(MARK)
}

/// A subtree as the redline holds it. Of the old page it takes no script, and no id that the new
/// page may have too.
fn copy(node: &Node, side: usize) -> Node {
    let holder = Node::document([node]).with_dialect(Dialect::Standard);
    let (holder, _) = prune_document(&holder, |node| match side {
        OLD => (!is_hidden(node)).then(|| without_marks(node).without_attribute("id")),
        _ => Some(without_marks(node)),
    });
    holder.children().first().unwrap_or(node).clone()
}
