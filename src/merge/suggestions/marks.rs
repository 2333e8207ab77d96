//! The tree of a redline in which each mark names its suggestion.

use ahash::AHashSet;

use super::groups;
use super::steps::{Script, TagOrWord, TagOrWordKind};
use crate::diff::Redline;
use crate::merge::reconcile::flat::{AtomKind, Role};
use crate::syntax::decode_entities;
use crate::tree::sequence::{NEW, OLD};
use crate::tree::{Dialect, Node};

const ID: &str = "data-suggestion";

/// What a mark means, as `data-redline` says it, and the id of its suggestion.
type Mark = (&'static str, usize);

pub(super) fn marked(steps: &Script<'_, '_>) -> Node {
    let mut tree = Tree::default();
    // For each side, the open inline elements that only it has, with their suggestions.
    let mut formats: Vec<(usize, usize, usize)> = Vec::new();
    for (step, id) in steps.list.iter().zip(groups::ids(steps)) {
        for side in [OLD, NEW] {
            let tokens = steps.of(step, side);
            let tags = |kind| tokens.iter().filter(move |it| it.kind == kind).map(|it| it.element);
            let started = AHashSet::from_iter(tags(TagOrWordKind::Start));
            let whole =
                AHashSet::from_iter(tags(TagOrWordKind::End).filter(|it| started.contains(it)));
            let mark = id.map(|id| (["removed", "inserted"][side], id));
            for token in tokens {
                let (element, is_whole) =
                    (steps.element(side, token), whole.contains(&token.element));
                // Of the old source, only what went is shown, and only elements that went whole.
                let is_shown = side == NEW
                    || (id.is_some() && (is_whole || matches!(token.kind, TagOrWordKind::Word(_))));
                match token.kind {
                    TagOrWordKind::Start if !is_whole => {
                        let format = id.filter(|_| element.role == Role::Mark);
                        formats.extend(format.map(|id| (side, token.element, id)));
                        if is_shown {
                            tree.open(
                                element.node,
                                id.filter(|_| format.is_none()).map(|id| ("changed", id)),
                            );
                        }
                    }
                    TagOrWordKind::Start if is_shown => {
                        tree.open(&element.node.without_attribute(["id", ID][side]), mark)
                    }
                    TagOrWordKind::End => {
                        formats.retain(|it| (it.0, it.1) != (side, token.element));
                        if is_shown {
                            tree.close();
                        }
                    }
                    TagOrWordKind::Word(kind) if is_shown => tree.word(
                        steps,
                        side,
                        token,
                        kind,
                        mark.or(formats.last().map(|it| ("format", it.2))),
                    ),
                    _ => {}
                }
            }
        }
        // A format that is still open is marked on the words to come.
        tree.unmarked.extend(id.filter(|id| formats.iter().all(|it| it.2 != *id)));
        tree.mark_the_rest();
    }
    tree.flush();
    Node::document(tree.children).with_dialect(Dialect::Standard)
}

#[derive(Default)]
struct Tree {
    /// The open elements, each with the siblings before it.
    open: Vec<(Node, Vec<Node>)>,
    children: Vec<Node>,
    /// The text that is not yet a node, and its mark.
    text: (String, Option<Mark>),
    /// The suggestions that have a mark that shows, and those that wait for one.
    marked: AHashSet<usize>,
    unmarked: Vec<usize>,
    /// How many of the open elements are not shown, such as `head` and `script`.
    hidden: usize,
}

impl Tree {
    fn open(&mut self, element: &Node, mark: Option<Mark>) {
        self.flush();
        self.hidden += usize::from(Redline::hides(element));
        let element = Redline::without_marks(element).without_attribute(ID);
        let element = self.with_mark(element, mark);
        self.open.push((element, std::mem::take(&mut self.children)));
    }

    fn close(&mut self) {
        self.flush();
        if let Some((element, siblings)) = self.open.pop() {
            self.hidden -= usize::from(Redline::hides(&element));
            let element = element.with_children(std::mem::replace(&mut self.children, siblings));
            self.children.push(element);
        }
    }

    fn word(
        &mut self,
        steps: &Script<'_, '_>,
        side: usize,
        token: &TagOrWord,
        kind: AtomKind,
        mark: Option<Mark>,
    ) {
        let is_shown =
            self.hidden == 0 && matches!(kind, AtomKind::Char | AtomKind::Space | AtomKind::Code);
        if matches!(kind, AtomKind::Note | AtomKind::Dropped) || (side == OLD && !is_shown) {
            return;
        }
        let mark = mark.filter(|_| is_shown);
        if self.text.1 != mark {
            self.flush();
        }
        let text = steps.text(side, token);
        let is_raw = matches!(steps.element(side, token).name(), "script" | "style");
        self.text.0 += &if is_raw { text.into() } else { decode_entities(text) };
        self.text.1 = mark;
        self.marked.extend(mark.map(|(_, id)| id));
    }

    /// Adds an empty mark for each suggestion that has none, such as a change to a comment.
    fn mark_the_rest(&mut self) {
        let is_void = self.open.last().is_some_and(|(it, _)| {
            crate::syntax::vocabulary::STANDARD_VOID.contains(it.html_tag())
        });
        if self.hidden == 0 && !is_void {
            for id in std::mem::take(&mut self.unmarked) {
                if !self.marked.contains(&id) {
                    self.open(&Node::element("span"), Some(("changed", id)));
                    self.close();
                }
            }
        }
    }

    fn flush(&mut self) {
        let (text, mark) = std::mem::take(&mut self.text);
        let name = match mark {
            _ if text.is_empty() => return,
            None => return self.children.push(Node::text(text)),
            Some(("removed", _)) => "del",
            Some(("inserted", _)) => "ins",
            Some(_) => "span",
        };
        let element = self.with_mark(Node::element(name), mark);
        self.children.push(element.with_child(Node::text(text)));
    }

    fn with_mark(&mut self, element: Node, mark: Option<Mark>) -> Node {
        let Some((meaning, id)) = mark.filter(|_| self.hidden == 0) else { return element };
        self.marked.insert(id);
        element.with_attribute("data-redline", meaning).with_attribute(ID, id.to_string())
    }
}
